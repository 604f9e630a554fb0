"""What a save leaves behind."""

import os
import stat
import subprocess
import sys

import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.files.atomic import atomic_write, write_bytes

DIE_WHILE_SAVING = """
import os, pathlib, sys
from loglog_gui.engine.files.atomic import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])) as file:
    file.write(b"half")
    os._exit(0)
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and pipes")


def test_the_next_save_clears_away_the_drafts_of_killed_ones(tmp_path):
    path, unrelated = tmp_path / "m [1].loglog", tmp_path / ".download.part"
    path.write_bytes(b"old")
    unrelated.touch()
    for _ in range(2):
        subprocess.run([sys.executable, "-c", DIE_WHILE_SAVING, path], check=True)
        assert (path.read_bytes(), len(list(tmp_path.iterdir()))) == (b"old", 3)
    write_bytes(path, b"new")
    assert set(tmp_path.iterdir()) == {path, unrelated}


def test_a_save_in_progress_keeps_its_draft(tmp_path):
    with atomic_write(tmp_path / "f") as file:
        file.write(b"slow")
        write_bytes(tmp_path / "f", b"quick")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"slow"]


@posix_only
def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "f").touch(mode=0o600)
    write_bytes(tmp_path / "f", b"new")
    assert stat.S_IMODE((tmp_path / "f").stat().st_mode) == 0o600


@posix_only
def test_only_an_ordinary_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(LogLogError, match="not an ordinary file"):
        write_bytes(tmp_path / "pipe", b"new")
    assert (tmp_path / "pipe").is_fifo()
