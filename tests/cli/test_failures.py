"""What the command line does when the trouble is not the input."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import loglog_gui
from loglog_gui.cli import word_commands
from loglog_gui.engine.base.wording import without_flags
from tests.support import refusal, run

LAUNCH = "import sys; from loglog_gui import launch; sys.exit(launch.{}())"
INTERRUPT_AT_IMPORT = """
import signal, sys
class Interrupter:
    def find_spec(self, name, path, target=None):
        if name in ("numpy", "PySide6"):
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Interrupter())
"""


@pytest.mark.parametrize("program", ["command_line", "window"])
def test_ctrl_c_while_the_libraries_load_is_quiet(program):
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPT_AT_IMPORT + LAUNCH.format(program), "--version"],
        capture_output=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize("flag", ["--json", "--help"])
def test_a_full_standard_output_is_one_plain_line(topics, flag):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-c", LAUNCH.format("command_line"), "inspect", topics, flag]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "The output could not be written: no space left on device.\n")


def failing_with(monkeypatch, error):
    def summarise(dataset):
        raise error

    monkeypatch.setattr(word_commands, "summarise", summarise)


def test_running_out_of_memory_is_one_plain_line(topics, monkeypatch):
    failing_with(monkeypatch, MemoryError())
    assert "out of memory" in refusal("inspect", topics)


def test_a_bug_is_called_one_and_keeps_its_traceback_in_the_log(topics, monkeypatch, tmp_path):
    failing_with(monkeypatch, KeyError("oops"))
    monkeypatch.setenv("LOGLOG_LOG_FOLDER", str(tmp_path / "new"))
    code, _, said = run("inspect", topics)
    log = tmp_path / "new" / "loglog.log"
    assert (code, "fault in LogLog" in said, str(log) in said, "Traceback" in said) == (1, True, True, False)
    assert "in summarise\n    raise error\nKeyError: 'oops'" in log.read_text()

    monkeypatch.setenv("LOGLOG_LOG_FOLDER", str(log / "not a folder"))
    code, _, said = run("inspect", topics)
    assert (code, "KeyError: 'oops'" in said, said.endswith("The details are above.\n")) == (1, True, True)


def test_a_message_has_its_flags_in_brackets_so_that_the_window_can_drop_them():
    """The others are only for the command line."""
    spared = {"command.py", "worker.py", "store.py", "work.py", "simulation.py", "wording.py", "web.py"}
    for path in (Path(loglog_gui.__file__).parent / "engine").rglob("*.py"):
        strings = (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Constant))
        for text in (node.value for node in strings if isinstance(node.value, str) and path.name not in spared):
            assert not re.search(r"(?<!or) --[a-z]", text), (path.name, text)
    message = "It has “a (--b)”. Split it (--split-at '^(a|b)'), or not (--empty none or --empty unlabelled)."
    assert without_flags(message) == "It has “a (--b)”. Split it, or not."
