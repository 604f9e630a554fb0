from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC

from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.features import lsa as meaning
from loglog_gui.engine.features.lsa import Lsa
from loglog_gui.engine.files.model_files import open_model, save_model
from loglog_gui.engine.training.examples import Examples
from loglog_gui.engine.training.fitting import fit, scores_of
from tests.support import dataset_of, open_dataset

SYNONYMS = {"sea": [f"sea{n}" for n in range(40)], "sky": [f"sky{n}" for n in range(40)]}


def two_topics(documents, seed=0):
    """Each topic has so many words that a few labelled documents show only some."""
    rng = np.random.default_rng(seed)
    topics = [list(SYNONYMS)[row % 2] for row in range(documents)]
    return [" ".join(rng.choice(SYNONYMS[topic], 4)) for topic in topics], topics


@pytest.fixture
def few_dimensions(monkeypatch):
    monkeypatch.setattr(meaning, "DIMENSIONS", 2)


def test_the_block_spans_the_leading_singular_vectors_at_the_stated_length(monkeypatch):
    monkeypatch.setattr(meaning, "DIMENSIONS", 5)
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(80, 5)) @ rng.normal(size=(5, 60)) + 0.3 * rng.normal(size=(80, 60))
    X = sparse.csr_array(dense.astype(np.float32))
    block = Lsa.fit(X, Progress()).transform(X)
    exact = dense @ np.linalg.svd(dense)[2][:5].T
    exact *= 1.5 * np.linalg.norm(dense) / np.linalg.norm(exact)
    assert block @ block.T == pytest.approx(exact @ exact.T, abs=0.01)


def test_the_folded_model_scores_as_scikit_learn_does_on_words_and_block():
    dataset = open_dataset("sample")
    rows, others = np.arange(0, 1500, 5), np.arange(1, 1500, 15)
    svm = parse_classifier("svm:meaning=corpus")
    examples = Examples.of(dataset, svm, rows, 0, Progress())
    problem = examples.problem(svm, Progress())
    X = sparse.csr_matrix(np.hstack([problem.X.toarray(), problem.block]))
    peer = LinearSVC(tol=1e-6, max_iter=50_000).fit(X, problem.y)
    words = problem.weighting.transform(dataset.counts.matrix[others][:, problem.terms])
    expected = peer.decision_function(np.hstack([words.toarray(), problem.blocks.lsa.transform(words)]))
    assert X.shape[1] == len(problem.terms) + 100
    assert scores_of(fit(dataset, svm, rows, 0, Progress()), dataset, others, Progress()) == pytest.approx(
        expected, abs=0.03
    )


@pytest.mark.parametrize("name", ["svm", "logistic"])
def test_unlabelled_text_teaches_words_that_no_labelled_document_has(name, few_dimensions, tmp_path):
    texts, topics = two_topics(400)
    dataset = dataset_of(texts, topics[:4] + [""] * 396)
    unseen = [word for words in SYNONYMS.values() for word in words if word not in " ".join(texts[:4]).split()]
    save_model(train_model(dataset, parse_classifier(f"{name}:meaning=corpus"), 0, Progress()), tmp_path / "m.loglog")
    model = open_model(tmp_path / "m.loglog")
    assert model.predict(unseen) == [word[:3] for word in unseen]
    assert len(set(train_model(dataset, parse_classifier(name), 0, Progress()).predict(unseen))) == 1
    evidence = explain(model, " ".join([*unseen[:3], unseen[-1]]))
    intercepts = model.predictor.intercepts
    assert evidence.remainder == pytest.approx(intercepts[evidence.label] - intercepts[evidence.rival], abs=1e-5)
    assert np.sign(evidence.contributions).tolist() == [1, 1, 1, -1]


def test_neither_held_out_nor_test_documents_reach_the_block(few_dimensions):
    texts, topics = two_topics(60)
    labels = topics[:20] + [""] * 40
    svm = parse_classifier("svm:meaning=corpus")

    def weights(changed_rows):
        changed = ["sea1 sky1 sky2 sea2" if row in changed_rows else text for row, text in enumerate(texts)]
        dataset = dataset_of(changed, labels, tests=range(50, 60))
        model = fit(dataset, svm, np.arange(10), 0, Progress())
        return dict(zip(dataset.counts.names(model.terms), model.predictor.weights[:, 0].tolist(), strict=True))

    assert weights([*range(10, 20), *range(50, 60)]) == weights([])
    assert weights([30]) != weights([])


def test_the_search_takes_the_block_where_it_helps(few_dimensions):
    texts, topics = two_topics(400)
    fitted = fit(dataset_of(texts, topics[:12] + [""] * 388), parse_classifier("auto"), np.arange(12), 0, Progress())
    assert "meaning=corpus" in fitted.recipe[0][0]


@pytest.mark.parametrize("texts", [["a", "b"], ["a b", "a b", "a b c"], ["?", "a a", "a", "!"]])
def test_corpora_too_small_to_have_a_meaning_still_train(texts):
    dataset = dataset_of(texts, ["x", "y", "y", "x"][: len(texts)])
    svm = replace(parse_classifier("svm"), meaning="corpus")
    assert np.isfinite(train_model(dataset, svm, 0, Progress()).predictor.weights).all()
