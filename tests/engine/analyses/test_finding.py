"""The search for one class: titles, criteria, known papers, and its simulation."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from loglog_gui.engine.analyses.active_learning import simulation
from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.ranking import likelihoods
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.tasks.codebook import Code
from loglog_gui.engine.training.pool import Pool
from tests.labelling_support import give, store_of
from tests.support import dataset_of


def random_texts(count, words, seed=0):
    return [" ".join(f"w{word}" for word in row) for row in np.random.default_rng(seed).zipf(1.3, (count, words)) % 300]


def queue(dataset, store, count):
    scores = likelihoods(Pool.for_finding(dataset, Progress()), store.snapshot, 0, Progress())
    return next_picks(Strategy.LIKELY, store.snapshot, Guidance(likelihoods=scores), count)


def test_a_titles_terms_count_eight_times_and_those_of_one_document_only_in_its_length():
    titles, bodies = random_texts(30, 6), random_texts(30, 150, 1)
    texts = [f"{title}\n\n{body}" for title, body in zip(titles, bodies, strict=True)]
    texts[0], texts[1], titles[1] = titles[0], bodies[1], ""  # no abstract; no title
    counter = CountVectorizer(ngram_range=(1, 2)).fit(texts)
    counts = counter.transform(texts) + 7 * counter.transform(titles)
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray()[:, counts.getnnz(axis=0) > 1]
    X = Pool.for_finding(dataset_of(texts), Progress()).X.toarray()
    assert X.shape == expected.shape
    assert pytest.approx(expected @ expected.T, abs=1e-5) == X @ X.T


def test_the_scores_of_bare_titles_spread_as_widely_as_the_others():
    titles, bodies = random_texts(90, 4), random_texts(90, 150, 1)
    dataset = dataset_of([*titles[:20], *map("\n\n".join, zip(titles[20:], bodies[20:], strict=True))])
    store = store_of(dataset)
    give(store, {row: "no" if row % 2 else "yes" for row in range(20, 80)})
    scores = likelihoods(Pool.for_finding(dataset, Progress()), store.snapshot, 0, Progress())
    assert scores[:20].std() == pytest.approx(scores[20:].std(), rel=1e-3)


def test_criteria_still_count_after_a_hit_that_is_unlike_them():
    dataset = dataset_of([*random_texts(60, 20), "okapi w1", "okapi w2"])
    store = store_of(dataset)
    give(store, {0: "yes", 1: "no", 2: "no"})
    assert not {60, 61} & {pick.row for pick in queue(dataset, store, 2)}
    store.apply(store.defining((Code("yes", "an okapi"),)))
    assert set(queue(dataset, store, 2)) == {(60, Strategy.LIKELY), (61, Strategy.LIKELY)}


@pytest.mark.parametrize("labels", [{}, {0: "yes", 1: "no"}])
def test_a_known_paper_comes_first_as_one_that_was_picked_by_hand(labels):
    paper = f"Stripes of the plains zebra: a field trial.\n\n{random_texts(1, 300)[0]}"
    dataset = dataset_of([*random_texts(60, 20), paper, "Plains zebra", "A field trial of zebra stripes and plains"])
    store = store_of(dataset)
    store.apply(store.defining((Code("yes", "Caro (2019) Stripes of the Plains Zebra – a field trial"),)))
    give(store, labels)
    first, *others = queue(dataset, store, 3)
    assert first == (60, Strategy.SEARCH)
    assert set(others) == {(61, Strategy.LIKELY), (62, Strategy.LIKELY)}


def test_a_long_simulation_trains_ever_less_often_and_reads_in_the_queues_order(monkeypatch):
    labels = ["miss" if row % 7 else "hit" for row in range(400)]
    batches = []

    def watched(*arguments):
        batches.append(next_picks(*arguments))
        return batches[-1]

    monkeypatch.setattr(simulation, "next_picks", watched)
    monkeypatch.setattr(simulation, "READ_PER_BATCH", 20)
    settings = simulation.SimulationSettings(budget=200, batch=5)
    found = simulation.simulate_finding(dataset_of(random_texts(400, 20), labels), "hit", settings, Progress())
    assert list(map(len, batches)) == [*[5] * 8, 10, 10, 15, 15, 20, 25, 30, 33]
    read = ["hit", "miss", *(labels[row] for batch in batches for row, _ in batch)]
    assert [point.read for point in found.curve if read[point.read - 1] == "hit"] == [
        place for place, label in enumerate(read, 1) if label == "hit"
    ]
