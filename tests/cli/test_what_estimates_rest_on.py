"""With default settings a figure holds, or is asked about, or is withheld."""

import csv

import numpy as np
import pytest
from scipy.stats import hypergeom
from sklearn.metrics import precision_score, recall_score

import loglog_gui as ll
from loglog_gui.engine.analyses.words.keyness import keyness, other_classes
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from tests.shares_support import posts, write_partly_labelled
from tests.support import (
    TOPICS,
    authors_files,
    dataset_of,
    lexicon_of,
    open_dataset,
    refusal,
    result,
    run,
    write_folder,
)


def write(path, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def made(count, seed=0, on_topic=0.6):
    rng = np.random.default_rng(seed)
    truth = rng.choice(list(TOPICS), count, p=(0.6, 0.3, 0.1))
    return posts(truth, rng, on_topic), truth


@pytest.fixture
def table(tmp_path):
    return tmp_path / "t.csv"


@pytest.fixture
def model(tmp_path):
    texts, truth = made(600)
    result("train", write(tmp_path / "m.csv", text=texts, label=truth), "--model", "svm", "-o", tmp_path / "m.loglog")
    return tmp_path / "m.loglog"


def test_our_own_predictions_are_never_counted_as_labels(model, table, tmp_path):
    assert run("predict", model, write(table, text=made(200, 1)[0]), "-o", tmp_path / "p.csv")[0] == 0
    for flags in [], ["--label-column", "predicted"]:
        assert "“predicted” holds a model's guesses" in refusal("shares", tmp_path / "p.csv", *flags)
        assert "two classes" in refusal("compare", tmp_path / "p.csv", *flags)


@pytest.mark.parametrize("name", ["gpt_label", "GPT-4o", "llmSentiment", "Prediction", "model label"])
def test_nor_is_a_column_named_like_a_models(name, table):
    texts, truth = made(100)
    write(table, text=texts, **{name: truth})
    assert f"“{name}” holds a model's guesses" in refusal("shares", table)
    assert result("shares", table, "--label-column", name, "--predictions", "none")["margin"] == 0


def test_a_cars_model_is_a_label(table):
    texts, truth = made(100)
    assert result("shares", write(table, text=texts, model=truth))["margin"] == 0


def test_another_models_labels_are_checked_and_corrected(table):
    texts, truth = made(1500)
    rng = np.random.default_rng(1)
    guesses = np.where(rng.random(1500) < 0.3, "sea", truth)
    checked = rng.choice(1500, 200, replace=False)
    labels = np.where(np.isin(np.arange(1500), checked), truth, "")
    write(
        table,
        text=texts,
        label=labels,
        robot=[rng.choice(["{}", "{}.", "Label: **{}**"]).format(each.title()) for each in guesses],
    )
    printed = result("shares", table, "--random-labels", "yes", "--predictions", "robot")
    assert vars(ll.shares(ll.load_corpus(table), random_labels=True, predictions="robot")) == printed
    assert printed["predictions_accuracy"] == pytest.approx((guesses == truth)[checked].mean())
    for key, score in ("precision", precision_score), ("recall", recall_score):
        theirs = score(truth[checked], guesses[checked], average=None)
        assert [each[key] for each in printed["predictions"]] == pytest.approx(theirs)
    [sea] = [each for each in printed["predictions"] if each["class"] == "sea"]
    assert sea["share_low"] < (truth == "sea").mean() < sea["share_high"] < sea["counted"] == (guesses == "sea").mean()
    assert printed["margin"] < 0.8 * result("shares", table, "--random-labels", "yes")["margin"]


def test_labels_of_unknown_origin_are_asked_about_and_picked_ones_never_score(table, tmp_path):
    write_partly_labelled(table)
    assert "--random-labels yes or no" in refusal("compare", table)
    assert "drawn at random" in refusal("compare", table, "--random-labels", "no")
    assert "on 60 documents" in result("compare", table, "--random-labels", "yes", "--models", "svm")["evaluation"]
    card = result("train", table, "--model", "svm", "-o", tmp_path / "m.loglog")["card"]
    assert not card["evaluation"]


def test_a_few_unlabelled_documents_raise_no_question(table):
    write_partly_labelled(table, 280)
    assert result("compare", table, "--models", "svm")["results"]


def test_retweets_make_no_keywords(table):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.zipf(1.3, 14) % 3000) for _ in range(800)]
    labels = rng.choice(["a", "b"], 800)
    rows = np.repeat(np.arange(800), 1 + (rng.random(800) < 0.1) * rng.integers(1, 15, 800))
    write(table, text=[f"RT @u{place}: {texts[row]}" for place, row in enumerate(rows)], label=labels[rows])
    lexicon = lexicon_of(open_dataset(table), 0)
    assert np.nanmin(keyness(lexicon, other_classes(lexicon, None)).q) > 0.05


def test_copies_of_training_documents_do_not_score_in_a_test_set(table, tmp_path):
    (texts, truth), (new, new_truth) = made(300), made(100, 1)
    write(table, text=texts, label=truth)
    leaked = write(tmp_path / "x.csv", text=[*new, *(f"{text}!" for text in texts)], label=[*new_truth, *truth])
    clean = write(tmp_path / "c.csv", text=new, label=new_truth)
    ours, right = (result("compare", table, "--test", test, "--models", "svm") for test in (leaked, clean))
    assert ours["results"][0]["accuracy"] == right["results"][0]["accuracy"]
    assert "300 test documents have a copy in training" in " ".join(ours["notes"])


def test_no_recall_is_promised_on_six_hits_even_with_their_copies(table, tmp_path):
    texts, _ = made(200)
    write(table, text=[*texts, *texts[:6] * 4], label=["hit"] * 6 + ["miss"] * 194 + ["hit"] * 24)
    assert "has 6 documents of “hit”" in refusal("compare", table, "--find", "hit")
    assert "--recall 0.85" in refusal("train", table, "--find", "hit", "--model", "svm", "-o", tmp_path / "m.loglog")


@pytest.mark.parametrize("name", ["logistic", "naive-bayes", "svm", "loglog-nb", "perceptron"])
def test_confidence_means_what_it_says_on_new_texts(name, table):
    def padded(count, seed):
        """Words of no use, on which a model overfits."""
        rng, (texts, truth) = np.random.default_rng(seed), made(count, seed)
        return [" ".join([text, *(f"n{n}" for n in rng.integers(0, 900, 12))]) for text in texts], truth

    texts, truth = padded(600, 0)
    corpus, (new, new_truth) = ll.load_corpus(write(table, text=texts, label=truth)), padded(3000, 1)
    calibrated, raw = ll.train(corpus, name), ll.train(corpus, name, calibrate=False)
    confidence = np.mean([max(each.values()) for each in calibrated.scores(new)])
    assert confidence == pytest.approx(np.mean(calibrated.predict(new) == new_truth), abs=0.06)
    assert raw.predict(new) == calibrated.predict(new)
    if name in ("logistic", "naive-bayes"):
        assert np.mean([max(each.values()) for each in raw.scores(new)]) > confidence + 0.08


def test_the_best_of_many_useless_models_is_not_stated_above_chance():
    models = [parse_classifier(f"{name}:max-words={n}") for name in ("svm", "naive-bayes") for n in (20, 60, 120, 200)]
    own, stated = [], []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        texts = [" ".join(f"w{word}" for word in rng.integers(0, 200, 10)) for _ in range(100)]
        done = compare_classifiers(dataset_of(texts, ["a", "b"] * 50), models, EvaluationSettings(folds=2), Progress())
        own.append(done.figure(done.ranked[0]).value)
        stated.append(done.after_choice.value)
    assert np.mean(own) > 0.535
    assert np.mean(stated) == pytest.approx(0.5, abs=0.02)


def test_a_text_that_the_model_cannot_judge_gets_no_label(model, table):
    german = "Das ship lag still im Hafen, als die tide kam und niemand mehr an Bord das sail setzen wollte"
    texts = ["", "👎👎", "Всё было ужасно", german, "ship sail tide", "a ship's zigzagging tide"]
    expected = [None, None, None, None, "sea", "sea"]
    assert ll.load_model(model).predict(texts) == expected
    printed = result("predict", model, write(table, text=texts, id=range(6)))["predictions"]
    assert [each["label"] for each in printed] == expected
    assert printed[3]["warning"] == "The model knows only 16% of these words."  # 3 of 19


def test_a_foreign_sentence_gets_no_label_for_the_words_that_it_shares_by_chance(model):
    texts = ["Das ship lag im Hafen, als die tide kam, ohne sail", "ship zzz yyy xxx"]  # 3 of 11, and 1 of 4
    assert ll.load_model(model).predict(texts) == [None, "sea"]


def test_a_text_unlike_every_author_gets_no_author(tmp_path):
    known = {f"{name.partition('_')[0]}/{name}": text for name, text in authors_files().items()}
    stranger = " ".join(["w59 w58 w57 w3"] * 600)
    result("train", write_folder(tmp_path / "k", known), "--model", "delta", "-o", tmp_path / "m.loglog")
    assert ll.load_model(tmp_path / "m.loglog").predict([stranger, known["Ash/Ash_Book0.txt"]]) == [None, "Ash"]


@pytest.mark.parametrize("labels", [50, 200])
def test_what_no_draw_has_met_has_an_upper_bound(labels, table):

    write_partly_labelled(table, labels, 1000)
    bound = result("shares", table, "--random-labels", "yes")["unmet"]
    assert (
        hypergeom.pmf(0, 1000, np.ceil(1000 * bound), labels) <= 0.05 < hypergeom.pmf(0, 1000, 800 * bound // 1, labels)
    )


def test_blank_texts_are_counted_apart(table):
    texts, truth = made(100)
    write(table, text=[*texts, *[" "] * 50], label=[*truth, *[""] * 50], id=range(150))
    printed = result("shares", table)
    assert (printed["documents"], printed["blank"], printed["margin"]) == (100, 50, 0)


def test_added_documents_are_a_wave_that_needs_labels_of_its_own(table, tmp_path):
    texts, truth = made(200)
    write(table, text=texts, label=truth)
    later = write(tmp_path / "march.csv", Text=made(300, 1)[0])
    assert "labels drawn at random" in refusal("shares", table, "--add", later, "--by", "wave")


def test_the_finding_is_of_the_class_that_differs_and_not_of_the_commonest(table):
    labels = ["common"] * 50 + ["fell"] * 40 + ["rose"] * 10 + ["common"] * 50 + ["fell"] * 15 + ["rose"] * 35
    write(table, text=[f"post {row}" for row in range(200)], label=labels, month=["May"] * 100 + ["June"] * 100)
    assert "“common”" not in result("shares", table, "--by", "month")["findings"][1]
