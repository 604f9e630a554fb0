"""The command line and the API give what the window gave, from its project or its pack."""

import csv
import hashlib
import io
import json
import shlex
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import bs4
import pytest

import loglog_gui as ll
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.evaluation.command import command_on_project
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.text.settings import TextSettings
from tests.app.studies import TRUTH, shown, write_posts
from tests.support import refusal, result, run

RELEASED = Path(__file__).parents[1] / "fixtures" / "release-0.2"
NAMES = list(TRUTH.values())


def train(desk, work, *specs):
    work.models.set_up(tuple(map(parse_classifier, specs)), EvaluationSettings(folds=3, seed=4))
    work.models.train()
    desk.host.settle()
    return accuracies(work.models.run)


def accuracies(run):
    return [each.metrics.accuracy.value for each in run.comparison.results]


def compared(*arguments):
    return [each["accuracy"] for each in result("compare", *arguments)["results"]]


@pytest.fixture
def study(desk, posts):
    """30 labels drawn at random, 6 picked and 4 of a model's, with a run, under text settings of its own."""
    work = desk.open(posts)
    work.session.rework(text=TextSettings(min_df=2, stop_words=("ship",)))
    desk.host.settle()
    draws = work.labels.snapshot.draws.tolist()
    work.labels.give({row: NAMES[row] for row in draws[:30]}, Strategy.RANDOM)
    work.labels.give({row: NAMES[row] for row in draws[40:46]}, Strategy.SEARCH)
    work.labels.accept(dict.fromkeys(draws[50:54], "sea"))
    work.labels.note(draws[0], "=a note")
    work.shares.choose(by="wave")
    work.words.toggle_pin("comet")
    train(desk, work, "naive-bayes", "svm:C=0.1")
    return desk.save(work, posts.with_name("study.llproj"))


@pytest.fixture(params=["project", "pack", "unzipped pack"])
def source(request, study, tmp_path):
    if request.param == "project":
        return study.project.path
    pack = ll.pack(study.project.path, tmp_path / "sent.zip").path
    if request.param == "pack":
        return pack
    shutil.unpack_archive(pack, tmp_path)
    return tmp_path / "sent"


def written(desk, work, output, path):
    work.jobs.saves.start(output, path)
    desk.host.settle()
    return path.read_bytes()


def test_it_gives_the_windows_scores_shares_and_labels_and_is_only_read(desk, study, source, tmp_path):
    def digests():
        files = (path for path in tmp_path.rglob("*") if path.is_file() and path.stem != "out")
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}

    study.shares.wanted.set(True)
    desk.host.settle()
    table = written(desk, study, study.labelling.labels_output("out"), tmp_path / "out.csv")
    before = digests()
    assert compared(source) == accuracies(study.models.run)
    assert result("shares", source) == study.shares.outcome.to_json()
    assert result("labels", source, "-o", tmp_path / "out.csv")["warnings"] == []
    assert (tmp_path / "out.csv").read_bytes() == table
    assert digests() == before


def test_the_api_does_too(desk, study, tmp_path):
    corpus = ll.load_corpus(study.project.path)
    assert sum(label is not None for label in corpus.labels) == 36
    assert [score.accuracy for score in ll.compare(corpus)] == accuracies(study.models.run)
    assert (ll.shares(corpus).labels, {each["group"] for each in ll.shares(corpus).shares}) == (30, {None, "a", "b"})
    assert {each["group"] for each in ll.shares(corpus, by="").shares} == {None}
    ll.labels(corpus, tmp_path / "api.csv")
    with (tmp_path / "api.csv").open(encoding="utf-8-sig") as file:
        assert [row["given_by"] for row in csv.DictReader(file)].count("user") == 36
    with pytest.raises(ll.LogLogError, match="inputs in use"):
        ll.labels(corpus, study.project.path.with_name("posts.csv"))


def test_the_report_is_the_windows(desk, study, tmp_path):
    page = written(desk, study, study.report_output(with_examples=True, with_word=True), tmp_path / "window.html")
    result("report", study.project.path, "--examples", "-o", tmp_path / "command.html")
    ll.report(study.project.path, tmp_path / "api.html", examples=True)
    assert (tmp_path / "command.html").read_bytes() == (tmp_path / "api.html").read_bytes() == page
    assert "comet" in bs4.BeautifulSoup(page, "html.parser").figcaption.text.lower()
    assert "A report is of a project" in refusal("report", "sample", "-o", tmp_path / "none.html")


@pytest.mark.slow
def test_every_other_command_takes_one_with_its_settings_and_flags_come_first(study, tmp_path):
    path, model = study.project.path, tmp_path / "m.loglog"
    found = result("inspect", path, "--words", "ship")
    assert (found["documents"], found["unlabelled"], found["not_counted"]) == (60, 24, ["ship"])
    assert result("inspect", path, "--words", "ship", "--stop-words", "")["not_counted"] == []
    assert result("train", path, "--model", "svm", "-o", model)["card"]["documents"] == 36
    assert len(result("predict", model, path)["predictions"]) == 60
    assert result("fit", path, "--words", "ship")["words"]["ship"]["b"] is None
    assert result("words", path, "--class", "sky")["words"][0]["word"].lower() in "star comet orbit moon"
    assert result("words", "sample", "--against-corpus", path, "--max-words", 50)["reference"]
    assert len(result("trend", path, "--by", "wave", "--words", "comet")["points"]) == 2
    assert len(result("themes", path, "--count", 3)["documents"]) == 60
    assert len(result("authors", path, "--commonest", 30)["texts"]) == 24
    assert result("simulate", path, "--budget", 20)["curve"][-1]["labels"] == 20
    assert result("counts", path, "-o", tmp_path / "counts.zip")
    assert "5-fold" in result("compare", path, "--folds", 5, "--models", "majority")["evaluation"]
    assert "inputs in use" in refusal("labels", path, "-o", path.with_name("posts.csv"))
    assert "cannot be a project" in refusal("compare", "sample", "--test", path)


def test_a_run_is_repeated_after_the_labels_and_settings_have_moved_on_and_from_a_pack(desk, study, tmp_path):
    first = accuracies(study.models.run)
    desk.give(study, study.labels.snapshot.draws[:8].tolist(), "sky")
    study.session.rework(text=TextSettings(ngrams=2))
    desk.host.settle()
    second = train(desk, study, "naive-bayes", "majority")
    desk.save(desk.give(study, study.labels.snapshot.draws[30:33].tolist(), "farm"), path := study.project.path)
    pack = ll.pack(path, tmp_path / "sent.zip")
    for source in (path, pack.path):
        commands = (command_on_project(each, str(source)) for each in study.models.runs)
        assert [compared(*shlex.split(command, posix=False)[2:]) for command in commands] == [first, second]
    assert first != second != compared(path)
    assert "has no run 3. It has 1 and 2" in refusal("compare", path, "--run", 3)
    write_posts(path.with_name("posts.csv"), list(TRUTH)[1:])
    assert "cannot be repeated" in refusal("compare", path, "--run", 1)
    assert "has changed since it was saved" in run("compare", path)[2]
    path.with_name("posts.csv").unlink()
    assert "is missing" in refusal("inspect", path)


@pytest.mark.parametrize("name", ["study.llproj", "study.zip"])
def test_so_is_a_run_of_a_released_project(name):
    assert compared(RELEASED / name, "--run", 1) == [15 / 18]


def test_a_projects_encoder_is_used_but_never_fetched(desk, study, tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "encoder")
    study.encoder.propose(EncoderSettings(str(folder)))
    desk.host.settle()
    study.encoder.encode()
    desk.host.settle()
    scores = train(desk, study, "svm:meaning=encoder")
    path = desk.save(study, study.project.path).project.path
    assert compared(path) == compared(path, "--run", 2) == scores
    shutil.rmtree(folder)
    assert "uses an encoder" in refusal("shares", path)
    assert result("shares", path, "--encoder", "")["labels"] == result("inspect", path)["documents"] / 2
    assert compared(path, "--encoder", tiny) == scores


def test_shares_wait_for_the_answer_that_the_window_would_ask_for(desk, tmp_path):
    table = tmp_path / "partly.csv"
    table.write_text("text,label\n" + "".join(f"{text},{name * (len(text) % 2)}\n" for text, name in TRUTH.items()))
    work = desk.open(table, type(desk.open(table).session.source.reading)())
    path = desk.save(work, tmp_path / "p.llproj").project.path
    assert "--random-labels" in refusal("shares", path)
    assert result("shares", path, "--random-labels", "yes")["labels"] == len(shown(work))


def test_the_labels_kept_for_a_run_bring_no_note_or_unused_class_into_the_pack(desk, study, tmp_path):
    study.labels.add_class("abandoned")
    study.labels.note(1, "passing thought")
    train(desk, study, "majority")
    study.labels.remove_class("abandoned")
    study.labels.note(1, "")
    desk.save(desk.give(study, [study.labels.snapshot.draws[31].item()], "farm"), study.project.path)
    pack = ll.pack(study.project.path, tmp_path / "sent.zip").path
    assert [word for word in (b"abandoned", b"passing") if word in everything_in(pack.read_bytes())] == []
    assert compared(pack, "--run", 2) == accuracies(study.models.run)


def test_a_run_on_another_columns_classes_goes_into_the_pack(desk, posts, tmp_path):
    work = desk.open(posts)
    source = work.session.source
    work.session.rework(replace(source, shape=source.shape.replace(class_from="wave")))
    desk.host.settle()
    scores = train(desk, work, "naive-bayes")
    work.session.rework(source)
    desk.host.settle()
    pack = ll.pack(desk.save(work, tmp_path / "p.llproj").project.path, tmp_path / "sent.zip")
    assert (pack.warnings, compared(pack.path, "--run", 1)) == ([], scores)


def everything_in(data):
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b" ".join(name.encode() + everything_in(archive.read(name)) for name in archive.namelist())


def test_nothing_that_was_deleted_goes_into_a_pack_a_report_or_a_model(desk, posts, tmp_path):
    withdrawn = "Zygmunt told us of the harbour and the tide"
    write_posts(posts, [*TRUTH, withdrawn])
    work = desk.open(posts)
    work.labels.give(dict(enumerate([*NAMES, "sea"])), Strategy.RANDOM)
    work.labels.note(60, "withdrawnnote")
    train(desk, work, "naive-bayes")
    work.predict.classify(work.session.source)
    work.labels.note(1, "deletednote")
    work.labels.note(1, "")
    work.labels.note(2, "undonenote")
    work.labels.undo()
    work.labels.give({3: "oldname", 4: "goneclass"})
    train(desk, work, "majority")
    work.labels.rename_class("oldname", "newname")
    work.labels.rename_class("goneclass", "farm")
    filtered_out = next(row for row, text in enumerate(TRUTH) if len(text) % 2)
    work.labels.note(filtered_out, "keptnote")
    desk.host.settle()
    labels = shown(work)
    del labels[60]
    write_posts(posts)
    work.session.rework(
        replace(work.session.source, shape=work.session.source.shape.replace(where=["wave=a"])), afresh=True
    )
    desk.host.settle()
    path = desk.save(work, posts.with_name("study.llproj")).project.path

    deleted = [b"zygmunt", b"withdrawnnote", b"deletednote", b"undonenote", b"oldname", b"goneclass", b"row 62"]
    assert [word for word in deleted if word not in everything_in(path.read_bytes()).lower()] == []
    pack = ll.pack(path, tmp_path / "sent.zip")
    ll.report(pack.path, tmp_path / "report.html", examples=True)
    ll.train(ll.load_corpus(path)).save(tmp_path / "m.loglog")
    for output in (pack.path, tmp_path / "report.html", tmp_path / "m.loglog"):
        assert [word for word in deleted if word in everything_in(output.read_bytes()).lower()] == []
    assert b"keptnote" in everything_in(pack.path.read_bytes())
    assert ll.load_corpus(pack.path, where=[]).labels == list(labels.values())
    assert [each for each in pack.warnings if "stayed behind" in each] == [
        "“posts.csv” has changed since it was classified. Their predictions stayed behind.",
        "1 label matches no document now, and stayed behind.",
        "“Run 2” stayed behind, for naming a class that has since been renamed or removed.",
        "Models of “Run 1” know words that the data no longer has, and stayed behind.",
    ]


def test_a_pack_and_a_model_of_this_release_open_whole(desk, tmp_path):
    folder = RELEASED.with_name("release-0.3")
    expected = json.loads((folder / "expected.json").read_text())
    scores = ll.load_model(folder / "svm.loglog").scores(expected["texts"])
    assert scores == [pytest.approx(each, abs=1e-5) for each in expected["scores"]]
    assert compared(folder / "study.zip", "--run", 2) == expected["accuracies"]
    shutil.unpack_archive(folder / "study.zip", tmp_path)
    work = desk.open(next(tmp_path.rglob("*.llproj")))
    snapshot = work.labels.snapshot
    assert [snapshot.label(row) for row in range(len(snapshot))] == expected["labels"]
    assert snapshot.is_maybe.nonzero()[0].tolist() == [expected["maybe"]]
    assert snapshot.exclusion_reasons == {expected["excluded"]: "Off topic"}
    assert snapshot.code("sea").definition == "Ships and tides"
    assert work.labelling.screening.settings.speak_for == ("tide*",)
