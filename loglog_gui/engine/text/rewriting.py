"""Changes made to a text before it is cut into tokens, and the way back to places in the text as written."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..base.arrays import Ints

Edit = tuple[int, int, str]  # a span and what replaces it
Step = Callable[[str], Iterable[Edit]]  # from left to right, without overlaps


def _applied(text: str, edits: Iterable[Edit]) -> str:
    pieces = []
    done = 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]]) if pieces else text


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
