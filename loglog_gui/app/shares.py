"""The shares on show, which follow the labels and the user's choices while they are looked at."""

from __future__ import annotations

from collections.abc import Callable

from ..engine.base.progress import Progress
from ..engine.corpus.breakdown import offered_breakdowns
from ..engine.shares.headway import Headway
from ..engine.shares.settings import RANDOM, ShareSettings
from ..engine.workflow.shares import Estimated, Unanswered, ask_for_shares
from .following import follow_dataset
from .loop import LoopState
from .session import ON_RESULTS
from .signals import Signal

SHARES = ON_RESULTS + "shares"
BREAKDOWNS = ON_RESULTS + "breakdowns"


class SharesState:
    def __init__(self, loop: LoopState) -> None:
        self.changed = Signal[[]]()
        self.loop = loop
        self.session = loop.session
        self.jobs = loop.session.jobs
        self.settings = ShareSettings()
        self.outcome: Estimated | Unanswered | None = None
        self.breakdowns: tuple[str, ...] | None = None  # the fields on offer, once they are known
        self._is_active = False
        self._outcome_of: object = None  # the labels and settings behind `outcome`
        self._running_for: object = None
        self._earlier: Estimated | None = None  # whose predictions may serve again
        self.session.opened.connect(lambda: self.restore(ShareSettings()))
        self.session.encoder_changed.connect(self._documents_replaced)
        loop.labels.changed.connect(self._follow)
        follow_dataset(self.session, self._documents_replaced, self._follow)

    @property
    def _wanted(self) -> object:
        return self.loop.sheet, self.settings

    @property
    def is_current(self) -> bool:
        return self._outcome_of == self._wanted

    @property
    def headway(self) -> Headway | None:
        """Since the shares were last worked out, if that was with these settings."""
        outcome, sheet = self.outcome, self.loop.sheet
        if isinstance(outcome, Estimated) and sheet and outcome.shares.settings == self.settings:
            return Headway.since(outcome.shares, sheet)
        return None

    def _adopt(self, settings: ShareSettings) -> None:
        self.settings = settings
        self.loop.trust_imported(settings.random_labels == RANDOM)

    def restore(self, settings: ShareSettings) -> None:
        self._adopt(settings)
        self.changed.emit()

    def choose(self, **changes: object) -> None:
        if (settings := self.settings.replace(**changes)) != self.settings:
            self._adopt(settings)
            self.session.edited.emit()
            self._follow()

    def set_active(self, is_active: bool) -> None:
        self._is_active = is_active
        self._follow()

    def _documents_replaced(self) -> None:
        self.jobs.cancel(SHARES, BREAKDOWNS)
        self.outcome = self._earlier = self._outcome_of = self.breakdowns = None
        self._follow()

    def _follow(self) -> None:
        if self._is_active:
            self.work_out()
        elif self._running_for != self._wanted:
            self.jobs.cancel(SHARES)

    def maker(self) -> Callable[[Progress], Estimated | Unanswered] | None:
        """A call for a worker, on the labels and settings as they are now."""
        dataset, sheet, settings = self.session.dataset, self.loop.sheet, self.settings
        if dataset is None or sheet is None:
            return None
        if self.is_current and (outcome := self.outcome):
            return lambda progress: outcome
        pool = self.loop.pool_maker()
        earlier = self._earlier.shares if self._earlier else None
        return lambda progress: ask_for_shares(dataset, settings, progress, sheet, pool, earlier)

    def work_out(self) -> None:
        self._list_breakdowns()
        wanted = self._wanted

        def done(outcome: Estimated | Unanswered) -> None:
            self.outcome, self._outcome_of = outcome, wanted
            self._earlier = outcome if isinstance(outcome, Estimated) else self._earlier
            self.changed.emit()

        if self.is_current:
            self.jobs.cancel(SHARES)
        elif not (self.jobs.running(SHARES) and self._running_for == wanted) and (make := self.maker()):
            self._running_for = wanted
            self.jobs.run(SHARES, make, done, "Working out the shares")
        self.changed.emit()

    def _list_breakdowns(self) -> None:
        if (dataset := self.session.dataset) is None or self.breakdowns is not None or self.jobs.running(BREAKDOWNS):
            return
        documents = dataset.corpus.documents
        of_labels = (dataset.corpus.targets.label_field, *documents.columns.labels)

        def done(fields: tuple[str, ...]) -> None:
            self.breakdowns = fields
            self.changed.emit()

        self.jobs.run(BREAKDOWNS, lambda job: offered_breakdowns(documents, of_labels), done)
