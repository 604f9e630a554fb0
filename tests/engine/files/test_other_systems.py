"""What Windows and macOS do otherwise. Each is acted out here, so that it is tested on every system."""

import errno
import io
import os
import subprocess
import sys
import tempfile
import unicodedata
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from loglog_gui.cli.main import main
from loglog_gui.engine.base import system
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings, Source
from loglog_gui.engine.files import packs
from loglog_gui.engine.files.atomic import write_bytes
from loglog_gui.engine.files.inputs import InUse
from loglog_gui.engine.runtime import compiled
from loglog_gui.engine.workflow.load import load_corpus
from tests.support import refusal, write_folder

COMMAND_LINE = [sys.executable, "-c", "import sys; from loglog_gui import launch; sys.exit(launch.command_line())"]


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", True)
    monkeypatch.setattr(system, "PAUSES", (0, 0))


def read(path, **settings):
    return load_corpus(Source(str(path), reading=ImportSettings(**settings)), Progress())


def pack_of(path, name):
    with packs.writing_pack(path, "p.llproj") as writer:
        writer.put("p.llproj", b"")
        writer.put(name, b"text")
    return path


def test_half_a_japanese_letter_is_no_backslash(tmp_path, monkeypatch):
    name = "会議/予定表.txt".encode("cp932")
    assert b"\\" in name
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("x" * len(name), "one")
        archive.writestr("other/b.txt", "two")
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    monkeypatch.setattr(zipfile, "os", SimpleNamespace(**vars(os) | {"sep": "\\"}))
    assert read(path, encoding="cp932").documents.ids == ["other/b.txt", "会議/予定表.txt"]


def test_a_drive_that_numbers_no_file_guards_only_the_inputs(tmp_path, monkeypatch):
    write_folder(tmp_path, {"in.csv": "1", "out.csv": "2", "sub/a": ""})
    stat = os.stat
    monkeypatch.setattr(os, "stat", lambda *a, **k: os.stat_result(((s := stat(*a, **k))[0], 0, *s[2:])))
    claim = InUse.of([tmp_path / "in.csv"])
    write_bytes(tmp_path / "out.csv", b"3")
    with pytest.raises(LogLogError, match="inputs in use"):
        write_bytes(tmp_path / "sub" / ".." / "in.csv", b"3")
    claim.release()


@pytest.mark.parametrize(("locks", "left"), [(2, b"new"), (3, b"old")])
def test_a_save_outwaits_a_virus_scanner(tmp_path, monkeypatch, windows, locks, left):
    (tmp_path / "f").write_bytes(b"old")
    replace, locked = Path.replace, [True] * locks

    def held(draft, target):
        if locked and locked.pop():
            raise PermissionError(errno.EACCES, "Access is denied", draft, None, target)
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    if left == b"old":
        with pytest.raises(LogLogError, match="open in another program"):
            write_bytes(tmp_path / "f", b"new")
    else:
        write_bytes(tmp_path / "f", b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [left]


@pytest.mark.parametrize(("name", "instead"), [("con.csv", "_con.csv"), ("by:year.csv", "by-year.csv")])
def test_a_name_that_windows_forbids_is_refused(topics, tmp_path, windows, name, instead):
    assert f"such as “{instead}”" in refusal("words", topics, "-o", tmp_path / name)
    with pytest.raises(LogLogError, match="Windows does not allow"):
        packs.unpack(pack_of(tmp_path / "a.zip", f"data/{name}"), tmp_path, Progress())
    assert [each.name for each in tmp_path.iterdir()] == ["a.zip"]


def test_a_pack_is_unpacked_in_no_private_folder_and_a_denied_one_is_tried_once(tmp_path, monkeypatch):
    pack = pack_of(tmp_path / "a.zip", "a.txt")
    modes = []

    def denied(path, mode=0o777):
        modes.append(mode)
        assert len(modes) == 1
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "mkdir", denied)
    with pytest.raises(LogLogError, match="access is denied"):
        packs.unpack(pack, tmp_path, Progress())
    assert modes == [0o777]  # on Windows, what is made below a private folder stays private


def test_numba_soon_gives_up_a_denied_folder(tmp_path, monkeypatch):
    compiled._numba()
    tries = []

    def denied(*_):
        tries.append(None)
        raise PermissionError

    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt", "open": denied}))
    with pytest.raises(OSError):  # noqa: PT011 - numba takes any for a refusal
        tempfile.mkstemp(dir=tmp_path)
    assert len(tries) <= 100


def test_a_closed_pipe_ends_a_command_quietly(topics, monkeypatch, capsys):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    monkeypatch.setattr(sys, "stderr", said := io.StringIO())
    with pytest.raises(SystemExit):
        main(["inspect", str(topics)])
    assert said.getvalue() == ""


@pytest.mark.slow
def test_redirected_errors_are_utf_8_whatever_the_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND_LINE, "inspect", "会議"], capture_output=True, env=environment, check=False)
    assert "“会議”" in done.stderr.decode()


@pytest.mark.slow
@pytest.mark.parametrize("start", ["from loglog_gui import launch; launch.prepare()", "import numpy, loglog_gui.api"])
def test_on_windows_no_copy_of_openblas_has_threads_of_its_own(start):
    program = f"""
import loglog_gui.engine.base.system as system; system.IS_WINDOWS = True
{start}
import scipy.linalg, threadpoolctl
assert all(pool["num_threads"] == 1 for pool in threadpoolctl.threadpool_info())
"""
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"OPENBLAS_NUM_THREADS": "2"}, check=True)


def test_a_macs_spelling_of_names_changes_nothing_but_an_older_project_keeps_its_order(tmp_path):
    files = {"thé/été.txt": "summer", "thé/fin.txt": "end", "thym/a.txt": "herb"}
    composed, decomposed = (
        write_folder(tmp_path / form, {unicodedata.normalize(form, name): text for name, text in files.items()})
        for form in ("NFC", "NFD")
    )
    assert read(decomposed).documents.ids == ["thym/a.txt", "thé/fin.txt", "thé/été.txt"]
    assert read(decomposed).fingerprint == read(composed).fingerprint == read(composed, reader="1").fingerprint
    assert list(read(decomposed, reader="1").documents.texts) == ["summer", "end", "herb"]


def test_a_mac_is_told_to_empty_the_drives_own_cache(tmp_path, monkeypatch):
    asked = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda file, command: asked.append((os.fstat(file).st_size, command)))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform="darwin"))
    write_bytes(tmp_path / "f", b"label")
    assert asked[0] == (5, 51)
