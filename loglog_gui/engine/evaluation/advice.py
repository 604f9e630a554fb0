"""What a comparison's scores hide, and what to try next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints
from ..base.wording import counted, joined, listed, percentage
from ..classifiers.classifier import Classifier
from ..corpus.shaping.targets import Targets
from ..stats.influence import sizes_of
from ..tasks.goal import Aim, Goal
from ..tasks.names import BALANCED, FIND
from ..tasks.task import Scheme
from .comparison import Comparison, Result

UNEVEN = 2  # times as many documents
VERY_UNEVEN = 4
LEAST_MISSED = 5  # held-out documents of a class; fewer may be missed by chance
FEWEST_FOR_CURVE = 5
MOST_NAMED = 2  # classes or models in a warning


class Missed(NamedTuple):
    """A class of which a model found fewer than half the held-out documents."""

    name: str
    found: int
    documents: int


def missed_classes(comparison: Comparison, result: Result) -> list[Missed]:
    """The one with most documents lost comes first. The baseline is there to miss them, so it has none.

    Finding one class gives up others on purpose.
    """
    aim = comparison.aim
    if not result.classifier.reads_text or aim.is_finding:
        return []
    return missed_in(result.metrics.confusion, aim.scheme)


def missed_in(confusion: Ints, scheme: Scheme) -> list[Missed]:
    every = map(
        Missed, scheme.task.missable(scheme.outputs), np.diag(confusion).tolist(), confusion.sum(axis=1).tolist()
    )
    missed = [each for each in every if 2 * each.found < each.documents >= LEAST_MISSED]
    return sorted(missed, key=lambda each: each.found - each.documents)


def describe_missed(missed: Sequence[Missed]) -> str:
    """What follows “misses most of”."""
    named = [f"“{each.name}” (finding {each.found:,} of {each.documents:,})" for each in missed[:MOST_NAMED]]
    if others := len(missed[MOST_NAMED:]):
        named.append(counted(others, "other class", "other classes"))
    return joined(named)


def rarest_class(comparison: Comparison) -> int:
    """Of those that have enough held-out documents for a curve; otherwise the largest."""
    sizes = sizes_of(comparison.answers, len(comparison.outputs))
    return int(np.where(sizes >= min(FEWEST_FOR_CURVE, sizes.max()), sizes, np.inf).argmin())


def can_balance(classifier: Classifier) -> bool:
    return any(declared.name == "balance" for declared in classifier.declared()) and not classifier.to_json()["balance"]


def swamped(comparison: Comparison) -> str:
    """A sentence, if a model that could be balanced loses most of a small class, mainly to the largest."""
    if not comparison.aim.is_plain:
        return ""
    sizes = np.bincount(comparison.y_true, minlength=len(comparison.classes))
    largest = int(sizes.argmax())
    for result in comparison.results:
        confusion = result.metrics.confusion
        found = np.diag(confusion)
        lost = (2 * found < sizes) & (2 * confusion[:, largest] > sizes - found) & (UNEVEN * sizes <= sizes[largest])
        if can_balance(result.classifier) and lost.any():
            return f"The classes are uneven: {listed([comparison.classes[largest]])} swamps the smaller ones."
    return ""


def goal_warnings(comparison: Comparison) -> list[str]:
    """On the models that clearly miss the wanted recall or precision."""
    aim = comparison.aim
    short = [each for each in comparison.ranked if each.classifier.reads_text and comparison.falls_short(each)]
    if not short:
        return []
    reached = (comparison.figure(each, aim.target) for each in short)
    names = [
        f"{each.caption} ({f'{figure.value:.1%}' if figure else 'none found'})"
        for each, figure in zip(short, reached, strict=True)
    ]
    return [f"{joined(names)} fell short of the wanted {aim.target} of {percentage(aim.wanted)} on held-out documents."]


def proposed_goal(targets: Targets) -> tuple[Goal, str] | None:
    """A goal that suits uneven classes better than accuracy does, and why."""
    scheme = targets.scheme
    sizes = targets.class_sizes(targets.train_rows)
    present = np.flatnonzero(sizes)
    if not Aim(scheme).is_plain or len(present) < 2:
        return None
    largest = int(sizes.argmax())
    smallest = int(present[sizes[present].argmin()])
    if sizes[largest] < VERY_UNEVEN * sizes[smallest] or 2 * sizes[largest] < sizes.sum():
        return None
    why = f"Always answering “{scheme.outputs[largest]}” would be {sizes[largest] / sizes.sum():.0%} accurate"
    if len(present) == 2:
        return Goal(goal=FIND, find=scheme.outputs[smallest]), f"{why}, and find no “{scheme.outputs[smallest]}”."
    return Goal(goal=BALANCED), f"{why}, so accuracy says little of the smaller classes."


def class_warnings(comparison: Comparison) -> list[str]:
    """On the models that miss most of a class, however accurate they are: the best of them in full."""
    failing = [result for result in comparison.ranked if missed_classes(comparison, result)]
    if not failing:
        return goal_warnings(comparison)
    first, *others = failing
    sentences = [f"{first.caption} misses most of {describe_missed(missed_classes(comparison, first))}."]
    if others:
        names = [result.caption for result in others]
        who = joined(names) if len(others) <= MOST_NAMED else f"{len(others)} other models"
        sentences.append(f"{who} also {'misses' if len(others) == 1 else 'miss'} most of a class.")
    return [*sentences, *filter(None, [swamped(comparison)])]
