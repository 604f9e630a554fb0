"""The table of docs/reference/results.md: shares from random labels, against the truth and the labels alone."""

import numpy as np

from loglog_gui.engine.analyses.shares.settings import ShareSettings
from loglog_gui.engine.analyses.shares.use_case import Unanswered, ask_for_shares
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.training.pool import Pool
from loglog_gui.engine.workflow.load import load_dataset
from tests.shares_support import keeping_labels, misses, true_figures, without_a_model

DRAWS = 200
# The source, its task, the column to go by, and the labels in a draw.
JOBS = (
    ("airline_tweets/train.csv", "classes", "airline", 300),
    ("airline_tweets/train.csv", "classes", "airline", 50),
    ("restaurants/train.csv", "several", "", 300),
    ("ratings/train.csv", "rating", "", 300),
    ("20news/train", "classes", "", 300),
)


def _draws(dataset, by, labels):
    pool = Pool.for_labelling(dataset, Progress())
    for draw in range(DRAWS):
        rows = np.random.default_rng(draw).choice(len(dataset.corpus), labels, replace=False)
        partly = keeping_labels(dataset, rows)
        found = ask_for_shares(partly, ShareSettings(by=by), Progress(), pool=lambda _: pool)
        if isinstance(found, Unanswered):
            print(f"Draw {draw} is withheld. {found.reason}")
        else:
            yield found.shares


def _cells(draws, truth, rows, columns):
    def mean(read):
        return np.nanmean([read(shares)[rows, columns] for shares in draws])

    def worst_error(read):
        return 100 * np.nanmean([np.abs(read(shares) - truth)[rows, columns].max(axis=1) for shares in draws])

    width = mean(lambda shares: shares.figures.high - shares.figures.low)
    alone = mean(lambda shares: np.ptp(without_a_model(shares).figures[1:], axis=0))
    covered = 1 - np.mean([misses(shares.figures, truth)[rows, columns] for shares in draws], axis=0)
    errors = (worst_error(read) for read in (lambda shares: shares.figures.value, lambda shares: shares.counted))
    return f"{covered.mean():.1%} | {covered.min():.1%} | {width / alone:.2f} | " + " | ".join(
        f"{e:.1f}" for e in errors
    )


def main(root, repeats):
    print("| Corpus | Labels | Covered | At worst | Width | Error | Uncorrected |\n|---|--:|--:|--:|--:|--:|--:|")
    for name, task, by, labels in JOBS:
        source = Source(str(root / name), shape=ShapeSettings(task=task))
        dataset = load_dataset(source, TextSettings(), Progress())
        draws = list(_draws(dataset, by, labels))
        truth = true_figures(dataset.corpus.targets, draws[0].groups if by else None)
        classes = slice(len(draws[0].scheme.outputs))
        parts = {"": (slice(1), classes)}
        parts |= {f", by {by}": (slice(1, None), classes)} if by else {}
        parts |= {", mean × 100": (slice(1), slice(-1, None))} if task == "rating" else {}
        for title, part in parts.items():
            print(f"| {name.partition('/')[0]}{title} | {labels} | {_cells(draws, truth, *part)} |", flush=True)
