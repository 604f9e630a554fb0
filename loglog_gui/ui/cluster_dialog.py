"""Choosing where the long work runs."""

from PySide6.QtWidgets import QLayout, QRadioButton, QWidget

from ..app.cluster import ClusterState
from ..engine.runtime.cluster import LOCAL
from .dialogs import Dialog
from .preferences import Preferences
from .widgets.basics import button, label, line_edit
from .widgets.layouts import column, panel, row, rule
from .widgets.messages import Notice

WIDTH = 480
PURPOSE = (
    "Training, the automatic search, encoding and classifying many documents can run on a Dask cluster. "
    "It gives the same results, and is worth it for work that would take hours."
)
CONNECTED = "Connected to {}, until you disconnect or quit. A new worker's first training waits while it compiles."
LEAVING = "Your documents and labels will leave this computer. Use only a cluster and a network that you trust."


class ClusterDialog(Dialog):
    def __init__(self, parent: QWidget, state: ClusterState, preferences: Preferences) -> None:
        super().__init__(parent, "Other computers")
        self._state = state
        self._preferences = preferences
        self.remote = QRadioButton("Other computers, through a scheduler")
        self.local = QRadioButton("Worker processes on this computer, to try it out")
        (self.local if state.cluster and state.cluster.address == LOCAL else self.remote).setChecked(True)
        self.address = line_edit("The scheduler's address", "tcp://server:8786")
        self.address.setText(preferences.scheduler)
        self._details = panel(column(self.address, label(LEAVING, "caption", wrap=True)))
        self._details.setContentsMargins(23, 0, 0, 0)
        self.status = label(wrap=True)
        self.problem = Notice("problem")
        self.go = button("", self._go, "primary")
        self.go.setDefault(True)
        self.cancel = button("Cancel", self.reject)
        self.drop = button("Disconnect", state.disconnect)
        purpose = label(PURPOSE, "muted", wrap=True)
        purpose.setFixedWidth(WIDTH)
        parts = purpose, self.remote, self._details, self.local, rule(), self.status, self.problem
        body = column(*parts, row(self.drop, None, self.cancel, self.go), margin=18, spacing=10)
        body.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(body)
        self.local.toggled.connect(lambda: self._show())
        self.address.textEdited.connect(lambda: self._show())
        state.changed.connect(self._show)
        self.finished.connect(lambda: self._let_go())
        self._show()
        self.address.setFocus()

    def _let_go(self) -> None:
        self._state.changed.disconnect(self._show)
        if not self._state.cluster:
            self._state.disconnect()

    def _go(self) -> None:
        if self._state.cluster:
            self.accept()
        elif self.local.isChecked():
            self._state.connect(LOCAL)
        else:
            self._preferences.scheduler = self.address.text()
            self._state.connect(self.address.text())

    def _show(self) -> None:
        state, cluster = self._state, self._state.cluster
        can_choose = not (cluster or state.is_connecting)
        idle = "Connecting…" if state.is_connecting else "Not connected: all work runs on this computer."
        self.status.setText(CONNECTED.format(cluster.description) if cluster else idle)
        self.problem.say([state.refusal])
        for control in (self.remote, self.local):
            control.setEnabled(can_choose)
        self._details.setEnabled(can_choose and self.remote.isChecked())
        self.go.setText("Done" if cluster else "Connect")
        self.go.setEnabled(bool(cluster or (can_choose and (self.local.isChecked() or self.address.text().strip()))))
        self.cancel.setVisible(not cluster)
        self.drop.setVisible(bool(cluster))
