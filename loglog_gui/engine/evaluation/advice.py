"""What a comparison suggests trying next."""

import numpy as np

from ..classifiers.classifier import Classifier
from ..wording import joined, listed
from .comparison import Comparison

UNEVEN = 2  # times as many documents


def can_balance(classifier: Classifier) -> bool:
    return any(declared.name == "balance" for declared in classifier.declared()) and not classifier.to_json()["balance"]


def swamped(comparison: Comparison) -> str:
    """A sentence on the unbalanced models that give most of some small class the largest class's label."""
    sizes = np.bincount(comparison.truth, minlength=len(comparison.classes))
    largest, models = int(sizes.argmax()), []
    for result in comparison.ranked:
        lost = (2 * result.metrics.confusion[:, largest] > sizes) & (UNEVEN * sizes <= sizes[largest])
        if can_balance(result.classifier) and sizes[lost].sum() >= 0.05 * sizes.sum():
            models.append(result.classifier.title)
    if not models:
        return ""
    names = joined(list(dict.fromkeys(models)))
    return f"The classes are uneven: in {names}, {listed([comparison.classes[largest]])} swamps the smaller ones."
