import shutil

import pytest
from PySide6.QtWidgets import QDialog

from loglog_gui.app import encoder as encoder_state
from loglog_gui.engine.encoders import encoding
from tests.encoder_support import write_encoder
from tests.support import result

pytestmark = pytest.mark.usefixtures("empty_cache")


def dialog_of(user):
    return next((each for each in user.window.findChildren(QDialog) if each.isVisible()), None)


def propose(user, name):
    dialog = dialog_of(user)
    user.click(dialog.other)
    user.type(dialog.name, str(name))
    user.click(dialog.go)
    return dialog


def add_encoder(user, folder):
    user.click("Sentence encoder")
    user.click(propose(user, folder).go)


@pytest.mark.slow
def test_from_download_to_evidence_each_step_waits_for_the_user(hub, opened):
    page = opened.page("models")
    opened.click("Add an encoder…")
    dialog = dialog_of(opened)
    assert dialog.offered["english-plus"].isChecked()
    assert dialog.costs["english-plus"].text() == "151 MB to download · a few seconds to encode"
    opened.click(dialog.offered["english"])
    assert "(22.6 MB)" in dialog.status.text()
    opened.click(dialog.other)
    opened.type(dialog.name, "some/tiny")
    assert hub.requests == []
    opened.click("Look it up")
    assert "some/tiny (0.00" in dialog.status.text()
    hub.fault = "cut"
    opened.click("Download")
    assert "interrupted" in dialog.problem.text.text()
    hub.fault = ""
    opened.click("Download")
    assert opened.window.session.dataset.encoded is None
    opened.click(dialog.go)
    assert page.setup.encoder.text() == "Encoder: on"
    opened.click("Train")
    models = opened.window.workspace.models
    place = opened.cells(page.leaderboard.view, "model").index("SVM (meaning: from the sentence encoder)")
    opened.pick(page.leaderboard.view, place)
    opened.tab(page, "Errors")
    evidence = page.errors.evidence
    assert "encoder" in evidence.sentence.text()
    assert evidence.similar.isVisible()
    fold, _ = models.run.comparison.plan.locate(page.errors.view.chosen)
    assert {each.row for each in evidence.explanation.similar} <= set(models.run.comparison.plan.splits[fold][0])
    opened.click("Sentence encoder")
    opened.click("Use no encoder")
    assert not any(each.uses_encoder for each in models.classifiers)
    assert models.dataset.encoded  # the run can still be looked into


@pytest.mark.parametrize("is_slow", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_proposed_encoder_takes_one_click_unless_it_is_far_slower_than_foretold(
    pinned, opened, monkeypatch, is_slow
):
    if is_slow:
        monkeypatch.setattr(encoding.Encoding, "seconds_left", 3600)
    opened.page("models")
    opened.click("Sentence encoder")
    assert pinned.requests == []
    opened.click("Download and encode")
    if is_slow:
        assert opened.window.session.dataset.encoder is None
        opened.click(dialog_of(opened).go)
    assert (opened.window.session.dataset.encoder.name, dialog_of(opened)) == ("english-plus", None)


def test_cancelled_encoding_resumes_and_training_waits_for_it(opened, tiny, hold, monkeypatch):
    monkeypatch.setattr(encoding, "TRIAL_SECONDS", 0)
    page = opened.page("models")
    opened.tick_only()
    opened.click("Sentence encoder")
    dialog = propose(opened, tiny)
    assert "Encoding 90 documents will take" in dialog.status.text()
    gate = hold("Encoding:")
    opened.click("Encode", wait=False)
    opened.until(gate.reached.is_set)
    opened.click(opened.window.status.cancel)
    assert page.setup.encoder.text() == "Resume encoding…"
    opened.click("Train")
    assert opened.window.workspace.models.runs == []
    assert "the remaining" in dialog_of(opened).status.text()
    opened.click("Encode", wait=False)
    opened.click("Train", wait=False)
    gate.release()
    opened.wait()
    assert opened.window.workspace.models.run.comparison.encoder.name == "tiny"


def test_a_project_gets_its_vectors_again_or_says_what_is_missing(opened, start, tmp_path):
    folder = write_encoder(tmp_path / "mine")
    opened.page("models")
    opened.tick_only()
    add_encoder(opened, folder)
    opened.click("Train")
    opened.shortcut("Ctrl+S")
    opened.name_file(tmp_path / "p.llproj")
    later = start()
    later.drop(tmp_path / "p.llproj")
    assert later.window.models.setup.encoder.text() == "Encoder: on"
    assert later.window.workspace.models.dataset.encoder == opened.window.session.dataset.encoder
    shutil.rmtree(folder)
    later.drop(tmp_path / "p.llproj")
    assert later.window.models.setup.encoder.text() == "Encoder: missing"
    assert later.window.workspace.models.dataset is None
    assert "it used the encoder mine" in later.window.workspace.models.why_out_of_date()
    assert "from the words alone" in later.problem


def test_long_encoding_of_changed_documents_is_not_begun_unasked(opened, tiny, monkeypatch):
    page = opened.page("models")
    add_encoder(opened, tiny)
    session = opened.window.session
    monkeypatch.setattr(encoding, "TRIAL_SECONDS", 0)
    for words, limit, said in ((30, 1e9, "Encoder: on"), (20, 0, "Resume encoding…")):
        monkeypatch.setattr(encoder_state, "UNASKED_SECONDS", limit)
        session.edit_shape(session.source.shape.replace(passage_words=words))
        session.apply_draft()
        opened.wait()
        assert page.setup.encoder.text() == said
        assert session.dataset.vectors.shape == (len(session.dataset.corpus), 12 if limit else 0)


def test_encoding_that_was_asked_for_goes_on_after_a_reload(opened, tiny, hold, monkeypatch):
    monkeypatch.setattr(encoding, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(encoder_state, "UNASKED_SECONDS", 0)
    opened.page("models")
    opened.click("Sentence encoder")
    go, gate, session = propose(opened, tiny).go, hold("Encoding:"), opened.window.session
    before = session.dataset.corpus.documents
    opened.click(go, wait=False)
    opened.until(gate.reached.is_set)
    opened.window.commands["reload"].trigger()
    opened.until(lambda: session.dataset.corpus.documents is not before)
    gate.release()
    opened.wait()
    assert session.dataset.encoded


def test_the_label_page_takes_it_up_and_shows_similar_documents(opened, tiny):
    page, labelling = opened.page("label"), opened.window.workspace.labelling
    opened.click("Practise without the labels")
    for _ in range(10):
        opened.type(
            page.classes.box, labelling.snapshot.corpus.documents.ids[labelling.current.row].split("/")[0], enter=True
        )
    add_encoder(opened, tiny)
    opened.click(page.document.skip)
    assert page.document.parts.text().startswith("Its lead: words ")
    assert page.document.similar.isVisible()
    assert all(labelling.snapshot.label(each.row) == each.label for each in labelling.highlights.evidence.similar)


def test_a_model_whose_encoder_is_missing_offers_to_get_it(hub, user, topics, tmp_path, monkeypatch):
    result("train", topics, "--model=svm:meaning=encoder", "--encoder=some/tiny", "-o", tmp_path / "m.loglog")
    monkeypatch.setenv("LOGLOG_CACHE", str(tmp_path / "another computer"))
    hub.requests.clear()
    user.drop(tmp_path / "m.loglog")
    page = user.window.results
    user.type(page.typed.editor, "a yacht")
    assert "not on this computer" in page.no_encoder.text.text()
    user.click("Get the encoder…")
    assert hub.requests == []
    for text in ("Look it up", "Download", "Done"):
        user.click(text)
    user.until(lambda: page.typed.explanation)
    assert (page.typed.label.text(), page.no_encoder.isVisible(), user.problem) == ("sea", False, "")
