"""XML and TEI. The parser follows no reference to another file or to the network."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any

from ...base.errors import Unreadable
from ...base.wording import listed
from ..report import Remark
from .markup import declared_in
from .plain import Extracted, normalise_spaces, read_text

# What stands before an element's content and after it; or None, to leave the content out.
Rule = Callable[[Any], tuple[str, str] | None]
INLINE = ("", "")
BLOCK = ("\n", "\n")

_TEI_PARTING = {"note", "l", "p", "head", "item", "cell", "speaker", "stage", "w", "s"}
_TEI_ALTERNATIVES = {"sic", "abbr", "orig"}
_INCLUDES_ENTITIES = re.compile(rb"<!ENTITY\s+%")
_UNNAMED_DOCTYPE = re.compile(rb"(<!DOCTYPE\s+[\w:.-]+)\s*\[")


def parse_xml(data: bytes, encoding: str | None = None) -> Any:
    from lxml import etree

    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        # lxml for Windows has an older libxml2. It allows entities from an unread file only if the DOCTYPE names one.
        if error.code == etree.ErrorTypes.ERR_UNDECLARED_ENTITY and _INCLUDES_ENTITIES.search(data):
            named, found = _UNNAMED_DOCTYPE.subn(rb'\1 SYSTEM "unread" [', data, count=1)
            if found and b'SYSTEM "unread"' not in data:
                return parse_xml(named, encoding)
        raise Unreadable(
            f"Its XML is damaged, or past the parser's limits: {error.msg}.", "Mend it, or save it as text."
        ) from None


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def flatten(element: Any, rule: Rule) -> str:
    """The parser's limit of 256 levels bounds the recursion."""
    edges = rule(element)
    if edges is None:
        return ""
    if not isinstance(element.tag, str):  # an entity
        return edges[0]
    inside = (flatten(child, rule) + (child.tail or "") for child in element)
    return "".join([edges[0], element.text or "", *inside, edges[1]])


def parse_document(data: bytes, encoding: str) -> tuple[Any, list[Remark]]:
    """A file of the user's, to which the encoding setting applies."""
    declared = declared_in(data[:200]) or "utf-8"
    if declared == "utf-8" and not encoding:
        return parse_xml(data), []
    decoded = read_text(data, encoding, declared)
    return parse_xml(decoded.text.encode("utf-8", "replace"), "utf-8"), decoded.warnings


def has_own_text(element: Any) -> bool:
    """Outside its children."""
    return bool("".join([element.text or "", *(child.tail or "" for child in element)]).strip())


def is_tei(root: Any) -> bool:
    return local_name(root).lower().startswith("tei")


def _closed_up(text: str) -> str:
    """Without each null, the spaces around it and a hyphen before them. A pattern would try anew at every space."""
    *broken, last = text.split("\0")
    pieces = (piece.strip() if number else piece.rstrip() for number, piece in enumerate(broken))
    return "".join(piece.removesuffix("-") for piece in pieces) + last.lstrip()


def entities_of(root: Any) -> dict[str, str]:
    declared = root.getroottree().docinfo.internalDTD
    return {entity.name: entity.content or "" for entity in declared.iterentities()} if declared is not None else {}


def xml_text(root: Any, entities: Mapping[str, str]) -> Extracted:
    unknown_entities = set()
    in_tei = is_tei(root)
    mixed = {element for element in root.iter() if len(element) and has_own_text(element)}

    def rule(element: Any) -> tuple[str, str] | None:
        name = local_name(element)
        parent = element.getparent()
        if not name:
            text = html.unescape(entities.get(element.name) or f"&{element.name};")
            if re.search(r"&[\w.-]+;|<", text):
                unknown_entities.add(element.name)
                return " ", ""
            return text, ""
        in_choice = parent is not None and local_name(parent) == "choice"
        if name in ("rt", "rp") and parent is not None and local_name(parent) == "ruby":
            return None
        if in_tei and (name in ("teiHeader", "fw") or (in_choice and name in _TEI_ALTERNATIVES)):
            return None
        if element.get("break") == "no":
            return "\0", ""  # a break within a word, closed up below
        if not len(element) and not element.text:
            return " ", ""
        if parent in mixed or name == "rb" or (in_tei and in_choice):
            return (" ", " ") if in_tei and name in _TEI_PARTING else INLINE
        return (" ", " ") if name in ("w", "pc") else BLOCK

    text = normalise_spaces(_closed_up(flatten(root, rule)))
    reason = f"The entities {listed(sorted(unknown_entities))} refer to other files or entities, and were left out."
    return Extracted(text, warnings=[Remark("", reason, "Expand them in an XML editor.")] if unknown_entities else [])
