"""The kinds of answer that a document can have, and how several labels are written as one."""

from collections.abc import Iterable
from typing import NamedTuple

CLASSES = "classes"
SEVERAL = "several"
RATING = "rating"
TASKS = {CLASSES: "One class each", SEVERAL: "Several labels each", RATING: "A rating"}

UP_AND_DOWN = ("a higher rating", "a lower rating")  # what a word can speak for

SEPARATOR = ";"
NO_CODE = "none"  # the label of a document that was read, and to which no code applies


class Noun(NamedTuple):
    one: str
    many: str


NOUNS = {CLASSES: Noun("class", "classes"), SEVERAL: Noun("code", "codes"), RATING: Noun("step", "steps")}


def in_class_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names) - {""}, key=lambda name: (name.casefold(), name)))


def codes_in(label: str) -> tuple[str, ...]:
    return in_class_order(code for part in label.split(SEPARATOR) if (code := part.strip()).lower() != NO_CODE)


def label_for(codes: Iterable[str]) -> str:
    """The one spelling of a set of codes."""
    return f"{SEPARATOR} ".join(in_class_order(codes)) or NO_CODE
