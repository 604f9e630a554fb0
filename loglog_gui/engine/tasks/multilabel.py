"""Any number of codes for each document. Each code is learned against its absence, and has a threshold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.errors import LogLogError
from ..base.uncertainty import Estimate
from ..base.values import key_of
from ..base.wording import counted, listed
from ..stats import thresholds
from ..stats.calibration import Calibration, finite, sigmoid_calibration
from ..stats.influence import micro_f1
from ..stats.metrics import Metrics
from ..stats.sampling import Sampling
from ..stats.task_metrics import measure_codes, micro_f1_estimate, mix_ups
from .codes import may_be_two, read_codes
from .names import ACCURACY, BALANCED, FIND, NO_CODE, SEPARATOR, SEVERAL, codes_in, in_class_order, label_for
from .rules import CERTAIN, Rule, Sought, Thresholds
from .task import Scheme, Task
from .words import Words

THRESHOLDS = (0.5, 0.4, 0.3, 0.2)  # F1 is highest at half its own value, so never above a half
# What only classes can have.
CLASSES_ONLY = {
    "authorship": "Authorship needs one class, the author, for each text. These labels are codes or a rating.",
    "curves": "These curves count right and wrong classes, so they are not drawn for ratings or several labels each.",
}
WORDS = Words(
    title="Several labels each",
    one="code",
    many="codes",
    heading="Code",
    headings="Codes",
    label_heading="Codes",
    label="label",
    unlabelled="Not labelled",
    every="All documents",
    verbs=("have", "has", "have", "has"),
    predicts="any of",
    leaving_out="Untick a code to drop it; its documents stay.",
    selected=("only the codes", "without the codes"),
    mistaken="several codes each, but every combination",
    choice=("Any number of codes", "Such as food, service and price: all that apply, or none."),
    first_step="What is this document about?\n\nType a name for a code, such as “price”, and press Enter to tick it. "
    "Enter again confirms.\n\nEach code then gets a key of its own. You can rename and merge them later.",
    list_title="Codes",
    added_late="The new code will count in the {} labelled so far once you have read them again",
    likely="Most likely to have one code",
    two_unlike="documents that differ in their codes",
    baseline="Micro F1 weighs codes missed and codes wrongly given. The same codes for all give {} at best.",
    goals={
        ACCURACY: ("Most codes right", "Ranks by micro F1, in which common codes count most."),
        BALANCED: ("All codes equally", "Ranks by macro F1, in which a rare code counts as much as a common one."),
        FIND: ("Finding a code", ""),
    },
    cannot=CLASSES_ONLY | {"non-linear": "give several labels"},
    method="Each code was learned against its absence, and given when its probability passed a threshold.",
    accuracy=("every code right", "All right", "The share of held-out documents with every code right."),
    better="Closer",
    error=(
        "Lead",
        ".2f",
        "How far the worst code is past its threshold. The farthest are the likeliest to be mislabelled.",
    ),
    margin_axis=(
        "Margin: how far the worst code is on the right side of its threshold",
        "Every code right",
        "A code wrong",
    ),
    reliability_axes=("Probability given to a code", "How often it applies"),
    confusion_note="A document counts once for each code. The column “none” holds codes missed, and the row “none” "
    "codes in excess.",
    weight="Its weight for this code.",
    confidence="The model's probability for the least sure of its choices, code by code.",
    lead="Against its threshold, “{label}” stands at {sums}.",
    sides=("for {label}", "against {label}"),
)


@dataclass(frozen=True)
class Multilabel(Task):
    kind = SEVERAL
    words = WORDS
    measures = ("micro_f1", "macro_f1", "accuracy", "log_loss")
    settings = frozenset({"empty"})
    nothing = NO_CODE
    balances = True
    is_multilabel = True

    def read(self, cells: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
        return read_codes(cells)

    def checked_name(self, name: str) -> str:
        if SEPARATOR in name:
            raise LogLogError("A semicolon parts one code from the next, so a code's name cannot have one.")
        if key_of(name) == NO_CODE:
            raise LogLogError(f"“{NO_CODE}” says that no code applies, so it cannot be a code's name.")
        return name

    def parts(self, label: str) -> tuple[str, ...]:
        return codes_in(label)

    def joined(self, parts: Iterable[str]) -> str:
        return label_for(parts)

    def renamed(self, label: str, names: Mapping[str, str | None]) -> str | None:
        """A code is left out without its documents."""
        return label and label_for(code for old in codes_in(label) for code in codes_in(names[old] or ""))

    def doubts(self, scheme: Scheme, from_columns: bool) -> Iterator[tuple[str, str]]:
        if not from_columns and (codes := list(filter(may_be_two, scheme.outputs))):
            reason = f"The comma in {listed(codes)} is taken as part of a code's name."
            yield reason, "If it parts two codes, write a semicolon."

    def outputs(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        return in_class_order(code for label in labels for code in codes_in(label))

    def answers(self, scheme: Scheme, labels: Ints) -> Array:
        return scheme.members[labels]

    def among(self, answers: Array, outputs: Ints) -> Array:
        return answers[:, outputs]

    def flags(self, answers: Array, outputs: int) -> Bools:
        return answers

    def from_flags(self, flags: Bools) -> Array:
        return flags

    def with_output(self, answers: Array, output: int) -> Array:
        return np.asarray(answers | (np.arange(answers.shape[1]) == output))

    def questions(self, scheme: Scheme, labels: Ints, outputs: Ints, reads_text: bool) -> Bools:
        return scheme.members[labels][:, outputs]

    def relative(self, scores: Floats) -> Floats:
        return scores

    def leads(self, scores: Floats, output: int) -> Floats:
        return scores[:, output]

    def log_probabilities(self, scores: Floats) -> Floats:
        return np.asarray(scipy.special.log_expit(scores.astype(float)))

    def calibration(self, scores: Floats, y_true: Array, knows_prior: bool = True) -> Calibration:
        return sigmoid_calibration(finite(scores), y_true)

    def rules(self, scores: Floats, y_true: Array, values: Floats, goal: str, sought: Sought | None) -> list[Rule]:
        at_least_one = bool(y_true.any(axis=1).all()) and not (sought and sought.target == "precision")
        if sought:
            return [Thresholds(sought.offsets(self.leads, scores, y_true), at_least_one, sought.output)]
        if goal == BALANCED:  # Lipton, Elkan and Naryanaswamy (2014)
            best = np.array([thresholds.best_f1(*pair) for pair in zip(scores.T, y_true.T, strict=True)])
            candidates = [np.where(best > 0, best / 2, 0.5)]
        else:
            candidates = [np.full(y_true.shape[1], threshold) for threshold in THRESHOLDS]
        return [Thresholds(tuple((0.0 - scipy.special.logit(each)).tolist()), at_least_one) for each in candidates]

    def balanced_rule(self, calibration: Calibration, scores: Floats, y_true: Array, values: Floats) -> Rule:
        """Where each code's own score is zero."""
        return Thresholds(tuple((-calibration.intercepts).tolist()), bool(y_true.any(axis=1).all()))

    def constant_rule(self, y_true: Array, values: Floats, offsets: tuple[float, ...]) -> Rule:
        return Thresholds(offsets, at_least_one=bool(y_true.any(axis=1).all()))

    def measure(
        self, scheme: Scheme, y_true: Array, y_pred: Array, scores: Floats | None, units: Ints, cross_validated: bool
    ) -> Metrics:
        return measure_codes(y_true, y_pred, scores, units, cross_validated)

    def score(self, scheme: Scheme, y_true: Array, y_pred: Array, sampling: Sampling) -> Estimate:
        return micro_f1_estimate(y_true, y_pred, sampling)

    def influences(self, scheme: Scheme, y_true: Array, y_pred: Array) -> Floats:
        value, influences = micro_f1(y_true, y_pred)
        return value + influences * len(influences) / max(int(y_true.sum() + y_pred.sum()), 1)

    def best_constant(self, scheme: Scheme, y_true: Array) -> float:
        found = np.cumsum(np.sort(y_true.sum(axis=0))[::-1])  # by giving the commonest code, the two commonest…
        return float((2 * found / (found[-1] + len(y_true) * np.arange(1, len(found) + 1))).max())

    def distances(self, scheme: Scheme, y_true: Array, y_pred: Array) -> Array:
        return np.asarray((y_true != y_pred).sum(axis=1))

    def margins(self, y_true: Array, y_pred: Array, shifted: Floats, confidence: Floats) -> Floats:
        """The worst code's."""
        distances = np.abs(np.nan_to_num(shifted, neginf=-CERTAIN))
        is_wrong = y_true != y_pred
        worst = np.where(is_wrong, distances, 0).max(axis=1)
        return np.asarray(np.where(is_wrong.any(axis=1), -worst, distances.min(axis=1)))

    def reliability(self, y_true: Array, y_pred: Array, scores: Floats, confidence: Floats) -> tuple[Floats, Bools]:
        return scipy.special.expit(scores).ravel(), y_true.ravel()

    def confusions(self, y_true: Array, y_pred: Array) -> tuple[Ints, Ints, Ints]:
        return mix_ups(y_true, y_pred)

    def cell_words(self, true: str, predicted: str) -> str:
        if true == predicted:
            return "rightly given no code" if true == NO_CODE else f"rightly given “{true}”"
        if true == NO_CODE:
            return f"wrongly given “{predicted}”"
        return f"with “{true}” missed" if predicted == NO_CODE else f"given “{predicted}” in place of “{true}”"

    def summary(self, scheme: Scheme, label_sizes: Ints) -> str:
        codes = scheme.members.sum(axis=1)
        several = counted(int(label_sizes[codes > 1].sum()), "document has", "documents have")
        without = int(label_sizes[codes == 0].sum())
        return f"{several} more than one code" + (f", and no code applies to {without:,}." if without else ".")
