"""What an import left out or is unsure of."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# Reasons that several readers give, each with its remedy.
DAMAGED = (
    "It is damaged, or is not the kind of file that its name says.",
    "Open it in its own program and save it again.",
)
PASSWORD = "It is protected by a password.", "Save a copy without the password."


@dataclass(frozen=True)
class Remark:
    path: str
    reason: str
    remedy: str = ""
    skipped: bool = False
    notable: bool = False  # a guess that the user should hear of without asking


@dataclass(frozen=True)
class ImportReport:
    remarks: tuple[Remark, ...] = ()
    encodings: Mapping[str, int] = field(default_factory=dict)  # name → files

    @property
    def skipped(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.skipped]


class Unreadable(Exception):
    """One file gives no text. The import goes on without it."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.remedy = remedy
