"""Where a word or phrase occurs in the token stream, and what stands around it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints, run_positions, run_sums, starts_of
from ...corpus.shaping.targets import UNLABELLED, Targets
from ...features.dataset import Dataset
from ...text.counts import DROPPED

TOKENS_AT_ONCE = 1 << 17


def positions_of(forms: Bools, ids: Ints) -> Ints:
    """Piece by piece, since `take` first copies its indexes to 64 bits."""
    found = [np.empty(0, np.int64)]
    for first in range(0, len(ids), TOKENS_AT_ONCE):
        found.append(first + np.flatnonzero(forms.take(ids[first : first + TOKENS_AT_ONCE])))
    return np.concatenate(found)


class Span(NamedTuple):
    """So many tokens before a hit, and after it."""

    left: int = 5
    right: int = 5


@dataclass(frozen=True, eq=False)
class Hits:
    dataset: Dataset
    first: Ints  # positions in the stream
    last: Ints
    rows: Ints  # documents

    def __len__(self) -> int:
        return len(self.first)

    @classmethod
    def at(cls, dataset: Dataset, first: Ints, last: Ints) -> Hits:
        return cls(dataset, first, last, np.searchsorted(dataset.counts.stream.tokens.starts, first, side="right") - 1)

    @classmethod
    def find(cls, dataset: Dataset, places: Sequence[Bools], rows: Ints) -> Hits:
        """Runs of tokens in `rows` whose forms are allowed at each place, passing over uncounted words."""
        stream = dataset.counts.stream
        ids = stream.tokens.ids
        starts = stream.tokens.starts
        first = positions_of(places[0], ids) if places else np.empty(0, np.int64)
        hits = cls.at(dataset, first, first).within(rows)
        for allowed in places[1:]:
            last = hits.last + 1
            ends = starts[hits.rows + 1]
            passed_over = (stream.word_of_form == DROPPED) & ~allowed
            while (skip := (last < ends) & passed_over[ids.take(last, mode="clip")]).any():
                last += skip
            hits = cls(dataset, hits.first, last, hits.rows).take((last < ends) & allowed[ids.take(last, mode="clip")])
        return hits

    def take(self, chosen: Bools | Ints) -> Hits:
        return Hits(self.dataset, self.first[chosen], self.last[chosen], self.rows[chosen])

    def within(self, rows: Ints) -> Hits:
        inside = np.zeros(len(self.dataset.corpus), bool)
        inside[rows] = True
        return self.take(inside[self.rows])

    def within_sentences(self) -> Hits:
        more, opens = self.last - self.first, self.dataset.counts.stream.tokens.opens_sentence
        return self.take(run_sums(opens[run_positions(self.first + 1, more)], starts_of(more)) == 0)

    def around(self, span: Span) -> Iterator[tuple[Ints, Bools]]:
        """For each offset in the span, each hit's token there, and whether that is in the hit's sentence."""
        opens = self.dataset.counts.stream.tokens.opens_sentence
        for offsets in (range(-1, -span.left - 1, -1), range(1, span.right + 1)):
            inside = np.ones(len(self), bool)
            for offset in offsets:
                positions = (self.last if offset > 0 else self.first) + offset
                inside = inside & ~opens.take(positions + (offset < 0), mode="clip")
                yield positions, inside

    def per_document(self, rows: Ints) -> Ints:
        return np.bincount(self.rows, minlength=len(self.dataset.corpus))[rows]

    def neighbours(self, offset: int) -> tuple[Ints, Bools]:
        """The position so many tokens after (or before) each hit, and whether it is in the same document."""
        starts = self.dataset.counts.stream.tokens.starts
        positions = (self.last if offset > 0 else self.first) + offset
        return positions, (positions >= starts[self.rows]) & (positions < starts[self.rows + 1])

    @property
    def positions(self) -> Ints:
        """Of all the hits' own tokens."""
        return run_positions(self.first, self.last - self.first + 1)

    def has_near(self, forms: Bools, span: Span) -> Bools:
        ids = self.dataset.counts.stream.tokens.ids
        found = np.zeros(len(self), bool)
        for positions, inside in self.around(span):
            found |= inside & forms[ids.take(positions, mode="clip")]
        return found

    def context_ranks(self, offsets: Sequence[int]) -> Ints:
        """Each hit's place in the alphabetical order of the tokens at these offsets."""
        stream = self.dataset.counts.stream
        keys = []
        for offset in reversed(offsets):
            positions, inside = self.neighbours(offset)
            keys.append(np.where(inside, stream.form_ranks[stream.tokens.ids.take(positions, mode="clip")], -1))
        ranks = np.empty(len(self), np.int64)
        ranks[np.lexsort(keys)] = np.arange(len(self))
        return ranks


STRETCHES = 300


@dataclass(frozen=True, eq=False)
class Spread:
    """An entry for each of some equally long stretches of tokens."""

    hits: Ints
    first_hit: Ints
    labels: Ints  # the class or code under which the document in the middle stands
    documents: list[str]
    names: tuple[str, ...]  # for `labels`


def _places(targets: Targets, preferred: int | None) -> Ints:
    """Each document is laid out once: under the `preferred` code if it has that, or else under its rarest."""
    scheme = targets.scheme
    if not scheme.outputs:
        return np.full(len(targets), UNLABELLED)
    order = np.argsort(scheme.sizes(targets.class_sizes()), kind="stable")
    order = order if preferred is None else np.append(preferred, order)
    places = np.where(scheme.members.any(axis=1), order[scheme.members[:, order].argmax(axis=1)], UNLABELLED)
    return np.append(places, UNLABELLED)[targets.labels]


def spread(hits: Hits, rows: Ints, preferred: int | None = None) -> Spread:
    corpus = hits.dataset.corpus
    stream_starts = hits.dataset.counts.stream.tokens.starts
    places = _places(corpus.targets, preferred)
    rows = rows[np.argsort(places[rows], kind="stable")]
    starts = starts_of(np.diff(stream_starts)[rows])
    shift = np.zeros(len(corpus), np.int64)
    shift[rows] = starts[:-1] - stream_starts[rows]
    stretch = (hits.first + shift[hits.rows]) * STRETCHES // starts[-1]
    first_hit = np.full(STRETCHES, len(hits))
    np.minimum.at(first_hit, stretch, np.arange(len(hits)))
    middles = rows[np.searchsorted(starts, (np.arange(STRETCHES) + 0.5) * starts[-1] / STRETCHES) - 1]
    ids = [corpus.documents.ids[row] for row in middles.tolist()]
    return Spread(
        np.bincount(stretch, minlength=STRETCHES), first_hit, places[middles], ids, corpus.targets.scheme.outputs
    )
