"""Writes docs/reference/simulations.md: how often each interval misses, and each test raises a false alarm."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.simulations.pages import PAGES

FILE = Path(__file__).parents[2] / "docs" / "reference" / "simulations.md"
NOT_RUN = "0 | Not yet run"
HEAD = """\
# Simulations

`uv run python -m tests.benchmarks.coverage` writes this page, so do not edit it. Each figure is the share of runs in
which a 95% interval missed the truth, or a test at 5% raised a false alarm. [Statistics](statistics.md) explains the
cases, and says where to be careful.
"""


def read(page):
    """The runs and figures of each row, by its heading and situation."""
    rows = {}
    for section in page.split("\n## ")[1:]:
        heading, _, _, _, *lines = section.strip().split("\n")
        for line in lines:
            situation, _, cells = line.strip("| ").partition(" | ")
            rows[heading, situation] = cells
    return rows


def written(rows):
    """A row for each of today's cases, and for no other."""
    lines = [HEAD.rstrip()]
    for heading, cases in PAGES.items():
        lines += ["", f"## {heading}", "", "| Situation | Runs | Misses or false alarms |", "|---|--:|---|"]
        lines += [f"| {case.situation} | {rows.get((heading, case.situation), NOT_RUN)} |" for case in cases]
    return "\n".join(lines) + "\n"


def simulated(row):
    heading, situation = row
    [case] = (case for case in PAGES[heading] if case.situation == situation)
    cells = []
    for figure, (runs, errors, withheld) in case.simulate(case.full).items():
        rate = "never judged" if withheld == 1 else f"**{errors:.1%}**" if errors > 0.10 else f"{errors:.1%}"
        notes = [f"{withheld:.0%} withheld"] * (0.005 <= withheld < 1) + [f"{runs:,} runs"] * (runs < case.full / 2)
        cells.append(f"{figure} {rate}" + f" ({', '.join(notes)})" * bool(notes))
    return f"{case.full:,} | {'; '.join(cells)}"


def chosen(rows, texts, only_new):
    return [
        row
        for row, cells in rows.items()
        if any(text in part for text in texts or [""] for part in row) and (cells == NOT_RUN or not only_new)
    ]


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.coverage", description=__doc__)
    parser.add_argument("texts", nargs="*", help="rerun only the rows that have one in their heading or situation")
    parser.add_argument("--new", action="store_true", help="run only the rows that have no figures yet")
    arguments = parser.parse_args()
    rows = read(written(read(FILE.read_text(encoding="utf-8"))))
    FILE.write_text(written(rows), encoding="utf-8", newline="\n")
    wanted = chosen(rows, arguments.texts, arguments.new)
    print(f"{len(wanted)} of {len(rows)} rows to run")
    with ProcessPoolExecutor() as pool:
        for row, cells in zip(wanted, pool.map(simulated, wanted), strict=True):
            rows[row] = cells
            FILE.write_text(written(rows), encoding="utf-8", newline="\n")  # an interruption keeps what is done
            print(*row, cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
