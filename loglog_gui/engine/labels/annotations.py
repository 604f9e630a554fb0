"""What a person has said of one document, and the key by which that document is found again."""

import zlib
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from ..corpus.shaping.targets import LabelSource, ShapedCorpus

OPENING_BYTES = 120


class Strategy(StrEnum):
    """How a document came to be labelled."""

    NONE = ""
    RANDOM = "random"
    USEFUL = "useful"
    LIKELY = "likely"
    SEARCH = "search"
    DOUBTED = "doubted"
    DISPUTED = "disputed"
    BY_HAND = "by hand"  # in a table
    THEME = "theme"  # a model's draft, which the queues still ask about


class Key(NamedTuple):
    """The text decides which document is meant. The rest only tells copies of one text apart."""

    text: str  # its digest
    id: str
    fields: str  # a checksum of its other columns


@dataclass(frozen=True)
class Annotation:
    """The default says nothing, and leaves the file's label standing."""

    label: str = ""  # a class's tag; empty, if the user gave it, takes the file's label away
    by: LabelSource = LabelSource.FILE
    chosen: Strategy = Strategy.NONE
    sought: str = ""  # with Choice.LIKELY, the tag of the class that the queue was looking for
    turn: int = 0  # the number of the edit that first labelled it
    reviewed: bool = False  # it has been labelled again since, so no queue asks about it any more
    corrected: bool = False  # and was given another label, perhaps at a model's prompting
    skipped: bool = False
    note: str = ""
    second: str = ""  # the tag of the label that a second person gave
    first: str = ""  # with that, the tag of the label that it had before its first review
    opening: str = ""  # by which to know the document if it goes missing
    copies: int = 0  # how many documents had this very text, if it was not alone

    @property
    def has_users_label(self) -> bool:
        return self.by is LabelSource.USER and bool(self.label)

    @property
    def is_persons(self) -> bool:
        """Whether it holds anything that could not be worked out again."""
        return self.by is LabelSource.USER or bool(self.note or self.second)

    @property
    def bare(self) -> "Annotation":
        """Without what only serves to know its document."""
        return replace(self, opening="", copies=0) if self.opening or self.copies else self


BLANK = Annotation()


def key_of_row(corpus: ShapedCorpus, row: int) -> Key:
    documents = corpus.documents
    others = sorted(
        (name, cells[row]) for name, cells in documents.fields.items() if name not in documents.columns.labels
    )
    checksum = zlib.crc32("\0".join(cell for _, cell in others).encode("utf-8", "replace"))
    return Key(documents.digests[row].tobytes().hex(), documents.ids[row], f"{checksum:08x}")


def opening_of_row(corpus: ShapedCorpus, row: int) -> str:
    return " ".join(corpus.documents.text(row, OPENING_BYTES).split())
