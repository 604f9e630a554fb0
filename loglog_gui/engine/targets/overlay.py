"""The corpus as the rest of the engine sees it once the user's labels are laid over the file's."""

import hashlib
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools
from .shaped import ShapedCorpus
from .sheet import LabelSheet
from .targets import Targets, renumbered


def truth_targets(sheet: LabelSheet) -> Targets:
    """With the sheet's own numbering of the classes."""
    return replace(sheet.corpus.targets, classes=sheet.classes, labels=sheet.truth)


def picked(sheet: LabelSheet) -> Bools:
    """The labels that may train a model but not score it. The file's are taken to be a fair sample."""
    targets = sheet.corpus.targets
    is_fair = sheet.in_sample | targets.is_test
    is_fair[targets.scorable(targets.train_rows)] = True
    return sheet.is_known & ~is_fair


def labelled_corpus(sheet: LabelSheet) -> ShapedCorpus:
    """A model's labels are left out. With no other change this is the file's corpus, so its runs stay current."""
    corpus = sheet.corpus
    classes = corpus.targets.task.in_order(
        name for name, size in zip(sheet.classes, sheet.class_sizes(), strict=True) if size
    )
    labels = renumbered(sheet.truth, sheet.classes, classes)
    if classes == corpus.targets.classes and np.array_equal(labels, corpus.targets.labels):
        return corpus
    is_picked = picked(sheet)
    corrected = int(np.count_nonzero(sheet.is_corrected & ~is_picked))
    targets = replace(corpus.targets, classes=classes, labels=labels, picked=is_picked, corrected=corrected)
    content = [corpus.fingerprint.encode(), repr(classes).encode(), labels.tobytes(), is_picked.tobytes()]
    return replace(corpus, targets=targets, fingerprint=hashlib.sha256(b"".join(content)).hexdigest())
