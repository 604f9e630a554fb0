"""What the model makes of every document, given the labels so far."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...base.arrays import Array, Bools, Floats, Ints
from ...base.progress import Progress
from ...classifiers.fitted import Fitted
from ...corpus.shaping.folds import k_folds
from ...corpus.shaping.targets import UNLABELLED, Targets
from ...labels.annotations import Strategy
from ...labels.overlay import guided_targets
from ...labels.snapshot import LabelSnapshot
from ...runtime.mapped import release_pages
from ...tasks.multiclass import Multiclass
from ...tasks.rules import named
from ...training.out_of_fold import FOLDS, Fold
from ...training.pool import FINDER, Pool
from .decisions import hits_among
from .seeking import likely_examples, likeness_to
from .suggestions import Suggestions

PIECE_CELLS = 1 << 22  # of scores, at a time
PIECE_DOCUMENTS = 100_000
RANDOM_START = 10  # labels, before which a model has nothing to say on what is useful
USEFUL_PER_RANDOM = 3
FEWEST_TO_SPREAD = 10  # documents, whose scores have a deviation worth going by
DEFINITION_HITS = 2  # with so many hits, a search trusts them as much as the definition


def _pieces(pool: Pool, targets: Targets, fitted: Fitted, progress: Progress) -> Iterator[Fold]:
    outputs = len(targets.scheme.outputs)
    stride = min(PIECE_CELLS // outputs, PIECE_DOCUMENTS)
    for first in progress.each(range(0, len(targets), stride)):
        scores = fitted.widened(pool.scores(fitted, slice(first, first + stride)), outputs)
        yield Fold(first + np.arange(len(scores)), fitted, scores)
        release_pages()


def _gathered(pool: Pool, targets: Targets, folds: Iterable[Fold], answers: Callable[[Fold], Array]) -> Suggestions:
    labels, confidence, margins = (np.full(len(targets), fill) for fill in (UNLABELLED, np.nan, np.nan))
    names: dict[str, int] = {}
    fits = []
    for fold in folds:
        own, classes = named(fold.predicted, targets.scheme.outputs)
        labels[fold.rows] = np.array([names.setdefault(name, len(names)) for name in classes])[own]
        confidence[fold.rows] = fold.confidence
        margins[fold.rows] = fold.margins(targets.task, answers(fold))
        fits.append((fold.rows, fold.fitted))
    confidence[pool.is_blind] = np.nan
    return Suggestions(pool, targets.scheme.outputs, tuple(names), labels, confidence, margins, fits)


def _suggest(pool: Pool, targets: Targets, rows: Ints, progress: Progress, scaled: bool = False) -> Suggestions | None:
    """None until these documents have two labels, unless there is a codebook."""
    if not (targets.codebook or targets.has_two_labels(rows)):
        return None
    fitted = pool.fit(targets, rows, progress.part(0, 0.5), scaled=scaled)
    pieces = _pieces(pool, targets, fitted, progress.part(0.5, 1))
    return _gathered(pool, targets, pieces, lambda piece: piece.predicted)


def suggest(pool: Pool, snapshot: LabelSnapshot, progress: Progress) -> Suggestions | None:
    return _suggest(pool, guided_targets(snapshot), snapshot.known_rows, progress, scaled=True)


def can_wait(snapshot: LabelSnapshot) -> Bools:
    """The early part of the random order is left for the draws, and a labelled text's copies teach nothing."""
    originals = snapshot.corpus.targets.originals
    is_known = np.zeros(len(snapshot), bool)
    is_known[originals[snapshot.is_known]] = True
    waits: Bools = is_known[originals]
    waits[snapshot.draws[: len(snapshot.draws) // (USEFUL_PER_RANDOM + 1)]] = True
    return waits


def rank(pool: Pool, snapshot: LabelSnapshot, progress: Progress) -> Suggestions | None:
    """With the margins by which to pick what is useful.

    A queue that knew the sample's labels would not ask about documents like those. Each would then be held out from a
    model that had learned nothing near it, and the score would come out too low.
    """
    targets, rows = guided_targets(snapshot), snapshot.known_rows
    if (suggestions := _suggest(pool, targets, rows, progress.part(0, 0.5))) is None:
        return None
    is_drawn = snapshot.is_chosen(Strategy.RANDOM)
    later = (rows[is_drawn[rows]] if targets.codebook else rows)[RANDOM_START:]  # with a codebook, they come apart
    latest_draws = later[is_drawn[later]][::-1]
    hidden = latest_draws[: len(rows) // (USEFUL_PER_RANDOM + 1)]  # any more, and there would be little to pick by
    seen = rows[~np.isin(rows, hidden)]
    blind = _suggest(pool, targets, seen, progress.part(0.5, 1)) if len(hidden) else None
    picker = blind or suggestions
    if not targets.codebook:
        return replace(suggestions, margins=picker.margins)
    is_open = snapshot.wants_label & ~snapshot.is_skipped & ~can_wait(snapshot)
    wanted = likely_examples(pool, targets, picker.fits[0][1], seen, is_open, progress.part(1, 1))
    return replace(suggestions, margins=picker.margins, wanted=wanted)


def second_opinions(pool: Pool, snapshot: LabelSnapshot, progress: Progress, scaled: bool = False) -> Suggestions:
    """For each labelled training document, from a model that saw neither it nor its group."""
    targets, rows = guided_targets(snapshot), np.sort(snapshot.known_rows)
    splits = [
        split for split in k_folds(targets, rows, FOLDS, 0) if targets.codebook or targets.has_two_labels(split[0])
    ]
    folds = pool.out_of_fold(targets, splits, progress, scaled)
    return _gathered(pool, targets, folds, lambda fold: targets.scheme.answers(targets.labels[fold.rows]))


def spread_alike(scores: Floats, is_bare: Bools) -> Floats:
    """Titles alone have few words, so their scores bunch in the middle, and the best would wait behind many misses."""
    bare, others = scores[is_bare], scores[~is_bare]
    if min(len(bare), len(others)) < FEWEST_TO_SPREAD or not 1e-6 < bare.std() < others.std():
        return scores
    return np.where(is_bare, bare.mean() + (scores - bare.mean()) * others.std() / bare.std(), scores)


def likelihoods(pool: Pool, snapshot: LabelSnapshot, sought: int, progress: Progress) -> Floats | None:
    """A score for every document, higher the more it is like the hits.

    Until there is a hit and a miss, the definition stands in for them, and without one the result is None. Afterwards
    it counts for less with each hit.
    """
    is_hit = hits_among(snapshot.y_true, snapshot.scheme, sought).astype(np.int32)
    targets = replace(snapshot.corpus.targets, classes=("miss", "hit"), labels=is_hit, task=Multiclass())
    code, rows = snapshot.code(snapshot.outputs[sought]), snapshot.known_rows
    likeness = likeness_to(pool, code, progress) if code in snapshot.codebook else None
    if not targets.has_two_labels(rows):
        return likeness
    scores = pool.scores(pool.fit(targets, rows, progress, FINDER), slice(None))[:, 1]
    if pool.is_bare is not None:
        scores = spread_alike(scores, pool.is_bare)
    if likeness is None:
        return scores
    spread = float(scores[~snapshot.is_known].std()) if not snapshot.is_known.all() else 0.0
    return scores + (spread or 1.0) * DEFINITION_HITS / int(is_hit[rows].sum()) * likeness
