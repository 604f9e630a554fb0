"""Sizes past which input is refused rather than attempted. docs/reference/input.md lists them."""

import zipfile

from ..base.errors import LogLogError, Unreadable
from ..runtime import memory

DOCUMENT_BYTES = 256 << 20
TABLE_BYTES = 2 << 30
UNPACKED_DOCUMENT_BYTES = 512 << 20  # of an office file or an EPUB
UNPACKED_ZIP_BYTES = 16 << 30  # or of a tar
PDF_BYTES = 500 << 20  # of memory to read one, besides a multiple of its size
PDF_SIZES = 10
TAR_HEADER_BYTES = 1 << 20
SHEET_CELLS = 20_000_000  # from A1 to the last filled row and column
TABLE_CELLS = 100_000_000  # rows times columns
COLUMNS = 5_000
FOLDER_DEPTH = 32
UNFINISHED_TAGS = 20  # in HTML
HEADER_CHARACTERS = 10_000  # of one of an e-mail's headers; the rest is left out
TOKEN_CHARACTERS = 200


def size_text(size: int) -> str:
    return f"{size / (1 << 30):.3g} GB" if size >= 1 << 30 else f"{size / (1 << 20):.3g} MB"


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def of_file(as_table: bool) -> tuple[int, str]:
    return (TABLE_BYTES, "a table") if as_table else (DOCUMENT_BYTES, "a document")


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Unreadable(f"It is {size_text(size)}, past the limit of {size_text(limit)} for {what}.", "Split it up.")


def check_table(rows: int, columns: int, remedy: str = "Save a copy with only the columns that you need.") -> None:
    """Every row takes room in every column, however few of its cells are filled."""
    if columns > COLUMNS:
        raise LogLogError(f"The table has {columns:,} columns, past the limit of {COLUMNS:,}. {remedy}")
    size = f"{rows:,} rows and {columns:,} columns"
    if rows * columns > TABLE_CELLS:
        raise LogLogError(f"The table has {size}, past the limit of {TABLE_CELLS:,} cells. {remedy}")
    memory.require(24 * rows * columns, f"A table of {size}", remedy)  # as read, as collected and as shaped
