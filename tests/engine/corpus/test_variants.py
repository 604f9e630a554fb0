"""Office files, mail and web pages as they really come, and the formats that are refused by name."""

import io
from email.message import EmailMessage

import docx
import pytest

from loglog_gui.engine.base.errors import Unreadable
from tests.documents import as_docx, as_epub, as_zip, open_document, presentation, read, unzipped, words
from tests.support import refusal, write_folder

COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def word_file(inside):
    parts = unzipped(as_docx("HERE"))
    parts["word/document.xml"] = parts["word/document.xml"].replace(
        b"HERE</w:t></w:r>", f"a</w:t></w:r>{inside}".encode()
    )
    return as_zip(parts)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<p>one <span style="color: red; VISIBILITY : hidden">no</span>two</p>'),
        ("a.html", "<style>.tip, #x {display:none}</style><p>one</p><p class='a tip'>no</p><b id=x>no</b>two"),
        ("a.html", "<ul><li>one<li hidden>no<li>two</ul>"),
        ("a.md", "one <span hidden>no</span> two"),
        ("a.rtf", r"{\rtf1 one {\v no }{\deleted\revauthdel1 gone \b too}\v no\v0 two}"),
        (
            "a.odt",
            open_document(
                "text",
                '<text:p>one</text:p><text:section text:display="none">no</text:section><text:p>two</text:p>',
            ),
        ),
        ("a.epub", as_epub("one\ntwo", {"b/text/c 1.xhtml": "<aside hidden=''>no</aside><p>two</p>"})),
    ],
)
def test_hidden_text_is_left_out_and_reported(name, content):
    assert words(name, content) == "one two"
    assert "hidden" in read(name, content).warnings[0].reason


def test_what_a_script_or_another_rule_would_show_is_not_hidden():
    page = "<style>.tab{display:none} .tab.open{display:block} @media print{.menu{display:none}}</style>"
    assert words("a.html", f'{page}<body hidden><p class="tab open">one<p class=menu>two') == "one two"


def test_words_hidden_text_is_left_out_by_run_or_by_style():
    document = docx.Document()
    document.styles.add_style("Key", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.add_paragraph("one ").add_run("no").font.hidden = True
    document.add_paragraph("no", "Key").add_run("two").font.hidden = False
    assert words("a.docx", saved(document)) == "one two"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<ruby><rb>海</rb><rp>(</rp><rt>うみ</rt><rp>)</rp></ruby>へ"),
        ("a.xml", "<TEI><text><p><ruby><rb>海</rb><rt>うみ</rt></ruby>へ</p></text></TEI>"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>海<rt>うみ</rt></ruby>へ\n"),
        (
            "a.odt",
            open_document(
                "text",
                "<text:p><text:ruby><text:ruby-base>海</text:ruby-base><text:ruby-text>うみ</text:ruby-text></text:ruby>へ</text:p>",
            ),
        ),
        (
            "a.rtf",
            r"{\rtf1{\field{\*\fldinst EQ \\* jc0 \\o(\\s\\up 10(\u12358?\u12415?),\u28023?)}{\fldrslt}}\u12408?}",
        ),
    ],
)
def test_a_ruby_reading_is_left_out(name, content):
    assert words(name, content) == "海へ"


def test_a_symbol_parts_words_and_a_deletion_leaves_nothing():
    assert words("a.docx", word_file('<w:r><w:sym w:font="Symbol" w:char="F0B7"/><w:t>b</w:t></w:r>')) == "a b"
    deleted = "<w:del><w:r><w:tab/><w:delText>no</w:delText></w:r></w:del><w:r><w:t>b</w:t></w:r>"
    assert words("a.docx", word_file(deleted)) == "ab"


@pytest.mark.parametrize("name", ["a.dotx", "a.dotm", "a.docm", "a.docx"])
def test_words_strict_and_template_forms(name):
    def strict(part):
        part = part.replace(
            b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml/wordprocessingml"
        )
        part = part.replace(b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument")
        return part.replace(b"document.main+xml", b"template.main+xml")

    assert (
        words(name, as_zip({each: strict(part) for each, part in unzipped(as_docx("plain words")).items()}))
        == "plain words"
    )


def test_word_saved_as_one_xml_file_or_as_a_web_page():
    runs = "<w:r><w:t>to</w:t></w:r><w:r><w:t>gether</w:t></w:r>"
    space = 'xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"'
    assert (
        words(
            "a.xml",
            f"<w:wordDocument {space}><w:binData>QUJD</w:binData><w:body><w:p>{runs}</w:p></w:body></w:wordDocument>",
        )
        == "together"
    )
    assert words("a.doc", "<html><body><p>to<b>gether</b></p></body></html>") == "together"


def test_an_rtf_link_is_its_text():
    link = r'{\field{\*\fldinst{HYPERLINK "https://example.org/%s"}}{\fldrslt{\ul %s}}}'
    assert (
        words("a.rtf", r"{\rtf1 read " + link % ("x", "this") + " or " + link % ("y", "that") + "}")
        == "read this or that"
    )


def test_slides_come_in_the_order_of_the_show_with_their_notes():
    show = presentation("first\nsecond\nhidden one")
    show.slides[0].notes_slide.notes_text_frame.text = "aside"
    show.slides[1].shapes.add_table(1, 2, 0, 0, 99, 99).table.cell(0, 1).text = "cell"
    show.slides[2].element.set("show", "0")
    order = show.element.sldIdLst
    order.insert(0, order[1])
    assert words("a.pptx", saved(show)) == "second cell first aside"
    assert "1 hidden slide" in read("a.pptx", saved(show)).warnings[0].reason


def test_a_book_with_copy_protection_is_refused_but_not_one_with_a_locked_font():
    def book(locked):
        return as_epub(
            "text", {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{locked}"/></encryption>'}
        )

    assert words("a.epub", book("b/font.otf")) == "text"
    with pytest.raises(Unreadable, match="DRM"):
        read("a.epub", book("b/text/c%200.xhtml"))


def test_subtitles_of_other_kinds():
    when = "0,0:00:01.00,0:00:02.00,Default,,0,0,0,,"
    events = f"Dialogue: {when}{{\\i1}}One{{\\i0}}\\Ntwo\nComment: {when}no"
    assert words("a.ass", f"[Script Info]\n[V4+ Styles]\n[Events]\n{events}") == "One two"
    cues = ["one<00:00:01.500><c> two</c>", "one two", "one two\nthree<00:00:03.500><c> four</c>"]
    scrolling = "WEBVTT\n\n" + "".join(f"00:00:0{n}.000 --> 00:00:09.000\n{cue}\n\n" for n, cue in enumerate(cues))
    assert words("a.vtt", scrolling) == "one two three four"
    timed_twice = "WEBVTT\n\n00:00:01.000 --> 00:00:09.000\none<00:00:01.500><c> two</c><00:00:02.500><c> six</c>\n"
    assert words("a.vtt", timed_twice) == "one two six"


def test_a_mails_parts_are_all_read_and_its_versions_once():
    message = EmailMessage()
    message.set_content("one")
    message.add_alternative("<p>one</p>", subtype="html")
    message.add_attachment(b"\0", maintype="image", subtype="png", disposition="inline")
    message.add_attachment("<p>t<b>wo</b></p>", subtype="html", disposition="inline")
    message.add_attachment("no", filename="notes.txt")
    assert words("a.eml", message.as_bytes()) == "one two"
    empty = EmailMessage()
    empty.set_content("\n")
    empty.add_alternative("<p>only here</p>", subtype="html")
    assert words("a.eml", empty.as_bytes()) == "only here"


@pytest.mark.parametrize(
    ("name", "opening", "ending"),
    [
        ("a.html", '<meta http-equiv="Content-Type" content="text/html; charset=%s"><p>', ""),
        ("a.xml", '<?xml version="1.0" encoding="%s"?><p>', "</p>"),
        ("a.eml", "Content-Type: text/plain; charset=%s\n\n", ""),
    ],
)
def test_a_declared_encoding_is_read_as_browsers_do_and_the_setting_outranks_it(name, opening, ending):
    def file(declared, text, encoding):
        return (opening % declared + text + ending).encode(encoding)

    assert words(name, file("ISO-8859-1", "l’œuvre à 5 €", "cp1252")) == "l’œuvre à 5 €"
    assert words(name, file("gb2312", "朱镕基", "gbk")) == "朱镕基"
    assert words(name, file("iso-2022-jp", "日本語", "iso-2022-jp")) == "日本語"
    assert words(name, file("ISO-8859-1", "привет", "cp1251"), "cp1251") == "привет"


@pytest.mark.parametrize(
    ("name", "content", "called", "remedy"),
    [
        ("a.zsav", b"$FL3@(#) SPSS DATA FILE", "SPSS", "CSV"),
        ("a.dta", b"<stata_dta><header>", "Stata", "export delimited"),
        ("old.dta", b"\x72\x02\x01\x00", "Stata", "export delimited"),
        ("a.csv", b"PAR1\x15\x04\0", "Parquet", "to_csv"),
        ("a.pst", b"!BDN\0\0", "Outlook", ".eml"),
        ("a.msg", COMPOUND + "__substg1.0_ WordDocument".encode("utf-16-le"), "Outlook", ".eml"),
        ("a.doc", COMPOUND + "WordDocument".encode("utf-16-le"), "Word 97", "DOCX"),
        ("a.ppt", COMPOUND + "PowerPoint Document".encode("utf-16-le"), "PowerPoint", "PPTX"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "7z", "Unpack"),
    ],
)
def test_a_known_format_is_refused_by_its_name(tmp_path, name, content, called, remedy):
    message = refusal("inspect", write_folder(tmp_path, {name: content}) / name)
    assert called in message
    assert remedy in message


@pytest.mark.parametrize("name", ["genesis.bib", "notes.dta", "chapter.pages"])
def test_text_under_such_a_suffix_is_still_text(name):
    assert words(name, "In the beginning") == "In the beginning"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.vtt",
            "WEBVTT\n\n6e2b/12-0\n0:0:0.0 --> 0:0:3.540\n<v Ann>Good day</v>\n\n7/1\n0:0:4.1 --> 0:1:7.23\nto you",
        ),
        ("a.sbv", "0:00:00.378,0:00:11.378\nGood day\n\n0:00:11.378,0:00:12.305\nto you\n"),
    ],
)
def test_the_times_of_meetings_and_videos_are_no_words(name, content):
    assert read(name, content.encode()).text == "Good day\nto you"


def test_one_bad_byte_does_not_overturn_a_declared_encoding():
    found = read("a.eml", "Content-Type: text/plain; charset=utf-8\n\nваш профиль ".encode() + b"\xd0")
    assert found.text == "ваш профиль \ufffd"
    assert "1 of its characters was lost" in found.warnings[0].reason


def test_a_replacement_character_that_was_in_the_file_is_no_loss():
    found = read("a.html", '<meta charset="utf-8">café \ufffd'.encode())
    assert (found.text, found.warnings) == ("café \ufffd", [])


def test_subtitles_keep_a_last_line_of_digits_and_what_follows_a_less_than_sign():
    cues = "1\n00:00:01,000 --> 00:00:02,000\nIt was\n1984\n\n2\n00:00:03,000 --> 00:00:04,000\nif a<b then\n42\n"
    assert read("a.srt", cues).text.split("\n") == ["It was", "1984", "if a<b then", "42"]
