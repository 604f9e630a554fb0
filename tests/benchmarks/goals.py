"""The table of goals, codes and ratings in docs/reference/classifiers.md. All settings are the defaults."""

from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from tests.benchmarks.accuracy import table
from tests.support import result

SCREENING = "--text-column title,abstract --label-column label_included --find 1 --recall 0.95"
# The corpus, the table in it if it has no split, the flags, and the figures to show.
JOBS = {
    "Restaurants": ("restaurants", "", "--label-column codes --task several", ("micro_f1", "macro_f1")),
    "Ratings": ("ratings", "", "--task rating", ("weighted_kappa", "mean_error")),
    "Nagtegaal": ("screening", "nagtegaal.csv", SCREENING, ("recall", "precision")),
    "Tweets": ("airline_tweets", "", "--calibrate", ("calibration_error",)),
}


def results(job, folder, models):
    _, name, flags, _ = JOBS[job]
    source = [folder / name] if name else [folder / "train.csv", "--test", folder / "test.csv"]
    found = result("compare", *source, *flags.split(), "--models", ",".join(models))["results"]
    return {each["model"]: each for each in found}


def main(root, repeats):
    columns = {}
    for job, (corpus, _, _, keys) in JOBS.items():
        found = results(job, root / corpus, CLASSIFIERS)
        for key in keys:
            columns[f"{job}: {key}"] = [
                f"{found[name][key]:.3f}" if found.get(name, {}).get(key) is not None else "" for name in CLASSIFIERS
            ]
    table("Classifier", CLASSIFIERS, columns)
