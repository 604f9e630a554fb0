"""Goals in plain words, and keeping one fit to run while the labels change under it."""

import numpy as np

from ..base.errors import LogLogError
from ..base.wording import counted, percentage, with_capital
from ..corpus.shaping.targets import Targets
from ..tasks.goal import Aim, Goal
from .curves import TradeOff

FEW_HITS = 100  # below this, a threshold rests on a handful of documents


def goal_meaning(aim: Aim) -> str:
    if aim.target == "recall":
        return f"Find {percentage(aim.wanted)} of “{aim.sought_name}”, with as few false alarms as possible."
    if aim.target == "precision":
        return f"Find as much of “{aim.sought_name}” as possible, with {percentage(aim.wanted)} of the finds right."
    return aim.task.words.goals[aim.goal][1]


def invitation(proposed: Goal) -> str:
    """For the button that takes a proposed goal."""
    return "Find the rare class instead" if proposed.find else "Count all classes equally"


def measure_title(aim: Aim) -> str:
    """Unlike `str.capitalize`, this spares the F of F1."""
    return with_capital(aim.measure_name)


def threshold_reading(trade_off: TradeOff, place: int) -> tuple[str, str]:
    """The two figures, and the documents behind them."""
    flagged, hits = int(trade_off.flagged[place]), int(trade_off.hits[place])
    held_out = counted(trade_off.documents, "held-out document")
    return (
        f"Recall {trade_off.recall[place]:.1%}, precision {trade_off.precision[place]:.1%}",
        f"Flags {flagged:,} of {held_out}, to find {hits:,} of {trade_off.sought:,}.",
    )


def threshold_caveat(trade_off: TradeOff) -> str:
    """The curve is drawn with hindsight, which training does not have."""
    if trade_off.sought < FEW_HITS:
        hits = counted(trade_off.sought, "hit")
        return f"With only {hits}, training sets a cautious, rough threshold: it may flag far more or fewer."
    return "Training sets its own threshold, so its figures will differ, most of all near 100%."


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
