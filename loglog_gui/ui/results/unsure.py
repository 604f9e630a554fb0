"""“Leave the unsure ones to me”: how sure the model must be to label a document, and how accurate it then is."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from ...app.predict import PredictState
from ...engine.views.prediction_tables import unsure_sentence, unsure_steps
from ..widgets.basics import Check, label
from ..widgets.layouts import row

HELP = "Documents that the model is least sure of get no predicted label. Sort by Unsure to label them yourself."


class UnsureBar(QWidget):
    def __init__(self, state: PredictState) -> None:
        super().__init__()
        self._state = state
        self._steps: list[float] = []
        self.tick = Check("Leave the unsure ones to me", lambda _: self._choose(), HELP)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("How many to leave")
        self.slider.setFixedWidth(130)
        self.slider.setPageStep(2)
        self.slider.valueChanged.connect(lambda: self._choose())
        self.sentence = label(role="caption", wrap=True)
        self.setLayout(row(self.tick, self.slider, self.sentence, grow=self.sentence))

    def _choose(self) -> None:
        self._state.leave_unsure(self._steps[self.slider.value()] if self.tick.isChecked() and self._steps else 0.0)

    def show_predictions(self) -> None:
        if (found := self._state.predictions) is None:
            return
        least = found.least_confidence
        self._steps = unsure_steps(found)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(self._steps) - 1, 0))
            self.slider.setValue(sum(step < least for step in self._steps) if least else len(self._steps) // 4)
        self.tick.setChecked(bool(least))
        self.slider.setVisible(bool(least))
        self.sentence.setText(unsure_sentence(found) if least else "")
        self.setVisible(bool(self._steps))
