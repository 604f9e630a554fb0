"""Which of a table's columns looks like the text, and which like the labels."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from ...base.values import key_of, mostly
from ..dates import YEAR, read_date, without_time
from ..splitting import WORD
from .exported import DOCUMENT, FINAL_LABEL, MODEL_LABEL, NOTE, added_column
from .grid import NUMERIC, column_of, is_filled
from .header import Frame
from .names import (
    CLASS_WORDS,
    COMPANION_WORDS,
    DATE_WORDS,
    GROUP_NAMES,
    LABEL_NAMES,
    TEXT_NAMES,
    TEXT_WORDS,
    hints_at_labels,
    last_word_of,
    names_a_models_labels,
    words_of,
)

PROSE_WORDS = 3  # in the average cell; names and ids have fewer
LABEL_LENGTH = 40  # characters in the average cell, at most
DATES_TRIED = 15
FEW_LABELS = 20  # so few values may be labels even if none repeats


@dataclass(frozen=True)
class Guess:
    column: int
    rivals: Sequence[int]  # columns with as good a claim
    by_name: bool = False


def named(frame: Frame, usual: Sequence[str], among: Iterable[int]) -> list[int]:
    """The columns that have one of the usual names, the likeliest first."""
    columns = {key_of(frame.names[column]): column for column in among}
    return [columns[name] for name in usual if name in columns]


def _plainly_text(frame: Frame, among: Iterable[int]) -> list[int]:
    """Columns of running text with a name such as review_text or post.body, the fullest first."""
    ending = [column for column in among if last_word_of(frame.names[column]) in TEXT_WORDS]
    return sorted(filter(partial(_is_prose, frame), ending), key=lambda column: -_text_size(frame, column))


def _text_size(frame: Frame, column: int) -> int:
    return sum(len(cell) for cell in frame.cells(column) if not NUMERIC.fullmatch(cell))


def _is_prose(frame: Frame, column: int) -> bool:
    cells = frame.cells(column)[:100]
    words = sum(len(WORD.findall(cell[:200])) for cell in cells if not NUMERIC.fullmatch(cell))
    return bool(cells) and words >= PROSE_WORDS * len(cells)


def _fills_with_text(frame: Frame, column: int) -> bool:
    is_text = key_of(frame.names[column]) == TEXT_NAMES[0] and _text_size(frame, column) > 0
    return 2 * len(frame.cells(column)) > len(frame.body) and (is_text or _is_prose(frame, column))


def could_be_text(frame: Frame, among: Iterable[int]) -> list[int]:
    """The column with the most text, and any other of running text."""
    sizes = {column: _text_size(frame, column) for column in among if key_of(frame.names[column]) not in LABEL_NAMES}
    most = max(sizes.values(), default=0)
    return [column for column, size in sizes.items() if size and (size == most or _is_prose(frame, column))]


def guess_text(frame: Frame, labels: Collection[int]) -> Guess:
    columns = range(len(frame.names))
    added = {added_column(frame.names, name) for name in (DOCUMENT, NOTE, FINAL_LABEL, MODEL_LABEL)}
    candidates = {column for column in columns if column not in labels and frame.names[column] not in added}
    sizes = [_text_size(frame, column) if column in candidates else 0 for column in columns]
    by_name = named(frame, TEXT_NAMES, sorted(candidates))
    if by_name and not any(sizes[column] for column in by_name):  # as after a failed export: labels are no stand-in
        sizes = [size if _is_prose(frame, column) else 0 for column, size in enumerate(sizes)]
    most = max(sizes)

    def is_ample(column: int) -> bool:
        """“document” may well be a column of ids, and “comment” one of a few remarks beside the text."""
        return sizes[column] >= most / 4 or _fills_with_text(frame, column)

    by_name = list(filter(is_ample, by_name))
    further = [column for column in _plainly_text(frame, sorted(candidates)) if column not in by_name]
    if plain := by_name or list(filter(is_ample, further)):
        rivals = [column for column in (*plain[1:], *further) if column != plain[0] and sizes[column] >= most / 4]
        return Guess(plain[0], list(dict.fromkeys(rivals)), by_name=True)
    best = sizes.index(most)
    close = (column for column in columns if column != best and sizes[column] >= most / 2 > 0)
    return Guess(best, [column for column in close if sizes[column] == most or _is_prose(frame, column)])


def companions(frame: Frame, among: Iterable[int]) -> list[int]:
    """The columns, such as a title, that the user may want joined to the text."""
    return [column for column in among if words_of(frame.names[column]) & COMPANION_WORDS and _is_prose(frame, column)]


def _categorical(frame: Frame, among: Iterable[int]) -> dict[int, int]:
    """The columns whose values are short and repeat, each with its number of distinct values."""
    distinct = {}
    for column in among:
        values = frame.cells(column)
        n_distinct = len(set(map(key_of, set(values))))
        too_short_to_tell = len(frame.body) < 10 and not all(map(NUMERIC.fullmatch, values))
        repeats = n_distinct <= 0.7 * len(values) or too_short_to_tell
        is_group = key_of(frame.names[column]) in GROUP_NAMES
        if values and repeats and not is_group and fmean(map(len, values)) <= LABEL_LENGTH:
            distinct[column] = n_distinct
    return distinct


def could_be_labels(frame: Frame, among: Sequence[int]) -> bool:
    return bool(named(frame, LABEL_NAMES, among) or _categorical(frame, among))


def _is_partly_labelled(rows: Sequence[Sequence[str]], column: int) -> bool:
    """From every row, since a sample may miss the first few labels."""
    values = column_of(rows, column)
    if not 0 < len(values) < sum(map(is_filled, rows)):
        return False
    return fmean(map(len, values)) <= LABEL_LENGTH and len(set(values)) <= max(FEW_LABELS, 0.7 * len(values))


def _with_fewest_values(frame: Frame, among: Iterable[int]) -> list[int]:
    """Of the categorical columns. One that never varies comes last."""
    distinct = _categorical(frame, among)
    fewest = min(distinct.values(), key=lambda number: (number < 2, number), default=0)
    return [column for column, number in distinct.items() if number == fewest]


def _holds_dates(frame: Frame, column: int) -> bool:
    """A number may be a code, so it is a year or a spreadsheet's day only where the column's name says so."""
    cells = frame.cells(column)[:DATES_TRIED]
    is_named = bool(words_of(frame.names[column]) & DATE_WORDS)
    if is_named and all(NUMERIC.fullmatch(cell) and len(cell) >= len("1999") for cell in cells):
        return True
    readings = [read_date(without_time(cell)) for cell in cells]
    return mostly(each and (is_named or each.finest != YEAR) for each in readings)


def guess_label(frame: Frame, rows: Sequence[Sequence[str]], text: Collection[int]) -> Guess | None:
    """`rows` are all the rows of data."""
    others = [column for column in range(len(frame.names)) if column not in text]
    if final := named(frame, [key_of(added_column(frame.names, FINAL_LABEL))], others):
        return Guess(final[0], [], by_name=True)
    if guessed := [column for column in others if names_a_models_labels(frame.names[column])]:
        others = [column for column in others if column not in guessed and hints_at_labels(frame.names[column])]
    if by_name := named(frame, LABEL_NAMES, others):
        return Guess(by_name[0], by_name[1:], by_name=True)
    others = [column for column in others if not _holds_dates(frame, column)]
    plain = [column for column in others if words_of(frame.names[column]) & CLASS_WORDS]
    varied = [column for column, n_values in _categorical(frame, plain).items() if n_values > 1]
    best = _with_fewest_values(frame, [column for column in varied if not _is_partly_labelled(rows, column)] or others)
    hinted = [column for column in others if hints_at_labels(frame.names[column])]
    begun = [column for column in hinted if _is_partly_labelled(rows, column)]
    # Beside a complete column of labels, a sparse one is a second opinion.
    has_complete = any(column not in begun for column in _categorical(frame, hinted))
    if not has_complete and not (best and best[0] in hinted):
        best = begun + [column for column in best if column not in begun]
    return Guess(best[0], best[1:]) if best else None
