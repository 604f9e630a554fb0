import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from loglog_gui.engine.analyses.active_learning.agreement import agreement
from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.ranking import likelihoods, rank, second_opinions
from loglog_gui.engine.analyses.active_learning.scoring import standing
from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labels.annotations import Choice
from loglog_gui.engine.training.pool import Pool
from tests.labelling_support import book_of, give, pile
from tests.support import dataset_of


@pytest.fixture(scope="module")
def topics():
    dataset, truth = pile(80)
    return dataset, truth, Pool.for_labelling(dataset, Progress())


def labelled(topics, count):
    dataset, truth, pool = topics
    book, picks = book_of(dataset), []
    for _ in range(count):
        guidance = Guidance(rank(pool, book.sheet, Progress()))
        [pick] = next_picks(Choice.USEFUL, book.sheet, guidance, 1)
        give(book, {pick.row: truth[pick.row]}, pick.chosen)
        picks.append((pick, guidance.suggestions))
    return book, picks


def test_the_default_queue_starts_at_random_then_asks_the_least_sure_with_one_in_four_drawn(topics):
    book, picks = labelled(topics, 80)
    drawn = [pick.row for pick, _ in picks if pick.chosen is Choice.RANDOM]
    assert [pick.chosen for pick, _ in picks[:11]] == [Choice.RANDOM] * 10 + [Choice.USEFUL]
    assert drawn == book.sheet.draws[:20].tolist()
    assert sorted(drawn) == np.flatnonzero(book.sheet.in_sample).tolist()
    candidates = set(book.sheet.draws[60:].tolist())
    for pick, said in picks:
        if pick.chosen is Choice.USEFUL:
            assert said.margins[pick.row] == min(said.margins[row] for row in candidates)
        candidates.discard(pick.row)


def test_the_default_queue_reaches_every_document_once_and_never_a_test_one():
    dataset = dataset_of([f"word{row % 3} other{row % 7}" for row in range(40)], tests=range(35, 40))
    pool, book, seen = Pool.for_labelling(dataset, Progress()), book_of(dataset), []
    while picks := next_picks(Choice.USEFUL, book.sheet, Guidance(rank(pool, book.sheet, Progress())), 4):
        for row, chosen in picks:
            give(book, {row: str(row % 3)}, chosen)
            seen.append(row)
    assert sorted(seen) == list(range(35))


def test_the_evidence_is_for_the_suggestion(topics):
    dataset, _, pool = topics
    said = rank(pool, labelled(topics, 30)[0].sheet, Progress())
    evidence = explain(said.model_for(7), dataset.corpus.documents.text(7))
    assert evidence.model.classes[evidence.label] == said.name(7)
    assert evidence.lead == pytest.approx(said.confidence[7], abs=1e-4)


def test_the_likely_queue_brings_hits_once_it_has_a_hit_and_a_miss(topics):
    dataset, truth, _ = topics
    book, pool = book_of(dataset), Pool.for_finding(dataset, Progress())
    give(book, dict.fromkeys(range(6), "farm"))
    assert likelihoods(pool, book.sheet, 0, Progress()) is None
    assert next_picks(Choice.LIKELY, book.sheet, Guidance(), 1)[0].chosen is Choice.RANDOM
    give(book, {row: truth[row] for row in range(80, 240, 10)})
    picks = next_picks(
        Choice.LIKELY, book.sheet, Guidance(likelihoods=likelihoods(pool, book.sheet, 0, Progress())), 10
    )
    assert [truth[pick.row] for pick in picks].count("farm") >= 8


def test_planted_mistakes_head_the_doubted_queue_and_leave_it_once_looked_at():
    texts = [f"{'wheat barley' if row % 2 else 'ship sail'} filler{row % 9} own{row}" for row in range(60)]
    labels = [("sea", "farm")[(row + (row in (7, 20))) % 2] for row in range(60)]
    dataset = dataset_of(texts, labels)
    book = book_of(dataset)
    guidance = Guidance(opinions=second_opinions(Pool.for_labelling(dataset, Progress()), book.sheet, Progress()))
    assert {pick.row for pick in next_picks(Choice.DOUBTED, book.sheet, guidance, 2)} == {7, 20}
    give(book, {7: labels[7]}, Choice.DOUBTED)
    assert 7 not in [pick.row for pick in next_picks(Choice.DOUBTED, book.sheet, guidance, 60)]


def test_only_random_draws_score_the_model(topics):
    dataset, truth, pool = topics
    book = book_of(dataset)
    give(book, {row: truth[row] for row in book.sheet.draws[100:].tolist()}, Choice.USEFUL)
    assert standing(pool, book.sheet, Progress()) is None
    give(book, {row: truth[row] for row in book.sheet.draws[:20].tolist()}, Choice.RANDOM)
    before = standing(pool, book.sheet, Progress())
    book.apply(book.accepting(dict.fromkeys(book.sheet.draws[20:100].tolist(), "sea")))
    after = standing(pool, book.sheet, Progress())
    assert (before.sample, before.labels) == (20, 160)
    assert after.curve == before.curve
    assert before.curve[160] == before.metrics.accuracy


def test_kappa_is_scikit_learns_and_settling_a_disagreement_does_not_raise_it():
    rng = np.random.default_rng(0)
    first = rng.choice(["a", "b", "c"], 60).tolist()
    second = [name if rng.random() < 0.7 else "b" for name in first[:50]]
    book = book_of(dataset_of([f"text {row}" for row in range(60)], first[:30] + [""] * 30))
    give(book, {row: first[row] for row in range(30, 60)})
    book.apply(book.seconding(dict(enumerate(second))))
    disputed = [row for row in range(50) if first[row] != second[row]]
    assert [pick.row for pick in next_picks(Choice.DISPUTED, book.sheet, Guidance(), 60)] == disputed
    give(book, {row: second[row] for row in disputed[1:]}, Choice.DISPUTED)
    book.apply(book.seconding(dict(enumerate(second))))
    found = agreement(book.sheet)
    assert (found.documents, found.unsettled) == (50, 1)
    assert found.kappa.value == pytest.approx(cohen_kappa_score(first[:50], second))


def test_what_is_picked_as_useful_does_not_depend_on_the_labels_of_later_random_draws(topics):
    book, picks = labelled(topics, 80)
    before = rank(topics[2], book.sheet, Progress())
    give(book, {pick.row: "sea" for pick, _ in picks[10:] if pick.chosen is Choice.RANDOM})
    after = rank(topics[2], book.sheet, Progress())
    assert np.array_equal(after.margins, before.margins)
    assert not np.array_equal(after.confidence, before.confidence)
