from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np
import pytest

from loglog_gui.engine.analyses.active_learning.stopping import Screening, least_missed, ruled_out_after, search_for
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.store import LabelStore
from tests.labelling_support import give, store_of
from tests.support import dataset_of


def reading(is_hit, documents, recall=0.95, set_aside=0):
    return Screening(np.array(is_hit, bool), np.ones(len(is_hit), bool), documents, recall, set_aside)


@pytest.mark.parametrize("recall", [0.8, 0.95, 0.99])
def test_the_least_number_missed_is_the_first_that_falls_short(recall):
    for hits in range(250):
        short = (m for m in range(1, 999) if Fraction(hits, hits + m) < Fraction(str(recall)))
        assert least_missed(hits, recall) == next(short)


def worth(total, is_hit, documents):
    """Each bet on its own, in fractions, as a ratio of the martingale C(K, d) / C(U, d) to its value when placed."""
    usual = total // 20 + 1
    sizes = {min(max(round(usual * 1.25**step), 1), total) for step in range(-14, 15)}
    weights = {d: 1 if d == usual else Fraction(3, 1000) if d < usual else Fraction(12 * usual, 100 * d) for d in sizes}
    placed = [0, *(np.flatnonzero(is_hit) + 1).tolist()]
    left, unread, found = total - sum(is_hit), documents - len(is_hit), 0
    for d, weight in weights.items():
        odds = Fraction(2 * d, 5)
        for hits, read in enumerate(placed[: total - d + 1]):
            share = (odds / (1 + odds)) ** (total - hits - d) / (1 + odds if hits else 1)
            growth = Fraction(comb(left, d) * comb(documents - read, d), comb(unread, d) * comb(total - hits, d))
            found += weight * share * growth
    return found / sum(weights.values())


@pytest.mark.parametrize("total", [13, 15, 22, 41, 70])
def test_a_number_of_hits_is_ruled_out_when_the_bets_against_it_are_first_worth_twenty(total):
    is_hit = np.isin(np.arange(600), [0, 1, 2, 4, 5, 9, 11, 20, 33, 60, 90, 170]).tolist()
    expected = next(n for n in range(600) if worth(total, is_hit[:n], 600) >= 20)
    for read in (171, 600):  # foreseen, and then seen
        search = reading(is_hit[:read], 600)
        assert ruled_out_after(np.array([total]), search.is_hit, search.is_fair, 600).tolist() == [expected]


@pytest.mark.parametrize("set_aside", [0, 1])
@pytest.mark.parametrize(("hits", "documents"), [(1, 200), (45, 1700), (700, 2000)])
def test_each_step_takes_just_the_misses_that_were_foreseen(hits, documents, set_aside):
    search = reading([True] * hits, documents, 0.95, set_aside)
    if hits < 19 * set_aside:
        assert (search.to_go, search.may_stop) == (None, False)
        return
    for recall, misses in (search.next_step, (0.95, search.to_go)):
        before, then = (
            reading([True] * hits + [False] * n, documents, recall, set_aside) for n in (misses - 1, misses)
        )
        assert before.vouched < recall <= then.vouched
        assert (before.may_stop, before.to_go, then.may_stop) == (False, 1, True)
        assert search.vouched_after(np.array([hits + misses])) == then.vouched


def test_a_claim_that_later_hits_disprove_is_withdrawn():
    lull = [True] * 40 + [False] * 800
    assert reading(lull, 1000).may_stop
    assert reading(lull + [True] * 10, 1000).vouched < 0.5


@pytest.mark.parametrize(("documents", "hits"), [(60, 1), (45, 2), (24, 3), (13, 6)])
@pytest.mark.slow
def test_over_every_order_of_a_small_pile_a_claim_is_ever_wrong_at_most_once_in_twenty(documents, hits):
    wrong = 0
    for places in combinations(range(documents), hits):
        is_hit = np.isin(np.arange(documents), places)
        wrong += any(reading(is_hit[:place], documents).most < hits for place in places)
    assert 0 < wrong / comb(documents, hits) <= 0.05


def test_only_misses_from_this_search_or_random_draws_are_evidence():
    store = store_of(dataset_of([f"text {row}" for row in range(100)], ["no"] * 20 + [""] * 80))
    give(store, {20: "yes"}, Strategy.SEARCH)
    give(store, {21: "no", 22: "no"}, Strategy.LIKELY, "yes")
    give(store, {23: "no"}, Strategy.RANDOM)
    give(store, {24: "no"}, Strategy.LIKELY, "no")
    give(store, {25: "no"}, Strategy.USEFUL)
    store.apply(store.accepting({26: "no"}))
    store.apply(store.skipping([27]))
    search = search_for(store.snapshot, store.snapshot.classes.index("yes"), 0.95)
    assert (search.hits, search.is_fair.sum(), search.unread, search.set_aside) == (1, 3, 74, 1)


def test_misses_from_before_documents_were_added_vouch_for_nothing():
    texts = [f"text {row}" for row in range(460)]
    store = store_of(dataset_of(texts[:400], [""] * 400))
    give(store, dict.fromkeys(range(60), "yes"), Strategy.LIKELY, "yes")
    give(store, dict.fromkeys(range(60, 390), "no"), Strategy.LIKELY, "yes")
    assert search_for(store.snapshot, 0, 0.95).may_stop
    later = LabelStore(store.log, dataset_of(texts, [""] * 460).corpus, Progress())
    assert search_for(later.snapshot, 0, 0.95).vouched == 60 / (60 + 70)
