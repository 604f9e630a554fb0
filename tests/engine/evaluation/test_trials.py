"""Running trials: threads, bugs, refusals, stopping, and the compiled kernels under them."""

import multiprocessing
import operator
import os
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.classifiers import auto
from loglog_gui.engine.classifiers.registry import CLASSIFIERS, parse_classifier
from loglog_gui.engine.classifiers.svm import Svm
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.evaluation import schedule
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.run import Run
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.features.weighting import Weighting
from loglog_gui.engine.files.project import Project, open_project, save_project
from loglog_gui.engine.runtime import stopwatch
from loglog_gui.engine.runtime.compiled import kernel
from loglog_gui.engine.runtime.executors import SERIAL, Serial, thread_pool
from loglog_gui.engine.tasks.multiclass import Multiclass
from loglog_gui.engine.workflow.report import Contents, write_report
from tests.support import run_on_read_only_arrays


def run(dataset, *specs, progress=None, on_update=lambda so_far: None, executor=SERIAL, **settings):
    classifiers = [parse_classifier(spec) for spec in specs]
    return compare_classifiers(
        dataset, classifiers, EvaluationSettings(**settings), progress or Progress(), on_update, executor=executor
    )


def break_svm(monkeypatch, error):
    def broken_solver(*arguments):
        raise error

    monkeypatch.setattr(Svm, "fit_path", broken_solver)


class Recording(Serial):
    """Notes each task, and fails if one is submitted from inside another."""

    def __init__(self):
        self.tasks, self.depth = [], 0

    def submit(self, task, *arguments):
        def run():
            self.depth += 1
            try:
                return task(*arguments)
            finally:
                self.depth -= 1

        assert self.depth == 0
        self.tasks.append(task.__name__)
        return super().submit(run)


def test_a_search_is_a_flat_list_of_trials_on_the_callers_executor(dataset, monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    run(dataset, "svm", "auto", folds=2, executor=(executor := Recording()))
    searching = ["score_candidates"] * 2 * 3 * len(auto.Auto().lines(Multiclass()))
    assert executor.tasks == ["run_trial"] * 2 + searching + ["run_trial"] * 2


class Spawning(ProcessPoolExecutor):
    """Each task is sent with its arrays apart, and is rebuilt on them as bytes, which cannot be written to."""

    def submit(self, task, *arguments):
        buffers = []
        message = pickle.dumps(partial(task, *arguments), protocol=5, buffer_callback=buffers.append)
        return super().submit(run_on_read_only_arrays, message, [bytes(buffer.raw()) for buffer in buffers])


@pytest.mark.slow
def test_trials_give_the_same_scores_in_a_spawned_process_on_read_only_arrays(dataset):
    specs = [*CLASSIFIERS, "svm:tune=yes:ngrams=2:weighting=loglog"]
    with Spawning(1, multiprocessing.get_context("spawn")) as executor:
        assert not executor.submit(operator.attrgetter("flags.writeable"), dataset.counts.matrix.data).result()
        there = run(dataset, *specs, folds=2, executor=executor)
    here = run(dataset, *specs, folds=2)
    assert len(there.results) == len(specs)
    for theirs, ours in zip(there.results, here.results, strict=True):
        assert np.array_equal(theirs.scores, ours.scores)
        assert [trial.recipe for trial in theirs.trials] == [trial.recipe for trial in ours.trials]


@pytest.mark.parametrize(("room", "weightings"), [(10**9, 3), (0, 9)])
def test_folds_share_their_weighted_matrices_if_there_is_room_and_then_let_go(dataset, monkeypatch, room, weightings):
    made, fit = [], Weighting.fit

    def noting(kind, counts, progress):
        weighting = fit(kind, counts, progress)
        made.append(weakref.ref(weighting))
        return weighting

    monkeypatch.setattr(schedule, "CELLS_KEPT", room)
    monkeypatch.setattr(Weighting, "fit", noting)
    alive = []
    run(
        dataset,
        "svm",
        "logistic",
        "perceptron",
        folds=3,
        on_update=lambda _: alive.append(sum(bool(r()) for r in made)),
    )
    assert len(made) == weightings
    assert alive == ([3, 3, 0] if room else [0, 0, 0])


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
    write_report(
        Contents("Report", "", reopened.source, None, None, reopened, 0, None, False),
        tmp_path / "report.html",
        Progress(),
    )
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
    double, path = kernel(source["double"]), Svm.fit_path

    def path_with_a_new_kernel(*arguments):
        working = double(1.5)
        clock["wall"] += working
        return path(*arguments)

    monkeypatch.setattr(Svm, "fit_path", path_with_a_new_kernel)
    with event.install_listener("numba:compile", SlowCompiler()):
        [result] = run(dataset, "svm", folds=2).results
    assert clock["wall"] > 100
    assert result.seconds == pytest.approx(6)


def test_work_done_while_another_thread_compiles_still_counts(clock):
    watch = stopwatch.Stopwatch()
    with thread_pool(1, Progress()) as other_thread:
        other_thread.submit(stopwatch.pause).result()
        clock.update(wall=10, processor=2)
        other_thread.submit(stopwatch.resume).result()
    assert watch.seconds() == pytest.approx(2)


KERNEL = """
from loglog_gui.engine.runtime.compiled import kernel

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
