"""Connecting to a cluster in the window, working on it, and leaving it."""

import threading

import pytest
from PySide6.QtWidgets import QDialog

from tests.cluster_support import farm_in

pytestmark = pytest.mark.slow

DASKS_OWN = ("IO loop", "Dask-", "Profile")


@pytest.fixture
def farm(tmp_path, monkeypatch):
    """Dask keeps some idle threads for the life of the process, which are no leak of the window's."""
    every = threading.enumerate
    monkeypatch.setattr(
        threading, "enumerate", lambda: [each for each in every() if not each.name.startswith(DASKS_OWN)]
    )
    with farm_in(tmp_path, 2) as farm:
        yield farm


def dialog_of(user):
    user.window.commands["cluster"].trigger()
    return next(dialog for dialog in user.window.findChildren(QDialog) if dialog.isVisible())


def test_training_and_classifying_on_a_cluster(farm, opened, topics):
    user, window = opened, opened.window
    user.page("models")
    user.click("Train")
    alone = [result.scores.tolist() for result in window.workspace.models.run.comparison.results]

    dialog = dialog_of(user)
    assert not dialog.go.isEnabled()
    user.type(dialog.address, farm.address, enter=True)
    assert dialog.status.text().startswith(f"Connected to 2 workers at {farm.address}")
    user.click("Done", within=dialog)
    assert window.status.cluster.isVisible()
    cluster, started = window.session.cluster, []
    start = cluster._start
    cluster._start = lambda task, arguments: (
        started.append(getattr(task, "func", task).__name__) or start(task, arguments)
    )
    user.click("Train")
    assert len(window.workspace.models.runs) == 2
    assert [result.scores.tolist() for result in window.workspace.models.run.comparison.results] == alone
    user.page("results")
    window.results.batch.classify(topics)
    user.wait()
    assert len(window.workspace.predict.batch.predictions.rows) == 90
    assert started == ["run_trial"] * 5 * len(alone) + ["_score"]

    farm.kill(farm.scheduler)
    user.page("models")
    user.click("Train")
    assert f"The connection to the cluster ({farm.address}) has been lost." in user.problem

    user.click(window.status.cluster)
    user.click("Disconnect")
    assert (window.session.cluster, window.status.cluster.isVisible()) == (None, False)
    assert cluster._client.status == "closed"
    user.click("Cancel")
    assert dialog_of(user).address.text() == farm.address


def test_a_wrong_address_is_explained_and_nothing_is_connected(user):
    dialog = dialog_of(user)
    user.type(dialog.address, "http://server:8787/status", enter=True)
    assert "not a scheduler's address" in user.window.workspace.cluster.refusal
    assert dialog.problem.isVisible()
    assert dialog.address.isEnabled()
    assert user.window.session.cluster is None
