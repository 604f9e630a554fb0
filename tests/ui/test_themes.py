import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from loglog_gui.engine.analyses.themes.document_map import DocumentMap
from loglog_gui.engine.base.progress import Cancelled
from loglog_gui.engine.corpus.shaping.targets import LabelSource
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.ui.plots import document_map
from tests.engine.analyses.test_themes import texts_on
from tests.support import TOPICS, authors_files, write_folder
from tests.ui.test_encoder import add_encoder
from tests.ui.user import LEFT, NONE

TEXTS = texts_on(TOPICS.values(), "the of and")
TOPIC_OF = np.repeat(list(TOPICS), 20)


def themes_of(user):
    page = user.page("corpus")
    user.tab(page, "Themes")
    return page.themes


@pytest.fixture
def pile(user, tmp_path):
    user.drop(write_folder(tmp_path / "pile", {f"{number:02}.txt": text for number, text in enumerate(TEXTS)}))
    user.press(themes_of(user).slider, Qt.Key.Key_Left)
    user.until(lambda: len(user.window.workspace.themes.themes.names) == 3)
    user.wait()
    return user


def lasso(user, plot, corners):
    surface = plot.view.viewport()
    QTest.mousePress(surface, LEFT, NONE, plot.pixel_of(*corners[0]))
    for corner in corners[1:]:
        QTest.mouseMove(surface, plot.pixel_of(*corner))
    QTest.mouseRelease(surface, LEFT, NONE, plot.pixel_of(*corners[-1]))
    user.wait()


def test_a_theme_lists_its_documents_and_a_labelled_corpus_finds_none_unasked(pile, topics):
    page = pile.window.corpus
    assert page.map.plot.isVisible()
    assert pile.cells(page.themes.view, "size") == [20, 20, 20]
    pile.pick(page.themes.view, 1)
    [topic] = set(TOPIC_OF[page.map.view.table.rows])
    assert set(page.themes.name.text().split(", ")) < set(TOPICS[topic].split())
    assert page.map.reader.text.toPlainText() == TEXTS[page.map.view.table.rows[0]]
    pile.drop(topics)
    assert page.documents.isVisible()
    assert pile.window.workspace.themes.themes is None


def test_themes_are_renamed_merged_parted_and_kept_in_the_project(pile, start, tmp_path):
    tab = pile.window.corpus.themes
    found = pile.cells(tab.view, "theme")
    pile.type(tab.name, "<b>First</b>", enter=True)
    assert pile.cells(tab.view, "theme") == ["<b>First</b>", *found[1:]]
    third = tab.view.visualRect(tab.view.model().index(2, 0)).center()
    QTest.mouseClick(tab.view.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, third)
    pile.click(tab.merge)
    assert (pile.cells(tab.view, "theme"), pile.cells(tab.view, "size")) == (["<b>First</b>", found[1]], [40, 20])
    assert tab.count.text() == "2 themes"
    pile.shortcut("Ctrl+S")
    pile.name_file(tmp_path / "p.llproj")
    later = start()
    later.drop(tmp_path / "p.llproj")
    tab = themes_of(later)
    assert later.cells(tab.view, "size") == [40, 20]
    later.click(tab.reset)
    assert later.cells(tab.view, "theme") == found


def test_an_unfinished_map_is_not_taken_up_for_a_project_whose_corpus_is_missing(user, tmp_path, monkeypatch):
    def cancel(space, progress):
        raise Cancelled

    monkeypatch.setattr(DocumentMap, "of", cancel)
    folder = write_folder(tmp_path / "pile", {f"{number:02}.txt": text for number, text in enumerate(TEXTS)})
    user.drop(folder)
    state = user.window.workspace.themes
    user.press(themes_of(user).slider, Qt.Key.Key_Home)  # as few as an empty corpus would get
    user.until(lambda: state.themes.count == 2)
    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "p.llproj")
    assert state.map is None
    folder.rename(tmp_path / "moved")
    user.drop(tmp_path / "p.llproj")
    assert "missing" in user.window.files.banner.text.text()
    assert state.themes is None


def test_drafts_are_the_models_and_labelling_goes_on_from_them(pile, tmp_path):
    work = pile.window.workspace
    names = work.themes.themes.names
    pile.click(pile.window.corpus.themes.draft)
    page = pile.window.label
    assert page.isVisible()
    assert work.labels.snapshot.outputs == names
    assert work.labels.snapshot.is_by(LabelSource.MODEL).all()
    assert not work.labels.snapshot.is_known.any()
    assert page.progress.tally.text() == "0 of 60 labelled. 60 have a model's draft."
    pile.click("A classifier")
    assert not page.document.keep.isVisible()  # it would sway a random draw
    for _ in range(10):
        pile.press(page.document.reader.text, str(work.themes.themes.labels[work.labelling.current.row] + 1))
    assert work.labelling.current.chosen is Strategy.USEFUL
    assert "Its draft label" in page.document.why.text()
    pile.menu(pile.window.label.outputs.export, "Export labels…")
    pile.name_file(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        drafted = [row for row in csv.DictReader(file) if row["draft"]]
    assert [row["given_by"] for row in drafted] == ["model"] * 50


def test_drafting_again_replaces_the_unused_classes_and_no_persons_label(pile):
    work = pile.window.workspace
    tab = pile.window.corpus.themes
    first = work.themes.themes.names
    pile.click(tab.draft)
    pile.click("Shares")
    row = work.labelling.current.row
    pile.press(pile.window.label.document.reader.text, "1")
    pile.page("corpus")
    for place, name in enumerate("ABC"):
        pile.pick(tab.view, place)
        pile.type(tab.name, name, enter=True)
    pile.click(tab.draft)
    assert work.labels.snapshot.outputs == (first[0], "A", "B", "C")
    assert (work.labels.snapshot.label(row), work.labels.snapshot.is_draft.sum()) == (first[0], 59)
    pile.shortcut("Ctrl+Z")
    assert work.labels.snapshot.outputs == first


def test_an_export_has_the_drafts_until_a_trained_model_knows_better(pile, tmp_path):
    def exported(name):
        pile.menu(pile.window.label.outputs.export, "Export labels…")
        pile.name_file(tmp_path / name)
        with (tmp_path / name).open(encoding="utf-8-sig") as file:
            return [(row["final_label"], row["given_by"], row["chosen"]) for row in csv.DictReader(file)]

    work = pile.window.workspace
    pile.click(pile.window.corpus.themes.draft)
    assert exported("before.csv") == [(work.labels.snapshot.label(row), "model", "theme") for row in range(60)]
    work.labels.give({0: "land", 1: "land", 20: "water", 21: "water"})
    assert exported("after.csv")[22:40] == [("water", "model", "")] * 18


def test_named_themes_outlast_the_arrival_of_an_encoder(pile, tiny):
    tab = pile.window.corpus.themes
    pile.type(tab.name, "Mine", enter=True)
    add_encoder(pile, tiny)
    assert (pile.cells(tab.view, "theme")[0], tab.uses_encoder.isChecked()) == ("Mine", False)
    pile.click(tab.uses_encoder)
    assert pile.window.workspace.themes.themes.space.embeddings.size
    pile.press(tab.slider, Qt.Key.Key_Right)
    pile.until(tab.warning.isVisible)
    assert "Your names were for other themes" in tab.warning.text.text()
    assert "Mine" not in pile.cells(tab.view, "theme")


def test_a_lasso_lists_and_labels_and_the_pointer_reads(pile):
    tab, work = pile.window.corpus.map, pile.window.workspace
    drawn = work.themes.map
    own = drawn.points[TOPIC_OF[drawn.rows] == "sea"]
    (left, bottom), (right, top) = own.min(axis=0) - 0.015, own.max(axis=0) + 0.015
    lasso(pile, tab.plot, [(left, bottom), (right, bottom), (right, top), (left, top)])
    assert tab.view.table.rows.tolist() == list(range(20, 40))
    tab.label_as.classes.popup(QPoint())
    QTest.keyClicks(tab.label_as.classes.search, "boats")
    pile.press(tab.label_as.classes, Qt.Key.Key_Return)
    assert np.flatnonzero(work.labels.snapshot.is_known).tolist() == list(range(20, 40))
    assert not work.labels.snapshot.in_sample[20:40].all()
    pile.choose(tab.colour, "Label")
    assert tab.plot.describe(*own[0]).startswith("boats\n")
    assert TEXTS[drawn.rows[0]] in tab.plot.describe(*drawn.points[0])
    pile.click_plot(tab.plot, *drawn.points[TOPIC_OF[drawn.rows] == "sky"][0])
    assert tab.reader.text.toPlainText() in TEXTS[40:]


def test_zooming_keeps_the_point_under_the_pointer_and_brings_out_thinned_dots(pile, monkeypatch):
    monkeypatch.setattr(document_map, "MOST_DRAWN", 25)
    tab = pile.window.corpus.map
    plot, points = tab.plot, pile.window.workspace.themes.map.points
    pile.click("Show the whole map")
    assert tab.thinning.text() == "25 of 60 shown: zoom in for more"
    pixel = QPointF(plot.pixel_of(*points[59]))
    wheel = QWheelEvent(
        pixel, pixel, QPoint(), QPoint(0, 720), Qt.MouseButton.NoButton, NONE, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.view.viewport(), wheel)
    assert 59 in plot.drawn
    assert (plot.pixel_of(*points[59]) - pixel.toPoint()).manhattanLength() <= 12
    pile.click("Move")
    before = plot.pixel_of(*points[59])
    QTest.mousePress(plot.view.viewport(), LEFT, NONE, QPoint(100, 100))
    QTest.mouseMove(plot.view.viewport(), QPoint(140, 120))
    QTest.mouseRelease(plot.view.viewport(), LEFT, NONE, QPoint(140, 120))
    assert (plot.pixel_of(*points[59]) - before - QPoint(40, 20)).manhattanLength() <= 2


def test_more_like_this_and_colours_by_error_and_by_column(user, tmp_path):
    labels = ["sky", *TOPIC_OF[1:]]
    rows = [
        f"{text},{label},{'north' if row < 7 else 'south'}"
        for row, (text, label) in enumerate(zip(TEXTS, labels, strict=True))
    ]
    user.drop(write_folder(tmp_path, {"t.csv": "\n".join(["text,label,region", *rows])}) / "t.csv")
    user.click("Open")
    page, state = user.window.corpus, user.window.workspace.themes
    user.pick(page.documents.view, 25)
    user.click(page.documents.more_like)
    listed = page.map.view.table.rows.tolist()
    assert set(listed[:19]) == set(range(20, 40)) - {25}
    assert set(TEXTS[listed[0]].split()) == set(TEXTS[25].split())
    user.choose(page.map.colour, "region")
    assert [state.colouring.name_of(row) for row in (6, 7)] == ["north", "south"]
    user.page("models")
    user.tick_only("naive-bayes")
    user.click("Train")
    user.page("corpus")
    user.choose(page.map.colour, "Errors: Naive Bayes")
    assert [state.colouring.name_of(row) for row in range(60)] == ["Wrong", *["Right"] * 59]
    user.window.session.edit_shape(user.window.session.source.shape.replace(task="several"))
    user.window.session.apply_draft()
    user.wait()
    user.choose(page.map.colour, "Code: sea")
    assert [state.colouring.name_of(row) for row in (19, 20)] == ["Not sea", "sea"]


@pytest.mark.slow
@pytest.mark.parametrize(("way", "documents"), [("Split into passages", 160), ("Group them anyway", 8)])
def test_a_few_books_have_no_themes_until_they_are_split(user, tmp_path, way, documents):
    user.drop(write_folder(tmp_path / "books", authors_files(books=4, words=20_000, names=("Ash", "Birch"))))
    themes_of(user)
    state = user.window.workspace.themes
    assert "no themes worth showing" in state.refusal
    user.click(way)
    user.until(lambda: state.themes)
    assert len(state.themes.labels) == documents
