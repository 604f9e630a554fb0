"""Labels leave the Label page, come into it, and outlive the window."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score

import loglog_gui
from loglog_gui.ui.corpus.table_dialog import TableDialog
from loglog_gui.ui.widgets.table_view import TableView
from tests.support import topic_files, write_folder
from tests.ui.labeller import TRUTH, Labeller, read_table, write_posts, write_table

DOOMED = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from PySide6.QtTest import QTest
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.ui.preferences import Preferences
from loglog_gui.ui.window import Window
app = QApplication([])
window = Window(Preferences(Path(sys.argv[1])))
window.show()
window.session.open(Source(sys.argv[2]))
while not window.session.loaded:
    app.processEvents()
window.commands["label"].trigger()
QTest.keyClick(window.focusWidget(), "\\r")  # for shares
for name in ["odd", "even"] * 50:
    text = window.label.document.reader.text.toPlainText()
    for key in name + "\\r":
        QTest.keyClick(window.focusWidget(), key)
    print(name, text, flush=True)
    app.processEvents()
app.exec()
"""


@pytest.fixture
def posts(tmp_path):
    return write_posts(tmp_path / "posts.csv")


@pytest.fixture
def pile(user, posts):
    return Labeller(user, posts)


def test_a_pile_becomes_a_scored_model_and_a_labelled_table(pile, tmp_path):
    user, progress = pile.user, pile.page.progress
    assert not pile.window.commands["export"].isEnabled()
    pile.label(50)
    user.until(lambda: progress.curve.isVisible() and max(progress.curve.curve) == 50)
    assert int(progress.accuracy.text().removesuffix("%")) > 50
    user.shortcut("Ctrl+E")
    user.name_file(tmp_path / "model")
    model = loglog_gui.load_model(tmp_path / "model.loglog")
    assert model.predict(["ship sail tide", "star comet moon"]) == ["sea", "sky"]
    user.menu(user.window.label.outputs.export, "Export labels…")
    user.name_file(tmp_path / "labelled")
    rows = read_table(tmp_path / "labelled.csv")
    assert {row["text"]: row["final_label"] for row in rows if row["given_by"] == "user"} == pile.given
    assert sum(row["final_label"] == TRUTH[row["text"]] for row in rows) > 100


@pytest.mark.slow
def test_the_report_and_training_have_the_labels_just_given(pile, tmp_path):
    user = pile.user
    user.page("words")
    user.page("label")
    pile.label(20)
    user.shortcut("Ctrl+R")
    user.name_file(tmp_path / "report")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert [part for part in (">farm<", ">sea<", ">sky<") if part not in report] == []
    assert "<figure" not in report  # no word was asked for
    pile.keys("late\n")
    user.shortcut("Ctrl+Return")
    assert "late" in pile.window.session.dataset.corpus.targets.classes
    assert pile.window.workspace.models.result


def test_suggestions_accepted_in_bulk_stay_the_models_and_starting_afresh_can_be_undone(pile):
    user, tally = pile.user, pile.page.progress.tally
    pile.label(20)
    pile.more("Accept")
    user.click("The surest 50")
    assert tally.text() == "70 of 120 labelled: 20 by you and 50 accepted from the model"
    pile.more("Accept")
    user.click("All 50")
    assert sum(int(count) for _, count in pile.classes) == 20
    assert pile.page.middle.title.text() == "Every document has a label"
    pile.more("Start afresh")
    user.click("Start afresh")
    assert (tally.text(), pile.classes) == ("0 of 120 labelled", [])
    user.shortcut("Ctrl+Z")
    assert tally.text().startswith("120 of 120")


def test_a_second_persons_labels_give_kappa_and_a_queue_of_disagreements(pile, tmp_path):
    pile.label(20)
    ours = pile.given
    disputed = list(ours)[:2]
    theirs = {text: "sky" if name == "sea" else "sea" for text, name in ours.items() if text in disputed}
    theirs = ours | theirs
    path = write_table(tmp_path / "theirs.csv", [("text", "label"), *theirs.items(), ("not one of ours", "sea")])
    pile.import_labels(path)
    agreement = pile.page.progress.agreement
    kappa = f"kappa is {cohen_kappa_score(list(ours.values()), list(theirs.values())):.2f}"
    assert kappa in agreement.text()
    assert "1 label in “theirs.csv” matched no document" in pile.page.progress.import_warnings.text.text()
    pile.queue("Disagreements")
    for _ in disputed:
        assert pile.text in disputed
        assert f"Bo gave “{theirs[pile.text]}”" in pile.page.document.why.text()
        pile.give(theirs[pile.text])
    assert pile.page.middle.title.text() == "No disagreements are left"
    assert kappa in agreement.text()


def test_closing_saves_the_labels_and_a_half_typed_note_and_the_corpus_then_points_to_them(pile, start, posts):
    pile.label(4)
    given = pile.given
    pile.user.shortcut("Ctrl+N")
    pile.keys("unsure")
    assert not pile.window.close()
    assert "labels are in no project file" in pile.user.question
    pile.user.answer("Save")
    pile.user.name_file(posts.with_name("work"))
    pile.user.until(lambda: not pile.window.isVisible())
    again = Labeller(start(), posts)
    assert again.given == {}
    assert "work.llproj" in again.window.label_news.text.text()
    again.user.click("Open it")
    again.user.page("label")
    assert (again.given, again.page.document.note.text()) == (given, "unsure")
    assert again.window.windowTitle() == "work – LogLog"
    assert not again.window.label_news.isVisible()


def test_labels_whose_documents_have_gone_are_listed_and_can_be_saved(pile, posts):
    pile.label(3)
    gone, name = next(iter(pile.given.items()))
    write_posts(posts, sorted(set(TRUTH) - {gone}))
    pile.user.shortcut("F5")
    assert pile.window.label_news.text.text().startswith("1 label matches no document")
    pile.user.click("List them")
    assert pile.user.cells(pile.dialog.findChild(TableView), "label") == [name]
    pile.user.click("Save table…")
    pile.user.name_file(posts.with_name("lost"))
    [row] = read_table(posts.with_name("lost.csv"))
    assert gone.startswith(row["Began"])


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
@pytest.mark.slow
def test_a_window_killed_in_mid_labelling_loses_nothing(start, posts, tmp_path):
    command = [sys.executable, "-c", DOOMED, str(tmp_path / "home"), str(posts)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as window:
        lines = [window.stdout.readline() for _ in range(25)]
        window.send_signal(signal.SIGKILL)
        lines += window.stdout.readlines()
    seen = {text: name for name, _, text in (line.strip().partition(" ") for line in lines if line.endswith("\n"))}
    user = start()
    user.drop(posts)
    user.click("Open")
    assert user.window.label_news.text.text().startswith("Your labels are back")
    user.click("Go on labelling")
    snapshot = user.window.workspace.labels.snapshot
    kept = {snapshot.corpus.documents.text(row): snapshot.label(row) for row in snapshot.known_rows.tolist()}
    assert len(seen) >= 25
    assert seen.items() <= kept.items()
    assert user.window.label.document.reader.text.toPlainText() not in kept


def test_a_torn_line_of_the_journal_is_reported_and_the_rest_comes_back(pile, start, posts, tmp_path):
    pile.label(3)
    kept = dict(list(pile.given.items())[:2])
    pile.user.quit()
    [journal] = (tmp_path / "home").rglob("*.journal")
    journal.write_bytes(journal.read_bytes().rpartition(b"\n")[0][:-20])
    again = Labeller(start(), posts)
    assert again.given == kept
    assert "damaged: 1 entry could not be read" in again.window.label_news.text.text()


def test_restored_labels_say_how_many_of_the_files_they_replace_and_can_be_set_aside(start, tmp_path):
    folder = write_folder(tmp_path / "topics", topic_files(4))
    first = start()
    first.drop(folder)
    first.window.workspace.labels.give({0: "sea", 1: "farm", 2: "sky"})
    first.quit()
    user = start()
    user.drop(folder)
    assert "They replace 2 of the file's own" in user.window.label_news.text.text()
    user.click("Use the file's alone")
    assert user.window.session.dataset.corpus.targets.class_sizes().tolist() == [4, 4, 4]


def test_a_table_that_was_labelled_opens_again_without_a_guess_at_its_labels(start, tmp_path):
    table = write_table(
        tmp_path / "t.csv", [("text", "day"), *((text, f"May {n % 5}") for n, text in enumerate(TRUTH))]
    )
    first = start()
    first.drop(table)
    first.choose(first.window.findChild(TableDialog).choices["label_column"], "None: I will label them")
    first.click("Open")
    first.window.workspace.labels.give({0: "mine"})
    first.quit()
    user = start()
    user.drop(table)
    user.click("Open")
    assert user.window.workspace.labels.snapshot.classes == ("mine",)
