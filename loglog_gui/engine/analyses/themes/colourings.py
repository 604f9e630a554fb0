"""The ways to colour the map."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints
from ...corpus.breakdown import Breakdown
from ...corpus.shaping.targets import UNLABELLED
from ...evaluation.comparison import Comparison, Result
from ...labels.snapshot import LabelSnapshot
from .themes import Themes

THEME, CLASS, ERROR = "theme", "class", "error"
FIELD, CODE = "field: ", "code: "  # and its name


class Colouring(NamedTuple):
    names: tuple[str, ...]
    groups: Ints  # each document's place in `names`, or −1 for grey
    rest: str = ""  # what grey stands for

    def name_of(self, row: int) -> str:
        return self.rest if self.groups[row] < 0 else self.names[int(self.groups[row])]


def by_theme(themes: Themes) -> Colouring:
    return Colouring(themes.names, themes.labels, "No theme")


def by_class(snapshot: LabelSnapshot) -> Colouring:
    """A draft would only repeat the themes."""
    return Colouring(snapshot.classes, np.where(snapshot.is_draft, UNLABELLED, snapshot.labels), "No label")


def by_code(snapshot: LabelSnapshot, code: str) -> Colouring:
    has_code = snapshot.scheme.has(snapshot.labels, snapshot.outputs.index(code))
    return Colouring((f"Not {code}", code), np.where(snapshot.wants_label, -1, has_code), "No label")


def by_field(breakdown: Breakdown) -> Colouring:
    return Colouring(breakdown.names, breakdown.groups)


def by_error(comparison: Comparison, result: Result, documents: int) -> Colouring:
    groups = np.full(documents, -1)
    groups[comparison.plan.rows] = ~comparison.is_right(result)
    return Colouring(("Right", "Wrong"), groups, "Not tested")
