"""CoNLL-U, through the conllu package: a row for each document, with its words as written and as lemmas."""

import re
from collections.abc import Iterator
from typing import Any

from ...base.damage import parsing
from ...base.errors import Unreadable
from ...base.progress import Progress
from ..formats.plain import read_text
from ..report import Fix, Remark
from ..settings import ImportSettings
from .grid import Grid, Roles

FORMS, LEMMAS = "forms", "lemmas"
SIGNATURE = rb"(?:#.*\n|\s)*+1(?:-\d)?\t[^\t\n]+\t[^\t\n]+\t(?:[A-Z]{1,5}|_)(?:\t[^\t\n]+){6}\r?\n"
_NOT_CONLLU = "It is not valid CoNLL-U, which has ten columns parted by tabs.", "Export it again as CoNLL-U."


def _forms(sentence: Any) -> Iterator[str]:
    """A contraction, such as du, stands for the words that follow it."""
    covered = 0
    for token in sentence:
        number = token["id"]
        if isinstance(number, tuple) and number[1] == "-":
            covered = number[2]
        elif not isinstance(number, int) or number <= covered:
            continue
        yield token["form"] + ("" if (token["misc"] or {}).get("SpaceAfter") == "No" else " ")


def _lemmas(sentence: Any) -> Iterator[str]:
    for token in sentence:
        if isinstance(token["id"], int):
            yield token["form"] if token["lemma"] == "_" else token["lemma"]


def read_treebank(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    import conllu
    from conllu.exceptions import ParseException

    decoded = read_text(data, settings.encoding)
    documents: list[tuple[str, list[str], list[str]]] = []
    for block in progress.each(re.split(r"\n\s*\n", re.sub(r"\r\n?", "\n", decoded.text))):
        with parsing(Unreadable(*_NOT_CONLLU), ParseException):
            sentences = conllu.parse(block)
        for sentence in sentences:
            if not all(token.keys() >= {"id", "form", "lemma", "misc"} for token in sentence):
                raise Unreadable(*_NOT_CONLLU)
            if not documents or re.search(r"^# *newdoc\b", block, re.MULTILINE):
                documents.append((sentence.metadata.get("newdoc id") or "", [], []))
            documents[-1][1].append("".join(_forms(sentence)).strip())
            documents[-1][2].append(" ".join(_lemmas(sentence)))
    rows = [["\n".join(forms).strip(), "\n".join(lemmas).strip(), name] for name, forms, lemmas in documents]
    choice = Remark(
        "",
        "It is CoNLL-U, which has each word both as written and as a lemma.",
        f"The text column chooses: {FORMS}, which is usual, or {LEMMAS} (--text-column {LEMMAS}).",
        fixes=(Fix("Count the lemmas", (("text_column", LEMMAS),)),),
    )
    return Grid(
        rows,
        names=[FORMS, LEMMAS, "id"],
        encoding=decoded.encoding,
        remarks=[*decoded.warnings, choice],
        roles=Roles((FORMS,), alternatives=(FORMS, LEMMAS)),
    )
