"""Alphabetical order for a great many words. Python's sort and a dictionary take twice as long, and freeze the window.

UTF-8 sorts as its characters do. So words are sorted as numbers, by their first eight bytes, and those that tie by the
next eight.
"""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Array, Ints

WORDS_AT_ONCE = 50_000
_KEEP_FIRST = np.array([2**64 - 2 ** (64 - 8 * size) for size in range(9)], np.uint64)  # so many of eight bytes


def _end_to_end(words: Sequence[str]) -> Array:
    """Each is followed by a null, and the last by enough to read eight bytes from anywhere."""
    pieces = ("\0".join(words[first : first + WORDS_AT_ONCE]) for first in range(0, len(words), WORDS_AT_ONCE))
    return np.frombuffer(
        b"\0".join([*(piece.encode("utf-8", "surrogatepass") for piece in pieces), bytes(8)]), np.uint8
    )


def alphabetical(words: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct words in order, and each word's place among them. None may hold a null."""
    data = _end_to_end(words)
    ends = np.flatnonzero(data == 0)[: len(words)]
    starts = np.append(0, ends + 1)[:-1]
    eight_bytes: Array = np.ndarray(len(data) - 7, ">u8", data, strides=1)
    order = np.arange(len(words))
    is_new = np.zeros(len(words), bool)  # by place in `order`: it differs from the word before
    tied = order.copy()  # the places that are not settled yet
    depth = 0
    while len(tied):
        at = starts[order[tied]] + depth
        left = ends[order[tied]] - at
        keys = eight_bytes[at] & _KEEP_FIRST[np.minimum(left, 8)]
        by_key = np.lexsort((keys, np.cumsum(is_new[tied]))) if depth else np.argsort(keys)
        order[tied] = order[tied[by_key]]
        is_new[tied] |= np.append(True, np.diff(keys[by_key]) != 0)
        is_alone = is_new[tied] & np.append(is_new[tied[1:]], True)
        tied = tied[~is_alone & (left[by_key] >= 8)]
        depth += 8
    places = np.empty(len(words), np.int32)
    places[order] = np.cumsum(is_new) - 1
    return [words[word] for word in order[is_new].tolist()], places
