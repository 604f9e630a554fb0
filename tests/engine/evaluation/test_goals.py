"""Training follows the goal, and learns it from the training documents alone."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special
from sklearn import metrics as oracle

import loglog_gui
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers import auto
from loglog_gui.engine.classifiers.naive_bayes import NaiveBayes
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.evaluation.plan import require_hits
from loglog_gui.engine.tasks.goal import Goal
from loglog_gui.engine.training import search, tuning
from loglog_gui.engine.training.fitting import fit, scores_of
from loglog_gui.engine.training.model import Model
from tests.support import dataset_of
from tests.task_support import COLUMNS, NEW_TEXTS, corpus_of, review_rows, write_rows

GOALS = [
    ("topic", {"calibrate": True}),
    ("topic", {"goal": "balanced"}),
    ("topic", {"find": "sky", "recall": 0.9}),
    ("topic", {"find": "sky", "precision": 0.8, "calibrate": True}),
    ("codes", {}),
    ("codes", {"goal": "balanced"}),
    ("some_codes", {"find": "sea"}),
    ("stars", {}),
    ("stars", {"goal": "balanced"}),
]
KEPT, HELD_OUT = np.arange(90), np.arange(90, 150)


def dataset_for(rows, column):
    return dataset_of([row["text"] for row in rows], [row[column] for row in rows], task=COLUMNS[column])


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setattr(auto, "SEARCH", (({}, ((NaiveBayes(), (30.0, 3.0, 0.01)),)),))


@pytest.mark.parametrize(("column", "goal"), GOALS, ids=str)
def test_nothing_held_out_changes_the_model(column, goal, short_search):
    """Its labels, even new ones that renumber the rest, and its texts."""
    rows = review_rows()
    strange = {"topic": "air", "codes": "air; sea", "some_codes": "air", "stars": "0"}
    others = [row | strange | {"text": f"aardvark {row['text']}"} for row in review_rows(20, 4)]
    datasets = [dataset_for(each, column) for each in (rows, [*rows[:90], *others, *review_rows(40, 5)])]
    for spec in ("naive-bayes:tune=yes", "auto"):
        found = []
        for dataset in datasets:
            fitted = fit(dataset, parse_classifier(spec), KEPT, 0, Progress(), goal=Goal(**goal))
            model = Model.of(fitted, dataset, {}, Progress())
            found.append((model.classes, model.rule, fitted.recipe, fitted.coverage, model.scores(NEW_TEXTS)))
        assert found[0] == found[1]


def test_a_threshold_is_set_on_documents_that_their_model_never_saw():
    """Each text is a word of its own, which an SVM learns by heart and which says nothing of any other."""
    labels = ["no", "no", "no", "yes"] * 30
    dataset = dataset_of([f"common w{number}x" for number in range(120)], labels)
    fitted = fit(dataset, parse_classifier("svm:C=100"), np.arange(120), 0, Progress(), goal=Goal(find="yes"))
    assert fitted.rule.offsets[1] > 0.5  # on their own scores, the hits are far above zero and need no help
    calibrated = train_model(dataset, parse_classifier("svm:C=100"), 0, Progress())
    assert calibrated.coverage[0].accuracy == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize(
    ("column", "goal", "measure"),
    [
        ("topic", {"goal": "balanced"}, lambda *pair: oracle.f1_score(*pair, average="macro")),
        ("topic", {"find": "sky", "recall": 0.9}, lambda *pair: oracle.precision_score(*(each == 2 for each in pair))),
        ("codes", {}, lambda *pair: oracle.f1_score(*pair, average="micro")),
        ("stars", {}, lambda *pair: -oracle.mean_absolute_error(*pair)),
        ("stars", {"goal": "balanced"}, lambda *pair: oracle.cohen_kappa_score(*pair, weights="quadratic")),
    ],
    ids=["macro F1", "precision", "micro F1", "mean error", "weighted kappa"],
)
@pytest.mark.parametrize("chooser", [tuning, search], ids=["tuning", "auto"])
def test_what_is_chosen_is_best_by_the_goal(column, goal, measure, chooser, monkeypatch, short_search):
    figures, settle = [], chooser.calibrate_and_threshold

    def watched(aim, held, is_balanced):
        settled = settle(aim, held, is_balanced)
        figures.append(measure(settled.held.y_true, settled.rule.decide(settled.held.scores)))
        return settled

    monkeypatch.setattr(chooser, "calibrate_and_threshold", watched)
    classifier = parse_classifier("naive-bayes:tune=yes" if chooser is tuning else "auto")
    fitted = fit(dataset_for(review_rows(), column), classifier, np.arange(150), 0, Progress(), goal=Goal(**goal))
    values = fitted.tuning.values if chooser is tuning else (30.0, 3.0, 0.01)
    [(spec, _)] = fitted.recipe
    assert dict(zip(values, figures, strict=True))[parse_classifier(spec).alpha] == max(figures) > min(figures)


def test_each_goal_gains_on_its_own_figure():
    dataset = dataset_for(review_rows(1200, 3), "topic")
    y_true, found = dataset.corpus.targets.labels[300:], []
    for goal in ({}, {"goal": "balanced"}, {"find": "sky", "recall": 0.95}, {"find": "sky", "precision": 0.9}):
        svm = parse_classifier("svm" if "find" in goal else "svm:C=0.02")  # which the largest class swamps
        fitted = fit(dataset, svm, np.arange(300), 0, Progress(), goal=Goal(**goal))
        y_pred = fitted.decision.decide(scores_of(fitted, dataset, np.arange(300, 1200), Progress()))
        found.append(oracle.precision_recall_fscore_support(y_true, y_pred, zero_division=0))
    plain, balanced, for_recall, for_precision = found
    assert balanced[2].mean() > plain[2].mean() + 0.1
    assert for_recall[1][2] > 0.9 > plain[1][2]
    assert for_precision[0][2] > 0.8 > for_recall[0][2]


@pytest.mark.parametrize("steps", [("1", "2", "3", "4", "5"), ("-1", "0", "0.5", "7", "12")])
def test_for_mean_error_a_rating_is_the_median_and_not_the_rounded_mean(steps):
    """Three ratings in five are the top one whatever the text, so the mean falls short of it."""
    rows = review_rows(300)
    labels = [steps[int(row["stars"]) - 1 if number % 5 < 2 else 4] for number, row in enumerate(rows)]
    dataset = dataset_of([row["text"] for row in rows], labels, task="rating")
    fitted = fit(dataset, parse_classifier("svm"), np.arange(300), 0, Progress())
    [typical] = scores_of(fitted, dataset, np.arange(1), Progress())
    values = np.array(steps, float)
    scores = typical + np.outer(np.linspace(-40, 40, 801), values / np.ptp(values))
    least_error = (special.softmax(scores, axis=1) @ np.abs(values - values[:, None])).argmin(axis=1)
    assert len(set(least_error)) > 3
    assert fitted.rule.decide(scores).tolist() == least_error.tolist()


def test_a_model_says_when_training_cannot_vouch_for_its_goal(tmp_path):
    rows = [row | {"topic": "yes" if number % 10 == 0 else "no"} for number, row in enumerate(review_rows())]
    noise = corpus_of(write_rows(tmp_path / "t.csv", rows), "topic")
    [warning] = loglog_gui.train(noise, find="yes", precision=0.9).warnings
    assert "no threshold for “yes” could vouch for a precision of 90%" in warning
    with pytest.raises(loglog_gui.LogLogError, match="15 documents of “yes”, and a recall of 95% takes at least 19"):
        loglog_gui.train(noise, find="yes")
    assert loglog_gui.train(noise, find="yes", recall=0.9).warnings == []
    assert loglog_gui.train(noise, find="no", precision=0.8).warnings == []


@pytest.mark.parametrize(("wanted", "label"), [({"recall": 0.5}, 1), ({"precision": 0.2}, 1), ({"precision": 0.3}, 0)])
def test_the_baseline_finds_everything_if_that_meets_the_goal(wanted, label):
    dataset, rows = dataset_of([f"w{number}x" for number in range(20)], ["no", "no", "no", "yes"] * 5), np.arange(20)
    fitted = fit(dataset, parse_classifier("majority"), rows, 0, Progress(), goal=Goal(find="yes", **wanted))
    assert set(fitted.decision.decide(scores_of(fitted, dataset, rows, Progress()))) == {label}


def test_hits_that_a_queue_picked_vouch_for_no_recall():
    corpus = dataset_of([f"w{number}x" for number in range(60)], ["no", "yes"] * 30).corpus
    require_hits(corpus, Goal(find="yes"))
    picked = replace(corpus, targets=replace(corpus.targets, picked=np.arange(60) >= 10))
    with pytest.raises(LogLogError, match=r"5 documents of “yes” drawn at random.*--recall 0.83"):
        require_hits(picked, Goal(find="yes"))
    require_hits(picked, Goal(find="yes", recall=0.83))
