"""Rows between a table's header and its data: the questions of a survey tool, or the types of Orange and others."""

import re
from collections.abc import Sequence

from ...base.values import key_of
from .grid import NUMERIC, cell_at, column_of

MOST = 3
FEWEST_BELOW = 5  # rows, from which to tell what a column holds
_TYPES = {
    *("c", "d", "s", "t", "continuous", "discrete", "string", "time", "text", "basket", "str", "object", "bool"),
    *("int", "integer", "float", "double", "numeric", "number", "character", "factor", "nominal", "categorical"),
    *("date", "datetime", "boolean", "logical", "int64", "float64", "<chr>", "<dbl>", "<int>", "<fct>", "<lgl>"),
}
_ORANGE_FLAG = re.compile(r"(?:(?:\w++=\S++|(?:class|meta|ignore|weight|[cmiw])++) ?)*+")
_SURVEY_WORDS = {"response", "open-ended response"}
_RULE = re.compile(r":?[-=]{3,}:?")


def _squeezed(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _listed_values(cell: str) -> set[str]:
    return {value.replace("\\ ", " ") for value in re.split(r"(?<!\\) ", cell)}


def _is_types(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Orange may give a discrete column's values in place of its type."""
    cells = {column: key_of(cell) for column, cell in enumerate(row) if cell.strip()}
    others = {column: cell for column, cell in cells.items() if cell not in _TYPES}
    values = {column: {key_of(cell_at(each, column)) for each in below} for column in cells}
    are_values = all(len(values[column] & _listed_values(cell)) > 1 for column, cell in others.items())
    is_new = any(cell not in values[column] for column, cell in cells.items() if column not in others)
    is_telling = len(cells) > 1 and is_new and (len(cells) - len(others) > 1 or "string" in cells.values())
    return are_values and is_telling


def _words_over_numbers(row: Sequence[str], below: Sequence[Sequence[str]]) -> int:
    """The columns of numbers in which the row has words; none unless it has in all of them."""

    def is_over_numbers(column: int) -> bool:
        cells = column_of(below, column)
        return len(cells) >= FEWEST_BELOW and all(map(NUMERIC.fullmatch, cells))

    cells = [cell for column, cell in enumerate(row) if cell and is_over_numbers(column)]
    return len(cells) if all(len(cell) > 4 and cell[0].isalpha() for cell in cells) else 0


def _is_second_header(header: Sequence[str], row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    cells = [cell.strip() for cell in row]
    filled = list(filter(None, cells))
    if any(cell.startswith('{"ImportId"') for cell in cells) or all(map(_RULE.fullmatch, filled)):
        return True
    if not cells[0] and _SURVEY_WORDS & set(map(key_of, filled)):
        return True
    n_namesakes = sum(
        bool(cell) and _squeezed(cell) == _squeezed(name) for cell, name in zip(cells, header, strict=False)
    )
    n_questions = sum(cell.endswith("?") for cell in cells)
    n_words = _words_over_numbers(cells, below)
    return list(row) != list(header) and (n_namesakes > 1 or (n_words > 0 and n_words + n_namesakes + n_questions > 1))


def are_questions(row: Sequence[str], *below: Sequence[str]) -> bool:
    """Half of its cells, and two at least, ask what those below them answer."""
    asked = [column for column, cell in enumerate(row) if cell.strip().endswith(("?", "？", ":"))]
    answers = [cell for column in asked for cell in column_of(below, column)]
    is_answered = 10 * sum(cell.endswith(("?", "？", ":")) for cell in answers) < len(answers)
    return len(asked) >= max(2, sum(map(bool, row)) / 2) and is_answered


def extra_rows(header: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[int, int | None]:
    """How many of the filled `rows` under the header are no data; and the column that Orange marks as the class."""
    below = rows[MOST:]
    if len(rows) > 1 and _is_types(rows[0], rows[2:]):
        flags = [key_of(cell) for cell in rows[1]]
        if len(rows) == 2 or not all(map(_ORANGE_FLAG.fullmatch, flags)):
            return 1, None
        return 2, next((column for column, flag in enumerate(flags) if {"class", "c"} & set(flag.split())), None)
    extra = [at for at, row in enumerate(rows[:-1][:MOST]) if _is_second_header(header, row, below)]
    has_import_ids = bool(extra) and "ImportId" in "".join(rows[extra[-1]])
    return extra[-1] + 1 if has_import_ids else next(at for at in range(MOST + 1) if at not in extra), None
