"""What every task does, with what two of the three do alike.

A document always has one *label*. Under `Multilabel` that is a set of codes, spelled as “food; service”, so that folds,
annotations and files need know nothing of tasks. A model scores *outputs*: classes, codes or steps. An *answer* is a
label as a model gives it: an output's number, or a row of yes or no.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.lazy import lazy
from ..base.uncertainty import Estimate
from ..base.values import key_of, merge_spellings
from ..base.wording import listed
from ..stats.calibration import Calibration
from ..stats.metrics import Metrics, measure_classes
from ..stats.sampling import Sampling
from .names import MISSING_MARKS, in_class_order
from .rules import Rule, Sought, lead_over_others
from .words import Words

MOST_NAMED = 5
MOST_LETTERS = 60  # of all the names; more would not fit on a line


@dataclass(frozen=True)
class Task(ABC):
    scale: tuple[str, ...] = ()  # a rating's steps, lowest first, where they are given

    kind: ClassVar[str]
    words: ClassVar[Words]
    measures: ClassVar[tuple[str, ...]]  # the first is the usual goal's, and the second the balanced goal's
    settings: ClassVar[frozenset[str]] = frozenset()  # of those that not every task has a use for
    limit: ClassVar[int] = 2_000  # outputs
    nothing: ClassVar[str] = ""  # the label with no output, if there is such a one
    doubtful_names: ClassVar[frozenset[str]] = frozenset()  # that may mark a missing label
    is_calibrated: ClassVar[bool] = True  # always, since its rule goes by probabilities
    balances: ClassVar[bool] = False  # whether, with a few labels, the two sides of a question are best weighed alike
    is_multilabel: ClassVar[bool] = False
    is_ordinal: ClassVar[bool] = False

    # Parsing

    def meant(self, cell: str) -> str:
        """Without what programs write that is no name."""
        return "" if key_of(cell) in MISSING_MARKS else cell

    def read(self, cells: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
        """Each cell's label, and the ways in which an output was spelled, where there were several."""
        return merge_spellings(cells)

    def checked_name(self, name: str) -> str:
        """Of one output, as the user typed it."""
        return name

    def respelled(self, names: Sequence[str]) -> list[str]:
        """Names that the user gave to outputs, in the spelling that `read` gives them."""
        return merge_spellings(names)[0]

    def parts(self, label: str) -> tuple[str, ...]:
        """The outputs that a label has."""
        return (label,) if label else ()

    def joined(self, parts: Iterable[str]) -> str:
        return "".join(parts)

    def renamed(self, label: str, names: Mapping[str, str | None]) -> str | None:
        """`names` has None for an output that is left out. So has the result, if the document goes with it."""
        return names[label]

    def name_sizes(self, labels: Iterable[str]) -> Counter[str]:
        """The documents with each output."""
        sizes: Counter[str] = Counter()
        for label, size in Counter(labels).items():
            sizes.update(dict.fromkeys(self.parts(label), size))
        return sizes

    def past_the_limit(self, outputs: int) -> str:
        """Empty if there may be so many."""
        return f"{outputs:,} {self.words.many}, past the limit of {self.limit:,}" if outputs > self.limit else ""

    def in_order(self, labels: Iterable[str]) -> tuple[str, ...]:
        return in_class_order(labels)

    def usable(self, names: Iterable[str]) -> tuple[str, ...]:
        """The outputs to choose from, among names that may have been given under another task or scale."""
        return tuple(dict.fromkeys(part for name in names for part in self.parts(name)))

    def values(self, labels: Iterable[str]) -> Floats:
        """Where the labels stand on a scale. Empty if they stand on none."""
        return np.empty(0)

    def doubts(self, scheme: Scheme, from_columns: bool) -> Iterable[tuple[str, str]]:
        """Signs that the labels were misread, each with its remedy. `from_columns` if each output had a column."""
        return ()

    # Labels as arrays

    def outputs(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        return labels

    def answers(self, scheme: Scheme, labels: Ints) -> Array:
        return labels

    def among(self, answers: Array, outputs: Ints) -> Array:
        """As a model would give them that has only these outputs."""
        return np.searchsorted(outputs, answers)

    def flags(self, answers: Array, outputs: int) -> Bools:
        """Documents × outputs."""
        flags: Bools = answers[:, None] == np.arange(outputs)
        return flags

    def from_flags(self, flags: Bools) -> Array:
        answers: Ints = flags.argmax(axis=1)
        return answers

    def with_output(self, answers: Array, output: int) -> Array:
        return np.full_like(answers, output)

    # Reducing

    def questions(self, scheme: Scheme, labels: Ints, outputs: Ints, reads_text: bool) -> Bools | None:
        """Documents × the questions of yes or no that a classifier learns in the labels' place. None if it need not."""
        return None

    def from_questions(self, weights: Floats, values: Floats) -> Floats:
        """Weights for each question as weights for each output, whose `values` these are."""
        return weights

    # Deciding

    def relative(self, scores: Floats) -> Floats:
        """Without what adds alike to a row's scores, where only their differences mean anything."""
        result: Floats = scores - scores.mean(axis=1, keepdims=True)
        return result

    def leads(self, scores: Floats, output: int) -> Floats:
        """What a threshold for finding an output is set on."""
        return lead_over_others(scores, output)

    def log_probabilities(self, scores: Floats) -> Floats:
        return scipy.special.log_softmax(scores.astype(float), axis=1)

    @abstractmethod
    def calibration(self, scores: Floats, y_true: Array, knows_prior: bool = True) -> Calibration:
        """From held-out scores. Without `knows_prior`, they are taken to say nothing of how common each output is."""

    @abstractmethod
    def rules(self, scores: Floats, y_true: Array, values: Floats, goal: str, sought: Sought | None) -> list[Rule]:
        """Those worth trying for a goal, given held-out scores. Of equally good ones the first is taken."""

    def balanced_rule(self, calibration: Calibration, scores: Floats, y_true: Array, values: Floats) -> Rule | None:
        """For a classifier that was told to favour the rare outputs, which the usual goal's rules would undo."""
        return None

    @abstractmethod
    def constant_rule(self, y_true: Array, values: Floats, offsets: tuple[float, ...]) -> Rule:
        """For scores that are the log prior: the commonest answer, with any output that `offsets` insist on."""

    # Measuring

    def measure(
        self, scheme: Scheme, y_true: Array, y_pred: Array, scores: Floats | None, units: Ints, cross_validated: bool
    ) -> Metrics:
        """`scores` are log probabilities, if there are any, and `units` the documents' sampling units."""
        return measure_classes(y_true, y_pred, len(scheme.outputs), scores, units, cross_validated)

    @abstractmethod
    def score(self, scheme: Scheme, y_true: Array, y_pred: Array, sampling: Sampling) -> Estimate:
        """The first of `measures` alone."""

    @abstractmethod
    def influences(self, scheme: Scheme, y_true: Array, y_pred: Array) -> Floats:
        """Each document's part in that, as a share of `scheme.span`. Their mean is the measure."""

    @abstractmethod
    def best_constant(self, scheme: Scheme, y_true: Array) -> float:
        """That measure, of the best answer that is the same for every document."""

    def distances(self, scheme: Scheme, y_true: Array, y_pred: Array) -> Array:
        """How wrong each answer is."""
        return np.asarray(y_true != y_pred, int)

    @abstractmethod
    def margins(self, y_true: Array, y_pred: Array, shifted: Floats, confidence: Floats) -> Floats:
        """How far each document is on the right side of its rule, given the scores with the rule's offsets."""

    def errors(self, scheme: Scheme, y_true: Array, y_pred: Array, margins: Floats) -> Floats:
        """How firmly each label is contradicted, as the user is shown it."""
        return np.abs(margins)

    def reliability(self, y_true: Array, y_pred: Array, scores: Floats, confidence: Floats) -> tuple[Floats, Bools]:
        """The probabilities that were claimed, and whether each came true."""
        return confidence, y_true == y_pred

    def confusions(self, y_true: Array, y_pred: Array) -> tuple[Ints, Ints, Ints]:
        """Each entry of the confusion matrix: its document, its row and its column."""
        return np.arange(len(y_true)), y_true, y_pred

    def missable(self, outputs: tuple[str, ...]) -> tuple[str, ...]:
        """The outputs that a model can be said to miss."""
        return outputs

    # Naming

    def cell_words(self, true: str, predicted: str) -> str:
        """What the documents in a cell of the confusion matrix have in common, to follow their number."""
        return f"of {true} labelled {predicted}"

    def predicts(self, outputs: Sequence[str]) -> str:
        is_long = len(outputs) > MOST_NAMED or sum(map(len, outputs)) > MOST_LETTERS
        return f"{self.words.predicts} {f'{len(outputs):,} {self.words.many}' if is_long else listed(outputs)}"

    def summary(self, scheme: Scheme, label_sizes: Ints) -> str:
        """What a table of the outputs' sizes does not show."""
        return ""

    def weighted_outputs(self, outputs: Sequence[str]) -> dict[int, tuple[str, str]]:
        """Those whose weights are worth a look: each one's name in a list, and in a sentence."""
        return {number: (name, f"this {self.words.one}") for number, name in enumerate(outputs)}

    def listed(self, order: Sequence[int]) -> list[int]:
        """Outputs that were ranked by some figure, in the order in which to show them."""
        return list(order)


@dataclass(frozen=True, eq=False)
class Scheme:
    """A task with its labels."""

    task: Task
    labels: tuple[str, ...]
    given_outputs: tuple[str, ...] = ()  # where their order is given, or some are not in use

    @lazy
    def outputs(self) -> tuple[str, ...]:
        """What the user calls the classes."""
        return self.given_outputs or self.task.outputs(self.labels)

    @lazy
    def members(self) -> Bools:
        """Labels × outputs."""
        numbers = {name: number for number, name in enumerate(self.outputs)}
        members = np.zeros((len(self.labels), len(numbers)), bool)
        for row, label in enumerate(self.labels):
            members[row, [numbers[name] for name in self.task.parts(label)]] = True
        return members

    @lazy
    def values(self) -> Floats:
        return self.task.values(self.labels)

    def values_of(self, outputs: Ints) -> Floats:
        return self.values[outputs] if len(self.values) else self.values

    @property
    def span(self) -> float:
        """The task's first measure runs from 0 to this."""
        return float(np.ptp(self.values) or 1) if len(self.values) else 1.0

    def answers(self, labels: Ints) -> Array:
        return self.task.answers(self, labels)

    def has(self, labels: Ints, output: int) -> Bools:
        """Whether each document has this output. An unlabelled one has none."""
        return np.append(self.members[:, output], False)[labels]

    def sizes(self, label_sizes: Ints) -> Ints:
        """The documents with each output, from those with each label."""
        labels, outputs = self._memberships
        return np.bincount(outputs, label_sizes[labels], len(self.outputs)).astype(np.int64)

    @lazy
    def _memberships(self) -> tuple[Ints, ...]:
        return np.nonzero(self.members)

    def measure(self, y_true: Array, y_pred: Array, scores: Floats | None, units: Ints, folded: bool) -> Metrics:
        return self.task.measure(self, y_true, y_pred, scores, units, folded)
