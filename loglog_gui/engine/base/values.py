"""Cells and names as people type them: which spellings are one value, and what holds for most."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .unicode import normalise

MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "-"))  # as statistics programs write an empty cell
WHOLE_NUMBER = re.compile(r"([+-]?\d+)[.,]00?")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # from the full-width forms of ASCII


def normalise_value(value: str) -> str:
    """Without stray spaces, and with a spreadsheet's 1.0 as 1."""
    value = " ".join(normalise("NFC", value).split())
    return match[1] if (match := WHOLE_NUMBER.fullmatch(value)) else value


def key_of(value: str) -> str:
    """Values with one key are the same value."""
    return (normalise_value(value) if value.isascii() else normalise_value(value.translate(_NARROW))).lower()


def merge_spellings(values: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    """Each value in its commonest spelling; and for those spelled in several ways, the ways."""
    spellings: dict[str, list[str]] = {}
    for value, _ in Counter(values).most_common():
        spellings.setdefault(key_of(value), []).append(value)
    chosen = {value: normalise_value(variants[0]) for variants in spellings.values() for value in variants}
    merged = {
        normalise_value(variants[0]): variants for key, variants in spellings.items() if key and len(variants) > 1
    }
    return [chosen[value] for value in values], merged


def mostly(verdicts: Iterable[object]) -> bool:
    """Whether more than half are true."""
    counts = Counter(map(bool, verdicts))
    return counts[True] > counts[False]


def loose_key(name: str) -> str:
    """The same for card_arrival and “Card arrival.”, as a chatbot may have it."""
    return (
        "".join(letter for letter in key_of(name) if letter.isalnum() or letter in "+#")
        if any(map(str.isalpha, name))
        else key_of(name)
    )
