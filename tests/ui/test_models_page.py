import threading

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtTest import QTest
from scipy import special
from sklearn import metrics as peer

from loglog_gui.engine.classifiers.logistic import Logistic
from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from loglog_gui.engine.evaluation.curves import margins
from loglog_gui.ui.plots.strokes import Stroke
from tests.support import topic_files, write_folder
from tests.ui.test_training_tab import drawn


@pytest.fixture
def models(opened):
    page = opened.page("models")
    opened.click("Train")
    return page


def entry_of(page, name):
    return next(entry for entry in page.setup.entries if entry.form.value.name == name)


def pick_model(user, caption):
    user.choose(user.window.models.verdict.model, caption)


@pytest.mark.slow
def test_every_classifier_trains_and_earlier_runs_stay(opened, models):
    opened.tick_only(*CLASSIFIERS)
    opened.click("Train")
    notes = dict(zip(*(opened.cells(models.leaderboard.view, key) for key in ("model", "note")), strict=True))
    assert len(notes) == len(CLASSIFIERS)
    assert notes["Automatic search"].startswith(("Chose", "Its choice"))
    opened.choose(models.verdict.runs, "Run 1")
    assert len(opened.models_trained) == 5


def test_a_model_is_added_twice_and_non_convergence_shows(opened, models):
    opened.tick_only("logistic")
    opened.click(entry_of(models, "logistic").unfold)
    opened.click("Add again with other settings")
    second = [entry for entry in models.setup.entries if entry.form.value.name == "logistic"][1]
    opened.type(second.form.editors["C"], "many")
    opened.click("Train")
    assert "must be a number" in opened.problem
    opened.type(second.form.editors["C"], "0,5")
    opened.type(second.form.editors["epochs"], "1", enter=True)
    opened.click("Train")
    notes = dict(zip(*(opened.cells(models.leaderboard.view, key) for key in ("model", "note")), strict=True))
    assert notes["Logistic regression"] == ""
    assert notes["Logistic regression (C = 0.5, most passes: 1)"].startswith("Did not converge")


def test_finished_results_and_the_live_loss_show_while_training_and_survive_cancel(opened, monkeypatch):
    def endless(self, problem, values, progress):
        problem.on_loss(3.0)
        problem.on_loss(2.0)
        while True:
            threading.Event().wait(0.01)
            progress.check()

    monkeypatch.setattr(Logistic, "fit_path", endless)
    models = opened.page("models")
    opened.click("Train", wait=False)
    opened.until(
        lambda: "standings" in vars(models) and len(models.standings.plot.rows) == 3 and models.live.isVisible()
    )
    opened.until(lambda: models.live.lines[0].y.tolist() == [3, 2])
    assert "stopped" not in models.verdict.notes.text.text() + models.verdict.runs.currentText()
    opened.click("Cancel")
    assert models.verdict.runs.currentText() == "Run 1, stopped"
    assert "stopped before it finished, and has no result for Logistic" in models.verdict.notes.text.text()
    assert len(opened.models_trained) == 3
    assert not models.live.isVisible()


def test_a_confusion_cell_opens_its_documents_and_their_evidence_sums_to_the_score(opened, models):
    opened.tab(models, "Confusion")
    opened.click_plot(models.confusion.plot, 1, 1)
    errors, state = models.errors, opened.window.workspace.models
    assert opened.cells(errors.view, "predicted") == ["sea"] * models.confusion.plot.counts[1, 1]
    opened.click("All errors")
    assert len(errors.view.table.rows) == (state.result.predicted != state.run.comparison.y_true).sum()
    opened.pick(errors.view, 0)
    found = errors.evidence.explanation
    assert found.contributions.sum() + found.remainder == pytest.approx(
        -margins(state.result, state.run.comparison.y_true).min()
    )
    assert errors.evidence.reader.text.extraSelections()
    opened.click(errors.evidence.listed)
    word = opened.cells(errors.evidence.words, "word")[0]
    opened.pick(errors.evidence.words, 0, double=True)
    assert opened.window.words.distribution.title.text().lower() == word
    opened.click("Back")
    assert errors.isVisible()


def test_top_words_lead_to_their_histograms_and_l1_keeps_few(opened, models):
    opened.tick_only("logistic")
    entry = entry_of(models, "logistic")
    opened.click(entry.unfold)
    opened.choose(entry.form.editors["penalty"], "L1")
    opened.type(entry.form.editors["C"], "2")
    opened.click("Train")
    opened.tab(models, "Weights")
    opened.choose(models.words.label, "sky")
    assert 3 <= len(models.words.view.table.rows) < 30
    opened.click_plot(models.words.plot, 0.01, 0)
    assert opened.window.words.distribution.title.text() in ("star", "comet", "orbit", "moon")


def test_each_curve_is_drawn_or_says_why_not(opened, models):
    opened.tick_only("logistic", "svm")
    opened.click("Calibrate probabilities")
    entry = entry_of(models, "logistic")
    opened.click(entry.unfold)
    opened.click(entry.form.editors["tune"])
    opened.click("Train")
    pick_model(opened, "Logistic regression (tune automatically)")
    state = opened.window.workspace.models
    comparison, result, truth = state.run.comparison, state.result, state.run.comparison.y_true
    chance, right = special.softmax(result.scores, axis=1), result.predicted == truth
    charts = models.charts

    def charted(kind):
        opened.choose(charts.kind, kind)
        return drawn(charts.plot)

    opened.choose(charts.label, "sea")
    _, points = charted("Precision and recall")
    precision, recall, _ = peer.precision_recall_curve(truth == 1, chance[:, 1])
    assert set(zip(*points[:, 1:], strict=True)) == set(zip(recall[:-1], precision[:-1], strict=True))
    _, points, diagonal = charted("ROC")
    np.testing.assert_allclose(points, peer.roc_curve(truth == 1, chance[:, 1], drop_intermediate=False)[:2])
    assert diagonal.tolist() == [[0, 1], [0, 1]]
    points, _ = charted("Calibration")  # the SVM has only margins
    surest = chance.max(axis=1) >= 0.9
    assert points[:, -1] == pytest.approx([chance.max(axis=1)[surest].mean(), right[surest].mean()])
    opened.choose(charts.kind, "Score against size")
    dots = [item.getData() for item in charts.plot.item.items if isinstance(item, pg.ScatterPlotItem)]
    for (x, y), each in zip(dots, comparison.results, strict=True):
        assert (10 ** x[0], y[0]) == pytest.approx((each.size, np.mean(each.predicted == truth)))
    opened.choose(charts.kind, "Learning curves")
    opened.click("Draw the learning curves")
    for (x, y), each in zip(drawn(charts.plot), comparison.results, strict=True):
        assert (10 ** x[-1], y[-1]) == pytest.approx((72, (each.predicted == truth)[:18].mean()))
    heat = opened.tab(models, "By class").plot
    f1 = [peer.f1_score(truth, each.predicted, average=None) for each in comparison.ranked]
    np.testing.assert_allclose(heat.values.T, f1)
    documents, edges = opened.tab(models, "Margins").plot.bins
    assert (documents[edges[:-1] < 0].sum(), documents.sum()) == ((~right).sum(), 90)
    training = opened.tab(opened.page("learn"), "Training")
    assert [tuple(y) for _, y in drawn(training.plot)] == [trial.losses for trial in result.trials]
    opened.click("Tuning")
    for (x, y), trial in zip(drawn(training.plot), result.trials, strict=True):
        np.testing.assert_allclose([10**x, y], [trial.tuning.values, trial.tuning.accuracies])


def test_it_recommends_a_model_and_the_set_up_folds_away(opened, models):
    state = opened.window.workspace.models
    best = max(state.run.comparison.results, key=lambda each: np.mean(each.predicted == state.run.comparison.y_true))
    assert models.verdict.title.text() == f"Use {best.caption}" == f"Use {models.verdict.model.currentText()}"
    assert not models.setup.isVisible()
    opened.click("Set up")
    assert [entry.tick.text() for entry in models.setup.entries if entry.isVisible()] == [
        *("Majority baseline", "Naive Bayes", "SVM", "Logistic regression", "Log-log NB")
    ]


def test_pointing_at_a_model_picks_it_out_everywhere_and_a_click_chooses_it(opened, models):
    standings, curves = models.standings.plot, models.charts.plot
    row = standings.rows[2]
    QTest.mouseMove(standings.view.viewport(), standings.pixel_of(0, 2))
    opened.until(lambda: curves.lit == standings.lit == row.owner)
    strokes = [item._pen.color().alphaF() for item in curves.item.items if type(item) is Stroke]
    assert [alpha == 1 for alpha in strokes] == [line.name.startswith(row.name) for line in curves.lines]
    opened.click_plot(standings, 0, 2)
    assert models.verdict.model.currentText() == opened.window.workspace.models.result.caption == row.name


def test_two_runs_on_the_same_documents_stand_side_by_side(opened, models):
    state = opened.window.workspace.models
    opened.type(opened.sheet().text.form.editors["max_words"], "3")
    opened.page("models")
    opened.tick_only("svm")
    opened.click("Train")
    opened.click("Compare with Run 1")
    rows = {row.name: row for row in models.standings.plot.rows}
    assert len(rows) == 5
    scores = {
        f"{run.title}: {each.caption}": each.metrics.accuracy.value
        for run in state.runs
        for each in run.comparison.results
    }
    assert rows["Run 2: SVM"].difference.value == pytest.approx(100 * (scores["Run 2: SVM"] - max(scores.values())))
    assert rows["Run 2: SVM"].difference.high < 0
    assert models.verdict.title.text() == f"Use {models.verdict.model.currentText()}"
    assert (state.run.number, models.verdict.runs.currentText()) == (1, "Run 1 against Run 2")
    opened.tab(models, "Disagreements")
    opened.choose(models.versus.rival, "Run 2: SVM")
    assert len(models.versus.view.table.rows) == np.sum(
        state.result.predicted != state.runs[1].comparison.results[0].predicted
    )
    opened.type(models.setup.evaluation.editors["seed"], "5", enter=True)
    opened.click("Train")
    assert models.verdict.runs.count() == 3  # other folds cannot be paired


def test_model_against_model(opened, models):
    pick_model(opened, "SVM")
    opened.tab(models, "Disagreements")
    opened.choose(models.versus.rival, "Majority baseline")
    assert models.versus.verdict.text().endswith("SVM has clearly the better accuracy.")
    first, second = (opened.cells(models.versus.view, key) for key in ("first", "second"))
    assert len(first) > 40
    assert all(one != other for one, other in zip(first, second, strict=True))


def test_grouping_the_sample_by_president_takes_one_choice(user):
    user.click("Try the sample")
    models = user.page("models")
    user.tick_only("svm")
    user.click("Train")
    assert models.verdict.method.text().endswith("grouped by speech.")
    [by_speech] = user.cells(models.leaderboard.view, "accuracy")
    user.choose(models.setup.group, "president")
    user.click("Train")
    assert user.cells(models.leaderboard.view, "accuracy")[0] < by_speech - 0.05


def test_a_missed_class_is_warned_of_before_and_after_balancing_and_the_baseline_is_not_chosen(user, tmp_path):
    texts = [text for name, text in topic_files(120).items() if name.startswith("sea")]  # so labels mean nothing
    files = {f"{'wanted' if number < 5 else 'other'}/{number}.txt": text for number, text in enumerate(texts)}
    user.drop(write_folder(tmp_path / "screening", files))
    models = user.page("models")
    user.tick_only("majority", "svm")
    user.click("Train")
    assert user.cells(models.leaderboard.view, "model")[0] == "Majority baseline"
    assert user.window.workspace.predict.model.name == user.window.workspace.models.result.classifier.name == "svm"
    assert models.verdict.title.text() == "No model can be recommended yet"
    assert models.verdict.reason.text() == "No model clearly beats the majority baseline's accuracy (95.8%)."
    assert "SVM misses most of “wanted” (finding 0 of 5)." in models.verdict.notes.text.text()
    user.tab(models, "Threshold")
    assert models.threshold.label.currentText() == "wanted"
    user.click("Balance classes and train")
    assert "SVM (balance classes) misses most of “wanted”" in models.verdict.notes.text.text()
    assert not models.verdict.balance.isVisible()
    predict = user.page("results")
    user.type(predict.typed.editor, "ship sail")
    assert "Do not rely on these labels" in predict.typed.warning.text.text()
    assert "missed most of “wanted”" in predict.typed.warning.text.text()


def test_a_run_of_the_baseline_alone_does_not_take_over_predict(opened, models):
    before = opened.window.workspace.predict.model
    opened.tick_only("majority")
    opened.click("Train")
    assert models.verdict.runs.currentText() == "Run 2"
    assert opened.window.workspace.predict.model is before is not None


def test_a_long_note_may_take_both_lines_of_its_row(opened, models):
    view = opened.tab(models, "All figures").view
    assert view.wordWrap()
    assert 2 <= view.rowHeight(0) / view.fontMetrics().height() < 2.5
