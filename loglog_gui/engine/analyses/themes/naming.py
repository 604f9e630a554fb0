"""The words that set a theme apart."""

from collections.abc import Sequence

import numpy as np
import regex
import scipy

from ...base.arrays import Floats, Ints
from .space import Space

WORDS = 10
NAME_WORDS = 3
CANDIDATES = 60
SAME_OPENING = 4  # letters; “tax” and “taxes”, or “Israel” and “israelische”, would say one thing twice
_GAP_BETWEEN_SIGNS = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}]) (?=[\p{Han}\p{Hiragana}\p{Katakana}])")


def distinctiveness(space: Space, themes: Ints, count: int) -> Floats:
    """Themes × terms. A term must be both common in the theme and commoner there than elsewhere.

    With m its mean in the theme's documents and m̄ in all, m·log(m / m̄) measures that. By weight alone it favours the
    signature of one prolific writer, and by presence alone the everyday words of long texts, so the two are multiplied.
    """
    rows = np.flatnonzero(themes >= 0)
    membership = scipy.sparse.csr_array((np.ones(len(rows), np.float32), (themes[rows], rows)), (count, len(themes)))
    sizes = np.bincount(themes[rows], minlength=count)[:, None]
    totals = [(membership @ values).toarray().astype(float) for values in (space.X, space.X.sign())]
    by_weight, by_presence = (scipy.special.rel_entr(each / sizes, each.sum(axis=0) / len(rows)) for each in totals)
    commonest = 1e-9 * totals[0] / sizes  # which decides if nothing else does
    scores = np.sqrt(by_weight.clip(min=0) * by_presence.clip(min=0)) + commonest
    return np.where(totals[0] > 0, scores, -np.inf)


def _repeats(word: str, other: str) -> bool:
    short, long = sorted((word.casefold(), other.casefold()), key=len)
    stem = short[: max(len(short) - 2, SAME_OPENING)]
    is_part = short in long.split() or (short in long and not long.isascii() and len(long) <= 3)
    return is_part or (len(short) >= 3 and long.startswith(stem))


def top_words(space: Space, scores: Floats) -> tuple[str, ...]:
    """The best first, as they are usually spelt. Numbers and lone letters make poor names, and come last."""
    best = np.argsort(-scores, kind="stable")[:CANDIDATES]
    best = best[np.isfinite(scores[best])]
    spelt = space.counts.names(space.terms[best], space.counts.stream.spellings)
    candidates = [_GAP_BETWEEN_SIGNS.sub("", word) for word in spelt]
    words: list[str] = []
    for word in sorted(candidates, key=lambda word: sum(map(str.isalpha, word)) < 2):
        if len(words) < WORDS and not any(_repeats(word, other) for other in words):
            words.append(word)
    return tuple(words)


def names_for(words: Sequence[Sequence[str]]) -> list[str]:
    """No two alike. A name may become a code, in which a semicolon would part two."""
    names: list[str] = []
    for number, own in enumerate(words, start=1):
        name = ", ".join(own[:NAME_WORDS]).replace(";", "").strip() or f"Theme {number}"
        names.append(f"{name} ({number})" if name.casefold() in map(str.casefold, names) else name)
    return names
