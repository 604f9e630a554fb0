"""Smooth functions evaluated at a few points and interpolated.

A sum over every word and every document, zeros included, has billions of terms. But the term
for a zero is a smooth function of the word's one parameter and the document's length.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from ..base.arrays import Array, Floats, Ints, Sparse

STEP = 0.04


class Derivatives(NamedTuple):
    """A function's values and its first two derivatives."""

    value: Floats
    slope: Floats
    curvature: Floats

    def plus(self, other: "Derivatives") -> "Derivatives":
        return Derivatives(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def times(self, factor: float | Floats) -> "Derivatives":
        return Derivatives(*(factor * part for part in self))

    def exp(self) -> "Derivatives":
        value = np.exp(self.value)
        return Derivatives(value, value * self.slope, value * (self.curvature + self.slope**2))


def lattice(low: float, high: float, margin: int = 6) -> Floats:
    """Multiples of STEP, so that tables over different ranges agree where they overlap."""
    return np.arange(np.floor(low / STEP) - margin, np.ceil(high / STEP) + margin + 1) * STEP


class SmoothTable:
    """A cubic spline on the lattice, which finds its piece by division rather than by search."""

    def __init__(self, nodes: Floats, values: Floats) -> None:
        from scipy.interpolate import CubicSpline

        self.nodes = nodes
        self.pieces = np.ascontiguousarray(CubicSpline(self.nodes, values).c)

    def _locate(self, at: Floats) -> tuple[Floats, list[Floats]]:
        position = (at - self.nodes[0]) * (1 / STEP)
        piece = position.astype(np.intp)
        return (position - piece) * STEP, [row.take(piece) for row in self.pieces]

    def __call__(self, at: Floats) -> Floats:
        d, (cubic, square, linear, constant) = self._locate(at)
        return ((cubic * d + square) * d + linear) * d + constant

    def derivatives(self, at: Floats) -> Derivatives:
        d, (cubic, square, linear, constant) = self._locate(at)
        cubic = cubic * d
        inner = cubic + square
        outer = inner * d + linear
        return Derivatives(outer * d + constant, outer + (inner + cubic) * d, 2 * (inner + 2 * cubic))


def log_table(function: Callable[[Floats], Floats], at: Floats) -> SmoothTable:
    """Interpolates in logarithms a function that spans many orders of magnitude."""
    nodes = lattice(at.min(), at.max())
    return SmoothTable(nodes, np.log(np.maximum(function(nodes), 1e-300)))


def positive_derivatives(function: Callable[[Floats], Floats], at: Floats) -> Derivatives:
    return log_table(function, at).derivatives(at).exp()


class Interpolation(NamedTuple):
    """f(points) ≈ weights @ f(nodes), for any smooth f."""

    nodes: Array
    weights: Sparse


def _interpolate(points: Array, nodes: Array) -> Interpolation:
    """Lagrange's formula on the six nearest nodes; exact when the points are few."""
    distinct, inverse = np.unique(points, return_inverse=True)
    width = 6
    if len(distinct) <= max(len(nodes), width):
        nodes = distinct
        near = inverse[:, None]
        weights = np.ones((len(points), 1))
    else:
        first = np.clip(np.searchsorted(nodes, distinct) - width // 2, 0, len(nodes) - width)
        near = first[:, None] + np.arange(width)
        around = nodes[near].T
        weights = np.ones((width, len(distinct)))
        for own, other in np.argwhere(~np.eye(width, dtype=bool)):
            weights[own] *= (distinct - around[other]) / (around[own] - around[other])
        near = near[inverse]
        weights = weights.T[inverse]
    starts = np.arange(len(points) + 1) * near.shape[1]
    return Interpolation(
        nodes, scipy.sparse.csr_array((weights.ravel(), near.ravel(), starts), (len(points), len(nodes)))
    )


def over_parameters(own: Floats) -> Interpolation:
    """With several to a word a lattice would be too large, and the nodes are the distinct words."""
    if own.ndim == 1:
        return _interpolate(own, lattice(own.min(), own.max(), margin=3))
    order = np.lexsort(own.T[::-1])  # `np.unique` on rows would hold the interpreter, and so the window
    is_new = np.append(True, (np.diff(own[order], axis=0) != 0).any(axis=1))
    return Interpolation(
        own[order[is_new]], scipy.sparse.csr_array((np.ones(len(own)), (order, np.cumsum(is_new) - 1)))
    )


def over_lengths(lengths: Ints) -> Interpolation:
    """Whole-number nodes: every length up to about twelve, then steps of 8%."""
    steps = np.arange(0, np.log(lengths.max(initial=1)) + 0.25, 0.08)
    return _interpolate(lengths, np.unique(np.rint(np.exp(steps)).astype(np.int64)))
