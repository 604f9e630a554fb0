"""Bringing the labels of another line of work into a store: in place of its own, or merged with them."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..base.progress import Progress
from ..base.values import key_of
from ..corpus.shaping.targets import LabelSource
from ..tasks.codebook import Codebook
from ..tasks.names import NO_CODE, SEPARATOR, codes_in, label_for
from .annotations import BLANK, Annotation, Key, Opinion
from .log import Edit, LabelLog, Names
from .sampling import part_of_frame
from .snapshot import TAGGED, LabelSnapshot
from .store import AFRESH, LabelStore
from .tagging import Tagger

REPLACE = "use the earlier labels"


class Merge(NamedTuple):
    edit: Edit
    gained: int  # labels that it adds or corrects
    conflicts: int  # documents that both lines labelled, differently; ours stay


class _Retagger:
    """From their tags to ours. A tag stays only for a class that both had from the start; any other goes by name."""

    def __init__(self, ours: LabelSnapshot, theirs: LabelSnapshot, same: Collection[str]) -> None:
        self._theirs = theirs
        self._same = same
        self._tagger = Tagger(ours)
        for tag in theirs.names:  # with those that no document has yet, and in their order
            self.tag(tag)

    @property
    def names(self) -> Names:
        return self._tagger.names

    def _one(self, tag: str) -> str:
        if tag in self._same:
            return tag
        name = self._theirs.name_of(tag)
        return name if name == NO_CODE and self._theirs.is_set(tag) else self._tagger.tag_named(name)

    def tag(self, tag: str) -> str:
        if tag and self._theirs.is_set(tag):
            return label_for(codes_in(SEPARATOR.join(map(self._one, codes_in(tag)))))
        return tag and self._one(tag)

    @property
    def codebook(self) -> Codebook:
        tags = {self._theirs.name_of(tag): tag for tag in reversed(self._theirs.live_tags)}
        return tuple(code._replace(name=self.tag(tags.get(code.name, code.name))) for code in self._theirs.codebook)

    def annotation(self, annotation: Annotation) -> Annotation:
        others = tuple(Opinion(coder, self.tag(label), self.tag(read)) for coder, label, read in annotation.others)
        tags = {name: self.tag(getattr(annotation, name)) for name in TAGGED}
        return replace(annotation, others=others, **tags)  # type: ignore[arg-type]


def _with_unmatched(edit: Edit, annotations: Mapping[Key, Annotation]) -> Edit:
    return replace(edit, annotations={**annotations, **edit.annotations})


def replacing(store: LabelStore, log: LabelLog, progress: Progress) -> Edit:
    theirs = LabelStore(log, store.corpus, progress)
    edit = replace(store.edit(REPLACE, theirs.annotations(), log.names), codebook=log.codebook)
    return _with_unmatched(
        store.with_frames(edit, log.frames), dict.fromkeys(store.log.annotations, BLANK) | theirs.unmatched
    )


def without_history(store: LabelStore, keys: Collection[Key], progress: Progress) -> Edit:
    """One edit that gives these annotations as they stand, with no former name of a class or a document."""
    snapshot = store.snapshot
    empty = LabelStore(LabelLog(), store.corpus, progress)
    of_file = {tag: snapshot.name_of(tag) for tag in sorted(snapshot.file_tags) if snapshot.name_of(tag) != tag}
    retagger = _Retagger(replace(empty.snapshot, names=of_file), snapshot, snapshot.file_tags)
    annotations = {row: retagger.annotation(annotation) for row, annotation in store.annotations().items()}
    unmatched = {key: retagger.annotation(annotation) for key, annotation in store.unmatched.items() if key in keys}
    frames = (part_of_frame(snapshot.frame, frame) for frame in store.log.frames)
    edit = replace(empty.edit("", annotations, retagger.names), codebook=retagger.codebook or None)
    return _with_unmatched(empty.with_frames(edit, frames), unmatched)


def _label_of(annotation: Annotation) -> Annotation:
    return replace(annotation.bare, note="", coder="", others=(), first="", first_read="", unread="")


def _merged_label(base: Annotation, ours: Annotation, theirs: Annotation, translated: Annotation) -> Annotation:
    """A merge takes none of our user's labels away, and a model's never replaces a person's."""
    is_new = _label_of(theirs) != _label_of(base)
    is_corrected = theirs.has_users_label and _label_of(ours) == _label_of(base)
    is_gap = ours.by is not LabelSource.USER and (theirs.by is LabelSource.USER or _label_of(ours) == BLANK)
    return translated if is_new and (is_corrected or is_gap) else ours


def _merged(base: Annotation, ours: Annotation, theirs: Annotation, retagger: _Retagger) -> Annotation:
    translated = retagger.annotation(theirs)
    note = ours.note
    if ours.note == base.note:
        note = theirs.note  # even if they deleted it
    elif theirs.note != base.note and theirs.note not in ours.note:
        note = " / ".join(filter(None, [ours.note, theirs.note]))
    new = (each for each, was in zip(translated.others, theirs.others, strict=True) if was not in base.others)
    others = {each.coder: each for each in (*new, *ours.others)}
    settled = ours if ours.first or not others else translated
    return replace(
        _merged_label(base, ours, theirs, translated),
        note=note,
        others=tuple(sorted(others.values())),
        first=settled.first,
        first_read=settled.first_read,
    )


def _since(common: Sequence[Edit], *logs: LabelLog) -> list[Edit]:
    ids = {edit.id for edit in common}
    return [edit for log in logs for edit in log.edits if edit.id not in ids]


def _common_past(ours: LabelLog, theirs: LabelLog) -> LabelLog:
    """None counts if either has cleared the table since."""
    ids = {edit.id for edit in ours.edits}
    common = [edit for edit in theirs.edits if edit.id in ids]
    return LabelLog(() if any(edit.what in (AFRESH, REPLACE) for edit in _since(common, ours, theirs)) else common)


def _shared_classes(ours: LabelStore, theirs: LabelStore, base: LabelStore) -> tuple[set[str], Names]:
    """The tags that mean the same in both; and our names, with those renamings of theirs that merge nothing."""
    later = [edit.names for edit in _since(base.log.edits, ours.log, theirs.log)]
    lasting = {tag for tag in base.log.names if all(names is None or tag in names for names in later)}
    their_sizes = Counter(key_of(theirs.snapshot.name_of(tag)) for tag in theirs.snapshot.live_tags)
    our_keys = {key_of(ours.snapshot.name_of(tag)) for tag in ours.snapshot.live_tags}
    same = set()
    names = dict(ours.log.names)
    for tag in sorted(lasting | base.snapshot.file_tags):
        before, our_name, their_name = (store.snapshot.name_of(tag) for store in (base, ours, theirs))
        is_free = their_sizes[key_of(their_name)] == 1 and key_of(their_name) not in our_keys | {NO_CODE}
        if our_name == before and is_free:
            names[tag] = their_name
        if their_name == before or names.get(tag) == their_name:
            same.add(tag)
    return same, names


def _with_others_codes_unread(
    merged: dict[int, Annotation], store: LabelStore, theirs: LabelStore, retagger: _Retagger
) -> dict[int, Annotation]:
    """Neither line has looked for a code that only the other has."""
    if not store.snapshot.task.nothing:
        return merged
    our_tags, their_tags = set(store.snapshot.live_tags), set(map(retagger.tag, theirs.snapshot.live_tags))
    every = store.annotations() | dict(merged)
    for row, annotation in every.items():
        is_ours = _label_of(annotation) == _label_of(store.annotation(row))
        if annotation.has_users_label and (tags := their_tags - our_tags if is_ours else our_tags - their_tags):
            every[row] = replace(annotation, unread=label_for([*codes_in(annotation.unread), *tags]))
    return every


def _merged_codebook(
    base: LabelSnapshot, ours: Codebook, retagger: _Retagger, name_of: Callable[[str], str]
) -> Codebook | None:
    """Their new definitions are taken, unless we have written one too."""
    old = {code[1:] for code in base.codebook}
    written = {name_of(code.name) for code in ours if code[1:] not in old and code.explanation}
    taken = [code for code in retagger.codebook if name_of(code.name) not in written and code[1:] not in old]
    names = {name_of(code.name) for code in taken}
    return (*(code for code in ours if name_of(code.name) not in names), *taken) if taken else None


def merging(store: LabelStore, log: LabelLog, progress: Progress) -> Merge:
    """Three ways: what only they changed since the two logs parted is taken over."""
    base = LabelStore(_common_past(store.log, log), store.corpus, progress)
    theirs = LabelStore(log, store.corpus, progress)
    same, names = _shared_classes(store, theirs, base)
    retagger = _Retagger(replace(store.snapshot, names=names), theirs.snapshot, same)
    rows = theirs.annotations() | base.notes()
    annotations = {
        row: _merged(base.annotation(row), store.annotation(row), theirs.annotation(row), retagger) for row in rows
    }
    unmatched = {
        key: _merged(base.log.annotation(key), store.log.annotation(key), annotation, retagger)
        for key, annotation in theirs.unmatched.items()
    }
    name_of = replace(store.snapshot, names=retagger.names).name_of
    gained = conflicts = 0
    for row, annotation in theirs.annotations().items():
        if annotation.has_users_label and _label_of(annotation) != _label_of(base.annotation(row)):
            ours = store.annotation(row)
            if ours.by is not LabelSource.USER or name_of(ours.label) != name_of(retagger.tag(annotation.label)):
                is_taken = _label_of(annotations[row]) != _label_of(ours)
                gained += is_taken
                conflicts += not is_taken
    annotations = _with_others_codes_unread(annotations, store, theirs, retagger)
    changed = {
        row: annotation for row, annotation in annotations.items() if annotation.bare != store.annotation(row).bare
    }
    edit = store.with_frames(store.edit("merge the earlier labels", changed, retagger.names), log.frames)
    edit = replace(edit, codebook=_merged_codebook(base.snapshot, store.log.codebook, retagger, name_of))
    return Merge(_with_unmatched(edit, unmatched), gained, conflicts)
