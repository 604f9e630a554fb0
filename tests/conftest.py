import os
import tarfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

from tests import support  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["LOGLOG_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["LOGLOG_LOG_FOLDER"] = str(tmp_path_factory.mktemp("log"))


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
