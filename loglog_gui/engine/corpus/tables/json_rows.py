"""JSON's values as a table's rows. A nested object gives columns with dotted names."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...base.errors import LogLogError
from ...base.progress import Progress
from ..report import Remark, Unreadable
from .cells import text_of
from .delimited import lines_of
from .grid import Grid
from .named_rows import tabulate

DEEPEST = 6  # levels of objects that become columns; any below stay JSON
_GAP = re.compile(r"[\s,]*")


def _parse_line(line: str) -> Any:
    try:
        return json.loads(line.rstrip().removesuffix(","), strict=False) if line.strip() else {}
    except (ValueError, RecursionError):
        return None


def _values_in_a_row(text: str, progress: Progress) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    at = 0
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        progress.check()
        value, at = decoder.raw_decode(text, gap.end())
        yield value


def parse_json(text: str, progress: Progress) -> tuple[list[Any], bool]:
    """Its values, and whether the file is a single one. A line that cannot be parsed gives None."""
    try:
        return [json.loads(text, strict=False)], True
    except json.JSONDecodeError as error:
        problem = Unreadable(
            f"It is not valid JSON at line {error.lineno:,}, column {error.colno:,}.",
            "Look there for a stray comma, a comment, or a missing quotation mark or bracket.",
        )
        is_first_of_several = error.msg == "Extra data"
    except (ValueError, RecursionError):
        problem = Unreadable("It holds a number that is too long, or nesting that is too deep.")
        is_first_of_several = True
    lines = lines_of(text)
    filled = [line.strip() for line in lines[:100] if line.strip()]
    if is_first_of_several and (_parse_line(filled[0]) is None or len(filled) == 1):  # they are not one to a line
        with suppress(ValueError, RecursionError):
            values = list(_values_in_a_row(text, progress))
            return [record for value in values for record in (value if isinstance(value, list) else [value])], False
    # Read line by line, a broken array or object would pass for a table of some of its lines.
    if filled and (filled[0] == "{" or (text.lstrip().startswith("[") and not is_first_of_several)):
        raise problem
    values = list(map(_parse_line, progress.each(lines)))
    if filled and not any(values):
        raise problem
    return values, False


def _cell(value: Any) -> str:
    return text_of(value).encode("utf-8", "replace").decode()  # JSON can spell half a character


def _flat(record: Mapping[str, Any], depth: int, prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, dict) and depth:
            cells |= _flat(value, depth - 1, f"{prefix}{name}.")
        else:
            cells[prefix + name] = _cell(value)
    return cells


def json_grid(records: Sequence[Any], progress: Progress) -> Grid:
    kinds = [type(record) for record in records if record not in (None, {})]
    kind = max((dict, list, str), key=kinds.count)
    if kind is list and kinds.count(dict) == 0:  # rows as in a sheet, with or without a header
        rows = [list(map(_cell, record)) if isinstance(record, list) else [] for record in records]
        names = None
    else:
        kind = str if kind is str else dict
        named = [{"text": each} if kind is str and each != {} else each for each in records]
        named = [new if isinstance(old, kind) else {} for old, new in zip(records, named, strict=True)]
        try:
            names, rows = tabulate(_flat(record, DEEPEST) for record in progress.each(named))
        except LogLogError:  # as when an object has a key for each word
            names, rows = tabulate(_flat(record, 0) for record in progress.each(named))
    noun = {dict: "object", list: "array", str: "string"}[kind]
    remarks = [
        Remark(f"row {number}", f"It is not a JSON {noun}.", "Mend the line.", skipped=True)
        for number, record in enumerate(records, start=1)
        if not isinstance(record, kind) and record != {}
    ]
    if remarks and not any(rows):
        raise Unreadable("It holds neither an array of objects nor an object on each line.")
    return Grid(rows, names=names and list(map(_cell, names)), remarks=remarks, is_json=True)


def as_prose(cell: str) -> str:
    """A list of paragraphs or of tokens, without JSON's brackets and escapes."""
    if cell.startswith(('["', "[]")) and isinstance(items := _parse_line(cell), list):
        texts = [item for item in items if isinstance(item, str)]
        if len(texts) == len(items):
            return ("\n" if any(" " in text for text in texts) else " ").join(texts)
    return cell
