"""The container of model and project files: a zip of JSON and `.npy` arrays, and nothing that runs."""

import io
import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
from msgspec import Struct

from ..base.arrays import Array
from ..base.damage import parsing
from ..base.errors import LogLogError, reason_for
from ..base.zips import read_member
from .records import Damaged, NewerFile, as_json, checked

T = TypeVar("T")
MOST_BYTES = 8 << 30  # unpacked
MOST_JSON_BYTES = 1 << 30
ITEMS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Folder:
    """The members of an open archive whose names start with `prefix`."""

    archive: zipfile.ZipFile
    prefix: str = ""
    migrated: dict[str, Any] = field(default_factory=dict)  # by whole name, what stands in for a member

    def below(self, name: str) -> "Folder":
        return Folder(self.archive, f"{self.prefix}{name}/", self.migrated)

    def having(self, name: str) -> list["Folder"]:
        """The folders, at any depth, that have this JSON member."""
        paths = (each.rpartition("/") for each in self.archive.namelist())
        return [Folder(self.archive, up + slash, self.migrated) for up, slash, last in paths if last == f"{name}.json"]

    def supply(self, file_name: str, value: T) -> T:
        """For a migration: `value` is read in place of that member."""
        self.migrated[self.prefix + file_name] = value
        return value

    def _member(self, name: str, compression: int) -> zipfile.ZipInfo:
        member = zipfile.ZipInfo(self.prefix + name)  # undated, so that equal contents give equal files
        member.compress_type = compression
        member.external_attr = 0o644 << 16
        return member

    def put_json(self, name: str, value: object, indent: int | None = None) -> None:
        dumps = partial(json.dumps, ensure_ascii=False, allow_nan=False, indent=indent)
        if isinstance(value, list | tuple) and indent is None:  # a million words in one call would freeze the window
            pieces = (
                dumps(value[first : first + ITEMS_AT_ONCE])[1:-1] for first in range(0, len(value), ITEMS_AT_ONCE)
            )
            text = f"[{', '.join(pieces)}]"
        else:
            text = dumps(as_json(value) if isinstance(value, Struct) else value)
        data = text.encode("utf-8", "backslashreplace")
        self.archive.writestr(self._member(f"{name}.json", zipfile.ZIP_DEFLATED), data, compresslevel=1)

    def put_array(self, name: str, array: Array) -> None:
        data = io.BytesIO()
        np.lib.format.write_array(data, np.ascontiguousarray(array), version=(1, 0), allow_pickle=False)
        self.archive.writestr(self._member(f"{name}.npy", zipfile.ZIP_DEFLATED), data.getbuffer(), compresslevel=1)

    def json(self, name: str) -> Any:
        """Unchecked."""
        if (whole := f"{self.prefix}{name}.json") in self.migrated:
            return self.migrated[whole]
        with parsing(damaged := Damaged(f"{name} is missing or is not JSON"), NotImplementedError, OSError):
            return json.loads(read_member(self.archive, whole, damaged))

    def record(self, name: str, kind: type[T]) -> T:
        return checked(self.json(name), kind)

    def array(self, name: str, kind: str, shape: tuple[int | None, ...], finite: bool = True) -> Array:
        """`kind` is numpy's letter for the type; None in `shape` allows any size."""
        if (supplied := self.migrated.get(f"{self.prefix}{name}.npy")) is not None:
            return np.asarray(supplied)
        damaged = Damaged(f"{name} is missing or is not an array")
        with parsing(damaged, NotImplementedError, OSError, ValueError):
            data = io.BytesIO(read_member(self.archive, f"{self.prefix}{name}.npy", damaged))
            np.lib.format.read_magic(data)
            # `np.load` would allocate whatever the header claims before looking at the data.
            found, by_columns, dtype = np.lib.format.read_array_header_1_0(data)
        fits = len(found) == len(shape) and all(want in (None, size) for want, size in zip(shape, found, strict=True))
        whole = min(found, default=0) >= 0 and math.prod(found) * dtype.itemsize <= len(data.getvalue()) - data.tell()
        if dtype.kind != kind or not fits or not whole:
            raise Damaged(f"{name} has the wrong type or shape")
        array = np.frombuffer(data.getvalue(), dtype, math.prod(found), data.tell())
        array = array.reshape(found, order="F" if by_columns else "C").astype(dtype.newbyteorder("="), order="C")
        if finite and not np.isfinite(array).all():
            raise Damaged(f"{name} is not finite")
        return array


@contextmanager
def writing(file: BinaryIO) -> Iterator[Folder]:
    with zipfile.ZipFile(file, "w") as archive:
        yield Folder(archive)


@contextmanager
def reading(path: Path, what: str) -> Iterator[Folder]:
    """Damage that is met inside the block becomes one plain refusal. Any other failure is a bug, and passes."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise LogLogError(f"“{path}” could not be opened: {reason_for(error)}.") from None
    damaged = LogLogError(f"“{path.name}” is damaged, or is not a LogLog {what} file.")
    with file:
        with parsing(damaged):
            archive = zipfile.ZipFile(file)
        members = archive.infolist()
        json_bytes = sum(member.file_size for member in members if member.filename.endswith(".json"))
        if sum(member.file_size for member in members) > MOST_BYTES or json_bytes > MOST_JSON_BYTES:
            limit = f"{MOST_BYTES >> 30} GB unpacked, {MOST_JSON_BYTES >> 30} GB of it text"
            raise LogLogError(f"“{path.name}” is too large to open: the limit is {limit}.")
        try:
            yield Folder(archive)
        except NewerFile:
            raise LogLogError(f"“{path.name}” was saved by a newer LogLog. Update LogLog to open it.") from None
        except MemoryError:
            raise LogLogError(f"“{path.name}” is too large to open in the memory that is free.") from None
        except (Damaged, LogLogError, RecursionError) as error:  # a LogLogError is a saved setting that was refused
            raise damaged from error
