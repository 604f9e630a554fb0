"""The derived result, and the rule that only `app` starts work."""

import re
from pathlib import Path

import pytest

import loglog_gui
from loglog_gui.app.derived import Derived, Wanted
from loglog_gui.app.jobs import JobRunner, RightOfWay
from loglog_gui.engine.base.errors import LogLogError


class Power:
    """Keeps its calls."""

    def __init__(self):
        self.calls = []

    def __call__(self, base, exponent, progress):
        progress.check()
        self.calls.append((base, exponent))
        if base < 0:
            raise LogLogError("It is negative.")
        return base**exponent


@pytest.fixture
def jobs(host):
    return JobRunner(host)


@pytest.fixture
def power():
    return Power()


def wanted(jobs, **options):
    derived = Derived(jobs, "power", **options)
    derived.wanted.set(True)
    return derived


def test_nothing_is_worked_out_until_it_is_wanted_and_then_only_the_latest_and_once(jobs, host, power):
    derived = Derived(jobs, "power")
    for exponent in (1, 2, 3):
        derived.follow(power, 2, exponent)
        host.settle()
    assert power.calls == []
    for is_wanted in (True, False, True):
        derived.wanted.set(is_wanted)
        derived.follow(power, 2, 3)
        host.settle()
    assert (derived.value, derived.of, derived.is_current, power.calls) == (8, (2, 3), True, [(2, 3)])


def test_the_value_outlasts_its_options_but_not_its_subject(jobs, host, power):
    derived, seen, arrivals = wanted(jobs), [], []
    derived.changed.connect(lambda: seen.append(derived.value))
    derived.arrived.connect(lambda: arrivals.append(derived.value))
    derived.follow(power, 2, 2)
    host.settle()
    derived.follow(power, 2, 3)
    assert (derived.value, derived.is_current) == (4, False)
    host.settle()
    derived.follow(power, 3, 3)
    host.settle()
    derived.follow(power, None, 3)
    assert (seen, arrivals, derived.is_current) == ([4, 8, None, 27, None], [4, 8, 27], False)


@pytest.mark.parametrize("is_wanted", [True, False])
def test_a_result_for_inputs_that_have_gone_never_arrives(jobs, host, power, is_wanted):
    derived = wanted(jobs)
    derived.follow(power, 2, 2)
    host.settle()
    derived.follow(power, 2, 3)
    host.run_workers()
    derived.wanted.set(is_wanted)
    derived.follow(power, 2, 2)
    host.settle()
    assert (derived.value, power.calls) == (4, [(2, 2), (2, 3)])


def test_quick_changes_do_not_starve_work_that_gives_way_to_keys(jobs, host, power):
    derived, arrivals = wanted(jobs, right_of_way=RightOfWay()), []
    derived.arrived.connect(lambda: arrivals.append(derived.value))
    for exponent in (1, 2, 3):
        derived.follow(power, 2, exponent)
    host.settle()
    derived.follow(power, 2, 4)
    derived.follow(power, 3, 1)
    host.settle()
    assert arrivals == [2, 8, 3]


def test_such_work_asks_the_right_of_way_whether_to_go_on(jobs, host, monkeypatch):
    right_of_way, waiting = RightOfWay(), object()
    monkeypatch.setattr(right_of_way, "yielding", lambda job: waiting)
    derived = wanted(jobs, right_of_way=right_of_way)
    derived.follow(lambda subject, progress: progress, "anything")
    host.settle()
    assert derived.value is waiting


def test_cancelled_work_stays_so_until_it_is_asked_for_or_wanted_anew(jobs, host, power):
    derived = wanted(jobs, title="Raising")
    for exponent, again in enumerate((derived.start, lambda: [derived.wanted.set(each) for each in (False, True)]), 1):
        derived.follow(power, 2, exponent)
        jobs.cancel(jobs.shown.key)
        derived.follow(power, 2, exponent)
        host.settle()
        assert not derived.is_current
        again()
        host.settle()
        assert derived.value == 2**exponent


def test_a_command_is_answered_each_time_though_nothing_is_wanted(jobs, host, power):
    derived, arrivals = Derived(jobs, "power"), []
    derived.arrived.connect(lambda: arrivals.append(derived.value))
    for _ in range(2):
        derived.ask(power, 2, 2)
        host.settle()
    assert (arrivals, power.calls) == ([4, 4], [(2, 2)])


def test_a_refusal_is_kept_or_else_goes_out_as_a_problem(jobs, host, power):
    keeping, telling, problems = wanted(jobs, keeps_refusal=True), wanted(jobs), []
    jobs.problem.connect(problems.append)
    for derived in (keeping, telling):
        derived.follow(power, -1, 2)
    host.settle()
    assert (keeping.refusal, telling.refusal, problems) == ("It is negative.", "", ["It is negative."])
    keeping.follow(power, 1, 2)
    assert keeping.refusal == ""


def test_a_deferred_call_is_made_once_when_anybody_looks():
    looking, calls = Wanted(), []
    listener = looking.deferred(lambda: calls.append(1))
    listener()
    listener()
    assert calls == []
    looking.set(True, by="one")
    looking.set(True, by="other")
    looking.set(False, by="one")
    assert calls == [1]
    listener()
    looking.set(False, by="other")
    looking.set(True)
    assert calls == [1, 1]


def test_widgets_start_no_jobs():
    starting = re.compile(r"jobs\.(run|start)\b|\bDerived(\[.*\])?\(")
    files = list((Path(loglog_gui.__file__).parent / "ui").rglob("*.py"))
    assert files
    assert [path.name for path in files if starting.search(path.read_text(encoding="utf-8"))] == []
