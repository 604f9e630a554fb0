"""A text that lies in several columns, such as a title and an abstract."""

import csv

import pytest

import loglog_gui
from loglog_gui.engine.analyses.classify.tables import source_columns
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings, ShapeSettings, Source
from loglog_gui.engine.workflow.load import load_corpus, load_second_corpus
from tests.documents import as_csv, load, said
from tests.support import refusal, result, write_folder

HEADER = ["title", "label", "abstract"]
ROWS = [
    ["Éclair ships", "sea", "Sails and\n\ntides"],
    ["Only a cloud", "sky", ""],
    ["", "sea", "Only a harbour"],
    ["Wings\n\nand wind", "sky", "Über the clouds"],
]
JOINED = [
    "Éclair ships\n\nSails and\n\ntides",
    "Only a cloud",
    "Only a harbour",
    "Wings\n\nand wind\n\nÜber the clouds",
]
BOTH = ImportSettings(text_column="title,abstract")


@pytest.fixture
def save(tmp_path):
    return lambda name, rows: str(write_folder(tmp_path, {name: as_csv(rows)}) / name)


def cells_of(corpus):
    return [[column.cell(row) for column in source_columns(corpus)] for row in range(len(corpus))]


@pytest.mark.parametrize("chosen", ["title,abstract", " Title, ABSTRACT ", "1,3", '"title", 3', ["title", 3]])
def test_cells_are_joined_by_a_blank_line_and_are_no_fields(save, chosen):
    documents = load(save("t.csv", [HEADER, *ROWS]), text_column=chosen).documents
    assert (list(documents.texts), list(documents.fields)) == (JOINED, ["label"])


def test_a_column_with_that_very_name_comes_first_and_names_may_be_quoted(save):
    path = save("t.csv", [["a", "b", "a,b"], ["one", "two", "six"]])
    for chosen, text in {"A,b": "six", "b,a": "two\n\none", '"a","b"': "one\n\ntwo", '"a,b", a': "six\n\none"}.items():
        corpus = load_corpus(Source(path, path, ImportSettings(text_column=chosen, header_row="1")), Progress())
        assert list(corpus.documents.texts) == [text, text]


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ("title,abstrct", "no column “abstrct”"),
        ("title,1", "“title” twice"),
        ("1,2", "both the text and"),
        (",", "“,”"),
    ],
)
def test_a_wrong_list_is_refused(save, chosen, cause):
    assert cause in refusal("inspect", save("t.csv", [HEADER, *ROWS]), "--text-column", chosen, "--label-column", 2)


def test_a_passage_keeps_each_of_its_parts_in_its_own_column(save):
    path = save("t.csv", [["title", "abstract"], ["Één two.", "Three four. Five six seven eight."]])
    corpus = load_corpus(Source(path, "", BOTH, ShapeSettings(passage_words=4)), Progress())
    assert cells_of(corpus) == [["Één two.", "Three four. "], ["", "Five six seven eight."]]


def test_columns_stay_with_their_rows_through_a_filter_and_beside_a_test_folder(save, tmp_path):
    folder = write_folder(tmp_path / "test", {"sky/1.md": "A file", "sea/2.md": "Another"})
    source = Source(save("t.csv", [HEADER, *ROWS]), str(folder), BOTH, ShapeSettings(include=("sky",)))
    *of_table, of_file = cells_of(load_corpus(source, Progress()))
    assert of_table == [ROWS[1], ROWS[3]]
    assert (of_file[0].strip(), of_file[2]) == ("A file", "")


def test_further_tables_follow_by_name_or_by_the_numbers_given(save):
    train = save("t.csv", [HEADER, *ROWS])
    turned = save("turned.csv", [["A title line"], ["ABSTRACT", "Label", "Title"], *(row[::-1] for row in ROWS)])
    first = load_corpus(Source(train, turned, BOTH), Progress())
    assert list(first.documents.texts) == JOINED * 2
    second = load_second_corpus(turned, Source(train, "", BOTH), first.documents.columns, Progress())
    assert list(second.documents.texts) == JOINED
    renamed = save("renamed.csv", [["name", "label", "body"], *ROWS])
    numbered = load_corpus(Source(train, renamed, ImportSettings(text_column="1,3")), Progress())
    assert list(numbered.documents.texts) == JOINED * 2
    assert "so “name” and “body” are taken as the text columns" in said(numbered)


def test_a_further_table_with_only_some_of_the_columns_is_refused_but_one_whole_text_serves(save):
    train = save("t.csv", [HEADER, *ROWS])
    partial = save("some.csv", [["title", "label", "authors"], ["A ship", "sea", "Ann Lee and Bo Day"]])
    with pytest.raises(LogLogError, match="no column “abstract”, and the text of the corpus joins “title” and “abs"):
        load_corpus(Source(train, partial, BOTH), Progress())
    whole = load_corpus(Source(train, save("one.csv", [["text", "label"], ["A ship", "sea"]]), BOTH), Progress())
    assert whole.documents.text(4) == "A ship"
    assert "so “text” is taken as the text column" in said(whole)


def test_a_saved_model_reads_the_same_columns_and_saves_them_as_they_were(save, tmp_path):
    corpus = loglog_gui.load_corpus(save("t.csv", [HEADER, *ROWS * 3]), text_column=["title", "abstract"])
    model = loglog_gui.train(corpus, "svm:C=10")
    model.save(tmp_path / "m.loglog")
    new = [["abstract", "id", "title"], *([row[2], str(n), row[0]] for n, row in enumerate(ROWS))]
    result("predict", tmp_path / "m.loglog", save("new.csv", new), "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert [row[:3] for row in (header, *rows)] == new
    assert [row[header.index("predicted")] for row in rows] == ["sea", "sky", "sea", "sky"]
    lacking = save("titles.csv", [["title"], ["A ship"]])
    assert "the text of the model joins" in refusal("predict", tmp_path / "m.loglog", lacking)
