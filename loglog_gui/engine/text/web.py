"""What text from the web brings along: HTML, addresses, hashtags, mentions and emoji.

HTML is found by patterns and not by a parser, since each token must still point at its place in the text.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from ..corpus.formats.html_tags import BLOCK_TAGS, INLINE_TAGS, UNSEEN_TAGS, VOID_TAGS, is_hidden
from .rewriting import Edit, as_spaces

_NAMES = "|".join(sorted(INLINE_TAGS | BLOCK_TAGS | UNSEEN_TAGS))
# Only HTML's own names and well-formed attributes, so that <ann@example.org> and “a <b and c> d” stay.
_ATTRIBUTE = r"""\s+(?:[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)|hidden|nowrap|controls|async|defer|allow\w+)"""
TAG = re.compile(
    r"<(?=[/!]|\w++[\s/>:])"  # which spares trying every name on each address
    rf"(?:(/?)({_NAMES}|[ovw]:\w+)((?:{_ATTRIBUTE})*+)\s*(/?)>|!--(?:(?!<!--).)*?-->|!doctype[^<>]*>)",
    re.IGNORECASE | re.DOTALL,
)
_NAME_AND_VALUE = re.compile(r"""([\w:-]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S+))?""")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")

_BARE_SPACE = re.compile("&nbsp")
_REST = r"[!#-;=?-~]"  # ASCII, or an address would run on through a text without spaces
LINK = re.compile(
    rf"(?:(?:https?|ftp)://|\bwww\.){_REST}+|(?<![\w.@-])(?:[\w-]++\.)+(?:com|org|net|gov|edu|ly|co|be|gl)/{_REST}*",
    re.IGNORECASE | re.ASCII,
)
MAIL_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+", re.ASCII)
ADDRESS = re.compile(f"{LINK.pattern}|{MAIL_ADDRESS.pattern}", LINK.flags)

# For the regex package.
_PICTURE = r"[\p{Extended_Pictographic}--[©®™]]\p{Emoji_Modifier}?[\U000e0020-\U000e007f]*"
EMOJI = rf"\p{{Regional_Indicator}}{{2}}|{_PICTURE}(?:\u200d{_PICTURE})*"
HASHTAG_OR_MENTION = r"[#@](?<![\w&#@/].)[\d_]*+\p{L}\w*"


def entities(text: str) -> Iterator[Edit]:
    for match in _ENTITY.finditer(text) if "&" in text else ():
        if match[1].startswith("#") or f"{match[1]};" in html5:
            yield *match.span(), html.unescape(f"&{match[1]};")


def _hides(name: str, attributes: str) -> bool:
    values = {key.lower(): value.strip("\"'") for key, value in _NAME_AND_VALUE.findall(attributes)}
    return name not in VOID_TAGS and is_hidden(name, values)


def _closing_tags(found: list[re.Match[str]]) -> dict[int, int]:
    """From the place of each opening tag to that of the tag which closes it."""
    closing = {}
    open_tags: dict[str, list[int]] = {}
    for place, tag in enumerate(found):
        places = open_tags.setdefault((tag[2] or "").lower(), [])
        if not (tag[1] or tag[4]):
            places.append(place)
        elif tag[1] and places:
            closing[places.pop()] = place
    return closing


def tags(text: str) -> Iterator[Edit]:
    if "<" not in text or not (found := list(TAG.finditer(text))):
        return
    closing = _closing_tags(found)
    done = 0
    for place, tag in enumerate(found):
        if tag.start() >= done:
            name = (tag[2] or "").lower()
            done = found[closing[place]].end() if place in closing and _hides(name, tag[3]) else tag.end()
            yield tag.start(), done, " " if name in BLOCK_TAGS else ""


def addresses(text: str) -> Iterator[Edit]:
    if "/" in text or "@" in text or "www." in text.lower():
        yield from as_spaces(ADDRESS, text)


def bare_spaces(text: str) -> Iterator[Edit]:
    """Browsers take &nbsp without its semicolon too."""
    if "&" in text:
        yield from as_spaces(_BARE_SPACE, text)
