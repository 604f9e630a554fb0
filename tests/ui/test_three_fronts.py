"""The window, the command line and the API give the same numbers and the same warnings."""

import json
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QAbstractButton

import loglog_gui
from loglog_gui.engine.tasks.registry import TASK_TITLES
from tests.shares_support import write_partly_labelled
from tests.support import result, run, topic_files, write_folder
from tests.ui.test_tasks_at_import import open_as_proposed

REFUSED = "svm:min-df=1000"  # no word is that common
MODELS = ["majority", "naive-bayes", REFUSED, "logistic", "loglog-nb"]


@pytest.fixture
def corpus(tmp_path):
    """With a small class, whose documents read like another class's."""
    rare = {f"rare/{number}.txt": text for number, text in enumerate(list(topic_files(5, seed=9).values())[:5])}
    return write_folder(tmp_path / "corpus", topic_files(20) | rare)


def test_a_comparison_with_a_refused_model_and_a_missed_class(user, corpus):
    user.drop(corpus)
    page = user.page("models")
    [svm] = [entry for entry in page.setup.entries if entry.form.value.name == "svm"]
    user.click(svm.unfold)
    user.type(svm.form.editors["min_df"], "1000", enter=True)
    user.click("Train")
    view = user.tab(page, "All figures").view
    keys = ["accuracy", "accuracy_low", "accuracy_high", "macro_f1"]
    shown = dict(zip(view.table.rows.tolist(), view.table.flat().records(), strict=True))
    in_window = [[shown[row][key] for key in keys] for row in sorted(shown)]

    printed = result("compare", corpus, "--models", ",".join(MODELS))
    on_command_line = [[each[key] for key in keys] for each in printed["results"]]

    with pytest.warns(UserWarning, match=r"SVM \(minimum documents: 1000\) failed"):
        scores = loglog_gui.compare(loglog_gui.load_corpus(corpus), MODELS)
    in_python = [[each.accuracy, *each.accuracy_interval, each.macro_f1] for each in scores]

    assert in_window == on_command_line == in_python
    trained = [spec for spec in MODELS if spec != REFUSED]
    assert [each.model for each in scores] == [each["model"] for each in printed["results"]] == trained
    assert scores.warnings == printed["notes"] == run("compare", corpus, "--models", ",".join(MODELS))[2].splitlines()
    assert page.verdict.notes.isVisible()
    assert page.verdict.notes.text.text() == " ".join(scores.warnings)
    assert scores.warnings[0].startswith("SVM (minimum documents: 1000) failed")
    assert "misses most of “rare” (finding 0 of 5)" in scores.warnings[1]


def test_labels_from_an_overconfident_model_for_texts_that_it_hardly_knows(user, topics, tmp_path):
    texts, path = ["ship zzz yyy xxx", "comet qqq www vvv"], tmp_path / "m.loglog"
    new = write_folder(tmp_path / "new", {f"{number}.txt": text for number, text in enumerate(texts)})
    trained = result("train", topics, "--model", "naive-bayes", "--no-calibrate", "-o", path)
    printed = result("predict", path, new)
    model = loglog_gui.load_model(path)

    user.drop(path)
    page = user.page("results")
    user.tab(page, "Many")
    user.click("Classify a folder…")
    user.name_file(new)

    labels = [each["label"] for each in printed["predictions"]]
    assert user.cells(page.batch.view, "predicted") == labels == model.predict(texts) == ["sea", "sky"]
    unknown, overconfident = printed["warnings"]
    assert "knows only 25% of these words" in unknown
    assert model.warnings_for(texts) == [unknown, overconfident]
    assert page.batch.warning.text.text() == f"{unknown} {overconfident}"
    assert model.warnings == trained["warnings"] == [overconfident]


def test_a_skipped_file(user, tmp_path):
    folder = write_folder(tmp_path / "corpus", topic_files(6) | {"sea/broken.docx": b"PK\x03\x04 not a zip"})
    [warning] = loglog_gui.load_corpus(folder).warnings
    assert warning.startswith("1 item was skipped, starting with sea/broken.docx")
    assert run("counts", folder, "-o", tmp_path / "counts.zip")[2].splitlines() == [warning]
    user.drop(folder)
    assert user.window.import_warning.text.text() == "1 item was skipped."


@pytest.mark.parametrize(
    ("labels", "flags"),
    [
        (["food", "food; price", "service"], ["--task", "several", "--empty", "unlabelled"]),
        (["1", "2", "3"], ["--task", "rating"]),
        (["other", "other", "wanted"], ["--find", "wanted"]),
    ],
    ids=["several", "rating", "finding"],
)
@pytest.mark.slow
def test_every_task_predicts_alike_in_the_window_the_command_line_and_a_new_process(labels, flags, user, tmp_path):
    table = tmp_path / "posts.csv"
    write_partly_labelled(table, 200, labels=labels)
    open_as_proposed(user, table)
    if "--find" in flags:
        goal = user.page("models").setup.goal
        user.choose(goal.kind, "Finding a class")
        user.choose(goal.sought, "wanted")
    else:
        corpus = user.page("corpus")
        user.sheet()
        user.choose(corpus.sheet.shape.form.editors["task"], TASK_TITLES[flags[1]])
        user.window.session.apply_draft()
        user.wait()
        user.page("models")
        if "several" in flags:
            user.click("Not labelled yet")
    user.tick_only("svm")
    user.click("Train")
    user.click("Yes, at random")
    page = user.page("results")
    user.tab(page, "Many")
    user.click("Classify the 100 unlabelled documents")
    user.click(page.exporter.findChildren(QAbstractButton)[0])
    user.name_file(tmp_path / "window.loglog")

    result("train", table, "--model", "svm", "-o", tmp_path / "command.loglog", *flags)
    printed = result("predict", tmp_path / "command.loglog", table)["predictions"]
    command = "from loglog_gui.launch import command_line; command_line()"
    arguments = ["predict", tmp_path / "window.loglog", table, "--json"]
    fresh = subprocess.run([sys.executable, "-c", command, *arguments], capture_output=True, check=True)
    assert json.loads(fresh.stdout)["predictions"] == printed
    rows = page.batch.view.table.rows
    assert user.cells(page.batch.view, "predicted") == [printed[row]["label"] for row in rows]
    strength = "margin" if "--find" in flags else "confidence"
    assert user.cells(page.batch.view, strength) == pytest.approx([printed[row]["confidence"] for row in rows])
    assert len({each["label"] for each in printed}) > 1
