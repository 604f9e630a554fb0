"""Whose labels come back, in work that is copied, moved, opened twice and damaged."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from loglog_gui.app.autosave import AUTOSAVE_AFTER
from loglog_gui.app.unsaved import Exit
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings
from loglog_gui.engine.files.journal import short_digest
from loglog_gui.engine.files.packs import unpack
from loglog_gui.engine.tasks.multilabel import Multilabel
from loglog_gui.engine.workflow.tables import remembered_source
from tests.app.studies import shown

RELEASED = Path(__file__).parents[1] / "fixtures" / "release-0.2"
START = {0: "both"}
ANNAS = START | dict.fromkeys([1, 2], "anna")
BENS = START | dict.fromkeys([2, 3], "ben")


@pytest.fixture
def coders(desk, posts):
    """Two projects from one start, each labelled further and saved."""
    a, b = posts.with_name("a.llproj"), posts.with_name("b.llproj")
    desk.save(desk.save(desk.give(desk.open(posts), [0], "both"), a), b).close()
    desk.save(desk.give(desk.open(a), [1, 2], "anna"), a).close()
    desk.save(desk.give(desk.open(b), [2, 3], "ben"), b).close()
    return a, b


def looked_at(desk, path):
    work = desk.open(path)
    work.close()
    return shown(work), [line.log.n_labels for line in work.earlier.offered]


def test_two_coders_keep_their_own_labels_when_their_folder_is_renamed(desk, coders, tmp_path):
    folder = coders[0].parent.rename(tmp_path / "renamed")
    assert looked_at(desk, folder / "a.llproj") == (ANNAS, [])
    assert looked_at(desk, folder / "b.llproj") == (BENS, [])


def test_unsaved_labels_of_a_moved_project_are_offered_to_it_alone_until_the_user_answers(desk, coders, tmp_path):
    desk.give(desk.open(coders[0]), [4], "anna").close()
    folder = coders[0].parent.rename(tmp_path / "renamed")
    assert looked_at(desk, folder / "b.llproj") == (BENS, [])
    a = folder / "a.llproj"
    desk.save(desk.give(desk.open(a), [5], "late"), a).close()
    work = desk.open(a)
    [line] = work.earlier.offered
    assert (line.name, line.state) == ("a.llproj", "Unsaved changes; since moved or replaced")
    work.earlier.merge(line)
    work.close()
    assert looked_at(desk, a) == (ANNAS | {4: "anna", 5: "late"}, [])


def test_the_same_bytes_elsewhere_are_not_the_same_project(desk, coders):
    a = coders[0]
    copy = Path(shutil.copy(a, a.with_name("copy.llproj")))
    work = desk.open(copy)
    work.labels.start_afresh()
    desk.give(work, [9], "fresh").close()
    assert looked_at(desk, a) == (ANNAS, [])
    copy.unlink()
    work = desk.open(a)
    assert (shown(work), len(work.earlier.offered)) == (ANNAS, 1)
    work.earlier.keep()
    work.close()
    assert looked_at(desk, a) == (ANNAS, [])
    assert 1 in [line.log.n_labels for line in desk.listed(desk.open(a))]


def test_a_colleagues_project_that_takes_our_place_gets_none_of_our_labels(desk, coders):
    a, b = coders
    desk.give(desk.open(a), [4], "anna").close()
    ours = a.rename(a.with_name("ours.llproj"))
    b.rename(a)
    assert looked_at(desk, a) == (BENS, [4])
    assert looked_at(desk, ours) == (ANNAS, [4])


def test_saving_over_an_older_copy_does_not_bring_that_copys_labels_in(desk, coders):
    a, b = coders
    desk.give(desk.open(b), [7], "ben").close()
    desk.save(desk.open(a), b).close()
    assert looked_at(desk, b) == (ANNAS, [4])


def test_of_two_windows_on_one_table_neither_is_applied_and_both_can_be_had(desk, posts):
    first, second = desk.open(posts), desk.open(posts)
    assert (first.session.is_copy, second.session.is_copy) == (False, True)
    desk.give(first, range(30), "many").close()
    desk.give(second, [40], "one").close()
    work = desk.open(posts)
    one, many = sorted(work.earlier.offered, key=lambda line: line.log.n_labels)
    assert (shown(work), one.log.n_labels, many.log.n_labels) == ({}, 1, 30)
    work.earlier.use(many)
    work.close()
    work = desk.open(posts)
    assert (len(shown(work)), work.earlier.offered) == (30, [])
    work.earlier.merge(*(line for line in desk.listed(work) if line.gained))
    assert shown(work) == dict.fromkeys(range(30), "many") | {40: "one"}


def test_the_labels_that_a_choice_replaces_stay_in_the_list_and_can_be_merged_back(desk, coders):
    work = desk.open(coders[0])
    work.earlier.use(*desk.listed(work))
    assert shown(desk.give(work, [8], "ben")) == BENS | {8: "ben"}
    [annas] = (line for line in desk.listed(work) if "anna" in line.log.names)
    assert (annas.gained, annas.conflicts) == (1, 1)
    work.earlier.merge(annas)
    assert shown(work) == ANNAS | BENS | {8: "ben"}


def test_a_bare_table_keeps_its_labels_while_its_project_gets_more(desk, coders, posts):
    desk.give(desk.open(posts), [9], "bare").close()
    desk.give(desk.open(coders[0]), [4], "anna").close()
    work = desk.open(posts)
    assert (shown(work), work.earlier.offered, work.earlier.saved_in) == ({9: "bare"}, [], str(coders[0]))


def test_a_table_that_has_moved_is_offered_its_labels_with_what_they_mean(desk, host, posts, tmp_path):
    work = desk.open(posts)
    work.labelling.choose_task(Multilabel())
    host.settle()
    desk.give(work, [1], "cheap; good").close()
    unrelated = tmp_path / "other.csv"
    unrelated.write_text("text,id\nnothing like them,1\nnor is this,2\n")
    work = desk.open(posts.rename(tmp_path / "renamed.csv"))
    work.earlier.use(*work.earlier.offered)
    host.settle()
    assert (shown(work), work.labels.snapshot.outputs) == ({1: "cheap; good"}, ("cheap", "good"))
    assert looked_at(desk, unrelated) == ({}, [])


def test_a_second_window_is_a_copy_and_cannot_undo_the_firsts_merge_and_renaming(desk, coders):
    a = coders[0]
    first, second = desk.open(a), desk.open(a)
    assert (first.project.path, second.project.path) == (a, None)
    first.labels.rename_class("both", "anna")
    first.labels.rename_class("anna", "merged")
    desk.give(second, [6], "new").close()
    desk.save(first, a).close()
    work = desk.open(a)
    assert shown(work) == dict.fromkeys(ANNAS, "merged")
    work.earlier.merge(*work.earlier.offered)
    assert shown(work) == dict.fromkeys(ANNAS, "merged") | {6: "new"}


def test_labels_given_in_a_copy_are_only_offered_to_the_project(desk, coders):
    first = desk.give(desk.open(coders[0]), [5], "first")
    desk.give(desk.open(coders[0]), [6], "copy").close()
    first.close()
    assert looked_at(desk, coders[0]) == (ANNAS | {5: "first"}, [5])


def test_a_spoilt_start_of_the_journal_costs_no_later_label_and_is_reported_until_work_goes_on(desk, posts):
    work = desk.give(desk.open(posts), range(5), "early")
    work.close()
    path = work.session.journal.path
    path.write_bytes(bytes(60) + path.read_bytes()[60:])
    work = desk.open(posts)
    assert (list(shown(work)), work.session.resumed.damaged) == ([1, 2, 3, 4], 1)
    desk.give(work, [5, 6], "late").close()
    work = desk.open(posts)
    assert (list(shown(work)), work.session.resumed.damaged, work.earlier.offered) == ([1, 2, 3, 4, 5, 6], 0, [])


@pytest.mark.parametrize("labels_on", [True, False])
def test_a_data_folder_that_vanishes_is_written_again(labels_on, desk, posts, tmp_path):
    work, problems = desk.give(desk.open(posts), range(3), "early"), []
    work.jobs.problem.connect(problems.append)
    shutil.rmtree(tmp_path / "labels")
    assert "has gone" in work.unsaved.at_risk(Exit.CLOSE)[0]
    desk.give(work, [3] * labels_on, "late").close()
    assert ["written again" in each for each in problems] == [True] * labels_on
    assert looked_at(desk, posts) == (shown(work), [])


def test_a_label_that_cannot_be_kept_is_not_shown(desk, posts, tmp_path):
    work, problems = desk.give(desk.open(posts), [0], "kept"), []
    work.jobs.problem.connect(problems.append)
    shutil.rmtree(tmp_path / "labels")
    (tmp_path / "labels").write_text("in the way")
    assert shown(desk.give(work, [1], "lost")) == {0: "kept"}
    assert "was not made" in problems[0]


def test_the_last_reading_is_remembered(desk, posts, tmp_path):
    joined = ImportSettings(text_column="text,id", label_column="none")
    desk.give(desk.open(posts), [0], "first").close()
    desk.give(desk.open(posts, joined), [1], "second").close()
    assert remembered_source(posts, tmp_path / "labels", Progress()).reading == joined


def test_a_crashed_copy_recovers_its_own_labels(desk, start, host, coders):
    first, second = desk.open(coders[0]), desk.open(coders[0])
    desk.give(second, [5], "copy").words.toggle_pin("ship")
    host.advance(AUTOSAVE_AFTER)
    desk.give(second, [6], "copy")
    desk.give(first, [7], "first")
    host.lock_holders.clear()
    work = start()
    work.project.open(work.project.abandoned, lambda go_on: go_on(), recovering=True)
    host.settle()
    assert (shown(work), work.project.path) == (ANNAS | {5: "copy", 6: "copy"}, None)
    assert [line.log.n_labels for line in work.earlier.offered] == [4]


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's data folder private by itself")
def test_journals_and_autosaves_are_the_users_alone_and_old_ones_become_so(desk, host, posts, tmp_path):
    shutil.copytree(RELEASED / "labels", tmp_path / "labels")
    for path in (tmp_path, tmp_path / "labels", *(tmp_path / "labels").iterdir()):
        path.chmod(0o755)
    desk.give(desk.open(posts), [0], "secret").words.toggle_pin("ship")
    host.advance(AUTOSAVE_AFTER)
    kept = [path for part in ("labels", "autosaves") for path in (tmp_path / part, *(tmp_path / part).iterdir())]
    assert {path.suffix for path in kept} == {"", ".jsonl", ".journal", ".llproj"}
    assert [path for path in (tmp_path, *kept) if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_start_leaves_alone_the_journals_in_a_folder_that_is_private(desk, posts, start, tmp_path, monkeypatch):
    desk.give(desk.open(posts), [0], "secret")
    touched = []
    monkeypatch.setattr("loglog_gui.app.workspace.make_private", touched.append)
    start()
    assert touched == [tmp_path]


def test_the_model_of_a_projects_predictions_goes_when_other_work_is_opened(desk, host, posts, folder):
    work = desk.give(desk.give(desk.open(posts), range(4), "farm"), range(20, 24), "sea")
    work.predict.choose(work.predict.labelling_model)
    host.settle()
    work.predict.classify_unlabelled()
    host.settle()
    desk.save(work, posts.with_name("a.llproj")).close()
    work = desk.open(posts.with_name("a.llproj"))
    assert work.predict.model.classes == ("farm", "sea")
    work.session.open(type(work.session.source)(str(folder)))
    host.settle()
    assert (work.predict.model, work.predict.batch, work.predict.files) == (None, None, {})


@pytest.fixture
def released(tmp_path):
    """What release 0.2 wrote, as if it had done so here."""
    folder = Path(shutil.copytree(RELEASED, tmp_path / "research"))
    journals = (folder / "labels").rename(tmp_path / "labels")
    for path in list(journals.iterdir()):
        header, edits = path.read_text().split("\n", 1)
        about = json.loads(header)
        about |= {key: about[key] and str(folder / Path(about[key]).name) for key in ("source", "project")}
        path.unlink()
        name = f"{short_digest(about['log'])}-{short_digest(about['project'])}.jsonl"
        (journals / name).write_text(f"{json.dumps(about)}\n{edits}")
    return folder


def expected(name):
    return json.loads((RELEASED / "expected.json").read_text())[name]


def whole(work):
    snapshot = work.labels.snapshot
    notes = {str(row): note for row, note in work.labels.store.notes().items()}
    return {"labels": [snapshot.label(row) for row in range(len(snapshot))], "notes": notes}


def test_a_released_project_opens_with_its_unsaved_labels_and_their_undo_and_goes_on(desk, released):
    path = released / "study.llproj"
    work = desk.open(path)
    assert (whole(work), work.earlier.offered) == (expected("unsaved"), [])
    for _ in range(5):
        work.labels.undo()
    work.close()
    work = desk.open(path)
    assert (whole(work), work.earlier.offered) == (expected("saved"), [])
    desk.save(work, path).close()
    assert looked_at(desk, path) == (shown(work), [])
    bare = desk.open(released / "posts.csv")
    assert (shown(bare), bare.earlier.offered, bare.earlier.saved_in) == ({}, [], str(path))


def test_a_released_project_that_has_moved_is_offered_its_unsaved_labels(desk, released):
    work = desk.open(released.rename(released.with_name("moved")) / "study.llproj")
    assert whole(work) == expected("saved")
    work.earlier.use(*work.earlier.offered)
    assert whole(work) == expected("unsaved")


def test_a_released_journal_needs_only_its_project(desk, released, tmp_path):
    for path in (tmp_path / "labels").glob(f"*-{short_digest('')}.jsonl"):
        path.unlink()
    assert whole(desk.open(released / "study.llproj")) == expected("unsaved")


def test_a_released_pack_opens_with_every_label(desk, released, tmp_path):
    assert whole(desk.open(unpack(released / "study.zip", tmp_path, Progress()))) == expected("saved")


def test_released_labels_with_no_project_come_back_and_are_saved_once(desk, released, tmp_path):
    table = released / "notes.csv"
    work = desk.start()
    work.session.open(remembered_source(table, tmp_path / "labels", Progress()))
    desk.host.settle()
    assert (whole(work), work.labels.snapshot.task.kind) == (expected("no project"), "several")
    desk.save(work, released / "notes.llproj").close()
    assert looked_at(desk, table) == ({}, [])


def test_a_released_journal_whose_header_is_torn_is_found_by_its_texts(desk, released, tmp_path):
    [path] = (path for path in (tmp_path / "labels").iterdir() if "notes.csv" in path.read_text())
    path.write_bytes(path.read_bytes()[:20] + b"\n" + path.read_bytes().partition(b"\n")[2])
    work = desk.open(released / "notes.csv")
    [line] = work.earlier.offered
    work.earlier.use(line)
    assert (line.state, whole(work)) == ("Never saved; damaged", expected("no project"))
