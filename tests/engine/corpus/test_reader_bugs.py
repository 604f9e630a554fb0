"""A bug in a reader is never put down to the file, and a fault in the file is never taken for a bug."""

import json
import random
from pathlib import Path

import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.files.model_files import open_model
from loglog_gui.engine.files.project import open_project
from tests.documents import DOCUMENTS, TABLES, as_zip, load, unzipped
from tests.support import write_folder

FIXTURES = Path(__file__).parents[2] / "fixtures"
SAVED = sorted(path.name for path in FIXTURES.iterdir() if path.suffix in (".loglog", ".llproj"))
BUGS = [KeyError, ValueError, TypeError, AttributeError]  # just what damage gives too
GONE = object()


def plant(monkeypatch, name, kind):
    def bug(*arguments):
        raise kind("planted")

    monkeypatch.setattr(f"loglog_gui.engine.{name}", bug)


def open_saved(path):
    return open_project(path, Progress()) if path.suffix == ".llproj" else open_model(path)


@pytest.mark.parametrize("kind", BUGS)
@pytest.mark.parametrize(
    ("suffix", "name"),
    [
        ("html", "formats.markup.normalise_spaces"),
        ("md", "formats.markup.html_text"),
        ("xml", "formats.xml.flatten"),
        ("docx", "formats.office._vanishes"),
        ("odt", "formats.opendocument._is_hidden"),
        ("rtf", "formats.rtf.normalise_spaces"),
        ("pdf", "formats.pdf.normalise_spaces"),
        ("eml", "formats.mail.read_text"),
        ("epub", "formats.package.read_html"),
        ("pptx", "formats.office._is_unread_shape"),
        ("srt", "formats.subtitles.html_text"),
        ("xlsx", "tables.workbooks._cells"),
        ("ods", "tables.sheet_scan._ods"),
    ],
)
def test_a_bug_in_a_reader_keeps_its_traceback(tmp_path, monkeypatch, suffix, name, kind):
    plant(monkeypatch, f"corpus.{name}", kind)
    content = DOCUMENTS[suffix](str(tmp_path)) if suffix in DOCUMENTS else TABLES[suffix]([["text"], ["word"]])
    with pytest.raises(kind, match="planted") as caught:
        load(write_folder(tmp_path, {f"t.{suffix}": content}) / f"t.{suffix}")
    assert caught.traceback[-1].name == "bug"


def test_calling_a_library_wrongly_is_a_bug_and_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("zipfile.ZipFile.getinfo", lambda: None)
    parts = {"[Content_Types].xml": "", "_rels/.rels": "", "word/document.xml": ""}
    with pytest.raises(TypeError, match=r"While reading a/t\.docx"):
        load(write_folder(tmp_path, {"a/t.docx": as_zip(parts)}))


@pytest.mark.parametrize("kind", BUGS)
@pytest.mark.parametrize("name", SAVED)
def test_a_bug_in_opening_a_sound_model_or_project_keeps_its_traceback(monkeypatch, name, kind):
    plant(monkeypatch, "files.archive.Folder.record", kind)
    with pytest.raises(kind, match="planted"):
        open_saved(FIXTURES / name)


def variations(value):
    """Copies with one part, at any depth, removed or given another type."""
    yield from (GONE, None, -1, 0, 1e999, "x", [], [[]], {}, {"x": 1})
    if isinstance(value, dict):
        for key in value if "lowercase" not in value else ["lowercase"]:
            for part in variations(value[key]):
                yield {name: each for name, each in (value | {key: part}).items() if each is not GONE}
    elif isinstance(value, list) and value:
        yield from ([*([] if part is GONE else [part]), *value[1:]] for part in variations(value[0]))


@pytest.mark.slow
@pytest.mark.parametrize("name", SAVED)
def test_a_file_with_any_part_of_its_json_wrong_opens_or_is_called_damaged(tmp_path, name):
    members, refusals = unzipped((FIXTURES / name).read_bytes()), []
    changes = [
        {member: json.dumps(value)}
        for member in members
        if member.endswith(".json")
        for value in variations(json.loads(members[member]))
        if value is not GONE
    ]
    for change in random.Random(0).sample(changes, min(len(changes), 150)):
        (tmp_path / name).write_bytes(as_zip(members | change, compression=0))
        try:
            open_saved(tmp_path / name)
        except LogLogError as error:
            refusals.append(str(error))
    assert len(refusals) > 20
    assert all("is damaged" in message for message in refusals)
