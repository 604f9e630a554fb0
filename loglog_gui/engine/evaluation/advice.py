"""What a comparison's scores hide, and what to try next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints
from ..base.wording import counted, joined, listed
from ..classifiers.classifier import Classifier
from .comparison import Comparison, Result

UNEVEN = 2  # times as many documents
MOST_NAMED = 2  # classes or models in a warning


class Missed(NamedTuple):
    """A class of which a model found fewer than half the held-out documents."""

    name: str
    found: int
    documents: int


def missed_classes(comparison: Comparison, result: Result) -> list[Missed]:
    """The one with most documents lost comes first. The baseline is there to miss them, so it has none."""
    return missed_in(result.metrics.confusion, comparison.classes) if result.classifier.reads_text else []


def missed_in(confusion: Ints, classes: Sequence[str]) -> list[Missed]:
    every = map(Missed, classes, np.diag(confusion).tolist(), confusion.sum(axis=1).tolist())
    missed = [each for each in every if 2 * each.found < each.documents]
    return sorted(missed, key=lambda each: each.found - each.documents)


def describe_missed(missed: Sequence[Missed]) -> str:
    """What follows “misses most of”."""
    named = [f"“{each.name}” (finding {each.found:,} of {each.documents:,})" for each in missed[:MOST_NAMED]]
    if others := len(missed[MOST_NAMED:]):
        named.append(counted(others, "other class", "other classes"))
    return joined(named)


def rarest_class(comparison: Comparison) -> int:
    """Of those that have held-out documents."""
    labels, sizes = np.unique(comparison.y_true, return_counts=True)
    return int(labels[sizes.argmin()])


def can_balance(classifier: Classifier) -> bool:
    return any(declared.name == "balance" for declared in classifier.declared()) and not classifier.to_json()["balance"]


def swamped(comparison: Comparison) -> str:
    """A sentence, if a model that could be balanced loses most of a small class, mainly to the largest."""
    sizes = np.bincount(comparison.y_true, minlength=len(comparison.classes))
    largest = int(sizes.argmax())
    for result in comparison.results:
        confusion = result.metrics.confusion
        found = np.diag(confusion)
        lost = (2 * found < sizes) & (2 * confusion[:, largest] > sizes - found) & (UNEVEN * sizes <= sizes[largest])
        if can_balance(result.classifier) and lost.any():
            return f"The classes are uneven: {listed([comparison.classes[largest]])} swamps the smaller ones."
    return ""


def class_warnings(comparison: Comparison) -> list[str]:
    """On the models that miss most of a class, however accurate they are: the best of them in full."""
    failing = [result for result in comparison.ranked if missed_classes(comparison, result)]
    if not failing:
        return []
    first, *others = failing
    sentences = [f"{first.classifier.caption} misses most of {describe_missed(missed_classes(comparison, first))}."]
    if others:
        names = [result.classifier.caption for result in others]
        who = joined(names) if len(others) <= MOST_NAMED else f"{len(others)} other models"
        sentences.append(f"{who} also {'misses' if len(others) == 1 else 'miss'} most of a class.")
    return [*sentences, *filter(None, [swamped(comparison)])]
