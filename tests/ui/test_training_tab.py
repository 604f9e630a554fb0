import csv
import threading

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

import loglog_gui as ll
from loglog_gui.engine.classifiers.naive_bayes import UNSMOOTHED
from loglog_gui.engine.classifiers.svm import Svm
from loglog_gui.ui.plots.strokes import Stroke


def trained(user, name, **typed):
    page = user.page("models")
    user.tick_only(name)
    entry = next(entry for entry in page.setup.entries if entry.form.value.name == name)
    user.click(entry.unfold)
    for setting, text in typed.items():
        user.type(entry.form.editors[setting], text)
    user.click("Train")
    return user.tab(user.page("learn"), "Training")


def drawn(plot):
    """The x and y of each line on the canvas."""
    assert plot.isVisible()
    paths = [item._path for item in plot.item.items if type(item) is Stroke]
    points = [[path.elementAt(place) for place in range(path.elementCount())] for path in paths]
    return [np.array([(point.x, point.y) for point in line]).T for line in points]


def test_the_curves_are_the_apis_and_leave_the_run_alone(opened, topics, tmp_path):
    tab, models, corpus = trained(opened, "svm"), opened.window.workspace.models, ll.load_corpus(topics)
    before = models.result, dict(models.run.models), list(models.runs)
    opened.click("Accuracy by C or α")
    assert not tab.save_numbers.isEnabled()
    opened.click("Draw the curves")
    expected = ll.training_curve(corpus, "svm")
    (x, held_out), (_, training) = drawn(tab.plot)
    np.testing.assert_allclose(10**x, expected.values)
    assert (tuple(held_out), tuple(training)) == (expected.held_out_accuracy, expected.training_accuracy)
    assert tab.note.text().startswith("5-fold cross-validation")
    opened.click("Weights by C or α")
    assert tuple(drawn(tab.plot)[0][1]) == expected.nonzero_weights

    opened.click("Error by pass")
    opened.click("Draw the curves")
    errors = 1 - np.array(ll.training_curve(corpus, "svm", by="pass").held_out_accuracy)
    np.testing.assert_allclose(drawn(tab.plot)[0][1], errors)
    opened.click(tab.save_numbers)
    opened.name_file(tmp_path / "passes.csv")
    rows = list(csv.DictReader((tmp_path / "passes.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["Held-out error (%)"]) for row in rows] == pytest.approx(100 * errors, abs=0.05)
    assert rows[0]["Pass"] == "1"
    assert (models.result, models.run.models, models.runs) == before


def test_alpha_zero_is_warned_of_and_has_a_place_on_the_axis(opened):
    tab = trained(opened, "naive-bayes", alpha="0")
    assert UNSMOOTHED in opened.window.models.verdict.notes.text.text()
    opened.click("Error by pass")
    assert tab.stack.title.text().startswith("Naive Bayes is not trained in passes.")
    opened.click("Accuracy by C or α")
    opened.click("Draw the curves")
    [(place, text), *_] = tab.plot.item.getAxis("bottom")._tickLevels[0]
    assert text == "0"
    accuracy = opened.window.workspace.models.result.metrics.accuracy.value
    assert tab.plot.describe(place, 0).startswith(f"Held-out documents: {accuracy:.4g} at 0\n")
    assert "Ruled out counts as wrong" in tab.plot.describe(place, 0)
    for title in ("Errors", "Weights", "Threshold", "Margins"):
        opened.tab(opened.page("models"), title)
    assert np.isfinite(opened.window.models.margins.plot.bins[1]).all()


@pytest.mark.parametrize("way", ["Stop", "Cancel"])
@pytest.mark.slow
def test_drawing_can_be_stopped_and_begun_again(opened, monkeypatch, way):
    def endless(self, problem, values, progress):
        while True:
            threading.Event().wait(0.01)
            progress.check()

    tab = trained(opened, "svm")
    opened.click("Error by pass")
    with monkeypatch.context() as patch:
        patch.setattr(Svm, "fit_path", endless)
        opened.click("Draw the curves", wait=False)
        opened.until(
            lambda: any(b.isVisible() and b.text() == way for b in opened.window.findChildren(QAbstractButton))
        )
        opened.click(way)
    assert not tab.plot.isVisible()
    opened.click("Draw the curves")
    assert len(drawn(tab.plot)) == 2
