"""Documents as they were read, before `shaping` makes a corpus of them."""

import hashlib
import unicodedata
from array import array
from collections import Counter
from collections.abc import Mapping

from .columns import Columns
from .report import Remark
from .store import TextStore


def normalise_text(text: str) -> str:
    """One spelling for each accented letter and each line end."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)


def digest(text: str) -> bytes:
    """Equal for duplicates. Saved fingerprints are made of these."""
    return hashlib.sha256(text.strip().encode("utf-8", "replace")).digest()[:16]


class Collection:
    def __init__(self, name: str) -> None:
        self.name = name
        self.ids: list[str] = []  # a file's path is parted by "/" on every system
        self.labels: list[str] = []
        self.is_test: list[bool] = []
        self.fields: dict[str, list[str]] = {}
        self.locators = array("q")  # each document's first byte in the store, then its size
        self.digests: list[bytes] = []
        self.store = TextStore()
        self.remarks: list[Remark] = []
        self.encodings: Counter[str] = Counter()
        self.default_group = ""
        self.label_field = ""  # the field that the labels came from
        self.table_columns: list[tuple[str, bool]] = []  # of a table: each name, and whether it is the text
        self.columns = Columns()
        self.absent_from_test: list[str] = []  # the fields for which the test table has no column

    def add(self, document_id: str, text: str, label: str, is_test: bool, fields: Mapping[str, str]) -> None:
        text = normalise_text(text)
        if not text or text.isspace():
            self.remark(document_id, "It is empty, and counts as a document with no words.")
        for name in fields:
            if name not in self.fields:
                self.fields[name] = [""] * len(self.ids)
        for name, column in self.fields.items():
            column.append(fields.get(name, ""))
        self.ids.append(document_id)
        self.labels.append(label)
        self.is_test.append(is_test)
        self.locators.extend(self.store.add(text))
        self.digests.append(digest(text))

    def remark(self, path: str, reason: str, remedy: str = "", notable: bool = False) -> None:
        self.remarks.append(Remark(path, reason, remedy, notable=notable))

    def skip(self, path: str, reason: str, remedy: str = "") -> None:
        self.remarks.append(Remark(path, reason, remedy, skipped=True))
