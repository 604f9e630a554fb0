"""A comparison's results as a table."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ..base.table import Cell, Column, Table, estimated
from ..base.wording import listed
from ..classifiers.registry import describe
from ..stats.measures import MEASURES
from ..tasks.multiclass import Multiclass
from .advice import missed_classes
from .comparison import Comparison, Result
from .curves import calibration


def _note(comparison: Comparison, result: Result) -> str:
    notes = [] if result.converged else ["Did not converge"]
    if result.classifier.reads_text and comparison.falls_short(result):
        notes.append(f"Falls short of the wanted {comparison.aim.target}")
    if missed := missed_classes(comparison, result):
        notes.append(f"Misses most of {listed([missed[0].name]) if len(missed) == 1 else f'{len(missed)} classes'}")
    [(recipe, times)] = Counter(describe(trial.recipe) for trial in result.trials).most_common(1)
    if 2 * times <= len(result.trials):
        notes.append("Its choice differed from fold to fold")
    elif recipe:
        folds = f" in {times} of {len(result.trials)} folds" if len(result.trials) > 1 else ""
        notes.append(f"Chose {recipe}{folds}")
    return ". ".join(notes)


def _measures(comparison: Comparison, every: bool) -> list[str]:
    aim = comparison.aim
    own = aim.task.measures
    shown = ["recall", "precision", *own[:2]] if aim.is_finding else list(own)
    return list(dict.fromkeys([*shown, *own, *Multiclass.measures])) if every else shown


def _measure_column(comparison: Comparison, measure: str) -> Column:
    declared = MEASURES[measure]
    title, help = comparison.task.words.accuracy[1:] if measure == "accuracy" else (declared.title, declared.help)
    estimates = [comparison.figure(result, measure) for result in comparison.results]
    column = estimated(measure, title, estimates, declared.format, help.replace("{}", comparison.aim.sought_name))
    if measure == "macro_f1":
        return replace(column, too_few=[result.metrics.too_few_for_macro_f1 for result in comparison.results])
    return column


def _calibration_column(comparison: Comparison) -> Column:
    gaps = [calibration(each, comparison.answers).area if each.probabilistic else np.nan for each in comparison.results]
    help = "Expected calibration error: the mean gap between confidence and accuracy, in ten bands. Lower is better."
    return Column("calibration_error", "Calibration", np.array(gaps), ".3f", help)


def leaderboard(comparison: Comparison, every: bool = False) -> Table:
    """Rows are indices into the results, best first. Without `every`, it has only the figures that suit the goal."""
    results = comparison.results
    columns = [
        Column("model", "Model", [result.caption for result in results]),
        *(_measure_column(comparison, measure) for measure in _measures(comparison, every)),
        *([_calibration_column(comparison)] if every else []),
        Column(
            "seconds",
            "Seconds",
            np.array([result.seconds for result in results]),
            ".2f",
            "Training and testing, summed over the folds. The first run's compiling is left out.",
        ),
        Column(
            "size",
            "Weights",
            np.array([result.size for result in results]),
            ",",
            "How many numbers the model keeps, zeros left out.",
        ),
        Column("note", "Note", [_note(comparison, result) for result in results]),
    ]
    return Table(columns, np.array([results.index(result) for result in comparison.ranked], int))


def ranking_order(comparison: Comparison) -> tuple[str, bool] | None:
    """The column that the ranking is sorted by, and whether downwards. None if falling short has overruled it."""
    measure = comparison.aim.measure
    estimates = (comparison.figure(result) for result in comparison.ranked)
    merits = [MEASURES[measure].sign * estimate.value if estimate else -np.inf for estimate in estimates]
    return (measure, MEASURES[measure].sign > 0) if merits == sorted(merits, reverse=True) else None


def result_records(comparison: Comparison) -> list[dict[str, Cell]]:
    """Every figure, in the order of the results."""
    return list(Table(leaderboard(comparison, every=True).columns, np.arange(len(comparison.results))).flat().records())
