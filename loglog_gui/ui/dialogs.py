"""Asking a question, or for a file or folder, without blocking the event loop."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QToolButton, QWidget

from ..app.jobs import JobRunner
from ..app.saves import Output
from ..engine.workflow.export import with_suffix_if_lacking
from ..engine.workflow.tables import FILE_SUFFIXES
from . import theme
from .preferences import LAST_FOLDER

Button = QMessageBox.StandardButton
Chosen = Callable[[Path], object]
CORPUS_SUFFIX = re.compile(rf"\.({'|'.join(FILE_SUFFIXES)})\b", re.IGNORECASE)
UNFIT = re.compile(r'[<>:"/\\|?*.$\x00-\x1f]+')  # barred on some system, or read as a suffix or a variable
DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)  # on Windows, whatever the suffix
ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


def message_box(parent: QWidget, text: str, buttons: Button) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Unsaved work", text, buttons, parent.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for button in box.buttons():
        button.setIcon(QIcon())  # the style's own do not match the window's
    return box


def ask_for_text(parent: QWidget, title: str, question: str, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.textValueSelected.connect(then)
    dialog.open()


def save_question(parent: QWidget, text: str) -> QMessageBox:
    box = message_box(parent, text, Button.Save | Button.Discard | Button.Cancel)
    box.button(Button.Discard).setText("Don't save")
    return box


def file_stem(name: str) -> str:
    """What cannot be in a file's name becomes a hyphen within a word, and is dropped at its ends."""
    words = ("-".join(filter(None, UNFIT.split(word))) for word in CORPUS_SUFFIX.sub("", name).split())
    stem = " ".join(filter(None, words))[:80].strip() or "untitled"
    return f"{stem} file" if DEVICES.fullmatch(stem) else stem


def name_filter(description: str, suffixes: Iterable[str]) -> str:
    return f"{description} ({' '.join(f'*.{suffix}' for suffix in suffixes)})"


CORPORA = name_filter("Tables, documents and archives", FILE_SUFFIXES)


def _dialog(parent: QWidget, title: str, then: Chosen) -> QFileDialog:
    window = parent.window()
    while above := window.parentWidget():
        window = above.window()
    for other in window.findChildren(QFileDialog):  # a job that ends may ask for one while another is open
        other.reject()
    dialog = QFileDialog(parent.window(), title, window.property(LAST_FOLDER) or "")
    dialog.fileSelected.connect(lambda name: window.setProperty(LAST_FOLDER, str(Path(name).parent)))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    # Where the desktop has no dialog of its own, Qt's clips its columns and has black arrows.
    dialog.setViewMode(QFileDialog.ViewMode.List)
    for name, icon in ARROWS.items():
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(theme.icon(icon))
    return dialog


def choose_folder(parent: QWidget, title: str, then: Chosen) -> None:
    dialog = _dialog(parent, title, then)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_file(parent: QWidget, title: str, kinds: str, then: Chosen) -> None:
    dialog = _dialog(parent, title, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)  # a long list of suffixes would widen it
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.open()


def choose_target(parent: QWidget, title: str, name: str, kinds: Mapping[str, str], then: Chosen) -> None:
    """`kinds` maps each suffix to its description. A name typed without one gets the chosen kind's."""
    filters = {name_filter(description, [suffix]): suffix for suffix, description in kinds.items()}

    def chosen(path: Path) -> None:
        then(with_suffix_if_lacking(path, dialog.defaultSuffix()))

    dialog = _dialog(parent, title, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(f"{file_stem(name)}.{next(iter(kinds))}")
    dialog.open()


def save(parent: QWidget, jobs: JobRunner, output: Output, started: Callable[[], object] = lambda: None) -> None:
    def chosen(path: Path) -> None:
        jobs.saves.start(output, path)
        started()

    choose_target(parent, output.title, output.name, output.kinds, chosen)


def ask(parent: QWidget, question: str, detail: str, answers: Mapping[str, Callable[[], object]]) -> None:
    box = message_box(parent, question, QMessageBox.StandardButton.Cancel)
    box.setWindowTitle("Labels")
    box.setInformativeText(detail)
    for text, action in answers.items():
        box.addButton(text, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda _=False, run=action: run())
    box.open()
