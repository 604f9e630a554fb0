"""Formats that hold many records. On its own such a file is a table; in a folder, each record is a document."""

import re
from collections.abc import Callable

from ...base.progress import Progress
from ..file import suffix_of
from ..settings import ELEMENT, FILE, ImportSettings
from . import elements, fasttext, mailbox, pubmed, references, treebank
from .grid import Grid

RecordReader = Callable[[bytes, str, Progress], Grid]  # from the file's bytes and the encoding setting

RECORD_SUFFIXES: dict[str, RecordReader] = {
    **dict.fromkeys(("ris", "nbib", "ciw"), references.read_references),
    **dict.fromkeys(("mbox", "mbx"), mailbox.read_mailbox),
    **dict.fromkeys(("rss", "atom"), elements.read_elements),
    "conllu": treebank.read_treebank,
}
_BY_SIGNATURE: dict[bytes, RecordReader] = {
    references.SIGNATURE: references.read_references,
    pubmed.SIGNATURE: pubmed.read_pubmed,
    fasttext.SIGNATURE: fasttext.read_fasttext,
    treebank.SIGNATURE: treebank.read_treebank,
    elements.FEED_SIGNATURE: elements.read_elements,
}
_READERS = list(_BY_SIGNATURE.values())
_SIGNATURE = re.compile(b"(?:\xef\xbb\xbf)?(?:(" + b")|(".join(_BY_SIGNATURE) + b"))")
_OPENING_BYTES = 8192


def record_reader(name: str, data: bytes, settings: ImportSettings) -> RecordReader | None:
    if settings.one_per == FILE or settings.splits_text:
        return None
    suffix = suffix_of(name)
    if suffix in RECORD_SUFFIXES:
        return RECORD_SUFFIXES[suffix]
    if match := _SIGNATURE.match(data, 0, _OPENING_BYTES):
        return _READERS[(match.lastindex or 0) - 1]
    if suffix in ("xml", "tei") and settings.one_per == ELEMENT:
        return elements.read_elements
    # A single message that starts so stays plain text, as do the others of its folder that do not.
    if (first := mailbox.ENVELOPE.match(data)) and mailbox.ENVELOPE.search(data, first.end()):
        return mailbox.read_mailbox
    return None
