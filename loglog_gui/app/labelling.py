"""The labelling loop: which document is on show, what the model says of it, and how the work is going."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from ..engine.analyses.active_learning.agreement import Agreement, agreement
from ..engine.analyses.active_learning.decisions import (
    EXCLUDING,
    INCLUDING,
    excluding_class,
    including_class,
    maybe_class,
    means_maybe,
)
from ..engine.analyses.active_learning.queues import TITLES, Guidance, Pick, next_picks
from ..engine.analyses.active_learning.ranking import RANDOM_START, rank, second_opinions
from ..engine.analyses.active_learning.scoring import CvScore, cv_score
from ..engine.analyses.active_learning.stopping import RECALL
from ..engine.analyses.active_learning.suggestions import Suggestions, can_be_given
from ..engine.analyses.active_learning.use_case import labelling_model
from ..engine.analyses.words.concordance import marked
from ..engine.analyses.words.query import Query
from ..engine.base.arrays import Ints
from ..engine.base.progress import Progress
from ..engine.corpus.settings import RANDOM
from ..engine.corpus.shaping.targets import UNLABELLED, LabelSource
from ..engine.labels.annotations import Strategy
from ..engine.labels.log import Edit
from ..engine.labels.overlay import picked
from ..engine.labels.snapshot import LabelSnapshot
from ..engine.labels.store import NOTE
from ..engine.tasks.codebook import Code
from ..engine.tasks.multiclass import Multiclass
from ..engine.tasks.names import NO_CODE, codes_in, label_for
from ..engine.tasks.task import Task
from ..engine.training.model import Model
from ..engine.workflow.export import RIS_FORMATS, TABLE_FORMATS
from ..engine.workflow.of_project import export_labels
from .coders import CodersState
from .derived import Derived, Wanted
from .jobs import RightOfWay
from .labelling_parts import Found, Highlights, Hunt, OfLabels, Pools, Practice, find_hits, hunt_for, weigh_evidence
from .labels import LabelsState
from .saves import Output
from .screening import ScreeningState
from .session import Change
from .signals import Signal
from .ticks import Ticks

T = TypeVar("T")
BLIND_QUEUES = (Strategy.RANDOM, Strategy.AGAIN)
SCORE_AFTER = 700  # milliseconds, so that the ranking comes first


class Offers(NamedTuple):
    """Labels that one key or button gives. Empty where there is none."""

    suggested: str = ""
    kept: str = ""  # that it has already
    ticked: str = ""
    to_tick: str = ""  # the suggested codes


class LabellingState:
    """It works only while it is `wanted`, and meanwhile the other pages are not told of each label."""

    def __init__(self, labels: LabelsState) -> None:
        self.moved = Signal[[]]()  # to another document or queue; or a first suggestion for this document
        self.progress_changed = Signal[[]]()  # the ranking, the standing, the search or the agreement
        self.labels = labels
        self.session = labels.session
        self.jobs = jobs = labels.session.jobs
        self.wanted = wanted = Wanted()
        self.shows_model = True  # its suggestion and evidence
        self.coders = CodersState(labels)
        self.ticks = Ticks(labels)
        self.screening = ScreeningState(labels)
        self.highlights = Highlights(jobs, wanted)
        self.practice = Practice(labels, partial(self.choose_queue, Strategy.USEFUL))
        self.right_of_way = RightOfWay()
        self.ranking: OfLabels[Suggestions] = self._of_labels("ranking", self._arrived)
        self.hunt: OfLabels[Hunt] = self._of_labels("hunt", self._arrived)
        self.opinions: OfLabels[Suggestions] = self._of_labels("opinions", self._arrived)
        self.cv_score: OfLabels[CvScore] = self._of_labels("score", self._scored)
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
        self.queue = Strategy.USEFUL
        self.needs_purpose = self._is_resumed = False
        self.sought = ""  # the class that the LIKELY queue looks for
        self.recall = RECALL
        self.query = Query("")
        self.practice.forget()

    def _forget_corpus(self) -> None:
        for part in (self.ranking, self.hunt, self.opinions, self.cv_score, self.agreement, self.found):
            part.clear()
        self._store = self.labels.store
        self.current: Pick | None = None
        self._suggestions: Suggestions | None = None  # when the document was shown: it must not change under the reader
        self.highlights.weighed.clear()
        self.highlights.hits.clear()
        self._shown_as: dict[int, Strategy] = {}  # by row

    @property
    def snapshot(self) -> LabelSnapshot | None:
        return self.labels.snapshot

    @property
    def task(self) -> Task:
        return self.snapshot.task if self.snapshot else Multiclass()

    @property
    def queues(self) -> list[Strategy]:
        """Those on offer."""
        snapshot = self.snapshot
        is_due = {
            Strategy.DISPUTED: snapshot is not None and bool(snapshot.others),
            Strategy.AGAIN: snapshot is not None and len(snapshot.to_read_again) > 0,
        }
        offered = BLIND_QUEUES if self.is_blind else TITLES
        return [queue for queue in offered if is_due.get(queue, True) or queue is self.queue]

    @property
    def is_blind(self) -> bool:
        """In a sample for another coder, no model suggests a label or picks a document."""
        return self.coders.settings.blind

    @property
    def can_train(self) -> bool:
        snapshot = self.snapshot
        return snapshot is not None and snapshot.classes_known > 1

    def sample_of(self, snapshot: LabelSnapshot) -> Ints:
        """The rows that score the model. The file's do only if the user has said that they may."""
        targets = snapshot.corpus.targets
        is_fair = snapshot.is_known & ~picked(snapshot) if targets.random_labels == RANDOM else snapshot.in_sample
        return np.sort(snapshot.draws[is_fair[snapshot.draws]])

    def _resume_queue(self, snapshot: LabelSnapshot) -> None:
        """As the latest labels were chosen. With none, the user is asked what they are for."""
        latest = snapshot.known_rows[snapshot.is_by(LabelSource.USER)[snapshot.known_rows]][-4:]
        self._is_resumed = True
        self.needs_purpose = not (len(latest) or snapshot.corpus.guesses or snapshot.is_known[snapshot.draws].all())
        if self.is_blind:
            self.queue, self.needs_purpose = Strategy.RANDOM, False
        elif len(latest) and (sought := int(snapshot.sought[latest[-1]])) != UNLABELLED:
            self.queue, self.sought = Strategy.LIKELY, snapshot.outputs[sought]
        elif not self.needs_purpose and snapshot.is_chosen(Strategy.RANDOM)[latest].all():
            self.queue = Strategy.RANDOM if len(latest) or snapshot.corpus.guesses else self.queue

    def _labels_changed(self) -> None:
        if self._store is not self.labels.store:
            self._forget_corpus()
            self.moved.emit()
        if self.wanted and self.snapshot and not self._is_resumed:
            self._resume_queue(self.snapshot)
        if (snapshot := self.snapshot) and self.sought and self.sought not in snapshot.outputs:
            self._follow_renamed(snapshot)
        self.jobs.host.post(self._refresh)  # later, so that no worker competes with showing the next document
        if self.current is None:
            self._advance()

    def _encoder_changed(self) -> None:
        """The document on show stays."""
        for part in (self.ranking, self.hunt, self.opinions, self.cv_score):
            part.clear()
        self._scored()

    def _follow_renamed(self, snapshot: LabelSnapshot) -> None:
        before = self.hunt.snapshot
        self.sought = snapshot.present_name(self.sought, before) if before else ""
        self.hunt.clear()
        self.moved.emit()

    def _edited(self, edit: Edit) -> None:
        store = self.labels.store
        assert store
        rows = store.rows_of(edit)
        if edit.what != NOTE:
            self.ticks.restart(rows)
        if edit.codebook is not None and self.snapshot and not len(self.snapshot.known_rows):
            self.hunt.clear()
            self._advance()  # the document on show was drawn for want of anything to go by
        elif edit.undoes and len(rows) == 1 and self.wanted:
            self._show(Pick(rows[0], self._shown_as.get(rows[0]) or self._choice_of_undone(edit)))
        elif self.current and self.current.row in rows and not edit.undoes and edit.what != NOTE:
            self._advance()

    def _choice_of_undone(self, edit: Edit) -> Strategy:
        """So that a random draw which is labelled again still counts as one."""
        undone = next(each for each in reversed(self.session.log.edits) if each.id == edit.undoes)
        [(key, mark)] = undone.annotations.items()
        return (
            mark.chosen
            if mark.chosen and edit.annotations[key].chosen in (Strategy.NONE, Strategy.THEME)
            else Strategy.BY_HAND
        )

    @property
    def pools(self) -> Pools | None:
        revision, dataset = self.session.revision(Change.CORPUS | Change.ENCODER), self.session.dataset
        if self._pools is None or self._pools[0] != revision:
            self._pools = (revision, Pools(dataset)) if dataset else None
        return self._pools[1] if self._pools else None

    def _refresh(self) -> None:
        if not self.wanted or (snapshot := self.snapshot) is None or (pools := self.pools) is None or self.is_blind:
            return
        self.ranking.follow(lambda pools, snapshot, job: rank(pools.for_labelling(job), snapshot, job), pools, snapshot)
        if self.queue is Strategy.LIKELY and self.sought:
            self.hunt.follow(hunt_for, pools, snapshot, self.sought, self.recall)
        if self.queue is Strategy.DOUBTED:
            self.opinions.follow(
                lambda pools, snapshot, job: second_opinions(pools.for_labelling(job), snapshot, job), pools, snapshot
            )
        if self.queue is Strategy.SEARCH and self.query.text.strip():  # no label changes what is found
            self.found.follow(partial(find_hits, pools.dataset, snapshot), self.query)
        self.agreement.follow(lambda corpus, snapshot, job: agreement(snapshot), snapshot.corpus, snapshot)
        if self.cv_score.snapshot is not snapshot and not (self.cv_score.running or self._score_timer.running):
            self._score_timer.start(SCORE_AFTER if self.cv_score.snapshot else 0)

    def _score(self) -> None:
        if self.wanted and (snapshot := self.snapshot):
            rows = self.sample_of(snapshot)
            self.cv_score.follow(
                lambda pools, snapshot, job: cv_score(pools.for_labelling(job), snapshot, job, sample=rows),
                self.pools,
                snapshot,
            )

    def _scored(self) -> None:
        self.progress_changed.emit()
        self._refresh()

    def _arrived(self) -> None:
        self.progress_changed.emit()
        self._refresh()
        if self.current is None:
            self._advance()
        elif self._lacks_suggestion and self._suggestions_for(self.current) is not self._suggestions:
            self._show(self.current)

    @property
    def _lacks_suggestion(self) -> bool:
        """Or has one from before a class was renamed, merged or removed."""
        return (
            self._suggestions is None
            or self.snapshot is None
            or not set(self._suggestions.outputs) <= set(self.snapshot.outputs)
        )

    @property
    def is_waiting(self) -> bool:
        """For the queue's first ranking."""
        if self.queue is Strategy.LIKELY:
            return bool(self.sought) and self.hunt.snapshot is None
        if self.queue is Strategy.DOUBTED:
            return self.opinions.snapshot is None
        if self.queue is Strategy.USEFUL and (snapshot := self.snapshot) and snapshot.is_guided:
            ranked = self.ranking.snapshot
            return not len(snapshot.known_rows) and (ranked is None or ranked.codebook != snapshot.codebook)
        return self.queue is Strategy.SEARCH and bool(self.query.text.strip()) and not self.found.is_current

    def _advance(self) -> None:
        if not self.wanted or (snapshot := self.snapshot) is None:
            self._show(None)
            return
        hunt = self.hunt.value
        hits = self.found.value.rows if self.found.value else None
        guidance = Guidance(self.ranking.value, hunt.likelihoods if hunt else None, hits, self.opinions.value)
        is_ready = not (self.is_waiting or self.needs_purpose) and (
            self.queue is not Strategy.LIKELY or bool(self.sought)
        )
        self._show(next(iter(next_picks(self.queue, snapshot, guidance, 1)), None) if is_ready else None)

    def _suggestions_for(self, pick: Pick) -> Suggestions | None:
        """A random draw gets no suggestion, which would sway the very labels that score the model."""
        if pick.chosen is Strategy.DOUBTED:
            return self.opinions.value
        # After Undo, the latest ranking has learned the very label that was taken back.
        is_unseen = all(
            snapshot and not snapshot.is_known[pick.row] for snapshot in (self.snapshot, self.ranking.snapshot)
        )
        return self.ranking.value if is_unseen and pick.chosen is not Strategy.RANDOM else None

    def _show(self, pick: Pick | None) -> None:
        if pick != self.current:
            self.highlights.hits.clear()
        if pick:
            self._shown_as[pick.row] = pick.chosen
        self.current = pick
        self.ticks.follow(pick.row if pick else None)
        self._suggestions = self._suggestions_for(pick) if pick else None
        self._present()

    def _present(self) -> None:
        self.highlights.weighed.clear()
        self.moved.emit()
        self.jobs.host.post(self._mark)

    def _mark(self) -> None:
        if (pick := self.current) is None:
            return
        if self.suggestion and self.snapshot and (pools := self.pools):
            self.highlights.weighed.follow(weigh_evidence, self._suggestions, pick.row, self.snapshot, pools.dataset)
        if pick.chosen is Strategy.SEARCH and (found := self.found.value):
            self.highlights.hits.follow(lambda hits, row, job: marked(hits, row, None, job), found.hits, pick.row)

    @property
    def suggestion(self) -> str:
        """For the document on show. Empty if there is none, or it is hidden."""
        if not (self._suggestions and self.current and self.snapshot and self.shows_model):
            return ""
        name = self._suggestions.name(self.current.row)
        return name if can_be_given(name, self.snapshot) else ""

    @property
    def looked_for(self) -> str:
        """The class or code for which the document on show was picked, if any."""
        if self.current and self.current.chosen is Strategy.USEFUL:
            return self._suggestions.wanted.get(self.current.row, "") if self._suggestions and self.shows_model else ""
        return self.sought

    @property
    def probabilities(self) -> dict[str, float]:
        """Of each output, wherever there is a suggestion. The first few labels cannot calibrate them."""
        is_calibrated = self.snapshot is not None and len(self.snapshot.known_rows) >= RANDOM_START
        suggestions, pick = self._suggestions, self.current
        return suggestions.probabilities(pick.row) if suggestions and pick and self.suggestion and is_calibrated else {}

    def show_model(self, shows: bool) -> None:
        self.shows_model = shows
        self._present()

    def choose_queue(self, queue: Strategy) -> None:
        queue = Strategy.RANDOM if self.is_blind and queue not in BLIND_QUEUES else queue
        self.queue, self.needs_purpose, self._is_resumed = queue, False, True
        self._restart_queue()

    def seek(self, name: str, recall: float | None = None) -> None:
        """Queue the documents most likely to be of this class."""
        self.sought = name
        self.recall = recall or self.recall
        self.hunt.clear()
        self.choose_queue(Strategy.LIKELY)

    @property
    def criteria(self) -> str:
        """The codebook's definition of the class sought."""
        return self.snapshot.code(self.sought).definition if self.snapshot else ""

    def describe(self, criteria: str, then: Callable[[], object] = lambda: None) -> None:
        """Define the class sought, and search by that. With no class yet, it makes the two that a screening needs."""
        if (snapshot := self.snapshot) is None:
            return
        code = snapshot.code(self.sought or INCLUDING[0])._replace(definition=criteria.strip())
        codes = [each for each in snapshot.codebook if each.name != code.name]
        codes += [code] * bool(code.definition or code.examples)
        codes += [Code(EXCLUDING[0])] * (not snapshot.outputs and not self.task.is_multilabel)

        def defined() -> None:
            self.seek(code.name)
            then()

        self.labels.define(tuple(codes), defined)

    def search(self, query: Query) -> None:
        self.query = query
        self.found.clear()
        self.choose_queue(Strategy.SEARCH)

    def _restart_queue(self) -> None:
        self._refresh()
        self._advance()
        self.progress_changed.emit()

    def visit(self, row: int) -> None:
        """Show one document out of turn."""
        self._show(Pick(row, Strategy.BY_HAND))

    def give(self, name: str) -> None:
        if means_maybe(name) and self.including not in ("", name):  # as a class of its own, it would be a miss
            self.give_maybe()
        elif pick := self.current:
            self.labels.give({pick.row: name}, pick.chosen, self.sought if pick.chosen is Strategy.LIKELY else "")

    @property
    def including(self) -> str:
        """The class of the records to keep. Empty unless this is a screening."""
        if (snapshot := self.snapshot) is None:
            return ""
        is_searching = self.queue is Strategy.LIKELY
        is_screening = is_searching or len(snapshot.corpus.documents.entries) > 0
        return including_class(snapshot, self.sought * is_searching) if is_screening else ""

    @property
    def including_ever(self) -> str:
        """Or of a search that has been left."""
        return self.including or (including_class(self.snapshot) if self.snapshot else "")

    def give_maybe(self) -> None:
        if (including := self.including) and self.snapshot:
            name = maybe_class(self.snapshot.outputs, including) or including
            label = label_for({*self.ticks.codes, name}) if self.task.is_multilabel else name
            self._decide(label, name == including, "")

    def exclude(self, reason: str) -> None:
        if (including := self.including) and self.snapshot:
            others = label_for(set(self.ticks.codes) - {including})
            self._decide(
                others if self.task.is_multilabel else excluding_class(self.snapshot, including), False, reason
            )

    def _decide(self, name: str, maybe: bool, reason: str) -> None:
        if pick := self.current:
            sought = self.sought if pick.chosen is Strategy.LIKELY else ""
            self.labels.decide(pick.row, name, pick.chosen, sought, maybe, reason)

    def choose(self, name: str) -> None:
        """A class, code or step, perhaps a new one, from the list or by its key."""
        if self.task.is_multilabel:
            self.ticks.toggle(name)
        elif self.current:
            self.give(name)
        elif self.snapshot and name not in self.snapshot.outputs:
            self.labels.add_class(name)

    @property
    def offers(self) -> Offers:
        """For the document on show."""
        if self.task.is_multilabel:
            ticked = label_for(self.ticks.codes)
            return Offers(ticked=ticked, to_tick="" if self.suggestion in (ticked, NO_CODE) else self.suggestion)
        snapshot, pick = self.snapshot, self.current
        # A draft must not sway a label that scores the model.
        if snapshot is None or pick is None or (pick.chosen is Strategy.RANDOM and snapshot.is_draft[pick.row]):
            return Offers()
        # A document that is shown for being likeliest of one class is not offered as another.
        suggested = self.suggestion * (pick.chosen is not Strategy.LIKELY or self.suggestion == self.sought)
        return Offers(suggested, "" if (label := snapshot.label(pick.row)) == suggested else label)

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
        snapshot = self.snapshot
        if snapshot is None or snapshot.is_known.any():
            return False
        return bool(snapshot.task.scale or not snapshot.outputs or (snapshot.codebook and not snapshot.file_tags))

    def choose_task(self, task: Task, then: Callable[[], object] | None = None) -> None:
        if source := self.session.source:
            shape = source.shape.replace(task=task.kind, scale=task.scale)
            self.session.rework(replace(source, shape=shape), then=then)

    def skip(self) -> None:
        if self.current and self.current.chosen is Strategy.BY_HAND:  # it was only visited
            self._advance()
        elif self.current:
            self.labels.skip([self.current.row])

    def acceptable(self, least: float = 0) -> Ints:
        """The documents that want a label, for which the model has a suggestion at least this sure."""
        snapshot, suggestions = self.snapshot, self.ranking.value
        if snapshot is None or suggestions is None or not set(suggestions.outputs) <= set(snapshot.outputs):
            return np.empty(0, np.int64)
        return np.flatnonzero(snapshot.wants_label & (suggestions.confidence >= least))

    def median_confidence(self) -> float:
        """Of the suggestions that could be accepted."""
        rows = self.acceptable()
        return float(np.median(self.ranking.value.confidence[rows])) if self.ranking.value and len(rows) else 0.0

    def accept_suggestions(self, least: float = 0) -> None:
        if suggestions := self.ranking.value:
            self.labels.accept({row: suggestions.name(row) for row in self.acceptable(least).tolist()})

    def model_maker(self) -> Callable[[Progress], Model]:
        """A call for a worker. It trains on the labels as they are now."""
        pools, snapshot = self.pools, self.snapshot
        assert pools
        assert snapshot
        return lambda job: labelling_model(pools.dataset, pools.for_labelling(job), snapshot, job)

    def labels_output(self, name: str, code_columns: bool = False, as_ris: bool = False) -> Output:
        store, pools = self.labels.store, self.pools
        assert store
        assert pools
        pool = None if self.ranking.refusal or self.is_blind else pools.for_labelling
        write = partial(export_labels, pool, store.snapshot, store.notes(), code_columns=code_columns)
        return Output("Export the labels", name, RIS_FORMATS if as_ris else TABLE_FORMATS, write)

    def close(self) -> None:
        self._score_timer.stop()
