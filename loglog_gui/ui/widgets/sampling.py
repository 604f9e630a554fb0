"""The one question on labels that came with the source, as every page asks it."""

from collections.abc import Callable
from functools import partial

from ...engine.corpus.settings import PICKED, RANDOM

QUESTION = "Were the labelled documents drawn at random?"
RANDOM_MEANS = (
    "Say no if they are the first rows of a sorted sheet, came from a search, or were chosen as good examples. "
    "They will then train the model, and you label a random few here."
)


def answers(then: Callable[[str], object]) -> dict[str, Callable[[], object]]:
    return {"Yes, at random": partial(then, RANDOM), "No, or I don't know": partial(then, PICKED)}
