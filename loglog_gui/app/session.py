"""The open corpus with its settings, and the way that pages ask for a jump."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Flag, auto
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ..engine.analyses.summary import Summary
from ..engine.base.errors import LogLogError
from ..engine.corpus.report import Fix
from ..engine.corpus.settings import ShapeSettings, Source
from ..engine.encoders.encoding import Encoded
from ..engine.features.dataset import Dataset
from ..engine.files.journal import Base, JournalWriter, short_digest
from ..engine.files.lines_of_work import Resumed, Saved, resume
from ..engine.files.source_paths import absolute
from ..engine.labels.log import LabelLog
from ..engine.runtime.cluster import Cluster
from ..engine.text.settings import TextSettings
from ..engine.workflow.load import Loaded, load, with_fix
from ..engine.workflow.tables import as_last_labelled
from .host import FileLock
from .jobs import Job, JobRunner
from .places import Place
from .signals import Signal

T = TypeVar("T")
LOCKS = 4
OPEN = "open"
ENCODE = "results/encode"
ON_DATASET = "dataset/"  # jobs whose keys start so mean nothing once the dataset has changed
ON_RESULTS = "results/"  # and these, once other work is opened
ON_DOCUMENTS = ON_RESULTS + "documents/"  # these outlast a label edit; their owner cancels them at `Change.CORPUS`
Choices = tuple[Source, TextSettings]
Confirm = Callable[[Callable[[], object]], object]  # makes the call that it is given, if the user agrees


class Change(Flag):
    """What is new in the dataset. Either of the first two stands for all that follows it."""

    DOCUMENTS = auto()
    TEXT = auto()  # the text settings
    LABELS = auto()  # or the groups, or the split
    ENCODER = auto()
    CORPUS = DOCUMENTS | TEXT  # after these the user's place is lost, since a row or a word may be another
    ANY = CORPUS | LABELS | ENCODER


def _change_between(before: Dataset | None, after: Dataset) -> Change:
    """By the first stage that the loader could not take over."""
    if before is None or before.corpus.documents is not after.corpus.documents:
        return Change.DOCUMENTS
    if before.settings != after.settings or before.counts is not after.counts:
        return Change.TEXT
    return Change.LABELS if before.encoded is after.encoded else Change.LABELS | Change.ENCODER


class Keeper(Protocol):
    """A part whose `settings` are of a group that `Project` has a field for."""

    settings: Any

    def restore(self, settings: Any) -> None: ...


class Session:
    def __init__(self, jobs: JobRunner, journals: Path) -> None:
        self.opening = Signal[[]]()
        self.opened = Signal[[]]()  # other work altogether; `Change.DOCUMENTS` follows
        self._changed = Signal[[Change]]()
        self._changes = Counter[Change]()
        self.encoder_wanted = Signal[[str]]()  # the user should be asked for one, with this name filled in
        self.edited = Signal[[]]()  # something that a project file would hold
        self.jump = Signal[[Place]]()
        self.leaving = Signal[[]]()  # what is on show is about to change, and Back should return to it
        self.jobs = jobs
        self.keepers: list[Keeper] = []
        self.cluster: Cluster | None = None  # for trials, encoding and batches, while the user is connected to one
        self.source: Source | None = None  # known even while a project's corpus is missing
        self.text = TextSettings()
        self.loaded: Loaded | None = None
        self.journals = journals  # the folder
        self.resumed = Resumed(Saved(Base("")), LabelLog())  # the labels, and how they were found on opening
        self.journal = JournalWriter(journals, Base(""))
        self.is_copy = False  # of work that another window has open
        self._lock: FileLock | None = None
        self.draft_text = self.text  # as edited, whether or not applied
        self.draft_shape = ShapeSettings()
        self._text_is_valid = True  # otherwise `draft_text` is the last state that was
        self._reworking: Choices | None = None  # what the last OPEN job was for, unless it was for other work

    def keep(self, part: Keeper) -> None:
        """Its settings are saved with the project and restored from it. Other work begins with their defaults."""
        self.keepers.append(part)
        self.opened.connect(lambda: part.restore(type(part.settings)()))

    def on(self, what: Change, listener: Callable[[], object]) -> None:
        self._changed.connect(lambda change: listener() if change & what else None)

    def revision(self, what: Change = Change.CORPUS) -> int:
        """How many such changes there have been, counting one that is being announced."""
        return sum(times for change, times in self._changes.items() if change & what)

    def _announce(self, change: Change) -> None:
        self._changes[change] += 1
        self._changed.emit(change)

    @property
    def log(self) -> LabelLog:
        """Known even while a project's corpus is missing."""
        return self.resumed.log

    def _claim(self, place: str) -> None:
        """Each window on one piece of work holds one of its locks. They only tell a later window that it is one."""
        if self._lock:
            self._lock.release()
        with suppress(OSError):
            self.journals.mkdir(mode=0o700, parents=True, exist_ok=True)
        paths = (self.journals / f"{short_digest(place)}-{number}.lock" for number in range(LOCKS))
        free = [lock for lock in map(self.jobs.host.file_lock, paths) if lock.acquire()]
        for lock in free[1:]:
            lock.release()
        self._lock = free[0] if free else None
        self.is_copy = len(free) < LOCKS

    def saved_as(self, project: str, digest: str, saved_edits: int) -> None:
        assert self.source
        self._claim(project)
        with suppress(LogLogError):  # the labels are in the project, and the next one will say what is wrong
            self.journal.rebase(self.source, Base(self.source.path, project, digest), saved_edits)

    def put_away(self) -> None:
        if self.source:
            with suppress(LogLogError):  # the question on leaving has said that they are at risk
                self.journal.restore(self.source)
        if self._lock:
            self._lock.release()

    def edit_text(self, text: TextSettings, valid: bool = True) -> None:
        self.draft_text = text
        self._text_is_valid = valid

    def edit_shape(self, shape: ShapeSettings) -> None:
        self.draft_shape = shape

    @property
    def text_edited(self) -> bool:
        return self._text_is_valid and self.draft_text != self.text

    @property
    def shape_edited(self) -> bool:
        return self.source is not None and self.draft_shape != self.source.shape

    @property
    def draft(self) -> Choices | None:
        """The settings as edited, if they differ from those in force."""
        if self.loaded is None or not (self.text_edited or self.shape_edited):
            return None
        return replace(self.loaded.source, shape=self.draft_shape), self.draft_text

    def apply_draft(self) -> None:
        if draft := self.draft:
            self.rework(*draft)

    def answer(self, random_labels: str) -> None:
        """Whether the source's labels were drawn at random."""
        if self.source:
            self.rework(replace(self.source, shape=self.source.shape.replace(random_labels=random_labels)))

    def apply_fix(self, fix: Fix) -> None:
        """Along with any settings that have been edited."""
        try:
            if self.source:
                self.rework(*with_fix(fix, *(self.draft or (self.source, self.text))))
        except LogLogError as error:
            self.jobs.problem.emit(str(error))

    @property
    def unapplied(self) -> Choices | None:
        """Settings that the user has chosen, and that are not yet in force."""
        applying = self._reworking if self.jobs.running(OPEN) else None
        return self.draft or (applying if applying != (self.source, self.text) else None)

    @property
    def dataset(self) -> Dataset | None:
        return self.loaded.dataset if self.loaded else None

    @property
    def summary(self) -> Summary | None:
        return self.loaded.summary if self.loaded else None

    def series_of(self, classes: Sequence[str], label: int) -> int:
        """The colour of a model's class: the one it has in the corpus, if the model is of this corpus."""
        own = self.loaded.store.snapshot.outputs if self.loaded else ()
        return own.index(classes[label]) if set(classes) <= set(own) else label

    def begin(
        self, source: Source, text: TextSettings, loaded: Loaded | None, resumed: Resumed, saved_edits: int = 0
    ) -> None:
        """Put away the work that is open."""
        self.jobs.cancel(ON_DATASET, ON_RESULTS)
        self.put_away()
        self._claim(resumed.saved.base.place)
        self.source, self.text, self.loaded = source, text, loaded
        self.resumed = resumed
        self.journal = resumed.writer(self.journals, saved_edits, self.is_copy)
        self.edit_text(text)
        self.edit_shape(source.shape)
        self._changes[Change.DOCUMENTS] += 1
        self.opened.emit()
        self._changed.emit(Change.DOCUMENTS)

    def open_other(self, read: Callable[[Job], T], begin: Callable[[T], object], confirm: Confirm, title: str) -> None:
        """The work that is open stays open until the new is ready."""
        self._reworking = None
        self.opening.emit()
        self.jobs.run(OPEN, read, lambda ready: confirm(lambda: begin(ready)), title)

    def stop_opening_other(self) -> None:
        if self._reworking is None:
            self.jobs.cancel(OPEN)

    def open(self, source: Source, confirm: Confirm = lambda go_on: go_on()) -> None:
        text = TextSettings()

        def read(job: Job) -> tuple[Loaded, Resumed]:
            whole = absolute(source)
            resumed = resume(self.journals, Saved(Base(whole.path)), job.part(0, 0))
            if (as_labelled := as_last_labelled(whole, resumed, job)) != whole:
                with suppress(LogLogError):  # its folders may no longer fit the scale
                    return load(as_labelled, text, resumed.log, job), resumed
            return load(whole, text, resumed.log, job), resumed

        self.open_other(read, lambda ready: self.begin(ready[0].source, text, *ready), confirm, "Opening the corpus")

    def relabel(self, dataset: Dataset) -> None:
        """The same documents and counts with other labels. Results stay, and are marked as out of date."""
        assert self.loaded
        self.jobs.cancel(ON_DATASET)
        self.loaded = replace(self.loaded, dataset=dataset)
        self._announce(Change.LABELS)

    def use_encoded(self, encoded: Encoded | None) -> None:
        """The same documents and labels with other vectors."""
        if self.loaded and self.loaded.dataset.encoded is not encoded:
            self.loaded = replace(self.loaded, dataset=replace(self.loaded.dataset, encoded=encoded))
            self._announce(Change.ENCODER)

    def rework(
        self,
        source: Source | None = None,
        text: TextSettings | None = None,
        then: Callable[[], object] | None = None,
        refused: Callable[[str], object] | None = None,
        afresh: bool = False,
    ) -> None:
        """The same work under other settings. Results stay, and are marked as out of date.

        `afresh` reads the files again.
        """
        if (wanted := source or self.source) is None:
            return
        settings, earlier = text or self.text, self.loaded
        log = self.log
        self._reworking = wanted, settings
        self.draft_text = text or self.draft_text

        def done(loaded: Loaded) -> None:
            changed = (loaded.source, settings) != (self.source, self.text)
            change = _change_between(self.dataset, loaded.dataset)
            self.jobs.cancel(ON_DATASET)
            self.source, self.text, self.loaded = loaded.source, settings, loaded
            self.edit_shape(loaded.source.shape)
            self._announce(change)
            if changed:
                self.edited.emit()
            if then:
                then()

        self.jobs.run(
            OPEN,
            lambda job: load(absolute(wanted), settings, log, job, earlier, afresh),
            done,
            "Reading the corpus",
            refused,
        )
