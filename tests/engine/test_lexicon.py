from collections import Counter

import numpy as np
import pytest
from scipy import stats

from loglog_gui import api
from loglog_gui.engine.distributions.registry import FAMILIES
from loglog_gui.engine.errors import LogLogError
from loglog_gui.engine.lexicon.concordance import concordance, marked
from loglog_gui.engine.lexicon.histogram import choose_edges, has_hump, observed
from loglog_gui.engine.lexicon.hits import collocates
from loglog_gui.engine.lexicon.lexicon import Lexicon, Vocabulary
from loglog_gui.engine.lexicon.profile import OWN_EXPONENT, Subject, profile
from loglog_gui.engine.lexicon.query import Query
from loglog_gui.engine.lexicon.rivalry import judge
from loglog_gui.engine.lexicon.spread import spread
from loglog_gui.engine.lexicon.word_table import word_table
from loglog_gui.engine.progress import Progress
from tests.support import dataset_of, topic_files


def lexicon_of(dataset, label=None):
    return Lexicon.of(Vocabulary.of(dataset), label, Progress())


def subject_of(lexicon, text, is_regex=False):
    return Subject.of_query(lexicon, Query(text, is_regex), Progress())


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
    texts = list(sample.corpus.texts)[::10]
    plain = dataset_of(texts).counts
    rate = plain.matrix[:, [plain.find(["mexico"])]].sum() / plain.matrix.sum()
    dataset = dataset_of(texts, **settings)
    lexicon = lexicon_of(dataset)
    assert 1e6 * rate == pytest.approx(
        word_table(lexicon).column("per_million").values[lexicon.vocabulary.find("mexico")]
    )
    assert rate == pytest.approx(profile(subject_of(lexicon, "Mexico"), [], [], Progress()).curves["unigram"].own.value)
    assert rate == pytest.approx(api.fit(api.Corpus(dataset), "unigram").parameters()["mexico"])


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
    documents = [text.lower().rstrip(".").split() for text in dataset.corpus.texts]
    total = Counter(word for words in documents for word in words)
    near = Counter(
        word
        for words in documents
        for at, word in enumerate(words)
        if word != "ship" and "ship" in words[max(at - 3, 0) : at + 4]
    )
    found = {
        row["word"].lower(): row["log_dice"]
        for row in collocates(subject_of(lexicon, "ship").hits, lexicon, 3).records()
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
    assert not has_hump(histogram)


def test_a_profile_carries_its_doubts(sample):
    lexicon = lexicon_of(sample)

    def doubts(word):
        return " ".join(profile(subject_of(lexicon, word), [], [], Progress()).doubts)

    assert "hump" in doubts("the")
    assert "too few" in doubts("Acapulco")
    assert doubts("canal") == ""
    first = lexicon.burstiest
    assert lexicon.statistics.variance_ratio[first] > 3
    assert lexicon.statistics.documents[first] >= 20


def test_a_words_curves_are_those_of_the_corpus_fit(dataset):
    lexicon = lexicon_of(dataset).with_fits(FAMILIES, Progress())
    found = profile(subject_of(lexicon, "ship"), [*FAMILIES, OWN_EXPONENT], [0, 1], Progress())
    for name, whole in lexicon.fits.items():
        own = found.curves[name].own
        assert own.value == pytest.approx(whole.family.natural(whole.own)[found.subject.word], rel=1e-4)
        assert own.low < own.value < own.high
    fitted = found.curves["loglog"]
    assert found.curves[OWN_EXPONENT].fit.nll < fitted.fit.nll
    assert found.trial(fitted.fit.a, fitted.own.value)[1] == pytest.approx(fitted.fit.nll)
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
    rivalry, dense = judge(lexicon, Progress()), dataset.counts.matrix.toarray()[:, lexicon.vocabulary.terms]
    train, test = dense[:45], dense[45:]
    unigram = -stats.binom.logpmf(test, test.sum(axis=1, keepdims=True), train.sum(axis=0) / train.sum())
    scores = rivalry.scores["All words"]
    assert scores["unigram"].nats_per_token.value == pytest.approx(unigram.sum() / test.sum())
    assert scores["poisson"].against_loglog.low > 0
    assert (rivalry.best[(train > 0).sum(axis=0) < 10] == -1).all()
    assert rivalry.best[lexicon.vocabulary.find("the")] >= 0
