"""Where the records lie in a file that is one JSON value: in a list at any depth, by column, or under their ids."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..fields import key_of
from .names import KNOWN_NAMES, TEXT_NAMES

DEEPEST = 4  # levels of wrapping
FEWEST_KEYED = 4  # texts under their ids, to tell them from the fields of one record
KEY = "key"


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
                is_text = (
                    key_of(name) in TEXT_NAMES[:3]
                    and isinstance(inner, list)
                    and inner[:1]
                    and isinstance(inner[0], str)
                )
                if not is_text:
                    yield from _lists(inner, f"{path}.{name}" if path else name, depth - 1)


def lists_in(value: Any) -> dict[str, Records]:
    """By their dotted paths. Empty if the value is itself one record, as it is when most of its text is in no list."""
    found = dict(_lists(value, "", DEEPEST))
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
