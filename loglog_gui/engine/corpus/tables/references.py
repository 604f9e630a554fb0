"""Exports of bibliographic databases: RIS, PubMed and Web of Science through rispy, and PubMed's XML."""

import re
from collections.abc import Iterator
from typing import Any

from ...base.errors import Unreadable
from ...base.progress import Progress
from ..formats.plain import read_text
from ..formats.xml import parse_document
from ..report import parsing_file
from .grid import Grid, Roles, tabulate

TEXT = ("title", "abstract")
DECISION = "screening"
SIGNATURE = rb"(?:[\w ]+:.*\r?\n|\d+\.\s*\n|\s)*+TY {1,2}- \w|\s*PMID- \d|FN .*\r?\nVR \d"

# In each dialect: a tagged line, the tag that opens a record, and the names of the tags.
_RIS = re.compile(r"([A-Z][A-Z0-9])(?: {1,2}-|\s\s[-–])(?:\s|$)"), "TY", {"PY": "year", "DA": "date", "JO": "journal"}
_PUBMED = (
    re.compile(r"(?=.{4}- )([A-Z]{2,4}) *- "),
    "PMID",
    {"DP": "date", "JT": "journal", "MH": "mesh", "OT": "keywords"},
)
_WEB_OF_SCIENCE = (
    re.compile(r"([A-Z][A-Z0-9])(?: |$)"),
    "PT",
    {"PY": "year", "SO": "journal", "DE": "keywords", "DI": "doi"},
)
_SHARED_NAMES = {"TI": "title", "AB": "abstract", "AU": "authors", "LA": "language"}
_SCREENED = re.compile(r"\bASReview_(relevant|irrelevant)\b")
_START = "\0"
_STAND_INS = {"title": "primary_title", "abstract": "notes_abstract"}  # as older programs tag them
PUBMED_SIGNATURE = rb"\s*(?:<[?!][^<>]*>\s*)*<PubmedArticleSet[\s>]"
_PATHS = {
    "title": "*/Article/ArticleTitle | BookDocument/ArticleTitle | BookDocument[not(ArticleTitle)]/Book/BookTitle",
    "abstract": "*/Article/Abstract/AbstractText | BookDocument/Abstract/AbstractText",
    "pmid": "*/PMID",
    "authors": "*/Article/AuthorList/Author/LastName | BookDocument/AuthorList/Author/LastName",
    "journal": "*/Article/Journal/Title",
    "year": "*/*/Journal/JournalIssue/PubDate/Year | */Book/PubDate/Year",
    "mesh": "*/MeshHeadingList/MeshHeading/DescriptorName",
}


def _parser(tagged: re.Pattern[str], names: dict[str, str]) -> Any:
    import rispy

    class Parser(rispy.RisParser):  # type: ignore[misc]
        START_TAG = _START

        def parse_line(self, line: str) -> tuple[str | None, str]:
            match = tagged.match(line)
            return (match[1], line[match.end() :].strip()) if match else (None, line.strip())

    return Parser(mapping=names | {_START: _START}, list_tags=list(names), delimiter_tags_mapping={})


def _bracketed(lines: list[str], tagged: re.Pattern[str], start: str) -> Iterator[str]:
    """Each record between a start and an end of our own: the library drops one with no end, as all of PubMed's are."""
    end = "ER  - "
    for line in filter(str.strip, lines):
        if (match := tagged.match(line)) and match[1] == start:
            yield from (end, _START)
        yield line
    yield end


def _cells(record: dict[str, list[str]]) -> dict[str, str]:
    del record[_START]
    for name, stand_in in _STAND_INS.items():
        if name not in record and stand_in in record:
            record[name] = record.pop(stand_in)
    cells = {name: (" " if name in TEXT else "; ").join(filter(None, values)) for name, values in record.items()}
    decision = _SCREENED.search(cells.get("notes", ""))
    return cells | {DECISION: decision[1]} if decision else cells


def read_references(data: bytes, encoding: str, progress: Progress) -> Grid:
    import rispy

    decoded = read_text(data, encoding)
    text = decoded.text.replace("\ufeff", "").lstrip()  # files are often joined end to end, each with its mark
    dialect = _PUBMED if text.startswith("PMID-") else _WEB_OF_SCIENCE if text.startswith("FN ") else _RIS
    tagged, start, own_names = dialect
    lines = re.split(r"\r\n?|\n", text)
    names = {match[1]: match[1] for match in map(tagged.match, progress.each(lines)) if match}
    names |= (rispy.TAG_KEY_MAPPING if dialect is _RIS else {}) | _SHARED_NAMES | own_names
    parser = _parser(tagged, names)
    with parsing_file(rispy.parser.ParseError):
        records = parser.parse_lines(_bracketed(lines, tagged, start))
    if not records:
        raise Unreadable(f"It holds no references: no line starts with the tag {start}.", "Export it again as RIS.")
    columns, rows = tabulate(map(_cells, records), TEXT)
    roles = Roles(TEXT, DECISION if DECISION in columns else "")
    return Grid(rows, names=columns, encoding=decoded.encoding, remarks=decoded.warnings, roles=roles)


def read_pubmed(data: bytes, encoding: str, progress: Progress) -> Grid:
    """The fields of PubMed's XML lie too deep for the general reader of XML records."""
    root, notes = parse_document(data, encoding)
    records = (
        {
            name: ("\n" if name in TEXT else "; ").join("".join(each.itertext()) for each in article.xpath(path))
            for name, path in _PATHS.items()
        }
        for article in progress.each(root.xpath("PubmedArticle | PubmedBookArticle"))
    )
    names, rows = tabulate(records, TEXT)
    return Grid(rows, names=names, remarks=notes, roles=Roles(TEXT))
