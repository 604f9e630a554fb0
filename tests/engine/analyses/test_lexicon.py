from collections import Counter

import numpy as np
import pytest
from scipy import stats

from loglog_gui import api
from loglog_gui.engine.analyses.words.collocates import collocates
from loglog_gui.engine.analyses.words.concordance import concordance, marked
from loglog_gui.engine.analyses.words.histogram import choose_edges, has_hump, observed
from loglog_gui.engine.analyses.words.hits import Span, spread
from loglog_gui.engine.analyses.words.keyness import keyness, other_classes
from loglog_gui.engine.analyses.words.model_comparison import judge, model_comparison_table, verdict
from loglog_gui.engine.analyses.words.profile import profile
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.analyses.words.sentences import where_found, word_sentence
from loglog_gui.engine.analyses.words.tables import collocate_table, word_table
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.distributions.registry import FAMILIES
from tests.support import (
    api_corpus,
    authors_files,
    dataset_of,
    lexicon_of,
    result,
    run,
    subject_of,
    topic_files,
    write_folder,
)


def test_statistics_of_a_worked_example():
    lexicon = lexicon_of(dataset_of(["a a a b", "a b b b b b", "b b"]))
    row = next(record for record in word_table(lexicon).records() if record["word"] == "a")
    assert (row["count"], row["documents"], row["repeat_rate"]) == (4, 2, 1 / 2)
    assert row["per_million"] == pytest.approx(1e6 * 4 / 12)
    assert row["variance_over_mean"] == pytest.approx((7 / 3) / (4 / 3))
    assert row["burstiness"] == pytest.approx(((3 - 4 / 3) ** 2 + (1 - 6 / 3) ** 2 + (0 - 2 / 3) ** 2) / 4 * 3 / 2)
    assert row["dispersion"] == pytest.approx((abs(3 / 4 - 4 / 12) + abs(1 / 4 - 6 / 12) + 2 / 12) / 2)


@pytest.mark.parametrize(
    "settings", [{}, {"ngrams": 2}, {"stop_list": "english"}, {"max_words": 2000}, {"min_df": 5, "max_df": 0.5}]
)
def test_a_words_rate_does_not_depend_on_what_else_is_counted(sample, settings):
    texts = list(sample.corpus.documents.texts)[::10]
    plain = dataset_of(texts).counts
    rate = plain.matrix[:, [plain.find(["mexico"])]].sum() / plain.matrix.sum()
    dataset = dataset_of(texts, **settings)
    lexicon = lexicon_of(dataset)
    assert 1e6 * rate == pytest.approx(
        word_table(lexicon).column("per_million").values[lexicon.vocabulary.find("mexico")]
    )
    assert rate == pytest.approx(profile(subject_of(lexicon, "Mexico"), [], [], Progress()).curves["unigram"].own.value)
    assert rate == pytest.approx(api.fit(api_corpus(dataset), "unigram").parameters()["mexico"])


@pytest.mark.parametrize(
    ("text", "is_regex", "x"),
    [
        ("NEW york", False, [2, 0, 0]),
        ("new*", False, [3, 1, 0]),
        ("n?w y*", False, [2, 0, 0]),
        (r"^yorks?$", True, [2, 1, 1]),
        ("北京", False, [0, 0, 1]),
        ("absent", False, [0, 0, 0]),
        ("...", False, [0, 0, 0]),
    ],
)
def test_phrases_wildcards_and_patterns_are_counted_within_documents(text, is_regex, x):
    lexicon = lexicon_of(dataset_of(["New York, new-york news", "Yorks are new", "York 北京"]))
    assert subject_of(lexicon, text, is_regex).x.tolist() == x


def test_bad_and_slow_patterns_are_refused():
    lexicon = lexicon_of(dataset_of(["a" * 60 + "b"]))
    with pytest.raises(LogLogError, match="not a valid pattern"):
        Query("(", True).filter(lexicon.vocabulary, Progress())
    with pytest.raises(LogLogError, match="too long"):
        Query("^(a|aa)+$", True).filter(lexicon.vocabulary, Progress())


def test_the_concordance_keeps_the_original_text_and_sorts_by_context():
    hits = subject_of(lexicon_of(dataset_of(["😀 Zebra, CAT!\n\nbird", "ant Cat zoo", "cat"])), "cat").hits
    table = concordance(hits)
    assert next(table.records()) == {"left": "😀 Zebra, ", "hit": "CAT", "right": "! bird", "document": "d0"}
    assert table.sorted_by("left", False).rows.tolist() == [2, 1, 0]
    assert table.sorted_by("right", False).rows.tolist() == [2, 0, 1]
    assert marked(hits, 0, 0).focus == 9
    assert spread(hits, np.arange(3)).hits.sum() == 3


def test_collocates_by_brute_force(dataset):
    lexicon = lexicon_of(dataset)
    documents = [text.lower().rstrip(".").split() for text in dataset.corpus.documents.texts]
    total = Counter(word for words in documents for word in words)
    near = Counter(
        word
        for words in documents
        for at, word in enumerate(words)
        if word != "ship" and "ship" in words[max(at - 3, 0) : at + 4]
    )
    found = {
        row["word"].lower(): row["log_dice"]
        for row in collocate_table(collocates(subject_of(lexicon, "ship").hits, lexicon, Span(3, 3))).records()
    }
    assert found == pytest.approx(
        {w: 14 + np.log2(2 * n / (total["ship"] + total[w])) for w, n in near.items() if n > 1}
    )


def test_bins_hold_every_document_and_widen_in_the_tail():
    x = np.random.default_rng(0).zipf(2.0, 3000) - 1
    histogram = observed(x, choose_edges(x))
    assert histogram.documents.tolist() == np.histogram(x, histogram.edges - 0.5)[0].tolist()
    assert histogram.documents.sum() == 3000
    assert np.diff(histogram.edges)[0] == 1 < np.diff(histogram.edges)[-1]
    assert not has_hump(x, histogram.edges, np.arange(3000))


def test_a_profile_carries_its_warnings(sample):
    lexicon = lexicon_of(sample)

    def warnings(word):
        return " ".join(profile(subject_of(lexicon, word), [], [], Progress()).warnings)

    assert "hump" in warnings("the")
    assert "too few" in warnings("Acapulco")
    assert warnings("canal") == ""


def test_a_words_curves_are_those_of_the_corpus_fit(dataset):
    lexicon = lexicon_of(dataset).with_fits(FAMILIES, Progress())
    found = profile(subject_of(lexicon, "ship"), [*FAMILIES, "own-exponent"], [0, 1], Progress())
    for name, whole in lexicon.fits.items():
        curve = found.curves[name]
        assert curve.fit.own[0] == pytest.approx(whole.own[found.subject.word], abs=1e-4)
        assert curve.own.low < whole.family.natural(curve.fit.own)[0] < curve.own.high
    fitted = found.curves["loglog"]
    assert found.curves["own-exponent"].fit.nll < fitted.fit.nll
    assert found.classes[1].b > 2 * found.classes[0].b


def test_a_word_absent_from_a_class_has_no_fit_there():
    lexicon = lexicon_of(dataset_of(["a a b", "a", "c b"], "xxy"), 1)
    assert np.isnan(word_table(lexicon).column("b").values[lexicon.vocabulary.find("a")])
    assert not profile(subject_of(lexicon, "a"), [], [], Progress()).curves


def test_the_rivalry_scores_test_documents_cell_by_cell():
    texts = [*topic_files(20).values(), "unseen words only", "rare ship"]
    texts[0] += " rare"
    dataset = dataset_of(texts, tests=range(45, 62))
    lexicon = lexicon_of(dataset)
    model_comparison, dense = judge(lexicon, Progress()), dataset.counts.matrix.toarray()[:, lexicon.vocabulary.terms]
    train, test = dense[:45], dense[45:]
    unigram = -stats.binom.logpmf(test, test.sum(axis=1, keepdims=True), train.sum(axis=0) / train.sum())
    scores = model_comparison.scores["All words"]
    assert scores["unigram"].nats_per_token.value == pytest.approx(unigram.sum() / test.sum())
    assert scores["poisson"].against_loglog.low > 0
    assert (model_comparison.best[(train > 0).sum(axis=0) < 10] == -1).all()
    assert model_comparison.best[lexicon.vocabulary.find("the")] >= 0


def test_few_held_out_documents_get_no_intervals_and_no_verdict():
    model_comparison = judge(lexicon_of(dataset_of(list(topic_files(2).values()))), Progress())
    assert "too few to judge" in verdict(model_comparison.scores["All words"])
    assert model_comparison_table(model_comparison).column("all").intervals is None


def test_a_word_in_few_groups_gets_no_interval():
    texts = [f"w{row} x y" + " rare" * (row < 12) * (1 + row % 3) for row in range(60)]

    def interval(groups):
        lexicon = lexicon_of(dataset_of(texts, groups=groups))
        return profile(subject_of(lexicon, "rare"), [], [], Progress()).curves["unigram"].own

    assert interval(None) is not None
    assert interval(np.arange(60) // 3) is None


@pytest.mark.parametrize(
    ("typed", "settings", "says"),
    [
        (";", {}, "“;” is not counted"),
        (":)", {}, "“:)” is not counted"),
        (":)", {"token_pattern": r"\S+"}, "1 or more of “:)”"),
        (":*", {}, "No word in these documents matches"),
        (
            "owl",
            {},
            "in these documents, so there is nothing to fit. It occurs 1 time in other classes and 1 time in the test",
        ),
        ("dog", {"strip_pattern": "dog"}, "does not occur in the counted parts of these documents"),
        ("cat", {}, "the training part of this class has 2 in 2"),
    ],
)
def test_the_sentence_says_why_nothing_was_found(typed, settings, says):
    dataset = dataset_of(["cat; dog :)", "a cat", "owl", "cat owl"], "xxyx", tests=[3], **settings)
    assert says in word_sentence(profile(subject_of(lexicon_of(dataset, 0), typed), [], [], Progress()))


def test_the_command_line_tells_uncounted_words_from_absent_ones(tmp_path):
    asked = [write_folder(tmp_path, {"1.txt": "the cat; a cat"}), "--stop-list", "english", "--words", "the,;,cat,owl"]
    assert result("inspect", *asked)["not_counted"] == ["the", ";"]
    assert run("inspect", *asked)[1].count("not counted") == 2
    assert "not in the corpus" not in run("fit", *asked)[1]


def test_a_bursty_word_at_the_geometric_limit_is_not_said_to_lack_burstiness():
    lexicon = lexicon_of(dataset_of([f"{'whale ' * many}{'sea ' * (900 - many)}" for many in range(100, 800, 100)]))
    found = profile(subject_of(lexicon, "whale"), ["own-exponent"], [], Progress())
    assert lexicon.statistics.burstiness[found.subject.word] > 100
    assert "geometric" in found.curves["own-exponent"].warnings[0]
    assert "burstiness" not in " ".join(found.warnings)


def test_cancel_reaches_the_pattern_behind_a_line_of_the_concordance():
    hits = subject_of(lexicon_of(dataset_of(["ant cat zoo", "cat"], token_pattern=r"\w+")), "cat").hits
    column, progress = concordance(hits).column("hit"), Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        progress.around(lambda: column.text(0))
    assert column.text(0) == "cat"


def test_the_sentence_rests_on_the_second_largest_count():
    lexicon = lexicon_of(
        dataset_of([f"{'oil ' * count}and other words {n}" for n, count in enumerate([9, 3, 1, 0, 0])])
    )
    found = profile(subject_of(lexicon, "oil"), [], [], Progress())
    assert found.burst.loglog_share == pytest.approx(found.curves["loglog"].expected.at_least[3])
    assert found.burst.unigram_share == pytest.approx(found.curves["unigram"].expected.at_least[3])
    assert word_sentence(found).startswith("A document with 3 or more of “oil” is expected")
    assert word_sentence(found).endswith("the corpus has 2 in 5.")


def test_uses_elsewhere_are_counted_as_keyness_counts_them_and_the_others_apart():
    texts = ["cat", "owl owl", "owl cat", "owl owl owl owl", "owl " * 5]
    lexicon = lexicon_of(dataset_of(texts, ["x", "y", "z", "", "x"], tests=[4]), 0)
    subject = subject_of(lexicon, "owl")
    assert keyness(lexicon, other_classes(lexicon, None)).reference_count[subject.word] == 3
    assert word_sentence(profile(subject, [], [], Progress())).endswith(
        "It occurs 3 times in other classes, 4 times in documents with no class and 5 times in the test documents."
    )
    assert word_sentence(profile(subject_of(lexicon, "emu"), [], [], Progress())).endswith("nothing to fit.")


def test_a_few_long_documents_are_measured_in_passages():
    texts = list(authors_files(books=2, words=6000).values())
    lexicon = lexicon_of(dataset_of(texts, list("aabbcc")), 1)
    found = profile(subject_of(lexicon, "w7"), [], [0, 1], Progress())
    by_hand = [text.split()[start : start + 1000].count("w7") for text in texts[2:4] for start in range(0, 6000, 1000)]
    assert found.subject.x.tolist() == by_hand
    assert found.whole.x.tolist() == [sum(by_hand[:6]), sum(by_hand[6:])]
    assert len(set(found.subject.lexicon.unit_ids)) == 2
    assert "in 12 of 12 passages. The documents are few and long" in where_found(found)
    assert lexicon_of(dataset_of([text[:9000] for text in texts])).passages is None
