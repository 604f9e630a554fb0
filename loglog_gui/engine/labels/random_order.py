"""One random order of a corpus's documents, of which any beginning is a simple random sample.

It comes from the texts' digests, so sorting the source, or adding to it, does not reorder the rest.
"""

import numpy as np

from ..base.arrays import Array, Ints
from ..corpus.shaping.targets import ShapedCorpus


def _scrambled(values: Array) -> Array:
    """SplitMix64's finaliser: every bit of the result depends on every bit given."""
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    scrambled: Array = values ^ (values >> 31)
    return scrambled


def _copy_numbers(originals: Ints) -> Ints:
    """0 for the first document with a text, 1 for its first copy, and so on."""
    order = np.argsort(originals, kind="stable")
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.arange(len(order)) - np.searchsorted(originals[order], originals[order])
    return numbers


def random_order(corpus: ShapedCorpus, seed: int) -> Ints:
    rows = corpus.targets.train_rows
    texts = corpus.documents.digests[rows, :8].copy().view("<u8")[:, 0]
    salts = _copy_numbers(corpus.targets.originals[rows]).astype(np.uint64) + np.uint64(seed << 32)
    return rows[np.argsort(_scrambled(texts ^ _scrambled(salts)), kind="stable")]
