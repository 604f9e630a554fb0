import csv
import sys
from types import SimpleNamespace

import click
import pytest

from loglog_gui.cli.main import main
from loglog_gui.cli.output import print_rows
from tests.support import refusal, result, run, topic_files, write_folder


def test_inspect(tmp_path):
    write_folder(tmp_path, {"a/1": "Oil oil and gas", "a/2": "", "b/3": "oil", "b/4": bytes(range(9))})
    found = result("inspect", tmp_path, "--words", "OIL,none")
    assert (found["documents"], found["tokens"], found["vocabulary"], found["classes"]) == (3, 5, 3, {"a": 2, "b": 1})
    assert found["words"] == {"OIL": {"count": 3, "documents": 2}, "none": {"count": 0, "documents": 0}}
    assert [entry["path"] for entry in found["skipped"]] == ["b/4"]
    assert result("inspect", tmp_path, "--ngrams", 2, "--min-df", 1, "--max-words", 5)["vocabulary"] == 5


def test_fit_gives_null_where_a_figure_does_not_apply(topics):
    loglog, poisson = (result("fit", topics, "--model", name, "--words", "ship,none") for name in ("loglog", "poisson"))
    assert loglog["a"] < -2 < 0 < loglog["words"]["ship"]["b"]
    assert loglog["converged"] is True
    assert loglog["nll"] < poisson["nll"]
    assert (
        poisson["a"]
        is poisson["words"]["ship"]["b"]
        is loglog["words"]["none"]["b"]
        is loglog["test_nll_per_token"]
        is None
    )


def test_a_split_folder_is_the_same_as_the_test_flag(tmp_path):
    train, test = (
        write_folder(tmp_path / "train", topic_files(10)),
        write_folder(tmp_path / "test", topic_files(5, 1)),
    )
    assert (
        result("fit", tmp_path)["test_nll_per_token"] == result("fit", train, "--test", test)["test_nll_per_token"] > 0
    )
    one, other = (
        result("compare", *source, "--models", "svm:C=10")["results"][0]
        for source in ([tmp_path], [train, "--test", test])
    )
    assert one["model"] == "svm:C=10"
    assert 0.6 < one["accuracy"] == other["accuracy"] <= 1


def test_words_of_a_class_lead_with_its_keywords(topics, tmp_path):
    found = result("words", topics, "--class", "Sea", "-o", tmp_path / "w.csv")["words"]
    assert {row["word"] for row in found[:4]} == {"ship", "sail", "harbour", "tide"}
    with (tmp_path / "w.csv").open(encoding="utf-8-sig") as file:
        assert [(row["word"], int(row["count"])) for row in csv.DictReader(file)] == [
            (row["word"], row["count"]) for row in found
        ]


def test_train_then_predict(topics, tmp_path):
    path = tmp_path / "m.loglog"
    assert result("train", topics, "--model", "logistic", "--ngrams", 2, "-o", path)["path"] == str(path)
    new = write_folder(tmp_path / "new", {"1.txt": "The ship and the tide", "2.txt": "A comet in orbit"})
    found = result("predict", path, new)["predictions"]
    assert [(each["document"], each["label"]) for each in found] == [("1.txt", "sea"), ("2.txt", "sky")]
    assert sum(found[0]["scores"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("command", "word"), [("inspect", "farm"), ("fit", "likelihood"), ("words", "the"), ("compare", "SVM")]
)
def test_without_json_the_output_is_for_reading(topics, command, word):
    code, out, _ = run(command, topics)
    assert code == 0
    assert word in out


def test_bad_input_is_one_plain_line(topics, tmp_path):
    (tmp_path / "bad.loglog").write_text("nonsense")
    result("fit", topics, "-o", tmp_path / "fit.loglog")
    assert "no documents" in refusal("inspect", write_folder(tmp_path / "empty", {}))
    assert "two classes" in refusal("compare", topics / "sea")
    assert "damaged" in refusal("predict", tmp_path / "bad.loglog", topics)
    assert "not a classifier" in refusal("predict", tmp_path / "fit.loglog", topics)
    assert "folds" in refusal("compare", topics, "--folds", 1)
    assert "no class" in refusal("words", topics, "--class", "moon")
    assert "could not be saved" in refusal("train", topics, "--model", "svm", "-o", tmp_path / "no" / "m.loglog")
    assert "--model" in refusal("fit", topics, "--model", "zipf")


def test_each_result_is_named_as_it_was_typed(topics):
    found = result("compare", topics, "--models", "svm,svm:min-df=999,svm:C=1")
    assert [each["model"] for each in found["results"]] == ["svm", "svm:C=1"]


def test_columns_line_up_beside_double_width_letters(tmp_path):
    _, out, _ = run("inspect", write_folder(tmp_path, {"体育新闻/1": "x", "sport/2": "y"}))
    assert {"sport             1", "体育新闻          1"} <= set(out.splitlines())


def test_on_windows_a_pattern_is_not_taken_for_file_names(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write_folder(tmp_path, {"corpus/a/1": "red rose"}))
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(click.core.os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["loglog", "inspect", "corpus", "--token-pattern", "[a-z]*", "--json"])
    assert main() == 0
    assert '"tokens": 2' in capsys.readouterr().out


def test_a_column_with_a_negative_interval_is_aligned_as_numbers(capsys):
    print_rows([("Model", "Kappa"), ("a", "0.9 (0.8–1.0)"), ("b", "0.0 (−0.1 to 0.1)")])
    assert len({len(line) for line in capsys.readouterr().out.splitlines()}) == 1
