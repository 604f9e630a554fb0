"""Truncated and altered files give text or a reason. The suite's time limit catches a hang."""

import json
import random
import re

import pytest

from loglog_gui.engine.base.errors import LogLogError
from tests.documents import COMPRESS, DOCUMENTS, LABELLED, RECORDS, TABLES, as_tar, as_zip, load, unzipped
from tests.support import write_folder

TEXT = "\n".join(text for _, text, _ in LABELLED)
ROWS = [["label", "text"], *([label, text] for label, text, _ in LABELLED)]
MAIN_PARTS = (
    *("word/document.xml", "content.xml", "xl/worksheets/sheet1.xml", "xl/workbook.xml"),
    *("ppt/presentation.xml", "ppt/slides/slide1.xml", "ppt/_rels/presentation.xml.rels"),
    *("META-INF/container.xml", "b/book.opf", "b/text/c 0.xhtml"),
)
TEXTS = [text for _, text, _ in LABELLED]
FOLDER = {"a/1.txt": TEXT, "b/é.txt": TEXT}
SOURCES = {
    **{suffix: write(ROWS) for suffix, write in TABLES.items()},
    **{suffix: write(TEXTS) for suffix, write in RECORDS.items()},
    **{f"csv.{suffix}": compress(TABLES["csv"](ROWS)) for suffix, compress in COMPRESS.items()},
    **{f"tar.{suffix}".strip("."): as_tar(FOLDER, suffix) for suffix in ("", *COMPRESS)},
    "zip": as_zip(FOLDER),
    "tables.zip": as_zip({"train.csv": TABLES["csv"](ROWS), "test.jsonl": TABLES["jsonl"](ROWS)}, compression=0),
    "json": json.dumps({"found": {"posts": [{"post": {"text": text}} for text in TEXTS]}}, indent=1).encode(),
    "columns.json": json.dumps({"text": TEXTS, "label": list("aaabbb")}).encode(),
    "nbib": "".join(f"PMID- 1\nTI  - {text}\n\n" for text in TEXTS).encode(),
}
TRIALS = 60


def altered(data, rng):
    at, other = rng.randrange(len(data)), rng.randrange(len(data))
    flipped = bytearray(data)
    for _ in range(rng.randint(1, 5)):
        flipped[rng.randrange(len(data))] = rng.choice([rng.randrange(256), rng.choice(b'0919"<>\\\n,{}&')])
    cut, spliced = data[:at], data[:at] + data[other:]
    return rng.choice([cut, spliced, data[:at] + rng.randbytes(8) + data[at:], bytes(flipped), bytes(flipped)])


def damaged(data, seed):
    """A zip's checksums catch most damage, so half of the time it is done to a part inside."""
    rng = random.Random(seed)
    parts = unzipped(data) if data.startswith(b"PK") else {}
    if (main := [name for name in MAIN_PARTS if name in parts]) and seed % 2:
        name = rng.choice(main)
        return as_zip(parts | {name: altered(parts[name], rng)}, compression=0)
    return altered(data, rng)


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_a_damaged_document_is_read_or_reported_and_stops_nothing(tmp_path, suffix):
    data = DOCUMENTS[suffix](TEXT)
    files = {f"{seed}.{suffix}": damaged(data, seed) for seed in range(TRIALS)} | {f"whole.{suffix}": data}
    corpus = load(write_folder(tmp_path, files))
    assert sorted([*corpus.documents.ids, *(remark.path for remark in corpus.report.skipped)]) == sorted(files)
    assert all(remark.reason and remark.remedy for remark in corpus.report.skipped)
    assert "montañas" in list(corpus.documents.texts)[-1]
    assert all((tmp_path / name).read_bytes() == content for name, content in files.items())


@pytest.mark.parametrize("suffix", SOURCES)
@pytest.mark.slow
def test_a_damaged_table_or_archive_is_read_or_refused_by_name(tmp_path, suffix):
    data = SOURCES[suffix]
    path, refusals = tmp_path / f"t.{suffix}", []
    for seed in range(TRIALS):
        path.write_bytes(damaged(data, seed))
        try:
            assert list(load(path).documents.texts)
        except LogLogError as error:
            refusals.append(str(error))
    assert [message for message in refusals if not re.search(rf"{path.name}|.csv|.jsonl", message)] == []


@pytest.mark.parametrize("suffix", RECORDS)
def test_a_damaged_file_of_records_stops_no_folder(tmp_path, suffix):
    files = {f"{seed}.{suffix}": damaged(SOURCES[suffix], seed) for seed in range(TRIALS)}
    corpus = load(write_folder(tmp_path, files))
    named = [*corpus.documents.ids, *(remark.path for remark in corpus.report.skipped)]
    assert {name.split()[0] for name in named} == set(files)
