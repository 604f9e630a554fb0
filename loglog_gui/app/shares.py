"""The shares on show, which follow the labels and the user's choices while they are looked at."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..engine.analyses.shares.sentences import groups_sentence
from ..engine.analyses.shares.settings import ShareSettings
from ..engine.analyses.shares.shares import Headway, Shares
from ..engine.analyses.shares.tables import difference_table, documents_behind
from ..engine.analyses.shares.use_case import Estimated, Unanswered, ask_for_shares
from ..engine.base.progress import Progress
from ..engine.base.table import Table
from ..engine.base.wording import counted
from ..engine.corpus.breakdown import holds_dates, offered_breakdowns
from ..engine.corpus.dates import AUTO
from ..engine.corpus.report import Fix
from ..engine.corpus.tables.names import names_dates
from ..engine.labels.annotations import Strategy
from ..engine.labels.snapshot import LabelSnapshot
from .corpus import Reading, read_document
from .derived import Derived, Wanted
from .labelling import LabellingState
from .labelling_parts import Pools
from .places import DocumentTarget, Place
from .session import Change
from .signals import Signal


def _breakdowns(pools: Pools, progress: Progress) -> dict[str, bool]:
    """Each field on offer, and whether it is one of times."""
    targets, documents = pools.dataset.corpus.targets, pools.dataset.corpus.documents
    names = offered_breakdowns(documents, (targets.label_field, *documents.columns.labels))
    is_time = {name: names_dates(name) or name == documents.columns.wave for name in names}
    return {name: is_time[name] or holds_dates(name, documents.fields[name]) for name in names}


def _differences(shares: Shares, column: int, progress: Progress) -> tuple[str, Table]:
    return groups_sentence(shares, column), difference_table(shares, column)


class SharesState:
    def __init__(self, labelling: LabellingState) -> None:
        self.changed = Signal[[]]()  # the settings, the fields on offer or the outcome
        self.labelling = labelling
        self.session = labelling.session
        self.jobs = jobs = labelling.session.jobs
        self.settings = ShareSettings()
        self.wanted = wanted = Wanted()
        self.estimate = Derived[Estimated | Unanswered](jobs, "shares/estimate", wanted, "Working out the shares")
        self.breakdowns = Derived[dict[str, bool]](jobs, "shares/fields", wanted)
        self.differences = Derived[tuple[str, Table]](jobs, "shares/differences")
        self.documents = Derived[Table](jobs, "shares/documents")  # behind one share
        self.reading = Derived[Reading](jobs, "shares/reading")
        self._earlier: dict[Pools, Shares] = {}  # the latest, whose predictions may serve again
        self.estimate.changed.connect(self._estimate_changed)
        self.breakdowns.changed.connect(self.changed.emit)
        self.documents.changed.connect(self.reading.clear)
        self.session.keep(self)
        self.session.on(Change.CORPUS | Change.ENCODER, lambda: self._earlier.clear())
        self.session.on(Change.ANY, self._follow)
        labelling.labels.changed.connect(self._follow)

    @property
    def outcome(self) -> Estimated | Unanswered | None:
        return self.estimate.value

    @property
    def headway(self) -> Headway | None:
        """Since the shares were last worked out, if that was with these settings."""
        outcome, snapshot = self.outcome, self.labelling.snapshot
        if isinstance(outcome, Estimated) and snapshot and outcome.shares.settings == self.settings:
            return Headway.since(outcome.shares, snapshot)
        return Headway.at_first(snapshot, self.settings.margin) if snapshot else None

    @property
    def without_blanks(self) -> list[Fix]:
        """Where a few rows have no label, they may be people who gave no answer."""
        targets = self.session.loaded.store.corpus.targets if self.session.loaded else None
        if targets is None or 2 * targets.class_sizes().sum() < len(targets):
            return []
        return [Fix("Count only those with a label", (("include", targets.scheme.outputs),))]

    def restore(self, settings: ShareSettings) -> None:
        self.settings = settings
        self._follow()
        self.changed.emit()

    def choose(self, **changes: object) -> None:
        if (settings := self.settings.replace(**changes)) != self.settings:
            self.restore(settings)
            self.session.edited.emit()

    def add_documents(self, path: Path) -> None:
        """As one more wave, by which the shares are then broken down. A search for one class simply goes on."""
        sought = self.labelling.sought if self.labelling.queue is Strategy.LIKELY else ""
        before = len(self.session.dataset.corpus) if self.session.dataset else 0

        def added() -> None:
            if (dataset := self.session.dataset) and sought:
                self.labelling.seek(sought)
                self.session.jump.emit(Place("label"))
                new = counted(len(dataset.corpus) - before, "document is", "documents are")
                self.jobs.notice.emit(f"{new} new. The claim starts afresh, since it must cover them too")
            elif dataset:
                self.choose(by=dataset.corpus.documents.columns.wave, over="", period=AUTO)
                self.labelling.choose_queue(Strategy.RANDOM)
                self.session.jump.emit(Place("results", "shares"))

        if (source := self.session.source) is None:
            return
        if path.resolve() in (each.resolve() for each in source.paths):
            self.jobs.problem.emit(f"“{path.name}” is part of the corpus already.")
        else:
            reading = source.reading.replace(add=(*source.reading.add, str(path)))
            self.session.rework(replace(source, reading=reading), then=added)

    def _follow(self) -> None:
        dataset, snapshot, pools = self.session.dataset, self.labelling.snapshot, self.labelling.pools
        self.breakdowns.follow(_breakdowns, pools)
        if dataset is None or snapshot is None or pools is None:
            self.estimate.clear()
            return
        earlier = self._earlier.get(pools)

        def work(
            pools: Pools, snapshot: LabelSnapshot, settings: ShareSettings, job: Progress
        ) -> Estimated | Unanswered:
            return ask_for_shares(dataset, settings, job, snapshot, pools.for_labelling, earlier)

        self.estimate.follow(work, pools, snapshot, self.settings)

    def _estimate_changed(self) -> None:
        if isinstance(self.outcome, Estimated):
            self._earlier = {self.estimate.of[0]: self.outcome.shares}
        else:
            self.differences.clear()
            self.documents.clear()
        self.changed.emit()

    def compare_groups(self, shares: Shares, column: int) -> None:
        self.differences.ask(_differences, shares if shares.breakdown else None, column)

    def list_documents(self, shares: Shares, group: int, output: int) -> None:
        self.documents.ask(lambda shares, group, of, job: documents_behind(shares, group, of), shares, group, output)

    def read(self, shares: Shares, place: int) -> None:
        self.reading.ask(read_document, shares.corpus.documents, DocumentTarget(int(shares.rows[place])))
