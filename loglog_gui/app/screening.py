"""Screening as reviewers do: maybe, reasons for exclusion, their own terms, and the flow of records."""

from ..engine.analyses.active_learning.flow import Diagram, diagram_of, flow_of
from ..engine.base.progress import Progress
from ..engine.labels.settings import Terms
from ..engine.labels.snapshot import LabelSnapshot
from ..engine.report.screening import screening_methods
from .derived import Derived
from .labels import LabelsState
from .signals import Signal


def _diagram_and_methods(snapshot: LabelSnapshot, including: str, progress: Progress) -> tuple[Diagram, str]:
    flow = flow_of(snapshot, including)
    return diagram_of(flow), screening_methods(flow)


class ScreeningState:
    def __init__(self, labels: LabelsState) -> None:
        self.terms_changed = Signal[[]]()
        self._labels = labels
        self.settings = Terms()
        self.flow = Derived[tuple[Diagram, str]](labels.session.jobs, "loop/flow")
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
        self.flow.ask(_diagram_and_methods, self._labels.snapshot, including)
