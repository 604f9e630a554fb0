"""Runs, predictions and word fits go on serving after a label edit, and after the project is opened again."""

import pytest

from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.evaluation.command import needs_project
from loglog_gui.engine.evaluation.run import LabelOrigins
from loglog_gui.engine.text.settings import TextSettings
from tests.shares_support import write_partly_labelled


def row_of(work, name):
    return list(work.session.dataset.corpus.documents.ids).index(name)


@pytest.fixture
def reopen(start, host, tmp_path):
    def reopen(work):
        work.jobs.saves.start(work.project.output("work"), tmp_path / "work.llproj")
        host.settle()
        work.close()
        again = start()
        again.project.open(tmp_path / "work.llproj", lambda go_on: go_on())
        host.settle()
        return again

    return reopen


def test_a_run_keeps_its_own_labels_until_the_counts_change(trained, host):
    scored = trained.session.dataset
    trained.labels.give({row_of(trained, "m.txt"): "sea"})
    assert trained.models.dataset is scored is not trained.session.dataset
    assert not needs_project(trained.models.run)
    trained.session.rework(text=TextSettings(min_df=3))
    host.settle()
    assert trained.models.dataset is None
    assert "text settings have changed" in trained.models.why_out_of_date()


def test_a_batch_and_its_run_find_their_documents_again_after_a_label_edit(trained, host, reopen):
    trained.predict.classify_unlabelled()
    host.settle()
    trained.labels.give({row_of(trained, "m.txt"): "sea"})
    again = reopen(trained)
    assert (again.predict.is_open, again.predict.outdated, len(again.predict.predictions.rows)) == (True, False, 2)
    assert again.models.dataset.corpus.targets.label(row_of(again, "m.txt")) == ""
    assert again.models.run.origins == LabelOrigins(24, 0, 0, 24, 0, is_as_read=True)


def test_no_command_is_claimed_for_a_run_on_the_users_labels_even_once_they_have_changed(trained, host, reopen):
    trained.labels.give({row_of(trained, "m.txt"): "sea"})
    trained.models.train()
    host.settle()
    trained.labels.give({row_of(trained, "z.txt"): "sky"})
    assert trained.models.run.origins.from_user == 1
    assert needs_project(trained.models.run)
    again = reopen(trained)
    assert again.models.run.origins == trained.models.run.origins


def test_predictions_cannot_label_a_corpus_whose_rows_have_moved(trained, host):
    trained.predict.classify_unlabelled()
    host.settle()
    trained.session.edit_shape(ShapeSettings(exclude=("sea",)))
    trained.session.apply_draft()
    host.settle()
    trained.predict.accept(trained.predict.predictions.rows)
    assert not trained.session.log.edits


def test_the_words_follow_their_class_when_it_is_renamed_or_emptied(work, host):
    words = work.words
    words.wanted.set(True)
    words.fit(work.session.dataset.corpus.targets.classes.index("sea"))
    host.settle()
    fit = words.lexicon.fits["loglog"]
    work.labels.rename_class("sea", "water")
    host.settle()
    assert words.lexicon.corpus.targets.classes[words.lexicon.label] == "water"
    assert words.lexicon.fits["loglog"] is fit
    work.labels.give(dict.fromkeys(words.lexicon.rows.tolist(), ""))
    host.settle()
    assert (words.lexicon.label, words.reference, len(words.lexicon.rows)) == (None, None, 26)


def test_a_fit_under_way_takes_in_a_label_given_meanwhile(work, host):
    work.words.fit(work.session.dataset.corpus.targets.classes.index("sea"))
    work.labels.give({row_of(work, "m.txt"): "sea", row_of(work, "z.txt"): "aardvark"})
    host.settle()
    lexicon = work.words.profile.subject.lexicon
    assert (lexicon.corpus.targets.classes[lexicon.label], len(lexicon.rows)) == ("sea", 9)


def test_rows_without_a_label_can_be_left_out_of_the_shares(start, host, tmp_path):
    write_partly_labelled(tmp_path / "t.csv", 280)
    work = start()
    work.session.open(Source(str(tmp_path / "t.csv")))
    host.settle()
    work.shares.wanted.set(True)
    work.session.apply_fix(*work.shares.without_blanks)
    host.settle()
    shares = work.shares.outcome.shares
    assert (len(shares.rows), shares.cross_fit) == (280, None)
