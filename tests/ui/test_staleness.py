"""What no longer matches the files or the settings says so."""

import os

from loglog_gui.ui.corpus.table_dialog import TableDialog
from tests.support import topic_files, write_folder

TABLE = "text,label,year\n" + "".join(
    f"{text},{name[:3]},{1990 + number % 2}\n" for number, (name, text) in enumerate(topic_files(12).items())
)


def open_table(user, tmp_path):
    path = write_folder(tmp_path, {"data.csv": TABLE}) / "data.csv"
    user.drop(path)
    user.click(user.window.findChild(TableDialog).ok)
    return path


def test_a_table_edited_on_disk_is_noticed_and_reloaded_with_the_work_kept(user, tmp_path):
    path, window = open_table(user, tmp_path), user.window
    user.click(user.page("words").list.add)
    models = user.page("models")
    user.click("Train")
    assert not user.page("results").stale.isVisible()
    path.write_text(TABLE + "comet ship,sky,1990\n")
    user.until(window.files.banner.isVisible)
    assert "changed on disk" in window.files.banner.text.text()
    assert len(window.session.dataset.corpus) == 36
    user.click("Reload")
    assert len(window.session.dataset.corpus) == 37
    assert not window.files.banner.isVisible()
    assert (len(window.workspace.models.runs), len(window.workspace.words.pinned)) == (1, 1)
    assert "Out of date" in models.verdict.stale.text.text()
    assert window.results.stale.isVisible()
    assert "the corpus has changed" in window.results.stale.text.text()


def test_in_a_folder_only_the_documents_count(user, tmp_path):
    folder = write_folder(tmp_path / "c", topic_files(4))
    user.drop(folder)
    watch = user.window.workspace.watch

    def is_stale():
        user.wait()
        watch.look()
        user.wait()
        return watch.stale

    write_folder(folder, {"results.csv": "a,b", ".DS_Store": "x"})
    assert not is_stale()
    document = folder / "sea" / "sea0_00.txt"
    for change in (lambda: os.utime(document, (0, 0)), lambda: document.rename(folder / "sky" / "moved.txt")):
        change()
        assert is_stale()
        user.shortcut("F5")
        assert not is_stale()
    assert user.cells(user.window.corpus.overview.classes, "documents") == [4, 3, 5]


def test_a_filter_shows_on_every_page_and_in_the_report(user, tmp_path):
    open_table(user, tmp_path)
    page = user.window.corpus
    user.sheet()
    user.type(page.sheet.shape.form.editors["where"], "year=1990", enter=True)
    user.page("words")
    assert user.window.status.corpus.text() == "data.csv  ·  18 documents  ·  only year=1990"
    user.shortcut("Ctrl+R")
    user.name_file(tmp_path / "report")
    assert "only year=1990" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_next_corpus_has_the_models_that_suit_it_and_no_settings_of_the_last(opened, tmp_path):
    setup = opened.page("models").setup
    opened.tick_only("svm")
    setup.balance_and_train()
    opened.wait()
    assert [each.spec for each in opened.window.workspace.models.classifiers] == ["svm:balance=yes"]
    opened.drop(write_folder(tmp_path / "next", topic_files(6)))
    assert not opened.window.project.unsaved
    opened.page("models")
    opened.click("Train")
    specs = [each.classifier.spec for each in opened.window.workspace.models.run.comparison.results]
    assert specs == ["majority", "naive-bayes", "svm", "logistic", "loglog-nb"]
