"""HTML as a tree of elements, on Python's own tokeniser.

It is the tree that Beautiful Soup builds. That takes time with the square of the depth, and of the number of `<br>`.
"""

import html
from collections import Counter
from html.entities import html5
from html.parser import HTMLParser
from typing import NamedTuple

from ...base.damage import parsing
from .. import limits
from ..report import DAMAGED, Unreadable
from .html_tags import VOID_TAGS

_CHILDLESS = VOID_TAGS | {
    *("base", "basefont", "bgsound", "command", "frame", "image", "isindex", "keygen", "menuitem", "nextid"),
    *("spacer", "track", "wbr"),
}


class Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    children: list["Element | str"]


class _Builder(HTMLParser):
    def __init__(self) -> None:
        super().__init__(convert_charrefs=False)
        self.elements = [Element("", {}, [])]
        self._open = self.elements[:]
        self._n_open: Counter[str] = Counter()
        self._n_unfinished = 0

    def _add(self, tag: str, attrs: list[tuple[str, str | None]]) -> Element:
        element = Element(tag, {key: value or "" for key, value in attrs}, [])
        self._open[-1].children.append(element)
        self.elements.append(element)
        return element

    def _add_text(self, text: str) -> None:
        self._open[-1].children.append(text.replace("\r", " ").replace("\n", " "))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(tag, attrs)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = self._add(tag, attrs)
        if tag not in _CHILDLESS:
            self._open.append(element)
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
    with parsing(Unreadable(*DAMAGED)):
        builder.feed(markup)
        builder.close()
    return builder.elements
