import hashlib
import json
import os
import random
import shutil
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import loglog_gui
from loglog_gui.engine.analyses.active_learning.tables import labelled_table
from loglog_gui.engine.analyses.classify.tables import full_prediction_table
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.base.settings import setting
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.evaluation.command import command_for, quoted_for_windows
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.run import Run
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.features.dataset import Dataset
from loglog_gui.engine.files.journal import Base
from loglog_gui.engine.files.lines_of_work import Saved, resume
from loglog_gui.engine.files.project import Project, open_project, save_project
from loglog_gui.engine.files.project_file import ProjectFiles
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.overlay import labelled_corpus
from loglog_gui.engine.labels.store import LabelStore
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.encode import supply_encoder
from loglog_gui.engine.workflow.load import load_corpus
from tests.support import agree, arguments_of, result, topic_files, write_folder

FIXTURES = Path(__file__).parents[2] / "fixtures"
EXPECTED = json.loads((FIXTURES / "expected-v1.json").read_text(encoding="utf-8"))


@pytest.fixture
def project(tmp_path):
    folder = write_folder(tmp_path / "work" / "it's a $corpus", topic_files(10))
    source = Source(str(folder), shape=ShapeSettings(group="name:1", rename=("sea=sea, open",)))
    text = TextSettings(lowercase=False, stop_words=("-of", "the"), ngrams=2, strip_pattern=r"\bdel\w*")
    dataset = Dataset.build(load_corpus(source, Progress()), text, Progress())
    classifiers, settings = (
        (parse_classifier("svm:C=0.5"), parse_classifier("naive-bayes:tune=yes")),
        EvaluationSettings(folds=3, seed=7),
    )
    run = Run(1, source, compare_classifiers(dataset, classifiers, settings, Progress()))
    return Project(
        source, text, dataset.corpus.fingerprint, ("ship", Query("s.*", True)), classifiers, settings, (run,)
    )


def test_a_project_comes_back_whole_and_finds_a_corpus_that_moved_with_it(project, tmp_path):
    save_project(project, tmp_path / "work" / "p.llproj", Progress())
    shutil.move(tmp_path / "work", tmp_path / "elsewhere")
    back = open_project(tmp_path / "elsewhere" / "p.llproj", Progress())
    assert back.source == replace(project.source, path=str(tmp_path / "elsewhere" / "it's a $corpus"))
    for name in ("text", "fingerprint", "pinned", "classifiers", "evaluation"):
        assert getattr(back, name) == getattr(project, name)
    for after, before in zip(back.runs[0].comparison.results, project.runs[0].comparison.results, strict=True):
        assert (after.trials, after.metrics.accuracy) == (before.trials, before.metrics.accuracy)
        assert (after.scores == before.scores).all()


def test_the_copied_command_gives_the_same_numbers(project):
    [run] = project.runs
    assert command_for(run).startswith("loglog ")
    arguments = arguments_of(command_for(run))
    repeated = [(each["accuracy"], each["log_loss"]) for each in result(*arguments)["results"]]
    assert repeated == [
        (r.metrics.accuracy.value, r.metrics.log_loss and r.metrics.log_loss.value) for r in run.comparison.results
    ]


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("--folds=3", "--folds=3"),
        (r"C:\texts\essays", r"C:\texts\essays"),
        (r"C:\R&D", r'"C:\R&D"'),
        (r"--group=name:^cv(\d)|x", r'"--group=name:^cv(\d)|x"'),
        ('--exclude="a, b"&c', '"--exclude=""a, b""&c"'),
        ("C:\\my texts\\", r'"C:\my texts\\"'),
        (r"a\"b", r'"a\\""b"'),
    ],
)
def test_on_windows_the_shells_operators_are_quoted(word, typed):
    assert quoted_for_windows(word) == typed


def test_a_cancelled_save_leaves_the_old_file(project, tmp_path):
    path = write_folder(tmp_path / "out", {"p.llproj": "old"}) / "p.llproj"
    progress = Progress(lambda fraction, message: progress.cancel())
    with pytest.raises(Cancelled):
        save_project(project, path, progress)
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_the_version_1_fixtures_open_whole():
    project, expected = open_project(FIXTURES / "project-v1.llproj", Progress()), EXPECTED["project"]
    [run] = project.runs
    assert (project.source.path, project.text.ngrams, project.pinned) == ("topics", 2, ("ship", Query("s*")))
    assert {r.classifier.spec: r.metrics.accuracy.value for r in run.comparison.results} == expected["accuracy"]
    assert all(map(agree, expected["predictions"], [model.predict(EXPECTED["texts"]) for model in run.models.values()]))
    fitted = loglog_gui.load_distribution(FIXTURES / "distribution-v1.loglog")
    assert [fitted.a, fitted.parameters()["ship"]] == pytest.approx(EXPECTED["distribution"])


def test_version_1_runs_stay_current_when_a_text_setting_is_added(tmp_path, monkeypatch):
    @dataclass(frozen=True)
    class Later(TextSettings):
        keep_emoji: bool = setting(False, "Keep emoji", "A setting of some later release.")

    monkeypatch.setattr("loglog_gui.engine.files.project.TextSettings", Later)
    project = open_project(FIXTURES / "project-v1.llproj", Progress())
    assert isinstance(project.text, Later)
    topics = write_folder(tmp_path, topic_files(6))
    corpus, [run] = load_corpus(replace(project.source, path=str(topics)), Progress()), project.runs
    assert corpus.fingerprint == project.fingerprint
    assert Dataset.build(corpus, project.text, Progress()).fingerprint == run.comparison.fingerprint
    for change in ({"keep_emoji": True}, {"ngrams": 1}):
        changed = Dataset.build(corpus, project.text.replace(**change), Progress())
        assert changed.fingerprint != run.comparison.fingerprint


def test_damaged_and_foreign_files_are_refused(tmp_path):
    whole, rng = (FIXTURES / "project-v1.llproj").read_bytes(), random.Random(0)
    foreign = [b"", b"text", (FIXTURES / "linear-v1.loglog").read_bytes()]
    for data in foreign + [whole[: rng.randrange(len(whole))] for _ in range(20)]:
        (tmp_path / "p.llproj").write_bytes(data)
        with pytest.raises(LogLogError, match="not a LogLog project"):
            open_project(tmp_path / "p.llproj", Progress())


def test_a_number_out_of_range_is_damage(tmp_path):
    with zipfile.ZipFile(FIXTURES / "project-v1.llproj") as old, zipfile.ZipFile(tmp_path / "p.llproj", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"number": 1', b'"number": 1e999'))
    with pytest.raises(LogLogError, match="damaged"):
        open_project(tmp_path / "p.llproj", Progress())


def test_cancel_while_opening_is_not_taken_for_damage():
    progress = Progress(lambda fraction, message: progress.cancel())
    with pytest.raises(Cancelled):
        open_project(FIXTURES / "project-v1.llproj", progress)


def test_the_version_2_fixture_opens_whole(tmp_path):
    project = open_project(FIXTURES / "project-v2.llproj", Progress())
    expected = json.loads((FIXTURES / "expected-v2.json").read_text(encoding="utf-8"))
    [run], found = project.runs, project.batch.predictions
    assert {r.classifier.spec: r.metrics.accuracy.value for r in run.comparison.results} == expected["accuracy"]
    assert found.model is run.models[0]
    assert list(full_prediction_table(found).records()) == expected["labels"]
    documents = load_corpus(Source(str(write_folder(tmp_path, topic_files(1, seed=1)))), Progress())
    assert found.with_documents(documents).corpus is documents
    assert found.model.predict(documents.documents.texts) == [row["predicted"] for row in expected["labels"]]
    (tmp_path / "sea" / "sea0_00.txt").write_text("edited")
    assert found.with_documents(load_corpus(Source(str(tmp_path)), Progress())).corpus is None


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_project_has_no_labels_and_saves_as_the_present_version(version, tmp_path):
    old = open_project(FIXTURES / f"project-v{version}.llproj", Progress())
    save_project(old, tmp_path / "p.llproj", Progress())
    new = open_project(tmp_path / "p.llproj", Progress())
    assert json.loads(zipfile.Path(tmp_path / "p.llproj", "project.json").read_bytes())["version"] == 7
    assert (old.label_edits, new.label_edits, new.batch is None) == ((), (), version == 1)
    assert new.runs[0].comparison.results[0].metrics.accuracy == old.runs[0].comparison.results[0].metrics.accuracy


def test_the_version_3_fixture_and_its_journal_open_whole(tmp_path):
    project = open_project(FIXTURES / "project-v3.llproj", Progress())
    expected = json.loads((FIXTURES / "expected-v3.json").read_text(encoding="utf-8"))
    corpus = load_corpus(replace(project.source, path=str(write_folder(tmp_path, topic_files(8)))), Progress())
    store, [run] = LabelStore(LabelLog(project.label_edits), corpus, Progress()), project.runs
    rows = [row for row in labelled_table(store.snapshot, store.notes(), None).records() if row["final_label"]]
    assert [{key: row[key] for key in expected["labels"][0]} for row in rows] == expected["labels"]
    assert store.log.redoing().what == "label 1 document"
    assert (run.origins.from_user, run.origins.from_model, run.origins.scored_from_user) == (14, 1, 12)
    assert (
        Dataset.build(labelled_corpus(store.snapshot), project.text, Progress()).fingerprint
        == run.comparison.fingerprint
    )
    assert run.comparison.results[0].metrics.accuracy.value == expected["accuracy"]
    assert run.models[0].predict(corpus.documents.texts) == expected["predictions"]
    resumed = resume(FIXTURES, Saved(Base("topics", "p.llproj"), project.label_edits, project.label_log), Progress())
    assert LabelStore(resumed.log, corpus, Progress()).snapshot.label(expected["journal"]["row"]) == "farm"
    assert (resumed.restored, store.snapshot.label(expected["journal"]["row"])) == (1, "")


@pytest.mark.parametrize("harm", [(b'"user"', b'"nobody"'), (b'"turn": 1,', b'"turn": -1,'), (b'"marks"', b'"m"')])
def test_labels_that_make_no_sense_are_damage(harm, tmp_path):
    with zipfile.ZipFile(FIXTURES / "project-v3.llproj") as old, zipfile.ZipFile(tmp_path / "p.llproj", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(*harm) if name == "labels.json" else old.read(name))
    with pytest.raises(LogLogError, match="damaged"):
        open_project(tmp_path / "p.llproj", Progress())


@pytest.mark.parametrize("old_place", ["/gone/for good/data.csv", r"D:\Research\data.csv"])
def test_a_table_beside_the_project_is_found_wherever_it_was_before(project, tmp_path, old_place):
    folder = write_folder(tmp_path / "sent", {"data.csv": "text,label"})
    save_project(replace(project, source=Source(old_place)), folder / "p.llproj", Progress())
    assert open_project(folder / "p.llproj", Progress()).source.path == str(folder / "data.csv")


def test_a_project_that_changed_on_disk_is_not_replaced_even_after_a_crash(project, tmp_path):
    path, autosave, mine, theirs = tmp_path / "p.llproj", tmp_path / "auto.llproj", ProjectFiles(), ProjectFiles()
    mine.save(project, path, Progress())
    os.utime(path, (0, 0))  # a new date alone is no change
    mine.save(replace(project, pinned=("mine",)), path, Progress())
    save_project(replace(project, origin=str(path), origin_digest=mine.digest(path)), autosave, Progress())
    theirs.save(replace(theirs.open(path, Progress()), pinned=("theirs",)), path, Progress())
    (recovered := ProjectFiles()).open(autosave, Progress())
    for files in (mine, recovered):
        with pytest.raises(LogLogError, match=r"has changed it.*“p-2.llproj”"):
            files.save(project, path, Progress())
    assert open_project(path, Progress()).pinned == ("theirs",)
    path.unlink()
    mine.save(project, path, Progress())  # nobody's work is there to lose


def test_the_version_5_fixture_and_its_journal_open_whole(empty_cache):
    project = open_project(FIXTURES / "project-v5.llproj", Progress())
    expected = json.loads((FIXTURES / "expected-v5.json").read_text(encoding="utf-8"))
    [run] = project.runs
    assert (project.encoder, project.themes.count) == (EncoderSettings("encoder", "first"), 3)
    assert list(map(list, project.theme_names)) == expected["theme_names"]
    assert run.comparison.results[0].metrics.accuracy.value == expected["accuracy"]
    assert run.comparison.encoder == run.models[0].encoder
    supply_encoder(run.models[0], str(FIXTURES / "encoder"), Progress())
    assert run.models[0].scores(expected["texts"]) == [pytest.approx(each, abs=2e-3) for each in expected["run_scores"]]
    [edit] = resume(FIXTURES, Saved(Base("corpus")), Progress()).log.edits
    assert [edit.annotations] == [each.annotations for each in project.label_edits]
    assert {(mark.by, mark.chosen) for mark in edit.annotations.values()} == {("model", "theme")}


def test_the_version_6_fixture_and_the_version_4_models_open_whole():
    project = open_project(FIXTURES / "project-v6.llproj", Progress())
    expected = json.loads((FIXTURES / "expected-v6.json").read_text(encoding="utf-8"))
    [run] = project.runs
    assert (project.source.reading.split_at, project.source.shape.literal_labels) == ("^=+$", False)
    assert (project.text.tokeniser, project.text.language, project.text.social_tokens) == ("2", "french", True)
    assert run.comparison.results[0].metrics.accuracy.value == expected["accuracy"]
    web, chinese = (loglog_gui.load_model(FIXTURES / f"{name}-v4.loglog") for name in ("web", "chinese"))
    for model, name in ((run.models[0], "web"), (web, "web"), (chinese, "chinese")):
        assert model.scores(expected["texts"]) == [pytest.approx(each, abs=1e-6) for each in expected[name]]


def test_the_version_7_fixture_and_its_journal_open_whole(tmp_path):
    path = FIXTURES / "project-v7.llproj"
    project = open_project(path, Progress())
    base = Base("/research/answers.csv", "/research/project-v7.llproj", hashlib.sha256(path.read_bytes()).hexdigest())
    log = resume(FIXTURES / "journal-v4", Saved(base, project.label_edits), Progress()).log
    assert [(key.id, mark.label, mark.copies) for key, mark in log.annotations.items()] == [
        ("row 4", "neutral", 2),
        ("row 3", "negative", 0),
        ("row 5", "positive", 0),
    ]
    assert len(project.label_edits) == 2
