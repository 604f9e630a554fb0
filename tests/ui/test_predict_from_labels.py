"""The Label page's model on the Results page."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

import loglog_gui
from tests.ui.labeller import Labeller, write_posts

USE = "Use the Label page's model"


@pytest.fixture
def pile(user, tmp_path):
    pile = Labeller(user, write_posts(tmp_path / "posts.csv"))
    pile.label(20)
    user.tab(user.page("results"), "One text")
    user.click(USE)
    return pile


def classify(user):
    user.tab(user.window.results, "Many")
    user.click("Classify the 100 unlabelled documents")
    return user.window.workspace.predict.predictions


def test_it_says_when_the_labels_have_moved_on_and_trains_again(user, pile):
    page = user.window.results
    assert page.choice.currentText() == "The Label page's model"
    user.type(page.typed.editor, "The ship left harbour")
    assert page.typed.label.text() == "sea"
    user.page("label")
    pile.keys(Qt.Key.Key_Right)  # a skip teaches nothing
    user.page("results")
    assert not page.stale.isVisible()
    user.page("label")
    pile.give("novel")
    user.page("results")
    assert "the labels have changed" in page.stale.text.text()
    user.click("Train it again")
    assert not page.stale.isVisible()
    assert "novel" in user.window.workspace.predict.model.classes


def test_accepting_its_predictions_leaves_it_up_to_date(user, pile):
    found = classify(user)
    user.click("Accept selected")
    assert pile.labelling.snapshot.label(user.window.results.batch.view.chosen)
    assert user.window.workspace.predict.predictions is found
    assert not user.window.results.stale.isVisible()


def test_a_project_keeps_its_batch(user, pile, start, tmp_path):
    found = classify(user)
    said = {found.corpus.documents.text(row): found.model.classes[found.labels[row]] for row in found.rows.tolist()}
    user.page("label")
    user.menu(user.window.label.outputs.export, "Export model…")
    user.name_file(tmp_path / "exported")
    assert list(said.values()) == list(loglog_gui.load_model(tmp_path / "exported.loglog").predict(list(said)))
    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "work")
    project = user.window.project.path
    user.quit()
    later = start()
    later.drop(project)
    page = later.page("results")
    later.tab(page, "Many")
    assert sorted(later.cells(page.batch.view, "predicted")) == sorted(said.values())


def test_it_goes_with_its_corpus(user, pile, topics):
    classify(user)
    user.drop(topics)
    page = user.page("results")
    user.tab(page, "One text")
    assert "No model yet" in [each.text() for each in page.findChildren(QLabel) if each.isVisible()]
    assert user.window.workspace.predict.batch is None
    user.click(USE)
    assert user.window.workspace.predict.model.classes == user.window.workspace.labelling.snapshot.classes
    assert not page.stale.isVisible()


def test_a_text_that_gets_no_label_shows_no_evidence_for_one(user, pile):
    typed = user.window.results.typed

    def evidence():
        return [
            bool(typed.editor.extraSelections()),
            *(each.isVisible() for each in (typed.key, typed.words, typed.scores)),
        ]

    user.type(typed.editor, "ship")
    assert typed.label.text() == "sea"
    assert all(evidence())
    user.type(typed.editor, "Das ship lag still im Hafen, als der Wind kam und niemand mehr bleiben wollte")
    said = [each.text() for each in typed.findChildren(QLabel) if each.isVisible()]
    assert said == ["Cannot say", "The model knows only 7% of these words."]
    assert not any(evidence())


def test_a_chart_with_no_bars_keeps_no_names_from_the_last(user, pile):
    typed = user.window.results.typed
    user.type(typed.editor, "ship")
    axis = typed.scores.item.getAxis("left")
    assert "sea" in dict(axis._tickLevels[0]).values()
    typed.scores.set_bars([], "")
    assert axis._tickLevels == [[]]
