import os
import unicodedata
from collections import Counter
from email.message import EmailMessage

import pytest

from loglog_gui.engine.base.errors import LogLogError, Unreadable
from loglog_gui.engine.corpus import limits
from loglog_gui.engine.corpus.formats import documents
from loglog_gui.engine.corpus.formats.plain import Extracted
from loglog_gui.engine.runtime import cache
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.text.tokens import split_tokens
from tests.documents import (
    DOCUMENTS,
    LABELLED,
    TABLES,
    as_docx,
    as_pdf,
    as_zip,
    load,
    open_document,
    read,
    said,
    unzipped,
    words,
)
from tests.support import open_dataset, refusal, result, term_counts, write_folder

COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)


def files_of(suffix, write):
    return {f"{label}/{number}.{suffix}": write(text) for number, (label, text, _) in enumerate(LABELLED)}


def assert_is_the_labelled_corpus(path):
    dataset = open_dataset(path)
    assert term_counts(dataset) == [Counter(counted.split()) for *_, counted in LABELLED]
    assert list(map(dataset.corpus.targets.label, range(6))) == [label for label, *_ in LABELLED]


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("utf16-bom.txt", "Hamburgers are delicious"),
        ("cp1252.txt", "al…"),
        ("utf8-bom.txt", "プロジェクトの概要"),
        ("prose.docx", "why I wrote this package"),
        ("prose.rtf", "why I wrote this package"),
        ("tables.docx", "Row 2, Column 3"),
        ("text.pdf", "They make me so happy I could smile"),
        ("multilingual.odt", "razón"),
        ("cp1252.html", "Das war köstlich"),
        ("base64.eml", "Roses are red"),
    ],
)
def test_real_documents(data, name, phrase):
    [text] = load(data / "formats" / name).documents.texts
    assert phrase in " ".join(text.split())
    assert "</" not in text
    assert "\ufeff" not in text
    word = split_tokens(phrase, TextSettings())[-1]
    assert result("inspect", data / "formats" / name, "--words", word)["words"][word]["documents"] == 1


def test_real_documents_that_need_help(data):
    assert "no text layer" in refusal("inspect", data / "formats/scanned.pdf")
    path = data / "formats/utf16le-nobom.txt"
    assert "set the encoding" in refusal("inspect", path)
    assert "I love fuzzy blankets" in load(path, encoding="utf-16-le").documents.text(0)
    assert result("inspect", path, "--encoding", "utf-16-le", "--words", "fuzzy")["words"]["fuzzy"]["count"] == 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("encoding", "form"),
    [("utf-8", "NFC"), ("utf-8", "NFD"), ("utf-8-sig", "NFC"), ("utf-16", "NFC"), ("utf-16", "NFD"), ("cp1252", "NFC")],
)
def test_text_counts_the_same_however_it_is_saved(tmp_path, encoding, form, line_end):
    files = files_of("txt", lambda text: unicodedata.normalize(form, text).replace("\n", line_end).encode(encoding))
    assert_is_the_labelled_corpus(write_folder(tmp_path, files))


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_every_format_counts_the_same(tmp_path, suffix):
    assert_is_the_labelled_corpus(write_folder(tmp_path, files_of(suffix.upper(), DOCUMENTS[suffix])))


def test_the_typesetting_of_a_text_changes_its_counts_in_no_format(tmp_path):
    text = "The ﬁnal Ver\xadwal\xadtung\nof ＡＩ in ２０２４ was ef\u200cfec\u2060tive"
    files = {f"documents/a.{suffix}": write(text) for suffix, write in DOCUMENTS.items()}
    files |= {f"t.{suffix}": write([["text"], [text]]) for suffix, write in TABLES.items()}
    write_folder(tmp_path, files)
    found = [each for source in tmp_path.iterdir() for each in term_counts(open_dataset(source))]
    assert found == [Counter(["the", "final", "verwaltung", "of", "ai", "in", "2024", "was", "effective"])] * len(files)


@pytest.mark.parametrize("wrapper", ["", "corpus/"])
def test_a_zip_counts_the_same(tmp_path, wrapper):
    files = {wrapper + name: content for name, content in files_of("odt", DOCUMENTS["odt"]).items()}
    litter = {"__MACOSX/food/._0.odt": "x", f"{wrapper}.DS_Store": "x", f"{wrapper}README.txt": "About"}
    assert_is_the_labelled_corpus(write_folder(tmp_path, {"c.ZIP": as_zip(files | litter)}) / "c.ZIP")


def test_the_encoding_can_be_given_and_a_wrong_one_is_reported():
    assert read("a", "привет".encode("koi8-r"), "koi8-r") == Extracted("привет", "koi8-r")
    assert read("a", "привет".encode("utf-16-le"), "UTF-16-LE").warnings == []
    assert "not valid ascii" in read("a", "café", "ascii").warnings[0].reason
    assert "guessed" in read("a", LABELLED[0][1].encode("cp1252")).warnings[0].reason


def test_the_encoding_setting_is_obeyed_where_a_few_bytes_do_not_fit():
    found = read("a", "привет мир".encode() + b" \xff end", "utf-8")
    assert found.text == "привет мир \ufffd end"
    assert "1 of its characters was lost" in found.warnings[0].reason


def test_characters_that_no_encoding_could_read_are_reported():
    found = read("a", "Müller läuft über die Straße, schön!".encode("cp850"))
    assert "\ufffd" in found.text
    assert "characters were lost" in found.warnings[0].reason
    assert read("a", b"\xef\xbb\xbf").warnings == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_outranks_a_declaration_and_is_no_part_of_the_text(encoding):
    page = '\ufeff<meta charset="latin1">café'.encode(encoding)
    for setting in ("", encoding.upper(), encoding.removesuffix("-le").removesuffix("-be")):
        found = read("a.html", page, setting)
        assert (found.text, found.warnings) == ("café", [])


def test_a_setting_that_goes_against_a_byte_order_mark_is_obeyed_with_a_warning():
    [note] = read("a", "café".encode("utf-8-sig"), "cp1252").warnings
    assert (note.reason, note.notable) == ("It is marked as utf-8, but was read as cp1252.", True)


@pytest.mark.parametrize("encoding", ["utf-8", "koi8-r"])
def test_a_subject_of_bare_bytes_is_read(encoding):
    mail = "Subject: привет\n =?utf-8?q?caf=C3=A9?=\nContent-Type: text/plain; charset=koi8-r\n\nbody"
    assert read("a.eml", mail.encode(encoding)).text == "привет café\n\nbody"


def test_an_empty_file_has_no_text(caplog):
    assert (read("a", b"").warnings, caplog.records) == ([], [])
    assert read("a.txt", b"").text == read("a.txt", b"\xef\xbb\xbf").text == read("a.html", b"").text == ""


def test_html_joins_within_a_line_and_parts_blocks():
    page = "<h1>T<b>it</b>le</h1><!-- no --><table><tr><td>a<td>b</table>c<br>d&eacute;j&#224; hy&shy;phen"
    assert words("a.htm", page) == "Title a b c déjà hyphen"
    assert words("a.html", "<p>one\rtwo\r\nthree</p>") == "one two three"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_loses_its_markup_and_front_matter(line_end):
    text = "---\ntitle: No\ntags:\n  - no\n---\n"
    text += "# Head\n\nSome **bo**ld [link](no.html).\n\n| a | b |\n|-|-|\n| c | d |\n"
    assert words("a.md", text.replace("\n", line_end)) == "Head Some bold link. a b c d"


def test_tei_gives_the_edited_text_without_header_or_running_heads():
    text = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>No</title></teiHeader><text>
    <p><hi>O</hi>nce <choice><sic>teh</sic><corr>the</corr></choice> won-<lb break="no"/>der<fw>No</fw>
    ended<note>aside</note>here<lb/>now</p><lg><l>one</l><l>two</l></lg></text></TEI>"""
    assert words("a.xml", text) == "Once the wonder ended aside here now one two"


def test_the_fields_of_plain_xml_stay_apart():
    assert words("a.xml", "<r><a>one</a><b>t<i>w</i>o</b><![CDATA[]]></r>") == "one two"


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ("<w:pict><w:txbxContent><w:p><w:r><w:t>box</w:t></w:r></w:p></w:txbxContent></w:pict>", "left box right"),
        ('<w:ptab w:relativeTo="margin" w:alignment="right" w:leader="none"/>', "left right"),
    ],
)
def test_a_text_box_or_an_alignment_tab_parts_the_words_around_it(inside, expected):
    parts = unzipped(as_docx("HERE"))
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"HERE", f"left</w:t>{inside}<w:t>right".encode())
    assert words("a.docx", as_zip(parts)) == expected


@pytest.mark.parametrize("target", ["notes.xml", "/word/notes.xml", "../word/notes.xml"])
def test_a_word_files_body_and_notes_are_found_by_their_links(target):
    parts = unzipped(as_docx("body"))
    body = parts.pop("word/document.xml")
    link = f'<Relationship Id="n" Type="relationships/footnotes" Target="{target}"/></Relationships>'
    links = parts.pop("word/_rels/document.xml.rels").replace(b"</Relationships>", link.encode())
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(b"word/document.xml", b"/word/document2.xml")
    parts["word/document2.xml"] = body
    assert words("a.docx", as_zip(parts)) == "body"
    parts["word/_rels/document2.xml.rels"] = links
    with pytest.raises(Unreadable, match="damaged"):
        read("a.docx", as_zip(parts))
    parts["word/notes.xml"] = body.replace(b">body<", b">note<")
    assert words("a.docx", as_zip(parts)) == "body note"


def test_pdf_line_end_hyphens_are_joined_and_blank_pages_reported():
    found = read("a.pdf", as_pdf("a well-known experi-\nment in lan-\nguage", ""))
    assert found.text.split() == ["a", "well-known", "experiment", "in", "language"]
    assert "1 of its 2 pages" in found.warnings[0].reason
    assert words("a.pdf", as_pdf("the old Anglo-\nSaxon kings")) == "the old Anglo-Saxon kings"


def test_mail_gives_subject_and_body_and_owns_up_to_attachments():
    message = EmailMessage()
    message["Subject"], message["From"] = "Grüße", "ann@example.org"
    message.set_content("<p>Schöne <b>Tage</b></p>", subtype="html", charset="latin-1")
    message.add_attachment(b"\0", maintype="image", subtype="png")
    found = read("a.eml", message.as_bytes())
    assert (found.text, found.fields) == ("Grüße\n\nSchöne Tage", {"from": "ann@example.org"})
    assert "1 attachment" in found.warnings[0].reason


def test_each_file_that_cannot_be_read_has_its_reason_and_remedy(tmp_path):
    locked = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<33><33>]"
    bad = {
        "locked.docx": (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password"),
        "locked.odt": (open_document("text", "", "<encryption-data/>"), "password"),
        "locked.pdf": (as_pdf("text", trailer=locked), "password"),
        "old.doc": (COMPOUND_FILE, "old Microsoft Office format"),
        "scan.pdf": (as_pdf(""), "no text layer"),
        "cut.docx": (as_docx("text")[:999], "damaged"),
        "open.xml": ("<a><b></a>", "damaged"),
        "deep.xml": ("<a>" * 300 + "</a>" * 300, "depth"),
        "inner.zip": (as_zip({"a": "b"}), "archive"),
        "photo.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99), "binary"),
    }
    write_folder(tmp_path / "in", {"good": "text"} | {name: content for name, (content, _) in bad.items()})
    found = result("inspect", tmp_path / "in", "--report", tmp_path / "report.csv")
    skipped = {entry["path"]: entry for entry in found["skipped"]}
    assert found["documents"] == 1
    for name, (_, reason) in bad.items():
        assert reason in skipped[name]["reason"]
        assert skipped[name]["remedy"]
        assert name in (tmp_path / "report.csv").read_text(encoding="utf-8-sig")


def test_markup_never_reads_another_file(tmp_path):
    write_folder(tmp_path, {"other.txt": "elsewhere", "other.dtd": '<!ENTITY far "elsewhere">'})
    text, dtd = (tmp_path / "other.txt").as_uri(), (tmp_path / "other.dtd").as_uri()
    found = read("a.xml", f'<!DOCTYPE a [<!ENTITY far SYSTEM "{text}"><!ENTITY near "né">]><a>&near; &far; end</a>')
    assert found.text == "né end"
    assert "far" in found.warnings[0].reason
    assert words("a.xml", f'<!DOCTYPE a SYSTEM "{dtd}"><a>caf&eacute; &far; end</a>') == "café end"
    assert words("a.xml", f'<!DOCTYPE a [<!ENTITY % p SYSTEM "{dtd}">%p;]><a>&far; end</a>') == "end"
    assert (
        words("a.xml", f'<a xmlns:i="http://www.w3.org/2001/XInclude"><i:include parse="text" href="{text}"/>end</a>')
        == "end"
    )
    assert words("a.html", f'<iframe src="{text}"></iframe><object data="{text}"></object>end') == "end"
    parts = unzipped(as_docx("start FAR end"))
    body = parts["word/document.xml"].replace(b"FAR", b"&far;")
    parts["word/document.xml"] = body.replace(b"?>", f'?><!DOCTYPE d [<!ENTITY far SYSTEM "{text}">]>'.encode(), 1)
    assert "elsewhere" not in words("a.docx", as_zip(parts))


def test_entities_that_multiply_are_not_expanded():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(Unreadable, match="limits"):
        read("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{levels}]><a>&e9;</a>')


def test_a_document_past_a_limit_is_skipped_with_the_limit_named(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1 << 20)
    monkeypatch.setattr(limits, "UNPACKED_DOCUMENT_BYTES", 2 << 20)
    files = {"a/fine": "x", "a/big": "x" * (2 << 20), "a/big.odt": open_document("text", "x" * (3 << 20))}
    files["b/" * 34 + "deep"] = "x"
    write_folder(tmp_path, {"c.zip": as_zip(files)})
    for corpus in (load(write_folder(tmp_path / "c", files)), load(tmp_path / "c.zip")):
        assert list(corpus.documents.ids) == ["a/fine"]
        assert all(f"limit of {limit}" in said(corpus) for limit in ("1 MB", "2 MB", "32 levels"))
    monkeypatch.setattr(limits, "UNPACKED_ZIP_BYTES", 1 << 20)
    with pytest.raises(LogLogError, match="limit of 1 MB for a zip"):
        load(tmp_path / "c.zip")


@pytest.fixture
def readings(tmp_path, monkeypatch):
    """The bytes of each HTML file that was really read, and not found in the cache."""
    monkeypatch.setenv("LOGLOG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(documents, "MIN_READ_SECONDS", 0)
    seen, real = [], documents.BY_SUFFIX["html"]
    monkeypatch.setitem(documents.BY_SUFFIX, "html", lambda data, how: seen.append(data) or real(data, how))
    return seen


def test_the_cache_serves_a_file_until_it_changes(readings):
    page = "<p>Le café était très bon</p>".encode("cp1252")
    assert read("a.html", page) == read("moved.html", page)
    assert read("a.html", b"<p>new</p>").text == "new"
    assert read("a.html", page, "cp1251").text == "Le cafй йtait trиs bon"
    assert readings == [page, b"<p>new</p>", page]


@pytest.mark.parametrize("damage", [b'{"text": "o', b"[]", b'{"text": 1}'])
def test_a_damaged_cache_entry_is_read_again(readings, damage):
    read("a.html", "one")
    next(cache.TEXTS.folder.iterdir()).write_bytes(damage)
    assert read("a.html", "one").text == "one"


def test_a_cache_entry_with_other_text_is_read_again(readings):
    read("a.html", "one")
    [entry] = cache.TEXTS.folder.iterdir()
    read("a.html", "two")
    [other] = set(cache.TEXTS.folder.iterdir()) - {entry}
    for wrong in (entry.read_bytes().replace(b'"one"', b'"owe"'), other.read_bytes()):
        entry.write_bytes(wrong)
        assert read("a.html", "one").text == read("a.html", "one").text == "one"
    assert readings == [b"one", b"two", b"one", b"one"]


def test_the_cache_drops_the_least_recently_used_and_can_be_cleared(readings, tmp_path, monkeypatch):
    for text in ("one", "two", "six"):
        read("a.html", text)
    for entry in cache.TEXTS.folder.iterdir():
        os.utime(entry, (1, 1))
    size = entry.stat().st_size
    monkeypatch.setattr(cache.TEXTS, "max_bytes", size)
    load(write_folder(tmp_path / "in", {"a.html": "two"}))
    assert len(list(cache.TEXTS.folder.iterdir())) == 1
    read("a.html", "two")
    assert len(readings) == 3
    assert cache.clear() == size
    assert not list(cache.TEXTS.folder.iterdir())


def test_a_mail_whose_lines_end_in_spaces_is_still_decoded(tmp_path):
    text = "Le café était très bon, et la crème aussi. " * 4
    padded = DOCUMENTS["eml"](text).replace(b"=\n", b"= \n").replace(b"printable\n", b"printable \n")
    assert list(load(write_folder(tmp_path, {"a.eml": padded})).documents.texts) == [text.strip()]


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.xlsx"])
def test_a_file_of_no_bytes_is_called_empty(tmp_path, name):
    assert "The file is empty" in refusal("inspect", write_folder(tmp_path, {name: b""}) / name)
