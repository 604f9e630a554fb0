"""The base of every classifier. A classifier is its settings; what it learns is kept apart."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ..base.errors import LogLogError
from ..base.memory import FEWER_WORDS, require
from ..base.progress import Progress
from ..base.settings import Settings, setting
from ..features.weighting import WEIGHTINGS
from .training import INNER_FOLDS, Trained, Training, Tuning

INHERITED = "As corpus"
EISENSTEIN = "Eisenstein, J. (2019). Introduction to Natural Language Processing, chapter 2. MIT Press."


def weighting_setting(default: str) -> str:
    return setting(default, "Weighting", "How a word's count becomes the value the model sees.", choices=WEIGHTINGS)


def balance_setting() -> bool:
    return setting(False, "Balance classes", "Let a small class matter as much as a large one.")


def cost_setting(default: float) -> float:
    return setting(
        default,
        "Cost of errors",
        "C. Higher fits the training documents more closely; lower keeps the weights small.",
        bounds=(1e-4, 1e4),
    )


def epochs_setting(default: int) -> int:
    return setting(default, "Passes", "How many times to go through the training documents.", bounds=(1, 10_000))


@dataclass(frozen=True)
class Classifier(Settings, ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    credit: ClassVar[str] = "see Eisenstein 2019"  # whose method it is, as a report's methods say it
    citation: ClassVar[str] = EISENSTEIN  # and as its references do
    loss_name: ClassVar[str] = "Objective"
    reads_text: ClassVar[bool] = True
    overconfident: ClassVar[bool] = False  # its probabilities take the words to be independent

    @abstractmethod
    def learn(self, training: Training, progress: Progress) -> Trained: ...

    def prepare(self, training: Training, progress: Progress) -> Training:
        """The same documents, counted as this classifier wants them."""
        return training

    def train(self, training: Training, progress: Progress) -> Trained:
        progress = progress.wordless()
        progress.check()
        return self.learn(self.prepare(training, progress), progress)

    @property
    def spec(self) -> str:
        """As it is typed on the command line, such as `svm:C=10`."""
        return ":".join([self.name, *(f"{s.key}={s.format(value)}" for s, value in self.changes())])

    @property
    def caption(self) -> str:
        changes = self.spec.split(":")[1:]
        return f"{self.title} ({', '.join(changes)})" if changes else self.title


@dataclass(frozen=True)
class WordClassifier(Classifier):
    """One that reads the text, and so may have its own phrase length and frequency limits."""

    bytes_per_weight: ClassVar[int] = 24  # at the height of training

    ngrams: int = setting(
        0, "Longest phrase", "Count runs of up to this many words.", bounds=(0, 6), zero=INHERITED, last=True
    )
    min_df: int = setting(
        0,
        "Minimum documents",
        "Leave out words in fewer documents than this.",
        bounds=(0, 10**6),
        zero=INHERITED,
        last=True,
    )
    max_words: int = setting(
        0,
        "Vocabulary size",
        "Keep only this many of the most frequent words.",
        bounds=(0, 10**8),
        zero=INHERITED,
        last=True,
    )

    def prepare(self, training: Training, progress: Progress) -> Training:
        own = {name: value for name in ("ngrams", "min_df", "max_words") if (value := getattr(self, name))}
        training = training.under(training.dataset.settings.replace(**own), progress.part(0, 0))
        if not len(training.terms):
            raise LogLogError("The training documents have no words: they are empty, or every word is left out.")
        numbers = (len(training.terms) + len(training.rows)) * max(len(training.classes), 8)
        require(self.bytes_per_weight * numbers + 8 * training.counts.nnz, self.caption, FEWER_WORDS)
        return training


@dataclass(frozen=True)
class Tunable(WordClassifier):
    """One with a strength of regularisation, which it can choose on folds within its training documents."""

    tuned: ClassVar[str]  # the setting's name
    grid: ClassVar[tuple[float, ...]]  # from the strongest regularisation to the weakest

    tune: bool = setting(
        False, "Tune automatically", "Choose C or α by cross-validation within the training documents.", last=True
    )

    @abstractmethod
    def path(self, training: Training, values: Sequence[float], progress: Progress) -> Iterator[Trained]:
        """A model for each value of the tuned setting, each starting from the last where that helps."""

    def unused(self) -> set[str]:
        return {self.tuned} if self.tune else set()

    def at(self, value: float) -> Self:
        return self.replace(tune=False, **{self.tuned: value})

    def learn(self, training: Training, progress: Progress) -> Trained:
        searching = INNER_FOLDS / (INNER_FOLDS + 1)
        tuning = self._try_grid(training, progress.part(0, searching)) if self.tune else None
        if tuning is None:
            [trained] = self.path(training, [getattr(self, self.tuned)], progress)
            return trained
        # Of equally good values, the nearest to the one the user set.
        distance = np.abs(np.log(np.array(self.grid) / getattr(self, self.tuned)))
        chosen = self.at(self.grid[np.lexsort((distance, -np.array(tuning.accuracies)))[0]])
        trained = chosen.learn(training, progress.part(searching, 1))
        return replace(trained, recipe=((chosen.spec, 1.0),), tuning=tuning)

    def _try_grid(self, training: Training, progress: Progress) -> Tuning | None:
        """None if the documents are too few to hold any out."""
        right, tried, y_true = np.zeros(len(self.grid)), 0, training.dataset.corpus.targets.labels
        shares = iter(progress.shares(INNER_FOLDS))
        for inner, held_out in training.inner_folds():
            share, tried = next(shares), tried + len(held_out)
            for place, trained in enumerate(self.path(inner, self.grid, share)):
                right[place] += (trained.scores(held_out, share).argmax(axis=1) == y_true[held_out]).sum()
        return Tuning(self.tuned, self.grid, tuple((right / tried).tolist())) if tried else None
