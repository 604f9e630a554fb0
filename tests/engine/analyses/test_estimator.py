"""The estimate against ppi-python, the interval against Wilson's and its own definition."""

import numpy as np
import pytest
import scipy.stats
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from statsmodels.stats.proportion import confint_proportions_2indep

from loglog_gui.engine.analyses.shares.estimator import Moments, labels_without_a_model, tuned_weights
from loglog_gui.engine.analyses.shares.settings import ShareSettings
from loglog_gui.engine.analyses.shares.use_case import estimate_shares
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.load import load_dataset
from tests.shares_support import write_partly_labelled


def moments(y, predicted, sample):
    weights = tuned_weights(y[sample], predicted, sample, together=False)
    return Moments.of(y[sample], weights * predicted, sample, np.zeros(len(y), int), 1)


def drawn(documents, labels, strength, seed=0):
    rng = np.random.default_rng(seed)
    y = (rng.random((documents, 1)) < 0.35).astype(float)
    return y, scipy.special.expit(strength * (2 * y - 1) + rng.normal(size=y.shape)), np.arange(labels)


@pytest.mark.parametrize(
    ("task", "labels"), [("classes", None), ("several", ["a", "a; b", "c"]), ("rating", ["1", "2", "5"])]
)
def test_the_shares_are_ppi_pythons_on_the_same_predictions(task, labels, tmp_path):
    write_partly_labelled(tmp_path / "t.csv", labels=labels)
    source = Source(str(tmp_path / "t.csv"), shape=ShapeSettings(task=task, random_labels="yes"))
    shares = estimate_shares(load_dataset(source, TextSettings(), Progress()), ShareSettings(), Progress()).shares
    y = shares.scheme.members[shares.corpus.targets.labels[shares.sample.rows]].astype(float)
    chances = shares.cross_fit.probabilities.astype(float)
    parts = y, chances[shares.places], np.delete(chances, shares.places, axis=0)
    if task == "several":
        expected = [ppi_mean_pointestimate(*(part[:, code] for part in parts)).item() for code in range(3)]
    else:
        expected = ppi_mean_pointestimate(*parts).tolist()
    if task == "rating":
        expected.append(ppi_mean_pointestimate(*(part @ [1, 2, 5] for part in parts)).item())
    assert shares.figures.value[0] == pytest.approx(expected, abs=1e-6)
    assert np.abs(shares.figures.value[0, :3] - y.mean(axis=0)).max() > 0.005  # the predictions did have a say


@pytest.mark.parametrize("strength", [-1, 0, 0.5, 1, 3])
def test_from_a_large_corpus_the_interval_nears_ppi_pythons(strength):
    y, predicted, sample = drawn(200_000, 3000, strength)
    low, high = ppi_mean_ci(y[sample], predicted[sample], predicted[3000:], alpha=0.05)
    ours = moments(y, predicted, sample)
    assert ours.mean.item() == pytest.approx(ppi_mean_pointestimate(y[sample], predicted[sample], predicted[3000:]))
    assert np.ravel(ours.ends()) == pytest.approx([low.item(), high.item()], abs=0.001)


@pytest.mark.parametrize(("hits", "labels"), [(0, 10), (4, 12), (17, 40), (40, 40)])
def test_without_predictions_it_is_wilsons_interval(hits, labels):
    y = (np.arange(labels) < hits).astype(float)[:, None]
    one = Moments.of(y, np.zeros((10**6, 1)), np.arange(labels), np.zeros(10**6, int), 1)
    expected = scipy.stats.binomtest(hits, labels).proportion_ci(method="wilson")
    assert np.ravel(one.ends()) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("hits", [1, 2, 3])
def test_after_a_few_hits_the_near_end_is_poissons(hits):
    y = (np.arange(200) < hits).astype(float)[:, None]
    low, high = np.ravel(Moments.of(y, np.zeros((10**6, 1)), np.arange(200), np.zeros(10**6, int), 1).ends())
    assert scipy.stats.poisson.sf(hits - 1, 200 * low) == pytest.approx(0.025, abs=1e-3)
    assert high == pytest.approx(scipy.stats.binomtest(hits, 200).proportion_ci(method="wilson").high, abs=1e-4)


def test_at_each_end_the_sample_is_just_plausible():
    """Mix in documents that all have, or all lack, the class until the mean is the end; the score is then 1.96."""
    y, predicted, sample = drawn(500, 80, 1)
    weighted = (tuned_weights(y[sample], predicted, sample, False) * predicted)[:, 0]
    ours = moments(y, predicted, sample)
    residuals = y[sample, 0] - weighted[sample]
    residuals = residuals.mean() + (residuals - residuals.mean()) * np.sqrt(80 / 78)
    for end, label in zip(np.ravel(ours.ends()), (0, 1), strict=True):
        part = (end - ours.mean.item()) / (label - ours.mean.item())
        mixed = np.append(residuals, label - weighted)
        variance = np.cov(mixed, aweights=np.repeat([(1 - part) / 80, part / 500], [80, 500]), ddof=0)
        assert abs(end - ours.mean.item()) / np.sqrt(variance / 80 * 420 / 499) == pytest.approx(1.959964)


def test_a_difference_without_a_model_is_newcombes(tmp_path):
    rows = [
        f"same,{'ab'[row % (3 + group) == 0] if row < 50 else ''},g{group}" for group in (0, 1) for row in range(9000)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["text,label,group", *rows]))
    dataset = load_dataset(
        Source(str(tmp_path / "t.csv"), shape=ShapeSettings(random_labels="yes")), TextSettings(), Progress()
    )
    shares = estimate_shares(dataset, ShareSettings(by="group", model="naive-bayes"), Progress()).shares
    found = shares.differences(np.array([1]), np.array([2])).at(0, 1)
    assert found == pytest.approx([4 / 50, *confint_proportions_2indep(17, 50, 13, 50, method="newcomb")], abs=1e-3)


def test_the_labels_for_a_margin_are_the_textbooks():
    assert labels_without_a_model(10**7, 0.05) == 381  # Wilson's interval needs z² fewer than Wald's 385
    assert labels_without_a_model(20, 0.001) == 20
