"""The intervals, tests and warnings of the Models page, against a truth that is known."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from scipy import special

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.shaping.folds import k_folds, unit_ids_of
from loglog_gui.engine.evaluation.comparison import Comparison
from loglog_gui.engine.evaluation.plan import EvaluationSettings, Plan
from loglog_gui.engine.evaluation.significance import LEVEL, conclusions, paired_difference, verdicts
from loglog_gui.engine.evaluation.trials import Trial
from loglog_gui.engine.stats.metrics import measure
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.training.fitting import fit, scores_of
from tests.simulations.case import Case
from tests.support import dataset_of


def true_scores(cells):
    """From the chance of each cell of the confusion matrix. The last class is the rarest."""
    true, said, hits = cells.sum(axis=1), cells.sum(axis=0), np.diag(cells)
    f1 = 2 * hits / (true + said)
    return {
        "Accuracy": hits.sum(),
        "Macro F1": f1.mean(),
        "Kappa": (hits.sum() - true @ said) / (1 - true @ said),
        "Rarest class's precision": hits[-1] / said[-1] if said[-1] else None,
        "Rarest class's recall": hits[-1] / true[-1],
        "Rarest class's F1": f1[-1],
    }


def misses(metrics, cells):
    rarest = metrics.by_class[-1]
    shown = metrics.accuracy, metrics.macro_f1, metrics.kappa, rarest.precision, rarest.recall, rarest.f1
    found = {
        figure: not estimate.low - 1e-9 <= truth <= estimate.high + 1e-9
        for (figure, truth), estimate in zip(true_scores(cells).items(), shown, strict=True)
        if estimate and truth is not None  # a class that was never met shows a blank
    }
    return found | ({"Macro F1": None} if metrics.too_few_for_macro_f1 else {})


def cells_of(shares, recalls):
    """Errors go to the other classes in proportion to their sizes."""
    shares = np.array(shares) / np.sum(shares)
    recalls, others = np.broadcast_to(recalls, len(shares)), shares * (1 - np.eye(len(shares)))
    return shares[:, None] * (np.diag(recalls) + (1 - recalls)[:, None] * others / others.sum(axis=1, keepdims=True))


def single_documents(documents, shares, recalls, rng):
    cells = cells_of(shares, recalls)
    truth, said = np.divmod(rng.choice(cells.size, documents, p=cells.ravel()), len(cells))
    return misses(measure(truth, np.eye(len(cells))[said], np.arange(documents), False), cells)


def uneven_groups(rng, groups, spread):
    return np.repeat(np.arange(groups), np.ceil(rng.lognormal(3, spread, groups)).astype(int))


def grouped(groups, spread, accuracy, alike, rng, shares=(1, 1, 1), one_class_each=False):
    """Each group has an accuracy of its own; `alike` is the correlation of errors within one."""
    units, shares = uneven_groups(rng, groups, spread), np.array(shares) / sum(shares)
    own = rng.beta(accuracy * (1 / alike - 1), (1 - accuracy) * (1 / alike - 1), groups)
    truth = rng.choice(len(shares), len(units), p=shares)
    truth = truth[units] if one_class_each else truth
    wrong = (np.log(shares) + rng.gumbel(size=(len(units), len(shares))) - 1e9 * np.eye(len(shares))[truth]).argmax(1)
    said = np.where(rng.random(len(units)) < own[units], truth, wrong)
    return misses(measure(truth, np.eye(len(shares))[said], units, False), cells_of(shares, accuracy))


def log_loss(documents, lead, sureness, rng, groups=0):
    """The right class leads by a normal amount, which the model multiplies by its `sureness`."""
    units = uneven_groups(rng, groups, 1) if groups else np.arange(documents)
    noise = (rng.normal(size=len(units)) + rng.normal(size=len(units))[units]) / np.sqrt(2)
    scores = np.column_stack([sureness * (lead + noise), np.zeros(len(units))])
    evenly = special.ndtri((np.arange(20_000) + 0.5) / 20_000)
    truth = np.minimum(np.logaddexp(0, -sureness * (lead + evenly)), -np.log(1e-15)).mean()
    found = measure(np.zeros(len(units), int), scores, units, True).log_loss
    return {"Log loss": not found.low <= truth <= found.high}


@cache
def population(shares, signal):
    """So many made-up documents that a model's score on those it never saw is its true one."""
    rng, words = np.random.default_rng(0), np.array([f"w{number}x" for number in range(400)])
    rates = np.exp(signal * rng.normal(size=(len(shares), len(words)))) / np.arange(1, len(words) + 1) ** 0.7
    labels = rng.choice(len(shares), 6000, p=np.array(shares) / sum(shares))
    texts = [" ".join(rng.choice(words, 30, p=rates[label] / rates[label].sum())) for label in labels]
    return dataset_of(texts, [f"class {label}" for label in labels])


def cross_validate(dataset, rows, classifiers):
    """What `compare` does, but on some of a corpus's rows. Also gives the last classifier's model in each fold."""
    corpus, plan = dataset.corpus, Plan(tuple(k_folds(dataset.corpus.targets, rows, 5, 0)), "", ())
    truth, units = corpus.targets.labels[plan.rows], unit_ids_of(corpus.targets, plan.rows)
    comparison = Comparison("", dataset.settings, EvaluationSettings(), plan, corpus.targets.classes, (), truth, units)
    results = []
    for classifier in map(parse_classifier, classifiers):
        models = [fit(dataset, classifier, kept, 0, Progress()) for kept, _ in plan.splits]
        scores = [
            scores_of(model, dataset, held_out, Progress())
            for model, (_, held_out) in zip(models, plan.splits, strict=True)
        ]
        results.append(comparison.result(classifier, np.concatenate(scores), models[0].predictor.probabilistic, ()))
    return replace(comparison, results=tuple(results)), models


def draw(dataset, documents, rng):
    return map(np.sort, np.split(rng.permutation(len(dataset.corpus)), [documents]))


def on_unseen(models, dataset, unseen):
    """The confusion matrix, as chances, and the log loss."""
    scores = np.concatenate([scores_of(model, dataset, unseen, Progress()) for model in models])
    truth, cells = np.tile(dataset.corpus.targets.labels[unseen], len(models)), np.zeros((scores.shape[1],) * 2)
    np.add.at(cells, (truth, scores.argmax(axis=1)), 1 / len(truth))
    return cells, np.minimum(-special.log_softmax(scores, axis=1)[np.arange(len(truth)), truth], -np.log(1e-15)).mean()


def cross_validated(spec, documents, shares, signal, rng, final=True):
    """The truth is the score of the folds' models. With `final`, also that of the model trained on every document."""
    dataset = population(shares, signal)
    rows, unseen = draw(dataset, documents, rng)
    comparison, models = cross_validate(dataset, rows, [spec])
    [result], (cells, log_loss) = comparison.results, on_unseen(models, dataset, unseen)
    found = misses(result.metrics, cells)
    if loss := result.metrics.log_loss:
        found["Log loss"] = not loss.low <= log_loss <= loss.high
    if final:
        cells, _ = on_unseen([fit(dataset, result.classifier, rows, 0, Progress())], dataset, unseen)
        of_final = misses(result.metrics, cells)
        found |= {f"{figure}, of the final model": of_final[figure] for figure in ("Accuracy", "Macro F1", "Kappa")}
    return found


def alarms(comparison):
    """For models that are all truly as accurate as the baseline."""
    news, pairs = conclusions(comparison)[0], verdicts(comparison)
    return {
        "Two models differ": any(verdict.p < LEVEL for verdict in pairs),
        "A model beats the baseline or chance": not news.startswith("No model") or "better than chance" in news,
    }


def nothing_to_learn(specs, documents, rng):
    """The two classes are equally likely, so every model is truly right half the time."""
    dataset = population((1, 1), 0)
    rows, _ = draw(dataset, documents, rng)
    return alarms(cross_validate(dataset, rows, specs)[0])


def comparison_of(y_true, predictions, units=None, classes=("common", "rare")):
    """A run on test documents in which each classifier, by its spec, gave these labels."""
    rows = np.arange(len(y_true))
    plan, units = Plan(((rows + len(rows), rows),), "", ()), rows if units is None else units
    comparison = Comparison("", TextSettings(), EvaluationSettings(), plan, classes, (), y_true, units)
    results = (
        comparison.result(
            parse_classifier(spec), np.eye(len(classes))[y_pred], False, [Trial(True, 0, 0, (), (), None)]
        )
        for spec, y_pred in predictions.items()
    )
    return replace(comparison, results=tuple(results))


def equally_good(groups, alike, rng, models=2):
    """Each model is right 80% of the time. The first is erratic from group to group, so differences are skewed."""
    units = uneven_groups(rng, groups, 1) if alike[0] else np.arange(groups)
    y_true, predictions = rng.integers(2, size=len(units)), {}
    for number in range(models):
        size = 1 / max(alike[min(number, 1)], 1e-6) - 1
        right = rng.random(len(units)) < rng.beta(0.8 * size, 0.2 * size, groups)[units]
        predictions[f"svm:C={number + 1}"] = np.where(right, y_true, 1 - y_true)
    pairs = verdicts(run := comparison_of(y_true, predictions, units))
    if "too few to judge" in pairs[0].sentence:
        return {"Two models differ": None}
    found = {"Two models differ": any(verdict.p < LEVEL for verdict in pairs)}
    if models == 2:
        found["Difference in accuracy"] = not (gap := paired_difference(run, *run.results)).low <= 0 <= gap.high
    return found


def scored(situation, run, *arguments, quick=150, full=2000, never_judged=(), **more):
    return Case(situation, partial(run, *arguments, **more), quick, full, never_judged=never_judged)


def trained(situation, run, *arguments, quick=60, **more):
    return Case(situation, partial(run, *arguments, **more), quick, full=400)


CASES = [
    scored("1,000 documents, four even classes", single_documents, 1000, (1, 1, 1, 1), 0.85),
    scored("200 documents, three rare classes", single_documents, 200, (80, 15, 2, 2, 1), (0.97, 0.8, 0.5, 0.4, 0.3)),
    scored("100 documents, rare classes mostly found", single_documents, 100, (90, 5, 3, 2), (0.99, 0.85, 0.8, 0.8)),
    scored("500 documents, a 2% class mostly missed", single_documents, 500, (98, 2), (0.998, 0.1)),
    scored("150 documents, 40 classes", single_documents, 150, 1 / np.arange(1, 41), np.linspace(0.9, 0.4, 40)),
    scored("150 documents, 50 classes, few errors", single_documents, 150, np.ones(50), 0.95, quick=60),
    scored(
        "160 documents, 80 classes",
        single_documents,
        160,
        np.ones(80),
        0.7,
        quick=40,
        full=1000,
        never_judged=("Macro F1",),
    ),
    scored("20 documents, often no errors", single_documents, 20, (1, 1), 0.95),
    scored("20 documents, 87% right", single_documents, 20, (1, 1), 0.87),
    scored("100 documents, kappa near 1", single_documents, 100, (3, 2, 1), 0.99),
    scored("30 uneven groups", grouped, 30, 1, 0.85, 0.2),
    scored("30 very uneven groups, some wholly wrong", grouped, 30, 1.5, 0.85, 0.6),
    scored("30 uneven groups, each of one class", grouped, 30, 1, 0.8, 0.3, shares=(6, 3, 1), one_class_each=True),
    scored("Six groups, hardly an error", grouped, 6, 0.5, 0.97, 0.3),
    scored("Six groups, some wholly wrong", grouped, 6, 0.5, 0.75, 0.8, shares=(1, 1)),
    scored("Three groups", grouped, 3, 1, 0.8, 0.5),
    scored("Ten groups, each of one class", grouped, 10, 1, 0.8, 0.3, shares=(6, 3, 1), one_class_each=True, quick=500),
    scored("20 documents, honest probabilities", log_loss, 20, 1.5, 3),
    scored("100 documents, few errors but very sure ones", log_loss, 100, 2.2, 15),
    scored("Probabilities in six uneven groups", log_loss, 0, 1.5, 6, groups=6),
    scored("Probabilities in 30 uneven groups", log_loss, 0, 1.5, 6, groups=30),
    trained("Cross-validation, 100 documents, nothing to learn", cross_validated, "naive-bayes", 100, (1, 1), 0),
    trained("Cross-validation, 100 documents, SVM", cross_validated, "svm", 100, (1, 1), 0.35),
    trained("Cross-validation, 100 documents, rare classes", cross_validated, "naive-bayes", 100, (12, 5, 2, 1), 0.6),
    trained(
        "Cross-validation, 600 documents, still learning",
        cross_validated,
        "naive-bayes",
        600,
        (1,) * 8,
        0.45,
        final=False,
        quick=120,
    ),
    trained("No signal, 100 documents, one model and the baseline", nothing_to_learn, ["majority", "naive-bayes"], 100),
    trained("No signal, 400 documents, one model and the baseline", nothing_to_learn, ["majority", "naive-bayes"], 400),
    trained("No signal, 100 documents, three models", nothing_to_learn, ["naive-bayes", "complement-nb", "svm"], 100),
    scored("Two equal models, 40 documents", equally_good, 40, (0, 0)),
    scored("Five equal models, 300 documents", equally_good, 300, (0, 0), models=5),
    scored("Two equal models, 30 uneven groups", equally_good, 30, (0.3, 0.3)),
    scored("Two equal models, 30 uneven groups, one model erratic", equally_good, 30, (0.5, 0.05)),
    scored("Two equal models, ten uneven groups, one model erratic", equally_good, 10, (0.5, 0.05)),
    scored("Two equal models, five groups", equally_good, 5, (0.3, 0.3), quick=5, never_judged=("Two models differ",)),
]
