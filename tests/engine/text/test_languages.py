"""The second tokeniser: typesetting, languages and text from the web; and that the first stays as it was."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import loglog_gui
from loglog_gui.engine.analyses.summary import summarise
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.builder import normalise_text
from loglog_gui.engine.corpus.formats import hyphens
from loglog_gui.engine.features.dataset import Dataset
from loglog_gui.engine.files.project import open_project
from loglog_gui.engine.text.rewriting import rewrite, spans_as_written
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.text.tokens import split_tokens, token_spans
from loglog_gui.engine.workflow.load import headlines
from tests.support import dataset_of, open_dataset, result, term_counts, write_folder

FIXTURES = Path(__file__).parents[2] / "fixtures"
WEB = {"strip_html": True, "strip_addresses": True, "social_tokens": True, "join_broken_words": True}
CHINESE = ["我们在北京大学研究历史", "北京的天气很好", "足球比赛今天开始", "他们喜欢足球"]


@pytest.mark.parametrize(
    ("settings", "text", "expected"),
    [
        (
            {},
            "Do\xadnau\xad\n  schiff oﬃce Ĳssel 𝐁𝐨𝐥𝐝 ＣＯ２ wo\u2060rd\u200e",
            "donauschiff office ijssel bold co2 word",
        ),
        ({}, "ﾊﾟﾝ ⽇ سـلام ﺳﻼﻡ نمی\u200cدانم نمیدانم İzmir", "パ ン 日 سلام سلام نمیدانم نمیدانم izmir"),
        ({"token_pattern": r"\w+"}, "oﬃ\xadce", "office"),
        ({"unit": "characters"}, "ﬁ\xadx", "f i x"),
        ({"stop_words": ("ﬁx",)}, "fix it", "it"),
        ({"strip_accents": True}, "мой мои ёж Київ שָׁלוֹם مُدَرِّس أمل", "мой мои еж київ שלום مدرس أمل"),
        ({"language": "hebrew"}, "שָׁלוֹם café", "שלום café"),
        ({"language": "arabic"}, "مُدَرِّس", "مدرس"),
        ({"language": "turkish"}, "ILIK İLİK", "ılık ilik"),
        ({"stop_list": "turkish"}, "İÇİN IRMAK", "ırmak"),
        ({"language": "french"}, "Qu’il aime l'eau jusqu'à aujourd'hui", "qu il aime l eau jusqu à aujourd'hui"),
        ({"stop_list": "italian"}, "dell'arte e un'idea", "arte idea"),
        ({"stem": "french"}, "l'eau", "l eau"),
        ({"stop_list": "french", "language": "none"}, "l'eau", "l'eau"),
        ({"language": "chinese"}, "我们在北京大学学习Python，西班牙", "我们 在 北京 大学 学习 python 西班牙"),
        (
            {"strip_html": True},
            '<p class="a">T<b>e</b>a&nbsp;&amp;amp; cr&egrave;me<br/>&lt;i&gt;now</p>',
            "tea crème now",
        ),
        ({"strip_html": True}, "<div hidden>a<div>b</div>c</div><style>p{}</style><!-- no -->d<rt>e</rt>", "d"),
        ({"strip_html": True}, "a <b and c> d <ann@x.org> &c; R&D", "a b and c d ann@x.org c r d"),
        ({"strip_addresses": True}, "see HTTPS://a.org/b?c=1的, bit.ly/x or a.b@c.org and/or", "see 的 or and or"),
        (
            {"social_tokens": True},
            "#Rain @a_b a@b #1 👍🏽👍 ❤️ 🇳🇴 👩\u200d🔬 ©",
            "#rain @a_b a b 1 👍🏽 👍 ❤ 🇳🇴 👩\u200d🔬",
        ),
        ({"social_tokens": True, "stem": "english"}, "#walks walks \ufdd0x", "#walks walk x"),
        ({"join_broken_words": True}, "ques-\n tion half-\nway half-way", "question half way half way"),
    ],
)
def test_what_is_counted(settings, text, expected):
    assert term_counts(dataset_of([text], **settings)) == [Counter(expected.split())]


def test_a_token_points_at_its_place_in_the_text_as_written():
    text = "<b>caf&eacute;</b> l'ﬁ\xadn http://a.b/c bro-\nken #北京 北京大学😀"
    for language, last in (("chinese", ["北京", "大学"]), ("french", [*"北京大学"])):
        found = [text[start:end] for start, end in token_spans(text, TextSettings(language=language, **WEB))]
        elided = ["l", "ﬁ\xadn"] if language == "french" else ["l'ﬁ\xadn"]
        assert found == ["caf&eacute;", *elided, "bro-\nken", "#北京", *last, "😀"]


PIECES = [
    "a",
    "B",
    " ",
    "-\n",
    "'",
    "l",
    "\xad",
    "ﬁ",
    "ﷺ",
    "<b>",
    "</b>",
    "<p hidden>",
    "</p>",
    "&amp;",
    "&#97;",
    "#",
    "😀",
]


@given(st.lists(st.sampled_from([*PIECES, "北京", "\u200d", "\ufdd0", "\ufdd1", "www.a"]), max_size=25).map("".join))
def test_every_token_has_a_span_and_they_are_in_order(text):
    for language in ("chinese", "french"):
        settings = TextSettings(language=language, **WEB)
        spans = token_spans(normalise_text(text), settings)
        assert len(spans) == len(split_tokens(text, settings))
        assert ((spans[:, 0] >= 0) & (spans[:, 0] < spans[:, 1]) & (spans[:, 1] <= len(text))).all()
        assert (np.diff(spans, axis=0) >= 0).all()


@given(st.lists(st.tuples(st.text("ab", min_size=1, max_size=3), st.none() | st.text("xy", max_size=3)), max_size=8))
def test_the_way_back_agrees_with_following_each_character(pieces):
    edits, origins, at = [], [], 0
    for old, new in pieces:
        if new is None:
            origins += [[at + offset, at + offset + 1] for offset in range(len(old))]
        else:
            edits.append((at, at + len(old), new))
            origins += [[at, at + len(old)]] * len(new)
        at += len(old)
    text, steps = "".join(old for old, _ in pieces), [lambda text: edits]
    assert rewrite(text, steps) == "".join(old if new is None else new for old, new in pieces)
    each = spans_as_written(text, steps, lambda new: np.arange(len(new))[:, None] + [0, 1])
    assert each.tolist() == origins


def test_a_stop_list_that_brings_rules_cuts_the_tokens_again():
    plain = dataset_of(["l'eau"])
    assert term_counts(Dataset.build(plain.corpus, TextSettings(stop_list="french"), Progress(), plain)) == [{"eau": 1}]
    english = Dataset.build(plain.corpus, TextSettings(stop_list="english"), Progress(), plain)
    assert english.counts.stream.tokens is plain.counts.stream.tokens


def test_chinese_is_recognised_and_its_model_keeps_to_words_whatever_it_is_given(tmp_path):
    write_folder(tmp_path, {f"zh/{'ab'[n // 2]}/{n}": text for n, text in enumerate(CHINESE)})
    model = loglog_gui.train(loglog_gui.load_corpus(tmp_path / "zh"), "naive-bayes")
    model.save(tmp_path / "m.loglog")
    assert loglog_gui.load_model(tmp_path / "m.loglog").predict(["a note in English on 足球"]) == ["b"]
    assert result("inspect", tmp_path / "zh", "--words", "北京")["words"]["北京"]["count"] == 2
    assert "北京" not in term_counts(open_dataset(tmp_path / "zh", language="none"))[0]
    assert "研究" not in term_counts(open_dataset(write_folder(tmp_path / "ja", {"a": "歴史の研究をする"})))[0]


@pytest.mark.parametrize(
    ("text", "sentence", "changes"),
    [
        ("a<br>b 😀 www.a.org", "HTML markup is ignored. An address is one word.", {"strip_html", "tokeniser"}),
        ("a bro-\nken word", "Words broken at a line end are joined.", {"join_broken_words"}),
        ("Il est à l'école et il y a de la neige dans la rue", "The text looks like French", {"language"}),
        ("Bu Irmak çok güzel ve bu dağ da çok büyük", "The text looks like Turkish", {"language"}),
        ("שָׁלוֹם", "The text looks like Hebrew", {"language"}),
    ],
)
def test_one_quiet_line_says_what_was_done_or_could_be(text, sentence, changes):
    warning, (said, [fix]) = headlines(summarise(dataset_of([text])).report, "made")
    assert (warning.text, said[: len(sentence)], set(dict(fix.changes))) == ("", sentence, changes)
    assert headlines(summarise(dataset_of([text], **dict(fix.changes))).report, "made")[1].text == ""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,000 or 3.5, then 2. 7", "1,000 or 3.5 then 2 7"),
        ("See https://t.co/Xy1, (www.a.org/b_c). Or bit.ly/x!", "see https://t.co/xy1 www.a.org/b_c or bit.ly/x"),
        ("ann.b+c@mail.example.org. and/or end.He", "ann.b+c@mail.example.org and or end he"),
        ("fish&nbspand&nbsp;<i>chips</i> &amp; pe-\nas", "fish and chips peas"),
        ("政 府 帮 助 农 民 。\n农民 感谢 政府", "政府 帮助 农民 农民 感谢 政府"),
    ],
)
def test_what_is_cleaned_up_by_itself(text, words):
    language = "auto" if text.isascii() else "chinese"
    assert term_counts(dataset_of([text], language=language)) == [Counter(words.split())]


def test_plain_prose_needs_nothing(sample):
    assert [each.text for each in headlines(summarise(sample).report, "")] == ["", ""]


def test_version_1_files_give_exactly_the_scores_that_their_release_gave(tmp_path):
    expected = json.loads((FIXTURES / "expected-typeset-v1.json").read_text(encoding="utf-8"))
    loglog_gui.load_model(FIXTURES / "typeset-v1.loglog").save(tmp_path / "again.loglog")
    page = loglog_gui.load_corpus(write_folder(tmp_path, {"a.html": expected["page"]}) / "a.html")
    for path in (FIXTURES / "typeset-v1.loglog", tmp_path / "again.loglog"):
        model = loglog_gui.load_model(path)
        assert model.scores(expected["texts"]) == [pytest.approx(each, abs=1e-6) for each in expected["scores"]]
        assert model.scores(list(page.texts())) == [pytest.approx(each, abs=1e-6) for each in expected["page_scores"]]
    project = open_project(FIXTURES / "project-v1.llproj", Progress())
    for model, scores in zip(project.runs[0].models.values(), expected["project_scores"], strict=True):
        assert model.scores(expected["texts"]) == [pytest.approx(each, abs=1e-6) for each in scores]
    assert split_tokens("har\xadbour ﬁeld", project.text) == ["har", "bour", "ﬁeld"]
    assert project.source.shape.literal_labels


def test_searching_for_a_broken_word_finds_what_listing_the_words_does(monkeypatch):
    rng = random.Random(0)
    pieces = ["a", "b", "é", "İ", "ab", " ", " ", "1", "_", "-", "-\n", "-\n"]
    texts = ["".join(rng.choices(pieces, k=60)) for _ in range(500)]
    searched = [hyphens.breaks_within_words(text, hyphens.LINE_END_HYPHEN) for text in texts]
    monkeypatch.setattr(hyphens, "FEW_GAPS", 0)
    assert searched == [hyphens.breaks_within_words(text, hyphens.LINE_END_HYPHEN) for text in texts]
