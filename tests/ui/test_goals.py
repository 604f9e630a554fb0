"""The goal, the threshold and the names of runs, on the Models page."""

import shlex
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
from tests.support import TOPICS, result, topic_files, write_folder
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
    user.tab(corpus.left, "Classes")
    user.choose(corpus.shape.form.editors["task"], title)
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
    assert screening.setup.train_button.visibleRegion().boundingRect() == screening.setup.train_button.rect()
    assert user.window.height() == 720
    assert board.purpose.text() == "Predicts one of “other” and “wanted”. Goal: finding “wanted” at 80% recall."
    assert sort_mark(board.view) == ("precision", "DescendingOrder")
    assert screening.curves.threshold.isVisible()
    user.tab(screening.tabs, "Chart")
    assert [bar.value for bar in screening.chart.plot.bars] == user.cells(board.view, "precision")
    user.window.commands["command"].trigger()
    printed = result(*shlex.split(app.clipboard().text())[1:])["results"]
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
    assert sort_mark(screening.leaderboard.view) == ("macro_f1", "DescendingOrder")
    assert axis_title(screening.chart.plot, "bottom").startswith("Macro F1 on held-out")


def test_the_threshold_is_dragged_and_stepped_and_then_trained_with(user, screening):
    user.click("Train")
    pick_model(user, "Logistic regression")
    user.tab(screening.tabs, "Curves")
    models, plot, panel = user.window.workspace.models, screening.curves.plot, screening.curves.threshold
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
    models, plot, panel = user.window.workspace.models, screening.curves.plot, screening.curves.threshold
    user.choose(screening.setup.goal.kind, "Finding a class")
    user.click("Train")
    first = plot.own[0]
    assert plot.handle[0] == first > 0.8
    assert "With only 25 hits" in panel.advice.text()
    user.drag_plot(plot, plot.handle, (0.4, 0.1))
    user.click("ROC")
    user.click("Precision-recall")
    assert plot.handle[0] == 0.4
    user.click("Train for 40% recall")
    assert plot.handle[0] == plot.own[0] < first
    user.choose(screening.leaderboard.picker.choice, "Run 1")
    assert (plot.handle[0], models.goal.recall) == (first, 0.4)
    top = plot.view.mapFromScene(plot.item.vb.sceneBoundingRect().topLeft()).y()
    assert plot.pixel_of(1, 1).y() - top > RING / 2


def test_the_goal_leads_to_the_curve_of_its_class(opened):
    page = opened.page("models")
    opened.choose(page.setup.goal.kind, "Finding a class")
    assert not page.setup.goal.on_curve.isVisible()
    opened.tick_only("majority", "svm")
    opened.click("Train")
    opened.click("Margins")
    pick_model(opened, "Majority baseline")
    opened.tab(page.tabs, "Errors")
    opened.choose(page.setup.goal.sought, "sky")
    opened.click("Drag the threshold on the curve")
    assert page.curves.threshold.isVisible()
    assert page.curves.label.currentText() == "sky"
    assert page.curves.plot.handle[0] == 29 / 30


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
    user.tab(screening.tabs, "Chart")
    assert screening.chart.plot.bars[1].text == "100.0%, but short on recall"
    user.tab(screening.tabs, "Curves")
    pick_model(user, "Logistic regression")
    assert screening.curves.threshold.own.text().endswith("It was set for 95% recall, so here the gap is wide.")


def test_a_model_without_probabilities_is_calibrated_from_its_curve(opened):
    page = opened.page("models")
    opened.tick_only("svm")
    opened.click("Calibrate probabilities")
    opened.click("Train")
    opened.tab(page.tabs, "Curves")
    opened.click("Calibration")
    opened.click("Calibrate and train")
    assert page.setup.goal.calibrate.isChecked()
    assert page.curves.plot.isVisible()
    assert not page.curves.calibrate.isVisible()
    [record] = result_records(opened.window.workspace.models.run.comparison)
    assert page.curves.plot.lines[0].name == f"Mean gap {record['calibration_error']:.3f}"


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


def test_a_rating_has_its_own_goals_and_figures_and_bars_a_model(user, tmp_path):
    page = open_table(user, tmp_path, lambda topic, at: {"farm": 1, "sea": 3, "sky": 4}[topic] + at % 2)
    models, section, barred = user.window.workspace.models, page.setup.goal, entry_of(page, "loglog-nb")
    set_task(user, "One class each")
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
    assert sort_mark(page.leaderboard.view) == ("mean_error", "AscendingOrder")
    assert page.chart.plot.bars[0].text == f"{np.abs(misses).mean():.3f}"
    user.tab(page.tabs, "Words")
    user.choose(page.words.label, "A lower rating")
    assert page.words.plot.bars[0].name in TOPICS["farm"].split()
    user.tab(page.tabs, "Curves")
    assert not page.curves.threshold.isVisible()
    user.click("Misses")
    assert page.curves.margins.describe(1, 0) == f"+1: {(misses == 1).sum()} documents"
    user.tab(page.tabs, "Training")
    user.click("Tuning")
    assert axis_title(page.training.plot, "left") == "Mean error within training"
    user.tab(page.tabs, "Model against model")
    others = np.abs(comparison.results[0].predicted - comparison.y_true)
    closer, farther = (np.abs(misses) < others).sum(), (np.abs(misses) > others).sum()
    assert page.versus.verdict.text().endswith(f"the first is closer on {closer} and the second on {farther}.")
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
    assert page.chart.plot.bars[0].value == pytest.approx(peer.f1_score(comparison.answers, given, average="micro"))
    user.tab(page.tabs, "Confusion")
    misc = comparison.outputs.index("misc")
    user.click_plot(page.confusion.plot, 4, misc)
    missed = page.errors.view.table.rows
    assert page.errors.caption.text() == f"{len(missed)} with “misc” missed"
    assert (comparison.answers & ~given)[missed, misc].all()
    user.tab(page.tabs, "Curves")
    user.choose(page.curves.label, "sea")
    user.press(page.curves.plot, Key.Key_End)
    assert (section.kind.currentText(), models.goal) == ("Finding a code", Goal(goal="find", find="sea", recall=1.0))


def test_a_run_is_named_and_the_name_goes_with_its_model_and_with_the_goal_into_the_project(user, screening, tmp_path):
    board, picker = screening.leaderboard, screening.leaderboard.picker
    user.choose(screening.setup.goal.kind, "Finding a class")
    user.click("Train")
    user.click("Rename this run")
    QTest.keyClicks(picker.name, "never mind")
    user.press(picker.name, Key.Key_Escape)
    assert board.runs.currentText() == "Run 1"
    next(action for action in board.exporter.menu.actions() if action.text() == "Rename this run").trigger()
    user.type(picker.name, "  First <b>  screen ", enter=True)
    assert board.runs.isVisible()
    assert board.runs.currentText() == "First <b> screen"
    user.click("Export…")
    assert user.file_dialogs[0].selectedFiles()[0].endswith("First b screen.loglog")
    user.name_file(tmp_path / "m")
    assert loglog_gui.load_model(tmp_path / "m.loglog").card["name"] == "First <b> screen"
    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "p")
    user.click("Rename this run")
    user.type(picker.name, "", enter=True)
    assert (board.runs.currentText(), user.window.project.unsaved) == ("Run 1", True)
    user.choose(screening.setup.goal.kind, "All classes equally")
    user.drop(tmp_path / "p.llproj")
    user.page("models")
    assert (board.runs.currentText(), user.window.workspace.models.goal) == ("First <b> screen", FINDING)
    assert screening.setup.goal.sought.isVisible()
