"""Truncated and altered files give text or a reason. The suite's time limit catches a hang."""

import random

import pytest

from loglog_gui.engine.base.errors import LogLogError
from tests.documents import DOCUMENTS, LABELLED, TABLES, as_zip, load, unzipped
from tests.support import write_folder

TEXT = "\n".join(text for _, text, _ in LABELLED)
ROWS = [["label", "text"], *([label, text] for label, text, _ in LABELLED)]
MAIN_PARTS = ("word/document.xml", "content.xml", "xl/worksheets/sheet1.xml", "xl/workbook.xml")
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


@pytest.mark.parametrize("suffix", [*TABLES, "zip"])
def test_a_damaged_table_or_zip_is_read_or_refused_by_name(tmp_path, suffix):
    data = as_zip({"a/1.txt": TEXT, "b/é.txt": TEXT}) if suffix == "zip" else TABLES[suffix](ROWS)
    path, refusals = tmp_path / f"t.{suffix}", []
    for seed in range(TRIALS):
        path.write_bytes(damaged(data, seed))
        try:
            assert list(load(path).documents.texts)
        except LogLogError as error:
            refusals.append(str(error))
    assert all(path.name in message for message in refusals)
