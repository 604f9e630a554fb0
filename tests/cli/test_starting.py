"""A small job loads only what it needs. The benchmarks say how long that takes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from tests.support import refusal, result, run

LISTING = """
import json, sys
from loglog_gui.launch import command_line
assert command_line() == 0
print(json.dumps(list(sys.modules)))
"""


def modules_after(*arguments, folder=None):
    command = [sys.executable, "-c", LISTING, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=True, cwd=folder)
    return set(json.loads(done.stdout.splitlines()[-1]))


def test_predicting_a_few_texts_needs_no_compiled_code_and_no_other_command(topics, tmp_path):
    result("train", topics, "--model", "svm", "-o", tmp_path / "m.loglog")
    modules = modules_after("predict", tmp_path / "m.loglog", topics / "sea")
    assert "loglog_gui.engine.analyses.classify.predictions" in modules
    assert not modules & {"numba", "scipy.linalg", "distributed", "loglog_gui.cli.word_commands"}
    assert "loglog_gui.engine.files.project" not in modules


@pytest.mark.slow
def test_every_kernel_runs_from_the_cache_without_numbas_compiler(tmp_path):
    # A copy has a cache of its own. The other test worker may be writing to the usual one, and lose an entry of it.
    for name in ("loglog_gui", "resources"):
        shutil.copytree(Path(__file__).parents[2] / name, tmp_path / name)
    models = ",".join([*list(CLASSIFIERS)[:-1], "logistic:optimiser=sgd", "logistic:penalty=l1"])
    for command in (["compare", "sample", "--folds", 2, "--models", models], ["fit", "sample", "--model", "waring"]):
        modules_after(*command, folder=tmp_path)
        modules = modules_after(*command, folder=tmp_path)
        assert "numba" in modules
        assert "numba.np.arraymath" not in modules


def test_commands_are_listed_and_suggested_though_not_loaded():
    assert "Label documents with a saved model" in run("--help")[1]
    assert "'predict'" in refusal("predcit")
