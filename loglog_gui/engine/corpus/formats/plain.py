"""Plain text. Beautiful Soup's UnicodeDammit asks chardet when the encoding has to be guessed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ..report import Unreadable

SET_ENCODING = "If its letters look wrong, set the encoding, or save it as UTF-8."
# Rare today, yet often the guess for a line of Windows text with one curly apostrophe.
NEVER_GUESSED = ["maclatin2", "cp424", "cp437", "cp862", "cp863"]
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x1f]")
_PADDING = re.compile(r'(?<=[^\0])\0++(?=[,;|"\t\r\n]|\Z)')  # as fixed-width exports leave after a value


class Note(NamedTuple):
    reason: str
    remedy: str = ""
    notable: bool = False


HIDDEN_TEXT = Note("Its hidden text was left out.")


@dataclass(frozen=True)
class Extracted:
    text: str
    encoding: str = ""  # where it had to be worked out or given
    warnings: list[Note] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)


def as_browsers_read(declared: str) -> str:
    """What is declared as Latin-1 is nearly always Windows text, and GB2312 is GBK."""
    import webencodings

    known = webencodings.lookup(declared)
    if known and known.name not in ("replacement", "x-user-defined"):
        return str(known.codec_info.name)
    return declared if is_text_encoding(declared) else ""


def is_text_encoding(name: str) -> bool:
    try:
        b"    ".decode(name, "replace")  # codecs.lookup would accept base64 and the like
    except (LookupError, ValueError):
        return False
    return True


def is_utf8(data: bytes) -> bool:
    return data.decode("utf-8", "ignore").encode() == data


def read_text(data: bytes, encoding: str = "", declared: str = "") -> Extracted:
    """A byte-order mark comes first, then the user's `encoding`, then what the file itself has `declared`."""
    if data.isascii() and not (encoding or declared):  # most files, and there is nothing to work out
        return Extracted(_without_nulls(data.decode()), "utf-8")
    from bs4.dammit import EncodingDetector, UnicodeDammit

    data, marked = EncodingDetector.strip_byte_order_mark(data)
    if not data:  # which the library would log as a failure
        return Extracted("", "utf-8")
    declared = declared and as_browsers_read(declared)
    if declared and not data.isascii() and is_utf8(data):  # which is no accident, whatever has been declared
        declared = "utf-8"
    if definite := marked or encoding or declared:
        text = _without_nulls(data.decode(definite, "replace"))
        n_lost = text.count("\ufffd") and text.count("\ufffd") - data.decode(definite, "ignore").count("\ufffd")
        reason = (
            f"It is not valid {definite}, and {n_lost:,} of its characters {'was' if n_lost == 1 else 'were'} lost."
        )
        return Extracted(text, definite.lower(), [Note(reason, SET_ENCODING, notable=True)] if n_lost else [])
    decoded = UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=NEVER_GUESSED)
    used = decoded.original_encoding or "utf-8"
    reasons = []
    if not used.startswith("utf"):
        reasons.append(f"It is not UTF-8; its encoding was guessed to be {used}.")
    elif decoded.contains_replacement_characters and decoded.unicode_markup:
        reasons.append(f"It is not valid {used}, and some of its characters were lost.")
    return Extracted(_without_nulls(decoded.unicode_markup), used, [Note(each, SET_ENCODING) for each in reasons])


def read_declaring(data: bytes, encoding: str, declared: str) -> Extracted:
    """For mail and XML, which lie among files of all encodings: the setting spares those that are truly UTF-8."""
    is_spared = declared.lower() in ("utf-8", "utf8") and is_utf8(data)
    return read_text(data, "" if is_spared else encoding, declared)


def _without_nulls(text: str | None) -> str:
    """Any bytes decode as something. Null characters, unless they only pad a value, show that it is not text."""
    if text and "\0" in text and not _CONTROL_CHARACTER.search(text):
        text = _PADDING.sub("", text)
    if text is None or "\0" in text:
        raise Unreadable(
            "It is a binary file, or text in an encoding that could not be recognised.",
            "If it is text, set the encoding (for example utf-16-le), or save it as UTF-8.",
        )
    return text


def normalise_spaces(text: str) -> str:
    """Soft hyphens go too, since models with the first tokeniser were trained on such formats without them."""
    text = re.sub(r"[^\S\n]+", " ", text.replace("\N{SOFT HYPHEN}", ""))
    return re.sub(r"\n\n+", "\n\n", re.sub(r" ?\n ?", "\n", text)).strip()
