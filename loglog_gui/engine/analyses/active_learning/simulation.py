"""The Label page's loop, with a corpus's known labels answering in the user's place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from math import ceil
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array, Ints
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.settings import Settings, setting
from ...base.values import key_of
from ...base.wording import counted, listed
from ...corpus.shaping.folds import hold_out
from ...corpus.shaping.targets import UNLABELLED, ShapedCorpus, Targets
from ...evaluation.plan import scored_test_rows, training_rows
from ...features.dataset import Dataset
from ...labels.annotations import Strategy
from ...labels.log import LabelLog
from ...labels.store import LabelStore
from ...tasks.codebook import Codebook
from ...tasks.goal import Aim, figure
from ...tasks.task import Scheme
from ...training.pool import Pool
from .decisions import hits_among
from .queues import Guidance, Pick, next_picks
from .ranking import likelihoods, rank
from .stopping import RECALL, search_for

HELD_OUT = 0.2  # of the labelled documents, where there are no test documents
USUAL_BUDGET = 300
# A search takes one batch between trainings for every so many documents read. Each training reads all the labels and
# ranks the whole corpus, so with a fixed batch the cost would be quadratic.
READ_PER_BATCH = 500


@dataclass(frozen=True)
class SimulationSettings(Settings):
    budget: int = setting(
        0, "Budget", f"How many labels to ask for: {USUAL_BUDGET}, or with --find no limit.", bounds=(0, 10**7)
    )
    batch: int = setting(10, "Batch", "Labels between trainings; more in a long search.", bounds=(1, 10**6))
    seed: int = setting(0, "Seed", "The same seed gives the same draws.", bounds=(0, 2**31 - 1))
    recall: float = setting(RECALL, "Recall", "With --find: the share of hits to stop at.", bounds=(0.5, 0.999))


class Accuracy(NamedTuple):
    labels: int
    accuracy: float


class CodeScores(NamedTuple):
    labels: int
    micro_f1: float
    macro_f1: float


class RatingScores(NamedTuple):
    labels: int
    mean_error: float
    weighted_kappa: float


Point = Accuracy | CodeScores | RatingScores  # each field after the first is named as its measure is
POINTS: dict[str, type[Point]] = {each._fields[1]: each for each in (Accuracy, CodeScores, RatingScores)}


class RecallPoint(NamedTuple):
    read: int
    hits: int


@dataclass(frozen=True)
class Learning:
    curve: list[Point]
    tested_on: int
    warnings: list[str]


@dataclass(frozen=True)
class Finding:
    """A share is of all the training documents, and None if the budget ran out first."""

    documents: int
    hits: int
    curve: list[RecallPoint]  # at each hit, and at the end
    read_for_95: float | None
    stopped_at: float | None
    recall_at_stop: float | None
    warnings: list[str]


class _Oracle:
    """A store with no labels, and the answers."""

    def __init__(self, corpus: ShapedCorpus, gold: Targets, seed: int, progress: Progress, codebook: Codebook) -> None:
        self._gold = gold
        hidden = replace(gold, classes=(), labels=np.full(len(gold), UNLABELLED, np.int32), picked=None)
        self.store = LabelStore(LabelLog(), replace(corpus, targets=hidden, renamed={}, guesses=None), progress, seed)
        self.warnings = []
        if unanswerable := gold.unlabelled(gold.train_rows).tolist():
            self.store.apply(self.store.skipping(unanswerable))
            self.warnings.append(f"{counted(len(unanswerable), 'document has', 'documents have')} no label to give.")
        if strays := [code.name for code in codebook if code.name not in gold.scheme.outputs]:
            self.warnings.append(f"No document has {listed(strays)}, so the codebook was used without.")
        if codes := tuple(code for code in codebook if code.name not in strays):
            self.store.apply(self.store.defining(codes))

    def answer(self, picks: Sequence[Pick], sought: str = "") -> None:
        """An edit takes time in proportion to the corpus, so one serves many picks. Each still has its own turn."""
        for chosen, run in groupby(picks, lambda pick: pick.chosen):
            edit = self.store.giving({row: self._gold.label(row) for row, _ in run}, chosen, sought)
            turns = enumerate(edit.annotations.items(), self.store.log.turn + 1)
            self.store.apply(replace(edit, annotations={key: replace(each, turn=turn) for turn, (key, each) in turns}))

    def number_of(self, name: str) -> int:
        """A step's changes as lower ones are met."""
        return self.store.snapshot.outputs.index(name)

    @property
    def asked(self) -> int:
        return len(self.store.snapshot.known_rows)


def _with_test_documents(corpus: ShapedCorpus, seed: int) -> ShapedCorpus:
    rows = training_rows(corpus)
    if len(corpus.targets.labelled(corpus.targets.test_rows)):
        return corpus
    if not (splits := hold_out(corpus.targets, rows, HELD_OUT, seed)):
        raise LogLogError("No documents can be held out: there are too few, or all are one group or one text.")
    is_test = corpus.targets.is_test.copy()
    is_test[splits[0][1]] = True
    return replace(corpus, targets=replace(corpus.targets, is_test=is_test))


def _as_answers(gold: Scheme, names: Sequence[str], labels: Ints) -> Array:
    """Indexes into `names` as the answers of another scheme."""
    return gold.task.from_flags(Scheme(gold.task, tuple(names), gold.outputs).members[labels])


def _point(scheme: Scheme, labels: int, y_true: Array, y_pred: Array) -> Point:
    kind = POINTS[Aim(scheme).measure]
    return kind(labels, *(figure(Aim(scheme), measure, y_true, y_pred)[0] for measure in kind._fields[1:]))


def simulate_learning(
    dataset: Dataset, settings: SimulationSettings, progress: Progress, codebook: Codebook = ()
) -> Learning:
    corpus = _with_test_documents(dataset.corpus, settings.seed)
    gold = corpus.targets
    test = scored_test_rows(gold)
    pool = Pool.for_labelling(replace(dataset, corpus=corpus), progress.part(0, 0.2))
    oracle = _Oracle(corpus, gold, settings.seed, progress, codebook)
    budget = settings.budget or USUAL_BUDGET
    curve = []
    while True:
        snapshot = oracle.store.snapshot
        suggestions = rank(pool, snapshot, progress.part(0, 0))
        if suggestions or oracle.asked:
            labels = (
                suggestions.labels[test] if suggestions else np.full(len(test), snapshot.y_true[snapshot.known_rows[0]])
            )
            y_pred = _as_answers(gold.scheme, (suggestions or snapshot).classes, labels)
            curve.append(_point(gold.scheme, oracle.asked, gold.scheme.answers(gold.labels[test]), y_pred))
        size = min(settings.batch, budget - oracle.asked)
        if not (picks := next_picks(Strategy.USEFUL, snapshot, Guidance(suggestions), size)):
            break
        oracle.answer(picks)
        progress.report(0.2 + 0.8 * oracle.asked / budget, "Labelling")
    short = [f"There were only {oracle.asked:,} documents to label."] if oracle.asked < settings.budget else []
    return Learning(curve, len(test), [*oracle.warnings, *short])


def _sought_class(gold: Targets, name: str) -> int:
    scheme = gold.scheme
    numbers = {key_of(each): number for number, each in enumerate(scheme.outputs)}
    one, many = gold.task.words.one, gold.task.words.many
    sizes = scheme.sizes(gold.class_sizes(gold.train_rows))
    if (sought := numbers.get(key_of(name))) is None or not sizes[sought]:
        raise LogLogError(f"There is no {one} “{name}” to find. The {many} are: {listed(scheme.outputs, 12)}.")
    if sizes[sought] == len(gold.labelled(gold.train_rows)):
        raise LogLogError(f"Every labelled document has “{name}”, so there is nothing to find.")
    return sought


def simulate_finding(
    dataset: Dataset, name: str, settings: SimulationSettings, progress: Progress, codebook: Codebook = ()
) -> Finding:
    """From its definition, or else from one hit and one miss. It reads past the stop for 95% of the hits."""
    gold = dataset.corpus.targets
    rows = training_rows(dataset.corpus)
    wanted = _sought_class(gold, name)
    is_hit = hits_among(gold.labels, gold.scheme, wanted)
    hits = int(is_hit[rows].sum())
    needed = ceil(Fraction(95, 100) * hits)
    pool = Pool.for_finding(dataset, progress.part(0, 0.1))
    oracle = _Oracle(dataset.corpus, gold, settings.seed, progress, codebook)
    draws = gold.labelled(oracle.store.snapshot.draws)
    name = gold.scheme.outputs[wanted]
    if name not in oracle.store.snapshot.outputs:
        oracle.answer([Pick(int(draws[is_hit[draws] == side][0]), Strategy.BY_HAND) for side in (True, False)])
    budget = settings.budget or len(rows)
    search = search_for(oracle.store.snapshot, oracle.number_of(name), settings.recall)
    stop = None
    while oracle.asked < min(budget, len(rows)) and not (stop and search.hits >= needed):
        progress.report(0.1 + 0.9 * oracle.asked / budget, "Reading")
        scores = likelihoods(pool, oracle.store.snapshot, oracle.number_of(name), progress.part(0, 0))
        guidance = Guidance(likelihoods=scores)
        size = min(settings.batch * max(1, oracle.asked // READ_PER_BATCH), budget - oracle.asked)
        oracle.answer(next_picks(Strategy.LIKELY, oracle.store.snapshot, guidance, size), name)
        search = search_for(oracle.store.snapshot, oracle.number_of(name), settings.recall)
        stop = stop or (search if search.may_stop else None)
    stop = stop or (search if oracle.asked == len(rows) else None)
    changes = np.flatnonzero(np.diff(search.found, prepend=0)).tolist()
    return Finding(
        documents=len(rows),
        hits=hits,
        curve=[RecallPoint(place + 1, int(search.found[place])) for place in sorted({*changes, len(search.found) - 1})],
        read_for_95=(changes[needed - 1] + 1) / len(rows) if search.hits >= needed else None,
        stopped_at=len(stop.found) / len(rows) if stop else None,
        recall_at_stop=stop.hits / hits if stop else None,
        warnings=oracle.warnings,
    )
