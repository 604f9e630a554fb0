"""The tree of known and unknown texts, and one text's votes from passage to passage."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from ...app.jobs import JobRunner
from ...engine.analyses.authorship.authorship import Tree
from ...engine.base import ticks
from ...engine.base.arrays import Ints
from .. import theme
from ..widgets.basics import elided
from .legend import Dot
from .plot import Plot, pen
from .stepper import Stops, in_a_row

Colours = Callable[[int], QColor]  # of each author
UNKNOWN = "d"  # its symbol
MOST_IN_LEGEND = 12  # authors; the leaves name them too
NO_AUTHOR, MIXED = -1, -2  # of a branch


def _shared(one: int, other: int) -> int:
    """The author of two branches together. Unknown texts do not count against one."""
    return max(one, other) if one == other or (NO_AUTHOR in (one, other) and MIXED not in (one, other)) else MIXED


class TreePlot(Plot):
    clicked = Signal(int)  # an unknown text
    redraws_on_resize = True

    def __init__(self, jobs: JobRunner, colour_of: Colours) -> None:
        super().__init__(jobs, "Tree of texts")
        self.tree: Tree | None = None
        self._colour_of = colour_of
        self._authors: Sequence[str] = ()
        self._order: list[int] = []  # of the leaves, from the top
        self.item.invertY(True)

    def set_tree(self, tree: Tree | None, authors: Sequence[str]) -> None:
        """With many leaves it grows taller, and so belongs in a scroll area."""
        self.tree, self._authors = tree, authors
        if tree:
            below = [[leaf] for leaf in range(len(tree.names))]
            for one, other in tree.joins[:, :2].astype(int).tolist():
                below.append(below[one] + below[other])
            self._order = below[-1]
            legend = len(authors) / 2 if len(authors) <= MOST_IN_LEGEND else 0
            self.least_figure_height = int(self.fontMetrics().height() * (0.9 * len(tree.names) + 5 + legend))
            self.setMinimumHeight(self.least_figure_height)
        self.refresh()

    def place_of(self, unknown: int) -> int | None:
        """The row of an unknown text, if it is in the tree."""
        leaves = np.flatnonzero(self.tree.authors < 0) if self.tree else ()
        return self._order.index(int(leaves[unknown])) if unknown < len(leaves) else None

    def draw(self) -> None:
        if (tree := self.tree) is None:
            return
        colours = theme.current()
        width = min(200, int(0.45 * self.view.width()))
        names = [elided(self, tree.labels[leaf], width, keep_end=True) for leaf in self._order]
        self.axis("left", "", -0.7, len(names) - 0.3, list(enumerate(names)))
        # No two texts are near 0 apart, and the leaves' stems would take most of the width.
        low, high = tree.joins[0, 2], tree.joins[-1, 2]
        span = high - low or 1.0
        start = max(low - 0.1 * span, 0)
        left, right = start - 0.04 * span, high + 0.03 * span
        self.axis("bottom", "Mean distance (cosine Delta)", left, right, ticks.even(start, right, most=4), grid=True)
        leaves = np.argsort(self._order).astype(float)
        unknown = leaves[tree.authors < 0]
        self.boxes(left, right, unknown - 0.45, unknown + 0.45, theme.translucent(colours.text, 0.1))
        nodes = [(start, place, author) for place, author in zip(leaves.tolist(), tree.authors.tolist(), strict=True)]
        for one, other, height, _ in tree.joins.tolist():
            parts = nodes[int(one)], nodes[int(other)]
            middle, author = (parts[0][1] + parts[1][1]) / 2, _shared(parts[0][2], parts[1][2])
            for x, y, own in parts:
                colour = self._colour_of(own) if own >= 0 else colours.text if own == NO_AUTHOR else colours.muted
                self.line(np.array([x, height, height]), np.array([y, y, middle]), pen(colour, 1.4))
            nodes.append((height, middle, author))
        entries = []
        for author, name in enumerate(self._authors):
            places = leaves[tree.authors == author]
            self.points(0 * places + start, places, self._colour_of(author), 9)
            entries.append((name, Dot(self._colour_of(author))))
        entries = entries if len(entries) <= MOST_IN_LEGEND else []
        if len(unknown):
            self.points(0 * unknown + start, unknown, QColor(colours.text), 15, UNKNOWN)
            entries.append(("Unknown", Dot(QColor(colours.text), UNKNOWN)))
        self.legend.set_entries(entries)

    def stops(self) -> Stops:
        return in_a_row(0, np.arange(len(self._order))) if self.tree else super().stops()

    def _leaf_at(self, y: float) -> int:
        return self._order[int(np.clip(round(y), 0, len(self._order) - 1))]

    def describe(self, x: float, y: float) -> str:
        return self.tree.names[self._leaf_at(y)] if self.tree else ""

    def activate(self, x: float, y: float) -> None:
        if self.tree and self.tree.authors[leaf := self._leaf_at(y)] < 0:
            self.clicked.emit(leaf - int(np.count_nonzero(self.tree.authors >= 0)))


class VotePlot(Plot):
    """A row for each author who has a vote."""

    clicked = Signal(int)  # a passage

    def __init__(self, jobs: JobRunner, colour_of: Colours) -> None:
        super().__init__(jobs, "Votes of the passages")
        self.votes: Ints = np.empty(0, np.int64)
        self._colour_of = colour_of
        self._authors: Sequence[str] = ()
        self._title = ""
        self.item.invertY(True)

    def set_votes(self, votes: Ints, authors: Sequence[str], passage_words: int) -> None:
        self.votes, self._authors = votes, authors
        self._title = f"Passages of about {passage_words:,} words"
        self.setFixedHeight(int(np.clip(len(np.unique(votes)) + 3, 8, 15)) * self.fontMetrics().height())
        self.refresh()

    def _rows(self) -> tuple[Ints, Ints]:
        """The authors, most votes first; and each passage's row."""
        sizes = np.bincount(self.votes)
        authors = np.argsort(-sizes, kind="stable")
        return authors[: np.count_nonzero(sizes)], np.argsort(authors)[self.votes]

    def draw(self) -> None:
        if not len(self.votes):
            return
        authors, rows = self._rows()
        self.name_rows((self._authors[author] for author in authors.tolist()), 130, least=2)
        end = len(self.votes) + 0.5
        self.axis("bottom", self._title, 0.5, end, ticks.even(1, end, least_step=1))
        places = np.arange(1, len(self.votes) + 1)
        self.boxes(
            places - 0.42, places + 0.42, rows - 0.35, rows + 0.35, list(map(self._colour_of, self.votes.tolist()))
        )

    def stops(self) -> Stops:
        return in_a_row(np.arange(1, len(self.votes) + 1), self._rows()[1]) if len(self.votes) else super().stops()

    def _passage_at(self, x: float) -> int:
        return int(np.clip(round(x), 1, len(self.votes))) - 1

    def describe(self, x: float, y: float) -> str:
        if not len(self.votes):
            return ""
        passage = self._passage_at(x)
        return f"Passage {passage + 1:,}: {self._authors[int(self.votes[passage])]}. Click to read it."

    def activate(self, x: float, y: float) -> None:
        if len(self.votes):
            self.clicked.emit(self._passage_at(x))
