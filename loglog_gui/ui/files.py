"""The File menu: opening anything, and saving the project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ..engine.corpus.formats import cache
from ..engine.corpus.limits import size_text
from ..engine.corpus.settings import SAMPLE, Source
from ..engine.io.inputs import InUse, paths_of
from ..engine.io.project import SUFFIX
from ..engine.workflow.export import COUNTS_FORMATS, export_counts
from . import dialogs
from .banners import FILE_SUFFIXES, Banner
from .corpus.table_dialog import ask_for_source
from .leaving import Leaving
from .preferences import Preferences
from .saves import Output
from .state.places import Place
from .state.predict import PredictState
from .state.projects import ProjectState
from .state.unsaved import Exit, Unsaved
from .state.words import WordsState


class Files(QObject):
    recent_changed = Signal()

    def __init__(
        self, window: QWidget, project: ProjectState, words: WordsState, predict: PredictState, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window, self._project, self._predict, self._preferences = window, project, predict, preferences
        self._session, self._jobs, self._words = predict.session, predict.jobs, words
        self.unsaved = Unsaved(project, words, predict)
        self.leaving = Leaving(window, self.unsaved, project, predict, self.save)
        self.banner = Banner(self._session, project, self._recover)
        self.in_use = InUse(self._inputs)
        project.changed.connect(self._remember_project)
        self._session.opened.connect(self._remember_corpus)

    def _inputs(self) -> list[Path]:
        """Called by the thread of any save."""
        batch = self._predict.batch
        sources = filter(None, [self._session.source, batch.source if batch else None])
        paths = [path for source in sources for path in paths_of(source)]
        return [*paths, *list(self._predict.files), *filter(None, [self._words.second_corpus])]

    def open(self, name: str) -> None:
        """A folder, table, zip, document, project or model, or the sample."""
        path = Path(name)
        if name == SAMPLE:
            self._open_source(Source(SAMPLE))
        elif path.suffix.lower() == ".loglog":
            self._predict.open(path)
            self._session.jump.emit(Place("predict"))
        elif path.suffix.lower() == f".{SUFFIX}":
            self.leaving.open(Exit.TO_PROJECT, partial(self._project.open, path))
        else:
            ask_for_source(self._window, self._jobs, path, self._open_source)

    def _open_source(self, source: Source) -> None:
        self.leaving.open(Exit.TO_CORPUS, partial(self._session.open, source))

    def _recover(self, autosave: Path) -> None:
        self.leaving.open(Exit.TO_PROJECT, partial(self._project.open, autosave, recovering=True))

    def _open_path(self, path: Path) -> None:
        self.open(str(path))

    def choose_folder(self) -> None:
        dialogs.choose_folder(self._window, "Open a folder of documents", self._open_path)

    def choose_table(self) -> None:
        kinds = dialogs.name_filter("Tables and zips", FILE_SUFFIXES)
        dialogs.choose_file(self._window, "Open a table or a zip", kinds, self._open_path)

    def choose_project(self) -> None:
        kinds = dialogs.name_filter("LogLog projects and models", (SUFFIX, "loglog"))
        dialogs.choose_file(self._window, "Open a project or model", kinds, self._open_path)

    @property
    def name(self) -> str:
        dataset, source = self._session.dataset, self._session.source
        return dataset.corpus.documents.name if dataset else Path(source.path).name if source else ""

    def save(self, started: Callable[[], object] = lambda: None) -> None:
        if self._project.path:
            self._jobs.saves.start(self._project.output(self.name), self._project.path)
            started()
        else:
            self.save_as(started)

    def save_as(self, started: Callable[[], object] = lambda: None) -> None:
        dialogs.save(self._window, self._jobs, self._project.output(self.name), started)

    def export_counts(self) -> None:
        if dataset := self._session.dataset:
            output = Output("Export the counts", f"{self.name} counts", COUNTS_FORMATS, partial(export_counts, dataset))
            dialogs.save(self._window, self._jobs, output)

    def clear_cache(self) -> None:
        self._jobs.run(
            "cache",
            lambda job: cache.trim(0),
            lambda freed: self._jobs.notice.emit(f"Cleared {size_text(freed)} of cached text"),
        )

    def _remember(self, path: str) -> None:
        if path not in (SAMPLE, *self._preferences.recent[:1]):
            self._preferences.add_recent(path)
            self.recent_changed.emit()

    def _remember_corpus(self) -> None:
        if self._session.loaded:
            self._remember(self._session.loaded.source.path)

    def _remember_project(self) -> None:
        if self._project.path:
            self._remember(str(self._project.path.resolve()))
