import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from loglog_gui.engine.analyses.active_learning.agreement import agreement
from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.ranking import likelihoods, rank, second_opinions
from loglog_gui.engine.analyses.active_learning.scoring import cv_score
from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.training.pool import Pool
from tests.labelling_support import give, pile, store_of
from tests.support import dataset_of


@pytest.fixture(scope="module")
def topics():
    dataset, truth = pile(80)
    return dataset, truth, Pool.for_labelling(dataset, Progress())


def labelled(topics, count):
    dataset, truth, pool = topics
    store, picks = store_of(dataset), []
    for _ in range(count):
        guidance = Guidance(rank(pool, store.snapshot, Progress()))
        [pick] = next_picks(Strategy.USEFUL, store.snapshot, guidance, 1)
        give(store, {pick.row: truth[pick.row]}, pick.chosen)
        picks.append((pick, guidance.suggestions))
    return store, picks


def test_the_default_queue_starts_at_random_then_asks_the_least_sure_with_one_in_four_drawn(topics):
    store, picks = labelled(topics, 80)
    drawn = [pick.row for pick, _ in picks if pick.chosen is Strategy.RANDOM]
    assert [pick.chosen for pick, _ in picks[:11]] == [Strategy.RANDOM] * 10 + [Strategy.USEFUL]
    assert drawn == store.snapshot.draws[:20].tolist()
    assert sorted(drawn) == np.flatnonzero(store.snapshot.in_sample).tolist()
    candidates = set(store.snapshot.draws[60:].tolist())
    for pick, said in picks:
        if pick.chosen is Strategy.USEFUL:
            assert said.margins[pick.row] == min(said.margins[row] for row in candidates)
        candidates.discard(pick.row)


def test_the_default_queue_reaches_every_document_once_and_never_a_test_one():
    dataset = dataset_of([f"word{row % 3} other{row % 7}" for row in range(40)], tests=range(35, 40))
    pool, store, seen = Pool.for_labelling(dataset, Progress()), store_of(dataset), []
    while picks := next_picks(Strategy.USEFUL, store.snapshot, Guidance(rank(pool, store.snapshot, Progress())), 4):
        for row, chosen in picks:
            give(store, {row: str(row % 3)}, chosen)
            seen.append(row)
    assert sorted(seen) == list(range(35))


def test_the_evidence_is_for_the_suggestion(topics):
    dataset, _, pool = topics
    said = rank(pool, labelled(topics, 30)[0].snapshot, Progress())
    evidence = explain(said.model_for(7), dataset.corpus.documents.text(7))
    assert evidence.model.classes[evidence.label] == said.name(7)
    assert evidence.lead == pytest.approx(said.confidence[7], abs=1e-4)


def test_the_likely_queue_brings_hits_once_it_has_a_hit_and_a_miss(topics):
    dataset, truth, _ = topics
    store, pool = store_of(dataset), Pool.for_finding(dataset, Progress())
    give(store, dict.fromkeys(range(6), "farm"))
    assert likelihoods(pool, store.snapshot, 0, Progress()) is None
    assert next_picks(Strategy.LIKELY, store.snapshot, Guidance(), 1)[0].chosen is Strategy.RANDOM
    give(store, {row: truth[row] for row in range(80, 240, 10)})
    picks = next_picks(
        Strategy.LIKELY, store.snapshot, Guidance(likelihoods=likelihoods(pool, store.snapshot, 0, Progress())), 10
    )
    assert [truth[pick.row] for pick in picks].count("farm") >= 8


def test_planted_mistakes_head_the_doubted_queue_and_leave_it_once_looked_at():
    texts = [f"{'wheat barley' if row % 2 else 'ship sail'} filler{row % 9} own{row}" for row in range(60)]
    labels = [("sea", "farm")[(row + (row in (7, 20))) % 2] for row in range(60)]
    dataset = dataset_of(texts, labels)
    store = store_of(dataset)
    guidance = Guidance(opinions=second_opinions(Pool.for_labelling(dataset, Progress()), store.snapshot, Progress()))
    assert {pick.row for pick in next_picks(Strategy.DOUBTED, store.snapshot, guidance, 2)} == {7, 20}
    give(store, {7: labels[7]}, Strategy.DOUBTED)
    assert 7 not in [pick.row for pick in next_picks(Strategy.DOUBTED, store.snapshot, guidance, 60)]


def test_only_random_draws_score_the_model(topics):
    dataset, truth, pool = topics
    store = store_of(dataset)
    give(store, {row: truth[row] for row in store.snapshot.draws[100:].tolist()}, Strategy.USEFUL)
    assert cv_score(pool, store.snapshot, Progress()) is None
    give(store, {row: truth[row] for row in store.snapshot.draws[:20].tolist()}, Strategy.RANDOM)
    before = cv_score(pool, store.snapshot, Progress())
    store.apply(store.accepting(dict.fromkeys(store.snapshot.draws[20:100].tolist(), "sea")))
    after = cv_score(pool, store.snapshot, Progress())
    assert (before.sample, before.labels) == (20, 160)
    assert after.curve == before.curve
    assert before.curve[160] == before.metrics.accuracy


def test_kappa_is_scikit_learns_and_settling_a_disagreement_does_not_raise_it():
    rng = np.random.default_rng(0)
    first = rng.choice(["a", "b", "c"], 60).tolist()
    second = [name if rng.random() < 0.7 else "b" for name in first[:50]]
    store = store_of(dataset_of([f"text {row}" for row in range(60)], first[:30] + [""] * 30))
    give(store, {row: first[row] for row in range(30, 60)})
    store.apply(store.importing({"Bo": dict(enumerate(second))}))
    disputed = [row for row in range(50) if first[row] != second[row]]
    assert [pick.row for pick in next_picks(Strategy.DISPUTED, store.snapshot, Guidance(), 60)] == disputed
    give(store, {row: second[row] for row in disputed[1:]}, Strategy.DISPUTED)
    store.apply(store.importing({"Bo": dict(enumerate(second))}))
    found = agreement(store.snapshot)
    assert (found.documents, found.unsettled) == (50, 1)
    assert found.whole.kappas[0].value == pytest.approx(cohen_kappa_score(first[:50], second))


def test_what_is_picked_as_useful_does_not_depend_on_the_labels_of_later_random_draws(topics):
    store, picks = labelled(topics, 80)
    before = rank(topics[2], store.snapshot, Progress())
    give(store, {pick.row: "sea" for pick, _ in picks[10:] if pick.chosen is Strategy.RANDOM})
    after = rank(topics[2], store.snapshot, Progress())
    assert np.array_equal(after.margins, before.margins)
    assert not np.array_equal(after.confidence, before.confidence)
