"""The words that stand near a word or phrase."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints
from ..text.counts import DROPPED
from .hits import Hits
from .lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Collocates:
    """An entry for each of the lexicon's words."""

    lexicon: Lexicon
    together: Ints  # its occurrences within the window
    log_dice: Floats  # Rychlý's


def collocates(hits: Hits, lexicon: Lexicon, window: int) -> Collocates:
    """A token near two hits counts once."""
    vocabulary = lexicon.vocabulary
    stream = hits.dataset.counts.stream
    near = np.zeros(len(stream.tokens.ids), bool)
    for offset in (*range(-window, 0), *range(1, window + 1)):
        positions, inside = hits.neighbours(offset)
        near[positions[inside]] = True
    near[hits.first] = near[hits.last] = False
    found = stream.word_of_form[stream.tokens.ids[near]]
    together = np.bincount(found[found != DROPPED], minlength=hits.dataset.counts.matrix.shape[1])[vocabulary.terms]
    count = lexicon.statistics.count
    log_dice = 14 + np.log2(2 * np.maximum(together, 1) / np.maximum(len(hits) + count, 1))
    return Collocates(lexicon, together, log_dice)
