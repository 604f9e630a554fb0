"""Burrows's (2002) Delta, and its cosine form (Smith and Aldridge 2011), for telling authors apart.

Each of the V commonest words gets its share f of a text's uses of them all, and z = (f − mean) / deviation over the
training texts. A class's centre c is the mean z of its texts. The nearest centre wins:

    burrows:  Δ = Σ |z − c| / V          cosine:  Δ = 1 − z·c / (‖z‖·‖c‖)          score = −Δ
"""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints, Sparse
from ..base.progress import Progress
from ..base.settings import setting
from ..features.inputs import Inputs
from ..features.vocabulary import Limits
from ..runtime.memory import FEWER_WORDS, require
from .classifier import WordClassifier
from .fitted import Fitted
from .predictors import centred
from .problem import Problem

BURROWS, COSINE = "burrows", "cosine"
MEASURES = {BURROWS: "Burrows's", COSINE: "Cosine"}
USUAL_SHARE = 0.9  # of an author's own texts lie within the limit, at the least
DENSE_CELLS = 1 << 22
UNLIKE = "It is unlike any of these: its author may be none of them, or it may be much shorter than their texts."


def frequencies(counts: Sparse) -> Floats:
    dense = counts.toarray().astype(float)
    shares: Floats = dense / np.maximum(dense.sum(axis=1, keepdims=True), 1)
    return shares


def _unit(z: Floats) -> Floats:
    unit: Floats = z / np.maximum(np.linalg.norm(z, axis=-1, keepdims=True), 1e-300)
    return unit


def word_distances(measure: str, z: Floats, centre: Floats) -> Floats:
    """Each word's part of Δ, along the last axis."""
    parts: Floats = (
        np.abs(z - centre) / z.shape[-1] if measure == BURROWS else 1 / z.shape[-1] - _unit(z) * _unit(centre)
    )
    return parts


def distances(measure: str, z: Floats, centres: Floats) -> Floats:
    """From each row of `z` to each row of `centres`."""
    return np.stack([word_distances(measure, z, centre).sum(axis=1) for centre in centres], axis=1)


@dataclass(frozen=True, eq=False)
class Centres:
    measure: str
    means: Floats  # V
    scales: Floats  # V: 1 / deviation, or 0 for a word that never varied
    centres: Floats  # V × K
    limit: float  # a text further than this from every centre is unlike them all
    probabilistic: bool = False
    uses_encoder = False

    def encoder_scores(self, vectors: Floats) -> Floats:
        return np.zeros((len(vectors), self.centres.shape[1]))

    def z_scores(self, counts: Sparse) -> Floats:
        return (frequencies(counts) - self.means) * self.scales

    def scores(self, inputs: Inputs) -> Floats:
        scores = np.empty((len(inputs), self.centres.shape[1]))
        stride = DENSE_CELLS // len(self.means) + 1
        for first in range(0, len(inputs), stride):
            rows = slice(first, first + stride)
            scores[rows] = -distances(self.measure, self.z_scores(inputs.counts[rows]), self.centres.T)
        return scores

    def contributions(self, counts: Sparse) -> Floats:
        return -word_distances(self.measure, self.z_scores(counts), self.centres.T).T[counts.indices]

    def strengths(self) -> Floats:
        return centred(self.centres)

    @property
    def size(self) -> int:
        return self.centres.size + 2 * len(self.means) + 1


def _limit(measure: str, z: Floats, y: Ints, groups: Ints, centres: Floats, progress: Progress) -> float:
    """Halfway from how far a text usually is from its author's other texts to how far from the nearest stranger's.

    Where the two overlap, that would cry wolf, so it is at least as far as most of an author's own texts.
    """
    to_others = distances(measure, z, centres)
    to_others[np.arange(len(y)), y] = np.inf
    strangers = float(np.median(to_others.min(axis=1)))
    own = []
    for label in progress.each(range(len(centres))):
        texts = z[y == label]
        _, group, sizes = np.unique(groups[y == label], return_inverse=True, return_counts=True)
        if len(sizes) > 1:
            sums = np.zeros((len(sizes), z.shape[1]))
            np.add.at(sums, group, texts)
            rest = (texts.sum(axis=0) - sums) / (len(texts) - sizes)[:, None]
            own.append(word_distances(measure, texts, rest[group]).sum(axis=1))
    if not own:
        return strangers
    usual, most = np.quantile(np.concatenate(own), [0.5, USUAL_SHARE], method="higher")
    return float(max((usual + strangers) / 2, most))


def fit_centres(measure: str, counts: Sparse, y: Ints, groups: Ints, progress: Progress) -> Centres:
    """Of two classes at least. Texts of one group, such as a book's passages, are no witnesses for each other."""
    require(40 * counts.shape[0] * counts.shape[1], "Delta", FEWER_WORDS)
    shares = frequencies(counts)
    deviations = shares.std(axis=0, ddof=1)
    scales = np.divide(1, deviations, out=np.zeros(len(deviations)), where=deviations > 1e-12)
    z = (shares - shares.mean(axis=0)) * scales
    centres = np.array([z[y == label].mean(axis=0) for label in range(y.max() + 1)])
    return Centres(
        measure, shares.mean(axis=0), scales, centres.T.copy(), _limit(measure, z, y, groups, centres, progress)
    )


@dataclass(frozen=True)
class Delta(WordClassifier):
    name = "delta"
    title = "Delta (authorship)"
    is_linear = False
    summary = (
        "Finds the author who uses the commonest words most nearly as a text does. For long texts, with no stop list."
    )
    gives_distances = True
    credit = "Burrows 2002, to each class's mean"
    citation = (
        "Burrows, J. (2002). ‘Delta’: a measure of stylistic difference and a guide to likely authorship. "
        "Literary and Linguistic Computing 17(3)."
    )

    measure: str = setting(
        BURROWS,
        "Distance",
        "Cosine minds a text's length less; Burrows's copes better with uneven classes.",
        choices=MEASURES,
    )
    max_words: int = setting(
        300, "Commonest words", "How many of the commonest words to compare.", bounds=(2, 10_000), last=True
    )

    def limits(self, usual: Limits) -> Limits:
        return replace(super().limits(usual), max_df=1.0)  # the words in every text are the very ones it needs

    def fit(self, problem: Problem, progress: Progress) -> Fitted:
        groups = np.arange(len(problem.y)) if problem.groups is None else problem.groups
        return problem.fitted(fit_centres(self.measure, problem.X, problem.y, groups, progress))
