"""The journal remembers what the labels meant."""

import shutil
from dataclasses import replace
from pathlib import Path

from loglog_gui.engine.corpus.settings import ShapeSettings
from loglog_gui.engine.io.journal import Journal, resume_source
from loglog_gui.engine.workflow.tables import remembered_meaning

FIXTURES = Path(__file__).parents[2] / "fixtures"
RATED = ShapeSettings(task="rating", scale=("low", "medium", "high"))


def labels_in(resumed):
    return [mark.label for edit in resumed.log.edits for mark in edit.marks.values()]


def test_the_version_2_fixture_has_its_scale(tmp_path):
    shutil.copy(FIXTURES / "journal-v2.jsonl", tmp_path)
    assert remembered_meaning("rated", tmp_path) == RATED
    assert labels_in(resume_source(tmp_path, "rated")) == ["high"]


def test_a_version_1_journal_goes_on_and_the_last_whole_line_says_what_is_meant(tmp_path):
    journal = Journal("524880cd22d3caf7", "topics", "p.llproj")
    path = shutil.copy(FIXTURES / "journal-v1.jsonl", journal.path(tmp_path))
    [edit] = resume_source(tmp_path, "topics").log.edits
    assert remembered_meaning("topics", tmp_path) is None
    replace(journal, meaning=RATED.meaning).append(tmp_path, [replace(edit, id="2")])
    assert remembered_meaning("topics", tmp_path) == RATED
    journal.append(tmp_path, [replace(edit, id="3")])
    assert remembered_meaning("topics", tmp_path) is None
    path.write_bytes(path.read_bytes()[:-9])
    assert remembered_meaning("topics", tmp_path) == RATED
    resumed = resume_source(tmp_path, "topics")
    assert (labels_in(resumed), resumed.damaged) == (["farm", "farm"], 1)
