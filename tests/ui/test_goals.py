"""The goal, the threshold and the names of runs, on the Models page."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy import special
from sklearn import metrics as peer

import loglog_gui
from loglog_gui.engine.evaluation.leaderboard import result_records
from loglog_gui.engine.tasks.goal import Goal
from loglog_gui.ui.plots.threshold import RING
from tests.documents import as_csv
from tests.support import TOPICS, arguments_of, result, topic_files, write_folder
from tests.ui.test_models_page import entry_of, pick_model
from tests.ui.test_tasks_at_import import entries, open_as_proposed
from tests.ui.user import LEFT

Key = Qt.Key
FINDING = Goal(goal="find", find="wanted", recall=0.95)


@pytest.fixture
def screening(user, tmp_path):
    """25 wanted among 150, and some of the others are very like them."""
    files = topic_files(50)
    is_wanted = {name: name.startswith("sea") and int(name[-6:-4]) < 25 for name in files}
    named = {
        f"{'wanted' if is_wanted[name] else 'other'}/{name.partition('/')[2]}": text for name, text in files.items()
    }
    user.drop(write_folder(tmp_path / "screening", named))
    page = user.page("models")
    user.tick_only("majority", "logistic")
    return page


def open_table(user, tmp_path, label_of):
    rows = [[text, label_of(name.partition("/")[0], at)] for at, (name, text) in enumerate(topic_files(25).items())]
    open_as_proposed(user, write_folder(tmp_path, {"t.csv": as_csv([["text", "label"], *rows])}) / "t.csv")
    return user.page("models")


def set_task(user, title):
    corpus = user.page("corpus")
    user.sheet()
    user.choose(corpus.sheet.shape.form.editors["task"], title)
    user.click("Apply")
    user.page("models")


def sort_mark(view):
    header = view.horizontalHeader()
    if header.sortIndicatorSection() >= 0:
        return view.table.columns[header.sortIndicatorSection()].key, header.sortIndicatorOrder().name
    return None


def axis_title(plot, side):
    return plot.item.getAxis(side).labelText


def test_uneven_classes_get_a_goal_in_one_click_and_its_command_gives_the_same_figures(user, screening, app):
    section, board = screening.setup.goal, screening.leaderboard
    assert section.why.text() == "Always answering “other” would be 83% accurate, and find no “wanted”."
    user.click("Find the rare class instead")
    assert not section.proposal.isVisible()
    assert (section.sought.currentText(), section.target.currentText(), section.wanted.text()) == (
        "wanted",
        "Recall",
        "95%",
    )
    user.type(section.wanted, "80", enter=True)
    user.click("Train")
    assert user.window.height() == 720
    assert "“other” and “wanted”. Goal: finding “wanted” at 80% recall." in screening.verdict.method.text()
    assert screening.charts.label.currentText() == "wanted"
    assert sort_mark(user.unfold(board.view)) == ("precision", "DescendingOrder")
    shown = [row.score for row in screening.standings.plot.rows]
    assert shown == [f"{each:.1%}" for each in user.cells(board.view, "precision")]
    user.window.commands["command"].trigger()
    printed = result(*arguments_of(app.clipboard().text()))["results"]
    for key in ("recall", "precision"):
        assert sorted(each[key] for each in printed) == sorted(user.cells(board.view, key))


def test_leaving_the_goal_of_finding_leaves_nothing_of_it(user, screening):
    section, models = screening.setup.goal, user.window.workspace.models
    user.choose(section.kind, "Finding a class")
    assert models.goal == FINDING
    user.click("Calibrate probabilities")
    user.choose(section.target, "Precision")
    user.press(section.wanted, Key.Key_Down, 5)
    user.click(entry_of(screening, "svm").tick)
    user.press(screening.setup.evaluation.editors["folds"], Key.Key_Down)
    assert models.goal == Goal(goal="find", find="wanted", precision=0.9, calibrate=False)
    user.choose(section.kind, "All classes equally")
    assert (models.goal, models.evaluation.folds) == (Goal(goal="balanced", calibrate=False), 4)
    assert not section.sought.isVisible()
    user.click("Train")
    assert sort_mark(user.unfold(screening.leaderboard.view)) == ("macro_f1", "DescendingOrder")
    assert screening.standings.title.text() == "Macro F1"


def test_the_threshold_is_dragged_and_stepped_and_then_trained_with(user, screening):
    user.click("Train")
    pick_model(user, "Logistic regression")
    user.tab(screening, "Threshold")
    models, plot, panel = user.window.workspace.models, screening.threshold.plot, screening.threshold.threshold
    is_wanted, is_flagged = models.run.comparison.y_true == 1, models.result.predicted == 1
    assert plot.own == (peer.recall_score(is_wanted, is_flagged), peer.precision_score(is_wanted, is_flagged))
    chance = special.softmax(models.result.scores.astype(float), axis=1)[:, 1]

    def check_reading(hits):
        flagged = (chance >= np.sort(chance[is_wanted])[-hits]).sum()
        assert panel.documents.text() == f"Flags {flagged} of 150 held-out documents, to find {hits} of 25."
        assert panel.figures.text() == f"Recall {hits / 25:.1%}, precision {hits / flagged:.1%}"

    user.drag_plot(plot, (0.97, 0.97), (0.6, 0.5))  # far from the handle and the curve
    assert models.goal == Goal()
    user.drag_plot(plot, plot.handle, (0.81, 0.1), let_go=False)
    check_reading(20)
    assert models.goal == Goal()
    QTest.mouseRelease(plot.view.viewport(), LEFT, pos=plot.pixel_of(0.81, 0.1))
    assert models.goal == FINDING.replace(recall=0.8)
    user.press(plot, Key.Key_Right, 2)
    check_reading(22)
    assert screening.setup.goal.wanted.text() == "88%"
    user.type(screening.setup.goal.wanted, "70", enter=True)
    check_reading(18)
    user.click("Train for 70% recall")
    assert models.run.comparison.aim.description == "finding “wanted” at 70% recall"
    assert plot.own[0] == user.cells(screening.leaderboard.view, "recall")[0] > 0.55


def test_the_ring_starts_at_the_run_on_show_and_warns_of_few_hits(user, screening):
    models, plot, panel = user.window.workspace.models, screening.threshold.plot, screening.threshold.threshold
    user.choose(screening.setup.goal.kind, "Finding a class")
    user.click("Train")
    user.tab(screening, "Threshold")
    first = plot.own[0]
    assert plot.handle[0] == first > 0.8
    assert "With only 25 hits" in panel.advice.text()
    user.drag_plot(plot, plot.handle, (0.4, 0.1))
    user.click("Margins")
    user.click("Threshold")
    assert plot.handle[0] == 0.4
    user.click("Train for 40% recall")
    assert plot.handle[0] == plot.own[0] < first
    user.choose(screening.verdict.picker.choice, "Run 1")
    assert (plot.handle[0], models.goal.recall) == (first, 0.4)
    top = plot.view.mapFromScene(plot.item.vb.sceneBoundingRect().topLeft()).y()
    assert plot.pixel_of(1, 1).y() - top > RING / 2


def test_the_goal_leads_to_the_curve_of_its_class(opened):
    page = opened.page("models")
    opened.choose(page.setup.goal.kind, "Finding a class")
    assert not page.setup.goal.on_curve.isVisible()
    opened.tick_only("majority", "svm")
    opened.click("Train")
    pick_model(opened, "Majority baseline")
    opened.tab(page, "Errors")
    opened.choose(page.setup.goal.sought, "sky")
    opened.click("Drag the threshold on the curve")
    assert page.threshold.threshold.isVisible()
    assert page.threshold.label.currentText() == "sky"
    assert page.threshold.plot.handle[0] == 29 / 30


def test_a_model_that_falls_short_comes_last_and_no_sort_mark_says_otherwise(user, screening):
    models, view = user.window.workspace.models, screening.leaderboard.view
    user.choose(screening.setup.goal.kind, "Finding a class")
    user.click("Train")
    user.sort(view, "seconds")
    comparison = models.run.comparison
    baseline, logistic = comparison.results
    surest = np.zeros_like(logistic.scores)
    surest[:, 0] = 1
    surest[comparison.y_true.argmax(), 1] = 2  # one find, and it is right
    timid = replace(comparison.result(logistic.classifier, surest, False, ()), trials=logistic.trials)
    models.run.comparison = replace(comparison, results=(baseline, timid))
    models.select(models.run)
    assert user.cells(view, "precision") == [pytest.approx(1 / 6), 1.0]
    assert sort_mark(view) is None
    user.tab(screening, "Charts")
    assert screening.standings.plot.rows[1].score == "100.0%, short on recall"
    user.tab(screening, "Threshold")
    pick_model(user, "Logistic regression")
    assert screening.threshold.threshold.own.text().endswith("It was set for 95% recall, so here the gap is wide.")


def test_a_model_without_probabilities_is_calibrated_from_its_curve(opened):
    page = opened.page("models")
    opened.tick_only("svm")
    opened.click("Calibrate probabilities")
    opened.click("Train")
    opened.choose(page.charts.kind, "Calibration")
    assert page.charts.stack.title.text() == "These models give margins, not probabilities."
    opened.click("Calibrate and train")
    assert page.setup.goal.calibrate.isChecked()
    assert page.charts.plot.isVisible()
    assert not page.charts.calibrate.isVisible()
    [record] = result_records(opened.window.workspace.models.run.comparison)
    assert page.charts.plot.lines[0].name == f"SVM ({record['calibration_error']:.3f})"


def test_the_goal_follows_a_renamed_class_and_gives_up_a_lost_one(opened):
    page, models = opened.page("models"), opened.window.workspace.models
    opened.choose(page.setup.goal.kind, "Finding a class")
    opened.choose(page.setup.goal.sought, "sea")
    models.labels.rename_class("sea", "ocean")
    opened.tick_only("svm")
    opened.click("Train")
    assert models.run.comparison.aim.sought_name == page.setup.goal.sought.currentText() == "ocean"
    models.labels.rename_class("ocean", "sky")
    opened.click("Train")
    assert (models.goal, page.setup.goal.kind.currentText()) == (Goal(), "Most documents right")
    assert (len(models.runs), opened.problem) == (2, "")


@pytest.mark.slow
def test_a_rating_has_its_own_goals_and_figures_and_bars_a_model(user, tmp_path):
    page = open_table(user, tmp_path, lambda topic, at: {"farm": 1, "sea": 3, "sky": 4}[topic] + at % 2)
    models, section = user.window.workspace.models, page.setup.goal
    set_task(user, "One class each")
    barred = entry_of(page, "loglog-nb")
    user.tick_only("loglog-nb")
    user.choose(section.kind, "Finding a class")
    set_task(user, "A rating")
    assert (entries(section.kind), models.goal) == (["Closest on average", "Agreement over the scale"], Goal())
    assert not any([barred.tick.isEnabled(), barred.tick.isChecked(), page.setup.train_button.isEnabled()])
    assert barred.changes.text().startswith("Log-log NB cannot learn a rating")
    user.click(entry_of(page, "majority").tick)
    svm = entry_of(page, "svm")
    user.click(svm.unfold)
    user.click(svm.form.editors["tune"])
    user.click("Train")
    comparison, chosen = models.run.comparison, models.result
    misses = chosen.predicted - comparison.y_true
    assert (len(comparison.results), comparison.failures) == (2, ())
    assert sort_mark(user.unfold(page.leaderboard.view)) == ("mean_error", "AscendingOrder")
    assert page.standings.plot.rows[0].score == f"{np.abs(misses).mean():.3f}"
    user.tab(page, "Weights")
    user.choose(page.words.label, "A lower rating")
    assert page.words.plot.bars[0].name in TOPICS["farm"].split()
    user.tab(page, "Threshold")
    assert not page.threshold.threshold.isVisible()
    assert user.tab(page, "Margins").plot.describe(1, 0) == f"+1: {(misses == 1).sum()} documents"
    training = user.tab(user.page("learn"), "Training")
    user.click("Tuning")
    assert axis_title(training.plot, "left") == "Mean error within training"
    user.tab(user.page("models"), "Disagreements")
    others = np.abs(comparison.results[0].predicted - comparison.y_true)
    closer, farther = (np.abs(misses) < others).sum(), (np.abs(misses) > others).sum()
    assert f"is closer on {closer} and Majority baseline on {farther}." in page.versus.verdict.text()
    set_task(user, "One class each")
    assert barred.tick.isEnabled()
    assert barred.tick.isChecked()


def test_several_codes_are_worded_as_codes_and_one_can_be_found(user, tmp_path):
    page = open_table(user, tmp_path, lambda topic, at: f"{topic}; misc" if at % 4 == 0 else topic)
    models, section = user.window.workspace.models, page.setup.goal
    assert entries(section.kind) == ["Most codes right", "All codes equally", "Finding a code"]
    user.tick_only("svm")
    user.click("Train")
    comparison, given = models.run.comparison, models.result.predicted
    assert page.standings.plot.rows[0].score == f"{peer.f1_score(comparison.answers, given, average='micro'):.1%}"
    user.tab(page, "Confusion")
    misc = comparison.outputs.index("misc")
    user.click_plot(page.confusion.plot, 4, misc)
    missed = page.errors.view.table.rows
    assert page.errors.caption.text() == f"{len(missed)} with “misc” missed"
    assert (comparison.answers & ~given)[missed, misc].all()
    user.tab(page, "Threshold")
    user.choose(page.threshold.label, "sea")
    user.press(page.threshold.plot, Key.Key_End)
    assert (section.kind.currentText(), models.goal) == ("Finding a code", Goal(goal="find", find="sea", recall=1.0))


def test_a_run_is_named_and_the_name_goes_with_its_model_and_with_the_goal_into_the_project(user, screening, tmp_path):
    board, picker = screening.verdict, screening.verdict.picker
    user.choose(screening.setup.goal.kind, "Finding a class")
    user.click("Train")
    user.menu(board.exporter.more, "Rename this run")
    QTest.keyClicks(picker.name, "never mind")
    user.press(picker.name, Key.Key_Escape)
    assert board.runs.currentText() == "Run 1"
    user.menu(board.exporter.more, "Rename this run")
    user.type(picker.name, "  First <b>  screen ", enter=True)
    assert board.runs.isVisible()
    assert board.runs.currentText() == "First <b> screen"
    user.click("Export…")
    assert user.file_dialogs[0].selectedFiles()[0].endswith("First b screen.loglog")
    user.name_file(tmp_path / "m")
    assert loglog_gui.load_model(tmp_path / "m.loglog").card["name"] == "First <b> screen"
    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "p")
    user.menu(board.exporter.more, "Rename this run")
    user.type(picker.name, "", enter=True)
    assert (board.runs.currentText(), user.window.project.unsaved) == ("Run 1", True)
    user.choose(screening.setup.goal.kind, "All classes equally")
    user.drop(tmp_path / "p.llproj")
    user.page("models")
    assert (board.runs.currentText(), user.window.workspace.models.goal) == ("First <b> screen", FINDING)
    assert user.unfold(screening.setup.goal.sought).isVisible()
