"""The report's methods say what was done, and credit each method to its own source."""

import bs4
import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.evaluation.comparing import compare
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.run import Run
from loglog_gui.engine.io.exports import write_report
from loglog_gui.engine.views.report import Figure, report_page
from loglog_gui.engine.views.summary import summarise
from tests.support import dataset_of


@pytest.fixture
def methods(dataset, tmp_path):
    def methods(*specs):
        done = compare(dataset, [parse_classifier(spec) for spec in specs], EvaluationSettings(folds=2), Progress())
        write_report(report_page("Topics", None, [], Run(1, Source("topics"), done)), tmp_path / "r.html")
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


def test_the_users_text_is_never_markup_or_template():
    odd = "<u>\"'&amp;{{ 7 * 7 }}"
    dataset = dataset_of(
        [f"{word} {word}{n}" for n in range(10) for word in ("rose", "sea")], [f"{odd}1", f"{odd}2"] * 10
    )
    done = compare(dataset, [parse_classifier("naive-bayes")], EvaluationSettings(folds=2), Progress())
    source = report_page(odd, (dataset, summarise(dataset)), [Figure(b"<svg/>", odd)], Run(1, Source(odd), done), odd)
    page = bs4.BeautifulSoup(source, "html.parser")
    assert page.find("u") is None
    assert page.title.text == page.h1.text == page.figcaption.text == odd
    assert f"documents: {odd}." in page.text
    assert f"{odd}1" in [cell.text for cell in page("td")]
    assert [cell.text for cell in page.select(".matrix tr")[2].select("th, td")] == [f"#2 {odd}2", "", "10"]
