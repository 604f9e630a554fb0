"""A reference as RIS: the form in which every original field is kept for export, and the marks that LogLog adds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...base.values import key_of
from .exported import CODE, MAYBE, NOTE, REASONS, added_column, added_series
from .names import reference_columns, spaced

Entry = list[tuple[str, str]]  # tags and values, in order

INCLUDED, EXCLUDED, NOT_READ = "included", "excluded", "not read"
DECISION = "screening"  # the field that a decision is read into
OWN_NOTE = "screening note"
# A keyword, since that is what reference managers filter by.
_DECIDED = re.compile(rf"LogLog: ({INCLUDED}|{MAYBE}|{EXCLUDED}|{NOT_READ})")
_NOTED = re.compile(r"LogLog (label|reason|note|source): (.*)")
_BREAK = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")

REPEATED = ("AU", "A1", "A2", "A3", "A4", "KW", "N1", "UR")
_POOLED = ("KW", "N1", "UR")  # over a work's duplicates
_SAME = {"T1": "TI", "N2": "AB", "A1": "AU", "Y1": "PY", "JF": "JO", "T2": "JO"}
_ROLES = {"title": "TI", "abstract": "AB", "doi": "DO"}
# The names of each tag's columns, the likeliest first.
_NAMES = {
    "AU": "full authors, authors, author, author full names, author names, au",
    "A2": "editor, editors",
    "JO": "journal, source title, publication title, journal book, journal title, so",
    "T2": "booktitle",
    "J2": "journal abbreviation, abbreviated source title",
    "PY": "year, publication year, published year, pub year, pubyear, py, jahr, année, año",
    "DA": "date, publication date, pubdate, date published",
    "VL": "volume",
    "IS": "issue, number",
    "SP": "start page, page start, pages",
    "EP": "end page, page end",
    "SN": "issn, isbn",
    "PB": "publisher",
    "CY": "place, address",
    "AD": "affiliations, affiliation, addresses, author address",
    "LA": "language",
    "AN": "accession number, pmid, pubmed id, eid",
    "ID": "key, id, record id",
    "DB": "database",
    "KW": "keywords, keyword, author keywords, index keywords, keywords plus, mesh, mesh terms, manual tags",
    "UR": "url, urls, link",
    "N1": "notes, note",
}
_TYPES = {
    "CHAP": "incollection|inbook|chapter|section",
    "CONF": "proceedings|conference",
    "THES": "thesis|dissertation",
    "RPRT": "report",
    "BOOK": "book",
    "GEN": "misc|unpublished|online",
}
_TYPE_NAMES = ("type", "item type", "document type", "publication type")
_WITH_INITIALS = re.compile(r"[^,]+ (?:[A-Z]\.?-?){1,3}")
_ADDED = (
    *("final_label", "given_by", "chosen", "can_score", "model_label", "score", "draft", "first_label", "second_label"),
    *(NOTE, MAYBE, "exclusion_reasons"),
)


def as_text(entry: Iterable[tuple[str, str]]) -> str:
    """Each value stays on its line, so that none can pass for a tag."""
    lines = ((tag, _BREAK.sub(" ", value).strip()) for tag, value in entry)
    return "".join(f"{tag}  - {value}\n" for tag, value in lines if value)


def from_text(text: str) -> Entry:
    """The inverse of `as_text`."""
    return [(line[:2], line[6:]) for line in text.split("\n") if line]


def _values(tag: str, cell: str) -> list[str]:
    if tag == "N1" or tag not in REPEATED:
        return [cell]
    if ";" in cell:
        return cell.split("; " if tag == "UR" else ";")
    by_commas = [each.strip() for each in cell.split(",")]
    if tag == "KW" or (tag != "UR" and all(map(_WITH_INITIALS.fullmatch, by_commas))):
        return by_commas
    return cell.split(" and ")


class RowTagger:
    """Gives a table's rows their tags. A column that RIS has no tag for becomes a note, under its name."""

    def __init__(self, names: Sequence[str]) -> None:
        # What an earlier export added is written anew, and a model's labels never.
        added = {*(added_column(names, name) for name in _ADDED), *added_series(names, CODE)}
        self._names = {at: name for at, name in enumerate(names) if name not in added}
        self._tags = {at: _ROLES[role] for role, at in reference_columns(names).items() if role in _ROLES}
        keys = {spaced(name): at for at, name in self._names.items()}
        self._ranked = [
            (tag, keys[name]) for tag, usual in _NAMES.items() for name in usual.split(", ") if name in keys
        ]
        self._kinds = [keys[name] for name in _TYPE_NAMES if name in keys]

    def entry(self, cells: Sequence[str]) -> Entry:
        tags = dict(self._tags)
        for tag, at in self._ranked:
            if cells[at].strip() and (tag in _POOLED or tag not in tags.values()):
                tags.setdefault(at, tag)
        kind = " ".join(cells[at] for at in self._kinds).lower()
        entry = [("TY", next((code for code, words in _TYPES.items() if kind and re.search(words, kind)), "JOUR"))]
        for at, name in self._names.items():
            cell = cells[at].strip()
            if not cell or (at in self._kinds and cell == "article"):  # which the type has said
                continue
            if at not in tags:
                entry.append(("N1", f"{name}: {cell}"))
            elif tags[at] == "SP" and "EP" not in tags.values():
                entry += zip(("SP", "EP"), re.split(r" *[-–]+ *", cell, maxsplit=1), strict=False)
            else:
                # PubMed's headings have commas of their own.
                values = cell.split(";") if name.lower().startswith("mesh") else _values(tags[at], cell)
                entry += ((tags[at], value) for value in values)
        return entry


def values_of(entry: Entry, wanted: str) -> list[str]:
    return [value for tag, value in entry if _SAME.get(tag, tag) == wanted]


def _gist(value: str) -> str:
    """The same for 2020 and 2020///, and for a DOI and its address."""
    return re.sub(r"^https?://(?:dx\.)?doi\.org/", "", key_of(value)).rstrip("/.")


def merged(entries: Sequence[Entry]) -> Entry:
    """The first, with the fullest abstract and whatever the others add. A value that differs becomes a note."""
    entry = list(entries[0])
    for other in entries[1:]:
        if len("".join(values_of(other, "AB"))) > len("".join(values_of(entry, "AB"))):
            entry = [(tag, value) for tag, value in entry if _SAME.get(tag, tag) != "AB"]
        kinds, known = {_SAME.get(tag, tag) for tag, _ in entry}, {_gist(value) for _, value in entry}
        for tag, value in other:
            kind, is_new = _SAME.get(tag, tag), _gist(value) not in known
            if kind not in kinds or (kind in _POOLED and is_new):
                entry.append((tag, value))
            elif is_new and kind not in ("TY", "TI", "AB", "AU"):
                entry.append(("N1", f"{tag} of a duplicate: {value}"))
    return entry


def source_mark(name: str) -> tuple[str, str]:
    return "N1", f"LogLog source: {name}"


def sources_named(text: str) -> set[str]:
    """The files from which an export of LogLog's was made."""
    return set(re.findall(r"^N1  - LogLog source: ([^\r\n]*)", text, re.MULTILINE))


def marked(entry: Entry, decision: str, label: str, reason: str, note: str) -> Iterator[tuple[str, str]]:
    """In place of any earlier decision."""
    for tag, value in entry:
        noted = _NOTED.fullmatch(value.strip()) if tag == "N1" else None
        if not ((tag == "KW" and _DECIDED.fullmatch(value.strip())) or (noted and noted[1] != "source")):
            yield tag, value
    if decision:
        yield "KW", f"LogLog: {decision}"
    for name, value in {"label": label, "reason": reason, "note": note}.items():
        if value:
            yield "N1", f"LogLog {name}: {value}"


def take_marks(record: Mapping[str, list[str]]) -> dict[str, str]:
    """Takes LogLog's own out of a record's keywords and notes, and gives them as cells."""
    keywords, notes = record.get("keywords", []), record.get("notes", [])
    decision = next((found[1] for found in map(_DECIDED.fullmatch, keywords) if found), "")
    noted = {found[1]: found[2] for found in map(_NOTED.fullmatch, notes) if found}
    keywords[:] = [each for each in keywords if not _DECIDED.fullmatch(each)]
    notes[:] = [each for each in notes if not _NOTED.fullmatch(each)]
    label = "" if decision == NOT_READ else noted.get("label") or (INCLUDED if decision == MAYBE else decision)
    cells = {DECISION: label, REASONS: noted.get("reason", "")} if decision or label else {}
    others = {MAYBE: "yes" * (decision == MAYBE), OWN_NOTE: noted.get("note", "")}
    return cells | {name: value for name, value in others.items() if value}
