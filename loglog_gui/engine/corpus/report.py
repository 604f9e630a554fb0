"""What an import left out or is unsure of."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from ..base.damage import parsing
from ..base.errors import LogLogError, Unreadable
from ..base.settings import Value

MAX_ALIKE = 5  # notes that a brief report lists one by one
NOTABLE_SHARE = 0.02  # of the documents, for a trouble that they share to be worth a warning

# Reasons that several readers give, each with its remedy.
DAMAGED = (
    "It is damaged, or is not the kind of file that its name says.",
    "Open it in its own program and save it again.",
)
EMPTY = "The file is empty.", "Save or export it again."
PASSWORD = "It is protected by a password.", "Save a copy without the password."


def parsing_file(*complaints: type[Exception], compiled: str = "") -> AbstractContextManager[None]:
    """`parsing`, with the usual words for a damaged file."""
    return parsing(Unreadable(*DAMAGED), *complaints, compiled=compiled)


@dataclass(frozen=True)
class Fix:
    """A remedy that one click can apply."""

    title: str
    changes: tuple[tuple[str, Value], ...]  # import, shaping or text settings, by name


UNDO = "Undo"


@dataclass(frozen=True)
class Remark:
    path: str
    reason: str
    remedy: str = ""
    skipped: bool = False
    notable: bool = False  # the user may have to act
    quiet: bool = False  # what was done unasked, or advice: worth a line, but no warning
    asks: bool = False  # only the user can say what the labels mean, and each of the `fixes` is an answer
    fixes: tuple[Fix, ...] = ()


@dataclass(frozen=True)
class ImportReport:
    remarks: tuple[Remark, ...] = ()
    encodings: Mapping[str, int] = field(default_factory=dict)  # name → files

    @property
    def skipped(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.skipped]

    @property
    def question(self) -> Remark | None:
        return next((remark for remark in self.remarks if remark.asks), None)

    def require_answers(self) -> None:
        if question := self.question:
            raise LogLogError(f"{question.reason} {question.remedy}")

    def in_brief(self) -> "ImportReport":
        """With many notes of one kind, such as duplicates, folded into their first. Skipped items all stay."""
        kinds: dict[Remark | str, list[Remark]] = {}
        for remark in self.remarks:
            kind = remark if remark.skipped or remark.notable or remark.quiet else remark.remedy or remark.reason
            kinds.setdefault(kind, []).append(remark)
        remarks = []
        for alike in kinds.values():
            first = alike[0]
            if len(alike) > MAX_ALIKE and not first.skipped:
                path = f"{first.path} and {len(alike) - 1:,} more"
                remarks.append(replace(first, path=path, reason=f"The first of these: {first.reason}"))
            else:
                remarks += alike
        return replace(self, remarks=tuple(remarks))
