import sys

import pytest

from loglog_gui.app.jobs import JobRunner
from loglog_gui.app.saves import Output
from loglog_gui.app.signals import Signal
from loglog_gui.engine.base.errors import LogLogError


@pytest.fixture
def jobs(host):
    return JobRunner(host)


def refuse(*_):
    raise LogLogError("No.")


def test_a_finished_result_that_has_been_replaced_is_dropped(jobs, host):
    heard = []
    jobs.run("key", lambda job: "stale", heard.append)
    host.run_workers()
    jobs.run("key", lambda job: "fresh", heard.append)
    host.settle()
    assert heard == ["fresh"]
    assert jobs.idle


def test_nothing_is_heard_from_a_cancelled_job_even_what_it_had_sent(jobs, host):
    heard = []
    jobs.run("words/fit", lambda job: job.send(lambda: heard.append("so far")), heard.append)
    jobs.run("train", lambda job: "trained", heard.append)
    host.run_workers()
    jobs.cancel("words/")
    host.settle()
    assert heard == ["trained"]


def test_bad_input_is_a_problem_and_anything_else_a_crash(jobs, host):
    problems, crashes = [], []
    jobs.problem.connect(problems.append)
    jobs.crashed.connect(crashes.append)
    jobs.run("input", refuse, print)
    jobs.run("bug", lambda job: 1 / 0, print)
    host.settle()
    assert problems == ["No."]
    assert [type(error) for error in crashes] == [ZeroDivisionError]


def test_a_failed_save_is_kept_until_the_same_output_is_saved(jobs, host, tmp_path):
    jobs.saves.start(Output("Save table", "words", {}, refuse), tmp_path / "a")
    assert jobs.saves.running == [tmp_path / "a"]
    host.settle()
    assert [failure.message for failure in jobs.saves.failures] == ["No."]
    jobs.saves.start(Output("Save table", "words", {}, lambda path, progress: path.write_text("x")), tmp_path / "b")
    host.settle()
    assert (jobs.saves.failures, (tmp_path / "b").read_text()) == ([], "x")


def test_a_faulty_listener_is_reported_and_the_others_still_hear(monkeypatch):
    signal, heard, faults = Signal(), [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: faults.append(kind))
    signal.connect(lambda number: 1 / number)
    signal.connect(heard.append)
    signal.emit(0)
    assert (heard, faults) == ([0], [ZeroDivisionError])
