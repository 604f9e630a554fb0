"""Naive Bayes with α = 0 fails as the textbook says, and in no other way."""

import numpy as np
import onnxruntime
import pytest

import loglog_gui as ll
from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.naive_bayes import UNSMOOTHED
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.final_models import train_model
from tests.support import agree, dataset_of, result, write_folder

TRAINING = {"a/1": "red red red rose", "b/1": "red sea", "c/1": "!"}
TEXTS = ["red", "red " * 500 + "sea", "rose rose sea", "rose sea", "", "unknown"]


def trained(spec):
    return train_model(dataset_of(TRAINING.values(), "abc"), parse_classifier(spec), 0, Progress())


def test_probabilities_are_the_maximum_likelihood_ones():
    possible, one_unseen, all_ruled_out = trained("naive-bayes:alpha=0").scores(TEXTS[:3])
    assert possible == pytest.approx({"a": (3 / 4) / (3 / 4 + 1 / 2), "b": (1 / 2) / (3 / 4 + 1 / 2), "c": 0})
    assert one_unseen == {"a": 0, "b": 1, "c": 0}
    assert trained("naive-bayes:alpha=0.001").predict(TEXTS[1:2]) == ["a"]
    assert all_ruled_out == {"a": 1, "b": 0, "c": 0}


@pytest.mark.parametrize("weighting", ["counts", "tfidf", "binary"])
def test_evidence_and_exports_are_finite_and_agree(weighting, tmp_path):
    spec, saved = f"naive-bayes:alpha=0:weighting={weighting}", tmp_path / "m.loglog"
    model = trained(spec)
    for text in TEXTS:
        found = explain(model, text)
        assert np.isfinite([found.lead, *found.scores, *found.contributions]).all()
        assert found.remainder == pytest.approx(0, abs=0.02)  # the priors are equal
    ll.train(ll.load_corpus(write_folder(tmp_path / "corpus", TRAINING)), spec).save(saved)
    assert ll.load_model(saved).scores(TEXTS) == model.scores(TEXTS)
    assert UNSMOOTHED in " ".join(ll.load_model(saved).warnings)
    result("export", saved, "--format", "csv", "-o", tmp_path / "m.csv")
    assert np.isfinite(np.loadtxt(tmp_path / "m.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))).all()
    session = onnxruntime.InferenceSession(
        result("export", saved, "--format", "onnx", "-o", tmp_path / "m.onnx")["path"]
    )
    counts = np.array([[text.split().count(term) for term in model.terms] for text in TEXTS], np.float32)
    labels, scores = session.run(["labels", "scores"], {"counts": counts})
    assert agree(labels.tolist(), model.predict(TEXTS))
    np.testing.assert_allclose(scores, [list(each.values()) for each in model.scores(TEXTS)], atol=0.01)


def test_a_comparison_warns_once_and_only_of_alpha_zero(topics):
    corpus = ll.load_corpus(topics)
    assert ll.compare(corpus, ["naive-bayes:alpha=0", "naive-bayes:alpha=0:ngrams=2"]).warnings.count(UNSMOOTHED) == 1
    assert UNSMOOTHED not in ll.compare(corpus, ["naive-bayes"]).warnings


def test_tuning_never_ends_at_zero(dataset):
    spec = "naive-bayes:alpha=0:tune=yes"
    [chosen] = train_model(dataset, parse_classifier(spec), 0, Progress()).card["chosen"]
    assert parse_classifier(chosen).alpha > 0
    too_few_to_tune = trained(spec)
    assert too_few_to_tune.predict(TEXTS[1:2]) == ["a"]


@pytest.mark.parametrize(
    "spec", ["naive-bayes:alpha=-1", "complement-nb:alpha=0", "loglog-nb:alpha=0", "nbsvm:alpha=0"]
)
def test_nothing_else_goes_so_low(spec):
    with pytest.raises(ll.LogLogError, match="must be a number from"):
        parse_classifier(spec)
