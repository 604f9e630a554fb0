"""The verdict on a fit, its band, a trend's intervals, and Delta's warning."""

from functools import cache, partial

import numpy as np
from scipy import sparse

from loglog_gui.engine.analyses.trends.trends import MILLION, Units, rates
from loglog_gui.engine.analyses.words.fit_check import binomial_range
from loglog_gui.engine.analyses.words.goodness import goodness
from loglog_gui.engine.analyses.words.histogram import choose_edges, expected, observed
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.delta import fit_centres
from loglog_gui.engine.distributions.cells import Lengths
from loglog_gui.engine.distributions.registry import FAMILIES
from loglog_gui.engine.features.inputs import Inputs
from tests.simulations.case import Case
from tests.simulations.words import sample


@cache
def fitted(name):
    counts = sample().counts
    return FAMILIES[name].fit(counts.matrix, Lengths(counts.running_words), Progress())


def draw_word(fit, own, lengths, rng):
    """By inverting the survival function, one bit at a time."""
    level, x = rng.random(len(lengths)), np.zeros(len(lengths), np.int64)
    for step in 2 ** np.arange(8)[::-1]:
        x += step * (fit.family.survival(fit.shared, own[None], x + step, lengths) > level)
    return x


def verdict_on_drawn_counts(name, documents, rng):
    """A word of the sample that would be in fifteen of the documents or more, drawn from its own curve."""
    fit, counts = fitted(name), sample().counts
    used_in = np.bincount(counts.matrix.indices)
    own = fit.own[rng.choice(np.flatnonzero(used_in * documents >= 15 * len(counts.running_words)))]
    lengths = Lengths(rng.choice(counts.running_words, documents))
    x = draw_word(fit, own, lengths.each, rng)
    refit = fit.family.fit(sparse.csr_array(x[:, None]), lengths, Progress(), fit.shared)
    found = goodness(x, refit, lengths)
    edges = choose_edges(x)
    low, high = binomial_range(
        documents, expected(fit.family, fit.shared, refit.own[0], edges, lengths).documents / documents
    )
    seen = observed(x, edges).documents
    return {
        "called a misfit": not found.fits if found.is_judged else None,
        "bars outside the band": np.mean((seen < low) | (seen > high)),
    }


def trend_of_drawn_counts(sizes, mean, shape, rng):
    """Negative binomial bursts, in documents of uneven length, at rates that differ tenfold between the groups."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    lengths = np.rint(rng.lognormal(6, 0.8, len(groups))).astype(int) + 1
    truth = mean / 550 * rng.permutation(np.geomspace(0.3, 3, len(sizes)))
    x = rng.poisson(truth[groups] * lengths * rng.gamma(shape, 1 / shape, len(groups)))
    members = [np.flatnonzero(groups == group) for group in range(len(sizes))]
    _, low, high = rates(x, Units.of(members, lengths, np.arange(len(x))))[1].T / MILLION
    return {"rate per million": np.mean((truth < low) | (truth > high))}


def trend_of_real_words(sizes, rng):
    """Whole speeches drawn with replacement, so that the sample's own rate is the truth in every group."""
    counts, speeches = sample().counts, sample().corpus.targets.groups
    word = rng.choice(np.flatnonzero(np.bincount(counts.matrix.indices) >= 50))
    x = counts.matrix[:, [word]].toarray().ravel()
    drawn = [np.flatnonzero(speeches == each) for each in rng.choice(np.unique(speeches), sum(sizes))]
    rows, unit_ids = np.concatenate(drawn), np.repeat(np.arange(len(drawn)), [len(each) for each in drawn])
    groups = np.repeat(np.arange(len(sizes)), sizes)[unit_ids]
    members = [np.flatnonzero(groups == group) for group in range(len(sizes))]
    _, low, high = rates(x[rows], Units.of(members, counts.running_words[rows], unit_ids))[1].T / MILLION
    truth = x.sum() / counts.running_words.sum()
    return {"rate per million": np.mean((truth < low) | (truth > high))}


def unlike_a_known_author(texts_each, apart, rng):
    """Authors, and each text of theirs, use 100 words at rates of their own."""
    usual = 1 / np.arange(1, 101)
    styles = usual * rng.lognormal(0, apart, (6, 100))
    y = np.repeat(np.arange(6), texts_each + 5)
    shares = styles[y] * rng.lognormal(0, 0.15, (len(y), 100))
    counts = sparse.csr_array(rng.multinomial(20_000, shares / shares.sum(axis=1, keepdims=True)))
    known = np.flatnonzero(np.arange(len(y)) % (texts_each + 5) >= 5)
    centres = fit_centres("burrows", counts[known], y[known], np.arange(len(known)), Progress())
    nearest = -centres.scores(Inputs.of_words(counts[np.setdiff1d(np.arange(len(y)), known)])).max(axis=1)
    return {"a known author's text called unlike": np.mean(nearest > centres.limit)}


VERDICTS = [
    Case(
        f"Counts drawn from {name} in {documents:,} documents",
        partial(verdict_on_drawn_counts, name, documents),
        quick,
        2000,
        0.08,
        withheld,
    )
    for name, documents, quick, withheld in (
        ("loglog", 40, 100, 0.5),
        ("loglog", 1500, 150, 0.75),
        ("waring", 300, 60, 0.5),
        ("unigram", 300, 60, 0.75),
        ("negative-binomial", 300, 60, 0.6),
    )
]

UNEVEN = np.geomspace(1, 60, 12).astype(int)
TRENDS = [
    *(
        Case(
            f"A trend over {name}",
            partial(trend_of_drawn_counts, sizes, mean, shape),
            100,
            2000,
            0.1 if len(sizes) == 3 else 0.05,
        )
        for name, sizes, mean, shape in (
            ("10 groups of 100, a rare and bursty word", [100] * 10, 0.2, 0.05),
            ("10 groups of 100, a common word", [100] * 10, 30, 8),
            ("12 groups of 1 to 60, a bursty word", UNEVEN, 1, 0.2),
            ("3 groups of 3, a bursty word", [3] * 3, 5, 0.5),
            ("20 single documents", [1] * 20, 10, 1),
        )
    ),
    Case("A real word in 20 groups of 10 speeches", partial(trend_of_real_words, [10] * 20), 60, 1000, 0.07),
    Case("A real word in 12 groups of 1 to 60 speeches", partial(trend_of_real_words, UNEVEN), 60, 1000, 0.07),
]

DELTA = [
    Case("Six distinct authors of two texts", partial(unlike_a_known_author, 2, 0.3), 30, 500),
    Case("Six similar authors of ten texts", partial(unlike_a_known_author, 10, 0.05), 30, 500, 0.13),
]

CASES = [*VERDICTS, *TRENDS, *DELTA]
