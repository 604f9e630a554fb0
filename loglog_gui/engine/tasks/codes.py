"""Several labels in one cell, as people and programs write them.

A comma or a slash may part two codes or lie inside one, as in “anecdotes/miscellaneous”. No single cell can show which,
so a whole column is read at once.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..base.values import key_of, merge_spellings
from .names import NO_CODE, SEPARATOR, label_for

_STRONG = re.compile(r"[;|\t\r\n；]")
_COMMA = re.compile(r"(?:[,，、]|(?<=\w)#(?=[^\W\d]))(?![^()]{0,200}\))")  # but not in “staff (waiters, cooks)”
_WEAK = re.compile(r"[,，、/+&]|\sand\s")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_LIST = re.compile(rf"(?:\[|\{{|c?\()((?:{_QUOTED}|[\s,])*+)[\]}})]")  # of JSON, Python, NumPy or R
_CHOICES = re.compile(r"""\{\s*["']choices["']\s*:\s*(\[.*\])\s*\}""", re.DOTALL)  # of Label Studio
_BRACKETED = re.compile(r"\[([^][]*)\]|\{([^{}]*)\}")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_NOTHING = frozenset(("", NO_CODE, "-", "–", "—"))


def _unescaped(quoted: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else " " if escape[2] in "nrt" else escape[2]

    return _ESCAPE.sub(meant, quoted[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def list_items(cell: str) -> list[str] | None:
    """None unless the cell is a list, such as ["a", "b"], ['a' 'b'] or [1, 2]."""
    cell = choices[1] if (choices := _CHOICES.fullmatch(cell.strip())) else cell
    if quoted := _LIST.fullmatch(cell.strip()):
        return [_unescaped(item).replace(SEPARATOR, ",") for item in re.findall(_QUOTED, quoted[1])]
    if bare := _BRACKETED.fullmatch(cell.strip()):
        return [item.strip(" '\"‘’“”") for item in re.split("[,;]", bare[1] or bare[2] or "")]
    return None


def _parted(cells: Iterable[str]) -> dict[str, list[str]]:
    lists = {cell: list_items(cell) for cell in cells}
    typed = {cell: _STRONG.split(cell) for cell, items in lists.items() if items is None}
    if not any(sum(bool(part.strip()) for part in parts) > 1 for parts in typed.values()):
        typed = {cell: [code for part in parts for code in _COMMA.split(part)] for cell, parts in typed.items()}
    parted = {cell: items for cell, items in lists.items() if items is not None}
    known = {key_of(part) for parts in (*typed.values(), *parted.values()) for part in parts} | {""}

    def further(part: str) -> list[str]:
        pieces = _WEAK.split(part)
        return pieces if len(pieces) == 1 or known.issuperset(map(key_of, pieces)) else [part]

    return parted | {cell: [code for part in parts for code in further(part)] for cell, parts in typed.items()}


def read_codes(cells: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    """Each cell as a label, which is empty for an empty cell; and the ways in which a code was spelled, if several."""
    uses = Counter(cell for cell in cells if cell.strip())
    codes = {
        cell: [code.strip() for code in parts if key_of(code) not in _NOTHING] for cell, parts in _parted(uses).items()
    }
    written = [code for cell, number in uses.items() for code in codes[cell] * number]
    merged, spellings = merge_spellings(written)
    spelling = dict(zip(written, merged, strict=True))
    labels = {cell: label_for(spelling[code] for code in parts) for cell, parts in codes.items()}
    return [labels.get(cell, "") for cell in cells], spellings


def may_be_two(code: str) -> bool:
    return bool(_COMMA.search(code))
