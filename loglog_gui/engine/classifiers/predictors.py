"""What training produces: a function from a document's counts, and perhaps its vector, to a score per class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..base.arrays import Array, Floats, Ints, Sparse
from ..base.progress import Progress
from ..features.blocks import Blocks
from ..features.encoder_block import EncoderPart
from ..features.inputs import Inputs
from ..features.weighting import Weighting
from ..runtime.sparse import keep_terms

PIECE_CELLS = 1 << 17
PIECE_VECTORS = 1000


class Predictor(Protocol):
    @property
    def probabilistic(self) -> bool:
        """Whether the softmax of the scores is the model's probability of each class."""

    @property
    def uses_encoder(self) -> bool: ...

    def scores(self, inputs: Inputs) -> Floats:
        """Documents × classes. The highest wins."""

    def encoder_scores(self, vectors: Floats) -> Floats:
        """The encoder's part of those."""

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
    encoder: EncoderPart | None = None

    @property
    def uses_encoder(self) -> bool:
        return self.encoder is not None

    def encoder_scores(self, vectors: Floats) -> Floats:
        return self.encoder.scores(vectors) if self.encoder else np.zeros((len(vectors), len(self.intercepts)))

    def scores(self, inputs: Inputs) -> Floats:
        """Summed in double precision: naive Bayes's scores run to thousands, and their differences matter."""
        values = self.weighting.transform(inputs.counts)
        weights = self.weights
        if values.nnz < 4 * len(weights):  # spares widening all the weights for a few documents
            is_used = np.zeros(len(weights), bool)
            is_used[values.indices] = True
            used = np.flatnonzero(is_used)
            values, weights = keep_terms(values, used), weights.take(used, axis=0)
        scores: Floats = values @ weights.astype(float) + self.intercepts
        return scores + self.encoder.scores(inputs.vectors) if self.encoder else scores

    def contributions(self, counts: Sparse) -> Floats:
        values = self.weighting.transform(counts)
        return values.data[:, None] * self.weights[values.indices]

    def strengths(self) -> Floats:
        return centred(self.weights)

    @property
    def size(self) -> int:
        on_encoder = np.count_nonzero(self.encoder.weights) if self.encoder else 0
        return int(np.count_nonzero(self.weights) + on_encoder) + len(self.intercepts)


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

    @property
    def uses_encoder(self) -> bool:
        return any(member.predictor.uses_encoder for member in self.members)

    def encoder_scores(self, vectors: Floats) -> Floats:
        total: Floats = np.sum([m.weight * centred(m.predictor.encoder_scores(vectors)) for m in self.members], axis=0)
        return total

    def scores(self, inputs: Inputs) -> Floats:
        parts = [m.weight * centred(m.predictor.scores(inputs.terms(m.columns))) for m in self.members]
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

    @property
    def uses_encoder(self) -> bool:
        return self.predictor.uses_encoder

    def encoder_scores(self, vectors: Floats) -> Floats:
        return self.slope * self.predictor.encoder_scores(vectors)

    def scores(self, inputs: Inputs) -> Floats:
        return self.slope * self.predictor.scores(inputs) + self.intercepts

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
        words = linear(
            predictor.weighting, predictor.weights * slopes, predictor.intercepts * slopes + intercepts, True
        )
        return replace(words, encoder=predictor.encoder and predictor.encoder.mapped(np.diag(slopes)))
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


def folded(predictor: Linear, blocks: Blocks) -> Linear:
    """One with weights on the dense blocks after those on the words, as one that reads counts and vectors."""
    weights, encoder = blocks.fold(predictor.weights)
    return replace(predictor, weights=weights, encoder=encoder)


def scores_in_pieces(predictor: Predictor, inputs: Inputs, progress: Progress) -> Floats:
    """The same as `predictor.scores`, with room for Cancel and little memory."""
    pieces = []
    stride = len(inputs) // (inputs.counts.nnz // PIECE_CELLS + 1) + 1
    stride = min(stride, PIECE_VECTORS) if predictor.uses_encoder else stride
    for first in range(0, len(inputs), stride):
        progress.check()
        pieces.append(predictor.scores(inputs.rows(slice(first, first + stride))))
    return np.concatenate(pieces)
