"""Awkward files in the window: through the table dialog, and by the fixes that the report offers."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLabel, QLineEdit

from loglog_gui.engine.workflow.inspect import inspect_dataset
from loglog_gui.ui.corpus.table_dialog import TableDialog
from tests.cases_support import CASES, CASES_FOLDER
from tests.support import write_folder
from tests.ui.test_corpus_page import table_dialog


def figures(user, expected):
    session = user.window.workspace.session
    found = inspect_dataset(session.dataset, session.summary, list(expected.get("words", ())))
    found["words"] = {word: each["count"] for word, each in found["words"].items()}
    return {key: found[key] for key in expected}


@pytest.mark.slow
def test_every_case_gives_its_right_value_with_every_default_and_no_flag_in_view(user):
    cases = {name: case for name, case in CASES.items() if "expect" in case and not case.get("flags")}
    assert len(cases) > 60
    for name, case in cases.items():
        with user.not_looking():
            user.drop(CASES_FOLDER / name)
            for dialog in user.window.findChildren(TableDialog):
                if dialog.isVisible():
                    user.click(dialog.ok)
        found = figures(user, case["expect"])
        remarks = " ".join(remark.reason for remark in user.window.session.summary.report.remarks)
        assert found == case["expect"] or re.search(case.get("or_a_message_matching", "(?!)"), remarks), (name, found)
        assert not [each.text() for each in user.window.findChildren(QLabel) if "--" in each.text()]


def test_the_first_row_and_a_missing_mark_can_be_changed(start, tmp_path):
    user = start()
    user.drop(write_folder(tmp_path, {"t.csv": "text,label\ntrial run,EU\none,EU\ntwo,NA\n"}) / "t.csv")
    dialog = table_dialog(user)
    user.choose(dialog.choices["first_row"], "3: one, EU")
    user.click(dialog.ok)
    assert "“NA” is taken to mean no label" in user.window.import_note.text.text()
    user.sheet()
    report = user.window.corpus.sheet.report
    user.pick(report.view, next(at for at, text in enumerate(user.cells(report.view, "reason")) if "NA" in text))
    user.click("Make it a class", within=report)
    assert figures(user, {"classes": 0}) == {"classes": {"EU": 1, "NA": 1}}


def test_a_file_is_split_until_undone_or_at_a_typed_pattern(start):
    user = start()
    user.drop(CASES_FOLDER / "nexis.html")
    session, page = user.window.workspace.session, user.window.corpus
    assert (len(session.dataset.corpus), user.window.import_warning.isVisible()) == (3, False)
    user.click("Undo", within=user.window.import_note)
    assert len(session.dataset.corpus) == 1
    user.sheet()
    for pattern, problem, number in (("(", "not a valid pattern", 1), ("Daily", "", 4)):
        user.choose(page.sheet.report.one_per, "Part between a pattern…")
        [field] = [each.findChild(QLineEdit) for each in user.window.findChildren(QInputDialog) if each.isVisible()]
        QTest.keyClicks(field, pattern)
        user.press(field, Qt.Key.Key_Return)
        assert problem in user.problem
        assert len(session.dataset.corpus) == number
    user.choose(page.sheet.report.one_per, "Line")
    assert len(session.dataset.corpus) == 12


def test_a_language_brings_its_rules_and_proposes_its_stop_list_and_stemmer(start):
    user = start()
    user.drop(CASES_FOLDER / "french-elision.txt")
    page = user.window.corpus
    user.sheet()
    user.choose(page.sheet.text.form.editors["language"], "French")
    assert "l'école" in page.sheet.text.rules.text()
    user.click("Use its stop list and stemmer")
    assert not page.sheet.text.proposal.isVisible()
    user.click(page.sheet.apply)
    assert figures(user, {"words": ["écoles", "une"]}) == {"words": {"écoles": 4, "une": 0}}


def test_lemmas_show_in_the_preview_and_then_count_together(start, tmp_path):
    (tmp_path / "mice.txt").write_text("The mice went where a mouse goes.")
    user = start()
    user.drop(tmp_path / "mice.txt")
    user.sheet()
    sheet = user.window.corpus.sheet
    user.choose(sheet.text.form.editors["lemmas"], "English")
    user.until(lambda: "mouse · go · where" in sheet.text.preview.toPlainText())
    user.click(sheet.apply)
    assert figures(user, {"words": ["mice", "go"]}) == {"words": {"mice": 2, "go": 2}}


def test_the_preview_of_a_wide_table_starts_with_its_text(start, tmp_path):
    rows = ["a,b,c,d,e,f,g,text", *(f"{f'{n},' * 7}a few words on number {n}" for n in range(20))]
    user = start()
    user.drop(write_folder(tmp_path, {"wide.csv": "\n".join(rows)}) / "wide.csv")
    dialog = table_dialog(user)
    assert [column.key for column in dialog.view.table.columns] == ["text", *"abcdefg"]
    dialog.reject()
