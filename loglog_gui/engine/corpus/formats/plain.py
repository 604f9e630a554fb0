"""Plain text. Beautiful Soup's UnicodeDammit does all the decoding, and asks chardet when it has to guess."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..report import Unreadable

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

SET_ENCODING = "If its letters look wrong, set the encoding, or save it as UTF-8."
# Rare today, yet often the guess for a line of Windows text with one curly apostrophe.
NEVER_GUESSED = ["maclatin2", "cp424", "cp437", "cp863"]
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x1f]")
_PADDING = re.compile(r'(?<=[^\0])\0++(?=[,;|"\t\r\n]|\Z)')  # as fixed-width exports leave after a value


@dataclass(frozen=True)
class Extracted:
    text: str
    encoding: str = ""  # where it had to be worked out or given
    warnings: list[tuple[str, str]] = field(default_factory=list)  # reason and remedy
    fields: dict[str, str] = field(default_factory=dict)


def read_text(data: bytes, encoding: str = "", is_html: bool = False) -> Extracted:
    from bs4 import UnicodeDammit

    if not data:  # which the library would log as a failure
        return Extracted("", "utf-8")
    # As a user's encoding and not a definite one, the setting gives way to a byte-order mark.
    decoded = UnicodeDammit(
        data,
        is_html=is_html,
        user_encodings=[encoding or "utf-8"],
        exclude_encodings=None if encoding else NEVER_GUESSED,
    )
    text = _without_nulls(decoded.unicode_markup)
    used = decoded.original_encoding or "utf-8"
    reason = _encoding_warning(decoded, encoding, used)
    return Extracted(text, used, [(reason, SET_ENCODING)] if reason else [])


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


def _encoding_warning(decoded: UnicodeDammit, given: str, used: str) -> str:
    first_tried, _ = decoded.tried_encodings[0]
    if given and first_tried != used:
        return f"It is not valid {given}, and was read as {used}."
    if not given and not used.startswith("utf") and not decoded.declared_html_encoding:
        return f"It is not UTF-8; its encoding was guessed to be {used}."
    if decoded.contains_replacement_characters and decoded.unicode_markup:
        return f"It is not valid {used}, and some of its characters were lost."
    return ""
