"""A fitted model's negative log-likelihood on documents, zeros included, without a dense array."""

import numpy as np
import scipy

from ..base.arrays import Floats, Ints, Sparse
from ..base.progress import Progress
from ..runtime.mapped import streamed
from .cells import BLOCK, Lengths
from .family import Family
from .interpolation import over_lengths, over_parameters

NODES_AT_ONCE = 1000
ZERO = np.zeros(1)
ANY_LENGTH = np.ones(1, np.int64)


def _as_all_zeros(
    family: Family, shared: Floats, own: Floats, lengths: Ints, members: Sparse, progress: Progress
) -> tuple[Floats, Floats]:
    """What `losses` would be if every count were zero. `members` is bands × words."""
    if not family.uses_length:
        each = -family.log_pmf(shared, own, ZERO, ANY_LENGTH)
        return each * len(lengths), np.tile(members @ each, (len(lengths), 1))
    filled = lengths > 0  # an empty document is certain to hold nothing
    words = over_parameters(own)
    documents = over_lengths(lengths[filled])
    table = np.empty((len(words.nodes), len(documents.nodes)))
    for first in range(0, len(table), NODES_AT_ONCE):
        progress.check()
        part = slice(first, first + NODES_AT_ONCE)
        table[part] = -family.log_pmf(shared, words.nodes[part, None], ZERO, documents.nodes)
    of_documents = np.zeros((len(lengths), members.shape[0]))
    of_documents[filled] = documents.weights @ ((members @ words.weights) @ table).T
    return words.weights @ (table @ documents.weights.sum(axis=0)), of_documents


def losses(
    family: Family,
    shared: Floats,
    own: Floats,
    matrix: Sparse,
    lengths: Lengths,
    progress: Progress,
    bands: Ints | None = None,
) -> tuple[Floats, Floats]:
    """The loss of each word, and of each document in each band of words (one band by default)."""
    bands = np.zeros(len(own), np.int64) if bands is None else bands
    members = scipy.sparse.csr_array((np.ones(len(own)), (bands, np.arange(len(own)))))
    of_words, of_documents = _as_all_zeros(family, shared, own, lengths.each, members, progress)
    # Every cell has been charged as a zero; now add how much more each count costs.
    for rows, cells, starts in streamed(matrix.indptr, max(8 * BLOCK, len(own)), progress):
        words = matrix.indices[cells]
        sizes = np.diff(starts)
        extra = family.surprise(
            shared, own.take(words, axis=0), matrix.data[cells], np.repeat(lengths.each[rows], sizes)
        )
        of_words += np.bincount(words, extra, len(own))
        by_band: Sparse = scipy.sparse.csr_array((extra, bands.take(words), starts), (len(sizes), members.shape[0]))
        of_documents[rows] += by_band.toarray()
    return of_words, of_documents
