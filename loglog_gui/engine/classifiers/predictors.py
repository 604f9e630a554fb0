"""What training produces: a function from a document's counts to a score per class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import scipy

from ..base.arrays import Array, Floats, Ints, Sparse
from ..base.progress import Progress
from ..features.weighting import Weighting

PIECE_CELLS = 1 << 17


class Predictor(Protocol):
    @property
    def probabilistic(self) -> bool:
        """Whether the softmax of the scores is the model's probability of each class."""

    def scores(self, counts: Sparse) -> Floats:
        """Documents × classes. The highest wins."""

    def contributions(self, counts: Sparse) -> Floats:
        """For one document: what each of its terms adds to each class's score."""

    def strengths(self) -> Floats:
        """Terms × classes: how far each term speaks for each class. All zero for a term that is unused."""

    @property
    def size(self) -> int:
        """The numbers that it must remember, zeros left out."""


@dataclass(frozen=True, eq=False)
class Linear:
    weighting: Weighting
    weights: Floats  # terms × classes, float32
    intercepts: Floats
    probabilistic: bool

    def scores(self, counts: Sparse) -> Floats:
        """Summed in double precision: naive Bayes's scores run to thousands, and their differences matter."""
        values = self.weighting.transform(counts).astype(float)
        weights = self.weights
        if values.nnz < len(weights):  # spares widening all the weights for a few documents
            weights = weights[values.indices]
            values = scipy.sparse.csr_array(
                (values.data, np.arange(values.nnz), values.indptr), (values.shape[0], values.nnz)
            )
        scores: Floats = values @ weights + self.intercepts
        return scores

    def contributions(self, counts: Sparse) -> Floats:
        values = self.weighting.transform(counts)
        contributions: Floats = values.data[:, None] * self.weights[values.indices]
        return contributions

    def strengths(self) -> Floats:
        return centred(self.weights)

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.weights)) + len(self.intercepts)


@dataclass(frozen=True, eq=False)
class Member:
    columns: Ints  # its terms among the ensemble's
    predictor: Predictor
    weight: float  # of its scores in the sum


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A weighted sum of its members' scores, each less its mean over the classes."""

    members: tuple[Member, ...]
    terms: int
    probabilistic: bool = False

    def scores(self, counts: Sparse) -> Floats:
        parts = [m.weight * centred(m.predictor.scores(counts[:, m.columns])) for m in self.members]
        total: Floats = np.sum(parts, axis=0)
        return total

    def contributions(self, counts: Sparse) -> Floats:
        parts = [
            (np.isin(counts.indices, m.columns), m.weight * centred(m.predictor.contributions(counts[:, m.columns])))
            for m in self.members
        ]
        return _scatter(counts.nnz, parts)

    def strengths(self) -> Floats:
        return _scatter(self.terms, [(m.columns, m.weight * m.predictor.strengths()) for m in self.members])

    @property
    def size(self) -> int:
        return sum(member.predictor.size for member in self.members)


@dataclass(frozen=True, eq=False)
class Calibrated:
    """Another's scores, stretched and shifted so that their softmax is a probability."""

    predictor: Predictor
    slope: float
    intercepts: Floats
    probabilistic: bool = True

    def scores(self, counts: Sparse) -> Floats:
        return self.slope * self.predictor.scores(counts) + self.intercepts

    def contributions(self, counts: Sparse) -> Floats:
        return self.slope * self.predictor.contributions(counts)

    def strengths(self) -> Floats:
        return self.slope * self.predictor.strengths()

    @property
    def size(self) -> int:
        return self.predictor.size + len(self.intercepts) + 1


def calibrated(predictor: Predictor, slopes: Floats, intercepts: Floats) -> Predictor:
    """A linear model stays linear. Any other must have the same slope for each output."""
    if isinstance(predictor, Linear):
        return linear(predictor.weighting, predictor.weights * slopes, predictor.intercepts * slopes + intercepts, True)
    return Calibrated(predictor, float(slopes[0]), intercepts)


def _scatter(rows: int, parts: Sequence[tuple[Array, Floats]]) -> Floats:
    total = np.zeros((rows, parts[0][1].shape[1]), np.float32)
    for where, values in parts:
        total[where] += values
    return total


def centred(scores: Floats) -> Floats:
    result: Floats = scores - scores.mean(axis=1, keepdims=True)
    return result


def linear(weighting: Weighting, weights: Floats, intercepts: Floats, probabilistic: bool) -> Linear:
    return Linear(weighting, np.ascontiguousarray(weights, np.float32), intercepts.astype(np.float32), probabilistic)


def scores_in_pieces(predictor: Predictor, counts: Sparse, progress: Progress) -> Floats:
    """The same as `predictor.scores`, with room for Cancel and little memory."""
    pieces = []
    stride = counts.shape[0] // (counts.nnz // PIECE_CELLS + 1) + 1
    for first in range(0, counts.shape[0], stride):
        progress.check()
        pieces.append(predictor.scores(counts[first : first + stride]))
    return np.concatenate(pieces)
