import sys

import pytest

from loglog_gui.app.workspace import Workspace
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from tests.app.manual_host import ManualHost
from tests.app.studies import Desk, write_posts
from tests.support import topic_files, write_folder


@pytest.fixture
def host():
    return ManualHost()


@pytest.fixture
def start(host, tmp_path, monkeypatch):
    """Each call is another start of the program. A fault in any job or listener fails the test."""
    workspaces, faults = [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: faults.append(error))

    def start():
        workspaces.append(Workspace(host, tmp_path))
        workspaces[-1].jobs.crashed.connect(faults.append)
        return workspaces[-1]

    yield start
    for workspace in workspaces:
        workspace.close()
    assert faults == []


@pytest.fixture
def folder(tmp_path):
    loose = {"m.txt": "wheat barley plough", "z.txt": "star comet orbit"}
    return write_folder(tmp_path / "corpus", topic_files(8) | loose)


@pytest.fixture
def work(start, host, folder):
    workspace = start()
    workspace.session.open(Source(str(folder)))
    host.settle()
    return workspace


@pytest.fixture
def trained(work, host):
    work.models.set_up((parse_classifier("majority"), parse_classifier("naive-bayes")), EvaluationSettings(folds=2))
    work.models.train()
    host.settle()
    return work


@pytest.fixture
def desk(start, host):
    return Desk(start, host)


@pytest.fixture
def posts(tmp_path):
    return write_posts(tmp_path / "study" / "posts.csv")
