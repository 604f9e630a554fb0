"""Formats that hold many records. On its own such a file is a table; in a folder, each record is a document."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...tasks.names import SEPARATOR
from ..file import suffix_of
from ..formats.mail import read_message
from ..formats.plain import read_text
from ..report import Remark
from ..settings import ELEMENT, FILE, ImportSettings
from . import apps, elements, references, treebank
from .delimited import lines_of
from .grid import Grid, Roles, tabulate

RecordReader = Callable[[bytes, ImportSettings, Progress], Grid]  # from the file's bytes


_FASTTEXT = rb"\s*__label__\S|(?=[^_\r\n]*+_)[^\r\n]{1,4000}?[ \t]__label__\S+[ \t]*\r?\n[^\r\n]*__label__"
_LABEL = re.compile(r"__label__(?<!\S__label__)(\S*[^\s,]),?(?: ,(?= ))?")
_MAIL_TEXT = ("subject", "body")
_MAIL_HEADERS = ("from", "to", "date", "x-gmail-labels")
# Python's `mailbox` would start a message at any line of a body that begins with “From ”, and needs a path.
_ENVELOPE = re.compile(rb"^From (?:\S(?>.*?\d:\d\d).*|-.*|)\r?\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)


def read_mailbox(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    envelopes = [match.span() for match in _ENVELOPE.finditer(data)]
    if not envelopes or data[: envelopes[0][0]].strip():
        raise Unreadable("It does not start as an mbox file does, with “From ”.", "If it is one message, call it .eml.")
    records: list[dict[str, str]] = []
    remarks = []
    bounds = [(start, end) for (_, start), (end, _) in pairwise([*envelopes, (len(data), 0)])]
    for number, (start, end) in enumerate(progress.each(bounds), start=1):
        try:
            message = read_message(_ESCAPED.sub(rb"\1", data[start:end]), settings.encoding, _MAIL_HEADERS)
        except Unreadable as error:
            remarks.append(Remark(f"row {number}", error.reason, error.remedy, skipped=True))
            records.append({})
        else:
            remarks += [replace(remark, path=f"row {number}", notable=False) for remark in message.warnings]
            records.append(message.fields | {"body": message.text.strip()})
    names, rows = tabulate(records, _MAIL_TEXT)
    return Grid(
        rows, names=names, encoding=settings.encoding or "as declared", remarks=remarks, roles=Roles(_MAIL_TEXT)
    )


def read_fasttext(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    """A document on each line, with its labels marked by a prefix."""
    decoded = read_text(data, settings.encoding)
    rows = [
        [_LABEL.sub("", line).strip(), SEPARATOR.join(_LABEL.findall(line))]
        for line in progress.each(lines_of(decoded.text))
    ]
    roles = Roles(("text",), "label")
    return Grid(rows, names=["text", "label"], encoding=decoded.encoding, remarks=decoded.warnings, roles=roles)


RECORD_SUFFIXES: dict[str, RecordReader] = {
    **dict.fromkeys(("ris", "nbib", "ciw"), references.read_references),
    **dict.fromkeys(("mbox", "mbx"), read_mailbox),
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
    if settings.tidies and (suffix in ("bib", "bibtex", "txt")) and references.BIBTEX.match(data, 0, _OPENING_BYTES):
        return references.read_bibtex
    if settings.tidies and suffix == "txt" and apps.is_whatsapp(data):
        return apps.read_whatsapp
    if suffix in ("xml", "tei") and settings.one_per == ELEMENT:
        return elements.read_elements
    # A single message that starts so stays plain text, as do the others of its folder that do not.
    if (first := _ENVELOPE.match(data)) and _ENVELOPE.search(data, first.end()):
        return read_mailbox
    return None
