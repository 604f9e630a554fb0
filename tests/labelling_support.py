"""Label books made to order."""

from dataclasses import replace

import numpy as np

from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.store import LabelStore
from loglog_gui.engine.tasks.names import label_for
from loglog_gui.engine.tasks.registry import task_of
from tests.support import FILLER, TOPICS, dataset_of, topic_files


def store_of(dataset, log=None, seed=0):
    return LabelStore(log or LabelLog(), dataset.corpus, Progress(), seed)


def with_task(dataset, kind):
    """Of a dataset with no labels."""
    corpus = dataset.corpus
    return replace(dataset, corpus=replace(corpus, targets=replace(corpus.targets, task=task_of(kind))))


def give(store, labels, chosen=Strategy.BY_HAND, sought=""):
    store.apply(store.giving(labels, chosen, sought))


def draw(store, truth, count, queue=Strategy.RANDOM):
    """Labels so many from a queue."""
    picks = next_picks(queue, store.snapshot, Guidance(), count)
    give(store, {pick.row: str(truth[pick.row]) for pick in picks}, queue)
    return store


def labels_of(store):
    return [store.snapshot.label(row) for row in range(len(store.snapshot))]


def pile(per_class=40, seed=0):
    """A dataset with no labels, and the true ones."""
    files = topic_files(per_class, seed)
    return dataset_of(list(files.values())), [name.partition("/")[0] for name in files]


def _post(topics, rng):
    words = [*rng.choice(FILLER, 14), *(word for topic in topics for word in rng.choice(TOPICS[topic].split(), 3))]
    return " ".join(rng.permutation(words))


def coded_posts(count=120, seed=0):
    """Texts with their sets of codes. A quarter have none."""
    rng = np.random.default_rng(seed)
    sets = [[topic for topic in TOPICS if rng.random() < 0.37] for _ in range(count)]
    return {_post(codes, rng): label_for(codes) for codes in sets}


def rated_posts(count=120, seed=0):
    """Texts with a rating from 1 to 5: the higher, the more of the sky and the less of the sea."""
    rng = np.random.default_rng(seed)
    stars = rng.integers(1, 6, count).tolist()
    return {_post(["sky"] * (each - 1) + ["sea"] * (5 - each), rng): str(each) for each in stars}
