"""HTML, Markdown, XML and TEI. Tags within a line join their text, and all others part it.

No parser here follows a reference to another file or to the network.
"""

import html
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...base.damage import parsing
from ...base.wording import listed
from ..report import DAMAGED, Unreadable
from .plain import Extracted, read_text

# What stands before an element's content and after it; or None, to leave the content out.
Rule = Callable[[Any], tuple[str, str] | None]
INLINE = ("", "")
BLOCK = ("\n", "\n")

_HTML_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins"),
    *("kbd", "mark", "nobr", "q", "ruby", "s", "samp", "small", "span", "strike", "strong", "sub", "time"),
    *("tt", "u", "var", "wbr"),
}
_HTML_UNSEEN = {"script", "style", "template", "noscript", "title", "xml", "rt", "rp"}
_TEI_PARTING = {"note", "l", "p", "head", "item", "cell", "speaker", "stage", "w", "s"}
_TEI_ALTERNATIVES = {"sic", "abbr", "orig"}
_FRONT_MATTER = re.compile(r"\A\s*--- *\n[\w-]+:.*\n(?>(?:[\w-]+:.*|[ \t#-].*|)\n)*?--- *(?:\n|\Z)")


def normalise_spaces(text: str) -> str:
    text = re.sub(r"[^\S\n]+", " ", text.replace("\N{SOFT HYPHEN}", ""))
    return re.sub(r"\n\n+", "\n\n", re.sub(r" ?\n ?", "\n", text)).strip()


def html_text(markup: str) -> str:
    import bs4

    with warnings.catch_warnings(), parsing(Unreadable(*DAMAGED)):
        warnings.simplefilter("ignore", bs4.UnusualUsageWarning)
        stack: list[Any] = [bs4.BeautifulSoup(markup, "html.parser")]
    pieces = []
    while stack:
        node = stack.pop()
        if type(node) is str:
            pieces.append(node)
        elif type(node) is bs4.element.NavigableString:
            pieces.append(node.replace("\r", " ").replace("\n", " "))
        elif isinstance(node, bs4.Tag) and node.name not in _HTML_UNSEEN:
            edge = "" if node.name in _HTML_INLINE else "\n"
            stack += [edge, *reversed(node.contents), edge]
    return normalise_spaces("".join(pieces))


def read_html(data: bytes, encoding: str) -> Extracted:
    decoded = read_text(data, encoding, is_html=True)
    return replace(decoded, text=html_text(decoded.text))


def read_markdown(data: bytes, encoding: str) -> Extracted:
    from markdown_it import MarkdownIt

    decoded = read_text(data, encoding)
    body = _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", decoded.text))
    parser = MarkdownIt().enable("table")
    with parsing(Unreadable(*DAMAGED)):
        rendered = parser.render(body)
    return replace(decoded, text=html_text(rendered))


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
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


def read_xml(data: bytes, encoding: str) -> Extracted:
    root = parse_xml(data)
    unknown_entities = set()
    declared = root.getroottree().docinfo.internalDTD
    entities = {entity.name: entity.content or "" for entity in declared.iterentities()} if declared is not None else {}
    is_tei = local_name(root).lower().startswith("tei")
    mixed = {  # the elements that have text between their children
        element
        for element in root.iter()
        if len(element) and "".join([element.text or "", *(child.tail or "" for child in element)]).strip()
    }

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
        if is_tei and (name in ("teiHeader", "fw") or (in_choice and name in _TEI_ALTERNATIVES)):
            return None
        if element.get("break") == "no":
            return "\0", ""  # a break within a word, closed up below
        if not len(element) and not element.text:
            return " ", ""
        if parent in mixed or (is_tei and in_choice):
            return (" ", " ") if is_tei and name in _TEI_PARTING else INLINE
        return (" ", " ") if name in ("w", "pc") else BLOCK

    text = normalise_spaces(re.sub(r"-?\s*\0\s*", "", flatten(root, rule)))
    reason = f"The entities {listed(sorted(unknown_entities))} refer to other files or entities, and were left out."
    return Extracted(text, warnings=[(reason, "Expand them in an XML editor.")] if unknown_entities else [])
