"""Every task, by the name that files and the command line give it."""

from collections.abc import Sequence

from .multiclass import Multiclass
from .multilabel import Multilabel
from .ordinal import Ordinal
from .task import Task

_KINDS: tuple[type[Task], ...] = (Multiclass, Multilabel, Ordinal)
TASKS = {each.kind: each for each in _KINDS}
TASK_TITLES = {each.kind: each.words.title for each in _KINDS}


def task_of(kind: str, scale: Sequence[str] = ()) -> Task:
    return TASKS[kind](tuple(scale) if "scale" in TASKS[kind].settings else ())
