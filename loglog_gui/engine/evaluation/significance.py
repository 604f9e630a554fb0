"""Whether two models really differ, judged on the same held-out documents."""

from dataclasses import dataclass
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.uncertainty import Estimate
from ..base.wording import counted, p_text, percentage
from ..classifiers.majority import Majority
from ..stats.influence import has
from ..stats.measures import MEASURES
from ..stats.metrics import fold_inflation
from ..tasks.goal import advantages, figure
from .comparison import Comparison, Result

LEVEL = 0.05
MOST_EXACT_WORK = 2e7
MOST_ON_GRID = 100  # units that differ
GRID = 1000
LEAST_UNITS = 6  # with five, even a clean sweep has p = 1/16


@dataclass(frozen=True)
class Verdict:
    better: int  # the two results, the higher in the ranking first
    worse: int
    p: float  # after Holm's correction for all the pairs in the run
    sentence: str
    p_alone: float  # before the correction


def sign_flip_p(differences: Ints, inflation: float = 1.0) -> float:
    """The chance of so large a total if each unit's difference were as likely to have the other sign.

    With one document to a unit, this is McNemar's exact test. Where the units are not independent,
    and the total has `inflation` times the variance, it is scaled down to match.
    """
    from scipy.special import bdtr, ndtr

    sizes = np.abs(differences[differences != 0])
    total = abs(int(differences.sum())) / inflation**0.5
    if not total:
        return 1.0
    against = int((sizes.sum() - total) // 2)
    if sizes.max() == 1:
        return min(1.0, 2 * float(bdtr(against, len(sizes), 0.5)))
    if len(sizes) * against > MOST_EXACT_WORK:
        return 2 * float(ndtr(-total / np.sqrt((sizes * sizes).sum())))
    chance = np.zeros(against + 1)  # that the flipped sizes sum to each number
    chance[0] = 1
    for size in sizes.tolist():
        chance[size:] += chance[: max(len(chance) - size, 0)].copy()
        chance /= 2
    return min(1.0, 2 * float(chance.sum()))


def influence_flip_p(differences: Floats, inflation: float = 1.0) -> float:
    """The same for differences of any size: exact on a fine grid if they are few, and otherwise by the normal law."""
    from scipy.special import ndtr

    differences = differences[np.abs(differences) > 1e-12]
    if not len(differences):
        return 1.0
    if np.allclose(multiples := differences / np.abs(differences).min(), multiples.round(), rtol=0, atol=1e-9):
        return sign_flip_p(multiples.round().astype(np.int64), inflation)
    if len(differences) > MOST_ON_GRID:
        return 2 * float(ndtr(-abs(differences.sum()) / np.sqrt(inflation * (differences @ differences))))
    return sign_flip_p((GRID * differences / np.abs(differences).max()).round().astype(np.int64), inflation)


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


def _inflation(pair: list[Result]) -> float:
    """If the two are equally good, the higher kappa is within reach of both."""
    if all(result.metrics.inflation == 1 for result in pair):
        return 1.0
    return fold_inflation(max(result.metrics.kappa.value for result in pair))


def _measure_between(comparison: Comparison, worse: Result) -> str:
    """A model that misses the wanted recall or precision is behind on that, however it does on the other.

    One that finds nothing has no precision to be behind on.
    """
    aim = comparison.aim
    return aim.target if comparison.falls_short(worse) and comparison.figure(worse, aim.target) else aim.measure


def _paired_p(comparison: Comparison, first: Result, second: Result) -> float:
    measure = _measure_between(comparison, second)
    by_document = advantages(comparison.aim, measure, comparison.answers, first.predicted, second.predicted)
    differences = np.bincount(comparison.unit_ids, by_document).astype(float)
    return influence_flip_p(differences, _inflation([first, second])) if differences.sum() > 0 else 1.0


def paired_difference(comparison: Comparison, first: Result, second: Result) -> Estimate | None:
    """In the goal's figure, the first's less the second's. Without an interval if the units are too few.

    The two figures' own intervals are combined, allowing for their correlation (Newcombe 1998; Zou and Donner 2008).
    """
    one, other = comparison.figure(first), comparison.figure(second)
    if one is None or other is None:
        return None
    gap = one.value - other.value
    if _too_few(comparison.unit_ids):
        return Estimate(gap, np.nan, np.nan)
    aim, unit_ids = comparison.aim, comparison.unit_ids
    influences = np.array([figure(aim, aim.measure, comparison.answers, each.predicted)[1] for each in (first, second)])
    influences = influences - influences.mean(axis=1, keepdims=True)
    totals = np.array([np.bincount(unit_ids, each) for each in influences])
    # Each gets one more unit on which it alone errs, or two that seldom differ would seem known to be equal.
    added = np.abs(influences).max(axis=1) * len(unit_ids) / totals.shape[1]
    spread = np.sqrt(((totals**2).sum(axis=1) + added**2).prod())
    correlation = float(totals[0] @ totals[1] / spread) if spread else 0.0

    def reach(down: float, up: float) -> float:
        return float(np.sqrt(down**2 + up**2 - 2 * correlation * down * up))

    low = gap - reach(one.value - one.low, other.high - other.value)
    return Estimate(gap, low, gap + reach(other.value - other.low, one.high - one.value))


def _too_few(unit_ids: Ints) -> str:
    count = len(np.unique(unit_ids))
    if count >= LEAST_UNITS:
        return ""
    return f"{counted(count, 'held-out document' if count == len(unit_ids) else 'held-out group')}: too few to judge"


def _sentence(first: str, second: str, p_alone: float, p: float, pairs: int, by: str) -> str:
    corrected = p_text(p, "p") if pairs == 1 else f"{p_text(p, 'p')} after Holm's correction"
    if p < LEVEL:
        return f"{first} is better than {second}{by} ({corrected})."
    if p_alone < LEVEL:
        leads = f"{first} leads {second}{by} ({p_text(p_alone, 'p')} alone)"
        return f"{leads}, but among {pairs} comparisons that could be luck ({corrected})."
    return f"{first} and {second} cannot be told apart{by} on this corpus ({corrected})."


def _trade_off(comparison: Comparison, better: Result, worse: Result) -> str:
    """Thresholds fall unevenly about the wanted figure, and the stricter of two equal rankings looks more precise."""
    aim = comparison.aim
    if not aim.is_finding or comparison.falls_short(worse) or not worse.classifier.reads_text:
        return ""
    own, other = (comparison.figure(each, aim.target) for each in (better, worse))
    if not own or not other or own.value >= other.value:
        return ""
    return (
        f" But its {aim.target} is lower ({own.value:.1%} against {other.value:.1%}): the threshold may be the cause."
    )


_judged: WeakKeyDictionary[Comparison, list[Verdict]] = WeakKeyDictionary()  # each part of a report asks again


def verdicts(comparison: Comparison) -> list[Verdict]:
    """For every pair, in the order of the ranking: the first is the best against the second best."""
    if comparison not in _judged:
        _judged[comparison] = _verdicts(comparison)
    return list(_judged[comparison])


def _verdicts(comparison: Comparison) -> list[Verdict]:
    results = comparison.results
    unit_ids = comparison.unit_ids
    pairs = list(combinations([results.index(result) for result in comparison.ranked], 2))
    alone = [_paired_p(comparison, results[better], results[worse]) for better, worse in pairs]
    too_few = _too_few(unit_ids)
    found = []
    for (better, worse), p_alone, p in zip(pairs, alone, holm(np.array(alone)).tolist(), strict=True):
        first, second = results[better].caption, results[worse].caption
        measure = _measure_between(comparison, results[worse])
        by = "" if comparison.aim.is_plain else f" by {MEASURES[measure].name}"
        sentence = _sentence(first, second, p_alone, p, len(pairs), by)
        if p < LEVEL:
            sentence += _trade_off(comparison, results[better], results[worse])
        if too_few:
            sentence = f"Only {too_few} between {first} and {second}."
        found.append(Verdict(better, worse, p, sentence, p_alone))
    return found


def _unrun_baseline(comparison: Comparison) -> Result:
    """What it would have said is known: the commonest label, or the class sought if that meets the goal."""
    aim = comparison.aim
    predicted = aim.scheme.answers(np.full(len(comparison.y_true), np.bincount(comparison.y_true).argmax()))
    if aim.is_met_by_all(has(comparison.answers, aim.sought).mean()):
        predicted = aim.task.with_output(predicted, aim.sought)
    metrics = aim.scheme.measure(comparison.answers, predicted, None, comparison.unit_ids, False)
    return Result(Majority(), np.empty(0), False, (), metrics, predicted, np.empty(0), np.empty(0))


def _leads_over_baseline(comparison: Comparison, pairs: list[Verdict]) -> tuple[Result, list[tuple[float, float]]]:
    """The baseline, and for each model ahead of it, p alone and corrected."""
    for index, result in enumerate(comparison.results):
        if not result.classifier.reads_text:
            ahead = [each for each in pairs if not comparison.falls_short(comparison.results[each.better])]
            return result, [(each.p_alone, each.p) for each in ahead if each.worse == index]
    baseline = _unrun_baseline(comparison)
    alone = [
        1.0 if comparison.falls_short(each) else _paired_p(comparison, each, baseline) for each in comparison.results
    ]
    return baseline, list(zip(alone, holm(np.array(alone)).tolist(), strict=True))


def _over_chance(result: Result) -> float:
    """Above zero if it clearly does better than any way of guessing."""
    return (result.metrics.weighted_kappa or result.metrics.kappa).low


def baseline_unbeaten(comparison: Comparison, pairs: list[Verdict]) -> str:
    aim = comparison.aim
    models = [result for result in comparison.results if result.classifier.reads_text]
    baseline, leads = _leads_over_baseline(comparison, pairs)
    measure = _measure_between(comparison, baseline)
    reached = comparison.figure(baseline, measure)
    if not models or baseline.metrics.accuracy.value == 1:
        return ""
    shown = format(reached.value if reached else 0.0, MEASURES[measure].format)
    surest = max(models, key=_over_chance)
    if any(p < LEVEL for _, p in leads):
        if aim.is_plain or aim.is_finding or _over_chance(surest) > 0:
            return ""
        return (
            "No model clearly does better than chance, by kappa. "
            f"Guessing too can beat the majority baseline's {MEASURES[measure].name} ({shown})."
        )
    if too_few := _too_few(comparison.unit_ids):
        return f"Only {too_few} whether any model beats the majority baseline ({shown})."
    if all(map(comparison.falls_short, models)):
        return f"No model reaches the wanted {aim.target} of {percentage(aim.wanted)}."
    by_holm = ", after Holm's correction for several comparisons" if any(alone < LEVEL for alone, _ in leads) else ""
    sentence = f"No model clearly beats the majority baseline's {MEASURES[measure].name} ({shown}){by_holm}."
    # A model can give up accuracy to find a rare class, and be useful.
    if _over_chance(surest) > 0:
        sentence += f" By kappa, {surest.caption} does better than chance."
    return sentence


def _after_choice(comparison: Comparison) -> str:
    if (expected := comparison.after_choice) is None:
        return ""
    figures = "{} ({} to {})".format(*(format(each, MEASURES[comparison.aim.measure].format) for each in expected))
    best = comparison.ranked[0].caption
    return f"Allowing for the luck of coming first, the {comparison.aim.measure_name} of {best} is {figures}."


def conclusions(comparison: Comparison) -> list[str]:
    """The news first, if it is that nothing beats the baseline; then the best model against each other."""
    pairs = verdicts(comparison)
    sentences = [each.sentence for each in pairs if each.better == comparison.best]
    return [*filter(None, [baseline_unbeaten(comparison, pairs), *sentences, _after_choice(comparison)])]
