import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median

import psutil


def in_turn(repeats, *calls):
    """Each call's median seconds and last result. They alternate, so that noise falls on all alike."""
    seconds, results = [[] for _ in calls], [None] * len(calls)
    for _ in range(repeats):
        for place, call in enumerate(calls):
            results[place] = None
            began = time.perf_counter()
            results[place] = call()
            seconds[place].append(time.perf_counter() - began)
    return [median(each) for each in seconds], results


def as_process(*arguments, env=None):
    """The JSON that a Python process prints, and its peak megabytes, children included."""
    peak = 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, env=env)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                if process.wait(0.05):
                    raise subprocess.SubprocessError(arguments)
                break
        output.seek(0)
        return json.loads(output.read()), peak / 2**20


def as_first_process(*arguments):
    """With an empty cache, or a large corpus would be read only by the first of several runs."""
    with tempfile.TemporaryDirectory() as cache:
        return as_process(*arguments, env=os.environ | {"LOGLOG_CACHE": cache})


def line(work, ours, theirs, note=""):
    print(f"{work:34} ours {ours:7.2f} s   peer {theirs:7.2f} s   {theirs / ours:5.1f}× faster   {note}", flush=True)
