"""What a folder's layout means: classes, a fixed split, and files that are not documents."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.errors import LogLogError, Unreadable
from ..base.progress import Progress
from ..base.unicode import normalise
from ..base.wording import counted
from .builder import Collection
from .fields import RECORD_SIGN
from .file import File, suffix_of
from .formats.documents import extract
from .formats.mail import is_encoded_mail, starts_as_mail
from .formats.plain import Extracted
from .report import NOTABLE_SHARE, UNDO, Fix, Remark
from .settings import AUTO, FILE, MESSAGE, ImportSettings
from .splits import labelled_and_not, split_of_folders
from .splitting import FEWEST_LINES, MANY_LINES, articles_in, signs_of_several, split_text
from .tables import references
from .tables.detection import ABOUT_THE_CORPUS, is_plain_text
from .tables.elements import signs_of_records
from .tables.exported import is_export
from .tables.grid import TABLE_SUFFIXES, Grid
from .tables.header import frame_of
from .tables.reading import TableFiles, read_grid
from .tables.records import RECORD_SUFFIXES, record_reader
from .tables.ris import sources_named
from .tables.rows import Record, keep_entry, records_of

AS_MAIL = Fix("Read as e-mail", (("one_per", MESSAGE),))
FEW_FILES = 10  # so few may be a file for each class, with a document on each line
LONG_FILE = 20_000  # characters, which one of more files must have to be looked at for articles
SOME_EXPORTS = 300  # files, in a folder of searches
SOME_FILES = 100  # and so few, a newspaper archive's batches


def _doubts(file: File, data: bytes, text: str, n_files: int) -> Iterator[Remark]:
    fewest_lines = FEWEST_LINES if n_files == 1 else MANY_LINES
    has_lines = n_files <= FEW_FILES and is_plain_text(file.parts[-1])
    yield from signs_of_several(file.path, text, fewest_lines if has_lines else None)
    if n_files == 1 and suffix_of(file.parts[-1]) == "xml":
        yield from signs_of_records(file.path, data)


def _grid_of(file: File, settings: ImportSettings, progress: Progress) -> Grid:
    return read_grid(TableFiles([file]), ImportSettings(encoding=settings.encoding), progress.part(0, 0))


def tables_of_references(files: Sequence[File], settings: ImportSettings, progress: Progress) -> list[File]:
    """Those that lie beside RIS or the like, and so come from another database. LogLog's own results do not."""

    def is_export_of_references(file: File) -> bool:
        with suppress(LogLogError, Unreadable):
            if suffix_of(file.path) not in TABLE_SUFFIXES:
                return record_reader(file.path, file.read(as_table=True), settings) in references.READERS
            frame = frame_of(_grid_of(file, settings, progress), ImportSettings())
            return bool(frame.references) and not is_export(frame.names) and "known_words" not in frame.names
        return False

    tables = [file for file in files if suffix_of(file.path) in TABLE_SUFFIXES] if len(files) <= SOME_EXPORTS else []
    others = (file for file in files if suffix_of(file.path) in references.SUFFIXES)
    return (
        list(filter(is_export_of_references, tables))
        if tables and settings.tidies and any(map(is_export_of_references, others))
        else []
    )


def _is_own_result(file: File, others: set[str]) -> bool:
    with suppress(Unreadable):
        if suffix_of(file.path) == "ris":
            return bool(others & sources_named(file.read(as_table=True).decode("utf-8", "replace")))
        if suffix_of(file.path) in ("html", "htm"):
            return b'<h2>Screening</h2>\n<figure><img alt="Flow diagram"' in file.read()
    return file.parts[-1] in ("Flow diagram.svg", "Flow diagram.pdf")


def without_own_results(collection: Collection, files: Sequence[File]) -> Sequence[File]:
    """What is saved of a screening beside the searches that it came from is no further search."""
    searches = (*references.SUFFIXES, *TABLE_SUFFIXES)
    if not (1 < len(files) <= SOME_EXPORTS and any(suffix_of(file.path) in searches for file in files)):
        return files
    paths = {file.path for file in files}
    for file in files:
        if _is_own_result(file, paths - {file.path}):
            paths.remove(file.path)
            reason = "LogLog made it from the searches beside it, so it is not read."
            collection.remark(file.path, reason, "It can be opened on its own.", quiet=True)
    return [file for file in files if file.path in paths]


class _FileReader:
    """Reads the files of one source, and notes what is doubtful about them."""

    def __init__(self, collection: Collection, settings: ImportSettings, n_files: int, progress: Progress) -> None:
        self._collection = collection
        self._settings = settings
        self._n_files = n_files
        self._progress = progress
        self._told: set[tuple[Fix, ...] | str] = set()
        self._encoded_mail: list[str] = []

    def read(self, file: File) -> list[Record]:
        name, settings = file.parts[-1], self._settings
        suffix = suffix_of(name)
        is_table = suffix in TABLE_SUFFIXES
        data = b"" if is_table else file.read(as_table=suffix in RECORD_SUFFIXES or settings.splits_text)
        if (reader := record_reader(name, data, settings)) or is_table:
            grid = reader(data, settings, self._progress) if reader else _grid_of(file, settings, self._progress)
            remarks = [replace(remark, path=f"{file.path} {remark.path}".strip()) for remark in grid.remarks]
            records, encoding = records_of(grid, settings), grid.encoding
        else:
            extracted = self._extract(file, data)
            remarks = [replace(remark, path=file.path) for remark in extracted.warnings]
            records, encoding = [Record(extracted.text, "", extracted.fields)], extracted.encoding
            if settings.splits_text:
                parts, doubts = split_text(file.path, extracted.text, settings, self._progress)
                records = [Record(part, "", extracted.fields) for part in parts] or records
                remarks += doubts
            elif articles := self._articles(extracted.text):
                records = [Record(part, "", extracted.fields) for part in articles]
                reason = "A newspaper archive's export is split into its articles."
                fixes = (Fix(UNDO, (("one_per", FILE),)),)
                remarks.append(
                    Remark(
                        file.path,
                        reason,
                        "To keep it whole, set “One document per” (--one-per file).",
                        quiet=True,
                        fixes=fixes,
                    )
                )
            elif self._n_files <= SOME_FILES and settings.one_per == AUTO and file.path not in self._encoded_mail:
                remarks += _doubts(file, data, extracted.text, self._n_files)
        if encoding:
            self._collection.encodings[encoding] += 1
        for remark in remarks:
            self._note_once(remark)
        return records

    def _articles(self, text: str) -> list[str]:
        may_be_several = self._n_files <= SOME_FILES or len(text) > LONG_FILE
        return articles_in(text) if may_be_several and self._settings.tidies and self._settings.one_per == AUTO else []

    def _extract(self, file: File, data: bytes) -> Extracted:
        name, settings = file.parts[-1], self._settings
        if settings.one_per == MESSAGE and is_plain_text(name) and starts_as_mail(data):
            name = "message.eml"
        elif settings.one_per == AUTO and is_encoded_mail(data) and is_plain_text(name):
            self._encoded_mail.append(file.path)
        return extract(name, data, settings.encoding, self._progress)

    def _note_once(self, remark: Remark) -> None:
        """Of many files with the same trouble, only the first is brought to the user's notice."""
        kind = remark.fixes or remark.remedy
        if not (remark.fixes and kind in self._told):
            self._collection.remarks.append(replace(remark, notable=False) if kind in self._told else remark)
        if remark.notable or remark.fixes:
            self._told.add(kind)

    def note_encoded_mail(self) -> None:
        """Were these alone read as mail, the other messages would count their headers and these would not."""
        if paths := self._encoded_mail:
            remark = Remark(
                paths[0],
                f"{counted(len(paths), 'file is', 'files are')} encoded e-mail, yet read as plain text.",
                f"To read only the subjects and bodies, set “One document per” (--one-per {MESSAGE}).",
                notable=len(paths) >= NOTABLE_SHARE * self._n_files,
                fixes=(AS_MAIL,),
            )
            self._collection.remarks.append(remark)


def add_files(
    collection: Collection, files: Sequence[File], settings: ImportSettings, is_test: bool, progress: Progress
) -> None:
    split, remarks = split_of_folders(files)
    collection.remarks += remarks
    known, unknown = labelled_and_not(files) if settings.tidies and not split else ("", set())
    labels_table = normalise("NFC", Path(settings.labels).name)
    has_folders = any(len(file.parts) > 1 for file in files)
    reader = _FileReader(collection, settings, len(files), progress)
    of_references = {file.parts for file in tables_of_references(files, settings, progress)}
    for file in progress.each(files, "Reading documents"):
        path = file.path
        name = file.parts[-1]
        inside = file.parts[1:] if file.parts[0] in split or file.parts[0] == known else file.parts
        label = inside[0] if len(inside) > 1 else ""
        if labels_table and normalise("NFC", name) == labels_table:
            if label:  # among the documents, it may be one of them
                collection.skip(path, "It has the name of the labels table.", "If it is a document, rename it.")
            continue
        if (has_folders or labels_table) and not label and ABOUT_THE_CORPUS.fullmatch(name):
            collection.skip(path, "It describes the corpus and is not one of its documents.")
            continue
        if suffix_of(name) in TABLE_SUFFIXES and file.parts not in of_references:
            collection.skip(path, "It is a table, not a document.", "Open it on its own, or take the labels from it.")
            continue
        try:
            records = reader.read(file)
        except Unreadable as error:
            collection.skip(path, error.reason, error.remedy)
            continue
        except Exception as error:
            error.add_note(f"While reading {path}")
            raise
        is_held_out = is_test or split.get(file.parts[0], False)
        for number, (text, own_label, fields, identity, entry) in enumerate(records, start=1):
            if identity:
                collection.identities[len(collection.ids)] = identity._replace(source=path)
            if entry:
                keep_entry(collection, entry, path)
                collection.sources[path] += 1
            document_id = f"{path}{RECORD_SIGN}{number}" if len(records) > 1 else path
            collection.add(document_id, [text], own_label or label * (label not in unknown), is_held_out, fields)
    reader.note_encoded_mail()
    for name in sorted(unknown):
        reason = f"The documents in “{name}” are taken to have no label."
        collection.remark(collection.name, reason, "If it is a class, give its folder another name.", quiet=True)
