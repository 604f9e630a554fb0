"""Which of a table's columns looks like the text, and which like the labels."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from ...base.values import key_of, mostly
from ...tasks.codes import read_codes
from ...tasks.names import codes_in
from ...tasks.ratings import number_in
from ..dates import YEAR, read_date, without_time
from ..splitting import WORD
from .exported import DOCUMENT, FINAL_LABEL, MODEL_LABEL, NOTE, added_column
from .grid import NUMERIC, cell_at, column_of, is_filled
from .header import Frame
from .names import (
    ASIDE_WORDS,
    CLASS_WORDS,
    CODE_NAMES,
    CODE_WORDS,
    COMPANION_WORDS,
    DECISION_WORDS,
    GROUP_NAMES,
    LABEL_NAMES,
    LABEL_WORDS,
    RATING_WORDS,
    TEXT_NAMES,
    TEXT_WORDS,
    WHO_WORDS,
    hints_at_labels,
    last_word_of,
    names_a_models_labels,
    names_dates,
    spaced,
    words_of,
)
from .ticks import tick_columns

PROSE_WORDS = 3  # in the average cell; names and ids have fewer
LABEL_LENGTH = 40  # characters in the average cell, at most
DATES_TRIED = 15
MOST_STEPS = 11
_SPANS = re.compile(r"""\[\s*(?:[\[(]\s*\d+\s*,\s*\d+\s*,|\{.*["']start(?:_offset)?["'])""")
_UNWRITTEN = re.compile(r"(?=[!-~]*[\d_@/])[!-~]+|(?:[^;,\d]{2,40}[ ,][A-Z.]{1,6}(?:[;,] |$))+")  # an id, or authors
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
    """Of what people wrote. Ids, names and a sentence that every row repeats count only for want of anything else."""
    cells = [cell for cell in frame.cells(column) if not NUMERIC.fullmatch(cell)]
    if not frame.tidies:
        return sum(map(len, cells))
    name = frame.names[column]
    is_who = len(words := spaced(name).split()) <= 4 and not WHO_WORDS.isdisjoint(words) and words[-1] not in TEXT_WORDS
    written = [cell for cell in set(cells) if not _UNWRITTEN.fullmatch(cell)]
    size = sum(map(len, written)) if len(written) > 1 or len(frame.body) < 3 else 0
    return (
        size * (0 if key_of(name) in LABEL_NAMES else 1 if is_who else 1000) + sum(map(len, cells)) // 20 + bool(cells)
    )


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


def _holds_dates(frame: Frame, column: int) -> bool:
    """A number may be a code, so it is a year or a spreadsheet's day only where the column's name says so."""
    cells = frame.cells(column)[:DATES_TRIED]
    is_named = names_dates(frame.names[column])
    if is_named and all(NUMERIC.fullmatch(cell) and len(cell) >= len("1999") for cell in cells):
        return True
    readings = [read_date(without_time(cell)) for cell in cells]
    return mostly(each and (is_named or each.finest != YEAR) for each in readings)


def likely_labels(frame: Frame, rows: Sequence[Sequence[str]], among: Iterable[int]) -> list[int]:
    """The columns that could serve as labels, the likeliest first. `rows` are all the rows of data."""
    names = frame.names
    among = [column for column in among if not (names_a_models_labels(names[column]) or holds_spans(frame, column))]
    begun = [column for column in among if hints_at_labels(names[column]) and _is_partly_labelled(rows, column)]
    values = dict.fromkeys(begun, FEW_LABELS) | _categorical(frame, among)

    def rank(column: int) -> tuple[bool, bool, bool, int]:
        # Beside a complete column of labels, a sparse one is a second opinion.
        return not _says_labels(frame, column), values[column] < 2, column in begun, values[column]

    return sorted((column for column in values if column in begun or not _holds_dates(frame, column)), key=rank)


def _says_labels(frame: Frame, column: int) -> bool:
    name = spaced(frame.names[column].rpartition(".")[2])  # of a JSON path
    words = words_of(name)
    if frame.names[column].startswith("label: "):
        return True
    if words & ASIDE_WORDS or len(name.split()) > 4:  # a longer one is a survey's question
        return False
    if frame.references:  # whose categories, tags and ratings are the database's
        return bool(words & (DECISION_WORDS | {"label"}))
    if words & RATING_WORDS and not words & CLASS_WORDS:
        steps = set(filter(None, map(number_in, frame.cells(column))))
        return len(steps) <= MOST_STEPS + 2 and (name in RATING_WORDS or bool(words & {"rating", "star", "stars"}))
    return bool(words & (CLASS_WORDS | LABEL_WORDS | {"codes"})) or name in (*CODE_NAMES, *CODE_WORDS)


def _in_words(frame: Frame, column: int) -> int:
    """A column such as label_text, if it gives each of this one's numbers a name."""
    name = key_of(frame.names[column])
    usual = [f"{name}{gap}{ending}" for ending in ("text", "name", "str") for gap in "_ "]
    for other in named(frame, usual, range(len(frame.names))):
        pairs = {(cell_at(row, column), cell_at(row, other)) for row in frame.body}
        if all(map(NUMERIC.fullmatch, frame.cells(column))) and len(pairs) == len(dict(pairs)):
            return other
    return column


def holds_spans(frame: Frame, column: int) -> bool:
    """Stretches of the text, as for named entities, which say nothing of a document as a whole."""
    return any(_SPANS.match(cell) for cell in frame.cells(column)[:100])


def plain_labels(frame: Frame, text: Collection[int], likely: Sequence[int]) -> tuple[int, ...]:
    """The columns that plainly hold labels: by name, or because the table has nothing else."""
    names = frame.names
    others = [column for column in range(len(names)) if column not in text]
    if final := named(frame, [key_of(added_column(names, FINAL_LABEL))], others):
        return (final[0],)
    usual = ("label", "labels") if frame.references else LABEL_NAMES
    by_name = [column for column in named(frame, usual, others) if not holds_spans(frame, column)]
    of_codes = [] if frame.references else named(frame, ("codes", "tags", "themes", "aspects", "topics"), others)
    rated = named(frame, ("rating", "stars"), others)
    said = [*filter(partial(_says_labels, frame), [*likely, *rated]), *filter(partial(_has_codes, frame), of_codes)]
    said.sort(key=lambda column: not words_of(names[column]) & {"included", "final"})
    if by_name or said:
        return (_in_words(frame, [*by_name, *said][0]),)
    if {"annotation_id", "annotator"} <= set(names):  # Label Studio names the column after its question
        likely = [column for column in likely if names[column] not in ("annotation_id", "annotator", "id", "lead_time")]
        return tuple(likely) if len(likely) == 1 else ()
    if not frame.tidies:
        return tuple(likely[:1])
    if frame.references or any(map(names_a_models_labels, names)):
        return ()
    unnumbered = [column for column in others if "id" not in spaced(names[column]).split()]
    ticks = tick_columns(frame, unnumbered)
    if len(ticks) > 1 and all(
        len({cell_at(row, at) for row in frame.body}) < 2 for at in unnumbered if at not in ticks
    ):
        return tuple(ticks)
    is_alone = len(names) == 2 and unnumbered == list(likely)
    return tuple(likely) if is_alone and likely and len(set(map(key_of, frame.cells(likely[0])))) > 1 else ()


def _has_codes(frame: Frame, column: int) -> bool:
    """Their sets may seldom repeat."""
    codes = [code for label in read_codes(frame.cells(column))[0] for code in codes_in(label)]
    return bool(codes) and len(set(codes)) <= 0.5 * len(codes) and not holds_spans(frame, column)
