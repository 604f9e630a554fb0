"""Which of a table's columns looks like the text, and which like the labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from ..fields import key_of
from ..passages import WORD
from .exported import FINAL_LABEL, is_export
from .header import NUMERIC, Frame
from .names import GROUP_NAMES, LABEL_NAMES, TEXT_NAMES

PROSE_WORDS = 3  # in the average cell; names and ids have fewer


@dataclass(frozen=True)
class Guess:
    column: int
    rivals: Sequence[int]  # columns with as good a claim
    by_name: bool = False


def named(frame: Frame, usual: Sequence[str], among: Iterable[int]) -> list[int]:
    """The columns that have one of the usual names, the likeliest first."""
    columns = {key_of(frame.names[column]): column for column in among}
    return [columns[name] for name in usual if name in columns]


def _text_size(frame: Frame, column: int) -> int:
    return sum(len(cell) for cell in frame.cells(column) if not NUMERIC.fullmatch(cell))


def _is_prose(frame: Frame, column: int) -> bool:
    cells = frame.cells(column)[:100]
    words = sum(len(WORD.findall(cell[:200])) for cell in cells if not NUMERIC.fullmatch(cell))
    return bool(cells) and words >= PROSE_WORDS * len(cells)


def could_be_text(frame: Frame, among: Iterable[int]) -> list[int]:
    """The column with the most text, and any other of running text."""
    sizes = {column: _text_size(frame, column) for column in among if key_of(frame.names[column]) not in LABEL_NAMES}
    most = max(sizes.values(), default=0)
    return [column for column, size in sizes.items() if size and (size == most or _is_prose(frame, column))]


def guess_text(frame: Frame, label: int | None) -> Guess:
    columns = range(len(frame.names))
    sizes = [0 if column == label else _text_size(frame, column) for column in columns]
    by_name = named(frame, TEXT_NAMES, (column for column in columns if column != label))
    if by_name and not any(sizes[column] for column in by_name):  # as after a failed export: labels are no stand-in
        sizes = [size if _is_prose(frame, column) else 0 for column, size in enumerate(sizes)]
    most = max(sizes)
    if by_name and sizes[by_name[0]] >= most / 4:  # "document" may well be a column of ids
        return Guess(by_name[0], [column for column in by_name[1:] if sizes[column] >= most / 4], by_name=True)
    best = sizes.index(most)
    close = (column for column in columns if column != best and sizes[column] >= most / 2 > 0)
    return Guess(best, [column for column in close if sizes[column] == most or _is_prose(frame, column)])


def _categorical(frame: Frame, among: Iterable[int]) -> dict[int, int]:
    """The columns whose values are short and repeat, each with its number of distinct values."""
    distinct = {}
    for column in among:
        values = frame.cells(column)
        n_distinct = len(set(map(key_of, set(values))))
        too_short_to_tell = len(frame.body) < 10 and not all(map(NUMERIC.fullmatch, values))
        repeats = n_distinct <= 0.7 * len(values) or too_short_to_tell
        if values and repeats and fmean(map(len, values)) <= 40 and key_of(frame.names[column]) not in GROUP_NAMES:
            distinct[column] = n_distinct
    return distinct


def could_be_labels(frame: Frame, among: Sequence[int]) -> bool:
    return bool(named(frame, LABEL_NAMES, among) or _categorical(frame, among))


def guess_label(frame: Frame, text: int) -> Guess | None:
    others = [column for column in range(len(frame.names)) if column != text]
    if is_export(frame.names) and (final := named(frame, [FINAL_LABEL], others)):
        return Guess(final[0], [], by_name=True)
    if by_name := named(frame, LABEL_NAMES, others):
        return Guess(by_name[0], by_name[1:], by_name=True)
    if not (distinct := _categorical(frame, others)):
        return None
    fewest = min(distinct.values(), key=lambda number: (number < 2, number))
    best, *rivals = (column for column, number in distinct.items() if number == fewest)
    return Guess(best, rivals)
