import os
import shutil
from pathlib import Path

import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings, Source
from loglog_gui.engine.workflow.load import load_corpus
from tests.documents import pairs
from tests.support import write_folder


def load(folder, files=None):
    return load_corpus(Source(str(write_folder(folder, files or {}))), Progress())


def labels(corpus):
    return {id: corpus.targets.label(row) for row, id in enumerate(corpus.documents.ids)}


def test_the_first_level_is_the_class_whatever_the_extension(tmp_path):
    corpus = load(tmp_path, {"a/1": "x", "a/deep/2.TXT": "y", "b/3.1994": "z", "loose.txt": "w"})
    assert labels(corpus) == {"a/1": "a", "a/deep/2.TXT": "a", "b/3.1994": "b", "loose.txt": ""}


@pytest.mark.parametrize(("train", "test"), [("train", "test"), ("Training", "TEST"), ("news-train", "news-test")])
def test_train_and_test_folders_are_a_fixed_split(tmp_path, train, test):
    corpus = load(tmp_path, {f"{train}/a/1": "x", f"{train}/b/2": "y", f"{test}/b/3": "z", "README": "about"})
    assert corpus.targets.classes == ("a", "b")
    assert [corpus.documents.ids[row] for row in corpus.targets.test_rows] == [f"{test}/b/3"]
    assert corpus.targets.label(corpus.targets.test_rows[0]) == "b"


def test_a_third_folder_makes_train_and_test_plain_classes(tmp_path):
    assert load(tmp_path, {"train/1": "x", "test/2": "y", "bus/3": "z"}).targets.classes == ("bus", "test", "train")


def test_litter_is_neither_document_nor_class(tmp_path):
    litter = [".DS_Store", "a/Thumbs.db", "__MACOSX/a/._1", "a/~$draft.docx", ".git/config", "a/.hidden/x"]
    corpus = load(tmp_path, {"a/1": "x", "README.md": "about"} | dict.fromkeys(litter, "junk"))
    assert labels(corpus) == {"a/1": "a"}
    assert [remark.path for remark in corpus.report.skipped] == ["README.md"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes in folders, and restricts links")
def test_each_skipped_file_has_its_reason_and_empty_ones_are_kept(tmp_path):
    write_folder(tmp_path, {"a/good": "text", "a/empty": "", "a/photo": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99)})
    (tmp_path / "a/broken").symlink_to(tmp_path / "nowhere")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "a/pipe")
    corpus = load(tmp_path)
    reasons = {remark.path: remark.reason for remark in corpus.report.remarks}
    assert list(corpus.documents.ids) == ["a/empty", "a/good"]
    expected = {"empty": "empty", "photo": "binary", "broken": "link", "loop": "link back", "pipe": "special"}
    assert all(word in reasons[f"a/{name}"] for name, word in expected.items())


def test_a_file_that_may_not_be_read_is_reported(tmp_path, monkeypatch):
    write_folder(tmp_path, {"open.txt": "x", "secret.txt": "y"})
    real = os.open

    def guarded(path, *arguments, **options):  # permissions do not bind root
        if str(path).endswith("secret.txt"):
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **options)

    monkeypatch.setattr(os, "open", guarded)
    [remark] = load(tmp_path).report.skipped
    assert remark.path == "secret.txt"
    assert "permission denied" in remark.reason


def test_nothing_to_read_is_refused(tmp_path):
    with pytest.raises(LogLogError, match="holds no documents"):
        load(tmp_path)
    with pytest.raises(LogLogError, match=r"no such file|cannot find|not found"):
        load_corpus(Source(str(tmp_path / "missing")), Progress())


def test_text_survives_its_files_and_the_fingerprint_follows_content(tmp_path):
    first, same = load(tmp_path / "1", {"a/x": "one\r\ntwo"}), load(tmp_path / "2", {"a/x": "one\ntwo"})
    assert first.fingerprint == same.fingerprint != load(tmp_path / "3", {"b/x": "one\ntwo"}).fingerprint
    shutil.rmtree(tmp_path / "1")
    assert first.documents.text(0) == "one\ntwo"


def test_the_sample_is_as_described(sample):
    corpus = sample.corpus
    assert corpus.targets.class_sizes().tolist() == [300] * 5
    assert all(100 <= len(text.split()) <= 900 and "[" not in text for text in corpus.documents.texts)
    assert all(Path(id).name[:4].isdigit() for id in corpus.documents.ids)
    assert corpus.targets.group_name == "speech"
    assert not [remark for remark in corpus.report.remarks if remark.notable or remark.skipped]


@pytest.mark.parametrize(
    "labels",
    [
        {"Known/Ann/1": "Ann", "Known/Bo/2": "Bo", "Known/3": "", "unknown/joint/4": ""},
        {"Not labelled/1": "", "sea/2": "sea", "sky/3": "sky"},
        {"sea/1": "sea", "sky/2": "sky", "unknown/3": "unknown"},
    ],
)
def test_a_folder_that_says_it_has_no_labels_is_no_class(tmp_path, labels):
    write_folder(tmp_path, {path: f"text of {path}" for path in labels})
    assert {text[8:]: label for label, text in pairs(load(tmp_path))} == labels
    as_released = load_corpus(Source(str(tmp_path), reading=ImportSettings(reader="1")), Progress())
    assert set(as_released.targets.classes) == {path.split("/")[0] for path in labels}
