"""Which reader a file gets. To add a format, add its reader to one of the tables here."""

import hashlib
import json
import re
import time
from collections.abc import Callable
from dataclasses import astuple, replace

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...base.release import RELEASE
from ...runtime.cache import TEXTS
from .. import limits
from ..file import suffix_of
from ..report import DAMAGED, EMPTY, Remark
from . import mail, markup, office, opendocument, pdf, rtf, subtitles, xml
from .package import EPUB_CONTAINER, open_package, read_epub
from .plain import Extracted, read_text
from .unsupported import refuse_compound_file, refuse_if_known

REVISION = 14  # part of each key in the cache: raise it when a reader's result changes
MIN_READ_SECONDS = 0.003  # a quicker reading is not worth an entry

Reader = Callable[[bytes, str], Extracted]  # from the file's bytes and the encoding setting


def read_zipped(data: bytes, encoding: str) -> Extracted:
    with open_package(data) as package:
        names = package.names
        if not names & {"content.xml", "[Content_Types].xml", EPUB_CONTAINER}:
            raise Unreadable("It is an archive inside the corpus.", "Unpack it, or open it on its own.")
        size = limits.unpacked_size(package.archive)
        limits.check_size(size, limits.UNPACKED_DOCUMENT_BYTES, "a document when unpacked")
        if EPUB_CONTAINER in names:
            return read_epub(package)
        if "content.xml" in names:
            return opendocument.read_opendocument(package)
        if any(name.startswith("word/") for name in names):
            return office.read_word(package)
        if any(name.startswith("ppt/") for name in names):
            return office.read_slides(package)
    raise Unreadable("It is an office file of a kind that is not read.", "Save it as DOCX, XLSX, PDF or text.")


def read_xml(data: bytes, encoding: str) -> Extracted:
    root, warnings = xml.parse_document(data, encoding)
    if root.tag == "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}document":
        found = opendocument.read_content(root)
    else:
        found = office.read_flat_word(root) or xml.xml_text(root, xml.entities_of(root))
    return replace(found, warnings=warnings + found.warnings)


# These formats announce themselves, whatever the file is called.
BY_SIGNATURE: dict[bytes, Reader] = {
    b"PK\x03\x04": read_zipped,
    b"{\\rtf": rtf.read_rtf,
    b"WEBVTT": subtitles.read_subtitles,
}
BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys(("html", "htm", "xhtml"), markup.read_html),
    **dict.fromkeys(("md", "markdown"), markup.read_markdown),
    **dict.fromkeys(("xml", "tei", "fodt", "rss", "atom"), read_xml),
    **dict.fromkeys(("eml", "mht", "mhtml"), mail.read_mail),
    **dict.fromkeys(("srt", "vtt", "sbv", "ass", "ssa"), subtitles.read_subtitles),
}
SIGNED_SUFFIXES = (
    *("pdf", "docx", "docm", "dotx", "dotm", "doc", "rtf", "odt", "ott", "odp", "epub"),
    *("pptx", "pptm", "ppsx", "potx", "ppt"),
)
_SIGNATURES = (*BY_SIGNATURE, b"%PDF-")
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)\b", re.IGNORECASE)


def _reader(suffix: str, data: bytes, progress: Progress) -> Reader:
    if data.startswith(b"%PDF-") or (suffix == "pdf" and b"%PDF-" in data[:1024]):
        return lambda data, encoding: pdf.read_pdf(data, progress)
    for signature, reader in BY_SIGNATURE.items():
        if data.startswith(signature):
            return reader
    if suffix == "doc" and _WEB_PAGE.match(data):  # as web sites “export to Word”
        return markup.read_html
    if suffix in SIGNED_SUFFIXES:
        raise Unreadable(*(DAMAGED if data else EMPTY))
    return BY_SUFFIX[suffix]


def extract(name: str, data: bytes, encoding: str, progress: Progress) -> Extracted:
    suffix = suffix_of(name)
    refuse_if_known(suffix, data)
    refuse_compound_file(data)
    if suffix not in BY_SUFFIX and suffix not in SIGNED_SUFFIXES and not data.startswith(_SIGNATURES):
        return read_text(data, encoding)
    return _cached(suffix, data, encoding, _reader(suffix, data, progress))


def _cached(suffix: str, data: bytes, encoding: str, read: Reader) -> Extracted:
    """Under a hash of the bytes, so that a changed file is read again."""
    key = hashlib.sha256(data)
    key.update(f"{RELEASE} {REVISION} {suffix} {encoding}".encode())
    if entry := TEXTS.read(key.digest()):
        text, used, warnings, fields = json.loads(entry)
        return Extracted(text, used, [Remark(*each[:-1]) for each in warnings], fields)
    start = time.perf_counter()
    extracted = read(data, encoding)
    if time.perf_counter() - start >= MIN_READ_SECONDS:
        TEXTS.write(key.digest(), json.dumps(astuple(extracted), ensure_ascii=False).encode("utf-8", "replace"))
    return extracted
