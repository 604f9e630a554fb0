"""LogLog's SVM and search against fastText, each a whole process. It needs `uv run --with fasttext`."""

import json

from tests.benchmarks.measure import as_first_process, as_process, in_turn
from tests.benchmarks.process import LOGLOG

# Its defaults, then the settings that its own tutorial arrives at.
SETTINGS = ({}, {"epoch": 25, "lr": 1.0}, {"epoch": 25, "lr": 1.0, "wordNgrams": 2})


def main(corpus, repeats):
    def ours(model):
        found, memory = as_first_process(*LOGLOG, "compare", corpus, "--models", model, "--json")
        return found["results"][0]["accuracy"], memory

    def theirs(settings):
        return as_process("-m", "tests.benchmarks.peer_fasttext", corpus, json.dumps(settings))

    runs = {f"LogLog {model}": lambda model=model: ours(model) for model in ("svm", "auto")}
    runs |= {f"fastText {settings}": lambda settings=settings: theirs(settings) for settings in SETTINGS}
    for name, seconds, (accuracy, memory) in zip(runs, *in_turn(repeats, *runs.values()), strict=True):
        print(f"{name:56} {seconds:6.1f} s   accuracy {accuracy:.2%}   peak {memory:,.0f} MB")
