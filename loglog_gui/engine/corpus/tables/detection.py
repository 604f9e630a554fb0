"""Whether a source is a table, or a folder or archive of tables, and not of documents."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...base.errors import Unreadable
from ...base.progress import Progress
from ..file import File, suffix_of
from ..files import find_files, list_files
from ..formats.documents import BY_SUFFIX, SIGNED_SUFFIXES
from ..formats.plain import read_text
from ..settings import AUTO, FILE, ImportSettings
from ..splits import split_of_files
from . import delimited
from .apps import EXPORT_NAMES, is_an_export
from .grid import TABLE_SUFFIXES
from .records import record_reader

ABOUT_THE_CORPUS = re.compile(r"(read ?me|licen[cs]e|copying|citation|changelog)\b.*", re.IGNORECASE)
_ABOUT_THE_TABLES = re.compile(r"dataset[-_](infos?|dict|metadata)\.json|datapackage\.json", re.IGNORECASE)
OWN_SUFFIXES = ("llproj", "loglog", "onnx", "png", "zip")  # people save their work beside their texts
MOST_SNIFFED = 4  # files that only their contents show to be tables
OPENING_BYTES = 1 << 16


def is_plain_text(name: str) -> bool:
    return suffix_of(name) not in (*BY_SUFFIX, *SIGNED_SUFFIXES, "zip")


def _is_table_inside(file: File, settings: ImportSettings, is_alone: bool) -> bool:
    """If it holds records; or, for plain text, if columns are asked for or nearly every line has a tab inside it."""
    name = file.parts[-1]
    if settings.one_per == FILE or settings.splits_text or suffix_of(name) in SIGNED_SUFFIXES:
        return False
    try:
        data = file.read(as_table=True)
        if record_reader(name, data, settings) or (settings.tidies and suffix_of(name) == "js" and is_an_export(data)):
            return True
        if not is_plain_text(name):
            return False
        if is_alone and (settings.text_column or settings.label_column or settings.separator != AUTO):
            return True
        text = read_text(data[: data.find(b"\n", OPENING_BYTES) + 1 or OPENING_BYTES], settings.encoding).text
    except Unreadable:
        return False
    lines = [line for line in delimited.lines_of(text) if line.strip()]
    tabbed = sum("\t" in line.strip() for line in lines)
    return tabbed >= 2 and delimited.guess_separator(lines, min_score=0.85) == "tab"


def _may_be_document(file: File) -> bool:
    name = file.parts[-1]
    return suffix_of(name) not in (*TABLE_SUFFIXES, *OWN_SUFFIXES) and not ABOUT_THE_CORPUS.fullmatch(name)


def _is_exported(file: File) -> bool:
    name = file.parts[-1]
    if not (name.endswith((".js", ".json", "chat.txt")) or name.startswith("WhatsApp")):
        return False
    with suppress(Unreadable):
        return bool(EXPORT_NAMES.fullmatch(name) and is_an_export(file.read(as_table=True)))
    return False


def are_exported(tables: Sequence[File]) -> bool:
    """From a chat or a social network."""
    return any(map(_is_exported, tables[:1]))


def tables_among(files: Sequence[File], settings: ImportSettings) -> list[File]:
    """Empty if there is a document among the files, since a table beside documents is only about them.

    In the archive of a chat or a social network, all else is attachments and settings.
    """
    exported = list(filter(_is_exported, files)) if settings.tidies and settings.one_per == AUTO else []
    # Several of WhatsApp's are documents like any others, and may lie in class folders.
    if any(suffix_of(file.path) != "txt" for file in exported) or (len(exported) == 1 == len(exported[0].parts)):
        return exported
    is_alone = len(files) == 1 and len(files[0].parts) == 1
    others = list(files) if is_alone and suffix_of(files[0].path) not in TABLE_SUFFIXES else []
    others = others or list(islice(filter(_may_be_document, files), MOST_SNIFFED + 1))
    if len(others) > MOST_SNIFFED or (settings.labels and not is_alone):
        return []
    tables = [file for file in files if suffix_of(file.parts[-1]) in TABLE_SUFFIXES]
    tables = [file for file in tables if not _ABOUT_THE_TABLES.fullmatch(file.parts[-1])] or tables
    is_one_table = len(others) == 1 and not tables and len(others[0].parts) == 1
    if others and not (is_one_table or len(split_of_files(file.path for file in others).is_test) == len(others)):
        return []
    return others or tables if all(_is_table_inside(file, settings, is_alone) for file in others) else []


def is_table(path: Path, settings: ImportSettings, progress: Progress) -> bool:
    if suffix_of(path.name) in TABLE_SUFFIXES and not path.is_dir():
        return True
    if not path.exists():
        return False
    with find_files(path, progress, settings.encoding, []) as files:  # a large folder shows itself at once
        if len(list(islice(filter(_may_be_document, files), MOST_SNIFFED + 1))) > MOST_SNIFFED:
            return False
    with list_files(path, progress, settings.encoding) as listed:
        return bool(tables_among(listed, settings))
