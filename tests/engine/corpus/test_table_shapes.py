"""Tables with more to them than a header and rows of data."""

import io

import openpyxl
import pytest
import xlsxwriter

from loglog_gui.engine.base.errors import LogLogError
from tests.documents import as_csv, as_xlsx, load, load_file, open_document, pairs, said
from tests.support import write_folder

PAIRS = [("ab"[n % 2], f"the answer number {n} is here") for n in range(12)]
DATA = [[str(n + 100), f"2024-03-{n + 10}", text, label] for n, (label, text) in enumerate(PAIRS)]
HEADER = ["ID", "EndDate", "Q1", "label"]


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "extra",
    [
        [["Respondent number", "End Date", "What would you change?", "Which shop?"]],
        [["", "", "Open-Ended Response", "Response"]],
        [["continuous", "time", "string", "a b"], ["meta", "", "meta", "class"]],
        [["c", "t", "string", "d"], ["", "", "meta", "class"]],
        [["int", "date", "text", "factor"]],
        [["continuous", "time", r"the\ answer\ number\ 3\ is\ here the\ answer\ number\ 4\ is\ here", "a b"]],
    ],
)
def test_further_header_rows_are_no_documents(tmp_path, extra):
    corpus = load_file(tmp_path, "t.csv", as_csv([HEADER, *extra, *DATA]))
    assert pairs(corpus) == PAIRS
    assert f"The data starts at row {len(extra) + 2}" in said(corpus)


@pytest.mark.parametrize("titles", [[["Our survey", "", "", ""], []], [["Exported", "today"], ["By the shop"]]])
def test_titles_may_stand_above_a_header_with_further_rows(tmp_path, titles):
    header = [
        ["Progress", "EndDate", "Q1", "label"],
        ["Progress", "End Date", "What would you change?", "Which shop?"],
        ['{"ImportId":"QID"}'] * 4,
    ]
    assert pairs(load_file(tmp_path, "t.csv", as_csv([*titles, *header, *DATA]))) == PAIRS


def test_unquoted_semicolons_in_most_rows_stay_in_the_text(tmp_path):
    corpus = load_file(tmp_path, "t.csv", "label;text\na;warm;and dry\nb;cold;and wet\na;mild\n")
    assert pairs(corpus) == [("a", "warm;and dry"), ("b", "cold;and wet"), ("a", "mild")]


def test_the_first_row_of_data_can_be_set(tmp_path):
    content = as_csv([HEADER, ["int", "date", "text", "factor"], *DATA])
    assert pairs(load_file(tmp_path, "t.csv", content, first_row="5")) == PAIRS[2:]
    assert len(load(tmp_path / "t.csv", first_row="2")) == 13
    for wrong in ("1", "99", "x"):
        with pytest.raises(LogLogError, match="from 2 to 14"):
            load(tmp_path / "t.csv", first_row=wrong)


@pytest.mark.parametrize("first", [["unknown", "2024-03-01", "Why is it so?", "a"], ["99", "", "text", "b"]])
def test_an_odd_first_row_is_still_a_document(tmp_path, first):
    assert len(load_file(tmp_path, "t.csv", as_csv([HEADER, first, *DATA]))) == 13


def test_merged_cells_hold_for_their_rows_and_a_merged_title_stays_a_title(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Our survey"], ["text", "label"], ["one", "a"], ["two"], ["three"], ["tall", "b"]):
        book.active.append(row)
    for cells in ("A1:B1", "B3:B4", "A6:A7", "B6:B7"):
        book.active.merge_cells(cells)
    assert pairs(load_file(tmp_path, "t.xlsx", saved(book))) == [
        ("a", "one"),
        ("a", "two"),
        ("", "three"),
        ("b", "tall"),
    ]


def test_merged_cells_and_unworked_formulas_in_an_ods_file(tmp_path):
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    rows = [
        cell("label") + cell("text"),
        cell("a", 'table:number-rows-spanned="2"') + cell("one"),
        "<table:covered-table-cell/>" + cell("two"),
        '<table:table-cell table:formula="of:=A2"/>' + cell("three"),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    corpus = load_file(
        tmp_path, "t.ods", open_document("spreadsheet", f'<table:table table:name="S">{body}</table:table>')
    )
    assert pairs(corpus) == [("a", "one"), ("a", "two"), ("", "three")]
    assert "1 formula has no stored value, starting with cell A4" in said(corpus)


def test_a_hidden_sheet_is_read_only_when_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "Raw", "hidden"
    for sheet, texts in ((book.active, ["a much longer old text"] * 3), (book.create_sheet("Clean"), ["new"])):
        for text in ("text", *texts):
            sheet.append([text])
    book.active = 1
    assert pairs(load_file(tmp_path, "t.xlsx", saved(book))) == [("", "new")]
    assert len(load(tmp_path / "t.xlsx", sheet="raw")) == 3


@pytest.mark.parametrize(("stored", "is_reported"), [((), True), (("x",), False)])
def test_formulas_that_were_never_worked_out_are_reported(tmp_path, stored, is_reported):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "label"])
        for row in (1, 2):
            sheet.write(row, 0, "some text")
            sheet.write_formula(row, 1, "=LEFT(A2)", None, *stored)
        book.add_worksheet().write_formula(0, 0, "=1", None, "")
    assert ("2 formulas have no stored value" in said(load(tmp_path / "t.xlsx"))) == is_reported


@pytest.mark.parametrize("order", [("label", "text"), ("text", "label"), ("id", "text", "label", "year")])
@pytest.mark.parametrize("commas", [lambda n: 1, lambda n: n % 3])
def test_commas_that_are_not_in_quotation_marks_stay_in_the_text(tmp_path, order, commas):
    texts = [",".join(f"clause {part} of {'abcdefghijkl'[n]}" for part in range(1 + commas(n))) for n in range(12)]
    records = [
        {"id": str(n), "text": text, "label": "xy"[n % 2], "year": str(1990 + n)} for n, text in enumerate(texts)
    ]
    content = "\n".join(",".join(cells) for cells in [order, *([each[name] for name in order] for each in records)])
    corpus = load_file(tmp_path, "t.csv", content)
    assert pairs(corpus) == [(each["label"], each["text"]) for each in records]
    assert "quotation marks" in said(corpus)


def test_a_column_with_no_name_is_not_taken_for_spilled_text(tmp_path):
    last = "text,label\n" + "".join(
        f"{text},{label},{'web' if n < 6 else 'post'}\n" for n, (label, text) in enumerate(PAIRS)
    )
    first = "text,label\n" + "".join(f"{n + 1},{text},{label}\n" for n, (label, text) in enumerate(PAIRS))
    for content in (last, first):
        assert pairs(load_file(tmp_path, "t.csv", content)) == PAIRS


def labelled(tmp_path, labels, **shape):
    return load_file(
        tmp_path, "t.csv", as_csv([["text", "label"], *([f"t{n}", each] for n, each in enumerate(labels))]), shape
    )


def test_lists_in_cells_are_not_class_names(tmp_path):
    corpus = labelled(tmp_path, ["['sea']", 'c("sky")', "[3]", "[]", "[deleted]", '["sky", "sea"]', "sea"])
    assert [label for label, _ in pairs(corpus)] == ["sea", "sky", "3", "none", "deleted", "sea; sky", "sea"]


@pytest.mark.parametrize("task", ["classes", "several"])
def test_a_mark_for_a_missing_value_is_no_class_unless_the_user_says_so(tmp_path, task):
    labels = ["EU", "NULL", "nan", "#N/A", "NA"]
    corpus = labelled(tmp_path, labels, task=task)
    assert corpus.targets.classes == ("EU",)
    assert "is taken to mean no label, in 4 documents" in said(corpus)
    assert len(labelled(tmp_path, labels, task=task, literal_labels=True).targets.classes) == 5
    assert labelled(tmp_path, labels, task=task, rename=("NA=America",)).targets.classes == ("America", "EU")


def test_what_may_be_a_class_stays_one(tmp_path):
    assert len(labelled(tmp_path, ["EU", "NA"], exclude=("NA",))) == 1
    assert "“None” is taken as a class" in said(labelled(tmp_path, ["None", "Some"]))
    assert load(write_folder(tmp_path / "in", {"NA/1": "x", "EU/2": "y"})).targets.classes == ("EU", "NA")


@pytest.mark.parametrize(
    ("text", "label"), [("text", "Class Index"), ("reviewText", "news_category"), ("post_body", "is_label")]
)
def test_a_plain_name_wins_over_a_guess(tmp_path, text, label):
    rows = [
        ["a long biography of its writer " * 9, each, "fm"[n % 2], "xyz"[n % 3]] for n, (_, each) in enumerate(PAIRS)
    ]
    columns = load_file(tmp_path, "t.csv", as_csv([["about", text, "sex", label], *rows])).documents.columns
    assert (columns.text, columns.label) == ((text,), label)


def test_names_over_questions_with_text_in_every_cell(tmp_path):
    answers = [[f"the pier was busy on day {n}", f"I would add {n} benches to it"] for n in range(12)]
    rows = [["liked", "changes"], ["What did you like?", "What would you change?"], *answers]
    corpus = load_file(tmp_path, "t.xlsx", as_xlsx(rows))
    assert (len(corpus), corpus.documents.columns.names) == (12, ("liked", "changes"))
