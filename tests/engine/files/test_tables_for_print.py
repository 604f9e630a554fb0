import numpy as np

from loglog_gui.engine.base.table import Column, Table, estimated
from loglog_gui.engine.base.uncertainty import Estimate


def test_a_table_for_a_paper_has_titles_and_the_digits_on_show():
    columns = [
        Column("name", "Share (%)", ["a", "b"]),
        estimated("share", "Share", [Estimate(0.12345, 0.1, 2 / 3), None], ".1%"),
        Column("p", "", np.array([0.000123456, 1234.56]), ".2g"),
        Column("n", "Documents", np.array([12345, 2]), ","),
    ]
    first, second = Table(columns, np.arange(2)).for_print().records()
    assert first == {
        "Share (%)": "a",
        "Share (%) 2": 12.3,
        "Share (%), 95% interval from": 10.0,
        "Share (%), 95% interval to": 66.7,
        "p": 0.00012,
        "Documents": 12345,
    }
    assert list(second.values()) == ["b", None, None, None, 1200, 2]
