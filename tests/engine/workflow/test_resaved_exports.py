"""A table of labels that LogLog exported and a spreadsheet saved again."""

import pytest

from loglog_gui.engine.analyses.active_learning.tables import labelled_table
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.snapshot import LabelSnapshot
from loglog_gui.engine.labels.store import LabelStore
from loglog_gui.engine.workflow.coder_labels import read_coder_labels
from loglog_gui.engine.workflow.export import export_table
from tests.documents import as_csv, load, pairs, said
from tests.support import write_folder

TEXTS = ["@united late\nagain", "thanks", "- lost  bag", "thanks", "fine", "so so"]
HEADER = ["post", "final_label", "given_by", "can_score", "model_label", "note", "document"]
ROWS = [
    [
        "'@united late\nagain",
        "'-",
        "user",
        "yes",
        "'-",
        "a note that is far longer than any of the posts " * 3,
        "row 2",
    ],
    ["thanks", "'+", "user", "no", "'+", "", "row 3"],
    ["'- lost  bag", "'-", "user", "yes", "'-", "", "row 4"],
    ["thanks", "'-", "user", "yes", "'+", "", "row 5"],
    ["fine", "'+", "model", "no", "'+", "", "row 6"],
    ["so so", "'+", "file", "yes", "'+", "", "row 7"],
]
LABELS = ["-", "+", "-", "-", "", "+"]


def with_cells(change):
    return [HEADER, *([change(cell) for cell in row] for row in ROWS)]


FORMS = {
    "as exported": [HEADER, *ROWS],
    "headers in capitals": [[name.upper() for name in HEADER], *ROWS],
    "headers as words": [[name.replace("_", " ").title() for name in HEADER], *ROWS],
    "sorted": [HEADER, *ROWS[::-1]],
    "title and empty rows": [["Ann's labels"], [], HEADER, *ROWS[:2], [""] * 7, *ROWS[2:]],
    "apostrophes gone": with_cells(lambda cell: cell.removeprefix("'")),
    "givers capitalised": with_cells(lambda cell: f"{cell.title()} " if cell in ("user", "model", "file") else cell),
    "windows line ends": with_cells(lambda cell: cell.replace("\n", "\r\n")),
}


@pytest.fixture
def save(tmp_path):
    return lambda name, rows, separator=",": write_folder(tmp_path, {name: as_csv(rows, separator)}) / name


@pytest.fixture
def second(save):
    ours = load(save("ours.csv", [["post"], *([text] for text in TEXTS)]), header_row="1", separator="comma")
    return lambda rows: read_coder_labels(LabelSnapshot.of(ours), Source(str(save("theirs.csv", rows))), Progress())


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("form", FORMS)
def test_it_opens_with_the_same_texts_and_no_label_of_a_models(save, form, separator):
    corpus = load(save("t.csv", FORMS[form], separator))
    assert sorted(pairs(corpus)) == sorted(zip(LABELS, TEXTS, strict=True))
    assert corpus.targets.picked.sum() == 2
    assert "1 label was given by a model" in said(corpus)


@pytest.mark.parametrize("rows", [*FORMS.values(), with_cells(lambda cell: " ".join(cell.split()))])
def test_a_second_persons_labels_reach_the_same_documents(second, rows):
    found = second(rows)
    assert found.labels == {0: "-", 1: "+", 2: "-", 3: "-"}
    assert "1 label was left out, as “given_by” says “file”" in found.warnings[-1]


def test_a_label_typed_into_the_spreadsheet_counts_and_a_spoiled_text_is_pointed_out(second):
    found = second([HEADER, ROWS[0], ["#NAME?", *ROWS[2][1:]], ["fine", "+", "", "no", "", "", "row 6"]])
    assert found.labels == {0: "-", 4: "+"}
    assert found.warnings[-1].endswith("or one already matched. The first is in row 3.")


def test_without_its_givers_it_has_a_models_labels_too_and_says_so(save):
    corpus = load(save("t.csv", [[*row[:2], *row[3:]] for row in (HEADER, *ROWS)]))
    assert [label for label, _ in pairs(corpus)] == ["-", "+", "-", "-", "+", "+"]
    assert "taken for a person's" in said(corpus)


def test_a_column_of_the_users_own_is_not_taken_for_the_one_that_the_export_added(save):
    header = ["given_by", *(f"loglog {name}" if name == "given_by" else name for name in HEADER)]
    corpus = load(save("t.csv", [header, *(["Ann", *row] for row in ROWS)]))
    assert [label for label, _ in pairs(corpus)] == LABELS


def test_a_second_export_replaces_the_labels_of_the_first_however_they_are_headed(save):
    corpus = load(save("t.csv", FORMS["headers in capitals"]))
    table = labelled_table(LabelStore(LabelLog(), corpus, Progress()).snapshot, {}, None)
    assert [column.key for column in table.columns if "final" in column.key.lower()] == ["final_label"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_joined_columns_are_exported_apart_and_found_again(save, tmp_path, name):
    rows = [["title", "label", "abstract"], ["-1 or +1", "yes", "@ the limit"], ["No more", "no", ""]]
    ours = load(save("papers.csv", rows), text_column="title,abstract")
    table = labelled_table(LabelStore(LabelLog(), ours, Progress()).snapshot, {}, None)
    assert [column.key for column in table.columns[:4]] == [*rows[0], "final_label"]
    export_table(table, tmp_path / name, Progress())
    assert pairs(load(tmp_path / name, text_column="title,abstract")) == pairs(ours)
    assert read_coder_labels(LabelSnapshot.of(ours), Source(str(tmp_path / name)), Progress()).labels == {
        0: "yes",
        1: "no",
    }
