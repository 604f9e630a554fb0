"""A readable stretch of one document, with some of it marked."""

from dataclasses import dataclass
from typing import NamedTuple

PAGE_CHARACTERS = 30_000
MOST_MARKS = 3000


class Highlight(NamedTuple):
    start: int
    end: int
    strength: float  # from −1 to 1


@dataclass(frozen=True)
class Marked:
    text: str
    marks: list[Highlight]
    focus: int = 0  # the character to bring into view

    @property
    def pages(self) -> int:
        return max(len(self.text) - 1, 0) // PAGE_CHARACTERS + 1

    def page(self, number: int) -> "Marked":
        start = number * PAGE_CHARACTERS
        text = self.text[start : start + PAGE_CHARACTERS]
        marks = (
            Highlight(max(mark.start - start, 0), min(mark.end - start, len(text)), mark.strength)
            for mark in self.marks
            if mark.end > start and mark.start < start + len(text)
        )
        strongest = sorted(marks, key=lambda mark: -abs(mark.strength))[:MOST_MARKS]
        return Marked(text, strongest, self.focus - start if 0 <= self.focus - start < len(text) else 0)
