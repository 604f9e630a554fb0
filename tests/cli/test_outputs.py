"""No output replaces an input or a read-only file, and a name's ending is honoured or refused."""

import csv
import json
import os
import re

import pytest

import loglog_gui
from tests.support import refusal, result, topic_files, write_folder

TABLE = "text,label\n" + "".join(f"{text},{name[:3]}\n" for name, text in topic_files(6).items())


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A working folder with every kind of input. The bare names would pass for any format."""
    documents = {name.removesuffix(".txt"): text for name, text in topic_files(6).items()}
    labels = "file,label\n" + "".join(f"{name},{name[:3]}\n" for name in documents)
    write_folder(tmp_path / "folder", documents)
    monkeypatch.chdir(
        write_folder(tmp_path, {"data.csv": TABLE, "other.csv": TABLE, "labels.csv": labels, "stop": "a"})
    )
    result("train", "data.csv", "--model", "naive-bayes", "-o", "model")
    return tmp_path


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mode) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "inspect data.csv --report data.csv",
        "inspect data.csv --report folder/../data.csv",
        "inspect folder --labels labels.csv --report labels.csv",
        "inspect folder --stop-file stop --report stop",
        "words data.csv --test other.csv -o other.csv",
        "words data.csv --against-corpus other.csv -o other.csv",
        "fit folder -o folder/sea/sea0_00",
        "train folder --model svm -o folder/sea/sea0_00",
        "counts folder -o folder/sea/sea0_00",
        "predict model data.csv -o data.csv",
        "predict model data.csv -o model",
        "export model --format csv -o model",
        "export model --format onnx -o model",
    ],
)
def test_an_input_is_never_replaced_and_the_name_offered_works(work, line):
    before, (*arguments, target) = contents(work), line.split()
    message = refusal(*arguments, target)
    assert "inputs in use" in message
    assert contents(work) == before
    offered = (work / target).with_name(re.search("such as “(.*)”", message)[1])
    result(*arguments, offered)
    assert offered.stat().st_size
    assert before.items() < contents(work).items()


@pytest.mark.skipif(os.name != "posix", reason="makes links")
def test_a_link_is_no_way_round(work):
    (work / "link.csv").symlink_to("data.csv")
    (work / "folder" / "sea" / "linked").symlink_to(work / "stop")
    assert "in use" in refusal("words", "data.csv", "-o", "link.csv")
    assert "in use" in refusal("words", "link.csv", "-o", "data.csv")
    assert "in use" in refusal("words", "folder", "-o", "stop")


def test_results_kept_among_the_documents_can_be_written_again(work):
    for _ in range(2):
        result("words", "folder", "-o", "folder/words.csv")
        result("train", "folder", "--model", "svm", "-o", "folder/m.loglog")
    assert loglog_gui.load_model("folder/m.loglog").classes == ("farm", "sea", "sky")


def test_a_read_only_file_stays_as_it_is(work):
    (work / "other.csv").chmod(0o444)
    before = contents(work)
    assert "read-only. Choose another name, such as “other-2.csv”" in refusal("words", "data.csv", "-o", "other.csv")
    assert contents(work) == before


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("words data.csv -o x.ods", "x.csv"),
        ("predict model data.csv -o data.XLS", "data-2.csv"),
        ("train data.csv --model svm -o x.onnx", "x.loglog"),
        ("fit data.csv -o x.csv", "x.loglog"),
        ("export model --format csv -o x.xlsx", "x.csv"),
        ("export model --format onnx -o x.json", "x.onnx"),
        ("counts data.csv -o x.mtx", "x.zip"),
    ],
)
def test_an_ending_that_would_be_untrue_is_refused(work, line, offered):
    before = contents(work)
    assert f"such as “{offered}”" in refusal(*line.split())
    assert contents(work) == before


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("w.json", json.load),
        ("w.JSONL", lambda file: map(json.loads, file)),
        ("w.tsv", lambda file: csv.DictReader(file, delimiter="\t")),
        ("w.2024", csv.DictReader),
    ],
)
def test_a_table_is_written_as_its_ending_says(work, name, read):
    printed = result("words", "data.csv", "-o", name)["words"]
    with (work / name).open(encoding="utf-8-sig") as file:
        assert [(row["word"], int(row["count"])) for row in read(file)] == [(r["word"], r["count"]) for r in printed]


@pytest.mark.parametrize("make", [loglog_gui.train, loglog_gui.fit])
def test_in_python_a_model_is_not_saved_over_what_it_was_made_from(work, make):
    document = work / "folder" / "sea" / "sea0_00"
    before, model = document.read_bytes(), make(loglog_gui.load_corpus("folder"))
    with pytest.raises(loglog_gui.LogLogError, match="in use"):
        model.save(document)
    assert document.read_bytes() == before
    del model
    loglog_gui.load_model("model").save(document)  # which nothing uses any more
