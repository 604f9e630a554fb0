"""How far the coders agree, with room for every class."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from ...app.labelling import LabellingState
from ...engine.analyses.active_learning.agreement import agreement_table
from ...engine.analyses.active_learning.sentences import agreeing
from ...engine.base.wording import counted
from ...engine.labels.annotations import Strategy
from ..widgets.basics import button, label, say_or_hide
from ..widgets.layouts import column, row
from ..widgets.shown import when_shown
from ..widgets.table_view import TableView


class AgreementView(QFrame):
    def __init__(self, labelling: LabellingState, close: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._labelling, self._close = labelling, close
        self.sentence = label(wrap=True)
        self.settle = button("", self._settle, "primary")
        self.view = TableView(labelling.jobs, "Agreement", stretch=["class"])
        heading = row(label("Agreement", "title"), None, self.view.save_button(), self.settle, button("Back", close))
        self.setLayout(column(heading, self.sentence, self.view, margin=12))
        show = when_shown(self, self._show)
        labelling.agreement.changed.connect(show)
        show()

    def _settle(self) -> None:
        self._labelling.choose_queue(Strategy.DISPUTED)
        self._close()

    def _show(self) -> None:
        if (found := self._labelling.agreement.value) is None:
            self._close()
            return
        self.sentence.setText(agreeing(found) + " No disagreements are left." * (not found.unsettled))
        say_or_hide(self.settle, f"Settle {counted(found.unsettled, 'disagreement')}" * bool(found.unsettled))
        self.view.set_table(agreement_table(found))
