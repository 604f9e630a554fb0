import os
import subprocess
import sys

import numpy as np
import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.base.wording import duration
from loglog_gui.engine.encoders import encoding
from loglog_gui.engine.encoders.encoding import Encoding, encode
from loglog_gui.engine.encoders.network import MOST_WINDOWS, Network, windows
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.encoders.store import open_encoder
from loglog_gui.engine.encoders.suitability import misfit_warning
from loglog_gui.engine.runtime import cache
from loglog_gui.engine.runtime.cache import VECTORS
from tests.encoder_support import expected_vector, write_encoder
from tests.support import open_dataset, topic_files

pytestmark = pytest.mark.usefixtures("empty_cache")
TEXTS = list(topic_files(20).values())
HALF_PRECISION = 1e-3


def vectors(folder, texts, progress=None, **settings):
    return encode(
        open_encoder(EncoderSettings(str(folder), **settings)), texts.__getitem__, len(texts), progress or Progress()
    )


@pytest.fixture
def encoded_texts(monkeypatch):
    seen, real = [], Network.vector
    monkeypatch.setattr(Network, "vector", lambda self, text, *rest: seen.append(text) or real(self, text, *rest))
    return seen


@pytest.mark.parametrize(
    ("config", "setting", "pool"),
    [
        ({}, "own", lambda states: states.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, "own", lambda states: states[0]),
        ({"pooling_mode": "lasttoken"}, "own", lambda states: states[-1]),
        ({"pooling_mode_cls_token": True}, "max", lambda states: states.max(axis=0)),
    ],
)
def test_pooling_is_the_encoders_own_unless_another_is_chosen(tmp_path, config, setting, pool):
    found = vectors(write_encoder(tmp_path / "e", pooling=config), ["The Ship of wheat"], encoder_pooling=setting)
    assert found[0] == pytest.approx(expected_vector("the ship of wheat", pool=pool), abs=HALF_PRECISION)


def test_a_long_text_is_covered_by_equal_windows_each_with_the_prefix(tmp_path):
    prompts = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
    folder = write_encoder(tmp_path / "e", length={"max_seq_length": 8}, prompts=prompts)
    text = "ship sail tide wheat oats plough star moon comet"
    parts = "ship sail tide", "wheat oats plough", "star moon comet"
    own = expected_vector(*(f"query : {part}" for part in parts))
    assert vectors(folder, [text])[0] == pytest.approx(own, abs=HALF_PRECISION)
    given = expected_vector("the ship sail tide wheat oats", "the plough star moon comet")
    assert vectors(folder, [text], encoder_prefix="the")[0] == pytest.approx(given, abs=HALF_PRECISION)
    with pytest.raises(LogLogError, match="prefix is too long"):
        vectors(folder, [text], encoder_prefix="the " * 6)


def test_the_windows_of_a_very_long_text_reach_from_its_start_to_its_end():
    spread = windows(np.arange(100_000), 254)
    assert [len(each) for each in spread] == [254] * MOST_WINDOWS
    assert (spread[0][0], spread[-1][-1]) == (0, 99_999)


def test_a_vector_is_the_same_alone_in_any_company_and_from_the_cache(tiny):
    texts = ["the of and", "ship ship ship", "", "[SEP]", "\ud800"]
    together = vectors(tiny, texts)
    assert np.array_equal(vectors(tiny, texts), together)
    for place, text in enumerate(texts):
        assert cache.clear() > 0
        assert np.array_equal(vectors(tiny, [text])[0], together[place])
    assert together[3] == pytest.approx(expected_vector("[UNK] s ##e ##p [UNK]"), abs=HALF_PRECISION)


def test_a_stopped_job_resumes_and_no_text_is_encoded_twice(tiny, encoded_texts):
    progress = Progress(lambda done, message: done > 0.5 and progress.cancel())
    with pytest.raises(Cancelled):
        vectors(tiny, TEXTS + TEXTS, progress)
    job = Encoding.begin(open_encoder(EncoderSettings(str(tiny))), TEXTS.__getitem__, len(TEXTS), Progress())
    assert 25 <= len(job.waiting) <= 31
    assert job.forecast().startswith(f"Encoding the remaining {len(job.waiting)} of 60 documents")
    left = len(job.waiting)
    encoded_texts.clear()
    resumed = job.finish(Progress())
    assert np.array_equal(vectors(tiny, TEXTS[::-1]), resumed[::-1])
    assert len(encoded_texts) == left
    cache.clear()
    assert np.array_equal(vectors(tiny, TEXTS), resumed)


def test_the_cache_tells_encoders_apart_but_not_their_folders(tiny, tmp_path, encoded_texts):
    first = vectors(tiny, TEXTS[:1])
    vectors(write_encoder(tmp_path / "copy"), TEXTS[:1])
    assert len(encoded_texts) == 1
    assert not np.allclose(vectors(write_encoder(tmp_path / "other", seed=1), TEXTS[:1]), first)
    assert not np.allclose(vectors(tiny, TEXTS[:1], encoder_pooling="first"), first)


def test_the_cache_is_bounded_and_the_least_recently_used_vectors_go_first(tiny, monkeypatch, encoded_texts):
    vectors(tiny, TEXTS[:1])
    [first] = VECTORS.entries()
    monkeypatch.setattr(VECTORS, "max_bytes", 2 * first.stat().st_size)
    vectors(tiny, TEXTS[1:2])
    for path in VECTORS.entries():
        os.utime(path, (1, 1) if path == first else (2, 2))
    for texts in (TEXTS[:1], TEXTS[2:3], TEXTS[:3]):
        vectors(tiny, texts)
    assert encoded_texts == [*TEXTS[:3], TEXTS[1]]


def test_an_earlier_releases_vectors_are_used_and_cleared(tiny, empty_cache, encoded_texts):
    vectors(tiny, TEXTS[:1])
    old = VECTORS.entries()[0].rename(empty_cache / "vectors.sqlite")
    vectors(tiny, TEXTS[:2])
    assert encoded_texts == TEXTS[:2]
    cache.clear()
    assert not old.exists()


def test_a_ruined_or_unwritable_cache_costs_only_time(tiny, empty_cache, monkeypatch, encoded_texts):
    first, [path] = vectors(tiny, TEXTS), VECTORS.entries()
    path.write_bytes(b"junk" * 1000)
    for _ in range(2):
        assert np.array_equal(vectors(tiny, TEXTS), first)
    assert len(encoded_texts) == 2 * len(TEXTS)
    monkeypatch.setenv("LOGLOG_CACHE", str(tiny / "tokenizer.json" / "below a file"))
    assert np.array_equal(vectors(tiny, TEXTS), first)


def test_a_damaged_vector_is_worked_out_again(tiny, empty_cache, encoded_texts):
    first, [path] = vectors(tiny, TEXTS), VECTORS.entries()
    stored = first[7].astype("<f2").tobytes()
    path.write_bytes(path.read_bytes().replace(stored, bytes(len(stored))))
    encoded_texts.clear()
    assert np.array_equal(vectors(tiny, TEXTS), first)
    assert np.array_equal(vectors(tiny, TEXTS), first)
    assert encoded_texts == [TEXTS[7]]


@pytest.mark.parametrize(("sound", "garbled"), [(b"vector BLOB", b"victor BLOB"), (b"CREATE", b"CR\xffATE")])
def test_a_cache_whose_table_is_garbled_is_started_afresh(tiny, empty_cache, encoded_texts, sound, garbled):
    first, [path] = vectors(tiny, TEXTS), VECTORS.entries()
    path.write_bytes(path.read_bytes().replace(sound, garbled))
    assert np.array_equal(vectors(tiny, TEXTS), first)
    encoded_texts.clear()
    assert np.array_equal(vectors(tiny, TEXTS), first)
    assert encoded_texts == []


def test_the_estimate_is_the_time_of_those_tried_shared_among_the_cores(tiny, monkeypatch):
    clock, real = [0.0], Network.vector
    monkeypatch.setattr(Network, "vector", lambda *given: clock.append(clock[-1] + 2) or real(*given))
    monkeypatch.setattr(encoding.time, "perf_counter", lambda: clock[-1])
    monkeypatch.setattr(encoding, "cores", lambda: 1)
    job = Encoding.begin(open_encoder(EncoderSettings(str(tiny))), TEXTS.__getitem__, len(TEXTS), Progress())
    job.try_some(Progress())
    assert (job.done, job.seconds_left) == (4, 112)
    assert job.forecast() == "Encoding 60 documents will take about 2 minutes."
    assert list(map(duration, [1, 24, 60, 7000])) == [
        "a few seconds",
        "about 20 seconds",
        "about 1 minute",
        "about 2 hours",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("onnx/model.onnx", None, "no .onnx file"),
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("onnx/model.onnx", b"junk", "damaged: its model.onnx"),
        ("tokenizer.json", b"{", "damaged: its tokenizer.json"),
        ("config.json", b"[1]", "damaged: its config.json"),
    ],
)
def test_a_folder_that_is_no_encoder_is_refused_plainly(tmp_path, name, content, message):
    folder = write_encoder(tmp_path / "e")
    (folder / name).write_bytes(content) if content else (folder / name).unlink()
    with pytest.raises(LogLogError, match=message):
        open_encoder(EncoderSettings(str(folder)))


def test_text_that_is_spelt_out_of_scraps_gets_a_warning(tiny):
    encoder = open_encoder(EncoderSettings(str(tiny)))
    assert misfit_warning(encoder, TEXTS) == ""
    assert "breaks 100% of the words" in misfit_warning(encoder, ["Das Schiff liegt heute im Hafen"] * 9)
    assert "cannot read 100%" in misfit_warning(encoder, ["корабль стоит сегодня в гавани"] * 9)
    assert misfit_warning(encoder, ["Hafen"]) == ""


@pytest.mark.slow
def test_nothing_of_the_encoder_is_loaded_until_it_is_used(topics):
    script = (
        "import sys, loglog_gui.ui.window, loglog_gui.ui.corpus.page; from loglog_gui.cli.main import main;"
        f"main(['compare', {str(topics)!r}, '--models=naive-bayes']);"
        "assert not {'onnxruntime', 'tokenizers', 'huggingface_hub', 'httpx2'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0


def test_the_english_encoder_knows_paraphrases_and_ignores_their_company(english):
    texts = ["My card has not come.", "I am still waiting for the delivery of my card.", "Otters eat fish. " * 200]
    together = vectors(english, texts)
    assert together[0] @ together[1] > 0.6 > 0.2 > together[0] @ together[2]
    cache.clear()
    assert np.array_equal(vectors(english, texts[:1])[0], together[0])


@pytest.mark.parametrize(
    ("name", "fits"), [("10kgnad_test", False), ("sogou_zh", False), ("airline_tweets/test.csv", True)]
)
def test_the_english_encoder_fits_english_alone(english, corpora, name, fits):
    folder, _, file = name.partition("/")
    texts = open_dataset(corpora(folder) / file).corpus.documents.texts
    assert (misfit_warning(open_encoder(EncoderSettings(str(english))), texts) == "") == fits
