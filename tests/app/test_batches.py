"""A project holds one batch of predictions: what replacing it loses, and when it no longer matches the corpus."""

import pytest

from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.text.settings import TextSettings
from tests.support import write_folder


@pytest.fixture
def classified(trained, host):
    trained.predict.classify_unlabelled()
    host.settle()
    return trained


def shown(workspace):
    found = workspace.predict.predictions
    return {found.ids[row]: found.model.classes[found.labels[row]] for row in found.rows}


def train_again(workspace, host):
    workspace.models.train()
    host.settle()
    workspace.predict.catch_up()
    host.settle()


def test_only_a_table_saves_labels_from_the_next_batch(classified, host, topics, tmp_path):
    predict, saves = classified.predict, classified.jobs.saves
    saves.start(classified.project.output("work"), tmp_path / "work.llproj")
    host.settle()
    assert "2 documents of “corpus”" in predict.lost_by_classifying()
    assert predict.lost_by_classifying(unlabelled=True) == ""
    saves.start(predict.table_output(), tmp_path / "labels.csv")
    host.settle()
    assert predict.lost_by_classifying() == ""
    predict.classify(Source(str(topics)))
    host.settle()
    assert "90 documents of “topics”" in predict.lost_by_classifying(unlabelled=True)


@pytest.mark.parametrize("reopened", [False, True])
def test_after_a_reload_a_new_model_does_not_label_the_old_rows(classified, host, folder, tmp_path, reopened):
    predict = classified.predict
    if reopened:
        classified.jobs.saves.start(classified.project.output("work"), tmp_path / "work.llproj")
        host.settle()
        classified.project.open(tmp_path / "work.llproj", lambda go_on: go_on())
        host.settle()
    before = predict.predictions
    write_folder(folder, {"a.txt": "ship sail tide"})
    classified.project.reload()
    host.settle()
    train_again(classified, host)
    predict.choose((classified.models.run, classified.models.index))
    predict.catch_up()
    host.settle()
    assert predict.predictions is before
    assert predict.batch_warnings[0].startswith("Out of date: these were the unlabelled documents of “corpus”")
    assert predict.lost_by_classifying(unlabelled=True)
    predict.classify_unlabelled()
    host.settle()
    assert shown(classified) == {"a.txt": "sea", "m.txt": "farm", "z.txt": "sky"}
    assert not predict.outdated


def test_the_same_documents_follow_a_new_model_unasked(classified, host):
    classified.session.rework(text=TextSettings(ngrams=2), afresh=True)
    host.settle()
    train_again(classified, host)
    assert not classified.predict.outdated
    assert classified.predict.predictions.model in classified.models.runs[1].models.values()
    assert shown(classified) == {"m.txt": "farm", "z.txt": "sky"}


def test_a_batch_from_elsewhere_is_not_outdated_by_a_reload(trained, host, folder, topics):
    trained.predict.classify(Source(str(topics)))
    write_folder(folder, {"a.txt": "ship"})
    trained.project.reload()
    host.settle()
    train_again(trained, host)
    assert trained.predict.predictions.model in trained.models.runs[1].models.values()
    assert len(shown(trained)) == 90
