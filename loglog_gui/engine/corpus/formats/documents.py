"""Which reader a file gets. To add a format, add its reader to one of the tables here."""

from collections.abc import Callable
from functools import partial

from ...base.progress import Progress
from ..report import DAMAGED, EMPTY, Unreadable
from . import cache, mail, markup, office, pdf
from .plain import Extracted, read_text

Reader = Callable[[bytes, str], Extracted]  # from the file's bytes and the encoding setting

# These formats announce themselves, whatever the file is called.
BY_SIGNATURE: dict[bytes, Reader] = {
    b"PK\x03\x04": office.read_zipped,
    b"{\\rtf": office.read_rtf,
    b"\xd0\xcf\x11\xe0": office.refuse_compound_file,
}
BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys(("html", "htm", "xhtml"), markup.read_html),
    **dict.fromkeys(("md", "markdown"), markup.read_markdown),
    **dict.fromkeys(("xml", "tei"), markup.read_xml),
    "eml": mail.read_mail,
}
SIGNED_SUFFIXES = ("pdf", "docx", "odt", "rtf", "doc")
_SIGNATURES = (*BY_SIGNATURE, b"%PDF-")


def suffix_of(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return suffix.lower() if stem else ""


def _reader(suffix: str, data: bytes, progress: Progress) -> Reader:
    if data.startswith(b"%PDF-") or (suffix == "pdf" and b"%PDF-" in data[:1024]):
        return lambda data, encoding: pdf.read_pdf(data, progress)
    for signature, reader in BY_SIGNATURE.items():
        if data.startswith(signature):
            return reader
    if suffix in SIGNED_SUFFIXES:
        raise Unreadable(*(DAMAGED if data else EMPTY))
    return BY_SUFFIX[suffix]


def extract(name: str, data: bytes, encoding: str, progress: Progress) -> Extracted:
    suffix = suffix_of(name)
    if suffix not in BY_SUFFIX and suffix not in SIGNED_SUFFIXES and not data.startswith(_SIGNATURES):
        return read_text(data, encoding)
    return cache.cached(data, f"{suffix} {encoding}", partial(_reader(suffix, data, progress), data, encoding))
