"""A large collection in the cache, for as long as none of its files changes."""

import hashlib
import os
import sys
import time
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, astuple, replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from ..base.progress import Progress
from ..base.system import change_time
from ..runtime import corpus_cache
from ..runtime.corpus_cache import Entry
from .builder import Collection
from .columns import Columns
from .documents import DIGEST_BYTES, TextStore
from .files import list_files
from .formats.documents import REVISION
from .report import Fix, Remark
from .settings import Source

SETTLED_NANOSECONDS = 2 * 10**9  # some disks tell the time so coarsely that a second edit would not show
_ARRAYS = "is_test", "locators", "cell_locators", "digests", "entries"
_PLAIN = "default_group", "label_field", "absent_from_test", "tidies"  # what JSON gives back as it was


def _names(source: Source, progress: Progress) -> Iterator[str]:
    """The folders too, whose times show that a file has gone."""
    for path in source.paths:
        yield str(path)
        if path.is_dir():
            with list_files(path, progress) as files:
                folders = {file.parts[:depth] for file in files for depth in range(1, len(file.parts))}
                yield from (f"{path}/{'/'.join(parts)}" for parts in sorted(folders))
                yield from (f"{path}/{file.path}" for file in progress.each(files, "Looking for changes"))


def _state(source: Source, progress: Progress) -> tuple[str, int]:
    """A digest of all that the system says of the files, and when the last of them changed."""
    digest = hashlib.sha256()
    latest = 0
    for name in _names(source, progress):
        status = os.stat(name)  # noqa: PTH116 - a Path per file costs more than the call
        # Programs do set the time of modification back. They cannot set that of the last change.
        changed = change_time(name, status)
        digest.update(os.fsencode(f"{name} {status.st_size} {status.st_mtime_ns} {changed}\0"))
        latest = max(latest, status.st_mtime_ns, changed)
    return digest.hexdigest(), latest


def _write(collection: Collection, state: str, entry: Entry) -> None:
    entry.put_json("state", state)
    with entry.writing("text") as file:
        collection.store.copy_to(file, entry.progress)
    entry.put_strings("ids", collection.ids)
    entry.put_strings("labels", collection.labels)
    for number, values in enumerate(collection.fields.values()):
        entry.put_strings(f"field {number}", values)
    entry.put_arrays(**{name: np.array(getattr(collection, name)) for name in _ARRAYS})
    about = {name: getattr(collection, name) for name in ("name", "encodings", "sources", "table_columns", *_PLAIN)} | {
        "fields": list(collection.fields),
        "remarks": [astuple(remark) for remark in collection.remarks],
        "columns": asdict(collection.columns) | {"label_keys": sorted(collection.columns.label_keys)},
    }
    entry.put_json("about", about)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _read(entry: Entry) -> Collection:
    about = entry.json("about")
    collection = Collection(about["name"], TextStore((entry.path / "text").open("rb")))
    collection.ids = entry.strings("ids")
    collection.labels = list(map(sys.intern, entry.strings("labels")))  # equal ones as one object
    collection.fields = {name: entry.strings(f"field {number}") for number, name in enumerate(about["fields"])}
    collection.is_test = entry.array("is_test").tolist()
    collection.locators = array("q", entry.array("locators").tobytes())
    collection.cell_locators = array("q", entry.array("cell_locators").tobytes())
    collection.entries = array("q", entry.array("entries").tobytes())
    collection.sources = Counter(about["sources"])
    collection.digests = bytearray(entry.array("digests").data)
    collection.remarks = [
        replace(Remark(*rest), fixes=tuple(starmap(Fix, fixes))) for *rest, fixes in _tuples(about["remarks"])
    ]
    collection.encodings = Counter(about["encodings"])
    collection.table_columns = list(_tuples(about["table_columns"]))
    columns = Columns(**{name: _tuples(value) for name, value in about["columns"].items()})
    collection.columns = replace(columns, label_keys=frozenset(columns.label_keys))
    vars(collection).update({name: about[name] for name in _PLAIN})
    return collection


def cached_collection(source: Source, read: Callable[[], Collection], progress: Progress, afresh: bool) -> Collection:
    """The files are looked at only if there is an entry, or should be one, so a small corpus pays nothing."""
    key = (
        "collection",
        REVISION,
        source.path,
        source.test,
        source.reading,
        list(map(Path.resolve, source.paths)),
    )

    def if_unchanged(entry: Entry) -> Collection | None:
        return _read(entry) if entry.json("state") == _state(source, progress.part(0, 0))[0] else None

    if not afresh and (found := corpus_cache.fetch(key, if_unchanged, progress)):
        return found
    began = time.time_ns()
    collection = read()
    if corpus_cache.is_large(collection.store.size) and source.paths:
        try:
            state, latest = _state(source, progress.part(1, 1))
        except OSError:  # a broken link, or a file that has just gone
            return collection
        if latest < began - SETTLED_NANOSECONDS:
            size = collection.store.size + 8 * DIGEST_BYTES * len(collection.ids)
            corpus_cache.put(key, size, partial(_write, collection, state), progress)
    return collection
