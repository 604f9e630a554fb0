"""The classes with their keys and counts, and the box that finds one or makes a new one."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from ...engine.views.labelling import classes_matching, is_new_class
from ...engine.workflow.state.loop import LoopState
from .. import theme
from ..guard import guarded
from ..widgets.basics import label, tip, tool
from ..widgets.layouts import column, row
from .boxes import ENTER, Box
from .class_dialog import ClassDialog

KEYS = "1234567890"
NAME = Qt.ItemDataRole.UserRole
CAP = 22  # pixels
FIRST_STEP = (
    "What kind of document is this?\n\nType a name for its class, such as “complaint” or “relevant”, and press "
    "Enter.\n\nEach class then gets a key of its own. You can rename and merge them later."
)


def key_cap(number: int, font: QFont) -> QIcon:
    """In the class's colour. One that has no key gets a dot."""
    colour = theme.series_colour(number)
    image = QPixmap(3 * CAP, 3 * CAP)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(3, 3)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        if number < len(KEYS):
            painter.drawRoundedRect(QRectF(1, 1, CAP - 2, CAP - 2), 5, 5)
            bold = QFont(font)
            bold.setBold(True)
            bold.setPixelSize(12)
            painter.setFont(bold)
            is_pale = 0.3 * colour.redF() + 0.6 * colour.greenF() + 0.1 * colour.blueF() > 0.52
            painter.setPen(QColor("black" if is_pale else "white"))
            painter.drawText(QRectF(0, 0, CAP, CAP), Qt.AlignmentFlag.AlignCenter, KEYS[number])
        else:
            painter.drawEllipse(QRectF(6, 6, CAP - 12, CAP - 12))
    icon = QIcon(image)
    icon.addPixmap(image, QIcon.Mode.Selected)
    return icon


class ClassList(QTreeWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("classes")
        self.setAccessibleName("Classes")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setIconSize(QSize(CAP, CAP))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemClicked.connect(lambda item: self.chosen.emit(item.data(0, NAME)))

    @property
    def current_name(self) -> str:
        item = self.currentItem()
        return item.data(0, NAME) if item else ""

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.current_name:
            if not event.isAutoRepeat():
                self.chosen.emit(self.current_name)
        elif event.text():
            event.ignore()  # the page's keys work here too
        else:
            super().keyPressEvent(event)


class ClassPanel(QWidget):
    chosen = Signal(str)  # a class's name, perhaps a new one
    left = Signal()  # the user has done with typing

    def __init__(self, loop: LoopState) -> None:
        super().__init__()
        self._loop = loop
        self._listed: object = None
        self._items: dict[str, QTreeWidgetItem] = {}
        self._sizes: dict[str, int] = {}
        self._icons: dict[int, QIcon] = {}
        self.box = Box("Find or add a class", "Type to find or add a class")
        self.box.setToolTip(tip("Just start typing. For a name that begins with a digit, press / first."))
        self.list = ClassList()
        self.edit = tool("pencil-outline", "Add, rename, merge or remove classes", self.edit_classes)
        self.first_step = label(FIRST_STEP, "muted", wrap=True)
        self.first_step.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.first_step.setContentsMargins(4, 6, 4, 0)
        heading = row(label("Classes", "section"), None, self.edit)
        self.setLayout(column(heading, self.box, self.list, self.first_step, spacing=6))
        self.layout().setStretchFactor(self.first_step, 1)  # type: ignore[union-attr]
        self.box.textChanged.connect(lambda: self.show_classes())
        self.box.entered.connect(lambda: self._choose(self.list.current_name if self._typed else loop.suggestion))
        self.box.escaped.connect(lambda: self._choose(""))
        self.box.stepped.connect(self._step)
        self.list.chosen.connect(self._choose)
        self.list.customContextMenuRequested.connect(self._edit_class_at)

    @property
    def _typed(self) -> str:
        return self.box.text().strip()

    def edit_classes(self, name: str = "") -> None:
        dialog = ClassDialog(self, self._loop.labels, name or self.list.current_name)
        dialog.finished.connect(self.left)
        dialog.open()

    def _edit_class_at(self, point: QPoint) -> None:
        item = self.list.itemAt(point)
        self.edit_classes(item.data(0, NAME) if item else "")

    def _step(self, rows: int) -> None:
        place = self.list.currentIndex().row() + rows
        if self._typed and (item := self.list.topLevelItem(place)):
            self.list.setCurrentItem(item)

    def _choose(self, name: str) -> None:
        self.box.setText("")  # unlike `clear`, this leaves nothing to undo
        if name:
            self.chosen.emit(name)
        self.left.emit()

    def show_classes(self) -> None:
        sheet = self._loop.sheet
        classes = sheet.classes if sheet else ()
        if self._listed != (listed := (classes, self._typed)):
            self._listed = listed
            self._fill(classes)
        sizes = dict(zip(classes, sheet.class_sizes().tolist(), strict=True)) if sheet else {}
        for name, item in self._items.items():
            if sizes[name] != self._sizes.get(name):
                item.setText(1, f"{sizes[name]:,}")
        self._sizes = sizes
        widest = f"{max(sizes.values(), default=0):,}"
        self.list.setColumnWidth(1, self.fontMetrics().horizontalAdvance(widest) + 22)
        self.show_suggestion()

    def show_suggestion(self) -> None:
        """The list is not scrolled to it, or a class would move from under the pointer."""
        if not self._typed:
            self.list.setAutoScroll(False)
            self.list.setCurrentItem(self._items.get(self._loop.suggestion))  # type: ignore[arg-type]
            self.list.setAutoScroll(True)

    def _fill(self, classes: Sequence[str]) -> None:
        self.list.clear()
        self._items = {}
        self._sizes = {}
        muted = QColor(theme.current().muted)
        for number in classes_matching(classes, self._typed):
            if number not in self._icons:
                self._icons[number] = key_cap(number, self.font())
            item = self._items[classes[number]] = self._add(classes[number], classes[number], self._icons[number])
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setForeground(1, muted)
        if is_new_class(classes, self._typed):
            self._add(self._typed, f"New class “{self._typed}”", theme.icon("plus")).setFirstColumnSpanned(True)
        if self._typed and (first := self.list.topLevelItem(0)):
            self.list.setCurrentItem(first)
        self.list.setVisible(bool(classes or self._typed))
        self.first_step.setVisible(not (classes or self._typed))

    def _add(self, name: str, text: str, icon: QIcon) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list, [text])
        item.setData(0, NAME, name)
        item.setIcon(0, icon)
        item.setToolTip(0, tip(text))
        return item

    @guarded
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._listed:
            self._listed = None
            self._icons = {}
            self.show_classes()
