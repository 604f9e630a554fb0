"""HTML and Markdown. Tags within a line join their text, and all others part it.

No parser here follows a reference to another file or to the network.
"""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...base.damage import parsing
from ..report import DAMAGED, Unreadable
from .html_tags import HIDING_STYLE, INLINE_TAGS, UNSEEN_TAGS, is_hidden
from .plain import HIDDEN_TEXT, Extracted, normalise_spaces, read_text

_FRONT_MATTER = re.compile(r"\A\s*--- *\n[\w-]+:.*\n(?>(?:[\w-]+:.*|[ \t#-].*|)\n)*?--- *(?:\n|\Z)")
_NAME_SELECTOR = re.compile(r"[.#][\w-]+")
_SHOWING_STYLE = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
# Their end tags may be left out, and the parser then puts the next one inside.
_SELF_ENDING = {"p", "li", "dt", "dd", "tr", "td", "option"}


def _hiding_selectors(sheets: Iterable[str]) -> set[str]:
    """The classes and ids that a page's own styles hide, and that no other rule of theirs might show."""
    hiding = set()
    showing = set()
    for sheet in filter(HIDING_STYLE.search, (sheet.replace("{", "{ ") for sheet in sheets)):
        import tinycss2

        with parsing(Unreadable(*DAMAGED)):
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


def _is_styled_away(tag: Any, selectors: set[str]) -> bool:
    if not selectors or tag.name in ("html", "body") or _SHOWING_STYLE.search(tag.get("style", "")):
        return False
    return not selectors.isdisjoint([f"#{tag.get('id')}", *(f".{name}" for name in tag.get_attribute_list("class"))])


def html_text(markup: str) -> Extracted:
    import bs4

    with warnings.catch_warnings(), parsing(Unreadable(*DAMAGED)):
        warnings.simplefilter("ignore", bs4.UnusualUsageWarning)
        page = bs4.BeautifulSoup(markup, "html.parser")
    selectors = _hiding_selectors("".join(map(str, style.contents)) for style in page.find_all("style"))
    stack: list[Any] = [page]
    pieces = []
    has_hidden = False
    while stack:
        node = stack.pop()
        if type(node) is str:
            pieces.append(node)
        elif type(node) is bs4.element.NavigableString:
            pieces.append(node.replace("\r", " ").replace("\n", " "))
        elif isinstance(node, bs4.Tag) and node.name not in UNSEEN_TAGS:
            if is_hidden(node.name, node.attrs) or _is_styled_away(node, selectors):
                has_hidden = has_hidden or bool(node.get_text().strip())
                stack += reversed(node.find_all(node.name, recursive=False)) if node.name in _SELF_ENDING else []
            else:
                edge = "" if node.name in INLINE_TAGS else "\n"
                stack += [edge, *reversed(node.contents), edge]
    return Extracted(normalise_spaces("".join(pieces)), warnings=[HIDDEN_TEXT] if has_hidden else [])


def rendered(decoded: Extracted) -> Extracted:
    page = html_text(decoded.text)
    return replace(decoded, text=page.text, warnings=decoded.warnings + page.warnings)


def declared_in(data: bytes) -> str:
    from bs4.dammit import EncodingDetector

    declared = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    return "" if declared.startswith("utf-16") else declared  # or the declaration could not have been read


def read_html(data: bytes, encoding: str) -> Extracted:
    return rendered(read_text(data, encoding, declared_in(data)))


def read_markdown(data: bytes, encoding: str) -> Extracted:
    from markdown_it import MarkdownIt

    decoded = read_text(data, encoding)
    body = _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", decoded.text))
    parser = MarkdownIt().enable("table")
    with parsing(Unreadable(*DAMAGED)):
        page = parser.render(body)
    return rendered(replace(decoded, text=page))
