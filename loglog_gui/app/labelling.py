"""The labelling loop: which document is on show, what the model says of it, and how the work is going."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from ..engine.analyses.active_learning.agreement import Agreement, agreement
from ..engine.analyses.active_learning.queues import TITLES, Guidance, Pick, next_picks
from ..engine.analyses.active_learning.ranking import RANDOM_START, likelihoods, rank, second_opinions
from ..engine.analyses.active_learning.scoring import Standing, standing
from ..engine.analyses.active_learning.stopping import RECALL, Search, search_for
from ..engine.analyses.active_learning.suggestions import Suggestions, can_be_given
from ..engine.analyses.active_learning.use_case import loop_model
from ..engine.analyses.classify.explanation import Explanation, Labelled, explain
from ..engine.analyses.shares.sample import Sample
from ..engine.analyses.shares.settings import PICKED, RANDOM, ShareSettings
from ..engine.analyses.words.concordance import marked
from ..engine.analyses.words.hits import Hits
from ..engine.analyses.words.query import Query
from ..engine.base.arrays import Floats, Ints
from ..engine.base.progress import Progress
from ..engine.corpus.settings import NONE
from ..engine.corpus.shaping.targets import UNLABELLED
from ..engine.features.dataset import Dataset
from ..engine.labels.annotations import Choice
from ..engine.labels.log import Edit
from ..engine.labels.overlay import truth_targets
from ..engine.labels.snapshot import LabelSheet
from ..engine.labels.store import NOTE
from ..engine.tasks.multiclass import Multiclass
from ..engine.tasks.names import NO_CODE, codes_in, label_for
from ..engine.tasks.task import Task
from ..engine.text.excerpt import Marked
from ..engine.training.model import Model
from ..engine.training.pool import Pool
from ..engine.workflow.export import TABLE_FORMATS
from ..engine.workflow.of_project import export_labels
from .derived import Derived, Wanted
from .jobs import JobRunner, RightOfWay
from .labels import LabelsState
from .saves import Output
from .session import Change
from .signals import Signal
from .ticks import Ticks

T = TypeVar("T")
SCORE_AFTER = 700  # milliseconds, so that the ranking comes first


class Hunt(NamedTuple):
    likelihoods: Floats | None
    search: Search


class Found(NamedTuple):
    hits: Hits
    rows: Ints  # those with most hits first


class Offers(NamedTuple):
    """Labels that one key or button gives. Empty where there is none."""

    suggested: str = ""
    kept: str = ""  # that it has already
    ticked: str = ""
    to_tick: str = ""  # the suggested codes


class Pools:
    """Each is made once, by whichever worker first needs it. No label changes them."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._made: dict[Callable[[Dataset, Progress], Pool], Pool] = {}
        self._lock = threading.Lock()

    def get(self, make: Callable[[Dataset, Progress], Pool], progress: Progress) -> Pool:
        if make not in self._made:
            with progress.holding(self._lock, "Learning which words go together"):
                if make not in self._made:
                    self._made[make] = make(self.dataset, progress)
        return self._made[make]

    def for_labelling(self, progress: Progress) -> Pool:
        return self.get(Pool.for_labelling, progress)


class OfLabels(Derived[T]):
    """Its first option is the sheet."""

    @property
    def sheet(self) -> LabelSheet | None:
        """That the value is of."""
        return self.of[1] if self.of else None


def _hunt(pools: Pools, sheet: LabelSheet, sought: str, recall: float, progress: Progress) -> Hunt:
    label = sheet.outputs.index(sought)
    pool = pools.get(Pool.for_finding, progress)
    return Hunt(likelihoods(pool, sheet, label, progress), search_for(sheet, label, recall))


def _find(dataset: Dataset, sheet: LabelSheet, query: Query, progress: Progress) -> Found:
    hits = Hits.find(dataset, query.forms(dataset, progress), sheet.draws)
    counts = hits.per_document(sheet.draws)
    return Found(hits, sheet.draws[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]])


def _weigh(said: Suggestions, row: int, sheet: LabelSheet, dataset: Dataset, progress: Progress) -> Explanation:
    against = sheet.label(row)
    labelled = Labelled(dataset, truth_targets(sheet), sheet.known_rows[sheet.known_rows != row])
    return explain(said.model_for(row), sheet.corpus.documents.text(row), against, progress, labelled)


class Highlights:
    """What is marked in the document on show: the evidence for its suggestion, and the hits of a search."""

    def __init__(self, jobs: JobRunner, wanted: Wanted) -> None:
        self.weighed = Derived[Explanation](jobs, "loop/evidence", wanted)
        self.hits = Derived[Marked](jobs, "loop/hit marks", wanted)

    @property
    def evidence(self) -> Explanation | None:
        return self.weighed.value


class Practice:
    """Labelling with the file's own labels hidden."""

    def __init__(self, labels: LabelsState, reworked: Callable[[], object]) -> None:
        """`reworked` is called once the labels have been hidden or brought back."""
        self._labels = labels
        self._session = labels.session
        self._reworked = reworked
        self._class_from = ""  # before the labels were hidden

    def forget(self) -> None:
        self._class_from = ""

    @property
    def is_on(self) -> bool:
        source, sheet = self._session.source, self._labels.sheet
        return bool(source and source.shape.class_from == NONE and sheet and not sheet.corpus.targets.classes)

    def start(self) -> None:
        if source := self._session.source:
            self._class_from = source.shape.class_from
            self._take_classes_from(NONE)

    def stop(self, discard: bool) -> None:
        """Labels that are not discarded stand in place of the file's."""
        if discard:
            self._labels.start_afresh(then=partial(self._take_classes_from, self._class_from))
        else:
            self._take_classes_from(self._class_from)

    def _take_classes_from(self, field: str) -> None:
        if source := self._session.source:
            self._session.rework(replace(source, shape=source.shape.replace(class_from=field)), then=self._reworked)


class LoopState:
    """It works only while it is `wanted`, and meanwhile the other pages are not told of each label."""

    def __init__(self, labels: LabelsState) -> None:
        self.moved = Signal[[]]()  # to another document or queue; or a first suggestion for this document
        self.progress_changed = Signal[[]]()  # the ranking, the standing, the search or the agreement
        self.labels = labels
        self.session = labels.session
        self.jobs = jobs = labels.session.jobs
        self.wanted = wanted = Wanted()
        self.shows_model = True  # its suggestion and evidence
        self._trusts_imported = False  # to have been drawn at random
        self.ticks = Ticks(labels)
        self.highlights = Highlights(jobs, wanted)
        self.practice = Practice(labels, partial(self.choose_queue, Choice.USEFUL))
        self.right_of_way = RightOfWay()
        self.ranking: OfLabels[Suggestions] = self._of_labels("ranking", self._arrived)
        self.hunt: OfLabels[Hunt] = self._of_labels("hunt", self._arrived)
        self.opinions: OfLabels[Suggestions] = self._of_labels("opinions", self._arrived)
        self.standing: OfLabels[Standing] = self._of_labels("standing", self._scored)
        self.agreement: OfLabels[Agreement] = self._of_labels("agreement", self._arrived)
        self.found = Derived[Found](jobs, "loop/search", wanted, keeps_refusal=True)
        self.found.arrived.connect(self._advance)
        self._pools: tuple[int, Pools] | None = None  # after their revision
        self._score_timer = self.jobs.host.timer(self._score)
        self._forget_choices()
        self._forget_corpus()
        self.session.opened.connect(self._forget_choices)
        self.session.on(Change.ENCODER, self._encoder_changed)
        labels.changed.connect(self._labels_changed)
        labels.edited.connect(self._edited)
        wanted.changed.connect(lambda: labels.hold(bool(wanted)))
        wanted.changed.connect(self._labels_changed)

    def _of_labels(self, name: str, arrived: Callable[[], object]) -> OfLabels[T]:
        part = OfLabels[T](self.jobs, f"loop/{name}", self.wanted, keeps_refusal=True, right_of_way=self.right_of_way)
        part.arrived.connect(arrived)
        return part

    def _forget_choices(self) -> None:
        self.queue = Choice.USEFUL
        self.sought = ""  # the class that the LIKELY queue looks for
        self.recall = RECALL
        self.query = Query("")
        self.practice.forget()

    def _forget_corpus(self) -> None:
        for part in (self.ranking, self.hunt, self.opinions, self.standing, self.agreement, self.found):
            part.clear()
        self._book = self.labels.book
        self.current: Pick | None = None
        self._said: Suggestions | None = None  # when the document was shown: it must not change under the reader
        self.highlights.weighed.clear()
        self.highlights.hits.clear()
        self._shown_as: dict[int, Choice] = {}  # by row

    @property
    def sheet(self) -> LabelSheet | None:
        return self.labels.sheet

    @property
    def task(self) -> Task:
        return self.sheet.task if self.sheet else Multiclass()

    @property
    def queues(self) -> list[Choice]:
        """Those on offer."""
        has_second = self.sheet is not None and (self.sheet.second != UNLABELLED).any()
        return [queue for queue in TITLES if queue is not Choice.DISPUTED or has_second or queue is self.queue]

    @property
    def can_train(self) -> bool:
        sheet = self.sheet
        return sheet is not None and sheet.classes_taught > 1

    def sample_of(self, sheet: LabelSheet) -> Ints:
        """The rows that score the model."""
        return Sample.of(sheet, ShareSettings(random_labels=RANDOM if self._trusts_imported else PICKED)).rows

    def trust_imported(self, trusts: bool) -> None:
        """Whether the labels that came with the source were drawn at random, and so may score the model."""
        if trusts != self._trusts_imported:
            self._trusts_imported = trusts
            self.standing.clear()
            self._scored()

    def _labels_changed(self) -> None:
        if self._book is not self.labels.book:
            self._forget_corpus()
            self.moved.emit()
        if (sheet := self.sheet) and self.sought and self.sought not in sheet.outputs:
            self._follow_renamed(sheet)
        self.jobs.host.post(self._refresh)  # later, so that no worker competes with showing the next document
        if self.current is None:
            self._advance()

    def _encoder_changed(self) -> None:
        """The document on show stays."""
        for part in (self.ranking, self.hunt, self.opinions, self.standing):
            part.clear()
        self._scored()

    def _follow_renamed(self, sheet: LabelSheet) -> None:
        before = self.hunt.sheet
        self.sought = sheet.present_name(self.sought, before) if before else ""
        self.hunt.clear()
        self.moved.emit()

    def _edited(self, edit: Edit) -> None:
        book = self.labels.book
        assert book
        rows = book.rows_of(edit)
        if edit.what != NOTE:
            self.ticks.restart(rows)
        if edit.undoes and len(rows) == 1 and self.wanted:
            self._show(Pick(rows[0], self._shown_as.get(rows[0]) or self._choice_of_undone(edit)))
        elif self.current and self.current.row in rows and not edit.undoes and edit.what != NOTE:
            self._advance()

    def _choice_of_undone(self, edit: Edit) -> Choice:
        """So that a random draw which is labelled again still counts as one."""
        undone = next(each for each in reversed(self.session.log.edits) if each.id == edit.undoes)
        [(key, mark)] = undone.marks.items()
        return mark.chosen if mark.chosen and edit.marks[key].chosen in (Choice.NONE, Choice.THEME) else Choice.BY_HAND

    @property
    def pools(self) -> Pools | None:
        revision, dataset = self.session.revision(Change.CORPUS | Change.ENCODER), self.session.dataset
        if self._pools is None or self._pools[0] != revision:
            self._pools = (revision, Pools(dataset)) if dataset else None
        return self._pools[1] if self._pools else None

    def _refresh(self) -> None:
        if not self.wanted or (sheet := self.sheet) is None or (pools := self.pools) is None:
            return
        self.ranking.follow(lambda pools, sheet, job: rank(pools.for_labelling(job), sheet, job), pools, sheet)
        if self.queue is Choice.LIKELY and self.sought:
            self.hunt.follow(_hunt, pools, sheet, self.sought, self.recall)
        if self.queue is Choice.DOUBTED:
            self.opinions.follow(
                lambda pools, sheet, job: second_opinions(pools.for_labelling(job), sheet, job), pools, sheet
            )
        if self.queue is Choice.SEARCH and self.query.text.strip():  # no label changes what is found
            self.found.follow(partial(_find, pools.dataset, sheet), self.query)
        self.agreement.follow(lambda corpus, sheet, job: agreement(sheet), sheet.corpus, sheet)
        if self.standing.sheet is not sheet and not (self.standing.running or self._score_timer.running):
            self._score_timer.start(SCORE_AFTER if self.standing.sheet else 0)

    def _score(self) -> None:
        if self.wanted and (sheet := self.sheet):
            rows = self.sample_of(sheet)
            self.standing.follow(
                lambda pools, sheet, job: standing(pools.for_labelling(job), sheet, job, sample=rows), self.pools, sheet
            )

    def _scored(self) -> None:
        self.progress_changed.emit()
        self._refresh()

    def _arrived(self) -> None:
        self.progress_changed.emit()
        self._refresh()
        if self.current is None:
            self._advance()
        elif self._lacks_suggestion and self._sayer(self.current) is not self._said:
            self._show(self.current)

    @property
    def _lacks_suggestion(self) -> bool:
        """Or has one from before a class was renamed, merged or removed."""
        return self._said is None or self.sheet is None or not set(self._said.outputs) <= set(self.sheet.outputs)

    @property
    def is_waiting(self) -> bool:
        """For the queue's first ranking."""
        if self.queue is Choice.LIKELY:
            return bool(self.sought) and self.hunt.sheet is None
        if self.queue is Choice.DOUBTED:
            return self.opinions.sheet is None
        return self.queue is Choice.SEARCH and bool(self.query.text.strip()) and not self.found.is_current

    def _advance(self) -> None:
        if not self.wanted or (sheet := self.sheet) is None:
            self._show(None)
            return
        hunt = self.hunt.value
        hits = self.found.value.rows if self.found.value else None
        guidance = Guidance(self.ranking.value, hunt.likelihoods if hunt else None, hits, self.opinions.value)
        is_ready = not self.is_waiting and (self.queue is not Choice.LIKELY or bool(self.sought))
        self._show(next(iter(next_picks(self.queue, sheet, guidance, 1)), None) if is_ready else None)

    def _sayer(self, pick: Pick) -> Suggestions | None:
        """A random draw gets no suggestion, which would sway the very labels that score the model."""
        if pick.chosen is Choice.DOUBTED:
            return self.opinions.value
        # After Undo, the latest ranking has learned the very label that was taken back.
        is_unseen = all(sheet and not sheet.is_known[pick.row] for sheet in (self.sheet, self.ranking.sheet))
        return self.ranking.value if is_unseen and pick.chosen is not Choice.RANDOM else None

    def _show(self, pick: Pick | None) -> None:
        if pick != self.current:
            self.highlights.hits.clear()
        if pick:
            self._shown_as[pick.row] = pick.chosen
        self.current = pick
        self.ticks.follow(pick.row if pick else None)
        self._said = self._sayer(pick) if pick else None
        self._present()

    def _present(self) -> None:
        self.highlights.weighed.clear()
        self.moved.emit()
        self.jobs.host.post(self._mark)

    def _mark(self) -> None:
        if (pick := self.current) is None:
            return
        if self.suggestion and self.sheet and (pools := self.pools):
            self.highlights.weighed.follow(_weigh, self._said, pick.row, self.sheet, pools.dataset)
        if pick.chosen is Choice.SEARCH and (found := self.found.value):
            self.highlights.hits.follow(lambda hits, row, job: marked(hits, row, None, job), found.hits, pick.row)

    @property
    def suggestion(self) -> str:
        """For the document on show. Empty if there is none, or it is hidden."""
        if not (self._said and self.current and self.sheet and self.shows_model):
            return ""
        name = self._said.name(self.current.row)
        return name if can_be_given(name, self.sheet) else ""

    @property
    def probabilities(self) -> dict[str, float]:
        """Of each output, wherever there is a suggestion. The first few labels cannot calibrate them."""
        is_calibrated = self.sheet is not None and len(self.sheet.known_rows) >= RANDOM_START
        said, pick = self._said, self.current
        return said.probabilities(pick.row) if said and pick and self.suggestion and is_calibrated else {}

    def show_model(self, shows: bool) -> None:
        self.shows_model = shows
        self._present()

    def choose_queue(self, queue: Choice) -> None:
        self.queue = queue
        self._restart_queue()

    def seek(self, name: str, recall: float | None = None) -> None:
        """Queue the documents most likely to be of this class."""
        self.sought = name
        self.recall = recall or self.recall
        self.hunt.clear()
        self.choose_queue(Choice.LIKELY)

    def search(self, query: Query) -> None:
        self.query = query
        self.found.clear()
        self.choose_queue(Choice.SEARCH)

    def _restart_queue(self) -> None:
        self._refresh()
        self._advance()
        self.progress_changed.emit()

    def visit(self, row: int) -> None:
        """Show one document out of turn."""
        self._show(Pick(row, Choice.BY_HAND))

    def give(self, name: str) -> None:
        if pick := self.current:
            self.labels.give({pick.row: name}, pick.chosen, self.sought if pick.chosen is Choice.LIKELY else "")

    def choose(self, name: str) -> None:
        """A class, code or step, perhaps a new one, from the list or by its key."""
        if self.ticks.are_used:
            self.ticks.toggle(name)
        elif self.current:
            self.give(name)
        elif self.sheet and name not in self.sheet.outputs:
            self.labels.add_class(name)

    @property
    def offers(self) -> Offers:
        """For the document on show."""
        if self.ticks.are_used:
            ticked = label_for(self.ticks.codes)
            return Offers(ticked=ticked, to_tick="" if self.suggestion in (ticked, NO_CODE) else self.suggestion)
        sheet, pick = self.sheet, self.current
        # A draft must not sway a label that scores the model.
        if sheet is None or pick is None or (pick.chosen is Choice.RANDOM and sheet.is_draft[pick.row]):
            return Offers()
        return Offers(self.suggestion, "" if (label := sheet.label(pick.row)) == self.suggestion else label)

    def confirm(self) -> None:
        """Give the suggestion, or else the codes that are ticked, even if none is."""
        if label := self.offers.suggested or self.offers.ticked:
            self.give(label)

    def tick_suggested(self) -> None:
        if self.suggestion:
            self.ticks.set(codes_in(self.suggestion))

    @property
    def can_choose_task(self) -> bool:
        """Here only before there is any label. The Corpus page can change it later."""
        sheet = self.sheet
        return sheet is not None and not sheet.is_known.any() and bool(sheet.task.scale or not sheet.outputs)

    def choose_task(self, task: Task, then: Callable[[], object] | None = None) -> None:
        if source := self.session.source:
            shape = source.shape.replace(task=task.kind, scale=task.scale)
            self.session.rework(replace(source, shape=shape), then=then)

    def skip(self) -> None:
        if self.current and self.current.chosen is Choice.BY_HAND:  # it was only visited
            self._advance()
        elif self.current:
            self.labels.skip([self.current.row])

    def acceptable(self, least: float = 0) -> Ints:
        """The documents that want a label, for which the model has a suggestion at least this sure."""
        sheet, said = self.sheet, self.ranking.value
        if sheet is None or said is None or not set(said.outputs) <= set(sheet.outputs):
            return np.empty(0, np.int64)
        return np.flatnonzero(sheet.wants_label & (said.confidence >= least))

    def median_confidence(self) -> float:
        """Of the suggestions that could be accepted."""
        rows = self.acceptable()
        return float(np.median(self.ranking.value.confidence[rows])) if self.ranking.value and len(rows) else 0.0

    def accept_suggestions(self, least: float = 0) -> None:
        if said := self.ranking.value:
            self.labels.accept({row: said.name(row) for row in self.acceptable(least).tolist()})

    def model_maker(self) -> Callable[[Progress], Model]:
        """A call for a worker. It trains on the labels as they are now."""
        pools, sheet = self.pools, self.sheet
        assert pools
        assert sheet
        return lambda job: loop_model(pools.dataset, pools.for_labelling(job), sheet, job)

    def labels_output(self, name: str) -> Output:
        book, pools = self.labels.book, self.pools
        assert book
        assert pools
        write = partial(export_labels, None if self.ranking.refusal else pools.for_labelling, book.sheet, book.notes())
        return Output("Export the labels", name, TABLE_FORMATS, write)

    def close(self) -> None:
        self._score_timer.stop()
