import mpmath
import numpy as np
import pytest
from scipy import stats

from loglog_gui.engine.analyses.words.fit_check import binomial_range, check_fit
from loglog_gui.engine.analyses.words.goodness import goodness
from loglog_gui.engine.analyses.words.overview import instructive_failure, opening_word
from loglog_gui.engine.analyses.words.profile import Subject, fit_alone, profile
from loglog_gui.engine.analyses.words.sentences import expectation_table, fit_verdict
from loglog_gui.engine.analyses.words.working import Values, formula, likelihood_surface, work_through
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.distributions.registry import FAMILIES
from tests.support import dataset_of, lexicon_of, subject_of


@pytest.fixture(scope="module")
def lexicon(sample):
    return lexicon_of(sample).with_fits(FAMILIES, Progress())


def check(lexicon, word, name="loglog"):
    return check_fit(profile(subject_of(lexicon, word), [name], [], Progress()), name, lexicon, Progress())


def test_the_test_is_pearsons_on_pooled_bins():
    x = np.repeat([0, 1, 2, 3, 4], [50, 30, 8, 10, 2])
    lexicon = lexicon_of(dataset_of([f"d{n} " + "w " * count for n, count in enumerate(x)])).with_fits(
        ["poisson"], Progress()
    )
    found = goodness(x, fit_alone(subject_of(lexicon, "w"), "poisson", Progress()), lexicon.lengths)
    poisson = stats.poisson(x.mean())
    assert 100 * poisson.sf(3) < 3 < 100 * poisson.pmf(3)
    expected = 100 * np.append(poisson.pmf([0, 1, 2]), poisson.sf(2))
    assert found.p == pytest.approx(stats.chisquare([50, 30, 8, 12], expected).pvalue / 0.9)
    assert (found.low, found.high, found.observed, found.expected) == (3, None, 12, pytest.approx(expected[3]))


def test_one_wild_count_is_a_misfit_though_the_pooled_bins_agree():
    x = np.repeat([0, 1, 2, 3, 4, 12], [36, 37, 18, 6, 2, 1])
    lexicon = lexicon_of(dataset_of([f"d{n} " + "w " * count for n, count in enumerate(x)])).with_fits(
        ["poisson"], Progress()
    )
    found = check(lexicon, "w", "poisson")
    assert found.goodness.p == pytest.approx(100 * stats.poisson(x.mean()).sf(11) / 0.1)
    assert "it expects no document with 12 or more, and finds 1" in fit_verdict(found)


@pytest.mark.slow
def test_the_column_agrees_with_each_words_verdict(lexicon):
    words = np.argsort(-lexicon.statistics.count)[:6000:75]
    subjects = [Subject.of_word(lexicon, word) for word in words]
    one_by_one = [goodness(each.x, fit_alone(each, "loglog", Progress()), lexicon.lengths).p for each in subjects]
    np.testing.assert_allclose(lexicon.loglog_p[words], one_by_one, rtol=1e-3)
    assert 10 < np.isnan(one_by_one).sum() < 70


@pytest.mark.parametrize("documents", [1, 24, 1500, 10**6])
def test_the_band_is_the_binomials_quantiles(documents):
    shares = np.array([1e-30, 1e-7, 0.002, 0.3, 0.999, 1])
    np.testing.assert_array_equal(
        binomial_range(documents, shares), stats.binom.ppf([[0.025], [0.975]], documents, shares)
    )


def test_a_misfit_is_named_and_offered_a_better_curve(lexicon):
    mexico = check(lexicon, "Mexico")
    assert fit_verdict(mexico).startswith("Log-log does not fit (p < 0.001)")
    assert "Waring fits" in fit_verdict(mexico)
    five = next(row for row in expectation_table(mexico).records() if row["occurrences"] == "5")
    assert (five["observed"], round(five["expected"]), five["outside"]) == (12, 1, "too many")
    assert check(lexicon, "Mexico", "waring").better is None
    assert fit_verdict(check(lexicon, "Acapulco")).startswith("Too few")


def test_waring_follows_the_hump_that_loglog_cannot(lexicon):
    def misplaced(name):
        found = check(lexicon, "the", name).profile
        return np.abs(found.observed.documents - found.curves[name].expected.documents).sum() / 2 / 1500

    assert misplaced("waring") < 0.08 < 0.25 < misplaced("loglog")


def test_the_first_word_is_bursty_and_fits_and_the_failure_does_not(lexicon):
    first = opening_word(lexicon)
    assert lexicon.statistics.burstiness[first] > 2
    assert check(lexicon, lexicon.vocabulary.names[first]).goodness.fits
    assert not check(lexicon, lexicon.vocabulary.names[first], "unigram").goodness.fits
    assert lexicon.vocabulary.names[instructive_failure(lexicon)] == "the"
    tiny = lexicon_of(dataset_of(["a b", "b"]))
    assert (tiny.vocabulary.names[opening_word(tiny)], instructive_failure(tiny)) == ("b", None)


def test_the_papers_equations_against_mpmath(lexicon):
    found = profile(subject_of(lexicon, "Mexico"), [], [], Progress())
    values, documents = np.unique(found.subject.x, return_counts=True)

    def objective(alpha, beta):
        a, b = -mpmath.exp(alpha) - 2, mpmath.exp(beta)
        return sum(
            int(n) * (mpmath.log(mpmath.zeta(-a, b)) - a * mpmath.log(int(x) + b))
            for x, n in zip(values, documents, strict=True)
        )

    at = Values(-3.2, 0.7)
    working = work_through(found, at)
    assert np.exp(working.log_z) == pytest.approx(float(mpmath.zeta(3.2, 0.7)))
    assert working.nll == pytest.approx(float(objective(*at.logarithms)))
    lengths = found.subject.lexicon.lengths.each
    finite = np.cumsum((np.arange(lengths.max() + 1) + 0.7) ** -3.2)[lengths.astype(int)]  # equation 10
    assert working.conditional_nll == pytest.approx((np.log(finite) + 3.2 * np.log(found.subject.x + 0.7)).sum(), 1e-9)
    assert working.conditional_nll < working.nll
    assert working.by_alpha.value == pytest.approx(float(mpmath.diff(objective, at.logarithms, (1, 0))))
    assert working.by_beta.value == pytest.approx(float(mpmath.diff(objective, at.logarithms, (0, 1))))
    assert working.by_alpha.empirical == pytest.approx(np.log(found.subject.x + 0.7).mean())
    assert working.by_beta.empirical == pytest.approx((0.7 / (found.subject.x + 0.7)).mean())
    sums = np.cumsum((np.arange(working.terms[-1]) + 0.7) ** -3.2)[working.terms - 1]
    np.testing.assert_allclose(working.partial_sums * np.exp(working.log_z), sums)
    assert f"(x + 0.7)<sup>−3.2</sup> / {float(mpmath.zeta(3.2, 0.7)):.4g}<" in formula(working)
    assert "10⁶⁰⁰" in formula(work_through(found, Values(-200.0, 0.000999)))

    surface = likelihood_surface(found)
    rise = objective(surface.alphas[7], surface.betas[200]) - objective(surface.alphas[90], surface.betas[30])
    assert surface.excess[7, 200] - surface.excess[90, 30] == pytest.approx(float(rise))
    alphas, low, high = surface.within(100)
    assert float(objective(alphas[60], low[60]) - objective(alphas[60], high[60])) == pytest.approx(0, abs=0.1)
