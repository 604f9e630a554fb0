"""The open project, with no window."""

import shutil

from loglog_gui.app.autosave import AUTOSAVE_AFTER
from loglog_gui.app.run_models import FINAL_MODEL
from loglog_gui.app.saves import SAVE
from loglog_gui.app.session import OPEN
from loglog_gui.app.unsaved import Exit
from loglog_gui.app.watch import LEAST_PAUSE
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.files.project import open_project
from loglog_gui.engine.text.settings import TextSettings
from tests.support import write_folder


def agree(go_on):
    go_on()


def accuracies(workspace):
    return [result.metrics.accuracy for result in workspace.models.run.comparison.results]


def test_a_run_gets_its_final_models_and_the_best_is_used_for_predicting(trained):
    [run] = trained.models.runs
    assert sorted(run.models) == [0, 1]
    assert trained.predict.model.name == "naive-bayes"
    assert trained.predict.model.predict(["ship sail tide"]) == ["sea"]


def test_edited_settings_are_unsaved_work_and_outdate_a_run_only_once_applied(trained, host):
    session, models = trained.session, trained.models
    session.edit_text(TextSettings(max_words=30))
    session.edit_shape(ShapeSettings(exclude=("sky",)))
    assert "New settings have not been applied." in trained.unsaved.at_risk(Exit.CLOSE)
    assert models.is_current(models.run)
    session.apply_draft()
    host.settle()
    assert (session.text.max_words, session.dataset.corpus.targets.classes) == (30, ("farm", "sea"))
    assert session.unapplied is None
    assert not models.is_current(models.run)


def test_training_waits_for_settings_that_are_on_their_way(trained, host):
    trained.session.rework(text=TextSettings(max_words=30))
    trained.models.train()
    host.settle(holding=OPEN)
    assert len(trained.models.runs) == 1
    host.settle()
    assert trained.models.runs[1].comparison.text_settings.max_words == 30


def test_the_open_work_stays_if_other_work_cannot_be_opened(trained, host, tmp_path):
    problems = []
    trained.jobs.problem.connect(problems.append)
    trained.session.open(Source(str(tmp_path / "nowhere")))
    host.settle()
    assert "nowhere" in problems[0]
    assert trained.models.dataset is trained.session.dataset is not None


def test_a_final_model_of_work_that_was_put_away_never_arrives(trained, host, topics):
    trained.models.train()
    host.settle(holding=FINAL_MODEL)
    run = trained.models.run
    trained.session.open(Source(str(topics)))
    host.settle(holding=FINAL_MODEL)
    host.settle()
    assert (run.models, trained.models.runs, trained.predict.model) == ({}, [], None)
    assert trained.unsaved.at_risk(Exit.CLOSE) == []


def test_a_saved_project_reopens_whole_even_without_its_corpus(trained, start, host, folder, tmp_path):
    trained.words.toggle_pin("ship")
    trained.predict.classify_unlabelled()
    host.settle()
    trained.jobs.saves.start(trained.project.output("work"), tmp_path / "work.llproj")
    host.settle()
    assert trained.unsaved.at_risk(Exit.CLOSE) == []
    shutil.move(folder, tmp_path / "moved")

    again = start()
    again.project.open(tmp_path / "work.llproj", agree)
    host.settle()
    assert "corpus is missing" in again.project.amiss
    assert (accuracies(again), again.words.pinned) == (accuracies(trained), ["ship"])
    assert again.predict.predictions.labels.tolist() == trained.predict.predictions.labels.tolist()
    again.project.find_corpus(tmp_path / "moved")
    host.settle()
    assert again.project.amiss == ""
    assert again.predict.predictions.corpus is again.models.dataset.corpus


def test_an_edit_made_while_the_project_is_written_is_still_unsaved(trained, host, tmp_path):
    trained.jobs.saves.start(trained.project.output("work"), tmp_path / "work.llproj")
    trained.words.toggle_pin("ship")
    host.settle(holding=SAVE)
    host.settle()
    assert open_project(tmp_path / "work.llproj", Progress()).pinned == ()
    assert trained.unsaved.at_risk(Exit.CLOSE) == ["The project has unsaved changes."]


def test_steady_edits_do_not_put_the_autosave_off_and_a_save_removes_it(work, host, tmp_path):
    def copies():
        return list((tmp_path / "autosaves").glob("*.llproj"))

    work.words.toggle_pin("ship")
    host.advance(AUTOSAVE_AFTER - 1)
    assert copies() == []
    work.words.toggle_pin("star")
    host.advance(1)
    assert [open_project(path, Progress()).pinned for path in copies()] == [("ship", "star")]
    work.jobs.saves.start(work.project.output("work"), tmp_path / "work.llproj")
    host.settle()
    assert copies() == []


def test_an_autosave_is_offered_after_a_crash_and_kept_until_there_is_another(trained, start, host):
    host.advance(AUTOSAVE_AFTER)
    assert start().project.abandoned is None
    host.lock_holders.clear()
    after_crash = start()
    left = after_crash.project.abandoned
    after_crash.project.open(left, agree, recovering=True)
    host.settle()
    assert accuracies(after_crash) == accuracies(trained)
    assert (after_crash.project.unsaved, after_crash.project.abandoned, left.exists()) == (True, None, True)
    host.advance(AUTOSAVE_AFTER)
    [own] = left.parent.glob("*.llproj")
    assert own != left


def test_a_change_on_disk_is_noticed_and_reloading_keeps_the_runs(trained, host, folder):
    host.advance(LEAST_PAUSE)
    assert not trained.watch.stale
    write_folder(folder, {"sea/new.txt": "ship"})
    host.advance(1000 * LEAST_PAUSE)
    assert trained.watch.stale
    trained.project.reload()
    host.settle()
    assert (len(trained.session.dataset.corpus), trained.watch.stale) == (27, False)
    assert "the corpus has changed" in trained.predict.staleness


def test_no_save_replaces_a_document_of_the_open_corpus(work, host, folder):
    from_corpus = folder.parent / "link.llproj"
    from_corpus.hardlink_to(folder / "m.txt")
    work.jobs.saves.start(work.project.output("work"), from_corpus)
    host.settle()
    assert work.unsaved.at_risk(Exit.CLOSE) == ["“link.llproj” could not be saved."]
