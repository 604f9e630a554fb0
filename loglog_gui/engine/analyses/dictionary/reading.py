"""Dictionaries from tables, and from LIWC's `.dic` files."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...base.errors import LogLogError, Unreadable
from ...base.progress import Progress
from ...base.wording import listed
from ...corpus.files import read_file
from ...corpus.formats.plain import read_text
from ...corpus.settings import ImportSettings
from ...corpus.tables.grid import cell_at, column_of, is_filled
from ...corpus.tables.multiple import first_grid
from ...corpus.tables.names import words_of
from .dictionary import Dictionary

CATEGORY_NAMES = frozenset(
    (
        *("category", "categories", "class", "label", "code", "theme", "topic", "concept", "sentiment", "emotion"),
        *("polarity", "dimension", "group", "kategorie", "thema", "categorie", "catégorie", "categoria", "categoría"),
    )
)
WORD_NAMES = frozenset(
    (
        *("word", "words", "term", "terms", "pattern", "patterns", "keyword", "keywords", "phrase", "phrases", "entry"),
        *("token", "stem", "lemma", "dicterm", "wort", "wörter", "begriff", "mot", "mots", "palabra", "woord"),
    )
)
TITLE_ROWS = 10
ASK = "Head one column “category” and another “word”."
_TYPED = re.compile(r"[^\t,;:]+:[^\t:]+")
_CONDITION = re.compile(r"(?:\([\d ]*\)|<[^>]*>)\d*/?")  # LIWC's “like (02 134)125/464”; the last is its usual sense
Entries = Iterator[tuple[str, str]]


def _liwc(heading: str, body: str) -> Entries:
    names = {}
    for number, name in re.findall(r"^[ \t]*(\d+)[ \t,;]+([^\t\r\n]*[^\s,;])", heading, re.MULTILINE):
        names[int(number)] = name
        yield name, ""
    for line in filter(str.strip, body.splitlines()):
        word, tab, numbers = line.strip().partition("\t")
        if not tab:
            word, numbers = re.findall(r"(.*?)((?:[ ,;]+\d+)*)[ ,;]*$", word)[0]
        for number in map(int, re.findall(r"\d+", _CONDITION.sub(" ", numbers))):
            if number not in names:
                raise LogLogError(f"“{word}” is given category {number}, which is not listed at the top of the file.")
            yield names[number], word


def _long(rows: list[list[str]], category: int, word: int) -> Entries:
    """A name may be written once for the rows below it. A column of noughts and ones says which pairs hold."""
    others = (each for each in range(max(map(len, rows), default=0)) if each not in (category, word))
    holds = next((each for each in others if set(column_of(rows, each)) == {"0", "1"}), None)
    name = ""
    for row in rows:
        name = cell_at(row, category).strip() or name
        if not name:
            raise LogLogError(f"“{cell_at(row, word)}” has no category.")
        if holds is None or cell_at(row, holds) == "1":
            yield name, cell_at(row, word)


def _marked(rows: list[list[str]], names: list[str], word: int) -> Entries:
    """A column for each category, with a mark against its words."""
    for row in rows:
        marks = (place for place in range(len(names)) if place != word and cell_at(row, place).strip() not in ("", "0"))
        yield from ((names[place], cell_at(row, word)) for place in marks)


def _headless(rows: list[list[str]], stem: str) -> Entries:
    columns = [[cell.strip() for cell in column_of(rows, place)] for place in range(max(map(len, rows)))]
    filled = [list(filter(None, each)) for each in columns]
    distinct = [len(set(map(str.casefold, each))) for each in filled]
    if len(columns) == 1:
        return ((stem, word) for word in columns[0])
    if len(columns) == 2 and min(distinct) <= 0.75 * len(rows) and len(filled[0]) == len(filled[1]):
        category = int(distinct[1] < distinct[0])
        return _long(rows, category, 1 - category)
    if len(columns) == 2 and (len(rows) == 1 or any(re.search("[,;]", cell) for cell in columns[1])):
        return _long(rows, 0, 1)
    is_ragged = len(set(map(len, filled))) > 1
    has_no_gaps = all(own and each[: len(own)] == own for each, own in zip(columns, filled, strict=True))
    if has_no_gaps and (is_ragged or len(columns) > 2):  # a column for each category
        return ((name, word) for name, *words in filled for word in words)
    raise LogLogError(f"It is not clear which of {listed(rows[0], 3)} name the categories. {ASK}")


def _table(rows: list[list[str]], stem: str) -> Entries:
    used = [place for place in range(max(map(len, rows))) if any(map(str.strip, column_of(rows, place)))]
    rows = [[cell_at(row, place).strip() for place in used] for row in rows]
    for top, row in enumerate(rows[:TITLE_ROWS]):
        category, word = (
            [place for place, cell in enumerate(row) if len(words := words_of(cell)) <= 3 and words & names]
            for names in (CATEGORY_NAMES, WORD_NAMES)
        )
        word = [place for place in word if place not in category[:1]]
        if category and word:
            return _long(rows[top + 1 :], category[0], word[0])
        if word and len(set(map(str.casefold, filter(None, (each[-1] for each in rows[top + 1 :]))))) <= 2 < len(row):
            return _marked(rows[top + 1 :], row, word[0])
        if len(row) == 1 and word and not top:
            return _headless(rows[1:] or rows, stem)
    while len(used) > 1 and len(rows) > 1 and sum(map(bool, rows[0])) == 1:  # a title
        del rows[0]
    return _headless(rows, stem)


def read_dictionary(path: Path, progress: Progress) -> Dictionary:
    text = ""
    if path.suffix.lower() in (".dic", ".txt"):
        try:
            text = read_text(read_file(str(path))).text
        except Unreadable as problem:
            raise LogLogError(f"“{path.name}” cannot be read. {problem.reason}") from None
    _, *parts = re.split(r"^%[ \t,;]*\r?$", text, maxsplit=2, flags=re.MULTILINE)
    if len(parts) == 2:
        found = Dictionary.of(_liwc(*parts))
    elif _TYPED.fullmatch(text.strip().partition("\n")[0]):
        found = Dictionary.typed(text)
    else:
        rows = first_grid(path, ImportSettings(), progress)[0].rows
        found = Dictionary.of(_table(list(filter(is_filled, rows)), path.stem))
    if not found.lines:
        raise LogLogError(f"“{path.name}” holds no words. {ASK}")
    return found
