"""The reading that 95% of a review's hits take, against ASReview's default model; and how a simulation's cost grows.

PEER_PYTHON names an interpreter that has asreview. Both get the records that LogLog keeps after merging duplicates,
start from the same hit and miss, and train after every ten (LogLog less often once it has read a thousand).
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

import numpy as np

import loglog_gui
from loglog_gui.engine.labels.snapshot import LabelSnapshot
from tests.support import api_corpus, dataset_of

CHOSEN_ON = ("nagtegaal", "BetaBlockers", "Estrogens", "SkeletalMuscleRelaxants")
HELD_OUT = ("kitchenham", "Opiods", "OralHypoglycemics", "Antihistamines")
SEEDS = 3
PEER = """
import json, math, sys
import asreview, pandas
from asreview.models.models import get_ai_config

records, labels, starts = json.load(sys.stdin)
needed = math.ceil(95 * sum(labels) / 100)

class Enough:
    def stop(self, results, data):
        return results["label"].sum() >= needed

shares = []
for start in starts:
    cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
    cycle.n_query = 10
    table = pandas.DataFrame(records, columns=["title", "abstract"])
    simulation = asreview.Simulate(table, labels, cycle, stopper=Enough(), print_progress=False)
    simulation.label(start)
    simulation.review()
    shares.append((int((simulation._results["label"].cumsum() < needed).sum()) + 1) / len(labels))
print(json.dumps(shares))
"""


def theirs(corpus):
    rows = np.sort(LabelSnapshot.of(corpus).draws).tolist()
    is_hit = corpus.targets.labels == corpus.targets.classes.index("1")
    orders = [LabelSnapshot.of(corpus, seed).draws for seed in range(SEEDS)]
    starts = [[rows.index(order[is_hit[order] == side][0]) for side in (True, False)] for order in orders]
    records = [[corpus.documents.text_in(column, row) for column in ("title", "abstract")] for row in rows]
    given = json.dumps([records, is_hit[rows].astype(int).tolist(), starts])
    python = os.environ.get("PEER_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as folder:  # the peer leaves a cache where it runs
        command = [Path(python).absolute(), "-c", PEER]
        done = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=folder)
    return fmean(json.loads(done.stdout))


def review(root, name):
    [path] = root.glob(f"*/{name}.csv")
    corpus = loglog_gui.load_corpus(path, text_column="title,abstract", label_column="label_included")
    runs = [loglog_gui.simulate(corpus, find="1", seed=seed) for seed in range(SEEDS)]
    shares = fmean(run.read_for_95 for run in runs), theirs(corpus._work.dataset.corpus)
    line(name, f"{runs[0].hits} of {runs[0].documents:,}", [shares])
    return shares


def line(name, hits, shares):
    ours, peer = np.mean(shares, axis=0)
    print(f"| {name} | {hits} | {ours:.1%} | {peer:.1%} |", flush=True)


def seconds_to_simulate(documents):
    """Of 150 words each. One in fifty is a hit, and has a few words of a topic."""
    rng = np.random.default_rng(0)
    words = rng.zipf(1.2, (documents, 150)) % 50_000
    words[::50, :8] = rng.integers(300, 340, words[::50, :8].shape)
    texts = [" ".join(f"w{word}" for word in row) for row in words.tolist()]
    corpus = api_corpus(dataset_of(texts, ["miss" if row % 50 else "hit" for row in range(documents)]))
    began = time.process_time()
    read = loglog_gui.simulate(corpus, find="hit", budget=documents // 2, recall=0.999).curve[-1].read
    return time.process_time() - began, read


def growth():
    seconds_to_simulate(500)  # compiles
    for documents in (4_000, 40_000):
        seconds, read = seconds_to_simulate(documents)
        print(f"{documents:,} documents, {read:,} read: {seconds:.1f} s", flush=True)


def main(root, repeats):
    print("| Read for 95% | Hits | LogLog | ASReview |\n|---|--:|--:|--:|")
    every = []
    for title, names in (("Chosen on", CHOSEN_ON), ("Held out", HELD_OUT)):
        every += [review(root, name) for name in names]
        line(title, "", every[-len(names) :])
    line("All", "", every)
    growth()
