"""numba's and Dask's private names only save time. All works without them."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.base.release import RELEASE
from loglog_gui.engine.runtime import broadcast

PROGRAM = """
import sys
from numba.core.caching import Cache
from loglog_gui.engine.runtime import compiled

if sys.argv[1] == "name gone":
    def load_overload(self, signature, context, load=Cache._load_overload):
        context.refresh()
        return load(self, signature, context)

    Cache.load_overload = load_overload
    del Cache._load_overload
if sys.argv[1] == "untried release":
    compiled.NEWEST_TRIED = (0, 0)

def double(x):
    return 2 * x

print(compiled.kernel(double)(21), len(compiled._dispatcher(double).stats.cache_hits), "numba.np.linalg" in sys.modules)
"""


@pytest.mark.slow
def test_a_cached_kernel_loads_without_the_compiler_or_else_the_usual_way(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(case):
        return subprocess.check_output([sys.executable, tmp_path / "program.py", case], text=True).split()

    assert run("untried release") == ["42", "0", "True"]
    assert run("usual") == ["42", "1", "False"], "With a newer numba, try raising NEWEST_TRIED."
    assert run("name gone") == run("untried release") == ["42", "1", "True"]


@pytest.mark.parametrize(
    ("worker", "is_cancelled"),
    [
        (SimpleNamespace(state=SimpleNamespace(tasks={"key": SimpleNamespace(state="cancelled")})), True),
        (SimpleNamespace(state=SimpleNamespace(tasks={"key": SimpleNamespace()})), False),
        (SimpleNamespace(), False),
    ],
)
def test_a_task_runs_on_a_worker_that_does_not_show_its_state(monkeypatch, worker, is_cancelled):
    monkeypatch.setitem(sys.modules, "distributed", SimpleNamespace(get_worker=lambda: worker))
    call, _ = broadcast.extract_shared((lambda progress: progress.cancelled, Progress()))
    assert broadcast.run(RELEASE, "topic", "key", call).value is is_cancelled
