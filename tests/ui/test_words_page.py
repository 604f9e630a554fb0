import csv
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel

from loglog_gui.engine.analyses.words.profile import CURVES
from loglog_gui.engine.files.model_files import open_model
from loglog_gui.ui.plots.figure import FigureDialog
from tests.support import result, topic_files, write_folder


@pytest.fixture
def words(opened):
    page = opened.page("words")
    opened.type(page.list.search, "ship", enter=True)
    return page


def test_the_table_filters_sorts_and_saves_as_shown(opened, words, tmp_path):
    opened.type(words.list.search, "s*")
    opened.sort(words.list.view, "word")
    opened.sort(words.list.view, "word")
    shown = opened.cells(words.list.view, "word")
    assert shown == ["sum", "star", "sora", "sish", "ship", "sel", "san", "sail"]
    opened.type(words.list.least, "60", enter=True)
    kept = opened.cells(words.list.view, "word")
    assert "ship" in kept
    assert "sora" not in kept
    opened.click("Save words as CSV")
    opened.name_file(tmp_path / "words")
    with (tmp_path / "words.csv").open(encoding="utf-8-sig") as file:
        assert [row["Word"] for row in csv.DictReader(file)] == kept


def test_a_bad_pattern_gets_a_message_beside_the_box(opened, words):
    opened.click(words.list.regex)
    opened.type(words.list.search, "s(")
    assert "not a valid pattern" in words.list.complaint.text()
    opened.type(words.list.search, "^(ship|sail)$", enter=True)
    assert not words.list.complaint.isVisible()
    assert words.distribution.plot.profile.subject.x.sum() == sum(opened.cells(words.list.view, "count"))


def test_curves_switch_on_and_hover_gives_their_expectations(opened, words):
    for name, switch in words.distribution.fits.switches.items():
        if name != "loglog":
            opened.click(switch)
    hover = words.distribution.plot.describe(0, 0)
    assert [name for name, title in CURVES.items() if f"\n{title} expects" not in hover] == ["unigram"]
    assert f"Observed: {(words.distribution.plot.profile.subject.x == 0).sum()} documents" in hover


def test_against_x_plus_b_the_curve_is_straight(opened, words):
    opened.click("Plot against x + b")
    plot = words.distribution.plot
    curve = plot.profile.curves["loglog"]
    slopes = np.diff(np.log10(curve.expected.documents[:6])) / np.diff(plot.position(np.arange(6)))
    np.testing.assert_allclose(slopes, curve.fit.a, rtol=1e-6)


def test_a_bar_lists_its_documents_and_they_open_at_the_word(opened, words):
    opened.click_plot(words.distribution.plot, np.log10(2 + 1), -1.5)
    documents = words.distribution.behind.documents
    assert documents.isVisible()
    assert opened.cells(documents, "occurrences") == [2] * (words.distribution.plot.profile.subject.x == 2).sum()
    opened.pick(documents, 0, double=True)
    reader = opened.window.corpus.documents.reader.text
    assert reader.isVisible()
    assert [mark.cursor.selectedText().lower() for mark in reader.extraSelections()] == ["ship"] * 2
    opened.click("Back")
    assert words.isVisible()


def test_a_concordance_line_opens_the_reader_at_the_hit(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {"long": "😀 filler " * 9000 + "the NEEDLE here", "short": "a needle"}))
    words = user.page("words")
    user.type(words.list.search, "needle")
    lines = user.tab(words, "Concordance").lines.view
    user.until(lambda: lines.model().index(0, 1).data() == "NEEDLE")
    user.sort(lines, "left")
    user.pick(lines, 1, double=True)
    reader = user.window.corpus.documents.reader.text
    [mark] = reader.extraSelections()
    assert mark.cursor.selectedText() == "NEEDLE"
    assert reader.viewport().rect().contains(reader.cursorRect(mark.cursor).center())


def test_seven_words_can_be_kept_beside_the_one_on_show(opened, words):
    opened.type(words.list.search, "", enter=True)
    for place in range(8):
        opened.pick(words.list.view, place)
        opened.click("Add a word")
    assert "Remove one" in opened.problem
    listed = opened.cells(words.list.view, "word")
    opened.click(f"Remove {listed[0]}")
    assert [each.title.text() for each in words.distribution.pinned.multiples if each.isVisible()] == listed[1:7]


@pytest.mark.rivals
def test_the_map_leads_to_a_word_and_the_models_are_compared(opened, words, tmp_path):
    learn = opened.page("learn")
    cloud = opened.tab(learn, "All the words").plot.cloud
    assert cloud.names[cloud.words[cloud.chosen]] == "ship"
    opened.click_plot(learn.vocabulary.plot, cloud.x[0], cloud.y[0])
    assert words.distribution.isVisible()
    assert words.distribution.title.text() == "the"
    opened.tab(opened.page("learn"), "Its rivals")
    assert "negative binomial" in learn.rivals.verdict.text().partition(";")[0]  # the text is made from one
    opened.pick(learn.rivals.view, 0)
    opened.click("Export…")
    opened.name_file(tmp_path / "fit")
    assert open_model(tmp_path / "fit.loglog").family.title == opened.cells(learn.rivals.view, "model")[0]


def test_keyness_against_a_second_corpus(opened, words, topics):
    opened.type(words.list.search, "", enter=True)
    opened.choose(opened.tab(words, "Keywords").against, "vs another corpus…")
    opened.name_file(topics / "sea")
    opened.choose(words.keywords.filter.level, "Any FDR")
    assert set(opened.cells(words.keywords.view, "word")[-4:]) == {"ship", "sail", "harbour", "tide"}


def test_pictures_save_at_the_chosen_size_in_each_format(opened, words, tmp_path):
    on_screen = words.distribution.plot.grab().toImage()
    opened.window.commands["dark"].trigger()
    for suffix in ("png", "svg", "pdf"):
        opened.click("Save or copy the picture")
        form = opened.window.findChildren(FigureDialog)[-1].form
        if suffix == "png":  # remembered for the others
            opened.choose(form.editors["size"], "Other")
            opened.type(form.editors["width"], "12,7")
            opened.type(form.editors["height"], "7.62")
        opened.type(form.editors["title"], "Ships <b>come</b> in bursts")
        opened.click("Save…")
        opened.name_file(tmp_path / f"ship.{suffix}")
    opened.window.commands["light"].trigger()
    opened.wait()
    assert words.distribution.plot.grab().toImage() == on_screen
    png = QImage(str(tmp_path / "ship.png"))
    assert [100 * side / png.dotsPerMeterX() for side in png.size().toTuple()] == pytest.approx([12.7, 7.62], abs=0.01)
    assert png.pixelColor(0, 0).name() == "#ffffff"
    with pypdfium2.PdfDocument(tmp_path / "ship.pdf") as pdf:
        assert pdf.get_page_size(0) == (5 * 72, 3 * 72)
    drawn = "".join(ElementTree.parse(tmp_path / "ship.svg").getroot().itertext())
    assert all(text in drawn for text in ("Ships <b>come</b> in bursts", "Unigram", "10%"))
    # A curve under a scaling transform becomes a solid block in viewers without non-scaling strokes.
    curves = ElementTree.parse(tmp_path / "ship.svg").iterfind(".//*[@stroke='#c92a2a']")
    assert {curve.get("transform")[:15] for curve in curves} == {"matrix(1,0,0,1,"}


def test_a_word_that_is_not_there_gets_a_sentence_and_no_plot(opened, words):
    opened.type(words.list.search, "zeppelin", enter=True)
    assert not words.distribution.plot.isVisible()
    assert not words.distribution.picture.isEnabled()
    assert any("does not occur" in each.text() for each in words.findChildren(QLabel) if each.isVisible())


def test_punctuation_is_not_said_to_be_absent(opened, words):
    opened.type(words.list.search, ".", enter=True)
    assert words.distribution.subtitle.text() == "Not counted"
    assert any("“.” is not counted" in each.text() for each in words.findChildren(QLabel) if each.isVisible())


def test_a_class_counts_only_its_own_words_and_says_when_it_is_too_small(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {"a/1": "x y", "b/1": "y z w", "b/2": "z v"}))
    words = user.page("words")
    user.choose(words.list.scope, "a")
    assert words.list.total.text() == "2 words"
    user.tab(words, "Keywords")
    assert "FDR is blank" in words.keywords.note.text()
    assert "corrected: too few to judge" in words.distribution.fits.figures["loglog"].text()
    user.choose(user.tab(words, "Keywords").against, "No comparison")
    assert not words.keywords.note.isVisible()


def test_a_fit_at_its_limit_is_given_as_the_reason_for_no_corrected_exponent(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {f"{n}.txt": f"w{n % 7} x{n % 11} y{n % 13}" for n in range(100)}))
    assert "corrected: none, as a fit hit its limit" in user.page("words").distribution.fits.figures["loglog"].text()


def test_classes_are_compared_by_their_corrected_exponents(user, tmp_path):
    folder = write_folder(tmp_path / "c", topic_files(80))
    found = result("words", folder, "--class", "sea")
    user.drop(folder)
    words = user.page("words")
    user.choose(words.list.scope, "sea")
    user.tab(words, "Keywords")
    for side in (found, found["reference"]):
        assert f"{side['a_corrected']:.2f} ({side['a_low']:.2f}".replace("-", "−") in words.keywords.note.text()
    assert f"{found['a_corrected']:.2f} (".replace("-", "−") in words.distribution.fits.figures["loglog"].text()


def test_the_table_never_ends_on_part_of_a_column(opened, words):
    view = words.list.view
    for width in (1280, 1333, 1500):
        opened.window.resize(width, 720)
        opened.wait()
        assert view.viewport().width() in [view.columnViewportPosition(n) for n in range(len(view.table.columns))]


def test_upon_tells_hamilton_from_madison(user, corpora):
    user.drop(corpora("federalist") / "known")
    words = user.page("words")
    user.choose(words.list.scope, "hamilton")
    user.choose(user.tab(words, "Keywords").against, "vs madison")
    user.pick(words.list.view, 0)
    assert words.distribution.title.text() == "upon"
    assert len(user.tab(words, "Concordance").lines.view.table.rows) == user.cells(words.list.view, "count")[0]
    words.distribution.fits.classes.actions()[0].trigger()
    user.wait()
    hamilton, _, madison = words.distribution.plot.profile.classes
    assert hamilton.observed.documents[0] == 0 < madison.observed.documents[0]
