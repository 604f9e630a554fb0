"""Bringing the labels of another line of work into a book: in place of its own, or merged with them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..base.progress import Progress
from ..base.values import key_of
from ..corpus.shaping.targets import Giver
from ..tasks.names import NO_CODE, SEPARATOR, codes_in, label_for
from .annotations import BLANK, Key, Mark
from .log import Edit, LabelLog, Names
from .snapshot import TAGGED, LabelSheet
from .store import AFRESH, LabelBook
from .tagging import Tagger

REPLACE = "use the earlier labels"


class Merge(NamedTuple):
    edit: Edit
    gained: int  # labels that it adds or corrects
    conflicts: int  # documents that both lines labelled, differently; ours stay


class _Retagger:
    """From their tags to ours. A tag stays only for a class that both had from the start; any other goes by name."""

    def __init__(self, ours: LabelSheet, theirs: LabelSheet, same: Collection[str]) -> None:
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

    def mark(self, mark: Mark) -> Mark:
        return replace(mark, **{name: self.tag(getattr(mark, name)) for name in TAGGED})  # type: ignore[arg-type]


def _with_unmatched(edit: Edit, marks: Mapping[Key, Mark]) -> Edit:
    return replace(edit, marks={**marks, **edit.marks})


def replacing(book: LabelBook, log: LabelLog, progress: Progress) -> Edit:
    theirs = LabelBook(log, book.corpus, progress)
    edit = book.edit(REPLACE, theirs.marks(), log.names)
    return _with_unmatched(edit, dict.fromkeys(book.log.marks, BLANK) | theirs.unmatched)


def without_history(book: LabelBook, keys: Collection[Key], progress: Progress) -> Edit:
    """One edit that gives these marks as they stand, with no former name of a class or a document."""
    sheet = book.sheet
    empty = LabelBook(LabelLog(), book.corpus, progress)
    of_file = {tag: sheet.name_of(tag) for tag in sorted(sheet.file_tags) if sheet.name_of(tag) != tag}
    retagger = _Retagger(replace(empty.sheet, names=of_file), sheet, sheet.file_tags)
    marks = {row: retagger.mark(mark) for row, mark in book.marks().items()}
    unmatched = {key: retagger.mark(mark) for key, mark in book.unmatched.items() if key in keys}
    return _with_unmatched(empty.edit("", marks, retagger.names), unmatched)


def _label_of(mark: Mark) -> Mark:
    return replace(mark.bare, note="", second="", first="")


def _merged_label(base: Mark, ours: Mark, theirs: Mark, translated: Mark) -> Mark:
    """A merge takes none of our user's labels away, and a model's never replaces a person's."""
    is_new = _label_of(theirs) != _label_of(base)
    is_corrected = theirs.has_users_label and _label_of(ours) == _label_of(base)
    is_gap = ours.by is not Giver.USER and (theirs.by is Giver.USER or _label_of(ours) == BLANK)
    return translated if is_new and (is_corrected or is_gap) else ours


def _merged(base: Mark, ours: Mark, theirs: Mark, retagger: _Retagger) -> Mark:
    translated = retagger.mark(theirs)
    note = ours.note
    if ours.note == base.note:
        note = theirs.note  # even if they deleted it
    elif theirs.note != base.note and theirs.note not in ours.note:
        note = " / ".join(filter(None, [ours.note, theirs.note]))
    seconded = ours if ours.second or theirs.second == base.second else translated
    return replace(
        _merged_label(base, ours, theirs, translated), note=note, second=seconded.second, first=seconded.first
    )


def _since(common: Sequence[Edit], *logs: LabelLog) -> list[Edit]:
    ids = {edit.id for edit in common}
    return [edit for log in logs for edit in log.edits if edit.id not in ids]


def _common_past(ours: LabelLog, theirs: LabelLog) -> LabelLog:
    """None counts if either has cleared the table since."""
    ids = {edit.id for edit in ours.edits}
    common = [edit for edit in theirs.edits if edit.id in ids]
    return LabelLog(() if any(edit.what in (AFRESH, REPLACE) for edit in _since(common, ours, theirs)) else common)


def _shared_classes(ours: LabelBook, theirs: LabelBook, base: LabelBook) -> tuple[set[str], Names]:
    """The tags that mean the same in both; and our names, with those renamings of theirs that merge nothing."""
    later = [edit.names for edit in _since(base.log.edits, ours.log, theirs.log)]
    lasting = {tag for tag in base.log.names if all(names is None or tag in names for names in later)}
    their_sizes = Counter(key_of(theirs.sheet.name_of(tag)) for tag in theirs.sheet.live_tags)
    our_keys = {key_of(ours.sheet.name_of(tag)) for tag in ours.sheet.live_tags}
    same = set()
    names = dict(ours.log.names)
    for tag in sorted(lasting | base.sheet.file_tags):
        before, our_name, their_name = (book.sheet.name_of(tag) for book in (base, ours, theirs))
        is_free = their_sizes[key_of(their_name)] == 1 and key_of(their_name) not in our_keys | {NO_CODE}
        if our_name == before and is_free:
            names[tag] = their_name
        if their_name == before or names.get(tag) == their_name:
            same.add(tag)
    return same, names


def merging(book: LabelBook, log: LabelLog, progress: Progress) -> Merge:
    """Three ways: what only they changed since the two logs parted is taken over."""
    base = LabelBook(_common_past(book.log, log), book.corpus, progress)
    theirs = LabelBook(log, book.corpus, progress)
    same, names = _shared_classes(book, theirs, base)
    retagger = _Retagger(replace(book.sheet, names=names), theirs.sheet, same)
    rows = theirs.marks() | base.notes()
    marks = {row: _merged(base.mark(row), book.mark(row), theirs.mark(row), retagger) for row in rows}
    unmatched = {
        key: _merged(base.log.mark(key), book.log.mark(key), mark, retagger) for key, mark in theirs.unmatched.items()
    }
    name_of = replace(book.sheet, names=retagger.names).name_of
    gained = conflicts = 0
    for row, mark in theirs.marks().items():
        if mark.has_users_label and _label_of(mark) != _label_of(base.mark(row)):
            ours = book.mark(row)
            if ours.by is not Giver.USER or name_of(ours.label) != name_of(retagger.tag(mark.label)):
                is_taken = _label_of(marks[row]) != _label_of(ours)
                gained += is_taken
                conflicts += not is_taken
    changed = {row: mark for row, mark in marks.items() if mark.bare != book.mark(row).bare}
    edit = book.edit("merge the earlier labels", changed, retagger.names)
    return Merge(_with_unmatched(edit, unmatched), gained, conflicts)
