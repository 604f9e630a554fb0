"""Word and PowerPoint: documents and templates, with or without macros, in the usual or the strict form."""

import re
from collections.abc import Sequence
from typing import Any

from ...base.errors import Unreadable
from ...base.wording import counted
from ..report import DAMAGED, Remark
from .package import Package, attribute, child
from .plain import HIDDEN_TEXT, Extracted, normalise_spaces
from .xml import local_name

_SIGNS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "sym": " ", "noBreakHyphen": "-"}
# A second copy, text that was moved away or deleted, tab stops, and a ruby reading.
_UNREAD = ("Fallback", "moveFrom", "del", "pPr", "rt")
_EMBEDDED = Remark(
    "", "It holds another file as part of its text, which was not read.", "Open it in Word and save it again."
)
_FURNITURE = ("sldNum", "dt", "ftr", "hdr")  # placeholders for the number, date, footer and header


def _vanishes(properties: Any) -> bool | None:
    """None where the properties do not say."""
    vanish = None if properties is None else properties.find("{*}vanish")
    return None if vanish is None else attribute(vanish, "val") not in ("0", "false", "off")


class _WordReader:
    def __init__(self, styles: Sequence[Any]) -> None:
        self.has_hidden = False
        self._hidden_styles = {
            attribute(style, "styleId")
            for root in styles
            for style in root.iter("{*}style")
            if _vanishes(style.find("{*}rPr"))
        }

    def _has_hidden_style(self, element: Any, path: str) -> bool:
        style = element.find(path) if self._hidden_styles else None
        return style is not None and attribute(style, "val") in self._hidden_styles

    def _is_hidden(self, run: Any, in_hidden_paragraph: bool) -> bool:
        if (said := _vanishes(run.find("{*}rPr"))) is not None:
            return said
        return in_hidden_paragraph or self._has_hidden_style(run, "{*}rPr/{*}rStyle")

    def text(self, element: Any, in_hidden_paragraph: bool = False) -> str:
        """All paragraphs in order, those in tables and text boxes too."""
        name = local_name(element)
        if name == "t":
            return element.text or ""
        if name in _UNREAD:
            return ""
        if name == "symEx":  # an emoji
            code = attribute(element, "char")
            return chr(int(code, 16)) if re.fullmatch("0*(1[0-9A-F]{4}|[23][0-9A-F]{3})", code.upper()) else " "
        hides_runs = name == "p" and self._has_hidden_style(element, "{*}pPr/{*}pStyle")
        inside = "".join([self.text(each, hides_runs) for each in element])
        if name == "r" and self._is_hidden(element, in_hidden_paragraph):
            self.has_hidden = self.has_hidden or bool(inside.strip())
            return ""
        return f"\n\n{inside}\n\n" if name == "p" else _SIGNS.get(name, inside)


def _read(body: Any, notes: Sequence[Any], styles: Sequence[Any]) -> Extracted:
    reader = _WordReader(styles)
    text = normalise_spaces("".join(map(reader.text, [body, *notes])))
    has_embedded = body.find(".//{*}altChunk") is not None
    return Extracted(text, warnings=[HIDDEN_TEXT] * reader.has_hidden + [_EMBEDDED] * has_embedded)


def read_word(package: Package) -> Extracted:
    main = package.main_part()
    notes = package.related(main, "/footnotes", "/endnotes").values()
    styles = [part for part in package.related(main, "/styles").values() if part in package.names]
    return _read(child(package.xml(main), "body"), list(map(package.xml, notes)), list(map(package.xml, styles)))


def read_flat_word(root: Any) -> Extracted | None:
    """None unless it is what Word saves as one XML file."""
    body = root.find(".//{*}body") if local_name(root) in ("wordDocument", "package") else None
    if body is None or not re.search("word(processing)?ml", body.tag):
        return None
    notes = root.findall("{*}part/*/{*}footnotes") + root.findall("{*}part/*/{*}endnotes")
    return _read(body, notes, [root])


def _is_unread_shape(shape: Any) -> bool:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    about = shape.find("*/{*}cNvPr")
    is_hidden = about is not None and about.get("hidden") in ("1", "true")
    return is_hidden or (placeholder is not None and placeholder.get("type") in _FURNITURE)


def _slide_text(element: Any) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name == "Fallback" or (name in ("sp", "grpSp", "graphicFrame") and _is_unread_shape(element)):
        return ""
    inside = "".join(map(_slide_text, element))
    return f"\n{inside}\n" if name in ("p", "br") else inside


def read_slides(package: Package) -> Extracted:
    """In the order of the show, each with its speaker's notes."""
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
        texts += map(_slide_text, [slide, *map(package.xml, further)])
    hidden = Remark("", f"Its {counted(n_hidden, 'hidden slide was', 'hidden slides were')} left out.")
    return Extracted(normalise_spaces("\n".join(texts)), warnings=[hidden] if n_hidden else [])
