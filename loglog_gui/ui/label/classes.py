"""The classes, codes or steps with their keys and counts, and the box that finds one or makes a new one."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from ...app.labelling import LabellingState
from ...engine.analyses.active_learning.decisions import decision_keys
from ...engine.analyses.active_learning.sentences import KEYS, chance_text, classes_matching, is_new_class, keys_of
from ...engine.base.wording import counted
from ...engine.labels.annotations import Strategy
from ...engine.labels.snapshot import LabelSnapshot
from ...engine.tasks.task import Task
from .. import theme
from ..guard import guarded
from ..widgets.basics import button, label, tip, tool
from ..widgets.layouts import column, panel, row, rule, scrolling
from .boxes import ENTER, NameBox
from .class_dialog import ClassDialog
from .codebook_dialog import CodebookDialog
from .task_chooser import TaskChooser

SIZE, CHANCE = 1, 2  # columns
NAME = Qt.ItemDataRole.UserRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CAP = 22  # pixels
MOST_DEFINED = 20  # at once


def key_cap(number: int, key: str, font: QFont) -> QIcon:
    """In the class's colour. One that has no key gets a dot."""
    colour = theme.series_colour(number)
    image = QPixmap(3 * CAP, 3 * CAP)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(3, 3)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        if key:
            painter.drawRoundedRect(QRectF(1, 1, CAP - 2, CAP - 2), 5, 5)
            bold = QFont(font)
            bold.setBold(True)
            bold.setPixelSize(12)
            painter.setFont(bold)
            is_pale = 0.3 * colour.redF() + 0.6 * colour.greenF() + 0.1 * colour.blueF() > 0.52
            painter.setPen(QColor("black" if is_pale else "white"))
            painter.drawText(QRectF(0, 0, CAP, CAP), Qt.AlignmentFlag.AlignCenter, key)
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
        self.setColumnCount(3)
        self.setHeaderLabels(["Code", "Given", "Chance"])
        self.header().swapSections(SIZE, CHANCE)
        self.header().setSectionsMovable(False)
        for section in (SIZE, CHANCE):
            self.headerItem().setTextAlignment(section, RIGHT)
        self.headerItem().setToolTip(CHANCE, tip("The model's chance that it applies to this document"))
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
    entered = Signal()  # Enter, with nothing typed
    left = Signal()  # the user has done with typing

    def __init__(self, labelling: LabellingState) -> None:
        super().__init__()
        self._labelling = labelling
        self._listed: object = None
        self._items: dict[str, QTreeWidgetItem] = {}
        self._sizes: dict[str, int] = {}
        self._icons: dict[tuple[int, str], QIcon] = {}
        self.box = NameBox("Find or add a class", "Type to find or add a class")
        self.box.setToolTip(tip("Just start typing. For a name that begins with a digit, press / first."))
        self.list = ClassList()
        self.edit = tool("pencil-outline", "Add, rename, merge or remove classes", self.edit_classes)
        self.first_step = label(role="muted", wrap=True)
        self.first_step.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.first_step.setContentsMargins(4, 6, 4, 0)
        self.title = label(role="section")
        self.uncoded = label(role="caption", wrap=True)
        self.task = TaskChooser(labelling)
        self.codebook = button("Codebook…", self.edit_codebook, "link")
        self.codebook.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Enter should still take the suggestion
        heading = row(self.title, None, self.codebook, self.edit)
        self.definitions = label(role="muted", wrap=True)
        self.definitions.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.definitions.setTextFormat(Qt.TextFormat.RichText)
        area = scrolling(self.definitions)
        self._below = panel(column(rule(), area, grow=area, spacing=6))
        parts = self.box, self.list, self._below, self.first_step, self.uncoded, self.task
        self.setLayout(layout := column(heading, *parts, spacing=6))
        for part in (self.list, self._below, self.first_step):
            layout.setStretchFactor(part, 1)
        self.list.setMouseTracking(True)
        self.list.itemEntered.connect(lambda item: self._define([item.data(0, NAME)]))
        self.list.currentItemChanged.connect(lambda: self._define([self.list.current_name]))
        self.box.textChanged.connect(lambda: self.show_classes())
        self.box.entered.connect(self._enter)
        self.box.codebook_pasted.connect(self.edit_codebook)
        self.task.left.connect(self.left)
        self.box.escaped.connect(lambda: self._choose(""))
        self.box.stepped.connect(self._step)
        self.list.chosen.connect(self._choose)
        self.list.customContextMenuRequested.connect(self._edit_class_at)

    @property
    def _typed(self) -> str:
        return self.box.text().strip()

    def edit_classes(self, name: str = "") -> None:
        dialog = ClassDialog(self, self._labelling.labels, name or self.list.current_name)
        dialog.finished.connect(self.left)
        dialog.new.codebook_pasted.connect(self.edit_codebook)
        dialog.open()

    def edit_codebook(self, pasted: str = "") -> None:
        dialog = CodebookDialog(self, self._labelling.labels, pasted)
        dialog.finished.connect(self.left)
        dialog.open()

    def _edit_class_at(self, point: QPoint) -> None:
        item = self.list.itemAt(point)
        self.edit_classes(item.data(0, NAME) if item else "")

    def _step(self, rows: int) -> None:
        place = self.list.currentIndex().row() + rows
        if self._typed and (item := self.list.topLevelItem(place)):
            self.list.setCurrentItem(item)

    def _enter(self) -> None:
        if self._typed:
            self._choose(self.list.current_name or self._typed)  # one that is off the scale is refused aloud
        else:
            self.entered.emit()

    def _choose(self, name: str) -> None:
        self.box.setText("")  # unlike `clear`, this leaves nothing to undo
        if name:
            self.chosen.emit(name)
        self.left.emit()

    def show_classes(self) -> None:
        self.task.show_task()
        if (snapshot := self._labelling.snapshot) is None:
            return
        if self._listed != (listed := (snapshot.outputs, snapshot.codebook, snapshot.task, self._typed)):
            self._listed = listed
            self._name_parts(snapshot.task)
            self._fill(snapshot)
        sizes = dict(zip(snapshot.outputs, snapshot.output_sizes().tolist(), strict=True))
        for name, item in self._items.items():
            if sizes[name] != self._sizes.get(name):
                item.setText(SIZE, f"{sizes[name]:,}")
                item.setToolTip(SIZE, f"Given to {counted(sizes[name], 'document')}")
        self._sizes = sizes
        width = self.fontMetrics().horizontalAdvance(f"{max(sizes.values(), default=0):,}") + 22
        heading = 0 if self.list.isHeaderHidden() else self.list.header().sectionSizeHint(SIZE)
        self.list.setColumnWidth(SIZE, max(width, heading))
        uncoded = (
            int(snapshot.class_sizes()[snapshot.classes.index(nothing)]) if (nothing := snapshot.task.nothing) else 0
        )
        self.uncoded.setText(f"No code applies to {counted(uncoded, 'document')}.")
        self.uncoded.setVisible(bool(uncoded))
        self.show_suggestion()

    def _name_parts(self, task: Task) -> None:
        one, many = task.words.one, task.words.many
        verbs = "find" if task.scale else "find or add"
        self.title.setText(task.words.list_title)
        self.list.setAccessibleName(self.title.text())
        self.box.setAccessibleName(f"{verbs.capitalize()} a {one}")
        self.box.setPlaceholderText(f"Type to {verbs} a {one}")
        self.edit.setAccessibleName(f"Add, rename, merge or remove {many}")
        self.edit.setToolTip(tip(self.edit.accessibleName()))
        self.first_step.setText(task.words.first_step)
        self.list.setHeaderHidden(not task.is_multilabel)
        self.list.setColumnHidden(CHANCE, not task.is_multilabel)
        if task.is_multilabel:
            for section in (SIZE, CHANCE):
                self.list.setColumnWidth(section, self.list.header().sectionSizeHint(section))

    def show_suggestion(self) -> None:
        """The list is not scrolled to it, or a class would move from under the pointer."""
        if self._labelling.task.is_multilabel:
            self._show_codes()
        if not self._typed:
            self.list.setAutoScroll(False)
            self.list.setCurrentItem(self._items.get(self._labelling.offers.suggested))  # type: ignore[arg-type]
            self.list.setAutoScroll(True)
            self._define(self._labelling.task.parts(self._labelling.suggestion))

    def _define(self, names: Sequence[str]) -> None:
        """Those that are pointed at, typed or suggested come first."""
        codebook = self._labelling.snapshot.codebook if self._labelling.snapshot else ()
        shown = sorted((code for code in codebook if code.explanation), key=lambda code: code.name not in names)
        lines = (f"<b>{escape(code.name)}</b> {escape(code.explanation)}" for code in shown[:MOST_DEFINED])
        self.definitions.setText(
            "".join(f"<p style='margin:0 0 6px'>{line}</p>" for line in lines).replace("\n", "<br>")
        )
        self._below.setVisible(bool(shown))

    def _show_codes(self) -> None:
        probabilities, suggested = self._labelling.probabilities, self._labelling.task.parts(self._labelling.suggestion)
        colours = theme.current()
        self.list.setColumnHidden(CHANCE, self._labelling.queue is Strategy.RANDOM)  # the names need the room
        for name, item in self._items.items():
            item.setCheckState(
                0, Qt.CheckState.Checked if name in self._labelling.ticks.codes else Qt.CheckState.Unchecked
            )
            item.setText(CHANCE, chance_text(probabilities[name]) if name in probabilities else "")
            item.setForeground(CHANCE, QColor(colours.accent if name in suggested else colours.muted))

    def _fill(self, snapshot: LabelSnapshot) -> None:
        self.list.clear()
        self._items = {}
        self._sizes = {}
        classes = snapshot.outputs
        keys = keys_of(snapshot)
        codes = {code.name: code for code in snapshot.codebook}
        muted = QColor(theme.current().muted)
        numbers = classes_matching(classes, self._typed)
        if not self._typed and decision_keys(snapshot):
            numbers.sort(key=lambda number: (KEYS + " ").index(keys[number] or " "))
        for number in numbers:
            if (cap := (number, keys[number])) not in self._icons:
                self._icons[cap] = key_cap(*cap, self.font())
            item = self._items[classes[number]] = self._add(classes[number], classes[number], self._icons[cap])
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # a click anywhere on the row ticks it
            if code := codes.get(classes[number]):
                item.setToolTip(0, tip(f"{code.name}\n{code.explanation}".strip()))
            item.setTextAlignment(SIZE, RIGHT)
            item.setTextAlignment(CHANCE, RIGHT)
            item.setForeground(SIZE, muted)
        if is_new_class(classes, self._typed) and not snapshot.task.scale:
            offer = f"New {snapshot.task.words.one} “{self._typed}”"
            self._add(self._typed, offer, theme.icon("plus")).setFirstColumnSpanned(True)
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
