"""Where a codebook sends the queues: to the codes that have few examples, and to a search's hits."""

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.progress import Progress
from ...base.values import loose_key
from ...classifiers.fitted import Fitted
from ...corpus.shaping.targets import Targets
from ...features.titles import title_of
from ...tasks.codebook import Code
from ...training.pool import Pool

FEW = 5  # examples, with which a code is no longer looked for
# Typical examples teach less than doubtful ones, so a code is left to turn up by itself while it keeps up with this
# part of an even share of the labels.
LAGGING = 1 / 3
MOST_MISSES = 8  # among a code's candidates, after which its definition is taken to lead nowhere
NAMED = np.inf  # the likeness of a document whose title the definition quotes
SHORTEST_NAME = 25  # letters. A shorter title could be there by chance.
MOST_NAMED = 1000  # of the likest documents, whose titles are looked for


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
    """Of every document to the definition, with deviation 1, or NAMED. None if that tells no documents apart."""
    if code not in (leads := pool.leads.copy()):  # another worker may be here too
        leads = {code: _likeness(pool, code, progress)}
        pool.leads.clear()
        pool.leads.update(leads)
    return leads[code]


def _likeness(pool: Pool, code: Code, progress: Progress) -> Floats | None:
    words, vectors = pool.features_of((code,), progress)
    parts = [pool.X @ words.toarray()[0], pool.dataset.vectors @ vectors[0]]
    if not (standard := [part / spread for part in parts if (spread := part.std()) > 1e-6]):
        return None
    likeness: Floats = np.sum(standard, axis=0)
    likeness /= max(likeness.std(), 1e-6)
    said = loose_key(" ".join([code.definition, *code.examples]))
    for row in np.argsort(-parts[0])[:MOST_NAMED].tolist():
        title = loose_key(title_of(pool.dataset.corpus.documents, row))
        if len(title) >= SHORTEST_NAME and title in said:
            likeness[row] = NAMED
    return likeness
