"""What the models make of every document, given the labels so far."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.mapped import release_pages
from ..base.progress import Progress
from ..targets.folds import k_folds
from ..targets.marks import Choice
from ..targets.overlay import truth_targets
from ..targets.sheet import LabelSheet
from ..targets.targets import UNLABELLED
from .chances import Slopes
from .pool import Pool, PoolModel
from .suggestions import Suggestions

PIECE_CELLS = 1 << 22  # of scores, at a time
PIECE_DOCUMENTS = 200_000
FOLDS = 5
RANDOM_START = 10  # labels, before which a model has nothing to say on what is useful
USEFUL_PER_RANDOM = 3
ENOUGH_HELD_OUT = 200  # documents, to learn what a score says of a code's chance


def teach(pool: Pool, sheet: LabelSheet, rows: Ints, progress: Progress) -> PoolModel | None:
    """None until these documents have two classes."""
    labels = sheet.truth[rows]
    return pool.fit(rows, labels, progress, sheet.scheme) if len(np.unique(labels)) > 1 else None


def _taught_on(pool: Pool, sheet: LabelSheet, rows: Ints, progress: Progress) -> Suggestions | None:
    if (model := teach(pool, sheet, rows, progress)) is None:
        return None
    stride = min(PIECE_CELLS // len(model.classes), PIECE_DOCUMENTS)
    pieces = []
    for first in progress.each(range(0, len(sheet), stride)):
        pieces.append(model.verdicts(slice(first, first + stride)))
        release_pages()
    answers, margins = map(np.concatenate, zip(*pieces, strict=True))
    return Suggestions.of(sheet, np.arange(len(sheet)), answers, margins, [(None, model)])


def _held_out_models(pool: Pool, sheet: LabelSheet, progress: Progress) -> Iterator[tuple[Ints, PoolModel]]:
    """Folds of the labelled documents, each with a model that saw neither them nor their groups."""
    rows = np.sort(sheet.known_rows)
    splits = k_folds(truth_targets(sheet), rows, FOLDS, 0) if len(rows) else []
    for (kept, held_out), step in zip(splits, progress.steps(len(splits)), strict=True):
        if model := teach(pool, sheet, kept, step):
            yield held_out, model


def _slopes(sheet: LabelSheet, models: Iterable[tuple[Ints, PoolModel]]) -> Slopes | None:
    """None until there are labels enough to say anything of a chance."""
    if not sheet.scheme.is_several or len(sheet.known_rows) < RANDOM_START:
        return None
    scores: list[Floats] = []
    has_code: list[Array] = []
    for rows, model in models:
        scores.append(model.scores(rows))
        has_code.append(sheet.scheme.answers(sheet.truth[rows]))
        if sum(map(len, scores)) >= ENOUGH_HELD_OUT:
            break
    return Slopes.fit(np.concatenate(scores), np.concatenate(has_code)) if scores else None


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
    blind = _taught_on(pool, sheet, rows[~np.isin(rows, hidden)], progress.part(0.5, 0.8)) if len(hidden) else None
    slopes = _slopes(sheet, _held_out_models(pool, sheet, progress.part(0.8, 1)))
    return replace(said, blind_margins=(blind or said).margins, slopes=slopes)


def _doubts(sheet: LabelSheet, rows: Ints, model: PoolModel) -> Floats:
    """How hard the model contradicts each label: by its worst code, or first by how many steps lie between."""
    truth = sheet.scheme.answers(sheet.truth[rows])
    if sheet.scheme.is_several:
        worst: Floats = (np.where(truth, -1, 1) * model.scores(rows)).max(axis=1)
        return worst
    answers, margins = model.verdicts(rows)
    return np.abs(answers - truth) + margins if sheet.scheme.is_rating else margins


def second_opinions(pool: Pool, sheet: LabelSheet, progress: Progress) -> Suggestions:
    """For each labelled training document, from a model that saw neither it nor its group."""
    if not (models := list(_held_out_models(pool, sheet, progress))):
        nothing = np.full(len(sheet), np.nan)
        return Suggestions(sheet.classes, sheet.outputs, np.full(len(sheet), UNLABELLED), nothing, doubts=nothing)
    parts = [(rows, *model.verdicts(rows), _doubts(sheet, rows, model)) for rows, model in models]
    rows, answers, margins, own_doubts = map(np.concatenate, zip(*parts, strict=True))
    doubts = np.full(len(sheet), np.nan)
    doubts[rows] = own_doubts
    return replace(Suggestions.of(sheet, rows, answers, margins, models), doubts=doubts, slopes=_slopes(sheet, models))


def likelihoods(pool: Pool, sheet: LabelSheet, sought: int, progress: Progress) -> Floats | None:
    """A score for every document, higher the more it is like the hits. None until there is a hit and a miss."""
    rows = sheet.known_rows
    is_hit = sheet.scheme.has(sheet.truth[rows], sought)
    if is_hit.all() or not is_hit.any():
        return None
    return pool.fit(rows, is_hit.astype(np.int64), progress).scores(slice(None))[:, 1]
