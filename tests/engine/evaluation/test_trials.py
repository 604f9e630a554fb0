"""Running trials: threads, bugs, refusals, stopping, and the compiled kernels under them."""

import os
import subprocess
import sys
import threading
from functools import partial

import pytest

from loglog_gui.engine.base import stopwatch
from loglog_gui.engine.base.compiled import kernel
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.pool import run_all, trial_pool
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.classifiers import auto
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.classifiers.svm import Svm
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.evaluation.comparison import compare
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.run import Run
from loglog_gui.engine.features.dataset import Dataset
from loglog_gui.engine.io.exports import write_report
from loglog_gui.engine.io.project import Project, open_project, save_project
from loglog_gui.engine.views.report import report_page


def run(dataset, *specs, progress=None, on_update=lambda so_far: None, **settings):
    classifiers = [parse_classifier(spec) for spec in specs]
    return compare(dataset, classifiers, EvaluationSettings(**settings), progress or Progress(), on_update)


def break_svm(monkeypatch, error):
    def broken_solver(*arguments):
        raise error

    monkeypatch.setattr(Svm, "path", broken_solver)


@pytest.mark.parametrize("allowed", [1, 3])
def test_a_search_within_a_comparison_uses_no_more_threads_than_allowed(dataset, monkeypatch, allowed):
    before, alive, score = threading.active_count(), [], auto._score_candidates

    def counting(*arguments):
        alive.append(threading.active_count() - before)
        return score(*arguments)

    monkeypatch.setattr(Dataset, "workers", allowed)
    monkeypatch.setattr(auto, "_score_candidates", counting)
    run(dataset, "auto", folds=2)
    assert len(alive) == 2 * 3 * len(auto.SEARCH)
    assert max(alive) <= allowed


def test_a_lone_trial_shares_its_tasks_with_the_idle_threads():
    all_at_once = threading.Barrier(3, timeout=60)

    def task(number):
        all_at_once.wait()
        return number

    with trial_pool(3, Progress()) as executor:
        trial = executor.submit(run_all, [partial(task, number) for number in range(3)], 3, Progress())
        assert trial.result() == [0, 1, 2]


@pytest.mark.parametrize("broken", ["svm", "auto"])
def test_a_bug_in_a_solver_is_raised_and_logged_after_the_others_finish(dataset, monkeypatch, caplog, broken):
    break_svm(monkeypatch, IndexError("off by one"))
    updates = []
    with pytest.raises(IndexError, match="off by one"):
        run(dataset, "svm:min-df=1000", broken, "naive-bayes", on_update=updates.append)
    assert "in broken_solver" in caplog.text
    assert [result.classifier.name for result in updates[-1].results] == ["naive-bayes"]
    assert "a fault in LogLog" in updates[-1].failures[1]


def test_running_out_of_memory_is_a_refusal_that_spares_the_rest(dataset, monkeypatch, caplog):
    break_svm(monkeypatch, MemoryError())
    comparison = run(dataset, "svm", "naive-bayes")
    assert [result.classifier.name for result in comparison.results] == ["naive-bayes"]
    assert comparison.failures[0].startswith("SVM failed: The computer ran out of memory")
    assert not caplog.text
    with pytest.raises(LogLogError, match="ran out of memory"):
        run(dataset, "majority", "svm")


def test_a_stopped_run_names_what_it_lacks_in_the_project_and_the_report(dataset, topics, monkeypatch, tmp_path):
    updates, specs = [], ("naive-bayes", "svm", "logistic")
    run(dataset, *specs, on_update=updates.append)
    assert updates[-1].failures == ()
    break_svm(monkeypatch, Cancelled())
    with pytest.raises(Cancelled):
        run(dataset, *specs, on_update=updates.append)
    source = Source(str(topics))
    project = Project(source, dataset.settings, "", (), (), EvaluationSettings(), (Run(1, source, updates[-1]),))
    save_project(project, tmp_path / "p.llproj", Progress())
    [reopened] = open_project(tmp_path / "p.llproj", Progress()).runs
    write_report(report_page("Report", None, [], reopened), tmp_path / "report.html")
    sentence = "This run was stopped before it finished, and has no result for SVM and Logistic regression."
    assert reopened.comparison.failures == (sentence,)
    assert sentence in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def clock(monkeypatch):
    """Stands still but for what a test adds."""
    now = {"wall": 0.0, "processor": 0.0}
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: now["wall"])
    monkeypatch.setattr(stopwatch, "thread_time", lambda: now["processor"])
    return now


def test_seconds_leave_out_compiling(dataset, clock, monkeypatch):
    from numba.core import event

    class SlowCompiler(event.Listener):
        def on_start(self, event):
            clock["wall"] += 100

        def on_end(self, event):
            pass

    source = {}
    exec("def double(x): return 2 * x", source)  # has no file, and so no cache
    double, path = kernel(source["double"]), Svm.path

    def path_with_a_new_kernel(*arguments):
        working = double(1.5)
        clock["wall"] += working
        return path(*arguments)

    monkeypatch.setattr(Dataset, "workers", 1)
    monkeypatch.setattr(Svm, "path", path_with_a_new_kernel)
    with event.install_listener("numba:compile", SlowCompiler()):
        [result] = run(dataset, "svm", folds=2).results
    assert clock["wall"] > 100
    assert result.seconds == pytest.approx(6)


def test_work_done_while_another_thread_compiles_still_counts(clock):
    watch = stopwatch.Stopwatch()
    with trial_pool(1, Progress()) as other_thread:
        other_thread.submit(stopwatch.pause).result()
        clock.update(wall=10, processor=2)
        other_thread.submit(stopwatch.resume).result()
    assert watch.seconds() == pytest.approx(2)


KERNEL = """
from loglog_gui.engine.base.compiled import kernel

@kernel
def double(x):
    return 2 * x

print(double(21))
"""
FULL_DISK = """
import numba.core.caching

def no_space(*arguments):
    raise OSError(28, "No space left on device")

numba.core.caching.IndexDataCacheFile.save = no_space
"""


@pytest.mark.parametrize("trouble", ["no folder", "full disk"])
def test_kernels_run_where_they_cannot_be_cached(tmp_path, trouble):
    (tmp_path / "program.py").write_text(FULL_DISK + KERNEL if trouble == "full disk" else KERNEL)
    blocked = tmp_path / "__pycache__"
    if trouble == "no folder":
        blocked.touch()  # not even an administrator can make a folder in a file
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    done = subprocess.run(
        [sys.executable, tmp_path / "program.py"], env=os.environ | homes, capture_output=True, text=True, check=False
    )
    assert (done.stdout.strip(), done.stderr) == ("42", "")
