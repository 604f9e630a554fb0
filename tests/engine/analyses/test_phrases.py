"""Thinning a concordance, collocates, clusters and alternatives, against plain loops over the words."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from loglog_gui.engine.analyses.words.collocates import collocates
from loglog_gui.engine.analyses.words.concordance import Thinning, thin
from loglog_gui.engine.analyses.words.hits import Span
from loglog_gui.engine.analyses.words.ngrams import find_ngrams
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.analyses.words.tables import collocate_table, ngram_table
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from tests.support import dataset_of, lexicon_of, refusal, result, subject_of

WORDS = ["the", "of", "cat", "dog", "ant", "bee", "cow"]
RNG = np.random.default_rng(0)
DOCUMENTS = [
    RNG.choice(WORDS, size, p=np.arange(7, 0, -1) / 28).tolist() for size in (0, 1, 3, *RNG.integers(5, 300, 25))
]
TEXTS = [" ".join(words) for words in DOCUMENTS]
CATS = [(words, at) for words in DOCUMENTS for at, word in enumerate(words) if word == "cat"]


@pytest.fixture(scope="module")
def lexicon():
    return lexicon_of(dataset_of(TEXTS))


def lines(lexicon, **thinning):
    return thin(subject_of(lexicon, "cat").hits, Thinning(**thinning), Progress()).lines.tolist()


@pytest.mark.parametrize("position", [-3, -2, -1, 1, 2, 3])
def test_lines_sort_by_any_position_and_then_outwards(lexicon, position):
    def key(line):
        words, at = CATS[line]
        places = at + position + np.sign(position) * np.arange(3)
        return [words[place] if 0 <= place < len(words) else "" for place in places]

    assert lines(lexicon, position=position) == sorted(range(len(CATS)), key=key)


def test_lines_are_filtered_by_their_context(lexicon):
    near = [{*words[max(at - 1, 0) : at], *words[at + 1 : at + 4]} for words, at in CATS]
    expected = [
        line for line, words in enumerate(near) if words & {"ant", "cow"} and "dog" in words and "of" not in words
    ]
    assert lines(lexicon, context="ANT | c?w dog -of", span=Span(1, 3)) == expected != []
    with pytest.raises(LogLogError, match="not counted"):
        lines(lexicon, context="!")


def test_a_sample_follows_its_seed(lexicon):
    ten = lines(lexicon, sample=10, seed=4)
    assert len(set(ten)) == 10
    assert ten == lines(lexicon, sample=10, seed=4) != lines(lexicon, sample=10, seed=5)
    assert set(ten) < set(lines(lexicon, sample=25, seed=4))
    assert set(lines(lexicon, sample=5, context="cow")) < set(lines(lexicon, context="cow"))


def test_each_measure_of_a_collocate(lexicon):
    totals = Counter(word for words in DOCUMENTS for word in words)
    near = Counter(
        word
        for words in DOCUMENTS
        for at, word in enumerate(words)
        if word != "cat" and "cat" in words[max(at - 2, 0) : at]
    )
    rows = list(collocate_table(collocates(subject_of(lexicon, "cat").hits, lexicon, Span(0, 2))).records())
    assert {row["word"]: row["together"] for row in rows} == near
    for row in rows:
        seen, count, window = near[row["word"]], totals[row["word"]], near.total()
        table = [[seen, window - seen], [count - seen, totals.total() - window - count + seen]]
        test = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
        expected = test.expected_freq[0, 0]
        assert row["g2"] == pytest.approx(np.sign(seen - expected) * test.statistic)
        assert (row["mi"], row["t"]) == pytest.approx((np.log2(seen / expected), (seen - expected) / seen**0.5))


@pytest.mark.parametrize(("length", "text"), [(2, {}), (4, {"stop_list": "english"}), (6, {"ngrams": 2})])
def test_clusters_are_every_run_that_recurs(length, text):
    labels = ["ab"[row % 2] for row in range(len(TEXTS))]
    ngrams = find_ngrams(lexicon_of(dataset_of(TEXTS, labels, **text), label=1), length, Progress())
    runs = [[" ".join(words[at : at + length]) for at in range(len(words) - length + 1)] for words in DOCUMENTS[1::2]]
    counts, documents = (Counter(run for each in runs for run in kind(each)) for kind in (list, set))
    found = {row["cluster"]: (row["count"], row["documents"]) for row in ngram_table(ngrams).records()}
    assert found == {run: (count, documents[run]) for run, count in counts.items() if count > 1} != {}
    chosen = np.flatnonzero(ngrams.containing(Query("the cat"), Progress()))
    assert set(map(ngrams.text, chosen)) == {run for run in found if "the cat" in run}


def test_a_corpus_may_have_no_clusters():
    assert len(find_ngrams(lexicon_of(dataset_of(["a b", "c"])), 3, Progress()).count) == 0


def test_alternatives_count_as_one(lexicon):
    assert subject_of(lexicon, "cat|Dog").x.tolist() == [words.count("cat") + words.count("dog") for words in DOCUMENTS]
    assert subject_of(lexicon, "the cat | c*w|").x.sum() == sum(
        text.count("the cat") + text.count("the cow") for text in TEXTS
    )
    assert subject_of(lexicon, "ca|og").x.sum() == 0


def test_keywords_are_filtered_on_the_command_line(topics):
    every = result("words", topics, "--class", "sea")["words"]
    rarer = result("words", topics, "--class", "sea", "--direction", "less", "--max-fdr", "0.5")["words"]
    assert (
        rarer == [row for row in every if row["g2"] < 0 and row["q"] <= 0.5] != [row for row in every if row["g2"] < 0]
    )
    assert rarer
    wide = result("words", topics, "--class", "sea", "--direction", "more", "--min-documents", "20")["words"]
    assert wide == [row for row in every if row["g2"] > 0 and row["documents"] >= 20] != []
    assert "something to compare" in refusal("words", topics, "--max-fdr", "0.05")
