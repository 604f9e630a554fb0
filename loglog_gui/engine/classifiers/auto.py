"""A search over models, weightings, phrases, vocabulary size and regularisation.

Every candidate is scored on folds within the training documents. The best is kept, and up to two
more are averaged with it if each puts right clearly more documents than it puts wrong.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import LogLogError
from ..base.pool import run_all
from ..base.progress import Progress
from ..base.settings import setting
from .classifier import Classifier, Tunable, balance_setting
from .logistic import Logistic
from .loglog_nb import LogLogNaiveBayes
from .naive_bayes import ComplementNaiveBayes, NaiveBayes
from .nbsvm import NbSvm
from .predictors import Ensemble, Member, centred, scores_in_pieces
from .svm import Svm
from .training import Trained, Training

Line = tuple[Tunable, tuple[float, ...]]  # a classifier, and the values of its tuned setting
MOST_MEMBERS = 3
_COSTS, _PSEUDOCOUNTS = (0.3, 1.0, 3.0), (1.0, 0.1, 0.01)
_EVERYWHERE: tuple[Line, ...] = ((Svm(), _COSTS), (Svm(weighting="loglog"), _COSTS), (NaiveBayes(), _PSEUDOCOUNTS))
_COMPLEMENT, _NBSVM = (ComplementNaiveBayes(), (1.0, 0.1)), (NbSvm(), (0.1,))
# Each way of counting, and what is tried on it. Of equally good candidates the first listed wins.
SEARCH: tuple[tuple[dict[str, int], tuple[Line, ...]], ...] = (
    ({}, (*_EVERYWHERE, (Logistic(), (10.0, 100.0)), _COMPLEMENT, (LogLogNaiveBayes(), (0.1,)), _NBSVM)),
    ({"ngrams": 2, "min_df": 2}, (*_EVERYWHERE, _COMPLEMENT, _NBSVM)),
    ({"max_words": 3000}, _EVERYWHERE),
    ({"max_words": 300}, _EVERYWHERE),
)


def combine(members: Sequence[tuple[Classifier, float]], training: Training, progress: Progress) -> Trained:
    """Train each member, and add up their scores in the given shares."""
    parts = [
        member.train(training, step) for (member, _), step in zip(members, progress.shares(len(members)), strict=True)
    ]
    recipe = tuple((member.spec, share) for member, share in members)
    if len(parts) == 1:
        return replace(parts[0], recipe=recipe)
    terms = reduce(np.union1d, [part.terms for part in parts])
    ensemble = Ensemble(
        tuple(
            Member(np.searchsorted(terms, part.terms), part.predictor, share)
            for part, (_, share) in zip(parts, members, strict=True)
        ),
        len(terms),
    )
    widest = max((part.dataset for part in parts), key=lambda dataset: dataset.settings.ngrams)
    return Trained(widest, training.classes, terms, ensemble, all(part.converged for part in parts), recipe)


def _score_candidates(
    lines: Sequence[Line], inner: Training, held_out: Ints, classes: Ints, progress: Progress
) -> dict[Classifier, Floats]:
    """Each one's scores on one fold. The lines all count words in the same way."""
    try:
        inner = lines[0][0].prepare(inner, progress)
    except LogLogError:  # no word is common enough for this way of counting, or memory is short
        return {}
    found: dict[Classifier, Floats] = {}
    for (classifier, values), share in zip(lines, progress.shares(len(lines)), strict=True):
        for value, trained in zip(values, classifier.path(inner, values, share), strict=True):
            scores = centred(scores_in_pieces(trained.predictor, trained.counts(held_out), share))
            # A class that this fold never saw does as badly as the worst that it did.
            found[classifier.at(value)] = wide = np.repeat(scores.min(axis=1, keepdims=True), len(classes), axis=1)
            wide[:, np.searchsorted(classes, inner.classes)] = scores
    return found


def _choose(scores: dict[Classifier, Floats], y_true: Ints, most: int) -> list[tuple[Classifier, float]]:
    """Greedily. A share puts its candidate's scores on a common scale."""
    shares = {candidate: float(f"{1 / max(each.std(), 1e-9):.4g}") for candidate, each in scores.items()}
    chosen: list[tuple[Classifier, float]] = []
    total: Floats = np.zeros(1, np.float32)
    right = np.zeros(len(y_true), bool)
    while len(chosen) < most and shares:
        outcomes = {c: (total + share * scores[c]).argmax(axis=1) == y_true for c, share in shares.items()}
        best = max(outcomes, key=lambda candidate: outcomes[candidate].sum())
        if chosen and outcomes[best].sum() - right.sum() <= 2 * np.sqrt((outcomes[best] != right).sum()):
            break
        total, right = total + shares[best] * scores[best], outcomes[best]
        chosen.append((best, shares.pop(best)))
    return chosen if len(chosen) > 1 else [(alone, 1.0) for alone, _ in chosen]


@dataclass(frozen=True)
class Auto(Classifier):
    name = "auto"
    title = "Automatic search"
    credit = "LogLog's own search among its classifiers"
    citation = ""
    summary = "Tries some fifty models and settings on the training documents and keeps the best. Takes longer."

    average: bool = setting(True, "May average the best", "Combine up to three models where that clearly helps.")
    balance: bool = balance_setting()

    def learn(self, training: Training, progress: Progress) -> Trained:
        members = self._search(training, progress.part(0, 0.9)) or [(Svm(balance=self.balance), 1.0)]
        return combine(members, training, progress.part(0.9, 1))

    def _search(self, training: Training, progress: Progress) -> list[tuple[Classifier, float]]:
        """The classifiers to use, with their shares; none if nothing could be tried."""
        folds = list(training.inner_folds())
        if not folds:
            return []
        search = [
            [(classifier.replace(balance=self.balance, **counting), values) for classifier, values in lines]
            for counting, lines in SEARCH
        ]
        shares = iter(progress.shares(len(search) * len(folds)))
        tasks = [
            partial(_score_candidates, lines, *fold, training.classes, next(shares))
            for lines in search
            for fold in folds
        ]
        results = iter(run_all(tasks, training.dataset.workers, progress))
        found = [[next(results) for _ in folds] for _ in search]
        scores = {
            candidate: np.concatenate([fold[candidate] for fold in of_folds])
            for of_folds in found
            if all(of_folds)
            for candidate in of_folds[0]
        }
        held_out = np.concatenate([rows for _, rows in folds])
        y_true = np.searchsorted(training.classes, training.dataset.corpus.targets.labels[held_out])
        return _choose(scores, y_true, MOST_MEMBERS if self.average else 1)
