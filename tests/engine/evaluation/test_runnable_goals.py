import pytest

from loglog_gui.engine.evaluation.goals import runnable_goal
from loglog_gui.engine.tasks.goal import Goal
from tests.support import dataset_of

FINDING = Goal(goal="find", find="a", precision=0.8, calibrate=True)


def targets(labels):
    return dataset_of([f"text {row}" for row in range(len(labels))], [each.strip() for each in labels]).corpus.targets


@pytest.mark.parametrize(
    ("now", "found"),
    [
        ("aabbbb    ", "a"),
        ("AAbbbb    ", "A"),
        ("zzyyyy    ", "z"),  # both renamed at once, and in the other order
        ("zzbbbbzzzz", "z"),  # renamed, and more labelled
        ("bbbbbb    ", ""),  # merged into another
        ("yzyzyz    ", ""),
        ("bbbb", ""),
    ],
)
def test_a_goal_follows_its_class_or_is_given_up(now, found):
    goal = runnable_goal(FINDING, targets(now), targets("aabbbb    "))
    assert goal == (FINDING.replace(find=found) if found else Goal(calibrate=True))
