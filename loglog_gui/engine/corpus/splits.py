"""Folders and tables whose names say that they are the training, validation, test or unlabelled documents."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..base.wording import listed
from .file import File
from .report import Remark

TRAIN, VALIDATION, TEST = "train", "validation", "test"
_ROLE = (
    rf"(?:(?P<{TRAIN}>train(?:ing)?)|(?P<{VALIDATION}>dev(?:elopment)?|val(?:id(?:ation)?)?)|(?P<{TEST}>test(?:ing)?))"
)
_FOLDER = re.compile(rf"(?:.*[-_ .])?{_ROLE}(?:[-_ ]?(?:set|data))?", re.IGNORECASE)
_FILE = re.compile(rf"(?<![a-z]){_ROLE}(?:set|data)?(?![a-z])", re.IGNORECASE)
_UNLABELLED = re.compile(r"(?:un|not[-_ ]?)(?:labell?ed|coded)|to[-_ ]?(?:label|code|classify)", re.IGNORECASE)
_KNOWN = re.compile(r"known|labell?ed|coded", re.IGNORECASE)
_UNKNOWN = re.compile(r"unknown|disputed", re.IGNORECASE)


class Split(NamedTuple):
    is_test: dict[str, bool]  # by name; empty if there is no split
    remarks: list[Remark]


def role_of_file(name: str) -> str:
    roles = [match.lastgroup for match in _FILE.finditer(name)]
    return roles[-1] or "" if roles else ""


def _split(roles: dict[str, str]) -> Split:
    found = set(roles.values())
    if TRAIN not in found or len(found) < 2:
        return Split({}, [])
    held_out = TEST if TEST in found else VALIDATION
    remarks = []
    if names := [name for name, role in roles.items() if role == VALIDATION]:
        use = (
            "join the training ones, since tuning has folds of its own"
            if TEST in found
            else "serve as the test documents"
        )
        remedy = "For another split, open the training part alone, and name the test part (--test)."
        remarks.append(Remark(names[0], f"The documents of {listed(names)} {use}.", remedy, quiet=True))
    return Split({name: role == held_out for name, role in roles.items()}, remarks)


def split_of_folders(files: Iterable[File]) -> Split:
    """There is one only if each of the top folders has a role of its own."""
    names = {file.parts[0] for file in files if len(file.parts) > 1}
    roles = {name: match.lastgroup or "" if (match := _FOLDER.fullmatch(name)) else "" for name in sorted(names)}
    return _split(roles if all(roles.values()) and len(set(roles.values())) == len(roles) else {})


def labelled_and_not(files: Sequence[File]) -> tuple[str, set[str]]:
    """The top folder that holds the classes' folders, if one does; and those that hold documents without a label.

    “Unknown” may be a class like any other, unless all that is beside it is “known”.
    """
    names = {file.parts[0] for file in files if len(file.parts) > 1}
    unlabelled = set(filter(_UNLABELLED.fullmatch, names))
    others = [name for name in names - unlabelled if not _UNKNOWN.fullmatch(name)]
    if len(others) == 1 < len(names) and _KNOWN.fullmatch(others[0]):
        return others[0], names - set(others)
    return "", unlabelled


def split_of_files(paths: Iterable[str]) -> Split:
    """Of those that have a role, in their own name or else in their folder's."""
    roles = {path: role_of_file(path.rpartition("/")[2]) or role_of_file(path) for path in paths}
    return _split({path: role for path, role in roles.items() if role})
