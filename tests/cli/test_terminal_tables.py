"""Tables fit a terminal, lose nothing anywhere, and keep the user's text as text."""

import contextlib
import io

import pytest

from loglog_gui.cli import output

NOTE = "a long remark that goes on and on " * 4 + "x" * 70
ROWS = [("Model", "Accuracy", "Note"), ("the first model", "91.0% (88.1–93.4%)", NOTE), ("体育", "5.0%", "")]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def printed(monkeypatch):
    def printed(rows, stream, width=60):
        monkeypatch.setenv("COLUMNS", str(width))
        with contextlib.redirect_stdout(stream()) as out:
            output.print_rows(rows)
        return [line.rstrip() for line in out.getvalue().splitlines()]

    return printed


def test_in_a_pipe_each_row_is_one_whole_line(printed):
    assert printed(ROWS, io.StringIO) == [
        "Model                      Accuracy  Note",
        f"the first model  91.0% (88.1–93.4%)  {NOTE}",
        "体育                           5.0%",
    ]


def test_on_a_terminal_the_last_column_wraps_within_itself(printed):
    heading, *wrapped, last = printed(ROWS, Terminal)
    assert [heading, last] == printed(ROWS, io.StringIO)[::2]
    start = heading.index("Note")
    assert max(map(len, wrapped)) <= 60
    assert [line[:start].strip() for line in wrapped if line[:start].strip()] == ["the first model  91.0% (88.1–93.4%)"]
    assert "".join(line[start:] for line in wrapped).replace(" ", "") == NOTE.replace(" ", "")


@pytest.mark.parametrize("columns", [2, 3])
def test_nothing_is_cut_short_at_any_width(printed, columns):
    rows = [row[:columns] for row in ROWS]
    whole = "".join(cell for row in rows for cell in row).replace(" ", "")
    for width in range(5, 70):
        assert "".join(printed(rows, Terminal, width)).replace(" ", "") == whole


@pytest.mark.parametrize("stream", [Terminal, io.StringIO])
def test_markup_emoji_codes_and_escapes_stay_text(printed, stream):
    assert printed([("[bold]a[/b]", ":smile: \x1b[31m")], stream) == [r"[bold]a[/b]  :smile: \x1b[31m"]


def test_a_long_table_is_not_laid_out_by_rich(printed):
    rows = [ROWS[1]] * (output.MOST_FITTED_ROWS + 1)
    assert printed(rows, Terminal) == printed(rows, io.StringIO)
