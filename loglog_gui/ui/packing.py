"""Packing the project for a colleague, and opening a colleague's pack."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from ..app.jobs import JobRunner
from ..app.opening import look_for_pack, unpack_into
from ..app.saves import Output
from ..engine.base.progress import Progress
from ..engine.workflow.pack import PACK_FORMATS, pack_project
from . import dialogs


def save_pack(window: QWidget, jobs: JobRunner, project: Path) -> None:
    warnings: list[str] = []

    def write(path: Path, progress: Progress) -> None:
        warnings[:] = pack_project(project, path, progress).warnings

    def written(path: Path) -> None:
        if warnings:
            jobs.problem.emit(" ".join([f"“{path.name}” is saved, but read this before you send it.", *warnings]))

    output = Output("Pack the project and all its data", project.stem, PACK_FORMATS, write, written)
    dialogs.save(window, jobs, output)


def open_pack(
    window: QWidget, jobs: JobRunner, path: Path, open_project: dialogs.Chosen, otherwise: Callable[[], object]
) -> None:
    """A pack, zipped or not."""

    def done(found: Path | bool) -> None:
        if isinstance(found, Path):
            open_project(found)
        elif found:
            _offer(window, jobs, path, open_project)
        else:
            otherwise()

    look_for_pack(jobs, path, done)


def _offer(window: QWidget, jobs: JobRunner, pack: Path, open_project: dialogs.Chosen) -> None:
    box = dialogs.message_box(window, f"“{pack.name}” holds a project and its data.", dialogs.Button.Cancel)
    box.setWindowTitle("Open a pack")
    box.setInformativeText("To open it, unpack it into a new folder. None of your files will be replaced.")
    start = partial(unpack_into, jobs, pack, then=open_project)
    beside = box.addButton("Unpack beside the zip", QMessageBox.ButtonRole.AcceptRole)
    elsewhere = box.addButton("Unpack elsewhere…", QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(beside)

    def answered() -> None:
        if box.clickedButton() is beside:
            start(pack.parent)
        elif box.clickedButton() is elsewhere:
            dialogs.choose_folder(window, "Choose where the new folder goes", start)

    box.finished.connect(answered)
    box.open()
