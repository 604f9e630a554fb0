"""How much each of an encoder's two networks counts. One knows topics and the other tone, so the labels choose.

Each network's vectors are brought to the same spread, and the second gets a share of the whole. Then all the features
are shrunk together, as a lower C would: so many dense columns can fit any labels, however noisy.

Both are chosen by how well ridge regression predicts each label from all the others. With K the documents' kernel and
G = (K + λI)⁻¹, those residuals are (GY)_i / G_ii, so nothing is fitted twice.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import scipy

from ..base.arrays import Bools, Floats, Sparse
from .encoder_block import WEIGHT

SHARES = (0.5, 0.2, 0.8)  # of equals, the first wins
STRENGTHS = (1.0, 0.3, 0.1)  # factors on the kernel
SPREAD = 0.8  # the documents' mean squared distance from their centre; about that of `english` alone
RIDGE = 0.5  # λ, as in the SVM at C = 1
MOST_DOCUMENTS = 600


class BlockWeights(NamedTuple):
    factors: Floats  # on each of the vectors' dimensions
    overall: float  # then on every feature, the words too


def left_out_error(kernel: Floats, Y: Bools) -> float:
    lower = scipy.linalg.cholesky(kernel + RIDGE * np.eye(len(kernel)), lower=True, check_finite=False)
    root, _ = scipy.linalg.lapack.dtrtri(lower, lower=True)  # G = rootᵀ root
    return float(np.square(root.T @ (root @ Y) / np.square(root).sum(axis=0)[:, None]).sum())


def weigh_blocks(X: Sparse, vectors: Floats, second: int, has: Bools) -> BlockWeights:
    """The last `second` dimensions are the second network's. `has` is documents × outputs."""
    rows = np.random.default_rng(0).permutation(len(vectors))[:MOST_DOCUMENTS]
    blocks = np.split(vectors[rows] - vectors[rows].mean(axis=0), [-second], axis=1)
    kernels = [(block @ block.T).astype(float) for block in blocks]
    spreads = np.array([np.trace(kernel) / len(rows) for kernel in kernels])
    if spreads.min() < 1e-6:  # the documents are all alike
        return BlockWeights(np.ones(vectors.shape[1], np.float32), 1.0)
    words = (X[rows].astype(float) @ X[rows].T).toarray()
    words /= np.trace(words) / len(rows) or 1

    def squares(share: float) -> Floats:
        return np.asarray(SPREAD * np.array([1 - share, share]) / spreads)

    @cache
    def error(share: float, strength: float) -> float:
        first, other = WEIGHT**2 * squares(share)
        return left_out_error(strength * (words + first * kernels[0] + other * kernels[1]) + 1, has[rows])

    strength = min(STRENGTHS, key=lambda each: error(SHARES[0], each))
    share = min(SHARES, key=lambda each: error(each, strength))
    factors = np.repeat(np.sqrt(squares(share)), [block.shape[1] for block in blocks])
    return BlockWeights(factors.astype(np.float32), strength**0.5)
