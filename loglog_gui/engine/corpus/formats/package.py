"""A document that is a zip of XML parts: Word, PowerPoint, Excel, OpenDocument or EPUB."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...base.damage import parsing
from ...base.zips import read_member
from .. import limits
from ..report import DAMAGED, Unreadable
from .xml import local_name, parse_xml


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
    with parsing(Unreadable(*DAMAGED)):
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
