import json
from collections import Counter

import openpyxl
import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.corpus import limits
from loglog_gui.engine.corpus.tables.delimited import guess_separator
from tests.documents import LABELLED, TABLES, as_csv, as_xlsx, load, open_document, pairs, said
from tests.support import open_dataset, refusal, result, term_counts, write_folder

HEADER, ROWS = ["label", "text"], [[label, text] for label, text, _ in LABELLED]
PAIRS = list(map(tuple, ROWS))
FORMS = {
    "plain": [HEADER, *ROWS],
    "empty rows": [HEADER, [], *ROWS[:2], [], ["", ""], *ROWS[2:], []],
    "text first": [row[::-1] for row in (HEADER, *ROWS)],
    "text in the middle": [["id", "text", "label"], *([n, *row[::-1]] for n, row in enumerate(ROWS))],
    "unusual names": [["kind", "said"], *ROWS],
    "more columns": [["id", *HEADER, "year"], *([n, *row, 1990 + n] for n, row in enumerate(ROWS))],
    "title rows": [["Survey of 2020"], ["Exported in May, by Ann"], [], HEADER, *ROWS],
    "title and unusual names": [["Survey of 2020"], [], ["kind", "said"], *ROWS],
    "empty first column": [["", *row] for row in (HEADER, *ROWS)],
    "no header": ROWS,
}
NOT_IN_JSON = ("title rows", "title and unusual names", "no header")


@pytest.fixture
def table(tmp_path):
    return lambda name, content, **reading: load(write_folder(tmp_path, {name: content}) / name, **reading)


@pytest.mark.parametrize(
    ("suffix", "form"), [(s, form) for s in TABLES for form in FORMS if s != "jsonl" or form not in NOT_IN_JSON]
)
def test_every_table_in_every_form_counts_the_same(tmp_path, suffix, form):
    name = f"t.{suffix.upper()}"
    dataset = open_dataset(write_folder(tmp_path, {name: TABLES[suffix](FORMS[form])}) / name)
    assert pairs(dataset.corpus) == PAIRS
    assert term_counts(dataset) == [Counter(counted.split()) for *_, counted in LABELLED]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_separators_and_encodings(table, separator, encoding):
    for form in ("plain", "title rows", "no header"):
        assert pairs(table("t.csv", as_csv(FORMS[form], separator, encoding))) == PAIRS


@pytest.mark.parametrize("suffix", TABLES)
def test_long_cells_of_many_lines(table, suffix):
    text = 'One, "two"; three\n\nfour\n' * (1200 if suffix == "xlsx" else 9000) + "end"  # Excel's own limit
    assert pairs(table(f"t.{suffix}", TABLES[suffix]([HEADER, ["long", text], *ROWS]))) == [("long", text), *PAIRS]


def test_excels_separator_line(table):
    assert pairs(table("t.csv", b"sep=;\r\n" + as_csv([HEADER, *ROWS], ";"))) == PAIRS


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_a_code_fence_is_no_row(table, suffix):
    corpus = table(f"t.{suffix}", b"```text\n" + TABLES[suffix]([HEADER, *ROWS]) + b"\n```\n")
    assert (pairs(corpus), corpus.report.skipped) == (PAIRS, [])


def test_padding_after_a_value_is_not_binary(table):
    assert pairs(table("t.csv", "label,text\na\0\0,one\0\nb,two\n")) == [("a", "one"), ("b", "two")]


def test_labels_that_nearly_agree(table):
    written = "label,text\nham,one\nｈａｍ,two\nham.,six\nMisc.,ten\nMisc.,few\nmisc,all\netc.,any\n"
    corpus = table("t.csv", written)
    assert [label for label, _ in pairs(corpus)] == ["ham"] * 3 + ["Misc."] * 3 + ["etc."]
    assert "“ham”, “ｈａｍ” and “ham.” are taken as one class" in said(corpus)
    assert len(table("t.csv", written, reader="1").targets.classes) == 5


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("frame", ["# Exported in May\n{}", "Survey\r\n\r\n{}\r\n// the end", "{}\nEnd of export\n"])
def test_json_between_lines_of_prose(table, frame, indent):
    records = json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=indent)
    assert pairs(table("t.json", frame.replace("{}", records))) == PAIRS


@pytest.mark.parametrize("first", ["text", None])
def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(tmp_path, first):
    book = openpyxl.Workbook()
    book.active["XFD1048576"] = "stray"
    if first:
        book.active["A1"] = first
    book.save(tmp_path / "t.xlsx")
    assert "limit of 20,000,000 cells" in refusal("inspect", tmp_path / "t.xlsx")


@pytest.mark.parametrize("name", ["t.ods", "T.ODS"])
def test_an_ods_file_past_the_limit_or_with_a_password_is_not_called_damaged(table, name):
    cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="16000"><text:p>x</text:p>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-cell></table:table-row>'
    with pytest.raises(LogLogError, match="limit of 20,000,000 cells"):
        table(name, open_document("spreadsheet", f'<table:table table:name="Data">{row}</table:table>'))
    locked = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    with pytest.raises(LogLogError, match="password"):
        table(name, open_document("spreadsheet", "", locked))


def test_a_workbook_is_read_under_another_workbooks_suffix(table):
    assert pairs(table("t.xls", as_xlsx([HEADER, *ROWS]))) == PAIRS


def test_one_column_keeps_its_commas(table):
    assert pairs(table("t.csv", "text\nOne, two\nThree, four\n")) == [("", "One, two"), ("", "Three, four")]


def test_a_stray_quotation_mark_swallows_no_rows(table):
    corpus = table("t.tsv", 'a\t"Open and never closed\nb\tthe second text\na\t"Hi" she said\nb\tthe last text\n')
    assert [text for _, text in pairs(corpus)] == [
        '"Open and never closed',
        "the second text",
        '"Hi" she said',
        "the last text",
    ]
    assert "row 1: A quotation mark is never closed" in said(corpus)


def test_rows_with_too_many_cells_are_joined_or_skipped_but_never_silently(table):
    corpus = table("t.csv", "label,text\na,one\nb,two,three\na,four\n")
    assert pairs(corpus)[1] == ("b", "two,three")
    assert "1 row spills" in said(corpus)
    corpus = table("t.csv", "text,label\none,a\ntwo,three,b\nfour,a\n")
    assert [remark.path for remark in corpus.report.skipped] == ["row 3"]


def test_spellings_of_a_label_are_one_class_and_no_label_is_no_class(table):
    labels = ["spam", "Spam", "spam ", "spam", "1.0", "1", ""]
    corpus = table("t.csv", as_csv([HEADER, *([label, f"text {n}"] for n, label in enumerate(labels))]))
    assert [label for label, _ in pairs(corpus)] == ["spam"] * 4 + ["1", "1", ""]
    assert said(corpus).count("are taken as one class") == 2
    assert table("t.xlsx", as_xlsx([HEADER, [1.0, "one"], ["1", "two"], [2.5, "six"]])).targets.classes == ("1", "2.5")


def test_columns_sheet_and_header_can_be_chosen(table):
    book = as_xlsx([HEADER, *ROWS], More=[["a", "b", "c"], ["one", "x", "p"], ["two", "y", "q"]])
    assert "not “More”" in said(table("t.xlsx", book))
    chosen = table("t.xlsx", book, sheet="more", header_row="1", text_column="A", label_column="3")
    assert pairs(chosen) == [("p", "one"), ("q", "two")]
    assert len(table("t.xlsx", book, header_row="none")) == 7
    assert table("t.xlsx", book, label_column="none").targets.classes == ()
    for wrong, hint in [("sheet", "Data"), ("text_column", "label"), ("header_row", "number of a row")]:
        with pytest.raises(LogLogError, match=hint):
            table("t.xlsx", book, **{wrong: "99"})


def test_json(table):
    corpus = table("t.jsonl", '{"text": "one", "label": 1}\n{"text": \n{"label": true, "text": "two"}\n')
    assert pairs(corpus) == [("1", "one"), ("true", "two")]
    assert [remark.path for remark in corpus.report.skipped] == ["row 2"]
    assert pairs(table("t.json", json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=2))) == PAIRS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n {\n  "text": "one",\n }\n]', "not valid JSON at line [34],"),  # by the version of Python
        ('[\n // exported\n {\n  "text": "one"\n }\n]', "not valid JSON at line 2, column 2"),
        ('[\n{"text": "one"},\n{"text": two},\n{"text": "three"}\n]', "not valid JSON at line 3, column 10"),
        ('[\n{"text": "one"},\n{"text": "tw', "not valid JSON at line 3, column 10"),
        ("[1, 2]", "neither an array of objects nor an object on each line"),
    ],
)
def test_json_that_cannot_be_read_is_refused_with_the_cause(table, content, cause):
    with pytest.raises(LogLogError, match=cause):
        table("t.json", content)


def test_json_lines_survive_a_first_line_that_is_an_array(table):
    corpus = table("t.jsonl", '["text"]\n{"text": "one"}\n["end"]\n')
    assert pairs(corpus) == [("", "one")]
    assert [remark.path for remark in corpus.report.skipped] == ["row 1", "row 3"]


def test_a_table_past_the_limit_is_refused(table, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 1 << 20)
    for suffix in ("csv", "ods"):
        with pytest.raises(LogLogError, match="limit of 1 MB for a table"):
            table(f"t.{suffix}", TABLES[suffix]([HEADER, ["a", "x" * (2 << 20)]]))


@pytest.mark.parametrize("suffix", TABLES)
def test_a_folder_takes_its_labels_from_a_table(tmp_path, suffix):
    rows = [["file", "genre", "year"], ["A.txt", "poem", 1990], ["b", "tale", 1991], ["in\\c.txt", "poem", 1992]]
    rows += [["gone.txt", "tale", 1993], ["a.txt", "tale", 1994]]
    files = {"a.txt": "one", "b.txt": "two", "in/c.txt": "six", "z.txt": "ten"}
    write_folder(tmp_path, files | {f"labels.{suffix}": TABLES[suffix](rows)})
    corpus = load(tmp_path, labels=str(tmp_path / f"labels.{suffix}"))
    assert pairs(corpus) == [("poem", "one"), ("tale", "two"), ("poem", "six"), ("", "ten")]
    assert corpus.documents.fields["year"] == ["1990", "1991", "1992", ""]
    assert "“gone.txt” is the name of 0 documents" in said(corpus)
    assert "“a.txt” is already listed" in said(corpus)


@pytest.fixture
def labelled(tmp_path):
    def build(files, rows, name="labels.csv"):
        write_folder(tmp_path, {name: as_csv([["file", "label"], *rows])})
        return load(write_folder(tmp_path / "in", files), labels=str(tmp_path / name))

    return build


def test_a_files_whole_path_outranks_the_same_name_further_down(labelled):
    corpus = labelled({"a.txt": "one", "old/a.txt": "two"}, [["a.txt", "poem"], ["C:\\in\\old\\a.txt", "tale"]])
    assert pairs(corpus) == [("poem", "one"), ("tale", "two")]


def test_the_row_of_a_missing_file_does_not_label_its_namesake(labelled):
    corpus = labelled({"neg/1.txt": "awful"}, [["pos/1.txt", "good"], ["neg/1.txt", "bad"]])
    assert pairs(corpus) == [("bad", "awful")]
    assert "“pos/1.txt” is the name of 0 documents" in said(corpus)


def test_a_labels_table_whose_label_column_is_empty_says_so(tmp_path):
    write_folder(tmp_path, {"in/a.txt": "one", "in/b.txt": "two", "labels.csv": "file,label\na.txt,\nb.txt,\n"})
    corpus = load(tmp_path / "in", labels=str(tmp_path / "labels.csv"))
    assert "labels.csv: Its column “label” gives no document a label." in said(corpus)


def test_a_labels_table_that_cannot_be_decoded_offers_a_remedy_that_applies_to_it(tmp_path):
    content = "file,label\na.txt,poem\n".encode("utf-16-le")
    write_folder(tmp_path, {"in/a.txt": "one", "labels.csv": content})
    with pytest.raises(LogLogError, match="save it as UTF-8"):  # the encoding setting is for the documents alone
        load(tmp_path / "in", labels=str(tmp_path / "labels.csv"))


def test_a_document_with_the_name_of_the_labels_table_is_reported(labelled):
    corpus = labelled({"a/1.txt": "one", "a/index.txt": "two"}, [["1.txt", "poem"]], "index.txt")
    assert [remark.path for remark in corpus.report.skipped] == ["a/index.txt"]


@pytest.mark.parametrize(
    ("name", "classes"), [("SMSSpamCollection", {"ham": 4827, "spam": 747}), ("spam.csv", {"ham": 4825, "spam": 747})]
)
def test_real_text_messages(data, name, classes):
    found = result("inspect", data / "formats" / name)
    assert (found["documents"], found["classes"], found["skipped"]) == (sum(classes.values()), classes, [])
    assert any("50 rows spill" in remark["reason"] for remark in found["remarks"]) == (name == "spam.csv")


def test_real_messages_keep_their_stray_quotation_marks(data):
    path = data / "formats/SMSSpamCollection"
    lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
    assert [text.strip(' "') for text in load(path).documents.texts] == [
        line.split("\t")[1].strip(' "') for line in lines
    ]


def test_a_real_workbook_and_real_semicolons(data):
    book, semicolons = data / "formats/two-sheets.xlsx", data / "formats/semicolon.csv"
    assert "“Stanley Cups Since 67” is taken as a title" in said(load(book, sheet="2"))
    assert list(load(book, sheet="2", text_column="Team").documents.texts) == ["Blues", "Flyers", "Maple Leafs"]
    assert result("inspect", book, "--sheet", "Stanley Cups Since 67")["documents"] == 3
    assert "Stanley Cups Since 67" in refusal("inspect", book, "--sheet", 3)
    assert load(semicolons, text_column="1").documents.text(0) == "Lorem, ipsum"
    assert result("inspect", semicolons, "--text-column", 1)["tokens"] == 9


@pytest.mark.parametrize(
    ("lines", "separator"),
    [
        (["Win a prize now", "Hi, is lunch still on?", "Sorry, I will call", "You have won, call now"], "none"),
        (["My list", "a.txt, old", "b.txt, new"], "comma"),
        (["My list", "junk mail, win a prize", "junk mail, call now", "real mail, see you"], "comma"),
        (["My list", "who said it, text", "Ann Lee, win a prize", "Bo Day, call now"], "comma"),
    ],
)
def test_the_commas_of_sentences_are_told_from_separators(lines, separator):
    assert guess_separator([f"{line}\n" for line in lines]) == separator


def test_labels_do_not_stand_in_for_an_empty_text_column(table):
    assert pairs(table("t.csv", "text,label\n,food\n,sport\n")) == [("food", ""), ("sport", "")]
    assert list(table("t.csv", "text,answer,label\n,I like the soup,food\n").documents.texts) == ["I like the soup"]


def test_a_total_or_a_rule_is_no_document_but_an_unanswered_row_is(table):
    rows = [["id", *HEADER], ["-", "-", ""], *([n, *row] for n, row in enumerate(ROWS)), [9, "", ""], ["Total", 7, ""]]
    assert pairs(table("t.csv", as_csv(rows))) == [*PAIRS, ("", "")]
