"""A form for any group of settings, derived from their declarations."""

from collections.abc import Callable, Collection, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QSpinBox, QWidget

from ...engine.base.errors import LogLogError
from ...engine.base.settings import Setting, Settings, Value
from ...engine.base.wording import without_flags
from .basics import Check, Choice, label, say_or_hide, tip
from .layouts import column

S = TypeVar("S", bound=Settings)
Editor = QCheckBox | Choice | QSpinBox | QLineEdit
Row = str | QWidget  # a setting's name, a heading, or another control, captioned with its accessible name
ARROW_AND_PADDING = 44  # pixels


class _Number(QSpinBox):
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)  # after the click, so that typing replaces "All"

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a long form must not change its settings


def _editor(declared: Setting, edited: Callable[[], object]) -> Editor:
    if isinstance(declared.default, bool):
        return Check(declared.label, lambda _: edited())
    if declared.choices:
        return Choice(declared.label, edited, declared.choices)
    if isinstance(declared.default, int) and declared.bounds:
        number = _Number()
        number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        number.setRange(int(declared.bounds[0]), int(declared.bounds[1]))
        number.setSpecialValueText(declared.zero)
        number.setMinimumWidth(70)
        number.valueChanged.connect(lambda: edited())
        return number
    line = QLineEdit()
    line.setMaxLength(1 << 22)
    line.setPlaceholderText(declared.zero)
    line.textEdited.connect(lambda: edited())
    return line


def _read(declared: Setting, editor: Editor) -> Value:
    if isinstance(editor, QCheckBox):
        return editor.isChecked()
    if isinstance(editor, QSpinBox):
        return editor.value()
    if isinstance(editor, Choice):
        return str(editor.currentData())
    # Where the decimal mark is a comma, people type one; but 1,000 could mean either.
    text = editor.text()
    if isinstance(declared.default, float) and (text.startswith("0,") or len(text.partition(",")[2]) != 3):
        text = text.replace(",", ".")
    return declared.parse(text)


def _write(declared: Setting, editor: Editor, value: Value) -> None:
    with QSignalBlocker(editor):
        if isinstance(editor, QCheckBox):
            editor.setChecked(bool(value))
        elif isinstance(editor, QSpinBox) and isinstance(value, int):
            editor.setValue(value)
        elif isinstance(editor, Choice):
            editor.select(value)
        elif isinstance(editor, QLineEdit):
            editor.setText(declared.format(value))


class SettingsForm(QWidget, Generic[S]):
    """`value` is the last valid state; while the entries are not valid, `error` says why."""

    def __init__(self, value: S, changed: Callable[[], object], rows: Iterable[Row] | None = None) -> None:
        super().__init__()
        self._changed = changed
        self.editors: dict[str, Editor] = {}
        self.controls: list[QWidget] = []  # from top to bottom
        self.error = label(role="error", wrap=True)
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._form.setVerticalSpacing(6)
        for each in [declared.name for declared in value.declared()] if rows is None else rows:
            self._add(self._make_editor(value.declaration(each)) if isinstance(each, str) else each)
        self.setLayout(column(self._form, self.error, None))
        self.set_value(value)

    def _make_editor(self, declared: Setting) -> Editor:
        editor = self.editors[declared.name] = _editor(declared, self._edited)
        editor.setAccessibleName(declared.label)
        editor.setToolTip(tip(declared.help))
        return editor

    def _add(self, widget: QWidget) -> None:
        if isinstance(widget, QCheckBox | QLabel):
            self._form.addRow(widget)
        else:
            caption = label(widget.accessibleName(), "muted")
            caption.setToolTip(widget.toolTip())
            self._form.addRow(caption, widget)
        if not isinstance(widget, QLabel):
            self.controls.append(widget)

    def set_value(self, value: S) -> None:
        self.value = value
        for name, editor in self.editors.items():
            _write(value.declaration(name), editor, getattr(value, name))
        self.complain("")
        self.hide_rows(value.unused())

    def make_room_for(self, name: str) -> None:
        """A list whose longest entry does not fit beside its caption goes under it."""
        widest = max(map(self.fontMetrics().horizontalAdvance, (self.value.declaration(name).choices or {}).values()))
        self.editors[name].setMinimumWidth(widest + ARROW_AND_PADDING)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)

    def hide_rows(self, names: Collection[str]) -> None:
        for name, editor in self.editors.items():
            self._form.setRowVisible(editor, name not in names)

    def show_control(self, control: QWidget, is_shown: bool) -> None:
        self._form.setRowVisible(control, is_shown)

    def complain(self, message: str) -> None:
        say_or_hide(self.error, without_flags(message))

    def _edited(self) -> None:
        try:
            self.value = self.value.replace(
                **{name: _read(self.value.declaration(name), editor) for name, editor in self.editors.items()}
            )
        except LogLogError as error:
            self.complain(str(error))
        else:
            self.complain("")
            self.hide_rows(self.value.unused())
        self._changed()
