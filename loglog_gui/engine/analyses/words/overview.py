"""The whole vocabulary as clouds of points, thinned to what a screen can tell apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from .goodness import LEVEL
from .lexicon import Lexicon

GRID = 160
LEAST_BURSTINESS = 0.1  # where the map draws anything lower


@dataclass(frozen=True, eq=False)
class Cloud:
    names: Sequence[str]
    words: Ints
    x: Floats  # both as logarithms to base 10
    y: Floats
    x_title: str
    y_title: str
    guide: tuple[float, float]  # slope and intercept of a line to compare with
    guide_name: str
    notable: Ints  # points worth naming, best first
    chosen: int | None  # the point of the word being looked at


def _thin(x: Floats, y: Floats, chosen: Bools) -> Ints:
    """The chosen point, and the first in each square of a fine grid, which keeps every outlier."""
    across, down = (((v - v.min()) / (np.ptp(v) or 1) * GRID).astype(np.int64) for v in (x, y))
    return np.union1d(np.unique(across * (GRID + 1) + down, return_index=True)[1], np.flatnonzero(chosen))


def _by_count(lexicon: Lexicon) -> tuple[Ints, Floats]:
    words = lexicon.present[np.argsort(-lexicon.statistics.count[lexicon.present], kind="stable")]
    return words, np.log10(lexicon.statistics.count[words])


def _named_first(notable: Ints, chosen: Bools) -> tuple[Ints, int | None]:
    return np.append(np.flatnonzero(chosen), notable), int(chosen.argmax()) if chosen.any() else None


def burstiness_map(lexicon: Lexicon, word: int | None = None) -> Cloud:
    words, x = _by_count(lexicon)
    y = np.log10(np.maximum(lexicon.statistics.burstiness[words], LEAST_BURSTINESS))
    kept = _thin(x, y, words == word)
    words, x, y = words[kept], x[kept], y[kept]
    # The burstiest word at each frequency, taken in turns across the range.
    band = (x * 4).astype(np.int64)
    order = np.lexsort((-y, band))
    rank = np.arange(len(order)) - np.searchsorted(band[order], band[order])
    ranked = order[np.lexsort((-band[order], rank))]
    named = _named_first(ranked[x[ranked] > 0][:80], words == word)  # a word used once cannot be bursty
    titles = "Count", "Burstiness"
    return Cloud(lexicon.vocabulary.names, words, x, y, *titles, (0.0, 0.0), "Scattered at random", *named)


def zipf_plot(lexicon: Lexicon, word: int | None = None) -> Cloud:
    words, y = _by_count(lexicon)
    x = np.log10(np.arange(1, len(words) + 1))
    kept = _thin(x, y, words == word)
    words, x, y = words[kept], x[kept], y[kept]
    guide = (-1.0, float(np.median(x + y)))
    named = _named_first(np.arange(len(words)), words == word)
    return Cloud(lexicon.vocabulary.names, words, x, y, "Rank", "Count", guide, "Zipf's law: 1 / rank", *named)


WELL_FITTED = 0.2  # a p-value, with room to spare
UNCOMMON = 0.15  # a share of the documents
FEWEST_BURSTS = 5  # so that its tail is not one odd document
CANDIDATES = 50


def _best(lexicon: Lexicon, score: Floats) -> int | None:
    """A proper word, if one is among the best."""
    ranked = np.lexsort((-lexicon.statistics.count, -score))[:CANDIDATES]
    words: list[int] = ranked[score[ranked] > 0].tolist()
    names = lexicon.vocabulary.names
    return next((word for word in words if names[word].isalpha() and len(names[word]) > 3), next(iter(words), None))


def opening_word(lexicon: Lexicon) -> int:
    """Uncommon, yet used again and again in many of the documents that have it. Each wish is given up in turn."""
    statistics = lexicon.statistics
    gain = lexicon.by_word(lexicon.fits["unigram"].solution.nll - lexicon.fits["loglog"].solution.nll)
    uncommon = statistics.documents <= UNCOMMON * len(lexicon.rows)
    bursty = np.where(gain > 0, statistics.bursts**1.6 / (statistics.documents + 20), 0.0)
    fitted = lexicon.loglog_p >= WELL_FITTED
    scores = (
        np.where(fitted & uncommon & (statistics.bursts >= FEWEST_BURSTS), gain, 0.0),
        np.where(fitted & (gain > 0), gain, 0.0),
        bursty * uncommon,
        statistics.count.astype(float),
    )
    return next(word for score in scores if (word := _best(lexicon, score)) is not None)


def instructive_failure(lexicon: Lexicon) -> int | None:
    """The commonest word that log-log clearly cannot fit, which as a rule has a hump."""
    p = lexicon.loglog_p
    for failed in (p < LEVEL / 1000, p < LEVEL):
        if failed.any():
            return int(np.where(failed, lexicon.statistics.count, 0).argmax())
    return None
