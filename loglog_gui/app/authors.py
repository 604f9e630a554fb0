"""The authorship on show, which is worked out only while it is looked at."""

from dataclasses import replace
from pathlib import Path

from ..engine.analyses.authorship.authorship import Authorship
from ..engine.analyses.authorship.use_case import AuthorshipSettings, authorship_warnings, find_authors, passage_text
from ..engine.base.progress import Progress
from ..engine.corpus.settings import Source
from ..engine.features.dataset import Dataset
from ..engine.text.excerpt import Marked
from ..engine.workflow.load import import_warnings, load_second_dataset
from .derived import Derived, Wanted
from .session import Change, Session

TITLE = "Comparing the authors"


class AuthorsState:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.jobs = jobs = session.jobs
        self.settings = AuthorshipSettings()
        self.unknown: Source | None = None  # otherwise the corpus's unlabelled documents
        self.wanted = wanted = Wanted()
        self._others = Derived[Dataset](jobs, "authors/unknown", wanted, TITLE, keeps_refusal=True)
        self.found = Derived[Authorship](jobs, "authors/compare", wanted, TITLE, keeps_refusal=True)
        self.passage = Derived[Marked](jobs, "authors/passage")
        self._others.arrived.connect(self._others_arrived)
        session.opened.connect(self._forget)
        session.on(Change.ANY, self.found.clear)
        session.on(Change.ANY, self._follow)

    @property
    def unknown_path(self) -> Path | None:
        return Path(self.unknown.path) if self.unknown else None

    @property
    def running(self) -> bool:
        return self._others.running or self.found.running

    @property
    def warnings(self) -> list[str]:
        if (found := self.found.value) is None:
            return []
        _, others, _ = self.found.of
        return [*authorship_warnings(found), *(import_warnings(others.corpus) if others else [])]

    def _forget(self) -> None:
        self.unknown = None

    def choose(self, settings: AuthorshipSettings) -> None:
        self.settings = settings
        self._follow()

    def set_unknown(self, source: Source | None) -> None:
        self.unknown = source
        self._others.clear()
        self._follow()

    def work_out(self) -> None:
        """Whatever the user has cancelled."""
        self._others.start()
        self.found.start()

    def read_passage(self, text: int, passage: int) -> None:
        self.passage.ask(passage_text, self.found.value, text, passage)

    def _follow(self) -> None:
        if (loaded := self.session.loaded) is None:
            self._others.clear()
            return

        def count(unknown: Source, text: object, job: Progress) -> Dataset:
            has_own = unknown != Source(unknown.path)
            first = replace(loaded.source, reading=unknown.reading) if has_own else loaded.source
            return load_second_dataset(unknown.path, first, loaded.dataset, job)

        self._others.follow(count, self.unknown, loaded.dataset.settings)
        if self.unknown is None or self._others.is_current:
            self.found.follow(find_authors, loaded.dataset, self._others.value, self.settings)

    def _others_arrived(self) -> None:
        if self._others.refusal:  # the texts are at fault, and what was on show stands
            self.jobs.problem.emit(self._others.refusal)
            self.unknown = None
        self._follow()
