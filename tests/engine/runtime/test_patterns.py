"""Users' regular expressions: wrong ones are refused, and slow ones can be cancelled."""

import re
import subprocess

import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.runtime import patterns, worker
from loglog_gui.engine.runtime.patterns import compile_pattern, find_spans, first_matches
from loglog_gui.engine.text.diagnostics import preview
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.text.tokens import token_spans, tokenise
from tests.support import refusal, write_folder

SLOW, STUBBORN = "(a|aa)+$", "a" * 60 + "!"


@pytest.mark.parametrize("flag", ["--token-pattern=", "--strip-pattern=", "--class-from=name:", "--group=name:"])
@pytest.mark.parametrize("pattern", [r"(?au)\w+", "(?V0)(?V1)a", "(?L)(?u)a", "(", "a{99999999999999}"])
def test_a_wrong_pattern_is_refused_by_name(tmp_path, flag, pattern):
    assert f"“{pattern}” is " in refusal("inspect", write_folder(tmp_path, {"a.txt": "word"}), flag + pattern)


@pytest.mark.parametrize(
    "pattern", ["((a{1000})b{2}){1000}", "(?x)(a{1000}) {1 0 0 0}", "(a{1000})(?#){1000}", "(" * 19 + "a" + ")+" * 19]
)
def test_a_pattern_that_would_fill_the_memory_is_refused(monkeypatch, pattern):
    monkeypatch.setattr(patterns, "MOST_BYTES", 60 << 20, raising=False)
    with pytest.raises(LogLogError, match="is past the limit of"):
        compile_pattern(pattern)


@pytest.mark.parametrize("pattern", ["a{400}b{400}(c{400})", "a{1,999999}", r"(a{400}\)[)]){2}\{999999}", "[{999999}]"])
def test_repeats_multiply_only_when_nested(pattern):
    assert compile_pattern(pattern).pattern == pattern


@pytest.mark.parametrize("moment", [0, 10])
@pytest.mark.parametrize("direction", ["", "(?r)"])
def test_a_search_finds_the_same_here_and_in_its_own_process(monkeypatch, moment, direction):
    monkeypatch.setattr(patterns, "MOMENT", moment)
    text = "Où est \ud800 le café? " * 20_000
    expected = [match.span() for match in re.finditer(r"\w+", text)]
    assert find_spans(direction + r"\w*", text, Progress()) == expected


def test_a_search_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(patterns, "MOMENT", 0.01)
    with pytest.raises(LogLogError, match="takes too long"):
        find_spans(SLOW, STUBBORN, Progress())
    with pytest.raises(LogLogError, match="takes too long"):
        list(first_matches(compile_pattern(SLOW), [STUBBORN], Progress()))


@pytest.mark.parametrize("setting", ["token_pattern", "strip_pattern"])
@pytest.mark.parametrize("work", [lambda text, *rest: tokenise([text], *rest), token_spans, preview])
def test_cancel_ends_a_search_that_is_under_way(monkeypatch, setting, work):
    progress, children = Progress(), []

    send = worker._send

    def send_and_cancel(task, pipe):
        send(task, pipe)
        progress.cancel()

    class Watched(subprocess.Popen):
        def __enter__(self):
            children.append(self)
            return self

    monkeypatch.setattr(patterns, "MOMENT", 0.01)
    monkeypatch.setattr(worker, "_send", send_and_cancel)
    monkeypatch.setattr(subprocess, "Popen", Watched)
    with pytest.raises(Cancelled):
        work(STUBBORN * 16_000, TextSettings(**{setting: SLOW}), progress)
    [child] = children
    assert child.returncode not in (None, 0)  # ended by force, not by its time limit


def test_cancel_is_heard_between_one_name_and_the_next():
    progress = Progress()
    matches = first_matches(compile_pattern("a"), ["a"] * 1000, progress)
    next(matches)
    progress.cancel()
    with pytest.raises(Cancelled):
        next(matches)
