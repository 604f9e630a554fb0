"""A corpus parted into themes, and what the user has made of them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.progress import Progress
from ...base.settings import Settings, setting
from ...base.values import key_of
from .clustering import centres_of, cluster
from .naming import distinctiveness, names_for, top_words
from .space import Space

NO_THEME = -1
MOST_THEMES = 100
USUAL_MOST = 12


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
    typicality: Floats  # the cosine of each document and its theme's centre; NaN without a theme

    @classmethod
    def find(cls, space: Space, count: int, progress: Progress) -> Themes:
        progress.report(0, "Finding themes")
        labels = np.full(len(space.vectors), NO_THEME)
        labels[space.is_placed] = cluster(space.vectors[space.is_placed], count, progress)
        words = _words(space, labels)
        names = names_for(words)
        return cls._described(space, count, labels, words, names, [(name,) for name in names])

    @classmethod
    def _described(
        cls,
        space: Space,
        count: int,
        labels: Ints,
        words: Sequence[tuple[str, ...]],
        names: Sequence[str],
        parts: Sequence[tuple[str, ...]],
    ) -> Themes:
        rows = np.flatnonzero(labels != NO_THEME)
        centres = centres_of(space.vectors[rows], labels[rows], len(names))
        typicality = np.full(len(labels), np.nan, np.float32)
        typicality[rows] = (space.vectors @ centres.T)[rows, labels[rows]]
        themes = map(Theme, names, words, np.bincount(labels[rows]).tolist(), parts)
        return cls(space, count, tuple(themes), labels, typicality)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(theme.name for theme in self.themes)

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
        labels = numbers[self.labels]
        parts = [tuple(self.names[member] for member in each) for each in members]
        names = [wanted[each[0]] for each in members]
        return self._described(self.space, self.count, labels, _words(self.space, labels), names, parts)

    def typical(self, theme: int) -> Ints:
        """Its documents, the most typical first."""
        rows = np.flatnonzero(self.labels == theme)
        return rows[np.argsort(-self.typicality[rows], kind="stable")]


def _words(space: Space, labels: Ints) -> list[tuple[str, ...]]:
    return [top_words(space, scores) for scores in distinctiveness(space, labels, int(labels.max()) + 1)]
