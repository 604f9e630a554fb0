"""Files of every format, made to order by other libraries than those that read them, or spelled out."""

import csv
import io
import json
import zipfile
from email.message import EmailMessage
from html import escape

import docx
import openpyxl

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings, ShapeSettings, Source
from loglog_gui.engine.workflow.load import load_corpus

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


def as_pdf(*pages, trailer=""):
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{4 + 2 * n} 0 R' for n in range(len(pages)))}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        lines = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in page.splitlines())
        stream = f"BT /F1 12 Tf 14 TL 72 720 Td {lines} ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + index + end).encode()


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
}
TABLES = {"csv": as_csv, "tsv": lambda rows: as_csv(rows, "\t"), "xlsx": as_xlsx, "ods": as_ods, "jsonl": as_jsonl}
