import gc
import os
import tarfile
from functools import cache, lru_cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where that platform finds no font by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["SYSTEMROOT"], "Fonts")))
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the test workers already fill the cores
os.environ["no_proxy"] = "127.0.0.1"
os.environ.pop("HF_HUB_OFFLINE", None)  # or the tests' own hub could not be reached
settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

from loglog_gui.engine.distributions import scaled  # noqa: E402
from loglog_gui.engine.encoders.store import folder_of  # noqa: E402
from tests import encoder_support, support  # noqa: E402

DOWNLOADED = folder_of("english")  # in the user's own cache, which no test writes to


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Before `-m` chooses: whatever needs the real encoder or an outside corpus is slow."""
    for item in items:
        if {"english", "corpora"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.path.stem != "test_random_walk")  # the longest, or one core would end alone


def pytest_collection_finish():
    """Each window's test ends with a full collection, which need not walk every library again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HF_ENDPOINT"] = "none://"  # no test may reach the real hub
    os.environ["LOGLOG_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["LOGLOG_LOG_FOLDER"] = str(tmp_path_factory.mktemp("log"))


@pytest.fixture(scope="session", autouse=True)
def more_tables():
    """Log-log NB is fitted to the same few corpora again and again, and half of that goes to making these."""
    scaled.mean_tables = lru_cache(maxsize=600)(scaled.MeanTables)


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("LOGLOG_DATA"):
        pytest.skip("LOGLOG_DATA does not name a folder of outside corpora")
    return Path(os.environ["LOGLOG_DATA"])


@pytest.fixture(scope="session")
def corpora(data, tmp_path_factory):
    root = tmp_path_factory.mktemp("corpora")

    @cache
    def unpack(name):
        with tarfile.open(data / "corpora" / f"{name}.tar.xz") as archive:
            archive.extractall(root, filter="data")
        return root / name

    return unpack


@pytest.fixture(scope="session")
def topics(tmp_path_factory):
    """A small labelled folder of bursty made-up text."""
    return support.write_folder(tmp_path_factory.mktemp("made") / "topics", support.topic_files())


@pytest.fixture(scope="session")
def dataset(topics):
    return support.open_dataset(topics)


@pytest.fixture(scope="session")
def sample():
    return support.open_dataset("sample")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return encoder_support.write_encoder(tmp_path_factory.mktemp("encoders") / "tiny")


@pytest.fixture(scope="session")
def english():
    if not DOWNLOADED.is_dir():
        pytest.skip("the English encoder is not on this computer; `loglog download` fetches it")
    return DOWNLOADED


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("LOGLOG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def hub(monkeypatch, empty_cache):
    with encoder_support.serving(monkeypatch) as server:
        yield server


@pytest.fixture
def pinned(hub, monkeypatch):
    return encoder_support.pin(hub, monkeypatch)
