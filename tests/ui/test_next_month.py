"""What the labels are for, later documents, late codes and another model's labels, in the window."""

import bs4
import numpy as np
import pytest

from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.ui.corpus.table_dialog import TableDialog
from tests.shares_support import posts
from tests.support import TOPICS
from tests.ui.labeller import Labeller, read_table, write_table


def month(path, count, shares, seed):
    """The file, and each text's codes."""
    rng = np.random.default_rng(seed)
    topics = rng.choice(list(TOPICS), count, p=shares)
    texts = [f"{text} n{seed}x{row}" + " late" * (rng.random() < 0.3) for row, text in enumerate(posts(topics, rng))]
    codes = {text: [topic, *["late"] * text.endswith("late")] for text, topic in zip(texts, topics, strict=True)}
    return write_table(path, [("text",), *zip(texts)]), codes


def opened(user, path):
    user.drop(path)
    user.click("Open")
    return user.page("label")


@pytest.mark.parametrize(
    ("answer", "queue"),
    [("Shares", Strategy.RANDOM), ("A classifier", Strategy.USEFUL), ("Finding something", Strategy.LIKELY)],
)
def test_it_asks_what_the_labels_are_for(answer, queue, user, tmp_path):
    page = opened(user, month(tmp_path / "may.csv", 30, None, 0)[0])
    assert not page.document.isVisible()
    user.click(answer)
    assert user.window.workspace.labelling.queue is queue


@pytest.mark.slow
def test_two_months_with_a_late_code_end_in_a_report_that_holds(user, start, tmp_path):
    may, codes = month(tmp_path / "may.csv", 150, (0.1, 0.8, 0.1), 1)
    june, later = month(tmp_path / "june.csv", 150, (0.7, 0.15, 0.15), 2)
    coder, truth = Labeller(user, may), codes | later
    user.click("Any number of codes")
    coder.queue("Random")
    coder.keys(*(f"{topic}\n{topic}\n" for topic in TOPICS))

    def label(count, most=2):
        with user.not_looking():
            for _ in range(count):
                known, ticked = coder.labelling.snapshot.outputs, coder.labelling.ticks.codes
                wanted = [code for code in truth[coder.text][:most] if code not in ticked]
                coder.keys(*(str(known.index(code) + 1) for code in wanted), "\n", wait=False)

    label(20, most=1)
    coder.keys("late\nlate\n")
    label(15)
    assert "“late” in 15 of 35" in user.page("results").shares.warnings.text.text()
    user.window.commands["add"].trigger()
    user.name_file(june)
    assert "150 documents came after the first draws" in user.window.results.shares.stack.advice.text()
    user.click("Label at random")
    assert coder.text in later
    label(25)
    user.click("Read 20 again for new codes")
    label(20)
    assert not coder.page.progress.again.isVisible()

    view = user.page("results").shares
    shares = user.window.workspace.shares.outcome.shares
    assert shares.group_names == ("may", "june")
    for row, own in enumerate([truth, codes, later]):
        for column, code in enumerate(shares.scheme.outputs):
            assert shares.figures.low[row, column] <= np.mean([code in each for each in own.values()])
            assert shares.figures.high[row, column] >= np.mean([code in each for each in own.values()])
    user.click("Export report…")
    user.name_file(tmp_path / "r.html")
    report = bs4.BeautifulSoup((tmp_path / "r.html").read_text(encoding="utf-8"), "html.parser").text
    assert "150 in “may” and 150 in “june”" in report
    assert "Of 300 documents, 60 were drawn at random" in report

    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "p.llproj")
    again = start()
    again.drop(tmp_path / "p.llproj")
    assert again.page("results").shares.findings.text() == view.findings.text() != ""


def test_a_chatbots_labels_are_hidden_checked_and_scored(user, tmp_path):
    _, codes = month(tmp_path / "t.csv", 120, None, 0)
    guesses = {text: "sea" if row % 5 == 0 else own[0] for row, (text, own) in enumerate(codes.items())}
    coder = Labeller(user, write_table(tmp_path / "t.csv", [("text", "gpt_label"), *guesses.items()]))
    assert (coder.labelling.queue, coder.labelling.snapshot.outputs) == (Strategy.RANDOM, tuple(TOPICS))
    assert "gpt_label" not in coder.page.document.columns.text()
    for _ in range(15):
        coder.give(codes[coder.text][0])
    view = user.page("results").shares
    accuracy = np.mean([guesses[text] == label for text, label in coder.given.items()])
    assert f"15 documents checked, “gpt_label” was right for {accuracy:.1%}" in view.findings.text()
    user.click("The model's guess")
    assert user.cells(view.check, "counted") == pytest.approx([[*guesses.values()].count(n) / 120 for n in TOPICS])


@pytest.fixture
def classified(user, tmp_path):
    _, codes = month(tmp_path / "may.csv", 90, None, 1)
    opened(user, write_table(tmp_path / "may.csv", [("text", "label"), *((t, own[0]) for t, own in codes.items())]))
    user.page("models")
    user.tick_only("svm")
    user.click("Train")
    user.tab(user.page("results"), "Many")
    user.click("Classify a table…")
    user.name_file(month(tmp_path / "june.csv", 60, None, 2)[0])
    user.click(user.window.findChild(TableDialog).ok)
    return user.window.results


def test_a_classified_table_is_not_counted_but_can_be_added(user, classified):
    assert not any(topic in classified.batch.summary.text() for topic in TOPICS)
    user.click("Add them to the corpus")
    assert len(user.window.workspace.labels.snapshot) == 150
    assert "Shares need at least 10 labels drawn at random" in classified.shares.stack.advice.text()


def test_a_classified_table_can_be_checked_at_random(user, classified, tmp_path):
    user.click("Check some at random…")
    user.name_file(tmp_path / "checked.csv")
    user.click("Open")
    user.dont_save()
    user.wait()
    assert len(read_table(tmp_path / "checked.csv")) == 60
    user.page("label")
    labelling = user.window.workspace.labelling
    assert (labelling.snapshot.corpus.guesses.field, labelling.queue) == ("predicted", Strategy.RANDOM)
    assert not labelling.snapshot.is_known.any()
