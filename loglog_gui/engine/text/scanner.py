"""The default tokeniser: a table-driven scan over UTF-8 that equals `PATTERN`.

The pattern is the definition, and the table is derived from its character classes. Running the
pattern itself makes a Python string per token, which is most of a scikit-learn script's time.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import regex

from ..base.arrays import Array, Ints, starts_of
from ..base.compiled import kernel, kernel_helper

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]&&[\p{L}\p{Nl}]]"
_LETTER = rf"[[\p{{L}}\p{{Nd}}]--{_UNSPACED}]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}]*"
PATTERN = rf"(?V1){_UNSPACED}\p{{M}}*|{_RUN}(?:['’]{_RUN})*"
JOINERS = "\u200c\u200d"  # from version 2 on, they stand wherever the pattern allows a mark
OPEN, CLOSE = "\ufdd0", "\ufdd1"  # non-characters, which `preparing` puts round what is to be one token

OTHER, LETTER, MARK, APOSTROPHE, UNSPACED, OPENING, CLOSING = range(7)


@cache
def _character_kinds(joiners: bool, brackets: bool) -> Array:
    kinds = _kinds_in_pattern().copy()
    if joiners:
        kinds[list(map(ord, JOINERS))] = MARK
    if brackets:
        kinds[[ord(OPEN), ord(CLOSE)]] = OPENING, CLOSING
    return kinds


@cache
def _kinds_in_pattern() -> Array:
    characters = np.arange(0x110000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.full(len(characters), OTHER, np.uint8)
    for kind, members in ((LETTER, _LETTER), (MARK, r"\p{M}"), (APOSTROPHE, "['’]"), (UNSPACED, _UNSPACED)):
        # Planes 4 to 13, 15 and 16 hold no letters or marks.
        for first, end in ((0, 0x40000), (0xE0000, 0xF0000)):
            for run in regex.finditer(f"(?V1){members}+", characters, pos=first, endpos=end, concurrent=True):
                kinds[run.start() : run.end()] = kind
    return kinds


@kernel_helper
def _character(data: Array, at: int, kinds: Array) -> tuple[int, int]:
    """The kind of the character at `at`, and where the next one starts."""
    code = np.int64(data[at])
    if code < 0x80:
        return kinds[code], at + 1
    size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> size
    for follower in range(at + 1, at + size):
        code = (code << 6) | (data[follower] & 0x3F)
    return kinds[code], at + size


@kernel
def _find_tokens(data: Array, bounds: Array, kinds: Array, spans: Array, lengths: Array) -> int:
    found = 0
    for document in range(len(lengths)):
        at = bounds[document]
        end = bounds[document + 1]
        before = found
        while at < end:
            start = at
            first, at = _character(data, at, kinds)
            if first != LETTER and first != UNSPACED:
                if first == OPENING:
                    spans[found, 0] = at
                    while at < end and first != CLOSING:
                        spans[found, 1] = at
                        first, at = _character(data, at, kinds)
                    found += 1
                continue
            while at < end:
                kind, after = _character(data, at, kinds)
                if kind == APOSTROPHE and first == LETTER and after < end:
                    kind, after = _character(data, after, kinds)
                    if kind != LETTER:
                        break
                elif not (kind == MARK or (kind == LETTER and first == LETTER)):
                    break
                at = after
            spans[found, 0] = start
            spans[found, 1] = at
            found += 1
        lengths[document] = found - before
    return found


@kernel
def _number_tokens(
    data: Array, spans: Array, ids: Array, slots: Array, pool: Array, pool_starts: Array, known: int
) -> tuple[int, int]:
    """Look each span up in an open-addressed table, adding new forms to `pool`.

    Stops early when the table is half full. Returns the spans done and the forms known.
    """
    mask = len(slots) - 1
    for token in range(len(spans)):
        start, size = spans[token, 0], spans[token, 1] - spans[token, 0]
        code = 2166136261  # FNV-1a
        for offset in range(size):
            code = ((code ^ data[start + offset]) * 16777619) & 0xFFFFFFFF
        slot = (code ^ (code >> 15)) & mask
        while slots[slot] >= 0:
            stored = pool_starts[slots[slot]]
            same = 0
            if pool_starts[slots[slot] + 1] - stored - 1 == size:
                while same < size and pool[stored + same] == data[start + same]:
                    same += 1
                if same == size:
                    break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            if 2 * known >= mask:
                return token, known
            stored = pool_starts[known]
            for offset in range(size):
                pool[stored + offset] = data[start + offset]
            pool[stored + size] = ord("\n")
            pool_starts[known + 1] = stored + size + 1
            slots[slot] = known
            known += 1
        ids[token] = slots[slot]
    return len(spans), known


def _scan(encoded: Sequence[bytes], kinds: Array) -> tuple[Array, Ints, Ints]:
    """The texts end to end, each token's span of bytes, and each text's number of tokens."""
    data = np.frombuffer(bytearray().join(encoded), np.uint8)
    bounds = starts_of(np.array([len(text) for text in encoded], np.int64))
    spans = np.empty((len(data) // 2 + len(encoded), 2), np.int64)
    lengths = np.empty(len(encoded), np.int64)
    return data, spans[: _find_tokens(data, bounds, kinds, spans, lengths)], lengths


class Scanner:
    """Numbers the surface forms of batch after batch of texts, in order of first occurrence."""

    def __init__(self, joiners: bool, brackets: bool) -> None:
        self._kinds = _character_kinds(joiners, brackets)
        self._slots = np.full(1 << 10, -1, np.int32)
        self._pool = np.empty(0, np.uint8)  # every form, each followed by a line feed
        self._pool_starts = np.zeros(len(self._slots), np.int64)
        self._known = 0

    def forms(self) -> list[str]:
        return self._pool[: self._pool_starts[self._known]].tobytes().decode().split("\n")[:-1]

    def spans(self, text: str) -> Ints:
        """Where each token starts and ends, in characters."""
        data, spans, _ = _scan([text.encode("utf-8", "replace")], self._kinds)
        # UTF-8 spells every byte but a character's first as 10xxxxxx.
        return spans - np.searchsorted(np.flatnonzero(data >> 6 == 0b10), spans)

    def scan(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The form of every token, and the number of tokens in each text."""
        data, spans, lengths = _scan([text.encode("utf-8", "replace") for text in texts], self._kinds)
        found = len(spans)
        used = self._pool_starts[self._known]
        if used + len(data) + found > len(self._pool):
            self._pool = np.concatenate([self._pool[:used], np.empty(used + 2 * len(data), np.uint8)])
        ids = np.empty(found, np.int32)
        done = 0
        while done < found:
            done += self._number(data, spans[done:], ids[done:])
            if done < found:
                self._enlarge_table()
        return ids, lengths

    def _number(self, data: Array, spans: Array, ids: Array) -> int:
        done, self._known = _number_tokens(data, spans, ids, self._slots, self._pool, self._pool_starts, self._known)
        return done

    def _enlarge_table(self) -> None:
        starts = self._pool_starts[: self._known + 1]
        self._slots = np.full(4 * len(self._slots), -1, np.int32)
        self._pool_starts = np.zeros(len(self._slots), np.int64)
        self._known = 0
        spans = np.column_stack([starts[:-1], starts[1:] - 1])
        self._number(self._pool, spans, np.empty(len(spans), np.int32))
