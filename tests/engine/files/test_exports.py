"""What leaves LogLog gives the same answers elsewhere."""

import csv
import doctest
import io
import json
import re
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import openpyxl
import pytest
import regex
from scipy import io as scipy_io
from scipy import special

import loglog_gui
from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.distributions.registry import FAMILIES
from loglog_gui.engine.files.model_files import save_model
from loglog_gui.engine.training.fitting import fit, scores_of
from loglog_gui.engine.training.model import Model
from loglog_gui.engine.workflow.predict import load_classifier
from tests.support import agree, refusal, result, topic_files, write_folder

DOCS = Path(__file__).parents[3] / "docs" / "reference"
TEXTS = [*topic_files(4, seed=2).values(), "", "Unknown wörds, don’t SHIP 北京", "ship tide " * 3000]
LINEAR = ["majority", "naive-bayes", "logistic", "svm:weighting=loglog:ngrams=2", "nbsvm", "perceptron"]


def counts_by_the_manual(texts, vocabulary, ngrams):
    [pattern] = re.findall(r"^\(\?V1\).*$", (DOCS / "file-formats.md").read_text(encoding="utf-8"), re.MULTILINE)
    rows = []
    for text in texts:
        tokens = regex.findall(pattern, unicodedata.normalize("NFC", text))
        words = [unicodedata.normalize("NFC", token.replace("’", "'").lower().replace("ς", "σ")) for token in tokens]
        found = Counter(" ".join(words[at : at + n]) for n in range(1, ngrams + 1) for at in range(len(words) - n + 1))
        rows.append([found[term] for term in vocabulary])
    return np.array(rows, np.float32)


def scores_by_the_manual(path, texts):
    """Follows docs/reference/file-formats.md with numpy and regex alone."""
    with zipfile.ZipFile(path) as archive:
        header, vocabulary = (json.loads(archive.read(f"{name}.json")) for name in ("model", "vocabulary"))
        arrays = {
            name[:-4]: np.load(io.BytesIO(archive.read(name))) for name in archive.namelist() if name.endswith(".npy")
        }
    x = counts_by_the_manual(texts, vocabulary, header["text"]["ngrams"]).astype(float)
    if header["weighting"] == "binary":
        x = np.sign(x)
    elif header["weighting"] != "counts":
        g = arrays["weighting"]
        x = np.log1p(x / g) if header["weighting"] == "loglog" else (x > 0) * (1 + np.log(np.maximum(x, 1))) * g
        x /= np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-30)
    scores = x @ arrays["weights"] + arrays["intercepts"]
    return special.softmax(scores, axis=1) if header["probabilistic"] else scores


@pytest.fixture(params=LINEAR)
def saved(request, topics, tmp_path):
    result("train", topics, "--model", request.param, "-o", tmp_path / "m.loglog")
    return tmp_path / "m.loglog"


def own_scores(path):
    return np.array([list(scores.values()) for scores in loglog_gui.load_model(path).scores(TEXTS)])


def test_the_manual_is_enough_to_use_a_model_file(saved):
    np.testing.assert_allclose(scores_by_the_manual(saved, TEXTS), own_scores(saved), atol=1e-5)


def test_onnxruntime_agrees(saved, tmp_path):
    path = result("export", saved, "--format", "onnx", "-o", tmp_path / "m.onnx")["path"]
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    metadata = {key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()}
    counts = counts_by_the_manual(TEXTS, metadata["vocabulary"], metadata["text_settings"]["ngrams"])
    labels, scores = session.run(["labels", "scores"], {"counts": counts})
    assert agree(labels.tolist(), loglog_gui.load_model(saved).predict(TEXTS))
    np.testing.assert_allclose(scores, own_scores(saved), atol=1e-4)


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_weights_as_csv(topics, tmp_path):
    result("train", topics, "--no-calibrate", "--model", "svm", "-o", tmp_path / "m.loglog")
    rows = {
        row.pop("word"): row
        for row in read_csv(
            result("export", tmp_path / "m.loglog", "--format", "csv", "-o", tmp_path / "w.csv")["path"]
        )
    }
    [alone] = loglog_gui.load_model(tmp_path / "m.loglog").scores(["ship"])  # a unit vector
    assert {name: float(rows["ship"][name]) + float(rows["(intercept)"][name]) for name in alone} == pytest.approx(
        alone, abs=1e-6
    )


@pytest.mark.parametrize("name", FAMILIES)
def test_every_distribution_saves_and_exports_its_parameters(topics, tmp_path, name):
    [(key, value)] = [
        item
        for item in result("fit", topics, "--model", name, "--words", "ship", "-o", tmp_path / "d.loglog")["words"][
            "ship"
        ].items()
        if item[1]
    ]
    assert loglog_gui.load_distribution(tmp_path / "d.loglog").parameters()["ship"] == value
    result("export", tmp_path / "d.loglog", "--format", "csv", "-o", tmp_path / "d.csv")
    assert [float(row[key]) for row in read_csv(tmp_path / "d.csv") if row["word"] == "ship"] == [value]
    assert "not a classifier" in refusal("export", tmp_path / "d.loglog", "--format", "onnx", "-o", tmp_path / "d.onnx")


def test_an_ensemble_is_the_weighted_sum_of_its_members_and_survives_a_file(dataset, tmp_path):
    recipe, rows = (("loglog-nb:max-words=30", 0.1), ("svm:ngrams=2:min-df=2", 2.0)), np.arange(90)
    ensemble = fit(dataset, parse_classifier("auto"), rows, 0, Progress(), recipe)
    save_model(Model.of(ensemble, dataset, {}, Progress()), tmp_path / "e.loglog")
    members = [(fit(dataset, parse_classifier(spec), rows, 0, Progress()), weight) for spec, weight in recipe]
    parts = [weight * scores_of(member, dataset, rows[:5], Progress()) for member, weight in members]
    model, texts = load_classifier(tmp_path / "e.loglog"), list(dataset.corpus.documents.texts)[:5]
    found = [list(scores.values()) for scores in model.scores(texts)]
    np.testing.assert_allclose(found, sum(part - part.mean(axis=1, keepdims=True) for part in parts), atol=1e-6)
    assert explain(model, texts[0]).lead == pytest.approx(np.diff(np.sort(found[0]))[-1])
    assert "average of models" in refusal("export", tmp_path / "e.loglog", "--format", "csv", "-o", tmp_path / "e.csv")


def test_counts_as_matrix_market(tmp_path):
    folder = write_folder(tmp_path / "c", {"x/1": "b a b", "y/2": "é a"})
    with zipfile.ZipFile(result("counts", folder, "-o", tmp_path / "c.zip")["path"]) as archive:
        counts = scipy_io.mmread(io.BytesIO(archive.read("counts.mtx")), spmatrix=False)
        assert counts.toarray().tolist() == [[1, 2, 0], [1, 0, 1]]
        assert archive.read("vocabulary.txt").decode().split() == ["a", "b", "é"]
        assert archive.read("documents.csv").decode("utf-8-sig").split() == [
            "document,label,part",
            "x/1,x,train",
            "y/2,y,train",
        ]


def test_predictions_keep_a_tables_columns_and_formulas_stay_text(tmp_path):
    write_folder(
        tmp_path, {"c/=1+1/1": "red rose", "c/café/2": "blue sea", "t.csv": "id,text,note\n007,=red(),-5\n8,blue,@x\n"}
    )
    result("train", tmp_path / "c", "--model", "svm", "-o", tmp_path / "m.loglog")
    for name in ("p.csv", "p.xlsx"):
        result("predict", tmp_path / "m.loglog", tmp_path / "t.csv", "-o", tmp_path / name)
    assert [list(row.values())[:4] for row in read_csv(tmp_path / "p.csv")] == [
        ["007", "'=red()", "-5", "'=1+1"],
        ["8", "blue", "'@x", "café"],
    ]
    cells = openpyxl.load_workbook(tmp_path / "p.xlsx").active[2][:4]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (value, "s") for value in ("007", "=red()", "-5", "=1+1")
    ]


@pytest.mark.parametrize("name", ["naive-bayes", "svm"])
def test_saved_predictions_are_rounded_and_json_is_not(topics, tmp_path, name):
    result("train", topics, "--model", name, "-o", tmp_path / "m.loglog")
    for path in (tmp_path / "p.csv", tmp_path / "p.xlsx"):
        exact = [
            each["scores"]["sea"]
            for each in result("predict", tmp_path / "m.loglog", topics, "-o", path)["predictions"]
        ]
    rows = read_csv(tmp_path / "p.csv")
    figures = [[float(cell) for cell in list(row.values())[2:]] for row in rows]
    assert all(figure == round(figure, 6) for row in figures for figure in row)
    assert [float(row["score: sea"]) for row in rows] == [round(score, 6) for score in exact] != exact
    assert [list(row[2:]) for row in openpyxl.load_workbook(path).active.values][1:] == figures


def test_the_manuals_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 8
    assert not outcome.failed


def test_the_row_number_comes_last_and_yields_its_name_to_a_column_of_the_table(topics, tmp_path):
    write_folder(tmp_path, {"t.csv": "document,text\nA,the ship sails on the tide\nB,\nC,wheat and barley grow\n"})
    result("train", topics, "--model", "svm", "-o", tmp_path / "m.loglog")
    result("predict", tmp_path / "m.loglog", tmp_path / "t.csv", "-o", tmp_path / "p.csv")
    last = read_csv(tmp_path / "p.csv")[-1]
    assert (last["document"], list(last.items())[-1]) == ("C", ("loglog document", "row 4"))
