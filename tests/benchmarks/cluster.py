"""What a document of 200 words costs to encode and to classify, here and on a local cluster."""

import os
import tempfile
import time
from contextlib import closing

import numpy as np

from loglog_gui.engine.analyses.classify.predictions import classify
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.svm import Svm
from loglog_gui.engine.encoders.encoding import encode
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.runtime import cache
from loglog_gui.engine.runtime.cluster import Cluster
from loglog_gui.engine.workflow.encode import obtain
from tests.support import dataset_of, open_dataset

WORDS, ENCODED, CLASSIFIED = 200, 1024, 120_000


def main(corpus, repeats):
    dataset, encoder = open_dataset(corpus), obtain(EncoderSettings("english"), Progress())
    model, tokens = train_model(dataset, Svm(), 0, Progress()), dataset.counts.stream.tokens
    words = [tokens.forms[form] for form in tokens.ids.tolist()]
    starts = np.random.default_rng(0).integers(len(words) - WORDS, size=CLASSIFIED).tolist()
    texts = [" ".join(words[start : start + WORDS]) for start in starts]
    many = dataset_of(texts).corpus
    works = {
        "encoding": lambda cluster: encode(encoder, texts.__getitem__, ENCODED, Progress(), cluster),
        "classifying": lambda cluster: classify(model, many, np.arange(CLASSIFIED), Progress(), cluster).scores,
    }
    with tempfile.TemporaryDirectory() as os.environ["LOGLOG_CACHE"], closing(Cluster("local")) as local:
        for name, work in works.items():
            found = []
            for cluster in (None, local):
                cache.clear()
                began = np.array([time.perf_counter(), time.process_time()])
                found.append(work(cluster))
                elapsed, own = 1000 * ([time.perf_counter(), time.process_time()] - began) / len(found[-1])
                where = local.description if cluster else "without a cluster"
                print(
                    f"{name:12} {where:28} {elapsed:7.3f} ms a document; this process works {own:7.3f} ms", flush=True
                )
            print(f"{name:12} results are {'equal' if np.array_equal(*found) else 'NOT equal'}")
    del os.environ["LOGLOG_CACHE"]
