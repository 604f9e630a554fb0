"""Compressed files, archives, and folders of tables."""

import io
import tarfile
import tempfile

import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus import limits
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.files.inputs import stamp
from tests.documents import COMPRESS, as_csv, as_jsonl, as_tar, as_xlsx, as_zip, load, load_file, pairs, said
from tests.support import refusal, write_folder

FILES = {"sea/1.txt": "tide", "sky/2.txt": "moon"}
PAIRS = [("sea", "tide"), ("sky", "moon")]


def rows(word, header=("text", "label")):
    table = [{"text": f"{word} {text}", "label": label} for label, text in PAIRS]
    return [list(header), *([row[name.lower()] for name in header] for row in table)]


def sides(corpus):
    return [(text.split()[0], bool(corpus.targets.is_test[row])) for row, text in enumerate(corpus.documents.texts)][
        ::2
    ]


@pytest.mark.parametrize(
    ("name", "compression"), [("c.tar", ""), ("c.TGZ", "gz"), ("c.tar.bz2", "bz2"), ("c.tar.xz", "xz")]
)
def test_a_tar_is_read_as_its_folder(tmp_path, name, compression):
    files = {f"./corpus/{path}": text for path, text in reversed(FILES.items())} | {"corpus/sea/._1.txt": "junk"}
    assert pairs(load_file(tmp_path, name, as_tar(files, compression))) == PAIRS


@pytest.mark.parametrize("suffix", COMPRESS)
def test_a_compressed_file_is_read_as_what_is_inside(tmp_path, suffix):
    compress = COMPRESS[suffix]
    assert len(load_file(tmp_path, f"t.jsonl.{suffix}", compress(as_jsonl(rows("a"))))) == 2
    files = {f"{path[:-3]}html.{suffix}": compress(f"<p>{text}</p>".encode()) for path, text in FILES.items()}
    assert pairs(load(write_folder(tmp_path / "in", files))) == PAIRS


def test_a_tar_writes_no_file_and_follows_no_link(tmp_path, monkeypatch):
    (scratch := tmp_path / "deep" / "scratch").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    write_folder(
        tmp_path, {"other.txt": "elsewhere", "c.tar": as_tar({"../up.txt": "one", str(tmp_path / "far.txt"): "two"})}
    )
    with tarfile.open(tmp_path / "c.tar", "a") as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "other.txt")
        archive.addfile(link, io.BytesIO())
    before = set(tmp_path.rglob("*"))
    corpus = load(tmp_path / "c.tar")
    assert sorted(corpus.documents.texts) == ["one", "two"]
    assert "link.txt: It is a link" in said(corpus)
    assert set(tmp_path.rglob("*")) - set(scratch.glob("tmp*")) == before  # on Windows the corpus's store has a name


@pytest.mark.parametrize("end", [1024, 1100])
def test_a_tar_that_is_cut_short_is_not_taken_for_a_smaller_one(tmp_path, end):
    with pytest.raises(LogLogError, match="damaged"):
        load_file(tmp_path, "c.tar", as_tar(FILES)[:end])


def test_the_limits_hold_for_what_is_unpacked(tmp_path, monkeypatch):
    for name, limit in (("DOCUMENT_BYTES", 1), ("TABLE_BYTES", 2), ("UNPACKED_ZIP_BYTES", 4)):
        monkeypatch.setattr(limits, name, limit << 20)
    big = b"x" * (3 << 20)
    corpus = load_file(tmp_path, "c.tgz", as_tar(FILES | {"a.txt": big, "b.txt.gz": COMPRESS["gz"](big)}, "gz"))
    assert pairs(corpus) == PAIRS
    assert said(corpus).count("limit of 1 MB for a document") == 2
    with pytest.raises(LogLogError, match="limit of 2 MB for a table"):
        load_file(tmp_path, "t.csv.gz", COMPRESS["gz"](big))
    with pytest.raises(LogLogError, match="limit of 4 MB for a tar"):
        load_file(tmp_path, "c.tgz", as_tar({"a": big, "b": big}, "gz"))


def test_names_in_a_zip_obey_the_encoding_and_are_doubted_without_it(tmp_path):
    content = as_zip({"AAAA/1.txt": "one", "BBBB/2.txt": "two"})
    content = content.replace(b"AAAA", "море".encode("cp866")).replace(b"BBBB", "небо".encode("cp866"))
    assert load_file(tmp_path, "c.zip", content, encoding="cp866").targets.classes == ("море", "небо")
    [doubt] = [remark for remark in load(tmp_path / "c.zip").report.remarks if remark.notable]
    assert "set the encoding" in doubt.remedy


@pytest.mark.parametrize(
    "files",
    [
        {"data/t.xlsx": as_xlsx(rows("a")), "data/README.md": "About"},
        {"Collection": "".join(f"{label}\ta {text}\n" for label, text in PAIRS), "readme": "About"},
    ],
)
def test_a_table_inside_a_zip(tmp_path, files):
    assert pairs(load_file(tmp_path, "c.zip", as_zip(files))) == [(label, f"a {text}") for label, text in PAIRS]


@pytest.mark.parametrize("names", [("news_train", "valid", "test-00000-of-00001"), ("train/a", "dev/a", "test/a")])
def test_tables_for_training_validation_and_testing(tmp_path, names):
    files = {f"{name}.csv": as_csv(rows(word)) for name, word in zip(names, "ab", strict=False)}
    write_folder(tmp_path, files | {"dataset_info.json": "{}", "README.md": "About"})
    assert sides(load(tmp_path)) == [("a", False), ("b", True)]
    write_folder(tmp_path, {f"{names[2]}.csv": as_csv(rows("c", ("Label", "Text"))), "submission.csv": "id\n1"})
    corpus = load(tmp_path)
    assert sides(corpus) == [("a", False), ("b", False), ("c", True)]
    assert [label for label, _ in pairs(corpus)] == ["sea", "sky"] * 3
    assert len(set(corpus.documents.ids)) == 6
    assert "submission.csv" in [remark.path for remark in corpus.report.skipped]


def test_folders_for_validation(tmp_path):
    for part in ("Train", "val"):
        write_folder(tmp_path / part, {path: f"{part} {text}" for path, text in FILES.items()})
    assert sides(load(tmp_path)) == [("Train", False), ("val", True)]
    assert "“val” serve as the test documents" in said(load(tmp_path))


def test_several_tables_are_one_corpus_and_one_that_does_not_fit_is_reported(tmp_path):
    files = {"2019.csv": as_csv(rows("a")), "2020.csv": as_csv(rows("b")), "prices.csv": "day,price\n1,2\n2,3"}
    corpus = load(write_folder(tmp_path, files), {"class_from": "file"})
    assert [label for label, _ in pairs(corpus)] == ["2019.csv"] * 2 + ["2020.csv"] * 2
    assert [remark.path for remark in corpus.report.skipped] == ["prices.csv"]


def test_the_tables_of_a_folder_are_watched_and_never_saved_over(tmp_path):
    folder = write_folder(tmp_path, {"train.csv": as_csv(rows("a")), "test.csv": as_csv(rows("b"))})
    before = stamp(Source(str(folder)), Progress())
    write_folder(folder, {"results.csv": "x"})
    assert stamp(Source(str(folder)), Progress()) == before
    write_folder(folder, {"test.csv": as_csv(rows("other"))})
    assert stamp(Source(str(folder)), Progress()) != before
    refusal("inspect", folder, "--report", folder / "train.csv")
    assert (folder / "train.csv").read_bytes() == as_csv(rows("a"))
