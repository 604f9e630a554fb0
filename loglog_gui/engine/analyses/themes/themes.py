"""A corpus parted into themes, and what the user has made of them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex
import scipy

from ...base.arrays import Floats, Ints
from ...base.progress import Progress
from ...base.settings import Settings, setting
from ...base.values import key_of
from .space import FIRST_METHOD, METHOD, Space, sample_of, unit_rows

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


def coherences(space: Space, scores: Floats) -> Floats:
    """Whether each theme's top words go together in documents: their mean NPMI (Bouma 2009), from −1 to 1."""
    if min(scores.shape[1], WORDS) < 2:
        return np.zeros(len(scores))
    best = np.argsort(-scores, axis=1, kind="stable")[:, :WORDS]
    has = space.X[sample_of(np.arange(space.X.shape[0]), MOST_FITTED)][:, best.ravel()].sign()
    together = ((has.T @ has).toarray() + 0.01) / (has.shape[0] + 1)
    npmi = np.log(together / np.outer(together.diagonal(), together.diagonal())) / -np.log(together)
    first, second = np.triu_indices(best.shape[1], 1)
    starts = np.arange(0, best.size, best.shape[1])[:, None]
    means: Floats = npmi[starts + first, starts + second].mean(axis=1)
    return means


def names_for(words: Sequence[Sequence[str]]) -> list[str]:
    """No two alike. A name may become a code, in which a semicolon would part two."""
    names: list[str] = []
    for number, own in enumerate(words, start=1):
        name = ", ".join(own[:NAME_WORDS]).replace(";", "").strip() or f"Theme {number}"
        names.append(f"{name} ({number})" if name.casefold() in map(str.casefold, names) else name)
    return names


MOST_FITTED = 20_000  # documents; the rest only join the nearest centre
STARTS = 6
MOST_ROUNDS = 40
TOLERANCE = 0.002  # of the documents, moving in a round


def centres_of(vectors: Floats, clusters: Ints, count: int) -> Floats:
    membership = scipy.sparse.csc_array(
        (np.ones(len(clusters), np.float32), clusters, np.arange(len(clusters) + 1)), (count, len(clusters))
    )
    return unit_rows(membership @ vectors)


def _seeds(vectors: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few drawn by their distance from the seeds so far, the one that brings most nearer."""
    seeds = [int(rng.integers(len(vectors)))]
    nearest = vectors @ vectors[seeds[0]]
    while len(seeds) < count and (distances := np.maximum(1 - nearest.astype(float), 0)).max() > 1e-4:
        drawn = rng.choice(len(vectors), 2 + int(np.log(count)), p=distances / distances.sum())
        outcomes = np.maximum(vectors[drawn] @ vectors.T, nearest)
        best = int(outcomes.sum(axis=1).argmax())
        seeds.append(int(drawn[best]))
        nearest = outcomes[best]
    return vectors[seeds]


def _lloyd(vectors: Floats, centres: Floats, progress: Progress) -> tuple[float, Floats]:
    """The sum of the cosines, and the centres."""
    clusters = np.full(len(vectors), -1)
    for _ in range(MOST_ROUNDS):
        progress.check()
        before, clusters = clusters, (vectors @ centres.T).argmax(axis=1)
        centres = centres_of(vectors, clusters, len(centres))
        if np.mean(before != clusters) <= TOLERANCE:
            break
    return float(np.einsum("ij,ij->", vectors, centres[clusters], dtype=float)), centres


def cluster(vectors: Floats, count: int, progress: Progress) -> Ints:
    """Each row's cluster, the largest first. There are fewer than `count` if the rows are too few or too alike."""
    rng = np.random.default_rng(0)
    fitted = vectors[sample_of(np.arange(len(vectors)), MOST_FITTED)]
    outcomes = [_lloyd(fitted, _seeds(fitted, count, rng), progress) for _ in progress.each(range(STARTS))]
    _, centres = max(outcomes, key=lambda outcome: outcome[0])
    _, clusters, sizes = np.unique((vectors @ centres.T).argmax(axis=1), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[clusters]


NO_THEME = -1
MOST_THEMES = 100
USUAL_MOST = 12
CLEAR = 0.25  # coherence


@dataclass(frozen=True)
class ThemeSettings(Settings):
    count: int = setting(
        0,
        "Themes",
        f"How many themes to find. Default: up to {USUAL_MOST}, by the corpus's size.",
        bounds=(0, MOST_THEMES),
    )

    def count_for(self, documents: int) -> int:
        return self.count or int(np.clip(round(documents**0.5 / 2), 2, USUAL_MOST))


@dataclass(frozen=True)
class ThemeChoices(ThemeSettings):
    """A project's, which may have an encoder for other ends."""

    words_only: bool = setting(False, "Words only", "Find the themes without the encoder.")
    method: str = setting(
        METHOD,
        "Method",
        "Version 1 leaves out only a built-in stop list. A project whose themes were named under it keeps it.",
        choices={version: f"Version {version}" for version in (METHOD, FIRST_METHOD)},
    )


class Renaming(NamedTuple):
    """It goes by the found names, not by numbers, so that it never falls on another theme. Equal names merge."""

    among: str  # the `key` of the themes as they were found
    found: str
    name: str


class Theme(NamedTuple):
    name: str
    words: tuple[str, ...]
    size: int
    parts: tuple[str, ...]  # the names under which it was found: several if it was merged


@dataclass(frozen=True, eq=False)
class Themes:
    space: Space
    count: int  # asked for
    themes: tuple[Theme, ...]
    labels: Ints  # each document's theme, or NO_THEME
    coherence: float  # of each document's theme, on average
    typicality: Floats  # the cosine of each document and its theme's centre; NaN without a theme

    @classmethod
    def find(cls, space: Space, count: int, progress: Progress) -> Themes:
        progress.report(0, "Finding themes")
        labels = np.full(len(space.vectors), NO_THEME)
        labels[space.is_placed] = cluster(space.vectors[space.is_placed], count, progress)
        return cls._described(space, count, labels)

    @classmethod
    def _described(
        cls, space: Space, count: int, labels: Ints, names: Sequence[str] = (), parts: Sequence[tuple[str, ...]] = ()
    ) -> Themes:
        """Without `names`, each is named after its words."""
        scores = distinctiveness(space, labels, int(labels.max()) + 1)
        words = [top_words(space, each) for each in scores]
        names = names or names_for(words)
        parts = parts or [(name,) for name in names]
        rows = np.flatnonzero(labels != NO_THEME)
        centres = centres_of(space.vectors[rows], labels[rows], len(names))
        typicality = np.full(len(labels), np.nan, np.float32)
        typicality[rows] = (space.vectors @ centres.T)[rows, labels[rows]]
        mean_coherence = float(coherences(space, scores)[labels[rows]].mean())
        themes = map(Theme, names, words, np.bincount(labels[rows]).tolist(), parts)
        return cls(space, count, tuple(themes), labels, mean_coherence, typicality)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(theme.name for theme in self.themes)

    @property
    def is_clear(self) -> bool:
        return self.coherence >= CLEAR

    @property
    def key(self) -> str:
        found = sorted(part for theme in self.themes for part in theme.parts)
        return hashlib.sha256(json.dumps(found).encode()).hexdigest()[:16]

    def renamed(self, renamings: Sequence[Renaming]) -> Themes:
        """Of themes as they were found."""
        given = {each.found: each.name for each in renamings if each.among == self.key}
        if not given:
            return self
        wanted = [given.get(name, name) for name in self.names]
        keys = list(dict.fromkeys(map(key_of, wanted)))
        numbers = np.array([*(keys.index(key_of(name)) for name in wanted), NO_THEME])
        members = [np.flatnonzero(numbers == number).tolist() for number in range(len(keys))]
        parts = [tuple(self.names[member] for member in each) for each in members]
        names = [wanted[each[0]] for each in members]
        return self._described(self.space, self.count, numbers[self.labels], names, parts)

    def typical(self, theme: int) -> Ints:
        """Its documents, the most typical first."""
        rows = np.flatnonzero(self.labels == theme)
        return rows[np.argsort(-self.typicality[rows], kind="stable")]
