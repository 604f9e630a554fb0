"""Places in the window that one can jump to, and go back to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the window imports this before it is shown
    from ..engine.analyses.words.hits import Hits


@dataclass(frozen=True)
class DocumentTarget:
    row: int
    hits: Hits | None = None  # to highlight
    hit: int | None = None  # to scroll to


@dataclass(frozen=True)
class LikeTarget(DocumentTarget):
    """The documents most like this one."""


@dataclass(frozen=True)
class Place:
    page: str
    target: object = None  # whatever that page needs to show the same thing again


class History:
    def __init__(self) -> None:
        self.behind: list[Place] = []
        self.ahead: list[Place] = []

    def leave(self, here: Place) -> None:
        if self.behind[-1:] != [here]:
            self.behind = [*self.behind[-49:], here]
        self.ahead = []

    def forget_documents(self) -> None:
        """Under other settings, a row may be another document."""
        for places in (self.behind, self.ahead):
            places[:] = [Place(each.page) if isinstance(each.target, DocumentTarget) else each for each in places]

    def back(self, here: Place) -> Place:
        self.ahead.append(here)
        return self.behind.pop()

    def forward(self, here: Place) -> Place:
        self.behind.append(here)
        return self.ahead.pop()
