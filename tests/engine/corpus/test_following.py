"""Columns are chosen once: ties are reported, and a further table is read as the first was."""

import json

import pytest

import loglog_gui
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings, ShapeSettings, Source
from loglog_gui.engine.workflow.load import load_corpus, load_preferring, load_second_corpus
from tests.documents import as_csv, as_xlsx, load, pairs, said
from tests.support import refusal, result, run, write_folder

LABELS = ["sea", "sky"] * 6
TITLES = [f"the short title {n}" for n in range(12)]
BODIES = [f"the body of number {n}, which is a good deal longer than its title is and goes on" for n in range(12)]
NUMBERS = list(range(1, 13))


def rows(header=True, **columns):
    return [list(columns)] * header + [list(row) for row in zip(*columns.values(), strict=True)]


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        return str(write_folder(tmp_path, {name: as_csv(content) if isinstance(content, list) else content}) / name)

    return save


@pytest.fixture
def with_test(save):
    def load_both(train, test, suffix="csv", shape=None, **reading):
        paths = save(f"train.{suffix}", train), save(f"test.{suffix}", test)
        return load_corpus(Source(*paths, ImportSettings(**reading), ShapeSettings(**shape or {})), Progress())

    return load_both


def held_out(corpus):
    return [pairs(corpus)[row] for row in corpus.targets.test_rows]


def test_a_corpus_says_which_columns_were_guessed(save):
    columns = load(save("t.xlsx", as_xlsx(rows(no=NUMBERS, said=BODIES, topic=LABELS)))).documents.columns
    assert (columns.text, columns.label, columns.sheet) == (("said",), "topic", "Data")


def test_a_test_table_follows_guesses_that_it_would_not_have_made(with_test):
    train = rows(question=BODIES, answer=TITLES, topic=LABELS, region=list("abcd") * 3)
    test = rows(**{"region": ["a", "b"] * 6, "ANSWER": BODIES, " Question ": TITLES, "Topic": list("xyz") * 4})
    corpus = with_test(train, test)
    assert held_out(corpus) == list(zip("xyz" * 4, TITLES, strict=True))
    assert list(corpus.documents.fields) == ["answer", "topic", "region"]


def test_a_column_chosen_by_number_is_followed_by_name_or_else_by_number(with_test):
    train = rows(title=TITLES, body=BODIES, label=LABELS)
    for test in (rows(body=BODIES, label=LABELS, title=TITLES), rows(head=TITLES, rest=BODIES, label=LABELS)):
        assert held_out(with_test(train, test, text_column="1")) == list(zip(LABELS, TITLES, strict=True))


@pytest.mark.parametrize("header", [True, False])
def test_the_only_possible_columns_are_taken_with_a_remark(with_test, header):
    corpus = with_test(rows(text=BODIES, label=LABELS), rows(header, no=NUMBERS, kind=LABELS, said=TITLES))
    assert held_out(corpus) == list(zip(LABELS, TITLES, strict=True))
    assert "It has no column “text”, so" in said(corpus)
    assert "It has no column “label”, so" in said(corpus)
    assert corpus.documents.fields["label"] == LABELS * 2


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (rows(head=TITLES, rest=BODIES, label=LABELS), "no column “title”.*“head”, “rest” and “label”.*rename"),
        (rows(body=BODIES, label=LABELS), "no column “title”.*“body” and “label”"),  # known to be something else
        (rows(title=TITLES, ann=LABELS, bob=LABELS[::-1]), "no column “label”.*“ann” and “bob”.*rename"),
        (rows(title=TITLES, region=["north", "south"] * 6), "no column “label”"),
    ],
)
def test_an_unclear_test_table_is_refused(with_test, test, message):
    with pytest.raises(LogLogError, match=message):
        with_test(rows(title=TITLES, body=BODIES, label=LABELS), test, text_column="title")


def test_a_test_table_without_labels_does_not_take_them_from_another_column(with_test):
    regions = ["north", "south", "west"] * 4
    corpus = with_test(rows(text=BODIES, label=LABELS, region=regions), rows(text=TITLES, region=regions))
    assert held_out(corpus) == [("", title) for title in TITLES]
    assert "no column “label”, so its documents have no labels" in said(corpus)


def test_a_field_that_the_test_table_lacks_is_reported(with_test):
    corpus = with_test(rows(text=BODIES, label=LABELS, who=LABELS), rows(text=TITLES), shape={"class_from": "Who"})
    assert "no column “who”, so they have no class" in said(corpus)


def test_tables_without_a_header_follow_by_place(with_test):
    train, test = rows(False, a=LABELS, b=BODIES, c=TITLES), rows(False, a=LABELS, b=TITLES, c=BODIES)
    assert held_out(with_test(train, test, header_row="none", label_column="1")) == list(
        zip(LABELS, TITLES, strict=True)
    )
    with pytest.raises(LogLogError, match="give both tables a header row"):
        with_test(train, [[number, *row] for number, row in enumerate(test)], header_row="none")


def test_the_header_and_the_sheet_are_found_by_the_first_tables_names(with_test):
    table = rows(said=TITLES, kind=LABELS)
    expected = list(zip(LABELS, TITLES, strict=True))
    assert held_out(with_test([["Survey"], [], *table], table, header_row="3")) == expected
    train, long = as_xlsx([["notes"]], Wave=table), rows(said=BODIES, topic=LABELS)
    assert held_out(with_test(train, as_xlsx(long, wave=table), "xlsx", sheet="Wave")) == expected
    corpus = with_test(train, as_xlsx(rows(notes=BODIES), Later=table), "xlsx", sheet="Wave")
    assert held_out(corpus) == expected
    assert "Only its sheet “Later” was read" in said(corpus)
    with pytest.raises(LogLogError, match=r"no sheet “Wave”.*“Data” and “Later”"):
        with_test(train, as_xlsx(long, Later=table), "xlsx", sheet="Wave")


def test_a_remembered_text_column_is_preferred_unless_another_is_chosen(save):
    path = save("new.csv", rows(Title=TITLES, text=BODIES))
    assert list(load_preferring(Source(path), ("title",), Progress()).documents.texts) == TITLES
    chosen = Source(path, reading=ImportSettings(text_column="text"))
    assert list(load_preferring(chosen, ("title",), Progress()).documents.texts) == BODIES
    with pytest.raises(LogLogError, match=r"no column “abstract”.*“Title” and “text”.*text-column"):
        load_preferring(Source(path), ("abstract",), Progress())
    corpus = load_preferring(
        Source(save("one.csv", rows(id=NUMBERS, text=BODIES, label=LABELS))), ("title",), Progress()
    )
    assert list(corpus.documents.texts) == BODIES
    assert "no column “title”, so “text” is taken" in said(corpus)


def test_a_second_corpus_follows_and_a_text_file_stays_one_document(save):
    source = Source(save("a.csv", rows(title=TITLES, label=LABELS)), reading=ImportSettings(text_column="title"))
    columns = load_corpus(source, Progress()).documents.columns
    second = load_second_corpus(save("b.csv", rows(text=BODIES, title=TITLES)), source, columns, Progress())
    assert (list(second.documents.texts), second.report.remarks) == (TITLES, ())
    assert list(load_second_corpus(save("b.txt", "one\ntwo"), source, columns, Progress()).documents.texts) == [
        "one\ntwo"
    ]


@pytest.mark.parametrize(
    ("columns", "tie"),
    [
        ({"text": BODIES, "body": BODIES[::-1]}, "text is taken from “text”, but “body”"),
        ({"before": BODIES, "after": BODIES[::-1]}, "text is taken from “before”, but “after”"),
    ],
)
def test_a_tie_between_guesses_is_reported_until_it_is_settled(save, columns, tie):
    path = save("t.csv", rows(**columns))
    assert [remark.notable for remark in load(path).report.remarks if tie in remark.reason] == [True]
    assert "could serve too" not in said(load(path, text_column="1", label_column="2"))


def test_a_clear_choice_is_no_tie(save):
    assert "could serve" not in said(load(save("t.csv", rows(title=TITLES, said=BODIES, topic=LABELS, no=NUMBERS))))


@pytest.fixture
def numbered(tmp_path):
    return write_folder(tmp_path / "docs", {f"{n}.txt": f"{LABELS[n - 1]} {n}" for n in NUMBERS})


@pytest.mark.parametrize(
    ("name", "spelling", "gone"), [("file", "{}.txt", 0), ("x", "{}.txt", 2), ("file", "{}", 2), ("x", "{}", 0)]
)
def test_row_numbers_are_not_taken_for_file_names(numbered, save, name, spelling, gone):
    order = sorted(NUMBERS, key=str)
    files = [spelling.format(n + 100 * (n <= gone)) for n in order]
    table = save("labels.csv", rows(no=NUMBERS, **{name: files}, label=[LABELS[n - 1] for n in order]))
    corpus = load(numbered, labels=table)
    assert [label == text.split()[0] for label, text in pairs(corpus) if label] == [True] * (12 - gone)
    assert corpus.documents.columns.file == name
    assert f"file names are taken from “{name}”, but “no” could serve too" in said(corpus)


def test_the_column_of_file_names_can_be_chosen(numbered, save):
    table = save("labels.csv", rows(no=NUMBERS, file=[f"{n}.txt" for n in NUMBERS[::-1]], label=LABELS))
    corpus = load(numbered, labels=table, file_column="No")
    assert all(label == text.split()[0] for label, text in pairs(corpus))
    assert result("inspect", numbered, "--labels", table, "--file-column", "1")["remarks"] == []
    with pytest.raises(LogLogError, match=r"“label” of “labels.csv” names none"):
        load(numbered, labels=table, file_column="label")


def test_keyness_against_a_corpus_follows_the_import_flags(save):
    def table(titles, **more):
        return as_csv(rows(**more, title=titles, text=BODIES), ";", "utf-16-le")

    first, other = save("first.csv", table(["café sea"] * 12)), ["café café café sky"] * 12
    flags = "--text-column", "title", "--encoding", "utf-16-le"
    found = result("words", first, "--against-corpus", save("second.csv", table(other, no=NUMBERS)), *flags)
    plain = save("first.txt.csv", rows(text=["café sea"] * 12)), save("second.txt.csv", rows(text=other))
    assert found == result("words", plain[0], "--against-corpus", plain[1])

    renamed = save("renamed.csv", as_csv(rows(heading=other, text=BODIES), ";", "utf-16-le"))
    _, out, err = run("words", first, "--against-corpus", renamed, *flags, "--json")
    assert json.loads(out) == found
    assert "no column “title”, so “heading” is taken" in err
    lacking = save("lacking.csv", as_csv(rows(no=NUMBERS, text=BODIES), ";", "utf-16-le"))
    assert "no column “title”" in refusal("words", first, "--against-corpus", lacking, *flags)


def test_python_hears_of_a_tie_and_settles_it_for_the_test_table_too(save):
    after = [title.replace("short", "brief") for title in TITLES]
    train = save("train.csv", rows(before=TITLES, after=after, label=LABELS))
    test = save("test.csv", rows(label=LABELS, after=after, before=BODIES))
    guessed = loglog_gui.load_corpus(train, test=test)
    assert any("“after” could serve too" in reason for _, reason in guessed.remarks)
    assert list(guessed.texts()) == TITLES + BODIES
    chosen = loglog_gui.load_corpus(train, test=test, text_column="after")
    assert not any("could serve too" in reason for _, reason in chosen.remarks)
    assert list(chosen.texts()) == after + after
