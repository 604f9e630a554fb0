"""The open corpus with its settings, and the way that pages ask for a jump."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from ...engine.corpus.settings import Source
from ...engine.features.dataset import Dataset
from ...engine.io.project import absolute
from ...engine.text.settings import TextSettings
from ...engine.views.summary import Summary
from ...engine.workflow.load import Loaded, load
from ..jobs import Job, JobRunner

T = TypeVar("T")
OPEN = "open"
ON_DATASET = "dataset/"  # jobs whose keys start so mean nothing once the dataset has changed
ON_RESULTS = "results/"  # and these, once other work is opened
Choices = tuple[Source, TextSettings]
Confirm = Callable[[Callable[[], object]], object]  # makes the call that it is given, if the user agrees


class Session(QObject):
    opening = Signal()
    opened = Signal()  # other work altogether; `dataset_changed` follows
    dataset_changed = Signal()
    edited = Signal()  # something that a project file would hold
    jump = Signal(object)  # to a Place
    leaving = Signal()  # what is on show is about to change, and Back should return to it

    def __init__(self, jobs: JobRunner, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.source: Source | None = None  # known even while a project's corpus is missing
        self.text = TextSettings()
        self.loaded: Loaded | None = None
        self.draft: Callable[[], Choices | None] = lambda: None  # as the Corpus page shows them, if it has edits
        self._reworking: Choices | None = None  # what the last OPEN job was for, unless it was for other work

    @property
    def unapplied(self) -> Choices | None:
        """Settings that the user has chosen, and that are not yet in force."""
        applying = self._reworking if self.jobs.running(OPEN) else None
        return self.draft() or (applying if applying != (self.source, self.text) else None)

    @property
    def dataset(self) -> Dataset | None:
        return self.loaded.dataset if self.loaded else None

    @property
    def summary(self) -> Summary | None:
        return self.loaded.summary if self.loaded else None

    def series_of(self, classes: Sequence[str], label: int) -> int:
        """The colour of a model's class: the one it has in the corpus, if the model is of this corpus."""
        own = self.dataset.corpus.targets.classes if self.dataset else ()
        return own.index(classes[label]) if set(classes) <= set(own) else label

    def begin(self, source: Source, text: TextSettings, loaded: Loaded | None) -> None:
        """Put away the work that is open."""
        self.jobs.cancel(ON_DATASET, ON_RESULTS)
        self.source, self.text, self.loaded = source, text, loaded
        self.opened.emit()
        self.dataset_changed.emit()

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
        self.open_other(
            lambda job: load(absolute(source), text, job),
            lambda loaded: self.begin(loaded.source, text, loaded),
            confirm,
            "Opening the corpus",
        )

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
        self._reworking = wanted, settings

        def done(loaded: Loaded) -> None:
            changed = (loaded.source, settings) != (self.source, self.text)
            self.jobs.cancel(ON_DATASET)
            self.source, self.text, self.loaded = loaded.source, settings, loaded
            self.dataset_changed.emit()
            if changed:
                self.edited.emit()
            if then:
                then()

        self.jobs.run(
            OPEN,
            lambda job: load(absolute(wanted), settings, job, earlier, afresh),
            done,
            "Reading the corpus",
            refused,
        )
