"""Sizes past which input is refused rather than attempted. docs/input.md lists them."""

import zipfile

from .report import Unreadable

DOCUMENT_BYTES = 256 << 20
TABLE_BYTES = 2 << 30
UNPACKED_DOCUMENT_BYTES = 512 << 20  # of a DOCX or ODT file
UNPACKED_ZIP_BYTES = 16 << 30
SHEET_CELLS = 100_000_000  # also the spreadsheet library's own limit
FOLDER_DEPTH = 32
TOKEN_CHARACTERS = 200


def size_text(size: int) -> str:
    return f"{size / (1 << 30):.3g} GB" if size >= 1 << 30 else f"{size / (1 << 20):.3g} MB"


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Unreadable(f"It is {size_text(size)}, past the limit of {size_text(limit)} for {what}.", "Split it up.")
