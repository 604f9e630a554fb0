import shutil
from pathlib import Path

import bs4
import pytest

from loglog_gui.engine.training.fitting import Fitting
from tests.support import arguments_of, markup_name, topic_files, write_folder
from tests.ui.user import controls


@pytest.fixture
def worked(user, tmp_path):
    files = {name.replace("sky/", markup_name("<script>&/")): text for name, text in topic_files(10).items()}
    user.drop(write_folder(tmp_path / "texts" / "corpus", files))
    user.click(user.page("words").list.add)
    user.page("models")
    user.click("Train")
    return user


def board(user):
    return [user.cells(user.window.models.leaderboard.view, key) for key in ("model", "accuracy")]


def test_closing_asks_and_the_project_reopens_without_training(worked, start, tmp_path, monkeypatch):
    before, pinned = board(worked), worked.window.workspace.words.pinned
    assert not worked.window.close()
    worked.answer("Cancel")
    assert worked.window.isVisible()
    worked.window.close()
    worked.answer("Save")
    worked.name_file(tmp_path / "work", wait=False)
    worked.until(lambda: not worked.window.isVisible())

    monkeypatch.delattr(Fitting, "fit")
    user = start()
    assert not user.window.files.banner.isVisible()
    user.click(user.window.welcome.recent.itemAt(0).widget())
    assert board(user) == before
    assert not user.window.models.verdict.notes.isVisible()
    user.page("words")
    assert [profile.subject.name.lower() for profile in user.window.workspace.words.pinned_profiles] == pinned
    typed = user.page("results").typed
    user.type(typed.editor, "ship sail tide")
    assert typed.label.text() == "sea"
    assert user.window.close()


@pytest.mark.slow
def test_a_moved_or_changed_corpus_is_noticed_and_found_again(worked, tmp_path):
    before, window = board(worked), worked.window
    worked.shortcut("Ctrl+S")
    worked.name_file(tmp_path / "work")
    shutil.move(tmp_path / "texts", tmp_path / "moved")
    worked.drop(tmp_path / "work.llproj")
    assert "missing" in window.files.banner.text.text()
    assert board(worked) == before
    for title in ("Charts", "Confusion", "Errors", "Threshold", "Weights"):
        worked.tab(window.models, title)
    assert window.models.words.plot.bars
    worked.click("Find the corpus…")
    worked.name_file(tmp_path / "moved" / "corpus")
    assert not window.files.banner.isVisible()
    assert window.workspace.models.dataset
    worked.shortcut("Ctrl+S")
    write_folder(tmp_path / "moved" / "corpus", {"sea/new.txt": "ship"})
    worked.drop(tmp_path / "work.llproj")
    assert "has changed" in window.files.banner.text.text()
    assert "Out of date" in window.models.verdict.stale.text.text()


def test_the_autosave_is_offered_after_a_crash_but_not_while_its_window_lives(worked, start, tmp_path):
    autosaves = tmp_path / "home" / "autosaves"
    worked.until(lambda: list(autosaves.glob("*.llproj")) and not worked.window.project.autosave.due)
    worked.wait()
    assert not start().window.files.banner.isVisible()
    shutil.copy(next(autosaves.glob("*.llproj")), autosaves / "left-by-a-dead-process.llproj")
    user = start()
    assert "the unsaved work on “corpus” from" in user.window.files.banner.text.text()
    user.click("Recover it")
    assert board(user) == board(worked)
    assert user.window.project.unsaved


def test_the_report_is_self_contained_and_keeps_text_as_text(worked, tmp_path):
    worked.shortcut("Ctrl+R")
    worked.name_file(tmp_path / "report")
    source = (tmp_path / "report.html").read_text(encoding="utf-8")
    page = bs4.BeautifulSoup(source, "html.parser")
    assert [heading.text for heading in page("h2")] == [
        "Findings",
        "Shares",
        "Classifiers: Run 1",
        "Confusion matrices",
        "Corpus",
        "Words",
        "Methods",
        "References",
        "Appendix: settings",
    ]
    assert not page(["script", "link"])
    assert [image["src"][:5] for image in page("img")] == ["data:"]
    assert all(
        text in page.text for text in (markup_name("<script>&"), "C = 1", "Rennie", f"{board(worked)[1][0]:.1%}")
    )
    assert str(tmp_path) not in source


def test_copy_as_command(worked, app, tmp_path):
    worked.window.commands["command"].trigger()
    models = "--models=majority,naive-bayes,svm,logistic,loglog-nb"
    assert app.clipboard().text().startswith("loglog ")
    assert arguments_of(app.clipboard().text()) == ["compare", str(tmp_path / "texts" / "corpus"), models]


def test_a_project_of_the_first_release_shows_its_run_and_its_pinned_words(user, topics, tmp_path):
    shutil.copytree(topics, tmp_path / "topics")
    user.drop(shutil.copy(Path(__file__).parents[1] / "fixtures" / "project-v1.llproj", tmp_path))
    assert len(user.models_trained) == 2
    assert user.window.models.verdict.title.text() == "Use SVM (tune automatically)"
    user.tab(user.page("words"), "Distribution")
    assert user.window.words.distribution.pinned.isVisible()
    named = {each.accessibleName() for each in controls(user.window.words.list)}
    assert {"Remove ship", "Remove s*"} <= named
