"""Cutting a long text into passages of about equal length."""

from itertools import pairwise

import numpy as np
import regex

from ..base.arrays import Ints

# A character of a script without spaces counts as a word.
WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]\p{P}*|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+")
_SENTENCE_END = regex.compile(r"(?:[.!?]['\"’”)]*\s+|[。！？]|\n\s*\n\s*)")


def split_passages(text: str, target_words: int) -> list[str]:
    """Cuts fall at the end of a sentence where one is near. The passages joined are the text."""
    starts: Ints = np.fromiter((match.start() for match in WORD.finditer(text)), np.int64)
    n_passages = round(len(starts) / target_words)
    if n_passages < 2:
        return [text]
    ends = np.searchsorted(starts, [match.end() for match in _SENTENCE_END.finditer(text)] or [0])
    cuts = {0, len(text)}
    for ideal in np.arange(1, n_passages) * len(starts) // n_passages:
        around = ends[max(np.searchsorted(ends, ideal) - 1, 0) :][:2]
        nearest = around[np.abs(around - ideal).argmin()]
        is_near = abs(nearest - ideal) <= target_words / 4 and 0 < nearest < len(starts)
        cuts.add(int(starts[nearest if is_near else ideal]))
    return [text[start:end] for start, end in pairwise(sorted(cuts))]
