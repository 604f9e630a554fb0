"""Each solver against scikit-learn, or against an example worked by hand."""

from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, special
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers import logistic_gradient
from loglog_gui.engine.classifiers.passes import Visits, rows_of, zero_weights
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.distributions.scaled import ScaledLogLog
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.features.inputs import Inputs
from loglog_gui.engine.features.weighting import RAW
from loglog_gui.engine.tasks.goal import Aim, Goal
from loglog_gui.engine.training.examples import Examples
from loglog_gui.engine.training.fitting import Fitting
from tests.support import dataset_of


@pytest.fixture(scope="module")
def training(sample):
    """Real text in classes of unequal size."""
    return examples_of(sample, np.r_[0:300:2, 300:600:6, 900:1200:3], max_words=1500)


def examples_of(dataset, rows, **limits):
    return Examples(
        dataset.counts.matrix, dataset.corpus.targets, replace(dataset.limits, **limits), rows, 0, dataset.vectors
    )


def counts_of(training):
    return training.features(RAW, Progress()).X.copy()


def fitted(spec, training):
    return Fitting(((parse_classifier(spec), training),), Aim(training.targets.scheme)).fit(Progress())


def learn(spec, training):
    found = fitted(spec, training)
    assert found.converged
    return found.predictor.weights.astype(float), found.predictor.intercepts.astype(float)


def tfidf(training):
    return TfidfTransformer(sublinear_tf=True).fit_transform(sparse.csr_matrix(counts_of(training)))


def test_log_tf_idf_is_scikit_learns(training):
    np.testing.assert_allclose(training.features("tfidf", Progress()).X.toarray(), tfidf(training).toarray(), atol=1e-6)


def test_log_log_weighting_is_log_of_one_plus_x_over_b_at_unit_length(training):
    _, weighting, values, *_ = training.features("loglog", Progress())
    raw = np.log1p(counts_of(training).toarray() / weighting.per_term)
    np.testing.assert_allclose(values.toarray(), raw / np.linalg.norm(raw, axis=1, keepdims=True), atol=1e-6)


def test_naive_bayes_in_fractions():
    texts = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"]
    model = train_model(
        dataset_of(texts, "cccj"), parse_classifier("naive-bayes:alpha=1"), 0, Progress(), goal=Goal(calibrate=False)
    )
    china, japan = 3 / 4 * (6 / 14) ** 3 * (1 / 14) ** 2, 1 / 4 * (2 / 9) ** 5
    assert model.scores(["Chinese Chinese Chinese Tokyo Japan"])[0]["c"] == pytest.approx(
        china / (china + japan), rel=1e-5
    )


def test_naive_bayes_is_scikit_learns(training):
    weights, intercepts = learn("naive-bayes", training)
    peer = MultinomialNB(alpha=0.1).fit(counts_of(training), training.y)
    np.testing.assert_allclose(weights.T, peer.feature_log_prob_, rtol=1e-6)
    np.testing.assert_allclose(intercepts, peer.class_log_prior_, rtol=1e-6)


@pytest.mark.parametrize(("cost", "balance"), [(0.1, False), (1, False), (20, False), (1, True)])
def test_the_svm_objective_is_scikit_learns(training, cost, balance):
    values, signs = tfidf(training), 2 * np.eye(3)[training.y] - 1
    importance = (len(signs) / 3 / np.bincount(training.y))[training.y] if balance else np.ones(len(signs))

    def objective(weights, bias):
        hinge = np.maximum(0, 1 - signs * (values @ weights + bias)) ** 2
        return ((weights**2).sum() + bias @ bias) / 2 + cost * importance @ hinge.sum(axis=1)

    peer = LinearSVC(C=cost, tol=1e-7, max_iter=10**5).fit(values, training.y, sample_weight=importance)
    ours = objective(*learn(f"svm:C={cost}:balance={balance}", training))
    assert ours == pytest.approx(objective(peer.coef_.T, peer.intercept_), rel=1e-3)


def logistic_objective(training, cost, l1_ratio, weights, bias):
    loss = -special.log_softmax(tfidf(training) @ weights + bias, axis=1)[np.arange(len(training.rows)), training.y]
    return cost * loss.sum() + l1_ratio * np.abs(weights).sum() + (1 - l1_ratio) / 2 * (weights**2).sum()


@pytest.mark.parametrize("cost", [0.01, 1, 30, 1000])
def test_the_logistic_objective_is_scikit_learns(training, cost):
    peer = LogisticRegression(C=cost, tol=1e-9, max_iter=10**4).fit(tfidf(training), training.y)
    ours = logistic_objective(training, cost, 0, *learn(f"logistic:C={cost}", training))
    assert ours == pytest.approx(logistic_objective(training, cost, 0, peer.coef_.T, peer.intercept_), rel=1e-3)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("forest", "no classifier"),
        ("svm:D=1", "no setting"),
        ("svm:C=-1", "from 0.0001"),
        ("svm:C=nan", "number"),
        ("svm:weighting=x", "one of"),
    ],
)
def test_bad_settings_name_their_cause(spec, message):
    with pytest.raises(LogLogError, match=message):
        parse_classifier(spec)


@pytest.mark.parametrize(("penalty", "l1_ratio"), [("l1", 1), ("elastic-net", 0.5)])
@pytest.mark.slow
def test_sparse_penalties_match_scikit_learn_and_give_exact_zeros(training, penalty, l1_ratio):
    peer = LogisticRegression(C=10, l1_ratio=l1_ratio, solver="saga", tol=1e-4, max_iter=5000, random_state=0)
    peer.fit(tfidf(training), training.y)
    weights, bias = learn(f"logistic:C=10:penalty={penalty}", training)
    theirs = logistic_objective(training, 10, l1_ratio, peer.coef_.T, peer.intercept_)
    assert logistic_objective(training, 10, l1_ratio, weights, bias) == pytest.approx(theirs, rel=1e-3)
    assert np.count_nonzero(weights) == pytest.approx(np.count_nonzero(peer.coef_), rel=0.15)


@pytest.mark.parametrize("optimiser", ["gd:epochs=3000", "sgd:epochs=600", "sgd:epochs=600:batch-size=1"])
def test_every_optimiser_reaches_the_same_objective(training, optimiser):
    peer = LogisticRegression(C=1, tol=1e-9, max_iter=10**4).fit(tfidf(training), training.y)
    ours = logistic_objective(training, 1, 0, *learn(f"logistic:C=1:optimiser={optimiser}", training))
    assert ours == pytest.approx(logistic_objective(training, 1, 0, peer.coef_.T, peer.intercept_), rel=1e-3)


def test_running_out_of_passes_is_reported(training):
    for spec in ("logistic:epochs=1", "logistic:optimiser=gd:epochs=5", "perceptron:epochs=1", "online-svm:epochs=2"):
        assert not fitted(spec, training).converged


def test_lazy_regularisation_equals_the_eager_step(training):
    values, order, rates = tfidf(training).toarray(), np.arange(0, 300, 3), np.linspace(2, 1, 25)
    weights, bias = np.zeros((values.shape[1], 3)), np.zeros(3)
    for batch, rate in zip(order.reshape(25, 4), rates, strict=True):
        residuals = np.eye(3)[training.y[batch]] - special.softmax(values[batch] @ weights + bias, axis=1)
        weights, bias = (weights + rate * values[batch].T @ residuals, bias + 0.1 * rate * residuals.sum(axis=0))
        weights = np.sign(weights) * np.maximum(np.abs(weights) - rate * 4 * 0.001, 0) / (1 + rate * 4 * 0.02)
    lazy, lazy_bias = zero_weights(values.shape[1], 3), np.zeros(3)
    rows = rows_of(training.problem(parse_classifier("logistic"), Progress()))
    logistic_gradient._visit(rows, training.y, np.ones(300), lazy, lazy_bias, order, 4, rates, (0.001, 0.02), 0.1)
    np.testing.assert_allclose(lazy[:, :3], weights, atol=1e-5)
    assert 0 < np.count_nonzero(weights) < weights.size


def test_complement_naive_bayes_is_scikit_learns(training):
    peer = ComplementNB(alpha=0.3).fit(tfidf(training), training.y)
    np.testing.assert_allclose(learn("complement-nb", training)[0].T, peer.feature_log_prob_, rtol=1e-5)


def test_the_perceptrons_on_a_worked_example(monkeypatch):
    """In the order given, with ties going to the first class:

    step 1, "a" of x:      right, by the tie
    step 2, "b b" of y:    guesses x, so θ[b] = (−2, 2, 0)
    step 3, "b c" of z:    guesses y, so θ[b] = (−2, 1, 1) and θ[c] = (0, −1, 1)
    steps 4 to 6:          right; "b b" ties y with z
    """
    monkeypatch.setattr(Visits, "shuffled", lambda self, progress: iter([np.arange(3)]))
    training = examples_of(dataset_of(["a", "b b", "b c"], "xyz"), np.arange(3))
    assert learn("perceptron:weighting=counts", training)[0].tolist() == [[0, 0, 0], [-2, 1, 1], [0, -1, 1]]
    averaged = learn("averaged-perceptron:weighting=counts:epochs=2", training)[0]
    np.testing.assert_allclose(averaged, np.array([[0, 0, 0], [-10, 6, 4], [0, -4, 4]]) / 6, atol=1e-6)


def test_the_perceptron_converges_on_separable_data(training):
    weights, _ = learn("perceptron", training)  # more words than documents
    assert ((tfidf(training) @ weights).argmax(axis=1) == training.y).all()


def test_the_online_svm_approaches_the_crammer_singer_objective(training):
    values, own = tfidf(training), np.eye(3, dtype=bool)[training.y]

    def objective(weights):
        scores = values @ weights
        margins = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
        return (weights**2).sum() / 2 + np.maximum(0, 1 - margins).sum()

    peer = LinearSVC(multi_class="crammer_singer", fit_intercept=False, tol=1e-6).fit(values, training.y)
    assert objective(learn("online-svm:epochs=3000", training)[0]) == pytest.approx(objective(peer.coef_.T), rel=1e-3)


def test_nbsvm_is_an_svm_on_log_count_ratios(training):
    present, inside = (counts_of(training) > 0).toarray(), training.y == 1
    p, q = 1 + present[inside].sum(axis=0), 1 + present[~inside].sum(axis=0)
    ratio = np.log((p / p.sum()) / (q / q.sum()))
    [w] = LinearSVC(C=0.1, tol=1e-8, max_iter=10**5).fit(present * ratio, inside).coef_
    expected = ratio * (0.75 * np.abs(w).mean() + 0.25 * w)
    assert np.linalg.norm(learn("nbsvm", training)[0][:, 1] - expected) < 0.02 * np.linalg.norm(expected)


def test_log_log_naive_bayes_by_brute_force(dataset):
    """Each rate minimises its penalised loss, and a score is the log probability of every word's count."""
    training, family = examples_of(dataset, np.arange(90)), ScaledLogLog()
    predictor, dense = (
        fitted("loglog-nb:alpha=0.2", training).predictor,
        counts_of(training).toarray(),
    )

    def cells(log_rates):
        return family.log_pmf(np.log([predictor.s - 2]), log_rates, dense, dense.sum(axis=1, keepdims=True))

    def loss(label, log_rates):
        return -cells(log_rates)[training.y == label].sum(axis=0) + 0.2 * (
            dense.shape[1] * np.exp(log_rates) - log_rates
        )

    for label, log_rates in enumerate(predictor.log_rates.T.astype(float)):
        assert (loss(label, log_rates) < np.minimum(loss(label, log_rates - 0.01), loss(label, log_rates + 0.01))).all()
        np.testing.assert_allclose(
            predictor.scores(Inputs.of_words(counts_of(training)))[:, label],
            cells(log_rates).sum(axis=1) + np.log(1 / 3),
            rtol=1e-5,
        )


def test_a_warm_path_ends_where_a_cold_start_does(training):
    logistic = parse_classifier("logistic")
    *_, warm = logistic.fit_path(training.problem(logistic, Progress()), [0.3, 3, 30], Progress())
    ours = logistic_objective(training, 30, 0, warm.predictor.weights, warm.predictor.intercepts)
    assert ours == pytest.approx(logistic_objective(training, 30, 0, *learn("logistic:C=30", training)), rel=1e-3)


def test_tuning_takes_the_best_of_its_curve(training):
    trained = fitted("svm:tune=yes", training)
    curve = dict(zip(trained.tuning.values, trained.tuning.accuracies, strict=True))
    assert curve[parse_classifier(trained.recipe[0][0]).C] == max(curve.values()) > curve[0.01]


def test_auto_finds_that_only_phrases_tell_the_classes_apart():
    texts = [f"{'dog bites man' if row % 2 else 'man bites dog'} n{row}" for row in range(40)]
    model = train_model(dataset_of(texts, "ab" * 20), parse_classifier("auto"), 0, Progress())
    assert "ngrams=2" in model.card["chosen"][0]
    assert model.predict(["man bites dog", "dog bites man"]) == ["a", "b"]


def test_control_c_stops_the_searchs_other_trials(dataset, monkeypatch):
    def interrupted(future):
        raise KeyboardInterrupt

    monkeypatch.setattr(Future, "result", interrupted)
    progress = Progress()
    with pytest.raises(KeyboardInterrupt):
        train_model(dataset, parse_classifier("auto"), 0, progress)
    assert progress.cancelled
