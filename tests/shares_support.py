"""Shares from a random few of a fully labelled corpus's labels, and the truth that they should find."""

from dataclasses import replace

import numpy as np

from loglog_gui.engine.targets.targets import UNLABELLED


def keeping_labels(dataset, rows):
    corpus = dataset.corpus
    labels = np.full_like(corpus.targets.labels, UNLABELLED)
    labels[rows] = corpus.targets.labels[rows]
    targets = replace(corpus.targets, labels=labels)
    return replace(dataset, corpus=replace(corpus, targets=targets, fingerprint=labels.tobytes().hex()))


def true_figures(targets, groups):
    """In the layout of `Shares.figures`, by plain averaging."""
    scheme = targets.scheme
    values = scheme.members[targets.labels].astype(float)
    if scheme.is_rating:
        values = np.column_stack([values, scheme.values[targets.labels]])
    by_group = [] if groups is None else [values[groups == group].mean(axis=0) for group in range(groups.max() + 1)]
    return np.array([values.mean(axis=0), *by_group])


def misses(figures, truth):
    return (truth < figures.low - 1e-9) | (truth > figures.high + 1e-9)
