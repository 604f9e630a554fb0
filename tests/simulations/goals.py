"""The intervals, tests and thresholds that come with goals, codes and ratings, against a truth that is known."""

from dataclasses import replace
from functools import cache, partial
from itertools import compress, product

import numpy as np
from scipy import optimize, special

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.shaping.folds import k_folds, unit_ids_of
from loglog_gui.engine.evaluation.comparison import Comparison, Result
from loglog_gui.engine.evaluation.plan import EvaluationSettings, Plan
from loglog_gui.engine.evaluation.significance import LEVEL, conclusions, paired_difference, verdicts
from loglog_gui.engine.evaluation.trials import Trial
from loglog_gui.engine.stats import thresholds
from loglog_gui.engine.stats.sampling import Sampling
from loglog_gui.engine.tasks.goal import Goal
from loglog_gui.engine.tasks.names import label_for
from loglog_gui.engine.tasks.registry import task_of
from loglog_gui.engine.tasks.task import Scheme
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.training.fitting import Fitting, fit, scores_of
from loglog_gui.engine.training.out_of_fold import coverage_table
from tests.simulations.case import Case
from tests.simulations.scores import draw, population, uneven_groups
from tests.support import dataset_of

NAMES = {
    "micro_f1": "Micro F1",
    "macro_f1": "Macro F1",
    "kappa": "Kappa",
    "mean_error": "Mean error",
    "weighted_kappa": "Weighted kappa",
}


def outside(estimate, truth):
    return not estimate.low - 1e-9 <= truth <= estimate.high + 1e-9


def misses(metrics, truths):
    return {NAMES[measure]: outside(getattr(metrics, measure), truth) for measure, truth in truths.items()}


def code_scores(true, given, hits):
    """From each code's chance of applying, of being given, and of both."""
    by_chance = true * (1 - given) + given * (1 - true)
    return {
        "micro_f1": 2 * hits.sum() / (true + given).sum(),
        "macro_f1": (2 * hits / (true + given)).mean(),
        "kappa": 1 - (true + given - 2 * hits).sum() / by_chance.sum(),
    }


def rating_scores(cells):
    """From the chance of each cell of the confusion matrix."""
    gaps = np.abs(np.subtract.outer(*[np.arange(len(cells))] * 2))
    by_chance = np.outer(cells.sum(axis=1), cells.sum(axis=0))
    return {
        "mean_error": (cells * gaps).sum(),
        "weighted_kappa": 1 - (cells * gaps**2).sum() / (by_chance * gaps**2).sum(),
    }


def clusters(rng, size, alike):
    """`size` documents or, if their errors are `alike`, uneven groups."""
    return uneven_groups(rng, size, 1) if alike else np.arange(size)


def luck(rng, units, alike, *width):
    """Uniform numbers, correlated within a group and across a document's codes."""
    shared = np.sqrt(alike) * rng.normal(size=units.max() + 1)[units] + np.sqrt(0.3) * rng.normal(size=len(units))
    return special.ndtr(shared + np.sqrt(0.7 - alike) * rng.normal(size=(*width, len(units)))).T


class Coder:
    """Gives each code with its own recall and precision."""

    def __init__(self, shares, recall, precision):
        self.shares = np.array(shares, float)
        self.hits = self.shares * recall
        self.given = self.hits / precision
        self.scores = code_scores(self.shares, self.given, self.hits)

    def truth(self, rng, units, alike):
        return luck(rng, units, alike, len(self.shares)) < self.shares

    def answers(self, y_true, rng, units, alike):
        errs = np.where(y_true, 1 - self.hits / self.shares, (self.given - self.hits) / (1 - self.shares))
        return y_true ^ (luck(rng, units, alike, len(self.shares)) < errs)


class Rater:
    """Errs by normal noise about a rating drawn towards the top, and by a share of `wild` answers at the far end."""

    def __init__(self, shares, noise, pull=0.0, wild=0.0):
        self.shares = np.array(shares) / np.sum(shares)
        steps = np.arange(len(shares))
        chances = special.softmax(
            -((steps - (steps + pull * (steps[-1] - steps))[:, None]) ** 2) / noise**2 / 2, axis=1
        )
        self.probabilities = (1 - wild) * chances + wild * np.eye(len(steps))[np.where(steps < steps.mean(), -1, 0)]
        self.scores = rating_scores(self.shares[:, None] * self.probabilities)

    def truth(self, rng, units, alike):
        return np.searchsorted(self.shares.cumsum()[:-1], luck(rng, units, alike))

    def answers(self, y_true, rng, units, alike):
        """The unlucky get the answers that are farthest off."""
        steps = np.arange(len(self.shares))
        nearest_first = np.abs(steps - steps[:, None]).argsort(axis=1, kind="stable")
        reach = np.take_along_axis(self.probabilities, nearest_first, axis=1).cumsum(axis=1)[y_true, :-1]
        return nearest_first[y_true, (luck(rng, units, alike)[:, None] > reach).sum(axis=1)]


def scheme_of(model):
    names = tuple(str(number + 1) for number in range(len(model.shares)))
    if isinstance(model, Rater):
        return Scheme(task_of("rating"), names)
    return Scheme(task_of("several"), (), names)


def one_model(model, size, alike, rng):
    units = clusters(rng, size, alike)
    y_true = model.truth(rng, units, alike)
    y_pred = model.answers(y_true, rng, units, alike)
    return misses(scheme_of(model).measure(y_true, y_pred, None, units, False), model.scores)


def comparison_of(task, outputs, y_true, predictions, units=None, **goal):
    """A run on test documents in which each classifier, by its spec, gave these answers."""
    rows = np.arange(len(y_true))
    units = rows if units is None else units
    labels, classes = y_true, tuple(outputs)
    if task == "several":
        classes = tuple(label_for(compress(outputs, has)) for has in product((0, 1), repeat=len(outputs)))
        labels = y_true @ 2 ** np.arange(len(outputs))[::-1]
    plan = Plan(((rows + len(rows), rows),), "", ())
    run = Comparison(
        "", TextSettings(), EvaluationSettings(**goal), plan, classes, (), labels, units, task=task_of(task)
    )
    unused, trials = np.empty(0), (Trial(True, 0, 0, (), (), None),)
    results = []
    for spec, y_pred in predictions.items():
        metrics = run.aim.scheme.measure(y_true, y_pred, None, units, False)
        results.append(Result(parse_classifier(spec), unused, False, trials, metrics, y_pred, unused, unused))
    return replace(run, results=tuple(results))


def two_models(first, second, goal, size, alike, rng):
    """Equal by the goal's figure, though they err in different ways."""
    units = clusters(rng, size, alike)
    y_true, scheme = first.truth(rng, units, alike), scheme_of(first)
    answers = {spec: each.answers(y_true, rng, units, alike) for spec, each in (("svm", first), ("logistic", second))}
    [verdict] = verdicts(run := comparison_of(scheme.task.kind, scheme.outputs, y_true, answers, units, **goal))
    return {
        "Two models differ": verdict.p < LEVEL,
        "Their difference": outside(paired_difference(run, *run.results), 0),
    }


def matched(first, measure, make, low, high):
    """`first`, and the model of another family that has the same true figure."""
    return first, make(optimize.brentq(lambda x: make(x).scores[measure] - first.scores[measure], low, high))


def cut_for_recall(hits, rng):
    leads = rng.normal(size=10 * hits) + 2 * (is_sought := np.arange(10 * hits) < hits)
    return {"Hits missed": special.ndtr(thresholds.for_recall(leads, is_sought, 0.95) - 2)}


def cut_for_precision(documents, share, lead, rng):
    is_sought = rng.random(documents) < share
    cut = thresholds.for_precision(rng.normal(size=documents) + lead * is_sought, is_sought, 0.95)
    false_alarms = (1 - share) * special.ndtr(-cut)
    return {"False among those found": false_alarms / (false_alarms + share * special.ndtr(lead - cut))}


def sure_ones(size, alike, rng):
    """Confidence is uniform from a half to 1 and honest, so those above c are right (c + 1) / 2 of the time."""
    units = clusters(rng, size, alike)
    confidence = (1 + luck(rng, units, alike)) / 2
    table = coverage_table(confidence, luck(rng, units, alike) < confidence, True, Sampling(units))
    chosen = {"half": min(table, key=lambda row: abs(row.kept - 0.5)), "twentieth": table[-1]}
    return {f"Accuracy of the surest {name}": outside(row, (row.confidence + 1) / 2) for name, row in chosen.items()}


@cache
def coded_population(task, signal):
    """Three codes, or five steps whose commonest is not the middle one. Each has words that it favours."""
    rng, words = np.random.default_rng(1), np.array([f"w{number}x" for number in range(200)])
    if task == "several":
        causes = rng.random((4000, 3)) < (0.5, 0.3, 0.1)
        labels = [label_for(compress("abc", row)) for row in causes]
    else:
        steps = rng.choice(5, 4000, p=(0.2, 0.15, 0.15, 0.15, 0.35))
        causes, labels = (steps[:, None] - 2) / 2, [str(step + 1) for step in steps]
    rates = np.exp(signal * causes @ rng.normal(size=(causes.shape[1], len(words)))) / np.arange(1, 201) ** 0.7
    return dataset_of([" ".join(rng.choice(words, 30, p=row / row.sum())) for row in rates], labels, task=task)


def cross_validate(dataset, rows, specs, **goal):
    """What `compare` does, but on some of a corpus's rows. Also gives the last classifier's model in each fold."""
    targets, settings = dataset.corpus.targets, EvaluationSettings(**goal)
    plan = Plan(tuple(k_folds(targets, rows, 3, 0)), "", ())
    held = targets.labels[plan.rows], unit_ids_of(targets, plan.rows)
    run = Comparison("", dataset.settings, settings, plan, targets.classes, (), *held, task=targets.task)
    results = []
    for classifier in map(parse_classifier, specs):
        models = [fit(dataset, classifier, kept, 0, Progress(), goal=settings) for kept, _ in plan.splits]
        scores = [
            scores_of(model, dataset, part, Progress()) for model, (_, part) in zip(models, plan.splits, strict=True)
        ]
        trials = [Trial(True, 0, 0, (), (), None, model.decision) for model in models]
        results.append(run.result(classifier, np.concatenate(scores), models[0].predictor.probabilistic, trials))
    return replace(run, results=tuple(results)), models


def on_unseen(models, dataset, unseen):
    """The right answers, and the models'."""
    targets = dataset.corpus.targets
    y_pred = [model.decision.decide(scores_of(model, dataset, unseen, Progress())) for model in models]
    return targets.scheme.answers(np.tile(targets.labels[unseen], len(models))), np.concatenate(y_pred)


def cross_validated(task, signal, documents, rng, **goal):
    dataset = coded_population(task, signal)
    rows, unseen = draw(dataset, documents, rng)
    run, models = cross_validate(dataset, rows, ["naive-bayes"], **goal)
    y_true, y_pred = on_unseen(models, dataset, unseen)
    if task == "several":
        truths = code_scores(y_true.mean(axis=0), y_pred.mean(axis=0), (y_true & y_pred).mean(axis=0))
    else:
        truths = rating_scores(np.bincount(5 * y_true + y_pred, minlength=25).reshape(5, 5) / len(y_true))
    found = misses(run.results[0].metrics, truths)
    return found if signal else found | {"A model beats the baseline or chance": claims_skill(run)}


def claims_skill(run):
    news = [*conclusions(run), ""][0]
    return not news.startswith("No model") or "does better than chance." in news


def nothing_to_find(rng, **goal):
    dataset = population((4, 1), 0)
    run, _ = cross_validate(dataset, next(draw(dataset, 150, rng)), ["majority", "naive-bayes"], **goal)
    return {"A model beats the baseline or chance": claims_skill(run)}


def trained_to_find(spec, shares, signal, documents, rng, **wanted):
    """The threshold comes from inner folds, whose models have seen fewer documents than the one that uses it."""
    dataset = population(shares, signal)
    rows, unseen = draw(dataset, documents, rng)
    sought = len(shares) - 1
    model = fit(dataset, parse_classifier(spec), rows, 0, Progress(), goal=Goal(find=f"class {sought}", **wanted))
    is_sought, is_found = (each == sought for each in on_unseen([model], dataset, unseen))
    if "recall" in wanted:
        return {"Hits missed": 1 - is_found[is_sought].mean()}
    return {"False among those found": 1 - is_sought[is_found].mean() if is_found.any() else None}


def cross_validated_to_find(rng):
    dataset = population((3, 1), 0.5)
    rows, unseen = draw(dataset, 200, rng)
    run, models = cross_validate(dataset, rows, ["naive-bayes"], find="class 1", recall=0.8)
    is_sought, is_found = (each == 1 for each in on_unseen(models, dataset, unseen))
    reached = run.results[0].metrics.by_class[1]
    return {
        "Recall": outside(reached.recall, is_found[is_sought].mean()),
        "Precision": outside(reached.precision, is_sought[is_found].mean()),
    }


def trained_sure_ones(spec, rng):
    """What a calibrated model's card says of its surest half, against how that model does."""
    dataset = population((3, 2, 1), 0.45)
    rows, unseen = draw(dataset, 150, rng)
    fitting = Fitting.of(dataset, parse_classifier(spec), rows, 0, Progress())
    model = fitting.scaled(fitting.fit(Progress()), Progress())
    scores, row = scores_of(model, dataset, unseen, Progress()), model.coverage[len(model.coverage) // 2]
    kept = model.decision.confidence(scores, True) >= row.confidence
    is_right = scores.argmax(axis=1) == dataset.corpus.targets.labels[unseen]
    return {"Accuracy of the surest half": outside(row, is_right[kept].mean())}


def scored(situation, run, *arguments, quick=60):
    return Case(situation, partial(run, *arguments), quick, full=2000)


def paired(situation, *arguments):
    return Case(situation, partial(two_models, *arguments), quick=40, full=2000, most_errors=0.12)


def trained(situation, run, *arguments, quick=10, **more):
    return Case(situation, partial(run, *arguments, **more), quick, full=300, most_errors=0.12)


FIVE_CODES = Coder((0.4, 0.35, 0.2, 0.12, 0.1), (0.9, 0.8, 0.7, 0.7, 0.6), 0.8)
RARE_CODES = Coder((0.6, 0.1, 0.03, 0.02, 0.01), (0.95, 0.6, 0.4, 0.3, 0.3), (0.9, 0.7, 0.6, 0.6, 0.5))
STARS = (6, 4, 6, 16, 68)
MOSTLY_FIVE = Rater(STARS, 0.5, pull=0.3, wild=0.02)
THREE = (0.4, 0.2, 0.1)
BOLD, SHY = Coder(THREE, 0.9, 0.6), Coder(THREE, 0.6, 0.9)
BY_CODE = matched(
    Coder((0.2, 0.2), (0.95, 0.8), (0.25, 0.8)), "macro_f1", lambda x: Coder((0.2, 0.2), (0.55, x), (0.95, x)), 0.3, 0.9
)
BY_ERROR = matched(Rater(STARS, 0.6), "mean_error", lambda wild: Rater(STARS, 0.2, wild=wild), 0, 0.5)
BY_KAPPA = matched(Rater(STARS, 0.5, pull=0.4), "weighted_kappa", lambda noise: Rater(STARS, noise), 0.2, 3)
BY_PRECISION = Coder((0.1,), 0.99, 0.3), Coder((0.1,), 0.95, 0.3)
BY_RECALL = Coder((0.2,), 0.5, 0.95), Coder((0.2,), 0.5, 0.8)
BALANCED = {"goal": "balanced"}

CASES = [
    scored("Five codes, 500 documents", one_model, FIVE_CODES, 500, 0),
    scored("Five codes, 20 documents", one_model, FIVE_CODES, 20, 0),
    scored("Rare codes, 100 documents", one_model, RARE_CODES, 100, 0),
    scored("Three codes, 30 documents, hardly an error", one_model, Coder(THREE, 0.98, 0.98), 30, 0),
    scored("Five codes, 20 uneven groups", one_model, FIVE_CODES, 20, 0.4),
    scored("Rare codes, six uneven groups", one_model, RARE_CODES, 6, 0.4),
    scored("Ratings, mostly five stars, 500 documents", one_model, MOSTLY_FIVE, 500, 0),
    scored("Ratings, mostly five stars, 30 documents", one_model, MOSTLY_FIVE, 30, 0),
    scored("Ratings, 50 documents, few errors but wild ones", one_model, Rater((1,) * 5, 0.3, wild=0.04), 50, 0),
    scored("Two steps, 20 documents", one_model, Rater((1, 3), 0.5), 20, 0),
    scored("Ratings, 20 uneven groups", one_model, MOSTLY_FIVE, 20, 0.4),
    scored("Ratings, six uneven groups", one_model, Rater((1, 2, 3, 2, 1), 0.8), 6, 0.4),
    paired("Equal micro F1, 40 documents", BOLD, SHY, {}, 40, 0),
    paired("Equal micro F1, 20 uneven groups", BOLD, SHY, {}, 20, 0.3),
    paired("Equal macro F1 from different codes, 60 documents", *BY_CODE, BALANCED, 60, 0),
    paired("Equal macro F1 from different codes, 3,000 documents", *BY_CODE, BALANCED, 3000, 0),
    paired("Equal mean error, one model wild, 40 documents", *BY_ERROR, {}, 40, 0),
    paired("Equal mean error, one model wild, 20 uneven groups", *BY_ERROR, {}, 20, 0.3),
    paired("Equal weighted kappa, 60 documents", *BY_KAPPA, BALANCED, 60, 0),
    paired("Equal weighted kappa, 1,000 documents", *BY_KAPPA, BALANCED, 1000, 0),
    paired("Equal precision, 300 documents", *BY_PRECISION, {"find": "1", "recall": 0.9}, 300, 0),
    paired("Equal recall, 100 documents", *BY_RECALL, {"find": "1", "precision": 0.7}, 100, 0),
    scored("A cut for 95% recall, 19 hits", cut_for_recall, 19),
    scored("A cut for 95% recall, 100 hits", cut_for_recall, 100),
    scored("A cut for 95% precision, 100 documents", cut_for_precision, 100, 0.4, 2.5),
    scored("A cut for 95% precision, 2,000 documents, 5% hits", cut_for_precision, 2000, 0.05, 3),
    scored("The sure ones of 40 documents", sure_ones, 40, 0, quick=30),
    scored("The sure ones of 500 documents", sure_ones, 500, 0, quick=30),
    scored("The sure ones of 20 uneven groups", sure_ones, 20, 0.4, quick=30),
    trained("Cross-validation, 90 documents, three codes", cross_validated, "several", 0.6, 90),
    trained("Cross-validation, 90 documents, codes with nothing to learn", cross_validated, "several", 0, 90),
    trained("Cross-validation, 90 documents, ratings", cross_validated, "rating", 0.3, 90, **BALANCED),
    trained("Cross-validation, 200 documents, ratings with nothing to learn", cross_validated, "rating", 0, 200),
    trained("Cross-validation, 200 documents, a threshold for 80% recall", cross_validated_to_find),
    trained("No signal, 150 documents, all classes equally", nothing_to_find, **BALANCED),
    trained("No signal, 150 documents, finding a class", nothing_to_find, find="class 1", recall=0.8),
    trained("SVM for 95% recall, about 30 hits", trained_to_find, "svm", (9, 1), 0.5, 300, recall=0.95),
    trained(
        "Naive Bayes for 95% recall, one of three classes",
        trained_to_find,
        "naive-bayes",
        (3, 2, 1),
        0.45,
        300,
        recall=0.95,
    ),
    trained("SVM for 95% precision, about 75 hits", trained_to_find, "svm", (3, 1), 0.5, 300, precision=0.95),
    trained("A calibrated SVM's card, 150 documents", trained_sure_ones, "svm"),
]
