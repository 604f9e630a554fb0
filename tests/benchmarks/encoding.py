"""Encoding against sentence-transformers, on the same texts and cores.

PEER_PYTHON names an interpreter that has sentence-transformers, which LogLog's own environment does not.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.encoders.encoding import Encoding
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.runtime import cache
from loglog_gui.engine.workflow.encode import obtain
from tests.benchmarks.measure import line
from tests.support import open_dataset

PEER = """
import json, sys, time
from sentence_transformers import SentenceTransformer
model, texts = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu"), json.load(sys.stdin)
model.encode(texts[:64])
began = time.perf_counter()
model.encode(texts)
print(time.perf_counter() - began)
"""


def ours(encoder, texts):
    """The seconds that were foretold, and those that it took."""
    began = time.perf_counter()
    job = Encoding.begin(encoder, texts.__getitem__, len(texts), Progress())
    job.try_some(Progress())
    foretold = job.seconds + job.seconds_left
    job.finish(Progress())
    return foretold, time.perf_counter() - began


def theirs(texts):
    python = os.environ.get("PEER_PYTHON", sys.executable)
    done = subprocess.run([python, "-c", PEER], input=json.dumps(texts), capture_output=True, text=True, check=True)
    return float(done.stdout)


def main(root, repeats):
    encoder = obtain(EncoderSettings("english"), Progress())
    reviews = list(open_dataset(root / "movie_reviews").corpus.documents.texts)[::5]
    works = {
        "3,080 bank queries": list(open_dataset(root / "banking77/test.csv").corpus.documents.texts),
        "400 reviews, first 150 words": [" ".join(text.split()[:150]) for text in reviews],
        "400 whole reviews": reviews,  # of which the peer reads only the first window
    }
    with tempfile.TemporaryDirectory() as os.environ["LOGLOG_CACHE"]:
        for work, texts in works.items():
            runs = []
            for _ in range(repeats):
                cache.clear()
                runs.append([*ours(encoder, texts), ours(encoder, texts)[1], theirs(texts)])
            foretold, first, second, peer = map(median, zip(*runs, strict=True))
            line(work, first, peer, f"foretold {foretold:.1f} s; again, from the cache, {second:.2f} s")
    del os.environ["LOGLOG_CACHE"]
