"""What became of each record, as PRISMA 2020 counts it, and the diagram of that."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from ...base.wording import opening
from ...corpus.shaping.targets import LabelSource
from ...corpus.tables.ris import EXCLUDED
from ...labels.annotations import Strategy
from ...labels.snapshot import LabelSnapshot
from .decisions import DECISIONS, decisions_of
from .stopping import RECALL, Screening, search_for

NO_REASON = "No reason given"


@dataclass(frozen=True, eq=False)
class Flow:
    """Every record is in exactly one of the counts after `sources`, and the totals are worked out from those."""

    sources: Mapping[str, int]
    duplicates: int
    filtered: int
    blank: int
    held_out: int  # test documents
    not_read: int
    reasons: Mapping[str, int]  # of those excluded, the commonest first
    included: int
    maybe: int
    including: str  # the class
    are_references: bool
    has_criteria: bool
    ranked: int  # of those read, how many the search picked
    imported: int  # and how many came with their decision
    search: Screening

    @property
    def found(self) -> int:
        return sum(self.sources.values())

    @property
    def excluded(self) -> int:
        return sum(self.reasons.values())

    @property
    def kept(self) -> int:
        return self.included + self.maybe

    @property
    def screened(self) -> int:
        return self.excluded + self.kept

    @property
    def to_screen(self) -> int:
        return self.screened + self.not_read

    @property
    def removed(self) -> dict[str, int]:
        others = {"Left out by a filter": self.filtered, "With no text": self.blank, "Kept for testing": self.held_out}
        return {"Duplicates": self.duplicates} | {why: number for why, number in others.items() if number}

    @property
    def split_off(self) -> int:
        """How many more there are for having been split into passages."""
        return self.to_screen + sum(self.removed.values()) - self.found

    def as_record(self) -> dict[str, Any]:
        names = "found sources duplicates filtered blank held_out not_read screened excluded reasons included maybe"
        return {name: getattr(self, name) for name in names.split()}


def flow_of(snapshot: LabelSnapshot, including: str) -> Flow:
    corpus = snapshot.corpus
    decisions = decisions_of(snapshot, including)
    not_read, _, included, maybe = np.bincount(decisions, minlength=len(DECISIONS)).tolist()
    blank = int(np.count_nonzero((decisions == 0) & corpus.targets.is_blank))
    held_out = int(np.count_nonzero((decisions == 0) & corpus.targets.is_test & ~corpus.targets.is_blank))
    excluded = np.flatnonzero(decisions == DECISIONS.index(EXCLUDED)).tolist()
    reasons = Counter(snapshot.exclusion_reasons.get(row, NO_REASON) for row in excluded)
    output = snapshot.outputs.index(including)
    return Flow(
        sources=dict(corpus.documents.sources),
        duplicates=corpus.documents.merged,
        filtered=len(corpus.left_out),
        blank=blank,
        held_out=held_out,
        not_read=not_read - blank - held_out,
        reasons=dict(sorted(reasons.items(), key=lambda each: (each[0] == NO_REASON, -each[1]))),
        included=included,
        maybe=maybe,
        including=including,
        are_references=len(corpus.documents.entries) > 0,
        has_criteria=snapshot.code(including) in snapshot.codebook,
        ranked=int(np.count_nonzero((decisions > 0) & snapshot.is_chosen(Strategy.LIKELY))),
        imported=int(np.count_nonzero((decisions > 0) & snapshot.is_by(LabelSource.FILE))),
        search=search_for(snapshot, output, RECALL),
    )


# In the diagram's own units, with y downwards.
LETTER, LINE, PADDING, GAP, BOX_WIDTH, STAGE_WIDTH = 12, 16, 9, 26, 290, 24
LINE_LETTERS = 40
MOST_LISTED = 8


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Words(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    is_bold: bool


class Diagram(NamedTuple):
    width: float
    height: float
    boxes: list[Box]
    words: list[Words]
    arrows: list[list[tuple[float, float]]]  # each an outline to fill
    stages: list[tuple[str, Box]]  # lettered upwards


def _lines(title: str, total: int, parts: Mapping[str, int] | None = None) -> list[tuple[str, bool]]:
    listed = list((parts or {}).items())
    if len(listed) > MOST_LISTED:
        rest = listed[MOST_LISTED - 1 :]
        listed[MOST_LISTED - 1 :] = [(f"{len(rest)} others", sum(number for _, number in rest))]

    def wrapped(name: str, number: int) -> list[str]:
        lines = wrap(f"{opening(name, 70)} (n\0=\0{number:,})", LINE_LETTERS)  # the count stays in one piece
        return [line.replace("\0", " ") for line in lines]

    below = [(line, False) for name, number in listed for line in wrapped(name, number)]
    return [*((line, True) for line in wrapped(title, total)), *below]


def _arrow(x: float, y: float, across: int, down: int) -> list[tuple[float, float]]:
    side = [(0, 0.6), (GAP - 8, 0.6), (GAP - 8, 4)]
    outline = [*side, (GAP, 0), *((along, -out) for along, out in reversed(side))]
    return [(x + along * across + out * down, y + along * down + out * across) for along, out in outline]


def diagram_of(flow: Flow) -> Diagram:
    """It ends where full texts are sought, of which LogLog knows nothing."""
    reasons = {} if list(flow.reasons) == [NO_REASON] else flow.reasons
    rows = [
        [
            _lines("Records identified", flow.found, flow.sources),
            _lines("Removed before screening", sum(flow.removed.values()), flow.removed),
        ],
        [
            _lines("Passages to screen" if flow.split_off else "Records to screen", flow.to_screen),
            _lines("Not read", flow.not_read),
        ],
        [_lines("Records screened", flow.screened), _lines("Records excluded", flow.excluded, reasons)],
        [_lines("Kept for full-text review", flow.kept, {"Included": flow.included, "Maybe": flow.maybe})],
    ]
    boxes, words, arrows = [], [], []
    spans: list[tuple[int, int]] = []
    left, y = STAGE_WIDTH + 12, 1
    for row in rows:
        height = LINE * max(*map(len, row), 1 if spans else 4) + 2 * PADDING  # with room for the first stage's name
        for place, lines in enumerate(row):
            x = left + place * (BOX_WIDTH + GAP)
            boxes.append(Box(x, y, BOX_WIDTH, height))
            top = y + (height - LINE * len(lines)) / 2 + LETTER
            words += [Words(x + PADDING, top + LINE * number, *line) for number, line in enumerate(lines)]
        if row is not rows[-1]:
            arrows += [_arrow(left + BOX_WIDTH, y + height / 2, 1, 0), _arrow(left + BOX_WIDTH / 2, y + height, 0, 1)]
        spans.append((y, y + height))
        y += height + GAP
    extents = {"Identification": (spans[0][0], spans[1][0] - 6), "Screening": (spans[1][0], spans[3][1])}
    stages = [(name, Box(1, start, STAGE_WIDTH, end - start)) for name, (start, end) in extents.items()]
    return Diagram(left + 2 * BOX_WIDTH + GAP + 1, spans[-1][1] + 1, boxes, words, arrows, stages)
