"""Labelling with several codes and with ratings, by real keys and clicks."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.metrics import cohen_kappa_score

import loglog_gui
from loglog_gui.engine.tasks.multiclass import Multiclass
from loglog_gui.engine.tasks.names import codes_in
from loglog_gui.engine.tasks.registry import task_of
from tests.labelling_support import coded_posts, rated_posts
from tests.ui.labeller import Labeller, read_table, write_posts, write_table
from tests.ui.test_labels_in_tables import choose, label_as

Key = Qt.Key
CODES = coded_posts()
STARS = rated_posts()


class Coder(Labeller):
    @property
    def ticked(self):
        listed = self.page.classes.list
        items = map(listed.topLevelItem, range(listed.topLevelItemCount()))
        return [item.text(0) for item in items if item.checkState(0) == Qt.CheckState.Checked]

    def label(self, count):
        for _ in range(count):
            known = self.labelling.snapshot.outputs
            codes = codes_in(CODES[self.text])
            self.keys(*(str(known.index(code) + 1) if code in known else f"{code}\n" for code in codes), "\n")


class Rater(Labeller):
    def label(self, count):
        for _ in range(count):
            self.keys(STARS[self.text])


@pytest.mark.parametrize(("names", "given"), [(("0", "1"), "1"), (("0", "10"), "0")])
def test_classes_that_are_all_digits_are_their_own_keys(user, tmp_path, names, given):
    rows = [(text, names[at % 2] if at < 8 else "") for at, text in enumerate(CODES)]
    labeller = Labeller(user, write_table(tmp_path / "posts.csv", [("text", "label"), *rows]))
    text = labeller.text
    labeller.keys("1")
    assert (labeller.labelling.task.kind, labeller.given[text]) == ("classes", given)


@pytest.fixture
def coder(user, tmp_path):
    coder = Coder(user, write_posts(tmp_path / "posts.csv", CODES))
    user.click("Any number of codes")
    return coder


@pytest.fixture
def rater(user, tmp_path):
    rater = Rater(user, write_posts(tmp_path / "posts.csv", STARS))
    user.click("A rating on a scale")
    return rater


def import_second(pile, path, rows):
    pile.import_labels(write_table(path, [("text", "label"), *rows]))


def export(pile, path):
    pile.user.menu(pile.user.window.label.outputs.export, "Export labels…")
    pile.user.name_file(path)
    return read_table(path)


def exported_model(pile, path):
    pile.user.menu(pile.user.window.label.outputs.export, "Export model…")
    pile.user.name_file(path)
    return loglog_gui.load_model(path)


def test_codes_are_ticked_then_confirmed_and_undone(coder):
    page, first = coder.page, coder.text
    coder.keys("price\n", "food\n")
    assert (coder.text, coder.given, coder.ticked) == (first, {}, ["price", "food"])
    assert page.document.confirm.text() == "Enter:  food; price"
    coder.hold(Key.Key_Return)
    second = coder.text
    assert (coder.ticked, page.document.confirm.text()) == ([], "Enter:  No code applies")
    coder.keys("\n")
    third = coder.text
    coder.keys("1", "2", "7", "FOOD\n")
    coder.click_class(0)
    coder.click_class(1)
    coder.user.click(page.document.confirm)
    assert coder.given == {first: "food; price", second: "none", third: "food"}
    assert coder.classes == [("price", "1"), ("food", "2")]
    assert page.classes.uncoded.text() == "No code applies to 1 document."
    assert not page.classes.task.isVisible()
    coder.keys("1")
    coder.shortcut("Ctrl+Z")
    assert (coder.text, coder.ticked, len(coder.given)) == (third, [], 2)
    coder.shortcut("Ctrl+Shift+Z")
    assert coder.given[third] == "food"


@pytest.mark.parametrize(("name", "words"), [("a; b", "semicolon"), ("None", "no code applies")])
def test_a_name_that_would_read_as_something_else_is_refused(coder, name, words):
    coder.keys(f"{name}\n")
    assert words in coder.user.problem
    assert (coder.classes, coder.given) == ([], {})


def test_renaming_merging_and_removing_a_code_reach_every_set(coder):
    first = coder.text
    coder.keys("price\n", "cost\n", "food\n", "\n", "2")
    coder.shortcut("F2")
    dialog, user = coder.dialog, coder.user
    user.choose(dialog.subject, "cost")
    user.choose(dialog.other, "price")
    user.click(dialog.merge)
    user.type(dialog.name, "value", enter=True)
    assert (coder.given, coder.ticked) == ({first: "food; value"}, ["value"])
    user.choose(dialog.subject, "food")
    user.click(dialog.remove)
    assert coder.given == {first: "value"}
    user.click("Close", within=dialog)
    for _ in range(3):
        user.click("Undo")
    assert coder.given == {first: "cost; food; price"}


@pytest.mark.slow
def test_an_afternoon_of_coding(coder, tmp_path):
    page, user = coder.page, coder.user
    coder.label(30)
    while not page.document.tick.isVisible():
        coder.label(1)
    likely, probabilities = set(coder.labelling.suggestion.split("; ")), coder.labelling.probabilities
    assert max(probabilities, key=probabilities.get) in likely
    assert coder.ticked == []
    coder.keys(" ")
    assert set(coder.ticked) == likely != set()
    coder.keys(Key.Key_Right)
    assert coder.given.items() <= CODES.items()
    user.click(page.progress.again)
    while coder.labelling.current:
        coder.label(1)
    coder.queue("Random")
    coder.label(5)
    user.until(lambda: page.progress.interval.text().startswith("micro F1"))

    coder.queue("Most likely to have one code")
    user.choose(page.queues.sought, "sky")
    assert "sky" in CODES[coder.text]

    ours = coder.given
    theirs = {text: "SKY, farm" if place % 4 == 0 else label for place, (text, label) in enumerate(ours.items())}
    import_second(coder, tmp_path / "theirs.csv", [(text, cell.replace(";", ",")) for text, cell in theirs.items()])
    user.click("See the agreement")
    shown = dict(zip(*(user.cells(page.agreement.view, key) for key in ("class", "kappa")), strict=True))
    for code in ("farm", "sea", "sky"):
        kappa = cohen_kappa_score(*([code in label.lower() for label in each.values()] for each in (ours, theirs)))
        assert shown[code] == pytest.approx(kappa)
    user.click(page.agreement.settle)
    disputed = coder.text
    assert "Bo gave “farm; sky”" in page.document.why.text()
    assert sorted(coder.ticked) == list(codes_in(ours[disputed]))
    agreed = page.progress.agreement.text()
    coder.keys("1", "\n")
    assert page.progress.agreement.text() == agreed

    model = exported_model(coder, tmp_path / "model.loglog")
    assert model.predict(["ship sail tide comet star moon", "wheat barley plough"]) == ["sea; sky", "farm"]
    assert 0.5 < model.card["evaluation"]["micro_f1"] <= 1

    rows = export(coder, tmp_path / "out.csv")
    assert {row["text"]: row["final_label"] for row in rows if row["given_by"] == "user"} == coder.given
    assert np.mean([row["final_label"] == CODES[row["text"]] for row in rows if row["given_by"] == "model"]) > 0.6
    mine = coder.given
    again = Coder(user, tmp_path / "out.csv")
    assert (again.given, again.labelling.snapshot.outputs) == (mine, ("farm", "sea", "sky"))
    again.labelling.visit(next(place for place, row in enumerate(rows) if row["first_label"]))
    assert "_label" not in again.page.document.columns.text()


def test_a_model_of_too_few_labels_to_score_still_gives_codes(coder, tmp_path):
    coder.label(3)
    model = exported_model(coder, tmp_path / "model.loglog")
    assert (model.task, set(model.classes)) == ("several", set(coder.labelling.snapshot.outputs))


def test_the_codes_are_still_codes_at_the_next_start(coder, start, tmp_path):
    coder.label(4)
    given = coder.given
    coder.user.quit()
    again = Coder(start(), tmp_path / "posts.csv")
    assert (again.given, again.page.document.confirm.isVisible()) == (given, True)


@pytest.mark.slow
def test_the_model_is_out_of_date_once_the_ratings_are_read_as_classes(user, tmp_path):
    rater = Rater(user, write_table(tmp_path / "rated.csv", [("text", "label"), *STARS.items()]))
    rater.labelling.choose_task(task_of("rating"))
    user.wait()
    state = rater.window.workspace.predict
    user.tab(user.page("results"), "One text")
    rater.user.click("Use the Label page's model")
    assert (state.model.task.kind, rater.window.results.stale.isVisible()) == ("rating", False)
    rater.labelling.choose_task(Multiclass())
    rater.user.wait()
    assert rater.window.results.stale.isVisible()


def test_a_table_toggles_a_code(coder):
    user, snapshot = coder.user, lambda: coder.labelling.snapshot
    coder.keys("food\n", "price\n")
    documents = user.page("corpus").documents
    user.tab(user.window.corpus, "Documents")
    user.pick(documents.view, 0)
    for name, label in (("food", "food"), ("price", "food; price"), ("food", "price")):
        label_as(user, documents.label_as, name)
        assert snapshot().label(0) == label
    user.click(documents.label_as, wait=False)
    choose(user, "No code applies")
    assert snapshot().label(0) == "none"


@pytest.mark.parametrize(
    ("scale", "typed"),
    [
        ("", {"4": "4", "75": "5"}),
        ("poor, fair, good", {"3": "good", "fa\n": "fair"}),
        ("0-10", {"0": "0", "10\n": "10", "1\n": "1", "9": "9"}),
        ("-1 to 1", {"-1\n": "-1", "1": "1"}),
        ("15, 25, 35", {"25\n": "25"}),
    ],
)
@pytest.mark.slow
def test_a_scale_is_named_and_its_steps_are_typed(rater, scale, typed):
    if scale:
        rater.keys()  # makes the window the active one
        rater.user.type(rater.page.classes.task.scale, scale, enter=True)
    for keys, step in typed.items():
        text = rater.text
        rater.keys(keys)
        assert rater.given[text] == step
    assert len(rater.given) == len(typed)
    for _ in typed:
        rater.user.click("Undo")
    rater.user.click("One class")
    assert (rater.given, rater.classes) == ({}, [])


def test_a_bad_scale_is_refused_and_the_old_one_stays(rater):
    chooser = rater.page.classes.task
    for scale, words in (("good", "two steps"), ("good, Good", "twice")):
        rater.user.type(chooser.scale, scale, enter=True)
        assert words in chooser.refusal.text.text()
    assert [name for name, _ in rater.classes] == list("12345")
    rater.user.type(rater.page.classes.box, "9", enter=True)
    assert ("not on the scale" in rater.user.problem, rater.given) == (True, {})


@pytest.mark.slow
def test_an_afternoon_of_rating(rater, tmp_path):
    page, user = rater.page, rater.user
    rater.label(25)
    rater.reach_suggestion()
    user.until(lambda: page.progress.interval.text().startswith("mean error"))
    ours = rater.given
    theirs = {text: 6 - int(step) if place % 4 == 0 else int(step) for place, (text, step) in enumerate(ours.items())}
    import_second(rater, tmp_path / "theirs.csv", [(text, f"{step}.0") for text, step in theirs.items()])
    mine = list(map(int, ours.values()))
    kappa = cohen_kappa_score(mine, list(theirs.values()), labels=range(1, 6), weights="quadratic")
    assert f"quadratic weights is {kappa:.2f} (" in page.progress.agreement.text()
    user.click("See the agreement")
    user.click(page.agreement.settle)
    gaps = {text: abs(int(step) - theirs[text]) for text, step in ours.items()}
    assert gaps[rater.text] == max(gaps.values())
    model = exported_model(rater, tmp_path / "model.loglog")
    low, high = model.expected(["ship sail tide harbour", "comet star moon orbit"])
    assert low < 2 < 4 < high
    rows = export(rater, tmp_path / "out.csv")
    assert np.mean([abs(int(row["model_label"]) - int(STARS[row["text"]])) for row in rows]) < 0.8
