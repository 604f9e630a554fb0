from dataclasses import replace

import numpy as np
import pytest
import scipy
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.features import encoder_block
from loglog_gui.engine.features.block_weights import RIDGE, left_out_error
from loglog_gui.engine.features.encoder_block import EncoderBlock
from loglog_gui.engine.training.examples import Examples
from loglog_gui.engine.training.pool import Pool
from tests.support import encoded


@pytest.fixture(scope="module")
def vectored(dataset, tiny):
    return encoded(dataset, tiny)


def problem_of(dataset, spec, rows=None):
    learner = parse_classifier(spec)
    examples = Examples.of(dataset, learner, dataset.corpus.targets.train_rows if rows is None else rows, 0, Progress())
    return learner, examples, examples.problem(learner, Progress())


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def test_the_fourier_features_give_the_kernel():
    rng = np.random.default_rng(0)
    vectors = unit(rng.normal(size=(60, 4)) @ rng.normal(size=(4, 384)) + rng.normal(size=(60, 384)))
    block = EncoderBlock.fit(vectors, is_nonlinear=True)
    features = (block.transform(vectors) + block.centre * block.scales)[:, 384:] / encoder_block.NONLINEAR_WEIGHT
    assert np.abs(features @ features.T - np.exp(2 * (vectors @ vectors.T - 1))).max() < 0.06


@pytest.mark.parametrize(
    ("spec", "oracle"),
    [
        ("svm:meaning=both", LinearSVC(tol=1e-8, max_iter=10**5)),
        ("svm:meaning=encoder:nonlinear=yes", LinearSVC(tol=1e-8, max_iter=10**5)),
        ("logistic:meaning=encoder:C=3", LogisticRegression(C=3, tol=1e-8, max_iter=10**4)),
        ("logistic:meaning=both:C=3:optimiser=gd:epochs=2000", LogisticRegression(C=3, tol=1e-8, max_iter=10**4)),
        (
            "logistic:meaning=encoder:C=3:penalty=l1",
            LogisticRegression(C=3, l1_ratio=1, solver="saga", tol=1e-5, max_iter=10**4, random_state=0),
        ),
    ],
)
def test_the_dense_solvers_agree_with_scikit_learn_on_the_joined_matrix(vectored, spec, oracle):
    learner, examples, problem = problem_of(vectored, spec)
    assert isinstance(problem.block, np.ndarray)
    joined = np.hstack([problem.X.toarray(), problem.block]).astype(float)
    expected = oracle.fit(joined, problem.y).decision_function(joined)
    scores = examples.scores(learner.fit(problem, Progress()), examples.rows, Progress())
    if learner.name == "logistic":
        scores, expected = (scipy.special.softmax(each, axis=1) for each in (scores, expected))
    assert np.abs(scores - expected).mean() < 0.01  # LogLog stops within 0.07% of the least objective


@pytest.mark.parametrize("penalty", ["l2", "elastic-net"])
def test_stochastic_descent_takes_the_same_steps_on_a_block_as_on_sparse_columns(vectored, penalty):
    learner, _, problem = problem_of(vectored, f"logistic:meaning=encoder:optimiser=sgd:epochs=3:C=3:penalty={penalty}")
    problem = replace(problem, blocks=None)
    X = scipy.sparse.hstack([problem.X, scipy.sparse.csr_array(problem.block)], format="csr")
    dense, sparse = (
        learner.fit(each, Progress()) for each in (problem, replace(problem, X=X, block=problem.block[:, :0].copy()))
    )
    assert np.abs(sparse.predictor.weights[-12:]).max() > 0.1
    assert dense.predictor.weights == pytest.approx(sparse.predictor.weights, abs=1e-4)


def test_only_the_nonlinear_form_learns_a_curved_border(vectored):
    angles = np.random.default_rng(0).uniform(0, 0.6, 90) + np.tile([0, np.pi], 45)
    angles += vectored.corpus.targets.labels * np.pi / 3  # each class lies on two opposite arcs
    arcs = replace(vectored.encoded, vectors=unit(np.c_[np.cos(angles), np.sin(angles)]))
    held_out = np.arange(0, 90, 3)

    def accuracy(spec):
        dataset = replace(vectored, encoded=arcs)
        learner, examples, problem = problem_of(dataset, spec, np.setdiff1d(np.arange(90), held_out))
        scores = examples.scores(learner.fit(problem, Progress()), held_out, Progress())
        return np.mean(scores.argmax(axis=1) == dataset.corpus.targets.labels[held_out])

    assert accuracy("svm:meaning=encoder:max-words=1") < 0.6
    assert accuracy("svm:meaning=encoder:max-words=1:nonlinear=yes") > 0.95


def test_a_held_out_vector_changes_nothing_that_is_learned(vectored):
    rows = np.arange(0, 90, 2)
    other = vectored.vectors.copy()
    other[1::2] = 0
    changed = replace(vectored, encoded=replace(vectored.encoded, vectors=other))
    first, second = (problem_of(each, "svm:meaning=both:nonlinear=yes", rows)[2] for each in (vectored, changed))
    assert np.array_equal(first.block, second.block)


def two_networks(dataset, telling):
    """One block knows the classes, and the other is noise. The second lies in a narrow cone, as E5's vectors do."""
    blocks = np.random.default_rng(0).normal(size=(2, 90, 12))
    blocks[telling, np.arange(90), dataset.corpus.targets.labels] += 4
    blocks[1] += 3
    identity = replace(dataset.encoder, dimensions=24, second=12)
    vectors = unit(np.hstack([unit(block) for block in blocks]))
    return replace(dataset, encoded=replace(dataset.encoded, identity=identity, vectors=vectors))


@pytest.mark.parametrize("telling", [0, 1])
def test_the_labels_give_most_weight_to_the_network_that_tells_them_apart(vectored, telling):
    problem = problem_of(two_networks(vectored, telling), "svm:meaning=encoder:max-words=1")[2]
    spreads = problem.block.var(axis=0).reshape(2, 12).sum(axis=1)
    assert spreads[telling] > 3 * spreads[1 - telling]


def test_the_left_out_error_is_that_of_fitting_again_without_each_document():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(15, 6)), rng.random((15, 3)) > 0.5
    error = 0
    for row in range(15):
        others, answers = np.delete(X, row, 0), np.delete(Y, row, 0)
        error += np.sum(
            (Y[row] - X[row] @ np.linalg.solve(others.T @ others + RIDGE * np.eye(6), others.T @ answers)) ** 2
        )
    assert left_out_error(X @ X.T, Y) == pytest.approx(error)


@pytest.mark.parametrize("spec", ["svm:meaning=both", "svm:meaning=encoder:nonlinear=yes"])
def test_a_model_of_weighed_blocks_reads_the_vectors_as_they_are(vectored, spec):
    learner, examples, problem = problem_of(two_networks(vectored, 1), spec)
    raw = learner.fit(replace(problem, blocks=None), Progress()).predictor
    expected = np.hstack([problem.X.toarray(), problem.block]) @ raw.weights + raw.intercepts
    assert examples.scores(learner.fit(problem, Progress()), examples.rows, Progress()) == pytest.approx(
        expected, abs=1e-3
    )


def test_the_label_pages_model_weighs_the_blocks_as_the_models_page_does(vectored):
    dataset = two_networks(vectored, 1)
    learner, examples, problem = problem_of(dataset, "svm:meaning=both")
    expected = examples.scores(learner.fit(problem, Progress()), examples.rows, Progress())
    pool = Pool.for_labelling(dataset, Progress())
    fitted = pool.fit(dataset.corpus.targets, examples.rows, Progress())
    assert pool.scores(fitted, examples.rows) == pytest.approx(expected, abs=0.01)
    assert examples.scores(pool.standalone(fitted), examples.rows, Progress()) == pytest.approx(expected, abs=0.01)
