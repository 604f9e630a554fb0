"""What a folder's layout means: classes, a fixed split, and files that are not documents."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..base.progress import Progress
from .builder import Collection
from .files import File
from .formats.documents import extract, suffix_of
from .report import Unreadable
from .settings import ImportSettings
from .tables.grid import TABLE_SUFFIXES

SPLIT_FOLDER = re.compile(r"(?:.*[-_ .])?(train|test)(?:ing)?", re.IGNORECASE)
ABOUT_THE_CORPUS = re.compile(r"(read ?me|licen[cs]e|copying|citation|changelog)\b.*", re.IGNORECASE)


def find_split(files: Sequence[File]) -> dict[str, bool]:
    """Folder name → whether it is the test part; empty unless there is just one of each."""
    matches = {name: SPLIT_FOLDER.fullmatch(name) for name in {f.parts[0] for f in files if len(f.parts) > 1}}
    roles = {name: match[1].lower() if match else "" for name, match in matches.items()}
    if sorted(roles.values()) != ["test", "train"]:
        return {}
    return {name: role == "test" for name, role in roles.items()}


def add_files(
    collection: Collection, files: Sequence[File], settings: ImportSettings, is_test: bool, progress: Progress
) -> None:
    split = find_split(files)
    labels_table = Path(settings.labels).name
    has_folders = any(len(file.parts) > 1 for file in files)
    for file in progress.each(files, "Reading documents"):
        path = "/".join(file.parts)
        name = file.parts[-1]
        inside = file.parts[1:] if file.parts[0] in split else file.parts
        label = inside[0] if len(inside) > 1 else ""
        if name == labels_table:
            if label:  # among the documents, it may be one of them
                collection.skip(path, "It has the name of the labels table.", "If it is a document, rename it.")
            continue
        if (has_folders or labels_table) and not label and ABOUT_THE_CORPUS.fullmatch(name):
            collection.skip(path, "It describes the corpus and is not one of its documents.")
            continue
        if suffix_of(name) in TABLE_SUFFIXES:
            collection.skip(path, "It is a table, not a document.", "Open it on its own, or take the labels from it.")
            continue
        try:
            extracted = extract(name, file.read(), settings.encoding, progress)
        except Unreadable as error:
            collection.skip(path, error.reason, error.remedy)
            continue
        except Exception as error:
            error.add_note(f"While reading {path}")
            raise
        if extracted.encoding:
            collection.encodings[extracted.encoding] += 1
        for warning in extracted.warnings:
            collection.remark(path, *warning)
        collection.add(path, extracted.text, label, is_test or split.get(file.parts[0], False), extracted.fields)
