"""Which documents belong together when the user has not said: a mail's thread, or a column such as “book”."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints, first_positions
from ...base.values import key_of
from ..documents import Documents
from ..tables.grid import NUMERIC
from ..tables.names import names_labels
from .targets import UNLABELLED

THREAD = "thread"
HEAD = 1500  # bytes, in which a message has its subject
TRIED = 200  # documents, before all are looked at
LEAST_GROUPS = 6  # fewer cannot fill the folds, and would give no interval worth having
MOST_STEPS = 11  # a column of so few numbers is a rating, from which the classes were made
_SUBJECT = re.compile(r"\A(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?Subject:(.*)", re.IGNORECASE)
_REPLY = re.compile(r"\A(?:\s*(?:re|fwd?|aw|wg|sv|tr)(?:\[\d+\]|\^\d)?\s*:)+\s*", re.IGNORECASE)


def _subjects(documents: Documents, rows: range) -> list[str]:
    for name, is_text in documents.table_columns or [(name, False) for name in documents.fields]:
        if key_of(name) in ("subject", "betreff", "objet", "asunto"):
            return [documents.text_in(name, row) if is_text else documents.fields[name][row] for row in rows]
    heads = (documents.text(row, HEAD) for row in rows)
    # A message that was read as one has its subject for a first line.
    return [found[1] if (found := _SUBJECT.match(head)) else head.partition("\n")[0] for head in heads]


def threads(documents: Documents) -> Ints | None:
    """Messages with one subject, if one of them is a reply. None unless it looks like mail."""
    if not any(map(_REPLY.match, _subjects(documents, range(0, len(documents), len(documents) // TRIED + 1)))):
        return None
    subjects = _subjects(documents, range(len(documents)))
    starts = [reply.end() if reply else 0 for reply in map(_REPLY.match, subjects)]
    keys = [" ".join(subject[start:].casefold().split()) for subject, start in zip(subjects, starts, strict=True)]
    answered = {key for key, start in zip(keys, starts, strict=True) if key and start}
    groups = first_positions(key if key in answered else row for row, key in enumerate(keys))
    is_formula = np.bincount(groups)[groups] > max(len(groups) / 10, 20)  # as “Re: Your order” is
    groups = np.where(is_formula, np.arange(len(groups)), groups)
    return groups if (groups != np.arange(len(groups))).any() else None


class Nested(NamedTuple):
    field: str
    groups: int
    is_enough: bool  # to test on groups that training has not seen


def _lies_within_classes(cells: Sequence[str], labels: Ints, rows: Ints) -> bool:
    classes: dict[str, int] = {}
    return all(
        not (cell := cells[row].strip()) or classes.setdefault(cell, label) == label
        for row, label in zip(rows.tolist(), labels[rows].tolist(), strict=True)
    )


def _nested(field: str, cells: Sequence[str], labels: Ints, rows: Ints) -> Nested | None:
    if not (_lies_within_classes(cells, labels, rows[:TRIED]) and _lies_within_classes(cells, labels, rows)):
        return None
    filled = [row for row in rows.tolist() if cells[row].strip()]
    firsts, sizes = np.unique(first_positions(cells[row].strip() for row in filled), return_counts=True)
    is_rating = len(firsts) <= MOST_STEPS and all(NUMERIC.fullmatch(cells[filled[at]].strip()) for at in firsts)
    if len(filled) < 0.9 * len(rows) or 2 * sizes[sizes > 1].sum() < len(rows) or is_rating:
        return None
    own = labels[np.array(filled)[firsts]]
    has_another = np.bincount(own)[own] > 1  # or its class could never be right
    return Nested(field, len(firsts), len(firsts) >= LEAST_GROUPS and sizes[has_another].sum() >= 0.75 * sizes.sum())


def nested_column(documents: Documents, labels: Ints, taken: Sequence[str]) -> Nested | None:
    """One whose values each lie within one class, so that a model could tell the class by knowing the value."""
    rows = np.flatnonzero(labels != UNLABELLED)
    if len(np.unique(labels[rows])) < 2:
        return None
    taken = list(map(key_of, taken))
    fields = [name for name in documents.fields if key_of(name) not in taken and not names_labels(name)]
    found = filter(None, (_nested(name, documents.fields[name], labels, rows) for name in fields))
    return min(found, key=lambda each: (not each.is_enough, each.groups), default=None)
