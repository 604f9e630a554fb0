"""Labels, buttons and drop-down lists in the house style. Every text given here stays plain text."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFont, QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from .. import theme
from ..direction import unscrambled

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_FONTS = {
    "hero": (2.4, True),
    "title": (1.35, True),
    "heading": (1.0, True),
    "section": (0.9, True),
    "caption": (0.9, False),
}


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML. Saying that it is keeps the text as it stands, and wraps it."""
    return f"<qt>{html.escape(unscrambled(text))}</qt>".replace("\n", "<br>") if text else ""


def unmarked(text: str) -> str:
    """For buttons, tabs and menus, where & would mark a shortcut."""
    return text.replace("&", "&&")


def elided(widget: QWidget, text: str, pixels: int, keep_end: bool = False) -> str:
    mode = Qt.TextElideMode.ElideMiddle if keep_end else Qt.TextElideMode.ElideRight
    return widget.fontMetrics().elidedText(text, mode, pixels)


def say_or_hide(widget: QLabel | QPushButton, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def _style(widget: QLabel, role: str) -> None:
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    if role in _FONTS:
        font, (scale, bold) = widget.font(), _FONTS[role]
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        widget.setFont(font)


class _Label(QLabel):
    def __init__(self, text: str) -> None:
        super().__init__(unscrambled(text))

    def setText(self, text: str) -> None:
        super().setText(unscrambled(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = _Label(text)
    _style(widget, role)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setMinimumWidth(40)  # one very long word must not widen the window
    return widget


def picture(icon: QIcon, size: int) -> QLabel:
    widget = QLabel()
    widget.setPixmap(icon.pixmap(size, size))
    return widget


class ElidedLabel(_Label):
    """One line that gives way, with an ellipsis, when there is no room."""

    def __init__(self, text: str = "", role: str = "", keep_end: bool = False) -> None:
        super().__init__(text)
        self._keep_end = keep_end
        _style(self, role)

    def minimumSizeHint(self) -> QSize:
        return QSize(30, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = elided(self, self.text(), self.width() + 1, self._keep_end)
        self.setToolTip("" if shown == self.text() else tip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class SeriesDot(QWidget):
    def __init__(self, series: int = 0) -> None:
        super().__init__()
        self.series = series
        self.setFixedSize(16, 16)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.series_dot(self.series).paint(painter, self.rect())


def button(
    text: str, clicked: Callable[[], object] | None, role: str = "", icon: str = "", help: str = ""
) -> QPushButton:
    widget = QPushButton(unmarked(text))
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    widget.setToolTip(tip(help))
    if icon:
        widget.setIcon(theme.icon(icon, "white" if role == "primary" else theme.ICON_GREY))
        widget.setIconSize(QSize(22, 16))  # the width parts it from the text
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def tool(icon: str, name: str, clicked: Callable[[], object] | None = None, checkable: bool = False) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(theme.icon(icon))
    widget.setIconSize(QSize(18, 18))
    widget.setToolTip(tip(name))
    widget.setAccessibleName(name)
    widget.setCheckable(checkable)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def line_edit(name: str, placeholder: str, help: str = "", clearable: bool = False) -> QLineEdit:
    widget = QLineEdit(placeholderText=placeholder, clearButtonEnabled=clearable)
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help))
    return widget


def spin_box(name: str, changed: Callable[[], object], help: str = "", **properties: Any) -> QSpinBox:
    widget = QSpinBox(**properties)
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help))
    widget.valueChanged.connect(lambda: changed())
    return widget


class Check(QCheckBox):
    """`toggled` hears only the user's clicks."""

    def __init__(self, text: str, toggled: Callable[[bool], object], help: str = "") -> None:
        super().__init__(unmarked(text))
        self.setToolTip(tip(help))
        self.clicked.connect(lambda: toggled(self.isChecked()))


class SeriesCheck(Check):
    """With the dot of its colour in the plots."""

    def __init__(self, text: str, series: int, toggled: Callable[[bool], object], help: str) -> None:
        super().__init__(text, toggled, help)
        self._series = series
        self.setIcon(theme.series_dot(series))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.setIcon(theme.series_dot(self._series))


class Choice(QComboBox):
    """A drop-down list of values. `chosen` hears only the user's choices."""

    def __init__(
        self,
        name: str,
        chosen: Callable[[], object],
        options: Mapping[Any, str] | None = None,
        help: str = "",
        letters: int = 6,
    ) -> None:
        """It has room for at least so many `letters`."""
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setToolTip(tip(help))
        self.setMaxVisibleItems(20)
        self.offer(options or {})
        self.activated.connect(lambda: chosen())

    def offer(self, options: Mapping[Any, str], value: object = None) -> None:
        with QSignalBlocker(self):
            self.clear()
            for key, text in options.items():
                self.addItem(text, key)
            self.select(value)

    def keep_offering(self, options: Mapping[Any, str], value: object) -> None:
        """Refills the list only if it changed, since the user may have it open."""
        if list(options.items()) != [(self.itemData(place), self.itemText(place)) for place in range(self.count())]:
            self.offer(options, value)
        else:
            self.select(value)

    def select(self, value: object) -> None:
        self.setCurrentIndex(max(self.findData(value), 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a long form must not change its settings

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long name off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = elided(self, self.currentText(), room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()
