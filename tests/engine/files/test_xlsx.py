"""A workbook holds each cell whole, or is refused."""

import numpy as np
import pytest

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.base.table import Column, Table
from loglog_gui.engine.corpus.tables.workbooks import read_sheets
from loglog_gui.engine.workflow.export import export_table


def saved_and_read(path, name, cell):
    export_table(Table((Column(name, name, [cell]),), np.arange(1)), path, Progress())
    [sheet] = read_sheets(path.read_bytes(), "xlsx", Progress()).values()
    return sheet.rows


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 20_000, "😀" + "x" * 32_766], ids=["letters", "emoji", "both"])
def test_a_cell_or_a_name_past_excels_limit_is_refused_and_never_cut(tmp_path, text):
    for name, cell, where in (("text", text, "Row 1"), (text, "x", "A column's name")):
        with pytest.raises(LogLogError, match=f"{where} is past Excel's limit of 32,767"):
            saved_and_read(tmp_path / "t.xlsx", name, cell)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["😀" * 16_383 + "x", "a\x01\x1b\uffff_x0041_b"], ids=["at the limit", "controls"])
def test_any_other_text_comes_back_whole(tmp_path, text):
    assert saved_and_read(tmp_path / "t.xlsx", text, text) == [[text], [text]]


def test_half_a_character_is_replaced_as_in_csv(tmp_path):
    assert saved_and_read(tmp_path / "t.xlsx", "caf\udce9", "a\ud83d") == [["caf?"], ["a?"]]
