"""A step on a scale for each document.

One sum of the models for “above this step” is learned (after Frank and Hall 2001), which each step then scales by its
own value, as in the adjacent-category logit model.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.uncertainty import Estimate
from ..base.values import key_of, merge_spellings
from ..base.wording import listed
from ..stats.calibration import ON_FREE_INTERCEPT, Calibration, finite, softmax_calibration
from ..stats.influence import sizes_of
from ..stats.metrics import Metrics
from ..stats.sampling import Sampling
from ..stats.task_metrics import measure_ratings
from .multilabel import CLASSES_ONLY
from .names import ACCURACY, BALANCED, RATING, in_class_order
from .ratings import number_in, read_ratings
from .rules import Rule, Scale, Sought, probabilities
from .task import Scheme, Task
from .words import Words

MOST_QUESTIONS = 8  # of a long scale; more would say the same again
WORDS = Words(
    title="A rating",
    one="step",
    many="steps",
    heading="Rating",
    headings="Ratings",
    label_heading="Rating",
    label="label",
    unlabelled="Not labelled",
    every="All documents",
    leaving_out="Lowest first. Untick a step to leave it out.",
    mistaken="a rating, but every step",
    choice=("A rating on a scale", "Such as 1 to 5, or disagree, neutral and agree."),
    first_step="How do you rate this document?\n\nType a number and press Enter, or list the steps below.",
    list_title="Scale",
    likely="Most likely to have one step",
    two_unlike="documents of two ratings",
    baseline="Always giving the median rating is off by {}.",
    goals={
        ACCURACY: ("Closest on average", "Ranks by the lowest mean error: how far off a rating is, on average."),
        BALANCED: ("Agreement over the scale", "Ranks by the highest weighted kappa, in which far misses cost most."),
    },
    cannot={
        **CLASSES_ONLY,
        "non-linear": "learn a rating",
        "find": "A rating has no class to find. Read the labels as classes to find one of its steps.",
        "drafts": "Themes cannot be steps of a rating.",
    },
    method="Ratings were learned as an ordered scale, from models for “above this step”, and the expected rating was "
    "then cut into steps. Kappa has quadratic weights where it is called weighted.",
    better="Closer",
    worst_errors="the farthest off",
    error=(
        "Off by",
        "g",
        "How far the predicted rating is from the label. The farthest are the likeliest to be mislabelled.",
    ),
    margins=("Misses", "How far off the ratings are, and whether too high or too low."),
    weight="How far it moves a document towards this end of the scale.",
    lead="Against “{rival}”, the score of “{label}” stands at {sums}.",
    sides=("for a higher rating", "for a lower rating"),
    shares="Shares and mean ratings",
)


def _median_cuts(scale: Scale, scores: Floats) -> tuple[float, ...]:
    """The expected ratings at which the median moves up a step.

    Any document's scores are another's plus some multiple of the steps' values, so that multiple is found by halving.
    """
    values = np.array(scale.values)
    rise = (values - values[0]) / np.ptp(values)
    is_above = np.arange(len(values)) > np.arange(len(values) - 1)[:, None]  # cuts × steps
    multiples = np.zeros((len(is_above), 1))
    typical = scores.mean(axis=0)
    for jump in 2.0 ** np.arange(30, -30, -1):
        chance_above = (probabilities(typical + multiples * rise) * is_above).sum(axis=1, keepdims=True)
        multiples += np.where(chance_above < 0.5, jump, -jump)
    return tuple(np.sort(scale.expected(typical + multiples * rise)).tolist())


def _quantile_cuts(scale: Scale, scores: Floats, y_true: Array) -> tuple[float, ...]:
    """Those that give each step as often as it occurs. Rounding seldom reaches the ends of the scale."""
    shares = np.cumsum(sizes_of(y_true, len(scale.values)))[:-1] / len(scores)
    return tuple(np.quantile(scale.expected(scores), shares).tolist())


@dataclass(frozen=True)
class Ordinal(Task):
    kind = RATING
    words = WORDS
    measures = ("mean_error", "weighted_kappa", "accuracy", "log_loss")
    settings = frozenset({"scale"})
    limit = 101  # 0 to 100
    balances = True
    is_ordinal = True

    def __post_init__(self) -> None:
        keys = list(map(key_of, self.scale))
        if past := self.past_the_limit(len(keys)):
            raise LogLogError(f"The scale has {past}.")
        if twice := [step for step, key in zip(self.scale, keys, strict=True) if keys.count(key) > 1]:
            raise LogLogError(f"The scale has “{twice[0]}” twice.")

    @lazy
    def _values(self) -> dict[str, float]:
        """Of the scale's steps, by key. Rising numbers stand for themselves, and words count from 1."""
        numbers = [float(number) for step in self.scale if (number := number_in(step))]
        are_numbers = len(numbers) == len(self.scale) and numbers == sorted(set(numbers))
        return {key_of(step): numbers[at] if are_numbers else at + 1.0 for at, step in enumerate(self.scale)}

    def _value_of(self, label: str) -> float:
        if key_of(label) in self._values:
            return self._values[key_of(label)]
        if self.scale:
            raise LogLogError(
                f"“{label[:60]}” is not on the scale, which is {listed(self.scale, 12)}. "
                "Add it (--scale), or leave it out (--exclude)."
            )
        if not (number := number_in(label)):
            raise LogLogError(
                f"The rating “{label[:60]}” is not a number. If the steps are words, list them from lowest to highest "
                "(--scale). If it is no step, leave it out (--exclude)."
            )
        return float(number)

    def meant(self, cell: str) -> str:
        return cell  # a mark for a missing value may be a step of the scale, so `read` sees to it

    def read(self, cells: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
        return merge_spellings(read_ratings(cells, self.scale))

    def checked_name(self, name: str) -> str:
        [step] = read_ratings([name], self.scale)
        if self.scale and step not in self.scale:
            raise LogLogError(f"“{name}” is not on the scale, which is {listed(self.scale, 12)}.")
        if not self.scale and not number_in(step):
            raise LogLogError(f"“{name}” is not a number, as the steps of this rating are.")
        return step

    def respelled(self, names: Sequence[str]) -> list[str]:
        return self.read(names)[0]

    def in_order(self, labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(in_class_order(labels), key=self._value_of))

    def usable(self, names: Iterable[str]) -> tuple[str, ...]:
        return self.in_order(n for n in names if (key_of(n) in self._values if self.scale else number_in(n)))

    def values(self, labels: Iterable[str]) -> Floats:
        return np.array([self._value_of(label) for label in labels])

    def questions(self, scheme: Scheme, labels: Ints, outputs: Ints, reads_text: bool) -> Bools | None:
        """Whether each is above a step. The steps are spread evenly among the documents."""
        steps = np.unique(labels)[:-1]
        if len(steps) > MOST_QUESTIONS:
            quantiles = np.quantile(labels, np.arange(1, MOST_QUESTIONS + 1) / (MOST_QUESTIONS + 1), method="lower")
            steps = np.unique(np.minimum(quantiles, steps[-1]))
        return labels[:, None] > steps if reads_text else None

    def from_questions(self, weights: Floats, values: Floats) -> Floats:
        return np.outer(weights.mean(axis=1), (values - values.mean()) / np.ptp(values))

    def calibration(self, scores: Floats, y_true: Array, knows_prior: bool = True) -> Calibration:
        return softmax_calibration(finite(scores), y_true, ON_FREE_INTERCEPT)

    def rules(self, scores: Floats, y_true: Array, values: Floats, goal: str, sought: Sought | None) -> list[Rule]:
        nearest = Scale.nearest(values)
        if goal != BALANCED:
            # The median has the least mean error. Where most are the top rating, the mean rounds to the step below.
            return [replace(nearest, cuts=_median_cuts(nearest, scores)), nearest]
        return [nearest, replace(nearest, cuts=_quantile_cuts(nearest, scores, y_true))]

    def balanced_rule(self, calibration: Calibration, scores: Floats, y_true: Array, values: Floats) -> Rule:
        """The mean error is flat about the median's cuts, so moving them a little costs next to nothing.

        They move by shares of the documents, since a weak model's median cuts lie far beyond all its ratings.
        """
        nearest = Scale.nearest(values)
        expected = nearest.expected(scores)
        cuts = np.array([_median_cuts(nearest, scores), _quantile_cuts(nearest, scores, y_true)])
        shares = np.average((expected[:, None, None] <= cuts).mean(axis=0), axis=0, weights=[2, 1])
        return replace(nearest, cuts=tuple(np.quantile(expected, shares).tolist()))

    def constant_rule(self, y_true: Array, values: Floats, offsets: tuple[float, ...]) -> Rule:
        cuts = np.where(np.arange(len(values) - 1) < np.bincount(y_true).argmax(), values[0] - 1, values[-1] + 1)
        return Scale(tuple(values.tolist()), tuple(cuts.tolist()))

    def measure(
        self, scheme: Scheme, y_true: Array, y_pred: Array, scores: Floats | None, units: Ints, cross_validated: bool
    ) -> Metrics:
        return measure_ratings(scheme.values, y_true, y_pred, scores, units, cross_validated)

    def score(self, scheme: Scheme, y_true: Array, y_pred: Array, sampling: Sampling) -> Estimate:
        return sampling.loss(self.distances(scheme, y_true, y_pred), float(np.ptp(scheme.values)))

    def influences(self, scheme: Scheme, y_true: Array, y_pred: Array) -> Floats:
        return self.distances(scheme, y_true, y_pred) / scheme.span

    def best_constant(self, scheme: Scheme, y_true: Array) -> float:
        return float(np.abs(scheme.values[y_true] - np.median(scheme.values[y_true])).mean())

    def distances(self, scheme: Scheme, y_true: Array, y_pred: Array) -> Floats:
        return np.asarray(np.abs(scheme.values[y_true] - scheme.values[y_pred]))

    def margins(self, y_true: Array, y_pred: Array, shifted: Floats, confidence: Floats) -> Floats:
        """In steps. Of equal misses, the surer is a trifle the worse."""
        return np.where(y_true == y_pred, confidence, -np.abs(y_true - y_pred) - 1e-3 * confidence)

    def errors(self, scheme: Scheme, y_true: Array, y_pred: Array, margins: Floats) -> Floats:
        return self.distances(scheme, y_true, y_pred)

    def missable(self, outputs: tuple[str, ...]) -> tuple[str, ...]:
        return ()  # a rating one step off is not lost

    def cell_words(self, true: str, predicted: str) -> str:
        return f"rated “{true}” and predicted “{predicted}”"

    def predicts(self, outputs: Sequence[str]) -> str:
        return f"a rating from “{outputs[0]}” to “{outputs[-1]}”"

    def summary(self, scheme: Scheme, label_sizes: Ints) -> str:
        mean = np.average(scheme.values, weights=label_sizes)
        counting = "" if all(map(number_in, scheme.labels)) else " (the lowest step counts as 1)"
        return f"The labelled documents have a mean rating of {mean:.2f}{counting}."

    def weighted_outputs(self, outputs: Sequence[str]) -> dict[int, tuple[str, str]]:
        """Every step has the same weights, scaled."""
        return {len(outputs) - 1: ("A higher rating", "a higher rating"), 0: ("A lower rating", "a lower rating")}

    def listed(self, order: Sequence[int]) -> list[int]:
        return sorted(order)
