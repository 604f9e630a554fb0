"""A comparison's results as a table."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.table import Column, Table, estimated
from ..base.uncertainty import Estimate
from ..base.wording import listed
from ..classifiers.registry import describe
from ..evaluation.advice import missed_classes
from ..evaluation.comparison import Comparison, Result
from ..evaluation.metrics import Metrics


def _note(comparison: Comparison, result: Result) -> str:
    notes = [] if result.converged else ["Did not converge"]
    if missed := missed_classes(comparison, result):
        notes.append(f"Misses most of {listed([missed[0].name]) if len(missed) == 1 else f'{len(missed)} classes'}")
    [(recipe, times)] = Counter(describe(trial.recipe) for trial in result.trials).most_common(1)
    if 2 * times <= len(result.trials):
        notes.append("Its choice differed from fold to fold")
    elif recipe:
        folds = f" in {times} of {len(result.trials)} folds" if len(result.trials) > 1 else ""
        notes.append(f"Chose {recipe}{folds}")
    return ". ".join(notes)


def leaderboard(comparison: Comparison) -> Table:
    """Rows are indices into the comparison's results, best first."""
    results = comparison.results

    def measured(key: str, title: str, read: Callable[[Metrics], Estimate | None], format: str, help: str) -> Column:
        return estimated(key, title, [read(result.metrics) for result in results], format, help)

    help = "The mean of the classes' F1, so small classes count as much as large."
    macro_f1 = measured("macro_f1", "Macro F1", lambda m: m.macro_f1, ".1%", help)
    columns = [
        Column("model", "Model", [result.classifier.caption for result in results]),
        measured(
            "accuracy", "Accuracy", lambda m: m.accuracy, ".1%", "The share of held-out documents labelled rightly."
        ),
        replace(macro_f1, too_few=[result.metrics.too_few_for_macro_f1 for result in results]),
        measured("kappa", "Kappa", lambda m: m.kappa, "z.3f", "Cohen's κ. 1 is perfect, 0 no better than chance."),
        measured(
            "log_loss",
            "Log loss",
            lambda m: m.log_loss,
            ".3f",
            "How good its probabilities are, if it has any. Lower is better.",
        ),
        Column(
            "seconds",
            "Seconds",
            np.array([result.seconds for result in results]),
            ".2f",
            "Training and testing, summed over the folds. The first run's compiling is left out.",
        ),
        Column(
            "size",
            "Size",
            np.array([round(np.mean([trial.size for trial in result.trials])) for result in results]),
            ",",
            "How many numbers the model keeps, zeros left out.",
        ),
        Column("note", "Note", [_note(comparison, result) for result in results]),
    ]
    return Table(columns, np.arange(len(results))).sorted_by("accuracy", descending=True)
