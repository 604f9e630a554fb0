"""Formats that hold many records. On its own such a file is a table; in a folder, each record is a document."""

import re
from collections.abc import Callable

from ...base.progress import Progress
from ...tasks.names import SEPARATOR
from ..file import suffix_of
from ..formats.plain import read_text
from ..settings import ELEMENT, FILE, ImportSettings
from . import elements, mailbox, references, treebank
from .delimited import lines_of
from .grid import Grid, Roles, remarks_of

RecordReader = Callable[[bytes, str, Progress], Grid]  # from the file's bytes and the encoding setting


_FASTTEXT = rb"\s*__label__\S|(?=[^_\r\n]*+_)[^\r\n]{1,4000}?[ \t]__label__\S+[ \t]*\r?\n[^\r\n]*__label__"
_LABEL = re.compile(r"__label__(?<!\S__label__)(\S*[^\s,]),?(?: ,(?= ))?")


def read_fasttext(data: bytes, encoding: str, progress: Progress) -> Grid:
    """A document on each line, with its labels marked by a prefix."""
    decoded = read_text(data, encoding)
    rows = [
        [_LABEL.sub("", line).strip(), SEPARATOR.join(_LABEL.findall(line))]
        for line in progress.each(lines_of(decoded.text))
    ]
    roles = Roles(("text",), "label")
    return Grid(
        rows, names=["text", "label"], encoding=decoded.encoding, remarks=remarks_of(decoded.warnings), roles=roles
    )


RECORD_SUFFIXES: dict[str, RecordReader] = {
    **dict.fromkeys(("ris", "nbib", "ciw"), references.read_references),
    **dict.fromkeys(("mbox", "mbx"), mailbox.read_mailbox),
    **dict.fromkeys(("rss", "atom"), elements.read_elements),
    "conllu": treebank.read_treebank,
}
_BY_SIGNATURE: dict[bytes, RecordReader] = {
    references.SIGNATURE: references.read_references,
    references.PUBMED_SIGNATURE: references.read_pubmed,
    _FASTTEXT: read_fasttext,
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
