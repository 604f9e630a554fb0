"""The Label page, the Models page, shares and exports have one model for the same labels."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

import loglog_gui
from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.ranking import rank, suggest
from loglog_gui.engine.analyses.active_learning.use_case import labelling_model
from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.svm import Svm
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.overlay import labelled_corpus
from loglog_gui.engine.tasks.rules import CERTAIN
from loglog_gui.engine.training.examples import Examples
from loglog_gui.engine.training.fitting import fit, scores_of
from loglog_gui.engine.training.pool import Pool, page_classifier
from loglog_gui.engine.training.reductions import fit_task
from loglog_gui.engine.workflow.export import export_model
from loglog_gui.engine.workflow.of_project import export_labels
from tests.labelling_support import give, pile, store_of, with_task
from tests.support import dataset_of
from tests.task_support import COLUMNS, review_rows


@pytest.mark.parametrize("balance", [False, True])
def test_each_code_is_fitted_against_its_absence(balance):
    unlabelled, topics = pile(20)
    labels = np.unique(topics, return_inverse=True)[1]
    sets = np.array(["a; all", "a; all; b", "all"])[labels].tolist()
    dataset = dataset_of(list(unlabelled.corpus.documents.texts), [*sets[:-1], "all; unused"], task="several")
    rows, learner = np.arange(0, len(labels), 2), Svm(balance=balance)
    examples = Examples.of(dataset, learner, rows, 0, Progress())
    [fitted] = fit_task(learner, examples, Progress(), outputs=np.arange(4))
    scores, X = examples.scores(fitted, rows, Progress()), examples.features("tfidf", Progress()).X.toarray()
    for code, has in ((0, labels < 2), (2, labels == 1)):
        theirs = LinearSVC(class_weight="balanced" if balance else None, tol=1e-8).fit(X, has[rows])
        np.testing.assert_allclose(scores[:, code] / 2, theirs.decision_function(X), atol=0.03)
    assert (scores[:, [1, 3]] == [CERTAIN, -CERTAIN]).all()


def test_calibration_does_not_undo_the_balance_of_codes():
    rows = review_rows(300)
    dataset = dataset_of([row["text"] for row in rows], [row["some_codes"] for row in rows], task="several")
    learner, every = Svm(balance=True, C=0.01), np.arange(300)
    [raw] = fit_task(learner, Examples.of(dataset, learner, every[:80], 0, Progress()), Progress())
    fitted = fit(dataset, learner, every[:80], 0, Progress())
    given = fitted.decision.decide(scores_of(fitted, dataset, every, Progress()))
    assert np.array_equal(given, scores_of(raw, dataset, every, Progress()) > 0)


def assert_one_model(texts, truth, kind, labels, folder):
    dataset = with_task(dataset_of(texts), kind)
    store, pool, said = store_of(dataset), Pool.for_labelling(dataset, Progress()), None
    for _ in range(3):
        for row, chosen in next_picks(Strategy.USEFUL, store.snapshot, Guidance(said), labels // 3):
            give(store, {row: truth[row]}, chosen)
        said = rank(pool, store.snapshot, Progress())
    snapshot, every = store.snapshot, np.arange(len(texts))
    suggested = [said.name(row) for row in every]
    assert len(set(suggested)) > 2

    export_model(labelling_model(dataset, pool, snapshot, Progress()), "loglog", folder / "page.loglog", Progress())
    model = loglog_gui.load_model(folder / "page.loglog")
    assert [label or "" for label in model.predict(texts)] == suggested
    assert np.where([*map(bool, suggested)], model.confidences(texts), np.nan) == pytest.approx(
        suggest(pool, snapshot, Progress()).confidence, abs=1e-4, nan_ok=True
    )

    export_labels(lambda progress: pool, snapshot, {}, folder / "labels.csv", Progress())
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = list(csv.DictReader(file))
    unread = np.flatnonzero(~snapshot.is_known).tolist()
    for column in ("final_label", "model_label"):
        assert [exported[row][column] for row in unread] == [suggested[row] for row in unread]

    whole = replace(dataset, corpus=labelled_corpus(snapshot))
    classifier = page_classifier(None, snapshot.task)
    of_models_page = fit(whole, classifier, np.sort(snapshot.known_rows), 0, Progress())
    own = pool.scores(said.fits[0][1], slice(None))
    # The Models page makes the features anew in each inner fold, so only its slopes and intercepts may differ.
    for ours, theirs in zip(own.T, scores_of(of_models_page, whole, every, Progress()).T, strict=True):
        assert np.ptp(ours) == np.ptp(theirs) == 0 or np.corrcoef(ours, theirs)[0, 1] > 0.999

    assert explain(said.model_for(unread[0]), texts[unread[0]]).answer == suggested[unread[0]]


@pytest.mark.parametrize("column", COLUMNS)
def test_the_suggestions_the_exports_and_the_models_page_agree(column, tmp_path):
    rows = review_rows(300)
    assert_one_model([row["text"] for row in rows], [row[column] for row in rows], COLUMNS[column], 90, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind"), [("restaurants", "several"), ("ratings", "rating"), ("airline_tweets", "classes")]
)
def test_they_agree_on_every_row_of_real_corpora(corpora, name, kind, tmp_path):
    corpus = loglog_gui.load_corpus(corpora(name) / "train.csv", task=kind)
    assert_one_model(list(corpus.texts()), corpus.labels, kind, 300, tmp_path)
