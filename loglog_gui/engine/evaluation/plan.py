"""Which documents train and which are held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.settings import setting
from ..base.wording import counted, listed, percentage
from ..corpus.shaping import folds
from ..corpus.shaping.hints import way_to_classes
from ..corpus.shaping.targets import ShapedCorpus, Targets
from ..stats.thresholds import examples_needed
from ..tasks.goal import Aim, Goal

METHODS = {"auto": "Automatic", "folds": "Cross-validation", "share": "A held-out share", "test": "The test documents"}
LEAST_UNLABELLED = 0.2  # of the documents
SAY_WHICH = "Say whether they were (--random-labels yes or no)."
LEAST_SAMPLE = 10  # labels drawn at random


@dataclass(frozen=True)
class EvaluationSettings(Goal):
    method: str = setting(
        "auto",
        "Evaluate by",
        "Automatic uses the test documents if there are any, and cross-validation otherwise.",
        choices=METHODS,
    )
    folds: int = setting(5, "Folds", "Each of this many parts is held out in turn.", bounds=(2, 100))
    share: float = setting(0.2, "Held-out share", "The part of the documents set aside.", bounds=(0.01, 0.9))
    seed: int = setting(0, "Seed", "The same seed gives the same folds and results.", bounds=(0, 2**31 - 1))

    def method_for(self, corpus: ShapedCorpus) -> str:
        if self.method != "auto":
            return self.method
        return "test" if len(corpus.targets.test_rows) else "folds"


@dataclass(frozen=True, eq=False)
class Plan:
    splits: tuple[tuple[Ints, Ints], ...]  # training rows and held-out rows
    description: str
    notes: tuple[str, ...]

    def locate(self, place: int) -> tuple[int, int]:
        """The split and the corpus row of one of `rows`."""
        ends = np.cumsum([len(held_out) for _, held_out in self.splits])
        return int(np.searchsorted(ends, place, side="right")), int(self.rows[place])

    @lazy
    def rows(self) -> Ints:
        """The held-out rows, split after split. Results list documents in this order."""
        return np.concatenate([held_out for _, held_out in self.splits])


def training_rows(corpus: ShapedCorpus) -> Ints:
    """All that a final model learns from."""
    corpus.report.require_answers()
    rows = corpus.targets.learnable(corpus.targets.train_rows)
    present = [
        name for name, size in zip(corpus.targets.classes, corpus.targets.class_sizes(rows), strict=True) if size
    ]
    if len(present) < 2:
        found = f"only {listed(present)}" if present else "none"
        raise LogLogError(
            f"A classifier needs at least two classes, and this corpus has {found}. {way_to_classes(corpus)}"
        )
    return rows


def scored_test_rows(targets: Targets) -> Ints:
    """Those that score: a copy of a training document would only test the model's memory."""
    rows = targets.learnable(targets.test_rows)
    result: Ints = rows[~np.isin(targets.copies[rows], targets.copies[targets.learnable(targets.train_rows)])]
    return result


def _scorable_rows(corpus: ShapedCorpus, rows: Ints) -> Ints:
    scored = corpus.targets.scorable(rows)
    if len(scored) < min(len(rows), LEAST_SAMPLE):
        raise LogLogError(
            f"Only labels drawn at random can score a model, and {counted(len(scored), 'label was', 'labels were')}. "
            f"Give at least {LEAST_SAMPLE - len(scored)} more from the Label page's Random queue."
        )
    return scored


def _with_picked(corpus: ShapedCorpus, rows: Ints, splits: list[tuple[Ints, Ints]]) -> list[tuple[Ints, Ints]]:
    if corpus.targets.picked is None:
        return splits
    return folds.against_the_rest(corpus.targets, rows, [held_out for _, held_out in splits])


def _hits(targets: Targets, aim: Aim, rows: Ints) -> int:
    """Copies count once. Those that a queue picked are easier to find than the rest will be."""
    rows = targets.scorable(rows)
    return len(np.unique(targets.copies[rows[targets.has(rows, aim.sought)]]))


def require_hits(corpus: ShapedCorpus, goal: Goal) -> None:
    """No recall is promised that the hits are too few to vouch for."""
    targets = corpus.targets
    aim = Aim.of(goal, targets.scheme)
    if aim.target != "recall":
        return
    hits, needed = _hits(targets, aim, targets.train_rows), examples_needed(aim.wanted)
    if hits >= needed:
        return
    takes = f"takes at least {needed:,}" if aim.wanted < 1 else "is more than any number can vouch for"
    drawn = " drawn at random" if targets.picked is not None and targets.picked.any() else ""
    most = 100 * hits // (hits + 1)
    lower = f"Lower the wanted recall to {most}% (--recall {most / 100:g}), or label" if hits else "Label"
    raise LogLogError(
        f"Training has {counted(hits, 'document')} of “{aim.sought_name}”{drawn}, and a recall of "
        f"{percentage(aim.wanted)} {takes}. {lower} more."
    )


def goal_notes(corpus: ShapedCorpus, goal: Goal, trainings: Sequence[Ints]) -> list[str]:
    """On splits with too few hits for the recall, though all the training documents together have enough."""
    aim = Aim.of(goal, corpus.targets.scheme)
    if aim.target != "recall":
        return []
    is_short = min(_hits(corpus.targets, aim, rows) for rows in trainings) < examples_needed(aim.wanted)
    return [
        f"A split's training has too few of “{aim.sought_name}” for this recall; the final model has enough."
    ] * is_short


def only_if_random(labels: int) -> str:
    labelled = counted(labels, "document")
    return f"Estimates are right only if the {labelled} that came with labels were drawn at random from all of them."


def open_question(corpus: ShapedCorpus, settings: EvaluationSettings) -> str:
    """Empty unless so many documents are unlabelled that it matters how the source's labelled ones were chosen."""
    targets = corpus.targets
    if not targets.unvouched or settings.method_for(corpus) == "test":
        return ""
    rows = targets.train_rows[~targets.is_blank[targets.train_rows]]
    return only_if_random(targets.unvouched) if len(targets.unlabelled(rows)) >= LEAST_UNLABELLED * len(rows) else ""


def make_plan(corpus: ShapedCorpus, settings: EvaluationSettings) -> Plan:
    rows = training_rows(corpus)
    if question := open_question(corpus, settings):
        raise LogLogError(f"{question} {SAY_WHICH}")
    require_hits(corpus, settings)
    method = settings.method_for(corpus)
    grouped = f", grouped by {corpus.targets.group_name}" if corpus.targets.group_name else ""
    if method == "test":
        if not len(test := scored_test_rows(corpus.targets)):
            raise LogLogError("No labelled test document is new to training. Evaluate by cross-validation instead.")
        splits = [(rows, test)]
        description = f"Trained on {counted(len(rows), 'document')} and tested on {len(test):,}"
    elif method == "share":
        scored = _scorable_rows(corpus, rows)
        splits = _with_picked(corpus, rows, folds.hold_out(corpus.targets, scored, settings.share, settings.seed))
        description = f"{settings.share:.0%} of {counted(len(scored), 'document')} held out{grouped}"
    else:
        scored = _scorable_rows(corpus, rows)
        splits = _with_picked(corpus, rows, folds.k_folds(corpus.targets, scored, settings.folds, settings.seed))
        description = f"{len(splits)}-fold cross-validation on {counted(len(scored), 'document')}{grouped}"
    if corpus.targets.confound and method != "test":
        description += f", so only within the same values of “{corpus.targets.confound}”"
    if not splits:
        raise LogLogError("No documents can be held out: there are too few, or all are one group or one text.")
    notes = [*_notes(corpus, splits, method == "test"), *goal_notes(corpus, settings, [kept for kept, _ in splits])]
    if method == "folds" and len(splits) < settings.folds:
        notes.append(f"There are only enough documents or groups for {len(splits)} folds.")
    return Plan(tuple(splits), description, tuple(notes))


def _notes(corpus: ShapedCorpus, splits: list[tuple[Ints, Ints]], is_test: bool) -> list[str]:
    scheme = corpus.targets.scheme
    unseen = np.zeros(len(scheme.outputs), bool)
    for kept, held_out in splits:
        tested, trained = (scheme.sizes(corpus.targets.class_sizes(rows)) for rows in (held_out, kept))
        unseen |= (tested > 0) & (trained == 0)
    notes = []
    if unseen.any():
        names = listed([scheme.outputs[label] for label in np.flatnonzero(unseen)])
        notes.append(f"Some held-out documents count as errors because training saw nothing of {names}.")
    targets = corpus.targets
    if is_test and (copies := len(targets.learnable(targets.test_rows)) - len(splits[0][1])):
        notes.append(f"{counted(copies, 'test document has', 'test documents have')} a copy in training, and no score.")
    if targets.confound and not is_test:
        notes.append(
            f"Each “{targets.confound}” has one class, and there are too few to hold any out. "
            f"So these scores say nothing of another “{targets.confound}”."
        )
    if blank := len(targets.labelled(np.flatnonzero(targets.is_blank))):
        notes.append(f"{counted(blank, 'document has', 'documents have')} no text, and so no part in the scores.")
    labelled = targets.learnable(targets.train_rows)
    if picked := len(labelled) - len(corpus.targets.scorable(labelled)):
        labels = counted(picked, "label was", "labels were")
        notes.append(f"{labels} not drawn at random, and so served for training but not for scoring.")
    if corpus.targets.corrected:
        labels = counted(corpus.targets.corrected, "label has", "labels have")
        notes.append(f"{labels} been corrected. If only a model's errors were checked, its scores are too high.")
    if unlabelled := len(corpus) - int(corpus.targets.class_sizes().sum()):
        notes.append(f"{counted(unlabelled, 'document has', 'documents have')} no label, and so no part in the scores.")
    return notes
