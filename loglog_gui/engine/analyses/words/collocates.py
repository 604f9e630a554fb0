"""The words that stand near a word or phrase, with four measures of how strongly (Evert 2008; Rychlý 2008)."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ...text.counts import DROPPED
from .hits import Hits, Span
from .keyness import signed_g2
from .lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Collocates:
    """An entry for each of the lexicon's words."""

    lexicon: Lexicon
    together: Ints  # its occurrences within the span
    log_dice: Floats
    mutual_information: Floats
    t: Floats
    g2: Floats  # negative for a word that keeps away


def collocates(hits: Hits, lexicon: Lexicon, span: Span) -> Collocates:
    """Spans end with the sentence. A token near two hits counts once, and the hits' own tokens not at all."""
    stream = hits.dataset.counts.stream
    near = np.zeros(len(stream.tokens.ids), bool)
    for positions, inside in hits.around(span):
        near[positions[inside]] = True
    near[hits.positions] = False
    found = stream.word_of_form[stream.tokens.ids[near]]
    terms = hits.dataset.counts.matrix.shape[1]
    together = np.bincount(found[found != DROPPED], minlength=terms)[lexicon.vocabulary.terms]
    count = lexicon.statistics.count
    seen = np.where(together > 0, together, np.nan)
    expected = count * len(found) / lexicon.lengths.total
    sizes = np.array([[len(found)], [lexicon.lengths.total - len(found)]], float)
    return Collocates(
        lexicon,
        together,
        log_dice=14 + np.log2(2 * seen / (len(hits) + count)),
        mutual_information=np.log2(seen / expected),
        t=(seen - expected) / np.sqrt(seen),
        g2=signed_g2(np.array([together, count - together], float), sizes),
    )
