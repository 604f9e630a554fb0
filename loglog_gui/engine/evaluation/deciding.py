"""Setting a model's probabilities and its rule, on scores from folds within its training documents."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..base.arrays import Array, Floats, Ints
from ..stats import thresholds
from ..stats.calibration import ON_FREE_INTERCEPT, Line, sigmoid_lines, softmax_line
from ..stats.influence import has, merit, sizes_of
from ..targets.targets import Targets
from ..tasks.goal import BALANCED, Aim
from ..tasks.rules import Decision, Highest, Rule, Scale, Thresholds, leads_of, probabilities
from .examples import Examples

LEAST_FAIR = 50  # labels drawn at random, for a rule to be set on them alone
LEAST_FAIR_SOUGHT = 10
CODE_THRESHOLDS = (0.5, 0.4, 0.3, 0.2)  # F1 is highest at half its own value, so never above a half
PRIOR_POWERS = (0.25, 0.5, 0.75, 1.0)  # how much of the classes' unevenness to undo
ALWAYS = 1000.0  # an offset that outweighs any log prior


@dataclass(frozen=True, eq=False)
class Held:
    """Training documents, each scored by a model that did not see it."""

    targets: Targets
    outputs: Ints  # those that training has
    rows: Ints
    scores: Floats  # rows × outputs; −∞ for a class that the row's fold never saw

    @property
    def y_true(self) -> Array:
        return self.targets.scheme.answers(self.targets.labels[self.rows])

    @property
    def own_y_true(self) -> Array:
        """Among `outputs`."""
        y_true = self.y_true
        return y_true[:, self.outputs] if y_true.ndim == 2 else np.searchsorted(self.outputs, y_true)

    def answers(self, rule: Rule) -> Array:
        """In the form of `y_true`."""
        wide = np.full((len(self.rows), len(self.targets.scheme.outputs)), -np.inf)
        wide[:, self.outputs] = self.scores
        return Decision(rule, tuple(self.outputs.tolist())).decide(wide)

    def among(self, chosen: Array) -> Held:
        return replace(self, rows=self.rows[chosen], scores=self.scores[chosen])

    def fair(self, aim: Aim) -> Held:
        """A queue picks the unsure or the likely, so the random labels serve alone if they are enough."""
        if self.targets.picked is None:
            return self
        drawn = self.among(~self.targets.picked[self.rows])
        enough_sought = not aim.is_finding or has(drawn.y_true, aim.sought).sum() >= LEAST_FAIR_SOUGHT
        return drawn if len(drawn.rows) >= LEAST_FAIR and enough_sought else self


def finite(scores: Floats) -> Floats:
    """A class that training never saw gets each document's lowest score instead of −∞."""
    is_finite = np.isfinite(scores)
    return np.where(is_finite, scores, np.where(is_finite, scores, np.inf).min(axis=1, keepdims=True))


def _line(held: Held) -> Line:
    scheme = held.targets.scheme
    y = held.own_y_true
    if scheme.is_several:
        return sigmoid_lines(held.scores, y)
    if scheme.is_rating:
        return softmax_line(held.scores, y, ON_FREE_INTERCEPT)
    was_seen = np.isfinite(held.scores[np.arange(len(y)), y])  # the final model will have seen every class
    return (
        softmax_line(finite(held.scores)[was_seen], y[was_seen])
        if was_seen.any()
        else softmax_line(finite(held.scores), y)
    )


def _sought_among(aim: Aim, outputs: Ints) -> int | None:
    return int(np.searchsorted(outputs, aim.sought)) if aim.is_finding and aim.sought in outputs else None


def _finding_offsets(aim: Aim, held: Held, scores: Floats) -> Floats:
    offsets = np.zeros(len(held.outputs))
    if (is_sought := has(held.y_true, aim.sought)).any():
        place = int(np.searchsorted(held.outputs, aim.sought))
        cut = thresholds.for_recall if aim.target == "recall" else thresholds.for_precision
        offsets[place] = -cut(leads_of(scores, place, aim.scheme.is_several), is_sought, aim.wanted)
    return offsets


def _class_rules(aim: Aim, held: Held, scores: Floats, line: Line) -> list[Rule]:
    """`line` would calibrate these scores."""
    if aim.is_finding:
        return [Highest(tuple(_finding_offsets(aim, held, scores).tolist()), _sought_among(aim, held.outputs))]
    if aim.goal != BALANCED:
        return [Highest()]
    log_prior = np.log(sizes_of(held.own_y_true, len(held.outputs)) + 1.0)
    offsets = ((line.intercepts - power * (log_prior - log_prior.mean())) / line.slopes for power in PRIOR_POWERS)
    return [Highest(), *(Highest(tuple(each.tolist())) for each in offsets)]


def _code_rules(aim: Aim, held: Held, scores: Floats) -> list[Rule]:
    y = held.own_y_true
    sought = _sought_among(aim, held.outputs)
    at_least_one = bool(y.any(axis=1).all()) and aim.target != "precision"
    if aim.is_finding:
        candidates = [_finding_offsets(aim, held, scores)]
    elif aim.goal == BALANCED:  # Lipton, Elkan and Naryanaswamy (2014)
        best = np.array([thresholds.best_f1(*pair) for pair in zip(scores.T, y.T, strict=True)])
        candidates = [-scipy.special.logit(np.where(best > 0, best / 2, 0.5))]
    else:
        candidates = [np.full(y.shape[1], -scipy.special.logit(threshold)) for threshold in CODE_THRESHOLDS]
    return [Thresholds(tuple((offsets + 0.0).tolist()), at_least_one, sought) for offsets in candidates]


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


def _scale_rules(aim: Aim, held: Held, scores: Floats) -> list[Rule]:
    nearest = Scale.nearest(aim.scheme.values[held.outputs])
    if aim.goal != BALANCED:
        # The median has the least mean error. Where most ratings are the top one, the mean rounds to the step below.
        return [replace(nearest, cuts=_median_cuts(nearest, scores)), nearest]
    # Rounding seldom reaches the ends of the scale. These cuts give each step as often as it occurs.
    shares = np.cumsum(sizes_of(held.own_y_true, len(held.outputs)))[:-1] / len(scores)
    return [nearest, replace(nearest, cuts=tuple(np.quantile(nearest.expected(scores), shares).tolist()))]


@dataclass(frozen=True, eq=False)
class Settled:
    line: Line | None  # that turns the scores into log probabilities, if they are to be
    rule: Rule  # on the scores after that
    merit: float
    held: Held  # with the scores after that


def settle(aim: Aim, held: Held) -> Settled:
    held = held.fair(aim)
    scheme = aim.scheme
    gives_probabilities = aim.calibrate or scheme.is_several or scheme.is_rating
    identity = Line(np.ones(len(held.outputs)), np.zeros(len(held.outputs)))
    line = _line(held) if gives_probabilities or aim.goal == BALANCED else identity
    scores = line(finite(held.scores)) if gives_probabilities else finite(held.scores)
    if scheme.is_several:
        rules = _code_rules(aim, held, scores)
    elif scheme.is_rating:
        rules = _scale_rules(aim, held, scores)
    else:
        rules = _class_rules(aim, held, scores, identity if gives_probabilities else line)
    held = replace(held, scores=scores)
    merits = [merit(aim, held.y_true, held.answers(rule)) for rule in rules]
    best = int(np.argmax(merits))
    return Settled(line if gives_probabilities else None, rules[best], merits[best], held)


def baseline_rule(aim: Aim, examples: Examples) -> Rule:
    """For scores that ignore the text: the commonest answer, or the class sought every time if that meets the goal."""
    scheme = aim.scheme
    outputs = examples.outputs
    finds_all = aim.is_met_by_all(examples.targets.has(examples.rows, aim.sought).mean())
    offsets = tuple((ALWAYS * ((outputs == aim.sought) & finds_all)).tolist())
    if scheme.is_several:
        return Thresholds(offsets, at_least_one=bool(scheme.members[examples.classes].any(axis=1).all()))
    if not scheme.is_rating:
        return Highest(offsets if any(offsets) else ())
    values = scheme.values[outputs]
    cuts = np.where(np.arange(len(values) - 1) < np.bincount(examples.y).argmax(), values[0] - 1, values[-1] + 1)
    return Scale(tuple(values.tolist()), tuple(cuts.tolist()))
