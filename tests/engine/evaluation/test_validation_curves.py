"""Training curves, against scikit-learn and against training again from scratch."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import loglog_gui as ll
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.classifiers.registry import CLASSIFIERS, parse_classifier
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.evaluation.plan import EvaluationSettings, make_plan
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.evaluation.validation_curve import PASS, SETTING, curve_of, training_curve, why_no_curve
from loglog_gui.engine.tasks.registry import task_of
from tests.support import dataset_of, topic_files

FILES = topic_files()
TEXTS = np.array(list(FILES.values()))
LABELS = np.array([name.split("/")[0] for name in FILES])
TESTS = range(0, len(FILES), 3)
SETTINGS = EvaluationSettings(folds=3)
IN_PASSES = [name for name, kind in CLASSIFIERS.items() if kind.makes_passes]


@pytest.fixture(scope="module")
def folded():
    return dataset_of(TEXTS.tolist(), LABELS.tolist())


@pytest.fixture(scope="module")
def tested():
    return dataset_of(TEXTS.tolist(), LABELS.tolist(), tests=TESTS)


def curve(dataset, spec, against):
    return curve_of(dataset, parse_classifier(spec), against, SETTINGS, Progress())


def run(dataset, spec):
    return compare_classifiers(dataset, [parse_classifier(spec)], SETTINGS, Progress())


def test_accuracy_against_alpha_is_scikit_learns_over_all_folds(folded):
    found = curve(folded, "naive-bayes:alpha=0.5", SETTING)
    assert found.values == (0, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1, 3, 30)
    for at, alpha in list(enumerate(found.values))[1:]:
        training, held_out = [], []
        for kept, out in make_plan(folded.corpus, SETTINGS).splits:
            peer = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha)).fit(TEXTS[kept], LABELS[kept])
            training.extend(peer.predict(TEXTS[kept]) == LABELS[kept])
            held_out.extend(peer.predict(TEXTS[out]) == LABELS[out])
        assert (found.training_accuracy[at], found.held_out_accuracy[at]) == (np.mean(training), np.mean(held_out))
    assert not found.on_test_documents


def test_an_l1_path_keeps_about_as_many_weights_as_scikit_learns(tested):
    found = curve(tested, "logistic:penalty=l1", SETTING)
    [(kept, out)] = make_plan(tested.corpus, SETTINGS).splits
    tfidf = TfidfVectorizer(sublinear_tf=True).fit(TEXTS[kept])
    X = tfidf.transform(TEXTS)
    assert found.all_weights == 3 * X.shape[1]
    assert found.nonzero_weights[0] == 0
    for cost in (3, 10):
        at = found.values.index(cost)
        peer = LogisticRegression(C=cost, l1_ratio=1, solver="saga", tol=1e-5, max_iter=9999, random_state=0)
        peer.fit(X[kept], LABELS[kept])
        assert found.nonzero_weights[at] == pytest.approx(np.count_nonzero(peer.coef_), abs=2)
        assert found.training_accuracy[at] == pytest.approx(peer.score(X[kept], LABELS[kept]), abs=0.02)
        assert found.held_out_accuracy[at] == pytest.approx(peer.score(X[out], LABELS[out]), abs=0.04)
    assert found.on_test_documents
    assert "the test documents" in found.warnings[0]


@pytest.mark.parametrize("spec", ["svm:meaning=corpus", "nbsvm", "online-svm", "complement-nb", "loglog-nb"])
def test_the_point_at_the_models_own_setting_is_its_score(tested, spec):
    learner, found = parse_classifier(spec), curve(tested, spec, SETTING)
    own = found.values.index(getattr(learner, learner.tuned))
    assert found.held_out_accuracy[own] == pytest.approx(run(tested, spec).results[0].metrics.accuracy.value)
    assert found.values[0] > 0


@pytest.mark.parametrize(
    "spec",
    [
        "perceptron",
        "averaged-perceptron",
        "online-svm",
        "logistic:penalty=l1",
        "logistic:optimiser=gd",
        "logistic:optimiser=sgd",
    ],
)
def test_each_pass_is_the_model_that_stops_there(tested, spec):
    found = curve(tested, f"{spec}:epochs=30", PASS)
    is_test = np.isin(np.arange(len(TEXTS)), TESTS)
    assert found.values == tuple(range(1, len(found.values) + 1))
    for passes in (1, 2, 3, len(found.values)):
        model = train_model(tested, parse_classifier(f"{spec}:epochs={passes}"), 0, Progress())
        right = np.array(model.predict(TEXTS.tolist())) == LABELS
        assert found.training_accuracy[passes - 1] == right[~is_test].mean()
        assert found.held_out_accuracy[passes - 1] == right[is_test].mean()
        assert found.nonzero_weights[passes - 1] == np.count_nonzero(model.predictor.weights)


def test_the_average_goes_on_after_the_last_mistake(tested):
    assert len(curve(tested, "perceptron", PASS).values) < 50
    assert len(curve(tested, "averaged-perceptron:epochs=50", PASS).values) == 50


@pytest.mark.parametrize("spec", [*IN_PASSES, "svm:C=0.001:tune=yes", "logistic:meaning=corpus"])
def test_the_last_pass_is_the_runs_score(folded, spec):
    comparison = run(folded, spec)
    [result] = comparison.results
    found = training_curve(folded, comparison, result, PASS, Progress())
    assert found.held_out_accuracy[-1] == pytest.approx(result.metrics.accuracy.value)
    assert len(found.values) >= max(len(trial.losses) for trial in result.trials)


def test_documents_ruled_out_at_alpha_zero_are_counted():
    texts = ["red rose", "blue sea", "red", "red red sea", "blue blue", "green"]
    found = curve(dataset_of(texts, "abaaaa", tests=range(2, 6)), "naive-bayes:alpha=0", SETTING)
    assert (found.held_out_accuracy[0], found.strict_accuracy) == (3 / 4, 2 / 4)
    assert "the right class for 2 of 4 documents, and every class for 1," in found.warnings[1]


def test_values_that_do_not_converge_are_named(tested):
    assert "did not converge at C = " in curve(tested, "logistic:epochs=1", SETTING).warnings[1]


@pytest.mark.parametrize(("spec", "against"), [("naive-bayes", SETTING), ("svm", SETTING), ("online-svm", PASS)])
def test_a_split_may_have_one_class(spec, against):
    dataset = dataset_of(["red rose", "red wine", "red sky", "red hat", "blue sea"], "aaaab")
    assert max(curve(dataset, spec, against).held_out_accuracy) == 0.8


@pytest.mark.parametrize("against", [SETTING, PASS])
def test_cancel_is_heard_part_of_the_way(folded, against):
    comparison = run(folded, "svm")
    progress = Progress(lambda done, message: done > 0.4 and progress.cancel())
    with pytest.raises(Cancelled):
        training_curve(folded, comparison, comparison.results[0], against, progress)


@pytest.mark.parametrize("kind", ["several", "rating"])
def test_other_tasks_have_no_curves(folded, kind):
    corpus = replace(folded.corpus, targets=replace(folded.corpus.targets, task=task_of(kind)))
    assert "not drawn for ratings" in why_no_curve(replace(folded, corpus=corpus), parse_classifier("svm"), PASS)


@pytest.mark.parametrize(
    ("model", "by", "reason"),
    [
        ("perceptron", "setting", "has no C or α"),
        ("naive-bayes", "pass", "not trained in passes"),
        ("auto", "setting", "tries many models"),
        ("svm", "epoch", "not by “epoch”"),
    ],
)
def test_the_api_says_why_there_is_no_curve(topics, model, by, reason):
    with pytest.raises(ll.LogLogError, match=reason):
        ll.training_curve(ll.load_corpus(topics), model, by=by)
