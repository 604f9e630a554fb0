"""The tables of docs/reference/classifiers.md and word-models.md. Nothing is tuned: all settings are as named."""

from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from loglog_gui.engine.distributions.registry import FAMILIES
from tests.support import result

CORPORA = {
    "20 Newsgroups": ["20news"],
    "Reuters R8": ["reuters_r8"],
    "Movie reviews": ["movie_reviews", "--folds", 10, "--group", r"name:^cv(\d)"],
}
MODELS = [
    *list(CLASSIFIERS)[:-1],
    "naive-bayes:weighting=tfidf",
    "svm:weighting=loglog",
    "svm:meaning=corpus",
    "svm:ngrams=2",
    "nbsvm:ngrams=2",
    "auto",
]


def table(heading, names, columns):
    print(f"| {heading} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name, *cells in zip(names, *columns.values(), strict=True):
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def main(root, repeats):
    held_out = {
        title: [f"{result('fit', root / folder, '--model', name)['test_nll_per_token']:.3f}" for name in FAMILIES]
        for title, (folder, *flags) in CORPORA.items()
        if not flags
    }
    table("Nats per token", FAMILIES, held_out)
    found = {
        title: result("compare", root / folder, *flags, "--models", ",".join(MODELS))["results"]
        for title, (folder, *flags) in CORPORA.items()
    }
    table(
        "Accuracy, %",
        MODELS,
        {title: [f"{100 * each['accuracy']:.1f}" for each in rows] for title, rows in found.items()},
    )
    print("seconds for auto:", {title: round(rows[-1]["seconds"]) for title, rows in found.items()})
