"""What the user typed: a word, a phrase, wildcards, alternatives, a regular expression or a category."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from ...base.arrays import Bools
from ...base.progress import Progress
from ...features.dataset import Dataset
from ...runtime.patterns import compile_pattern, first_matches
from ...text.normalising import search_keys
from ...text.settings import TextSettings
from ...text.tokens import split_tokens
from .lexicon import Vocabulary

WILDCARDS = {"*": ".*", "?": r"\X", "|": "|"}


def wildcard_pattern(key: str) -> str:
    return "^(?:" + "".join(WILDCARDS.get(letter) or regex.escape(letter) for letter in key) + ")$"


def parted(text: str) -> list[str]:
    """By commas, but not that of 1,000, and by semicolons and lines."""
    return [" ".join(each.split()) for each in regex.split(r"(?<!\d),|,(?!\d)|[;，、\n]", text) if each.strip()]


def search_parts(text: str) -> list[str]:
    """One for each word of a phrase. Alternatives are one part, with or without spaces round the bar."""
    return "|".join(filter(None, map(str.strip, text.split("|")))).split() or text.split()


@dataclass(frozen=True)
class Query:
    text: str
    is_regex: bool = False
    match_case: bool = False
    patterns: tuple[str, ...] = ()  # of a dictionary's category, whose name is then the text

    @property
    def is_pattern(self) -> bool:
        return self.is_regex or bool(self.patterns) or any(sign in self.text for sign in WILDCARDS)

    @property
    def _parts(self) -> list[str]:
        return self.text.split() if self.is_regex else search_parts(self.text)

    def _settings(self, dataset: Dataset) -> TextSettings:
        return dataset.settings.replace(lowercase=False) if self.match_case else dataset.settings

    def _matches(self, part: str, keys: Sequence[str], settings: TextSettings, progress: Progress) -> Bools:
        source = part if self.is_regex else wildcard_pattern(*search_keys([part], settings))
        pattern = compile_pattern(source, regex.IGNORECASE if settings.lowercase else 0)
        return np.array([match is not None for match in first_matches(pattern, keys, progress)], bool)

    def word_in(self, vocabulary: Vocabulary) -> int | None:
        """If it is just one of the listed words."""
        return None if self.is_pattern or self.match_case else vocabulary.find(self.text)

    def filter(self, vocabulary: Vocabulary, progress: Progress, further: Sequence[str] = ()) -> Bools:
        """The words to list, whatever their case. Plain text is looked for anywhere in a word."""
        settings = vocabulary.dataset.settings
        text = " ".join(self._parts)
        names = search_keys([*vocabulary.names, *further], settings)
        if self.is_pattern:
            return self._matches(text, names, settings, progress)
        [key] = search_keys([text], settings)
        found = np.array([key in name for name in names], bool)
        if (word := vocabulary.find(text)) is not None:
            found[word] = True
        return found

    def forms(self, dataset: Dataset, progress: Progress) -> list[Bools]:
        """For each place in the phrase, the surface forms that may stand there."""
        stream = dataset.counts.stream
        settings = self._settings(dataset)
        if self.is_pattern:
            keys = search_keys(stream.tokens.forms, settings)
            return [self._matches(part, keys, settings, progress) for part in self._parts]
        places = []
        typed = split_tokens(self.text, settings)
        for word, key in zip(stream.meant_by(typed), search_keys(typed, settings), strict=True):
            if not self.match_case and (number := stream.find(word)) is not None:
                places.append(stream.word_of_form == number)
            else:  # perhaps a word that is in the text but not counted
                places.append(np.array([key == form for form in search_keys(stream.tokens.forms, settings)], bool))
        return places
