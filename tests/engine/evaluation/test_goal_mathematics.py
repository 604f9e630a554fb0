"""Figures, gradients, thresholds and tests, against scikit-learn, finite differences and brute force."""

from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special
from sklearn import metrics as oracle
from sklearn.linear_model import LogisticRegression

from loglog_gui.engine.evaluation import curves
from loglog_gui.engine.evaluation.significance import conclusions, influence_flip_p, verdicts
from loglog_gui.engine.stats import calibration, thresholds
from loglog_gui.engine.stats.influence import distance_kappa
from loglog_gui.engine.stats.sampling import Sampling
from loglog_gui.engine.tasks.goal import Aim, Goal, advantages, figure
from loglog_gui.engine.tasks.multiclass import Multiclass
from loglog_gui.engine.tasks.ordinal import Ordinal
from loglog_gui.engine.tasks.registry import task_of
from loglog_gui.engine.tasks.task import Scheme
from loglog_gui.engine.training.out_of_fold import coverage_table
from tests.simulations.goals import comparison_of

CLASSES = Scheme(Multiclass(), tuple("abcd"))
CODES = Scheme(task_of("several"), (), tuple("abcd"))
STARS = Scheme(task_of("rating"), ("1", "2", "4", "7"))  # so that a step's place cannot pass for its value


def answers(scheme, seed, models=1, documents=120):
    """The right ones, then each model's. The later models lean further towards the first output."""
    rng = np.random.default_rng(seed)

    def guess(lean):
        chances = np.array([4 + 8 * lean, 3, 2, 1]) / (10 + 8 * lean)
        return (
            rng.random((documents, 4)) < chances if scheme.task.is_multilabel else rng.choice(4, documents, p=chances)
        )

    y_true = guess(0)
    return y_true, *(np.where(rng.random(y_true.shape) < 0.6, y_true, guess(lean)) for lean in range(models))


def by_scikit_learn(scheme, measure, y_true, y_pred):
    if measure in ("precision", "recall"):
        return getattr(oracle, f"{measure}_score")(y_true, y_pred, average=None)[1]
    if measure == "accuracy":
        return oracle.accuracy_score(y_true, y_pred)
    if measure.endswith("f1"):
        return oracle.f1_score(y_true, y_pred, average=measure[:5])
    true, predicted = (scheme.values[each].astype(int) for each in (y_true, y_pred))
    if measure == "mean_error":
        return oracle.mean_absolute_error(true, predicted)
    return oracle.cohen_kappa_score(true, predicted, labels=range(1, 8), weights="quadratic")


MEASURES = [
    *((CLASSES, each) for each in ("accuracy", "macro_f1", "precision", "recall")),
    *((CODES, each) for each in ("accuracy", "micro_f1", "macro_f1", "precision", "recall")),
    *((STARS, each) for each in ("mean_error", "weighted_kappa")),
]
every_measure = pytest.mark.parametrize(
    ("scheme", "measure"), MEASURES, ids=[f"{scheme.task.kind} {measure}" for scheme, measure in MEASURES]
)


@every_measure
def test_figures_are_scikit_learns(scheme, measure):
    y_true, y_pred = answers(scheme, 0)
    metrics = scheme.measure(y_true, y_pred, None, np.arange(len(y_true)), False)
    shown = getattr(metrics.by_class[1] if measure in ("precision", "recall") else metrics, measure)
    expected = by_scikit_learn(scheme, measure, y_true, y_pred)
    assert shown.low < expected < shown.high
    assert [shown.value, figure(Aim(scheme, sought=1), measure, y_true, y_pred)[0]] == pytest.approx([expected] * 2)


@every_measure
def test_advantages_add_up_to_the_lead_and_change_sign_with_the_order(scheme, measure):
    aim, per_lead = Aim(scheme, sought=1), []
    for seed in range(4):
        y_true, first, second = answers(scheme, seed, models=2)
        ahead = advantages(aim, measure, y_true, first, second)
        np.testing.assert_allclose(ahead, -advantages(aim, measure, y_true, second, first), atol=1e-12)
        lead = by_scikit_learn(scheme, measure, y_true, first) - by_scikit_learn(scheme, measure, y_true, second)
        assert np.sign(ahead.sum().round(9)) == np.sign(round(-lead if measure == "mean_error" else lead, 9))
        per_lead.append(ahead.sum() / lead if lead else None)
    if measure == "macro_f1":
        assert per_lead == pytest.approx([4] * 4)


def test_kappas_influence_is_its_derivative():
    u, v = (STARS.values[each, None] for each in answers(STARS, 1, documents=30))
    kappa, influence = distance_kappa(u, v)
    nudged = [distance_kappa(u, v, (1 - 1e-6) / 30 + 1e-6 * row)[0] for row in np.eye(30)]
    np.testing.assert_allclose(influence, (np.array(nudged) - kappa) / 1e-6, atol=1e-4)


def test_a_codes_row_and_column_of_the_confusion_matrix_add_up_to_its_documents():
    y_true, y_pred = answers(CODES, 2)
    confusion = CODES.measure(y_true, y_pred, None, np.arange(120), False).confusion
    [[_, false_alarms], [missed, hits]] = oracle.multilabel_confusion_matrix(y_true, y_pred).transpose(1, 2, 0)
    for found, expected in zip(
        (np.diag(confusion), confusion.sum(axis=1), confusion.sum(axis=0)),
        (hits, hits + missed, hits + false_alarms),
        strict=True,
    ):
        assert found[:4].tolist() == expected.tolist()


def test_calibration_error_in_fractions():
    confidence = np.array([0.55, 0.55, 0.91, 0.95, 0.99])
    result = SimpleNamespace(
        task=CLASSES.task, trials=(), scores=None, confidence=confidence, predicted=np.array([0, 1, 0, 0, 1])
    )
    gap = Fraction(2, 5) * (Fraction(55, 100) - Fraction(1, 2)) + Fraction(3, 5) * (Fraction(95, 100) - Fraction(2, 3))
    assert curves.calibration(result, np.zeros(5, int)).area == pytest.approx(float(gap))
    of_codes = SimpleNamespace(
        task=CODES.task,
        trials=(),
        predicted=None,
        confidence=None,
        scores=special.logit(np.array([[0.25, 0.85], [0.25, 0.85]])),
    )
    assert curves.calibration(of_codes, np.array([[False, True], [True, True]])).area == pytest.approx(0.2)


def test_the_sure_table_by_counting():
    rng = np.random.default_rng(0)
    confidence, is_right = rng.integers(30, size=200) / 30, rng.random(200) < 0.7
    table = coverage_table(confidence, is_right, True, Sampling(np.arange(200)))
    assert (table[0].kept, len(table) > 15, table[-1].kept < 0.1) == (1, True, True)
    for row in table:
        kept = [right for each, right in zip(confidence, is_right, strict=True) if each >= row.confidence]
        assert (row.kept, row.accuracy) == pytest.approx((len(kept) / 200, sum(kept) / len(kept)))


def test_the_calibrators_gradients_are_their_finite_differences(monkeypatch):
    rng, gaps = np.random.default_rng(0), []

    def checked(objective, start, log_slopes):
        at = start + rng.normal(size=len(start)) / 2
        gaps.append(np.abs(objective(at)[1] - optimize.approx_fprime(at, lambda x: objective(x)[0], 1e-7)).max())
        return start

    monkeypatch.setattr(calibration, "_minimum", checked)
    scores = 3 * rng.normal(size=(40, 4)) + 2
    calibration.softmax_calibration(scores, rng.integers(4, size=40))
    calibration.softmax_calibration(scores, rng.integers(4, size=40), calibration.ON_FREE_INTERCEPT)
    calibration.sigmoid_calibration(scores, rng.random((40, 4)) < 0.3)
    assert gaps == pytest.approx([0] * 3, abs=1e-4)


def test_calibration_recovers_known_probabilities_and_is_logistic_regression():
    rng = np.random.default_rng(0)
    honest = 1.5 * rng.normal(size=(20_000, 3))
    distorted = 40 * (honest - [0.5, 0, -1])
    line = calibration.softmax_calibration(distorted, (honest + rng.gumbel(size=honest.shape)).argmax(axis=1))
    assert np.abs(special.softmax(line(distorted), axis=1) - special.softmax(honest, axis=1)).max() < 0.025
    distorted, chosen = distorted * [1, 2, 0.5], honest + rng.logistic(size=honest.shape) > 0
    chances = special.expit(calibration.sigmoid_calibration(distorted, chosen)(distorted))
    for code in range(3):
        peer = LogisticRegression(C=1e6).fit(distorted[:, [code]], chosen[:, code])
        np.testing.assert_allclose(chances[:, code], peer.predict_proba(distorted[:, [code]])[:, 1], atol=0.005)


rankings = st.lists(st.tuples(st.integers(0, 12), st.booleans()), min_size=1, max_size=40).filter(
    lambda rows: any(is_sought for _, is_sought in rows)
)


def every_cut(rows):
    """The hits and the documents that each flags, from the strictest."""
    flagged = ([hit for lead, hit in rows if lead >= least] for least in sorted({lead for lead, _ in rows})[::-1])
    return [(sum(each), len(each)) for each in flagged]


def outcome(cut, rows, wanted):
    leads, is_sought = map(np.array, zip(*rows, strict=True))
    flagged = leads > cut(leads.astype(float), is_sought, float(wanted))
    return int(is_sought[flagged].sum()), int(flagged.sum())


@given(rankings, st.sampled_from(["0.5", "0.8", "0.9", "0.95", "1"]).map(Fraction))
def test_thresholds_by_brute_force(rows, wanted):
    cuts = every_cut(rows)
    total = cuts[-1][0]
    # The strictest cut that would keep the recall even after one more miss; failing that, one that misses none.
    for_recall = next(cut for cut in cuts if Fraction(cut[0], total + 1) >= wanted or cut[0] == total)
    assert outcome(thresholds.for_recall, rows, wanted) == for_recall
    cautious = {cut: Fraction(cut[0], cut[1] + 1) for cut in cuts}
    enough = [cut for cut in cuts if cautious[cut] >= min(wanted, max(cautious.values()))]
    assert outcome(thresholds.for_precision, rows, wanted) == max(enough, key=lambda cut: (cut[0], -cut[1]))
    best = thresholds.best_f1(*map(np.array, zip(*rows, strict=True)))
    assert best == pytest.approx(max(2 * hits / (flagged + total) for hits, flagged in cuts))


def test_the_examples_that_a_recall_needs():
    assert [thresholds.examples_needed(each) for each in (0.5, 0.8, 0.9, 0.95, 0.99)] == [1, 4, 9, 19, 99]


@pytest.mark.parametrize("whole", [True, False])
def test_the_paired_test_against_every_way_of_flipping_signs(whole):
    rng, signs = np.random.default_rng(3), np.array(list(product((-1, 1), repeat=12)))
    for _ in range(10):
        differences = rng.integers(-2, 5, 12) / 3 if whole else rng.normal(0.6, 1, 12)
        exact = (np.abs(signs @ differences) >= abs(differences.sum()) - 1e-9).mean()
        assert influence_flip_p(differences) == pytest.approx(exact, abs=1e-9 if whole else 0.003)


def finding(hits_and_false_alarms, share=40, **wanted):
    """Of 200 documents, the first `share` are sought."""
    rows = np.arange(200)
    predictions = {
        spec: ((rows < hits) | (rows >= 200 - false_alarms)).astype(int)
        for spec, (hits, false_alarms) in hits_and_false_alarms.items()
    }
    return comparison_of("classes", ("no", "yes"), (rows < share).astype(int), predictions, find="yes", **wanted)


@pytest.mark.parametrize("baseline", [{}, {"majority": (0, 0)}])
def test_a_precise_model_beats_a_baseline_that_finds_nothing(baseline):
    assert not [
        each for each in conclusions(finding({"svm": (30, 1), **baseline}, precision=0.9)) if "No model" in each
    ]
    assert conclusions(finding({"svm": (30, 30), **baseline}, precision=0.9))[0].startswith("No model reaches")


def test_a_precision_that_flagging_everything_has_is_no_feat():
    [news] = conclusions(finding({"svm": (40, 60)}, share=80, precision=0.3))
    assert news.startswith("No model clearly beats the majority baseline's recall (100.0%)")


def test_a_model_that_misses_the_recall_ranks_last_and_one_that_gave_some_up_is_named():
    run = finding({"perceptron": (20, 0), "svm": (40, 60), "logistic": (37, 20)}, recall=0.95)
    assert [result.classifier.name for result in run.ranked] == ["logistic", "svm", "perceptron"]
    by_precision, by_recall, _ = (verdict.sentence for verdict in verdicts(run))
    assert "by precision" in by_precision
    assert "its recall is lower (92.5% against 100.0%)" in by_precision
    assert ("by recall" in by_recall, "lower" in by_recall) == (True, False)


def test_guessing_that_beats_the_baseline_is_called_guessing():
    y_true = np.random.default_rng(0).random((300, 3)) < 0.3
    guess = comparison_of("several", "abc", y_true, {"svm": np.ones_like(y_true)})
    assert conclusions(guess)[0].startswith("No model clearly does better than chance")
    assert conclusions(comparison_of("several", "abc", y_true, {"svm": y_true})) == []


def test_the_class_to_find_is_matched_as_people_type_it():
    assert Aim.of(Goal(find=" B "), CLASSES).sought == 1


def test_a_weak_balanced_model_of_ratings_still_gives_the_rare_steps():
    rng, values = np.random.default_rng(0), np.array([1.0, 2, 3])
    y_true = np.repeat([0, 1, 2], [30, 30, 240])
    scores = np.log([0.1, 0.1, 0.8]) + np.outer(rng.normal(scale=0.05, size=300), values)
    rule = Ordinal().balanced_rule(None, scores, y_true, values)
    assert np.bincount(rule.decide(scores)).tolist() == [10, 10, 280]
