"""What is marked in the document on show: the evidence for its suggestion, and the hits of a search."""

from functools import partial

from ..engine.base.progress import Progress
from ..engine.features.dataset import Dataset
from ..engine.labelling.suggestions import Suggestions
from ..engine.lexicon.hits import Hits
from ..engine.models.explanation import Explanation, Labelled, explain
from ..engine.targets.overlay import truth_targets
from ..engine.targets.sheet import LabelSheet
from ..engine.text.excerpt import Marked
from ..engine.views.concordance import marked
from .jobs import JobRunner
from .signals import Signal


class Highlights:
    def __init__(self, jobs: JobRunner, prefix: str) -> None:
        self.changed = Signal[[]]()
        self.evidence: Explanation | None = None
        self.hit_marks: Marked | None = None
        self._jobs = jobs
        self._weighing = prefix + "evidence"
        self._marking = prefix + "hit marks"

    def forget_evidence(self) -> None:
        self.evidence = None
        self._jobs.cancel(self._weighing)

    def forget_hits(self) -> None:
        self.hit_marks = None
        self._jobs.cancel(self._marking)

    def weigh(self, row: int, said: Suggestions, sheet: LabelSheet, dataset: Dataset) -> None:
        """Unless that is done or under way."""
        if self.evidence is not None or self._jobs.running(self._weighing):
            return
        against = sheet.label(row)

        def done(evidence: Explanation) -> None:
            self.evidence = evidence
            self.changed.emit()

        def work(job: Progress) -> Explanation:
            labelled = Labelled(dataset, truth_targets(sheet), sheet.known_rows[sheet.known_rows != row])
            return explain(said.model_for(row, against), sheet.corpus.documents.text(row), against, job, labelled)

        self._jobs.run(self._weighing, work, done)

    def mark_hits(self, row: int, hits: Hits) -> None:
        def done(marks: Marked) -> None:
            self.hit_marks = marks
            self.changed.emit()

        if not self.hit_marks:
            self._jobs.run(self._marking, partial(marked, hits, row, None), done)
