"""The paths of a project's corpus: how they are stored, and how they are found again after a move."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from ..corpus.settings import SAMPLE, ImportSettings, ShapeSettings, Source
from .records import SourceRecord


def map_paths(source: Source, change: Callable[[str], str]) -> Source:
    path, test, labels, *add = (name if name in ("", SAMPLE) else change(name) for name in source.names)
    return replace(source, path=path, test=test, reading=source.reading.replace(labels=labels, add=tuple(add)))


def absolute(source: Source) -> Source:
    return map_paths(source, lambda name: str(Path(name).resolve()))


def moved(source: Source, path: Path) -> Source:
    """The source at its new place, with any test documents and labels table that moved along with it."""

    def follow(name: str) -> str:
        with suppress(ValueError):  # on another drive
            beside = Path(os.path.normpath(path / os.path.relpath(name, source.path)))
            return str(beside) if name == source.path or beside.exists() else name
        return name

    return replace(map_paths(source, follow), path=str(path))


def source_record(source: Source, home: Path) -> SourceRecord:
    relative = {}
    # A packed project's paths are from its folder already.
    for name in filter(os.path.isabs, source.names):
        with suppress(ValueError):  # on another drive
            relative[name] = Path(os.path.relpath(name, home)).as_posix()
    return SourceRecord(source.path, source.test, source.reading.to_json(), source.shape.to_json(), relative)


def read_source(saved: SourceRecord, home: Path) -> Source:
    def found(name: str) -> str:
        places = home / saved.relative.get(name, name), name, home / PureWindowsPath(name).name  # either slash
        return next((os.path.realpath(place) for place in places if os.path.exists(place)), name)  # noqa: PTH110 - never raises

    settings = ImportSettings.from_json(saved.reading), ShapeSettings.from_json(saved.shape)
    return map_paths(Source(saved.path, saved.test, *settings), found)
