"""Input past a limit is refused before it is laid out in memory."""

import gc
import io
import json
import struct
import subprocess
import sys
import tempfile
from functools import partial

import openpyxl
import pytest
from openpyxl.styles import Font

from loglog_gui.engine.base import zips
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus import limits
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.runtime import memory
from loglog_gui.engine.tasks.task import Task
from loglog_gui.engine.workflow.load import load_preferring
from tests.documents import as_csv, as_zip, load, open_document, pairs, said
from tests.support import refusal, write_folder

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from loglog_gui.cli.main import main
print([main(["compare", name]) for name in sys.argv[1:]])
"""


def xlsx_reaching(row, column, value="x"):
    book = openpyxl.Workbook()
    for cells in (["text", "label"], ["one two", "a"]):
        book.active.append(cells)
    book.active.cell(row, column, value).font = Font(bold=True)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods_reaching(row, column, value="x"):
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    last = f'<table:table-cell table:number-columns-repeated="{column - 1}"/>{cell(value) if value else ""}'
    rows = [(1, cell("text") + cell("label")), (1, cell("one two") + cell("a")), (row - 3, "<table:table-cell/>")]
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{number}">{cells}</table:table-row>'
        for number, cells in [*rows, (1, last)]
    )
    return open_document("spreadsheet", f'<table:table table:name="Data">{body}</table:table>')


def xlsb_reaching(row, column, value="x"):
    def record(kind, content=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(content)]) + content

    def string(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def cells(at, *texts, first=0):
        places = [(struct.pack("<II", first + n, 0), text) for n, text in enumerate(texts)]
        found = [record(6, place + string(text)) if text else record(1, place) for place, text in places]
        return record(0, struct.pack("<I", at) + bytes(13)) + b"".join(found)

    data = cells(0, "text", "label") + cells(1, "one two", "a") + cells(row - 1, value, first=column - 1)
    size = record(148, struct.pack("<4I", 0, row - 1, 0, column - 1))
    sheets = record(156, bytes(8) + string("rId1") + string("Data")) + record(144)
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    return as_zip(
        {
            "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": record(131) + sheets + record(157) + record(132),
            "xl/_rels/workbook.bin.rels": link.format(f"{kinds}/worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": record(129) + size + record(145) + data + record(146) + record(130),
        }
    )


SHEETS = {"xlsx": xlsx_reaching, "ods": ods_reaching, "xlsb": xlsb_reaching}


def wide(columns):
    return as_csv([["text", "label", *(f"q{n}" for n in range(columns - 2))], ["one two", "a"]])


def labelled(classes):
    return as_csv([["text", "label"], *([f"word{n}", f"c{n}"] for n in range(classes))])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_what_would_blow_up_is_refused_under_a_memory_cap(tmp_path):
    far = "row 99,999 and column ALL, which is past the limit of 20,000,000 cells"
    cases = {f"far.{suffix}": (make(99_999, 1000), far) for suffix, make in SHEETS.items()} | {
        "labels.csv": (labelled(20_000), "“label” would make 20,000 classes, past the limit of 2,000"),
        "wide.csv": (wide(6000), "6,000 columns, past the limit of 5,000"),
        "ragged.csv": (wide(4000) + b"three,b\n" * 100_000, "past the limit of 100,000,000 cells"),
        "keys.jsonl": ("\n".join(json.dumps({"text": "a", f"k{n}": 1}) for n in range(10_000)), "10,001 columns"),
    }
    write_folder(tmp_path, {name: content for name, (content, _) in cases.items()})
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in cases)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.stdout.strip() == str([2] * len(cases)), done.stderr
    for line, (_, cause) in zip(done.stderr.splitlines(), cases.values(), strict=True):
        assert cause in line


@pytest.mark.parametrize("suffix", SHEETS)
def test_a_sheet_is_measured_to_its_last_filled_cell(tmp_path, monkeypatch, suffix):
    def read(*reach):
        return load(write_folder(tmp_path, {f"t.{suffix}": SHEETS[suffix](*reach)}) / f"t.{suffix}")

    monkeypatch.setattr(zips, "CHUNK_BYTES", 501)
    assert pairs(read(1_000_000, 16_000, None)) == [("a", "one two")]
    monkeypatch.setattr(limits, "SHEET_CELLS", 30 * 27)
    assert pairs(read(30, 27))[0] == ("a", "one two")
    with pytest.raises(LogLogError, match="row 31 and column AA,"):
        read(31, 27)


@pytest.mark.parametrize("name", ["t.xlsx", "t.csv"])
def test_a_table_within_the_limits_must_still_fit_in_memory(tmp_path, monkeypatch, name):
    monkeypatch.setattr(memory, "available", lambda: 200 << 20)
    content = xlsx_reaching(10_000, 1000) if name == "t.xlsx" else wide(1000) + b"three,b\n" * 10_000
    with pytest.raises(LogLogError, match="GB of memory"):
        load(write_folder(tmp_path, {name: content}) / name)


def test_the_sheets_of_an_old_workbook_must_fit_in_memory_together(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 2 << 30)
    whole_grid = struct.pack("<HHIIHHH", 0x200, 14, 0, 65536, 0, 256, 0)
    write_folder(tmp_path, {"t.xls": b"\xd0\xcf\x11\xe0" + 5 * whole_grid})
    assert "83,886,080 cells" in refusal("inspect", tmp_path / "t.xls")


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
@pytest.mark.parametrize("words", [3, 100_000])
def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch, words):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(tempfile, "TemporaryFile", partial(open, "/dev/full", "w+b"))
    message = refusal("inspect", write_folder(tmp_path / "docs", {"a.txt": "word " * words}))
    assert f"“{tmp_path}” cannot take the text: no space left on device. Free some space" in message
    gc.collect()  # closing the file must not fail in its turn


def test_no_usable_temporary_folder_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(tempfile, "_candidate_tempdir_list", list)
    assert "all are full or read-only" in refusal("inspect", write_folder(tmp_path, {"a.txt": "word"}))


def test_the_limits_themselves_are_allowed_and_empty_columns_do_not_count(tmp_path):
    padded = b"text,label" + b"," * 16_000 + b"\none two,a" + b"," * 16_000
    write_folder(tmp_path, {"wide.csv": wide(5000), "labels.csv": labelled(2001), "padded.csv": padded})
    assert len(load(tmp_path / "wide.csv").documents.fields) == 4999
    assert pairs(load(tmp_path / "padded.csv")) == [("a", "one two")]
    assert len(load(tmp_path / "labels.csv", {"exclude": ("c0",)}).targets.classes) == 2000
    assert len(load(tmp_path / "labels.csv", label_column="none")) == 2001
    assert len(load_preferring(Source(str(tmp_path / "labels.csv")), ("text",), Progress())) == 2001  # to be classified


def test_a_folder_for_each_document_opens_without_labels(tmp_path, monkeypatch):
    monkeypatch.setattr(Task, "limit", 3)
    write_folder(tmp_path, {f"{n}/{'ab'[n % 2]}_{n}.txt": f"word {n}" for n in range(4)})
    corpus = load(tmp_path)
    assert (len(corpus), corpus.targets.classes) == (4, ())
    assert "4 classes, past the limit of 3" in said(corpus)
    assert load(tmp_path, {"class_from": "name:1"}).targets.classes == ("a", "b")
