"""What is said about a run, and about its models, is true."""

from dataclasses import replace

import numpy as np
import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.advice import class_warnings, rarest_class, swamped
from loglog_gui.engine.evaluation.card import caution
from loglog_gui.engine.evaluation.final_models import evaluation_card, train_model
from loglog_gui.engine.evaluation.leaderboard import leaderboard
from loglog_gui.engine.evaluation.significance import conclusions, verdicts
from tests import support
from tests.simulations.scores import comparison_of

COMMON, RARE = 1659, 45
Y_TRUE = np.repeat([0, 1], [COMMON, RARE])


def labels(found, false_alarms=0):
    return np.concatenate([np.arange(COMMON) < false_alarms, np.arange(RARE) < found]).astype(int)


def test_a_model_that_never_finds_a_tiny_class_is_warned_of_however_accurate():
    comparison = comparison_of(Y_TRUE, {"majority": labels(0), "svm": labels(0), "logistic": labels(22)})
    assert class_warnings(comparison) == [
        "Logistic regression misses most of “rare” (finding 22 of 45).",
        "SVM also misses most of a class.",
        "The classes are uneven: “common” swamps the smaller ones.",
    ]
    assert list(leaderboard(comparison).column("note").values) == ["", *["Misses most of “rare”"] * 2]


def test_balancing_takes_away_the_offer_to_balance_but_not_the_warning():
    comparison = comparison_of(Y_TRUE, {"svm:balance=yes": labels(15, 30)})
    assert class_warnings(comparison) == ["SVM (balance classes) misses most of “rare” (finding 15 of 45)."]
    assert not swamped(comparison)


def test_finding_most_of_every_class_brings_no_warning():
    assert not class_warnings(comparison_of(Y_TRUE, {"majority": labels(0), "svm": labels(23, 400)}))


def test_a_missed_class_need_not_be_small():
    y_true = np.repeat([0, 1, 2, 3], 10)
    comparison = comparison_of(y_true, {"svm": np.where(np.arange(40) == 10, 1, 0)}, classes=tuple("abcd"))
    assert class_warnings(comparison) == [
        "SVM misses most of “c” (finding 0 of 10), “d” (finding 0 of 10) and 1 other class."
    ]


def test_the_rarest_class_is_one_that_was_tested():
    assert rarest_class(comparison_of(2 * Y_TRUE, {}, classes=("common", "untested", "rare"))) == 2


def test_the_baseline_is_the_default_only_when_it_is_alone():
    comparison = comparison_of(Y_TRUE, {"majority": labels(0), "svm": labels(36, 400), "logistic": labels(30, 90)})
    assert (comparison.best, comparison.default) == (0, 2)
    assert comparison_of(Y_TRUE, {"majority": labels(0)}).default == 0


@pytest.fixture
def caution_for():
    model = train_model(support.dataset_of(["a b", "c d"], ["common", "rare"]), parse_classifier("svm"), 0, Progress())

    def find(y_pred, older=False, **changes):
        comparison = comparison_of(Y_TRUE, {"svm": y_pred})
        card = evaluation_card(comparison, comparison.results[0]) | changes
        card = {key: value for key, value in card.items() if not (older and key in ("kappa_interval", "missed"))}
        return caution(replace(model, card={"evaluation": card}))

    return find


def test_good_recall_of_a_rare_class_is_not_condemned_for_its_accuracy(caution_for):
    assert caution_for(labels(36, 400)) == ""
    assert caution_for(labels(36, 400), older=True).endswith("judge it class by class.")


@pytest.mark.parametrize("older", [False, True])
def test_a_model_that_only_echoes_the_largest_class_is_condemned(caution_for, older):
    assert caution_for(labels(0), older).startswith("Do not rely on these labels")


def test_a_models_card_tells_of_the_class_it_missed(caution_for):
    assert caution_for(labels(15, 5)) == "When tested, this model missed most of “rare” (finding 15 of 45)."
    assert caution_for(labels(15, 5), missed=[["rare"], 3]) == ""


@pytest.mark.parametrize("baseline", [{"majority": labels(0)}, {}])
def test_the_first_news_is_that_nothing_beats_the_baseline(baseline):
    unbeaten = "No model clearly beats the majority baseline's accuracy (97.4%)."

    def first(y_pred):
        return conclusions(comparison_of(Y_TRUE, baseline | {"svm": y_pred, "logistic": labels(0, 300)}))[0]

    assert first(labels(1)) == unbeaten
    assert first(labels(36, 200)) == f"{unbeaten} By kappa, SVM does better than chance."
    assert first(labels(20)).startswith("SVM is better than")


def test_what_holms_correction_did_is_not_blamed_on_the_corpus():
    # Six wins and no losses: p = 2/64 alone, and three times that as the least of three.
    comparison = comparison_of(Y_TRUE, {"majority": labels(0), "svm": labels(6), "logistic": labels(3)})
    news, against_second, against_baseline, _ = conclusions(comparison)
    assert "(97.4%), after Holm's correction for several comparisons." in news
    assert against_second.endswith("cannot be told apart on this corpus (p = 0.5 after Holm's correction).")
    assert against_second.startswith("SVM and Logistic regression")
    assert against_baseline == (
        "SVM leads Majority baseline (p = 0.031 alone), but among 3 comparisons that could be luck "
        "(p = 0.094 after Holm's correction)."
    )


def test_a_verdict_names_holms_correction_only_if_there_are_several_pairs():
    # Seven wins and no losses: p = 2/128, which Holm leaves as it is when it is the largest of three.
    pair = {"majority": labels(0), "svm": labels(7)}
    assert conclusions(comparison_of(Y_TRUE, pair)) == ["SVM is better than Majority baseline (p = 0.016)."]
    found = verdicts(comparison_of(Y_TRUE, pair | {"logistic": labels(45)}))[-1]
    assert found.sentence == "SVM is better than Majority baseline (p = 0.016 after Holm's correction)."


def test_five_groups_are_too_few_for_any_verdict():
    comparison = comparison_of(Y_TRUE, {"majority": labels(0), "svm": labels(45)}, np.arange(len(Y_TRUE)) % 5)
    assert all(each.startswith("Only 5 held-out groups: too few to judge") for each in conclusions(comparison))
    assert verdicts(comparison)[0].p == pytest.approx(2 / 32)


def test_the_command_line_gives_the_same_news_and_warnings(tmp_path):
    files = {f"{'rare' if number < 5 else 'common'}/{number}.txt": f"the same w{number}x" for number in range(120)}
    arguments = "compare", support.write_folder(tmp_path, files), "--models", "majority,svm"
    code, out, err = support.run(*arguments)
    assert code == 0
    unbeaten = "No model clearly beats the majority baseline's accuracy (95.8%)."
    assert out.splitlines()[-1] == f"No model can be recommended yet. {unbeaten}"
    assert "SVM misses most of “rare” (finding 0 of 5)." in err
    found = support.result(*arguments)
    assert found["conclusions"] == [unbeaten, out.splitlines()[-2]]
    assert found["recommended"] == {"model": None, "sentence": out.splitlines()[-1]}
    assert "SVM misses most of “rare” (finding 0 of 5)." in found["notes"]
