"""One classifier on one split. A trial is a function of settings and arrays, so it can run in any process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..classifiers.fitted import Fitted, Recipe, Tuning
from ..runtime.mapped import release_pages
from ..runtime.stopwatch import Stopwatch
from ..tasks.rules import Decision
from ..training.fitting import Fitting


@dataclass(frozen=True)
class Trial:
    """How training went on one split."""

    converged: bool
    seconds: float
    size: int
    losses: tuple[float, ...]  # after each pass
    recipe: Recipe
    tuning: Tuning | None
    decision: Decision = field(default_factory=Decision)
    slope: float | None = None  # by which its scores were calibrated afterwards


class Outcome(NamedTuple):
    scores: Floats  # held-out documents × outputs
    probabilistic: bool
    trial: Trial
    kept: Fitted | None


def run_trial(
    fitting: Fitting,
    held_out: Ints,
    caption: str,
    keep: bool,
    on_losses: Callable[[tuple[float, ...]], None] | None,
    progress: Progress,
) -> Outcome:
    progress.report(0, f"Training {caption}")
    stopwatch = Stopwatch()
    losses = []

    def note_loss(loss: float) -> None:
        losses.append(float(loss))
        if on_losses:
            on_losses(tuple(losses))

    fitted = fitting.fit(progress, note_loss)
    release_pages()
    scores = fitting.scores(fitted, held_out, progress)
    seconds = stopwatch.seconds()
    progress.report(1)
    trial = Trial(
        fitted.converged, seconds, fitted.predictor.size, tuple(losses), fitted.recipe, fitted.tuning, fitted.decision
    )
    return Outcome(scores, fitted.predictor.probabilistic, trial, fitted if keep else None)
