"""What a classifier sees of an encoder's vector e, which has unit length.

The plain block is WEIGHT·e. The non-linear one adds random Fourier features (Rahimi and Recht 2007) with orthogonal
frequencies Ω (Yu et al. 2016):  z(e) = [cos eΩ, sin eΩ] / √m,  for which  z(e)·z(e′) ≈ exp(γ(e·e′ − 1)).
A model with that kernel would keep its training documents' vectors. This one keeps only Ω and its weights.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..base.arrays import Floats

WEIGHT = 2.0  # a document's length in the block, over its length in the words
NONLINEAR_WEIGHT = 1.5  # the same for the Fourier features
WEIGHT_BESIDE = 0.7  # and for e beside them
GAMMA = 2.0
FREQUENCIES = 2048  # m
CENTRED_ON = 2000  # documents at most


@lru_cache(maxsize=2)
def _frequencies(dimensions: int) -> Floats:
    rng = np.random.default_rng(0)  # the block is a property of the encoder, whatever a run's seed
    squares = rng.standard_normal((-(-FREQUENCIES // dimensions), dimensions, dimensions))
    directions = np.hstack([np.linalg.qr(square)[0] for square in squares])[:, :FREQUENCIES]
    return np.ascontiguousarray(directions * np.sqrt(GAMMA * dimensions), np.float32)


def row_by_row(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, in which a row's last digits would depend on how many others there are."""
    product: Floats = np.matmul(np.ascontiguousarray(rows)[:, None, :], matrix)[:, 0]
    return product


def lifted(vectors: Floats, frequencies: Floats, alone: bool = False) -> Floats:
    """[e, cos eΩ, sin eΩ], unscaled. `alone` is slower, and gives each row what it would get on its own."""
    d, m = frequencies.shape
    features = np.empty((len(vectors), d + 2 * m), np.float32)
    features[:, :d] = vectors
    angles = row_by_row(vectors, frequencies) if alone else vectors @ frequencies
    np.cos(angles, out=features[:, d : d + m])
    np.sin(angles, out=features[:, d + m :])
    return features


@dataclass(frozen=True, eq=False)
class EncoderBlock:
    frequencies: Floats  # Ω: d × m, with m = 0 for the plain block
    scales: Floats  # d + 2m
    centre: Floats  # d + 2m: the training documents' mean, so that the encoder's part of a score has no intercept in it

    @classmethod
    def fit(cls, vectors: Floats, is_nonlinear: bool, factors: Floats | None = None) -> EncoderBlock:
        """With `factors`, it is the block of the vectors times these, though it is still given them as they are."""
        d = vectors.shape[1]
        frequencies = _frequencies(d) if is_nonlinear else np.empty((d, 0), np.float32)
        each = WEIGHT_BESIDE if is_nonlinear else WEIGHT, NONLINEAR_WEIGHT / np.sqrt(FREQUENCIES)
        scales = np.repeat(np.array(each, np.float32), [d, 2 * frequencies.shape[1]])
        if factors is not None:
            frequencies = factors[:, None] * frequencies
            scales[:d] *= factors
        some = vectors[:: len(vectors) // CENTRED_ON + 1]
        return cls(frequencies, scales, lifted(some, frequencies).mean(axis=0, dtype=float).astype(np.float32))

    def transform(self, vectors: Floats) -> Floats:
        features = lifted(vectors, self.frequencies)
        features -= self.centre
        features *= self.scales
        return features

    def part(self, weights: Floats) -> EncoderPart:
        """What scores a vector as `weights` score its block."""
        own = np.ascontiguousarray(self.scales[:, None] * weights, np.float32)
        return EncoderPart(self.frequencies, own, (self.centre.astype(float) @ own).astype(np.float32))


def block_width(dimensions: int, is_nonlinear: bool) -> int:
    return dimensions + 2 * FREQUENCIES if is_nonlinear else dimensions


@dataclass(frozen=True, eq=False)
class EncoderPart:
    """The encoder's part of a linear model's scores."""

    frequencies: Floats  # d × m
    weights: Floats  # (d + 2m) × K
    offsets: Floats  # K: what the mean training document would score

    def scores(self, vectors: Floats) -> Floats:
        features = lifted(vectors, self.frequencies, alone=True)
        scores: Floats = row_by_row(features, self.weights).astype(float) - self.offsets
        return scores

    def mapped(self, matrix: Floats) -> EncoderPart:
        """With its scores multiplied by this K × K′ matrix."""
        weights, offsets = ((each @ matrix).astype(np.float32) for each in (self.weights, self.offsets))
        return EncoderPart(self.frequencies, weights, offsets)
