"""The larger pinned encoders with the default models: means of three seeds, on documents never trained on."""

import numpy as np

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.auto import Auto
from loglog_gui.engine.classifiers.svm import Svm
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.training.fitting import fit, scores_of
from loglog_gui.engine.training.pool import Pool
from loglog_gui.engine.workflow.encode import WITH_ENCODER
from loglog_gui.engine.workflow.load import load_dataset
from tests.benchmarks.accuracy import table
from tests.support import encoded

MODELS = ["Words alone", "Label page", WITH_ENCODER.spec, "auto"]
CASES = {
    "Tweets, 200": ("airline_tweets", "english-plus", 200),
    "Tweets, all": ("airline_tweets", "english-plus", None),
    "Banking77, all": ("banking77", "english-plus", None),
    "German news, 100": ("10kgnad_test", "multilingual", 100),
}


def accuracies(root, name, encoder, labels, seeds=range(3)):
    """A corpus with no test documents is tested on those that were not drawn."""
    is_split = (root / name / "test.csv").exists()
    paths = [root / name / "train.csv", root / name / "test.csv"] if is_split else [root / name]
    dataset = encoded(load_dataset(Source(*map(str, paths)), TextSettings(), Progress()), encoder)
    targets, pool = dataset.corpus.targets, Pool.for_labelling(dataset, Progress())
    for seed in seeds:
        rows = np.sort(np.random.default_rng(seed).permutation(targets.train_rows)[:labels])
        test = np.setdiff1d(np.arange(len(dataset.corpus)), targets.train_rows if is_split else rows)
        page = pool.fit(targets, rows, Progress())
        predicted = [
            scores_of(fit(dataset, each, rows, seed, Progress()), dataset, test, Progress()).argmax(axis=1)
            for each in (Svm(), WITH_ENCODER, Auto())
        ]
        predicted.insert(1, page.classes[pool.scores(page, test).argmax(axis=1)])
        yield [100 * np.mean(each == targets.labels[test]) for each in predicted]


def main(root, repeats):
    means = {title: np.mean(list(accuracies(root, *case)), axis=0) for title, case in CASES.items()}
    table("Accuracy, %", MODELS, {title: [f"{mean:.1f}" for mean in each] for title, each in means.items()})
