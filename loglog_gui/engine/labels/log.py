"""The log of label edits. It only grows: an undo is one more edit, so any copy of the log can be replayed."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from ..tasks.codebook import Codebook
from ..tasks.names import codes_in, label_for
from .annotations import BLANK, Annotation, Key

# Annotations and the file's labels name a class by a tag, and this gives each tag its present name. So renaming
# touches no annotation, and two tags with one name are two classes that were merged.
Names = Mapping[str, str]
NEW_CODE = "new code"  # how the `what` of an edit begins if it adds one code or more
LABEL = "label"  # how the `what` of an edit begins if a person has read its documents


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, eq=False)
class Edit:
    """One step that can be undone. It holds what things became, not how they changed."""

    what: str  # as it reads after “Undo”; empty if it cannot be undone
    annotations: Mapping[Key, Annotation] = field(default_factory=dict)
    names: Names | None = None  # None if they stay
    undoes: str = ""  # an edit's id
    redoes: str = ""
    id: str = field(default_factory=new_id)
    time: str = field(default_factory=now)
    frames: tuple[bytes, ...] = ()  # from which it drew, if the log lacks them. Undo leaves them.
    codebook: Codebook | None = None  # with tags for names; None if it stays


class _Done(NamedTuple):
    edit: Edit
    before: Mapping[Key, Annotation]
    names_before: Names
    codebook_before: Codebook


class LabelLog:
    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self.edits: list[Edit] = []
        self.annotations: dict[Key, Annotation] = {}  # only those that say something
        self.names: Names = {}
        self.codebook: Codebook = ()
        self.frames: list[bytes] = []
        self.turn = 0  # the latest, which annotations from another log may put beyond the number of edits
        self._done: list[_Done] = []
        self._undone: list[Edit] = []
        for edit in edits:
            self.apply(edit)

    def apply(self, edit: Edit) -> dict[Key, Annotation]:
        """Returns the annotations that it has changed."""
        if edit.undoes:
            self._undone += [done.edit for done in self._done if done.edit.id == edit.undoes]
            self._done = [done for done in self._done if done.edit.id != edit.undoes]
        elif edit.what:
            self._undone = [each for each in self._undone if edit.redoes and each.id != edit.redoes]
            before = {key: self.annotation(key) for key in edit.annotations}
            self._done.append(_Done(edit, before, self.names, self.codebook))
        self.turn += 1
        self.frames += edit.frames
        changed = self._with_unread(edit)
        for key, annotation in changed.items():
            self.turn = max(self.turn, annotation.turn)
            if annotation == BLANK:
                self.annotations.pop(key, None)
            else:
                self.annotations[key] = annotation
        if edit.names is not None:
            self.names = edit.names
        if edit.codebook is not None:
            self.codebook = edit.codebook
        self.edits.append(edit)
        return changed

    def _with_unread(self, edit: Edit) -> dict[Key, Annotation]:
        """A new code is unread in every document that has its label, until that is labelled again."""
        changed = dict(edit.annotations)
        if edit.undoes:
            return changed
        is_reading = edit.what.startswith(LABEL)
        new = [tag for tag in edit.names or () if tag not in self.names]
        if new and any(each.what.startswith(NEW_CODE) for each in (self.edits if is_reading else [edit])):
            labelled = ((key, each) for key, each in self.annotations.items() if each.has_users_label)
            return {
                key: replace(each, unread=label_for([*codes_in(each.unread), *new])) for key, each in labelled
            } | changed
        if is_reading:
            return changed
        for key, annotation in changed.items():
            if edit.what and (before := self.annotation(key)).unread and before.label == annotation.label:
                changed[key] = replace(annotation, unread=annotation.unread or before.unread)
        return changed

    def annotation(self, key: Key) -> Annotation:
        return self.annotations.get(key, BLANK)

    @property
    def is_empty(self) -> bool:
        return not (self.annotations or self.names or self.codebook)

    @property
    def n_labels(self) -> int:
        """That a person gave."""
        return sum(annotation.has_users_label for annotation in self.annotations.values())

    def undoing(self) -> Edit | None:
        """The edit that would undo the last one that stands."""
        if not self._done:
            return None
        edit, annotations, names, codebook = self._done[-1]
        undo = Edit(edit.what, annotations, None if edit.names is None else names, undoes=edit.id)
        return undo if edit.codebook is None else replace(undo, codebook=codebook)

    def redoing(self) -> Edit | None:
        if not self._undone:
            return None
        edit = self._undone[-1]
        return Edit(edit.what, edit.annotations, edit.names, redoes=edit.id, codebook=edit.codebook)
