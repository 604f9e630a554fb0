"""A journal gives back all that it can, says when that may not be everything, and never mixes two lines."""

import os
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.corpus.shaping.targets import LabelSource
from loglog_gui.engine.files import journal
from loglog_gui.engine.files.journal import Base, JournalWriter, read_journal
from loglog_gui.engine.files.lines_of_work import Saved, last_commit, resume
from loglog_gui.engine.labels.annotations import Annotation, Key
from loglog_gui.engine.labels.log import Edit

FIXTURES = Path(__file__).parents[2] / "fixtures"
SOURCE = Source("posts.csv")
RATED = ShapeSettings(task="rating", scale=("low", "medium", "high"))


def label(number):
    return Edit(
        "label 1 document", {Key(f"{number:032x}", f"row {number}", ""): Annotation(str(number), LabelSource.USER)}
    )


def labels_in(edits):
    return [mark.label for edit in edits for mark in edit.annotations.values()]


def resumed(folder, source=SOURCE.path):
    return resume(folder, Saved(Base(source)), Progress())


@pytest.fixture
def writer(tmp_path):
    writer = JournalWriter(tmp_path, Base(SOURCE.path))
    for number in range(4):
        writer.write(SOURCE, label(number))
    return writer


def test_any_spoilt_byte_is_reported_and_costs_two_edits_at_most(writer, tmp_path):
    whole = writer.path.read_bytes()
    rng = random.Random(0)
    for place in [*range(12), *rng.sample(range(len(whole)), 150), len(whole) - 1]:
        writer.path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        back = resumed(tmp_path)
        found = labels_in(back.log.edits)
        assert back.damaged
        assert len(found) >= 3
        assert set(found) <= set("0123")


def test_a_cut_anywhere_but_after_a_commit_is_reported(writer, tmp_path):
    whole = writer.path.read_bytes()
    ends = [place for place in range(len(whole)) if whole[place : place + 1] == b"\n"]
    after_commits = {end + beyond for end in ends[2::2] for beyond in (0, 1)}
    for place in {0, *ends, *range(1, len(whole), 23)} - after_commits:
        writer.path.write_bytes(whole[:place])
        assert resumed(tmp_path).damaged, place


def test_a_whole_record_that_has_gone_is_missed(writer):
    lines = writer.path.read_bytes().split(b"\n")
    writer.path.write_bytes(b"\n".join(lines[:3] + lines[5:]))
    back = read_journal(writer.path)
    assert (labels_in(back.edits), back.damaged) == (["0", "2", "3"], 1)


def test_two_writers_of_one_file_end_up_with_a_file_each(writer, tmp_path):
    other = resumed(tmp_path).writer(tmp_path, 0, is_copy=False)
    other.write(SOURCE, label(4))
    writer.write(SOURCE, label(5))
    other.write(SOURCE, label(6))
    assert labels_in(read_journal(other.path).edits) == list("012346")
    assert labels_in(read_journal(writer.path).edits) == list("01235")


@pytest.mark.parametrize("is_first", [True, False])
def test_an_edit_that_does_not_reach_the_disk_is_refused_and_does_not_come_back(is_first, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    writer = JournalWriter(tmp_path, Base(SOURCE.path))
    kept = [] if is_first else [label(0)]
    for edit in kept:
        writer.write(SOURCE, edit)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(LogLogError, match=r"was not made.*: no space left on device\.$"):
            writer.write(SOURCE, label(1))
    assert labels_in(resumed(tmp_path).log.edits) == labels_in(kept)
    writer.write(SOURCE, label(2))
    back = resumed(tmp_path)
    assert (labels_in(back.log.edits), back.damaged, writer.was_restored) == ([*labels_in(kept), "2"], 0, False)


def test_the_journal_of_a_later_release_is_not_taken_for_damage_or_for_nothing(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(journal, "JOURNAL_VERSION", journal.JOURNAL_VERSION + 1)
        JournalWriter(tmp_path, Base(SOURCE.path)).write(SOURCE, label(0))
    with pytest.raises(LogLogError, match="newer LogLog"):
        resumed(tmp_path)


def test_the_last_commit_says_what_the_labels_mean(writer, tmp_path):
    writer.write(replace(SOURCE, shape=RATED), label(4))
    assert ShapeSettings.from_json(last_commit(tmp_path, SOURCE.path, Progress()).meaning) == RATED
    writer.write(SOURCE, label(5))
    assert last_commit(tmp_path, SOURCE.path, Progress()).meaning == {}


def test_the_version_2_fixture_has_its_scale(tmp_path):
    shutil.copy(FIXTURES / "journal-v2.jsonl", tmp_path)
    assert ShapeSettings.from_json(last_commit(tmp_path, "rated", Progress()).meaning) == RATED.replace(
        empty="unlabelled"
    )
    assert labels_in(resumed(tmp_path, "rated").log.edits) == ["high"]
