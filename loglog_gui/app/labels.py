"""The labels of the open corpus: every edit is on disk before it takes effect."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..engine.analyses.active_learning.tables import unmatched_table
from ..engine.analyses.codebook.reading import read_codebook
from ..engine.base.errors import LogLogError
from ..engine.base.progress import Progress
from ..engine.base.table import Table
from ..engine.base.values import key_of
from ..engine.base.wording import counted
from ..engine.labels.annotations import Annotation, Strategy
from ..engine.labels.log import Edit
from ..engine.labels.overlay import labelled_corpus
from ..engine.labels.snapshot import LabelSnapshot
from ..engine.labels.store import LabelStore
from ..engine.tasks.codebook import Codebook
from .session import ON_RESULTS, OPEN, Change, Session
from .signals import Signal

Then = Callable[[], object]
EDITING = ON_RESULTS + "edit labels"
READING_CODEBOOK = "codebook/read"
MOST_AT_ONCE = 200  # documents in an edit that the main thread makes itself
MOST_COPIED_AT_ONCE = 2000  # marks that it copies into a new journal
RESTORED = (
    "LogLog's own copy of your labels was changed or removed while you worked. "
    "It has been written again, with every label that you see here."
)


class LabelsState:
    def __init__(self, session: Session) -> None:
        self.changed = Signal[[]]()  # the snapshot, or whether it can be edited
        self.edited = Signal[[Edit]]()  # follows `changed`
        self.session = session
        self._jobs = session.jobs
        self._is_held = False
        self._taken: LabelStore | None = None
        self._published: LabelSnapshot | None = None
        self.coder = ""  # whose name new labels carry
        session.on(Change.ANY, self._take_store)

    def _take_store(self) -> None:
        if self._taken is not self.store:
            self._taken = self.store
            self._published = self.snapshot
            self.changed.emit()

    @property
    def store(self) -> LabelStore | None:
        return self.session.loaded.store if self.session.loaded else None

    @property
    def snapshot(self) -> LabelSnapshot | None:
        return self.store.snapshot if self.store else None

    @property
    def can_edit(self) -> bool:
        """Not while a worker is reading the log or adding to it."""
        return self.store is not None and not self._jobs.running(OPEN, EDITING)

    def annotation(self, row: int) -> Annotation:
        return self.store.annotation(row) if self.store else Annotation()

    def unmatched(self) -> Table | None:
        """The labels whose documents are not in the corpus, if there are any."""
        lost = self.store.unmatched if self.store else {}
        return unmatched_table(self.store.snapshot, lost) if self.store and lost else None

    def hold(self, is_held: bool) -> None:
        """While labels come every few seconds, the other pages are not made to start afresh after each."""
        self._is_held = is_held
        if not is_held:
            self.publish()

    def publish(self) -> None:
        """Bring the dataset that the other pages use up to date with the labels."""
        loaded = self.session.loaded
        if loaded is None or self._published is loaded.store.snapshot or self._jobs.running(EDITING):
            return
        self._published = loaded.store.snapshot
        corpus = labelled_corpus(loaded.store.snapshot)
        if corpus.fingerprint != loaded.dataset.corpus.fingerprint:
            self.session.relabel(replace(loaded.dataset, corpus=corpus))

    def make(
        self,
        draw_up: Callable[[LabelStore], Edit | None],
        size: int = 1,
        then: Then | None = None,
        settled: Sequence[str] = (),
    ) -> None:
        """`size` is about how many documents it concerns. `settled` are the other lines that it answers for."""
        if (store := self.store) is None or not self.can_edit:
            self._jobs.problem.emit("Labels cannot be changed just now. Wait until the corpus is ready.")
            return
        journal = self.session.journal
        source = self.session.source
        assert source

        def work(_: Progress) -> Edit | None:
            if (edit := draw_up(store)) or settled:
                journal.write(source, edit, settled)
            if edit:
                store.apply(edit)
            return edit

        def done(edit: Edit | None) -> None:
            if journal.was_restored:
                journal.was_restored = False
                self._jobs.problem.emit(RESTORED)
            self.changed.emit()
            if edit:
                self.edited.emit(edit)
            if not self._is_held:
                self.publish()
            if then:
                then()

        def refused(message: str) -> None:
            self._jobs.problem.emit(message)
            self.changed.emit()

        if size > MOST_AT_ONCE or journal.backlog > MOST_COPIED_AT_ONCE:
            self._jobs.run(EDITING, work, done, refused=refused)  # with no title, since it cannot be cancelled
            self.changed.emit()
            return
        try:
            edit = work(Progress())
        except LogLogError as refusal:
            refused(str(refusal))
        else:
            done(edit)

    def give(self, labels: Mapping[int, str], chosen: Strategy = Strategy.BY_HAND, sought: str = "") -> None:
        """A class's name for each row. A new name makes a class, and an empty one takes the label away."""
        if labels:
            self.make(lambda store: store.giving(labels, chosen, sought, self.coder), len(labels))

    def decide(self, row: int, name: str, chosen: Strategy, sought: str, maybe: bool, reason: str) -> None:
        """One label, as a maybe or with a reason for exclusion."""
        self.make(lambda store: store.qualified(store.giving({row: name}, chosen, sought, self.coder), maybe, reason))

    def accept(self, labels: Mapping[int, str]) -> None:
        """A model's suggestions, unread. They are exported as its own, and never train or score anything."""
        if labels:
            self.make(lambda store: store.accepting(labels), len(labels))

    def draft(self, labels: Callable[[], Mapping[int, str]], then: Then) -> None:
        """Themes as the model's labels. `labels` may be called on a worker."""
        self.make(lambda store: store.drafting(labels()), len(self.snapshot or ()), then)

    def skip(self, rows: Sequence[int]) -> None:
        self.make(lambda store: store.skipping(rows), len(rows))

    def bring_back_skipped(self) -> None:
        self.make(LabelStore.unskipping, int(self.snapshot.is_skipped.sum()) if self.snapshot else 0)

    def note(self, row: int, note: str) -> None:
        if note.strip() != self.annotation(row).note:
            self.make(lambda store: store.noting(row, note))

    def add_class(self, name: str) -> None:
        self.make(lambda store: store.adding_class(name), then=self._warn_of_late_code)

    def define(self, codebook: Codebook, then: Then = lambda: None) -> None:
        """In place of the codebook so far. New names make classes."""
        before = self.snapshot

        def done() -> None:
            if before and self.snapshot and len(self.snapshot.outputs) > len(before.outputs):
                self._warn_of_late_code()
            then()

        self.make(lambda store: store.defining(codebook), then=done)

    def read_codebook(self, path: Path, then: Callable[[Codebook], object], refused: Callable[[str], object]) -> None:
        self._jobs.run(READING_CODEBOOK, partial(read_codebook, path), then, "Reading the codebook", refused)

    def _warn_of_late_code(self) -> None:
        if (
            (snapshot := self.snapshot)
            and (done := int(snapshot.is_known.sum()))
            and (notice := snapshot.task.words.added_late)
        ):
            self._jobs.notice.emit(notice.format(counted(done, "document")))

    def toggle_code(self, rows: Sequence[int], code: str) -> None:
        """Off, if a person has given it to every one of them; otherwise on. A model's codes are not kept."""
        if rows and self.snapshot and key_of(code) not in map(key_of, self.snapshot.outputs):
            self.add_class(code)  # so that the other documents are known not to have been read for it
        if rows:
            self.make(lambda store: store.toggling(rows, code, self.coder), len(rows))

    def rename_class(self, old: str, new: str) -> None:
        """To another class's name, this merges the two."""
        if new != old:
            self.make(lambda store: store.renaming(old, new))

    def remove_class(self, name: str) -> None:
        self.make(lambda store: store.removing_class(name))

    def start_afresh(self, then: Then | None = None) -> None:
        """Back to the file's labels. Like any edit, it can be undone."""
        self.make(LabelStore.clearing, len(self.session.log.annotations), then)

    @property
    def to_undo(self) -> Edit | None:
        return self.session.log.undoing() if self.can_edit else None

    @property
    def to_redo(self) -> Edit | None:
        return self.session.log.redoing() if self.can_edit else None

    def undo(self) -> None:
        self._replay(self.to_undo, "Undid")

    def redo(self) -> None:
        self._replay(self.to_redo, "Redid")

    def _replay(self, edit: Edit | None, verb: str) -> None:
        if edit:
            self.make(
                lambda store: edit, len(edit.annotations), partial(self._jobs.notice.emit, f"{verb}: {edit.what}")
            )
