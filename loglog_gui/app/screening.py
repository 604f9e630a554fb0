"""Screening as reviewers do: maybe, reasons for exclusion, their own terms, and the flow of records."""

from ..engine.analyses.active_learning.flow import Flow, flow_of
from ..engine.labels.settings import Terms
from .derived import Derived
from .labels import LabelsState
from .signals import Signal


class ScreeningState:
    def __init__(self, labels: LabelsState) -> None:
        self.terms_changed = Signal[[]]()
        self._labels = labels
        self.settings = Terms()
        self.flow = Derived[Flow](labels.session.jobs, "loop/flow")
        labels.session.keep(self)

    def restore(self, settings: Terms) -> None:
        self.settings = settings
        self.terms_changed.emit()

    def highlight(self, terms: Terms) -> None:
        if terms != self.settings:
            self.restore(terms)
            self._labels.session.edited.emit()

    @property
    def reasons(self) -> list[str]:
        """In the order of their first use, so that each keeps its key."""
        snapshot = self._labels.snapshot
        return list(dict.fromkeys(snapshot.exclusion_reasons.values())) if snapshot else []

    def count(self, including: str) -> None:
        self.flow.clear()
        self.flow.ask(lambda snapshot, including, job: flow_of(snapshot, including), self._labels.snapshot, including)
