import csv
import io
import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import loglog_gui
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.base.table import Column, Table
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.files import archive
from loglog_gui.engine.files.model_files import save_model
from loglog_gui.engine.files.tables import write_csv
from tests.support import result, run

FIXTURES = Path(__file__).parents[2] / "fixtures"
EXPECTED = json.loads((FIXTURES / "expected-v1.json").read_text(encoding="utf-8"))


@pytest.fixture
def saved(dataset, tmp_path):
    save_model(train_model(dataset, parse_classifier("svm"), 0, Progress()), tmp_path / "m.loglog")
    return tmp_path / "m.loglog"


def members(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def rewrite(path, changes):
    contents = members(path) | changes
    with zipfile.ZipFile(path, "w") as file:
        for name, data in contents.items():
            if data is not None:
                file.writestr(name, data)


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_version_1_files_still_give_their_scores(name):
    scores = loglog_gui.load_model(FIXTURES / name).scores(EXPECTED["texts"])
    assert scores == [pytest.approx(each, abs=1e-5) for each in EXPECTED["models"][name]]


def test_a_new_process_predicts_without_qt(saved):
    program = (
        "import sys, loglog_gui;"
        "model = loglog_gui.load_model(sys.argv[1]);"
        "print(model.predict(['ship sail tide', 'comet orbit']), 'PySide6' in sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", program, saved], capture_output=True, text=True, check=True)
    assert output.stdout.strip() == "['sea', 'sky'] False"


def test_the_file_holds_no_sentence_and_no_path(saved, dataset, topics):
    contents = members(saved)
    assert {Path(name).suffix for name in contents} == {".json", ".npy"}
    everything = b"".join(contents.values()).lower()
    secrets = [
        str(topics),
        topics.name,
        *dataset.corpus.documents.ids,
        *(text[:25] for text in dataset.corpus.documents.texts),
    ]
    assert not [secret for secret in secrets if secret.lower().encode() in everything]


@pytest.mark.parametrize(
    "changes",
    [
        {"weights.npy": None},
        {"weights.npy": npy(np.zeros((2, 3), np.float32))},
        {"intercepts.npy": npy(np.full(3, np.nan))},
        {"intercepts.npy": npy(np.array([print] * 3))},
        {"vocabulary.json": b"{}"},
        {"model.json": b"[]"},
        {"model.json": b"[" * 100_000},
        {"intercepts.npy": npy(np.zeros(3)).replace(b"}", b"{")},
    ],
    ids=["missing", "shape", "nan", "pickle", "vocabulary", "header", "nesting", "array header"],
)
def test_damaged_contents_get_a_plain_refusal(saved, changes):
    rewrite(saved, changes)
    with pytest.raises(LogLogError, match="is damaged"):
        loglog_gui.load_model(saved)


def test_altered_bytes_are_refused_or_harmless(saved):
    whole, rng, refused = saved.read_bytes(), random.Random(0), 0
    scores = loglog_gui.load_model(saved).scores(["ship"])
    for trial in range(300):
        at = rng.randrange(len(whole))
        saved.write_bytes(whole[:at] + (bytes([rng.randrange(256)]) + whole[at + 1 :] if trial % 4 else b""))
        try:
            assert loglog_gui.load_model(saved).scores(["ship"]) == scores
        except LogLogError:
            refused += 1
    assert refused > 200


def test_newer_and_oversized_files_say_so(saved, monkeypatch):
    rewrite(saved, {"model.json": json.dumps(json.loads(members(saved)["model.json"]) | {"version": 99})})
    with pytest.raises(LogLogError, match="newer LogLog"):
        loglog_gui.load_model(saved)
    monkeypatch.setattr(archive, "MOST_BYTES", 100)
    with pytest.raises(LogLogError, match="too large"):
        loglog_gui.load_model(saved)


def test_a_full_disk_leaves_the_old_file_whole(saved, monkeypatch):
    before = saved.read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LogLogError, match="no space left"):
        loglog_gui.load_model(FIXTURES / "linear-v1.loglog").save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_one_string_is_not_taken_for_a_list_of_letters(saved):
    with pytest.raises(TypeError, match="list of strings"):
        loglog_gui.load_model(saved).predict("ship")


def test_csv_keeps_accents_and_formulas_as_text(tmp_path):
    columns = [
        Column("word", "", ["=1+1", "café", "@x", 'a,"b"']),
        Column("n", "", np.array([-1.5, np.nan, 2, 3]), "g"),
    ]
    write_csv(Table(columns, np.arange(4)), tmp_path / "t.csv", Progress())
    text = (tmp_path / "t.csv").read_bytes().decode()
    rows = [["\ufeffword", "n"], ["'=1+1", "-1.5"], ["café", ""], ["'@x", "2.0"], ['a,"b"', "3.0"]]
    assert list(csv.reader(io.StringIO(text))) == rows


def test_a_model_says_when_the_stemmer_is_not_the_one_it_was_trained_with(topics, tmp_path, monkeypatch):
    monkeypatch.setattr("Stemmer.version", lambda: "2.2.0")
    for name, flags in (("plain", ()), ("stemmed", ("--stem", "english"))):
        result("train", topics, "--model", "svm", *flags, "-o", tmp_path / name)
    monkeypatch.setattr("Stemmer.version", lambda: "2.2.3")
    assert run("predict", tmp_path / "stemmed", topics)[2] == ""
    monkeypatch.setattr("Stemmer.version", lambda: "3.0.0")
    assert run("predict", tmp_path / "plain", topics)[2] == ""
    assert "version 2.2.0 of the stemmer. This is 3.0.0" in run("predict", tmp_path / "stemmed", topics)[2]
    with pytest.warns(UserWarning, match="stemmer"):
        loglog_gui.load_model(tmp_path / "stemmed")
