"""The File menu: opening anything, and saving the project."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from ..app.places import Place
from ..app.projects import PROJECT_SUFFIX
from ..app.saves import Output
from ..app.unsaved import Exit
from ..app.workspace import Workspace
from ..engine.corpus.settings import SAMPLE, Source
from ..engine.evaluation.command import command_for, command_on_project, needs_project
from ..engine.workflow.export import COUNTS_FORMATS, export_counts
from ..engine.workflow.saved_projects import at_present_place
from . import dialogs
from .banners import Banner
from .corpus.table_dialog import ask_for_source
from .earlier_dialog import show_earlier
from .leaving import Leaving
from .packing import open_pack, save_pack
from .preferences import Preferences


class Files(QObject):
    recent_changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self._preferences = preferences
        self._jobs = workspace.jobs
        self._session = workspace.session
        self._project = workspace.project
        self.leaving = Leaving(window, workspace, self.save)
        self.banner = Banner(workspace, self._recover)
        self._project.changed.connect(self._remember_project)
        self._session.opened.connect(self._remember_corpus)

    def open(self, name: str | Path) -> None:
        """A folder, table, zip, document, project, pack or model, or the sample."""
        path = Path(name)
        if name == SAMPLE:
            self._open_source(Source(SAMPLE))
        elif path.suffix.lower() == ".loglog":
            self._workspace.predict.open(path)
            self._session.jump.emit(Place("results", path))
        elif path.suffix.lower() == f".{PROJECT_SUFFIX}":
            self._open_project(path)
        else:
            open_pack(self._window, self._jobs, path, self._open_project, otherwise=partial(self._open_corpus, path))

    def _open_project(self, path: Path) -> None:
        self.leaving.open(Exit.TO_PROJECT, partial(self._project.open, path))

    def _open_corpus(self, path: Path) -> None:
        ask_for_source(self._window, self._jobs, path, self._open_source, journals=self._session.journals)

    def _open_source(self, source: Source) -> None:
        self.leaving.open(Exit.TO_CORPUS, partial(self._session.open, source))

    def _recover(self, autosave: Path) -> None:
        self.leaving.open(Exit.TO_PROJECT, partial(self._project.open, autosave, recovering=True))

    def choose_folder(self) -> None:
        dialogs.choose_folder(self._window, "Open a folder of documents", self.open)

    def choose_table(self) -> None:
        dialogs.choose_file(self._window, "Open a table or other file", dialogs.CORPORA, self.open)

    def choose_more(self) -> None:
        """Of the kind that the corpus is. A later search is one file, wherever the others lie."""
        add, dataset = self._workspace.shares.add_documents, self._session.dataset
        if dataset and len(dataset.corpus.documents.entries):
            dialogs.choose_file(self._window, "Add another search's references", dialogs.CORPORA, add)
        elif dataset and dataset.corpus.documents.table_columns:
            dialogs.choose_file(self._window, "Add a table's rows to the corpus", dialogs.CORPORA, add)
        else:
            dialogs.choose_folder(self._window, "Add a folder's documents to the corpus", add)

    def choose_project(self) -> None:
        kinds = dialogs.name_filter("LogLog projects, packs and models", (PROJECT_SUFFIX, "zip", "loglog"))
        dialogs.choose_file(self._window, "Open a project or model", kinds, self.open)

    def save(self, started: Callable[[], object] = lambda: None) -> None:
        if self._project.path:
            self._jobs.saves.start(self._project.output(self._workspace.name), self._project.path)
            started()
        else:
            self.save_as(started)

    def save_as(self, started: Callable[[], object] = lambda: None) -> None:
        dialogs.save(self._window, self._jobs, self._project.output(self._workspace.name), started)

    def _once_saved(self, then: Callable[[Path], object]) -> None:
        """For what is made from the project's file."""
        project = self._project
        saving = project.output(self._workspace.name)

        def written(path: Path) -> None:
            saving.written(path)
            then(path)

        if project.path is None:
            dialogs.save(self._window, self._jobs, replace(saving, title="First, save the project", written=written))
        elif project.unsaved or project.has_unsaved_labels or not project.path.exists():
            self._jobs.saves.start(replace(saving, written=written), project.path)
        else:
            then(project.path)

    def pack(self) -> None:
        self._once_saved(partial(save_pack, self._window, self._jobs))

    def copy_command(self) -> None:
        if (run := self._workspace.models.run) is None or self._session.source is None:
            return

        def copy(command: str) -> None:
            QApplication.clipboard().setText(command)
            self._jobs.notice.emit("Copied the command that repeats this run")

        if needs_project(run):
            self._once_saved(lambda path: copy(command_on_project(run, str(path.absolute()))))
        else:
            copy(command_for(replace(run, source=at_present_place(run, self._session.source))))

    def show_earlier(self) -> None:
        show_earlier(self._window, self._workspace.earlier)

    def export_counts(self) -> None:
        self._workspace.labels.publish()
        if dataset := self._session.dataset:
            output = Output(
                "Export the counts", f"{self._workspace.name} counts", COUNTS_FORMATS, partial(export_counts, dataset)
            )
            dialogs.save(self._window, self._jobs, output)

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
