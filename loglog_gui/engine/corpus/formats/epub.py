"""EPUB: the chapters in reading order, without the table of contents."""

from urllib.parse import unquote

from ..report import DAMAGED, Unreadable
from .markup import read_html
from .package import Package, beside, child
from .plain import Extracted

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"  # it may list only fonts


def _chapters(package: Package) -> list[str]:
    if (root_file := package.xml(CONTAINER).find(".//{*}rootfile")) is None:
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
    chapters = _chapters(package)
    if _ENCRYPTION in package.names:
        locked = {unquote(each.get("URI", "")) for each in package.xml(_ENCRYPTION).iter("{*}CipherReference")}
        if not locked.isdisjoint(chapters):
            raise Unreadable("It is an e-book with copy protection (DRM).", "Use a copy without it.")
    pages = [read_html(package.read(chapter), "") for chapter in chapters]
    warnings = dict.fromkeys(warning for page in pages for warning in page.warnings)
    return Extracted("\n\n".join(page.text for page in pages if page.text), warnings=list(warnings))
