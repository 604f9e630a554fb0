"""Documents laid out on a plane, each near those most like it. Only nearness means anything.

The layout is UMAP's (McInnes, Healy and Melville 2018) with a = b = 1 and equal weights: a document is drawn towards
each of its neighbours, and pushed from a few others at random. It starts from the two principal components.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array, Floats, Ints
from ...base.progress import Progress
from ...runtime.compiled import kernel
from .space import Space, sample_of

MOST_MAPPED = 20_000
NEIGHBOURS = 12
PUSHES = 4  # for each pull
EPOCHS = 120
SPAN = 10.0  # of the first layout
LONGEST_STEP = 4.0
ROWS_AT_ONCE = 500
STRAYS = 1.5  # per cent at each side, which are drawn in so that the rest fill the map
MARGIN = 0.07  # the room that they get


@kernel
def _keep_nearest(similarities: Array, first: int, nearest: Array) -> None:
    """Fills the rows of `nearest` from `first` on."""
    best = np.empty(nearest.shape[1], np.float32)
    for i in range(len(similarities)):
        best[:] = -np.inf
        for j in range(similarities.shape[1]):
            if similarities[i, j] > best[-1] and j != first + i:
                place = len(best) - 1
                while place and best[place - 1] < similarities[i, j]:
                    best[place] = best[place - 1]
                    nearest[first + i, place] = nearest[first + i, place - 1]
                    place -= 1
                best[place] = similarities[i, j]
                nearest[first + i, place] = j


def neighbours(vectors: Floats, progress: Progress) -> Ints:
    """Each row's nearest others by the cosine, the nearest first."""
    nearest = np.zeros((len(vectors), min(NEIGHBOURS, max(len(vectors) // 3, 1))), np.int64)
    for first in progress.each(range(0, len(vectors), ROWS_AT_ONCE)):
        _keep_nearest(vectors[first : first + ROWS_AT_ONCE] @ vectors.T, first, nearest)
    return nearest


@kernel
def _epoch(points: Array, nearest: Array, others: Array, rate: float) -> None:
    for i in range(len(points)):
        for edge in range(nearest.shape[1]):
            j = nearest[i, edge]
            dx = points[i, 0] - points[j, 0]
            dy = points[i, 1] - points[j, 1]
            pull = rate * 2 / (1 + dx * dx + dy * dy)
            points[i, 0] -= pull * dx
            points[i, 1] -= pull * dy
            points[j, 0] += pull * dx
            points[j, 1] += pull * dy
            for j in others[i, edge]:
                dx = points[i, 0] - points[j, 0]
                dy = points[i, 1] - points[j, 1]
                squared = dx * dx + dy * dy
                push = 2 / ((0.001 + squared) * (1 + squared))
                points[i, 0] += rate * min(max(push * dx, -LONGEST_STEP), LONGEST_STEP)
                points[i, 1] += rate * min(max(push * dy, -LONGEST_STEP), LONGEST_STEP)


def _first_layout(vectors: Floats, rng: np.random.Generator) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    leading = np.linalg.eigh((centred.T @ centred).astype(float))[1][:, ::-1][:, :2]
    points = rng.normal(0, 0.01, (len(vectors), 2))  # or copies of a text would never part
    projected = centred @ leading
    points[:, : leading.shape[1]] += SPAN * projected / max(np.abs(projected).max(), 1e-6)
    return points


def _framed(points: Floats) -> Floats:
    low, high = np.percentile(points, [STRAYS, 100 - STRAYS], axis=0)
    points = (points - low) / np.maximum(high - low, 1e-9)
    inside = points.clip(0, 1)
    beyond = points - inside
    framed: Floats = (MARGIN + inside + MARGIN * beyond / (MARGIN + np.abs(beyond))) / (1 + 2 * MARGIN)
    return framed


@dataclass(frozen=True, eq=False)
class DocumentMap:
    rows: Ints  # in random order, so that the first few are a fair sample
    points: Floats  # rows × 2; from 0 to 1

    @classmethod
    def of(cls, space: Space, progress: Progress) -> DocumentMap:
        progress.report(0, "Drawing the map")
        rng = np.random.default_rng(0)
        rows = rng.permutation(sample_of(np.flatnonzero(space.is_placed), MOST_MAPPED))
        vectors = space.vectors[rows]
        nearest = neighbours(vectors, progress.part(0, 0.4))
        points = _first_layout(vectors, rng)
        for epoch in progress.part(0.4, 1).each(range(EPOCHS)):
            _epoch(
                points,
                nearest,
                rng.integers(len(rows), size=(*nearest.shape, PUSHES), dtype=np.int32),
                0.5 * (1 - epoch / EPOCHS),
            )
        return cls(rows, _framed(points))

    def within(self, outline: Floats) -> Ints:
        """The documents inside a polygon: those from which a ray to the right crosses it an odd number of times."""
        x, y = self.points.T
        is_inside = np.zeros(len(x), bool)
        for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
            if y0 != y1:
                is_inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        return np.sort(self.rows[is_inside])
