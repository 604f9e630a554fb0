"""The Shares tab, the unsure documents, and the report, from a partly labelled spreadsheet."""

import csv

import bs4
import numpy as np
import pytest
from PySide6.QtCore import Qt

from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.ui.corpus.table_dialog import TableDialog
from tests.shares_support import write_partly_labelled
from tests.support import result


def open_table(user, path):
    user.drop(path)
    user.click("Open", within=user.window.findChild(TableDialog))
    return user.page("results")


@pytest.fixture
def table(tmp_path):
    return tmp_path / "posts.csv"


@pytest.fixture
def asked(user, table):
    write_partly_labelled(table)
    return open_table(user, table).shares


@pytest.fixture
def shares(user, asked):
    user.click("Yes, at random")
    return asked


def report(user, path):
    user.click("Export report…")
    user.name_file(path)
    page = bs4.BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    assert " object at 0x" not in page.get_text()
    return page


def test_the_window_gives_the_commands_shares_and_leads_to_the_documents(user, shares, table):
    user.choose(shares.controls.by, "port")
    user.choose(shares.controls.column, "sky")
    user.click("Table")
    printed = result("shares", table, "--by", "port", "--random-labels", "yes")["shares"]
    printed = [each for each in printed if each["class"] == "sky"]
    assert user.cells(shares.table, "share") == [each["share"] for each in printed]
    assert shares.caption.isVisible()
    assert "biased" in shares.caption.text()
    user.click("Chart")
    user.click_plot(shares.plot, 0.01, 1)
    with table.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    listed = [rows[place] for place in shares.documents.view.table.rows]
    assert {each["port"] for each in listed} == {printed[2]["group"]}
    assert {each["label"] for each in listed} == {"sky", ""}
    assert shares.documents.reader.text.toPlainText() == listed[0]["text"]
    user.click("Differences")
    assert user.cells(shares.differences, "points") == [
        pytest.approx(100 * abs(printed[1]["share"] - printed[2]["share"]))
    ]
    user.choose(shares.controls.by, "day")
    user.click("Chart")
    assert [point.name for point in shares.plot.chart.points] == [f"2020-0{month}-15, sky" for month in range(1, 7)]
    user.pick(shares.documents.view, 0, double=True)
    assert user.window.page_name == "corpus"


def test_it_asks_once_and_the_project_remembers(user, asked, start, tmp_path):
    assert "drawn at random?" in asked.stack.title.text()
    assert "No shares are given" in report(user, tmp_path / "early.html").text
    user.click("Yes, at random")
    user.choose(asked.controls.by, "port")
    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "p.llproj")
    later = start()
    later.drop(tmp_path / "p.llproj")
    assert later.page("results").shares.findings.text() == asked.findings.text() != ""


def test_labels_that_were_not_random_only_train_and_the_random_queue_opens(user, asked, table):
    truth, _ = write_partly_labelled(table.with_name("same.csv"))
    user.click("No, or I don't know")
    assert "would give a margin of ±5 points" in asked.stack.advice.text()
    user.click("Label at random")
    labelling = user.window.workspace.labelling
    assert (user.window.page_name, labelling.queue) == ("label", Strategy.RANDOM)
    for _ in range(12):
        key = Qt.Key.Key_1 + labelling.snapshot.classes.index(truth[labelling.current.row])
        user.press(user.window.label.document.reader.text, Qt.Key(key))
    user.page("results")
    found = user.window.workspace.shares.outcome.shares
    assert (found.sample.drawn, found.sample.counted) == (12, 60)
    assert "by 12 labels drawn at random" in asked.controls.footing.text()
    assert "Another 60 count only for their own documents" in asked.controls.footing.text()
    user.shortcut("Ctrl+Z")
    assert len(user.window.workspace.shares.outcome.shares.sample.rows) < len(found.sample.rows)


def test_the_label_page_scores_on_the_same_labels_and_counts_towards_the_margin(user, shares, table):
    truth, _ = write_partly_labelled(table.with_name("same.csv"))
    state, labelling, panel = user.window.workspace.shares, user.window.workspace.labelling, user.window.label.progress
    state.choose(margin=0.02)
    user.wait()
    before = state.outcome
    wanted = before.shares.more_labels[0]
    user.click("Label more at random")
    assert "the 60 documents drawn at random (60 from the file" in panel.basis.text()
    for _ in range(3):
        key = Qt.Key.Key_1 + labelling.snapshot.classes.index(truth[labelling.current.row])
        user.press(user.window.label.document.reader.text, Qt.Key(key))
    user.until(lambda: labelling.cv_score.snapshot is labelling.snapshot)
    assert panel.headway.text() == f"3 of about {wanted} more for a margin of ±2 points."
    assert state.outcome is before
    user.click("See the shares")
    assert shares.isVisible()
    assert labelling.cv_score.value.sample == len(state.outcome.shares.sample.rows) == 63
    user.choose(shares.controls.random, "Not random")
    user.page("label")
    assert panel.unscored.text().startswith("Only documents drawn at random")
    assert " of at most " in panel.headway.text()


def test_the_report_starts_with_the_findings_and_quotes_only_if_asked(user, shares, tmp_path):
    user.choose(shares.controls.by, "port")
    page = report(user, tmp_path / "r.html")
    assert [each.text for each in page("h2")] == [
        "Findings",
        "Shares",
        "Corpus",
        "Methods",
        "References",
        "Appendix: settings",
    ]
    assert " ".join(each.text for each in page.select(".findings li")) == shares.findings.text()
    assert all(words in page.text for words in ("Precision", "prediction-powered", "Newcombe", "is biased"))
    assert len(page.select("td.bar b")) == 3 + 3 * 3
    user.click(shares.controls.examples)
    assert len(report(user, tmp_path / "quoting.html")("blockquote")) == 9


def test_the_unsure_ones_are_left_to_the_user(user, shares):
    page = user.window.results
    user.tab(page, "Classify")
    user.click("Use the Label page's model")
    user.tab(page, "Many")
    user.click("Classify the 240 unlabelled documents")
    assert page.batch.bias.isVisible()
    user.click(page.batch.unsure.tick)
    few = user.cells(page.batch.view, "predicted").count("")
    user.press(page.batch.unsure.slider, Qt.Key.Key_Right, 4)
    confidence = np.array(user.cells(page.batch.view, "confidence"))
    is_left = np.array(user.cells(page.batch.view, "predicted")) == ""
    assert 0 < few < is_left.sum()
    assert confidence[is_left].max() < confidence[~is_left].min()
    assert page.batch.unsure.sentence.text().startswith(f"{is_left.sum()} of 240 documents left to you. On held-out")
    page.batch.view.selectAll()
    user.click(page.batch.accept)
    assert np.count_nonzero(user.window.workspace.labels.snapshot.labels < 0) == is_left.sum()
    user.click(page.batch.unsure.tick)
    assert "" not in user.cells(page.batch.view, "predicted")
    user.click("See the corrected shares")
    assert shares.isVisible()


def test_when_finding_the_likeliest_come_first_and_the_unsure_lie_either_side_of_the_threshold(user, table):
    write_partly_labelled(table, 200, labels=["other", "other", "wanted"])
    open_table(user, table)
    goal = user.page("models").setup.goal
    user.choose(goal.kind, "Finding a class")
    user.choose(goal.sought, "wanted")
    user.type(goal.wanted, "80", enter=True)
    user.tick_only("logistic")
    user.click("Train")
    user.click("Yes, at random")
    user.click("Classify")
    user.click("Classify the 100 unlabelled documents")
    batch = user.window.results.batch
    labels, chances = (user.cells(batch.view, key) for key in ("predicted", "priority"))
    flagged = labels.count("wanted")
    assert (labels, chances) == (sorted(labels, reverse=True), sorted(chances, reverse=True))
    assert batch.finding.text().startswith(f"{flagged} of 100 are flagged as “wanted”. How many it missed here")
    user.click(batch.unsure.tick)
    left = np.flatnonzero(np.array(user.cells(batch.view, "predicted")) == "")
    assert left.tolist() == list(range(left[0], left[-1] + 1))
    assert left[0] < flagged <= left[-1]
    comparison = user.window.workspace.models.run.comparison
    [scored] = comparison.results
    is_caught = (scored.predicted == 1) | (
        scored.confidence < user.window.workspace.predict.predictions.least_confidence
    )
    assert f"together held {is_caught[comparison.y_true == 1].mean():.0%} (at least" in batch.unsure.sentence.text()
