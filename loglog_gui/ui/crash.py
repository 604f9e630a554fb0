"""What the user sees when something goes wrong that was not their input."""

import platform
import traceback

from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from ..engine.base.log import FaultLog, log
from ..engine.base.release import RELEASE
from .dialogs import Dialog
from .widgets.basics import button, label
from .widgets.layouts import column, row


class CrashDialog(Dialog):
    def __init__(self, parent: QWidget, details: str) -> None:
        super().__init__(parent, "Something went wrong")
        self.details = QPlainTextEdit(details, readOnly=True)
        self.details.setAccessibleName("Details of the error")
        files = [handler.baseFilename for handler in log.handlers if isinstance(handler, FaultLog) and handler.written]
        advice = "This is a fault in LogLog, not in your documents. Your work is still here, and you can carry on."
        advice += f" The details below are also in {files[0]}." if files else ""
        self.copy = button("Copy details", lambda: QApplication.clipboard().setText(details))
        buttons = row(None, self.copy, button("Carry on", self.accept, "primary"))
        self.setLayout(
            column(
                label("That step did not finish", "title"), label(advice, wrap=True), self.details, buttons, margin=16
            )
        )
        self.resize(640, 400)


def show_crash(window: QWidget, error: BaseException) -> None:
    details = f"LogLog {RELEASE} on {platform.platform()}\n{''.join(traceback.format_exception(error))}"
    log.error("A step in the window failed.", exc_info=error)
    if not window.findChild(CrashDialog):  # an error while painting would otherwise open one per frame
        CrashDialog(window, details).open()
