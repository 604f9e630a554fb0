"""Models with an encoder, through the API and the command line."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import loglog_gui
from loglog_gui.engine.analyses.classify.explanation import Labelled, explain, lead_sentence
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.auto import Auto
from loglog_gui.engine.training.fitting import fit
from loglog_gui.engine.training.model import Model
from tests.encoder_support import SYNONYMS, write_encoder
from tests.support import TOPICS, encoded, refusal, result, topic_files, write_folder

FIXTURES = Path(__file__).parents[2] / "fixtures"
UNSEEN = [f"the {word}" for words in SYNONYMS.values() for word in words.split()]
THEIR_TOPICS = [topic for topic in SYNONYMS for _ in range(2)]


@pytest.fixture(scope="module")
def corpus(topics, tiny):
    return loglog_gui.load_corpus(topics, encoder=tiny)


@pytest.fixture
def synonyms(tmp_path):
    """Each text has a word of its own, which only the encoder can place."""
    rows = [f"the {word},{topic}" for topic in TOPICS for word in f"{TOPICS[topic]} {SYNONYMS[topic]}".split()]
    return write_folder(tmp_path, {"words.csv": "\n".join(["text,label", *rows])}) / "words.csv"


@pytest.mark.parametrize(
    ("spec", "goal"),
    [
        ("svm:meaning=encoder", {}),
        ("svm:meaning=both:nonlinear=yes:tune=yes", {}),
        ("svm:meaning=encoder", {"calibrate": True}),
        ("logistic:meaning=encoder", {"goal": "balanced"}),
    ],
)
def test_a_saved_model_knows_unseen_words_and_scores_a_text_alike_in_any_batch(corpus, tmp_path, spec, goal):
    trained = loglog_gui.train(corpus, spec, **goal)
    trained.save(tmp_path / "m.loglog")
    model = loglog_gui.load_model(tmp_path / "m.loglog")
    assert model.predict(UNSEEN) == THEIR_TOPICS
    assert model.warnings_for(UNSEEN) == []
    alone = [model.scores([text])[0] for text in UNSEEN]
    assert alone == trained.scores([*UNSEEN, *corpus.texts()])[: len(UNSEEN)]


def test_words_alone_cannot_place_them(corpus):
    assert len(set(loglog_gui.train(corpus, "svm").predict(UNSEEN))) == 1


@pytest.mark.parametrize("task", ["several", "rating"])
def test_codes_and_ratings_learn_from_the_encoder(tmp_path, tiny, task):
    labels = {"farm": "1", "sea": "2", "sky": "3"}
    rows = [f"the {word},{labels[topic]}" for topic in TOPICS for word in TOPICS[topic].split()]
    rows = [row.replace("the", filler) for row in rows for filler in ("the", "of", "and", "ban")]
    table = write_folder(tmp_path, {"t.csv": "\n".join(["text,label", *rows])}) / "t.csv"
    model = loglog_gui.train(loglog_gui.load_corpus(table, task=task, encoder=tiny), "svm:meaning=encoder")
    assert model.predict(UNSEEN) == [labels[topic] for topic in THEIR_TOPICS]


def test_the_encoder_joins_the_usual_comparison_and_the_search(synonyms, tiny):
    found = result("compare", synonyms, "--encoder", tiny, "--folds=3")["results"]
    accuracy = {each["model"]: each["accuracy"] for each in found}
    assert accuracy["svm:meaning=encoder"] == 1 > 0.5 > accuracy["svm"]
    [auto] = result("compare", synonyms, "--encoder", tiny, "--folds=2", "--models=auto")["results"]
    assert auto["accuracy"] == 1
    assert all("meaning=encoder" in specs[0] for specs in auto["chosen"])


def test_the_label_page_and_the_shares_use_it(synonyms, tiny, tmp_path):
    test = write_folder(
        tmp_path / "test", {f"{topic}/{text}": text for text, topic in zip(UNSEEN, THEIR_TOPICS, strict=True)}
    )
    train = write_folder(tmp_path / "train", topic_files(10))
    without, within = (
        result("simulate", train, "--test", test, *flags)["curve"][-1] for flags in ([], ["--encoder", tiny])
    )
    assert without["accuracy"] < 0.5
    assert within["accuracy"] == 1
    rows = [
        f"{word} {'the ' * size},{topic if size < 6 else ''}"
        for topic in TOPICS
        for size in range(1, 21)
        for word in (TOPICS if size < 6 else SYNONYMS)[topic].split()[: 4 if topic == "sea" else 2]
    ]
    table = write_folder(tmp_path, {"s.csv": "\n".join(["text,label", *rows])}) / "s.csv"
    counted = {
        each["class"]: each["counted"]
        for each in result("shares", table, "--random-labels=yes", "--encoder", tiny)["shares"]
    }
    assert counted == pytest.approx({"farm": 40 / 130, "sea": 50 / 130, "sky": 40 / 130})


def test_the_file_names_its_encoder_and_holds_no_vector_and_no_path(corpus, tiny, tmp_path):
    model = loglog_gui.train(corpus, "svm:meaning=encoder:nonlinear=yes")
    model.save(tmp_path / "m.loglog")
    with zipfile.ZipFile(tmp_path / "m.loglog") as archive:
        header = archive.read("model.json").decode()
        arrays = [np.load(io.BytesIO(archive.read(name))) for name in archive.namelist() if name.endswith(".npy")]
    assert json.loads(header)["encoder"] == model.encoder
    assert (model.encoder["name"], len(model.encoder["sha256"])) == ("tiny", 64)
    assert str(tiny.parent) not in header
    assert not any(len(corpus) in array.shape for array in arrays)
    assert "needs its sentence encoder" in refusal(
        "export", tmp_path / "m.loglog", "--format=onnx", "-o", tmp_path / "m.onnx"
    )


def test_a_missing_or_different_encoder_is_refused_and_a_moved_one_is_found(topics, tmp_path, empty_cache):
    folder, model = write_encoder(tmp_path / "mine"), tmp_path / "m.loglog"
    result("train", topics, "--model=svm:meaning=encoder", "--encoder", folder, "--encoder-prefix=query", "-o", model)
    expected = result("predict", model, topics)
    moved = shutil.move(folder, tmp_path / "moved")
    assert "needs the encoder “mine”" in refusal("predict", model, topics)
    write_encoder(folder, seed=1)
    assert "is different" in refusal("predict", model, topics)
    assert "is different" in refusal("predict", model, topics, "--encoder", folder)
    assert result("predict", model, topics, "--encoder", moved) == expected == result("predict", model, topics)


def test_a_poor_fit_is_reported_wherever_the_encoder_is_used(tmp_path, tiny):
    files = {f"{name}/{n}": f"Das {name} liegt heute im Hafen {n}" for name in ("Schiff", "Boot") for n in range(10)}
    german, model = write_folder(tmp_path / "de", files), tmp_path / "m.loglog"
    flags = german, "--encoder", tiny
    said = [
        result("compare", *flags, "--models=svm:meaning=encoder")["notes"],
        result("train", *flags, "--model=svm:meaning=encoder", "-o", model)["warnings"],
        result("predict", model, german)["warnings"][:1],
        result("themes", *flags)["warnings"],
    ]
    assert all("fits this text badly" in " ".join(each) for each in said)


@pytest.mark.parametrize(
    "recipe", [(("svm:meaning=encoder", 1.0),), (("svm:meaning=encoder", 2.0), ("naive-bayes", 0.1))]
)
def test_the_evidence_has_the_encoders_part_and_the_nearest_labelled_documents(dataset, tiny, recipe):
    dataset = encoded(dataset, tiny)
    rows = np.arange(0, 90, 2)
    model, alone = (
        Model.of(fit(dataset, Auto(), rows, 0, Progress(), each), dataset, {}, Progress())
        for each in (recipe, recipe[:1])
    )
    text = dataset.corpus.documents.text(31)
    found = explain(model, text, labelled=Labelled(dataset, dataset.corpus.targets, rows))
    signs = np.eye(3)[found.label] - np.eye(3)[found.rival]
    centred = dataset.vectors[31] - dataset.vectors[rows].mean(axis=0)
    assert found.encoder_part == pytest.approx(
        recipe[0][1] * centred @ alone.predictor.encoder.weights @ signs, abs=1e-4
    )
    intercepts = (
        [(1, model.predictor)] if len(recipe) == 1 else [(m.weight, m.predictor) for m in model.predictor.members]
    )
    assert found.remainder == pytest.approx(
        sum(weight * each.intercepts @ signs for weight, each in intercepts), abs=1e-4
    )
    assert f"encoder {found.encoder_part:+.2f}" in lead_sentence(found)
    distances = np.linalg.norm(dataset.vectors[rows] - dataset.vectors[31], axis=1)
    assert [each.row for each in found.similar] == rows[np.argsort(distances)[:3]].tolist()
    assert all(dataset.corpus.documents.ids[each.row].startswith(each.label) for each in found.similar)


def test_the_version_3_fixture_keeps_its_scores(tiny, empty_cache):
    expected = json.loads((FIXTURES / "expected-v5.json").read_text(encoding="utf-8"))
    model = loglog_gui.load_model(FIXTURES / "encoder-v3.loglog", encoder=FIXTURES / "encoder")
    for found, then in zip(model.scores(expected["texts"]), expected["scores"], strict=True):
        assert found == pytest.approx(then, abs=2e-3)


def test_a_saved_model_keeps_an_encoder_that_would_now_be_refused(topics, tmp_path, empty_cache):
    folder, model = write_encoder(tmp_path / "mine"), tmp_path / "m.loglog"
    result("train", topics, "--model=svm:meaning=encoder", "--encoder", folder, "-o", model)
    expected = result("predict", model, topics)
    (folder / "modules.json").write_text('[{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]')
    assert "cannot take (Dense)" in refusal("compare", topics, "--encoder", folder)
    assert result("predict", model, topics, "--encoder", folder) == expected
