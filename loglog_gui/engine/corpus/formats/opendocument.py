"""OpenDocument text and presentations."""

from typing import Any

from ...base.errors import Unreadable
from ..report import PASSWORD
from .package import Package, attribute, child
from .plain import HIDDEN_TEXT, Extracted, normalise_spaces
from .xml import BLOCK, INLINE, flatten, local_name

_EDGES = {"p": BLOCK, "h": BLOCK, "s": (" ", ""), "tab": (" ", ""), "line-break": ("\n", "")}
_UNREAD = ("", "tracked-changes", "annotation", "note-citation", "title", "desc", "ruby-text", "binary-data")


def _hidden_styles(roots: list[Any]) -> set[str]:
    return {
        attribute(properties.getparent(), "name")
        for root in roots
        for properties in root.iter("{*}text-properties", "{*}drawing-page-properties")
        if attribute(properties, "display") == "none" or attribute(properties, "visibility") == "hidden"
    } - {""}


def _is_hidden(element: Any, styles: set[str]) -> bool:
    if local_name(element) == "section":
        return attribute(element, "display") == "none"
    if local_name(element) == "hidden-text":
        return attribute(element, "is-hidden") == "true"
    return bool(styles) and attribute(element, "style-name") in styles


def read_content(root: Any, *styles: Any) -> Extracted:
    hidden_styles = _hidden_styles([root, *styles])
    has_hidden = False

    def rule(element: Any) -> tuple[str, str] | None:
        nonlocal has_hidden
        if (name := local_name(element)) in _UNREAD:
            return None
        if _is_hidden(element, hidden_styles):
            has_hidden = True
            return None
        return _EDGES.get(name, INLINE)

    text = normalise_spaces(flatten(child(root, "body"), rule))
    return Extracted(text, warnings=[HIDDEN_TEXT] if has_hidden else [])


def read_opendocument(package: Package) -> Extracted:
    if "META-INF/manifest.xml" in package.names and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise Unreadable(*PASSWORD)
    return read_content(package.xml("content.xml"), *map(package.xml, package.names & {"styles.xml"}))
