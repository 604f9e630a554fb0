"""A pack opens whole somewhere else, once the originals are gone."""

import csv
import io
import json
import shutil
import sys
import zipfile
from dataclasses import replace

import pytest

import loglog_gui as ll
from loglog_gui.app.workspace import Workspace
from loglog_gui.engine.base.progress import Cancelled, Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus import limits
from loglog_gui.engine.corpus.settings import SAMPLE, ImportSettings, Source
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.files.packs import is_pack, unpack
from loglog_gui.engine.files.project import open_project, save_project
from loglog_gui.engine.workflow.pack import pack_project
from tests.support import refusal, result, run, topic_files, write_folder


def table(files):
    text = io.StringIO()
    csv.writer(text).writerows([("text", "label"), *((text, name.partition("/")[0]) for name, text in files.items())])
    return text.getvalue()


def a_folder(home):
    return Source(str(write_folder(home / "textes é", topic_files(6) | {"sea/.secret": "x", "sea/pay.csv": "a,b"})))


def tables_of_one_name(home):
    write_folder(home, {"a/rows.csv": table(topic_files(6)), "b/rows.csv": table(topic_files(3, seed=1))})
    return Source(str(home / "a/rows.csv"), str(home / "b/rows.csv"))


def a_labels_table(home):
    files = topic_files(6)
    write_folder(home / "flat", {name.partition("/")[2]: text for name, text in files.items()})
    rows = "".join(",".join(name.split("/")[::-1]) + "\n" for name in files)
    write_folder(home, {"key.csv": f"file,label\n{rows}"})
    return Source(str(home / "flat"), reading=ImportSettings(labels=str(home / "key.csv")))


def a_zip(home):
    return Source(shutil.make_archive(home / "zipped", "zip", a_folder(home).path))


def a_split_undone_by_a_table(home):
    files = {f"{('train', 'test')[row % 2]}/{name}": text for row, (name, text) in enumerate(topic_files(6).items())}
    return Source(str(write_folder(home / "corpus", files | {"results/scores.csv": "a,b"})))


@pytest.fixture
def home(tmp_path):
    return write_folder(tmp_path / "private", {"new/one.txt": "ship sail tide", "new/two.txt": "star comet"})


@pytest.fixture
def save(start, host, home):
    """A project with a label of the user's, a run and predictions."""

    def save(source):
        work = start()
        work.session.open(source)
        host.settle()
        work.labels.give({0: work.session.dataset.corpus.targets.classes[-1]})
        host.settle()
        work.models.set_up((parse_classifier("naive-bayes"),), EvaluationSettings(folds=2))
        work.models.train()
        host.settle()
        work.predict.classify(Source(str(home / "new")))
        host.settle()
        work.jobs.saves.start(work.project.output("study"), home / "study.llproj")
        host.settle()
        return work

    return save


@pytest.fixture
def saved(save, home):
    save(a_folder(home))
    return home / "study.llproj"


@pytest.fixture
def packed(saved, tmp_path):
    return ll.pack(saved, tmp_path / "study.zip").path


def contents(data):
    """Of every member, and of the members of a zip within."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            yield name.encode()
            member = archive.read(name)
            yield from contents(member) if member.startswith(b"PK") else [member]


def state(work):
    corpus = work.session.dataset.corpus
    found = work.predict.predictions
    labels = [corpus.targets.label(row) for row in range(len(corpus))]
    texts = list(corpus.documents.texts), list(found.corpus.documents.texts)
    return list(corpus.documents.ids), texts, labels, found.labels.tolist(), len(work.session.log.edits)


@pytest.mark.parametrize("make", [a_folder, tables_of_one_name, a_labels_table, a_zip, a_split_undone_by_a_table])
def test_it_opens_whole_elsewhere(save, host, home, tmp_path, make):
    before = state(save(make(home)))
    assert result("pack", home / "study.llproj", "-o", tmp_path / "study.zip")["warnings"] == []
    everything = b"\0".join(contents((tmp_path / "study.zip").read_bytes()))
    assert [word for word in (b"private", tmp_path.name.encode(), b"../") if word in everything] == []
    shutil.rmtree(home)
    shutil.unpack_archive(tmp_path / "study.zip", tmp_path / "far" / "away")

    colleague = Workspace(host, tmp_path / "another user")
    colleague.project.open(tmp_path / "far/away/study/study.llproj", lambda go_on: go_on())
    host.settle()
    assert state(colleague) == before
    assert [colleague.models.is_current(run) for run in colleague.models.runs] == [True]
    assert colleague.models.run.source == colleague.session.source
    assert (colleague.project.amiss, colleague.project.unsaved) == ("", False)
    colleague.close()


def test_it_holds_only_what_the_project_reads(saved, tmp_path):
    done = ll.pack(saved, tmp_path / "study.zip")
    assert (done.files, done.left_out) == (20, ["textes é/sea/pay.csv"])
    with zipfile.ZipFile(done.path) as archive:
        names = {name.removeprefix("study/") for name in archive.namelist()}
        assert "“study.llproj”" in archive.read("study/How to open.txt").decode()
    data = {f"data/textes é/{name}" for name in topic_files(6)} | {"data/new/one.txt", "data/new/two.txt"}
    assert names == data | {"study.llproj", "How to open.txt", "loglog-pack.json"}
    assert result("inspect", done.path)["documents"] == 18


def test_earlier_places_stay_private_too(saved, home, tmp_path):
    project = open_project(saved, Progress())
    runs = tuple(replace(each, source=Source(r"C:\private\old")) for each in project.runs)
    batch = replace(project.batch, model_file=str(home / "m.loglog"))
    save_project(replace(project, runs=runs, batch=batch, origin=str(saved)), saved, Progress())
    assert b"private" not in b"".join(contents(ll.pack(saved, tmp_path / "study.zip").path.read_bytes()))


def test_the_sample_is_not_copied(saved, tmp_path):
    save_project(replace(open_project(saved, Progress()), source=Source(SAMPLE), batch=None), saved, Progress())
    done = ll.pack(saved, tmp_path / "study.zip")
    assert done.files == 0
    assert open_project(unpack(done.path, tmp_path, Progress()), Progress()).source == Source(SAMPLE)


def test_changed_and_missing_data_are_reported(saved, home, tmp_path):
    output = tmp_path / "study.zip"
    name, awkward = ("what", []) if sys.platform == "win32" else ("what?", ["that Windows or macOS may not"])
    write_folder(home, {f"textes é/sea/{name}.txt": "ship", "new/one.txt": "wheat"})
    code, _, errors = run("pack", saved, "-o", output)
    assert code == 0
    for words in "“textes é” has changed since the project", "“new” has changed", *awkward:
        assert words in errors
        assert words.encode() in b"".join(contents(output.read_bytes()))
    shutil.rmtree(home / "new")
    assert "last classified are missing: “new”" in ll.pack(saved, output).warnings[1]
    before = output.read_bytes()
    shutil.rmtree(home / "textes é")
    assert f"data is missing: “{home / 'textes é'}”" in refusal("pack", saved, "-o", output)
    assert output.read_bytes() == before


def test_data_that_changes_during_packing_stops_it(saved, home, tmp_path):
    def meddle(fraction, message):
        if message.startswith("Packing"):
            write_folder(home, {"textes é/sea/late.txt": "ship"})

    with pytest.raises(ll.LogLogError, match="changed meanwhile"):
        pack_project(saved, tmp_path / "study.zip", Progress(meddle))
    assert not (tmp_path / "study.zip").exists()


def test_it_replaces_no_input(save, home):
    save(a_zip(home)).close()
    for name in "zipped.zip", "study.llproj":
        assert "one of the inputs" in refusal("pack", home / "study.llproj", "-o", home / name)
    assert "not a LogLog project" in refusal("pack", home / "zipped.zip", "-o", home / "other.zip")
    assert not is_pack(home / "zipped.zip")


def test_cancelling_leaves_nothing(saved, packed, tmp_path):
    out = write_folder(tmp_path / "out", {})
    for work in (lambda job: pack_project(saved, out / "a.zip", job), lambda job: unpack(packed, out, job)):
        stop = Progress()
        with pytest.raises(Cancelled):
            work(Progress(lambda fraction, message, stop=stop: stop.check() or (fraction > 0.7 and stop.cancel())))
        assert list(out.iterdir()) == []


def test_unpacking_replaces_nothing(packed, tmp_path):
    write_folder(tmp_path, {"study/study.llproj": "mine"})
    assert unpack(packed, tmp_path, Progress()) == tmp_path / "study-2" / "study.llproj"
    assert (tmp_path / "study/study.llproj").read_text() == "mine"


def test_a_pack_that_was_zipped_again(packed, tmp_path):
    folder = unpack(packed, tmp_path, Progress()).parent
    again = tmp_path / "again.zip"
    shutil.make_archive(tmp_path / "again", "zip", folder)
    assert open_project(unpack(again, tmp_path, Progress()), Progress()).source.path == str(
        tmp_path / "again/data/textes é"
    )


def manifest(**changes):
    return {"p/loglog-pack.json": json.dumps({"format": "loglog-pack", "version": 1, "project": "s.llproj"} | changes)}


@pytest.mark.parametrize(
    ("members", "words"),
    [
        (manifest() | {"p/../../stray.txt": "x"}, "outside its folder"),
        (manifest() | {"../stray.txt": "x"}, "outside its folder"),
        (manifest() | {"{out}/stray.txt": "x"}, "outside its folder"),
        (manifest() | {"p/./s.llproj": "twice"}, "file exists"),
        (manifest() | {"p/big": "x" * 2000}, "past the limit"),
        (manifest(project="../s.llproj"), "damaged"),
        (manifest(project="absent.llproj"), "damaged"),
        (manifest(version=2), "newer LogLog"),
        ({"p/loglog-pack.json": "[1"}, "damaged"),
        ({"p/loglog-pack.json": "[1]"}, "damaged"),
    ],
)
def test_a_bad_pack_is_refused_and_leaves_nothing(tmp_path, monkeypatch, members, words):
    monkeypatch.setattr(limits, "UNPACKED_ZIP_BYTES", 1000)
    out = write_folder(tmp_path / "out", {})
    with zipfile.ZipFile(tmp_path / "p.zip", "w") as archive:
        for name, text in ({"p/s.llproj": ""} | members).items():
            archive.writestr(name.format(out=out), text)
    with pytest.raises(ll.LogLogError, match=words):
        unpack(tmp_path / "p.zip", out, Progress())
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["out", "p.zip"]


def test_damage_in_transit_is_noticed(packed, tmp_path):
    data = bytearray(packed.read_bytes())
    data[1000:1020] = bytes(20)
    packed.write_bytes(data)
    with pytest.raises(ll.LogLogError, match="damaged"):
        unpack(packed, tmp_path, Progress())
    assert not (tmp_path / "study").exists()
