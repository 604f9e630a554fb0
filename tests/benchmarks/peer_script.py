"""The scikit-learn script that `loglog compare` replaces: the models named, five folds, tokenising once."""

import json
import sys

import numpy as np
from sklearn.datasets import load_files
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

if __name__ == "__main__":
    files = load_files(sys.argv[1], encoding="utf-8", decode_error="replace", shuffle=False)
    counts = CountVectorizer(token_pattern=r"\w+", dtype=np.float32).fit_transform(files.data)
    perceptron = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1, "fit_intercept": False}
    weighted = {
        "svm": LinearSVC(tol=0.1, dual=True),
        "logistic": LogisticRegression(C=100, solver="newton-cg", tol=1e-4),
        "averaged-perceptron": SGDClassifier(max_iter=10, tol=None, average=True, **perceptron),
        "online-svm": SGDClassifier(max_iter=30, tol=None, alpha=1.25 / len(files.data)),
    }
    models = {"naive-bayes": MultinomialNB(alpha=0.1)}
    models |= {name: make_pipeline(TfidfTransformer(sublinear_tf=True), model) for name, model in weighted.items()}
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    wanted = sys.argv[2].split(",")
    scores = {name: cross_val_score(models[name], counts, files.target, cv=folds, n_jobs=2) for name in wanted}
    print(json.dumps({name: float(each.mean()) for name, each in scores.items()}))
