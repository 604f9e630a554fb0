import gc
import itertools
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special
from sklearn import metrics as peer
from sklearn.calibration import calibration_curve

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import CLASSIFIERS, parse_classifier
from loglog_gui.engine.evaluation import curves
from loglog_gui.engine.evaluation.final_models import evaluation_card, final_model, train_model
from loglog_gui.engine.evaluation.plan import EvaluationSettings, make_plan
from loglog_gui.engine.evaluation.significance import holm, sign_flip_p, verdicts
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.files.model_files import save_model
from loglog_gui.engine.stats.folds import stratified_group_folds
from loglog_gui.engine.stats.metrics import measure
from loglog_gui.engine.training.fitting import Fitting
from tests.support import dataset_of, topic_files


def run(dataset, *specs, **settings):
    return compare_classifiers(
        dataset, [parse_classifier(spec) for spec in specs], EvaluationSettings(**settings), Progress()
    )


@given(st.lists(st.integers(0, 3), min_size=5, max_size=60), st.integers(2, 6), st.integers(0, 9))
def test_folds_share_out_every_class_evenly(labels, folds, seed):
    labels = np.array(labels)
    fold_of = stratified_group_folds(labels, np.arange(len(labels)), [1 / folds] * folds, seed)
    for members in (fold_of, *(fold_of[labels == label] for label in range(4))):
        assert np.ptp(np.bincount(members, minlength=folds)) <= 1


@given(
    st.lists(st.tuples(st.integers(0, 15), st.integers(0, 15)), min_size=12, max_size=30),
    st.sampled_from(["folds", "share"]),
)
def test_groups_and_duplicates_are_never_parted(documents, method):
    texts, groups = zip(*documents, *((100 + n, 100 + n) for n in range(8)), strict=True)
    corpus = dataset_of([f"w{text}" for text in texts], ["ab"[row % 2] for row in range(len(texts))], groups).corpus
    for kept, held_out in make_plan(corpus, EvaluationSettings(method=method, share=0.4)).splits:
        assert sorted([*kept, *held_out]) == list(range(len(texts)))
        for key in (np.array(texts), np.array(groups)):
            assert not set(key[kept]) & set(key[held_out])


def test_the_seed_decides_the_folds(dataset):
    first, again, other = (make_plan(dataset.corpus, EvaluationSettings(seed=seed)).rows.tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.fixture
def guesses():
    rng = np.random.default_rng(0)
    truth = rng.choice(4, 600, p=[0.5, 0.3, 0.15, 0.05])
    return truth, rng.normal(size=(600, 4)) + 1.5 * np.eye(4)[truth]


def test_metrics_are_scikit_learns(guesses):
    truth, scores = guesses
    said, found = scores.argmax(axis=1), measure(truth, scores, np.arange(600), probabilistic=True)
    assert found.confusion.tolist() == peer.confusion_matrix(truth, said).tolist()
    assert found.macro_f1.value == pytest.approx(peer.f1_score(truth, said, average="macro"))
    assert found.kappa.value == pytest.approx(peer.cohen_kappa_score(truth, said))
    assert found.log_loss.value == pytest.approx(peer.log_loss(truth, special.softmax(scores, axis=1)))
    by_class = [[each.precision.value, each.recall.value, each.f1.value] for each in found.by_class]
    np.testing.assert_allclose(by_class, np.transpose(peer.precision_recall_fscore_support(truth, said)[:3]))


@pytest.mark.slow
def test_intervals_agree_with_a_bootstrap(guesses):
    truth, scores = guesses
    said, found = scores.argmax(axis=1), measure(truth, scores, np.arange(600), probabilistic=False)
    draws = np.random.default_rng(1).integers(600, size=(400, 600))
    for estimate, metric in (
        (found.macro_f1, lambda *p: peer.f1_score(*p, average="macro")),
        (found.kappa, peer.cohen_kappa_score),
    ):
        np.testing.assert_allclose(
            estimate[1:], np.quantile([metric(truth[d], said[d]) for d in draws], [0.025, 0.975]), atol=0.012
        )


def test_copies_in_one_group_do_not_narrow_the_interval(guesses):
    truth, scores = guesses
    once = measure(truth, scores, np.arange(600), False)
    thrice = measure(np.tile(truth, 3), np.tile(scores, (3, 1)), np.tile(np.arange(600), 3), False)
    np.testing.assert_allclose(thrice.accuracy, once.accuracy)


def test_one_class_or_none_is_refused():
    for labels, message in (("aaa", "only “a”"), (None, "has none")):
        with pytest.raises(LogLogError, match=message):
            run(dataset_of(["x", "y", "z"], labels), "svm")


def test_a_class_of_one_document_counts_as_an_error_and_says_so():
    comparison = run(
        dataset_of([f"sea ship n{n}" for n in range(9)] + ["star"], "a" * 9 + "b"), "svm", "logistic", "naive-bayes"
    )
    assert [result.metrics.confusion.tolist() for result in comparison.results] == [[[9, 0], [1, 0]]] * 3
    assert "“b”" in comparison.plan.notes[0]


def test_test_documents_are_matched_by_name_and_a_copy_of_a_training_document_does_not_score():
    dataset = dataset_of(["red", "blue", "green", "green", "blue sky"], "abccb", tests=(3, 4))
    comparison = run(dataset, "naive-bayes")
    assert comparison.results[0].predicted.tolist() == [1]
    assert "1 test document has a copy in training" in comparison.plan.notes[0]


def split_topics():
    files = topic_files(12)
    return dataset_of(list(files.values()), [name.split("/")[0] for name in files], tests=range(0, 36, 4))


@pytest.mark.parametrize("spec", [*CLASSIFIERS, "svm:tune=yes:ngrams=2:min-df=2"])
@pytest.mark.parametrize(("method", "keep"), [("test", True), ("test", False), ("share", True)])
@pytest.mark.slow
def test_the_final_model_is_the_one_that_training_afresh_gives(spec, method, keep, tmp_path, monkeypatch):
    dataset, classifier, settings = split_topics(), parse_classifier(spec), EvaluationSettings(method=method, seed=3)
    comparison = compare_classifiers(dataset, [classifier], settings, Progress(), keep_models=keep)
    [result] = comparison.results
    scores = evaluation_card(comparison, result)
    save_model(
        train_model(
            dataset,
            classifier,
            3,
            Progress(),
            scores,
            coverage=comparison.coverage(result),
            slope=result.trials[0].slope,
        ),
        tmp_path / "afresh",
    )
    if method == "test" and keep:
        monkeypatch.delattr(Fitting, "fit")
    save_model(final_model(split_topics(), comparison, result, Progress()), tmp_path / "final")
    assert (tmp_path / "final").read_bytes() == (tmp_path / "afresh").read_bytes()


def test_a_kept_model_does_not_keep_the_corpus():
    dataset = split_topics()
    comparison = compare_classifiers(
        dataset, [parse_classifier("svm")], EvaluationSettings(), Progress(), keep_models=True
    )
    corpus = weakref.ref(dataset.corpus)
    del dataset
    gc.collect()
    assert comparison.results[0].kept
    assert corpus() is None


def test_progress_rises_to_the_end(dataset):
    heard = []
    compare_classifiers(
        dataset, [parse_classifier("svm")], EvaluationSettings(), Progress(lambda done, message: heard.append(done))
    )
    assert len(set(heard)) > 10
    assert max(heard) == 1


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=9))
def test_the_paired_test_is_the_share_of_all_sign_flips(differences):
    totals = [abs(np.dot(signs, differences)) for signs in itertools.product((-1, 1), repeat=len(differences))]
    assert sign_flip_p(np.array(differences)) == pytest.approx(np.mean(np.array(totals) >= abs(sum(differences))))


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_verdicts_are_sentences(dataset):
    sentences = [verdict.sentence for verdict in verdicts(run(dataset, "majority", "svm", "svm:C=1.01"))]
    assert "cannot be told apart on this corpus" in sentences[0]
    assert sentences[1].startswith("SVM is better than Majority baseline")


def test_curves_are_scikit_learns(dataset):
    comparison = run(dataset, "logistic")
    [result], truth = comparison.results, comparison.y_true
    chance = special.softmax(result.scores, axis=1)
    assert curves.roc(result, truth, 1).area == pytest.approx(peer.roc_auc_score(truth == 1, chance[:, 1]))
    assert curves.precision_recall(result, truth, 1).area == pytest.approx(
        peer.average_precision_score(truth == 1, chance[:, 1])
    )
    assert ((curves.margins(result, truth) > 0) == (result.predicted == truth)).all()
    achieved, claimed = calibration_curve(result.predicted == truth, chance.max(axis=1), n_bins=10)
    found = curves.calibration(result, truth)
    assert (found.x[-1], found.y[-1]) == pytest.approx((claimed[-1], achieved[-1]))
    [learning] = curves.learning_curves(dataset, comparison, [result], Progress())
    assert learning.x[-1] == 72
    assert learning.y[0] < learning.y[-1]


def test_a_learning_curve_starts_where_the_model_first_has_words(dataset):
    comparison = run(dataset, "svm", "svm:min-df=10")
    plain, choosy = curves.learning_curves(dataset, comparison, comparison.results, Progress())
    assert plain.x[0] < 10 <= choosy.x[0] < choosy.x[-1]
    assert len(choosy.x) == len(choosy.y)


def test_one_models_failure_spares_the_rest(dataset):
    comparison = run(dataset, "svm:min-df=1000", "naive-bayes")
    assert [result.classifier.name for result in comparison.results] == ["naive-bayes"]
    assert "SVM (minimum documents: 1000) failed" in comparison.failures[0]


@pytest.mark.slow
def test_with_shuffled_labels_nothing_beats_the_baseline():
    texts = list(topic_files(60).values())
    labels = np.random.default_rng(0).permutation(list("a" * 80 + "b" * 50 + "c" * 50)).tolist()
    baseline, *others = (result.metrics.accuracy for result in run(dataset_of(texts, labels), *CLASSIFIERS).results)
    assert len(others) == len(CLASSIFIERS) - 1
    assert max(accuracy.value for accuracy in others) < baseline.high
