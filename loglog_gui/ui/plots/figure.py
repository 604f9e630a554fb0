"""Saving a plot as a figure: its size on paper, its title, and a preview."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from ...app.jobs import JobRunner
from ...app.saves import Output
from ...engine.base.settings import Settings, setting
from ...engine.workflow.export import export_picture
from .. import dialogs
from ..dialogs import Dialog
from ..host import Pause
from ..widgets.basics import button, label
from ..widgets.form import SettingsForm
from ..widgets.layouts import column, panel, row
from . import export

SIZES = {"column": (8.5, 6.5), "page": (16.0, 10.0), "slide": (24.0, 13.5)}  # centimetres
PREVIEW = QSize(620, 400)
LAST_USED = "figure settings"
Pose = Callable[[QSize, str, bool], AbstractContextManager[Any]]  # size, title, on white → the view, laid out so


@dataclass(frozen=True)
class FigureSettings(Settings):
    title: str = setting("", "Title", "Drawn above the plot. Journals usually want none.", zero="None")
    size: str = setting(
        "page",
        "Size",
        "The lettering keeps its size, so choose the size at which the figure will be printed.",
        choices={
            "column": "One column",
            "page": "Page width",
            "slide": "Slide",
            "screen": "As on screen",
            "own": "Other",
        },
    )
    width: float = setting(16.0, "Width (cm)", "Of the whole figure.", bounds=(5, 40))
    height: float = setting(10.0, "Height (cm)", "Of the whole figure.", bounds=(4, 30))
    format: str = setting("png", "Format", "PDF and SVG stay sharp at any size.", choices=export.FORMATS)
    on_white: bool = setting(True, "On white", "Otherwise in the window's own colours.")

    def unused(self) -> set[str]:
        return set() if self.size == "own" else {"width", "height"}


def copy_picture(picture: QImage, jobs: JobRunner) -> None:
    QApplication.clipboard().setImage(picture)
    jobs.notice.emit("Copied the picture")


class FigureDialog(Dialog):
    def __init__(self, plot: QWidget, pose: Pose, jobs: JobRunner, least_height: int = 0) -> None:
        super().__init__(plot, "Save picture")
        self._plot, self._jobs = plot, jobs
        self._pose, self._least = pose, QSize(0, least_height)
        self._soon = Pause(self, self._show_preview, 120)
        last = plot.window().property(LAST_USED) or FigureSettings()
        self.form = SettingsForm(last.replace(title=""), self._edited)
        self.preview, self.measures = QLabel(), label(role="caption", wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(PREVIEW)
        self.copy = button("Copy", self._copy)
        self.save = button("Save…", self._choose_file, "primary")
        self.save.setDefault(True)
        choices = panel(column(self.form, self.measures, None))
        choices.setFixedWidth(280)
        body = row(panel(column(self.preview, margin=8), "tile"), choices, spacing=12)
        self.setLayout(column(body, row(None, button("Cancel", self.reject), self.copy, self.save), margin=16))
        self.finished.connect(lambda: plot.window().setProperty(LAST_USED, self.form.value))
        self._show_preview()

    def _pixels(self) -> QSize:
        chosen = self.form.value
        if chosen.size == "screen":
            return self._plot.size()
        centimetres = SIZES.get(chosen.size, (chosen.width, chosen.height))
        return QSize(*(round(each / 2.54 * self.logicalDpiX()) for each in centimetres)).expandedTo(self._least)

    def _posed(self) -> AbstractContextManager[Any]:
        return self._pose(self._pixels(), self.form.value.title.strip(), self.form.value.on_white)

    def _edited(self) -> None:
        for each in (self.copy, self.save):
            each.setEnabled(not self.form.error.text())
        self._soon.start()

    def _show_preview(self) -> None:
        size, ratio = self._pixels(), self.devicePixelRatioF()
        with self._posed() as view:
            picture = export.image(view, ratio)
        if size != size.boundedTo(PREVIEW):
            smoothly = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaled(PREVIEW * ratio, Qt.AspectRatioMode.KeepAspectRatio, smoothly)
        self.preview.setPixmap(QPixmap.fromImage(picture))
        width, height = (2.54 * pixels / self.logicalDpiX() for pixels in (size.width(), size.height()))
        dots = f", at {export.PNG_SCALE * self.logicalDpiX()} dots per inch" if self.form.value.format == "png" else ""
        self.measures.setText(f"{width:.1f} × {height:.1f} cm{dots}")

    def _copy(self) -> None:
        with self._posed() as view:
            copy_picture(export.image(view), self._jobs)
        self.accept()

    def _choose_file(self) -> None:
        chosen = self.form.value.format
        kinds = {chosen: export.FORMATS[chosen]} | export.FORMATS
        dialogs.choose_target(self, "Save picture", self._plot.accessibleName(), kinds, self._save)

    def _save(self, path: Path) -> None:
        if (suffix := path.suffix.lower()[1:]) not in export.FORMATS:
            self.form.complain("End the picture's name with .png, .svg or .pdf.")
            return
        with self._posed() as view:
            encode = export.capture(view, suffix)
        kinds, name = {suffix: export.FORMATS[suffix]}, self._plot.accessibleName()
        output = Output("Save picture", name, kinds, lambda target, job: export_picture(encode(), suffix, target))
        self._jobs.saves.start(output, path)
        self.accept()
