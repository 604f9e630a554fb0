import datetime
import re
from collections import Counter

import pytest
import xlsxwriter

from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.breakdown import BLANK, NO_DATE, break_down, offered_breakdowns
from loglog_gui.engine.corpus.builder import Collection
from loglog_gui.engine.corpus.settings import ShapeSettings
from loglog_gui.engine.corpus.shaping.shaping import shape
from tests.support import open_dataset

MOMENTS = [datetime.datetime(2014, 12, 20, 23, 30) + datetime.timedelta(hours=41 * step) for step in range(60)]


def documents_with(**fields):
    collection = Collection("made")
    for row, cells in enumerate(zip(*fields.values(), strict=True)):
        collection.add(f"d{row}", [f"text {row}"], "", False, dict(zip(fields, cells, strict=True)))
    return shape(collection, ShapeSettings(), Progress()).documents


def grouped(cells, period="auto"):
    return break_down(documents_with(When=cells), "when", period)


def named(breakdown):
    return [breakdown.names[group] for group in breakdown.groups]


def test_groups_come_largest_first_with_spellings_merged_and_blanks_last():
    found = grouped(["", "Delta", "United", " ", "united ", "United", "", ""])
    assert (found.field, found.names, found.period, found.is_ordered) == ("When", ("United", "Delta", BLANK), "", False)
    assert found.groups.tolist() == [2, 1, 0, 2, 0, 0, 2, 2]
    assert "“United” and “united ”" in found.remarks[0]


@pytest.mark.parametrize(
    "names",
    [
        ("-3", ".5", "2", "2,5", "10", "1,200", "n/a"),
        ("<18", "18-24", "25-34", "100+"),
        ("1999", "2004", "2015"),
        ("Jan", "February", "Dec"),
        ("Mon", "Fri", "Sun"),
    ],
)
def test_natural_order(names):
    found = grouped([name for size, name in enumerate(names, 1) for _ in range(size)][::-1])
    assert (found.names, found.is_ordered, found.period) == (names, True, "")


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S -0800", "%Y-%m-%dT%H:%M:%S.%f+05:30", "%Y%m%d"),
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d-%m-%y", "%Y/%m/%d", "%Y年%m月%d日"),
        *("%b %d %Y", "%B %d, %Y", "%d-%b-%y", "%a %b %d %H:%M:%S +0000 %Y", "%a, %d %b %Y %H:%M:%S -0500 (EST)"),
        *("%a, %d %b %Y %H:%M:%S PST", "%d. %m. %Y", "%B %d, %Y at %I:%M %p", "%d/%m/%Y, %H:%M"),
    ],
)
def test_every_spelling_gives_the_same_days(spelling):
    # One code at a time, since on Windows a format must be in the system's code page.
    cells = [re.sub("%.", lambda code, moment=moment: moment.strftime(code[0]), spelling) for moment in MOMENTS]
    assert named(grouped(cells, "day")) == [str(moment.date()) for moment in MOMENTS]
    assert grouped(cells).period == "week"


def test_a_spreadsheets_date_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", *(f"some words {row}" for row in range(len(MOMENTS)))])
        sheet.write_column(0, 1, ["sent", *MOMENTS])
    documents = open_dataset(tmp_path / "t.xlsx").corpus.documents
    assert named(break_down(documents, "sent", "day")) == [str(moment.date()) for moment in MOMENTS]


def test_periods():
    cells = ["2015-04-01", "2014-12-28", "2014-12-29", "2015-01-04", "2015-03-31"]
    assert grouped(cells, "week").names == ("Week of 2014-12-22", "Week of 2014-12-29", "Week of 2015-03-30")
    assert grouped(cells, "week").groups.tolist() == [2, 0, 1, 1, 2]
    assert grouped(cells, "Month").names == ("2014-12", "2015-01", "2015-03", "2015-04")
    assert named(grouped(cells, "quarter")) == ["2015 Q2", "2014 Q4", "2014 Q4", "2015 Q1", "2015 Q1"]
    assert Counter(named(grouped(cells, "year"))) == {"2014": 2, "2015": 3}


def test_a_month_is_not_taken_for_its_first_day():
    assert named(grouped(["Mar 2015", "2015-02", "01/2015"])) == ["2015-03", "2015-02", "2015-01"]
    assert named(grouped(["Mar 2015", "2015-02-03", "2015-02-04"])) == [NO_DATE, "2015-02-03", "2015-02-04"]
    with pytest.raises(LogLogError, match="gives only the year"):
        grouped(["2015", "2016"], "month")


def test_cells_that_are_not_dates_get_a_group_and_a_remark():
    found = grouped(["", "soon", "2015-02-30", "12:30", *["2015-02-24"] * 4])
    assert (found.names, found.groups.tolist()) == (("2015-02-24", NO_DATE, BLANK), [2, 1, 1, 1, 0, 0, 0, 0])
    assert "3 documents have" in found.remarks[0]
    assert "“soon”" in found.remarks[0]


def test_day_and_month_are_never_guessed():
    with pytest.raises(LogLogError, match=r"“01/02/2015” can be read both ways.*past the 12th"):
        grouped(["01/02/2015", "03/04/2015"])
    with pytest.raises(LogLogError, match="“24/02/2015” has the day first and “02/25/2015” the month"):
        grouped(["01/02/2015", "24/02/2015", "02/25/2015"])
    assert grouped(["01/02/2015", "03/04/2016"], "year").names == ("2015", "2016")
    assert "is read as 2015-02-24" in grouped(["24/02/15", "01/02/15"]).remarks[0]


def test_dates_with_points_have_the_day_first():
    assert named(grouped(["01.02.2015", "03.04.2015"], "day")) == ["2015-02-01", "2015-04-03"]
    assert named(grouped(["01.02.2015", "03.24.2015"], "day")) == ["2015-01-02", "2015-03-24"]


def test_refusals():
    assert len(grouped(["", *(f"v{number}" for number in range(200))]).names) == 201
    with pytest.raises(LogLogError, match="more than 200 different values"):
        grouped([f"v{number}" for number in range(201)])
    with pytest.raises(LogLogError, match=r"201 groups.*longer period"):
        grouped([str(MOMENTS[0] + datetime.timedelta(days)) for days in range(201)], "day")
    with pytest.raises(LogLogError, match="holds “a” and “b”, not dates"):
        grouped(["a", "b"], "month")
    with pytest.raises(LogLogError, match="no period “hour”"):
        grouped(["2015-02-24"], "hour")
    with pytest.raises(LogLogError, match=r"no column “day”. Choose from: “airline”"):
        break_down(documents_with(airline=["a"]), "day")


def test_what_is_offered():
    documents = documents_with(
        id=[str(1990 + row) for row in range(60)],
        same=["x", "X "] * 30,
        airline=["a", "b", "c"] * 20,
        Label=["yes", "no"] * 30,
        sent=list(map(str, MOMENTS)),
    )
    assert offered_breakdowns(documents, without=["label"]) == ("airline", "sent")


@pytest.mark.parametrize(
    "cells",
    [
        ("2024/03/05/", "2024/10/17/Autumn issue"),
        ("1709632800", "1729159200.5"),
        ("1709632800000", "1729159200000"),
        ("45356", "45582,75"),
        ("5. März 2024", "Do., 17. Okt. 2024 10:15"),
        ("5 mars 2024", "17 octobre 2024"),
        ("5 de marzo de 2024", "17 ottobre 2024"),
        ("24/03/05", "24/10/17"),
        ("05/03/24", "17/10/24"),
    ],
)
def test_dates_as_exports_write_them(cells):
    documents = documents_with(createdAt=cells)
    assert break_down(documents, "createdAt").names == ("2024-03-05", "2024-10-17")


def test_vaguer_dates_of_journals_and_numbers_that_are_no_dates():
    assert named(grouped(["2024/08//", "2024 Aug-Sep", "2023 Dec-2024 Jan"])) == ["2024-08", "2024-08", "2023-12"]
    assert named(grouped(["2024///", "2023 Spring"], "year")) == ["2024", "2023"]
    assert break_down(documents_with(salary=["45356", "45582"]), "salary").period == ""
