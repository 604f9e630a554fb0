"""JSON's values as a table's rows. A nested object gives columns with dotted names.

In a file that is one value, the records may lie in a list at any depth, by column, or under their ids.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...base.errors import LogLogError, Unreadable
from ...base.progress import Progress
from ...base.values import key_of
from ..report import Remark
from .delimited import lines_of
from .grid import Grid, tabulate, text_of
from .names import KNOWN_NAMES, TEXT_NAMES

DEEPEST = 6  # levels of objects that become columns; any below stay JSON
_GAP = re.compile(r"[\s,]*")
_OPENING = re.compile(r"(?:^|(?<=\r))[ \t]*([\[{])", re.MULTILINE)
DEEPEST_WRAPPING = 4  # levels
FEWEST_KEYED = 4  # texts under their ids, to tell them from the fields of one record
KEY = "key"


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


def framed_value(text: str) -> list[Any]:
    """The one array or object between lines that are no JSON, such as a title or a comment; or nothing."""
    with suppress(ValueError, RecursionError):
        if opening := _OPENING.search(text):
            is_framed = bool(text[: opening.start()].strip()) or text.rstrip()[-1] not in "]},"
            value, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start(1)) if is_framed else (None, 0)
            return [value] if value and not _OPENING.search(text, end) else []
    return []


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
        named: list[Any] = [each if isinstance(each, kind) else {} for each in records]
        named = [{"text": each} if isinstance(each, str) else each for each in named]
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


class Records(NamedTuple):
    records: list[Any]
    size: int  # characters of text


def _size(value: Any) -> int:
    size = 0
    waiting = [value]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            size += len(item)
        elif isinstance(item, list | dict):
            waiting += item.values() if isinstance(item, dict) else item
    return size


def _has_known_names(names: Mapping[str, Any]) -> bool:
    return any(key_of(name) in KNOWN_NAMES for name in names)


def _by_column(value: dict[str, Any]) -> list[Any] | None:
    """As pandas and R write a table."""
    columns = list(value.values())
    if isinstance(names := value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        if all(isinstance(row, list) and len(row) == len(names) for row in rows):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
        return None
    if all(isinstance(column, list) for column in columns) and len(set(map(len, columns))) == 1:
        are_lists_of_records = all(isinstance(cell, dict | list) for column in columns for cell in column[:1])
        if not are_lists_of_records or (_is_document(value) and len(columns) > 1):
            return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns) and columns[0]:
        ids = columns[0]
        are_cells = not any(isinstance(cell, dict) for column in columns for cell in column.values())
        are_ids = all(map(str.isdecimal, ids)) or (_has_known_names(value) and len(columns) > 1)
        if are_cells and are_ids and not _has_known_names(ids) and (len(columns) > 1 or _has_known_names(value)):
            return [{name: column[row] for name, column in value.items()} for row in ids]
    return None


def _by_id(value: dict[str, Any]) -> list[Any] | None:
    items = list(value.values())
    if len(items) < 2 or _has_known_names(value):
        return None
    if all(isinstance(item, dict) for item in items):
        shared = set(items[0]).intersection(*items)
        if shared and 2 * len(shared) >= min(map(len, items)):
            return [{KEY: key} | item for key, item in value.items()]
    if len(items) >= FEWEST_KEYED and all(
        isinstance(item, str) and any(map(str.isdigit, key)) for key, item in value.items()
    ):
        return [{KEY: key, "text": item} for key, item in value.items()]
    return None


def _lists(value: Any, path: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list):
        yield path, value
    elif isinstance(value, dict) and value:
        if records := _by_column(value) or _by_id(value):
            yield path, records
        elif depth:
            for name, inner in value.items():
                # A list of strings under a text's name is its paragraphs.
                is_text = key_of(name) in TEXT_NAMES[:3] and isinstance(inner, list)
                if not (is_text and inner and isinstance(inner[0], str)):
                    yield from _lists(inner, f"{path}.{name}" if path else name, depth - 1)


def lists_in(value: Any) -> dict[str, Records]:
    """By their dotted paths. Empty if the value is itself one record, as it is when most of its text is in no list."""
    found = dict(_lists(value, "", DEEPEST_WRAPPING))
    if list(found) == [""]:
        return {"": Records(found[""], 1)}
    lists = {path: Records(records, _size(records)) for path, records in found.items()}
    has_own_text = isinstance(value, dict) and any(
        key_of(name) in TEXT_NAMES and isinstance(text, str) and len(text.split()) > 3 for name, text in value.items()
    )
    share = 0.9 if has_own_text else 0.5
    is_table = sum(each.size for each in lists.values()) > share * _size(value) or (
        not has_own_text and any(len(each.records) > 1 and _is_document(each.records[0]) for each in lists.values())
    )
    return {path: each for path, each in lists.items() if each.size} if is_table else {}


def _is_document(record: Any) -> bool:
    return isinstance(record, dict) and any(key_of(name) in TEXT_NAMES for name in record)
