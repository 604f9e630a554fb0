"""What is remembered from one start to the next."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

LAST_FOLDER = "last folder"  # a property of the window
MOST_RECENT = 8
TEXT_SCALES = (0.9, 1.0, 1.15, 1.3, 1.5)


class Preferences:
    def __init__(self, folder: Path) -> None:
        self._store = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
        self.folder = folder  # also holds autosaves and the log

    @property
    def recent(self) -> list[str]:
        stored = self._store.value("recent", [], list)
        return [str(path) for path in stored] if isinstance(stored, list) else []

    def add_recent(self, path: str) -> None:
        self._store.setValue("recent", list(dict.fromkeys([path, *self.recent]))[:MOST_RECENT])
        self._store.sync()

    @property
    def appearance(self) -> str:
        return str(self._store.value("appearance", "system"))

    @appearance.setter
    def appearance(self, value: str) -> None:
        self._store.setValue("appearance", value)

    @property
    def text_scale(self) -> float:
        stored = str(self._store.value("text"))
        return next((each for each in TEXT_SCALES if str(each) == stored), 1.0)

    @text_scale.setter
    def text_scale(self, scale: float) -> None:
        self._store.setValue("text", str(scale))

    @property
    def scheduler(self) -> str:
        """Only to fill in the dialog."""
        return str(self._store.value("scheduler", ""))

    @scheduler.setter
    def scheduler(self, address: str) -> None:
        self._store.setValue("scheduler", address)

    @property
    def coder(self) -> str:
        """The name that the user gave for their labels."""
        return str(self._store.value("coder", ""))

    def set_coder(self, name: str) -> None:
        self._store.setValue("coder", name)
        self._store.sync()

    def save_window(self, window: QMainWindow) -> None:
        self._store.setValue("geometry", window.saveGeometry())
        self._store.setValue("folder", window.property(LAST_FOLDER))
        for splitter in window.findChildren(QSplitter):
            self._store.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
        self._store.sync()

    def restore_window(self, window: QMainWindow) -> None:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folders = (str(self._store.value("folder", documents)), documents, str(Path.home()))
        window.setProperty(LAST_FOLDER, next(filter(os.path.isdir, folders), ""))
        if isinstance(geometry := self._store.value("geometry"), QByteArray):
            window.restoreGeometry(geometry)

    def restore_splitters(self, page: QWidget) -> None:
        for splitter in page.findChildren(QSplitter):
            if isinstance(state := self._store.value(f"splitters/{splitter.objectName()}"), QByteArray):
                splitter.restoreState(state)
