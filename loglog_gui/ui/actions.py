"""Every command of the menus in one registry, with the condition under which each is enabled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from . import theme

RAIL_ICON = "#c3cddd"


@dataclass(frozen=True)
class Command:
    key: str
    text: str
    run: Callable[[], object]
    shortcut: str = ""
    enabled: Callable[[], object] = lambda: True
    icon: str = ""  # for the rail
    checked: Callable[[], bool] | None = None
    subject: Callable[[], str] | None = None  # what it would act on, to follow its text


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow, menus: Mapping[str, Sequence[Command | None]]) -> None:
        """None in a menu is a separator."""
        super().__init__()
        self._commands = [command for commands in menus.values() for command in commands if command]
        self.menus: dict[str, QMenu] = {}
        for title, commands in menus.items():
            menu = self.menus[title] = window.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                else:
                    menu.addAction(self._make(command, window))
        self.refresh()

    def _make(self, command: Command, window: QMainWindow) -> QAction:
        action = self[command.key] = QAction(command.text, window)
        action.setShortcuts(QKeySequence.listFromString(command.shortcut))
        action.setCheckable(command.checked is not None)
        action.setIconVisibleInMenu(False)
        action.setToolTip(f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        if command.icon:
            action.setIcon(theme.icon(command.icon, RAIL_ICON))

        def run() -> None:
            command.run()
            self.refresh()

        action.triggered.connect(run)
        return action

    def refresh(self) -> None:
        for command in self._commands:
            self[command.key].setEnabled(bool(command.enabled()))
            if command.checked:
                self[command.key].setChecked(command.checked())
            if command.subject:
                self[command.key].setText(f"{command.text} {command.subject()}".strip())


def open_context_menu() -> None:
    """For keyboards without a Menu key."""
    if widget := QApplication.focusWidget():
        middle = widget.rect().center()
        event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, middle, widget.mapToGlobal(middle))
        QApplication.sendEvent(widget, event)
