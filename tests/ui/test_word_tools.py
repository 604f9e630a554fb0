"""The verdict, the paper, trends, the concordance's controls, collocates, clusters and keywords."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from scipy.special import zeta

from loglog_gui.ui.plots.figure import FigureDialog
from tests.support import authors_files, result, topic_files, write_folder


def words_in(text):
    return re.findall(r"\w+", text.lower())


SEA = [words_in(text) for name, text in topic_files().items() if name.startswith("sea")]


@pytest.fixture
def words(opened):
    page = opened.page("words")
    opened.type(page.list.search, "ship", enter=True)
    return page


@pytest.mark.rivals
@pytest.mark.slow
def test_on_the_sample_from_the_first_verdict_to_a_figure_of_two_words_across_the_decades(user, tmp_path):
    user.click("Try the sample")
    page = user.page("words")
    word = page.distribution
    assert word.verdict.text().startswith("Log-log fits")
    assert word.plot.check.profile is word.plot.profile
    user.click("See a word that fails")
    assert (word.title.text(), word.verdict.text()[:20]) == ("the", "Log-log does not fit")
    user.type(page.list.search, "Mexico", enter=True)
    user.click("Show Waring")
    assert word.verdict.text().startswith("Waring fits")
    assert word.fits.switches["waring"].isChecked()
    user.choose(word.fits.axes, "Rootogram")
    user.click("Observed and expected")
    assert user.cells(word.behind.expectations, "observed")[5] == 12
    user.choose(word.behind.checked, "Unigram")
    assert user.cells(word.behind.expectations, "outside")[5] == "too many"
    user.pick(word.behind.expectations, 5, double=True)
    assert user.cells(word.behind.documents, "occurrences") == [5] * 12

    user.tab(page, "Trends")
    trends = page.trends
    user.type(page.list.search, "tariff, terrorism", enter=True)
    points = result("trend", "sample", "--by", "speech", "--words", "tariff,terrorism")["points"]
    assert list(trends.figures.table.records()) == points
    peak = max(points, key=lambda point: point["per_million"])
    assert peak["value"] == "1900s"
    user.click_plot(trends.plot, 1900, peak["per_million"])
    assert trends.lines.isVisible()
    assert [name.split("/")[1][:3] for name in user.cells(trends.lines.view, "document")] == ["190"] * peak["count"]
    user.click("Risers and fallers")
    riser = user.cells(trends.changes, "word")[2]
    assert user.cells(trends.changes, "later")[2] > 5 * user.cells(trends.changes, "earlier")[2]
    user.pick(trends.changes, 2, double=True)
    assert [line.word for line in trends.plot.trends.lines] == ["tariff", riser, "terrorism"]
    user.click("Save or copy the picture", within=trends)
    user.click(user.window.findChild(FigureDialog).save)
    user.name_file(tmp_path / "trend.svg")
    assert all(text in (tmp_path / "trend.svg").read_text() for text in ("terrorism", "1790s", "Per million"))
    top = trends.plot.item.vb.viewRange()[1][1]
    user.click(trends.intervals)
    highest = max(user.cells(trends.figures, "per_million"))
    user.until(lambda: highest < trends.plot.item.vb.viewRange()[1][1] < 1.1 * highest < top)


def test_the_paper_follows_typed_values_sliders_and_the_surface(opened, words):
    paper = opened.tab(opened.page("learn"), "Equations")
    assert paper.working.by_beta.value == pytest.approx(0, abs=1e-2)
    fitted = paper.working.values
    opened.press(paper.sliders["b"], Qt.Key.Key_PageUp, 4)
    assert paper.working.values.b == pytest.approx(np.e * fitted.b)
    opened.type(paper.form.editors["a"], "-3")
    opened.type(paper.form.editors["b"], "0,5")
    assert f"(x + 0.5)<sup>−3</sup> / {zeta(3, 0.5):.4g}" in paper.formula.text()
    opened.type(paper.form.editors["a"], "-1")
    assert "from -200" in paper.form.error.text()
    alpha, beta = np.subtract(fitted.logarithms, 1)
    opened.click_plot(paper.surface, alpha, beta)
    assert paper.working.values.logarithms == pytest.approx((alpha, beta), abs=0.06)
    assert paper.histogram.trial is not None
    opened.click("Back to the fit")
    assert (paper.working.values, paper.histogram.trial) == (fitted, None)


def test_the_words_that_follow_in_one_class_and_their_shared_lines(opened):
    page = opened.page("words")
    opened.choose(page.list.scope, "sea")
    assert opened.window.focusWidget() is page.list.search
    opened.type(page.list.search, "ship", enter=True)
    evidence = page.concordance
    opened.tab(page, "Collocates")
    opened.click("Just after")
    following = Counter(after for text in SEA for word, after in pairwise(text) if word == "ship" != after)
    view = page.collocates.view
    found = dict(zip(map(str.lower, opened.cells(view, "word")), opened.cells(view, "together"), strict=True))
    assert found == {word: count for word, count in following.items() if count > 1}
    first = next(iter(found))
    opened.pick(view, 0, double=True)
    assert evidence.lines.isVisible()
    assert [words_in(text)[0] for text in opened.cells(evidence.lines.view, "right")] == [first] * found[first]
    assert set(opened.cells(evidence.lines.view, "class")) == {"sea"}
    opened.tab(evidence, "Collocates")
    view.actions()[0].trigger()
    opened.wait()
    assert page.distribution.title.text().lower() == first
    assert opened.tab(page, "Concordance").lines.context.text() == ""


def test_lines_are_sorted_and_sampled(opened, words):
    lines = opened.tab(words, "Concordance").lines
    opened.choose(lines.order, "Sort by R2")
    second = [[*words_in(text), "", ""][1] for text in opened.cells(lines.view, "right")]
    assert second == sorted(second)
    opened.choose(lines.sample, "10 at random")
    drawn = lines.view.table.rows.tolist()
    assert (len(drawn), words.concordance.caption.text()) == (10, f"10 drawn from {len(second)} lines")
    opened.press(lines.seed, Qt.Key.Key_Up)
    assert lines.view.table.rows.tolist() != drawn
    opened.press(lines.seed, Qt.Key.Key_Down)
    assert lines.view.table.rows.tolist() == drawn


def test_clusters_of_a_class_lead_to_their_lines(opened, words):
    opened.choose(words.list.scope, "sea")
    opened.type(words.list.search, "")
    opened.tab(words, "N-grams")
    opened.click("2")
    pairs = Counter(" ".join(pair) for text in SEA for pair in pairwise(text))
    assert opened.cells(words.ngrams.view, "count") == [count for _, count in pairs.most_common() if count > 1]
    opened.type(words.list.search, "harbour")
    first = opened.cells(words.ngrams.view, "cluster")[0]
    assert "harbour" in first.lower()
    opened.pick(words.ngrams.view, 0, double=True)
    assert len(words.concordance.lines.view.table.rows) == pairs[first.lower()]


def test_keywords_are_filtered_and_charted(opened, words, topics):
    opened.choose(words.list.scope, "sky")
    opened.type(words.list.search, "")
    keywords, every = opened.tab(words, "Keywords"), result("words", topics, "--class", "sky")["words"]
    significant = [row for row in every if row["q"] <= 0.05]
    assert keywords.title.text() == f"“sky” against the rest: {len(significant)} words"
    assert keywords.plot.bars[0].text == f"{2 ** significant[0]['log_ratio']:.0f}× commoner"
    opened.type(words.list.search, "r")
    assert keywords.title.text().endswith("that match “r”")
    opened.type(words.list.search, "")
    opened.choose(keywords.filter.level, "FDR ≤ 0.1")
    opened.choose(keywords.filter.direction, "Commoner here")
    passing = [row["word"] for row in every if row["g2"] > 0 and row["q"] <= 0.1]
    assert [bar.name for bar in keywords.plot.bars] == opened.cells(keywords.view, "word") == passing
    opened.click_plot(keywords.plot, 1, 1)
    assert words.distribution.title.text() == passing[1]
    opened.press(opened.tab(words, "Keywords").filter.documents, Qt.Key.Key_PageUp, 4)
    assert not keywords.plot.isVisible()


@pytest.mark.parametrize("name", ["models", "results"])
def test_a_page_that_needs_the_classes_in_the_names_offers_them(user, tmp_path, name):
    user.drop(write_folder(tmp_path / "known", authors_files(words=300)))
    page = user.page(name)
    if name == "results":
        user.tab(page, "Authorship")
    user.click("Use them as classes", within=page)
    assert user.window.session.dataset.corpus.targets.classes == ("Ash", "Birch", "Cedar")


def test_from_named_files_to_their_authors_and_passages(user, tmp_path):
    user.drop(write_folder(tmp_path / "known", authors_files(words=6000)))
    assert "3 classes" in user.window.class_offer.text.text()
    user.click("Use them as classes")
    assert user.window.session.dataset.corpus.targets.classes == ("Ash", "Birch", "Cedar")
    assert not user.window.class_offer.isVisible()
    results = user.page("results")
    user.tab(results, "Authorship")
    view = results.authorship
    assert len(view.tree.tree.names) == 9
    user.click("Choose a folder…")
    user.name_file(write_folder(tmp_path / "new", authors_files(1, 1, 6000, ("Birch", "Stranger"))))
    assert (user.cells(view.view, "author")[0], user.cells(view.view, "warning")) == (
        "Birch",
        ["", "unlike any of these"],
    )
    assert "“Birch” gets the vote of 4 of its 4 passages" in view.sentence.text()
    user.click_plot(view.votes, 2, 0)
    assert len(view.reader.text.toPlainText()[: view.reader.text.textCursor().position()].split()) == 1500
    leaf = next(y for y in range(11) if "Stranger" in view.tree.describe(0, y))
    user.click_plot(view.tree, view.tree.tree.joins[0, 2], leaf)
    assert "is unlike any of these" in view.sentence.text()
    assert not view.votes.isVisible()

    page = user.page("words")
    assert len(page.distribution.plot.profile.subject.x) == 54
    assert "measured in passages of about 1,000 words" in page.distribution.subtitle.text()
    assert len(user.window.session.dataset.corpus) == 9


@pytest.mark.slow
def test_a_tree_of_200_texts_scrolls_to_the_unknown_one_and_its_figure_grows(user, tmp_path):
    user.drop(write_folder(tmp_path / "known", authors_files(books=66, words=300)))
    user.click("Use them as classes")
    results = user.page("results")
    user.tab(results, "Authorship")
    view = results.authorship
    user.click("Choose a folder…")
    user.name_file(write_folder(tmp_path / "new", authors_files(1, 1, 300, ("Ash", "Birch"))))
    tree, line = view.tree, view.tree.fontMetrics().height()
    assert tree.pixel_of(0, 199).y() - tree.pixel_of(0, 0).y() > 199 * 0.85 * line
    for text in (0, 1):
        view.view.picked.emit(text)
        place, port = tree.pixel_of(0, tree.place_of(text)), view.scroll_area.viewport()
        user.until(lambda place=place, port=port: 0 < tree.mapTo(port, place).y() < port.height())
    tree.save.trigger()
    user.click("Copy", within=QApplication.activeModalWidget())
    picture = QApplication.clipboard().image()
    assert picture.height() > 4 * picture.width()
