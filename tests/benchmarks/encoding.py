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

import numpy as np

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.encoders.encoding import Encoding
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.runtime import cache
from loglog_gui.engine.workflow.encode import obtain
from tests.benchmarks.measure import line
from tests.support import open_dataset

MINI = "sentence-transformers/all-MiniLM-L6-v2", ""
PEERS = {  # each network, with its prefix
    "english": [MINI],
    "english-plus": [MINI, ("intfloat/e5-small-v2", "query: ")],
    "multilingual": [("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "")],
}
PEER = """
import json, sys, time
from sentence_transformers import SentenceTransformer
networks, texts = json.load(sys.stdin)
seconds, blocks, is_whole = 0, [], [True] * len(texts)
for name, prefix in networks:
    model, given = SentenceTransformer(name, device="cpu"), [prefix + text for text in texts]
    model.encode(given[:8])
    began = time.perf_counter()
    vectors = model.encode(given, normalize_embeddings=True)
    seconds += time.perf_counter() - began
    blocks.append(vectors.tolist())
    lengths = map(len, model.tokenizer(given)["input_ids"])
    is_whole = [so_far and length <= model.max_seq_length for so_far, length in zip(is_whole, lengths)]
print(json.dumps([seconds, blocks, is_whole]))
"""


def ours(encoder, texts):
    """The seconds that were foretold, those that it took, and the vectors."""
    began = time.perf_counter()
    job = Encoding.begin(encoder, texts.__getitem__, len(texts), Progress())
    job.try_some(Progress())
    foretold = job.seconds + job.seconds_left
    job.finish(Progress())
    return foretold, time.perf_counter() - began, job.vectors


def theirs(name, texts):
    python, given = os.environ.get("PEER_PYTHON", sys.executable), json.dumps([PEERS[name], texts])
    return json.loads(
        subprocess.run([python, "-c", PEER], input=given, stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def agreement(vectors, blocks, is_whole):
    """For each network, on the texts that the peer reads to their end."""
    cosines = [
        ((own * other).sum(axis=1) / np.linalg.norm(own, axis=1))[is_whole]
        for own, other in zip(np.split(vectors, len(blocks), axis=1), blocks, strict=True)
    ]
    return " and ".join(f"{each.mean():.3f} (least {each.min():.3f})" for each in cosines)


def main(root, repeats):
    def texts_of(name):
        return list(open_dataset(root / name).corpus.documents.texts)

    def openings(texts, words):
        return [" ".join(text.split()[:words]) for text in texts]

    queries = "770 bank queries", texts_of("banking77/test.csv")[::4]
    reviews = "50 reviews, first 150 words", openings(texts_of("movie_reviews")[::40], 150)
    news = "129 German articles, first 60 words", openings(texts_of("10kgnad_test")[::8], 60)
    works = {"english": (queries, reviews), "english-plus": (queries, reviews), "multilingual": (queries, news)}
    encoders = {name: obtain(EncoderSettings(name), Progress()) for name in works}
    with tempfile.TemporaryDirectory() as os.environ["LOGLOG_CACHE"]:
        for name, encoder in encoders.items():
            for work, texts in works[name]:
                runs = []
                for _ in range(repeats):
                    cache.clear()
                    *seconds, vectors = ours(encoder, texts)
                    peer, *expected = theirs(name, texts)
                    runs.append([*seconds, ours(encoder, texts)[1], peer])
                foretold, first, second, peer = map(median, zip(*runs, strict=True))
                note = (
                    f"foretold {foretold:.1f} s; from the cache {second:.2f} s; cosine {agreement(vectors, *expected)}"
                )
                line(f"{name}: {work}", first, peer, note)
    del os.environ["LOGLOG_CACHE"]
