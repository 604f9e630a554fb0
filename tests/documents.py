"""Files of every format, made to order by other libraries than those that read them, or spelled out."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from email.message import EmailMessage
from functools import partial
from html import escape

import docx
import openpyxl
import pptx

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.formats.documents import extract
from loglog_gui.engine.corpus.settings import ImportSettings, ShapeSettings, Source
from loglog_gui.engine.workflow.load import load_corpus
from tests.support import write_folder

# Label, text, and the text's words as they should be counted.
LABELLED = [
    ("food", "Le café était très bon, et la crème aussi.", "le café était très bon et la crème aussi"),
    ("food", 'She said "more soup";\nwe don’t mind.', "she said more soup we don't mind"),
    ("food", "Fish & chips cost 5 € at the café…", "fish chips cost 5 at the café"),
    ("sport", "Müller läuft über die Straße, schön!", "müller läuft über die straße schön"),
    ("sport", "The match ended 2–1.\nFans went home.", "the match ended 2 1 fans went home"),
    ("sport", "Una carrera por las montañas de España", "una carrera por las montañas de españa"),
]
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "table")
)


def load(path, shape=None, **reading):
    return load_corpus(Source(str(path), "", ImportSettings(**reading), ShapeSettings(**shape or {})), Progress())


def load_file(folder, name, content, shape=None, **reading):
    return load(write_folder(folder, {name: content}) / name, shape, **reading)


def read(name, content, encoding=""):
    return extract(name, content.encode() if isinstance(content, str) else content, encoding, Progress())


def words(name, content, encoding=""):
    return " ".join(read(name, content, encoding).text.split())


def pairs(corpus):
    return [(corpus.targets.label(row), text) for row, text in enumerate(corpus.documents.texts)]


def said(corpus):
    return "\n".join(f"{remark.path}: {remark.reason} {remark.remedy}" for remark in corpus.report.remarks)


def as_zip(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _undated(document):
    """The same bytes on every run, so that seeded damage falls in the same places."""
    document.save(buffer := io.BytesIO())
    return as_zip(unzipped(buffer.getvalue()) | {"docProps/core.xml": "<coreProperties/>"})


def as_docx(text):
    document = docx.Document()
    for line in text.split("\n"):
        paragraph = document.add_paragraph(line[:5])
        paragraph.add_run(line[5:]).bold = True  # Word starts a run wherever it likes
    return _undated(document)


def open_document(kind, body, manifest=""):
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return as_zip(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": f"<office:document-content {ODF}>{content}</office:document-content>",
        }
    )


def _paragraphs(text, tag):
    return "".join(f"<{tag}>{escape(line)}</{tag}>" for line in text.split("\n"))


def as_odt(text):
    return open_document("text", _paragraphs(text, "text:p"))


def as_html(text):
    head = "<head><title>Unseen</title><style>p { color: red }</style></head>"
    return f"<html>{head}<body>{_paragraphs(text, 'p')}<script>unseen()</script></body></html>".encode()


def as_tei(text):
    return f"<TEI><teiHeader>Unseen</teiHeader><text>{_paragraphs(text, 'p')}</text></TEI>".encode()


def as_rtf(text):
    body = "".join(letter if letter.isascii() else f"\\u{ord(letter)}?" for letter in text)
    return ("{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}\\f0 " + body.replace("\n", "\\par ") + "}").encode()


def as_mail(text):
    message = EmailMessage()
    message["From"] = "ann@example.org"
    message.set_content(text, cte="quoted-printable")
    return message.as_bytes()


def at(x, y, text, size=12):
    """A line of a PDF's page, in a place of its own."""
    return f"BT /F1 {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET "


def as_pdf(*pages, trailer=""):
    """Characters that the font lacks borrow the codes of some that no test uses."""
    foreign = sorted({letter for page in pages for letter in page if letter.encode("cp1252", "ignore") in b"\xad"})
    borrowed = dict(zip(foreign, "ÐÞðþ¤¦§©ª¬®°±²³µ¶", strict=False))
    streams = []
    for page in pages:
        lines = page.translate(str.maketrans(borrowed)).splitlines()
        shown = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines)
        streams.append(f"BT /F1 12 Tf 14 TL 72 720 Td {shown} ET")
    return pdf_of(streams, trailer=trailer, embeddings={code: letter for letter, code in borrowed.items()})


def pdf_of(streams, trailer="", embeddings=None, page_keys=""):
    """`embeddings` has the character that a code stands for, where that is not the code's own."""
    pairs = [f"<{ord(code):02x}><{letter.encode('utf-16-be').hex()}>" for code, letter in (embeddings or {}).items()]
    cmap = f"1 begincodespacerange<00><ff>endcodespacerange {len(pairs)} beginbfchar{''.join(pairs)}endbfchar"
    to_unicode = "/ToUnicode 4 0 R" if pairs else ""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(streams)}/Kids[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(streams)))}]>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding{to_unicode}>>",
        f"<</Length {len(cmap)}>>\nstream\n{cmap}\nendstream",
    ]
    for stream in streams:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{page_keys}/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + index + end).encode()


def as_epub(text, more=None):
    """A chapter for each line, stored in another order than they are read in."""
    chapters = {f"c {number}.xhtml": as_html(line) for number, line in enumerate(text.split("\n"))}
    items = "".join(f'<item id="{name}" href="text/{name.replace(" ", "%20")}"/>' for name in reversed(chapters))
    spine = "".join(f'<itemref idref="{name}"/>' for name in ("nav", *chapters))
    contents = '<item id="nav" href="nav.xhtml" properties="nav"/>'
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
        "b/book.opf": f"<package><manifest>{items}{contents}</manifest><spine>{spine}</spine></package>",
        "b/nav.xhtml": "<p>Unseen contents</p>",
    }
    return as_zip(parts | {f"b/text/{name}": chapters[name] for name in reversed(chapters)} | (more or {}))


def presentation(text):
    show = pptx.Presentation()
    for line in text.split("\n"):
        paragraph = show.slides.add_slide(show.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
        for piece in (line[:5], line[5:]):
            paragraph.add_run().text = piece
    return show


def as_pptx(text):
    return _undated(presentation(text))


def as_srt(text):
    cues = (f"{n}\n00:00:0{n % 9},000 --> 00:00:09,500\n<i>{line}</i>\n" for n, line in enumerate(text.split("\n"), 1))
    return "\n".join(cues).encode()


def as_vtt(text):
    lines = enumerate(text.split("\n"))
    cues = (f"cue-{n}\n00:0{n % 9}.000 --> 00:09.500 align:start\n<v Ann>{escape(line)}</v>\n" for n, line in lines)
    return ("WEBVTT\n\nNOTE unseen\n\n" + "\nNOTE unseen\n\n".join(cues)).encode()


def as_tar(files, compression=""):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data := content.encode() if isinstance(content, str) else content)
            archive.addfile(member, io.BytesIO(data))
    return COMPRESS[compression](buffer.getvalue()) if compression else buffer.getvalue()


def as_ris(texts):
    records = (f"TY  - JOUR\nAU  - Ash, A.\nAB  - {text}\nER  - \n" for text in texts)
    return "\n".join(records).encode()


def as_mbox(texts):
    return b"".join(b"From ann@example.org Mon Jan  1 10:00:00 2001\n" + as_mail(text) + b"\n" for text in texts)


def as_fasttext(texts):
    return "".join(f"__label__a {' '.join(text.split())}\n" for text in texts).encode()


def as_conllu(texts):
    def sentence(text):
        return "".join(f"{n}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t_\n" for n, word in enumerate(text.split(), 1))

    return "".join(f"# newdoc\n{sentence(text)}\n" for text in texts).encode()


def as_pubmed(texts):
    path = ["PubmedArticle", "MedlineCitation", "Article", "Abstract", "AbstractText"]
    articles = "".join(f"<{'><'.join(path)}>{escape(text)}</{'></'.join(reversed(path))}>" for text in texts)
    return f"<PubmedArticleSet>{articles}</PubmedArticleSet>".encode()


def as_feed(texts):
    items = "".join(f"<item><description>{escape(text)}</description></item>" for text in texts)
    return f'<rss version="2.0"><channel><title>Unseen</title>{items}</channel></rss>'.encode()


def as_csv(rows, delimiter=",", encoding="utf-8", **dialect):
    csv.writer(buffer := io.StringIO(), delimiter=delimiter, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def as_xlsx(rows, **other_sheets):
    book = openpyxl.Workbook()
    for name, content in {"Data": rows, **other_sheets}.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    del book["Sheet"]
    return _undated(book)


def as_ods(rows):
    def cell(value):
        content = _paragraphs(str(value), "text:p")
        return f'<table:table-cell office:value-type="string">{content}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row or ['']))}</table:table-row>" for row in rows)
    return open_document("spreadsheet", f'<table:table table:name="Data">{body}</table:table>')


def as_jsonl(rows):
    lines = [json.dumps(dict(zip(rows[0], row, strict=True))) if row else "" for row in rows[1:]]
    return "\n".join(lines).encode()


DOCUMENTS = {
    "txt": str.encode,
    "md": str.encode,
    "html": as_html,
    "xml": as_tei,
    "docx": as_docx,
    "odt": as_odt,
    "rtf": as_rtf,
    "pdf": as_pdf,
    "eml": as_mail,
    "epub": as_epub,
    "pptx": as_pptx,
    "srt": as_srt,
    "vtt": as_vtt,
}
RECORDS = {
    "ris": as_ris,
    "mbox": as_mbox,
    "train": as_fasttext,
    "conllu": as_conllu,
    "rss": as_feed,
    "pubmed.xml": as_pubmed,
}
COMPRESS = {"gz": partial(gzip.compress, mtime=0), "bz2": bz2.compress, "xz": lzma.compress}
TABLES = {"csv": as_csv, "tsv": lambda rows: as_csv(rows, "\t"), "xlsx": as_xlsx, "ods": as_ods, "jsonl": as_jsonl}
