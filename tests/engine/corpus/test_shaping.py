import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.corpus.shaping.folds import k_folds
from loglog_gui.engine.corpus.splitting import split_passages
from tests.documents import as_csv, load, pairs, said
from tests.support import result, write_folder

ROWS = [
    ["text", "label", "author", "year"],
    ["one", "cat", "Ann", "1990"],
    ["two", "cat", "Bob", "1991"],
    ["three", "dog", "ann ", "1990.0"],
    ["four", "eel", "", "1992"],
    ["five", "", "", "1991"],
]


@pytest.fixture
def table(tmp_path):
    return write_folder(tmp_path, {"t.csv": as_csv(ROWS)}) / "t.csv"


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ({}, "cat:one cat:two dog:three eel:four :five"),
        ({"include": ("CAT", "eel")}, "cat:one cat:two eel:four"),
        ({"exclude": ("cat",)}, "dog:three eel:four :five"),
        ({"rename": ("cat=pet", "dog = pet")}, "pet:one pet:two pet:three eel:four :five"),
        ({"rename": ("cat=dog", "dog=cat")}, "dog:one dog:two cat:three eel:four :five"),
        ({"rename": ("cat=pet", "dog=pet"), "include": ("pet",)}, "pet:one pet:two pet:three"),
        ({"class_from": "Author"}, "Ann:one Bob:two Ann:three :four :five"),
        ({"where": ("year=1990",)}, "cat:one dog:three"),
        ({"where": ("year=1990", "year = 1991", "author != bob")}, "cat:one dog:three :five"),
    ],
)
def test_classes_and_filters(table, shape, expected):
    assert " ".join(map(":".join, pairs(load(table, shape)))) == expected


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"include": ("cow",)}, "no class “cow”"),
        ({"rename": ("cat",)}, "then ="),
        ({"class_from": "age"}, "no column “age”"),
        ({"where": ("year",)}, "field=value"),
        ({"where": ("year=1066",)}, "No documents are left"),
        ({"group": "name:("}, "not a valid pattern"),
    ],
)
def test_a_mistake_is_named(table, shape, message):
    with pytest.raises(LogLogError, match=message):
        load(table, shape)


def test_the_flags(table):
    found = result("inspect", table, "--rename", "cat=pet,dog=pet", "--exclude", "eel", "--where", "author=ann")
    assert (found["documents"], found["classes"]) == (2, {"pet": 2})


def test_a_document_without_a_group_stands_alone(table):
    assert load(table, {"group": "author"}).targets.groups.tolist() == [0, 1, 0, 3, 4]


@pytest.mark.parametrize(
    ("field", "classes"),
    [
        ("name:1", ("ann", "bob")),
        ("name:2", ("1990", "2001")),
        (r"name:_(\d\d)", ("19", "20")),
        ("folder:2", ("new", "old")),
    ],
)
def test_parts_of_the_path_as_the_class(tmp_path, field, classes):
    write_folder(tmp_path, {"a/old/ann_1990.txt": "one", "a/new/bob_2001.txt": "two"})
    assert load(tmp_path, {"class_from": field}).targets.classes == classes


def test_the_passages_of_a_document_stay_in_one_fold(tmp_path):
    files = {f"{'ab'[n % 2]}/{n}": " ".join(f"Día {n} line {line} ends." for line in range(20)) for n in range(8)}
    corpus = load(write_folder(tmp_path, files), {"passage_words": 25})
    parents = np.array([id.partition(" #")[0] for id in corpus.documents.ids])
    assert [len(text.split()) for text in corpus.documents.texts] == [25] * 32
    assert {name: "".join(map(corpus.documents.text, np.flatnonzero(parents == name))) for name in files} == files
    folds = k_folds(corpus.targets, np.arange(32), 4, 0)
    assert len(folds) == 4
    assert not any(set(parents[kept]) & set(parents[held_out]) for kept, held_out in folds)


@given(st.text("ab. \n中。é", max_size=80), st.integers(1, 9))
def test_passages_lose_nothing(text, words):
    assert "".join(split_passages(text, words)) == text


def test_the_report_names_duplicates_empty_documents_and_tiny_classes(tmp_path):
    report = said(load(write_folder(tmp_path, {"a/1": "same", "a/2": "same\n", "a/3": "", "b/4": "same"})))
    assert "a/2: It is a duplicate of a/1." in report
    assert "b/4: It is a duplicate of a/1, but labelled “b” instead of “a”" in report
    assert "a/3: It is empty" in report
    assert "b: This class has only 1 document." in report
