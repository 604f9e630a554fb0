"""What a column of labels seems to be: classes, several codes or a rating. The user has the last word."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.values import MISSING, key_of
from ...base.wording import counted, listed
from ...tasks.codes import list_items, read_codes
from ...tasks.multiclass import Multiclass
from ...tasks.multilabel import Multilabel
from ...tasks.names import CLASSES, codes_in, in_class_order
from ...tasks.ordinal import Ordinal
from ...tasks.ratings import number_in
from ...tasks.task import Task
from ..report import Fix, Remark
from ..settings import AUTO, ShapeSettings
from ..tables.names import RATING_WORDS, words_of
from .naming import new_labels

MOST_CELLS = 2000  # different ones that are looked at
FEWEST_STEPS = 3
FAR_STEP = 2  # times the span of the other steps
STRAY_SHARE = 0.1  # of a rating's cells may be no number
_SAYS_RATING = re.compile(r"star|[★⭐/]|out of", re.IGNORECASE)
_UNORDERED_NAMES = frozenset(("class", "category", "topic", "genre", "code", "theme", "type", "group", "cluster"))
_MIDDLE = ("neutral", "neither", "undecided", "mixed", "medium", "moderate", "average", "fair", "ok", "okay")
_POLES = (  # of scales that run from “very” this to “very” that
    *(("disagree", "agree"), ("dissatisfied", "satisfied"), ("unsatisfied", "satisfied"), ("unlikely", "likely")),
    *(("unimportant", "important"), ("unhappy", "happy"), ("low", "high"), ("poor", "good"), ("bad", "good")),
    ("negative", "positive"),
)
_LADDERS = (
    ("never", "rarely", "seldom", "occasionally", "sometimes", "often", "usually", "very often", "always"),
    ("terrible", "very poor", "poor", "fair", "average", "good", "very good", "excellent"),
    ("none", "mild", "moderate", "severe"),
    ("not at all", "slightly", "somewhat", "moderately", "very", "extremely"),
    *(
        (
            *(f"{degree}{low}" for degree in ("extremely ", "strongly ", "very ", "", "somewhat ", "slightly ")),
            *(*_MIDDLE, f"neither {high} nor {low}", f"neither {low} nor {high}"),
            *(f"{degree}{high}" for degree in ("slightly ", "somewhat ", "", "very ", "strongly ", "extremely ")),
        )
        for low, high in _POLES
    ),
)


def _usual_order(steps: Iterable[str]) -> tuple[str, ...]:
    """Those on the well-known scale that has the most of them."""
    by_key = {key_of(step).replace("_", " "): step for step in steps}
    return max((tuple(by_key[key] for key in ladder if key in by_key) for ladder in _LADDERS), key=len)


def known_order(steps: Iterable[str]) -> tuple[str, ...]:
    """The numbers, or the well-known words, without strays such as “don't know”. Empty unless they are the most."""
    names = in_class_order(steps)
    numbers = tuple(sorted(filter(number_in, names), key=lambda name: float(number_in(name))))
    known = max(numbers, _usual_order(names), key=len)
    return known if 2 * len(known) > len(names) else ()


def proposed_order(steps: Iterable[str]) -> tuple[str, ...]:
    """Those with no known place come last, by the alphabet."""
    names = in_class_order(steps)
    return tuple(dict.fromkeys((*known_order(names), *names)))


def _is_rating(cells: list[str], name: str) -> bool:
    """Classes are often numbered too, so numbers alone are not enough."""
    values = {float(number_in(cell)) for cell in cells}
    if not FEWEST_STEPS <= len(values) <= Ordinal.limit:
        return False
    if words_of(name) & RATING_WORDS or any(map(_SAYS_RATING.search, cells)):
        return True
    return {int(value) for value in values} == {1, 2, 3, 4, 5} and not words_of(name) & _UNORDERED_NAMES


def _is_several(cells: list[str]) -> bool:
    """Codes recombine, as the halves of “Austin, Texas” do not."""
    if any(len(list_items(cell) or ()) > 1 for cell in cells):
        return True
    sets = set(map(codes_in, read_codes(cells)[0]))
    uses = Counter(code for codes in sets for code in codes)
    mixed = [codes for codes in sets if len(codes) > 1]
    recombined = sum(all(uses[code] > 1 for code in codes) for codes in mixed)
    return recombined > 0 and (2 * recombined >= len(mixed) or len(uses) < len(sets))


def propose_task(cells: Iterable[str], name: str) -> Task:
    """`name` is the column's."""
    uses = {cell: size for cell, size in Counter(cells).most_common(MOST_CELLS) if key_of(cell) not in MISSING}
    distinct = list(uses)
    numbers = list(filter(number_in, distinct))
    if sum(uses[cell] for cell in numbers) >= (1 - STRAY_SHARE) * sum(uses.values()) and _is_rating(numbers, name):
        return Ordinal()
    if numbers == distinct:
        return Multiclass()
    keys = set(map(key_of, distinct))
    scale = _usual_order(cell.strip() for cell in reversed(distinct))  # the commonest spelling wins
    is_sentiment = keys <= {"negative", "positive", *_MIDDLE}  # by custom, classes
    on_scale = sum(size for cell, size in uses.items() if key_of(cell) in map(key_of, scale))
    has_few_strays = len(scale) > FEWEST_STEPS and len(keys) <= len(scale) + 2 and on_scale >= 0.7 * sum(uses.values())
    if (len(scale) == len(keys) >= FEWEST_STEPS or has_few_strays) and not is_sentiment:
        return Ordinal(scale)
    return Multilabel() if _is_several(distinct) else Multiclass()


def recognised(cells: Sequence[str], name: str, settings: ShapeSettings) -> ShapeSettings:
    """With codes or a rating in place of the automatic task, if that is what the cells of the column hold."""
    if settings.task != AUTO:
        return settings
    proposed = Ordinal(settings.scale) if settings.scale else propose_task(cells, name)
    return settings if proposed == Multiclass() else settings.replace(task=proposed.kind, scale=proposed.scale)


def _near_the_middle(values: Floats, sizes: Ints) -> slice:
    """The run of steps, about the median, that no wide gap parts."""
    first = last = int(np.searchsorted(sizes.cumsum(), sizes.sum() / 2))
    usual = float(np.median(np.diff(values)))
    while True:
        reach = FAR_STEP * max(values[last] - values[first], 2 * usual)
        near = np.flatnonzero((values >= values[first] - reach) & (values <= values[last] + reach))
        if (near[0], near[-1]) == (first, last):
            return slice(first, last + 1)
        first, last = int(near[0]), int(near[-1])


def off_scale(labels: Iterable[str], settings: ShapeSettings) -> tuple[str, ...]:
    """Such as “don't know”, 99 for no answer, or the sum in a last row, any of which would drag every mean."""
    if settings.task != Ordinal.kind:
        return ()
    given = Counter(labels)
    new, task = new_labels(given, settings), settings.as_task
    sizes = Counter(name for label, size in given.items() for name in [new[label]] * size if name)
    steps = task.usable(sizes)
    if 2 * len(steps) <= len(sizes):  # the scale is what is missing, and the task will say so
        return ()
    if len(steps) > FEWEST_STEPS and not (settings.scale or settings.literal_labels):
        steps = steps[_near_the_middle(task.values(steps), np.array([sizes[step] for step in steps]))]
    return in_class_order(sizes.keys() - steps)


def scale_question(name: str, strays: Sequence[str], documents: int, settings: ShapeSettings) -> Remark:
    are_numbers = all(map(number_in, strays)) and not settings.scale
    other = (
        Fix("Count as a rating", (("literal_labels", True),))
        if are_numbers
        else Fix("Use classes", (("task", CLASSES),))
    )
    otherwise = "count it as a rating (--literal-labels)" if are_numbers else "add it to the scale (--scale)"
    excluded = ShapeSettings.declaration("exclude").format((*settings.exclude, *strays))
    return Remark(
        name,
        f"{listed(strays)}, in {counted(documents, 'document')}, is not on the scale of the other ratings.",
        f"Leave it out (--exclude={shlex.quote(excluded)}), or {otherwise}.",
        asks=True,
        fixes=(Fix("Leave those out", (("exclude", (*settings.exclude, *strays)),)), other),
    )
