"""What a person has said of one document, and the key by which that document is found again."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from ..base.progress import Progress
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
    AGAIN = "again"  # for the codes that were made since
    BY_HAND = "by hand"  # in a table
    THEME = "theme"  # a model's draft, which the queues still ask about


class Key(NamedTuple):
    """The text decides which document is meant. The rest only tells copies of one text apart."""

    text: str  # its digest
    id: str
    fields: str  # a checksum of its other columns


class Opinion(NamedTuple):
    """Another coder's label. It measures agreement, and never trains or scores a model."""

    coder: str
    label: str  # a tag
    read: str = ""  # the tags of the codes that they looked for; empty if that is not known


SECOND_CODER = "Second coder"  # for one whose name was never given


@dataclass(frozen=True)
class Annotation:
    """The default says nothing, and leaves the file's label standing."""

    label: str = ""  # a class's tag; empty, if the user gave it, takes the file's label away
    by: LabelSource = LabelSource.FILE
    chosen: Strategy = Strategy.NONE
    sought: str = ""  # with Strategy.LIKELY, the tag of the class that the queue was looking for
    pile: int = 0  # a checksum of the documents that the queue could pick from; 0 if that is not known
    turn: int = 0  # the number of the edit that first labelled it
    reviewed: bool = False  # it has been labelled again since, so no queue asks about it any more
    corrected: bool = False  # and was given another label, perhaps at a model's prompting
    skipped: bool = False
    maybe: bool = False  # it has the label of those included, but the reviewer was in doubt
    reason: str = ""  # for its exclusion
    note: str = ""
    coder: str = ""  # the name of the user who gave the label, if they have said it
    others: tuple[Opinion, ...] = ()
    first: str = ""  # with those, the tag of the label that it had before its first review
    first_read: str = ""  # and the tags of the codes that had been looked for by then
    unread: str = ""  # the tags of the codes that were made after it was labelled
    opening: str = ""  # by which to know the document if it goes missing
    copies: int = 0  # how many documents had this very text, if it was not alone

    @property
    def has_users_label(self) -> bool:
        return self.by is LabelSource.USER and bool(self.label)

    @property
    def is_persons(self) -> bool:
        """Whether it holds anything that could not be worked out again."""
        return self.by is LabelSource.USER or bool(self.note or self.others)

    @property
    def tags(self) -> tuple[str, ...]:
        """Of every coder's label."""
        return self.label, *(each.label for each in self.others)

    @property
    def without_label(self) -> "Annotation":
        return Annotation(note=self.note, others=self.others, first=self.first, first_read=self.first_read)

    @property
    def bare(self) -> "Annotation":
        """Without what only serves to know its document."""
        return replace(self, opening="", copies=0) if self.opening or self.copies else self


BLANK = Annotation()


def key_of_row(corpus: ShapedCorpus, row: int) -> Key:
    documents = corpus.documents
    left_out = (*documents.columns.labels, documents.columns.wave)
    others = sorted((name, cells[row]) for name, cells in documents.fields.items() if name not in left_out)
    checksum = zlib.crc32("\0".join(cell for _, cell in others).encode("utf-8", "replace"))
    return Key(documents.digests[row].tobytes().hex(), documents.ids[row], f"{checksum:08x}")


def opening_of_row(corpus: ShapedCorpus, row: int) -> str:
    return " ".join(corpus.documents.text(row, OPENING_BYTES).split())


# From the surest likeness to the least. A row's id is its number, so its other columns say more.
LIKENESSES: tuple[Callable[[Key], Hashable], ...] = (
    lambda key: key,
    lambda key: (key.text, key.fields),
    lambda key: (key.text, key.id),
    lambda key: key.text,
)


def match_rows(tiers: Sequence[Mapping[Key, Annotation]], corpus: ShapedCorpus, progress: Progress) -> dict[Key, int]:
    """Each row goes to one key at most, and only to one with the very same text. Earlier tiers choose first."""
    texts = {key.text for annotations in tiers for key in annotations}
    digests = corpus.documents.digests
    rows = progress.each(range(len(corpus) if texts else 0), "Finding your labels")
    free = {row: key_of_row(corpus, row) for row in rows if digests[row].tobytes().hex() in texts}
    copies = Counter(key.text for key in free.values())
    hidden = texts and texts.intersection(digest.tobytes().hex() for digest in corpus.left_out)
    # Those that name one document. Files have no other columns, so there only the name does.
    conclusive = LIKENESSES[: 2 if corpus.documents.table_columns else 1]
    found: dict[Key, int] = {}

    def may_be_a_copy(key: Key, annotation: Annotation, columns_hold: bool) -> bool:
        """Whether the marked document may be gone, so that a loose likeness would give its annotation to another."""
        now = copies[key.text]
        return key.text in hidden or now < annotation.copies or (columns_hold and 0 < annotation.copies < now)

    columns_hold = False  # so that the failure of a checksum is not just that of every row
    for annotations in tiers:
        for likeness in LIKENESSES:
            alike = defaultdict(list)
            for row, key in reversed(free.items()):
                alike[likeness(key)].append(row)
            is_conclusive = likeness in conclusive
            for key, annotation in annotations.items():
                candidates = key not in found and alike.get(likeness(key))
                if candidates and (is_conclusive or not may_be_a_copy(key, annotation, columns_hold)):
                    found[key] = candidates.pop()
                    del free[found[key]]
                    columns_hold |= is_conclusive
    return found
