"""Lemmas, from a form to a saved model."""

import json
import subprocess
import sys
import zipfile

import pytest

import loglog_gui
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.report.methods import _counting
from loglog_gui.engine.text.languages import LEMMA_CODES
from loglog_gui.engine.text.settings import TextSettings
from tests.support import dataset_of, refusal, result, run, term_counts, write_folder

TRAINING = {
    f"{name}/{n}.txt": f"{text} {n}" for name, text in {"a": "mice went", "b": "geese ate"}.items() for n in range(6)
}


@pytest.mark.parametrize(
    ("language", "settings", "text", "expected"),
    [
        ("german", {}, "Haus Häuser HÄUSER häusern haus Hauses", {"haus": 6}),
        ("de", {}, "Hat hat HAT Gute guten Sich US", {"haben": 3, "gut": 2, "sich": 1, "us": 1}),
        ("de", {}, "Fragen Frage fragen fragte Straßen STRASSEN", {"frage": 2, "fragen": 2, "straße": 2}),
        ("de", {}, "Einfluss Einflusses Einfluß Fuß Füße FUSS", {"einfluss": 3, "fuß": 3}),
        ("de", {"strip_accents": True}, "Häuser Haus Türen", {"haus": 2, "tur": 1}),
        pytest.param("russian", {}, "любовь Любви ЛЮБОВЬЮ", {"любовь": 3}, marks=pytest.mark.slow),
        pytest.param("turkish", {}, "KIZLAR kız", {"kız": 2}, marks=pytest.mark.slow),
        ("french", {}, "l'école les écoles", {"le": 2, "école": 2}),
        ("english", {}, "go Went GONE goes don't 1990s xqzt", {"go": 4, "don't": 1, "1990s": 1, "xqzt": 1}),
        ("en", {"lowercase": False}, "Went WENT went go", {"Go": 1, "GO": 1, "go": 2}),
        ("en", {"stop_words": ("go", "mice")}, "went Goes mice mouse", {"mouse": 1}),
        ("en", {"stem": "english"}, "mice mouse", {"mous": 2}),
        ("en", {"social_tokens": True, "numbers": "merge"}, "#mice mice 12", {"#mice": 1, "mouse": 1, "#": 1}),
        ("en", {"unit": "characters"}, "mm", {"m": 2}),
    ],
)
def test_forms_count_as_their_lemma(language, settings, text, expected):
    assert term_counts(dataset_of([text], lemmas=language, **settings)) == [expected]


def test_the_lemma_is_listed_and_any_form_finds_it():
    dataset = dataset_of(["Häuser Häuser Haus gingen Schulen Angriffe angreifen Frage fragen"], lemmas="german")
    stream = dataset.counts.stream
    assert stream.spellings == ["angreifen", "Angriff", "Frage", "fragen", "gehen", "Haus", "Schule"]
    assert [dataset.find(name) for name in stream.spellings] == list(range(7))
    found = [stream.spellings[dataset.find(typed)] for typed in ("häusern", "schulen", "angriff", "Fragen", "ging")]
    assert found == ["Haus", "Schule", "Angriff", "Frage", "gehen"]
    [forms] = Query("häuser").forms(dataset, Progress())
    assert [form for form, is_hit in zip(stream.tokens.forms, forms, strict=True) if is_hit] == ["Häuser", "Haus"]


def test_lemmas_change_the_words_but_not_the_tokens():
    plain, german = TextSettings(), TextSettings(lemmas="de")
    assert german.for_tokens == plain.for_tokens
    assert german.for_words != plain.for_words
    assert "lemmas" not in plain.signature
    assert "lemmas='german'" in german.signature
    assert "lemmatised (simplemma 2." in _counting(german)
    assert german.replace(language="german").proposed == {"stop_list": "german"}


def test_every_language_on_offer_has_a_dictionary(tmp_path):
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    assert set(LEMMA_CODES.values()) <= SUPPORTED_LANGUAGES
    assert "must be one of" in refusal("inspect", write_folder(tmp_path, TRAINING), "--lemmas", "klingon")


@pytest.mark.slow
def test_a_model_names_its_lemmas_and_notices_another_dictionary(tmp_path, monkeypatch):
    folder = write_folder(tmp_path / "corpus", TRAINING)
    for language in ("none", "english"):
        result("train", folder, "--model", "naive-bayes", "--lemmas", language, "-o", tmp_path / f"{language}.loglog")
        with zipfile.ZipFile(tmp_path / f"{language}.loglog") as archive:
            assert json.loads(archive.read("model.json"))["text"]["lemmas"] == language
    monkeypatch.setattr("simplemma.__version__", "9.0.0")
    assert "of the lemmatiser. This is 9.0.0" in run("predict", tmp_path / "english.loglog", folder)[2]


@pytest.mark.slow
def test_a_saved_model_scores_unseen_forms_alike_in_a_new_process(tmp_path):
    corpus = loglog_gui.load_corpus(write_folder(tmp_path / "corpus", TRAINING), lemmas="english")
    model = loglog_gui.train(corpus, "naive-bayes")
    model.save(tmp_path / "m.loglog")
    texts = ["mouse goes", "goose eats"]
    assert model.predict(texts) == ["a", "b"]
    script = (
        "import json, sys, loglog_gui.api, loglog_gui.cli.main; assert 'simplemma' not in sys.modules;"
        f"print(json.dumps(loglog_gui.load_model(sys.argv[1]).scores({texts})))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "m.loglog"])
    assert json.loads(printed) == model.scores(texts)
