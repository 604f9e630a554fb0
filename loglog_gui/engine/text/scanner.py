"""The default tokeniser: a table-driven scan over UTF-8 that equals `PATTERN`.

The pattern is the definition, and the table is derived from its character classes. Running the
pattern itself makes a Python string per token, which is most of a scikit-learn script's time.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from ..base.arrays import Array, Ints, starts_of
from ..runtime.compiled import kernel, kernel_helper, overlapped
from ..runtime.simd import prefetch
from .sentences import find_stops

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]&&[\p{L}\p{Nl}]]"
_LETTER = rf"[[\p{{L}}\p{{Nd}}]--{_UNSPACED}]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}]*"
PATTERN = rf"(?V1){_UNSPACED}\p{{M}}*|{_RUN}(?:['’]{_RUN})*"
# From version 3 on, an address is one token, and a point or a comma between digits parts nothing.
_JOINT = "(?:['’]|(?<=[0-9])[.,](?=[0-9]))"
_REST = "[!#-;=?-~]*[A-Za-z0-9/]"
_ADDRESS = (
    rf"www\.(?=[A-Za-z0-9]){_REST}|(?![a-z]{{2,3}}/)[A-Za-z0-9][A-Za-z0-9._+\-]{{0,63}}+"
    rf"(?:@[A-Za-z0-9\-]++(?:\.[A-Za-z0-9\-]++)++|(?=://|(?<=\.[a-z]{{2,3}})/){_REST})"
)
JOINERS = "\u200c\u200d"  # from version 2 on, they stand wherever the pattern allows a mark
OPEN, CLOSE = "\ufdd0", "\ufdd1"  # non-characters, which `preprocessing` puts round what is to be one token

FORMS_AT_ONCE = 50_000  # the window waits while they are decoded
KEY_BYTES = 7
KEYS_AT_ONCE = 64  # their slots are on the way from memory while the others are worked out

OTHER, LETTER, MARK, APOSTROPHE, UNSPACED, OPENING, CLOSING = range(7)


def pattern_for(joiners: bool, brackets: bool, whole: bool) -> str:
    """What a `Scanner` with these arguments finds."""
    pattern = PATTERN.replace(r"\p{M}", rf"[\p{{M}}{JOINERS}]") if joiners else PATTERN
    pattern = pattern.replace("['’]", _JOINT).replace("(?V1)", f"(?V1){_ADDRESS}|") if whole else pattern
    return pattern.replace("(?V1)", f"(?V1)(?<={OPEN})[^{CLOSE}]+|") if brackets else pattern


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


@kernel_helper
def _is_alphanumeric(byte: int) -> bool:
    return bool(97 <= (byte | 32) <= 122 or 48 <= byte <= 57)


@kernel_helper
def _link_end(data: Array, at: int, end: int) -> int:
    last = at
    while at < end and 33 <= data[at] <= 126 and data[at] not in (34, 60, 62):
        at += 1
        if _is_alphanumeric(data[at - 1]) or data[at - 1] == 47:
            last = at
    return last


@kernel_helper
def _host_end(data: Array, at: int, end: int) -> int:
    """0 unless it has two parts."""
    last = parts = 0
    goes_on = True
    while goes_on:
        start = at
        while at < end and (_is_alphanumeric(data[at]) or data[at] == 45):
            at += 1
        if at > start:
            last, parts = at, parts + 1
        goes_on = start < at < end and data[at] == 46
        at += 1
    return last if parts > 1 else 0


@kernel_helper
def _address_end(data: Array, start: int, end: int) -> int:
    """0 if none begins at `start`."""
    if not _is_alphanumeric(data[start]):
        return 0
    is_www = start + 4 < end and data[start] == data[start + 1] == data[start + 2] == 119 and data[start + 3] == 46
    if is_www and _is_alphanumeric(data[start + 4]):
        return _link_end(data, start, end)
    at = start + 1
    small = 0  # letters since the last point, if there is nothing else
    while at < min(end, start + 64) and (_is_alphanumeric(data[at]) or data[at] in (43, 45, 46, 95)):
        small = 1 if data[at] == 46 else small + 1 if small and data[at] >= 97 else 0
        at += 1
    if at == end:
        return 0
    if data[at] == 64:
        return _host_end(data, at + 1, end)
    has_scheme = at + 2 < end and data[at] == 58 and data[at + 1] == data[at + 2] == 47
    return _link_end(data, at, end) if has_scheme or (data[at] == 47 and 3 <= small <= 4) else 0


@kernel_helper
def _parts_digits(data: Array, at: int, end: int) -> bool:
    return bool(data[at] in (44, 46) and at + 1 < end and 48 <= data[at - 1] <= 57 and 48 <= data[at + 1] <= 57)


@kernel
def _find_tokens(data: Array, bounds: Array, kinds: Array, whole: bool, spans: Array, lengths: Array) -> int:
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
                    is_joined = whole and _parts_digits(data, at, end)
                    if not is_joined:
                        break
                at = after
            if whole and at < end and data[at] > 32:
                at = max(at, _address_end(data, start, end))
            spans[found, 0] = start
            spans[found, 1] = at
            found += 1
        lengths[document] = found - before
    return found


@kernel_helper
def _key(data: Array, start: int, end: int) -> int:
    """A short form's own bytes. For a longer one, a negative hash of them (FNV-1a)."""
    key = 0
    if end - start <= KEY_BYTES:
        for at in range(start, end):
            key = key << 8 | data[at]
        return key
    for at in range(start, end):
        key = (key ^ data[at]) * 0x100000001B3
    return key | -(1 << 63)


@kernel_helper
def _is_stored_at(pool: Array, stored: int, data: Array, start: int, end: int) -> bool:
    for offset in range(end - start):
        if pool[stored + offset] != data[start + offset]:
            return False
    return bool(pool[stored + end - start] == ord("\n"))


@kernel_helper
def _slot(key: int, mask: int) -> int:
    return (key * 0x1E3779B97F4A7C15 >> 32) & mask


@kernel
def _number_tokens(
    data: Array, spans: Array, ids: Array, slots: Array, pool: Array, pool_starts: Array, known: int
) -> tuple[int, int]:
    """Look each span up in an open-addressed table, adding new forms to `pool`.

    Stops early when the table is half full. Returns the spans done and the forms known.
    """
    mask = len(slots) - 1
    keys = np.empty(KEYS_AT_ONCE, np.int64)
    for first in range(0, len(spans), KEYS_AT_ONCE):
        tokens = range(first, min(first + KEYS_AT_ONCE, len(spans)))
        for token in tokens:
            keys[token - first] = _key(data, spans[token, 0], spans[token, 1])
            prefetch(slots, 2 * _slot(keys[token - first], mask))
        for token in tokens:
            start, end = spans[token, 0], spans[token, 1]
            key = keys[token - first]
            slot = _slot(key, mask)
            while slots[slot, 0] and not (
                slots[slot, 0] == key
                and (key > 0 or _is_stored_at(pool, pool_starts[slots[slot, 1]], data, start, end))
            ):
                slot = (slot + 1) & mask
            if not slots[slot, 0]:
                if 2 * known >= mask:
                    return token, known
                stored = pool_starts[known]
                for offset in range(end - start):
                    pool[stored + offset] = data[start + offset]
                pool[stored + end - start] = ord("\n")
                pool_starts[known + 1] = stored + end - start + 1
                slots[slot, 0] = key
                slots[slot, 1] = known
                known += 1
            ids[token] = slots[slot, 1]
    return len(spans), known


def _scan(encoded: Sequence[bytes], kinds: Array, whole: bool) -> tuple[Array, Ints, Ints]:
    """The texts end to end, each token's span of bytes, and each text's number of tokens."""
    data = np.frombuffer(bytearray().join(encoded), np.uint8)
    bounds = starts_of(np.array([len(text) for text in encoded], np.int64))
    spans = np.empty((len(data) // 2 + len(encoded), 2), np.int64)
    lengths = np.empty(len(encoded), np.int64)
    return data, spans[: _find_tokens(data, bounds, kinds, whole, spans, lengths)], lengths


class Scanner:
    """Numbers the surface forms of batch after batch of texts, in order of first occurrence."""

    def __init__(self, joiners: bool, brackets: bool, whole: bool) -> None:
        self._whole = whole
        self._kinds = _character_kinds(joiners, brackets)
        self._slots = np.zeros((1 << 10, 2), np.int64)  # a key and a form's number
        self._pool = np.empty(0, np.uint8)  # every form, each followed by a line feed
        self._pool_starts = np.zeros(len(self._slots), np.int64)
        self._known = 0

    def forms(self) -> list[str]:
        cuts = self._pool_starts[[*range(0, self._known, FORMS_AT_ONCE), self._known]].tolist()
        forms = []
        for start, end in pairwise(cuts):
            forms += self._pool[start : end - 1].tobytes().decode().split("\n")
        return forms

    def spans(self, text: str) -> Ints:
        """Where each token starts and ends, in characters."""
        data, spans, _ = self._found([text])
        # UTF-8 spells every byte but a character's first as 10xxxxxx.
        return spans - np.searchsorted(np.flatnonzero(data >> 6 == 0b10), spans)

    def scan(self, texts: Sequence[str]) -> tuple[Ints, Ints, Array]:
        """The form of every token, the number of tokens in each text, and the stop before every token."""
        return self._numbered(self._found(texts))

    def scan_each(self, batches: Iterable[Sequence[str]]) -> Iterator[tuple[Ints, Ints, Array]]:
        """While one batch is numbered, the next is cut into tokens and a third is made."""
        return overlapped(self._numbered, overlapped(self._found, batches))

    def _found(self, texts: Sequence[str]) -> tuple[Array, Ints, Ints]:
        return _scan([text.encode("utf-8", "replace") for text in texts], self._kinds, self._whole)

    def _numbered(self, batch: tuple[Array, Ints, Ints]) -> tuple[Ints, Ints, Array]:
        data, spans, lengths = batch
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
        stops = np.zeros(found, np.uint8)
        find_stops(data, spans, stops)
        return ids, lengths, stops

    def _number(self, data: Array, spans: Array, ids: Array) -> int:
        done, self._known = _number_tokens(data, spans, ids, self._slots, self._pool, self._pool_starts, self._known)
        return done

    def _enlarge_table(self) -> None:
        starts = self._pool_starts[: self._known + 1]
        self._slots = np.zeros((4 * len(self._slots), 2), np.int64)
        self._pool_starts = np.zeros(len(self._slots), np.int64)
        self._known = 0
        spans = np.column_stack([starts[:-1], starts[1:] - 1])
        self._number(self._pool, spans, np.empty(len(spans), np.int32))
