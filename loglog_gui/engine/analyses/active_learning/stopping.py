"""The recall that a search can vouch for at any moment, and so when it may stop.

Suppose that there are H hits in all, of which K are among the U unread. If the queue is no worse than a random draw,
the next is a hit with chance at least K/U. Then for any d ≤ K, a stake that is multiplied at each document by

    U / (U − d)   after a miss,        U / (U − d) · (K − d) / K   after a hit

is expected not to grow. It is a bet that d of the hits will never turn up. One unit is spread over such bets, of
several sizes d and placed after different hits, and H is ruled out once they are worth 1/α together. By Ville's
inequality that ever happens to the true H with chance at most α, so the user may look and stop whenever they like.

A test of H also holds if there are more. The bound is therefore sound on a grid of H, ruled out from the top down.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import lgamma
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.lazy import lazy
from ...corpus.shaping.targets import UNLABELLED
from ...labels.annotations import Strategy
from ...labels.snapshot import LabelSnapshot
from ...runtime.compiled import kernel, kernel_helper
from .decisions import hits_among

ALPHA = 0.05
RECALL = 0.95
STEP = 5  # per cent, from one claim to the next that is worth working for
NEVER = 2**62
GRID_RATIO = 1.0025  # between one H and the next, where that is more than one
# How the unit is spread changes only how soon a claim comes. It must not follow the recall that the user wants, or they
# could pick among several tests. Most is on the d that 95% needs.
SIZE_RATIO, SIZES = 1.25, 14  # of the other bets, on either side
ON_SMALLER, ON_LARGER = 0.003, 0.12
STRAYS = 0.4  # of d: how many hits a bet allows for, on average


@kernel_helper
def _worth_after(stakes: Floats, sizes: Ints, unread: int, misses: int) -> float:
    worth = 0.0
    for stake, size in zip(stakes, sizes):  # noqa: B905 - numba has no `strict`
        if stake > 0:
            before = lgamma(unread + 1) - lgamma(unread - size + 1)
            worth += stake * np.exp(before - lgamma(unread - misses + 1) + lgamma(unread - misses - size + 1))
    return worth


@kernel_helper
def _ruled_out_after(total: int, is_hit: Bools, is_fair: Bools, documents: int) -> int:
    """So many documents, with only misses after those that have been read."""
    usual = total // 20 + 1
    sizes = np.zeros(2 * SIZES + 1, np.int64)
    weights = np.zeros(len(sizes))
    for at in range(len(sizes)):
        size = sizes[at] = min(max(round(usual * SIZE_RATIO ** (at - SIZES)), 1), total)
        if at == 0 or size != sizes[at - 1]:
            weights[at] = 1.0 if size == usual else ON_SMALLER if size < usual else ON_LARGER * usual / size
    weights /= weights.sum()
    stakes = np.zeros(len(sizes))
    left = total
    for read in range(len(is_hit) + 1):
        unread = documents - read
        if not left:
            return NEVER
        if read == 0 or is_hit[read - 1]:  # the hits that a bet allows for are geometric; the first takes the tail
            for at in range(len(sizes)):
                size = sizes[at]
                odds = STRAYS * size
                share = (odds / (1 + odds)) ** max(left - size, 0) / (1 + odds if read else 1)
                stakes[at] = stakes[at] + weights[at] * share if size <= left else 0.0
        if left > unread or stakes.sum() >= 1 / ALPHA:
            return read
        if read < len(is_hit):
            for at in range(len(sizes) if is_fair[read] else 0):
                size = sizes[at]
                stakes[at] *= unread / max(unread - size, 1) * ((left - size) / left if is_hit[read] else 1.0)
            left -= int(is_hit[read])
    low, high = 0, unread - left + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if _worth_after(stakes, sizes, unread, middle) >= 1 / ALPHA else (middle, high)
    return len(is_hit) + high


@kernel
def ruled_out_after(totals: Ints, is_hit: Bools, is_fair: Bools, documents: int) -> Ints:
    """For each of these rising numbers of hits in all: how many documents rule out both it and those above."""
    after = np.full(len(totals), NEVER)
    latest = 0
    for at in range(len(totals) - 1, -1, -1):
        latest = after[at] = max(latest, _ruled_out_after(totals[at], is_hit, is_fair, documents))
        if latest == NEVER:
            break
    return after


def grid(documents: int) -> Ints:
    steps = np.arange(np.log(documents + 1) / np.log(GRID_RATIO) + 1)
    return np.unique((GRID_RATIO**steps).astype(np.int64))


def least_missed(hits: int, recall: float) -> int:
    """For the recall to fall short. In fractions, since 19 of 20 is not short of 0.95."""
    return int(hits / Fraction(str(recall))) + 1 - hits


class NextStep(NamedTuple):
    recall: float
    misses: int


@dataclass(frozen=True, eq=False)
class Screening:
    """The arrays are of the documents read, in turn."""

    is_hit: Bools
    is_fair: Bools  # chosen so as to be at least as likely a hit as any
    documents: int
    recall: float  # wanted
    set_aside: int = 0  # of the unread. The queue will not offer them, so every one may be a hit.

    @lazy
    def found(self) -> Ints:
        """Hits so far, after each document."""
        return np.cumsum(self.is_hit, dtype=np.int64)

    @property
    def hits(self) -> int:
        return int(np.count_nonzero(self.is_hit))

    @property
    def unread(self) -> int:
        return self.documents - len(self.is_hit)

    @lazy
    def _totals(self) -> Ints:
        return grid(self.documents)

    @lazy
    def _ruled_out_after(self) -> Ints:
        is_fair = self.is_fair.copy()
        while True:
            after = ruled_out_after(self._totals, self.is_hit, is_fair, self.documents)
            lowest = int(self._totals[np.argmax(after < NEVER)])
            if lowest > self.hits or not is_fair[: (disproved := np.searchsorted(self.found, lowest) + 1)].any():
                return after
            is_fair[:disproved] = False  # more hits came than had been vouched for, so that evidence was misleading

    def _hits_after(self, read: Ints) -> Ints:
        result: Ints = np.append(0, self.found)[np.minimum(read, len(self.found))]
        return result

    def most_after(self, read: Ints) -> Ints:
        """The bound on the hits in all. Past the documents that have been read, with no further hit."""
        hits = self._hits_after(read)
        bound = self._totals[np.searchsorted(-self._ruled_out_after, -read).clip(max=len(self._totals) - 1)] - 1
        most: Ints = np.minimum(np.maximum(bound, hits) + self.set_aside, hits + self.documents - read)
        return most

    def vouched_after(self, read: Ints) -> Floats:
        most = self.most_after(read)
        return np.where(most, self._hits_after(read) / np.maximum(most, 1), 1.0)

    @lazy
    def most(self) -> int:
        return int(self.most_after(np.array([len(self.is_hit)]))[0])

    @property
    def vouched(self) -> float:
        return self.hits / self.most if self.most else 1.0

    @property
    def vouched_percent(self) -> int:
        return 100 * self.hits // self.most if self.most else 100

    def _too_many(self, recall: float) -> tuple[int, int]:
        """The hits within the queue's reach that must be ruled out, and the place on the grid that does it."""
        total = self.hits + least_missed(self.hits, recall) - self.set_aside
        return total, int(np.searchsorted(self._totals, total, "right")) - 1

    def misses_for(self, recall: float) -> int | None:
        """So many more in a row would vouch for it. None if too many documents are set aside."""
        total, place = self._too_many(recall)
        if total <= self.hits:
            return None
        by_counting = self.unread - self.set_aside - (total - self.hits) + 1
        return max(min(int(self._ruled_out_after[place]) - len(self.is_hit), by_counting), 0)

    @property
    def to_go(self) -> int | None:
        return self.misses_for(self.recall)

    @lazy
    def may_stop(self) -> bool:
        """One test as a rule shows that it may not, which spares a simulation all the others."""
        total, place = self._too_many(self.recall)
        if total <= self.hits:
            return False
        [after] = ruled_out_after(self._totals[place : place + 1], self.is_hit, self.is_fair, self.documents)
        is_counted_out = total - self.hits > self.unread - self.set_aside
        return bool(is_counted_out or (after <= len(self.is_hit) and self.to_go == 0))

    @property
    def next_step(self) -> NextStep | None:
        """None if that would be the recall wanted."""
        recall = (self.vouched_percent // STEP + 1) * STEP / 100
        misses = self.misses_for(recall) if self.hits and recall < self.recall else None
        return NextStep(recall, misses) if misses else None


def search_for(snapshot: LabelSnapshot, sought: int, recall: float) -> Screening:
    """Skipped documents, a model's labels and those given before the code existed count as unread."""
    known = snapshot.known_rows
    rows = known if snapshot.unread is None else known[~snapshot.unread[known, sought]]
    is_fair = snapshot.is_chosen(Strategy.RANDOM) | (snapshot.is_chosen(Strategy.LIKELY) & (snapshot.sought == sought))
    is_fair &= snapshot.corpus.targets.labels == UNLABELLED
    is_fair &= snapshot.is_of_this_pile  # misses among yesterday's documents say nothing of those added since
    skipped = int(np.count_nonzero((snapshot.is_skipped & ~snapshot.is_known)[snapshot.draws]))
    is_hit = hits_among(snapshot.y_true[rows], snapshot.scheme, sought)
    return Screening(is_hit, is_fair[rows], len(snapshot.draws), recall, skipped + len(known) - len(rows))
