"""How often each interval misses and each test raises a false alarm: the tables of docs/reference/statistics.md."""

from concurrent.futures import ProcessPoolExecutor

from tests.simulations.pages import PAGES


def _row(page, number):
    case = PAGES[page][number]
    cells = []
    for figure, (runs, errors, withheld) in case.simulate(case.full).items():
        rate = "never judged" if withheld == 1 else f"**{errors:.1%}**" if errors > 0.10 else f"{errors:.1%}"
        notes = [f"{withheld:.0%} withheld"] * (0.005 <= withheld < 1) + [f"{runs:,} runs"] * (runs < case.full / 2)
        cells.append(f"{figure} {rate}" + f" ({', '.join(notes)})" * bool(notes))
    return f"| {case.situation} | {case.full:,} | {'; '.join(cells)} |"


def main(corpus, repeats):
    with ProcessPoolExecutor() as pool:
        for page, cases in PAGES.items():
            print(f"\n### {page}\n\n| Situation | Runs | Misses or false alarms |\n|---|--:|---|")
            for row in pool.map(_row, [page] * len(cases), range(len(cases))):
                print(row, flush=True)
