"""The Label page's score, its verdict on more labels, and its stopping rule."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labelling.pool import Pool
from loglog_gui.engine.labelling.queues import Guidance, next_picks
from loglog_gui.engine.labelling.ranking import rank, teach
from loglog_gui.engine.labelling.scoring import standing
from loglog_gui.engine.labelling.stopping import assess
from loglog_gui.engine.targets.marks import Choice
from tests.labelling_support import book_of, give
from tests.simulations.case import Case
from tests.simulations.words import sample
from tests.support import dataset_of

PILES = 8  # of each size, since any one may be easier or harder than the rest


def stops_short(documents, hits, recall, lift, rng):
    """A hit is `lift` times as likely to come next as a miss. At 1 the model is useless, which is the worst case."""
    is_hit = np.arange(documents) < hits
    is_hit = is_hit[np.argsort(rng.exponential(size=documents) / np.where(is_hit, lift, 1))]
    short = [place for found, place in enumerate(np.flatnonzero(is_hit)) if found < recall * hits]
    # A run is at its longest just before a hit. Earlier ones, with far more hits left, are never long enough.
    runs = (assess(is_hit[:place], np.ones(place, bool), documents, recall) for place in short[-25:])
    return {"stopped short of the recall": any(run.may_stop for run in runs)}


@cache
def pile(size, seed):
    """Some of the sample's passages without their labels, and the rest as test documents."""
    corpus = sample().corpus
    order = np.random.default_rng(seed).permutation(len(corpus)).tolist()
    dataset = dataset_of([corpus.documents.text(row) for row in order], tests=range(size, len(order)))
    return dataset, np.array([corpus.targets.label(row) for row in order]), Pool.for_teaching(dataset, Progress())


def an_afternoon(size, labels, relabel, rng):
    """The truth is the accuracy of the final model on documents that it has never met."""
    dataset, truth, pool = pile(size, int(rng.integers(PILES)))
    truth = relabel(truth, rng)
    book = book_of(dataset, seed=int(rng.integers(2**31)))
    for _ in range(labels // 10):
        picks = next_picks(Choice.USEFUL, book.sheet, Guidance(rank(pool, book.sheet, Progress())), 10)
        for row, chosen in picks:
            give(book, {row: truth[row]}, chosen)
    sheet, test = book.sheet, dataset.corpus.targets.test_rows
    if (scored := standing(pool, sheet, Progress())) is None:
        return {"Accuracy": None, "Gain from the later half": None}

    def accuracy(rows):
        model = teach(pool, sheet, rows, Progress())
        return np.mean(np.array(sheet.classes)[model.predict(test) if model else sheet.truth[rows[0]]] == truth[test])

    final = accuracy(sheet.known_rows)
    gain = final - accuracy(sheet.known_rows[: labels // 2])
    return {
        "Accuracy": not scored.metrics.accuracy.low <= final <= scored.metrics.accuracy.high,
        "Gain from the later half": not scored.gain.low <= gain <= scored.gain.high,
    }


def as_given(truth, rng):
    return truth


def one_era(truth, rng):
    return np.where((truth == truth[0]) & (rng.random(len(truth)) < 0.7), "rare", "other")


def shuffled(truth, rng):
    return rng.permutation(truth)


def searching(situation, *arguments):
    return Case(situation, partial(stops_short, *arguments), quick=400, full=2000, most_errors=0.08)


def afternoon(situation, *arguments):
    return Case(situation, partial(an_afternoon, *arguments), quick=15, full=200, most_errors=0.14)


CASES = [
    searching("5 hits in 300, a useless model", 300, 5, 0.95, 1),
    searching("45 hits in 2,000, a useless model", 2000, 45, 0.95, 1),
    searching("400 hits in 2,000, a useless model", 2000, 400, 0.95, 1),
    searching("150 hits in 300, a useless model, 80% recall wanted", 300, 150, 0.8, 1),
    searching("100 hits in 2,000, a weak model", 2000, 100, 0.95, 2),
    afternoon("40 labels among 300 passages", 300, 40, as_given),
    afternoon("200 labels among 300 passages", 300, 200, as_given),
    replace(afternoon("100 labels among 750 passages, one class rare", 750, 100, one_era), most_withheld=0.1),
    afternoon("100 labels among 750 passages, nothing to learn", 750, 100, shuffled),
]
