"""What the models make of every document, given the labels so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..models.model import Model
from ..targets.folds import k_folds
from ..targets.marks import Choice
from ..targets.overlay import truth_targets
from ..targets.sheet import LabelSheet
from ..targets.targets import UNLABELLED, renumbered
from .pool import Pool, PoolModel

PIECE_CELLS = 1 << 22  # of scores, at a time
FOLDS = 5
RANDOM_START = 10  # labels, before which a model has nothing to say on what is useful
USEFUL_PER_RANDOM = 3


@dataclass(frozen=True, eq=False)
class Suggestions:
    """The arrays have an entry for every document."""

    classes: tuple[str, ...]  # as they were then
    labels: Ints  # UNLABELLED where there is no suggestion
    margins: Floats  # how far the suggested class's score is ahead of the next
    models: Sequence[tuple[Ints | None, PoolModel]] = ()  # each with the rows that it spoke for; None for all
    blind_margins: Floats | None = None  # from a model that has not seen the random sample

    def name(self, row: int) -> str:
        return "" if self.labels[row] == UNLABELLED else self.classes[int(self.labels[row])]

    def among(self, classes: Sequence[str]) -> Ints:
        """The labels under a later list of classes."""
        return renumbered(self.labels, self.classes, classes)

    def model_for(self, row: int) -> Model:
        return next(model for rows, model in self.models if rows is None or row in rows).as_model(self.classes)


def _top_two(model: PoolModel, rows: Ints | slice) -> tuple[Ints, Floats]:
    scores = model.scores(rows)
    runner_up, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return model.classes[scores.argmax(axis=1)], best - runner_up


def teach(pool: Pool, sheet: LabelSheet, rows: Ints, progress: Progress) -> PoolModel | None:
    """None until these documents have two classes."""
    labels = sheet.truth[rows]
    return pool.fit(rows, labels, progress) if len(np.unique(labels)) > 1 else None


def _taught_on(pool: Pool, sheet: LabelSheet, rows: Ints, progress: Progress) -> Suggestions | None:
    if (model := teach(pool, sheet, rows, progress)) is None:
        return None
    stride = PIECE_CELLS // len(model.classes)
    pieces = [_top_two(model, slice(first, first + stride)) for first in progress.each(range(0, len(sheet), stride))]
    labels, margins = zip(*pieces, strict=True)
    return Suggestions(sheet.classes, np.concatenate(labels), np.concatenate(margins), [(None, model)])


def suggest(pool: Pool, sheet: LabelSheet, progress: Progress) -> Suggestions | None:
    return _taught_on(pool, sheet, sheet.known_rows, progress)


def rank(pool: Pool, sheet: LabelSheet, progress: Progress) -> Suggestions | None:
    """With the margins by which to pick what is useful.

    A queue that knew the sample's labels would not ask about documents like those. Each would then be held out from a
    model that had been taught nothing near it, and the score would come out too low.
    """
    if (said := suggest(pool, sheet, progress.part(0, 0.5))) is None:
        return None
    rows = sheet.known_rows
    later = rows[RANDOM_START:]
    latest_draws = later[sheet.is_chosen(Choice.RANDOM)[later]][::-1]
    hidden = latest_draws[: len(rows) // (USEFUL_PER_RANDOM + 1)]  # any more, and there would be little to pick by
    blind = _taught_on(pool, sheet, rows[~np.isin(rows, hidden)], progress.part(0.5, 1)) if len(hidden) else None
    return replace(said, blind_margins=(blind or said).margins)


def second_opinions(pool: Pool, sheet: LabelSheet, progress: Progress) -> Suggestions:
    """For each labelled training document, from a model that saw neither it nor its group."""
    labels = np.full(len(sheet), UNLABELLED)
    margins = np.full(len(sheet), np.nan)
    rows = np.sort(sheet.known_rows)
    splits = k_folds(truth_targets(sheet), rows, FOLDS, 0) if len(rows) else []
    models = []
    for (kept, held_out), step in zip(splits, progress.steps(len(splits)), strict=True):
        if model := teach(pool, sheet, kept, step):
            labels[held_out], margins[held_out] = _top_two(model, held_out)
            models.append((held_out, model))
    return Suggestions(sheet.classes, labels, margins, models)


def likelihoods(pool: Pool, sheet: LabelSheet, sought: int, progress: Progress) -> Floats | None:
    """A score for every document, higher the more it is like the hits. None until there is a hit and a miss."""
    rows = sheet.known_rows
    is_hit = sheet.truth[rows] == sought
    if is_hit.all() or not is_hit.any():
        return None
    return pool.fit(rows, is_hit.astype(np.int64), progress).scores(slice(None))[:, 1]
