"""Spherical k-means (Dhillon and Modha 2001): each document joins the centre with which its cosine is largest."""

import numpy as np
import scipy

from ...base.arrays import Floats, Ints
from ...base.progress import Progress
from .space import sample_of, unit_rows

MOST_FITTED = 20_000  # documents; the rest only join the nearest centre
STARTS = 6
MOST_ROUNDS = 40
TOLERANCE = 0.002  # of the documents, moving in a round


def centres_of(vectors: Floats, clusters: Ints, count: int) -> Floats:
    membership = scipy.sparse.csc_array(
        (np.ones(len(clusters), np.float32), clusters, np.arange(len(clusters) + 1)), (count, len(clusters))
    )
    return unit_rows(membership @ vectors)


def _seeds(vectors: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few drawn by their distance from the seeds so far, the one that brings most nearer."""
    seeds = [int(rng.integers(len(vectors)))]
    nearest = vectors @ vectors[seeds[0]]
    while len(seeds) < count and (distances := np.maximum(1 - nearest.astype(float), 0)).max() > 1e-4:
        drawn = rng.choice(len(vectors), 2 + int(np.log(count)), p=distances / distances.sum())
        outcomes = np.maximum(vectors[drawn] @ vectors.T, nearest)
        best = int(outcomes.sum(axis=1).argmax())
        seeds.append(int(drawn[best]))
        nearest = outcomes[best]
    return vectors[seeds]


def _lloyd(vectors: Floats, centres: Floats, progress: Progress) -> tuple[float, Floats]:
    """The sum of the cosines, and the centres."""
    clusters = np.full(len(vectors), -1)
    for _ in range(MOST_ROUNDS):
        progress.check()
        before, clusters = clusters, (vectors @ centres.T).argmax(axis=1)
        centres = centres_of(vectors, clusters, len(centres))
        if np.mean(before != clusters) <= TOLERANCE:
            break
    return float(np.einsum("ij,ij->", vectors, centres[clusters], dtype=float)), centres


def cluster(vectors: Floats, count: int, progress: Progress) -> Ints:
    """Each row's cluster, the largest first. There are fewer than `count` if the rows are too few or too alike."""
    rng = np.random.default_rng(0)
    fitted = vectors[sample_of(np.arange(len(vectors)), MOST_FITTED)]
    outcomes = [_lloyd(fitted, _seeds(fitted, count, rng), progress) for _ in progress.each(range(STARTS))]
    _, centres = max(outcomes, key=lambda outcome: outcome[0])
    _, clusters, sizes = np.unique((vectors @ centres.T).argmax(axis=1), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[clusters]
