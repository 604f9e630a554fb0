"""The Export button, and beside it the menu of other formats."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from ...app.jobs import JobRunner
from ...app.saves import Output
from ...engine.base.progress import Progress
from ...engine.workflow.export import MODEL_FORMATS, MODEL_SUFFIX, AnyModel, export_model, why_not_exportable
from .. import dialogs
from .basics import button, tool
from .layouts import row

# A model's name, and a call for a worker that returns the model, training it if need be.
Offer = tuple[str, Callable[[Progress], AnyModel]]
OTHER_FORMATS = {"onnx": "Export as ONNX", "csv": "Export the numbers as CSV"}


class Exporter(QWidget):
    def __init__(
        self, jobs: JobRunner, at_hand: Callable[[], AnyModel | None], offer: Callable[[], Offer | None], role: str = ""
    ) -> None:
        super().__init__()
        self._jobs, self._at_hand, self._offer = jobs, at_hand, offer
        self.button = button("Export…", self.export, role, "export-variant")
        self.more = tool("dots-horizontal", "More ways to export")
        self.menu = QMenu(self.more)
        self.formats = {
            name: self.menu.addAction(text, partial(self.export, name)) for name, text in OTHER_FORMATS.items()
        }
        self.menu.aboutToShow.connect(self._say_what_is_possible)
        self.more.setMenu(self.menu)
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setLayout(row(self.button, self.more, spacing=2))

    def _say_what_is_possible(self) -> None:
        model = self._at_hand()
        for name, action in self.formats.items():
            reason = why_not_exportable(model, name) if model else ""
            action.setEnabled(not reason)
            action.setText(f"{OTHER_FORMATS[name]}: {reason}" if reason else f"{OTHER_FORMATS[name]}…")

    def export(self, format: str = MODEL_SUFFIX) -> None:
        if (chosen := self._offer()) is None:
            return
        name, fetch = chosen

        def write(path: Path, job: Progress) -> None:
            export_model(fetch(job.part(0, 0.9)), format, path, job.part(0.9, 1))

        kinds = {format: MODEL_FORMATS[format]}
        dialogs.save(self, self._jobs, Output("Export the model", name, kinds, write))
