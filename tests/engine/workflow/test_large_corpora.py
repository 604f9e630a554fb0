"""A large corpus lies on disk and is kept in the cache. Here every corpus counts as large, and nothing else changes."""

import os
import time

import numpy as np
import pytest

from loglog_gui.engine.analyses.words import lexicon
from loglog_gui.engine.analyses.words.use_case import fit_lexicon, word_figures
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.corpus import cache as collection_cache
from loglog_gui.engine.corpus import loading
from loglog_gui.engine.corpus.settings import ImportSettings, ShapeSettings, Source
from loglog_gui.engine.corpus.shaping import copies
from loglog_gui.engine.distributions import cells
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.runtime import cache, corpus_cache, mapped
from loglog_gui.engine.runtime.cache import CORPORA
from loglog_gui.engine.text import cache as counts_cache
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.load import load, load_corpus
from tests.support import is_mapped, open_dataset, result, term_counts, topic_files, write_folder

EVERYTHING = ["_collect", "tokenise", "count"]


def treat_as_large(monkeypatch):
    monkeypatch.setattr(mapped, "LARGE_BYTES", 64)
    monkeypatch.setattr(cells, "SORTED_AT_ONCE", 500)
    monkeypatch.setattr(corpus_cache, "LEAST_TEXT_BYTES", 0)
    monkeypatch.setattr(corpus_cache, "LEFT_FREE_BYTES", 0)
    monkeypatch.setattr(collection_cache, "SETTLED_NANOSECONDS", 0)


@pytest.fixture
def redone(monkeypatch, empty_cache):
    """The stages that have run since it was last called."""
    treat_as_large(monkeypatch)
    stages = []
    for module, name in zip((loading, counts_cache, counts_cache), EVERYTHING, strict=True):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, name=name, real=real: stages.append(name) or real(*given))
    return lambda: [stages.pop(0) for _ in list(stages)]


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "topics", topic_files(5))


def without_times(found):
    if isinstance(found, dict):
        return {key: without_times(value) for key, value in found.items() if key != "seconds"}
    return list(map(without_times, found)) if isinstance(found, list) else found


@pytest.mark.parametrize(
    "command",
    [
        ["inspect"],
        ["words", "--class", "sea", "--stop-list", "english"],
        ["fit", "--words", "ship,the", "--min-df", 3],
        ["compare", "--folds", 2, "--models", "svm:meaning=corpus,nbsvm:ngrams=2,logistic:min-df=9,loglog-nb,delta"],
        ["simulate", "--budget", 12],
        ["themes", "--count", 3],
    ],
    ids=lambda command: command[0],
)
@pytest.mark.slow
def test_results_are_the_same_in_memory_on_disk_and_from_the_cache(topics, monkeypatch, empty_cache, command):
    def found():
        return without_times(result(command[0], topics, *command[1:]))

    in_memory = found()
    assert not empty_cache.exists()
    treat_as_large(monkeypatch)
    assert found() == in_memory
    monkeypatch.delattr(counts_cache, "tokenise")
    assert found() == in_memory


def test_only_what_has_changed_is_done_again(folder, redone):
    first = open_dataset(folder)
    assert redone() == EVERYTHING
    again = open_dataset(folder, min_df=2)
    assert redone() == []
    assert term_counts(again) == term_counts(first)
    assert list(again.corpus.documents.texts) == list(first.corpus.documents.texts)
    assert all(map(is_mapped, (first.counts.matrix.data, again.counts.matrix.indices, again.counts.stream.tokens.ids)))
    for text, expected in (
        ({"stem": "english"}, ["count"]),
        ({"ngrams": 2}, ["count"]),
        ({"unit": "characters"}, None),
    ):
        open_dataset(folder, **text)
        assert redone() == (expected or EVERYTHING[1:])
    (CORPORA.folder / ".DS_Store").touch()
    assert cache.clear() > 0
    open_dataset(folder)
    assert redone() == EVERYTHING


def edit_and_set_the_time_back(path):
    before = path.stat()
    path.write_text("x" * before.st_size)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        edit_and_set_the_time_back,
        lambda path: path.unlink(),
        lambda path: path.with_name("new.txt").write_text("another text"),
        lambda path: path.rename(path.parents[1] / "sky" / path.name),
    ],
    ids=["edited", "removed", "added", "moved"],
)
def test_any_change_to_the_files_is_seen(folder, redone, change):
    before = open_dataset(folder)
    time.sleep(0.02)  # past a tick of the file system's clock
    change(folder / "sea" / "sea0_00.txt")
    after = open_dataset(folder)
    cache.clear()
    assert after.fingerprint == open_dataset(folder).fingerprint != before.fingerprint


def test_files_that_changed_just_now_are_not_trusted_and_reload_always_reads(folder, redone, monkeypatch):
    for settled, afresh in ((10**12, False), (10**12, False), (0, False), (0, True)):
        monkeypatch.setattr(collection_cache, "SETTLED_NANOSECONDS", settled)
        load(Source(str(folder)), TextSettings(), LabelLog(), Progress(), afresh=afresh)
        assert "_collect" in redone()


def test_a_collection_comes_back_whole(tmp_path, redone):
    rows = "".join(f"Title {row},{'<p>Thé</p> text ' * row},{'ab'[row % 2]},200{row}\n" for row in range(8))
    write_folder(tmp_path, {"train.csv": f"title,body,label,year\n{rows}", "test.csv": "title,body,label\nA,B,a\n"})
    many = write_folder(
        tmp_path / "many", {"a/1.txt": "one\n%\n" * 40, "b/2.txt": b"caf\xe9 noir", "b/3.png": b"\x89PNG"}
    )
    tables = Source(str(tmp_path / "train.csv"), str(tmp_path / "test.csv"), ImportSettings(text_column="title,body"))
    for source in (tables, Source(str(many))):
        read, fetched = (vars(loading.collect(source, Progress())) for _ in range(2))
        assert redone() == ["_collect"]
        stores = read.pop("store"), fetched.pop("store")
        assert stores[0].read(0, 10**6) == stores[1].read(0, 10**6) != ""
        assert fetched == read
    assert any(remark.fixes for remark in read["remarks"])


def test_a_damaged_entry_is_made_again(folder, redone):
    expected = term_counts(open_dataset(folder))
    redone()
    for name in ("text", "ids", "indices"):
        for path in CORPORA.folder.glob(f"*/{name}"):
            path.write_bytes(path.read_bytes()[:-4])
    assert term_counts(open_dataset(folder)) == expected
    assert redone() == EVERYTHING
    open_dataset(folder)
    assert redone() == []


@pytest.mark.parametrize(
    "harm", [lambda data: bytes(len(data)), lambda data: b"\x7f" * len(data)], ids=["zeros", "junk"]
)
@pytest.mark.parametrize(
    ("name", "stage"), [("text", "_collect"), ("starts", "tokenise"), ("data", "count"), ("indices", "count")]
)
def test_damage_that_keeps_a_files_size_is_found(folder, redone, name, stage, harm):
    def opened():
        dataset = open_dataset(folder)
        return redone(), list(dataset.corpus.documents.texts), term_counts(dataset)

    _, *expected = opened()
    [path] = CORPORA.folder.glob(f"*/{name}")
    path.write_bytes(harm(path.read_bytes()))
    assert opened() == ([stage], *expected)
    assert opened() == ([], *expected)


def test_one_changed_bit_in_any_file_drops_its_entry(redone):
    def write(entry):
        entry.put_strings("words", ["sea"])
        entry.put_arrays(counts=np.arange(3_000_000, dtype=np.int32))  # several blocks

    for name in ("words", "counts", "counts.type", "checksum"):
        corpus_cache.put("key", 1, write, Progress())
        assert corpus_cache.fetch("key", lambda entry: entry.strings("words"), Progress()) == ["sea"]
        [path] = CORPORA.folder.glob(f"*/{name}")
        data = bytearray(path.read_bytes())
        data[-4] ^= 1
        path.write_bytes(data)
        assert corpus_cache.fetch("key", lambda entry: "trusted", Progress()) is None
        assert not path.parent.exists()


def test_a_cache_that_cannot_be_written_is_only_slower(folder, redone, empty_cache):
    empty_cache.write_text("a file is in the way")
    assert term_counts(open_dataset(folder)) == term_counts(open_dataset(folder))
    assert redone() == 2 * EVERYTHING


def test_the_cache_is_bounded_and_the_least_recently_used_go_first(redone, monkeypatch):
    monkeypatch.setattr(CORPORA, "max_bytes", 3500)

    def has(key):
        return bool(corpus_cache.fetch(key, lambda entry: entry.json("text"), Progress()))

    for key in "abcd":
        corpus_cache.put(key, 1000, lambda entry: entry.put_json("text", "x" * 1000), Progress())
        time.sleep(0.02)
        assert has("a")
    assert [has(key) for key in "abcd"] == [True, False, True, True]


def test_cancel_leaves_no_part_of_an_entry(redone):
    def write(entry):
        entry.put_json("some", 1)
        raise Cancelled

    with pytest.raises(Cancelled):
        corpus_cache.put("key", 1, write, Progress())
    assert list(CORPORA.folder.iterdir()) == []


def test_copies_and_first_fits_are_kept_until_their_inputs_change(tmp_path, redone, monkeypatch):
    texts = topic_files(8)
    name, text = next(iter(texts.items()))
    folder = write_folder(tmp_path / "topics", texts | {f"{name} again": f"RT {text}"})
    first = fit_lexicon(open_dataset(folder), None, Progress())
    monkeypatch.delattr(copies, "sketch")
    monkeypatch.delattr(lexicon, "describe_words")
    again = fit_lexicon(open_dataset(folder), None, Progress())
    assert again.corpus.targets.copies.tolist() == first.corpus.targets.copies.tolist() != list(range(len(texts) + 1))
    assert (again.columns != first.columns).nnz == 0
    assert again.uncertainty["loglog"].a == first.uncertainty["loglog"].a
    shown = [word_figures(each.vocabulary.dataset, ["the"], Progress(), each)[0] for each in (first, again)]
    assert shown[0].curves["unigram"].own == shown[1].curves["unigram"].own is not None
    assert shown[0].burst == shown[1].burst
    with pytest.raises(NameError, match="describe_words"):
        fit_lexicon(open_dataset(folder, min_df=3), None, Progress())
    with pytest.raises(NameError, match="sketch"):
        load_corpus(Source(str(folder), shape=ShapeSettings(group="folder:1")), Progress())
