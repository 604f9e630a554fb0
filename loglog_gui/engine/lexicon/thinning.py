"""Which lines of a concordance to read, and in what order."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from .hits import Hits, Span
from .query import Query, search_parts

WITHOUT = "-"
TIES = 3  # tokens that are sorted by, going outwards


@dataclass(frozen=True)
class Thinning:
    context: str = ""  # words that must all be within the span, and after WITHOUT, those that must not
    span: Span = field(default_factory=Span)
    sample: int = 0  # lines; 0 for all
    seed: int = 1
    position: int = 0  # to sort by: −1 is the word before the match. 0 keeps the corpus's order


class Thinned(NamedTuple):
    lines: Ints  # places among the hits
    matching: int  # before sampling


def _in_context(hits: Hits, thinning: Thinning, progress: Progress) -> Bools:
    kept = np.ones(len(hits), bool)
    for part in search_parts(thinning.context):
        if not (word := part.removeprefix(WITHOUT)):
            continue
        if not (places := Query(word).forms(hits.dataset, progress)):
            raise LogLogError(f"“{word}” is not counted, so it cannot be looked for.")
        kept &= np.all([hits.has_near(forms, thinning.span) for forms in places], axis=0) == (word == part)
    return kept


def thin(hits: Hits, thinning: Thinning, progress: Progress) -> Thinned:
    """With one seed, a larger sample holds every line of a smaller one."""
    lines: Ints = np.flatnonzero(_in_context(hits, thinning, progress))
    matching = len(lines)
    if thinning.sample:
        lines = np.sort(np.random.default_rng(thinning.seed).permutation(lines)[: thinning.sample])
    if thinning.position:
        offsets = (thinning.position + np.sign(thinning.position) * np.arange(TIES)).tolist()
        lines = lines[np.argsort(hits.take(lines).context_ranks(offsets))]
    return Thinned(lines, matching)
