"""Codebooks from tables, and from lines that were typed or pasted."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...base.errors import LogLogError, Unreadable
from ...base.progress import Progress
from ...base.values import key_of, normalise_value
from ...corpus.files import read_file
from ...corpus.formats.plain import read_text
from ...corpus.settings import ImportSettings
from ...corpus.tables.delimited import SEPARATORS, read_rows
from ...corpus.tables.grid import cell_at, column_of, is_filled
from ...corpus.tables.multiple import first_grid
from ...corpus.tables.names import words_of
from ...tasks.codebook import Code, Codebook, combined

# The first of each that a table has is taken: beside “Label”, a “Code” is likely a number.
NAMES = (
    *("name", "label", "subcode", "code", "class", "category", "theme", "topic", "intent", "tag", "node"),
    *("codes", "classes", "categories", "labels", "kategorie", "catégorie", "categoría", "código", "nom", "nombre"),
)
DEFINITIONS = frozenset(
    (
        *("definition", "definitions", "description", "descriptions", "meaning", "criteria", "inclusion", "memo"),
        *("explanation", "comment", "beschreibung", "définition", "definición", "descripción", "definitie"),
    )
)
EXAMPLES = frozenset(("example", "examples", "quote", "quotes", "beispiel", "ankerbeispiel", "exemple", "ejemplo"))
# A model would take what is said of the documents that do not belong for a likeness of those that do.
CONTRARY = frozenset(("exclusion", "exclude", "not", "non", "counter", "negative"))
TITLE_ROWS = 10
MOST_NAME_WORDS = 12
ASK = "Head one column “code” and another “definition”."
_BULLET = re.compile(r"^\s*(?:[-*•·▪–]|\d+[.)])\s+")
_PARTING = re.compile(r"\s*(?::(?=\s|$)|：)\s*|\s+[-–—=]\s+")
_EXAMPLE = re.compile(r"(?:examples?\s*:|e\.g\.[:,]?)\s*", re.IGNORECASE)
_QUOTED = re.compile(r'[“"]([^“”"]+)[”"]')
Rows = Sequence[Sequence[str]]


def _examples(cell: str) -> list[str]:
    """One to a line, or parted by bars, or each in quotation marks."""
    if not _QUOTED.sub("", cell).strip(" ,;.|\r\n"):
        return _QUOTED.findall(cell)
    return [_BULLET.sub("", part) for part in re.split(r"[|\r\n]", cell)]


def codebook_of(codes: Iterable[tuple[str, str, Iterable[str]]]) -> Codebook:
    """Tidied. A name that is repeated, in any spelling, is one code."""
    spellings: dict[str, str] = {}
    return combined(
        Code(
            spellings.setdefault(key_of(name), normalise_value(name)),
            " ".join(definition.split()),
            tuple(" ".join(example.split()) for example in examples if example.strip()),
        )
        for name, definition, examples in codes
        if name.strip()
    )


def _heading(row: Sequence[str]) -> tuple[int, list[int], list[int]] | None:
    """The columns of the names, the definitions and the examples, if this row is the heading."""
    words = [each if len(each := words_of(cell)) <= 4 and not each & CONTRARY else set() for cell in row]
    examples = [place for place, each in enumerate(words) if each & EXAMPLES]
    definitions = [place for place, each in enumerate(words) if each & DEFINITIONS and place not in examples]
    others = [place for place, cell in enumerate(row) if cell and place not in (*examples, *definitions)]
    names = [place for name in NAMES for place in others if name in words[place] and len(words[place]) <= 2]
    if not (definitions or examples):
        is_heading = names and all(key_of(cell) in (*NAMES, "id", "") for cell in row) and len(row) > 1
        return (names[0], [], []) if is_heading else None
    is_plain = all(len(words[place]) == 1 for place in (*definitions, *examples))
    return ((names or others)[0], definitions, examples) if names or (others and is_plain) else None


def _from_rows(rows: Rows) -> Codebook:
    used = [place for place in range(max(map(len, rows), default=0)) if column_of(rows, place)]
    rows = [[cell_at(row, place).strip() for place in used] for row in rows if is_filled(row)]
    if len(used) <= 1:
        return _from_lines([row[0] for row in rows])
    headings = ((top + 1, columns) for top, row in enumerate(rows[:TITLE_ROWS]) if (columns := _heading(row)))
    if not (found := next(headings, None)):
        first = next((top for top, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
        has_title = all(sum(map(bool, row)) > 1 for row in rows[first:])
        is_numbered = len(used) > 2 and all(row[0].rstrip(".").isdigit() for row in rows[first:])
        found = first * has_title, (int(is_numbered), [1 + is_numbered], list(range(2 + is_numbered, len(used))))
    top, (name, definitions, examples) = found
    codes = []
    last = ""
    for row in rows[top:]:
        definition = " ".join(row[place] for place in definitions)
        if list(row) == list(rows[top - 1]) and top:  # the heading again, on a new page
            continue
        if not (last := row[name] or last):  # a name may be written once for the rows below it
            raise LogLogError(f"“{' '.join(row).strip()[:60]}” belongs to no code. {ASK}")
        codes.append((last, definition, [example for place in examples for example in _examples(row[place])]))
    return codebook_of(codes)


def _from_lines(lines: Sequence[str]) -> Codebook:
    """Each is “name: definition”, a name alone, or an example or more of the definition above it."""
    lines = [line for line in lines if line.strip()]
    is_parted = [bool(_PARTING.search(_BULLET.sub("", line).rstrip(": "))) for line in lines]
    if len(lines) > 1 and (key_of(lines[0]) in NAMES or ("codebook" in words_of(lines[0]) and not is_parted[0])):
        del lines[0]
    codes: list[tuple[str, list[str], list[str]]] = []
    for line in lines:
        text = _BULLET.sub("", line).strip()
        name, *rest = _PARTING.split(text, maxsplit=1)
        is_prose = len(name.split()) > MOST_NAME_WORDS or (not rest and name.endswith("."))
        if codes and (example := _EXAMPLE.match(text)):
            codes[-1][2].extend(_examples(text[example.end() :]))
        elif codes and (is_prose or key_of(name) in DEFINITIONS):
            codes[-1][1].append(text if is_prose else "".join(rest))
        elif key_of(name) in NAMES and rest:
            if key_of(rest[0]) not in DEFINITIONS:  # “Code: Price”, and not the heading
                codes.append((rest[0], [], []))
        elif len(name.split()) > MOST_NAME_WORDS:
            raise LogLogError(f"“{text[:60]}…” is too long for a name. Write each line as “name: definition”.")
        else:
            codes.append((name.strip("*"), [each.lstrip("* ") for each in rest], []))
    return codebook_of((name, " ".join(parts), examples) for name, parts, examples in codes)


def parse_codebook(text: str) -> Codebook:
    """Lines, or the cells of a table: copied from a spreadsheet, or parted by commas, semicolons or bars."""
    lines = [line for line in text.splitlines() if line.strip() and line.strip(" |-:")]
    for name, separator in SEPARATORS.items():
        rows = read_rows([f"{line}\n" for line in lines], name, Progress())[0]
        # The separator must come before any colon, or it is part of a definition.
        parted = sum(len(row) > 1 and bool(row[0] or separator == "|") and not _PARTING.search(row[0]) for row in rows)
        has_heading = any(_heading([cell.strip() for cell in row]) for row in rows[:TITLE_ROWS] if len(row) > 1)
        is_bullets = separator == "\t" and all(_BULLET.fullmatch(f"{row[0]} ") for row in rows if row)
        if not is_bullets and (has_heading or parted > (len(rows) / 2 if separator in "\t|" else len(rows) - 1)):
            return _from_rows(rows)
    return _from_lines(lines)


def is_codebook(text: str) -> bool:
    """Whether what was pasted is more than one name."""
    return len(text.strip().splitlines()) > 1 or "\t" in text.strip() or bool(re.search(r":\s+\S+\s+\S+\s+\S", text))


def read_codebook(path: Path, progress: Progress) -> Codebook:
    if path.suffix.lower() in (".txt", ".md"):
        try:
            found = parse_codebook(read_text(read_file(str(path))).text)
        except Unreadable as problem:
            raise LogLogError(f"“{path.name}” cannot be read. {problem.reason}") from None
    else:
        grid = first_grid(path, ImportSettings(), progress)[0]
        found = _from_rows([grid.names, *grid.rows] if grid.names else grid.rows)
    if not found:
        raise LogLogError(f"“{path.name}” holds no codes. {ASK}")
    return found
