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


class TreePlot(Plot):
    clicked = Signal(int)  # an unknown text

    def __init__(self, jobs: JobRunner, colour_of: Colours) -> None:
        super().__init__(jobs, "Tree of texts")
        self.tree: Tree | None = None
        self._colour_of = colour_of
        self._order: list[int] = []  # of the leaves, from the top
        self.item.invertY(True)

    def set_tree(self, tree: Tree | None) -> None:
        """With many leaves it grows taller, and so belongs in a scroll area."""
        self.tree = tree
        if tree:
            below = [[leaf] for leaf in range(len(tree.names))]
            for one, other in tree.joins[:, :2].astype(int).tolist():
                below.append(below[one] + below[other])
            self._order = below[-1]
            self.setMinimumHeight(int(self.fontMetrics().height() * (0.9 * len(tree.names) + 5)))
        self.refresh()

    def draw(self) -> None:
        if (tree := self.tree) is None:
            return
        colours = theme.current()
        width = min(200, int(0.45 * self.view.width()))
        names = [elided(self, tree.labels[leaf], width, keep_end=True) for leaf in self._order]
        self.axis("left", "", -0.7, len(names) - 0.3, list(enumerate(names)))
        end = 1.03 * tree.joins[-1, 2] or 1.0
        self.axis("bottom", "Mean distance", -0.03 * end, end, ticks.even(0, end, most=4), grid=True)
        leaves = np.argsort(self._order).astype(float)
        nodes = [(0.0, place) for place in leaves.tolist()]
        for one, other, height, _ in tree.joins.tolist():
            (x1, y1), (x2, y2) = nodes[int(one)], nodes[int(other)]
            self.line(np.array([x1, height, height, x2]), np.array([y1, y1, y2, y2]), pen(colours.muted, 1.3))
            nodes.append((height, (y1 + y2) / 2))
        for author in np.unique(tree.authors).tolist():
            places = leaves[tree.authors == author]
            if author < 0:
                self.points(0 * places, places, QColor(colours.text), 15, UNKNOWN)
                self.legend.set_entries(
                    [("Known", Dot(QColor(colours.muted))), ("Unknown", Dot(QColor(colours.text), UNKNOWN))]
                )
            else:
                self.points(0 * places, places, self._colour_of(author), 9)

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
