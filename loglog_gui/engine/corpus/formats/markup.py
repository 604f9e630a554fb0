"""HTML and Markdown. Tags within a line join their text, and all others part it.

No parser here follows a reference to another file or to the network.
"""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from html.entities import html5
from html.parser import HTMLParser
from typing import NamedTuple

from ...base.errors import Unreadable
from .. import limits
from ..report import parsing_file
from .html_tags import HIDING_STYLE, INLINE_TAGS, UNSEEN_TAGS, VOID_TAGS, is_hidden
from .plain import HIDDEN_TEXT, Extracted, normalise_spaces, read_text

_FRONT_MATTER = re.compile(r"\A\s*--- *\n[\w-]+:.*\n(?>(?:[\w-]+:.*|[ \t#-].*|)\n)*?--- *(?:\n|\Z)")
_META = re.compile(rb"<\s*+meta[^<>]{1,1000}>?", re.IGNORECASE)
_NAME_SELECTOR = re.compile(r"[.#][\w-]+")
_SHOWING_STYLE = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
# Their end tags may be left out, and the parser then puts the next one inside.
_SELF_ENDING = {"p", "li", "dt", "dd", "tr", "td", "option"}
_CHILDLESS = VOID_TAGS | {
    *("base", "basefont", "bgsound", "command", "frame", "image", "isindex", "keygen", "menuitem", "nextid"),
    *("spacer", "track", "wbr"),
}


def _hiding_selectors(sheets: Iterable[str]) -> set[str]:
    """The classes and ids that a page's own styles hide, and that no other rule of theirs might show."""
    hiding = set()
    showing = set()
    for sheet in filter(HIDING_STYLE.search, (sheet.replace("{", "{ ") for sheet in sheets)):
        import tinycss2

        with parsing_file():
            rules = [
                (rule.type, tinycss2.serialize(rule.prelude), tinycss2.serialize(rule.content or []))
                for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)
                if rule.type != "error"
            ]
        for kind, selectors, content in rules:
            if _SHOWING_STYLE.search(content):
                showing |= set(_NAME_SELECTOR.findall(f"{selectors} {content}"))
            elif kind == "qualified-rule" and HIDING_STYLE.search(content):
                hiding |= set(filter(_NAME_SELECTOR.fullmatch, map(str.strip, selectors.split(","))))
    return hiding - showing


def _is_styled_away(element: Element, selectors: set[str]) -> bool:
    attributes = element.attributes
    if not selectors or element.name in ("html", "body") or _SHOWING_STYLE.search(attributes.get("style", "")):
        return False
    classes = attributes.get("class", "").split()
    return not selectors.isdisjoint([f"#{attributes.get('id', '')}", *(f".{name}" for name in classes)])


def html_text(markup: str) -> Extracted:
    elements = parse_html(markup)
    styles = (element for element in elements if element.name == "style")
    selectors = _hiding_selectors("".join(map(str, style.children)) for style in styles)
    stack: list[tuple[Element | str, bool]] = [(elements[0], True)]  # each with whether it lies in sight
    pieces = []
    has_hidden = False
    while stack:
        node, is_shown = stack.pop()
        if isinstance(node, str):
            if is_shown:
                pieces.append(node)
            elif node.strip():
                has_hidden = True
        elif node.name in UNSEEN_TAGS:
            continue
        elif is_shown and not (is_hidden(node.name, node.attributes) or _is_styled_away(node, selectors)):
            edge = "" if node.name in INLINE_TAGS else "\n"
            stack += [(each, True) for each in (edge, *reversed(node.children), edge)]
        else:
            sibling = node.name if is_shown and node.name in _SELF_ENDING else None
            stack += [(each, isinstance(each, Element) and each.name == sibling) for each in reversed(node.children)]
    return Extracted(normalise_spaces("".join(pieces)), warnings=[HIDDEN_TEXT] if has_hidden else [])


def rendered(decoded: Extracted) -> Extracted:
    page = html_text(decoded.text)
    return replace(decoded, text=page.text, warnings=decoded.warnings + page.warnings)


def declared_in(data: bytes) -> str:
    from bs4.dammit import EncodingDetector

    # Tag by tag, as far as the library would look: its own search takes cubic time where tags are not closed.
    find = EncodingDetector.find_declared_encoding
    in_tags = (find(tag[0], is_html=True) for tag in _META.finditer(data, 0, max(2048, len(data) // 20)))
    declared = find(data) or next(filter(None, in_tags), "")
    return "" if declared.startswith("utf-16") else declared  # or the declaration could not have been read


def read_html(data: bytes, encoding: str) -> Extracted:
    return rendered(read_text(data, encoding, declared_in(data)))


def read_markdown(data: bytes, encoding: str) -> Extracted:
    from markdown_it import MarkdownIt

    decoded = read_text(data, encoding)
    body = _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", decoded.text))
    parser = MarkdownIt().enable("table")
    with parsing_file():
        page = parser.render(body)
    return rendered(replace(decoded, text=page))


class Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    children: list[Element | str]


class _Builder(HTMLParser):
    """The tree that Beautiful Soup builds, in time with the square of the depth and of the number of `<br>`."""

    def __init__(self) -> None:
        super().__init__(convert_charrefs=False)
        self.elements = [Element("", {}, [])]
        self._open = self.elements[:]
        self._n_open: Counter[str] = Counter()
        self._n_unfinished = 0

    def _add_text(self, text: str) -> None:
        self._open[-1].children.append(text.replace("\r", " ").replace("\n", " "))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = Element(tag, {key: value or "" for key, value in attrs}, [])
        self._open[-1].children.append(element)
        self.elements.append(element)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_startendtag(tag, attrs)
        if tag not in _CHILDLESS:
            self._open.append(self.elements[-1])
            self._n_open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        closed = ""
        while self._n_open[tag] and closed != tag:
            closed = self._open.pop().name
            self._n_open[closed] -= 1

    def handle_data(self, data: str) -> None:
        # Before its fix for CVE-2025-6069, Python takes these for text, having searched all the rest for their end.
        if data.startswith("<") and data != "<" and not self.cdata_elem:
            self._n_unfinished += 1
            if self._n_unfinished > limits.UNFINISHED_TAGS:
                reason = f"It is past the limit of {limits.UNFINISHED_TAGS} tags or comments that never end."
                raise Unreadable(reason, "Open it in a browser and save it again, or save it as text.")
        self._add_text(data)

    def handle_entityref(self, name: str) -> None:
        self._add_text(html5.get(f"{name};", f"&{name}"))

    def handle_charref(self, name: str) -> None:
        # `unescape` drops control characters, which may be all that parts two words.
        self._add_text(html.unescape(f"&#{name};") or chr(int(name[1:], 16) if name[0] in "xX" else int(name)))


def parse_html(markup: str) -> list[Element]:
    """Every element, the root first."""
    builder = _Builder()
    with parsing_file():
        builder.feed(markup)
        builder.close()
    return builder.elements
