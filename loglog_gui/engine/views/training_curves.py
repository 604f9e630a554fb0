"""A training curve's numbers, for export."""

import numpy as np

from ..base.table import Column, Table
from ..evaluation.teaching import PASS, TrainingCurve


def curve_table(curve: TrainingCurve) -> Table:
    """Accuracy against a setting and error against the pass, as they are drawn."""
    held_out = "test" if curve.on_test_documents else "held_out"
    accuracies = {"training": np.array(curve.training_accuracy), held_out: np.array(curve.held_out_accuracy)}
    numbers = {curve.against: np.array(curve.values)}
    for documents, accuracy in accuracies.items():
        numbers |= (
            {f"{documents}_error": 1 - accuracy} if curve.against == PASS else {f"{documents}_accuracy": accuracy}
        )
    if curve.strict_accuracy is not None:
        numbers["strict_accuracy"] = np.where(numbers[curve.against] == 0, curve.strict_accuracy, np.nan)
    numbers["nonzero_weights"] = np.array(curve.nonzero_weights)
    numbers["all_weights"] = np.full(len(curve.values), curve.all_weights)
    return Table([Column(key, "", values) for key, values in numbers.items()], np.arange(len(curve.values)))
