"""The source's classes, codes or steps, to be left out, renamed and put in order."""

from collections import Counter
from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ...engine.base.values import key_of, normalise_value
from ...engine.base.wording import counted
from ...engine.corpus.settings import ShapeSettings
from ...engine.corpus.shaping.proposing import proposed_order
from ...engine.tasks.ratings import number_in
from ..widgets.basics import tip

ORIGINAL = Qt.ItemDataRole.UserRole  # empty for a step that the source does not use


def _name(item: QListWidgetItem) -> str:
    return normalise_value(item.text()) or str(item.data(ORIGINAL))


class ClassList(QListWidget):
    def __init__(self, edited: Callable[[], object]) -> None:
        super().__init__()
        self._edited = edited
        self.is_scale = False
        self.setAccessibleName("Classes to include")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(lambda: edited())

    def fill(self, sizes: Counter[str], shape: ShapeSettings, given: Sequence[str]) -> None:
        """`given` are the labels that only the user has given. A scale must hold those too."""
        renamed = {key_of(old): new for old, _, new in (pair.rpartition("=") for pair in shape.rename)}
        entries = [(name, renamed.get(key_of(name), name)) for name in sorted(sizes, key=str.casefold)]
        self.is_scale = shape.as_task.is_ordinal
        if self.is_scale:
            used = {key_of(new) for _, new in entries}
            others = {key_of(step): step for step in (*given, *shape.scale)}
            entries += [("", step) for key, step in others.items() if key not in used]
            order = list(map(key_of, (*shape.scale, *proposed_order(new for _, new in entries))))
            entries.sort(key=lambda entry: order.index(key_of(entry[1])))
        with QSignalBlocker(self):
            self.clear()
            for name, new in entries:
                item = QListWidgetItem(new, self)
                item.setData(ORIGINAL, name)
                item.setToolTip(tip(f"{name or new}: {counted(sizes[name], 'document')} in the source"))
                if name:
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setCheckState(Qt.CheckState.Unchecked if name in shape.exclude else Qt.CheckState.Checked)

    def _items(self, ticked: bool) -> list[QListWidgetItem]:
        items = (self.item(place) for place in range(self.count()))
        return [item for item in items if (item.checkState() == Qt.CheckState.Checked) == ticked]

    @property
    def originals(self) -> list[str]:
        return [self.item(place).data(ORIGINAL) for place in range(self.count())]

    @property
    def excluded(self) -> list[str]:
        return [item.data(ORIGINAL) for item in self._items(ticked=False) if item.data(ORIGINAL)]

    @property
    def renamings(self) -> list[str]:
        kept = (item for item in self._items(ticked=True) if item.data(ORIGINAL) not in ("", _name(item)))
        return [f"{item.data(ORIGINAL)}={item.text()}" for item in kept]

    @property
    def steps(self) -> tuple[str, ...]:
        """From top to bottom."""
        return tuple({key_of(name): name for name in map(_name, self._items(ticked=True))}.values())

    @property
    def has_words(self) -> bool:
        """Numbers have an order of their own."""
        return not all(map(number_in, self.steps))

    def move_current(self, by: int) -> None:
        place = self.currentRow()
        if place >= 0 and 0 <= place + by < self.count():
            self.insertItem(place + by, self.takeItem(place))
            self.setCurrentRow(place + by)
            self._edited()
