"""The automatic search's settings and candidates. `evaluation.search` carries it out."""

from dataclasses import dataclass

from ..base.settings import setting
from ..features.lsa import CORPUS, ENCODER
from ..tasks.task import Task
from .classifier import Classifier, Learner, Tunable, balance_setting
from .logistic import Logistic
from .loglog_nb import LogLogNaiveBayes
from .naive_bayes import ComplementNaiveBayes, NaiveBayes
from .nbsvm import NbSvm
from .svm import Svm

Line = tuple[Tunable, tuple[float, ...]]  # a classifier, and the values of its tuned setting
_COSTS = (0.3, 1.0, 3.0)
_PSEUDOCOUNTS = (1.0, 0.1, 0.01)
_EVERYWHERE: tuple[Line, ...] = ((Svm(), _COSTS), (Svm(weighting="loglog"), _COSTS), (NaiveBayes(), _PSEUDOCOUNTS))
_COMPLEMENT = (ComplementNaiveBayes(), (1.0, 0.1))
_NBSVM = (NbSvm(), (0.1,))
# Each way of counting, and what is tried on it. Of equally good candidates the first listed wins.
SEARCH: tuple[tuple[dict[str, int | str], tuple[Line, ...]], ...] = (
    ({}, (*_EVERYWHERE, (Logistic(), (10.0, 100.0)), _COMPLEMENT, (LogLogNaiveBayes(), (0.1,)), _NBSVM)),
    ({"ngrams": 2, "min_df": 2}, (*_EVERYWHERE, _COMPLEMENT, _NBSVM)),
    ({"max_words": 3000}, _EVERYWHERE),
    ({"max_words": 300}, _EVERYWHERE),
    ({"meaning": CORPUS}, ((Svm(), _COSTS), (Logistic(), (10.0, 100.0)))),
    ({"meaning": ENCODER}, ((Svm(), (0.1, 0.3, 1.0)), (Logistic(), (3.0, 30.0)))),
    ({"meaning": ENCODER, "ngrams": 2, "min_df": 2}, ((Svm(), (0.3, 1.0)), (Svm(nonlinear=True), (0.3, 1.0)))),
)


@dataclass(frozen=True)
class Auto(Classifier):
    name = "auto"
    title = "Automatic search"
    credit = "LogLog's own search among its classifiers"
    citation = ""
    summary = "Tries some fifty models and settings on the training documents and keeps the best. Takes longer."

    average: bool = setting(True, "May average the best", "Combine up to three models where that clearly helps.")
    balance: bool = balance_setting()

    @property
    def uses_encoder(self) -> bool:
        return True

    def lines(self, task: Task, has_encoder: bool = False) -> list[list[Line]]:
        """For each way of counting, what is tried on it."""
        return [
            [
                (learner.replace(balance=self.balance, **counting), values)
                for learner, values in lines
                if not learner.why_not(task)
            ]
            for counting, lines in SEARCH
            if has_encoder or counting.get("meaning") != ENCODER
        ]

    @property
    def fallback(self) -> Learner:
        """For documents too few to try anything on."""
        return Svm(balance=self.balance)
