import numpy as np
import pytest
from scipy import stats

from loglog_gui.engine.analyses.words.keyness import benjamini_hochberg, keyness, other_classes, other_corpus
from loglog_gui.engine.analyses.words.lexicon import Lexicon, Vocabulary
from loglog_gui.engine.base.progress import Progress
from tests.support import dataset_of, lexicon_of, open_dataset, result, run, write_folder


def against_the_rest(dataset, label=0):
    lexicon = Lexicon.of(Vocabulary.of(dataset), label, Progress())
    return lexicon, keyness(lexicon, other_classes(lexicon, None))


def test_g2_matches_scipy(dataset):
    dense, found = dataset.counts.matrix.toarray(), against_the_rest(dataset)[1]
    here, there = dense[dataset.corpus.targets.labels == 0], dense[dataset.corpus.targets.labels != 0]
    for word in range(0, dense.shape[1], 5):
        table = [[part[:, word].sum(), part.sum() - part[:, word].sum()] for part in (here, there)]
        peer = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
        assert abs(found.g2[word]) == pytest.approx(peer.statistic)


def test_q_is_the_binomial_tail_of_the_counts_divided_by_their_dispersion(dataset):
    dense, inside = dataset.counts.matrix.toarray(), dataset.corpus.targets.labels == 0

    def dispersion(counts):
        shares = counts.sum(axis=1, keepdims=True) / counts.sum()
        return ((counts - shares * counts.sum(axis=0)) ** 2 / (1 - shares)).sum(axis=0) / counts.sum(axis=0).clip(1)

    phi = np.max([dispersion(dense), dispersion(dense[inside]), dispersion(dense[~inside])], axis=0).clip(1)
    here, there, share = (
        dense[inside].sum(axis=0) / phi,
        dense[~inside].sum(axis=0) / phi,
        dense[inside].sum() / dense.sum(),
    )
    p = 2 * np.minimum(stats.beta.cdf(share, here, there + 1), stats.beta.sf(share, here + 1, there))
    q, is_tested = against_the_rest(dataset)[1].q, np.count_nonzero(dense, axis=0) >= 3
    np.testing.assert_allclose(q[is_tested], stats.false_discovery_control(p[is_tested].clip(0, 1)), atol=1e-12)


def test_untested_words_do_not_count_as_tests():
    p = np.array([0.01, np.nan, 0.002, 0.3])
    np.testing.assert_allclose(benjamini_hochberg(p)[[0, 2, 3]], stats.false_discovery_control([0.01, 0.002, 0.3]))


def test_a_few_long_documents_have_keywords_against_many_short_ones(tmp_path):
    rng, common = np.random.default_rng(0), [f"w{n}" for n in range(200)]

    def folder(name, documents, length, own):
        rates = (np.append(rng.gamma(3, size=200), 4 * rng.gamma(3)) for _ in range(documents))
        texts = (" ".join(rng.choice([*common, own], length, p=each / each.sum())) for each in rates)
        return write_folder(tmp_path / name, {f"{n}.txt": text for n, text in enumerate(texts)})

    long, short = folder("long", 6, 20_000, "me"), folder("short", 50, 300, "States")
    rows = result("words", long, "--against-corpus", short)["words"]
    assert [row["word"] for row in rows if row["q"] < 0.05] == ["me", "States"]
    assert (rows[-1]["word"], rows[-1]["count"], rows[-1]["documents"], rows[-1]["b"]) == ("States", 0, 0, None)
    assert rows[-1]["reference_count"] == sum(path.read_text().count("States") for path in short.iterdir())
    assert [line.split()[0] for line in run("words", long, "--against-corpus", short)[1].splitlines()[1:3]] == [
        "me",
        "States",
    ]
    assert run("words", long, "--against-corpus", folder("more", 6, 300, "me"))[1].startswith("No word differs")


@pytest.mark.parametrize("seed", range(5))
def test_seven_novels_against_the_federalist(corpora, seed):
    novels = np.random.default_rng(seed).choice(sorted((corpora("novels") / "known").iterdir()), 7, replace=False)
    lexicon = lexicon_of(dataset_of([path.read_text("utf-8") for path in novels]))
    found = keyness(lexicon, other_corpus(lexicon, open_dataset(corpora("federalist") / "known")))
    names = [name.lower() for name in (*lexicon.vocabulary.names, *found.further)]
    assert max(found.q[names.index(word)] for word in ("me", "i", "mr", "you", "states")) < 0.05
    assert names.index("states") in np.argsort(found.g2)[:10]


def test_the_samples_first_era_keeps_its_keywords_and_the_two_measures_agree_in_sign(sample):
    lexicon, found = against_the_rest(sample)
    assert ((found.q < 0.05) & (lexicon.statistics.count > 0)).sum() >= 300
    assert (np.sign(found.g2) == np.sign(found.log_ratio)).all()
    assert (found.log_ratio[lexicon.statistics.count == 0] < 0).all()
    assert (found.log_ratio[found.reference_count == 0] > 0).all()
    assert not found.warning


def test_upon_is_hamiltons_word(corpora):
    rows = result("words", corpora("federalist") / "known", "--class", "hamilton")["words"]
    upon = next(row for row in rows if row["word"] == "upon")
    assert upon["q"] < 1e-6
    assert upon["log_ratio"] > 3


def test_one_bursty_document_impresses_g2_but_not_the_document_test():
    texts = [f"x y n{row}" for row in range(20)]
    texts[0] += " burst" * 40
    lexicon, found = against_the_rest(dataset_of(texts, "a" * 10 + "b" * 10))
    word = lexicon.vocabulary.find("burst")
    assert found.g2[word] > 15
    assert found.q[word] > 0.2
    assert found.log_ratio[word] == pytest.approx(np.log2((40 / 70) / (0.5 / 30)))


def test_documents_of_one_group_count_once():
    texts = [f"{'ours' if row < 12 else 'theirs'} " * 9 + f"n{row}" for row in range(24)]

    def q(groups):
        lexicon, found = against_the_rest(dataset_of(texts, "a" * 12 + "b" * 12, groups))
        return found.q[lexicon.vocabulary.find("ours")], found.warning

    assert q(None)[0] < 0.01
    assert q(np.arange(24) // 6)[0] > 0.2
    assert "only 2 groups" in q(np.arange(24) // 6)[1]


def test_a_side_of_one_document_is_too_few_to_judge(tmp_path):
    write_folder(tmp_path, {"a/1.txt": "x x y", "b/1.txt": "y z", "b/2.txt": "y y z"})
    found = result("words", tmp_path, "--class", "a")
    assert {row["q"] for row in found["words"]} == {None}
    assert "too few to judge" in found["warnings"][0]


def test_a_second_corpus_counts_all_its_running_words_in_its_size():
    lexicon = Lexicon.of(Vocabulary.of(dataset_of(["a a b", "a c"], ngrams=2)), None, Progress())
    found = keyness(lexicon, other_corpus(lexicon, dataset_of(["b z z z", "a b z z z z"], ngrams=2)))
    assert found.reference_count[:3].tolist() == [1, 2, 0]
    assert found.log_ratio[0] == pytest.approx(np.log2((3 / 5) / (1 / 10)))
