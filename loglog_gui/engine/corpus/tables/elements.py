"""An XML file of many records, such as a news feed, as a table: a column for each child element and attribute."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...base.values import mostly
from ..formats.xml import entities_of, has_own_text, is_tei, local_name, parse_document, xml_text
from ..report import Remark
from ..settings import ELEMENT, ImportSettings
from ..splitting import one_per_remark
from .grid import Grid, Roles, cell_at, tabulate

FEED_SIGNATURE = rb"\s*(?:<\?[^<>]*>\s*)*<(?:rss\s|feed\s[^<>]*/2005/Atom)"
FEWEST_RECORDS = 3
_FEED_BODIES = ("encoded", "content", "description", "summary")  # the fullest first


def _size(element: Any) -> int:
    return sum(len(text.strip()) for text in element.itertext()) + sum(map(len, element.values()))


def _records(element: Any) -> list[Any]:
    """The outermost run of elements of one name that holds most of the text."""
    runs = defaultdict(list)
    for child in filter(local_name, element):
        runs[child.tag].append(child)
    fullest = max(runs.values(), key=lambda run: sum(map(_size, run)), default=[])
    return _records(fullest[0]) if len(fullest) == 1 else fullest


def _cells(record: Any, entities: dict[str, str]) -> dict[str, str]:
    values = defaultdict(list)
    for element in (record, *filter(local_name, record)):
        prefix = "" if element is record else f"{local_name(element)}."
        for name, value in element.items():
            values[prefix + name.rpartition("}")[2]].append(value)
    for element in [record] if has_own_text(record) else filter(local_name, record):
        if text := xml_text(element, entities).text:
            values["text" if element is record else local_name(element)].append(text)
    return {name: ("\n" if max(map(len, texts)) > 40 else "; ").join(texts) for name, texts in values.items()}


def read_elements(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    root, notes = parse_document(data, settings.encoding)
    is_feed = local_name(root) in ("rss", "feed")
    records = list(root.iter("{*}item", "{*}entry")) if is_feed else _records(root) or [root]
    entities = entities_of(root)
    names, rows = tabulate(_cells(record, entities) for record in progress.each(records))
    bodies = [
        name for name in _FEED_BODIES if name in names and mostly(cell_at(row, names.index(name)) for row in rows)
    ]
    text = (*(["title"] if "title" in names else []), *bodies[:1]) if is_feed else ()
    return Grid(rows, names=names, remarks=notes, roles=Roles(text) if text else None)


def signs_of_records(path: str, data: bytes) -> Iterator[Remark]:
    with suppress(Unreadable):  # it was read in the user's encoding, which this look does without
        root, _ = parse_document(data, "")
        records = [] if is_tei(root) or "office" in root.tag or "schemas.microsoft" in root.tag else _records(root)
        if len(records) >= FEWEST_RECORDS and local_name(records[0]) != "p":
            yield one_per_remark(path, f"{len(records):,}, one in each <{local_name(records[0])}>", ELEMENT)
