"""PowerPoint: the slides in the order of the show, each with its speaker's notes."""

from typing import Any

from ...base.wording import counted
from ..report import DAMAGED, Unreadable
from .package import Package, attribute
from .plain import Extracted, Note, normalise_spaces
from .xml import local_name

_FURNITURE = ("sldNum", "dt", "ftr", "hdr")  # placeholders for the number, date, footer and header


def _is_unread(shape: Any) -> bool:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    about = shape.find("*/{*}cNvPr")
    is_hidden = about is not None and about.get("hidden") in ("1", "true")
    return is_hidden or (placeholder is not None and placeholder.get("type") in _FURNITURE)


def _text(element: Any) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name == "Fallback" or (name in ("sp", "grpSp", "graphicFrame") and _is_unread(element)):
        return ""
    inside = "".join(map(_text, element))
    return f"\n{inside}\n" if name in ("p", "br") else inside


def read_slides(package: Package) -> Extracted:
    main = package.main_part()
    parts = package.related(main, "/slide")
    texts: list[str] = []
    n_hidden = 0
    for entry in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        if (part := parts.get(attribute(entry, "id"))) is None:
            raise Unreadable(*DAMAGED)
        slide = package.xml(part)
        if slide.get("show") in ("0", "false"):
            n_hidden += 1
            continue
        further = package.related(part, "/diagramData", "/notesSlide").values()
        texts += map(_text, [slide, *map(package.xml, further)])
    hidden = Note(f"Its {counted(n_hidden, 'hidden slide was', 'hidden slides were')} left out.")
    return Extracted(normalise_spaces("\n".join(texts)), warnings=[hidden] if n_hidden else [])
