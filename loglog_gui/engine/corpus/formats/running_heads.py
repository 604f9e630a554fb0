"""Running headers, footers and page numbers: lines that stand apart in a margin, and come again on other pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from .pdf_lines import TextLine

MARGIN = 0.2  # of the page's height
MOST_ROWS = 3
ENOUGH_PAGES = 3
USUAL_SHARE = 1 / 3  # of the pages
SAME_LEVEL = 0.006
_PAGE_NUMBER = re.compile(r"(?:page|p\.|seite)?\W*(?:\d{1,4}|[ivx]{1,6})(?:\s*(?:of|von|/)\s*\d+)?\W*", re.IGNORECASE)
_NUMBER_AT_AN_END = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")


def _rows(lines: Sequence[TextLine]) -> list[list[TextLine]]:
    """The lines at each level, from the top down."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.level):
        if rows and line.level - rows[-1][0].level < SAME_LEVEL:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _apart(rows: list[list[TextLine]], edge: int, usual_step: float) -> Iterator[TextLine]:
    """`rows` run inwards from the top (0) or the bottom (1). Those in the margin that a gap parts from the rest."""
    for number, row in enumerate(rows[:MOST_ROWS], start=1):
        gap = abs(rows[number][0].level - row[0].level) if number < len(rows) else 0
        ends_a_short_page = edge == 0 and number > 1 and gap > MARGIN
        if abs(row[0].level - edge) > MARGIN or ends_a_short_page:
            return
        is_number = number == 1 and len(row) == 1 and _PAGE_NUMBER.fullmatch(row[0].text)
        if is_number or gap > 1.3 * min(usual_step, 1.5 * row[0].size):
            yield from (line for outer in rows[:number] for line in outer)


def _candidates(pages: Sequence[Sequence[TextLine]]) -> list[set[TextLine]]:
    rows = list(map(_rows, pages))
    steps = [below[0].level - above[0].level for page in rows for above, below in pairwise(page)]
    usual_step = median(steps or [0])
    return [{*_apart(page, 0, usual_step), *_apart(page[::-1], 1, usual_step)} for page in rows]


def _pattern(line: TextLine) -> str:
    return "#" if _PAGE_NUMBER.fullmatch(line.text) else re.sub(r"\d+", "#", line.text)


def _offsets(line: TextLine, page: int) -> set[int]:
    """How far ahead of the page's place the numbers at either end of a line are."""
    return {int(number) - page for number in _NUMBER_AT_AN_END.findall(line.text)}


def _band(line: TextLine) -> int:
    return round(line.level / SAME_LEVEL)


def _pages_with(found: Iterable[tuple[int, TextLine]], key: Callable[[TextLine], str]) -> Counter[tuple[str, int]]:
    """The number of pages that have each key at about each level."""
    places = {(page, key(line), _band(line) + step) for page, line in found for step in (-1, 0, 1)}
    return Counter(place[1:] for place in places)


def running_lines(pages: Sequence[Sequence[TextLine]]) -> list[set[TextLine]]:
    """Those of each page."""
    candidates = [(page, line) for page, lines in enumerate(_candidates(pages)) for line in lines]
    enough = max(min(ENOUGH_PAGES, len(pages)), 2)
    most = max(enough, USUAL_SHARE * len(pages))
    patterns = _pages_with(candidates, _pattern)
    repeated = {(page, line) for page, line in candidates if patterns[_pattern(line), _band(line)] >= enough}
    # A short chapter's header is on few pages, but has the page's number. So may a footnote, by chance.
    offsets = Counter(offset for page, line in candidates for offset in _offsets(line, page))
    usual_offsets = {offset for offset, number in offsets.items() if number >= max(most, ENOUGH_PAGES)}
    numbered = {(page, line) for page, line in candidates if _offsets(line, page) & usual_offsets}
    # A heading such as “Example” happens to open some pages, but a header's level is a header's on many.
    levels = _pages_with(repeated | {each for each in numbered if each[1].level < MARGIN}, lambda line: "")
    running: list[set[TextLine]] = [set() for _ in pages]
    for page, line in candidates:
        is_found = (page, line) in repeated or (page, line) in numbered
        is_own_number = line.level > 1 - MARGIN and re.search(rf"\b{page + 1}\b", line.text)
        if (is_found and levels["", _band(line)] >= most) or (_pattern(line) == "#" and (is_found or is_own_number)):
            running[page].add(line)
    return running
