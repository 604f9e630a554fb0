"""The report's methods say what was done, and credit each method to its own source."""

import base64
import re
from dataclasses import replace
from xml.etree import ElementTree

import bs4
import numpy as np
import pytest

from loglog_gui.engine.analyses.summary import summarise
from loglog_gui.engine.analyses.words.profile import profile
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.run import Run
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.report.page import report_page
from loglog_gui.engine.workflow.export import export_report
from tests.support import dataset_of, lexicon_of, subject_of


@pytest.fixture
def methods(dataset, tmp_path):
    def methods(*specs):
        done = compare_classifiers(
            dataset, [parse_classifier(spec) for spec in specs], EvaluationSettings(folds=2), Progress()
        )
        export_report(report_page("Topics", None, [], Run(1, Source("topics"), done)), tmp_path / "r.html")
        page = bs4.BeautifulSoup((tmp_path / "r.html").read_text(encoding="utf-8"), "html.parser")
        return page.text.partition("Methods")[2]

    return methods


def test_a_comparison_and_its_correction_are_claimed_only_when_made(methods):
    assert "compared" not in methods("svm")
    two, three = methods("svm", "majority"), methods("svm", "majority", "naive-bayes")
    assert ("compared" in two, "Holm" in two, "Holm" in three) == (True, False, True)


def test_each_classifier_is_credited_to_its_own_source(methods):
    nbsvm, own = methods("nbsvm", "majority"), methods("loglog-nb")
    assert "NB-SVM (Wang and Manning 2012" in nbsvm
    assert "Log-log NB (LogLog's own classifier" in own
    assert "Eisenstein" not in nbsvm + own
    assert "SVM (see Eisenstein 2019" in methods("svm")


def drawing_in(page):
    return ElementTree.fromstring(base64.b64decode(page.img["src"].partition(",")[2]))


def test_a_words_bars_stand_where_the_axes_say():
    dataset = dataset_of([f"word{n} " + "rose " * times for n, times in enumerate([0] * 890 + [1] * 100 + [2] * 10)])
    word = profile(subject_of(lexicon_of(dataset), "rose"), (), (), Progress())
    drawing = drawing_in(bs4.BeautifulSoup(report_page("t", None, [word], None), "html.parser"))
    marks = {each.text: each for each in drawing.findall("{*}text")}
    bars = [list(map(float, re.findall(r"[\d.]+", each.get("d")))) for each in drawing.findall("{*}path[@class='bar']")]
    assert [top for _, _, top, *_ in bars[1:]] == pytest.approx(
        [float(marks[share].get("y")) - 4 for share in ("10%", "1%")]
    )
    assert all(left < float(marks[str(x)].get("x")) < right for x, (left, _, _, right, _) in enumerate(bars))
    assert len(bars) == 3
    assert len(curves := drawing.findall("{*}polyline")) == 2
    assert np.isfinite([float(y) for each in curves for y in re.split("[ ,]", each.get("points"))]).all()


def test_the_users_text_is_never_markup_or_template():
    odd = "<u>\"'&amp;{{ 7 * 7 }}"
    dataset = dataset_of(
        [f"{word} {word}{n}" for n in range(10) for word in ("rose", "sea")], [f"{odd}1", f"{odd}2"] * 10
    )
    done = compare_classifiers(dataset, [parse_classifier("naive-bayes")], EvaluationSettings(folds=2), Progress())
    word = profile(replace(subject_of(lexicon_of(dataset), "rose"), name=odd), (), (), Progress())
    source = report_page(odd, (dataset, summarise(dataset)), [word], Run(1, Source(odd), done), odd)
    page = bs4.BeautifulSoup(source, "html.parser")
    assert page.find("u") is None
    assert page.title.text == page.h1.text == odd
    assert odd in page.figcaption.text
    assert f"Occurrences of “{odd}” in a document" in drawing_in(page).itertext()
    assert f"documents: {odd}." in page.text
    assert f"{odd}1" in [cell.text for cell in page("td")]
    assert [cell.text for cell in page.select(".matrix tr")[2].select("th, td")] == [f"#2 {odd}2", "", "10"]
