"""The table of docs/reference/codebook.md. It also needs banking77.csv and reuters_r8.csv in codebooks/."""

import csv
import random
from statistics import fmean, stdev

import loglog_gui

TWEETS = {
    "negative": "A complaint: the writer is angry, disappointed or badly served.",
    "neutral": "A plain question, request or piece of information, with no feeling.",
    "positive": "Praise or thanks: the writer is pleased.",
}
RESTAURANTS = {
    "food": "The dishes and drinks, and how they taste",
    "service": "The staff, the waiters and how long one waits",
    "price": "What it costs, and value for money",
    "ambience": "The atmosphere, decor, music and noise",
    "miscellaneous": "Stories of a visit, and general remarks or recommendations",
}
BUDGETS = (0, 20, 100, 300)
SEEDS = 30  # for the tweets, where three differ by more than a codebook does


def saved(path):
    with path.open(encoding="utf-8-sig") as file:
        return dict(list(csv.reader(file))[1:])


def shuffled(codebook, seed):
    """No code keeps its own definition."""
    names = random.Random(seed).sample(list(codebook), len(codebook))
    return {name: codebook[other] for name, other in zip(names, names[1:] + names[:1], strict=True)}


KINDS = {"None": lambda codebook, seed: None, "Right": lambda codebook, seed: codebook, "Shuffled": shuffled}


def main(root, repeats):
    corpora = {
        "Banking77": ("banking77/{}.csv", saved(root / "codebooks/banking77.csv")),
        "Reuters R8": ("reuters_r8/{}", saved(root / "codebooks/reuters_r8.csv")),
        "Airline tweets": ("airline_tweets/{}.csv", TWEETS),
        "Restaurants (micro F1)": ("restaurants/{}.csv", RESTAURANTS),
    }
    print(
        f"| Accuracy, % | Encoder | Codebook | {' | '.join(map(str, BUDGETS))} |\n|---|---|---|{'--:|' * len(BUDGETS)}"
    )
    for title, (path, codebook) in corpora.items():
        for encoder in ("english", ""):
            corpus = loglog_gui.load_corpus(
                root / path.format("train"), test=root / path.format("test"), encoder=encoder
            )
            for kind in list(KINDS)[: 3 if encoder else 2]:
                curves = []
                for seed in range(repeats):
                    used = KINDS[kind](codebook, seed)
                    curve = loglog_gui.simulate(corpus, budget=BUDGETS[-1], seed=seed, codebook=used).curve
                    curves.append({point.labels: 100 * point[1] for point in curve})
                cells = [f"{fmean(each[size] for each in curves):.1f}" if size in curves[0] else "" for size in BUDGETS]
                print(f"| {title} | {encoder or 'None'} | {kind} | {' | '.join(cells)} |", flush=True)
    tweets = root / "airline_tweets"
    corpus = loglog_gui.load_corpus(tweets / "train.csv", test=tweets / "test.csv", encoder="english")
    for kind, used in KINDS.items():
        runs = (
            loglog_gui.simulate(corpus, budget=100, seed=seed, codebook=used(TWEETS, seed)) for seed in range(SEEDS)
        )
        ends = [100 * run.curve[-1].accuracy for run in runs]
        print(f"Tweets, 100 labels, {SEEDS} seeds. {kind}: {fmean(ends):.1f}, deviation {stdev(ends):.1f}", flush=True)
