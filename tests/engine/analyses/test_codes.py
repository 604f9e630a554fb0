"""The words of one code, whose documents may have other codes too."""

import pytest

from loglog_gui.engine.analyses.words.lexicon import find_class
from loglog_gui.engine.analyses.words.use_case import REST, contrast_with, fit_lexicon
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.load import load_dataset
from tests.documents import as_csv
from tests.support import write_folder

CELLS = ["food", "food; price", "price", "none", "", "food; service", "price; service"]


@pytest.fixture
def food(tmp_path):
    """Row n has 2ⁿ words, so that a total says which rows were counted."""
    rows = [["text", "label"], *(["word " * 2**at, cell] for at, cell in enumerate(CELLS))]
    source = Source(str(write_folder(tmp_path, {"t.csv": as_csv(rows)}) / "t.csv"), shape=ShapeSettings(task="several"))
    dataset = load_dataset(source, TextSettings(), Progress())
    return fit_lexicon(dataset, find_class(dataset.corpus, "Food"), Progress())


def test_a_code_has_every_document_that_bears_it(food):
    assert food.rows.tolist() == [0, 1, 5]


def test_no_document_is_on_both_sides_of_a_comparison(food):
    assert contrast_with(food, REST).others.matrix.sum() == 2**2 + 2**3 + 2**6
    with_price = contrast_with(food, find_class(food.corpus, "price"))
    assert with_price.others.matrix.sum() == 2**2 + 2**6
    assert "1 document has both codes, counted only for “food”." in with_price.warnings
