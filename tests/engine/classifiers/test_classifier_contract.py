"""What every classifier in the registry must do."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import zeta

from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.classifiers.classifier import WordClassifier
from loglog_gui.engine.classifiers.delta import Centres
from loglog_gui.engine.classifiers.predictors import Calibrated, Ensemble, Linear
from loglog_gui.engine.classifiers.registry import CLASSIFIERS, parse_classifier
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.features.inputs import Inputs
from loglog_gui.engine.files.model_files import save_model
from loglog_gui.engine.training.examples import Examples
from loglog_gui.engine.training.fitting import fit
from loglog_gui.engine.training.model import Model
from loglog_gui.engine.workflow.predict import load_classifier
from tests.support import dataset_of, topic_files

VARIANTS = [
    "delta:measure=cosine",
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


def problem_of(dataset, learner):
    return Examples.of(dataset, learner, dataset.corpus.targets.train_rows, 0, Progress()).problem(learner, Progress())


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


def contributions_by_hand(predictor, x):
    """Terms × classes for the counts `x`, by the formulas of docs/reference/file-formats.md."""
    if isinstance(predictor, Calibrated):
        return predictor.slope * contributions_by_hand(predictor.predictor, x)
    if isinstance(predictor, Ensemble):
        total = np.zeros((len(x), 3))
        for member in predictor.members:
            total[member.columns] += member.weight * contributions_by_hand(member.predictor, x[member.columns])
        return total
    if isinstance(predictor, Linear):
        kind, g = predictor.weighting.kind, predictor.weighting.per_term
        if kind in ("counts", "binary"):
            values = x if kind == "counts" else x > 0
        else:
            values = (x > 0) * (1 + np.log(np.maximum(x, 1))) * g if kind == "tfidf" else np.log1p(x / g)
            values = values / np.linalg.norm(values)
        return values[:, None] * predictor.weights

    if isinstance(predictor, Centres):
        z = (x / x.sum() - predictor.means) * predictor.scales
        if predictor.measure == "burrows":
            return -np.abs(z[:, None] - predictor.centres) / len(x)
        return z[:, None] * predictor.centres / np.linalg.norm(z) / np.linalg.norm(predictor.centres, axis=0)

    def log_odds_against_absence(count, mean, s=predictor.s):
        # The mean of P(x) ∝ (x + b)^−s is ζ(s − 1, b) / ζ(s, b) − b.
        b = np.exp(brentq(lambda t: zeta(s - 1, np.exp(t)) / zeta(s, np.exp(t)) - np.exp(t) - mean, -8, 12))
        return -s * np.log1p(count / b)

    means = x.sum() * np.exp(predictor.log_rates.astype(float))
    return np.array(
        [[c and log_odds_against_absence(c, mean) for mean in row] for c, row in zip(x, means, strict=True)]
    )


def check_contributions(model):
    text = next(iter(UNSEEN.values()))
    counts = model.count([text], Progress()).arranged(model.columns)
    found, by_hand = explain(model, text), contributions_by_hand(model.predictor, counts.toarray()[0])
    expected = dict(zip(model.terms, by_hand[:, found.label] - by_hand[:, found.rival], strict=True))
    assert found.contributions == pytest.approx([expected[term] for term in found.terms], abs=1e-3)
    assert found.lead == pytest.approx(
        np.diff(np.sort(model.predictor.scores(Inputs.of_words(counts))[0]))[-1], abs=1e-4
    )
    return found


def test_each_words_contribution_follows_the_formula(model):
    found = check_contributions(model)
    if isinstance(model.predictor, Linear):
        intercepts = model.predictor.intercepts
        assert found.remainder == pytest.approx(intercepts[found.label] - intercepts[found.rival], abs=1e-3)


def test_an_ensembles_contributions_are_its_members_by_their_shares(dataset):
    recipe = (("svm:ngrams=2", 0.7), ("loglog-nb", 0.2), ("naive-bayes:max-words=30", 0.1))
    trained = fit(dataset, parse_classifier("auto"), dataset.corpus.targets.train_rows, 0, Progress(), recipe)
    assert len(trained.predictor.members) == 3
    assert np.abs(check_contributions(Model.of(trained, dataset, {}, Progress())).contributions).max() > 0.1


def test_it_survives_a_file(model, tmp_path):
    save_model(model, tmp_path / "m.loglog")
    assert load_classifier(tmp_path / "m.loglog").scores(UNSEEN.values()) == model.scores(UNSEEN.values())


def test_its_spec_reads_back(classifier):
    assert parse_classifier(classifier.spec) == classifier


@pytest.mark.parametrize(
    "spec", [*(name for name, kind in CLASSIFIERS.items() if issubclass(kind, WordClassifier)), *VARIANTS]
)
def test_cancel_is_heard_inside_training(spec, dataset):
    """Cancel comes once learning has begun; nothing outside `fit` is there to hear it."""
    classifier, progress = parse_classifier(spec), Progress()
    problem = problem_of(dataset, classifier)
    progress.cancel()
    with pytest.raises(Cancelled):
        classifier.fit(problem, progress)


@pytest.mark.parametrize(
    "spec", ["svm", "logistic", "logistic:optimiser=gd", "logistic:optimiser=sgd", "online-svm", "perceptron"]
)
def test_cancel_stops_a_solver_at_its_next_pass(spec, dataset):
    def passes(cancel):
        progress, losses = Progress(), []
        learner = parse_classifier(spec)
        problem = replace(problem_of(dataset, learner), on_loss=lambda loss: (losses.append(loss), cancel(progress)))
        with suppress(Cancelled):
            learner.fit(problem, progress)
        return len(losses)

    assert passes(Progress.cancel) == 1 < passes(lambda progress: None)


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
        save_model(Model.of(fit(dataset, classifier, kept, 0, Progress()), dataset, {}, Progress()), tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
