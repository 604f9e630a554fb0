"""CSV and its relatives, as people really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ...base.progress import Progress
from ...base.values import key_of
from ..report import Remark
from ..settings import NONE
from .grid import is_filled
from .names import KNOWN_NAMES, hints_at_labels

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}  # the rarer in prose, the earlier
SAMPLE_ROWS = 300
MOST_FAILURES = 20  # tries at a quoted cell that ends on one and the same line

csv.field_size_limit(2**31 - 1)


def lines_of(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        return bool(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _each_is_a_row(lines: list[str], separator: str, width: int) -> bool:
    """Only tabs can show this, as prose is full of the other separators."""
    return separator == "\t" and width > 1 and all(line.count("\t") == width - 1 for line in lines)


def _records(lines: list[str], separator: str) -> Iterator[tuple[list[str], bool]]:
    """Each row, and whether its quotation marks were taken literally.

    A lone mark at the start of a cell would swallow the rows after it. So a row may span lines
    only if its quoting is correct and those lines do not each look like a row of their own.
    """
    start = 0
    failures: Counter[int] = Counter()  # of rows that spanned lines, by where they ended
    hopeless_until = 0

    def following() -> Iterator[str]:
        """Where line after line opens a cell that runs to the same far end, each need not be followed there."""
        for index in range(start, len(lines)):
            if start < hopeless_until and index > start + 1:
                return
            yield lines[index]

    while start < len(lines):
        first = start
        reader = csv.reader(following(), delimiter=separator, skipinitialspace=True)
        for row in reader:
            span = lines[start : first + reader.line_num]
            if len(span) > 1 and (_each_is_a_row(span, separator, len(row)) or not _is_well_quoted(span, separator)):
                yield lines[start].rstrip("\r\n").split(separator), True
                failures[end := start + len(span)] += 1
                if failures[end] > MOST_FAILURES:
                    hopeless_until = max(hopeless_until, end - 1)
                start += 1
                break
            # Most tab-separated files quote nothing, and “"Hi" she said” must keep its marks.
            marks_are_text = separator == "\t" and len(span) == 1 and '"' in span[0]
            if marks_are_text and not _is_well_quoted([re.sub(r'" +', '"', span[0])], separator):
                yield span[0].rstrip("\r\n").split(separator), False
            else:
                yield row, False
            start += len(span)


def _is_prose(rows: list[list[str]], lines: list[str]) -> bool:
    """Whether the commas are those of sentences, one document to a line."""
    parted = [row for row in rows if len(row) > 1]
    if len(set(map(len, rows))) == 1 or any(re.search(r",\S", line) for line in lines[:SAMPLE_ROWS]):
        return False
    if any(key_of(cell) in KNOWN_NAMES for row in parted[:3] for cell in row):
        return False
    edges = [row[0] for row in parted], [row[-1] for row in parted]  # where labels and ids would be
    return all(len(set(cells)) > 0.7 * len(cells) and any(" " in cell.strip() for cell in cells) for cells in edges)


def _separator_score(lines: list[str], separator: str) -> float:
    """Up to about 1: the mean of the fraction of rows that are parted and the fraction that have the usual width."""
    # A sample of rows and not of lines, since one cell may hold any number of those.
    rows = list(islice((row for row, _ in _records(lines, separator) if is_filled(row)), SAMPLE_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (separator == "," and _is_prose(rows, lines)):
        return 0.0
    # A few title lines may stand above the table, and need not have the separator.
    n_parted = widths.total()
    first_parted = next(index for index, row in enumerate(rows) if len(row) > 1)
    n_titles = min(first_parted, 0.9 * n_parted, 10)
    n_rows = len(rows) - 0.8 * n_titles
    n_misquoted = sum(any(re.search(r'[,;\t|]"', cell) for cell in row) for row in rows)
    return (n_parted + max(widths.values()) - 0.2 * n_misquoted) / (2 * n_rows)


def guess_separator(lines: list[str], min_score: float = 0.62) -> str:
    """The name of the separator that gives the most even rows; NONE for one column."""
    scores = {name: _separator_score(lines, separator) for name, separator in SEPARATORS.items()}
    best = max(scores, key=lambda name: scores[name])
    return best if scores[best] >= min_score else NONE


def separator_of_header(line: str) -> str:
    """NONE unless the line is plainly a header. The rows may not show it, if they end before an empty label."""
    for name, separator in SEPARATORS.items():
        cells = line.strip().replace('"', "").split(separator)
        are_names = len(cells) > 1 and all(len(cell.split()) <= 3 and not cell.startswith(" ") for cell in cells)
        n_known = sum(key_of(cell) in KNOWN_NAMES for cell in cells)
        if are_names and (n_known > 1 or any(map(hints_at_labels, cells))):
            return name
    return NONE


def read_rows(lines: list[str], separator: str, progress: Progress) -> tuple[list[list[str]], list[Remark]]:
    rows = []
    remarks = []
    for row, literal in _records(lines, SEPARATORS.get(separator, "\0")):
        rows.append(row)
        if literal:
            reason = "A quotation mark is never closed, and was taken as part of the text."
            remarks.append(Remark(f"row {len(rows)}", reason))
        progress.check()
    return rows, remarks
