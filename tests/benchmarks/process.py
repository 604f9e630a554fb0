"""`loglog compare` and `loglog predict` against the scripts that they replace, each as a whole process."""

import pickle
import shutil
import tempfile
from pathlib import Path

from tests.benchmarks.measure import as_first_process, as_process, in_turn, line

MODELS = "naive-bayes,svm,logistic,averaged-perceptron,online-svm"
LOGLOG = ("-c", "import sys; from loglog_gui.launch import command_line; sys.exit(command_line())")
PREDICTING = """
import json, pathlib, pickle, sys
texts = [path.read_text("utf-8", "replace") for path in sorted(pathlib.Path(sys.argv[2]).iterdir())]
print(json.dumps(pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()).predict(texts).tolist()))
"""


def comparing(train, work, models, repeats):
    seconds, ((ours, our_memory), (theirs, their_memory)) = in_turn(
        repeats,
        lambda: as_first_process(*LOGLOG, "compare", train, "--models", models, "--json"),
        lambda: as_process("-m", "tests.benchmarks.peer_script", train, models),
    )
    line(work, *seconds, f"peak {our_memory:,.0f} / {their_memory:,.0f} MB")
    for each in ours["results"]:
        print(f"  {each['model']:24} accuracy {each['accuracy']:.2%} / {theirs[each['model']]:.2%}")


def predicting(corpus, root, repeats):
    from sklearn.datasets import load_files
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    (root / "texts").mkdir()
    for path in sorted((corpus / "test").glob("*/*"))[:5]:
        shutil.copy(path, root / "texts")
    as_first_process(*LOGLOG, "train", corpus / "train", "--model", "svm", "-o", root / "svm.loglog", "--json")
    files = load_files(corpus / "train", encoding="utf-8", decode_error="replace")
    pipeline = make_pipeline(TfidfVectorizer(token_pattern=r"\w+", sublinear_tf=True), LinearSVC(tol=0.1))
    (root / "svm.pickle").write_bytes(pickle.dumps(pipeline.fit(files.data, files.target)))
    seconds, _ = in_turn(
        2 * repeats + 1,
        lambda: as_first_process(*LOGLOG, "predict", root / "svm.loglog", root / "texts", "--json"),
        lambda: as_process("-c", PREDICTING, root / "svm.pickle", root / "texts"),
    )
    line("predict, 5 texts", *seconds)


def main(corpus, repeats):
    with tempfile.TemporaryDirectory() as name:
        predicting(corpus, Path(name), repeats)
    comparing(corpus / "train", "compare, SVM × 5 folds", "svm", repeats)
    comparing(corpus / "train", "compare, 5 models × 5 folds", MODELS, repeats)
