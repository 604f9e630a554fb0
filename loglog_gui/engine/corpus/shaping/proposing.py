"""What a column of labels seems to be: classes, several codes or a rating. The user has the last word."""

import re
from collections import Counter
from collections.abc import Iterable

from ...base.values import MISSING, key_of
from ...tasks.codes import list_items, read_codes
from ...tasks.multiclass import Multiclass
from ...tasks.multilabel import Multilabel
from ...tasks.names import codes_in, in_class_order
from ...tasks.ordinal import Ordinal
from ...tasks.ratings import number_in
from ...tasks.task import Task
from ..tables.names import RATING_WORDS, words_of

MOST_CELLS = 2000  # different ones that are looked at
FEWEST_STEPS = 3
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
    if len(scale) == len(keys) >= FEWEST_STEPS and not is_sentiment:
        return Ordinal(scale)
    return Multilabel() if _is_several(distinct) else Multiclass()
