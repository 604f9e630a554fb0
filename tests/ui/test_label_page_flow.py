"""From one step of the labelling to the next, the keyboard, the window's size and what is said all keep up."""

from itertools import permutations
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel

from tests.ui.labeller import TRUTH, Labeller, write_posts, write_table

LIKELY, SEARCH, USEFUL = "Most likely of one class", "Search hits", "Most useful next"


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "data").mkdir()
    return write_posts(tmp_path / "data" / "posts.csv")


@pytest.fixture
def pile(user, posts):
    return Labeller(user, posts)


def texts_in(widget, kind=QLabel):
    return [each.text() for each in widget.findChildren(kind) if each.isVisible()]


def test_no_queue_or_class_name_widens_the_window(user, tmp_path):
    names = {name: f"{name} {'W' * 90}" for name in sorted(set(TRUTH.values()))}
    rows = [(text, names[name] * (number % 2)) for number, (text, name) in enumerate(TRUTH.items())]
    rows[1] = (rows[1][0], next(name for name in names.values() if name != rows[1][1]))  # a label to doubt
    pile = Labeller(user, write_table(tmp_path / "long.csv", [("text", "label"), *rows]))
    pile.keys(Qt.Key.Key_Right)
    picker = pile.page.queues.queue
    for seeks in (False, True):
        if seeks:
            pile.queue(LIKELY)
            user.choose(pile.page.queues.sought, names["sea"])
        for pair in permutations([picker.itemText(index) for index in range(picker.count())], 2):
            for title in pair:
                pile.queue(title)
                assert pile.window.width() == 1280, pair


def test_a_search_begun_from_the_hunt_has_the_keyboard_and_leads_back(pile):
    pile.queue(LIKELY)
    pile.user.click(SEARCH)
    assert pile.window.focusWidget() is pile.page.queues.query
    pile.keys("nowhere\n")
    assert pile.page.middle.title.text() == "No document has that"
    pile.keys("ship\n")
    assert pile.classes == []
    assert "ship" in pile.text
    while pile.labelling.current:
        pile.give("sea")
    assert pile.page.middle.title.text() == "No hits are left"
    pile.user.click(LIKELY)
    pile.user.click("Find “sea”")
    assert pile.page.queues.queue.currentText() == LIKELY

    pile.queue(USEFUL)
    pile.queue(SEARCH)
    assert pile.window.focusWidget() is pile.page.queues.query
    assert texts_in(pile.page.middle, QAbstractButton) == [USEFUL]


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_the_keys_label_again_after_a_banner_or_its_dialog(pile, posts, by_keyboard):
    def press(text):
        buttons = pile.window.label_news.findChildren(QAbstractButton)
        [target] = (each for each in buttons if each.isVisible() and text in (each.text(), each.accessibleName()))
        if by_keyboard:
            target.setFocus()
            pile.keys(Qt.Key.Key_Space)
        else:
            pile.user.click(target)

    pile.label(3)
    write_posts(posts, [text for text in TRUTH if text != next(iter(pile.given))])
    pile.window.project.reload()
    pile.user.wait()
    pile.user.page("label")
    press("List them")
    pile.user.click("Close", within=pile.dialog)
    pile.keys("1")
    assert len(pile.given) == 3
    press("Dismiss")
    pile.keys("1")
    assert len(pile.given) == 4


def test_the_suggestion_and_its_evidence_follow_a_renamed_class(pile):
    pile.reach_suggestion()
    text, old = pile.text, pile.labelling.ranking.value.name(pile.labelling.current.row)
    pile.keys(Qt.Key.Key_F2)
    pile.user.choose(pile.dialog.subject, old)
    pile.user.type(pile.dialog.name, "renamed", enter=True)
    pile.user.click("Close")
    assert pile.page.document.take.isVisible()
    assert pile.page.document.take.text() == "Enter:  renamed"
    legend = texts_in(pile.page.document.key)
    assert "for renamed" in legend
    assert f"for {old}" not in legend
    pile.keys("\n")
    assert pile.given[text] == "renamed"


def test_disagreements_are_a_click_away_and_warnings_are_apart_and_in_view(pile, tmp_path):
    pile.keys(Qt.Key.Key_Right)  # a skipped draw is warned of
    pile.label(24)
    first, name = next(iter(pile.given.items()))
    theirs = pile.given | {first: "sky" if name == "sea" else "sea", "not one of ours": "sea"}
    pile.import_labels(write_table(tmp_path / "theirs.csv", [("text", "label"), *theirs.items()]))
    assert pile.window.focusWidget() is pile.page.document.reader.text
    progress = pile.page.progress
    pile.user.until(lambda: "no label, which widens" in progress.warnings.text.text())
    pile.user.wait()
    assert "theirs.csv" not in progress.warnings.text.text()
    assert pile.window.status.message.text().startswith("Imported")
    for part in (progress.warnings, progress.import_warnings, progress.see_agreement):
        assert part.visibleRegion().boundingRect() == part.rect()
    pile.user.click("See the agreement")
    pile.user.click("Settle 1 disagreement")
    assert pile.text == first
    pile.give(name)
    pile.user.click("See the agreement")
    assert pile.page.agreement.sentence.text().endswith("No disagreements are left.")
    assert not pile.page.agreement.settle.isVisible()


def test_the_next_label_ends_the_news_of_an_undo(pile):
    pile.label(2)
    pile.user.click("Undo")
    assert pile.window.status.message.text().startswith("Undid")
    pile.label(1)
    assert pile.window.status.message.text() == ""


def test_the_first_export_is_proposed_beside_the_data(pile, posts):
    pile.label(1)
    pile.user.menu(pile.user.window.label.outputs.export, "Export labels…")
    [dialog] = pile.user.file_dialogs
    assert list(map(Path, dialog.selectedFiles())) == [posts.with_name("posts labelled.csv")]
    dialog.reject()


def test_a_document_is_called_empty_only_once_it_has_been_read(user, tmp_path):
    reader = user.window.corpus.documents.reader
    said = []
    user.window.session.opened.connect(lambda: said.append(reader.text.placeholderText()))
    pile = Labeller(user, write_posts(tmp_path / "posts.csv"))
    pile.user.page("corpus")
    assert said == [""]
    assert reader.text.placeholderText() == "This document is empty."
