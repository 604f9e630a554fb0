"""Values that go with each document: its metadata, and the parts of its file name."""

import re
from collections.abc import Sequence

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of
from ..base.wording import listed
from ..runtime.patterns import compile_pattern, first_matches
from .builder import Collection
from .documents import Documents
from .settings import NONE

RECORD_SIGN = " §"


def name_parts(document_id: str) -> list[str]:
    """Parted by underscores or, in a name without any, by hyphens, spaces and dots."""
    stem = re.sub(r"(?<=.)\.[A-Za-z]\w{0,4}$", "", document_id.rpartition("/")[2])
    return stem.split("_") if "_" in stem else re.split(r"[-. ]+", stem)


def without_passage_number(document_id: str) -> str:
    return re.sub(r" #\d+$", "", document_id)


def path_of(document_id: str) -> str:
    """Without the number that a document has if its file holds several."""
    return re.sub(rf"{RECORD_SIGN}\d+$", "", document_id) if RECORD_SIGN in document_id else document_id


def folders_of(document_id: str) -> list[str]:
    return document_id.split("/")[:-1]


_PATH_FIELDS = {"name": ("Name part", name_parts), "folder": ("Folder level", folders_of)}


def _parse(field: str) -> tuple[str, str, int]:
    """Its kind, its argument, and which part of a path it names, from 1; 0 if it names none."""
    kind, _, argument = field.partition(":")
    kind = kind.strip().lower()
    return kind, argument, int(argument) if kind in _PATH_FIELDS and argument.isdecimal() else 0


def field_values(collection: Collection | Documents, field: str, progress: Progress) -> Sequence[str]:
    for name, values in collection.fields.items():
        if key_of(name) == key_of(field):
            return values
    kind, argument, position = _parse(field)
    ids = collection.ids
    if isinstance(collection, Documents):  # a passage's number is no part of its file's name
        ids = list(map(without_passage_number, ids))
    ids = list(map(path_of, ids))
    if position:
        _, parts_of = _PATH_FIELDS[kind]
        found = [parts[position - 1] if len(parts) >= position else "" for parts in map(parts_of, ids)]
    elif kind == "name" and argument:
        pattern = compile_pattern(argument)
        file_names = [document_id.rpartition("/")[2] for document_id in ids]
        matches = first_matches(pattern, file_names, progress.part(0, 0))
        found = [(match[min(pattern.groups, 1)] or "") if match else "" for match in matches]
    else:
        known = listed(list(offered_fields(collection)), 12) or "none"
        raise LogLogError(f"There is no column “{field}”. Choose from: {known}.")
    if not any(found):
        raise LogLogError(f"No document's path has a part that “{field}” describes.")
    return found


def describe_field(field: str) -> str:
    """Such as: column “kind”, or name part 1."""
    kind, _, position = _parse(field)
    return f"{_PATH_FIELDS[kind][0].lower()} {position}" if position else f"column “{field}”"


def offered_fields(collection: Collection | Documents) -> dict[str, str]:
    """The fields worth choosing from, each with a description."""
    offered = {name: name for name in collection.fields}
    if not collection.table_columns:
        for kind, (title, parts_of) in _PATH_FIELDS.items():
            for place, part in enumerate(parts_of(path_of(collection.ids[0]))[:6], start=1):
                offered[f"{kind}:{place}"] = f"{title} {place} ({part}, …)"
    return offered


def offered_groups(collection: Collection, current: str) -> dict[str, str]:
    usual = {"": collection.default_group or "Automatic", NONE: "Nothing"}
    others = {key: text for key, text in offered_fields(collection).items() if key != collection.default_group}
    return usual | others | ({} if current in usual | others else {current: current})
