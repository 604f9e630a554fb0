from fractions import Fraction
from itertools import combinations
from math import comb

import mpmath
import numpy as np
import pytest

from loglog_gui.engine.analyses.active_learning.stopping import assess, least_missed, search_for
from loglog_gui.engine.labels.annotations import Strategy
from tests.labelling_support import give, store_of
from tests.support import dataset_of


def reading(is_hit, documents, recall=0.95):
    return assess(np.array(is_hit, bool), np.ones(len(is_hit), bool), documents, recall)


@pytest.mark.parametrize("recall", [0.8, 0.95, 0.99])
def test_the_least_number_missed_is_the_first_that_falls_short(recall):
    for hits in range(250):
        short = (m for m in range(1, 999) if Fraction(hits, hits + m) < Fraction(str(recall)))
        assert least_missed(hits, recall) == next(short)


@pytest.mark.parametrize(("hits", "missed", "documents"), [(1, 1, 200), (45, 3, 1700), (101, 6, 2000), (400, 22, 900)])
def test_the_run_needed_is_the_shortest_that_is_unlikely_enough(hits, missed, documents):
    q = mpmath.findroot(lambda q: q**missed - (1 - q) / 20, (0, 1), solver="bisect")
    unread = documents - hits
    needed = next(n for n in range(unread) if comb(unread - missed, n) / mpmath.mpf(comb(unread, n)) <= q**missed)
    assert reading([True] * hits, documents).to_go == needed
    assert reading([True] * hits + [False] * (needed - 1), documents).to_go == 1
    assert reading([True] * hits + [False] * needed, documents).may_stop


@pytest.mark.parametrize(("documents", "hits", "recall"), [(45, 2, 0.95), (30, 3, 0.7), (16, 5, 0.5)])
@pytest.mark.slow
def test_over_every_order_of_a_small_pile_the_promise_is_broken_at_most_once_in_twenty(documents, hits, recall):
    broken = 0
    for places in combinations(range(documents), hits):
        is_hit = np.isin(np.arange(documents), places)
        short = [place for found, place in enumerate(places) if found < recall * hits]
        broken += any(reading(is_hit[:place], documents, recall).may_stop for place in short)
    assert 0 < broken / comb(documents, hits) <= 0.05


def test_only_misses_from_this_search_or_random_draws_count_towards_the_run():
    store = store_of(dataset_of([f"text {row}" for row in range(100)], ["no"] * 20 + [""] * 80))
    give(store, {20: "yes"}, Strategy.SEARCH)
    give(store, {21: "no", 22: "no"}, Strategy.LIKELY, "yes")
    give(store, {23: "no"}, Strategy.RANDOM)
    give(store, {24: "no"}, Strategy.LIKELY, "no")
    give(store, {25: "no"}, Strategy.USEFUL)
    store.apply(store.accepting({26: "no"}))
    search = search_for(store.snapshot, store.snapshot.classes.index("yes"), 0.95)
    assert (search.hits, search.run, search.unread) == (1, 3, 74)
