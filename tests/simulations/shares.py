"""The Results page's intervals, on made-up corpora whose true shares are known."""

from dataclasses import replace
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np

from loglog_gui.engine.analyses.shares.cross_fit import cross_fitted
from loglog_gui.engine.analyses.shares.sample import Sample, doubt_of_randomness
from loglog_gui.engine.analyses.shares.sentences import groups_sentence
from loglog_gui.engine.analyses.shares.settings import ShareSettings
from loglog_gui.engine.analyses.shares.shares import Shares
from loglog_gui.engine.analyses.shares.use_case import ask_for_shares
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.breakdown import Breakdown, crossed
from loglog_gui.engine.tasks.registry import task_of
from loglog_gui.engine.tasks.rules import Decision, Highest, Thresholds
from loglog_gui.engine.training.out_of_fold import Fold
from loglog_gui.engine.training.pool import Pool
from tests.shares_support import keeping_labels, misses, true_figures
from tests.simulations.case import Case
from tests.support import dataset_of

DOCUMENTS = 1500
GROUP_SHARES = (0.6, 0.3, 0.07, 0.03)


@cache
def _blank():
    return dataset_of([f"w{row}" for row in range(DOCUMENTS)])


def _with_truth(labels, classes, task, clusters=None):
    dataset = _blank()
    targets = replace(dataset.corpus.targets, classes=classes, labels=labels.astype(np.int32), task=task_of(task))
    if clusters is not None:
        targets = replace(targets, groups=clusters, group_name="source")
    return replace(dataset, corpus=replace(dataset.corpus, targets=targets))


def _shares(dataset, rows, scores, groups):
    corpus = keeping_labels(dataset, rows).corpus
    rule = Thresholds((0.0,) * scores.shape[1]) if corpus.targets.task.is_multilabel else Highest()
    fitted = SimpleNamespace(decision=Decision(rule))

    def folds(splits, progress):
        return (Fold(held_out, fitted, scores[held_out]) for _, held_out in splits)

    sample = Sample(np.arange(DOCUMENTS), np.zeros(DOCUMENTS, int), rows, rows[:0], len(rows))
    cross_fit = cross_fitted(corpus, sample, folds, 0, Progress())
    breakdown = Breakdown("group", tuple("abcd"), groups)
    return Shares(corpus, ShareSettings(), sample, np.arange(DOCUMENTS), cross_fit, breakdown)


def _verdicts(shares, truth, columns):
    missed = misses(shares.figures, truth)
    is_given = ~np.isnan(shares.figures.value)
    pair = np.array([1]), np.array([2])
    gap = shares.differences(*pair)
    verdicts = {}
    for name, column in columns.items():
        verdicts[name] = missed[0, column]
        verdicts[f"{name} in a small group"] = missed[3, column] if is_given[3, column] else None
        verdicts[f"difference in {name}"] = misses(gap, truth[1] - truth[2])[0, column] if is_given[1:3].all() else None
    return verdicts


def _scored(shares_of_labels, labels, strength, task="classes", cluster=1):
    """The model is as good as `strength` says, and favours a different output in each group."""
    classes = ("a", "a; b", "b", "none") if task == "several" else tuple(map(str, range(1, len(shares_of_labels) + 1)))

    def run(rng):
        units = DOCUMENTS // cluster
        groups = np.searchsorted(np.cumsum(GROUP_SHARES), (np.arange(units) + 0.5) / units).repeat(cluster)
        y = rng.choice(len(classes), DOCUMENTS, p=shares_of_labels)
        y = np.where(rng.random(DOCUMENTS) < 0.7, y[::cluster].repeat(cluster), y)
        dataset = _with_truth(y, classes, task, np.arange(DOCUMENTS) // cluster if cluster > 1 else None)
        members = dataset.corpus.targets.scheme.members
        scores = strength * members[y] + rng.normal(size=(DOCUMENTS, members.shape[1]))
        scores[np.arange(DOCUMENTS), groups % members.shape[1]] += 1
        rows = np.flatnonzero(np.isin(np.arange(DOCUMENTS) // cluster, rng.choice(units, labels // cluster, False)))
        shares = _shares(dataset, rows, scores.astype(np.float32), groups)
        columns = {"share": 0, "last share": members.shape[1] - 1} | ({"mean": -1} if task == "rating" else {})
        return _verdicts(shares, true_figures(dataset.corpus.targets, groups), columns)

    return run


def _no_difference(rng):
    groups = rng.choice(len(GROUP_SHARES), DOCUMENTS, p=GROUP_SHARES)
    y = np.zeros(DOCUMENTS, int)
    for group in range(len(GROUP_SHARES)):
        members = np.flatnonzero(groups == group)
        y[rng.permutation(members)[: round(0.3 * len(members))]] = 1
    scores = (2 * np.eye(2)[y] + rng.normal(size=(DOCUMENTS, 2))).astype(np.float32)
    rows = np.sort(rng.choice(DOCUMENTS, 200, replace=False))
    shares = _shares(_with_truth(y, ("1", "2"), "classes"), rows, scores, groups)
    dated = replace(shares, breakdown=replace(shares.breakdown, period="year"))
    halves = np.zeros(DOCUMENTS, int)
    for group, label in product(range(len(GROUP_SHARES)), (0, 1)):
        halves[rng.permutation(np.flatnonzero((groups == group) & (y == label)))[::2]] = 1
    both = replace(shares, breakdown=crossed(shares.breakdown, Breakdown("year", ("2001", "2002"), halves, "year")))
    return {
        "“beyond the margin of error”": "beyond the margin of error" in groups_sentence(shares, 1),
        "the same of a change over time": "which is beyond the margin of error" in groups_sentence(dated, 1),
        "of a change in some group": "which is beyond the margin of error" in groups_sentence(both, 1),
        "“not drawn at random”": bool(
            doubt_of_randomness(rows, shares.cross_fit.probabilities, groups, shares.breakdown)
        ),
    }


@cache
def _texts():
    """Families of near copies, which is where folds teach one another most."""
    rng = np.random.default_rng(0)
    families = rng.integers(0, 60, 600)
    y = np.where(rng.random(600) < 0.9, rng.choice(3, 60, p=(0.6, 0.3, 0.1))[families], rng.integers(0, 3, 600))
    texts = [f"f{family} g{family} " + " ".join(f"w{word}" for word in rng.integers(0, 200, 4)) for family in families]
    dataset = dataset_of(texts, [str(label) for label in y])
    return dataset, Pool.for_labelling(dataset, Progress())


def _learned(rng):
    dataset, pool = _texts()
    partly = keeping_labels(dataset, rng.choice(600, 100, replace=False))
    shares = ask_for_shares(partly, ShareSettings(), Progress(), pool=lambda _: pool).shares
    missed = misses(shares.figures, true_figures(dataset.corpus.targets, None))[0]
    return {"share": missed[0], "last share": missed[-1]}


def _case(situation, run, withheld=0.0, quick=120):
    return Case(situation, run, quick, full=2000, most_withheld=withheld)


CASES = (
    _case("Three classes, 300 labels", _scored((0.6, 0.3, 0.1), 300, 2)),
    _case("Three classes, 15 labels", _scored((0.6, 0.3, 0.1), 15, 2), withheld=0.5),
    _case("A class of 2%, 100 labels, a nearly perfect model", _scored((0.98, 0.02), 100, 5), withheld=0.02),
    _case("A useless model, 60 labels", _scored((0.7, 0.3), 60, 0), withheld=0.05),
    _case("Twenty classes, 100 labels", _scored((0.24, *[0.04] * 19), 100, 3), withheld=0.02),
    _case("Nine documents in ten labelled", _scored((0.7, 0.3), 1350, 2)),
    _case("Two codes, 60 labels", _scored((0.5, 0.05, 0.05, 0.4), 60, 2, "several"), withheld=0.05),
    _case("Ratings, mostly 5, 60 labels", _scored((0.05, 0.03, 0.05, 0.14, 0.73), 60, 2, "rating"), withheld=0.05),
    _case("Labels for 15 whole groups of 10", _scored((0.7, 0.3), 150, 2, cluster=10), withheld=0.5),
    _case("Four groups with the same share", _no_difference),
    _case("A model learned from 100 labels, among near copies", _learned, quick=300),
)
