"""Whether two models really differ, judged on the same held-out documents."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.uncertainty import Estimate
from ..base.wording import counted
from .comparison import Comparison, Result
from .metrics import fold_inflation
from .sampling import Sampling

LEVEL = 0.05
MOST_EXACT_WORK = 2e7
LEAST_CLUSTERS = 6  # with five, even a clean sweep has p = 1/16


@dataclass(frozen=True)
class Verdict:
    better: int  # the two results, the more accurate first
    worse: int
    difference: Estimate  # in accuracy
    p: float  # after Holm's correction for all the pairs in the run
    sentence: str
    p_alone: float  # before the correction


def sign_flip_p(differences: Ints, inflation: float = 1.0) -> float:
    """The chance of so large a total if each cluster's difference were as likely to have the other sign.

    With one document to a cluster, this is McNemar's exact test. Where the clusters are not independent,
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


def _paired_p(comparison: Comparison, first: Result, second: Result | None) -> float:
    """With no second result, against always choosing the largest class."""
    y_true = comparison.y_true
    rival = second.predicted if second else np.bincount(y_true).argmax()
    differences = np.bincount(comparison.cluster_ids, (first.predicted == y_true).astype(float) - (rival == y_true))
    return sign_flip_p(differences.astype(np.int64), _inflation([first, second] if second else [first]))


def _too_few(cluster_ids: Ints) -> str:
    count = len(np.unique(cluster_ids))
    if count >= LEAST_CLUSTERS:
        return ""
    return f"{counted(count, 'held-out document' if count == len(cluster_ids) else 'held-out group')}: too few to judge"


def _stated(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def _sentence(first: str, second: str, p_alone: float, p: float, pairs: int) -> str:
    corrected = _stated(p) if pairs == 1 else f"{_stated(p)} after Holm's correction"
    if p < LEVEL:
        return f"{first} is better than {second} ({corrected})."
    if p_alone < LEVEL:
        return (
            f"{first} leads {second} ({_stated(p_alone)} alone), but among {pairs} comparisons that could be luck "
            f"({corrected})."
        )
    return f"{first} and {second} cannot be told apart on this corpus ({corrected})."


def verdicts(comparison: Comparison) -> list[Verdict]:
    """For every pair, in the order of the ranking: the first is the best against the second best."""
    results = comparison.results
    cluster_ids = comparison.cluster_ids
    pairs = list(combinations([results.index(result) for result in comparison.ranked], 2))
    right = [result.predicted == comparison.y_true for result in results]
    alone = [_paired_p(comparison, results[better], results[worse]) for better, worse in pairs]
    too_few = _too_few(cluster_ids)
    found = []
    for (better, worse), p_alone, p in zip(pairs, alone, holm(np.array(alone)).tolist(), strict=True):
        first, second = results[better].classifier.caption, results[worse].classifier.caption
        sentence = _sentence(first, second, p_alone, p, len(pairs))
        if too_few:
            sentence = f"Only {too_few} between {first} and {second}."
        sampling = Sampling(cluster_ids, _inflation([results[better], results[worse]]))
        difference = sampling.difference(right[better], right[worse])
        found.append(Verdict(better, worse, difference, p, sentence, p_alone))
    return found


def _leads_over_baseline(comparison: Comparison, pairs: list[Verdict]) -> tuple[float, list[tuple[float, float]]]:
    """The baseline's accuracy, and for each model ahead of it, p alone and corrected."""
    for index, result in enumerate(comparison.results):
        if not result.classifier.reads_text:
            return result.metrics.accuracy.value, [(each.p_alone, each.p) for each in pairs if each.worse == index]
    # It was not in the run, but what it would have said is known.
    largest = int(np.bincount(comparison.y_true).max())
    alone = [
        _paired_p(comparison, result, None) if np.trace(result.metrics.confusion) > largest else 1.0
        for result in comparison.results
    ]
    return largest / len(comparison.y_true), list(zip(alone, holm(np.array(alone)).tolist(), strict=True))


def _baseline_unbeaten(comparison: Comparison, pairs: list[Verdict]) -> str:
    models = [result for result in comparison.results if result.classifier.reads_text]
    accuracy, leads = _leads_over_baseline(comparison, pairs)
    if not models or accuracy == 1 or any(p < LEVEL for _, p in leads):
        return ""
    if too_few := _too_few(comparison.cluster_ids):
        return f"Only {too_few} whether any model beats the majority baseline ({accuracy:.1%})."
    by_holm = ", after Holm's correction for several comparisons" if any(alone < LEVEL for alone, _ in leads) else ""
    sentence = f"No model clearly beats the majority baseline's accuracy ({accuracy:.1%}){by_holm}."
    # A model can give up accuracy to find a rare class, and be useful.
    surest = max(models, key=lambda result: result.metrics.kappa.low)
    if surest.metrics.kappa.low > 0:
        sentence += f" By kappa, {surest.classifier.caption} does better than chance."
    return sentence


def conclusions(comparison: Comparison) -> list[str]:
    """The news first, if it is that nothing beats the baseline; then the best model against each other."""
    pairs = verdicts(comparison)
    sentences = [each.sentence for each in pairs if each.better == comparison.best]
    return [*filter(None, [_baseline_unbeaten(comparison, pairs)]), *sentences]
