"""Where any of many words, wildcards and phrases occur. Trying each on every form would be too slow."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np
import regex

from ...base.arrays import Ints, run_positions
from ...base.lazy import lazy
from ...base.progress import Progress
from ...features.dataset import Dataset
from ...runtime.sparse import of_arrays
from ...text.counts import alphabetical
from ...text.normalising import search_keys
from ...text.tokens import tokenise
from .hits import Hits, positions_of
from .query import search_parts, wildcard_pattern

# Letters with no case and no accents, which stand in for the wildcards while a pattern is cut into tokens.
_HIDE, _SHOW = str.maketrans("*?", "ⴴⴵ"), str.maketrans("ⴴⴵ", "*?")
_LAST = chr(0x10FFFF)
Phrase = tuple[Ints, ...]  # the forms that may stand at each place


class _Forms:
    """A stream's forms, to be looked up by their key or their word."""

    def __init__(self, dataset: Dataset) -> None:
        self._stream = stream = dataset.counts.stream
        self._keys, key_of_form = alphabetical(search_keys(stream.tokens.forms, dataset.settings))
        self._by_key, self._by_word = map(self._grouped, (key_of_form, stream.word_of_form + 1))
        self.matching = cache(self._matching)

    @staticmethod
    def _grouped(numbers: Ints) -> tuple[Ints, Ints]:
        order = np.argsort(numbers)
        return order, np.searchsorted(numbers[order], np.arange(numbers.max(initial=0) + 2))

    @lazy
    def _lines(self) -> tuple[str, Ints]:
        return "\n".join(["", *self._keys, ""]), np.cumsum([0, *(len(key) + 1 for key in self._keys)])

    @lazy
    def _backwards(self) -> tuple[list[str], Ints]:
        keys, places = alphabetical([key[::-1] for key in self._keys])
        return keys, np.argsort(places)

    def _candidates(self, pattern: str) -> Ints:
        """The keys that begin or end as it does, or else hold its longest run of letters."""
        runs = re.split(r"[*?]", pattern)
        if runs[0]:
            return np.arange(bisect_left(self._keys, runs[0]), bisect_left(self._keys, runs[0] + _LAST))
        if end := runs[-1][::-1]:
            keys, order = self._backwards
            return order[bisect_left(keys, end) : bisect_left(keys, end + _LAST)]
        text, starts = self._lines
        found = [each.start() for each in re.finditer(re.escape(max(runs, key=len)) or "(?<=\n).", text)]
        return np.unique(np.searchsorted(starts, found) - 1)

    def _matching(self, key: str, word: str) -> Ints:
        """A plain word brings every form that counts as it does."""
        is_plain = not ("*" in key or "?" in key)
        if is_plain and word and (number := self._stream.find(word)) is not None:
            (order, starts), found = self._by_word, [number + 1]
        elif is_plain:
            at = bisect_left(self._keys, key)
            (order, starts), found = self._by_key, [at] * (self._keys[at : at + 1] == [key])
        else:
            (order, starts), found = self._by_key, self._candidates(key).tolist()
            if "?" in key or "*" in key[:-1]:
                fits = regex.compile(wildcard_pattern(key)).match
                found = [each for each in found if fits(self._keys[each])]
        places = np.array(found, np.int64)
        return order[run_positions(starts[places], starts[places + 1] - starts[places])]


def _phrases(dataset: Dataset, patterns: Sequence[str], progress: Progress) -> list[list[Phrase]]:
    """Each pattern's alternatives. One that has no letters or digits has none."""
    settings, forms = dataset.settings, _Forms(dataset)
    choices = [list(product(*(part.split("|") for part in search_parts(each)))) for each in patterns]
    texts = [" ".join(words).translate(_HIDE) for each in choices for words in each]
    typed = tokenise(texts, settings.replace(strip_pattern="", strip_quotes=False), progress)
    keys = [key.translate(_SHOW) for key in search_keys(typed.forms, settings)]
    words = dataset.counts.stream.meant_by(typed.forms)

    def phrase(text: str, ids: list[int]) -> Phrase:
        # In a script without spaces, a star that was written against a word has become a token of its own.
        kept = [each for each in ids if keys[each] != "*" or " " in text]
        return tuple(forms.matching(keys[each], words[each]) for each in kept)

    made: Iterator[Phrase] = map(phrase, texts, (typed.ids[a:b].tolist() for a, b in pairwise(typed.starts)))
    return [[found for _ in each if (found := next(made))] for each in progress.each(choices)]


class Matcher:
    def __init__(self, dataset: Dataset, patterns: Sequence[str], progress: Progress) -> None:
        self._dataset = dataset
        self._tokens = tokens = dataset.counts.stream.tokens
        distinct = list(dict.fromkeys(patterns))
        self.phrases = dict(zip(distinct, _phrases(dataset, distinct, progress), strict=True))
        is_sought = np.zeros(len(tokens.forms), bool)
        for phrase in (phrase for each in self.phrases.values() for phrase in each):
            is_sought[phrase[self._rarest(phrase)]] = True
        self._is_allowed = np.zeros(len(tokens.forms), bool)  # to be set for one place at a time
        at = positions_of(is_sought, tokens.ids)
        # Going to columns sorts the positions by their form, in linear time.
        self._index = of_arrays(at, tokens.ids[at], np.array([0, len(at)]), len(tokens.forms)).tocsc()

    def _rarest(self, phrase: Phrase) -> int:
        return 0 if len(phrase) == 1 else int(np.argmin([self._tokens.frequencies[forms].sum() for forms in phrase]))

    def _at(self, forms: Ints) -> Ints:
        starts = self._index.indptr
        return self._index.data[run_positions(starts[forms], starts[forms + 1] - starts[forms])].astype(np.int64)

    def _firsts(self, phrase: Phrase) -> Ints:
        ids, anchor = self._tokens.ids, self._rarest(phrase)
        first = self._at(phrase[anchor]) - anchor
        first = first[(first >= 0) & (first + len(phrase) <= len(ids))]
        for place, forms in enumerate(phrase):
            if place != anchor:
                self._is_allowed[forms] = True
                first = first[self._is_allowed[ids[first + place]]]
                self._is_allowed[forms] = False
        return first

    def hits(self, patterns: Sequence[str]) -> Hits:
        """In the order of the text. A match that lies within another does not count."""
        phrases = [phrase for each in patterns for phrase in self.phrases[each]]
        longer = [(self._firsts(each), len(each)) for each in phrases if len(each) > 1]
        words = np.sort(
            self._at(np.unique(np.concatenate([[], *(each[0] for each in phrases if len(each) == 1)])).astype(int))
        )
        if not longer:
            return Hits.at(self._dataset, words, words)
        first, last = np.concatenate([[at, at + length - 1] for at, length in longer], axis=1)
        first, last = first[order := np.argsort(first, kind="stable")], last[order]
        whole = Hits.at(self._dataset, first, last).within_sentences()
        first, last = np.append(whole.first, words), np.append(whole.last, words)
        order = np.argsort(first * 64 + 63 - np.minimum(last - first, 63), kind="stable")  # the longest first
        first, last = first[order], last[order]
        goes_further = np.diff(np.maximum.accumulate(last), prepend=-1) > 0
        return Hits.at(self._dataset, first[goes_further], last[goes_further])
