"""When a search for one class may stop.

Recall is short of its target r only if at least m hits are still unread, where h are found and m = ⌊h/r⌋ + 1 − h. Were
that so, each document read would be a hit with chance at least m / unread, provided that the queue is no worse than a
random draw. The search stops when the run of misses since the last hit has a chance below qᵐ, where qᵐ = α(1 − q).

Testing at α itself would break the promise, since there is a new run after every hit. With d more hits left than m, a
run that long has chance at most qᵐ⁺ᵈ, and over all d these add up to qᵐ / (1 − q) = α.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import scipy

from ...base.arrays import Bools, Ints
from ...corpus.shaping.targets import UNLABELLED
from ...labels.annotations import Strategy
from ...labels.snapshot import LabelSnapshot

ALPHA = 0.05
RECALL = 0.95


@dataclass(frozen=True, eq=False)
class Screening:
    found: Ints  # hits so far, after each document read
    unread: int
    run: int  # misses since the last hit that count as evidence
    to_go: int  # further misses in a row that would end the search

    @property
    def hits(self) -> int:
        return int(self.found[-1]) if len(self.found) else 0

    @property
    def may_stop(self) -> bool:
        return not self.to_go


def least_missed(hits: int, recall: float) -> int:
    """m. In fractions, since 19 of 20 is not short of 0.95."""
    return int(hits / Fraction(str(recall))) + 1 - hits


def log_level(missed: int) -> float:
    q = scipy.optimize.brentq(lambda q: q**missed - ALPHA * (1 - q), 0, 1, xtol=1e-14)
    return float(missed * np.log(q))


def assess(is_hit: Bools, is_fair: Bools, documents: int, recall: float) -> Screening:
    """The arrays are of the documents read, in turn. `is_fair`: chosen so as to be at least as likely a hit as any."""
    found = np.cumsum(is_hit, dtype=np.int64)
    unread = documents - len(is_hit)
    missed = least_missed(int(is_hit.sum()), recall)
    since = int(np.flatnonzero(is_hit).max(initial=-1)) + 1
    run = since + np.flatnonzero(is_fair[since:])
    if unread < missed:
        return Screening(found, unread, len(run), 0)
    so_far = np.log1p(-missed / (documents - run)).sum()
    ahead = so_far + np.append(0, np.cumsum(np.log1p(-missed / np.arange(unread, missed, -1))))
    return Screening(found, unread, len(run), int(np.count_nonzero(ahead > log_level(missed))))


def search_for(snapshot: LabelSnapshot, sought: int, recall: float) -> Screening:
    """Skipped documents, a model's labels and those given before the code existed count as unread."""
    rows = snapshot.known_rows
    rows = rows if snapshot.unread is None else rows[~snapshot.unread[rows, sought]]
    is_fair = snapshot.is_chosen(Strategy.RANDOM) | (snapshot.is_chosen(Strategy.LIKELY) & (snapshot.sought == sought))
    is_fair &= snapshot.corpus.targets.labels == UNLABELLED
    return assess(snapshot.scheme.has(snapshot.y_true[rows], sought), is_fair[rows], len(snapshot.draws), recall)
