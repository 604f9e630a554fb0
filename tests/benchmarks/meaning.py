"""The tables of docs/reference/encoder.md. Nothing is tuned: all settings are as named."""

from dataclasses import replace

import numpy as np

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.load import load_dataset
from tests.benchmarks.accuracy import table
from tests.support import encoded, result

MODELS = ["svm", "svm:meaning=corpus", "svm:meaning=encoder", "svm:meaning=both", "svm:meaning=encoder:nonlinear=yes"]
FEW = {"Tweets, 200": ("airline_tweets", 200), "Banking77, 1,000": ("banking77", 1000)}
ENCODER = "--encoder", "english"


def split(root, name):
    return root / name / "train.csv", "--test", root / name / "test.csv"


def from_few(root, name, labels):
    train, _, test = split(root, name)
    dataset = encoded(load_dataset(Source(str(train), str(test)), TextSettings(), Progress()), "english")
    targets, draws = dataset.corpus.targets, []
    for seed in range(3):
        hidden = targets.labels.copy()
        hidden[np.random.default_rng(seed).permutation(targets.train_rows)[labels:]] = -1
        few = replace(dataset, corpus=replace(dataset.corpus, targets=replace(targets, labels=hidden)))
        done = compare_classifiers(
            few, list(map(parse_classifier, [*MODELS, "auto"])), EvaluationSettings(), Progress()
        )
        draws.append([each.metrics.accuracy.value for each in done.results])
    return [f"{100 * mean:.1f}" for mean in np.mean(draws, axis=0)]


def main(root, repeats):
    table("Accuracy, %", [*MODELS, "auto"], {title: from_few(root, *given) for title, given in FEW.items()})
    whole = {
        "Banking77": split(root, "banking77"),
        "Reuters R8": [root / "reuters_r8"],
        "Movie reviews": [root / "movie_reviews"],
    }
    columns = {
        title: [
            f"{100 * result('compare', *source, '--models=auto', *flags)['results'][0]['accuracy']:.1f}"
            for flags in ((), ENCODER)
        ]
        for title, source in whole.items()
    }
    table("Accuracy, %", ["auto", "auto --encoder english"], columns)

    def simulated(*arguments):
        runs = (
            [result("simulate", *arguments, *flags, f"--seed={seed}") for seed in range(3)] for flags in ((), ENCODER)
        )
        return [f"{100 * np.mean([run['curve'][-1]['accuracy'] for run in each]):.1f}" for each in runs]

    columns = {
        title: simulated(*split(root, name), f"--budget={labels}", "--batch=20")
        for title, (name, labels) in FEW.items()
    }
    table("Label page, %", ["simulate", "simulate --encoder english"], columns)
