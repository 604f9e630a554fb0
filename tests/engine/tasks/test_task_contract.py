"""What every task must do. A new one is tested here once it has a row in `CASES`."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, mean_absolute_error

import loglog_gui
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.stats.influence import has, is_right
from loglog_gui.engine.stats.measures import MEASURES
from loglog_gui.engine.stats.sampling import Sampling
from loglog_gui.engine.tasks.goal import Aim, Goal, figure
from loglog_gui.engine.tasks.registry import TASKS, task_of
from loglog_gui.engine.tasks.rules import named
from loglog_gui.engine.tasks.task import Scheme
from loglog_gui.engine.training.fitting import fit, scores_of
from tests.support import dataset_of
from tests.task_support import review_rows

STARS = np.array([1, 2, 5, 9])  # so that a step's place cannot pass for its value
SETS = list(product((False, True), repeat=4))
# Cells as people type them with the label of each; a column of `review_rows`; every answer; and the first measure.
CASES = {
    "classes": (
        {"Sea": "Sea", " Sea ": "Sea", "sea": "Sea", "sky": "sky", "NA": ""},
        "topic",
        range(4),
        accuracy_score,
    ),
    "several": (
        {"sky;Sea": "Sea; sky", "Sea": "Sea", '["sea"]': "Sea", "None": "none", "NA": ""},
        "some_codes",
        SETS,
        lambda y_true, y_pred: f1_score(y_true, y_pred, average="micro"),
    ),
    "rating": (
        {"4.0": "4", "4 stars": "4", "10": "10", "★★": "2", "NA": ""},
        "stars",
        range(4),
        lambda y_true, y_pred: mean_absolute_error(STARS[y_true], STARS[y_pred]),
    ),
}
DOCUMENTS = 80


@pytest.fixture(params=TASKS)
def task(request):
    return task_of(request.param)


@pytest.fixture
def scheme(task):
    names = tuple(map(str, STARS))
    return Scheme(task, named(np.array(CASES[task.kind][2]), names)[1], names)


@pytest.fixture
def answers(task):
    """The right ones, and a model's that has about half of them."""
    rng, every = np.random.default_rng(0), np.array(CASES[task.kind][2])
    right, wrong = rng.integers(len(every), size=(2, DOCUMENTS))
    return every[right], every[np.where(rng.random(DOCUMENTS) < 0.5, right, wrong)]


def test_typed_cells_become_labels_that_read_as_themselves(task):
    cells = CASES[task.kind][0]
    labels, _ = task.read([task.meant(cell) for cell in cells])
    assert labels == list(cells.values()) == task.read(labels)[0]
    for label in filter(None, labels):
        assert task.joined(task.parts(label)) == label
        assert all(task.checked_name(part) == part for part in task.parts(label))
    assert task.joined(()) == task.nothing
    ordered = task.in_order(labels)
    assert ordered == task.in_order(reversed(labels))
    assert set(task.name_sizes(labels)) == set(Scheme(task, ordered).outputs) == set(task.usable(ordered))


def test_labels_answers_and_flags_say_the_same(task, scheme):
    labels = np.random.default_rng(1).integers(len(scheme.labels), size=DOCUMENTS)
    answers = scheme.answers(labels)
    flags = [[name in task.parts(scheme.labels[label]) for name in scheme.outputs] for label in labels]
    assert task.flags(answers, 4).tolist() == flags
    assert np.array_equal(task.from_flags(np.array(flags)), answers)
    assert scheme.sizes(np.bincount(labels, minlength=len(scheme.labels))).tolist() == np.sum(flags, axis=0).tolist()
    numbers, names = named(answers, scheme.outputs)
    assert [names[each] for each in numbers] == [scheme.labels[each] for each in labels]
    assert has(task.with_output(answers, 2), 2).all()


def test_the_first_measure_is_the_same_however_it_is_asked_for(task, scheme, answers):
    *_, every, oracle = CASES[task.kind]
    units, expected = np.arange(DOCUMENTS) // 2, oracle(*answers)
    metrics = scheme.measure(*answers, None, units, False)
    alone = task.score(scheme, *answers, Sampling(units))
    assert alone == getattr(metrics, task.measures[0])
    assert alone.low < alone.value == pytest.approx(expected)
    assert task.influences(scheme, *answers).mean() * scheme.span == pytest.approx(expected)
    for goal in ("accuracy", "balanced"):
        aim = Aim(scheme, goal)
        assert figure(aim, aim.measure, *answers)[0] == pytest.approx(getattr(metrics, aim.measure).value)
    sign = MEASURES[task.measures[0]].sign
    best = max(sign * oracle(answers[0], np.array([each] * DOCUMENTS)) for each in every)
    assert task.best_constant(scheme, answers[0]) == pytest.approx(sign * best)


def test_errors_are_where_the_answers_differ(task, scheme, answers):
    assert ((task.distances(scheme, *answers) == 0) == is_right(*answers)).all()
    confusion = scheme.measure(*answers, None, np.arange(DOCUMENTS), False).confusion
    documents, true, predicted = task.confusions(*answers)
    assert set(documents[true != predicted]) == set(np.flatnonzero(~is_right(*answers)))
    assert (
        np.bincount(true * len(confusion) + predicted, minlength=confusion.size).tolist() == confusion.ravel().tolist()
    )


@pytest.mark.parametrize("spec", ["svm", "naive-bayes"])
def test_each_goal_on_offer_is_learned_with_honest_probabilities(task, spec):
    rows = review_rows(600)
    dataset = dataset_of([row["text"] for row in rows], [row[CASES[task.kind][1]] for row in rows], task=task.kind)
    scheme, (kept, unseen) = dataset.corpus.targets.scheme, np.split(np.arange(600), 2)
    y_true = scheme.answers(dataset.corpus.targets.labels[unseen])
    for name in task.words.goals:
        goal = Goal(name, scheme.outputs[1] if name == "find" else "", calibrate=True)
        fitted = fit(dataset, parse_classifier(spec), kept, 0, Progress(), goal=goal)
        scores = scores_of(fitted, dataset, unseen, Progress())
        y_pred, confidence = fitted.decision.decide(scores), fitted.decision.confidence(scores, True)
        assert fitted.rule.task == task.kind
        margins = task.margins(y_true, y_pred, fitted.decision.shifted(scores), confidence)
        assert ((margins > 0) == is_right(y_true, y_pred)).all()
        claimed = np.exp(task.log_probabilities(scores)).mean(axis=0)
        assert claimed == pytest.approx(task.flags(y_true, len(claimed)).mean(axis=0), abs=0.09)
        if name == "accuracy":
            aim = Aim(scheme)
            reached = figure(aim, aim.measure, y_true, y_pred)[0]
            assert aim.sign * (reached - task.best_constant(scheme, y_true)) > 0.1


def test_few_files_outside_the_tasks_ask_which_task_it_is():
    kinds = "Multiclass|Multilabel|Ordinal|CLASSES|SEVERAL|RATING|Highest|Thresholds|Scale"
    asking = re.compile(rf"is_multilabel|is_ordinal|[=!]= ({kinds})\b|isinstance\([^)]*\b({kinds})\b")
    files = [path for path in Path(loglog_gui.__file__).parent.rglob("*.py") if path.parent.name != "tasks"]
    assert 0 < sum(bool(asking.search(path.read_text(encoding="utf-8"))) for path in files) <= 15
