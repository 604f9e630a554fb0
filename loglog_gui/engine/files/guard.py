"""The guard that every save passes: what may not be replaced, and what a file may be called."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ..base.errors import LogLogError
from ..base.system import is_forbidden_name, portable_name
from .inputs import is_in_use

# Endings that promise a format. Any other, such as .tmp or .v2, promises nothing and is left as it is.
_FORMATS = """
    7z arff arrow bmp bz2 conllu csv db dbf doc docm docx dta eml eps epub feather gif gz h5 htm html ipynb joblib jpeg
    jpg json jsonl llproj loglog mat mbox md mtx ndjson npy npz numbers odp ods odt onnx pages parquet pdf pickle pkl
    png ppt pptx ps pt py r rar rda rdata rds ris rtf safetensors sas7bdat sav sql sqlite srt svg tab tar tex tgz tif
    tiff toml tsv txt webp xhtml xls xlsb xlsm xlsx xml xz yaml yml zip zst
"""
FORMAT_SUFFIXES = frozenset(_FORMATS.split())


def suffix(path: Path) -> str:
    return path.suffix.lower()[1:]


def free_name(path: Path) -> Path:
    names = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


class TargetRefused(LogLogError):
    """Nothing was written. `instead` is a free name beside the one that was asked for."""

    def __init__(self, path: Path, reason: str, instead: Path | None = None) -> None:
        self.instead = free_name(instead or path)
        super().__init__(f"“{path.name}” was not saved: {reason}. Choose another name, such as “{self.instead.name}”.")


def check_name(path: Path) -> None:
    """Windows would write con.csv to the console, and a:b.csv into a hidden stream of the file a."""
    if is_forbidden_name(path.name):
        raise TargetRefused(path, "Windows does not allow that name", path.with_name(portable_name(path.name)))


def check_target(path: Path, suffixes: Sequence[str] = ()) -> None:
    """`suffixes` are the endings that are true of what is to be written, the usual one first."""
    check_name(path)
    misnamed = bool(suffixes) and suffix(path) in FORMAT_SUFFIXES.difference(suffixes)
    instead = path.with_suffix(f".{suffixes[0]}") if misnamed else path
    if os.path.isfile(path):  # noqa: PTH113 - never raises
        status = path.stat()
        if is_in_use(path, status):
            raise TargetRefused(path, "it is one of the inputs in use, and would be overwritten", instead)
        if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):  # to an administrator, all is accessible
            raise TargetRefused(path, "the file of that name is read-only", instead)
    if misnamed:
        endings = ", ".join(f".{each}" for each in suffixes)
        raise TargetRefused(path, f"this can be written as {endings}, but not as {path.suffix}", instead)
