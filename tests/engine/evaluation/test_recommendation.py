"""Which models are tried unasked, which is recommended, and why."""

from dataclasses import replace

import numpy as np
import pytest

from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.evaluation.recommendation import recommend
from loglog_gui.engine.evaluation.run import Run, side_by_side, what_differs
from loglog_gui.engine.evaluation.significance import paired_difference
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.encode import usual_comparison
from tests.simulations.scores import comparison_of
from tests.support import authors_files, dataset_of, result, write_folder

Y_TRUE = np.arange(1000) % 2


def wrong_on(start, end):
    return np.where((start <= np.arange(1000)) & (np.arange(1000) < end), 1 - Y_TRUE, Y_TRUE)


def advice(seconds=(1, 1), **models):
    comparison = comparison_of(Y_TRUE, {"majority": 0 * Y_TRUE, **models})
    timed = (
        replace(each, trials=[replace(each.trials[0], seconds=taken)])
        for each, taken in zip(comparison.results, (0, *seconds), strict=False)
    )
    return recommend(replace(comparison, results=tuple(timed)))


def test_a_clear_winner_is_recommended_however_slow():
    found = advice((90, 1), svm=wrong_on(0, 100), logistic=wrong_on(0, 200))
    assert (found.index, found.title) == (1, "Use SVM")
    assert found.reason.startswith("It is clearly better than Logistic regression. On new documents like these, expect")
    assert [each.value for each in found.differences] == pytest.approx([-0.4, 0, -0.1])


def test_one_that_is_all_but_as_good_and_much_quicker_is_preferred():
    close = {"svm": wrong_on(0, 100), "logistic": wrong_on(50, 153)}
    found = advice((30, 3), **close)
    assert found.sentence.startswith("Use Logistic regression. It is within 0.5 points of the best, SVM, and 10 times")
    assert advice((0.3, 0.03), **close).sentence.startswith("Use SVM. It did best here, though Logistic regression may")
    assert advice((30, 3), svm=wrong_on(0, 100), logistic=wrong_on(50, 156)).title == "Use SVM"


def test_two_runs_are_told_apart_by_their_best_models():
    first = comparison_of(Y_TRUE, {"svm": wrong_on(0, 200), "logistic": wrong_on(0, 300)})
    second = replace(comparison_of(Y_TRUE, {"svm": wrong_on(0, 100)}), text_settings=TextSettings(ngrams=2))
    runs = Run(1, Source(""), first), Run(2, Source(""), second)
    found = recommend(side_by_side(*runs)[0])
    assert found.sentence.startswith("Use Run 2: SVM. From the best of Run 1 to the best of Run 2 is +10.0 points (+8.")
    assert "chance" not in found.reason
    assert what_differs(*runs) == "The two runs differ in “Longest phrase”."


def test_nothing_is_recommended_that_has_not_beaten_the_baseline():
    found = advice(svm=wrong_on(0, 490))
    assert (found.index, found.title) == (None, "No model can be recommended yet")


def test_the_paired_interval_is_all_but_that_of_the_pairs_own_standard_error():
    y_true = np.arange(5000) % 2
    first, second = (np.repeat(right, [3000, 600, 400, 1000]) for right in ([1, 1, 0, 0], [1, 0, 1, 0]))
    run = comparison_of(y_true, {"svm": y_true ^ 1 ^ first, "logistic": y_true ^ 1 ^ second})
    reach = 1.96 * np.std(first - second) / np.sqrt(5000)
    assert paired_difference(run, *run.results) == pytest.approx((0.04, 0.04 - reach, 0.04 + reach), abs=3e-4)


def test_delta_joins_the_defaults_for_a_few_long_documents(topics, tmp_path):
    def defaults(words):
        texts = list(authors_files(words=words).values())
        return [each.spec for each in usual_comparison(dataset_of(texts, list("aaabbbccc")))]

    usual = ["majority", "naive-bayes", "svm", "logistic", "loglog-nb"]
    assert (defaults(100), defaults(1000)) == (usual, [*usual, "delta"])
    files = {name.replace("_", "/"): text for name, text in authors_files(books=6, words=1000).items()}
    printed = result("compare", write_folder(tmp_path, files))
    assert [each["model"] for each in printed["results"]] == [*usual, "delta"]
    accuracy = {each["model"]: each["accuracy"] for each in printed["results"]}
    assert accuracy[printed["recommended"]["model"]] == max(accuracy.values())


def test_the_defaults_recommend_a_good_model_for_the_federalist(corpora):
    printed = result("compare", corpora("federalist") / "known")
    assert {each["model"]: each["accuracy"] for each in printed["results"]}[printed["recommended"]["model"]] >= 0.9
