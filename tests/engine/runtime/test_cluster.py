"""On two worker processes, results equal those without a cluster; and each way of failing has a plain message."""

import logging
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing

import distributed
import numpy as np
import psutil
import pytest

import loglog_gui
from loglog_gui.engine.analyses.classify import predictions
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.classifiers.registry import CLASSIFIERS, parse_classifier
from loglog_gui.engine.encoders import encoding
from loglog_gui.engine.encoders.network import Network
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.evaluation import schedule
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.runtime import broadcast, cache
from loglog_gui.engine.runtime import cluster as module
from loglog_gui.engine.runtime.cluster import Cluster, tidy_address
from loglog_gui.engine.training import search
from loglog_gui.engine.training.fitting import Fitting
from loglog_gui.engine.training.model import Model
from loglog_gui.engine.workflow.encode import with_encoder
from tests.cluster_support import farm_in, total_where_it_runs, until_cancelled, wait_for
from tests.support import encoded, refusal, result, write_folder

pytestmark = pytest.mark.slow

KILL_BEFORE_THE_FIRST_RESULT = """
import sys, psutil
from loglog_gui.cli.main import main
from loglog_gui.engine.runtime.cluster import Cluster
scheduler, finish = psutil.Process(int(sys.argv[1])), Cluster._finish
Cluster._finish = lambda *given: scheduler.kill() or finish(*given)
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture(scope="module")
def shared_farm(tmp_path_factory):
    with farm_in(tmp_path_factory.mktemp("farm"), 2) as farm:
        yield farm


@pytest.fixture
def farm(shared_farm):
    shared_farm.have_workers(2)
    return shared_farm


@pytest.fixture
def cluster(farm):
    with closing(Cluster(farm.address)) as connected:
        yield connected


def outcomes(dataset, specs, cluster=None, on_update=lambda so_far: None):
    classifiers = list(map(parse_classifier, specs))
    done = compare_classifiers(
        dataset, classifiers, EvaluationSettings(folds=2), Progress(), on_update, cluster=cluster
    )
    assert not done.failures
    return [(each.scores.tolist(), [trial.recipe for trial in each.trials]) for each in done.results]


def test_every_classifier_and_the_search_give_the_same_scores(dataset, cluster, monkeypatch):
    monkeypatch.setattr(search, "RACE_FROM", 10)
    specs = [*CLASSIFIERS, "svm:tune=yes:ngrams=2:meaning=corpus"]
    here = outcomes(dataset, specs)
    monkeypatch.delattr(Fitting, "fit")  # so that nothing can be trained in this process
    assert cluster.description.startswith("2 workers at tcp://127.0.0.1:")
    assert outcomes(dataset, specs, cluster) == here


def test_a_worker_killed_in_mid_run_costs_only_time(sample, farm, cluster):
    specs = ["naive-bayes", "svm:tune=yes", "logistic", "nbsvm:ngrams=2", "loglog-nb"]
    unfinished = []

    def kill_after_the_first(so_far):
        if len(so_far.results) == 1:
            unfinished.extend(key for key, future in cluster._client.futures.items() if future.status == "pending")
            farm.kill_a_worker()

    assert outcomes(sample, specs, cluster, kill_after_the_first) == outcomes(sample, specs)
    assert unfinished


def test_data_is_sent_once_and_outlives_the_worker_that_held_it(farm, cluster, monkeypatch):
    sent, submit = [], cluster._client.submit
    monkeypatch.setattr(cluster._client, "submit", lambda *call, key: sent.append(key) or submit(*call, key=key))
    array = np.arange(300_000)
    with cluster.executor(Progress()) as executor:
        holder, total = executor.submit(total_where_it_runs, array).result()
        farm.kill(next(worker for worker in farm.workers if worker.pid == holder))
        later = [executor.submit(total_where_it_runs, array).result() for _ in range(3)]
    assert {each for _, each in later} == {total} == {array.sum()}
    assert [key.startswith("data-") for key in sent] == [True, False, False, False, False]
    del array
    wait_for(lambda: not cluster._sent)


def test_a_trial_travels_without_the_corpus(sample):
    fitting = Fitting.of(sample, parse_classifier("svm"), np.arange(1000), 0, Progress())
    call, bulk = broadcast.extract_shared((print, fitting))
    assert any(each is sample.counts.matrix for each in bulk)
    assert broadcast.extract_shared(call.value)[1] == []


def test_progress_comes_back_and_cancel_stops_a_running_task(cluster, tmp_path):
    heard = []
    progress = Progress(lambda done, message: heard.append(done) or progress.cancel())
    with pytest.raises(Cancelled), cluster.executor(progress) as executor:
        executor.submit(until_cancelled, str(tmp_path / "stopped"), progress).result()
    assert heard == [0.5]
    wait_for((tmp_path / "stopped").exists)


def test_encoding_gives_the_same_vectors_and_fills_the_cache(dataset, cluster, tiny, empty_cache, monkeypatch):
    here = encoded(dataset, tiny).vectors
    cache.clear()
    monkeypatch.setattr(encoding, "TRIAL_SECONDS", -1)
    monkeypatch.setattr(encoding, "SENT_AT_ONCE", 7)
    monkeypatch.delattr(Network, "vector")
    said = []
    there = with_encoder(dataset, EncoderSettings(str(tiny)), Progress(), said.append, cluster)
    assert np.array_equal(there.vectors, here)
    assert "cluster's cores" in said[0]
    assert np.array_equal(encoded(dataset, tiny).vectors, here)


def test_the_commands_and_the_api_take_an_address(topics, farm, tiny, tmp_path, empty_cache, monkeypatch):
    monkeypatch.setattr(predictions, "BATCH", 11)
    flag, model = ("--cluster", farm.address.removeprefix("tcp://")), tmp_path / "m.loglog"
    training = "train", topics, "--model", "auto", "--encoder", tiny, "-o", model
    assert result(*training, *flag) == result(*training)
    result("train", topics, "--model", "logistic:meaning=encoder", "--encoder", tiny, "-o", model)
    corpus = loglog_gui.load_corpus(topics)
    labels, [score] = result("predict", model, topics), loglog_gui.compare(corpus, "svm")
    cache.clear()
    for owner, name in ((Fitting, "fit"), (Network, "vector"), (Model, "count")):
        monkeypatch.delattr(owner, name)
    assert result("predict", model, topics, *flag) == labels
    assert loglog_gui.compare(corpus, "svm", cluster=farm.address)[0].accuracy == score.accuracy


def test_a_refusal_on_a_worker_is_the_same_refusal(topics, farm):
    command = "compare", topics, "--models", "svm:min-df=999"
    assert refusal(*command, "--cluster", farm.address) == refusal(*command)


def test_local_starts_workers_that_only_this_computer_can_reach_and_stops_them(dataset, monkeypatch):
    monkeypatch.setattr(module, "cores", lambda: 2)
    before = set(psutil.Process().children())
    with closing(Cluster(" Local ")) as local:
        started = [each for each in set(psutil.Process().children()) - before if "spawn_main" in str(each.cmdline())]
        sockets = [each for process in (psutil.Process(), *started) for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        assert outcomes(dataset, ["svm"], local) == outcomes(dataset, ["svm"])
        monkeypatch.setattr(schedule, "CELLS_IN_USE", 0)
        monkeypatch.setattr(schedule, "cores", lambda: 2)
        with schedule.trial_pool(dataset, Progress(), local) as one_at_a_time:
            assert one_at_a_time.submit(os.getpid).result() == os.getpid()
    assert not logging.getLogger(distributed.__name__).filters
    assert len(started) == 2
    assert not psutil.wait_procs(started, timeout=60)[1]


def test_a_worker_that_joins_later_with_another_version_refuses_its_task(cluster, dataset, monkeypatch):
    monkeypatch.setattr(module, "RELEASE", "9.9")
    with pytest.raises(LogLogError, match=r"A worker of the cluster has LogLog [\d.]+, and this is 9.9"):
        outcomes(dataset, ["svm"], cluster)


def test_no_workers_another_version_and_no_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "SECONDS_WITHOUT_WORKERS", 0)
    with farm_in(tmp_path, 0) as farm:
        assert "has no workers" in refusal("compare", "sample", "--cluster", farm.address)
        record = write_folder(tmp_path / "loglog_gui-9.9.dist-info", {"METADATA": "Name: loglog-gui\nVersion: 9.9\n"})
        package = write_folder(tmp_path / "loglog_gui", {"__init__.py": "__version__ = '9.9'"})  # for an older Dask
        farm.have_workers(1)
        assert "has LogLog 9.9, and this computer has 0." in refusal("compare", "sample", "--cluster", farm.address)
        farm.kill_a_worker()
        shutil.rmtree(record)
        shutil.rmtree(package)
        wait_for(lambda: "Lost all workers" in (tmp_path / "scheduler 0.log").read_text())
        farm.have_workers(1)
        with closing(Cluster(farm.address)) as cluster, cluster.executor(Progress()) as executor:
            task = executor.submit(until_cancelled, str(tmp_path / "stopped"), Progress())
            for victim, message in ((farm.workers[1], "lost all its workers"), (farm.scheduler, "has been lost")):
                farm.kill(victim)
                with pytest.raises(LogLogError, match=message):
                    task.result()


def test_a_lost_scheduler_is_one_plain_line(topics, tmp_path):
    """In a process of its own, since Dask logs to the standard error that it finds when it is imported."""
    with farm_in(tmp_path, 1) as farm:
        command = [sys.executable, "-c", KILL_BEFORE_THE_FIRST_RESULT, str(farm.scheduler.pid)]
        command += ["compare", topics, "--models=majority", "--cluster", farm.address]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 2
    assert (
        done.stderr == f"The connection to the cluster ({farm.address}) has been lost. Connect again, or do without.\n"
    )


@pytest.mark.parametrize(("call", "error"), [("submit", AttributeError), ("nthreads", OSError)])
def test_a_loss_in_the_middle_of_any_call_is_the_same_message(cluster, monkeypatch, tmp_path, call, error):
    def lose(*arguments, **options):
        if call == "submit":
            cluster._client.close()
        raise error

    monkeypatch.setattr(cluster._client, call, lose)
    with cluster.executor(Progress()) as executor, pytest.raises(LogLogError, match="has been lost"):
        executor.submit(until_cancelled, str(tmp_path / "stopped"), Progress()).result()


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_where_no_scheduler_answers(monkeypatch, listens):
    monkeypatch.setattr(module, "CONNECTING_SECONDS", 0.3)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listens:
            own.listen()
        address = f"127.0.0.1:{own.getsockname()[1]}"
        assert f"No Dask scheduler answers at tcp://{address}." in refusal("compare", "sample", "--cluster", address)


def test_without_dask_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in refusal("compare", "sample", "--cluster", "local")


def test_addresses_as_people_type_them():
    for typed in ("server", " Server:8786 ", "TCP://server", "tcp://server:8786/"):
        assert tidy_address(typed) == "tcp://server:8786"
    for typed in ("http://server:8787/status", "two words", "server:port", "server:99999"):
        with pytest.raises(LogLogError, match="not a scheduler's address"):
            tidy_address(typed)
