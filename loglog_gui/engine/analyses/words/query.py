"""What the user typed: a word, a phrase, wildcards, alternatives or a regular expression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from ...base.arrays import Bools
from ...base.progress import Progress
from ...features.dataset import Dataset
from ...runtime.patterns import compile_pattern, first_matches
from ...text.normalising import normalise_tokens, search_keys
from ...text.tokens import split_tokens
from .lexicon import Vocabulary

WILDCARDS = {"*": ".*", "?": r"\X", "|": "|"}


def search_parts(text: str) -> list[str]:
    """One for each word of a phrase. Alternatives are one part, with or without spaces round the bar."""
    return "|".join(filter(None, map(str.strip, text.split("|")))).split() or text.split()


@dataclass(frozen=True)
class Query:
    text: str
    is_regex: bool = False

    @property
    def is_pattern(self) -> bool:
        return self.is_regex or any(sign in self.text for sign in WILDCARDS)

    @property
    def _parts(self) -> list[str]:
        return self.text.split() if self.is_regex else search_parts(self.text)

    def _matches(self, part: str, keys: Sequence[str], dataset: Dataset, progress: Progress) -> Bools:
        if not self.is_regex:
            [key] = search_keys([part], dataset.settings)
            part = "^(?:" + "".join(WILDCARDS.get(letter) or regex.escape(letter) for letter in key) + ")$"
        pattern = compile_pattern(part, regex.IGNORECASE if dataset.settings.lowercase else 0)
        return np.array([match is not None for match in first_matches(pattern, keys, progress)], bool)

    def filter(self, vocabulary: Vocabulary, progress: Progress) -> Bools:
        """The words to list. Plain text is looked for anywhere in a word."""
        dataset = vocabulary.dataset
        text = " ".join(self._parts)
        names = search_keys(vocabulary.names, dataset.settings)
        if self.is_pattern:
            return self._matches(text, names, dataset, progress)
        [key] = search_keys([text], dataset.settings)
        found = np.array([key in name for name in names], bool)
        if (word := vocabulary.find(text)) is not None:
            found[word] = True
        return found

    def forms(self, dataset: Dataset, progress: Progress) -> list[Bools]:
        """For each place in the phrase, the surface forms that may stand there."""
        stream = dataset.counts.stream
        settings = dataset.settings
        if self.is_pattern:
            keys = search_keys(stream.tokens.forms, settings)
            return [self._matches(part, keys, dataset, progress) for part in self._parts]
        places = []
        typed = split_tokens(self.text, settings)
        for word, key in zip(normalise_tokens(typed, settings), search_keys(typed, settings), strict=True):
            if (number := stream.find(word)) is not None:
                places.append(stream.word_of_form == number)
            else:  # perhaps a word that is in the text but not counted
                places.append(np.array([key == form for form in search_keys(stream.tokens.forms, settings)], bool))
        return places
