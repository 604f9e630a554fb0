"""LogLog and scikit-learn in turn, on the same work: `uv run python -m tests.benchmarks CORPUS`."""

import argparse
import importlib
from pathlib import Path

ON_ONE_CORPUS = ("engine", "process", "window", "scale", "million", "rival", "cluster", "dictionary", "codes")
ON_ALL_CORPORA = (
    "accuracy",
    "goals",
    "labelling",
    "screening",
    "codebook",
    "shares",
    "encoding",
    "encoders",
    "meaning",
    "themes",
)
parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("corpus", type=Path, help="holds train/ and test/; from accuracy on, all the corpora")
parser.add_argument("--only", nargs="+", choices=ON_ONE_CORPUS + ON_ALL_CORPORA, default=ON_ONE_CORPUS[:3])
parser.add_argument("--repeats", type=int, default=3)
arguments = parser.parse_args()
corpus = arguments.corpus.resolve()
for part in arguments.only:
    print(f"\n== {part}", flush=True)
    importlib.import_module(f"tests.benchmarks.{part}").main(corpus, arguments.repeats)
