"""What a run or a model predicts, in words."""

from collections.abc import Sequence

from ..base.tasks import RATING, SEVERAL
from ..base.wording import listed
from ..corpus.fields import describe_field
from ..evaluation.comparison import Comparison

MOST_NAMED = 5
MOST_LETTERS = 60  # of all the names; more would not fit on a line


def what_it_predicts(task: str, outputs: Sequence[str], label_field: str = "") -> str:
    """Such as: one of “ham” and “spam” (column “kind”)."""
    if task == RATING:
        answer = f"a rating from “{outputs[0]}” to “{outputs[-1]}”"
    elif len(outputs) > MOST_NAMED or sum(map(len, outputs)) > MOST_LETTERS:
        answer = f"any of {len(outputs):,} codes" if task == SEVERAL else f"one of {len(outputs):,} classes"
    else:
        answer = f"{'any' if task == SEVERAL else 'one'} of {listed(outputs)}"
    return f"{answer} ({describe_field(label_field)})" if label_field else answer


def purpose_of(comparison: Comparison) -> str:
    aim = comparison.aim
    predicts = f"Predicts {what_it_predicts(aim.task, comparison.outputs, comparison.label_field)}."
    return predicts if aim.is_plain else f"{predicts} Goal: {aim.description}."
