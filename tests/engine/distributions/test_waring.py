from dataclasses import replace

import mpmath
import numpy as np
import pytest
from scipy import optimize, sparse, stats

from loglog_gui import api
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.distributions import waring
from loglog_gui.engine.distributions.cells import Lengths, by_document
from loglog_gui.engine.distributions.loglog import LogLog
from loglog_gui.engine.distributions.own_exponent import OwnExponent
from loglog_gui.engine.distributions.registry import FAMILIES
from tests.support import result

FAMILY = FAMILIES["waring"]
SHARED = np.array([-0.5, 1.2, 0.3, 1.4, 0.8, 0.6, 0.25, np.log(120)])


def flat(r, alpha):
    """Shared parameters that give every word and length this r and α."""
    return np.array([np.log(r), 0, 0, np.log(alpha - 1), 0, 0, 0, 0])


def draw(own, lengths, rng, shared=SHARED):
    r, alpha, beta = waring.parameters(shared, own, lengths[:, None])
    return rng.negative_binomial(r, rng.beta(np.broadcast_to(alpha, r.shape), beta).clip(min=1e-9))


def nll(shared, own, x, lengths):
    return -FAMILY.log_pmf(shared, own, x, lengths[:, None]).sum(axis=0)


@pytest.mark.parametrize(("r", "alpha", "mean"), [(1, 3.5, 0.02), (4, 2.2, 7.0), (30, 90.0, 900.0)])
def test_it_is_scipys_beta_negative_binomial(r, alpha, mean):
    own, length, x = np.array([[np.log(mean / 5000), 0, 0, 0]]), np.array([5000]), np.array([0, 1, 2, 9, 40, 1100])
    peer = stats.betanbinom(r, alpha, mean * (alpha - 1) / r)
    assert peer.mean() == pytest.approx(mean)
    np.testing.assert_allclose(FAMILY.log_pmf(flat(r, alpha), own, x, length), peer.logpmf(x), rtol=1e-9)
    np.testing.assert_allclose(FAMILY.survival(flat(r, alpha), own, x[1:], length), peer.sf(x[1:] - 1), atol=1e-10)


def test_a_fractional_r_follows_the_formula_and_the_mean_is_length_times_rate():
    own, length, x = np.array([[-4.0, 0.4, -0.3, 0.2]]), np.array([333]), np.arange(200_000)
    r, alpha, beta = (mpmath.mpf(float(each[0])) for each in waring.parameters(SHARED, own, length))
    pmf = np.exp(FAMILY.log_pmf(SHARED, own, x, length))
    for k in 0, 1, 5, 300:
        exact = mpmath.rf(r, k) / mpmath.factorial(k) * mpmath.beta(alpha + r, beta + k) / mpmath.beta(alpha, beta)
        assert pmf[k] == pytest.approx(float(exact), rel=1e-10)
    assert pmf @ x == pytest.approx(333 * np.exp(-4))


def test_a_whole_novel_does_not_underflow():
    own, length = np.array([[np.log(0.05), 0, 0, 0]]), np.array([300_000])
    assert FAMILY.log_pmf(flat(4000, 9000), own, np.zeros(1), length) < -1000
    x = np.array([14_500, 15_000, 15_500])
    peer = stats.betanbinom(4000, 9000, 15_000 * 8999 / 4000)
    np.testing.assert_allclose(FAMILY.survival(flat(4000, 9000), own, x, length), peer.sf(x - 1), rtol=1e-6)


@pytest.fixture(scope="module")
def drawn():
    rng = np.random.default_rng(0)
    lengths = np.rint(rng.lognormal(np.log(120), 0.7, 600)).astype(int) + 1
    own = np.zeros((400, 4))
    own[:, 0] = rng.uniform(-8, -3, len(own))
    return draw(own, lengths, rng), lengths, own


def test_every_derivative_is_that_of_the_sum_over_every_cell(drawn):
    x, lengths, own = drawn[0][:, :30], drawn[1], drawn[2][:30] + np.random.default_rng(1).normal(0, 0.3, (30, 4))
    assert x.max() > 8  # both ways of summing are taken
    cells = replace(by_document(sparse.csr_array(x), Lengths(lengths))[0], given=own)
    for which, step in enumerate(1e-3 * np.eye(4)):
        below, here, above = (nll(SHARED, own + each * step, x, lengths) for each in (-1, 0, 1))
        pull = waring.DEVIATIONS.get(which, np.inf) ** -2
        found = waring.CoordinateObjective(which).derivatives(SHARED, own[:, which], cells, Progress())
        np.testing.assert_allclose(found.slope - pull * own[:, which], (above - below) / 2e-3, rtol=1e-3, atol=1e-3)
        np.testing.assert_allclose(found.curvature - pull, (above - 2 * here + below) / 1e-6, rtol=1e-3, atol=2e-3)

    shapes = waring.ShapeObjective(np.inf, SHARED[7])
    found = shapes.shared_derivatives(
        SHARED[:7], own[:, 0], cells, shapes.derivatives(SHARED[:7], own[:, 0], cells, Progress()), Progress()
    )

    def by(step, function):
        return lambda at: (function(at + step) - function(at - step)) / 2e-3

    slopes = [by(step, lambda shared: nll(shared, own, x, lengths).sum()) for step in 1e-3 * np.eye(8)[:7]]
    np.testing.assert_allclose(found.gradient, [slope(SHARED) for slope in slopes], rtol=1e-3, atol=1e-2)
    hessian = [[by(step, slope)(SHARED) for step in 1e-3 * np.eye(8)[:7]] for slope in slopes]
    np.testing.assert_allclose(found.hessian, hessian, rtol=1e-3, atol=5e-2)


def test_it_recovers_drawn_rates_and_predicts_nearly_as_well_as_the_truth(drawn):
    x, lengths, own = drawn
    fit = FAMILY.fit(sparse.csr_array(x), Lengths(lengths), Progress())
    assert fit.solution.converged
    assert np.median(np.abs(fit.own[:, 0] - own[:, 0])) < 0.08
    fresh = draw(own, lengths, np.random.default_rng(5))
    best = nll(SHARED, own, fresh, lengths).sum()
    assert best < nll(fit.shared, fit.own, fresh, lengths).sum() < 1.003 * best
    for sign in -1, 1:
        assert (nll(fit.shared, fit.own + sign * np.array([0.02, 0, 0, 0]), x, lengths) > fit.solution.nll).all()


def test_cancel_is_heard_within_a_stage(drawn):
    progress = Progress(lambda done, message: done > 0.4 and progress.cancel())
    with pytest.raises(Cancelled):
        FAMILY.fit(sparse.csr_array(drawn[0]), Lengths(drawn[1]), progress)


def test_its_file_keeps_every_parameter(topics, tmp_path):
    fitted = api.fit(api.load_corpus(topics), "waring")
    fitted.save(tmp_path / "w.loglog")
    np.testing.assert_array_equal(api.load_distribution(tmp_path / "w.loglog")._model.own, fitted._model.own)
    result("export", tmp_path / "w.loglog", "--format", "csv", "-o", tmp_path / "w.csv")
    assert (tmp_path / "w.csv").read_text("utf-8-sig").startswith("word,rate,balance,steadiness,tilt,c0,")


def test_on_reuters(corpora):
    folder = corpora("reuters_r8")
    assert result("fit", folder / "train", "--test", folder / "test", "--model", "waring")["test_nll_per_token"] <= 2.73


def test_a_words_own_exponent_is_as_likely_as_an_optimiser_finds(drawn):
    x, lengths = drawn[0][:, :12].copy(), Lengths(drawn[1])
    x[np.flatnonzero(x[:, 0])[9:], 0] = 0
    fit = OwnExponent().fit(sparse.csr_array(x), lengths, Progress())
    assert fit.own[0, 1] == pytest.approx(LogLog().fit(sparse.csr_array(x), lengths, Progress()).shared[0])
    for word in range(1, 12):
        best = optimize.minimize(
            lambda p, counts=x[:, word]: -LogLog().log_pmf(p[:1], p[1:], counts, counts).sum(),
            [1.0, 1.0],
            bounds=[(-3, np.log(198)), (-9, 12)],
        )
        assert best.fun - 1e-3 < fit.solution.nll[word] < best.fun + 0.3
