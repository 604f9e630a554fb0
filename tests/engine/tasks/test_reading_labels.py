"""Labels as several codes or as a rating: how they are read, shaped and proposed."""

import re
import shlex

import numpy as np
import pytest
from sklearn.preprocessing import MultiLabelBinarizer

import loglog_gui
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings
from loglog_gui.engine.corpus.shaping.proposing import propose_task, proposed_order
from loglog_gui.engine.tasks.codes import read_codes
from loglog_gui.engine.tasks.multiclass import Multiclass
from loglog_gui.engine.tasks.ratings import read_ratings
from loglog_gui.engine.tasks.registry import task_of
from loglog_gui.engine.tasks.task import Scheme, Task
from loglog_gui.engine.workflow.tables import propose_reading
from tests.documents import as_csv, load
from tests.support import refusal, result, run, write_folder

CODED = ["food", "Service; food", "price|food", "service", "none", "", "price;service;food"]
AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")


@pytest.fixture
def table(tmp_path):
    def table(cells, header=("label",), name="t.csv"):
        rows = [
            [f"this is text number {at}", *([row] if isinstance(row, str) else row)] for at, row in enumerate(cells)
        ]
        return write_folder(tmp_path, {name: as_csv([["text", *header], *rows])}) / name

    return table


def labels_of(path, **settings):
    return [label and label.lower() for label in loglog_gui.load_corpus(path, **settings).labels]


def test_a_scheme_agrees_with_scikit_learn():
    sets = [{"b"}, set(), {"a", "c"}, {"a", "b", "c"}]
    scheme = Scheme(task_of("several"), ("b", "none", "a; c", "a; b; c"))
    labels = np.array([3, 0, 0, 1, 2])
    expected = MultiLabelBinarizer().fit_transform([sets[label] for label in labels])
    assert scheme.outputs == ("a", "b", "c")
    assert np.array_equal(scheme.answers(labels), expected)
    assert np.array_equal(scheme.sizes(np.bincount(labels)), expected.sum(axis=0))
    assert scheme.has(np.append(labels, -1), 2).tolist() == [*expected[:, 2], False]


@pytest.mark.parametrize(
    ("scale", "labels", "values"),
    [
        ((), ("-1", "2.5", "10"), [-1, 2.5, 10]),
        (("low", "mid", "high"), ("low", "high"), [1, 3]),
        (("0", "5", "10"), ("0", "10"), [0, 10]),
        (("3", "2", "1"), ("3", "1"), [1, 3]),  # as in school marks, where 1 is the best
    ],
)
def test_steps_have_an_order_and_values(scale, labels, values):
    task = task_of("rating", scale)
    assert task.in_order(reversed(labels)) == labels
    assert Scheme(task, labels).values.tolist() == values


@pytest.mark.parametrize(
    "cell",
    [
        *("food;price", " price ; food; ", "food|price", "food, price", "food\nprice", "food/price", "food and price"),
        *('["food", "price"]', "['price' 'food']", 'c("food", "price")', "{food, price}", "food; price; food"),
    ],
)
def test_two_codes_however_they_are_typed(cell):
    assert read_codes(["food", "price", cell, "[]", " "])[0] == ["food", "price", "food; price", "none", ""]


def test_a_slash_or_a_comma_may_lie_inside_a_code():
    cells = ["anecdotes/other; food", "staff (waiters, cooks)", "bread, butter"]
    assert read_codes(cells)[0] == cells


def test_one_step_however_it_is_typed():
    cells = ["4", "4.0", "4.00e+00", "4,0", "4 stars", "4/5", "4 out of 5", "★★★★☆", "4 = agree", "Agree (4)"]
    assert read_ratings([*cells, "N/A"], ()) == ["4"] * len(cells) + [""]
    with pytest.raises(LogLogError, match="different scales"):
        read_ratings(["4/5", "4/10"], ())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["food", "food; service", "food; price", "service", "none", None, "food; price; service"]),
        ({"exclude": ["FOOD"]}, ["none", "service", "price", "service", "none", None, "price; service"]),
        ({"include": ["price"]}, ["none", "none", "price", "none", "none", None, "price"]),
        ({"rename": ["price=food", "service=a"]}, ["food", "a; food", "food", "a", "none", None, "a; food"]),
        ({"include": ["price"], "empty": "none"}, ["none", "none", "price", "none", "none", "none", "price"]),
    ],
)
def test_shaping_acts_on_codes_and_keeps_their_documents(table, settings, expected):
    assert labels_of(table(CODED), task="several", **settings) == expected


def test_limits_and_warnings_count_codes(table, monkeypatch):
    path = table(["a; b", "a; c", "a; b; c", "a", "a; b", "b", "b; c"])
    monkeypatch.setattr(Task, "limit", 3)
    corpus = loglog_gui.load_corpus(path, task="several")
    assert (corpus.task, corpus.classes) == ("several", ("a", "b", "c"))
    assert corpus.remarks == [("c", "This code has only 3 documents.")]
    assert "--task several" in refusal("inspect", path, "--task", "classes")
    assert "There is no code “d”" in refusal("inspect", path, "--task", "several", "--exclude", "d")
    monkeypatch.setattr(Task, "limit", 2)
    assert "3 codes, past the limit of 2" in refusal("inspect", path, "--task", "several")


def test_ratings_are_ordered_merged_and_left_out(table):
    path = table(["10", "2 stars", "9.0", "2", "unsure", "NA"])
    assert "“unsure”, in 1 document, is not on the scale" in refusal("shares", path, "--task", "rating")
    found = result("inspect", path, "--task", "rating", "--exclude", "unsure")
    assert (list(found["classes"].items()), found["unlabelled"]) == ([("2", 2), ("9", 1), ("10", 1)], 1)
    assert labels_of(path, task="rating", rename=["unsure=2.0", "9=10"]) == ["10", "2", "10", "2", "2", None]


@pytest.mark.parametrize("extra", [["99"], ["-99"], ["98", "99"], ["-99", "99", "999"], ["don't know"]])
def test_a_step_far_from_the_rest_is_asked_about(table, extra):
    path = table([*"12345" * 8, *extra], ("stars",))
    for command in ("shares", "compare"):
        flag = re.search(r"\((--exclude.*?)\),", refusal(command, path))[1]
    assert result("shares", path, *shlex.split(flag))["means"][0]["mean"] == 3
    assert result("inspect", path)["unlabelled"] == len(extra)


def test_a_step_may_be_far_if_the_user_says_so_and_a_gap_is_no_doubt(table):
    assert result("shares", table([*"1234", "90"] * 4, ("stars",)), "--literal-labels")["means"][0]["mean"] == 20
    assert result("shares", table([*"12345", "9"] * 4, ("stars",)))["means"][0]["mean"] == 4


def test_blanks_among_codes_are_asked_about(table):
    path = table(["food; price", "food", "price", ""] * 10, ("codes",))
    assert "10 documents have no code" in refusal("shares", path)
    assert "--empty none or --empty unlabelled" in refusal("compare", path)
    assert [each["share"] for each in result("shares", path, "--empty", "none")["shares"]] == [0.5, 0.5]
    assert "--random-labels" in refusal("shares", path, "--empty", "unlabelled")
    assert result("shares", table(["food; price", "food", "price", "none"], ("codes",)))["margin"] == 0


def test_a_worded_scale_must_hold_every_step_once(table):
    path = table(["high", "LOW", "mid"])
    assert loglog_gui.load_corpus(path, task="rating", scale=["low", "mid", "high"]).classes == ("low", "mid", "high")
    assert "“mid”, in 1 document, is not on the scale" in refusal(
        "shares", path, "--task", "rating", "--scale", "low,high"
    )
    assert "twice" in refusal("inspect", path, "--task", "rating", "--scale", "low,mid,high,Low")
    assert "scale is not used" in run("inspect", path, "--task", "classes", "--scale", "low,mid,high")[1]


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("1.0", "0.00e+00"), ("TRUE", "false"), ("Yes", "No"), ("x", "")])
def test_a_column_for_each_code(table, yes, no):
    path = table([(yes, no), (yes, yes), (no, yes), (no, no)], ("food", "price"))
    settings = {"label_column": ["food", "price"], "task": "several", "empty": "none"}
    assert labels_of(path, **settings) == ["food", "food; price", "price", "none"]
    assert "--task several" in refusal("inspect", path, "--label-column", "food,price", "--task", "classes")
    assert result("inspect", path)["classes"] == {"food": 2, "price": 2}


def test_test_documents_follow_the_columns_of_codes_by_name(table):
    train = table([("1", "0"), ("1", "1")], ("food", "price"))
    test = table([("1", "0")], ("Price", "food"), "test.csv")
    assert labels_of(train, test=test, label_column="food,price", task="several")[-1] == "price"


def proposed_labels(path):
    proposal = propose_reading(path, ImportSettings(), (), None, Progress())
    return proposal.layout.label_names, proposal.labels


def test_the_columns_of_codes_that_are_proposed(table):
    rows = [("1", "0", "yes"), ("1", "1", "yes"), ("0", "1", "yes")] * 4
    names, labels = proposed_labels(table([*rows, ("NA", "NA", "yes")], ("food", "price", "consent")))
    assert (names, labels.has_empty) == (("food", "price"), True)
    names, labels = proposed_labels(table([*rows, ("l", "0", "yes")], ("food", "price", "consent")))
    assert names == ("food", "price")
    assert "Row 14 has “l” in the column “food”" in labels.problem
    names, labels = proposed_labels(table(rows, ("label_included", "label_abstract", "consent")))
    assert (names, labels.shape.kind) == (("label_included",), "classes")


def test_a_cell_that_is_neither_yes_nor_no_is_named(table):
    path = table([("1", "0"), ("1", "maybe"), ("0", "1")], ("food", "price"))
    said = refusal("inspect", path, "--label-column", "food,price", "--task", "several")
    assert "“maybe” in the column “price”" in said


@pytest.mark.parametrize(
    ("cells", "name", "task"),
    [
        (CODED, "label", task_of("several")),
        (["a, b", "a", "b"], "label", task_of("several")),
        (['["a", "b"]', '["c"]'], "label", task_of("several")),
        (["Austin, Texas", "Dallas, Texas", "Reno, Nevada"], "place", Multiclass()),
        (["comp.sys/mac", "rec/autos"], "label", Multiclass()),
        (["1", "3", "5", ""], "Star rating", task_of("rating")),
        (list("12345"), "label", task_of("rating")),
        ([*"12345" * 4, "#DIV/0!"], "label", task_of("rating")),
        (list("12345"), "topic", Multiclass()),
        (list("0123"), "label", Multiclass()),
        (list("01"), "score", Multiclass()),
        (sorted(AGREEMENT), "q1", task_of("rating", AGREEMENT)),
        ([*AGREEMENT, "Don't know"], "q1", task_of("rating", AGREEMENT)),
        ([*AGREEMENT, "Spam", "Praise", "Question"], "q1", Multiclass()),
        (["positive", "neutral", "negative", "mixed"], "sentiment", Multiclass()),
        ([], "rating", Multiclass()),
    ],
)
def test_the_task_that_is_proposed(cells, name, task):
    assert propose_task(cells, name) == task


def test_a_stray_answer_does_not_spoil_the_order():
    assert proposed_order(["Don't know", *sorted(AGREEMENT)]) == (*AGREEMENT, "Don't know")
    assert proposed_order(["10", "?", "9"]) == ("9", "10", "?")


@pytest.mark.parametrize(("cells", "task"), [(CODED, "several"), (list("54321"), "rating")])
def test_codes_and_ratings_are_recognised_by_every_front(table, cells, task):
    path = table(cells)
    assert loglog_gui.load_corpus(path).task == result("inspect", path)["task"] == task
    assert proposed_labels(path)[1].shape.task == task
    assert len(loglog_gui.load_corpus(path, task="classes").classes) == len(set(cells) - {""})


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("sent", ["2024-01-31", "2024-02-01"]),
        ("sent", ["31/01/2024", "01/02/2024"]),
        ("sent", ["2024-01-31 10:00:00", "2024-02-01 11:30:00"]),
        ("Date", ["45304", "45305"]),
        ("Year", ["2023", "2024"]),
    ],
)
def test_dates_are_never_guessed_to_be_the_labels(table, name, dates):
    assert loglog_gui.load_corpus(table(dates * 10, (name,))).classes == ()
    path = table([(dates[at % 2], "abc"[at % 3]) for at in range(20)], (name, "who"))
    assert load(path).documents.columns.likely == ("who",)
    assert len(loglog_gui.load_corpus(path, label_column=name).classes) == 2
