"""The question before work is put away, and the steps that save all of it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

from ..app.session import Confirm
from ..app.unsaved import Exit
from ..app.workspace import Workspace
from . import dialogs
from .dialogs import Button
from .host import Pause, queued

Then = Callable[[], object]
Step = Callable[[Then], object]  # it makes the call that it is given, unless the user backs out
PATIENCE = 400  # milliseconds, before a wait is shown
WIDTH = 56  # letters in a line of the question


def _hold_still(box: QMessageBox) -> None:
    """Its words change as jobs end. Were it laid out again, “Don't save” could slide under the pointer."""
    box.ensurePolished()
    save = box.button(Button.Save)
    save.setMinimumWidth(save.sizeHint().width())
    [risks] = (label for label in box.findChildren(QLabel) if label.text() == box.informativeText())
    letters = risks.fontMetrics()
    width = WIDTH * letters.averageCharWidth()
    risks.setAlignment(Qt.AlignmentFlag.AlignTop)
    risks.setMinimumSize(width, risks.heightForWidth(width) + letters.lineSpacing())  # a job's end may add a risk


class Leaving(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, save_project: Step) -> None:
        super().__init__(window)
        self._window = window
        self._save_project = save_project
        self._jobs = workspace.jobs
        self._session = workspace.session
        self._project = workspace.project
        self._predict = workspace.predict
        self._unsaved = workspace.unsaved
        self._box: QMessageBox | None = None
        self._look_again: Then = lambda: None  # whenever a job has moved on
        self._patience = Pause(self, self._show_wait, PATIENCE)
        # Queued, so that whatever follows from a job's end has happened.
        self._jobs.changed.connect(queued(self, lambda: self._look_again()))

    def _stop(self) -> None:
        box, self._box, self._look_again = self._box, None, lambda: None
        self._patience.stop()
        if box:
            box.reject()

    def _adopt(self, box: QMessageBox) -> QMessageBox:
        self._box = box
        box.finished.connect(lambda: self._stop() if self._box is box else None)
        return box

    def open(self, exit: Exit, start: Callable[[Confirm], object]) -> None:
        """Asks before other work is read, and again afterwards if the user has done more meanwhile."""

        def go_on() -> None:
            before = self._unsaved.deeds()
            start(lambda then: then() if self._unsaved.deeds() == before else self.ask(exit, then))

        self.ask(exit, go_on)

    def ask(self, exit: Exit, then: Then) -> None:
        """Go on at once, or after asking what to do with unsaved work."""
        self._stop()
        if not self._unsaved.at_risk(exit):
            then()
            return
        self._session.stop_opening_other()  # or it would put away the work that is being asked about
        box = self._adopt(dialogs.save_question(self._window, "Save your work first?"))

        def look_again() -> None:
            if risks := self._unsaved.at_risk(exit):
                box.setInformativeText("\n".join(f"•  {risk}" for risk in risks))
                box.button(Button.Save).setText("Finish and save" if self._unsaved.in_the_making else "Save")
            else:
                self.ask(exit, then)

        def answered(answer: int) -> None:
            if answer == Button.Save:
                self._take(self._steps(), partial(self.ask, exit, then))
            elif answer == Button.Discard:
                self._jobs.saves.give_up(*self._jobs.saves.failures)
                then()

        self._look_again = look_again
        look_again()
        if self._unsaved.in_the_making:
            _hold_still(box)
        box.finished.connect(answered)
        box.open()

    def _steps(self) -> list[Step]:
        retries = [partial(dialogs.save, self._window, self._jobs, each.output) for each in self._jobs.saves.failures]
        return [*retries, self._wait, self._apply, self._wait, self._save, self._wait]

    def _take(self, steps: Sequence[Step], then: Then) -> None:
        if steps:
            steps[0](partial(self._take, steps[1:], then))
        else:
            then()

    def _apply(self, then: Then) -> None:
        if choices := self._session.unapplied:
            self._session.rework(*choices)
        then()

    def _save(self, then: Then) -> None:
        if self._session.source and (
            self._project.unsaved or self._project.has_unsaved_labels or self._predict.unsaved
        ):
            self._save_project(then)
        elif self._predict.unsaved:
            dialogs.save(self._window, self._jobs, self._predict.table_output(), then)
        else:
            then()

    def _wait(self, then: Then) -> None:
        def look_again() -> None:
            if not self._unsaved.in_the_making:
                self._stop()
                then()
            elif self._box and (job := self._jobs.shown):
                self._box.setInformativeText(f"{job.title}…")

        self._look_again = look_again
        self._patience.start()
        look_again()

    def _show_wait(self) -> None:
        box = self._adopt(
            dialogs.message_box(self._window, "Finishing the work, so that it can be saved.", Button.Cancel)
        )
        box.button(Button.Cancel).setText("Stay here")
        box.open()
        self._look_again()
