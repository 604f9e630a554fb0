"""With many documents, the automatic search drops the weak candidates after the first fold."""

import numpy as np
import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.auto import Auto
from loglog_gui.engine.classifiers.svm import Svm
from loglog_gui.engine.runtime.executors import Serial
from loglog_gui.engine.tasks.goal import Goal
from loglog_gui.engine.tasks.multiclass import Multiclass
from loglog_gui.engine.training import search


class Noting(Serial):
    def __init__(self):
        self.lines, self.roughness = [], set()

    def submit(self, task, lines, examples, *rest):
        self.lines += lines
        self.roughness.add(examples.is_rough)
        return super().submit(task, lines, examples, *rest)


@pytest.mark.parametrize(
    ("race_from", "goal", "races"), [(30, "accuracy", True), (31, "accuracy", False), (30, "balanced", False)]
)
def test_only_finalists_meet_the_later_folds(dataset, monkeypatch, race_from, goal, races):
    monkeypatch.setattr(search, "RACE_FROM", race_from)
    executor, every = Noting(), [line for lines in Auto().lines(Multiclass()) for line in lines]
    recipe, _ = search.Search(Auto(), dataset, np.arange(90), 0, executor, Progress(), Goal(goal=goal)).result()
    finalists = [line for line in every if executor.lines.count(line) == 3]
    assert {executor.lines.count(line) for line in every} == ({1, 3} if races else {3})
    assert executor.roughness == {races}
    assert search.FINALISTS <= len(finalists) <= (2 * search.FINALISTS if races else len(every))
    assert {spec for spec, _ in recipe} <= {learner.at(value).spec for learner, values in finalists for value in values}


def test_a_weak_candidate_with_other_errors_is_a_finalist(monkeypatch):
    monkeypatch.setattr(search, "FINALISTS", 1)
    leader, second, partner = lines = [(Svm(min_df=number), (1.0,)) for number in (1, 2, 3)]
    # Every document is of class 0, so a positive margin is right.
    margins = [[2] * 8 + [-1] * 2, [2] * 7 + [-1] * 3, [-0.1] * 8 + [3] * 2]
    scores = {line[0].spec: np.outer(each, [1, -1]) for line, each in zip(lines, margins, strict=True)}
    assert search._finalists([second, leader, partner], scores, np.zeros(10, int), True) == [leader, partner]
    assert search._finalists([second, leader, partner], scores, np.zeros(10, int), False) == [leader]
