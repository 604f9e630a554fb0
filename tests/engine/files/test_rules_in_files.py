"""A model's rule travels with it: to its file, to a project, to ONNX and to CSV."""

import csv
import json
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from scipy import special

import loglog_gui
from loglog_gui.engine.analyses.classify.explanation import explain
from loglog_gui.engine.analyses.classify.tables import prediction_records
from loglog_gui.engine.analyses.shares.settings import ShareSettings
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.files.project import open_project, save_project
from loglog_gui.engine.workflow.predict import load_classifier
from tests.support import agree, refusal, result
from tests.task_support import NEW_TEXTS, corpus_of, review_rows, write_rows

FIXTURES = Path(__file__).parents[2] / "fixtures"
EXPECTED = json.loads((FIXTURES / "expected-v4.json").read_text(encoding="utf-8"))
RULES = {
    "a threshold": ("topic", "svm", {"find": "sky", "recall": 0.95}),
    "offsets on probabilities": ("topic", "complement-nb", {"goal": "balanced", "calibrate": True, "seed": 1}),
    "at least one code": ("codes", "svm:C=0.01", {"find": "farm", "recall": 0.3}),
    "perhaps no code": ("some_codes", "naive-bayes", {"goal": "balanced"}),
    "the step with least error": ("stars", "svm", {}),
    "steps by their shares": ("stars", "naive-bayes", {"goal": "balanced"}),
    "the baseline's codes": ("codes", "majority", {}),
    "the baseline's step": ("stars", "majority", {}),
}


@pytest.fixture(scope="module", params=RULES)
def saved(request, tmp_path_factory):
    folder, (column, spec, goal) = tmp_path_factory.mktemp("rule"), RULES[request.param]
    corpus = corpus_of(write_rows(folder / "t.csv", review_rows()), column)
    loglog_gui.train(corpus, spec, **goal).save(folder / "m.loglog")
    return folder / "m.loglog"


def counts_of(vocabulary):
    return np.array([[Counter(text.split())[term] for term in vocabulary] for text in NEW_TEXTS], np.float32)


def joined(classes, chosen):
    return ["; ".join(np.array(classes)[row]) or "none" for row in chosen]


def scores_of(model):
    return [list(each.values()) for each in model.scores(NEW_TEXTS)]


def test_onnxruntime_follows_the_rule(saved, tmp_path):
    model, path = (
        loglog_gui.load_model(saved),
        result("export", saved, "--format=onnx", "-o", tmp_path / "m.onnx")["path"],
    )
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    counts = counts_of(json.loads(session.get_modelmeta().custom_metadata_map["vocabulary"]))
    found = dict(zip((each.name for each in session.get_outputs()), session.run(None, {"counts": counts}), strict=True))
    labels = joined(model.classes, found["chosen"]) if model.task == "several" else found["labels"].tolist()
    assert agree(labels, model.predict(NEW_TEXTS))
    np.testing.assert_allclose(found["scores"], scores_of(model), atol=1e-5)
    if model.task == "rating":
        np.testing.assert_allclose(found["expected"], model.expected(NEW_TEXTS), atol=1e-5)


def test_the_csv_alone_gives_the_models_answers(saved, tmp_path):
    model, path = (
        loglog_gui.load_model(saved),
        result("export", saved, "--format=csv", "-o", tmp_path / "m.csv")["path"],
    )
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        heading, *lines = csv.reader(file)
    rows = {word: np.array([float(cell.lstrip("'") or "nan") for cell in cells]) for word, *cells in lines}
    classes = [name for name in heading[1:] if name != "(idf)"]
    terms = [word for word in rows if not word.startswith("(")]
    values, width = counts_of(terms), len(classes)
    if "(idf)" in heading:
        values = (np.log(values.clip(min=1)) + (values > 0)) * [rows[term][-1] for term in terms]
        values /= np.linalg.norm(values, axis=1, keepdims=True).clip(min=1e-30)
    scores = values @ np.array([rows[term][:width] for term in terms]).reshape(-1, width) + rows["(intercept)"][:width]
    if "(value)" in rows:
        expected = special.softmax(scores, axis=1) @ rows["(value)"][:width]
        labels = [classes[step] for step in (expected[:, None] > rows["(up to)"][:width]).sum(axis=1)]
    else:
        scores += rows.get("(offset)", np.zeros(width))[:width]
        is_highest = np.eye(width, dtype=bool)[scores.argmax(axis=1)]
        chosen = (scores > 0) | (is_highest & ("(at least one)" in rows)) if model.task == "several" else is_highest
        labels = joined(classes, chosen)
    assert agree(labels, model.predict(NEW_TEXTS))


def test_the_evidence_is_for_the_answer_that_the_rule_gives(saved):
    model = load_classifier(saved)
    blank = model.predictor.intercepts + (getattr(model.rule, "offsets", ()) or 0)
    for text, label in zip(NEW_TEXTS[:8], model.predict(NEW_TEXTS[:8]), strict=True):
        found = explain(model, text)
        assert found.answer == label
        rival = 0 if model.task.is_multilabel else blank[found.rival]
        assert found.remainder == pytest.approx(blank[found.label] - rival, abs=1e-3)


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_version_2_models_still_give_their_answers(name):
    model, expected = loglog_gui.load_model(FIXTURES / name), EXPECTED["models"][name]
    assert model.task == expected["task"]
    assert agree(expected["labels"], model.predict(EXPECTED["texts"]))
    assert model.scores(EXPECTED["texts"]) == [pytest.approx(each, abs=1e-5) for each in expected["scores"]]
    assert model.confidences(EXPECTED["texts"]) == pytest.approx(expected["confidences"], abs=1e-5)


def test_a_calibrated_model_that_is_not_linear_says_why_it_has_no_export(tmp_path):
    assert "not linear" in refusal("export", FIXTURES / "calibrated-v2.loglog", "--format=onnx", "-o", tmp_path / "m")


def test_the_version_4_project_opens_whole_and_saves_as_it_was(tmp_path):
    first = open_project(FIXTURES / "project-v4.llproj", Progress())
    save_project(first, tmp_path / "p.llproj", Progress())
    for project in (first, open_project(tmp_path / "p.llproj", Progress())):
        assert (project.shares, project.source.shape.random_labels) == (ShareSettings(by="topic", margin=0.03), "yes")
        assert (project.evaluation.find, project.evaluation.recall) == ("sky", 0.9)
        for run, expected in zip(project.runs, EXPECTED["runs"], strict=True):
            comparison = run.comparison
            about = [run.name, comparison.task.kind, comparison.label_field, comparison.aim.measure]
            assert about == expected["about"]
            assert [comparison.figure(each).value for each in comparison.results] == pytest.approx(expected["figures"])
            assert agree(expected["labels"], run.models[1].predict(EXPECTED["texts"]))
        assert prediction_records(project.batch.predictions) == EXPECTED["batch"]
    assert {each["label"] is None for each in EXPECTED["batch"]} == {True, False}


def altered(fixture, member, way, value, folder):
    """A copy with one entry of a JSON member changed."""
    with zipfile.ZipFile(FIXTURES / fixture) as old, zipfile.ZipFile(folder / fixture, "w") as new:
        entry = whole = json.loads(old.read(member))
        *parents, last = (int(key) if key.isdigit() else key for key in way.split("."))
        for key in parents:
            entry = entry[key]
        assert entry[last] != value
        entry[last] = value
        for name in old.namelist():
            new.writestr(name, json.dumps(whole) if name == member else old.read(name))
    return folder / fixture


@pytest.mark.parametrize(
    ("kind", "way", "value"),
    [
        ("threshold", "rule", None),
        ("threshold", "rule.task", "ranking"),
        ("threshold", "rule.offsets", [1.0]),
        ("threshold", "rule.offsets", "abc"),
        *(("threshold", "rule.offsets.0", each) for each in (float("nan"), 1e308, 10**400, "1", None, True)),
        ("calibrated", "slope", -1.0),
        ("calibrated", "of", None),
        ("several", "rule.offsets", []),
        ("several", "rule.at_least_one", "yes"),
        ("rating", "rule.values", [1, 2, 3]),
        ("rating", "rule.values.0", 9),
        ("rating", "rule.cuts.0", 9),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_damaged_rule_is_refused(kind, way, value, tmp_path):
    with pytest.raises(LogLogError, match="is damaged"):
        loglog_gui.load_model(altered(f"{kind}-v2.loglog", "model.json", way, value, tmp_path))


@pytest.mark.parametrize(
    ("member", "way", "value"),
    [
        ("runs/0/run.json", "evaluation.find", "air"),
        ("runs/0/run.json", "task.kind", "rating"),
        ("runs/0/run.json", "task", []),
        ("runs/0/run.json", "results.1.trials.0.decision.outputs", [0, 0, 1]),
        ("runs/0/run.json", "results.1.trials.0.decision.outputs", [0, 1, 3]),
        ("runs/2/run.json", "results.1.trials.0.decision", None),
        ("runs/3/run.json", "classes", ["5", "4", "3", "2", "1"]),
        ("batch/documents.json", "least_confidence", float("nan")),
        ("batch/documents.json", "least_confidence", "high"),
        ("batch/documents.json", "names", 3),
        ("project.json", "shares", []),
    ],
    ids=str,
)
def test_a_damaged_goal_task_or_batch_is_refused(member, way, value, tmp_path):
    with pytest.raises(LogLogError, match="is damaged"):
        open_project(altered("project-v4.llproj", member, way, value, tmp_path), Progress())


@pytest.mark.parametrize(("way", "value"), [("card.sure", [[1, 2]]), ("card.sure", "x"), ("card.goal", 3)])
def test_a_damaged_card_changes_no_answer(way, value, tmp_path):
    table = write_rows(tmp_path / "t.csv", review_rows(20))
    damaged = altered("several-v2.loglog", "model.json", way, value, tmp_path)
    sound = shutil.copy(FIXTURES / "several-v2.loglog", tmp_path / "sound.loglog")
    first, second = (result("predict", each, table, "--sure", 0.7)["predictions"] for each in (damaged, sound))
    assert first == second
