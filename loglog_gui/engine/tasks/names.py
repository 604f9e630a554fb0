"""How a label is spelled, several codes too, and what each task is called in files and on the command line."""

from collections.abc import Iterable

CLASSES = "classes"
SEVERAL = "several"
RATING = "rating"

ACCURACY = "accuracy"  # the goals
BALANCED = "balanced"
FIND = "find"

SEPARATOR = ";"
NO_CODE = "none"  # the label of a document that was read, and to which no code applies
MISSING_MARKS = frozenset(
    ("na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "(null)", "\\n", "?", "#value!", "#ref!", "character(0)")
)


def in_class_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names) - {""}, key=lambda name: (name.casefold(), name)))


def codes_in(label: str) -> tuple[str, ...]:
    return in_class_order(code for part in label.split(SEPARATOR) if (code := part.strip()).lower() != NO_CODE)


def label_for(codes: Iterable[str]) -> str:
    """The one spelling of a set of codes."""
    return f"{SEPARATOR} ".join(in_class_order(codes)) or NO_CODE
