"""The tests and intervals of the Words page."""

from dataclasses import replace
from functools import cache, partial
from types import SimpleNamespace

import numpy as np
from scipy import sparse

from loglog_gui.engine.analyses.words.exponents import corrected_exponent
from loglog_gui.engine.analyses.words.histogram import choose_edges, has_hump
from loglog_gui.engine.analyses.words.keyness import contrast, part_of
from loglog_gui.engine.analyses.words.lexicon import Lexicon, Vocabulary, describe_words
from loglog_gui.engine.analyses.words.model_comparison import per_token
from loglog_gui.engine.analyses.words.profile import Subject, profile
from loglog_gui.engine.analyses.words.quasi_poisson import Subcorpus
from loglog_gui.engine.base.arrays import run_positions, starts_of
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.distributions import normaliser
from loglog_gui.engine.distributions.cells import Lengths
from loglog_gui.engine.distributions.intervals import SharedUncertainty, estimate_of, own_interval
from loglog_gui.engine.distributions.loglog import LogLog, at_least
from loglog_gui.engine.distributions.registry import FAMILIES
from loglog_gui.engine.distributions.scoring import losses
from loglog_gui.engine.text.counts import count
from tests.simulations.case import Case
from tests.support import dataset_of, open_dataset


@cache
def sample():
    return open_dataset("sample")


def passages(rng):
    counts = sample().counts
    return counts.matrix, np.arange(counts.matrix.shape[0])


def joined(sizes, rng):
    """Longer documents, each a run of passages from one period, so that they differ as books do."""
    matrix = sample().counts.matrix
    document = np.repeat(np.arange(len(sizes)), rng.permutation(sizes))
    rows = np.arange(len(document)) + rng.integers(matrix.shape[0] - len(document) + 1)
    joining = sparse.csr_array((np.ones(len(rows), np.int32), (document, rows)), (len(sizes), matrix.shape[0]))
    return joining @ matrix, np.arange(len(sizes))


def grouped(sizes, rng):
    return sample().counts.matrix[: sum(sizes)], np.repeat(np.arange(len(sizes)), rng.permutation(sizes))


def any_keyword(matrix, units, inside):
    sides = (
        Subcorpus(matrix[rows], matrix[rows].sum(axis=1), np.unique(units[rows], return_inverse=True)[1])
        for rows in (inside, ~inside)
    )
    q = contrast(*sides).q
    return {"any keyword at q < 0.05": None if np.isnan(q).all() else (q < 0.05).any()}


def labelled_at_random(documents, number, rng):
    matrix, units = documents(rng)
    return any_keyword(matrix, units, np.isin(units, rng.choice(units.max() + 1, number, replace=False)))


def short_against_long(rng):
    """The same passages, alone on one side and ten to a document on the other."""
    matrix = sample().counts.matrix
    document = rng.permutation(np.append(np.arange(100), 100 + np.arange(matrix.shape[0] - 100) // 10))
    matrix = sparse.csr_array((np.ones(len(document), np.int32), (document, np.arange(len(document))))) @ matrix
    units = np.arange(matrix.shape[0])
    return any_keyword(matrix, units, units < 100)


def of_streams(sizes, side, rng):
    """Runs of the sample's tokens as documents, so that passages can be cut from them."""
    stream, sizes = sample().counts.stream, rng.permutation(sizes)
    order = rng.permutation(1500) if side is None else np.roll(np.arange(1500), rng.integers(1500))
    ids = stream.tokens.ids[run_positions(stream.tokens.starts[order], sample().counts.running_words[order])]
    tokens = replace(stream.tokens, ids=ids[: sizes.sum()], starts=starts_of(sizes))
    dataset = replace(
        dataset_of([f"d{n}" for n in range(len(sizes))]), counts=count(replace(stream, tokens=tokens), 1, Progress())
    )
    vocabulary = Vocabulary.of(dataset)
    lexicon = SimpleNamespace(vocabulary=vocabulary, rows=np.arange(len(sizes)), columns=vocabulary.matrix)
    inside = sizes == sizes.max() if side is None else rng.permutation(len(sizes)) < side
    q = contrast(*(part_of(lexicon, np.flatnonzero(each)) for each in (inside, ~inside))).q
    return {"any keyword at q < 0.05": (q < 0.05).any()}


def missed(estimate, truth):
    return None if estimate is None or np.isnan(estimate.low) else not estimate.low <= truth <= estimate.high


# Each way of sampling gives rows of the sample, drawn with replacement so that the whole is the truth, and their units.


def at_random(number, rng):
    return rng.integers(len(sample().corpus), size=number), np.arange(number)


def in_groups(sizes, rng):
    """Runs of neighbouring passages, which share their period and often their speaker."""
    starts = rng.integers(len(sample().corpus), size=len(sizes))
    rows = np.concatenate([start + np.arange(size) for start, size in zip(starts, sizes, strict=True)])
    return rows % len(sample().corpus), np.repeat(np.arange(len(sizes)), sizes)


@cache
def whole_fit():
    return LogLog().fit(sample().counts.matrix, Lengths(sample().counts.running_words), Progress())


def draw_counts(s, b, documents, rng):
    """From the log-log model, by inverting its survival function wherever the count is not zero."""
    used = at_least(s, b, 1)
    sizes = rng.binomial(documents, used)
    words = np.repeat(np.arange(len(b)), sizes)
    rows = np.concatenate([rng.choice(documents, size, replace=False) for size in sizes[sizes > 0]])
    level, x = rng.random(len(words)) * used[words], np.ones(len(words), np.int32)
    repeated = np.flatnonzero(at_least(s, b[words], 2) > level)
    for step in 2 ** np.arange(14)[::-1]:
        x[repeated] += step * (at_least(s, b[words[repeated]], x[repeated] + step) > level[repeated])
    return sparse.csr_array((x, (rows, words)), (documents, len(b)))


def exponent_of_drawn_counts(documents, a, rng):
    """The sample's vocabulary, each word in as many documents as there, under the sample's exponent or another."""
    fit = whole_fit()
    odds = np.expm1(normaliser.log_normaliser(-fit.a, np.exp(fit.own)))
    matrix = draw_counts(-a, normaliser.b_of_odds(-a, odds), documents, rng)
    found = corrected_exponent(Subcorpus(matrix, matrix.sum(axis=1), np.arange(documents)), Progress())
    return {"corrected a": missed(estimate_of(found), a)}


def exponent_of_passages(sampling, rng):
    rows, units = sampling(rng)
    counts = sample().counts
    found = corrected_exponent(Subcorpus(counts.matrix[rows], counts.running_words[rows], units), Progress())
    return {"corrected a": missed(estimate_of(found), whole_fit().a)}


@cache
def thin_vocabulary():
    """Every eighth word, since all the models are fitted in every run."""
    every = Vocabulary.of(sample())
    return Vocabulary(sample(), every.terms[::8], every.matrix[:, ::8], every.names[::8], every.keys[::8])


def lexicon_of(rows, units, models):
    columns, lengths = thin_vocabulary().matrix[rows].tocsc(), Lengths(sample().counts.running_words[rows])
    bare = Lexicon(thin_vocabulary(), 0, rows, units, columns, lengths, describe_words(columns, lengths), {}, {})
    return bare.with_fits(["loglog", "unigram", *models], Progress())


@cache
def whole_lexicon():
    rows = np.arange(len(sample().corpus))
    return lexicon_of(rows, rows, FAMILIES)


def curves(lexicon, word, models):
    return profile(Subject.of_word(lexicon, word), models, [], Progress()).curves


def figures_of_a_word(sampling, models, rng):
    """A word chosen among those that twelve or more of the documents are expected to have."""
    rows, units = sampling(rng)
    whole = whole_lexicon()
    word = rng.choice(np.flatnonzero(whole.statistics.documents / len(whole.rows) * len(rows) >= 12))
    lexicon = lexicon_of(rows, units, [name for name in models if name in FAMILIES])
    found, truths = curves(lexicon, word, models), curves(whole, word, models)
    verdicts = {}
    for name in models:
        truth, curve = truths[name].fit, found.get(name)
        verdicts[f"{name}: {truth.family.own_name}"] = missed(curve and curve.own, truth.family.natural(truth.own)[0])
        if truth.a is not None:
            verdicts[f"{name}: corrected a"] = missed(curve and estimate_of(curve.a), truth.a)
    return verdicts


def rate_of_a_word(documents, rng):
    """Lengths vary thirtyfold, and the word's rate varies by document as a gamma of shape 0.3."""
    lengths, rate = Lengths(np.exp(rng.uniform(5, 8.4, documents)).astype(int)), 0.003
    x = rng.binomial(lengths.each, rate * rng.gamma(0.3, 1 / 0.3, documents))
    fit = FAMILIES["unigram"].fit(sparse.csr_array(x[:, None]), lengths, Progress())
    certain = SharedUncertainty(np.zeros((documents, 0)), fit.shared)
    return {"unigram: rate": missed(own_interval(fit, x, lengths, np.arange(documents), certain, np.zeros(0)), rate)}


@cache
def held_out_losses(longest):
    """The loss under each model, and the tokens, of 1,500 documents that each join up to `longest` passages."""
    rng = np.random.default_rng(0)
    sizes = (longest ** rng.random(1500) ** 3).astype(int)
    rows = np.concatenate([start + np.arange(size) for start, size in enumerate(sizes)]) % len(sample().corpus)
    document = np.repeat(np.arange(1500), sizes)
    joining = sparse.csr_array((np.ones(len(rows), np.int32), (document, rows)), (1500, len(sample().corpus)))
    fitted = np.arange(0, len(sample().corpus), 5)
    lexicon = lexicon_of(fitted, np.arange(len(fitted)), FAMILIES)
    matrix = joining @ thin_vocabulary().matrix[:, lexicon.present]
    lengths = Lengths(joining @ sample().counts.running_words)
    found = {
        name: losses(fit.family, fit.shared, fit.own, matrix, lengths, Progress())[1][:, 0]
        for name, fit in lexicon.fits.items()
    }
    return found, matrix.sum(axis=1)


def scores_of_models(sampling, longest, rng):
    (loss, tokens), (rows, units) = held_out_losses(longest), sampling(rng)
    figures = {"log-log's nats per token": loss["loglog"]}
    figures |= {f"{name} against log-log": loss[name] - loss["loglog"] for name in FAMILIES if name != "loglog"}
    return {
        name: missed(per_token(each[rows], tokens[rows], units), each.sum() / tokens.sum())
        for name, each in figures.items()
    }


def hump_in_level_counts(documents, copies, rng):
    """Counts that are all equally likely, which is as near to a hump as a falling curve comes."""
    x = np.repeat(rng.integers(40, size=documents), copies)
    return {"a hump is reported": has_hump(x, choose_edges(x), np.repeat(np.arange(documents), copies))}


UNEVEN = np.geomspace(3, 200, 24).astype(int)
HUNDREDFOLD = np.geomspace(500, 50_000, 60).astype(int)
IN_GROUPS = partial(in_groups, np.geomspace(1, 20, 30).astype(int))

KEYNESS = [
    *(
        Case(f"{number} of 1,500 passages labelled at random", partial(labelled_at_random, passages, number), 20, 400)
        for number in (3, 10, 30, 100, 300)
    ),
    Case("3 of 24 books of uneven length", partial(labelled_at_random, partial(joined, UNEVEN), 3), 20, 400),
    Case("8 of 24 uneven groups", partial(labelled_at_random, partial(grouped, UNEVEN), 8), 20, 400),
    Case("100 short documents against 140 long ones", short_against_long, 20, 400),
    *(
        Case(f"{side} of 60 documents of 500 to 50,000 words", partial(of_streams, HUNDREDFOLD, side), 18, 400)
        for side in (7, 30)
    ),
    *(
        Case(
            f"7 documents of 60,000 words against {short} of 600",
            partial(of_streams, np.repeat([60_000, 600], [7, short]), None),
            18,
            400,
        )
        for short in (15, 70)
    ),
]

EXPONENT = [
    Case(situation, run, quick, full=200, most_errors=0.12)
    for situation, run, quick in (
        ("20 documents drawn with a = −3.5", partial(exponent_of_drawn_counts, 20, -3.5), 5),
        ("40 documents drawn with a = −5.87", partial(exponent_of_drawn_counts, 40, -5.87), 5),
        ("85 documents drawn with a = −5.87", partial(exponent_of_drawn_counts, 85, -5.87), 17),
        ("300 documents drawn with a = −5.87", partial(exponent_of_drawn_counts, 300, -5.87), 17),
        ("85 real passages", partial(exponent_of_passages, partial(at_random, 85)), 9),
        ("300 real passages", partial(exponent_of_passages, partial(at_random, 300)), 17),
        ("30 uneven groups of passages", partial(exponent_of_passages, IN_GROUPS), 9),
    )
]

# A quick run of all the models is too short to tell 95% from 80%; `rate_of_a_word` is the sharp check.
WORD = [
    Case(situation, partial(figures_of_a_word, sampling, models), quick, full, 0.25, most_withheld, is_sharp=False)
    for situation, sampling, models, quick, full, most_withheld in (
        ("A word in 85 passages", partial(at_random, 85), [*FAMILIES], 5, 200, 0.2),
        ("A word in 30 uneven groups", IN_GROUPS, [*FAMILIES], 12, 200, 0.5),
        ("A word's own exponent in 300 passages", partial(at_random, 300), ["own-exponent"], 20, 400, 0.75),
    )
]

RATE = [
    Case("A bursty word's rate in 40 documents of uneven length", partial(rate_of_a_word, 40), 300, 2000, 0.1, 0.3),
    Case("A bursty word's rate in 300 documents of uneven length", partial(rate_of_a_word, 300), 300, 2000),
]

MODELS = [
    Case(f"Word models scored on {documents}", partial(scores_of_models, sampling, longest), 300, 2000)
    for documents, sampling, longest in (
        ("15 passages", partial(at_random, 15), 1),
        ("100 passages", partial(at_random, 100), 1),
        ("30 uneven groups", IN_GROUPS, 1),
        ("100 documents of uneven length", partial(at_random, 100), 20),
    )
]

HUMP = [
    Case("Level counts in 60 documents", partial(hump_in_level_counts, 60, 1), 200, 2000),
    Case("Level counts in 1,000 documents", partial(hump_in_level_counts, 1000, 1), 200, 2000),
    Case("Level counts in 60 groups of five", partial(hump_in_level_counts, 60, 5), 200, 2000),
]

CASES = [*KEYNESS, *EXPONENT, *WORD, *RATE, *MODELS, *HUMP]
