"""Words worth showing first: one that log-log describes well, and one that it cannot."""

import numpy as np

from ...base.arrays import Floats
from .goodness import LEVEL
from .lexicon import Lexicon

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
