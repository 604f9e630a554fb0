"""What surrounds the pages: the navigation rail, the mouse's side buttons and the status bar."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QStatusBar, QToolButton

from ..app.jobs import JobRunner
from ..engine.base.wording import counted
from ..engine.runtime.cluster import Cluster
from ..engine.runtime.compiled import is_compiling
from ..engine.workflow.load import Loaded
from .host import Pause
from .widgets.basics import ElidedLabel, button, elided, label, say_or_hide, tip
from .widgets.layouts import column, panel, row

COMPILING = "Preparing fast routines for this computer (first run only)"


class Rail(QFrame):
    def __init__(self, pages: Iterable[QAction], history: Iterable[QAction], aids: Iterable[QAction]) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons: dict[QAction, QToolButton] = {}
        arrows = row(*(self._button(action, 18) for action in history), spacing=0)
        self.setLayout(
            column(
                arrows,
                *(self._button(page, 24) for page in pages),
                None,
                *(self._button(aid, 20) for aid in aids),
                margin=6,
                spacing=4,
            )
        )
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Results") + 32)

    def _button(self, action: QAction, size: int) -> QToolButton:
        made = self.buttons[action] = QToolButton()
        made.setDefaultAction(action)
        made.setAccessibleName(action.iconText())
        made.setIconSize(QSize(size, size))
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        if size > 18:
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        return made


class SideButtons(QObject):
    """Back and Forward on the mouse. It listens on the native window, because tables and text keep every click."""

    def __init__(self, parent: QObject, back: QAction, forward: QAction) -> None:
        super().__init__(parent)
        self._actions = {Qt.MouseButton.BackButton: back, Qt.MouseButton.ForwardButton: forward}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or event.button() not in self._actions:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._actions[event.button()].trigger()
        return True


class StatusBar(QStatusBar):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self.setSizeGripEnabled(False)
        self.message = ElidedLabel(role="muted")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setFixedWidth(180)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self.cancel_job, "link")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click must not take the keyboard from the page
        self.corpus = label(role="muted")
        self.cluster = button("", None, "link")
        self.cluster.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.show_cluster(None)
        line = row(self.message, self.bar, self.cancel, self.corpus, self.cluster, grow=self.message)
        line.setContentsMargins(10, 0, 10, 0)
        content = panel(line)
        content.setFixedHeight(self.fontMetrics().height() + 10)
        self.addPermanentWidget(content, 1)
        self._last_notice = ""
        self._again = Pause(self, self._show_job, 250)  # compiling reports no progress
        jobs.changed.connect(self._show_job)
        jobs.notice.connect(self._show_notice)
        self._show_job()

    def show_corpus(self, loaded: Loaded | None) -> None:
        parts = []
        if loaded:
            corpus = loaded.dataset.corpus
            parts = [corpus.documents.name, counted(len(corpus), "document"), loaded.source.shape.selection]
        short = (elided(self, part, 300) for part in parts if part)
        self.corpus.setText("  ·  ".join(short))
        self.corpus.setToolTip(tip(parts[-1]) if parts else "")

    def show_cluster(self, cluster: Cluster | None) -> None:
        """All the while, since documents may be leaving the computer."""
        say_or_hide(self.cluster, f"Other computers: {cluster.description}" if cluster else "")

    def cancel_job(self) -> None:
        if job := self._jobs.shown:
            self._jobs.cancel(job.key)
            self._show_notice("Cancelled")

    def outdate_notice(self) -> None:
        """The user has done something else since."""
        self._last_notice = ""
        self._show_job()

    def _show_notice(self, text: str) -> None:
        self._last_notice = text
        self.message.setText(text)

    def _show_job(self) -> None:
        job = self._jobs.shown
        if job:
            self._last_notice = ""
            self.bar.setValue(round(1000 * job.fraction))
            self._again.start()
        self.message.setText(f"{COMPILING if is_compiling() else job.message}…" if job else self._last_notice)
        self.bar.setVisible(job is not None)
        self.cancel.setVisible(job is not None)
        self.corpus.setVisible(job is None)
