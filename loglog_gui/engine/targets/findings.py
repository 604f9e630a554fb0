"""What the report says of a corpus as a whole: doubtful classes, missing labels and duplicates."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..base.tasks import NO_CODE, NOUNS
from ..base.values import key_of
from ..base.wording import counted, listed
from ..corpus.fields import folders_of
from ..corpus.report import Remark
from ..tasks.codes import may_be_two
from .shaped import ShapedCorpus
from .targets import UNLABELLED

TINY_CLASS = 5
FAR_STEP = 2 / 3  # of the whole scale, between its end and the next step


def findings(corpus: ShapedCorpus, spellings: Mapping[str, list[str]]) -> list[Remark]:
    """`spellings` has the ways in which a class was written, where there were several."""
    merged = [Remark(name, f"{listed(ways)} are taken as one class.", notable=True) for name, ways in spellings.items()]
    return [
        *merged,
        *_deeper_folders(corpus),
        *_alike_classes(corpus),
        *_tiny_classes(corpus),
        *_codes_with_commas(corpus),
        *_far_steps(corpus),
        *_unlabelled(corpus),
        *_duplicates(corpus),
    ]


def _deeper_folders(corpus: ShapedCorpus) -> Iterator[Remark]:
    if corpus.targets.label_field or corpus.documents.table_columns:
        return
    inner: dict[str, int] = {}  # a folder just inside a class's, and its level
    for row in range(0, len(corpus), len(corpus) // 1000 + 1):
        folders = folders_of(corpus.documents.ids[row])
        if corpus.targets.label(row) not in folders[:-1]:
            return
        place = folders.index(corpus.targets.label(row)) + 1
        inner[folders[place]] = place + 1
    if len(inner) > 1:
        name, level = next(iter(inner.items()))
        reason = (
            f"The classes are the outer folders. For those inside, such as “{name}”, "
            f"take them from folder level {level}."
        )
        yield Remark(
            corpus.documents.name,
            reason,
            f"Set “Class from” on the Classes tab (class-from folder:{level}).",
            notable=True,
        )


def _alike_classes(corpus: ShapedCorpus) -> Iterator[Remark]:
    names = {key_of(name): name for name in corpus.targets.scheme.outputs}
    for key, name in names.items():
        if (bare := key.rstrip(".,;:")) != key and bare in names:
            reason = f"“{name}” and “{names[bare]}” differ only in punctuation, and are taken as two classes."
            yield Remark(name, reason, "If they are one, rename one of them.", notable=True)


def _tiny_classes(corpus: ShapedCorpus) -> Iterator[Remark]:
    scheme = corpus.targets.scheme
    noun, _ = NOUNS[scheme.task.kind]
    for name, size in zip(scheme.outputs, scheme.sizes(corpus.targets.class_sizes()).tolist(), strict=True):
        if size < TINY_CLASS:
            reason = f"This {noun} has only {counted(size, 'document')}."
            yield Remark(name, reason, f"Merge it with another {noun}, or leave it out.")


def _codes_with_commas(corpus: ShapedCorpus) -> Iterator[Remark]:
    scheme = corpus.targets.scheme
    if scheme.is_several and (codes := list(filter(may_be_two, scheme.outputs))) and not corpus.documents.columns.codes:
        reason = f"The comma in {listed(codes)} is taken as part of a code's name."
        yield Remark(corpus.documents.name, reason, "If it parts two codes, write a semicolon.", notable=True)


def _far_steps(corpus: ShapedCorpus) -> Iterator[Remark]:
    """Such as 99 for no answer, or the sum in a last row, either of which would drag every mean."""
    scheme = corpus.targets.scheme
    if len(values := scheme.values) < 4 or scheme.task.scale:
        return
    span = values[-1] - values[0]
    for end, neighbour in ((0, 1), (-1, -2)):
        if abs(values[end] - values[neighbour]) > FAR_STEP * span:
            reason = f"The rating “{scheme.labels[end]}” lies far from the others."
            yield Remark(corpus.documents.name, reason, "If it is no rating, leave it out (--exclude).", notable=True)


def _unlabelled(corpus: ShapedCorpus) -> Iterator[Remark]:
    rows = np.flatnonzero(corpus.targets.labels == UNLABELLED)
    if (
        len(rows)
        and corpus.targets.scheme.is_several
        and corpus.targets.classes
        and NO_CODE not in corpus.targets.classes
    ):
        reason = (
            f"{counted(len(rows), 'document has', 'documents have')} no entry, which is taken as not labelled yet. "
            f"If it means that no code applies, set “Empty means” (--empty {NO_CODE})."
        )
        yield Remark(corpus.documents.name, reason, notable=True)
    elif corpus.targets.classes and len(rows):
        reason = f"{counted(len(rows), 'document has', 'documents have')} no label, starting with this one."
        yield Remark(
            corpus.documents.ids[int(rows[0])], reason, "They can be labelled on the Label page, or classified."
        )


def _duplicates(corpus: ShapedCorpus) -> Iterator[Remark]:
    is_copy = corpus.targets.originals != np.arange(len(corpus))
    is_empty = corpus.documents.locators[corpus.targets.originals, 1] == 0  # and reported as that
    for row in np.flatnonzero(is_copy & ~is_empty).tolist():
        first = int(corpus.targets.originals[row])
        label = corpus.targets.label(row)
        first_label = corpus.targets.label(first)
        reason = f"It is a duplicate of {corpus.documents.ids[first]}"
        remedy = "Duplicates are kept, and stay in one fold."
        if label and first_label and label != first_label:
            reason += f", but labelled “{label}” instead of “{first_label}”"
            remedy = "Check which label is right."
        yield Remark(corpus.documents.ids[row], f"{reason}.", remedy)
