"""What HTML's elements do to the text in them, for files and for HTML inside a cell alike."""

import re
from collections.abc import Mapping

INLINE_TAGS = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins"),
    *("kbd", "mark", "nobr", "q", "rb", "ruby", "s", "samp", "small", "span", "strike", "strong", "sub", "time"),
    *("tt", "u", "var", "wbr"),
}
UNSEEN_TAGS = {"script", "style", "template", "noscript", "title", "xml", "rt", "rtc", "rp"}
VOID_TAGS = {"br", "hr", "img", "input", "meta", "link", "col", "source", "embed", "param", "area"}
BLOCK_TAGS = VOID_TAGS | {
    *("html", "head", "body", "p", "div", "blockquote", "pre", "center", "section", "article", "aside", "main", "nav"),
    *("header", "footer", "figure", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt"),
    *("dd", "table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption", "colgroup", "sup", "iframe", "video"),
    *("audio", "picture", "object", "form", "button", "label", "select", "option", "details", "summary"),
}
HIDING_STYLE = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)


def is_hidden(name: str, attributes: Mapping[str, object]) -> bool:
    if name in ("html", "body"):  # a page hides itself only until its scripts have run
        return False
    is_collapsed = attributes.get("hidden") == "until-found"
    is_marked = "hidden" in attributes and not is_collapsed
    return name in UNSEEN_TAGS or is_marked or bool(HIDING_STYLE.search(str(attributes.get("style", ""))))
