"""Bytes as text: by the user's setting, else by the file's declaration, else by Beautiful Soup's UnicodeDammit."""

import codecs
import re
from dataclasses import dataclass, field

from ...base.errors import Unreadable
from ..report import Remark

SET_ENCODING = "If its letters look wrong, set the encoding, or save it as UTF-8."
# Rare today, yet often the guess for a line of Windows text with one curly apostrophe.
NEVER_GUESSED = ["maclatin2", "cp424", "cp437", "cp862", "cp863"]
_BYTE_ORDER_MARKS = {
    "\ufeff".encode(name): name for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x1f]")
_PADDING = re.compile(r'(?<=[^\0])\0++(?=[,;|"\t\r\n]|\Z)')  # as fixed-width exports leave after a value


HIDDEN_TEXT = Remark("", "Its hidden text was left out.")


@dataclass(frozen=True)
class Extracted:
    text: str
    encoding: str = ""  # where it had to be worked out or given
    warnings: list[Remark] = field(default_factory=list)  # with no path yet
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


def detect_text(data: bytes, likely: str = "") -> tuple[str, str]:
    """The text and its encoding. The library tries UTF-8, then `likely`, and then asks chardet."""
    try:  # the same answer, without a tenth of a second for the import
        return data.decode().removeprefix("\ufeff"), "utf-8"
    except UnicodeDecodeError:
        from bs4.dammit import UnicodeDammit

    excluded = [name for name in NEVER_GUESSED if name != likely]
    found = UnicodeDammit(data, user_encodings=["utf-8", likely or "utf-8"], exclude_encodings=excluded)
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def read_text(data: bytes, encoding: str = "", declared: str = "") -> Extracted:
    """`encoding` is the user's. A byte-order mark outranks what the file has otherwise `declared`."""
    marked = _BYTE_ORDER_MARKS.get(data[:4]) or _BYTE_ORDER_MARKS.get(data[:3]) or _BYTE_ORDER_MARKS.get(data[:2])
    notes = []
    if used := encoding.lower() or marked or (declared and as_browsers_read(declared)):
        text = data.decode(used, "replace").removeprefix("\ufeff")
        if marked and not marked.startswith(codecs.lookup(used).name.removesuffix("-sig")):
            notes.append(
                Remark("", f"It is marked as {marked}, but was read as {used}.", "Unset the encoding.", notable=True)
            )
    else:
        text, used = detect_text(data)
        if used != "utf-8":
            notes.append(Remark("", f"It is not UTF-8; its encoding was guessed to be {used}.", SET_ENCODING))
    if n_lost := text.count("\ufffd") and text.count("\ufffd") - data.decode(used, "ignore").count("\ufffd"):
        reason = f"It is not valid {used}, and {n_lost:,} of its characters {'was' if n_lost == 1 else 'were'} lost."
        notes.append(Remark("", reason, SET_ENCODING, notable=True))
    return Extracted(_without_nulls(text), used, notes)


def _without_nulls(text: str) -> str:
    """Any bytes decode as something. Null characters, unless they only pad a value, show that it is not text."""
    if "\0" in text and not _CONTROL_CHARACTER.search(text):
        text = _PADDING.sub("", text)
    if "\0" in text:
        raise Unreadable(
            "It is a binary file, or text in an encoding that could not be recognised.",
            "If it is text, set the encoding (for example utf-16-le), or save it as UTF-8.",
        )
    return text


def normalise_spaces(text: str) -> str:
    """Soft hyphens go too, since models with the first tokeniser were trained on such formats without them."""
    text = re.sub(r"[^\S\n]+", " ", text.replace("\N{SOFT HYPHEN}", ""))
    return re.sub(r"\n\n+", "\n\n", re.sub(r" ?\n ?", "\n", text)).strip()
