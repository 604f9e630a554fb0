"""The intervals and tests on held-out scores hold as often as they claim, and are no wider than they need be."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from loglog_gui.engine.evaluation.leaderboard import leaderboard
from loglog_gui.engine.evaluation.significance import verdicts
from loglog_gui.engine.stats.metrics import measure
from tests.simulations import scores


def with_errors(errors, documents, units=None, **more):
    y_true = np.arange(documents) % 2
    y_pred = np.where(np.arange(documents) < errors, 1 - y_true, y_true)
    return measure(y_true, np.eye(2)[y_pred], np.arange(documents) if units is None else units, False, **more)


@pytest.mark.parametrize(("errors", "documents"), [(0, 20), (1, 20), (20, 20), (3, 4), (150, 600)])
def test_single_documents_get_clopper_and_pearsons_interval(errors, documents):
    exact = stats.binomtest(documents - errors, documents).proportion_ci(method="exact")
    assert with_errors(errors, documents).accuracy[1:] == pytest.approx(tuple(exact))


def test_twenty_right_of_twenty_leaves_room_for_doubt():
    found = with_errors(0, 20)
    # With even classes, kappa is twice the accuracy less one.
    assert found.kappa == pytest.approx((1, 2 * 0.025 ** (1 / 20) - 1, 1), abs=0.01)
    assert 0.75 < found.macro_f1.low < 0.85


@pytest.mark.parametrize("figure", ["accuracy", "macro_f1", "kappa"])
def test_in_six_groups_one_error_moves_the_interval_only_a_little(figure):
    none, one = (getattr(with_errors(errors, 600, np.arange(600) // 100), figure) for errors in (0, 1))
    assert one.low == pytest.approx(none.low, abs=0.005)
    assert 0 < none.low < 0.6
    assert 0.99 < one.high <= none.high == 1


def test_cross_validation_doubles_the_variance_of_a_model_that_guesses():
    fixed, folds = (with_errors(2000, 4000, cross_validated=each).accuracy for each in (False, True))
    assert (folds.high - folds.low) / (fixed.high - fixed.low) == pytest.approx(2**0.5, abs=0.01)


@pytest.mark.parametrize(
    "run",
    [
        lambda rng: scores.single_documents(1000, (1, 1, 1, 1), 0.85, rng),
        lambda rng: scores.single_documents(200, (80, 15, 2, 2, 1), (0.97, 0.8, 0.5, 0.4, 0.3), rng),
        lambda rng: scores.grouped(30, 1, 0.85, 0.2, rng),
    ],
    ids=["even classes", "rare classes", "uneven groups"],
)
@pytest.mark.slow
def test_intervals_are_not_much_wider_than_the_scores_really_vary(run, monkeypatch):
    seen, rng = [], np.random.default_rng(0)
    monkeypatch.setattr(scores, "misses", lambda m, cells: seen.append([m.accuracy, m.macro_f1, m.kappa]))
    for _ in range(300):
        run(rng)
    values, lows, highs = np.moveaxis(seen, 2, 0)
    ratios = (highs - lows).mean(axis=0) / np.ptp(np.quantile(values, [0.025, 0.975], axis=0), axis=0)
    assert (ratios < 1.25).all()


@pytest.mark.parametrize(("per_class", "withheld"), [(2, True), (5, False)])
def test_macro_f1_over_many_tiny_classes_is_too_few_to_judge_but_exports_numbers(per_class, withheld):
    y_true = np.repeat(np.arange(60), per_class)
    table = leaderboard(scores.comparison_of(y_true, {"svm": np.roll(y_true, 1)}, classes=tuple(map(str, range(60)))))
    assert (table.column("macro_f1").interval(0) == "too few to judge") == withheld
    assert table.column("accuracy").interval(0).endswith("%")
    [record] = table.flat().records()
    assert record["macro_f1_low"] < record["macro_f1"] < record["macro_f1_high"]


def as_folds(fixed):
    folds = replace(fixed, plan=replace(fixed.plan, splits=fixed.plan.splits * 2))
    return replace(folds, results=tuple(folds.result(r.classifier, r.scores, False, ()) for r in fixed.results))


def test_cross_validation_asks_more_of_a_difference():
    y_true = np.arange(400) % 2
    y_pred = np.where(np.arange(400) < 180, 1 - y_true, y_true)  # kappa is 0.1; it wins 110 and loses 90
    fixed = scores.comparison_of(y_true, {"majority": 0 * y_true, "svm": y_pred})
    folds = as_folds(fixed)
    assert verdicts(fixed)[0].p == pytest.approx(stats.binomtest(110, 200).pvalue)
    # A lead of 20 counts as 20 / √1.9 = 14.5, and the least lead as large as that is 108 to 92.
    assert verdicts(folds)[0].p == pytest.approx(stats.binomtest(108, 200).pvalue)


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=12), st.booleans())
def test_any_handful_of_documents_gets_numbers_around_the_score(documents, cross_validated):
    y_true, y_pred, units = np.transpose(documents)
    found = measure(y_true, np.where(np.eye(4)[y_pred], 0, -np.inf), units, True, cross_validated)
    shares = [found.accuracy, found.macro_f1, *(e for c in found.by_class for e in (c.precision, c.recall, c.f1) if e)]
    assert all(0 <= low <= value <= high <= 1 for value, low, high in shares)
    assert -1 <= found.kappa.low <= found.kappa.value <= found.kappa.high <= 1
    assert 0 <= found.log_loss.low <= found.log_loss.value <= found.log_loss.high < np.inf


def test_a_model_that_gives_one_label_is_judged_as_the_baseline_is():
    y_true = (np.arange(70) < 19).astype(int)
    labels = {"majority": 0 * y_true, "svm": 0 * y_true, "naive-bayes": (np.arange(70) < 8).astype(int)}
    folds = as_folds(scores.comparison_of(y_true, labels))
    against_baseline, against_svm, _ = verdicts(folds)
    assert against_baseline.p == against_svm.p
    assert folds.results[0].metrics.accuracy == folds.results[1].metrics.accuracy
