from collections import Counter

import numpy as np
import pytest

from loglog_gui.engine.analyses.words.concordance import concordance
from loglog_gui.engine.analyses.words.lexicon import Lexicon, Vocabulary
from loglog_gui.engine.analyses.words.profile import Subject
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.evaluation.final_models import train_model
from loglog_gui.engine.files.model_files import save_model
from loglog_gui.engine.text.diagnostics import preview
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.predict import load_classifier
from tests.support import dataset_of, result, term_counts, write_folder

MAIL = "From: ann\nSubject: hello\n again\n\nBob wrote:\n> quoted\nThe café Cafe walked 12 [aside]\n-- \nsigned"
WEB = "<br> #sky at www.example.org, l'étoile ﬁne tele-\nscope"
TEXTS = [MAIL, "The ships walk 7 times to a café", "The comet walks 12 orbits", f"The moon, a star {WEB}"] * 2
CHANGES = {
    "lowercase": False,
    "strip_accents": True,
    "numbers": "merge",
    "stop_list": "english",
    "stop_words": ("café", "moon"),
    "stem": "english",
    "unit": "characters",
    "token_pattern": r"\S+",
    "ngrams": 2,
    "min_df": 3,
    "max_df": 0.6,
    "max_words": 4,
    "strip_headers": True,
    "strip_quotes": True,
    "strip_signatures": True,
    "strip_pattern": r"\[.*?\]",
    "language": "french",
    "strip_html": False,
    "strip_addresses": True,
    "social_tokens": True,
    "join_broken_words": False,
    "tokeniser": "1",
    "lemmas": "english",
}
CHOICES = {declared.name: declared.choices for declared in TextSettings.declared()}


@pytest.mark.parametrize(
    ("settings", "text", "expected"),
    [
        ({}, "हिन्दी don’t Straße ΟΔΟΣ Maße Masse", "हिन्दी don't straße οδοσ maße masse"),
        ({}, f"{'a' * 200} {'b' * 201}", "a" * 200),
        ({"lowercase": False}, "The the", "The the"),
        ({"strip_accents": True}, "Café हिन्दी", "cafe हिन्दी"),
        ({"numbers": "merge"}, "12 ٣ b52", "# # b52"),
        ({"numbers": "drop"}, "12 b52", "b52"),
        ({"stop_list": "english", "lowercase": False}, "The Cat don’t", "Cat"),
        ({"stop_list": "german", "strip_accents": True}, "für Bären", "baren"),
        ({"stop_words": ("Cat",)}, "cat dog", "dog"),
        ({"stem": "english"}, "walks Walked ponies", "walk walk poni"),
        ({"token_pattern": r"#?\w+"}, "#tag snake_case", "#tag snake_case"),
        ({"unit": "characters"}, "Ab  a", "a b ␣ a"),
        ({"strip_headers": True}, "From: a\nSubject: b\n c\n\nbody\nTo: d", "body to d"),
        ({"strip_headers": True}, "Ann: hello\nBob: hi\n", "ann hello bob hi"),
        ({"strip_quotes": True}, "Bob wrote:\n> old\n >> older\nnew", "new"),
        ({"strip_signatures": True}, "one\n--\ntwo\n-- \nAnn", "one two"),
        ({"strip_pattern": r"\[.*?\]|^\d+"}, "1 a[x]b\n2 c 3", "a b c 3"),
    ],
)
def test_what_is_counted(settings, text, expected):
    assert term_counts(dataset_of([text], **settings)) == [Counter(expected.split())]


def test_every_language_loads():
    for name in ("stop_list", "stem"):
        for language in CHOICES[name]:
            assert preview("xq", TextSettings(**{name: language})).text == "xq"


def test_every_setting_has_a_round_trip_below():
    assert CHANGES.keys() == CHOICES.keys()


@pytest.mark.parametrize("name", CHANGES)
def test_a_setting_round_trips_through_a_saved_model(tmp_path, name):
    def trained(**settings):
        return train_model(dataset_of(TEXTS, "aabbaabb", **settings), parse_classifier("svm"), 0, Progress())

    model = trained(**{name: CHANGES[name]})
    save_model(model, tmp_path / "m.loglog")
    opened = load_classifier(tmp_path / "m.loglog")
    assert opened.text_settings == TextSettings(**{name: CHANGES[name]})
    assert opened.scores(TEXTS) == model.scores(TEXTS)
    assert set(opened.terms) != set(trained().terms)


def test_the_concordance_finds_a_stems_forms_as_written():
    dataset = dataset_of(["> walk\nShe Walked home", "he walks, walking walker"], stem="english", strip_quotes=True)
    lexicon = Lexicon.of(Vocabulary.of(dataset), None, Progress())
    hits = Subject.of_query(lexicon, Query("walking"), Progress()).hits
    assert [row["hit"] for row in concordance(hits).records()] == ["Walked", "walks", "walking"]


def test_the_preview_marks_what_is_left_out():
    shown = preview("[no] The ponies", TextSettings(stop_list="english", stem="english", strip_pattern=r"\[.*\]"))
    assert shown.text == "The · poni"
    assert [shown.text[mark.start : mark.end] for mark in shown.marks] == ["The"]


def test_a_stop_file_and_counts_before_and_after_filtering(tmp_path):
    write_folder(tmp_path, {"in/1": "one two six ten", "stop.txt": "One, two # not six\r\n".encode("utf-16")})
    found = result("inspect", tmp_path / "in", "--stop-file", tmp_path / "stop.txt")
    assert (found["tokens_before_filtering"], found["tokens"]) == (4, 2)


def test_every_token_past_the_limit_is_owned_up_to(tmp_path):
    found = result("inspect", write_folder(tmp_path, {"1": f"one {'x' * 201} {'x' * 201} {'y' * 201}"}))
    assert (found["tokens_before_filtering"], found["tokens"]) == (4, 1)
    assert "3 tokens are past the limit of 200" in found["remarks"][0]["reason"]


@pytest.mark.parametrize("name", ["token_pattern", "strip_pattern"])
def test_a_wrong_pattern_is_refused(name):
    with pytest.raises(LogLogError, match="not a valid pattern"):
        TextSettings(**{name: "("})


@pytest.mark.parametrize("name", ["10kgnad_test", "sogou_zh"])
def test_the_defaults_suit_german_and_chinese(corpora, name):
    results = result("compare", corpora(name), "--models", "svm,majority")["results"]
    accuracy = {each["model"]: each["accuracy"] for each in results}
    assert accuracy["svm"] - accuracy["majority"] >= 0.5


def test_the_keywords_of_chinese_news_are_words(corpora):
    keywords = [each["word"] for each in result("words", corpora("sogou_zh"), "--class", "军事")["words"][:20]]
    assert sum(len(word) > 1 for word in keywords) >= 15


@pytest.mark.parametrize("rows", [[2, 0, 1], [1, 1, 2], [0, 1, 2]])
def test_selected_rows_come_as_asked_for_even_when_as_many_as_the_documents(rows):
    dataset = dataset_of(["a", "a a", "a a a"])
    assert dataset.select(np.array(rows))[1].toarray().ravel().tolist() == [row + 1 for row in rows]
