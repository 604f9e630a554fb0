"""The Label page's score, its verdict on more labels, and its stopping rule."""

from dataclasses import replace
from functools import cache, partial
from itertools import compress

import numpy as np

from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.ranking import rank
from loglog_gui.engine.analyses.active_learning.scoring import cv_score
from loglog_gui.engine.analyses.active_learning.stopping import assess
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.overlay import labelled_targets
from loglog_gui.engine.stats.measures import MEASURES
from loglog_gui.engine.tasks.names import CLASSES, RATING, SEVERAL, codes_in, label_for
from loglog_gui.engine.tasks.rules import named
from loglog_gui.engine.training.pool import Pool
from tests.labelling_support import give, store_of, with_task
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
    return dataset, np.array([corpus.targets.label(row) for row in order]), Pool.for_labelling(dataset, Progress())


def true_score(kind, truth, said):
    if kind == RATING:
        return np.abs(truth.astype(float) - said.astype(float)).mean()
    if kind == CLASSES:
        return np.mean(truth == said)
    pairs = [(set(codes_in(one)), set(codes_in(other))) for one, other in zip(truth, said, strict=True)]
    return sum(2 * len(one & other) for one, other in pairs) / sum(len(one) + len(other) for one, other in pairs)


def an_afternoon(size, labels, relabel, kind, rng):
    """The truth is the score of the final model on documents that it has never met."""
    dataset, truth, pool = pile(size, int(rng.integers(PILES)))
    truth = relabel(truth, rng)
    store = store_of(with_task(dataset, kind), seed=int(rng.integers(2**31)))
    for _ in range(labels // 10):
        picks = next_picks(Strategy.USEFUL, store.snapshot, Guidance(rank(pool, store.snapshot, Progress())), 10)
        for row, chosen in picks:
            give(store, {row: truth[row]}, chosen)
    snapshot, test = store.snapshot, dataset.corpus.targets.test_rows
    if (scored := cv_score(pool, snapshot, Progress())) is None:
        return {MEASURES[snapshot.task.measures[0]].title: None, "Gain from the later half": None}

    def score(rows):
        targets = labelled_targets(snapshot)
        fitted = pool.fit(targets, rows, Progress())
        labels, names = named(
            fitted.rule.decide(pool.scores(fitted, test)), np.take(targets.scheme.outputs, fitted.classes)
        )
        return true_score(kind, truth[test], np.array(names)[labels])

    final = score(snapshot.known_rows)
    gain = final - score(snapshot.known_rows[: labels // 2])
    gain /= -snapshot.scheme.span if kind == RATING else 1
    return {
        MEASURES[snapshot.task.measures[0]].title: not scored.score.low <= final <= scored.score.high,
        "Gain from the later half": not scored.gain.low <= gain <= scored.gain.high,
    }


def codes(truth, rng):
    """One for each of two eras, one that spans both, and a rare one at random."""
    eras = np.unique(truth, return_inverse=True)[1]
    has = np.column_stack([eras == 0, eras == 1, eras < 2, np.ones(len(eras), bool)])
    has &= rng.random(has.shape) < [0.9, 0.9, 0.7, 0.05]
    return np.array([label_for(compress("abcd", row)) for row in has])


def stars(truth, rng):
    """Mostly five."""
    eras = np.unique(truth, return_inverse=True)[1]
    return np.clip(np.rint(rng.normal(np.where(eras, 5, 2.5), 1)), 1, 5).astype(int).astype(str)


def as_given(truth, rng):
    return truth


def one_era(truth, rng):
    return np.where((truth == truth[0]) & (rng.random(len(truth)) < 0.7), "rare", "other")


def shuffled(truth, rng):
    return rng.permutation(truth)


def searching(situation, *arguments):
    return Case(situation, partial(stops_short, *arguments), quick=400, full=2000, most_errors=0.08)


def afternoon(situation, *arguments, kind=CLASSES):
    return Case(situation, partial(an_afternoon, *arguments, kind), quick=15, full=200, most_errors=0.12)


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
    afternoon("60 sets of four codes among 300 passages, one code rare", 300, 60, codes, kind=SEVERAL),
    afternoon("60 ratings among 300 passages, mostly the top one", 300, 60, stars, kind=RATING),
]
