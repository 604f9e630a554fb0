"""Figures on published corpora, measured independently with numpy prototypes and scikit-learn."""

import pytest

from tests.benchmarks import goals
from tests.support import result


@pytest.mark.parametrize(
    ("model", "a", "nll", "oil", "the"),
    [("loglog", -3.54876, 1_765_474.37, 0.9186, 8.338), ("loglog-conditional", -3.51562, 1_764_894.52, 0.9042, 8.715)],
)
def test_reuters_fits(corpora, model, a, nll, oil, the):
    found = result("fit", corpora("reuters_r8") / "train", "--model", model, "--words", "oil,the")
    assert found["a"] == pytest.approx(a, abs=0.001)
    assert found["nll"] == pytest.approx(nll, abs=0.1)
    assert [found["words"][word]["b"] for word in ("oil", "the")] == pytest.approx([oil, the], rel=1e-3)


@pytest.mark.parametrize(
    ("model", "low", "high"),
    [
        ("poisson", 3.679, 3.683),
        ("unigram", 3.226, 3.230),
        ("loglog", 3.040, 3.044),
        ("negative-binomial", 2.8, 2.85),
        ("loglog-scaled", 2.78, 2.81),
    ],
)
def test_reuters_held_out_likelihood(corpora, model, low, high):
    assert low <= result("fit", corpora("reuters_r8"), "--model", model)["test_nll_per_token"] <= high


def test_newsgroups_accuracy(corpora):
    least = {"svm": 0.855, "logistic": 0.845, "naive-bayes": 0.79}
    found = result("compare", corpora("20news"), "--models", ",".join(least))["results"]
    assert all(each["accuracy"] >= least[each["model"]] for each in found), found


def test_reuters_accuracy_of_the_automatic_search(corpora):
    assert result("compare", corpora("reuters_r8"), "--models", "auto")["results"][0]["accuracy"] >= 0.972


def test_movie_reviews_on_the_published_folds(corpora):
    flags = ["--models", "nbsvm", "--ngrams", 2, "--folds", 10, "--group", r"name:^cv(\d)"]
    assert result("compare", corpora("movie_reviews"), *flags)["results"][0]["accuracy"] >= 0.89


@pytest.mark.parametrize(
    ("job", "least", "most"),
    [
        ("Restaurants", {"micro_f1": 0.785}, {}),
        ("Ratings", {"weighted_kappa": 0.53}, {"mean_error": 0.52}),
        ("Nagtegaal", {"recall": 0.90, "precision": 0.15}, {}),
        ("Tweets", {}, {"calibration_error": 0.04}),
    ],
)
def test_goals_codes_and_ratings(corpora, job, least, most):
    found = goals.results(job, corpora(goals.JOBS[job][0]), ["svm"])["svm"]
    assert all(found[key] >= bound for key, bound in least.items()), found
    assert all(found[key] <= bound for key, bound in most.items()), found
