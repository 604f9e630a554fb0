"""Exports of bibliographic databases: RIS, PubMed and Web of Science through rispy, PubMed's XML, and BibTeX."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...base.unicode import normalise
from ...base.values import key_of
from ..builder import Identity
from ..formats.plain import read_text
from ..formats.xml import parse_document
from ..report import Remark, parsing_file
from ..settings import ImportSettings
from .exported import REASONS
from .grid import Grid, Roles, cell_at, is_filled, tabulate
from .ris import DECISION, REPEATED, Entry, take_marks

TEXT = ("title", "abstract")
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
_READABLE = {
    "TY": {"type_of_reference": "type", "number": "issue", "name_of_database": "database", "M2": "miscellaneous"}
    | {"alternate_title1": "alternate title", "alternate_title2": "journal abbreviation", "urls": "url"},
    "PMID": {"PMID": "pmid", "FAU": "full authors", "AD": "affiliations", "VI": "volume", "IP": "issue", "PG": "pages"}
    | {"IS": "issn", "TA": "journal abbreviation", "PT": "publication type", "PL": "place", "SO": "citation"}
    | {"AID": "article ids", "LID": "location ids", "GR": "grants", "RN": "substances", "CI": "copyright"},
    "PT": {"PT": "publication type", "DT": "document type", "AF": "full authors", "C1": "affiliations", "VL": "volume"}
    | {"IS": "issue", "BP": "start page", "EP": "end page", "SN": "issn", "PU": "publisher", "ID": "keywords plus"}
    | {"UT": "accession number", "TC": "times cited", "CR": "cited references", "JI": "journal abbreviation"},
}  # by the tag that opens a record
_SCREENED = re.compile(r"\bASReview_(relevant|irrelevant)\b")
_RAYYAN = re.compile(r"RAYYAN-INCLUSION: *\{([^{}]*)\}")
_RAYYAN_REASONS = re.compile(r"RAYYAN-EXCLUSION-REASONS: *([^|;]*)")
BIBTEX = re.compile(rb"(?:\xef\xbb\xbf)?(?:[^@\r\n]{0,200}\r?\n){0,12}\s*@\w+\s*[{(][^\s,=]*\s*[,=\s]")
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:(?:there is )?no|an?) abstract(?: (?:is |was )?(?:available|provided|found|required|not available))?"
    r"(?: for (?:this )?(?:article|item|record))?|abstract(?: is)?"
    r"(?: (?:not available|unavailable|not provided|missing))?|"
    r"this \w+ (?:has no|does not have an) abstract|(?:not|no) (?:available|applicable)|without abstract|n/?a|nan|null|"
    r"none|unknown|kein abstract(?: verfügbar| vorhanden)?|sin resumen|pas de résumé)?\W*",
    re.IGNORECASE,
)
# What publishers and databases put after an abstract.
_NOTICE = re.compile(
    r"\[abstract from (?:author|publisher)\]|Copyright of .{1,200}? is the property of|\(Psyc\w+ Database Record|"
    r"(?:(?:Crown )?Copyright:? *)?(?:©|\([cC]\) (?=[12]\d{3}))|Copyright:? (?=[12]\d{3})",
    re.IGNORECASE,
)
LONGEST_NOTICE = 700  # characters
OPENING = 100  # letters of an abstract, by which it is known
_DOI = re.compile(r"10\.\d{4,9}/[^\s;,]+")
_START = "\0"
_STAND_INS = {"title": "primary_title", "abstract": "notes_abstract"}  # as older programs tag them
_LATER_STAND_INS = {
    "title": ("BTI", "TT"),
    "abstract": ("OAB",),
    "year": ("publication_year",),
    "authors": ("first_authors", "CN"),
    "journal": ("alternate_title3", "secondary_title"),
}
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


_LATER_PATHS = {
    "title": "*/Article/VernacularTitle",
    "abstract": "*/OtherAbstract/AbstractText",
    "authors": "*/Article/AuthorList/Author/CollectiveName",
    "year": "*/*/Journal/JournalIssue/PubDate/MedlineDate",
    "doi": "*/ArticleIdList/ArticleId[@IdType='doi'] | */Article/ELocationID[@EIdType='doi']",
    "volume": "*/Article/Journal/JournalIssue/Volume",
    "issue": "*/Article/Journal/JournalIssue/Issue",
    "pages": "*/Article/Pagination/MedlinePgn",
    "issn": "*/Article/Journal/ISSN",
    "language": "*/Article/Language",
    "keywords": "*/KeywordList/Keyword",
}


def own_words(abstract: str) -> str:
    """Without a placeholder, or a notice of copyright at its end or its start."""
    if len(abstract) < 60 and _PLACEHOLDER.fullmatch(abstract):
        return ""
    if (notice := _NOTICE.match(abstract)) and (end := abstract.find(". ", notice.end(), 200)) > 0:
        abstract = abstract[end + 2 :]
    notice = _NOTICE.search(abstract, max(len(abstract) - LONGEST_NOTICE, 0))
    is_at_end = notice and (notice.start() == 0 or re.search(r"[.?!)\]] *$", abstract[: notice.start()][-20:]))
    return abstract[: notice.start()].rstrip() if notice and is_at_end else abstract


def identity_of(cells: Mapping[str, str]) -> Identity:
    doi, year = _DOI.search(unquote(cells.get("doi", ""))), re.search(r"[12]\d{3}", cells.get("year", ""))
    title = " ".join(re.findall(r"[^\W_]+", re.sub(r"</?\w+>|[\u0300-\u036f]", "", normalise("NFD", cells["title"]))))
    start = "".join(re.findall(r"[a-z]+", own_words(cells.get("abstract", ""))[: 3 * OPENING].lower()))[:OPENING]
    key = doi[0].lower().rstrip(".") if doi else ""
    return Identity(key, title.casefold(), year[0] if year else "", abstract=start * (len(start) == OPENING))


def _decisions(notes: str) -> dict[str, str]:
    """Made in Rayyan. Where the reviewers disagree there is none."""
    if not (found := _RAYYAN.search(notes)):
        return {}
    votes = dict(re.findall(r'"([^"]*)"\s*(?:=>|:)\s*"([^"]*)"', found[1]))
    reasons = _RAYYAN_REASONS.search(notes)
    return {
        DECISION: next(iter(votes.values())) if len(set(votes.values())) == 1 else "",
        "reviewers": "; ".join(f"{name}: {vote}" for name, vote in votes.items()),
        REASONS: reasons[1].strip() if reasons else "",
    }


def with_decisions(grid: Grid, settings: ImportSettings) -> Grid:
    """For a table from Rayyan, which has them in its notes."""
    header = next(filter(is_filled, grid.rows), [])
    keys = list(map(key_of, header))
    if not settings.tidies or grid.names is not None or "notes" not in keys or DECISION in keys:
        return grid
    found = [_decisions(cell_at(row, keys.index("notes"))) for row in grid.rows]
    if not (names := list(next(filter(None, found), {}))):
        return grid
    added = (names if row is header else list(own.values()) for row, own in zip(grid.rows, found, strict=True))
    padded = (
        row + [""] * (len(header) - len(row)) + more if more else row
        for row, more in zip(grid.rows, added, strict=True)
    )
    return replace(grid, rows=list(padded))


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


def _entries(lines: list[str], tagged: re.Pattern[str]) -> list[Entry]:
    """Of RIS. The library's records have lost the order of their tags, and which lines only went on."""
    entries: list[Entry] = []
    is_open = False
    for line in filter(str.strip, lines):
        match = tagged.match(line)
        if match and match[1] in ("TY", "ER") and (is_open := match[1] == "TY"):
            entries.append([("TY", line[match.end() :].strip() or "GEN")])
        elif is_open and match:
            entries[-1].append((match[1], line[match.end() :]))
        elif is_open:
            tag, value = entries[-1].pop()
            entries[-1] += (
                [(tag, value), (tag, line)] if tag in REPEATED else [(tag, f"{value.strip()} {line.strip()}")]
            )
    return entries


def _cells(tidies: bool, readable: Mapping[str, str], record: dict[str, list[str]]) -> dict[str, str]:
    del record[_START]
    marks = take_marks(record)
    later = ((name, each) for name, tags in _LATER_STAND_INS.items() for each in tags if tidies)
    for name, stand_in in (*_STAND_INS.items(), *later):
        if name not in record and stand_in in record:
            record[name] = record.pop(stand_in)
    if tidies and (dois := [each for each in (*record.get("AID", ()), *record.get("LID", ())) if "[doi]" in each]):
        record["doi"] = dois[0].split()[:1]
    cells = {name: (" " if name in TEXT else "; ").join(filter(None, values)) for name, values in record.items()}
    if tidies:
        cells |= _decisions(cells.get("notes", ""))
        cells |= {"year": year[0]} if (year := re.match(r"\d{4}", cells.get("year") or cells.get("date", ""))) else {}
    decision = _SCREENED.search(cells.get("notes", ""))
    if tidies:
        cells = {readable.get(name, name.replace("_", " ")): cell for name, cell in cells.items()}
    return cells | ({DECISION: decision[1]} if decision else {}) | marks


def read_references(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    import rispy

    decoded = read_text(data, settings.encoding)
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
    columns, rows = tabulate(map(partial(_cells, settings.tidies, _READABLE[start]), records), TEXT)
    roles = Roles(TEXT, DECISION if DECISION in columns else "")
    entries = _entries(lines, tagged) if dialect is _RIS else []
    return Grid(rows, names=columns, encoding=decoded.encoding, remarks=decoded.warnings, roles=roles, entries=entries)


def read_pubmed(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    """The fields of PubMed's XML lie too deep for the general reader of XML records."""
    root, notes = parse_document(data, settings.encoding)

    def cells(article: Any) -> dict[str, str]:
        def found(name: str, path: str) -> str:
            return ("\n" if name in TEXT else "; ").join("".join(each.itertext()) for each in article.xpath(path))

        own = {name: found(name, path) for name, path in _PATHS.items()}
        for name, path in _LATER_PATHS.items() if settings.tidies else ():
            if own.get(name, "") in ("", "[Not Available]."):
                own[name] = found(name, path)[: 4 if name == "year" else None].partition("; 10.")[0]
        if settings.tidies:
            authors = article.xpath("*/Article/AuthorList/Author | BookDocument/AuthorList/Author")
            parts = (each.xpath("(LastName | ForeName | CollectiveName)/text()") for each in authors)
            own["full authors"] = "; ".join(map(", ".join, parts))
        return own

    records = map(cells, progress.each(root.xpath("PubmedArticle | PubmedBookArticle")))
    names, rows = tabulate(records, TEXT)
    return Grid(rows, names=names, remarks=notes, roles=Roles(TEXT))


def _without_latex(value: str) -> str:
    """Exports leave %, & and # bare, which LaTeX would take for its own."""
    if "\\" in value:
        from pylatexenc.latex2text import LatexNodes2Text

        with parsing_file():
            value = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", value))
    return " ".join(re.sub("[{}]", "", value).split())


def read_bibtex(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry as BibtexEntry

    logging.getLogger("bibtexparser").handlers = [logging.NullHandler()]  # what it would print is in the report
    decoded = read_text(data, settings.encoding)
    with parsing_file():
        blocks = parse_string(decoded.text).blocks
    records, remarks = [], list(decoded.warnings)
    for block in progress.each(blocks):
        entry = getattr(block, "ignore_error_block", block)  # a repeated key or field does no harm here
        if entry is None:
            reason = f"The entry at line {(block.start_line or 0) + 1:,} is not closed, or is otherwise malformed."
            remarks.append(Remark("", reason, "Check its braces.", skipped=True))
        elif isinstance(entry, BibtexEntry):
            own = {each.key.lower(): _without_latex(str(each.value)) for each in entry.fields}
            own["authors"] = own.pop("author", "").replace(" and ", "; ")
            records.append(
                {"key": entry.key, "type": entry.entry_type}
                | own
                | _decisions(" ".join(str(each.value) for each in entry.fields))
            )
    names, rows = tabulate(records, TEXT)
    roles = Roles(TEXT, DECISION if DECISION in names else "")
    return Grid(rows, names=names, encoding=decoded.encoding, remarks=remarks, roles=roles)


READERS = read_references, read_pubmed, read_bibtex
SUFFIXES = "ris", "nbib", "ciw", "bib", "bibtex", "txt", "xml"
