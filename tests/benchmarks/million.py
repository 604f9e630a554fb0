"""A million documents of about 200 words, through the window: open, fit, browse, train, label, and open again."""

import os
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np

from tests.benchmarks.measure import as_process
from tests.benchmarks.window import PROBE, show
from tests.support import open_dataset

DOCUMENTS, PIECES, PIECE_TOKENS = 1_000_000, 4, 50


def documents(corpus):
    """Each is four stretches from one class of the real corpus, and one word of its own."""
    dataset, rng = open_dataset(corpus), np.random.default_rng(0)
    tokens, classes = dataset.counts.stream.tokens, dataset.corpus.targets.classes
    of_class = np.repeat(dataset.corpus.targets.labels, np.diff(tokens.starts))
    for label, folder in enumerate(classes):
        words = [tokens.forms[form] for form in tokens.ids[of_class == label].tolist()]
        starts = rng.integers(len(words) - PIECE_TOKENS, size=(DOCUMENTS // len(classes), PIECES))
        for number, pieces in enumerate(starts.tolist()):
            text = " ".join(" ".join(words[start : start + PIECE_TOKENS]) for start in pieces)
            yield f"{'train' if number % 10 else 'test'}/{folder}/{number}", f"{text} w{label}x{number}"


def measure(source, *tasks):
    time.sleep(2)  # a file that has only just been written is not kept in the cache
    with tempfile.TemporaryDirectory() as cache:
        for task in tasks:
            figures, memory = as_process(*PROBE, task, source, env=os.environ | {"LOGLOG_CACHE": cache})
            show(figures | {"peak memory, mapped files included": f"{memory:,.0f} MB"})


def main(corpus, repeats):
    with tempfile.TemporaryDirectory() as name:
        with zipfile.ZipFile(Path(name, "million.zip"), "w") as archive:
            for path, text in documents(corpus):
                archive.writestr(path, text)
        print("in a zip, and then again:")
        measure(Path(name, "million.zip"), "whole", "opening")
    with tempfile.TemporaryDirectory() as name:
        for path, text in documents(corpus):
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_text(text, encoding="utf-8")
        print("as files in a folder, and then again:")
        measure(name, "opening", "opening")
