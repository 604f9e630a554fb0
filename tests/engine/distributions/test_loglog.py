import pkgutil
import re
from pathlib import Path

import mpmath
import numpy as np
import pytest
from scipy import sparse, special

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.distributions import conditional, normaliser
from loglog_gui.engine.distributions.cells import Lengths, by_histogram
from loglog_gui.engine.distributions.conditional import ConditionalLogLog
from loglog_gui.engine.distributions.intervals import shared_uncertainty
from loglog_gui.engine.distributions.loglog import LogLog, objective_and_gradient
from loglog_gui.engine.distributions.paper import PaperLogLog
from loglog_gui.engine.distributions.scaled import ScaledLogLog


def draw(s, b, documents, rng):
    x = np.arange(5000)
    return np.column_stack([rng.choice(x, documents, p=(w := (x + each) ** -s) / w.sum()) for each in b])


def fit(counts, family=None):
    return (family or LogLog()).fit(sparse.csr_array(counts), Lengths(counts.sum(axis=1)), Progress())


@pytest.mark.parametrize("s", [2.001, 2.3, 3.5, 7, 19, 60, 200])
def test_log_z_matches_mpmath(s):
    b = np.array([1e-6, 1e-3, 0.3, 1, 8.5, 40, 150, 500, 4e3, 1e5])
    # mpmath's Hurwitz zeta has an absolute tolerance, and ζ(200, 1e5) is 1e-997.
    with mpmath.workdps(40 + int(5.2 * s)):
        exact = [float(mpmath.log(mpmath.zeta(s, each))) for each in b]
    np.testing.assert_allclose(normaliser.log_normaliser(s, b) - s * np.log(b), exact, rtol=0, atol=1e-10)


@pytest.mark.parametrize("s", [0.2, 1.0, 1.7, 3.5, 90])
@pytest.mark.parametrize("last", [0, 1, 9, 10, 11, 3000])
def test_the_finite_normaliser_matches_its_sum(s, last):
    b = np.array([1e-4, 0.5, 20, 1e6])
    total = ((1 + np.arange(last + 1)[:, None] / b) ** -s).sum(axis=0)
    np.testing.assert_allclose(normaliser.log_finite_normaliser(s, b, np.array(last)), np.log(total), atol=1e-11)


def test_objective_and_gradients_are_the_papers():
    counts = draw(3.2, [0.2, 1.0, 4.0, 0.6], 60, np.random.default_rng(1))
    cells, column = by_histogram(sparse.csr_array(counts), Lengths(counts.sum(axis=1)))
    point = np.array([0.3, -1.0, 0.4, 1.1, -0.2])

    def equation_2(point):
        s, b = np.exp(point[0]) + 2, np.exp(point[1:])
        return s * np.log(counts + b).sum() + len(counts) * np.log(special.zeta(s, b)).sum()

    parts, by_alpha, by_beta = objective_and_gradient(point[0], point[1:][np.argsort(column)], cells)
    differences = [(equation_2(point + step) - equation_2(point - step)) / 2e-5 for step in 1e-5 * np.eye(5)]
    assert parts.sum() == pytest.approx(equation_2(point), rel=1e-12)
    np.testing.assert_allclose([by_alpha, *by_beta[column]], differences, rtol=1e-6)


@pytest.mark.parametrize("s", [2.6, 4.0])
def test_parameters_are_recovered_from_sampled_data(s):
    b = np.geomspace(0.5, 6, 40)
    found = fit(draw(s, b, 6000, np.random.default_rng(2)))
    assert found.solution.converged
    assert found.a == pytest.approx(-s, rel=0.02)
    np.testing.assert_allclose(np.exp(found.own), b, rtol=0.15)


def test_copies_in_one_group_do_not_narrow_the_interval():
    counts = draw(3.5, np.geomspace(1, 6, 6), 200, np.random.default_rng(4))

    def interval(counts, units):
        lengths = Lengths(counts.sum(axis=1))
        return shared_uncertainty(fit(counts), sparse.csr_array(counts), lengths, units, Progress()).a

    tripled = interval(np.tile(counts, (3, 1)), np.tile(np.arange(200), 3))
    single = interval(counts, np.arange(200))
    assert tripled.high - tripled.low == pytest.approx(single.high - single.low, rel=0.05)


def test_without_burstiness_the_fit_says_that_it_is_at_the_geometric_limit():
    found = fit(np.random.default_rng(5).poisson(0.7, (400, 20)))
    assert found.a == pytest.approx(-200)
    assert "geometric" in found.warnings[0]


def test_the_papers_solver_comes_close_to_the_exact_one():
    counts = draw(3.3, np.geomspace(0.3, 6, 30), 800, np.random.default_rng(6))
    exact, paper = fit(counts), fit(counts, PaperLogLog())
    assert paper.solution.converged
    assert paper.a == pytest.approx(exact.a, abs=0.005)
    np.testing.assert_allclose(paper.own, exact.own, atol=0.01)


def test_the_conditional_likelihood_is_equation_10_summed_by_brute_force():
    counts = draw(2.8, np.geomspace(0.5, 9, 12), 400, np.random.default_rng(7))
    found = fit(counts, ConditionalLogLog())
    a, b = found.a, np.exp(found.own)
    normalisers = sum(
        np.log(((np.arange(length + 1)[:, None] + b) ** a).sum(axis=0)).sum() for length in counts.sum(axis=1)
    )
    assert found.nll == pytest.approx(normalisers - a * np.log(counts + b).sum(), abs=1e-3)


def test_the_conditional_gradients_are_equations_11_and_13():
    counts, family = draw(2.8, [0.5, 2.0, 9.0], 50, np.random.default_rng(8)), ConditionalLogLog()
    cells, column = by_histogram(sparse.csr_array(counts), Lengths(counts.sum(axis=1)))
    a, b = -1.7, np.array([0.3, 1.1, 6.0])
    by_a, by_b = -np.log(counts + b).sum(), -(a / (counts + b)).sum(axis=0)
    for length in counts.sum(axis=1):
        shifted = np.arange(length + 1)[:, None] + b
        chance = shifted**a / (shifted**a).sum(axis=0)
        by_a, by_b = by_a + (chance * np.log(shifted)).sum(), by_b + (chance * a / shifted).sum(axis=0)

    beta = np.log(b)[np.argsort(column)]
    here = conditional.objective(-a, beta, cells, Progress())
    [by_alpha] = family.shared_derivatives(np.log([-a]), beta, cells, here, Progress()).gradient
    np.testing.assert_allclose([by_alpha / a, *here.slope[column] / b], [by_a, *by_b], rtol=1e-4)


def test_the_manual_maps_equations_to_functions_that_exist():
    manual = (Path(__file__).parents[3] / "docs" / "reference" / "word-models.md").read_text(encoding="utf-8")
    names = re.findall(r"`(\w+\.[\w.]+)`", manual.split("| Equation |")[1].split("\n\n")[0])
    assert len(names) > 8
    assert all(callable(pkgutil.resolve_name(f"loglog_gui.engine.distributions.{name}")) for name in names)


@pytest.mark.parametrize("a", [-4.5, -150])
def test_the_scaled_mean_is_length_times_rate(a):
    x = np.arange(200_000)
    pmf = np.exp(ScaledLogLog().log_pmf(np.log([-a - 2]), np.log([[1e-5], [0.02]]), x, np.array([300])))
    np.testing.assert_allclose(pmf @ x, [0.003, 6], rtol=1e-5)
