"""Which documents to show next. The window and the simulation both ask here."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...corpus.shaping.targets import UNLABELLED
from ...labels.annotations import Choice
from ...labels.snapshot import LabelSheet
from ...tasks.task import Task
from .ranking import RANDOM_START, USEFUL_PER_RANDOM
from .suggestions import Suggestions

TITLES = {
    Choice.USEFUL: "Most useful next",
    Choice.RANDOM: "Random",
    Choice.LIKELY: "Most likely of one class",
    Choice.SEARCH: "Search hits",
    Choice.DOUBTED: "Probably mislabelled",
    Choice.DISPUTED: "Disagreements",
}


def title_of(queue: Choice, task: Task) -> str:
    return task.words.likely if queue is Choice.LIKELY else TITLES[queue]


class Pick(NamedTuple):
    row: int
    chosen: Choice


@dataclass(frozen=True, eq=False)
class Guidance:
    """What the queues go by. Any of it may be missing, or a few labels old."""

    suggestions: Suggestions | None = None
    likelihoods: Floats | None = None  # of the class sought
    hits: Ints | None = None  # rows that match the search, the best first
    opinions: Suggestions | None = None  # held out


def _first(rows: Ints, keys: Floats, count: int) -> Ints:
    """The few with the lowest keys, without sorting them all."""
    if len(rows) > count:
        rows = rows[keys[rows] <= np.partition(keys[rows], count)[count]]
    return rows[np.argsort(keys[rows], kind="stable")[:count]]


def _is_open(sheet: LabelSheet) -> Bools:
    result: Bools = ~(sheet.is_known | sheet.is_skipped | sheet.corpus.targets.is_test)
    return result


def _random(sheet: LabelSheet, count: int) -> Ints:
    return sheet.draws[_is_open(sheet)[sheet.draws]][:count]


def _least_sure(sheet: LabelSheet, margins: Floats, count: int) -> Ints:
    """The early part of the random order is left for the draws, and a labelled text's copies teach nothing."""
    originals = sheet.corpus.targets.originals
    is_taught = np.zeros(len(sheet), bool)
    is_taught[originals[sheet.is_known]] = True
    can_wait = is_taught[originals]
    can_wait[sheet.draws[: len(sheet.draws) // (USEFUL_PER_RANDOM + 1)]] = True
    keys = margins + np.where(can_wait, margins.max() + 1, 0)
    return _first(np.flatnonzero(_is_open(sheet) & sheet.wants_label), keys, count)


def _mixed(sheet: LabelSheet, margins: Floats | None, count: int) -> list[Pick]:
    """One in four is drawn at random, to score the model."""
    draws = _random(sheet, count).tolist()
    if margins is None or len(sheet.known_rows) < RANDOM_START:
        return [Pick(row, Choice.RANDOM) for row in draws]
    waiting = {Choice.RANDOM: draws, Choice.USEFUL: _least_sure(sheet, margins, 2 * count).tolist()}
    given = {choice: int(np.count_nonzero(sheet.is_chosen(choice))) for choice in waiting}
    picks: dict[int, Choice] = {}
    while len(picks) < count and waiting[Choice.USEFUL]:
        is_due = USEFUL_PER_RANDOM * given[Choice.RANDOM] <= given[Choice.USEFUL]
        choice = Choice.RANDOM if is_due and waiting[Choice.RANDOM] else Choice.USEFUL
        if (row := waiting[choice].pop(0)) not in picks:
            picks[row] = choice
            given[choice] += 1
    return [Pick(*pick) for pick in picks.items()]


def doubted_rows(sheet: LabelSheet, opinions: Suggestions) -> Ints:
    """Those that a model which never saw them puts in another class, and nobody has looked at again."""
    return np.flatnonzero(
        _differs(sheet, opinions.among(opinions.classes_beside(sheet))) & ~sheet.is_reviewed & ~sheet.is_skipped
    )


def disputed_rows(sheet: LabelSheet) -> Ints:
    """The widest gaps come first."""
    rows = np.flatnonzero(_differs(sheet, sheet.second) & ~sheet.is_reviewed & ~sheet.is_skipped)
    ours, theirs = (sheet.scheme.answers(labels[rows]) for labels in (sheet.truth, sheet.second))
    return rows[np.argsort(-sheet.task.distances(sheet.scheme, ours, theirs), kind="stable")]


def _differs(sheet: LabelSheet, others: Ints) -> Bools:
    result: Bools = sheet.is_known & (others != UNLABELLED) & (others != sheet.truth)
    return result


def next_picks(queue: Choice, sheet: LabelSheet, guidance: Guidance, count: int) -> list[Pick]:
    """Fewer than `count` when the queue runs out. One that needs a model draws at random until it has one."""
    rows: Ints = np.empty(0, np.int64)
    match queue:
        case Choice.USEFUL:
            return _mixed(sheet, guidance.suggestions.margins if guidance.suggestions else None, count)
        case Choice.LIKELY if guidance.likelihoods is not None:
            rows = _first(np.flatnonzero(_is_open(sheet)), -guidance.likelihoods, count)
        case Choice.RANDOM | Choice.LIKELY:
            queue = Choice.RANDOM
            rows = _random(sheet, count)
        case Choice.SEARCH if guidance.hits is not None:
            rows = guidance.hits[_is_open(sheet)[guidance.hits]][:count]
        case Choice.DOUBTED if guidance.opinions:
            rows = _first(doubted_rows(sheet, guidance.opinions), guidance.opinions.margins, count)
        case Choice.DISPUTED:
            rows = disputed_rows(sheet)[:count]
    return [Pick(row, queue) for row in rows.tolist()]
