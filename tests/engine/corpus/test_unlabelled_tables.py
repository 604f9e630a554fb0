"""What is taken for the labels of a table that has few or none."""

import pytest

from loglog_gui.engine.corpus.shaping.hints import class_offers
from loglog_gui.engine.workflow.load import import_warnings
from tests.documents import as_csv, load, pairs
from tests.support import write_folder

N_ROWS = 4500  # more than the sample from which columns are guessed


@pytest.fixture
def posts(tmp_path):
    """With further columns, each of which has only the cells given, by row."""

    def posts(**columns):
        rows = [
            [f"my flight {n} was late", "AB"[n % 2], *(cells.get(n, "") for cells in columns.values())]
            for n in range(N_ROWS)
        ]
        return load(write_folder(tmp_path, {"t.csv": as_csv([["text", "airline", *columns], *rows])}) / "t.csv")

    return posts


def test_the_only_other_column_is_the_labels_but_one_among_several_is_only_offered(posts):
    assert (posts().targets.label_field, import_warnings(posts())) == ("airline", [])
    corpus = posts(day={n: f"2015-02-{n % 9 + 10}" for n in range(N_ROWS)}, cited={n: n % 7 for n in range(N_ROWS)})
    assert (corpus.targets.classes, import_warnings(corpus)) == ((), [])
    assert [fix.changes for fix in class_offers(corpus)] == [(("class_from", name),) for name in ("airline", "cited")]
    assert list(corpus.documents.fields) == ["airline", "day", "cited"]


@pytest.mark.parametrize("name", ["Issue", "Cited by", "Item Type", "sentiment_confidence", "user score", "label id"])
def test_a_column_that_is_not_plainly_one_of_labels_is_not_taken(posts, name):
    assert posts(**{name: {n: n % 3 for n in range(N_ROWS)}}).targets.classes == ()


@pytest.mark.parametrize("name", ["Category", "tweetSentiment", "Stars", "overall_rating", "Included", "tags"])
def test_one_that_plainly_is(posts, name):
    assert posts(**{name: {n: n % 3 for n in range(N_ROWS)}}).targets.label_field == name


@pytest.mark.parametrize(
    "other",
    [
        {"Respondent ID": "{n:08}-4f2a-47c1-9d3e-5a6b7c8d9e0f"},
        {"contact": "someone.with.a.long.name{n}@mail.example.org"},
        {"Home address": "Flat {n}, Long Harbour Road, Upper Quayside, Northport"},
        {"Authors": "Northgate{n} AB, Westbrook CD, Southey EF and Easton GH"},
        {"Before we begin": "I confirm that I am over eighteen and that I wish to take part"},
    ],
)
def test_the_text_is_what_people_wrote(tmp_path, other):
    rows = [[*(each.format(n=n) for each in other.values()), f"more benches by pier {n}"] for n in range(30)]
    path = write_folder(tmp_path, {"t.csv": as_csv([[*other, "Q4"], *rows])}) / "t.csv"
    assert (load(path).documents.columns.text, len(load(path))) == (("Q4",), 30)


def test_an_empty_label_column_leaves_the_table_unlabelled(posts):
    assert posts(label={}).targets.classes == ()


@pytest.mark.parametrize("name", ["label", "My label", "label_1", "sentiment (Ann)", "code"])
def test_a_column_of_labels_that_has_only_been_begun_wins(posts, name):
    corpus = posts(**{name: {1: "good", 2: "bad", 4: "mixed"}})
    assert set(corpus.targets.classes) == {"bad", "good", "mixed"}


def test_a_partly_filled_column_does_not_win_if_it_is_no_likelier(posts):
    assert posts(**{"zip code": {1: "10115", 2: "20095"}}).targets.label_field == ""
    assert posts(label_note={1: "I could not make up my mind about this one at all"}).targets.label_field == ""
    whole = {n: "xy"[n % 2] for n in range(N_ROWS)}
    corpus = posts(airline_sentiment=whole, airline_sentiment_gold={1: "x"})
    assert corpus.targets.label_field == "airline_sentiment"


@pytest.mark.parametrize("header", ["text,label", "post;my label"])
def test_rows_may_end_before_their_empty_label(tmp_path, header):
    separator = header[4]
    content = f"{header}\nlate again{separator}bad\n" + "".join(f"flight {n} was fine\n" for n in range(40))
    corpus = load(write_folder(tmp_path, {"t.csv": content}) / "t.csv")
    assert pairs(corpus)[:2] == [("bad", "late again"), ("", "flight 0 was fine")]


def test_a_first_post_that_speaks_of_labels_is_no_header(tmp_path):
    texts = ["Great wine, ugly label", *(f"bottle {n} was fine" for n in range(40))]
    assert list(load(write_folder(tmp_path, {"t.csv": "\n".join(texts)}) / "t.csv").documents.texts) == texts
