"""The codes ticked for the document on show, until they are confirmed as its label."""

from collections.abc import Collection, Iterable

from ..engine.base.values import key_of
from ..engine.tasks.names import codes_in
from .labels import LabelsState
from .signals import Signal


class Ticks:
    """They begin as the codes that a person has given it. A model's could arrive just as a key is pressed."""

    def __init__(self, labels: LabelsState) -> None:
        self.changed = Signal[[]]()
        self.codes: frozenset[str] = frozenset()
        self._labels = labels
        self._snapshot = labels.snapshot
        self._row: int | None = None
        labels.changed.connect(self._follow_names)

    def follow(self, row: int | None) -> None:
        if row != self._row:
            self._row = row
            self._begin()

    def restart(self, edited: Collection[int]) -> None:
        if self._row in edited:
            self._begin()

    def _begin(self) -> None:
        snapshot = self._labels.snapshot
        self.codes = frozenset(snapshot.shared_codes([self._row]) if snapshot and self._row is not None else ())

    def _follow_names(self) -> None:
        before = self._snapshot
        snapshot = self._snapshot = self._labels.snapshot
        if not (before and snapshot and before.corpus is snapshot.corpus):
            self.follow(None)
        elif snapshot.names != before.names and self._row is not None:
            # Undo can bring back a code that the document's label has, or part two that were merged.
            was_as_given = before.is_known[self._row] and self.codes == set(codes_in(before.label(self._row)))
            self.codes = frozenset(snapshot.present_name(code, before) for code in self.codes) - {""}
            if was_as_given:
                self._begin()

    def set(self, codes: Iterable[str]) -> None:
        self.codes = frozenset(codes)
        self.changed.emit()

    def toggle(self, typed: str) -> None:
        """A name that no code has makes a new one."""
        if not self._code_named(typed):
            self._labels.add_class(typed)
        if (code := self._code_named(typed)) and self._row is not None:
            self.set(self.codes ^ {code})

    def _code_named(self, typed: str) -> str:
        codes = self._labels.snapshot.outputs if self._labels.snapshot else ()
        return next((code for code in codes if key_of(code) == key_of(typed)), "")
