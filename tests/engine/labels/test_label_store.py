import json
import random

import numpy as np
import pytest
from scipy import stats

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.evaluation.plan import EvaluationSettings, make_plan
from loglog_gui.engine.files.records import edit_from_json, edit_json
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.overlay import labelled_corpus
from loglog_gui.engine.labels.sampling import random_order
from loglog_gui.engine.labels.store import LabelStore
from loglog_gui.engine.workflow.load import load_corpus
from tests.labelling_support import give, labels_of, pile, store_of
from tests.support import dataset_of, write_folder


@pytest.fixture
def store():
    return store_of(dataset_of(["one", "two", "three", "four"], ["cat", "dog", "", ""]))


def test_a_typed_name_finds_its_class_in_any_case_or_makes_a_new_one(store):
    give(store, {2: " CAT ", 3: "Bird"})
    assert labels_of(store) == ["cat", "dog", "cat", "Bird"]
    assert store.snapshot.classes == ("cat", "dog", "Bird")
    assert labelled_corpus(store.snapshot).targets.classes == ("Bird", "cat", "dog")


def test_renaming_and_merging_cover_the_files_labels_and_a_freed_name_is_a_new_class(store):
    give(store, {2: "cat"})
    store.apply(store.renaming("cat", "feline"))
    give(store, {3: "cat"})
    assert labels_of(store) == ["feline", "dog", "feline", "cat"]
    store.apply(store.renaming("feline", "DOG"))
    assert labels_of(store) == ["dog", "dog", "dog", "cat"]
    store.apply(store.log.undoing())
    assert labels_of(store) == ["feline", "dog", "feline", "cat"]


def test_only_an_unused_class_can_be_removed_and_none_added_twice(store):
    store.apply(store.adding_class("bird"))
    for refused in (
        lambda: store.adding_class("Bird"),
        lambda: store.removing_class("cat"),
        lambda: store.adding_class(" "),
    ):
        with pytest.raises(LogLogError):
            refused()
    store.apply(store.removing_class("bird"))
    assert store.snapshot.classes == ("cat", "dog")


@pytest.mark.parametrize("seed", range(15))
def test_edits_undo_redo_and_replay_agree_with_a_stack_of_plain_lists(seed):
    rng = random.Random(seed)
    dataset = dataset_of([f"text {row % 5}" for row in range(8)], ["a", "b", *[""] * 6])
    store = store_of(dataset)
    past, future = [labels_of(store)], []
    for _ in range(60):
        now, action, name = past[-1], rng.choice(["give", "give", "rename", "undo", "redo"]), rng.choice("abcde")
        if action == "give":
            rows, name = rng.sample(range(8), 2), rng.choice([name, name, ""])
            give(store, dict.fromkeys(rows, name))
            past, future = [*past, [name if row in rows else old for row, old in enumerate(now)]], []
        elif action == "rename":
            old = rng.choice(store.snapshot.classes)
            store.apply(store.renaming(old, name))
            past, future = [*past, [name if each == old else each for each in now]], []
        elif action == "undo" and len(past) > 1:
            store.apply(store.log.undoing())
            future.append(past.pop())
        elif action == "redo" and future:
            store.apply(store.log.redoing())
            past.append(future.pop())
        assert labels_of(store) == past[-1]
        assert (store.log.undoing() is None, store.log.redoing() is None) == (len(past) == 1, not future)
        if rng.random() < 0.2:
            store = store_of(
                dataset, LabelLog(edit_from_json(json.loads(json.dumps(edit_json(e)))) for e in store.log.edits)
            )


def table_book(path, rows, log, **shape):
    path.write_text("text,label,city\n" + "".join(f"{text},{label},{city}\n" for text, label, city in rows))
    return LabelStore(log, load_corpus(Source(str(path), shape=ShapeSettings(**shape)), Progress()), Progress())


def test_labels_follow_their_documents_through_sorting_adding_and_removing(tmp_path):
    rows = [("the same words", "", "Oslo"), ("the same words", "", "Rome"), ("soon to go", "", "Oslo")]
    rows += [("soon to be edited", "", "Rome"), ("stays as it is", "old", "Oslo")]
    log = LabelLog()
    give(table_book(tmp_path / "t.csv", rows, log), {0: "north", 1: "south", 2: "gone", 3: "edited"})
    later = [rows[1], rows[0], ("a new row here", "", "Oslo"), ("now it is edited", "", "Rome"), rows[4]]
    store = table_book(tmp_path / "t.csv", later, log)
    assert labels_of(store) == ["south", "north", "", "", "old"]
    assert [(key.id, annotation.label, annotation.opening) for key, annotation in store.unmatched.items()] == [
        ("row 4", "gone", "soon to go"),
        ("row 5", "edited", "soon to be edited"),
    ]
    give(store, {0: "east"})
    assert labels_of(table_book(tmp_path / "t.csv", rows, log)) == ["north", "east", "gone", "edited", "old"]


def test_a_copy_does_not_inherit_the_label_of_a_row_that_has_gone_or_is_filtered_out(tmp_path):
    oslo, rome, other = ("the same words", "", "Oslo"), ("the same words", "", "Rome"), ("other words here", "", "Bern")
    log = LabelLog()
    store = table_book(tmp_path / "t.csv", [oslo, rome, other], log)
    give(store, {0: "north", 2: "middle"})
    store.apply(store.noting(0, "of the one from Oslo"))
    newcomers = [("the same words", "", city) for city in ("Paris", "Kyiv")]
    for rows in ([rome, other], [rome, other, *newcomers]):
        store = table_book(tmp_path / "t.csv", rows, log)
        assert (labels_of(store), store.notes()) == (["", "middle", "", ""][: len(rows)], {})
        assert [annotation.note for annotation in store.unmatched.values()] == ["of the one from Oslo"]
    edited = [("the same words", "", "Christiania"), rome, other]
    assert labels_of(table_book(tmp_path / "t.csv", edited, log)) == ["north", "", "middle"]

    give(table_book(tmp_path / "t.csv", [oslo, rome], log := LabelLog(), where=["city=Oslo"]), {0: "north"})
    assert labels_of(table_book(tmp_path / "t.csv", [oslo, rome], log, where=["city=Rome"])) == [""]


def test_nor_does_a_copy_of_a_file_but_a_file_that_is_renamed_keeps_its_label(tmp_path):
    def folder_book():
        return LabelStore(log, load_corpus(Source(str(tmp_path)), Progress()), Progress())

    log = LabelLog()
    write_folder(tmp_path, {"a.txt": "the same words", "b.txt": "the same words", "c.txt": "other words"})
    give(folder_book(), {0: "first", 2: "third"})
    (tmp_path / "a.txt").unlink()
    (tmp_path / "c.txt").rename(tmp_path / "d.txt")
    assert labels_of(folder_book()) == ["", "third"]


def test_labels_follow_a_class_that_the_corpus_settings_rename_and_can_be_hidden(tmp_path):
    rows = [("first of the texts", "pos", "Oslo"), ("second of the texts", "neg", "Rome"), ("third text", "", "Oslo")]
    log = LabelLog()
    give(table_book(tmp_path / "t.csv", rows, log), {2: "pos"})
    assert labels_of(table_book(tmp_path / "t.csv", rows, log, rename=["pos=good"])) == ["good", "neg", "good"]
    assert labels_of(table_book(tmp_path / "t.csv", rows, log, class_from="none")) == ["", "", "pos"]


def test_a_models_labels_are_shown_but_are_not_the_truth(store):
    store.apply(store.accepting({0: "dog", 2: "dog"}))
    assert labels_of(store) == ["cat", "dog", "dog", ""]
    assert labelled_corpus(store.snapshot) is store.corpus


def test_every_document_is_as_likely_to_be_drawn_first_and_sorting_changes_nothing():
    texts = [f"text {row}" for row in range(10)] + ["a copy"] * 10
    corpus = dataset_of(texts).corpus
    firsts = [random_order(corpus, seed)[0][0] for seed in range(2000)]
    assert stats.chisquare(np.bincount(firsts, minlength=20)).pvalue > 0.01
    turned = dataset_of(["added", *texts[::-1]]).corpus
    drawn = [turned.documents.text(row) for row in random_order(turned, 0)[0] if row]
    assert drawn == [texts[row] for row in random_order(corpus, 0)[0]]


def test_only_the_random_sample_is_held_out_and_everything_else_trains():
    dataset, truth = pile()
    store = store_of(dataset)
    drawn, picked = store.snapshot.draws[:15].tolist(), store.snapshot.draws[40:70].tolist()
    give(store, {row: truth[row] for row in picked}, Strategy.USEFUL)
    with pytest.raises(LogLogError, match="at least 10 more"):
        make_plan(labelled_corpus(store.snapshot), EvaluationSettings())
    give(store, {row: truth[row] for row in drawn}, Strategy.RANDOM)
    store.apply(store.accepting(dict.fromkeys(store.snapshot.draws[15:40].tolist(), "sea")))
    give(store, {drawn[0]: "other"}, Strategy.DOUBTED)
    plan = make_plan(labelled_corpus(store.snapshot), EvaluationSettings())
    assert sorted(plan.rows) == sorted(drawn)
    assert all(sorted([*kept, *held_out]) == sorted(drawn + picked) for kept, held_out in plan.splits)
    assert "30 labels were not drawn at random" in " ".join(plan.notes)
    assert "1 label has been corrected" in " ".join(plan.notes)


def test_a_draw_that_falls_on_a_labelled_document_counts_and_a_skip_does_not():
    store = store_of(pile()[0])
    first, second, third, _, fifth = store.snapshot.draws[:5].tolist()
    give(store, {second: "a", fifth: "a"}, Strategy.SEARCH)
    assert not store.snapshot.in_sample.any()
    give(store, {first: "a"}, Strategy.RANDOM)
    store.apply(store.skipping([third]))
    assert set(np.flatnonzero(store.snapshot.in_sample)) == {first, second}
