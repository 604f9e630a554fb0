"""The File menu: opening anything, saving the project, and never losing work on the way."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from ..engine.corpus.formats import cache
from ..engine.corpus.limits import size_text
from ..engine.corpus.settings import SAMPLE, Source
from ..engine.corpus.tables.grid import TABLE_SUFFIXES
from ..engine.storage.exports import export_counts
from ..engine.storage.project import SUFFIX
from . import dialogs
from .corpus.table_dialog import ask_for_source
from .preferences import Preferences
from .state.places import Place
from .state.predict import PredictState
from .state.projects import ProjectState
from .state.session import OPEN
from .widgets.basics import button
from .widgets.layouts import clear
from .widgets.messages import Notice

FILE_SUFFIXES = (*TABLE_SUFFIXES, "txt", "zip")  # of the corpora that are one file
Button = QMessageBox.StandardButton


class Files(QObject):
    recent_changed = Signal()

    def __init__(self, window: QWidget, project: ProjectState, predict: PredictState, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._project, self._predict, self._preferences = window, project, predict, preferences
        self._session, self._jobs = predict.session, predict.jobs
        self._abandoned = project.abandoned()
        self.banner = Notice(closable=True)  # offers to recover work, or to find a corpus
        self._said = ""
        project.changed.connect(self._project_changed)
        self._jobs.changed.connect(self._show_banner)
        self._session.opened.connect(self._remember_corpus)
        self._show_banner()

    def open(self, name: str) -> None:
        """A folder, table, zip, document, project or model, or the sample."""
        path = Path(name)
        if name == SAMPLE:
            self._open_source(Source(SAMPLE))
        elif path.suffix.lower() == ".loglog":
            self._predict.open(path)
            self._session.jump.emit(Place("predict"))
        elif path.suffix.lower() == f".{SUFFIX}":
            self.after_saving(partial(self._project.open, path))
        else:
            ask_for_source(self._window, self._jobs, path, self._open_source)

    def _open_source(self, source: Source) -> None:
        self.after_saving(partial(self._session.open, source))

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
        return dataset.corpus.name if dataset else Path(source.path).name if source else ""

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._project.path:
            self._project.save(self._project.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        kinds = {SUFFIX: "LogLog project"}
        dialogs.choose_target(
            self._window, "Save the project", self.name, kinds, lambda path: self._project.save(path, then)
        )

    def after_saving(self, then: Callable[[], object]) -> None:
        """Go on at once, or after asking what to do with unsaved work."""
        if not self._project.unsaved:
            then()
            return
        buttons = Button.Save | Button.Discard | Button.Cancel
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, "Unsaved work", f"Save your work on “{self.name}” first?", buttons, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText("A project keeps the settings, pinned words, comparisons and models.")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(Button.Save).setText("Save")
        box.button(Button.Discard).setText("Don't save")
        box.button(Button.Save).clicked.connect(lambda: self.save(then))
        box.button(Button.Discard).clicked.connect(lambda: then())
        box.open()

    def export_counts(self) -> None:
        if dataset := self._session.dataset:

            def write(path: Path) -> None:
                self._jobs.save(path, lambda job: export_counts(dataset, path, job))

            dialogs.choose_target(
                self._window, "Export the counts", f"{self.name} counts", {"zip": "Zipped Matrix Market"}, write
            )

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

    def _project_changed(self) -> None:
        if self._project.path:
            self._remember(str(self._project.path.resolve()))
        self._show_banner()

    def _show_banner(self) -> None:
        actions: dict[str, Callable[[], object]] = {}
        message = self._project.amiss
        if self._session.source and not self._session.loaded and not self._jobs.running(OPEN):
            message = message or "The project's corpus has not been read."
            actions = {"Try again": self._project.find_corpus}
        if message:
            actions["Find the corpus…"] = self._find_corpus
        elif self._abandoned:
            message = "LogLog did not close properly last time, and some unsaved work was kept."
            actions = {"Recover it": partial(self.after_saving, self._recover), "Discard it": self._discard}
        if message != self._said:
            self._said = message
            clear(self.banner.extras)
            for text, action in actions.items():
                self.banner.extras.addWidget(button(text, action, "link"))
            self.banner.say([message])

    def _find_corpus(self) -> None:
        source = self._session.source
        is_table = source and source.reading.text_column and not source.reading.labels
        if source and (is_table or Path(source.path).suffix.lower()[1:] in FILE_SUFFIXES):
            dialogs.choose_file(
                self._window, "Find the corpus", f"Such files (*{Path(source.path).suffix})", self._project.find_corpus
            )
        else:
            dialogs.choose_folder(self._window, "Find the corpus", self._project.find_corpus)

    def _recover(self) -> None:
        if path := self._abandoned:
            self._abandoned = None
            self._project.open(path, recovering=True)

    def _discard(self) -> None:
        if self._abandoned:
            self._project.discard(self._abandoned)
        self._abandoned = self._project.abandoned()
        self._show_banner()
