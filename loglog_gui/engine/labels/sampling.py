"""Which documents count as drawn at random.

The documents have one random order, made from their texts, and each draw takes the next. So within any set of
documents that was chosen without regard to that order, those up to the last draw are a simple random sample. A *frame*
is the set that could be drawn at some time. Documents that lie in the same frames are a stratum.
"""

import numpy as np

from ..base.arrays import Array, Bools, Ints
from ..corpus.shaping.targets import ShapedCorpus

DRAWS_PER_GAP = 20  # a label that was taken away, or a stray new row, counts as a skipped draw; more end the sample


def _scrambled(values: Array) -> Array:
    """SplitMix64's finaliser: every bit of the result depends on every bit given."""
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    scrambled: Array = values ^ (values >> 31)
    return scrambled


def _copy_numbers(originals: Ints) -> Ints:
    """0 for the first document with a text, 1 for its first copy, and so on."""
    order = np.argsort(originals, kind="stable")
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.arange(len(order)) - np.searchsorted(originals[order], originals[order])
    return numbers


def random_order(corpus: ShapedCorpus, seed: int) -> tuple[Ints, bytes]:
    """The training documents with any text; and their frame, which is four bytes of each one's place in the order."""
    targets = corpus.targets
    rows = targets.train_rows[~targets.is_blank[targets.train_rows]]
    texts = corpus.documents.digests[rows, :8].copy().view("<u8")[:, 0]
    salts = _copy_numbers(targets.originals[rows]).astype(np.uint64) + np.uint64(seed << 32)
    keys = _scrambled(texts ^ _scrambled(salts))
    order = np.argsort(keys, kind="stable")
    return rows[order], (keys[order] >> 32).astype("<u4").tobytes()


def in_frame(own: bytes, frame: bytes) -> Bools:
    """Whether each document of `own` is in the other too."""
    ours, theirs = np.frombuffer(own, "<u4"), np.frombuffer(frame, "<u4")
    return np.asarray(np.append(theirs, 0)[np.searchsorted(theirs, ours)] == ours)


def part_of_frame(own: bytes, frame: bytes) -> bytes:
    return np.frombuffer(own, "<u4")[in_frame(own, frame)].tobytes()


def crossed(parts: Ints, others: Array) -> Ints:
    """The finest partition of two."""
    return np.unique(parts * (int(others.max(initial=0)) + 1) + others, return_inverse=True)[1]


def reach(is_answered: Bools, is_draw: Bools) -> int:
    """How many documents of the order are in the sample. `is_draw` for those that the Random queue showed."""
    gaps = np.cumsum(~is_answered)
    is_end = is_answered & ((gaps == 0) | (is_draw & (DRAWS_PER_GAP * gaps <= np.arange(1, len(gaps) + 1))))
    if not is_end.any():
        return 0
    last = int(np.flatnonzero(is_end)[-1])
    return int(np.searchsorted(gaps, gaps[last], side="right"))


def strata_of(parts: Ints, is_drawn: Bools, is_apart: Bools) -> Ints:
    """Parts are one stratum if the draws have come equally far in each. `is_apart` for each part not drawn in order."""
    places = np.arange(len(parts))
    last, waiting = np.full(len(is_apart), -1), np.full(len(is_apart), len(parts))
    np.maximum.at(last, parts[is_drawn], places[is_drawn])
    np.minimum.at(waiting, parts[~is_drawn], places[~is_drawn])
    leaders: list[int] = []
    stratum = np.zeros(len(is_apart), np.int64)
    for part in np.argsort(-last, kind="stable").tolist():
        alike = (
            at for at, each in enumerate(leaders) if waiting[part] > last[each] and not is_apart[[part, each]].any()
        )
        stratum[part] = next(alike, len(leaders))
        if stratum[part] == len(leaders):
            leaders.append(part)
    return stratum[parts]


def read_in_order(is_unread: Bools) -> Bools:
    """Of draws × codes: the runs at either end, since one that was read again out of turn was picked for its codes."""
    result: Bools = (np.cumsum(is_unread, axis=0) == 0) | (np.cumsum(is_unread[::-1], axis=0)[::-1] == 0)
    return result
