"""The caches hold the user's text, so nobody else may read them."""

import os
import sys

import pytest

from loglog_gui.engine.corpus import cache as collection_cache
from loglog_gui.engine.corpus.formats import documents
from loglog_gui.engine.runtime import corpus_cache
from tests.support import result, topic_files, write_folder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


@pytest.fixture
def fill_every_cache(hub, empty_cache, tmp_path, monkeypatch):
    """Returns the names of what others could then read."""
    monkeypatch.setattr(documents, "MIN_READ_SECONDS", 0)
    monkeypatch.setattr(corpus_cache, "LEAST_TEXT_BYTES", 0)
    monkeypatch.setattr(corpus_cache, "LEFT_FREE_BYTES", 0)
    monkeypatch.setattr(collection_cache, "SETTLED_NANOSECONDS", 0)
    pages = write_folder(tmp_path / "pages", {f"{name}.html": text for name, text in topic_files(4).items()})

    def fill():
        result("train", pages, "--encoder=some/tiny", "--model=svm:meaning=encoder", "-o", tmp_path / "m.loglog")
        assert {"texts", "corpora", "encoders", "vectors"} <= {path.name for path in empty_cache.iterdir()}
        return [path.name for path in (empty_cache, *empty_cache.rglob("*")) if path.stat().st_mode & 0o077]

    before = os.umask(0)
    yield fill
    os.umask(before)


def test_all_of_a_new_cache_is_private(fill_every_cache):
    assert fill_every_cache() == []


def test_a_cache_that_is_there_already_is_made_private(fill_every_cache, empty_cache):
    for name in ("texts", "corpora", "encoders", "vectors"):
        (empty_cache / name).mkdir(parents=True)
    (empty_cache / "vectors.sqlite").touch()
    assert fill_every_cache() == []


def test_a_named_folder_with_other_uses_stays_open_but_not_what_loglog_puts_there(fill_every_cache, empty_cache):
    write_folder(empty_cache, {"theirs.txt": "a colleague's"})
    assert fill_every_cache() == [empty_cache.name, "theirs.txt"]
