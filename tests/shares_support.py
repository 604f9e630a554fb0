"""Shares from a random few of a fully labelled corpus's labels, and the truth that they should find."""

import csv
from dataclasses import replace

import numpy as np

from loglog_gui.engine.corpus.shaping.targets import UNLABELLED
from tests.support import FILLER, TOPICS


def keeping_labels(dataset, rows):
    corpus = dataset.corpus
    labels = np.full_like(corpus.targets.labels, UNLABELLED)
    labels[rows] = corpus.targets.labels[rows]
    targets = replace(corpus.targets, labels=labels, random_labels="yes")
    return replace(dataset, corpus=replace(corpus, targets=targets, fingerprint=labels.tobytes().hex()))


def true_figures(targets, groups):
    """In the layout of `Shares.figures`, by plain averaging."""
    scheme = targets.scheme
    values = scheme.members[targets.labels].astype(float)
    if scheme.task.is_ordinal:
        values = np.column_stack([values, scheme.values[targets.labels]])
    by_group = [] if groups is None else [values[groups == group].mean(axis=0) for group in range(groups.max() + 1)]
    return np.array([values.mean(axis=0), *by_group])


def misses(figures, truth):
    return (truth < figures.low - 1e-9) | (truth > figures.high + 1e-9)


def posts(topics, rng, on_topic=0.85):
    """A short text for each."""
    said = np.where(rng.random(len(topics)) < on_topic, topics, rng.choice(list(TOPICS), len(topics)))
    own, filler = rng.integers(4, size=(len(topics), 2)), rng.choice(FILLER, (len(topics), 6)).tolist()
    words = {topic: text.split() for topic, text in TOPICS.items()}
    return [" ".join([*(words[topic][at] for at in own[row]), *filler[row]]) for row, topic in enumerate(said)]


def write_partly_labelled(path, labelled=60, documents=300, labels=None, seed=0):
    """Posts on three topics, from two ports. Returns each row's true label and port."""
    rng = np.random.default_rng(seed)
    names = list(TOPICS)
    ports = rng.choice(["north", "south"], documents)
    topics = [rng.choice(3, p=(0.1, 0.8, 0.1) if port == "north" else (0.6, 0.15, 0.25)) for port in ports]
    truth = [(labels or names)[topic] for topic in topics]
    known = set(rng.choice(documents, labelled, replace=False).tolist() if isinstance(labelled, int) else labelled)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "label", "port", "day"])
        for row, topic in enumerate(topics):
            own = TOPICS[names[topic if rng.random() < 0.85 else rng.integers(3)]].split()
            text = " ".join([*rng.choice(own, 2), *rng.choice(FILLER, 6)])
            writer.writerow([text, truth[row] if row in known else "", ports[row], f"2020-{row % 6 + 1:02}-15"])
    return np.array(truth), ports


def without_a_model(shares):
    """What the random sample alone would say."""
    return replace(shares, cross_fit=replace(shares.cross_fit, probabilities=0 * shares.cross_fit.probabilities))
