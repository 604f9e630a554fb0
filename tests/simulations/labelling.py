"""The Label page's score, its verdict on more labels, and its stopping rule."""

from dataclasses import replace
from functools import cache, partial
from itertools import compress

import numpy as np

from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.ranking import rank
from loglog_gui.engine.analyses.active_learning.scoring import cv_score
from loglog_gui.engine.analyses.active_learning.stopping import Screening, grid, ruled_out_after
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


def claims_too_much(documents, hits, lift, skipped, rng):
    """At any moment at all. A hit is `lift` times as likely to come next as a miss: 1 is the worst case.

    The reviewer starts from two known hits, and skips that share of the others.
    """
    is_hit = np.arange(documents - 2) < hits - 2
    is_hit = is_hit[np.argsort(rng.exponential(size=len(is_hit)) / np.where(is_hit, lift, 1))]
    is_skipped = is_hit & (rng.random(len(is_hit)) < skipped)
    is_hit = np.append([True, True], is_hit[~is_skipped])
    is_fair = np.arange(len(is_hit)) >= 2
    # A claim is at its most flattering just before a hit, and cannot be wrong until the true number is ruled out.
    totals = grid(documents)
    [first] = ruled_out_after(totals[totals <= is_hit.sum()][-1:], is_hit, is_fair, documents)
    places = [place for place in np.flatnonzero(is_hit) if place >= first]
    searches = (Screening(is_hit[:n], is_fair[:n], documents, 0.95, int(is_skipped.sum())) for n in places)
    return {"ever claimed too much": any(search.vouched > search.hits / hits for search in searches)}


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
    return Case(situation, partial(claims_too_much, *arguments), quick=150, full=4000, most_errors=0.09)


def afternoon(situation, *arguments, kind=CLASSES):
    return Case(situation, partial(an_afternoon, *arguments, kind), quick=15, full=200, most_errors=0.12)


CASES = [
    searching("5 hits in 300, a useless model", 300, 5, 1, 0),
    searching("45 hits in 2,000, a useless model", 2000, 45, 1, 0),
    searching("600 hits in 2,000, a useless model", 2000, 600, 1, 0),
    searching("150 hits in 300, a useless model, a tenth of the hits skipped", 300, 150, 1, 0.1),
    searching("100 hits in 2,000, a weak model", 2000, 100, 2, 0),
    afternoon("40 labels among 300 passages", 300, 40, as_given),
    afternoon("200 labels among 300 passages", 300, 200, as_given),
    replace(afternoon("100 labels among 750 passages, one class rare", 750, 100, one_era), most_withheld=0.1),
    afternoon("100 labels among 750 passages, nothing to learn", 750, 100, shuffled),
    afternoon("60 sets of four codes among 300 passages, one code rare", 300, 60, codes, kind=SEVERAL),
    afternoon("60 ratings among 300 passages, mostly the top one", 300, 60, stars, kind=RATING),
]
