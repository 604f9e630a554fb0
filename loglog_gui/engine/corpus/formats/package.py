"""A document that is a zip of XML parts: Word, PowerPoint, Excel, OpenDocument or EPUB."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from ...base.errors import Unreadable
from ...base.zips import read_member
from .. import limits
from ..report import DAMAGED, parsing_file
from .markup import read_html
from .plain import Extracted
from .xml import local_name, parse_xml

EPUB_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"  # it may list only fonts


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.names = set(archive.namelist())
        self._n_bytes_read = 0

    def read(self, name: str) -> bytes:
        data = read_member(self.archive, name, Unreadable(*DAMAGED))
        self._n_bytes_read += len(data)  # a list of chapters or slides may name one part any number of times
        limits.check_size(self._n_bytes_read, limits.UNPACKED_DOCUMENT_BYTES, "a document when unpacked")
        return data

    def xml(self, name: str) -> Any:
        return parse_xml(self.read(name))

    def related(self, part: str, *kinds: str) -> dict[str, str]:
        """The members that a part of an Office file links to, by the links' ids. The part "" is the package itself."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = self.xml(listing).iterfind("{*}Relationship") if listing in self.names else []
        return {
            link.get("Id", ""): beside(part, link.get("Target", ""))
            for link in links
            if link.get("Type", "").endswith(kinds)
        }

    def main_part(self) -> str:
        """It is not always word/document.xml."""
        parts = list(self.related("", "/officeDocument").values())
        if len(parts) != 1:
            raise Unreadable(*DAMAGED)
        return parts[0]


@contextmanager
def open_package(data: bytes) -> Iterator[Package]:
    with parsing_file():
        archive = zipfile.ZipFile(io.BytesIO(data))
    with archive:
        yield Package(archive)


def beside(part: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target)).lstrip("/")


def attribute(element: Any, name: str) -> str:
    """In whatever namespace, since the strict forms of Office have their own."""
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{name}")), "")


def child(element: Any, name: str) -> Any:
    if (found := next((each for each in element if local_name(each) == name), None)) is None:
        raise Unreadable(*DAMAGED)
    return found


def _chapters(package: Package) -> list[str]:
    if (root_file := package.xml(EPUB_CONTAINER).find(".//{*}rootfile")) is None:
        raise Unreadable(*DAMAGED)
    listing = root_file.get("full-path", "")
    book = package.xml(listing)
    items = {item.get("id"): item for item in child(book, "manifest").iterfind("{*}item")}
    spine = [entry.get("idref") for entry in child(book, "spine").iterfind("{*}itemref")]
    if not set(spine) <= set(items):
        raise Unreadable(*DAMAGED)
    return [
        beside(listing, unquote(item.get("href", "")))
        for item in map(items.__getitem__, dict.fromkeys(spine))
        if "nav" not in item.get("properties", "").split() and item.get("media-type", "xml").endswith(("xml", "html"))
    ]


def read_epub(package: Package) -> Extracted:
    """The chapters in reading order, without the table of contents."""
    chapters = _chapters(package)
    if _ENCRYPTION in package.names:
        locked = {unquote(each.get("URI", "")) for each in package.xml(_ENCRYPTION).iter("{*}CipherReference")}
        if not locked.isdisjoint(chapters):
            raise Unreadable("It is an e-book with copy protection (DRM).", "Use a copy without it.")
    pages = [read_html(package.read(chapter), "") for chapter in chapters]
    warnings = dict.fromkeys(warning for page in pages for warning in page.warnings)
    return Extracted("\n\n".join(page.text for page in pages if page.text), warnings=list(warnings))
