"""The corpus as the rest of the engine sees it once the user's labels are laid over the file's."""

import hashlib
from dataclasses import replace
from itertools import compress

import numpy as np

from ..base.arrays import Bools
from ..corpus.shaping.targets import ShapedCorpus, Targets, renumbered
from .snapshot import LabelSheet


def truth_targets(sheet: LabelSheet) -> Targets:
    """With the sheet's own numbering of the classes."""
    return replace(sheet.corpus.targets, classes=sheet.classes, labels=sheet.truth)


def picked(sheet: LabelSheet) -> Bools:
    """The labels that may train a model but not score it. The file's are taken to be a fair sample."""
    targets = sheet.corpus.targets
    is_fair = sheet.in_sample | targets.is_test
    is_fair[targets.scorable(targets.train_rows)] = True
    return sheet.is_known & ~is_fair


def labelled_targets(sheet: LabelSheet) -> Targets:
    """A model's labels are left out. With no other change these are the file's own."""
    own = sheet.corpus.targets
    classes = own.task.in_order(compress(sheet.classes, sheet.class_sizes()))
    labels = renumbered(sheet.truth, sheet.classes, classes)
    if classes == own.classes and np.array_equal(labels, own.labels):
        return own
    is_picked = picked(sheet)
    corrected = int(np.count_nonzero(sheet.is_corrected & ~is_picked))
    return replace(own, classes=classes, labels=labels, picked=is_picked, corrected=corrected)


def labelled_corpus(sheet: LabelSheet) -> ShapedCorpus:
    """The file's corpus if the user has changed nothing, so that its runs stay current."""
    corpus = sheet.corpus
    if (targets := labelled_targets(sheet)) is corpus.targets:
        return corpus
    assert targets.picked is not None
    content = [
        corpus.fingerprint.encode(),
        repr(targets.classes).encode(),
        targets.labels.tobytes(),
        targets.picked.tobytes(),
    ]
    return replace(corpus, targets=targets, fingerprint=hashlib.sha256(b"".join(content)).hexdigest())
