"""The numbers of the Learn page, against scikit-learn and sums made here."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import hinge_loss, log_loss
from sklearn.naive_bayes import MultinomialNB

from loglog_gui.engine.analyses.lessons import lessons
from loglog_gui.engine.analyses.lessons.classroom import Classroom
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.svm import Svm
from tests.support import dataset_of, open_dataset


@pytest.fixture(scope="module")
def room(topics):
    return Classroom.of(open_dataset(topics), Progress())


def bold(formula):
    return float(re.search("<b>(.*?)</b>", formula)[1].replace("−", "-").replace(",", ""))


def test_the_held_out_documents_are_not_trained_on(room):
    assert (len(room.names), len(room.unseen_names), len({*room.names, *room.unseen_names})) == (48, 12, 60)
    with pytest.raises(LogLogError, match="two classes with 5 documents"):
        Classroom.of(dataset_of([f"word w{n}" for n in range(12)], [*"a" * 8, *"bbbb"]), Progress())


@pytest.mark.parametrize("step", [0, 7])
def test_a_documents_scores_are_naive_bayess(room, step):
    joint = MultinomialNB().fit(room.X, room.y).predict_joint_log_proba(room.unseen[[step]])[0]
    lesson = lessons.score(room, step, Progress())
    assert list(map(bold, lesson.formulas[1:3])) == pytest.approx(joint, abs=0.006)
    assert lesson.figure.lines[""][1][-1] == pytest.approx(joint[0] - joint[1])
    assert f"<b>“{room.classes[joint.argmax()]}”" in lesson.formulas[3]


def test_smoothing(room):
    lesson = lessons.smoothing(room, 4, Progress())
    phi = np.exp(MultinomialNB(alpha=0.1).fit(room.X, room.y).feature_log_prob_)
    assert lesson.place == "α = 0.1"
    np.testing.assert_allclose([lesson.table.column(f"phi{label}").values for label in (0, 1)], phi)
    assert list(map(bold, lesson.formulas[1:3])) == pytest.approx(phi[:, lesson.table.rows[0]], rel=0.01)


def test_the_perceptron_step_by_step(room):
    X, theta, mistakes = room.X.sign().toarray(), np.zeros(len(room.words)), []
    for step, (x, y) in enumerate(zip(X, room.y, strict=True)):
        lesson = lessons.perceptron(room, step, Progress())
        assert list(lesson.table.column("before").values) == list((1 - 2 * y) * theta)
        mistakes.append((x @ theta < 0) != y)
        theta = theta + mistakes[-1] * (1 - 2 * y) * x
        assert list(lesson.table.column("after").values) == list((1 - 2 * y) * theta)
        assert ("<b>wrong" in lesson.formulas[3]) == mistakes[-1]
    assert list(lesson.figure.lines[""][1]) == list(np.cumsum(mistakes))
    assert mistakes[0]
    assert sum(mistakes) < 48


def test_margins_and_losses(room):
    table = lessons.margin(room, 0, Progress()).table
    model = room.fit(Svm(), Progress())
    decision = (model.weighting.transform(room.unseen) @ model.weights + model.intercepts) @ [-1, 1]
    assert table.column("hinge").values.mean() == pytest.approx(hinge_loss(room.unseen_y, decision), abs=1e-5)
    chances = 1 / (1 + np.exp(-decision))
    assert table.column("logistic").values.mean() == pytest.approx(log_loss(room.unseen_y, chances), abs=1e-5)
    assert table.rows[0] == (decision * (2 * room.unseen_y - 1)).argmin()


def test_the_penalised_objective_is_at_its_minimum(room):
    lesson = lessons.penalties(room, 3, Progress())
    X = room.fit(Svm(), Progress()).weighting.transform(room.X)
    # Two rows of weights, ±w/2, cost half as much as one row w.
    peer = LogisticRegression(C=2 / 0.1, tol=1e-8, max_iter=1000).fit(X.astype(float), room.y)
    least = log_loss(room.y, peer.predict_proba(X), normalize=False) + 0.1 / 4 * (peer.coef_**2).sum()
    assert bold(lesson.formulas[1]) == pytest.approx(least, abs=0.06)
    np.testing.assert_allclose(lesson.table.column("l2").values, -peer.coef_[0], atol=0.05)
    under_l2, under_l1 = (words for _, words in lesson.figure.lines.values())
    assert (under_l2 == len(room.words)).all()
    assert under_l1[-1] < under_l1[0] < len(room.words)
