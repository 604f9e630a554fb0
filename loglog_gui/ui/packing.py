"""Packing the project for a colleague, and opening a colleague's pack."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from ..app.saves import Output
from ..app.workspace import Workspace
from ..engine.base.progress import Progress
from ..engine.workflow.pack import PACK_FORMATS, is_pack, pack_project, unpack, unpacked_project
from . import dialogs


class Packing:
    def __init__(self, window: QWidget, workspace: Workspace, open_project: Callable[[Path], object]) -> None:
        self._window = window
        self._jobs = workspace.jobs
        self._open_project = open_project

    def pack(self, project: Path) -> None:
        warnings: list[str] = []

        def write(path: Path, progress: Progress) -> None:
            warnings[:] = pack_project(project, path, progress).warnings

        def written(path: Path) -> None:
            if warnings:
                self._jobs.problem.emit(
                    " ".join([f"“{path.name}” is saved, but read this before you send it.", *warnings])
                )

        output = Output("Pack the project and all its data", project.stem, PACK_FORMATS, write, written)
        dialogs.save(self._window, self._jobs, output)

    def open(self, path: Path, otherwise: Callable[[], object]) -> None:
        """A pack, zipped or not."""

        def done(found: Path | bool) -> None:
            if isinstance(found, Path):
                self._open_project(found)
            elif found:
                self._offer(path)
            else:
                otherwise()

        def look(progress: Progress) -> Path | bool:
            return unpacked_project(path) or (path.suffix.lower() == ".zip" and is_pack(path))

        self._jobs.run("look at file", look, done)

    def _offer(self, pack: Path) -> None:
        box = dialogs.message_box(self._window, f"“{pack.name}” holds a project and its data.", dialogs.Button.Cancel)
        box.setWindowTitle("Open a pack")
        box.setInformativeText("To open it, unpack it into a new folder. None of your files will be replaced.")
        start = partial(self._unpack, pack)
        beside = box.addButton("Unpack beside the zip", QMessageBox.ButtonRole.AcceptRole)
        elsewhere = box.addButton("Unpack elsewhere…", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(beside)

        def answered() -> None:
            if box.clickedButton() is beside:
                start(pack.parent)
            elif box.clickedButton() is elsewhere:
                dialogs.choose_folder(self._window, "Choose where the new folder goes", start)

        box.finished.connect(answered)
        box.open()

    def _unpack(self, pack: Path, parent: Path) -> None:
        def done(project: Path) -> None:
            self._jobs.notice.emit(f"Unpacked into {project.parent}")
            self._open_project(project)

        self._jobs.run("unpack", partial(unpack, pack, parent), done, f"Unpacking {pack.name}")
