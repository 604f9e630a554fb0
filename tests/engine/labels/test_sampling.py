"""Which documents could be drawn when a label was given, and under which codes; through files, Undo and merging."""

import csv
from pathlib import Path

import numpy as np
import pytest

from loglog_gui.engine.analyses.active_learning.queues import TITLES, Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.stopping import search_for
from loglog_gui.engine.analyses.shares.sample import Sample
from loglog_gui.engine.analyses.shares.settings import ShareSettings
from loglog_gui.engine.analyses.shares.use_case import estimate_shares
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.files.records import edit_from_json, edit_json
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.merging import merging
from loglog_gui.engine.labels.overlay import labelled_targets
from tests.labelling_support import draw, give, store_of
from tests.support import dataset_of, open_dataset, refusal, result

RELEASED = Path(__file__).parents[2] / "fixtures" / "release-0.2"
TEXTS = [f"post number {row}" for row in range(300)]
TRUTH = ["a", "b"] * 150


def saved(log):
    return LabelLog(map(edit_from_json, map(edit_json, log.edits)))


def widened(labels=40):
    return store_of(dataset_of(TEXTS), saved(draw(store_of(dataset_of(TEXTS[:100])), TRUTH, labels).log))


def strata(store):
    return sorted(zip(*(each.tolist() for each in Sample.of(store.snapshot).sizes), strict=True))


def test_the_documents_that_came_later_are_a_stratum_and_are_drawn_first():
    store = widened()
    assert strata(store) == [(100, 40), (200, 0)]
    assert "200 documents came after the first draws" in Sample.of(store.snapshot).why_too_few(0.05)
    assert len(labelled_targets(store.snapshot).scorable(np.arange(300))) < 5
    assert strata(draw(store, TRUTH, 30)) == [(100, 40), (200, 30)]
    [(documents, labels)] = strata(draw(store, TRUTH, 100))
    assert (documents, labels, int(store.snapshot.in_sample.sum())) == (300, 170, 170)


def test_a_filter_keeps_the_draws_that_it_lets_through():
    whole = draw(store_of(dataset_of(TEXTS)), TRUTH, 90)
    within = int(whole.snapshot.is_known[:100].sum())
    assert strata(store_of(dataset_of(TEXTS[:100]), whole.log)) == [(100, within)]


def test_labels_that_were_picked_are_in_no_stratum():
    store = widened()
    give(store, dict.fromkeys(store.snapshot.draws[-20:].tolist(), "a"))
    assert strata(store) == [(100, 40), (200, 0)]


def test_blank_texts_are_in_no_queue():
    store = store_of(dataset_of(["", " \n", *TEXTS[:5]]))
    for queue in TITLES:
        assert {pick.row for pick in next_picks(queue, store.snapshot, Guidance(hits=np.arange(7)), 9)} <= {
            *range(2, 7)
        }


@pytest.fixture
def late():
    store = draw(store_of(dataset_of(TEXTS, task="several")), TRUTH, 20)
    store.apply(store.adding_class("c"))
    return draw(store, ["a; c", "b"] * 150, 10)


def unread(store, code="c"):
    snapshot = store.snapshot
    return 0 if snapshot.unread is None else int(snapshot.unread[:, snapshot.outputs.index(code)].sum())


def test_a_late_code_is_unread_until_a_document_is_labelled_again(late):
    assert (unread(late), unread(late, "a")) == (20, 0)
    assert late.snapshot.to_read_again.tolist() == late.snapshot.draws[:20].tolist()
    assert search_for(late.snapshot, 2, 0.95).unread == 290
    late.apply(late.noting(int(late.snapshot.draws[0]), "a note is no reading"))
    late.apply(late.renaming("c", "see"))
    assert unread(late, "see") == 20
    assert unread(draw(late, TRUTH, 5, Strategy.AGAIN), "see") == 15
    assert unread(store_of(dataset_of(TEXTS, task="several"), saved(late.log)), "see") == 15
    late.apply(late.log.undoing())
    assert unread(late, "see") == 20


def test_a_late_code_that_is_merged_or_removed_needs_no_reading(late):
    late.apply(late.renaming("c", "a"))
    assert late.snapshot.unread is None
    late.apply(late.log.undoing())
    late.apply(late.removing_class("c"))
    assert late.snapshot.unread is None


def test_to_tick_a_late_code_where_one_sees_it_does_not_raise_its_share(late):
    before = Sample.of(late.snapshot).is_read.sum(axis=0)
    late.apply(late.toggling(late.snapshot.draws[5:9].tolist(), "c"))
    assert Sample.of(late.snapshot).is_read.sum(axis=0).tolist() == before.tolist() == [30, 30, 10]


def test_a_code_that_only_one_line_of_work_has_is_unread_in_the_other():
    dataset = dataset_of(TEXTS, task="several")
    ours = draw(store_of(dataset), TRUTH, 10)
    theirs = store_of(dataset, saved(ours.log))
    theirs.apply(theirs.adding_class("c"))
    give(theirs, {int(theirs.snapshot.draws[-1]): "c"})
    draw(ours, TRUTH, 5).apply(merging(ours, theirs.log, Progress()).edit)
    assert unread(ours) == 15


def test_a_released_project_whose_filter_was_lifted_gives_no_shares():
    assert "are no random sample of today's documents" in refusal("shares", RELEASED / "filtered.llproj")


@pytest.mark.parametrize("name", ["late-code", "late-code-in-a-table"])
def test_a_released_project_with_a_late_code_gives_its_share(name):
    with (RELEASED / "ports.csv").open() as file:
        truth = np.mean(["late" in row["text"].split() for row in csv.DictReader(file)])
    [share] = [each for each in result("shares", RELEASED / f"{name}.llproj")["shares"] if each["class"] == "late"]
    assert share["low"] < truth < share["high"] < 0.5
    assert share["labels"] in (40, 41)


def test_later_documents_count_for_a_late_code_from_their_first_draw():
    store = draw(store_of(dataset_of(TEXTS[:100], task="several")), TRUTH, 20)
    store.apply(store.adding_class("c"))
    wider = draw(store_of(dataset_of(TEXTS, task="several"), draw(store, TRUTH, 20).log), TRUTH, 120)
    assert Sample.of(wider.snapshot).is_read.sum(axis=0).tolist() == [160, 160, 140]


def test_a_guess_follows_a_merge_of_classes(tmp_path):
    rows = [f"post {row},{['ships', 'boats', 'farm'][row % 3]}" for row in range(60)]
    (tmp_path / "t.csv").write_text("\n".join(["text,gpt", *rows]))
    dataset = open_dataset(tmp_path / "t.csv")
    store = draw(store_of(dataset), ["ships", "ships", "farm"] * 20, 30)
    store.apply(store.renaming("boats", "ships"))
    check = estimate_shares(dataset, ShareSettings(), Progress(), store.snapshot).check
    assert (check.accuracy.value, check.counted[0].sum()) == (1, pytest.approx(1))
