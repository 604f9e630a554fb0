"""Keeping a goal fit to run while the labels change under it."""

import numpy as np

from ..base.errors import LogLogError
from ..targets.targets import Targets
from ..tasks.goal import Aim, Goal


def _new_name(name: str, before: Targets, now: Targets) -> str:
    """That of a new class made mostly of the same documents, or nothing. Some may have been labelled meanwhile."""
    is_same_column = len(before.labels) == len(now.labels) and before.label_field == now.label_field
    if not is_same_column or name not in before.scheme.outputs:
        return ""
    had = before.scheme.has(before.labels, before.scheme.outputs.index(name))
    for output, candidate in enumerate(now.scheme.outputs):
        if candidate not in before.scheme.outputs:
            has = now.scheme.has(now.labels, output)
            if 2 * np.count_nonzero(had & has) > np.count_nonzero(had | (has & (before.labels >= 0))):
                return candidate
    return ""


def runnable_goal(goal: Goal, now: Targets, before: Targets | None = None) -> Goal:
    """The goal itself if it can run; else the same for its class's new name; else the usual one."""
    renamed = _new_name(goal.find, before, now) if before and goal.find else ""
    for candidate in (goal, goal.replace(find=renamed)):
        try:
            aim = Aim.of(candidate, now.scheme)
        except LogLogError:
            continue
        return candidate.replace(find=aim.sought_name)
    return Goal(calibrate=goal.calibrate)
