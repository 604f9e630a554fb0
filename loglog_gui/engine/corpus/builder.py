"""Documents as they were read, before `shaping` makes a corpus of them."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..base.unicode import normalise
from .columns import Columns
from .documents import TextStore, digest
from .report import Remark

BETWEEN_CELLS = "\n\n"


def normalise_text(text: str) -> str:
    """One spelling for each accented letter and each line end."""
    return normalise("NFC", text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)


class Identity(NamedTuple):
    """By which a record is known when it is found again."""

    key: str  # a DOI, or a labelling tool's id with the text
    title: str = ""  # of a reference, in letters and digits alone
    year: str = ""
    adds_codes: bool = False  # each record has one of the document's codes
    abstract: str = ""  # its first letters
    source: str = ""  # its file


class Collection:
    def __init__(self, name: str, store: TextStore | None = None) -> None:
        self.name = name
        self.ids: list[str] = []  # a file's path is parted by "/" on every system
        self.labels: list[str] = []
        self.is_test: list[bool] = []
        self.fields: dict[str, list[str]] = {}
        self.locators = array("q")  # each document's first byte in the store, then its size
        self.cell_locators = array("q")  # the same for each cell of each document, if columns are joined
        self.digests = bytearray()  # of each text, end to end
        self.store = store or TextStore()
        self.remarks: list[Remark] = []
        self.encodings: Counter[str] = Counter()
        self.default_group = ""
        self.tidies = True  # unlike the first reader
        self.label_field = ""  # the field that the labels came from
        self.table_columns: list[tuple[str, bool]] = []  # of a table: each name, and whether it is the text
        self.columns = Columns()
        self.absent_from_test: list[str] = []  # the fields for which the test table has no column
        self.identities: dict[int, Identity] = {}  # of records that may be there twice; gone once those are merged
        self.sources: Counter[str] = Counter()  # how many records each gave, duplicates and all
        self.entries = array("q")  # for each reference as it was read: its document's row, and a locator of its RIS

    def keep_entry(self, text: str) -> None:
        """For the document that is added next."""
        self.entries.extend((len(self.ids), *self.store.add(text)))

    def add(self, document_id: str, cells: list[str], label: str, is_test: bool, fields: Mapping[str, str]) -> None:
        """The document's text is that of its cells, without the empty ones. A file is one cell."""
        cells = [normalise_text(cell) if len(cells) == 1 or cell.strip() else "" for cell in cells]
        text = BETWEEN_CELLS.join(filter(None, cells))
        if not text or text.isspace():
            self.remark(document_id, "It is empty, so it is not queued, classified or scored.")
        for name in fields:
            if name not in self.fields:
                self.fields[name] = [""] * len(self.ids)
        for name, column in self.fields.items():
            column.append(fields.get(name, ""))
        self.ids.append(document_id)
        self.labels.append(label)
        self.is_test.append(is_test)
        start, size = self.store.add(text)
        self.locators.extend((start, size))
        self.digests += digest(text)
        if len(self.columns.text) > 1:
            self._locate_cells(start, cells)

    def _locate_cells(self, start: int, cells: Sequence[str]) -> None:
        missing = [""] * (len(self.columns.text) - len(cells))  # a test document may be a file
        for cell in (*cells, *missing):
            size = len(cell.encode("utf-8", "replace"))
            self.cell_locators.extend((start, size))
            if size:
                start += size + len(BETWEEN_CELLS)

    def remark(self, path: str, reason: str, remedy: str = "", notable: bool = False, quiet: bool = False) -> None:
        self.remarks.append(Remark(path, reason, remedy, notable=notable, quiet=quiet))

    def skip(self, path: str, reason: str, remedy: str = "") -> None:
        self.remarks.append(Remark(path, reason, remedy, skipped=True))
