"""Where a codebook sends the queues: to the codes that have few examples, and to a search's first hit."""

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.progress import Progress
from ...classifiers.fitted import Fitted
from ...corpus.shaping.targets import Targets
from ...tasks.codebook import Code
from ...training.pool import Pool

FEW = 5  # examples, with which a code is no longer looked for
# Typical examples teach less than doubtful ones, so a code is left to turn up by itself while it keeps up with this
# part of an even share of the labels.
LAGGING = 1 / 3
MOST_MISSES = 8  # among a code's candidates, after which its definition is taken to lead nowhere


def likely_examples(
    pool: Pool, targets: Targets, fitted: Fitted, rows: Ints, is_open: Bools, progress: Progress
) -> dict[int, str]:
    """For each code that `rows` have few of, the neediest first, the open document that is likeliest to have it."""
    scheme = targets.scheme
    candidates = pool.prior(targets, progress).candidates
    sizes = scheme.sizes(targets.class_sizes(rows))
    is_read = np.isin(candidates, rows)
    is_lagging = sizes + 1 <= min(FEW, LAGGING * len(rows) / len(sizes))
    is_lagging[0] |= not len(rows)  # a clear case comes first, to show what the definitions do
    needs = {}
    for code in np.flatnonzero(is_lagging).tolist():
        misses = int(np.count_nonzero(~targets.has(candidates[code][is_read[code]], code)))
        if misses < MOST_MISSES and is_open[candidates[code]].any():
            needs[code] = sizes[code] + misses
    found: dict[int, str] = {}
    for code in sorted(needs, key=needs.__getitem__):
        own = candidates[code][is_open[candidates[code]]]
        found.setdefault(int(own[targets.task.leads(pool.scores(fitted, own), code).argmax()]), scheme.outputs[code])
    return found


def likeness_to(pool: Pool, code: Code, progress: Progress) -> Floats | None:
    """Of every document to the definition, by its words and any encoder. None if that tells no documents apart."""
    words, vectors = pool.features_of((code,), progress)
    parts = [pool.X @ words.toarray()[0], pool.dataset.vectors @ vectors[0]]
    standard = [part / spread for part in parts if (spread := part.std()) > 1e-6]
    return np.sum(standard, axis=0) if standard else None
