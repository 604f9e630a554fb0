"""The base of every classifier. A classifier is its settings; what it learns is kept apart."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from ..base.progress import Progress
from ..base.settings import Setting, Settings, Value, setting
from ..features.lsa import BOTH, CORPUS, ENCODER, MEANINGS, NO_MEANING
from ..features.vocabulary import Limits
from ..features.weighting import RAW, WEIGHTINGS
from ..tasks.task import Task
from .fitted import Fitted
from .problem import Problem

INHERITED = "As corpus"
EISENSTEIN = "Eisenstein, J. (2019). Introduction to Natural Language Processing, chapter 2. MIT Press."


def weighting_setting(default: str) -> str:
    return setting(default, "Weighting", "How a word's count becomes the value the model sees.", choices=WEIGHTINGS)


def meaning_setting() -> str:
    help = (
        "Add what words mean: learned from which go together in this corpus, unlabelled documents too, "
        "or known to a sentence encoder. It helps most with few labels or short texts."
    )
    return setting(NO_MEANING, "Meaning", help, choices=MEANINGS)


def _lower(name: str) -> str:
    """But not the likes of “L1” or “TF-IDF”."""
    return name[0].lower() + name[1:] if name[1:2].islower() else name


def nonlinear_setting() -> bool:
    help = "Let the borders between classes curve in the encoder's space. Slower; it helps with many labels."
    return setting(False, "Non-linear", help)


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
    makes_passes: ClassVar[bool] = False  # and calls `Problem.passed` after each
    overconfident: ClassVar[bool] = False  # its probabilities take the words to be independent
    gives_distances: ClassVar[bool] = False  # which mean something as they stand, and are not scaled
    is_linear: ClassVar[bool] = True

    def why_not(self, task: Task) -> str:
        """Empty if it can learn this task."""
        cannot = "" if self.is_linear else task.words.cannot.get("non-linear")
        return f"{self.title} cannot {cannot}. That takes a linear model, such as the SVM." if cannot else ""

    @property
    def spec(self) -> str:
        """As it is typed on the command line, such as `svm:C=10`."""
        return ":".join([self.name, *(f"{s.key}={s.format(value)}" for s, value in self.changes())])

    @property
    def caption(self) -> str:
        return f"{self.title} ({self.changes_in_words})" if self.changes() else self.title

    @property
    def changes_in_words(self) -> str:
        def said(declared: Setting, value: Value) -> str:
            label = _lower(declared.label)
            if isinstance(value, bool):
                return label if value else f"no {label}"
            shown = (declared.choices or {}).get(str(value), declared.format(value))
            return f"C = {shown}" if declared.key == "C" else f"{label}: {_lower(shown)}"

        return ", ".join(said(*change) for change in self.changes())

    @property
    def uses_encoder(self) -> bool:
        """Whether it does so if there is one."""
        return False

    @property
    def warning(self) -> str:
        """About a setting that is allowed only so that its failure can be seen."""
        return ""


@dataclass(frozen=True)
class Learner(Classifier):
    """One with mathematics of its own, rather than a search among others."""

    bytes_per_weight: ClassVar[int] = 24  # at the height of fitting
    takes_questions: ClassVar[bool] = False  # many at once, where another must be fitted to each in turn

    @abstractmethod
    def fit(self, problem: Problem, progress: Progress) -> Fitted: ...

    def limits(self, usual: Limits) -> Limits:
        """Those that its problem is made under, given the corpus's."""
        return usual

    @property
    def weighting_kind(self) -> str:
        """What its X holds. By default, whatever its `weighting` setting says."""
        return str(getattr(self, "weighting", RAW))

    @property
    def block_kind(self) -> str:
        """The dense block that its X has beside the words."""
        return str(getattr(self, "meaning", NO_MEANING))

    @property
    def uses_lsa(self) -> bool:
        return self.block_kind in (CORPUS, BOTH)

    @property
    def uses_encoder(self) -> bool:
        return self.block_kind in (ENCODER, BOTH)

    @property
    def is_nonlinear(self) -> bool:
        return self.uses_encoder and bool(getattr(self, "nonlinear", False))

    @property
    def features_key(self) -> tuple[str, str, bool]:
        """Equal for learners that see the same numbers, given the same terms."""
        return self.weighting_kind, self.block_kind, self.is_nonlinear

    @property
    def is_balanced(self) -> bool:
        """Whether its `sample_weight` gives every class the same total."""
        return bool(getattr(self, "balance", False))


@dataclass(frozen=True)
class WordClassifier(Learner):
    """One that reads the text, and so may have its own phrase length and frequency limits."""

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

    def limits(self, usual: Limits) -> Limits:
        ngrams = self.ngrams or usual.ngrams
        return Limits(ngrams, self.min_df or usual.min_df, usual.max_df, self.max_words or usual.max_words)


@dataclass(frozen=True)
class Tunable(WordClassifier):
    """One with a strength of regularisation, which can be chosen on folds within its training documents."""

    tuned: ClassVar[str]  # the setting's name
    grid: ClassVar[tuple[float, ...]]  # from the strongest regularisation to the weakest

    tune: bool = setting(
        False, "Tune automatically", "Choose C or α by cross-validation within the training documents.", last=True
    )

    @abstractmethod
    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        """A model for each value of the tuned setting, each starting from the last where that helps."""

    def unused(self) -> set[str]:
        return ({self.tuned} if self.tune else set()) | (set() if self.uses_encoder else {"nonlinear"})

    def at(self, value: float) -> Self:
        return self.replace(tune=False, **{self.tuned: value})

    def fit(self, problem: Problem, progress: Progress) -> Fitted:
        [fitted] = self.fit_path(problem, [getattr(self, self.tuned)], progress)
        return fitted
