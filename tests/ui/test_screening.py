"""A review from the keyboard, and what is taken away from it."""

from pathlib import Path

import pytest
import rispy
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from loglog_gui.ui.plots.figure import FigureDialog
from tests.review_support import number_of, title, write_searches
from tests.ui.labeller import Labeller


def in_bold(text):
    blocks = map(text.document().findBlockByNumber, range(text.blockCount()))
    weights = ((block.text(), [each.format.fontWeight() for each in block.textFormats()]) for block in blocks)
    return [line for line, own in weights if QFont.Weight.Bold in own]


@pytest.mark.slow
def test_exports_become_ris_a_diagram_and_a_paragraph(user, tmp_path):
    me = Labeller(user, write_searches(tmp_path / "searches"))
    document = me.page.document
    assert not document.verdicts.isVisible()
    me.keys("include\n")
    assert in_bold(document.reader.text) == [title(number_of(me.text))]

    user.click("Terms…")
    me.dialog.speak_for.setPlainText("stud*")
    me.dialog.speak_against.setPlainText("at site")
    user.click("Highlight", within=me.dialog)
    assert me.tinted == ["Study", "at site"]

    me.keys("?-")
    user.type(me.dialog.findChild(QLineEdit), "Mice & men", enter=True)
    me.keys("-")
    assert document.verdicts.menu.isVisible()
    QTest.keyClick(document.verdicts.menu, Qt.Key.Key_1)
    user.wait()
    assert me.classes == [("include", "2"), ("exclude", "2")]
    assert "“exclude” (Mice & men)" in me.page.last.text()
    assert (me.tinted, in_bold(document.reader.text)) == (["Study", "at site"], [title(number_of(me.text))])

    user.menu(me.page.outputs.export, "Flow diagram and methods…")
    dialog = me.dialog
    user.click("Copy the paragraph", within=dialog)
    assert "2 were excluded (Mice & men: 2)" in QApplication.clipboard().text()
    user.click("Export as RIS…", within=dialog)
    user.name_file(tmp_path / "out.ris")
    marks = [each["keywords"][-1] for each in rispy.load(tmp_path / "out.ris", encoding="utf-8")]
    assert [marks.count(f"LogLog: {each}") for each in ("included", "maybe", "excluded", "not read")] == [1, 1, 2, 20]
    user.click("Save the diagram…", within=dialog)
    user.click("Save…", within=user.window.findChild(FigureDialog))
    user.name_file(tmp_path / "flow.svg")
    assert "Mice &amp; men (n = 2)" in (tmp_path / "flow.svg").read_text(encoding="utf-8")
    user.click("Close", within=dialog)


def test_decisions_are_listed_in_the_order_of_their_keys(user):
    me = Labeller(user, Path(__file__).parents[1] / "cases" / "rayyan.ris")
    assert me.labelling.snapshot.outputs[0] != "Included"
    assert [name for name, _ in me.classes] == ["Included", "Excluded", "Maybe"]
