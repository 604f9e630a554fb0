"""Closing, or opening other work, asks about everything that would be lost; and Save keeps all of it."""

import csv
import shutil

import pytest
from PySide6.QtWidgets import QMessageBox

import loglog_gui
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.files.project import open_project
from tests.support import result, topic_files, write_folder


@pytest.fixture
def other(tmp_path):
    return write_folder(tmp_path / "other", {"x/1": "apple apple", "y/2": "pear"})


def close_and_save(user, path, button="Save"):
    assert not user.window.close()
    user.answer(button)
    user.name_file(path, wait=False)
    user.until(lambda: not user.window.isVisible())


def saved(path):
    return open_project(path, Progress())


def classify(user, folder):
    page = user.page("results")
    user.tab(page, "Many")
    user.click("Classify a folder…")
    user.name_file(folder)
    return labels(user)


def labels(user):
    return [user.cells(user.window.results.batch.view, key) for key in ("document", "predicted", "known_words")]


def test_a_running_search_is_asked_about_and_finished(opened, hold, tmp_path):
    gate = hold("Training Majority")
    opened.page("models")
    opened.click("Train", wait=False)
    opened.until(gate.reached.is_set)
    assert not opened.window.close()
    assert "Training has not finished" in opened.question
    opened.answer("Finish and save")
    opened.until(lambda: opened.question == "Training…")
    opened.answer("Stay here")
    assert not opened.window.close()
    opened.answer("Finish and save")
    gate.release()
    opened.name_file(tmp_path / "work", wait=False)
    opened.until(lambda: not opened.window.isVisible())
    [run] = saved(tmp_path / "work.llproj").runs
    assert len(run.comparison.results) == len(run.models) == 5


def test_unapplied_settings_are_asked_about_and_saved(opened, tmp_path):
    page = opened.window.corpus
    opened.sheet()
    opened.type(page.sheet.text.form.editors["max_words"], "30", enter=True)
    close_and_save(opened, tmp_path / "work")
    assert saved(tmp_path / "work.llproj").text.max_words == 30


def test_the_choice_of_models_is_work(opened, tmp_path):
    opened.page("models")
    opened.tick_only("svm")
    close_and_save(opened, tmp_path / "work")
    assert [each.name for each in saved(tmp_path / "work.llproj").classifiers] == ["svm"]


def test_an_export_that_waits_for_its_model_is_asked_about_and_finished(opened, hold, tmp_path):
    gate = hold("on all training documents")
    opened.page("models")
    opened.click("Train", wait=False)
    opened.until(gate.reached.is_set)
    opened.click("Export…", wait=False)
    opened.name_file(tmp_path / "m", wait=False)
    assert not opened.window.close()
    assert "“m.loglog” is still being saved" in opened.question
    opened.answer("Finish and save")
    gate.release()
    opened.name_file(tmp_path / "work", wait=False)
    opened.until(lambda: not opened.window.isVisible())
    assert loglog_gui.load_model(tmp_path / "m.loglog").predict(["ship sail tide"]) == ["sea"]


def test_a_failed_export_is_asked_about_and_tried_again(opened, tmp_path):
    opened.window.commands["counts"].trigger()
    opened.name_file(tmp_path / "counts.csv")
    assert not opened.window.close()
    assert opened.question == "•  “counts.csv” could not be saved."
    opened.answer("Cancel")
    close_and_save(opened, tmp_path / "counts")
    assert (tmp_path / "counts.zip").stat().st_size


def test_the_question_goes_away_when_the_last_save_ends(opened, hold, tmp_path):
    gate = hold("")
    opened.window.commands["counts"].trigger()
    opened.name_file(tmp_path / "counts", wait=False)
    assert not opened.window.close()
    gate.release()
    opened.until(lambda: not opened.window.isVisible())
    assert (tmp_path / "counts.zip").stat().st_size


def test_a_word_pinned_while_another_corpus_opens_is_asked_about(opened, hold, other, tmp_path):
    words, gate = opened.page("words"), hold("Reading documents")
    opened.drop(other, wait=False)
    opened.until(gate.reached.is_set)
    opened.click(words.list.add, wait=False)
    pinned = tuple(opened.window.workspace.words.pinned)
    gate.release()
    opened.until(lambda: opened.question)
    assert len(opened.window.session.dataset.corpus) == 90
    opened.answer("Save")
    opened.name_file(tmp_path / "work")
    opened.until(lambda: len(opened.window.session.dataset.corpus) == 2)
    assert saved(tmp_path / "work.llproj").pinned == pinned != ()


@pytest.mark.parametrize("answer", ["Cancel", "Don't save"])
@pytest.mark.slow
def test_a_run_in_progress_is_asked_about_once_when_another_corpus_is_opened(opened, hold, other, answer):
    training, reading = hold("Training Majority"), hold("Reading documents")
    opened.page("models")
    opened.click("Train", wait=False)
    opened.drop(other, wait=False, save=True)
    assert "Training has not finished" in opened.question
    opened.answer(answer)
    training.release()
    opened.until(lambda: opened.window.workspace.models.run and len(opened.window.workspace.models.run.models) == 4)
    reading.release()
    opened.wait()
    assert opened.question is None
    assert len(opened.window.workspace.models.runs) == (answer == "Cancel")


def test_new_settings_do_not_stop_a_run(opened, hold):
    gate = hold("Training Majority")
    models = opened.page("models")
    opened.click("Train", wait=False)
    opened.click("Corpus", wait=False)
    page = opened.window.corpus
    opened.click(page.settings, wait=False)
    opened.click(page.sheet.text.form.editors["lowercase"], wait=False)
    opened.click("Apply", wait=False)
    opened.until(lambda: not opened.window.session.text.lowercase)
    gate.release()
    opened.page("models")
    assert len(opened.models_trained) == 5
    assert "Out of date" in models.verdict.stale.text.text()
    assert not opened.problem


def test_labels_from_a_model_file_are_asked_about_with_no_corpus_open(user, topics, tmp_path):
    result("train", topics, "--model", "svm", "-o", tmp_path / "m.loglog")
    user.drop(tmp_path / "m.loglog")
    documents, predicted, _ = classify(user, topics)
    close_and_save(user, tmp_path / "labels")
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig") as file:
        assert [(row["document"], row["predicted"]) for row in csv.DictReader(file)] == [
            *zip(documents, predicted, strict=True)
        ]


@pytest.mark.parametrize("model", ["of a run", "from a file"])
@pytest.mark.slow
def test_a_project_keeps_its_labels_even_when_their_documents_are_gone(opened, start, topics, tmp_path, model):
    batch = write_folder(tmp_path / "batch", topic_files(3, seed=5))
    if model == "of a run":
        opened.page("models")
        opened.click("Train")
        opened.choose(opened.page("results").choice, "Majority baseline, run 1")  # which would not be the default
    else:
        result("train", topics, "--model", "svm", "-o", tmp_path / "m.loglog")
        opened.drop(tmp_path / "m.loglog")
        (tmp_path / "m.loglog").unlink()
    before = classify(opened, batch)
    close_and_save(opened, tmp_path / "work")

    for gone in (False, True):
        user = start()
        user.drop(tmp_path / "work.llproj")
        page = user.page("results")
        user.tab(page, "Many")
        assert labels(user) == before
        assert ("missing or have changed" in page.batch.warning.text.text()) == gone
        assert (str(batch) in page.batch.warning.text.text()) == gone
        assert "9 documents of “batch”" in page.batch.summary.text()
        assert (page.batch.evidence.explanation is None) == gone
        assert user.window.close()
        shutil.rmtree(batch, ignore_errors=True)


def test_labels_are_kept_though_a_later_run_has_become_the_model(opened, topics, tmp_path):
    opened.page("models")
    opened.click("Train")
    documents, *_ = classify(opened, topics)
    opened.page("models")
    opened.click("Train")
    close_and_save(opened, tmp_path / "work")
    project = saved(tmp_path / "work.llproj")
    assert project.batch.predictions.ids == documents
    assert project.batch.predictions.model in project.runs[0].models.values()


@pytest.mark.parametrize("answer", ["Cancel", "Don't save", "Save"])
@pytest.mark.slow
def test_a_new_batch_asks_before_it_replaces_labels_that_are_in_no_table(opened, topics, other, tmp_path, answer):
    opened.page("models")
    opened.tick_only("naive-bayes")
    opened.click("Train")
    first = classify(opened, topics)
    assert classify(opened, other) == first
    assert "90 documents of “topics” will be replaced" in opened.question
    opened.answer(answer)
    if answer == "Save":
        opened.name_file(tmp_path / "first")
        with (tmp_path / "first.csv").open(encoding="utf-8-sig") as file:
            assert [row["predicted"] for row in csv.DictReader(file)] == first[1]
    opened.wait()
    assert labels(opened)[0] == (first[0] if answer == "Cancel" else ["x/1", "y/2"])


def test_the_buttons_stay_where_they_are_when_training_ends(opened, hold):
    def buttons():
        opened.qtbot.wait(1)  # a turn of the event loop, for the layout
        return {each.text(): (each.mapToGlobal(each.rect().topLeft()), each.size()) for each in box.buttons()}

    gate = hold("Training Majority")
    opened.page("models")
    opened.click("Train", wait=False)
    assert not opened.window.close()
    box = opened.window.findChild(QMessageBox)
    before = buttons()
    gate.release()
    opened.wait()
    after = buttons()
    assert opened.question == "•  The project has unsaved changes."
    assert after.pop("Save") == before.pop("Finish and save")
    assert after == before
