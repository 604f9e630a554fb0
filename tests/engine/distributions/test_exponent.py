"""The corrected exponent as the fronts give it. Its coverage is checked in tests/simulations."""

import numpy as np
import pytest

import loglog_gui as ll
from loglog_gui.engine.analyses.words.distribution_model import DistributionModel
from loglog_gui.engine.analyses.words.lexicon import Lexicon, Vocabulary
from loglog_gui.engine.base.progress import Progress
from tests.support import api_corpus, dataset_of, result, run, topic_files, write_folder

KEYS = ("a_corrected", "a_low", "a_high")


def figures(found):
    return [found[key] for key in KEYS]


def test_a_small_part_of_a_corpus_looks_less_bursty_only_until_it_is_corrected(sample):
    whole, part = ll.fit(api_corpus(sample)), ll.fit(api_corpus(dataset_of(list(sample.corpus.documents.texts)[::18])))
    assert whole.a == pytest.approx(-5.879, abs=0.001)
    assert part.a < part.a_low < whole.a_corrected < part.a_high
    assert part.a_high - part.a_low < 1.5


def test_every_front_and_the_saved_file_give_the_same_figures(topics, dataset, tmp_path):
    expected = figures(result("fit", topics, "-o", tmp_path / "m.loglog"))
    assert expected[1] < expected[0] < expected[2]
    exported = DistributionModel.of_lexicon(Lexicon.of(Vocabulary.of(dataset), None, Progress()), "loglog")
    for model in (
        ll.fit(ll.load_corpus(topics)),
        ll.load_distribution(tmp_path / "m.loglog"),
        ll.Distribution(exported),
    ):
        assert [getattr(model, key) for key in KEYS] == pytest.approx(expected)
    assert figures(result("words", topics)) == pytest.approx(expected)
    assert figures(result("fit", topics, "--solver", "paper")) == pytest.approx(expected)
    assert figures(result("fit", topics, "--model", "unigram")) == [None] * 3


def test_a_second_corpus_has_the_exponent_of_its_own_vocabulary(topics, tmp_path):
    first = write_folder(tmp_path, {"1.txt": "ship ship the", "2.txt": "the sea"})
    found = result("words", first, "--against-corpus", topics)
    assert figures(found["reference"]) == pytest.approx(figures(result("fit", topics)))


def test_nine_documents_are_too_few_to_judge(tmp_path):
    write_folder(tmp_path, topic_files(3))
    found = result("fit", tmp_path)
    assert found["a"] < -2
    assert figures(found) == [None] * 3
    assert "too few to judge" in run("fit", tmp_path)[1]


def short_documents(repeats):
    """600 documents of five words, alternately of two classes. Only the first `repeats` use a word again."""
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.choice(300, 5, replace=False)) for _ in range(600)]
    texts[:repeats] = [text + " echo" * 300 for text in texts[:repeats]]
    return {f"{'ab'[row % 2]}/{row}.txt": text for row, text in enumerate(texts)}


@pytest.mark.parametrize(("repeats", "whole_at_limit"), [(0, True), (1, False)])
def test_a_fit_at_its_limit_is_not_blamed_on_the_number_of_documents(tmp_path, repeats, whole_at_limit):
    """With one burst, only the half that lacks it runs to the limit."""
    write_folder(tmp_path, short_documents(repeats))
    found = result("fit", tmp_path)
    assert (found["a"] == pytest.approx(-200)) == whole_at_limit
    assert figures(found) == [None] * 3
    assert "none, as a fit hit its limit" in run("fit", tmp_path)[1]
    assert run("words", tmp_path, "--class", "a")[1].count("none, as a fit hit its limit") == 2
