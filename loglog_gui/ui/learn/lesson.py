"""One lesson of the classification guide: its formulas, a slider through its steps, a table and a plot."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from ...app.lessons import LessonsState
from ...engine.base import ticks
from .. import theme
from ..page import WaysToOpen
from ..plots.lines import Axis, Line, LinePlot
from ..widgets.basics import ElidedLabel, button
from ..widgets.layouts import card, column, panel, row, splitter
from ..widgets.messages import OrEmpty
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView
from .paper import AIRY, equation


class LessonView(QWidget):
    def __init__(self, state: LessonsState, name: str, ways_to_open: WaysToOpen) -> None:
        super().__init__()
        self._state, self._ways_to_open = state, ways_to_open
        self._lesson = state.lessons[name]
        self.formulas = equation()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Step")
        self.slider.setFixedWidth(220)
        self.next = button(
            "Next", lambda: self.slider.setValue((self.slider.value() + 1) % (self.slider.maximum() + 1))
        )
        self.place, self.about = ElidedLabel(role="heading"), ElidedLabel(role="caption")
        self.view = TableView(state.jobs, "The lesson's numbers", stretch=["word", "document"])
        self.plot = LinePlot(state.jobs, name.title())
        above = card(row(self.slider, self.next, self.place, grow=self.place), self.formulas, self.about)
        figure = row(self.plot, column(self.plot.save_button(), None), grow=self.plot, spacing=0)
        below = splitter(f"lesson {name}", {card(self.view, margin=8): 56, card(figure, margin=8): 44})
        self._stack = OrEmpty(panel(column(above, below, grow=below)), "school-outline")
        self.setLayout(column(self._stack))
        self.slider.valueChanged.connect(lambda step: state.go_to(name, step))
        for part in (state.room, self._lesson):
            while_shown(self, part.wanted)
            part.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        lesson, room = self._lesson.value, self._state.room.value
        if lesson is None or room is None:
            refusal = self._state.room.refusal
            self._stack.say(
                *(("Nothing to learn from", refusal, self._ways_to_open) if refusal else ("Working it out…",))
            )
            return
        self._stack.show_content()
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(lesson.steps - 1)
            if self._lesson.is_current:
                self.slider.setValue(lesson.step)
        self.place.setText(lesson.place)
        self.formulas.setText(AIRY.format("<br>".join(lesson.formulas)))
        first, second = room.classes
        self.about.setText(
            f"Eisenstein (2019), chapter 2. Trained on {len(room.y)} documents of “{first}” and “{second}”."
        )
        self.view.set_table(lesson.table)
        figure = lesson.figure

        def series(place: int, name: str) -> int:
            if figure.is_of_classes:
                return self._state.session.series_of(room.classes, place)
            return theme.model_series(place) if name else theme.INK

        lines = [
            Line(name, x, y, series(place, name), len(x) < 20)
            for place, (name, (x, y)) in enumerate(figure.lines.items())
        ]
        x, y = (Axis(title, ticks.number, log) for title, log in zip(figure[1:3], figure.logarithmic, strict=True))
        self.plot.set_lines(lines, x, y, at=figure.at)
