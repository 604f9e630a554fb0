"""The tables of docs/reference/labelling.md: what the default loop learns, and how much reading a search takes."""

from statistics import fmean

from loglog_gui.engine.stats.measures import MEASURES
from tests.support import result

CORPORA = {
    "Reuters R8": ["reuters_r8"],
    "20 Newsgroups": ["20news"],
    "Airline tweets": ["airline_tweets/train.csv", "airline_tweets/test.csv"],
    "Banking77": ["banking77/train.csv", "banking77/test.csv"],
}
BUDGETS = (100, 300, 1000)
SCREENING = ("--text-column", "title,abstract", "--label-column", "label_included", "--find", 1)
SEEDS, STOPPING_SEEDS = 3, 20


def learning(root):
    print(f"| Accuracy, % | {' | '.join(f'{budget:,} labels' for budget in BUDGETS)} |\n|---|{'--:|' * len(BUDGETS)}")
    for title, (train, *test) in CORPORA.items():
        source = [root / train, *(part for name in test for part in ("--test", root / name))]
        runs = [result("simulate", *source, "--budget", BUDGETS[-1], "--seed", seed)["curve"] for seed in range(SEEDS)]
        means = [fmean(p["accuracy"] for run in runs for p in run if p["labels"] == budget) for budget in BUDGETS]
        print(f"| {title} | {' | '.join(f'{100 * mean:.1f}' for mean in means)} |", flush=True)


def other_tasks(root):
    headings = " | ".join(f"{budget:,} labels" for budget in BUDGETS)
    print(f"\n| Codes and ratings | {headings} |\n|---|{'--:|' * len(BUDGETS)}")
    for name, task in (("restaurants", "several"), ("ratings", "rating")):
        source = [root / name / "train.csv", "--test", root / name / "test.csv", "--task", task]
        runs = [result("simulate", *source, "--budget", BUDGETS[-1], "--seed", seed)["curve"] for seed in range(SEEDS)]
        for key in list(runs[0][0])[1:]:
            means = [fmean(p[key] for run in runs for p in run if p["labels"] == budget) for budget in BUDGETS]
            print(
                f"| {name.title()}: {MEASURES[key].name} | {' | '.join(f'{mean:.3f}' for mean in means)} |", flush=True
            )


def finding(root):
    print("\n| Review | Hits | Read at the stop | Promise kept |\n|---|--:|--:|--:|")
    for name in ("nagtegaal", "kitchenham"):
        table = root / "screening" / f"{name}.csv"
        runs = [result("simulate", table, *SCREENING, "--seed", seed) for seed in range(STOPPING_SEEDS)]
        stopped = fmean(run["stopped_at"] for run in runs[:SEEDS])
        kept = sum(run["recall_at_stop"] >= 0.95 for run in runs)
        hits = f"{runs[0]['hits']} of {runs[0]['documents']:,}"
        print(f"| {name.title()} | {hits} | {stopped:.1%} | {kept} of {len(runs)} |", flush=True)


def main(root, repeats):
    learning(root)
    other_tasks(root)
    finding(root)
