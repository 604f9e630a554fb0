"""A blind sample goes out, and named labels come back."""

import io
import json
import zipfile

import pytest

import loglog_gui
from loglog_gui.cli.main import main
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.files.packs import unpack
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.tasks.codebook import Code
from loglog_gui.engine.tasks.names import SEVERAL, codes_in
from loglog_gui.engine.tasks.registry import task_of
from loglog_gui.engine.workflow.blind_pack import pack_blind
from tests.app.test_labelling import begin, import_labels, read_table, save, text_on_show, write_table  # noqa: F401
from tests.labelling_support import coded_posts
from tests.support import write_folder

CODES = coded_posts(40)
TEXTS = [*CODES, *list(CODES)[:10]]


@pytest.fixture
def ann(begin, host, tmp_path):  # noqa: F811
    rows = [(text, "SECRET", f"SECRET{row % 2}") for row, text in enumerate(TEXTS)]
    work = begin(write_table(tmp_path / "posts.csv", [("text", "remark", "gpt_label"), *rows]))
    source = work.session.source
    work.session.rework(Source(source.path, shape=source.shape.replace(task=SEVERAL, predictions="none")))
    host.settle()
    assert work.labelling.task == task_of(SEVERAL)
    work.labelling.choose_queue(Strategy.RANDOM)
    for code in ("sky", "sea", "farm"):
        work.labels.add_class(code)
    work.labels.give({row: CODES[TEXTS[row]] for row in work.labels.snapshot.draws[:30].tolist()}, Strategy.RANDOM)
    work.labels.note(work.labels.snapshot.draws[0], "SECRET")
    work.labelling.coders.sign("Ann")
    host.settle()
    return work


def everything_in(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(name.encode() + everything_in(archive.read(name)) for name in archive.namelist())


def test_a_blind_pack_is_the_same_whatever_the_first_coder_answered(ann, host, tmp_path):
    def packed(name):
        (tmp_path / name).mkdir()
        path = save(ann, host, ann.labelling.coders.blind_output(20, False), tmp_path / name / "sample.zip")
        assert not any(secret in everything_in(path.read_bytes()) for secret in (b"SECRET", b"Ann", b"posts"))
        work = loglog_gui.load_corpus(path)._work
        return list(work.dataset.corpus.documents.texts), work.store.snapshot.outputs, work.store.log.annotations

    before = packed("one")
    assert (len(set(before[0])), *before[1:]) == (20, ("farm", "sea", "sky"), {})
    ann.labels.give(dict.fromkeys(range(50), "sea"))
    assert packed("two") == before


@pytest.mark.slow
def test_two_coders_label_blind_and_come_back_under_their_names(ann, begin, host, tmp_path, capsys):  # noqa: F811
    pack = save(ann, host, ann.labelling.coders.blind_output(20, False), tmp_path / "sample.zip")
    files = []
    for name, kind in (("Bo", "llproj"), ("Cy", "csv")):
        work = begin(unpack(pack, tmp_path, Progress()))
        work.labelling.coders.sign(name)
        work.labelling.choose_queue(Strategy.USEFUL)
        while work.labelling.current:
            assert (work.labelling.current.chosen, work.labelling.suggestion) == (Strategy.RANDOM, "")
            work.labelling.give(CODES[text_on_show(work)])
            host.settle()
        assert work.labelling.ranking.value is None
        output = work.project.output if kind == "llproj" else work.labelling.labels_output
        files.append(save(work, host, output("x"), tmp_path / f"back.{kind}"))
    ann.labels.rename_class("sea", "ocean")
    project = save(ann, host, ann.project.output("x"), tmp_path / "study.llproj")
    for path in (*files, files[0]):
        import_labels(ann, path, "unused")
        host.settle()
    found = ann.labelling.agreement.value
    assert (found.coders, found.whole.given, found.whole.alpha.value) == (["Ann", "Bo", "Cy"], [20] * 3, 1)
    assert found.is_random
    assert "replace the 20 labels that Bo gave" in ann.labelling.coders.import_warnings[0]

    record = loglog_gui.agreement(loglog_gui.load_corpus(project), files, output=tmp_path / "table.csv")
    assert (record["coders"], record["alpha"], record["kappa: Cy"]) == (found.coders, 1, 1)
    assert [row["class"] for row in read_table(tmp_path / "table.csv")] == ["All codes", "sky", "ocean", "farm"]
    assert not main(["agreement", str(project), *(f"--coder={path}" for path in files), "--json"])
    assert json.loads(capsys.readouterr().out) == record


def test_an_empty_cell_of_codes_counts_as_no_code_only_once_the_user_says_so(ann, host, tmp_path):
    rows = [(text, label.replace("none", "")) for text, label in CODES.items()]
    path = write_table(tmp_path / "theirs.csv", [("text", "codes"), *rows])
    known = {TEXTS[row] for row in ann.labels.snapshot.known_rows}
    for are_none in (True, False):
        import_labels(ann, path, blanks_are_none=are_none)
        host.settle()
        assert ann.labelling.agreement.value.documents == sum(are_none or CODES[text] != "none" for text in known)
    project = loglog_gui.load_corpus(save(ann, host, ann.project.output("x"), tmp_path / "study.llproj"))
    with pytest.raises(loglog_gui.LogLogError, match="Say whether none applies"):
        loglog_gui.agreement(project, path)
    assert loglog_gui.agreement(project, {"Bo": path}, empty="none")["documents"] == len(known)


def test_whoever_had_the_whole_project_does_not_send_our_own_labels_back_as_theirs(ann, begin, host, tmp_path):  # noqa: F811
    bo = begin(save(ann, host, ann.project.output("x"), tmp_path / "study.llproj"))
    bo.labelling.coders.sign("Bo")
    bo.labels.give({int(bo.labels.snapshot.draws[0]): "sea"})
    import_labels(ann, save(bo, host, bo.project.output("x"), tmp_path / "back.llproj"))
    host.settle()
    assert (ann.labelling.agreement.value.coders, ann.labelling.agreement.value.documents) == (["Ann", "Bo"], 1)


@pytest.mark.slow
def test_a_column_for_each_code_reads_back_as_the_labels_that_people_gave(ann, host, tmp_path):
    path = save(ann, host, ann.labelling.labels_output("x", code_columns=True), tmp_path / "out.csv")
    rows, codes = read_table(path), ("farm", "sea", "sky")
    for row in rows:
        assert [row[f"has: {code}"] for code in codes] == [str(int(c in codes_in(row["final_label"]))) for c in codes]
    assert {(row["given_by"], row["coded_by"]) for row in rows} == {("user", "Ann"), ("model", "")}
    expected = [row["final_label"] if row["coded_by"] else None for row in rows]
    for columns in ("", [f"has: {code}" for code in codes]):
        corpus = loglog_gui.load_corpus(path, label_column=columns, predictions="none")
        assert corpus.labels == expected
    loglog_gui.labels(corpus, tmp_path / "again.csv", code_columns=True)
    assert sorted(read_table(tmp_path / "again.csv")[0]) == sorted(rows[0])


@pytest.mark.parametrize("size", [1, 99])
def test_odd_texts_of_a_folder_and_a_scale_of_words_go_as_they_are_without_the_folders_names(size, tmp_path):
    texts = ["NA", "12.50", "a\r\nb\u2028c\n\n", "=1+1 &amp; <b>x</b>", '{"text": "é"}', "null", "[]", "cafÃ© ok"]
    texts += ["text", '["a", "b"]']
    files = {f"{'poor' if row % 2 else 'good'}/SECRET{row}.txt": text for row, text in enumerate(texts)}
    folder = str(write_folder(tmp_path / "texts", files))
    work = loglog_gui.load_corpus(folder, task="rating", scale=["poor", "fair", "good"])._work
    path = pack_blind(work.store.snapshot, work.dataset.settings, size, True, tmp_path / "out.zip", Progress()).path
    assert b"SECRET" not in everything_in(path.read_bytes())
    theirs = loglog_gui.load_corpus(path)
    assert (len(theirs), set(theirs.labels)) == (min(size, len(texts)), {None})
    assert theirs._work.store.snapshot.outputs == ("poor", "fair", "good")


def test_the_codebook_travels_without_examples_that_are_in_the_sample(ann, host, tmp_path):
    first, second = (TEXTS[row] for row in ann.labels.snapshot.distinct_draws()[:2])
    kept = first.split()[0], "the tide is going out"
    examples = f"{first.upper()}!", " ".join(second.split()[2:8]), *kept
    ann.labels.make(lambda store: store.defining((Code("sea", "Of ships", examples),)))
    ann.labels.rename_class("sea", "ocean")
    path = save(ann, host, ann.labelling.coders.blind_output(20, False), tmp_path / "sample.zip")
    assert loglog_gui.load_corpus(path)._work.store.snapshot.codebook == (Code("ocean", "Of ships", kept),)
