import threading

import pytest

from loglog_gui.engine.classifiers.logistic import Logistic
from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from loglog_gui.engine.evaluation.curves import margins
from loglog_gui.ui.models.curves_tab import KINDS


@pytest.fixture
def models(opened):
    page = opened.page("models")
    opened.click("Train")
    return page


def entry_of(page, name):
    return next(entry for entry in page.setup.entries if entry.form.value.name == name)


def pick_model(user, caption):
    view = user.window.models.leaderboard.view
    user.pick(view, user.cells(view, "model").index(caption))


def test_every_classifier_trains_and_earlier_runs_stay(opened, models):
    opened.tick_only(*CLASSIFIERS)
    opened.click("Train")
    notes = dict(zip(*(opened.cells(models.leaderboard.view, key) for key in ("model", "note")), strict=True))
    assert len(notes) == len(CLASSIFIERS)
    assert notes["Automatic search"].startswith(("Chose", "Its choice"))
    opened.choose(models.leaderboard.runs, "Run 1")
    assert len(models.leaderboard.view.table.rows) == 4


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
    assert notes == {"Logistic regression": "", "Logistic regression (C=0.5, epochs=1)": "Did not converge"}


def test_finished_results_and_the_live_loss_show_while_training_and_survive_cancel(opened, monkeypatch):
    def endless(self, training, values, progress):
        training.on_loss(3.0)
        training.on_loss(2.0)
        while True:
            threading.Event().wait(0.01)
            progress.check()

    monkeypatch.setattr(Logistic, "path", endless)
    models = opened.page("models")
    opened.click("Train", wait=False)
    opened.until(lambda: len(models.leaderboard.view.table.rows) == 3 and models.live.isVisible())
    opened.until(lambda: models.live.lines[0].y.tolist() == [3, 2])
    opened.click("Cancel")
    assert len(models.leaderboard.view.table.rows) == 3
    assert not models.live.isVisible()


def test_a_confusion_cell_opens_its_documents_and_their_evidence_sums_to_the_score(opened, models):
    opened.tab(models.tabs, "Confusion")
    opened.click_plot(models.confusion.plot, 1, 1)
    errors, lab = models.errors, opened.window.lab
    assert opened.cells(errors.view, "predicted") == ["sea"] * models.confusion.plot.counts[1, 1]
    opened.click("All errors")
    assert len(errors.view.table.rows) == (lab.result.predicted != lab.run.comparison.truth).sum()
    opened.pick(errors.view, 0)
    found = errors.evidence.explanation
    assert found.contributions.sum() + found.remainder == pytest.approx(
        -margins(lab.result, lab.run.comparison.truth).min()
    )
    assert errors.evidence.reader.text.extraSelections()
    opened.click(errors.evidence.listed)
    word = opened.cells(errors.evidence.words, "word")[0]
    opened.pick(errors.evidence.words, 0, double=True)
    assert opened.window.words.word.title.text().lower() == word
    opened.click("Back")
    assert errors.isVisible()


def test_top_words_lead_to_their_histograms_and_l1_keeps_few(opened, models):
    opened.tick_only("logistic")
    entry = entry_of(models, "logistic")
    opened.click(entry.unfold)
    opened.choose(entry.form.editors["penalty"], "L1")
    opened.type(entry.form.editors["C"], "2")
    opened.click("Train")
    opened.tab(models.tabs, "Words")
    opened.choose(models.words.label, "sky")
    assert 3 <= len(models.words.view.table.rows) < 30
    opened.click_plot(models.words.plot, 0.01, 0)
    assert opened.window.words.word.title.text() in ("star", "comet", "orbit", "moon")


def test_each_curve_is_drawn_or_says_why_not(opened, models):
    opened.tick_only("logistic", "svm")
    entry = entry_of(models, "logistic")
    opened.click(entry.unfold)
    opened.click(entry.form.editors["tune"])
    opened.click("Train")
    pick_model(opened, "Logistic regression (tune=yes)")
    opened.tab(models.tabs, "Curves")
    pictures = []
    for kind, (text, _) in KINDS.items():
        opened.click(text)
        if kind == "learning":
            opened.click("Draw the learning curves")
        [plot] = [plot for plot in (models.curves.plot, models.curves.margins) if plot.isVisible()]
        pictures.append(plot.grab().toImage())
    assert all(pictures.count(picture) == 1 for picture in pictures)
    pick_model(opened, "SVM")
    opened.click("Calibration")
    assert not models.curves.plot.isVisible()
    assert not models.curves.plot.save.isEnabled()


def test_model_against_model(opened, models):
    pick_model(opened, "SVM")
    opened.tab(models.tabs, "Model against model")
    opened.choose(models.versus.rival, "Majority baseline")
    assert models.versus.verdict.text().startswith("SVM is better than Majority baseline")
    first, second = (opened.cells(models.versus.view, key) for key in ("first", "second"))
    assert len(first) > 40
    assert all(one != other for one, other in zip(first, second, strict=True))


def test_grouping_the_sample_by_president_takes_one_choice(user):
    user.click("Try the sample")
    models = user.page("models")
    user.tick_only("svm")
    user.click("Train")
    assert models.leaderboard.method.text().endswith("grouped by speech")
    [by_speech] = user.cells(models.leaderboard.view, "accuracy")
    user.choose(models.setup.group, "president")
    user.click("Train")
    assert user.cells(models.leaderboard.view, "accuracy")[0] < by_speech - 0.08
