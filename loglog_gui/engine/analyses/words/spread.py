"""Where hits fall when the documents are laid end to end, class by class."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Ints, starts_of
from ...corpus.shaping.targets import UNLABELLED, Targets
from .hits import Hits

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
    result: Ints = np.append(places, UNLABELLED)[targets.labels]
    return result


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
