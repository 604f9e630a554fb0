"""A merge, against a model of plain lists."""

import random

import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.merging import merging, replacing, without_history
from loglog_gui.engine.tasks.names import codes_in, label_for
from tests.labelling_support import give, labels_of, store_of, with_task
from tests.support import dataset_of

TEXTS = [f"text {row}" for row in range(12)]


@pytest.fixture
def dataset():
    return dataset_of(TEXTS, ["cat", "dog", *[""] * 10])


def fork(store, dataset):
    return store_of(dataset, LabelLog(store.log.edits))


def merged(ours, theirs):
    merge = merging(ours, theirs.log, Progress())
    ours.apply(merge.edit)
    return merge.gained, merge.conflicts


def test_what_one_side_changed_is_taken_and_in_a_conflict_ours_stays(dataset):
    ours = store_of(dataset)
    give(ours, {2: "cat", 3: "cat", 4: "cat", 5: "cat"})
    theirs = fork(ours, dataset)
    give(ours, {3: "dog", 4: "dog", 6: "cat", 7: "cat"})
    give(theirs, {0: "dog", 2: "dog", 4: "bird", 5: "", 6: "cat", 7: "dog", 8: "bird"})
    ours.apply(ours.accepting({9: "cat"}))
    give(theirs, {9: "dog"})
    theirs.apply(theirs.accepting({5: "dog", 10: "dog"}))
    for store, note in ((ours, "mine"), (theirs, "theirs")):
        store.apply(store.noting(2, note))
    before = labels_of(ours)
    assert merged(ours, theirs) == (4, 2)
    assert labels_of(ours) == ["dog", "dog", "dog", "dog", "dog", "cat", "cat", "cat", "bird", "dog", "dog", ""]
    assert ours.notes() == {2: "mine / theirs"}
    assert merged(ours, theirs) == (0, 2)
    assert ours.notes() == {2: "mine / theirs"}
    for _ in range(2):
        ours.apply(ours.log.undoing())
    assert labels_of(ours) == before


def test_a_note_that_they_deleted_goes_unless_we_have_rewritten_it(dataset):
    ours = store_of(dataset)
    give(ours, {2: "cat"})
    for row in (2, 3, 4):
        ours.apply(ours.noting(row, "secret"))
    theirs = fork(ours, dataset)
    for row in (2, 3, 4):
        theirs.apply(theirs.noting(row, ""))
    ours.apply(ours.noting(4, "rewritten"))
    merged(ours, theirs)
    assert (ours.notes(), labels_of(ours)[2]) == ({4: "rewritten"}, "cat")


def test_a_renaming_is_followed_but_two_classes_that_once_had_one_name_stay_apart(dataset):
    ours, theirs = store_of(dataset), store_of(dataset)
    for store, row, name in ((ours, 2, "good"), (theirs, 3, "bad")):
        give(store, {row: "x"})
        store.apply(store.renaming("x", name))
    ours.apply(ours.renaming("cat", "feline"))
    theirs.apply(theirs.renaming("dog", "canine"))
    give(ours, {4: "dog"})
    give(theirs, {5: "cat"})
    merged(ours, theirs)
    assert labels_of(ours)[:6] == ["feline", "canine", "good", "bad", "canine", "feline"]


def test_their_merging_of_classes_neither_merges_ours_nor_turns_their_labels_into_the_other(dataset):
    ours, theirs = store_of(dataset), store_of(dataset)
    theirs.apply(theirs.renaming("cat", "dog"))
    give(theirs, {2: "dog"})
    merged(ours, theirs)
    assert labels_of(ours)[:3] == ["cat", "dog", "dog"]


def work_on(store, rng, rows, task):
    for _ in range(rng.randrange(8)):
        names = store.snapshot.outputs
        action = rng.choice(["give", "give", "rename", "remove"])
        if action == "give" or not names:
            given = label_for(rng.sample("abcde", rng.randrange(3))) if task == "several" else rng.choice("abcde")
            give(store, {rng.choice(rows): given})
        elif action == "rename":
            store.apply(store.renaming(rng.choice(names), rng.choice("abcdefg")))
        elif task == "several":
            store.apply(store.removing_class(rng.choice(names)))


@pytest.mark.parametrize("task", ["classes", "several"])
def test_any_labels_arrive_as_they_were_named(task):
    """With nothing in common, each side's names are all that there is to go by."""
    dataset = with_task(dataset_of(TEXTS), task)
    for seed in range(60):
        rng = random.Random(seed)
        ours, theirs = store_of(dataset), store_of(dataset)
        work_on(ours, rng, range(8), task)
        work_on(theirs, rng, range(4, 12), task)
        replaced = fork(ours, dataset)
        replaced.apply(replacing(replaced, theirs.log, Progress()))
        flat = store_of(dataset, LabelLog([without_history(theirs, (), Progress())]))
        assert labels_of(replaced) == labels_of(flat) == labels_of(theirs)
        assert flat.snapshot.outputs == theirs.snapshot.outputs
        assert set(flat.log.names) == set(flat.snapshot.outputs)  # no former name is left as a tag
        assert flat.log.undoing() is None
        expected = [our or their for our, their in zip(labels_of(ours), labels_of(theirs), strict=True)]
        merged(ours, theirs)
        assert labels_of(ours) == labels_of(fork(ours, dataset)) == expected
        assert {code for label in expected for code in codes_in(label)} <= set(ours.snapshot.outputs)
