"""What a run or a model predicts, in words."""

from collections.abc import Sequence

from ..corpus.fields import describe_field
from ..evaluation.comparison import Comparison
from ..tasks.task import Task


def what_it_predicts(task: Task, outputs: Sequence[str], label_field: str = "") -> str:
    """Such as: one of “ham” and “spam” (column “kind”)."""
    answer = task.predicts(outputs)
    return f"{answer} ({describe_field(label_field)})" if label_field else answer


def purpose_of(comparison: Comparison) -> str:
    aim = comparison.aim
    predicts = f"Predicts {what_it_predicts(aim.task, comparison.outputs, comparison.label_field)}."
    return predicts if aim.is_plain else f"{predicts} Goal: {aim.description}."
