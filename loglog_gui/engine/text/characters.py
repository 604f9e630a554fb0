"""Characters that belong to the typesetting and not to the word. Formats differ in these, and counts must not."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from .rewriting import Edit

# Soft hyphen, tatweel, word joiners, marks of direction and variation selectors.
_UNSEEN = (
    "\xad\u0640\u034f\u2060-\u2064\ufeff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufe00-\ufe0f\U000e0100-\U000e01ef"
)
# Ligatures, Kangxi radicals, Arabic and Hebrew letter shapes, full and half width, and bold or italic letters.
_SHAPED = "\u0132\u0133\u2f00-\u2fd5\ufb00-\ufdcf\ufdf0-\ufdfc\ufe70-\ufefc\uff01-\uffee\U0001d400-\U0001d7ff"
# Each starts with one class, which lets the search skip ahead; then a line end, or a kana's voicing mark.
_TYPESET = re.compile(f"[{_UNSEEN}{_SHAPED}](?:(?<=\xad)[ \t]*\n[ \t]*|(?<=[\uff66-\uff9d])[\uff9e\uff9f])?")
_IS_UNSEEN = re.compile(f"[{_UNSEEN}]")


@lru_cache(4096)
def _plain(typeset: str) -> str:
    return "" if _IS_UNSEEN.match(typeset) else _IS_UNSEEN.sub("", unicodedata.normalize("NFKC", typeset))


def typesetting(text: str) -> Iterator[Edit]:
    if not text.isascii():
        for match in _TYPESET.finditer(text):
            yield *match.span(), _plain(match[0])
