"""Small files that would take hours or gigabytes. Those that are read are sized so that quadratic code times out."""

import io
import struct
import sys
import tarfile
import tracemalloc
import unicodedata
import zipfile
import zlib
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loglog_gui.engine.base.errors import LogLogError, Unreadable
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.base.unicode import normalise
from loglog_gui.engine.base.values import key_of
from loglog_gui.engine.base.zips import read_member
from loglog_gui.engine.corpus import limits
from loglog_gui.engine.corpus.builder import normalise_text
from loglog_gui.engine.corpus.formats import pdf
from loglog_gui.engine.corpus.tables import delimited
from loglog_gui.engine.files.model_files import open_model
from loglog_gui.engine.files.packs import unpack
from loglog_gui.engine.text.normalising import search_keys
from loglog_gui.engine.text.settings import TextSettings
from tests.documents import (
    as_docx,
    as_epub,
    as_pdf,
    as_xlsx,
    as_zip,
    at,
    load,
    load_file,
    pairs,
    read,
    said,
    unzipped,
    words,
)
from tests.support import write_folder

pytestmark = pytest.mark.timeout(20)

FIXTURES = Path(__file__).parents[2] / "fixtures"
METHODS = [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
LONG = {
    "indented.xml": ("<r><p>one</p>" + (" " * 200 + "<e/>\n") * 2000 + "<p>two</p></r>", "one two"),
    "deep.html": ("<b>" * 30_000 + "<i></i> " * 30_000 + "one two", "one two"),
    "hidden.html": ("one two" + "<p hidden> " * 30_000, "one two"),
    "meta.html": ("<!--" + "<metacharset=" * 3000 + "x" * 900_000 + "-->one two", "one two"),
    "styled.srt": (CUE + "one" + "{\\i1} " * 20_000 + "two", "one two"),
    "braces.srt": (CUE + "{" * 500_000, "{" * 500_000),
    "spaced.srt": (CUE + "one" + "\n" * 200_000 + "two", "one two"),
}


@contextmanager
def within(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", LONG)
def test_long_runs_are_read(name):
    content, expected = LONG[name]
    assert words(name, content.encode()) == expected


@pytest.mark.parametrize("unfinished", ["<a ", "<a b='>' ", "<!--x> "])
def test_html_of_tags_that_never_end(unfinished):
    def outcome(number):
        try:
            return words("a.html", f"<p>one two</p>{unfinished * number}".encode())
        except Unreadable as error:
            return error.reason

    assert outcome(20).startswith("one two")
    refused = "It is past the limit of 20 tags or comments that never end."
    assert outcome(10_000) in (refused, "one two")  # by the release of Python


@pytest.mark.parametrize(
    "normalised", [normalise_text, key_of, lambda text: search_keys([text], TextSettings(strip_accents=True))[0]]
)
def test_a_long_run_of_combining_marks_is_put_in_order(normalised):
    above, below = "\u20d0" * 100_000, "\u20e8" * 100_000
    assert normalised("x" + above + below) == "x" + below + above


@given(st.text("\u0301\u0323\u0338\u0344\u034f\u0bbe\u0bc6\u0f71\u0f73", min_size=32), st.sampled_from(["NFC", "NFD"]))
def test_sorting_marks_beforehand_changes_no_result(marks, form):
    assert normalise(form, f"é{marks}o") == unicodedata.normalize(form, f"é{marks}o")


def test_a_paragraphs_style_hides_all_its_runs():
    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    hidden = '<w:p><w:pPr><w:pStyle w:val="h"/></w:pPr><w:r><w:t>x</w:t></w:r></w:p>'
    shown = f"<w:p>{'<w:r/>' * 80_000}<w:r><w:t>one two</w:t></w:r></w:p>"
    parts = unzipped(as_docx("")) | {
        "word/styles.xml": f'<w:styles {names}><w:style w:styleId="h"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>',
        "word/document.xml": f"<w:document {names}><w:body>{hidden}{shown}</w:body></w:document>",
    }
    assert words("a.docx", as_zip(parts)) == "one two"


def test_records_share_one_reading_of_their_entities(tmp_path):
    entities = "".join(f'<!ENTITY e{n} "word{n}">' for n in range(30_000))
    records = "".join(f"<item><text>one &e{n};</text></item>" for n in range(2000))
    corpus = load_file(tmp_path, "a.xml", f"<!DOCTYPE r [{entities}]><r>{records}</r>", one_per="element")
    assert pairs(corpus)[-1][1] == "one word1999"


def test_a_line_of_times_is_no_envelope(tmp_path):
    line = "From a" + " 1:11" * 100_000
    corpus = load_file(tmp_path, "a.mbox", f"From a 1:11\nSubject: one\n\n{line}\ntwo\n")
    assert [text for _, text in pairs(corpus)] == [f"one\n\n{line}\ntwo"]


def test_a_cell_that_is_nearly_oranges_flags_is_text(tmp_path):
    cell = "a=bc" * 40 + " !"
    corpus = load_file(tmp_path, "a.csv", f"text,label\nstring,d\n{cell},class\n" + "one two,a\n" * 9)
    assert ("class", cell) in pairs(corpus)


def test_lines_that_each_open_a_quotation_are_rows():
    lines = ['a","b\n'] * 30_000
    assert list(delimited._records(lines, ","))[:-1] == [(['a"', '"b'], True)] * 29_999


@pytest.mark.parametrize(
    ("header", "unit", "start"),
    [("subject", "=?utf-8?q?caf=C3=A9_?=\n ", "café café"), ("from", "ann@example.org, ", "ann@example.org, ann")],
)
def test_only_the_start_of_a_long_header_is_read(header, unit, start):
    message = read("a.eml", f"{header}: {unit * 3000}x\n\none two".encode())
    kept = message.fields.get(header, message.text)
    assert kept.startswith(start)
    assert len(kept) <= limits.HEADER_CHARACTERS
    assert message.text.endswith("one two")
    assert f"first 10,000 characters of “{header}”" in message.warnings[0].reason


def inflating_pdf(megabytes):
    """Packed twice, so that no look at the stream's first filter would tell. The library does without an index."""
    stream = zlib.compress(zlib.compress(at(72, 700, "one two").encode() + b" " * (megabytes << 20), 1))
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Length %d/Filter[/FlateDecode/FlateDecode]>>stream\n%s\nendstream\nendobj\n"
        b"trailer<</Root 1 0 R>>" % (len(stream), stream)
    )


def test_a_pdf_that_takes_too_much_memory_is_skipped_and_the_next_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PDF_BYTES", 100 << 20, raising=False)
    corpus = load(write_folder(tmp_path, {"a.pdf": inflating_pdf(100), "b.pdf": inflating_pdf(1)}))
    assert [text for _, text in pairs(corpus)] == ["one two"]
    assert "past the limit of 100 MB of memory" in said(corpus)


def test_a_pdf_that_ends_the_library_is_skipped(monkeypatch):
    monkeypatch.setattr(pdf, "read_pages", sys.exit)
    with pytest.raises(Unreadable, match="damaged, or reading it needs more memory"):
        read("a.pdf", as_pdf("never read"))


def test_a_pdfs_run_of_digits_is_no_word():
    assert not pdf._is_gibberish("1" * 100_000, [])


def understating(parts, name, method=zipfile.ZIP_DEFLATED):
    """The member has the size and checksum of its usual content, but spaces follow that."""
    data = bytearray(as_zip(parts | {name: parts[name] + b" " * (12 << 20)}, method))
    entry = data.rindex(name.encode()) - 46
    struct.pack_into("<I", data, entry + 16, zlib.crc32(parts[name]))
    struct.pack_into("<I", data, entry + 24, len(parts[name]))
    return bytes(data)


@pytest.mark.parametrize("method", METHODS)
def test_a_zips_member_is_unpacked_no_further_than_it_states(tmp_path, method):
    write_folder(tmp_path, {"t.zip": understating({"a.txt": b"one two", "b.txt": b"three"}, "b.txt", method)})
    load(tmp_path / "t.zip")  # for what it imports
    with within(11):  # LZMA's dictionary takes 8
        corpus = load(tmp_path / "t.zip")
    assert [text for _, text in pairs(corpus)] == ["one two"]
    assert "damaged inside the zip" in said(corpus)


def test_a_member_with_a_wrong_checksum_is_damaged():
    data = as_zip({"a.txt": "one two"}, zipfile.ZIP_STORED).replace(b"one", b"won")
    with zipfile.ZipFile(io.BytesIO(data)) as archive, pytest.raises(LogLogError):
        read_member(archive, "a.txt", LogLogError())


def test_every_other_kind_of_zip_is_held_to_its_stated_sizes(tmp_path):
    model = unzipped(min(FIXTURES.glob("*.loglog")).read_bytes())
    pack = {"loglog-pack.json": b'{"format": "loglog-pack", "version": 1, "project": "p.llproj"}', "p.llproj": b"x"}
    files = {
        "a.xlsx": understating(unzipped(as_xlsx([["text"], ["one two"]])), "xl/styles.xml"),
        "a.loglog": understating(model, "model.json"),
        "a.zip": understating(pack, "p.llproj"),
    }
    write_folder(tmp_path, files)
    for name, opening in zip(files, [load, open_model, lambda path: unpack(path, tmp_path, Progress())], strict=True):
        with pytest.raises(LogLogError, match="damaged"):
            opening(tmp_path / name)
    with pytest.raises(Unreadable, match="damaged"):
        read("a.docx", understating(unzipped(as_docx("one two")), "word/document.xml"))


def test_a_chapter_counts_each_time_that_it_is_listed(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_DOCUMENT_BYTES", 50_000)
    parts = unzipped(as_epub("one two"))
    listing = next(name for name in parts if name.endswith(".opf"))
    items = "".join(f'<item id="c{n}" href="/long.html"/>' for n in range(10))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(10))
    book = f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
    with pytest.raises(Unreadable, match="for a document when unpacked"):
        read("a.epub", as_zip(parts | {listing: book, "long.html": "word " * 2000}))


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_tars_endless_name_is_not_read(tmp_path, form):
    with tarfile.open(tmp_path / "t.tgz", "w:gz", format=form) as archive:
        archive.addfile(tarfile.TarInfo("a" * (2 << 20)))
    with pytest.raises(LogLogError, match="damaged"):
        load(tmp_path / "t.tgz")
