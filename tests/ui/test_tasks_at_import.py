"""Saying what the labels are, in the table dialog and on the Classes tab."""

import pytest

from tests.documents import as_csv
from tests.support import write_folder
from tests.ui.test_corpus_page import class_sizes, table_dialog

CODED = ["food", "food; price", "price; service", "service", "food; service", "none"] * 2
AGREED = ["Agree", "Disagree", "Strongly agree", "Neutral", "Agree"]


@pytest.fixture
def table(tmp_path):
    def table(name, **columns):
        cells = zip(*columns.values(), strict=True)
        rows = [["text", *columns], *([f"these are the words of row{at}", *row] for at, row in enumerate(cells))]
        return write_folder(tmp_path, {name: as_csv(rows)}) / name

    return table


def entries(combo):
    return [combo.itemText(place) for place in range(combo.count())]


def open_as_proposed(user, path):
    user.drop(path)
    user.click(table_dialog(user).ok)
    user.dont_save()
    user.wait()
    return user.window.corpus


def test_codes_are_proposed_and_shown_one_by_one(user, table):
    user.drop(table("t.csv", source=["web", "post"] * 6, codes=CODED))
    dialog = table_dialog(user)
    assert (dialog.choices["label_column"].currentText(), dialog.task.currentText()) == ("codes", "Several labels each")
    assert dialog.found.text() == "3 codes: food (6), service (6), price (4)"
    user.choose(dialog.task, "A rating")
    user.choose(dialog.task, "One class each")
    assert dialog.found.text().startswith("6 classes")
    user.choose(dialog.task, "Several labels each")
    user.click(dialog.ok)
    assert class_sizes(user) == {"food": 6, "price": 4, "service": 6}
    documents = user.window.corpus.documents
    for scope, rows in (("price", [1, 2, 7, 8]), ("No code applies", [5, 11])):
        user.choose(documents.scope, scope)
        assert documents.view.table.rows.tolist() == rows
    scope = user.page("words").list.scope
    assert entries(scope) == ["All documents", "food", "price", "service"]
    user.choose(scope, "price")
    assert user.window.workspace.words.lexicon.rows.tolist() == [1, 2, 7, 8]


def test_columns_of_ticks_are_proposed_together(user, table):
    user.drop(table("t.csv", food=["x", "x", "", ""] * 3, price=["", "x", "x", ""] * 3, paid=["", "", "x", ""] * 3))
    dialog = table_dialog(user)
    assert dialog.choices["label_column"].currentText() == "food + price + paid"
    user.choose(dialog.coder, "Leave out paid")
    user.choose(dialog.task, "One class each")
    assert "at once" in dialog.notice.text.text()
    assert not dialog.ok.isEnabled()
    user.choose(dialog.task, "Several labels each")
    user.choose(dialog.empty, "No code applies")
    user.click(dialog.ok)
    targets = user.window.session.dataset.corpus.targets
    assert [targets.label(row) for row in range(4)] == ["food", "food; price", "price", "none"]


def test_a_worded_scale_is_put_in_order_and_can_be_given_a_further_step(user, table):
    user.drop(table("t.csv", label=[*AGREED, "Pass"]))
    dialog = table_dialog(user)
    user.choose(dialog.task, "A rating")
    assert dialog.scale.text() == "Disagree, Neutral, Agree, Strongly agree"
    user.type(dialog.scale, "Disagree, Pass, Neutral, Agree, Strongly agree")
    assert not dialog.notice.isVisible()
    user.click(dialog.ok)
    assert list(class_sizes(user)) == ["Disagree", "Pass", "Neutral", "Agree", "Strongly agree"]


def test_the_task_and_the_order_are_changed_on_the_classes_tab(user, table):
    page = open_as_proposed(user, table("t.csv", label=["cold", "hot", "warm", "warm"]))
    user.sheet()
    user.choose(page.sheet.shape.form.editors["task"], "A rating")
    user.pick(page.sheet.shape.classes, 2)
    user.click(page.sheet.shape.up)
    user.click("Apply")
    assert list(class_sizes(user).items()) == [("cold", 1), ("warm", 2), ("hot", 1)]
    assert "mean rating of 2.00" in page.overview.labels_note.text()
    assert entries(page.documents.scope)[1:] == ["cold", "warm", "hot"]
    assert not page.sheet.apply.isEnabled()


def test_a_code_is_dropped_and_nothing_carries_over_to_the_next_corpus(user, table):
    page = open_as_proposed(user, table("a.csv", label=CODED))
    user.sheet()
    user.untick(page.sheet.shape.classes, 0)
    user.click("Apply")
    assert (class_sizes(user), len(user.window.session.dataset.corpus)) == ({"price": 4, "service": 6}, 12)
    user.page("words")
    open_as_proposed(user, table("b.csv", stars=["10", "9", "2"]))
    user.sheet()
    assert page.sheet.shape.form.editors["task"].currentText() == "A rating"
    assert not page.sheet.apply.isEnabled()
    assert list(class_sizes(user)) == ["2", "9", "10"]


@pytest.mark.parametrize("is_table", [True, False])
def test_the_scale_comes_back_with_the_labels(start, table, tmp_path, is_table):
    user = start()
    if is_table:
        path = table("t.csv", label=["hot", "warm", ""])
        open_as_proposed(user, path)
    else:
        path = write_folder(tmp_path / "c", {"hot/a.txt": "one", "warm/b.txt": "two", "z.txt": "three"})
        user.drop(path)
    page = user.window.corpus
    user.sheet()
    user.choose(page.sheet.shape.form.editors["task"], "A rating")
    user.pick(page.sheet.shape.classes, 0)
    user.click(page.sheet.shape.down)
    user.click("Apply")
    user.page("label")
    user.click("Shares")
    user.window.workspace.labelling.give("hot")
    user.wait()
    again = start()
    again.drop(path)
    if is_table:
        again.click(table_dialog(again).ok)
    assert list(class_sizes(again).items()) == [("warm", 1), ("hot", 2)]


def test_a_rating_off_the_scale_is_asked_about_once(user, table, start, tmp_path):
    open_as_proposed(user, table("t.csv", stars=[*"12345" * 4, "99"]))
    assert user.window.import_warning.text.text() == "“99”, in 1 document, is not on the scale of the other ratings."
    assert "“99”" in user.page("results").shares.stack.advice.text()
    user.click("Leave those out")
    assert "is 3.00" in user.window.results.shares.findings.text()
    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "p.llproj")
    again = start()
    again.drop(tmp_path / "p.llproj")
    assert not again.window.import_warning.isVisible()


def test_blanks_among_codes_are_asked_about_before_any_model(user, table):
    open_as_proposed(user, table("t.csv", codes=["food; price", "food", "price", ""] * 3))
    assert "Does none apply" in user.page("models").stack.advice.text()
    user.click("No code applies")
    assert user.window.workspace.labels.snapshot.is_known.all()
    assert user.window.models.setup.train_button.isVisible()
