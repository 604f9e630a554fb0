"""The contract that every term-frequency model keeps."""

import numpy as np
import pytest
from scipy import sparse, stats

from loglog_gui.engine.analyses.words.histogram import expected
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.distributions.cells import Lengths
from loglog_gui.engine.distributions.family import NewtonFamily
from loglog_gui.engine.distributions.paper import PaperLogLog
from loglog_gui.engine.distributions.registry import FAMILIES, RIVALS
from loglog_gui.engine.distributions.scoring import losses


@pytest.fixture(params=list(RIVALS))
def family(request):
    return RIVALS[request.param]


@pytest.fixture(scope="module")
def counts(sample):
    """Real text, with an empty document, and enough words and lengths that the tables interpolate."""
    dense = sample.counts.matrix[::6][:, ::4].toarray()
    return np.vstack([dense[:, dense.any(axis=0)], np.zeros(dense.any(axis=0).sum(), int)])


def fit(family, counts):
    return family.fit(sparse.csr_array(counts), Lengths(counts.sum(axis=1)), Progress())


def cell_losses(family, shared, own, counts):
    lengths = counts.sum(axis=1, keepdims=True)
    counted = (lengths > 0) | (not family.uses_length)
    return -family.log_pmf(shared, own, counts, np.maximum(lengths, 1)) * counted


def test_probabilities_sum_to_one_and_agree_with_survival(family, counts):
    found, x, length = fit(family, counts), np.arange(200_000), np.array([150])
    for own in found.own[np.argsort(family.natural(found.own))[[0, -1]]]:
        pmf = np.exp(family.log_pmf(found.shared, np.array([own]), x, length))
        assert pmf.sum() == pytest.approx(1, abs=1e-6)
        survival = family.survival(found.shared, np.array([own]), x[1:30], length)
        np.testing.assert_allclose(
            survival,
            np.cumsum(pmf[::-1])[::-1][1:30],
            rtol=1e-4,
            atol={"waring": 1e-14, "own-exponent": 1e-6}.get(family.name, 0),
        )


def test_likelihood_and_scores_equal_the_sum_over_every_cell(family, counts):
    found = fit(family, counts)
    cells, bands = cell_losses(family, found.shared, found.own, counts), np.arange(counts.shape[1]) % 3
    lengths = Lengths(counts.sum(axis=1))
    of_words, of_documents = losses(
        family, found.shared, found.own, sparse.csr_array(counts), lengths, Progress(), bands
    )
    np.testing.assert_allclose(found.solution.nll, cells.sum(axis=0), rtol=1e-6)
    np.testing.assert_allclose(of_words, cells.sum(axis=0), rtol=1e-6)
    np.testing.assert_allclose(of_documents, cells @ np.eye(3)[bands], rtol=1e-6)


@pytest.mark.parametrize("family", [each for each in FAMILIES.values() if not each.further_names], ids=lambda f: f.name)
def test_no_nearby_parameters_do_better(family, counts):
    found = fit(family, counts)
    best = cell_losses(family, found.shared, found.own, counts).sum(axis=0)
    assert found.solution.converged
    for sign in (-1, 1):
        assert (cell_losses(family, found.shared, found.own + sign * 0.01, counts).sum(axis=0) > best).all()
        for step in sign * 0.02 * np.eye(len(found.shared)):
            refit = family.fit(sparse.csr_array(counts), Lengths(counts.sum(axis=1)), Progress(), found.shared + step)
            assert refit.nll > found.nll


@pytest.mark.parametrize("name", [name for name, each in FAMILIES.items() if isinstance(each, NewtonFamily)])
def test_derivatives_are_those_of_the_sum_over_every_cell(name, counts):
    family, counts = FAMILIES[name], counts[:, :300]
    cells, column = family.arrange(sparse.csr_array(counts), Lengths(counts.sum(axis=1)))
    shared = np.array(family.shared_start)
    own = family.own_start(shared, cells) + 0.3
    here = family.derivatives(shared, own, cells, Progress())
    found = family.shared_derivatives(shared, own, cells, here, Progress())

    def by(step, function):
        return lambda at: (function(at + step) - function(at - step)) / 4e-3

    def of_words(at):
        return cell_losses(family, shared + at[1:], own[column] + at[0], counts).sum(axis=0)

    own_step, *steps = 2e-3 * np.eye(1 + len(shared))
    start, by_own = 0 * own_step, by(own_step, of_words)
    pairs = [
        (here.slope[column], by_own(start)),
        (here.curvature[column], by(own_step, by_own)(start)),
        (found.gradient, [by(step, of_words)(start).sum() for step in steps]),
        (found.hessian, [[by(one, by(other, of_words))(start).sum() for one in steps] for other in steps]),
        (found.mixed[:, column], [by(step, by_own)(start) for step in steps]),
    ]
    for ours, differences in pairs:
        np.testing.assert_allclose(ours, differences, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("tiny", [[[1]], [[5]], [[3], [0]], [[1, 1], [1, 1]], [[900, 0], [0, 1], [0, 0]]])
def test_tiny_corpora_give_finite_fits(family, tiny):
    found = fit(family, np.array(tiny))
    assert np.isfinite([found.nll, *found.own.flat, *found.shared]).all()


def test_no_words_is_refused(family):
    with pytest.raises(LogLogError, match="no words"):
        fit(family, np.zeros((2, 0), int))


@pytest.mark.parametrize("name", [name for name, each in FAMILIES.items() if isinstance(each, NewtonFamily)])
def test_cancel_stops_a_fit_within_the_pass_over_the_counts(name, counts, monkeypatch):
    family, progress, finished = FAMILIES[name], Progress(), []
    slopes = family.derivatives

    def cancel_on_the_fourth(*arguments):
        if len(finished) == 3:
            progress.cancel()
        finished.append(slopes(*arguments))
        return finished[-1]

    monkeypatch.setattr(type(family), "derivatives", staticmethod(cancel_on_the_fourth))
    with pytest.raises(Cancelled):
        family.fit(sparse.csr_array(counts), Lengths(counts.sum(axis=1)), progress)
    assert len(finished) == 3


@pytest.mark.parametrize(("family", "reports"), [(FAMILIES["unigram"], 1), (PaperLogLog(), 4)])
def test_cancel_stops_the_other_solvers_at_their_next_step(family, reports, counts):
    heard = []

    def listen(fraction, message):
        heard.append(fraction)
        if len(heard) == reports:
            progress.cancel()

    progress = Progress(listen)
    with pytest.raises(Cancelled):
        family.fit(sparse.csr_array(counts), Lengths(counts.sum(axis=1)), progress)


def test_the_rivals_are_the_textbook_distributions(counts):
    x, length = np.arange(12), np.array([200])
    for name in ("unigram", "poisson", "negative-binomial"):
        family = FAMILIES[name]
        found = fit(family, counts)
        own = found.own[[counts.sum(axis=0).argmax()]]
        [value], shape = family.natural(own), family.describe(found.shared)
        r = shape.get("kappa", 1) * value ** shape.get("gamma", 1)
        peer = {
            "unigram": stats.binom(200, value),
            "poisson": stats.poisson(value),
            "negative-binomial": stats.nbinom(r, r / (r + 200 * value)),
        }[name]
        np.testing.assert_allclose(family.log_pmf(found.shared, own, x, length), peer.logpmf(x), rtol=1e-9)


def test_the_unigram_curve_averages_over_real_lengths_and_is_binned_like_the_bars():
    lengths, edges = np.array([0, 3, 40, 40, 900]), np.array([0, 1, 2, 5, 30])
    curve = expected(FAMILIES["unigram"], np.empty(0), np.log(0.01 / 0.99), edges, Lengths(lengths))
    each = stats.binom.pmf(np.arange(30)[:, None], lengths, 0.01).sum(axis=1)
    np.testing.assert_allclose(curve.documents, np.add.reduceat(each, edges[:-1]), rtol=1e-9)
