"""Changes made to a text before it is cut into tokens, and the way back to places in the text as written."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import regex

from ..base.arrays import Ints

Edit = tuple[int, int, str]  # a span and what replaces it
Step = Callable[[str], Iterable[Edit]]  # from left to right, without overlaps
# Soft hyphen, tatweel, word joiners, marks of direction and variation selectors.
_UNSEEN = (
    "\xad\u0640\u034f\u2060-\u2064\ufeff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufe00-\ufe0f\U000e0100-\U000e01ef"
)
# Ligatures, Kangxi radicals, Arabic and Hebrew letter shapes, full and half width, and bold or italic letters.
_SHAPED = "\u0132\u0133\u2f00-\u2fd5\ufb00-\ufdcf\ufdf0-\ufdfc\ufe70-\ufefc\uff01-\uffee\U0001d400-\U0001d7ff"
# Each starts with one class, which lets the search skip ahead; then a line end, or a kana's voicing mark.
_TYPESET = re.compile(f"[{_UNSEEN}{_SHAPED}](?:(?<=\xad)[ \t]*\n[ \t]*|(?<=[\uff66-\uff9d])[\uff9e\uff9f])?")
_IS_UNSEEN = re.compile(f"[{_UNSEEN}]")


def _applied(text: str, edits: Iterable[Edit]) -> str:
    pieces = []
    done = 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]]) if pieces else text


def as_spaces(pattern: re.Pattern[str] | regex.Pattern[str], text: str) -> Iterator[Edit]:
    return ((*match.span(), " ") for match in pattern.finditer(text))


def rewrite(text: str, steps: Sequence[Step]) -> str:
    for step in steps:
        text = _applied(text, step(text))
    return text


def _before(spans: Ints, edits: Sequence[Edit]) -> Ints:
    """A span that starts or ends inside a replacement takes in all that was replaced."""
    old_starts, old_ends, sizes = np.array([(0, 0, 0), *((start, end, len(new)) for start, end, new in edits)]).T
    new_ends = old_ends + np.cumsum(sizes - (old_ends - old_starts))
    new_starts = new_ends - sizes
    starts, ends = spans.T
    first = np.searchsorted(new_starts, starts, "right") - 1
    last = np.searchsorted(new_starts, ends, "left") - 1
    return np.column_stack(
        [
            np.where(starts < new_ends[first], old_starts[first], starts - new_ends[first] + old_ends[first]),
            np.maximum(ends - new_ends[last], 0) + old_ends[last],
        ]
    )


def spans_as_written(text: str, steps: Sequence[Step], find_spans: Callable[[str], Ints]) -> Ints:
    """What `find_spans` finds in the rewritten text, as places in `text`."""
    history = []
    for step in steps:
        if edits := list(step(text)):
            history.append(edits)
            text = _applied(text, edits)
    spans = find_spans(text)
    for edits in reversed(history):
        spans = _before(spans, edits)
    return spans


@lru_cache(4096)
def _plain(typeset: str) -> str:
    return "" if _IS_UNSEEN.match(typeset) else _IS_UNSEEN.sub("", unicodedata.normalize("NFKC", typeset))


def typesetting(text: str) -> Iterator[Edit]:
    """Characters that belong to the typesetting and not to the word. Formats differ in these, and counts must not."""
    if not text.isascii():
        for match in _TYPESET.finditer(text):
            yield *match.span(), _plain(match[0])
