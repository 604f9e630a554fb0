"""Krippendorff's alpha, against its value among 200,000 documents coded in the same way."""

from functools import cache, partial

import numpy as np

from loglog_gui.engine.analyses.active_learning.agreement import pooled_alpha
from loglog_gui.engine.stats.alpha import alpha
from loglog_gui.engine.tasks.names import CLASSES, RATING, SEVERAL
from loglog_gui.engine.tasks.registry import task_of
from loglog_gui.engine.tasks.task import Scheme
from tests.simulations.case import Case


def coded(kind, shares, errors, missing, units, rng):
    """Coders × documents × outputs. Each coder guesses at their own rate, and a unit's documents are copies."""
    shares, size = np.array(shares), (len(errors), units)
    guesses = rng.random(size) < np.array(errors)[:, None]
    if kind == SEVERAL:
        truth, noise = rng.random((units, len(shares))) < shares, rng.random((*size, len(shares))) < shares
        flags = np.where(guesses[:, :, None], noise, truth)
    else:
        truth, noise = rng.choice(len(shares), units, p=shares), rng.choice(len(shares), size, p=shares)
        if kind == RATING:  # mostly near misses
            near = np.clip(truth + rng.choice([-1, 1], size), 0, len(shares) - 1)
            noise = np.where(rng.random(size) < 0.9, near, noise)
        flags = np.where(guesses, noise, truth)[:, :, None] == np.arange(len(shares))
    return np.where(rng.random((*size, 1)) < missing, np.nan, flags)


def alphas(kind, flags, unit_ids):
    names = tuple(map(str, range(flags.shape[2])))
    return {
        "Alpha": pooled_alpha(Scheme(task_of(kind), names), flags, unit_ids),
        "Rarest code's alpha": alpha(flags[:, :, -1:], unit_ids, np.array([[0.0], [1.0]])),
    }


@cache
def truth(kind, *coding):
    """From the definition, pair by pair."""
    flags = coded(kind, *coding, 200_000, np.random.default_rng(0))
    found = []
    for points in (flags @ np.arange(flags.shape[2])[:, None] if kind == RATING else flags, flags[:, :, -1:]):
        others = (~np.isnan(points[:, :, 0])).sum(axis=0) - 1
        values, others = points[:, others > 0], others[others > 0]
        observed = sum(np.nansum((one - other) ** 2 / others[:, None]) for one in values for other in values)
        found.append(1 - observed / (others + 1).sum() / (2 * np.nanvar(values, axis=(0, 1)).sum()))
    return found


def run(kind, units, coding, has_copies, rng):
    unit_ids = np.repeat(np.arange(units), rng.geometric(0.3, units) if has_copies else 1)
    found = alphas(kind, coded(kind, *coding, units, rng)[:, unit_ids], unit_ids)
    return {
        name: None if each is None or np.isnan(each.low) else not each.low <= true <= each.high
        for (name, each), true in zip(found.items(), truth(kind, *coding), strict=True)
    }


def case(situation, kind, units, shares, errors, missing=0.0, has_copies=False, **more):
    return Case(situation, partial(run, kind, units, (shares, errors, missing), has_copies), 60, 2000, **more)


EVEN, UNEVEN, STARS = (0.25,) * 4, (0.8, 0.12, 0.05, 0.03), (0.6, 0.2, 0.1, 0.05, 0.05)
CODES = (0.4, 0.2, 0.1, 0.03)
CASES = [
    case("Two coders, 500 documents, four even classes", CLASSES, 500, EVEN, (0.2, 0.2)),
    case("Two coders, 100 documents, uneven classes", CLASSES, 100, UNEVEN, (0.1, 0.3), most_withheld=0.1),
    case("Two coders, 15 documents, hardly a disagreement", CLASSES, 15, (0.5, 0.5), (0.03, 0.03)),
    case("Two coders who guess, 50 documents", CLASSES, 50, UNEVEN, (1, 1), most_withheld=0.2),
    case("Three coders, 60 documents, 30% missing", CLASSES, 60, UNEVEN, (0.1, 0.2, 0.4), 0.3, most_withheld=0.3),
    case("Six coders, 30 documents, half missing", CLASSES, 30, EVEN, (0.2,) * 6, 0.5, most_withheld=0.05),
    case("Two coders, 40 uneven sets of copies", CLASSES, 40, EVEN, (0.2, 0.2), has_copies=True),
    case("Two coders, 100 documents, four codes, one rare", SEVERAL, 100, CODES, (0.2, 0.2), most_withheld=0.1),
    case("Three coders, 25 documents, four codes", SEVERAL, 25, CODES, (0.1, 0.1, 0.3), 0.1, most_withheld=0.6),
    case("Two coders, 300 ratings, mostly at one end", RATING, 300, STARS, (0.3, 0.3)),
    case("Three coders, 30 ratings", RATING, 30, STARS, (0.2, 0.3, 0.3), 0.2, most_withheld=0.3),
    case("Two coders, 8 documents", CLASSES, 8, EVEN, (0.2, 0.2), never_judged=("Alpha", "Rarest code's alpha")),
]
