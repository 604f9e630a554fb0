"""A hyphen at the end of a line either breaks a word (manage-ment) or is the word's own (long-term).

No dictionary covers every language, so the rest of the document is the witness.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

Span = tuple[int, int]

LINE_END_HYPHEN = re.compile(r"[-‐](?<=[^\W\d_][-‐])[ \t]*\n[ \t]*(?=[^\W\d_])")
TELLING_LENGTH = 4  # a shorter part of a compound may as well be a syllable
FEW_GAPS = 50  # for which to search the text is quicker than to list its words
_LONGEST_WORD = 60
_WORD = re.compile(r"[^\W\d_]+")
_BESIDE_HYPHEN = re.compile(r"-(?<=[^\W\d_]-)([^\W\d_]+)")  # a search for one character is many times as quick
AFTER_A_SUSPENDED_HYPHEN = ("und", "oder", "bzw")  # as in Ein- und Ausgang


def _halves(text: str, gaps: Sequence[Span]) -> Iterator[tuple[str, str, bool]]:
    """The letters on either side of each gap, and whether another hyphen adjoins them."""
    for start, end in gaps:
        before = _WORD.match(text[max(start - _LONGEST_WORD, 0) : start][::-1])
        after = _WORD.match(text, end)
        left, right = before[0][::-1] if before else "", after[0] if after else ""
        yield left, right, text.endswith("-", 0, start - len(left)) or text.startswith("-", end + len(right))


def _compounds(text: str) -> set[tuple[str, str]]:
    firsts = _BESIDE_HYPHEN.findall(text[::-1])
    return set(zip((first[::-1] for first in reversed(firsts)), _BESIDE_HYPHEN.findall(text), strict=True))


def _has_word(text: str, word: str) -> bool:
    if word not in text or not _WORD.fullmatch(word):
        return False
    return bool(re.search(rf"{word}(?![^\W\d_])(?<![^\W\d_].{{{len(word)}}})", text))


def breaks_within_words(text: str, gap: re.Pattern[str]) -> list[Span]:
    """The gaps, each a hyphen with the line end after it, that should be closed up."""
    if not (gaps := [match.span() for match in gap.finditer(text)]):
        return []
    lowered = text.lower()
    words = cache(lambda: set(_WORD.findall(lowered)))
    compounds = _compounds(lowered.replace("‐", "-"))
    firsts = {first for first, _ in compounds if len(first) >= TELLING_LENGTH}
    seconds = {second for _, second in compounds if len(second) >= TELLING_LENGTH}

    def witnessed(left: str, right: str, is_chained: bool) -> bool | None:
        if not (left and right) or (left[-1].islower() and right[0].isupper()):
            return False
        left, right = left.lower(), right.lower()
        if (left, right) in compounds or right in AFTER_A_SUSPENDED_HYPHEN:
            return False
        if left + right in words() if len(gaps) > FEW_GAPS else _has_word(lowered, left + right):
            return True
        return False if is_chained or left in firsts or right in seconds else None

    verdicts = [witnessed(*halves) for halves in _halves(text, gaps)]
    # A program that breaks no words leaves nothing but real hyphens at the ends of lines.
    breaks_words = True in verdicts or verdicts.count(False) < max(verdicts.count(None), 3)
    return list(compress(gaps, (breaks_words if verdict is None else verdict for verdict in verdicts)))
