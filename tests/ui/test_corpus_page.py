import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

from loglog_gui.ui.corpus.table_dialog import TableDialog
from tests.documents import said
from tests.support import write_folder


def table_dialog(user):
    [dialog] = [dialog for dialog in user.window.findChildren(TableDialog) if dialog.isVisible()]
    return dialog


def class_sizes(user):
    view = user.window.corpus.overview.classes
    return dict(zip(user.cells(view, "class"), user.cells(view, "documents"), strict=True))


def test_a_table_opens_through_its_proposals(user, tmp_path):
    rows = "".join(
        f"{n};{'Spam' if n % 3 else 'ham'};writer {n % 2};a fairly long message, number {n}\n" for n in range(12)
    )
    user.drop(write_folder(tmp_path, {"t.csv": f"My survey\n\nnr;kind;who;words\n{rows}"}) / "t.csv")
    dialog = table_dialog(user)
    assert [dialog.choices[name].currentData() for name in ("header_row", "text_column", "label_column")] == [
        "3",
        "words",
        "none",
    ]
    user.choose(dialog.choices["label_column"], "who")
    user.choose(dialog.group, "kind")
    user.click(dialog.ok)
    assert class_sizes(user) == {"writer 0": 6, "writer 1": 6}
    assert user.window.session.dataset.corpus.targets.group_name == "kind"


@pytest.mark.parametrize(("name", "sizes"), [("SMSSpamCollection", [4827, 747]), ("spam.csv", [4825, 747])])
def test_the_sms_tables(user, data, name, sizes):
    user.drop(data / "formats" / name)
    user.click(table_dialog(user).ok)
    assert list(class_sizes(user).values()) == sizes
    assert any("50 rows spill" in reason for reason in user.cells(user.window.corpus.sheet.report.view, "reason")) == (
        name == "spam.csv"
    )


def test_another_sheet_and_semicolons(user, data):
    user.drop(data / "formats" / "two-sheets.xlsx")
    dialog = table_dialog(user)
    user.choose(dialog.choices["sheet"], "Stanley Cups Since 67")
    assert user.cells(dialog.view, "Stanley Cups") == ["1", "2", "0"]
    user.click(dialog.ok)
    assert list(user.window.session.dataset.corpus.documents.texts) == ["Blues", "Flyers", "Maple Leafs"]
    user.drop(data / "formats" / "semicolon.csv")
    assert user.cells(table_dialog(user).view, "column 1")[0] == "Lorem, ipsum"


def test_every_document_format_reaches_the_reader(user, data):
    phrases = {
        "utf16-bom.txt": "Hamburgers are delicious",
        "cp1252.txt": "al…",
        "utf8-bom.txt": "プロジェクトの概要",
        "prose.docx": "why I wrote this package",
        "prose.rtf": "why I wrote this package",
        "tables.docx": "Row 2, Column 3",
        "text.pdf": "They make me so happy I could smile",
        "multilingual.odt": "razón",
        "cp1252.html": "Das war köstlich",
        "base64.eml": "Roses are red",
    }
    user.drop(data / "formats")
    page = user.window.corpus
    for name, phrase in phrases.items():
        user.pick(page.documents.view, user.cells(page.documents.view, "document").index(name))
        assert phrase in " ".join(page.documents.reader.text.toPlainText().split())
    assert {"scanned.pdf", "utf16le-nobom.txt"} <= set(user.cells(page.sheet.report.view, "path"))


def test_the_encoding_can_be_overridden(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {"1.txt": "fuzzy blankets".encode("utf-16-le"), "2.txt": "plain one!"}))
    user.click("See report")
    user.choose(user.window.corpus.sheet.report.encoding, "utf-16-le")
    assert user.window.session.dataset.corpus.documents.text(0) == "fuzzy blankets"


def test_text_settings_preview_then_apply_and_outdate_results(opened):
    models = opened.page("models")
    opened.click("Train")
    page = opened.page("corpus")
    opened.sheet()
    before = page.overview.figures["Tokens"].text()
    opened.choose(page.sheet.text.form.editors["stop_list"], "English")
    opened.until(page.sheet.text.preview.extraSelections)
    assert {mark.cursor.selectedText().lower() for mark in page.sheet.text.preview.extraSelections()} <= {
        "the",
        "of",
        "and",
    }
    assert page.overview.figures["Tokens"].text() == before
    opened.type(page.sheet.text.form.editors["token_pattern"], "(")
    assert "not a valid pattern" in page.sheet.text.form.error.text()
    assert not page.sheet.apply.isEnabled()
    opened.type(page.sheet.text.form.editors["token_pattern"], "")
    opened.click("Apply")
    assert f"kept of {before}" in page.overview.captions["Tokens"].text()
    assert len(opened.models_trained) == 5
    assert "Out of date" in models.verdict.stale.text.text()


def test_classes_are_left_out_and_merged(opened):
    page = opened.window.corpus
    opened.sheet()
    listed = page.sheet.shape.classes
    opened.untick(listed, 0)
    assert page.sheet.apply.isEnabled()
    opened.untick(listed, 0)
    middle = listed.visualItemRect(listed.item(2)).topLeft() + QPoint(60, 8)
    QTest.mouseClick(listed.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    QTest.mouseDClick(listed.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    opened.type(listed.indexWidget(listed.currentIndex()) or QApplication.focusWidget(), "sea", enter=True)
    opened.click("Apply")
    assert class_sizes(opened) == {"farm": 30, "sea": 60}
    opened.untick(listed, 0)
    opened.click("Apply")
    assert class_sizes(opened) == {"sea": 60}


def test_a_folder_takes_its_labels_from_a_table(user, tmp_path):
    write_folder(tmp_path, {"c/a.txt": "one", "c/b.txt": "two", "labels.csv": "file,label\nA.txt,x\nb,y\n"})
    user.drop(tmp_path / "c")
    user.sheet()
    user.click("Labels from a table…")
    user.name_file(tmp_path / "labels.csv")
    assert class_sizes(user) == {"x": 1, "y": 1}


def test_edits_on_both_tabs_are_applied_together_on_leaving_the_page(opened):
    page = opened.window.corpus
    opened.sheet()
    opened.untick(page.sheet.shape.classes, 0)
    opened.sheet()
    opened.type(page.sheet.text.form.editors["max_words"], "7")
    assert len(opened.page("words").list.view.table.rows) == 7
    assert class_sizes(opened) == {"sea": 30, "sky": 30}


def test_many_like_notes_are_folded_but_no_skipped_file_is(user, tmp_path):
    copies = {f"{n}.txt": "the same words" for n in range(9)}
    user.drop(write_folder(tmp_path / "c", copies | {f"{n}.bin": bytes(range(9)) for n in range(7)}))
    user.click("See report")
    report = user.window.corpus.sheet.report
    assert user.cells(report.view, "path") == [*(f"{n}.bin" for n in range(7)), "1.txt and 7 more"]
    user.click("List every note")
    assert user.cells(report.view, "path")[7:] == [f"{n}.txt" for n in range(1, 9)]


def test_a_table_opens_with_the_rows_that_its_preview_showed(user, tmp_path):
    rows = "".join(f"{'ab'[n % 2]};message number {n}\n" for n in range(8))
    user.drop(write_folder(tmp_path, {"t.csv": f"My survey\n{rows}"}) / "t.csv")
    dialog = table_dialog(user)
    assert "taken as a title" in dialog.note.text.text()
    shown = user.cells(dialog.view, "column 2")
    user.click(dialog.ok)
    assert (
        list(user.window.session.dataset.corpus.documents.texts) == shown == [f"message number {n}" for n in range(8)]
    )


def test_classes_come_from_deeper_folders_or_a_pattern(user, tmp_path):
    names = ("old/ann/x1", "old/bo/x2", "new/ann/y3", "new/ann/y4")
    user.drop(write_folder(tmp_path / "c", {name: name for name in names}))
    page = user.window.corpus
    assert "folder level 2" in user.window.import_note.text.text()
    user.sheet()
    user.choose(page.sheet.shape.class_from, "Folder level 2 (ann, …)")
    user.click("Apply")
    assert class_sizes(user) == {"ann": 3, "bo": 1}
    assert not user.window.import_note.isVisible()
    user.choose(page.sheet.shape.class_from, "A pattern in the name…")
    user.type(page.findChild(QInputDialog).findChild(QLineEdit), "[xy]", enter=True)
    user.click("Apply")
    assert class_sizes(user) == {"x": 2, "y": 2}


def test_a_tie_between_columns_of_file_names_is_shown_and_can_be_overridden(user, tmp_path):
    labels = "no,file,label\n1,3.txt,x\n2,1.txt,y\n3,2.txt,y\n"
    write_folder(tmp_path, {"c/1.txt": "one", "c/2.txt": "two", "c/3.txt": "six", "labels.csv": labels})
    user.drop(tmp_path / "c")
    page = user.window.corpus
    user.sheet()
    assert not page.sheet.shape.file_column.isVisible()
    user.click("Labels from a table…")
    user.name_file(tmp_path / "labels.csv")
    assert "taken from “file”, but “no” could serve too" in user.window.import_warning.text.text()
    assert user.cells(page.documents.view, "class") == ["y", "y", "x"]
    user.choose(page.sheet.shape.file_column, "no")
    assert user.cells(page.documents.view, "class") == ["x", "y", "y"]
    assert not user.window.import_warning.isVisible()


def test_a_tie_is_shown_in_the_dialog_and_test_documents_follow_the_choice(user, tmp_path):
    train = "before,after,label\n" + "".join(f"what came before {n},what came after {n},{n % 2}\n" for n in range(6))
    write_folder(tmp_path, {"train.csv": train, "test.csv": "AFTER,Before,Label\nlate,a much earlier text,1\n"})
    user.drop(tmp_path / "train.csv")
    dialog = table_dialog(user)
    assert "“before”, but “after” could serve too" in dialog.notice.text.text()
    user.choose(dialog.choices["text_column"], "after")
    assert not dialog.notice.isVisible()
    user.click(dialog.ok)
    user.sheet()
    user.click("Test documents…")
    user.name_file(tmp_path / "test.csv")
    corpus = user.window.session.dataset.corpus
    assert (corpus.documents.text(6), corpus.targets.label(6)) == ("late", "1")


def test_a_title_is_offered_and_columns_are_joined_and_parted_again(user, tmp_path):
    rows = "".join(f"the title of {n},the long abstract of the paper with the number {n},key {n}\n" for n in range(12))
    user.drop(write_folder(tmp_path, {"t.csv": f'Title,body,"words, if any"\n{rows}'}) / "t.csv")
    dialog = table_dialog(user)
    text_column = dialog.choices["text_column"]
    assert (text_column.currentText(), dialog.join_offer.text.text()) == (
        "body",
        "The text is “body”, without “Title”.",
    )
    user.click("Join to the text", within=dialog.join_offer)
    assert (text_column.currentText(), dialog.join_offer.isVisible()) == ("Title + body", False)
    user.choose(dialog.joiner, "words, if any")
    user.choose(dialog.joiner, "Leave out body")
    user.click(dialog.ok)
    documents = user.window.session.dataset.corpus.documents
    assert (documents.text(3), list(documents.fields)) == ("the title of 3\n\nkey 3", ["body"])


def test_a_likely_column_is_not_taken_for_the_labels_but_offered_where_they_are_needed(user, tmp_path):
    rows = "".join(f"my flight number {n} was late again,{'AB'[n % 2]},seat {n},{n % 3}\n" for n in range(12))
    user.drop(write_folder(tmp_path, {"t.csv": f"text,airline,where,gate\n{rows}"}) / "t.csv")
    dialog = table_dialog(user)
    assert not dialog.notice.isVisible()
    assert dialog.choices["label_column"].currentText() == "None: I will label them"
    user.click(dialog.ok)
    assert (user.window.import_warning.isVisible(), class_sizes(user)) == (False, {})
    assert "such as “airline” and “gate”." in user.page("models").stack.advice.text()
    user.click("Use “airline”")
    assert class_sizes(user) == {"A": 6, "B": 6}


def test_a_second_table_follows_the_first_or_says_why_not(user, tmp_path):
    files = {
        "first.csv": "title,text\n" + "sea and sky,a long text about nothing much\n" * 6,
        "second.csv": "text,title\nanother long text about nothing,the right one\n",
        "renamed.csv": "text,heading\nanother long text about nothing,the only other one\n",
    }
    write_folder(tmp_path, files)
    user.drop(tmp_path / "first.csv")
    dialog = table_dialog(user)
    user.choose(dialog.choices["text_column"], "title")
    user.click(dialog.ok)
    against = user.tab(user.page("words"), "Keywords").against
    for name, text in {"second.csv": "the right one", "renamed.csv": "the only other one"}.items():
        assert not user.problem
        user.choose(against, "vs a table…")
        user.name_file(tmp_path / name)
        assert list(user.window.workspace.words.reference.corpus.documents.texts) == [text]
    assert "no column “title”, so “heading” is taken" in user.problem


def test_a_table_set_against_a_folder_has_its_column_chosen(user, tmp_path):
    write_folder(tmp_path, {"c/1.txt": "one two", "c/2.txt": "two", "t.csv": "title,text\nthis one,not this one\n"})
    user.drop(tmp_path / "c")
    user.choose(user.tab(user.page("words"), "Keywords").against, "vs a table…")
    user.name_file(tmp_path / "t.csv")
    dialog = table_dialog(user)
    user.choose(dialog.choices["text_column"], "title")
    user.click(dialog.ok)
    assert list(user.window.workspace.words.reference.corpus.documents.texts) == ["this one"]


def test_a_project_opens_after_a_class_that_it_left_out_or_renamed_is_deleted(user, tmp_path):
    corpus = write_folder(tmp_path / "c", {f"{name}/{n}.txt": f"{name} {n}" for name in "abcd" for n in range(2)})
    user.drop(corpus)
    page, window = user.window.corpus, user.window
    user.sheet()
    user.untick(page.sheet.shape.classes, 0)
    page.sheet.shape.classes.item(1).setText("bee")
    user.click("Apply")
    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "work")
    before = window.session.dataset.fingerprint

    shutil.move(corpus / "a", tmp_path / "a")
    user.drop(tmp_path / "work.llproj")
    assert (window.session.dataset.fingerprint, window.project.amiss) == (before, "")
    assert "“a”, which was left out, is no longer there" in said(window.session.dataset.corpus)

    shutil.rmtree(corpus / "b")
    user.drop(tmp_path / "work.llproj")
    assert window.session.dataset.corpus.targets.classes == ("c", "d")
    user.page("corpus")
    user.sheet()
    assert not page.sheet.apply.isEnabled()
    user.untick(page.sheet.shape.classes, 0)
    user.click("Apply")
    assert set(window.session.source.shape.exclude) == {"a", "c"}
