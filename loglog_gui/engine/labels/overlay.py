"""The corpus as the rest of the engine sees it once the user's labels are laid over the file's."""

import hashlib
from dataclasses import replace
from itertools import compress

import numpy as np

from ..base.arrays import Bools
from ..corpus.shaping.targets import ShapedCorpus, Targets, renumbered
from .snapshot import LabelSnapshot


def known_targets(snapshot: LabelSnapshot) -> Targets:
    """With the snapshot's own numbering of the classes."""
    return replace(snapshot.corpus.targets, classes=snapshot.classes, labels=snapshot.y_true)


def picked(snapshot: LabelSnapshot) -> Bools:
    """The labels that may train a model but not score it. The file's are fair unless the user has said otherwise."""
    targets = snapshot.corpus.targets
    is_fair = snapshot.in_sample | targets.is_test
    is_fair[targets.scorable(targets.train_rows)] = True
    if snapshot.unread is not None:
        is_fair &= ~snapshot.unread.any(axis=1)
    return snapshot.is_known & ~is_fair & ~targets.is_blank


def labelled_targets(snapshot: LabelSnapshot, with_unused: bool = False) -> Targets:
    """A model's labels are left out. With no other change these are the file's own."""
    own = snapshot.corpus.targets
    classes = own.task.in_order([*compress(snapshot.classes, snapshot.class_sizes()), *snapshot.outputs * with_unused])
    labels = renumbered(snapshot.y_true, snapshot.classes, classes)
    if classes == own.classes and np.array_equal(labels, own.labels) and snapshot.unread is None:
        return own
    is_picked = picked(snapshot)
    corrected = int(np.count_nonzero(snapshot.is_corrected & ~is_picked))
    codes = [snapshot.outputs.index(code) for code in own.task.outputs(classes)]
    unread = None if snapshot.unread is None else snapshot.unread[:, codes]
    return replace(own, classes=classes, labels=labels, picked=is_picked, corrected=corrected, unread=unread)


def guided_targets(snapshot: LabelSnapshot, with_unused: bool = False) -> Targets:
    """What the Label page's model learns: the labels, and any codebook."""
    if not snapshot.is_guided:
        return labelled_targets(snapshot, with_unused)
    targets = labelled_targets(snapshot, with_unused=True)
    return replace(targets, codebook=tuple(map(snapshot.code, targets.scheme.outputs)))


def labelled_corpus(snapshot: LabelSnapshot) -> ShapedCorpus:
    """The file's corpus if the user has changed nothing, so that its runs stay current."""
    corpus = snapshot.corpus
    if (targets := labelled_targets(snapshot)) is corpus.targets:
        return corpus
    assert targets.picked is not None
    content = [
        corpus.fingerprint.encode(),
        repr(targets.classes).encode(),
        targets.labels.tobytes(),
        targets.picked.tobytes(),
    ]
    return replace(corpus, targets=targets, fingerprint=hashlib.sha256(b"".join(content)).hexdigest())
