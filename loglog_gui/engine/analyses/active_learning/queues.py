"""Which documents to show next. The window and the simulation both ask here."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...corpus.shaping.targets import UNLABELLED
from ...labels.annotations import Strategy
from ...labels.snapshot import LabelSnapshot
from ...tasks.task import Task
from .ranking import RANDOM_START, USEFUL_PER_RANDOM, can_wait
from .seeking import NAMED
from .suggestions import Suggestions

TITLES = {
    Strategy.USEFUL: "Most useful next",
    Strategy.RANDOM: "Random",
    Strategy.LIKELY: "Most likely of one class",
    Strategy.SEARCH: "Search hits",
    Strategy.DOUBTED: "Probably mislabelled",
    Strategy.DISPUTED: "Disagreements",
    Strategy.AGAIN: "Again, for new codes",
}


def title_of(queue: Strategy, task: Task) -> str:
    return task.words.likely if queue is Strategy.LIKELY else TITLES[queue]


class Pick(NamedTuple):
    row: int
    chosen: Strategy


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


def _is_open(snapshot: LabelSnapshot) -> Bools:
    targets = snapshot.corpus.targets
    return ~(snapshot.is_known | snapshot.is_skipped | targets.is_test | targets.is_blank)


def _random(snapshot: LabelSnapshot, count: int) -> Ints:
    return snapshot.draws[_is_open(snapshot)[snapshot.draws]][:count]


def _useful(snapshot: LabelSnapshot, suggestions: Suggestions, count: int) -> list[int]:
    """Likely examples of the codes that have few, and then the least sure.

    What definitions alone are least sure of is mostly what says nothing. So the first few are taken by chance, from the
    end of the random order that the sample will reach last.
    """
    is_open = _is_open(snapshot) & snapshot.wants_label
    if len(snapshot.known_rows) < RANDOM_START:
        rows = snapshot.draws[is_open[snapshot.draws]][::-1][:count]
    else:
        margins = suggestions.margins
        rows = _first(np.flatnonzero(is_open), margins + np.where(can_wait(snapshot), margins.max() + 1, 0), count)
    return [*(row for row in suggestions.wanted if is_open[row]), *rows.tolist()]


def _mixed(snapshot: LabelSnapshot, suggestions: Suggestions | None, count: int) -> list[Pick]:
    """One in four is drawn at random, to score the model. With a codebook that is the last of the four."""
    draws = _random(snapshot, count).tolist()
    if suggestions is None or (len(snapshot.known_rows) < RANDOM_START and not snapshot.is_guided):
        return [Pick(row, Strategy.RANDOM) for row in draws]
    waiting = {Strategy.RANDOM: draws, Strategy.USEFUL: _useful(snapshot, suggestions, 2 * count)}
    given = {choice: int(np.count_nonzero(snapshot.is_chosen(choice))) for choice in waiting}
    picks: dict[int, Strategy] = {}
    while len(picks) < count and waiting[Strategy.USEFUL]:
        is_due = USEFUL_PER_RANDOM * (given[Strategy.RANDOM] + snapshot.is_guided) <= given[Strategy.USEFUL]
        choice = Strategy.RANDOM if is_due and waiting[Strategy.RANDOM] else Strategy.USEFUL
        if (row := waiting[choice].pop(0)) not in picks:
            picks[row] = choice
            given[choice] += 1
    return [Pick(*pick) for pick in picks.items()]


def doubted_rows(snapshot: LabelSnapshot, opinions: Suggestions) -> Ints:
    """Those that a model which never saw them puts in another class, and nobody has looked at again."""
    return np.flatnonzero(
        _differs(snapshot, opinions.among(opinions.classes_beside(snapshot)))
        & ~snapshot.is_reviewed
        & ~snapshot.is_skipped
    )


def disputed_rows(snapshot: LabelSnapshot) -> Ints:
    """The widest gaps come first."""
    gaps = np.full(len(snapshot), -1.0)
    for labels in snapshot.others.values():
        rows = np.flatnonzero(_differs(snapshot, labels) & ~snapshot.is_reviewed & ~snapshot.is_skipped)
        ours, theirs = (snapshot.scheme.answers(each[rows]) for each in (snapshot.y_true, labels))
        gaps[rows] = np.maximum(gaps[rows], snapshot.task.distances(snapshot.scheme, ours, theirs))
    rows = np.flatnonzero(gaps >= 0)
    return rows[np.argsort(-gaps[rows], kind="stable")]


def _differs(snapshot: LabelSnapshot, others: Ints) -> Bools:
    result: Bools = snapshot.is_known & (others != UNLABELLED) & (others != snapshot.y_true)
    return result


def next_picks(queue: Strategy, snapshot: LabelSnapshot, guidance: Guidance, count: int) -> list[Pick]:
    """Fewer than `count` when the queue runs out. One that needs a model draws at random until it has one."""
    rows: Ints = np.empty(0, np.int64)
    match queue:
        case Strategy.USEFUL:
            return _mixed(snapshot, guidance.suggestions, count)
        case Strategy.LIKELY if guidance.likelihoods is not None:
            rows = _first(np.flatnonzero(_is_open(snapshot)), -guidance.likelihoods, count)
            is_named = guidance.likelihoods == NAMED  # the user picked those, so they are no evidence for stopping
            return [Pick(row, Strategy.SEARCH if is_named[row] else queue) for row in rows.tolist()]
        case Strategy.RANDOM | Strategy.LIKELY:
            queue = Strategy.RANDOM
            rows = _random(snapshot, count)
        case Strategy.SEARCH if guidance.hits is not None:
            rows = guidance.hits[_is_open(snapshot)[guidance.hits]][:count]
        case Strategy.DOUBTED if guidance.opinions:
            rows = _first(doubted_rows(snapshot, guidance.opinions), guidance.opinions.margins, count)
        case Strategy.AGAIN:
            rows = snapshot.to_read_again[~snapshot.is_skipped[snapshot.to_read_again]][:count]
        case Strategy.DISPUTED:
            rows = disputed_rows(snapshot)[:count]
    return [Pick(row, queue) for row in rows.tolist()]
