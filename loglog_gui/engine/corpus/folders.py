"""What a folder's layout means: classes, a fixed split, and files that are not documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..base.progress import Progress
from .builder import Collection, normalise_text
from .fields import RECORD_SIGN
from .file import File, suffix_of
from .formats.documents import extract
from .formats.plain import Extracted
from .report import Fix, Remark, Unreadable
from .settings import AUTO, ImportSettings
from .splits import Split, split_of_folders
from .splitting import FEWEST_LINES, MANY_LINES, signs_of_several, split_text
from .tables.elements import signs_of_records
from .tables.finding import ABOUT_THE_CORPUS, is_plain_text
from .tables.grid import TABLE_SUFFIXES
from .tables.records import RECORD_SUFFIXES, record_reader
from .tables.rows import Record, records_of

FEW_FILES = 10  # so few may be a file for each class, with a document on each line
SOME_FILES = 100  # and so few, a newspaper archive's batches


def find_split(files: Sequence[File]) -> Split:
    return split_of_folders({file.parts[0] for file in files if len(file.parts) > 1})


def _doubts(file: File, data: bytes, text: str, n_files: int) -> Iterator[Remark]:
    fewest_lines = FEWEST_LINES if n_files == 1 else MANY_LINES
    has_lines = n_files <= FEW_FILES and is_plain_text(file.parts[-1])
    yield from signs_of_several(file.path, text, fewest_lines if has_lines else None)
    if n_files == 1 and suffix_of(file.parts[-1]) == "xml":
        yield from signs_of_records(file.path, data)


def _note_once(collection: Collection, remark: Remark, told: set[Fix | str]) -> None:
    """Of many files with the same trouble, only the first is brought to the user's notice."""
    kind = remark.fix or remark.remedy
    if not (remark.fix and kind in told):
        collection.remarks.append(replace(remark, notable=False) if kind in told else remark)
    if remark.notable or remark.fix:
        told.add(kind)


def _read(
    collection: Collection, file: File, settings: ImportSettings, n_files: int, told: set[Fix | str], progress: Progress
) -> list[Record]:
    name = file.parts[-1]
    data = file.read(as_table=suffix_of(name) in RECORD_SUFFIXES or settings.splits_text)
    if reader := record_reader(name, data, settings):
        grid = reader(data, settings.encoding, progress)
        remarks = [replace(remark, path=f"{file.path} {remark.path}".strip()) for remark in grid.remarks]
        records, encoding = records_of(grid, settings), grid.encoding
    else:
        extracted = extract(name, data, settings.encoding, progress)
        remarks = [Remark(file.path, reason, remedy, notable=notable) for reason, remedy, notable in extracted.warnings]
        records, encoding = [Record(extracted.text, "", extracted.fields)], extracted.encoding
        if settings.splits_text:
            records = _parted(file, extracted, settings, remarks, progress) or records
        elif n_files <= SOME_FILES and settings.one_per == AUTO:
            remarks += _doubts(file, data, extracted.text, n_files)
    if encoding:
        collection.encodings[encoding] += 1
    for remark in remarks:
        _note_once(collection, remark, told)
    return records


def _parted(
    file: File, extracted: Extracted, settings: ImportSettings, remarks: list[Remark], progress: Progress
) -> list[Record]:
    parts = split_text(extracted.text, settings, progress)
    if settings.split_at and parts == [normalise_text(extracted.text).strip()]:
        reason = "The pattern to split at was not found in it, so it is one document."
        remarks.append(Remark(file.path, reason, "Check the pattern (split-at).", notable=True))
    return [Record(part, "", extracted.fields) for part in parts]


def add_files(
    collection: Collection, files: Sequence[File], settings: ImportSettings, is_test: bool, progress: Progress
) -> None:
    split, remarks = find_split(files)
    collection.remarks += remarks
    labels_table = Path(settings.labels).name
    has_folders = any(len(file.parts) > 1 for file in files)
    told: set[Fix | str] = set()
    for file in progress.each(files, "Reading documents"):
        path = file.path
        name = file.parts[-1]
        inside = file.parts[1:] if file.parts[0] in split else file.parts
        label = inside[0] if len(inside) > 1 else ""
        if name == labels_table:
            if label:  # among the documents, it may be one of them
                collection.skip(path, "It has the name of the labels table.", "If it is a document, rename it.")
            continue
        if (has_folders or labels_table) and not label and ABOUT_THE_CORPUS.fullmatch(name):
            collection.skip(path, "It describes the corpus and is not one of its documents.")
            continue
        if suffix_of(name) in TABLE_SUFFIXES:
            collection.skip(path, "It is a table, not a document.", "Open it on its own, or take the labels from it.")
            continue
        try:
            records = _read(collection, file, settings, len(files), told, progress)
        except Unreadable as error:
            collection.skip(path, error.reason, error.remedy)
            continue
        except Exception as error:
            error.add_note(f"While reading {path}")
            raise
        is_held_out = is_test or split.get(file.parts[0], False)
        for number, (text, own_label, fields) in enumerate(records, start=1):
            document_id = f"{path}{RECORD_SIGN}{number}" if len(records) > 1 else path
            collection.add(document_id, text, own_label or label, is_held_out, fields)
