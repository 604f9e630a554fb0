import csv

import pytest

import loglog_gui as ll
from loglog_gui.app.workspace import Workspace
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.store import LabelStore
from tests.app.manual_host import ManualHost
from tests.labelling_support import coded_posts, rated_posts
from tests.support import refusal, result, run, topic_files, write_folder


@pytest.fixture
def corpus(tmp_path):
    return write_folder(tmp_path / "train", topic_files(50))


@pytest.fixture
def asked(monkeypatch):
    rows, giving = [], LabelStore.giving
    monkeypatch.setattr(
        LabelStore, "giving", lambda store, labels, *more: rows.extend(labels) or giving(store, labels, *more)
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
    work.labelling.wanted.set(True)
    host.settle()
    work.labelling.choose_queue(Strategy.USEFUL)
    for _ in range(50):
        work.labelling.give(work.labels.snapshot.corpus.documents.ids[work.labelling.current.row].partition("/")[0])
        host.settle()
        work.labelling.choose_queue(work.labelling.queue)  # the page did not wait for this ranking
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


def table_of(path, posts):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *posts.items()])
    return path


def test_codes_are_scored_as_sets_and_one_can_be_sought(tmp_path):
    posts = coded_posts(200)
    source = table_of(tmp_path / "coded.csv", posts), "--task", "several"
    # The words give every code away, so it errs only on a code that it never saw and one with no words.
    test = {"ship sail tide": "sea", "comet moon star wheat barley plough": "farm; sky; war", "ban bel": "sea"}
    done = result("simulate", *source, "--test", table_of(tmp_path / "test.csv", test), "--budget", 120)
    assert done["curve"][-1] == pytest.approx({"labels": 120, "micro_f1": 6 / 8, "macro_f1": (2 + 2 / 3 + 0) / 4})
    assert "Micro F1" in run("simulate", *source, "--budget", 10)[1]
    found = result("simulate", *source, "--find", "Sky")
    assert found["hits"] == sum("sky" in label for label in posts.values())
    assert found["read_for_95"] < 0.5
    assert "no code “war”" in refusal("simulate", *source, "--find", "war")


def test_ratings_are_scored_by_their_values(tmp_path):
    ends = {text: 10 * int(stars) for text, stars in rated_posts(100).items() if stars in "15"}
    table = table_of(tmp_path / "rated.csv", ends)
    test = table_of(tmp_path / "test.csv", {"star comet orbit moon " * 3: 50, "ship sail harbour tide " * 3: 20})
    done = result("simulate", table, "--task", "rating", "--test", test, "--budget", 20)
    by_chance = (0 + 40**2 + 30**2 + 10**2) / 4  # it says 50 and 10
    assert done["curve"][-1] == pytest.approx({"labels": 20, "mean_error": 5, "weighted_kappa": 1 - 50 / by_chance})
    again = ll.simulate(ll.load_corpus(table, test=test, task="rating"), budget=20)
    assert [point._asdict() for point in again.curve] == done["curve"]
