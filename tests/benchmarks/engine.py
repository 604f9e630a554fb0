"""Counting, training and fitting, inside one process and with the compiled code cached."""

import warnings

import numpy as np
from scipy import sparse, special
from sklearn.datasets import load_files
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.svm import LinearSVC

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.distributions.cells import Lengths
from loglog_gui.engine.distributions.paper import PaperLogLog
from loglog_gui.engine.distributions.registry import FAMILIES
from loglog_gui.engine.runtime.sparse import document_lengths
from loglog_gui.engine.training.examples import Examples
from tests.benchmarks.measure import in_turn, line
from tests.support import open_dataset

TOKEN = r"\w+"
LOOSE_TO_TIGHT = (1, 0.3, 0.1, 3e-2, 1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6, 1e-7)


def counting(train, repeats):
    def peer(ngrams):
        files = load_files(train, encoding="utf-8", decode_error="replace", shuffle=False)
        return CountVectorizer(token_pattern=TOKEN, ngram_range=(1, ngrams)).fit_transform(files.data).shape

    for ngrams in (1, 2):
        seconds, shapes = in_turn(
            repeats, lambda n=ngrams: open_dataset(train, ngrams=n).counts.matrix.shape, lambda n=ngrams: peer(n)
        )
        line(f"folder to counts, {ngrams}-grams", *seconds, f"terms {shapes[0][1]:,} / {shapes[1][1]:,}")


def classifiers(dataset, repeats):
    corpus = dataset.corpus
    examples = Examples(
        dataset.counts.matrix, corpus.targets, dataset.limits, corpus.targets.train_rows, 0, dataset.vectors
    )
    terms, weighting, features, *_ = examples.features("tfidf", Progress())
    x, y = sparse.csr_matrix(features, dtype=float), examples.y
    test, truth = (
        weighting.transform(dataset.counts.matrix[corpus.targets.test_rows][:, terms]),
        corpus.targets.labels[corpus.targets.test_rows],
    )
    signs, cost = 2 * np.eye(y.max() + 1)[y] - 1, parse_classifier("logistic").C

    def hinge(w, b):
        return ((w**2).sum() + b @ b) / 2 + (np.maximum(0, 1 - signs * (x @ w + b)) ** 2).sum()

    def log_loss(w, b):
        return (w**2).sum() / 2 - cost * special.log_softmax(x @ w + b, axis=1)[np.arange(len(y)), y].sum()

    def race(spec, make_peers, objective=None):
        def ours():
            learner = parse_classifier(spec)
            predictor = learner.fit(examples.problem(learner, Progress()), Progress()).predictor
            return predictor.weights.astype(float), predictor.intercepts.astype(float)

        reached = objective and objective(*ours())
        peers = {}
        for name, (make, data, tolerances) in make_peers.items():
            # The peer gets the loosest tolerance at which it comes as near the optimum.
            for tolerance in tolerances:
                [seconds], [fitted] = in_turn(1, lambda make=make, data=data, tol=tolerance: make(tol).fit(data, y))
                if not objective or objective(fitted.coef_.T, fitted.intercept_) <= reached * 1.001:
                    peers[seconds] = name, make(tolerance), data
                    break
                if peers and seconds > min(peers):
                    break
        name, peer, data = peers[min(peers)]
        seconds, (own, fitted) = in_turn(repeats, ours, lambda: peer.fit(data, y))
        both = own, (fitted.coef_.T, fitted.intercept_)
        note = "accuracy {:.2%} / {:.2%}".format(*(((test @ w + b).argmax(axis=1) == truth).mean() for w, b in both))
        note += ", objective {:.1f} / {:.1f}".format(*(objective(*each) for each in both)) if objective else ""
        line(spec, *seconds, f"{note}, {name}")

    def logistic(solver):
        return lambda tol: LogisticRegression(C=cost, solver=solver, tol=tol, max_iter=300, random_state=0)

    def sgd(spec, **options):
        epochs = parse_classifier(spec).epochs
        return {
            "SGDClassifier": (
                lambda tol: SGDClassifier(max_iter=epochs, tol=None, n_jobs=2, random_state=0, **options),
                x32,
                [0],
            )
        }

    x32 = x.astype(np.float32)
    race("svm", {"LinearSVC": (lambda tol: LinearSVC(tol=tol, dual=True, random_state=0), x, LOOSE_TO_TIGHT)}, hinge)
    starts = {"newton-cg": 8, "sag": 2, "saga": 2, "lbfgs": 9}
    race("logistic", {name: (logistic(name), x32, LOOSE_TO_TIGHT[first:]) for name, first in starts.items()}, log_loss)
    race(
        "averaged-perceptron",
        sgd(
            "averaged-perceptron",
            loss="perceptron",
            penalty=None,
            learning_rate="constant",
            eta0=1,
            average=True,
            fit_intercept=False,
        ),
    )
    race("online-svm", sgd("online-svm", alpha=1 / len(y)))


def distributions(dataset, repeats):
    texts = [dataset.corpus.documents.text(row) for row in dataset.corpus.targets.train_rows]
    matrix = dataset.select(dataset.corpus.targets.train_rows)[1]
    families = FAMILIES | {"loglog, the paper's solver": PaperLogLog()}
    fits = [
        lambda f=family: f.fit(matrix, Lengths(document_lengths(matrix)), Progress()) for family in families.values()
    ]
    (yardstick, *seconds), (_, *fitted) = in_turn(
        repeats, lambda: CountVectorizer(token_pattern=TOKEN).fit_transform(texts), *fits
    )
    for name, taken, fit in zip(families, seconds, fitted, strict=True):
        exponent = f", a = {fit.a:.5f}" if fit.a else ""
        print(
            f"fit {name:30} {taken:6.2f} s = {taken / yardstick:.2f} of CountVectorizer's {yardstick:.2f} s{exponent}",
            flush=True,
        )


def main(corpus, repeats):
    warnings.simplefilter("ignore", ConvergenceWarning)
    dataset = open_dataset(corpus)
    counting(corpus / "train", repeats)
    distributions(dataset, repeats)
    classifiers(dataset, repeats)
