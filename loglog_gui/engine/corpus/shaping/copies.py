"""Near copies and quotations, by bottom-k sketches of each text's runs of four words (Broder 1997).

Only texts that share a sketched run are compared, and each with two others for that run, so the time is near linear.
It reads the bytes itself, so that no text setting changes which documents belong together.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array, Bools, Ints
from ...base.progress import Progress
from ...runtime import corpus_cache
from ...runtime.compiled import kernel, kernel_helper
from ..documents import Documents

REVISION = 1  # part of the cache's key: raise it when the same texts would give other copies
SKETCH = 24  # hashes of a text
EMPTY = 2**32 - 1
CELL = 2**31 - 1  # the part of an entry that says whose hash it is
BLOCK = 1 << 22  # bytes read at once
LEAST_SHARED = 8  # runs; shorter texts are often alike by chance, and must have the very same words
SAME = 0.7  # of the runs of two texts together
CONTAINED, LEAST_RATIO = 0.9, 0.6  # of the shorter's runs, if it is only cut off; and its length beside the other's
QUOTED, LEAST_QUOTED = 0.2, 12  # of the shorter text's runs, and in runs
MOST_QUOTING = 20  # texts; a run that more have is a formula or a footer
TEMPLATE = 0.1  # of the corpus; so many texts alike are a form that was filled in

_AT, _RT, _HTTP, _HTTPS = 64, 0x7274, 0x68747470, 0x6874747073


class Copies(NamedTuple):
    """For each document, the first of its set."""

    near: Ints  # much the same text
    related: Ints  # that, or one quotes the other, or they share a group


@kernel_helper
def _keep(sketch: Array, run: int) -> None:
    run = (run ^ (run >> 29)) * 0x3F58476D1CE4E5B9
    run = ((run ^ (run >> 32)) * 0x14D049BB133111EB >> 24) & EMPTY
    if run < sketch[-1]:
        place = 0
        while sketch[place] < run:
            place += 1
        if sketch[place] != run:
            for at in range(len(sketch) - 1, place, -1):
                sketch[at] = sketch[at - 1]
            sketch[place] = run


@kernel
def _sketch(data: Array, spans: Ints, sketches: Array, lengths: Ints) -> None:
    """Without case, punctuation, handles, links and “RT”. A Chinese or Japanese character is a word."""
    for row in range(len(spans)):
        at, end = spans[row, 0], spans[row, 0] + spans[row, 1]
        word = first = second = third = words = 0
        is_handle = False
        while at <= end:
            byte = int(data[at]) if at < end else 32
            at += 1
            if 97 <= (byte | 32) <= 122 or 48 <= byte <= 57 or (is_handle and byte == 95):
                word = word * 256 + (word >> 51) + (byte | 32)
                continue
            if byte in (0xC2, 0xE2):  # signs, quotes and spaces
                at += 1 + int(byte == 0xE2)
            elif 0xE3 <= byte <= 0xE9 and at + 1 < end:
                word = (word * 256 + byte) * 65536 + 256 * int(data[at]) + int(data[at + 1])
                at += 2
            elif byte >= 0x80:
                word = word * 256 + (word >> 51) + byte
                continue
            if byte == 58 and word in (_HTTP, _HTTPS):
                while at < end and data[at] > 32:
                    at += 1
            elif word and not is_handle and word != _RT:
                words += 1
                if words >= 4:
                    _keep(sketches[row], ((first * 1000003 + second) * 1000033 + third) * 1000037 + word)
                first, second, third = second, third, word
            word, is_handle = 0, byte == _AT
        if 0 < words < 4:
            _keep(sketches[row], (first * 1000003 + second) * 1000033 + third)
        lengths[row] = max(words - 3, 1)


@kernel_helper
def _root(parents: Ints, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@kernel_helper
def _join(parents: Ints, sizes: Ints, one: int, other: int, most: int) -> None:
    one, other = _root(parents, one), _root(parents, other)
    if one != other and sizes[one] + sizes[other] <= most:
        parents[max(one, other)] = min(one, other)
        sizes[min(one, other)] = sizes[one] + sizes[other]


@kernel_helper
def _likeness(ours: Array, theirs: Array, is_common: Bools, shorter: int, longer: int) -> int:
    """2 for near copies, 1 for a quotation. Only hashes that both sketches could hold are counted."""
    limit = min(ours[-1], theirs[-1], EMPTY - 1)
    i = j = 0
    for place in range(SKETCH):
        i, j = i + (ours[place] <= limit), j + (theirs[place] <= limit)
    fewer, both = min(i, j), i + j
    shared = rare = 0
    while i and j:
        is_same, is_ours = ours[i - 1] == theirs[j - 1], ours[i - 1] >= theirs[j - 1]
        shared += is_same
        rare += is_same and not is_common[i - 1]
        i, j = i - is_ours, j - (is_same or not is_ours)
    is_cut_off = shared >= CONTAINED * fewer and shorter >= LEAST_RATIO * longer
    if 2 * shared == both or (shared >= LEAST_SHARED and (is_cut_off or shared >= SAME * (both - shared))):
        return 2
    return int(rare >= max(QUOTED * fewer, 3) and rare * shorter >= LEAST_QUOTED * fewer)


@kernel
def _entries(sketches: Array, is_first: Bools, entries: Ints) -> None:
    """Each hash above its cell's number, so that sorting brings the same runs together."""
    filled = 0
    for row in range(len(sketches)):
        for place in range(SKETCH if is_first[row] else 0):
            if sketches[row, place] != EMPTY:
                entries[filled] = (int(sketches[row, place]) << 31) + row * SKETCH + place
                filled += 1


@kernel
def _mark_common(entries: Ints, most: int, is_common: Bools) -> None:
    """The cells whose run more than `most` texts have."""
    marked = 0
    for at in range(most, len(entries)):
        if entries[at] >> 31 == entries[at - most] >> 31:
            for each in range(max(marked, at - most), at + 1):
                is_common[entries[each] & CELL] = True
            marked = at + 1


@kernel
def _link(entries: Ints, sketches: Array, lengths: Ints, is_common: Bools, sets: Ints, most_quoting: int) -> None:
    """`sets` has the parents and sizes of two union-find forests."""
    near, related, near_sizes, sizes = sets[0], sets[1], sets[2], sets[3]
    first = 0
    for at in range(1, len(entries)):
        if entries[at] >> 31 != entries[first] >> 31:
            first = at
            continue
        row = (entries[at] & CELL) // SKETCH
        for earlier in range(first, at, max(at - 1 - first, 1)):
            other = (entries[earlier] & CELL) // SKETCH
            if _root(near, row) != _root(near, other):
                shorter, longer = min(lengths[row], lengths[other]), max(lengths[row], lengths[other])
                likeness = _likeness(sketches[row], sketches[other], is_common[row], shorter, longer)
                if likeness == 2:
                    _join(near, near_sizes, row, other, len(near))
                elif likeness:  # a chain of quotations could otherwise join everything
                    _join(related, sizes, row, other, 2 * most_quoting + 6)
    for row in range(len(near)):
        near[row] = _root(near, row)
    most = max(int(TEMPLATE * len(near)), 2 * MOST_QUOTING)
    for row in range(len(near)):
        if near_sizes[near[row]] > most:
            near[row] = row
        _join(related, sizes, row, near[row], most)  # or one “thanks” in each would make all the groups one
    for row in range(len(near)):
        related[row] = _root(related, row)


class Sketches(NamedTuple):
    hashes: Array
    lengths: Ints  # in runs
    entries: Ints  # sorted


def sketch(documents: Documents, originals: Ints, progress: Progress) -> Sketches:
    """`originals` has the first document with the very same text."""
    starts, sizes = documents.locators.T
    sketches = np.full((len(documents), SKETCH), EMPTY, np.uint32)
    lengths = np.zeros(len(documents), np.int64)
    blocks = np.flatnonzero(np.diff(starts // BLOCK, prepend=-1, append=-1)).tolist()

    def sketch_block(block: tuple[int, int]) -> None:
        first, end = block
        progress.report(first / len(documents), "Looking for copies")
        low, high = int(starts[first:end].min()), int((starts + sizes)[first:end].max())
        data = np.frombuffer(documents.store.read_bytes(low, high - low), np.uint8)
        _sketch(data, documents.locators[first:end] - np.array([low, 0]), sketches[first:end], lengths[first:end])

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(sketch_block, pairwise(blocks)))
    is_first = originals == np.arange(len(originals))
    entries = np.empty(int((np.count_nonzero(sketches != EMPTY, axis=1) * is_first).sum()), np.int64)
    _entries(sketches, is_first, entries)
    entries.sort()
    return Sketches(sketches, lengths, entries)


def find_copies(sketched: Sketches, originals: Ints, groups: Ints) -> Copies:
    """`groups` has the first document of each one's group."""
    sketches, lengths, entries = sketched
    most_quoting = int(np.clip(len(groups) // 100, 2, MOST_QUOTING))
    is_common = np.zeros(sketches.shape, bool)
    _mark_common(entries, most_quoting, is_common.ravel())
    sets = np.ones((4, len(groups)), np.int64)
    sets[0], sets[1], sets[3] = np.arange(len(groups)), groups, np.bincount(groups, minlength=len(groups))
    _link(entries, sketches, lengths, is_common, sets, most_quoting)
    return Copies(sets[0][originals], sets[1][originals])


def copies_of(documents: Documents, originals: Ints, groups: Callable[[], Ints], progress: Progress) -> Copies:
    """`groups` is called once."""
    if not corpus_cache.is_large(documents.text_bytes):
        with ThreadPoolExecutor(1) as beside:  # its kernels leave the interpreter free
            sketches = beside.submit(sketch, documents, originals, progress)
            found = groups()
        return find_copies(sketches.result(), originals, found)
    found = groups()
    return corpus_cache.cached(
        ("copies", REVISION, documents.digest, corpus_cache.digest_of(found)),
        lambda: find_copies(sketch(documents, originals, progress), originals, found),
        lambda entry: Copies(**entry.fields("copies")),
        lambda entry, copies: entry.put_fields("copies", copies._asdict()),
        lambda copies: 2 * copies.near.nbytes,
        progress,
    )
