"""A sound file is not called damaged when a library fails on it."""

import re
import struct
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import python_calamine

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.files.model_files import open_model
from tests.documents import DOCUMENTS, RECORDS, TABLES, as_zip, load, load_file, unzipped
from tests.support import refusal, write_folder

ROWS = [["label", "text"], ["a", "one"], ["b", "two"]]


def failing(kind):
    def fail(*arguments, **options):
        raise kind("planted")

    return fail


def blames(message, library):
    return "damaged" not in message and f"{library} {version(library)}" in message and "may be a fault in" in message


@pytest.mark.parametrize("kind", [AttributeError, ValueError, KeyError])
@pytest.mark.parametrize(
    ("suffix", "name", "library"),
    [
        ("srt", "pysubs2.SSAFile.from_file", "pysubs2"),
        ("md", "markdown_it.MarkdownIt.parse", "markdown-it-py"),
    ],
)
def test_a_document_that_a_library_fails_on_is_skipped_with_the_library_named(
    tmp_path, monkeypatch, suffix, name, library, kind
):
    monkeypatch.setattr(name, failing(kind))
    corpus = load(write_folder(tmp_path, {f"a.{suffix}": DOCUMENTS[suffix](str(tmp_path)), "b.txt": "sound"}))
    [remark] = corpus.report.skipped
    assert (remark.path, bool(remark.remedy)) == (f"a.{suffix}", True)
    assert blames(remark.reason, library)


@pytest.mark.parametrize("kind", [python_calamine.CalamineError, python_calamine.XmlError, TypeError])
@pytest.mark.parametrize("step", ["to_python", "merged_cell_ranges"])
def test_a_failure_after_a_sheet_has_parsed_is_never_damage_and_is_logged(tmp_path, monkeypatch, step, kind):
    monkeypatch.setenv("LOGLOG_LOG_FOLDER", str(tmp_path / "log"))
    monkeypatch.setattr(python_calamine.CalamineSheet, step, property(failing(kind)))
    message = refusal("inspect", write_folder(tmp_path, {"t.xlsx": TABLES["xlsx"](ROWS)}) / "t.xlsx")
    assert "t.xlsx" in message
    assert blames(message, "python-calamine")
    assert re.search(r"Traceback.*planted", (tmp_path / "log" / "loglog.log").read_text(), re.DOTALL)


def test_a_zip_that_python_cannot_unpack_is_not_called_damaged(tmp_path):
    data = bytearray(as_zip({"a.txt": "one", "b.txt": "two"}))
    struct.pack_into("<H", data, data.index(b"PK\x01\x02") + 10, 9)  # Deflate64, as Windows uses for large files
    [remark] = load_file(tmp_path, "c.zip", bytes(data)).report.skipped
    assert "the library zipfile of Python 3." in remark.reason


def test_a_failure_of_numpy_on_a_sound_model_is_a_fault(monkeypatch):
    monkeypatch.setattr(np.lib.format, "read_magic", failing(AttributeError))
    with pytest.raises(AttributeError, match="planted"):
        open_model(Path(__file__).parents[2] / "fixtures" / "several-v2.loglog")


def with_part(data, name, change):
    parts = unzipped(data)
    return as_zip(parts | {name: change(parts[name])}, compression=0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.xlsx", lambda: with_part(TABLES["xlsx"](ROWS), "xl/worksheets/sheet1.xml", lambda xml: xml[:-200] + b"<")),
        ("t.ods", lambda: with_part(TABLES["ods"](ROWS), "content.xml", bytes).replace(b">one<", b">ONE<")),
        ("t.ods", lambda: TABLES["ods"](ROWS)[:-30]),
        ("t.xls", lambda: bytes(range(256))),
        ("t.conllu", lambda: RECORDS["conllu"](["one two"]).replace(b"2\t", b"x\t")),
    ],
    ids=["ill-formed XML", "wrong CRC", "cut short", "another kind", "a declared complaint"],
)
def test_true_damage_is_not_put_down_to_a_library(tmp_path, caplog, name, content):
    with pytest.raises(LogLogError, match=r"damaged|CoNLL"):
        load_file(tmp_path, name, content())
    assert not caplog.records
