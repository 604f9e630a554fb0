import shutil

import pytest

from tests.support import topic_files, write_folder


@pytest.fixture
def worked(user, tmp_path):
    user.drop(write_folder(tmp_path / "mine" / "corpus", topic_files(8)))
    user.page("models")
    user.tick_only("naive-bayes")
    user.click("Train")
    return user


def pack(user, *names, wait=True):
    user.window.commands["pack"].trigger()
    for name in names:
        user.name_file(name, wait=wait)


@pytest.mark.slow
def test_from_one_window_to_a_colleagues(worked, start, tmp_path):
    pack(worked, tmp_path / "mine" / "study", tmp_path / "first")
    worked.click(worked.page("words").list.add)
    pack(worked, tmp_path / "study")
    assert (worked.problem, worked.window.workspace.project.unsaved) == ("", False)
    pinned = worked.window.workspace.words.pinned
    worked.quit()
    shutil.rmtree(tmp_path / "mine")

    colleague = start(tmp_path / "their home")
    window = colleague.window
    colleague.drop(tmp_path / "study.zip", save=True)
    colleague.answer("Cancel")
    colleague.wait()
    assert not (tmp_path / "study").exists()
    colleague.drop(tmp_path / "study.zip", save=True)
    colleague.answer("Unpack beside the zip")
    colleague.wait()
    assert window.workspace.project.path == tmp_path / "study" / "study.llproj"
    assert window.workspace.models.is_current(window.workspace.models.run)
    assert window.workspace.words.pinned == pinned != []
    assert not window.files.banner.isVisible()

    colleague.drop(tmp_path / "study.zip", save=True)
    colleague.answer("Unpack elsewhere…")
    colleague.name_file(write_folder(tmp_path / "other", {}))
    assert window.workspace.project.path == tmp_path / "other" / "study" / "study.llproj"
    colleague.drop(tmp_path / "study")
    assert window.workspace.project.path == tmp_path / "study" / "study.llproj"


def test_cancelled_changed_and_missing(worked, hold, tmp_path):
    gate = hold("Packing")
    pack(worked, tmp_path / "mine" / "study", tmp_path / "study", wait=False)
    worked.until(gate.reached.is_set)
    worked.shortcut("Esc")
    assert not (tmp_path / "study.zip").exists()
    gate.release()
    write_folder(tmp_path / "mine" / "corpus", {"sea/new.txt": "ship"})
    pack(worked, tmp_path / "study")
    assert "“corpus” has changed since the project was saved" in worked.problem
    shutil.rmtree(tmp_path / "mine" / "corpus")
    (tmp_path / "study.zip").unlink()
    pack(worked, tmp_path / "again")
    assert "data is missing" in worked.window.failed_save.text.text()
