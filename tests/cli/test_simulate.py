import pytest

import loglog_gui as ll
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.targets.book import LabelBook
from loglog_gui.engine.workflow.state.workspace import Workspace
from tests.engine.workflow.manual_host import ManualHost
from tests.support import refusal, result, run, topic_files, write_folder


@pytest.fixture
def corpus(tmp_path):
    return write_folder(tmp_path / "train", topic_files(50))


@pytest.fixture
def asked(monkeypatch):
    rows, giving = [], LabelBook.giving
    monkeypatch.setattr(
        LabelBook, "giving", lambda book, labels, *more: rows.extend(labels) or giving(book, labels, *more)
    )
    return rows


def test_the_curve_ends_at_the_budget_counts_every_label_and_follows_the_seed(corpus, asked):
    done = result("simulate", corpus, "--budget", 35)
    assert [point["labels"] for point in done["curve"]] == [10, 20, 30, 35]
    assert (len(asked), len(set(asked)), done["tested_on"]) == (35, 35, 30)
    assert done["curve"][-1]["accuracy"] > 0.6
    assert [point._asdict() for point in ll.simulate(ll.load_corpus(corpus), budget=35).curve] == done["curve"]
    result("simulate", corpus, "--budget", 35, "--seed", 1)
    assert asked[:35] == asked[35:70] != asked[70:]
    assert "only 120 documents" in run("simulate", corpus, "--budget", 500)[2]


def test_it_asks_for_the_very_documents_that_the_page_would(corpus, tmp_path, asked):
    test = write_folder(tmp_path / "test", topic_files(5, seed=1))
    result("simulate", corpus, "--test", test, "--budget", 50, "--batch", 1)
    host = ManualHost()
    work = Workspace(host, tmp_path)
    source = Source(str(corpus), str(test))
    work.session.open(Source(source.path, source.test, shape=source.shape.replace(class_from="none")))
    work.loop.set_active(True)
    host.settle()
    for _ in range(50):
        work.loop.give(work.labels.sheet.corpus.documents.ids[work.loop.current.row].partition("/")[0])
        host.settle()
        work.loop.choose_queue(work.loop.queue)  # the page did not wait for this ranking
    work.close()
    assert asked[50:] == asked[:50]


def test_finding_starts_from_a_hit_and_a_miss_and_its_figures_are_those_of_what_was_read(corpus, asked):
    done = result("simulate", corpus, "--find", "SEA", "--batch", 5)
    is_hit = [50 <= row < 100 for row in asked]
    assert is_hit[:2] == [True, False]
    assert done["read_for_95"] == min(n for n in range(151) if sum(is_hit[:n]) >= 48) / 150 < 0.8
    assert done["recall_at_stop"] == sum(is_hit[: round(150 * done["stopped_at"])]) / 50
    short = result("simulate", corpus, "--find", "sea", "--budget", 20)
    assert (short["read_for_95"], short["stopped_at"], short["curve"][-1]["read"]) == (None, None, 20)
    assert "no class “moon”" in refusal("simulate", corpus, "--find", "moon")


def test_test_labels_never_reach_the_loop(corpus, tmp_path, asked):
    files = topic_files(5, seed=1)
    for name, renamed in {
        "right": files,
        "wrong": {f"sea/{n}.txt": text for n, text in enumerate(files.values())},
    }.items():
        result("simulate", corpus, "--test", write_folder(tmp_path / name, renamed), "--budget", 40)
    assert asked[:40] == asked[40:]
