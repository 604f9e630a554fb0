"""Goals, codes and ratings give the same answers from the command line, from Python and in a new process."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn import metrics as oracle

import loglog_gui
from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from tests.support import TOPICS, refusal, result, run
from tests.task_support import (
    AWKWARD,
    awkward_flags,
    column_flags,
    corpus_of,
    goal_flags,
    goals_for,
    review_rows,
    write_rows,
)

JOBS = {
    "threshold": ("topic", "svm", {"find": "sky", "recall": 0.9}),
    "calibrated": ("topic", "loglog-nb", {"calibrate": True}),
    "codes": ("codes", "svm", {}),
    "some codes": ("some_codes", "naive-bayes", {"goal": "balanced"}),
    "rating": ("stars", "logistic", {}),
}
TEST_ROWS = review_rows(80, seed=7)
TEXTS = [row["text"] for row in TEST_ROWS]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("goals")
    write_rows(folder / "train.csv", review_rows())
    write_rows(folder / "test.csv", TEST_ROWS)
    for name, (column, spec, goal) in JOBS.items():
        flags = [*column_flags(column), *goal_flags(goal), "--model", spec, "--name", name]
        result("train", folder / "train.csv", *flags, "-o", folder / f"{name}.loglog")
    return folder


def by_scikit_learn(column, labels):
    truth = [row[column] for row in TEST_ROWS]
    if column == "stars":
        pair = np.array([truth, labels], int)
        kappa = oracle.cohen_kappa_score(*pair, weights="quadratic")
        return {"mean_error": oracle.mean_absolute_error(*pair), "weighted_kappa": kappa}
    codes = [code for code in TOPICS if any(code in label for label in truth)]
    pair = [[[code in label for code in codes] for label in side] for side in (truth, labels)]
    if column == "topic":
        precision, recall, *_ = oracle.precision_recall_fscore_support(*pair)
        return {"precision": precision[2], "recall": recall[2]}
    return {f"{mean}_f1": oracle.f1_score(*pair, average=mean) for mean in ("micro", "macro")}


@pytest.mark.parametrize("name", [name for name in JOBS if name != "calibrated"])
def test_compare_scores_the_very_model_that_train_gives(folder, name):
    column, spec, goal = JOBS[name]
    flags = [*column_flags(column), *goal_flags(goal), "--models", spec]
    [record] = result("compare", folder / "train.csv", "--test", folder / "test.csv", *flags)["results"]
    corpus = corpus_of(folder / "train.csv", column, test=folder / "test.csv")
    [score] = loglog_gui.compare(corpus, spec, **goal)
    labels = loglog_gui.load_model(folder / f"{name}.loglog").predict(TEXTS)
    assert loglog_gui.train(corpus, spec, **goal).predict(TEXTS) == labels
    for key, expected in by_scikit_learn(column, labels).items():
        assert record[key] == getattr(score, key) == pytest.approx(expected)
        assert (record[f"{key}_low"], record[f"{key}_high"]) == score.intervals[key]


@pytest.mark.slow
def test_a_new_process_gives_the_commands_predictions(folder):
    program = (
        "import json, sys, loglog_gui;"
        "texts = json.load(sys.stdin);"
        "models = map(loglog_gui.load_model, sys.argv[1:]);"
        "print(json.dumps([[m.predict(texts), m.scores(texts), m.confidences(texts)] for m in models]))"
    )
    paths = [folder / f"{name}.loglog" for name in JOBS]
    output = subprocess.check_output([sys.executable, "-c", program, *paths], input=json.dumps(TEXTS), text=True)
    for path, elsewhere in zip(paths, json.loads(output), strict=True):
        records = result("predict", path, folder / "test.csv")["predictions"]
        assert [[each[key] for each in records] for key in ("label", "scores", "confidence")] == elsewhere


def test_codes_and_expected_ratings(folder):
    model = loglog_gui.load_model(folder / "some codes.loglog")
    records = result("predict", folder / "some codes.loglog", folder / "test.csv")["predictions"]
    assert [each["labels"] for each in records] == model.codes(TEXTS)
    assert [each["label"] for each in records] == ["; ".join(codes) or "none" for codes in model.codes(TEXTS)]
    assert {len(codes) for codes in model.codes(TEXTS)} == {0, 1, 2}
    with pytest.raises(loglog_gui.LogLogError, match="Only a model of a rating"):
        model.expected(TEXTS)
    model = loglog_gui.load_model(folder / "rating.loglog")
    records = result("predict", folder / "rating.loglog", folder / "test.csv")["predictions"]
    means = [sum(int(step) * chance for step, chance in each["scores"].items()) for each in records]
    assert [each["expected"] for each in records] == pytest.approx(means) == model.expected(TEXTS)
    in_order = [label for _, label in sorted(zip(means, model.predict(TEXTS), strict=True))]
    assert in_order == sorted(in_order)
    assert len(set(in_order)) > 3


def test_the_unsure_are_left_without_a_label(folder):
    model, table = folder / "calibrated.loglog", folder / "test.csv"
    every, some = (result("predict", model, table, *flags) for flags in ((), ("--sure", 0.8)))
    labels = [each["label"] if each["confidence"] >= 0.8 else None for each in every["predictions"]]
    assert [each["label"] for each in some["predictions"]] == labels
    assert 5 < labels.count(None) < 75
    assert some["warnings"][-1].startswith(f"{labels.count(None)} of 80 documents left to you. On held-out documents")
    for wrong in ("80", "-1", "nan"):
        assert "from 0 to 1" in refusal("predict", model, table, "--sure", wrong)
    assert "a margin" in refusal("predict", folder / "threshold.loglog", table, "--sure", "inf")


@pytest.mark.parametrize("column", ["topic", "codes", "stars"])
def test_calls_keep_their_types_under_every_task(folder, column):
    corpus = corpus_of(folder / "train.csv", column)
    [score], model = loglog_gui.compare(corpus, "naive-bayes", folds=2), loglog_gui.train(corpus, "naive-bayes")
    numbers = [score.accuracy, *score.accuracy_interval, score.macro_f1, *model.scores(TEXTS)[0].values()]
    assert (type(score.accuracy_interval), set(map(type, numbers))) == (tuple, {float})
    assert set(map(type, [*model.predict(TEXTS), *model.classes, *corpus.labels])) == {str}
    assert (score.recall, score.micro_f1 is None, score.mean_error is None) == (
        None,
        column != "codes",
        column != "stars",
    )


@pytest.mark.parametrize(
    ("column", "flags", "cause"),
    [
        ("topic", "--find=air", "no class “air”"),
        ("topic", "--recall=0.9", "Name the class"),
        ("topic", "--goal=find", "Name the class"),
        ("topic", "--find=sky --recall=95", "from 0 to 1"),
        ("topic", "--find=sky --recall=0.9 --precision=0.9", "not both"),
        ("topic", "--find=sky --goal=balanced", "one goal"),
        ("stars", "--find=5", "A rating has no class to find"),
        ("codes", "--models=loglog-nb", "og-log"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(folder, column, flags, cause):
    assert cause in refusal("compare", folder / "train.csv", *column_flags(column), *flags.split())


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.slow
def test_awkward_data_gets_results_or_a_plain_refusal(name, tmp_path):
    """The classifiers take turns, so that each meets every task and goal."""
    flags, turn = awkward_flags(name, tmp_path), list(AWKWARD).index(name)
    specs = [*(each for each in CLASSIFIERS if each not in ("majority", "auto")), "naive-bayes:tune=yes"]
    for number, goal in enumerate(goals_for(name)):
        models = ["majority", "naive-bayes", specs[(turn + 3 * number) % len(specs)]]
        code, out, err = run("compare", *flags, *goal_flags(goal), "--models", ",".join(models), "--folds=2", "--json")
        if name in ("one class in training", "the same codes throughout", "no code at all"):
            assert (code, "at least two classes" in err) == (2, True)
        elif code == 2 and "find" in goal and "precision" not in goal:
            assert "takes at least 19" in err
        else:
            assert (code, "NaN" in out, "Infinity" in out) == (0, False, False), err
            assert len(json.loads(out)["results"]) >= 2


def test_no_accuracy_is_quoted_for_documents_of_another_kind(folder, tmp_path):
    rows = list(csv.DictReader((folder / "test.csv").read_text(encoding="utf-8").splitlines()))
    texts = [f"{row['text']} " + "zebra " * (len(row["text"].split()) // 2) for row in rows]
    (other := tmp_path / "other.csv").write_text("text\n" + "\n".join(f'"{text}"' for text in texts), encoding="utf-8")
    said = " ".join(result("predict", folder / "calibrated.loglog", other, "--sure", 0.8)["warnings"])
    assert "unlike the training documents: the model knows 6" in said
    assert "held-out" not in said
    printed = result("predict", folder / "calibrated.loglog", other)["predictions"]
    assert {each["confidence"] for each in printed} == {None}
    assert all(each["label"] for each in printed)
