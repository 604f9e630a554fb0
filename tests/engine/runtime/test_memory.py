import subprocess
import sys
import weakref

import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.auto import Auto
from loglog_gui.engine.classifiers.naive_bayes import NaiveBayes
from loglog_gui.engine.runtime import memory
from loglog_gui.engine.training.fitting import fit
from tests.support import refusal, result, write_folder


@pytest.mark.parametrize(
    ("free", "arguments", "setting"),
    [
        (1_000, ["inspect"], "exclude"),
        (16_000_000, ["inspect", "--ngrams", 3], "ngrams"),
        (16_000_000, ["fit", "--model", "loglog-scaled"], "min-df"),
    ],
)
def test_a_job_too_large_for_memory_is_refused_naming_a_setting(monkeypatch, free, arguments, setting):
    monkeypatch.setattr(memory, "UNCHECKED_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: free)
    assert setting in refusal(arguments[0], "sample", *arguments[1:])


def test_the_named_setting_makes_a_model_fit(monkeypatch):
    monkeypatch.setattr(memory, "UNCHECKED_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: 20_000_000)
    flags = [
        "compare",
        "sample",
        "--class-from",
        "speech",
        "--group",
        "none",
        "--method",
        "share",
        "--models",
        "naive-bayes",
    ]
    assert "max-words" in refusal(*flags)
    assert result(*flags, "--max-words", 500)["results"]


def test_a_search_with_no_room_for_any_candidate_is_refused(dataset, monkeypatch):
    monkeypatch.setattr(memory, "UNCHECKED_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: 1_000)
    with pytest.raises(LogLogError, match="max-words"):
        fit(dataset, Auto(), dataset.corpus.targets.train_rows, 0, Progress())


def test_tuning_lets_go_of_its_folds_as_it_goes(dataset, monkeypatch):
    seen, alive, path = weakref.WeakSet(), [], NaiveBayes.fit_path

    def watched(self, training, values, progress):
        alive.append(len(seen))
        seen.add(training)
        return path(self, training, values, progress)

    monkeypatch.setattr(NaiveBayes, "fit_path", watched)
    fit(dataset, NaiveBayes(tune=True), dataset.corpus.targets.train_rows, 0, Progress())
    assert alive == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("own", "files"),
    [
        (
            "0::/job/step",
            {
                "job/step/memory.max": "max",
                "job/step/memory.current": "100",
                "job/step/memory.stat": "inactive_file 0",
                "job/memory.max": "5000",
                "job/memory.current": "3000",
                "job/memory.stat": "anon 2500\ninactive_file 400",
            },
        ),
        (
            "5:cpu,cpuacct:/\n4:memory:/docker/seen-only-from-outside",
            {
                "memory/memory.limit_in_bytes": "5000",
                "memory/memory.usage_in_bytes": "3000",
                "memory/memory.stat": "cache 500\ntotal_inactive_file 400",
            },
        ),
    ],
)
def test_a_containers_limit_counts(tmp_path, monkeypatch, own, files):
    monkeypatch.setattr(memory, "CGROUP_ROOT", write_folder(tmp_path, files | {"own": own}))
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    assert memory.available() == 5000 - 3000 + 400


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_ulimit_counts():
    program = (
        "import resource; from loglog_gui.engine.runtime import memory;"
        "resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20)); print(memory.available())"
    )
    assert 100 << 20 < int(subprocess.check_output([sys.executable, "-c", program])) < 300 << 20
