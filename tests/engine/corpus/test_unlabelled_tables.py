"""What is taken for the labels of a table that has few or none."""

import pytest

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


def test_a_guess_is_a_warning_that_says_how_to_have_no_labels(posts):
    [warning] = import_warnings(posts())
    assert "The labels are taken from “airline”" in warning
    assert "(label-column) to none" in warning


def test_an_empty_label_column_leaves_the_table_unlabelled(posts):
    assert posts(label={}).targets.classes == ()


@pytest.mark.parametrize("name", ["label", "My label", "label_1", "sentiment (Ann)", "code"])
def test_a_column_of_labels_that_has_only_been_begun_wins(posts, name):
    corpus = posts(**{name: {1: "good", 2: "bad", 4: "mixed"}})
    assert corpus.targets.classes == ("bad", "good", "mixed")


def test_a_partly_filled_column_does_not_win_if_it_is_no_likelier(posts):
    assert posts(**{"zip code": {1: "10115", 2: "20095"}}).targets.label_field == "airline"
    assert posts(label_note={1: "I could not make up my mind about this one at all"}).targets.label_field == "airline"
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
