"""The authorship on show, which is worked out only while it is looked at."""

from dataclasses import replace
from pathlib import Path

from ..engine.corpus.settings import Source
from ..engine.features.dataset import Dataset
from ..engine.models.authorship import Authorship
from ..engine.workflow.authorship import AuthorshipSettings, authorship_warnings, find_authors
from ..engine.workflow.load import import_warnings, load_second_dataset
from .jobs import Job
from .session import ON_DATASET, Session
from .signals import Signal

AUTHORS = ON_DATASET + "authors"


class AuthorsState:
    def __init__(self, session: Session) -> None:
        self.changed = Signal[[]]()
        self.session = session
        self.jobs = session.jobs
        self.settings = AuthorshipSettings()
        self.unknown: Source | None = None  # otherwise the corpus's unlabelled documents
        self.found: Authorship | None = None
        self.warnings: list[str] = []
        self.refusal = ""
        self._others: Dataset | None = None  # the unknown texts, as last counted
        self._is_active = False
        session.opened.connect(self._forget)
        session.dataset_changed.connect(self._outdate)

    @property
    def unknown_path(self) -> Path | None:
        return Path(self.unknown.path) if self.unknown else None

    def _forget(self) -> None:
        self.unknown = self._others = None

    def _outdate(self) -> None:
        self.found = None
        self.refusal = ""
        self.work_out()

    def set_active(self, is_active: bool) -> None:
        self._is_active = is_active
        if not (self.found or self.jobs.running(AUTHORS)):
            self.work_out()

    def choose(self, settings: AuthorshipSettings) -> None:
        if settings != self.settings:
            self.settings = settings
            self.work_out()

    def set_unknown(self, source: Source | None) -> None:
        self.unknown = source
        self._others = None
        self.work_out()

    def work_out(self) -> None:
        if self._is_active and (loaded := self.session.loaded):
            dataset, settings, unknown = loaded.dataset, self.settings, self.unknown
            counted = self._others if self._others and self._others.settings == dataset.settings else None

            def work(job: Job) -> tuple[Dataset | None, Authorship, list[str]]:
                others = counted
                if unknown and not others:
                    has_own = unknown != Source(unknown.path)
                    first = replace(loaded.source, reading=unknown.reading) if has_own else loaded.source
                    others = load_second_dataset(unknown.path, first, dataset, job.part(0, 0.6))
                found = find_authors(dataset, others, settings, job.part(0.6, 1))
                return others, found, [*authorship_warnings(found), *(import_warnings(others.corpus) if others else [])]

            def done(result: tuple[Dataset | None, Authorship, list[str]]) -> None:
                self._others, self.found, self.warnings = result
                self.refusal = ""
                self.changed.emit()

            self.jobs.run(AUTHORS, work, done, "Comparing the authors", self._refused)
        self.changed.emit()

    def _refused(self, message: str) -> None:
        if self.unknown and not self._others:  # the texts are at fault, and what was on show stands
            self.jobs.problem.emit(message)
            self.set_unknown(None)
            return
        self.found = None
        self.refusal = message
        self.changed.emit()
