"""No save from the window replaces an input, a read-only file, or a project that changed on disk."""

import csv

import openpyxl
import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.files.project import open_project
from loglog_gui.ui.corpus.table_dialog import TableDialog
from loglog_gui.ui.dialogs import file_stem
from tests.support import result, topic_files, write_folder

ROWS = [(text, name[:3] if number % 3 else "") for number, (name, text) in enumerate(topic_files(12).items())]
TABLE = "text,label\n" + "".join(f"{text},{label}\n" for text, label in ROWS)


def open_table(user, path):
    user.drop(path)
    user.click(user.window.findChild(TableDialog).ok)


def refusal(user):
    return user.window.failed_save.text.text() if user.window.failed_save.isVisible() else ""


def test_predictions_are_not_saved_over_the_open_workbook(user, tmp_path):
    store, path = openpyxl.Workbook(), tmp_path / "data.xlsx"
    for cells in [("text", "label"), *ROWS]:
        store.active.append(cells)
    store.save(path)
    before = path.read_bytes()
    open_table(user, path)
    user.page("models")
    user.click("Train")
    user.click("Yes, at random")
    user.tab(user.page("results"), "Many")
    user.click("Classify the 12 unlabelled documents")
    user.click("Save…")
    user.name_file(path, replacing=True)
    assert "inputs in use" in refusal(user)
    assert "“data-2.xlsx”" in refusal(user)
    user.click("Use that name")
    assert path.read_bytes() == before
    assert openpyxl.load_workbook(tmp_path / "data-2.xlsx").active.max_row == 13
    assert not refusal(user)


def test_nor_over_the_table_that_was_classified_nor_a_model_over_its_file(user, topics, tmp_path):
    path, model = write_folder(tmp_path, {"new.csv": TABLE}) / "new.csv", tmp_path / "m.loglog"
    result("train", topics, "--model", "svm", "-o", model)
    user.drop(model)
    user.tab(user.window.results, "Many")
    user.click("Classify a table…")
    user.name_file(path)
    user.click(user.window.findChild(TableDialog).ok)
    for button, target in (("Save…", path), ("Export…", model)):
        before = target.stat().st_ino
        user.click(button)
        user.name_file(target, replacing=True)
        assert "inputs in use" in refusal(user)
        user.click("Give up")
        assert target.stat().st_ino == before


def test_a_file_is_free_again_once_other_work_is_open(user, topics, tmp_path):
    path = write_folder(tmp_path, {"data.csv": TABLE}) / "data.csv"
    open_table(user, path)
    user.drop(topics)
    user.window.corpus.overview.classes.save()
    user.name_file(path, replacing=True)
    assert "farm" in path.read_text()


def test_a_read_only_file_stays_and_another_name_can_be_chosen(opened, tmp_path):
    path = write_folder(tmp_path, {"report.html": "mine"}) / "report.html"
    path.chmod(0o444)
    opened.shortcut("Ctrl+R")
    opened.name_file(path, replacing=True)
    assert "read-only" in refusal(opened)
    opened.click("Save as…")
    opened.name_file(tmp_path / "new")
    assert (path.read_text(), path.stat().st_mode & 0o222) == ("mine", 0)
    assert "<h2>Corpus</h2>" in (tmp_path / "new.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("typed", "written"), [("v1.2", "v1.2.csv"), ("t.tsv", "t.tsv"), ("t.ods", None)])
def test_an_ending_is_honoured_added_or_refused(opened, tmp_path, typed, written):
    (out := tmp_path / "out").mkdir()
    opened.window.corpus.overview.classes.save()
    opened.name_file(out / typed)
    assert [path.name for path in out.iterdir()] == [written] * bool(written)
    if written:
        with (out / written).open(encoding="utf-8-sig") as file:
            rows = csv.DictReader(file, delimiter="\t" if written == "t.tsv" else ",")
            assert [row["Class"] for row in rows] == ["farm", "sea", "sky"]
    else:
        assert "not as .ods" in refusal(opened)


def test_two_windows_on_one_project_both_keep_their_work(opened, start, tmp_path):
    path = tmp_path / "work.llproj"
    opened.shortcut("Ctrl+S")
    opened.name_file(path)
    second = start()
    second.drop(path)
    for user, word in ((opened, "ship"), (second, "comet")):
        words = user.page("words")
        user.type(words.list.search, word)
        user.click(words.list.add)
        user.shortcut("Ctrl+S")
    second.name_file(path, replacing=True)  # a copy asks for a name
    assert "another window or program has changed it" in refusal(second)
    assert second.window.project.unsaved
    second.click("Use that name")
    assert open_project(path, Progress()).pinned == ("ship",)
    assert open_project(tmp_path / "work-2.llproj", Progress()).pinned == ("comet",)
    assert second.window.windowTitle() == "work-2 – LogLog"
    opened.shortcut("Ctrl+S")  # its own last save is no obstacle
    assert not refusal(opened)


def test_only_one_file_dialog_is_open_at_a_time(opened):
    opened.window.commands["counts"].trigger()
    opened.window.commands["open folder"].trigger()
    assert [dialog.windowTitle() for dialog in opened.file_dialogs] == ["Open a folder of documents"]
    opened.file_dialogs[0].reject()


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Screening at 95% recall", "Screening at 95% recall"),
        ('Run 2: "yes/no"?', "Run 2 yes-no"),
        ("posts.csv labels", "posts labels"),
        ("हिन्दी", "हिन्दी"),
        ("../*", "untitled"),
    ],
)
def test_a_suggested_file_name_loses_only_what_cannot_be_in_one(name, stem):
    assert file_stem(name) == stem
