"""Where hits fall when the documents are laid end to end, class by class."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints, starts_of
from .hits import Hits

STRETCHES = 300


@dataclass(frozen=True, eq=False)
class Spread:
    """An entry for each of some equally long stretches of tokens."""

    hits: Ints
    first_hit: Ints
    labels: Ints  # of the document in the middle
    documents: list[str]


def spread(hits: Hits, rows: Ints) -> Spread:
    corpus = hits.dataset.corpus
    stream_starts = hits.dataset.counts.stream.tokens.starts
    rows = rows[np.argsort(corpus.targets.labels[rows], kind="stable")]
    starts = starts_of(np.diff(stream_starts)[rows])
    shift = np.zeros(len(corpus), np.int64)
    shift[rows] = starts[:-1] - stream_starts[rows]
    stretch = (hits.first + shift[hits.rows]) * STRETCHES // starts[-1]
    first_hit = np.full(STRETCHES, len(hits))
    np.minimum.at(first_hit, stretch, np.arange(len(hits)))
    middles = rows[np.searchsorted(starts, (np.arange(STRETCHES) + 0.5) * starts[-1] / STRETCHES) - 1]
    ids = [corpus.documents.ids[row] for row in middles.tolist()]
    return Spread(np.bincount(stretch, minlength=STRETCHES), first_hit, corpus.targets.labels[middles], ids)
