"""What the report says of a corpus as a whole: doubtful classes, missing labels and duplicates."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..wording import counted, listed
from .corpus import UNLABELLED, Corpus
from .fields import folders_of, key_of
from .report import Remark

TINY_CLASS = 5


def findings(corpus: Corpus, spellings: Mapping[str, list[str]]) -> list[Remark]:
    """`spellings` has the ways in which a class was written, where there were several."""
    merged = [Remark(name, f"{listed(ways)} are taken as one class.", notable=True) for name, ways in spellings.items()]
    return [
        *merged,
        *_deeper_folders(corpus),
        *_alike_classes(corpus),
        *_tiny_classes(corpus),
        *_unlabelled(corpus),
        *_duplicates(corpus),
    ]


def _deeper_folders(corpus: Corpus) -> Iterator[Remark]:
    if corpus.label_field or corpus.table_columns:
        return
    inner: dict[str, int] = {}  # a folder just inside a class's, and its level
    for row in range(0, len(corpus), len(corpus) // 1000 + 1):
        folders = folders_of(corpus.ids[row])
        if corpus.label(row) not in folders[:-1]:
            return
        place = folders.index(corpus.label(row)) + 1
        inner[folders[place]] = place + 1
    if len(inner) > 1:
        name, level = next(iter(inner.items()))
        reason = (
            f"The classes are the outer folders. For those inside, such as “{name}”, "
            f"take them from folder level {level}."
        )
        yield Remark(
            corpus.name, reason, f"Set “Class from” on the Classes tab (class-from folder:{level}).", notable=True
        )


def _alike_classes(corpus: Corpus) -> Iterator[Remark]:
    names = {key_of(name): name for name in corpus.classes}
    for key, name in names.items():
        if (bare := key.rstrip(".,;:")) != key and bare in names:
            reason = f"“{name}” and “{names[bare]}” differ only in punctuation, and are taken as two classes."
            yield Remark(name, reason, "If they are one, rename one of them.", notable=True)


def _tiny_classes(corpus: Corpus) -> Iterator[Remark]:
    for name, size in zip(corpus.classes, corpus.class_sizes().tolist(), strict=True):
        if size < TINY_CLASS:
            reason = f"This class has only {counted(size, 'document')}."
            yield Remark(name, reason, "Merge it with another class, or leave it out.")


def _unlabelled(corpus: Corpus) -> Iterator[Remark]:
    rows = np.flatnonzero(corpus.labels == UNLABELLED)
    if corpus.classes and len(rows):
        reason = f"{counted(len(rows), 'document has', 'documents have')} no label, starting with this one."
        yield Remark(corpus.ids[int(rows[0])], reason, "They take no part in training, and can be classified.")


def _duplicates(corpus: Corpus) -> Iterator[Remark]:
    is_copy = corpus.originals != np.arange(len(corpus))
    is_empty = corpus.locators[corpus.originals, 1] == 0  # and reported as that
    for row in np.flatnonzero(is_copy & ~is_empty).tolist():
        first = int(corpus.originals[row])
        label, first_label = corpus.label(row), corpus.label(first)
        reason, remedy = f"It is a duplicate of {corpus.ids[first]}", "Duplicates are kept, and stay in one fold."
        if label and first_label and label != first_label:
            reason += f", but labelled “{label}” instead of “{first_label}”"
            remedy = "Check which label is right."
        yield Remark(corpus.ids[row], f"{reason}.", remedy)
