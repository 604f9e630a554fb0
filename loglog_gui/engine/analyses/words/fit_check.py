"""One curve held against one word: the band that chance allows round it, the test, and any better model."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ...base.arrays import Floats
from ...base.progress import Progress
from .goodness import Goodness, goodness
from .histogram import Histogram
from .lexicon import Lexicon
from .profile import Profile, Subject, fit_alone, ready_curves

TAILS = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class FitCheck:
    profile: Profile
    name: str  # of the curve
    low: Histogram  # with `high`, where 95 of 100 corpora drawn from the curve would have each bar
    high: Histogram
    goodness: Goodness
    better: tuple[str, Goodness] | None  # only for a curve that does not fit


def binomial_range(documents: int, shares: Floats) -> Floats:
    """Both ends, for each share. Unequal lengths only narrow the true range."""
    ends = np.empty((2, len(shares)))
    for place, share in enumerate(np.clip(shares, 0, 1)):
        mean = documents * share
        reach = 3 * np.sqrt(mean * (1 - share)) + 3
        counts = np.arange(max(int(mean - reach), 0), min(int(mean + reach), documents) + 1)
        ends[:, place] = counts[np.searchsorted(scipy.special.bdtr(counts, documents, share), TAILS)]
    return ends


def _best_rival(subject: Subject, name: str, progress: Progress) -> tuple[str, Goodness] | None:
    """The likeliest of those that fit; or if none does, the likeliest of all, unless that is the curve itself."""
    fits = {each: fit_alone(subject, each, progress) for each in ready_curves(subject.lexicon)}
    likeliest = sorted(fits, key=lambda each: fits[each].nll)
    found = {}
    for each in progress.each(likeliest):
        found[each] = goodness(subject.x, fits[each], subject.lexicon.lengths)
        if found[each].fits:
            return each, found[each]
    return None if likeliest[0] == name else (likeliest[0], found[likeliest[0]])


def check_fit(profile: Profile, name: str, fitted: Lexicon, progress: Progress) -> FitCheck:
    """`name` is one of the profile's curves. `fitted` is its lexicon, with whatever rivals have been fitted."""
    x = profile.subject.x
    curve = profile.curves[name]
    bars = binomial_range(len(x), curve.expected.documents / len(x))
    tails = binomial_range(len(x), curve.expected.at_least) / len(x)
    low, high = (Histogram(curve.expected.edges, *ends) for ends in zip(bars, tails, strict=True))
    found = goodness(x, curve.fit, profile.subject.lexicon.lengths)
    better = (
        _best_rival(replace(profile.subject, lexicon=fitted.measured), name, progress)
        if found.is_judged and not found.fits
        else None
    )
    return FitCheck(profile, name, low, high, found, better)
