"""What the report says of a corpus as a whole: doubtful classes, missing labels and duplicates."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...base.arrays import Ints
from ...base.wording import counted, listed
from ...tasks.names import NO_CODE
from ..fields import folders_of
from ..report import UNDO, Fix, Remark
from ..settings import NONE, NOT_YET, UNKNOWN, ShapeSettings
from .targets import UNLABELLED, ShapedCorpus

TINY_CLASS = 5


def findings(corpus: ShapedCorpus, spellings: Mapping[str, list[str]]) -> list[Remark]:
    """`spellings` has the ways in which a class was written, where there were several."""
    merged = [Remark(name, f"{listed(ways)} are taken as one class.", quiet=True) for name, ways in spellings.items()]
    return [
        *merged,
        *_deeper_folders(corpus),
        *_tiny_classes(corpus),
        *_misread(corpus),
        *_unlabelled(corpus),
        *_duplicates(corpus),
        *_units(corpus),
        *_guessed(corpus),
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
            f"Set “Class from” in the class settings (--class-from folder:{level}).",
            quiet=True,
            fixes=(Fix("Use those", (("class_from", f"folder:{level}"),)),),
        )


def _tiny_classes(corpus: ShapedCorpus) -> Iterator[Remark]:
    scheme = corpus.targets.scheme
    noun = scheme.task.words.one
    for name, size in zip(scheme.outputs, scheme.sizes(corpus.targets.class_sizes()).tolist(), strict=True):
        if size < TINY_CLASS:
            reason = f"This {noun} has only {counted(size, 'document')}."
            yield Remark(name, reason, f"Merge it with another {noun}, or leave it out.")


def _misread(corpus: ShapedCorpus) -> Iterator[Remark]:
    scheme = corpus.targets.scheme
    for reason, remedy in scheme.task.doubts(scheme, bool(corpus.documents.columns.codes)):
        yield Remark(corpus.documents.name, reason, remedy, notable=True)


def _without_label(corpus: ShapedCorpus) -> Ints:
    return np.flatnonzero((corpus.targets.labels == UNLABELLED) & ~corpus.targets.is_blank)


def _unlabelled(corpus: ShapedCorpus) -> Iterator[Remark]:
    if corpus.targets.classes and len(rows := _without_label(corpus)):
        reason = f"{counted(len(rows), 'document has', 'documents have')} no label, starting with this one."
        yield Remark(
            corpus.documents.ids[int(rows[0])], reason, "They can be labelled on the Label page, or classified."
        )


def blanks_question(corpus: ShapedCorpus, settings: ShapeSettings) -> Iterator[Remark]:
    """Among codes, unless the table writes out “none” or the user has spoken of a labelled part."""
    targets, rows = corpus.targets, _without_label(corpus)
    is_open = settings.empty == settings.random_labels == UNKNOWN and "empty" in targets.task.settings
    is_mixed = targets.classes and NO_CODE not in targets.classes and not targets.is_test[rows].all()
    if is_open and is_mixed and targets.picked is None:
        documents = counted(len(rows), "document has", "documents have")
        meanings = ShapeSettings.declaration("empty").choices or {}
        yield Remark(
            corpus.documents.name,
            f"{documents} no code. Does none apply, or are they not labelled yet?",
            f"Say which under “Empty means” (--empty {NO_CODE} or --empty {NOT_YET}).",
            asks=True,
            fixes=tuple(Fix(meanings[answer], (("empty", answer),)) for answer in (NO_CODE, NOT_YET)),
        )


def _duplicates(corpus: ShapedCorpus) -> Iterator[Remark]:
    is_copy = corpus.targets.originals != np.arange(len(corpus))
    for row in np.flatnonzero(is_copy & ~corpus.targets.is_blank).tolist():
        first = int(corpus.targets.originals[row])
        label = corpus.targets.label(row)
        first_label = corpus.targets.label(first)
        reason = f"It is a duplicate of {corpus.documents.ids[first]}"
        remedy = "Duplicates are kept, but no model is scored on a copy of what it learned from."
        if label and first_label and label != first_label:
            reason += f", but labelled “{label}” instead of “{first_label}”"
            remedy = "Check which label is right."
        yield Remark(corpus.documents.ids[row], f"{reason}.", remedy)


def _units(corpus: ShapedCorpus) -> Iterator[Remark]:
    targets = corpus.targets
    if copies := int(np.count_nonzero(targets.copies != targets.originals)):
        reason = f"{counted(copies, 'document is', 'documents are')} much the same as an earlier one."
        yield Remark(
            corpus.documents.name, reason, "They are kept, but no model is scored on a copy of what it learned from."
        )


def _guessed(corpus: ShapedCorpus) -> Iterator[Remark]:
    if corpus.guesses:
        reason = f"“{corpus.guesses.field}” is taken as a model's guess, to be checked against labels drawn at random."
        remedy = "If people gave those labels, set “A model's guess” to none (--predictions none)."
        yield Remark(corpus.documents.name, reason, remedy, quiet=True, fixes=(Fix(UNDO, (("predictions", NONE),)),))
