"""What a codebook says of each document before any label does, and how far the labels bear it out.

There are two priors. One is a document's cosine with the words of each definition. The other is its likeness, in the
dense block, to each code's centre: the definition, moved towards the unlabelled documents nearest to it by a few steps
of soft k-means, and then towards its labelled ones. Both are linear, so their weights are simply added to the SVM's.

How much of each is added is chosen by leaving out one label at a time. That is exact for the centres; for the SVM,
ridge regression with the same kernel stands in. The weights are not negative, and maximise the likelihood of the labels
left out. Least squares would give far too little, since among many classes a cosine ranks well but is nothing like a
probability.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
import scipy

from ..base.arrays import Bools, Floats, Ints, Sparse
from ..base.progress import Progress
from ..classifiers.fitted import Fitted
from ..classifiers.predictors import Linear, linear
from ..runtime.sparse import keep_terms
from ..tasks.task import Task

MOST_DOCUMENTS = 10_000  # that move the centres
STEPS = 5
SHARPNESS = 6.0  # of the soft assignment, for scores of deviation 1
ANCHOR = 0.3  # the definition's part in a centre
NEIGHBOURS = 20  # with which a labelled document is averaged
LABEL_WEIGHT = 0.6  # of a labelled document in a centre, which weighs 1 before any
CANDIDATES = 50  # for each code, among which the queue looks for examples
MOST_LABELS = 500  # that move the centres, and are left out in turn
# With so many labels for each code, the priors get half their weight. A queue picks what the SVM is unsure of, and so
# its labels make the SVM look worse than it is.
HALVED_AT = 5
RIDGE = 0.5  # 1 / 2C
USUAL_TRUST = (1.0, 0.1, 2.0)  # in the SVM, the words and the centres, until labels say otherwise
USUAL_WITHOUT_ENCODER = (1.0, 1.0, 1.0)
ON_TRUST = 0.5  # the precision of a normal prior about those
LEAST_TRUST = 0.3  # in the SVM
USUAL_SHARE = 0.25  # of documents that have one of several codes, at most
SHARE_LABELS = 4  # that this guess is worth


def unit_rows(rows: Floats) -> Floats:
    units: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)
    return units


def _scale(scores: Floats) -> float:
    """That gives them deviation 1 about each column's mean; or 0, if they tell no documents apart."""
    spread = float((scores - scores.mean(axis=0)).std())
    return 1 / spread if spread > 1e-6 else 0.0


def _trust(task: Task, evidence: Floats, has: Bools, usual: Floats) -> Floats:
    """A weight for each of the `evidence`: sources × documents × outputs."""
    from scipy.optimize import minimize

    def objective(weights: Floats) -> tuple[float, Floats]:
        scores = np.tensordot(weights, evidence, 1)
        log_p = task.log_probabilities(scores)
        loss = -log_p[has].sum() - (log_p - scores)[~has].sum() * bool(task.nothing)  # a code's absence counts too
        pull = ON_TRUST * (weights - usual)
        return float(loss + pull @ (weights - usual) / 2), np.tensordot(evidence, np.exp(log_p) - has, 2) + pull

    bounds = [(LEAST_TRUST, np.inf), (0.0, np.inf), (0.0, np.inf)]
    return minimize(objective, usual, jac=True, method="L-BFGS-B", bounds=bounds).x


@dataclass(frozen=True, eq=False)
class Prior:
    """No label has a part in its fields. K codes, and k dense columns."""

    task: Task
    columns: Ints  # the words that the definitions have
    on_words: Floats  # those × K
    centres: Floats  # K × k, about `origin`
    origin: Floats  # k: the block of an empty text. Lengths and angles are taken from there.
    sample: Floats  # some training documents × k, about `origin`
    scales: Floats  # of the two priors
    word_means: Floats  # K
    candidates: Ints  # K × some rows of the corpus, the likeliest first
    usual: Floats
    _smoothed: dict[int, Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        task: Task,
        documents: tuple[Sparse, Floats],
        rows: Ints,
        definitions: tuple[Sparse, Floats],
        origin: Floats,
        has_encoder: bool,
        progress: Progress,
    ) -> Prior:
        """Each pair is words and block. It learns from the text of `rows`."""
        if len(rows) > MOST_DOCUMENTS:
            rows = np.sort(np.random.default_rng(0).choice(rows, MOST_DOCUMENTS, replace=False))
        columns = np.unique(definitions[0].indices)
        on_words = task.relative(keep_terms(definitions[0], columns).toarray().T)
        by_words = keep_terms(documents[0][rows], columns) @ on_words
        sample = documents[1][rows] - origin
        usual = np.array(USUAL_TRUST if has_encoder else USUAL_WITHOUT_ENCODER)
        centres = anchors = unit_rows(definitions[1] - origin)
        nearest = int(len(rows) * min(1 / len(anchors), USUAL_SHARE)) + 1  # lest a rare code take a common one
        for step in progress.each(range(STEPS + 1)):
            by_centres = task.relative(sample @ centres.T)
            scales = np.array([_scale(by_words), _scale(by_centres)])
            shares = scales * usual[1:] / usual[1:].sum()
            scores = (shares[0] * by_words + shares[1] * by_centres).astype(np.float32)
            if step < STEPS:
                is_near = scores >= np.partition(scores, -nearest, axis=0)[-nearest]
                members = scipy.special.softmax(SHARPNESS * scores, axis=1) * is_near * anchors.any(axis=1)
                centres = unit_rows(ANCHOR * anchors + (1 - ANCHOR) * unit_rows(members.T @ sample))
        candidates = rows[np.argsort(-scores, axis=0, kind="stable")[:CANDIDATES].T]
        return cls(task, columns, on_words, centres, origin, sample, scales, by_words.mean(axis=0), candidates, usual)

    @property
    def is_blank(self) -> bool:
        """The definitions have nothing in common with the documents."""
        return not self.scales.any()

    def _with_neighbours(self, rows: Ints, own: Floats) -> Floats:
        if fresh := [place for place, row in enumerate(rows.tolist()) if row not in self._smoothed]:
            count = min(NEIGHBOURS, len(self.sample) // len(self.centres) // 4 + 1)
            likeness = own[fresh] @ self.sample.T / np.linalg.norm(self.sample, axis=1).clip(min=1e-9)
            around = self.sample[np.argpartition(-likeness, count - 1, axis=1)[:, :count]].mean(axis=1)
            smoothed = unit_rows(unit_rows(own[fresh]) + 2 * unit_rows(around))
            self._smoothed.update(zip(rows[fresh].tolist(), smoothed, strict=True))
        return np.array([self._smoothed[row] for row in rows.tolist()], np.float32).reshape(own.shape)

    def _baselines(self, centres: Floats, has: Bools) -> Floats:
        """2 × K, to be taken from the priors. Each of several codes passes 0 about as often as it is given."""
        if not self.task.nothing:
            return np.zeros((2, len(centres)))
        guess = min(USUAL_SHARE, 1 / len(centres))
        shares = (has.sum(axis=0) + SHARE_LABELS * guess) / (len(has) + SHARE_LABELS)
        means = np.array([self.word_means, centres @ self.sample.mean(axis=0)])
        return np.asarray(self.scales[:, None] * means - scipy.special.ndtri(shares))

    def weigh(self, words: Sparse, block: Floats, rows: Ints, has: Bools) -> tuple[Floats, Floats, Floats]:
        """From these labelled documents alone: the trust in the SVM and each prior, the centres, and the baselines."""
        own = block - self.origin
        pulls = LABEL_WEIGHT * self._with_neighbours(rows, own)
        sums = self.centres + has.T.astype(np.float32) @ pulls
        centres = unit_rows(sums)
        baselines = self._baselines(centres, has)
        if not len(rows):
            return self.usual, centres, baselines
        # Each document against the centres as they would be without it.
        products = own @ sums.T - has * (own * pulls).sum(axis=1, keepdims=True)
        squares = (sums**2).sum(axis=1) + has * ((pulls**2).sum(axis=1, keepdims=True) - 2 * pulls @ sums.T)
        by_centres = self.task.relative(products / np.sqrt(squares.clip(min=1e-4)))
        by_words = keep_terms(words, self.columns) @ self.on_words
        priors = self.scales[:, None, None] * np.array([by_words, by_centres]) - baselines[:, None]
        inverse = np.linalg.inv((words @ words.T).toarray() + block @ block.T + 1 + RIDGE * np.eye(len(rows)))
        signs = 2.0 * has - 1
        by_labels = signs - inverse @ signs / inverse.diagonal()[:, None]
        return _trust(self.task, np.array([by_labels, *priors]), has, self.usual), centres, baselines

    def added_to(self, fitted: Fitted, terms: Ints, X: Sparse, block: Floats, rows: Ints, has: Bools) -> Fitted:
        """`fitted` has weights on some of the `terms`, which are X's, then on the block. `has` is `rows` × K."""
        svm = fitted.predictor
        assert isinstance(svm, Linear)
        some = np.linspace(0, len(rows) - 1, min(len(rows), MOST_LABELS)).astype(np.int64)
        trust, centres, baselines = self.weigh(X[rows[some]], block[rows[some]], rows[some], has[some])
        trust = trust * np.where([False, True, True], 1 / (1 + (len(rows) / len(centres) / HALVED_AT) ** 2), 1)
        trust /= trust.sum()
        of_words, of_centres = trust[1:] * self.scales
        on_block = of_centres * self.task.relative(centres.T)
        # A code that all have or none has was not learned, and has only an arbitrary intercept.
        is_learned = has.any(axis=0) & ~has.all(axis=0) if self.task.nothing else True
        intercepts = trust[0] * svm.intercepts * is_learned - trust[1:] @ baselines - self.origin @ on_block
        used = np.union1d(fitted.terms, terms[self.columns])
        weights = np.vstack([np.zeros((len(used), len(centres))), on_block])
        weights[np.searchsorted(used, terms[self.columns])] = of_words * self.on_words
        weights[np.searchsorted(used, fitted.terms)] += trust[0] * svm.weights[: len(fitted.terms)]
        weights[len(used) :] += trust[0] * svm.weights[len(fitted.terms) :]
        return replace(fitted, predictor=linear(svm.weighting, weights, intercepts, False), terms=used)
