"""Other lines of work on the open corpus: those that may be meant for it, and choosing among them."""

from collections.abc import Callable, Sequence
from functools import partial

from ..engine.base.progress import Progress
from ..engine.base.wording import counted
from ..engine.files.lines_of_work import Saved
from ..engine.labels.log import Edit
from ..engine.labels.merging import merging, replacing
from ..engine.labels.store import LabelStore
from ..engine.workflow.earlier_labels import Earlier, Line, all_lines, as_labelled, lines_on_offer
from .labels import LabelsState
from .session import ON_RESULTS, Change
from .signals import Signal

OFFERS = ON_RESULTS + "earlier labels/offers"
LISTING = ON_RESULTS + "earlier labels/all"


class EarlierState:
    def __init__(self, labels: LabelsState) -> None:
        self.changed = Signal[[]]()
        self.labels = labels
        self.session = labels.session
        self.jobs = labels.session.jobs
        self.offered: Sequence[Line] = ()  # not applied, since only the user can say whose they are
        self.saved_in = ""  # a project that has labels for the corpus, which is open without one
        self._has_looked = False
        self.session.opened.connect(self._forget)
        self.session.on(Change.ANY, self._look)

    def _forget(self) -> None:
        self._has_looked = False
        self._show(Earlier())

    def _show(self, earlier: Earlier) -> None:
        self.offered = earlier.lines
        self.saved_in = earlier.saved_in
        self.changed.emit()

    def _arguments(self, store: LabelStore) -> tuple[Saved, tuple[Edit, ...]]:
        return self.session.resumed.saved, tuple(store.log.edits)

    def _look(self) -> None:
        if (store := self.labels.store) and not self._has_looked:
            self._has_looked = True
            work = partial(lines_on_offer, self.session.journals, *self._arguments(store), store.corpus)
            self.jobs.run(OFFERS, work, self._show)

    def list_all(self, then: Callable[[list[Line]], object]) -> None:
        if store := self.labels.store:
            work = partial(all_lines, self.session.journals, *self._arguments(store), store.corpus)
            self.jobs.run(LISTING, work, then, "Looking for earlier labels")

    def is_continued_by(self, line: Line) -> bool:
        """Whether it goes on from the open labels, so that to use it loses none."""
        edits = self.session.log.edits
        return not edits or any(edit.id == edits[-1].id for edit in line.log.edits)

    def _answered(self, tips: Sequence[str], notice: str) -> None:
        self._show(Earlier([line for line in self.offered if line.journal.tip not in tips], self.saved_in))
        self.jobs.notice.emit(notice)

    @property
    def _tips(self) -> list[str]:
        return [line.journal.tip for line in self.offered]

    def keep(self) -> None:
        """The labels that are open. Those on offer stay in the list, but are not brought up again."""
        tips = self._tips
        done = partial(self._answered, tips, "The others stay under File → Earlier labels")
        self.labels.make(lambda store: None, then=done, settled=tips)

    def use(self, line: Line) -> None:
        """In place of the open labels, which stay in the list."""
        session = self.session
        tips = [*self._tips, line.journal.tip]
        journal, source = session.journal, session.source

        def draw_up(store: LabelStore) -> Edit:
            assert source
            journal.branch(source)
            return replacing(store, line.log, Progress())

        def done() -> None:
            self._answered(tips, f"Now using {line.summary}")
            if source and (wanted := as_labelled(source, line.journal.last)) != source:
                session.rework(wanted)

        self.labels.make(draw_up, len(line.log.annotations) + len(session.log.annotations), done, tips)

    def merge(self, line: Line) -> None:
        tips = [line.journal.tip]
        said = []

        def draw_up(store: LabelStore) -> Edit:
            merge = merging(store, line.log, Progress())
            kept = f"; yours stay on {counted(merge.conflicts, 'document')} in conflict" if merge.conflicts else ""
            said.append(f"Merged {counted(merge.gained, 'label')}{kept}")
            return merge.edit

        size = len(line.log.annotations) + len(self.session.log.annotations)
        self.labels.make(draw_up, size, lambda: self._answered(tips, *said), tips)
