"""What every classifier in the registry must do."""

import numpy as np
import pytest

from loglog_gui.engine.classifiers.predictors import Linear
from loglog_gui.engine.classifiers.registry import CLASSIFIERS, parse_classifier
from loglog_gui.engine.classifiers.training import Training
from loglog_gui.engine.errors import LogLogError
from loglog_gui.engine.progress import Cancelled, Progress
from loglog_gui.engine.storage.explanation import explain
from loglog_gui.engine.storage.final_models import train_model
from loglog_gui.engine.storage.model import Model
from loglog_gui.engine.storage.model_files import open_classifier
from tests.support import dataset_of, topic_files

VARIANTS = [
    "svm:weighting=loglog:balance=yes",
    "svm:tune=yes:ngrams=2",
    "naive-bayes:weighting=binary:tune=yes",
    "logistic:penalty=l1:tune=yes",
    "logistic:optimiser=gd:weighting=counts",
    "logistic:optimiser=sgd:penalty=elastic-net",
]
UNSEEN = topic_files(15, seed=1)


@pytest.fixture(scope="module", params=[*CLASSIFIERS, *VARIANTS])
def classifier(request):
    return parse_classifier(request.param)


@pytest.fixture(scope="module")
def model(classifier, dataset):
    return train_model(dataset, classifier, 0, Progress())


def test_it_learns(classifier, model):
    right = np.mean(
        [label == name.split("/")[0] for name, label in zip(UNSEEN, model.predict(UNSEEN.values()), strict=True)]
    )
    assert right == pytest.approx(1 / 3) if classifier.name == "majority" else right > 0.65


def test_the_same_seed_gives_the_same_model(classifier, dataset, model):
    assert train_model(dataset, classifier, 0, Progress()).scores(UNSEEN.values()) == model.scores(UNSEEN.values())


def test_a_documents_scores_do_not_depend_on_its_company(model):
    texts = list(UNSEEN.values())[::5]
    assert model.scores(texts) == model.scores(texts[::-1])[::-1] == [model.scores([text])[0] for text in texts]


def test_empty_documents_and_unseen_words(model):
    empty, unknown = model.scores(["", "zzzz qqqq"])
    assert empty == unknown
    assert np.isfinite(list(empty.values())).all()
    assert model.predict([]) == []


def test_only_probabilities_look_like_probabilities(model):
    totals = [sum(scores.values()) for scores in model.scores(UNSEEN.values())]
    assert np.allclose(totals, 1) == model.predictor.probabilistic


def test_contributions_and_remainder_sum_to_the_score(model):
    text = next(iter(UNSEEN.values()))
    found, scores = (explain(model, text), model.predictor.scores(model.own_counts(model.count([text], Progress())))[0])
    assert found.lead == pytest.approx(np.diff(np.sort(scores))[-1], abs=1e-4)
    assert found.lead == pytest.approx(found.contributions.sum() + found.remainder)
    if isinstance(model.predictor, Linear):
        intercepts = model.predictor.intercepts
        assert found.remainder == pytest.approx(intercepts[found.label] - intercepts[found.rival], abs=1e-3)


def test_it_survives_a_file(model, tmp_path):
    model.save(tmp_path / "m.loglog")
    assert open_classifier(tmp_path / "m.loglog").scores(UNSEEN.values()) == model.scores(UNSEEN.values())


def test_its_spec_reads_back(classifier):
    assert parse_classifier(classifier.spec) == classifier


def test_cancel_is_heard_part_way(classifier, dataset):
    progress = Progress(lambda fraction, message: progress.cancel())
    with pytest.raises(Cancelled):
        train_model(dataset, classifier, 0, progress)


@pytest.mark.parametrize("name", [name for name, kind in CLASSIFIERS.items() if kind.reads_text])
def test_no_words_is_refused(name):
    classifier = CLASSIFIERS[name]()
    with pytest.raises(LogLogError, match="no words"):
        train_model(dataset_of(["", "!", " ", "?"], "aabb"), classifier, 0, Progress())


def test_two_documents_are_enough(classifier):
    model = train_model(dataset_of(["red rose", "blue sea"], "ab"), classifier, 0, Progress())
    assert model.predict(["red"]) == ["a"]


def test_a_class_may_have_no_words(classifier):
    model = train_model(dataset_of(["red rose", "!"], "ab"), classifier, 0, Progress())
    assert np.isfinite(list(model.scores(["red"])[0].values())).all()


def test_held_out_documents_leave_no_trace(classifier, tmp_path):
    files = topic_files(12)
    texts, labels = list(files.values()), [name.split("/")[0] for name in files]
    kept = np.flatnonzero(np.arange(len(texts)) % 4)
    changed = [text if row in kept else f"aaa zzz{row} {texts[row - 1][::-1]} ship" for row, text in enumerate(texts)]
    relabelled = [label if row in kept else "another" for row, label in enumerate(labels)]
    for name, dataset in {
        "a": dataset_of(texts, labels, min_df=2),
        "b": dataset_of(changed, relabelled, min_df=2),
    }.items():
        Model.of(classifier.train(Training(dataset, kept), Progress()), {}).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
