import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.text import counts, tokens
from loglog_gui.engine.text.counts import alphabetical
from loglog_gui.engine.text.scanner import PATTERN, Scanner, pattern_for
from loglog_gui.engine.text.settings import TextSettings
from tests.support import dataset_of, term_counts, topic_files

AWKWARD = st.text(st.sampled_from("aZ9'’ _-\n\0é\u0301ßςहि्中ーกั😀\ufe0f𝐀") | st.characters(codec="utf-8"), max_size=40)
AS_WRITTEN = TextSettings(tokeniser="1")


@given(st.lists(AWKWARD, max_size=5))
def test_the_scanner_equals_its_documented_pattern(monkeypatch, texts):
    monkeypatch.setattr(tokens, "FEW_CHARACTERS", 0)
    stream = tokens.tokenise(texts, AS_WRITTEN, Progress())
    for row, text in enumerate(unicodedata.normalize("NFC", text) for text in texts):
        found = [stream.forms[form] for form in stream.ids[stream.starts[row] : stream.starts[row + 1]]]
        assert found == regex.findall(PATTERN, text)
        assert tokens.token_spans(text, AS_WRITTEN).tolist() == [list(m.span()) for m in regex.finditer(PATTERN, text)]


PIECES = [*"./:@-_+,'1aBé٣中)< \u0301\u200d", "www", "//", "25", "com", "ly", "x" * 61]


def test_the_scanner_equals_the_pattern_that_keeps_addresses_and_numbers_whole():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(PIECES, rng.integers(1, 12))) for _ in range(20_000)]
    scanner, pattern = Scanner(True, False, True), regex.compile(pattern_for(True, False, True))
    ids, lengths, _ = scanner.scan(texts)
    expected = [pattern.findall(text) for text in texts]
    assert [text for text, found, size in zip(texts, expected, lengths, strict=True) if len(found) != size] == []
    assert np.array(scanner.forms(), object)[ids].tolist() == [token for found in expected for token in found]


def test_the_scanner_agrees_on_every_character():
    text = " ".join(f"a{chr(code)}" for code in range(0x110000) if unicodedata.category(chr(code)) not in ("Cs", "Co"))
    text = unicodedata.normalize("NFC", text)
    stream = tokens.tokenise([text], AS_WRITTEN, Progress())
    assert [stream.forms[form] for form in stream.ids] == regex.findall(PATTERN, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("हिन्दी", {"हिन्दी": 1}),
        ("don’t DON'T 'quoted' dogs'", {"don't": 2, "quoted": 1, "dogs": 1}),
        ("Straße Maße Masse", {"straße": 1, "maße": 1, "masse": 1}),
        ("ΟΔΟΣ οδος", {"οδοσ": 2}),
        ("café cafe\u0301 a snake_case", {"café": 2, "a": 1, "snake": 1, "case": 1}),
        ("北京2008年", {"北": 1, "京": 1, "2008": 1, "年": 1}),
    ],
)
def test_default_tokens(text, expected):
    assert term_counts(dataset_of([text])) == [expected]


@pytest.mark.parametrize("ngrams", [1, 2, 3])
def test_counts_equal_scikit_learns_across_batches_and_blocks(ngrams, monkeypatch):
    monkeypatch.setattr(tokens, "BATCH_CHARACTERS", 700)
    monkeypatch.setattr(counts, "BLOCK_TOKENS", 500)
    texts = ["", *topic_files(8).values(), "one", "", "two words", ""]
    peer = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, ngrams))
    matrix, names = peer.fit_transform(texts).toarray(), peer.get_feature_names_out()
    dataset = dataset_of(texts, ngrams=ngrams)
    assert term_counts(dataset) == [{names[term]: row[term] for term in np.flatnonzero(row)} for row in matrix]
    assert all(dataset.counts.names(np.array([dataset.find(name.upper())])) == [name] for name in names[::37])


def test_a_word_is_shown_in_its_commonest_spelling():
    assert dataset_of(["paris Paris PARIS Paris the The the"]).counts.stream.spellings == ["Paris", "the"]


def test_frequency_limits_come_from_the_given_rows_alone():
    dataset = dataset_of(["a a a b c", "a b d", "c c c c c"], min_df=2, max_words=1)
    assert dataset.counts.names(dataset.select(np.array([0, 1]))[0]) == ["a"]
    assert dataset.counts.names(dataset.select(np.arange(3))[0]) == ["c"]


RICH = st.lists(
    st.sampled_from(["#tag", "@you", "北京大学", "👍🏽", "\ufdd0", "\ufdd1", "\u200c", "\u200d", "l'eau", "\ud800"])
    | AWKWARD
).map("".join)


@given(st.lists(RICH, max_size=3), st.sampled_from([{}, {"social_tokens": True}, {"language": "chinese"}]))
def test_a_little_text_is_cut_as_much_text_is(monkeypatch, texts, changes):
    found = []
    for few in (0, 10**9):
        monkeypatch.setattr(tokens, "FEW_CHARACTERS", few)
        stream = tokens.tokenise(texts, settings := TextSettings(**changes), Progress())
        spans = [tokens.token_spans(text, settings).tolist() for text in texts]
        found.append((stream.forms, stream.ids.tolist(), stream.starts.tolist(), spans))
    assert found[0] == found[1]


@given(
    st.lists(st.text("ab", max_size=3) | st.text("aé𝐀\x01", min_size=6, max_size=9).map("abcdefgh".__add__) | AWKWARD)
)
def test_alphabetical_order_is_pythons(words):
    words = [word.replace("\0", "") for word in words * 2]
    distinct, places = alphabetical(words)
    assert distinct == sorted(set(words))
    assert [distinct[place] for place in places] == words
