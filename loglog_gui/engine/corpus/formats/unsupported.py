"""Formats that are recognised but not read, each refused by its name with a way forward."""

import re

from ...base.errors import Unreadable
from ..report import PASSWORD

_UNPACK = "Unpack it and open the folder, or pack it as a zip."
_COMPOUND = b"\xd0\xcf\x11\xe0"
_OUTLOOK = "Open it in the new Outlook or in Outlook on the web, and save it as .eml; or save it as text."
_OCR = "If it shows text, run it through OCR (text recognition) first."

# What it is, its remedy, how it starts, and the suffixes by which it is known otherwise.
_KINDS: tuple[tuple[str, str, bytes, str], ...] = (
    ("an SPSS file", "In SPSS or the free PSPP, save it as CSV.", rb"\$FL[23]@", "sav zsav por"),
    ("a Stata file", "In Stata, run: export delimited using data.csv", b"<stata_dta>", "dta"),
    ("a SAS file", "In SAS, export it as CSV (PROC EXPORT).", b"HEADER RECORD\\*{7}LIB", "sas7bdat xpt"),
    ("an R data file", 'Load it in R, and run: write.csv(data, "data.csv")', b"RD[XA][23]\n", "rds rdata rda"),
    ("a Parquet file", 'In Python, run: pandas.read_parquet(NAME).to_csv("data.csv")', b"PAR1\x15", "parquet"),
    ("an Arrow file", 'In Python, run: pandas.read_feather(NAME).to_csv("data.csv")', b"ARROW1\0", "feather"),
    ("a Python pickle", "Load it in Python, and save it as CSV.", b"", "pkl pickle"),
    ("an SQLite database", "Export its table as CSV, as DB Browser for SQLite can.", b"SQLite format 3\0", ""),
    ("an Access database", "In Access, export the table to Excel.", b"\0\x01\0\0Standard (?:Jet|ACE)", ""),
    ("a Weka file (ARFF)", "In Weka's Explorer, save it as CSV.", b"", "arff"),
    ("an EndNote file", "In EndNote or Zotero, export the references as RIS.", b"", "enw enl enlx"),
    ("an Outlook mailbox", "Import it into Thunderbird, and save the messages as .eml.", b"!BDN", "olm"),
    (
        "a project of NVivo, MAXQDA or ATLAS.ti",
        "Export its texts as DOCX, or its codings to Excel.",
        b"",
        "nvp nvpx qdpx mqda mx20 mx22 mx24 atlproj",
    ),
    (
        "a file of Apple's Pages, Numbers or Keynote",
        "Export it there to Word, Excel or PowerPoint.",
        b"",
        "pages numbers",
    ),
    ("a WordPerfect file", "Open it in LibreOffice, and save it as DOCX.", b"\xffWPC", ""),
    ("a Kindle book", "Convert it to EPUB, as Calibre can.", b"", "mobi azw azw3"),
    ("a DjVu scan", "Convert it to a PDF with a text layer.", b"AT&TFORM", ""),
    ("a 7z archive", _UNPACK, b"7z\xbc\xaf", ""),
    ("a RAR archive", _UNPACK, b"Rar!\x1a", ""),
    ("a Zstandard archive", _UNPACK, b"\\(\xb5/\xfd", ""),
    ("a compressed file whose name does not say so", "End its name in .gz.", b"\x1f\x8b\x08", ""),
    ("a picture, which is a binary file", _OCR, b"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\\*\0|MM\0\\*", "webp heic"),
    ("a recording", "Have it transcribed, and open the text or the subtitles.", b"", "mp3 mp4 m4a wav mov ogg flac"),
)
# These suffixes are also put on plain text, so the content must bear them out.
_BORNE_OUT = {
    "por": rb"SPSS",
    **dict.fromkeys(("dta", "sav", "rds", "rda", "pages", "numbers"), rb"\0"),
}
_SIGNATURE = re.compile(b"|".join(b"(" + start + b")" if start else b"((?!))" for _, _, start, _ in _KINDS))
_BY_SUFFIX = {suffix: kind for kind in _KINDS for suffix in kind[3].split()}
# By the name of a stream inside. A message may hold any of the others as an attachment.
_COMPOUND_KINDS = {
    "__substg1.0_": ("It is an Outlook message (.msg).", _OUTLOOK),
    "EncryptedPackage": PASSWORD,
    "WordDocument": (
        "It is in an old Microsoft Office format: Word 97–2003 (.doc).",
        "Open it in Word or LibreOffice, and save it as DOCX.",
    ),
    "PowerPoint Document": (
        "It is in an old Microsoft Office format: PowerPoint 97–2003 (.ppt).",
        "Open it in PowerPoint or LibreOffice, and save it as PPTX.",
    ),
    "Workbook": ("It is an Excel 97–2003 workbook.", "End its name in .xls, and open it on its own."),
    "": ("It is in an old Microsoft Office format, such as Word's .doc.", "Save it as DOCX."),
}


def refuse_if_known(suffix: str, data: bytes) -> None:
    if match := _SIGNATURE.match(data):
        kind = _KINDS[(match.lastindex or 0) - 1]
    elif suffix in _BY_SUFFIX and re.search(_BORNE_OUT.get(suffix, b""), data[:4096]):
        kind = _BY_SUFFIX[suffix]
    else:
        return
    raise Unreadable(f"It is {kind[0]}, and that is not read.", kind[1])


def refuse_compound_file(data: bytes) -> None:
    if data.startswith(_COMPOUND):
        raise Unreadable(*next(why for name, why in _COMPOUND_KINDS.items() if name.encode("utf-16-le") in data))
