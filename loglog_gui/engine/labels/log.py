"""The log of label edits. It only grows: an undo is one more edit, so any copy of the log can be replayed."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from .annotations import BLANK, Annotation, Key

# Annotations and the file's labels name a class by a tag, and this gives each tag its present name. So renaming
# touches no annotation, and two tags with one name are two classes that were merged.
Names = Mapping[str, str]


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


class _Done(NamedTuple):
    edit: Edit
    before: Mapping[Key, Annotation]
    names_before: Names


class LabelLog:
    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self.edits: list[Edit] = []
        self.annotations: dict[Key, Annotation] = {}  # only those that say something
        self.names: Names = {}
        self.turn = 0  # the latest, which annotations from another log may put beyond the number of edits
        self._done: list[_Done] = []
        self._undone: list[Edit] = []
        for edit in edits:
            self.apply(edit)

    def apply(self, edit: Edit) -> None:
        if edit.undoes:
            self._undone += [done.edit for done in self._done if done.edit.id == edit.undoes]
            self._done = [done for done in self._done if done.edit.id != edit.undoes]
        elif edit.what:
            self._undone = [each for each in self._undone if edit.redoes and each.id != edit.redoes]
            self._done.append(_Done(edit, {key: self.annotation(key) for key in edit.annotations}, self.names))
        self.turn += 1
        for key, annotation in edit.annotations.items():
            self.turn = max(self.turn, annotation.turn)
            if annotation == BLANK:
                self.annotations.pop(key, None)
            else:
                self.annotations[key] = annotation
        if edit.names is not None:
            self.names = edit.names
        self.edits.append(edit)

    def annotation(self, key: Key) -> Annotation:
        return self.annotations.get(key, BLANK)

    @property
    def n_labels(self) -> int:
        """That a person gave."""
        return sum(annotation.has_users_label for annotation in self.annotations.values())

    def undoing(self) -> Edit | None:
        """The edit that would undo the last one that stands."""
        if not self._done:
            return None
        edit, annotations, names = self._done[-1]
        return Edit(edit.what, annotations, None if edit.names is None else names, undoes=edit.id)

    def redoing(self) -> Edit | None:
        if not self._undone:
            return None
        edit = self._undone[-1]
        return Edit(edit.what, edit.annotations, edit.names, redoes=edit.id)
