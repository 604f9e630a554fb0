"""Models and counts in formats that other programs read."""

import io
import zipfile
from pathlib import Path

import numpy as np

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.table import Column, Table, coded
from ..classifiers.loglog_nb import LogLogBayes
from ..classifiers.predictors import Linear
from ..features.dataset import Dataset
from ..models.distribution_model import DistributionModel
from ..models.model import Model
from .atomic import atomic_write, write_bytes
from .onnx_graph import onnx_bytes
from .tables import dump_csv, write_csv

FORMATS = {"onnx": "ONNX model", "csv": "CSV table"}


def why_not(model: Model | DistributionModel, format: str) -> str:
    """Empty if the model has that form."""
    if isinstance(model, DistributionModel):
        return "a model of word counts is not a classifier" if format == "onnx" else ""
    if isinstance(model.predictor, LogLogBayes):
        return "log-log naive Bayes is not linear" if format == "onnx" else ""
    return "" if isinstance(model.predictor, Linear) else "an average of models has no single set of weights"


def export(model: Model | DistributionModel, format: str, path: Path, progress: Progress) -> None:
    if reason := why_not(model, format):
        raise LogLogError(f"This model cannot be exported as {format.upper()}: {reason}.")
    if format == "csv":
        write_csv(_weight_table(model) if isinstance(model, Model) else _distribution_table(model), path, progress)
    elif isinstance(model, Model) and isinstance(model.predictor, Linear):
        write_bytes(path, onnx_bytes(model, model.predictor), ["onnx"])


def _distribution_table(model: DistributionModel) -> Table:
    shared = model.family.describe(model.shared)
    columns = [
        Column("word", "", model.terms),
        Column(model.family.own_name, "", model.family.natural(model.own)),
        *(Column(name, "", np.full(len(model.terms), value)) for name, value in shared.items()),
    ]
    return Table(columns, np.arange(len(model.terms)))


def _weight_table(model: Model) -> Table:
    predictor, more = model.predictor, []
    if isinstance(predictor, LogLogBayes):
        first, values = "(prior)", np.exp(np.vstack([predictor.log_prior, predictor.log_rates]))
    else:
        assert isinstance(predictor, Linear)
        first, values = "(intercept)", np.vstack([predictor.intercepts, predictor.weights])
        if (per_term := predictor.weighting.per_term) is not None:
            more = [Column("(idf)" if predictor.weighting.kind == "tfidf" else "(b)", "", np.append(np.nan, per_term))]
    by_class = [Column(name, "", values[:, label]) for label, name in enumerate(model.classes)]
    return Table([Column("word", "", [first, *model.terms]), *by_class, *more], np.arange(len(values)))


def export_counts(dataset: Dataset, path: Path, progress: Progress) -> None:
    """One zip, so that the matrix never gets parted from the names of its rows and columns."""
    from scipy.io import mmwrite

    corpus, rows = dataset.corpus, np.arange(len(dataset.corpus))
    terms, matrix = dataset.select(rows)
    documents = [
        Column("document", "", corpus.documents.ids),
        coded("label", "", corpus.targets.labels, corpus.targets.classes),
        coded("part", "", corpus.targets.is_test.astype(np.int8), ("train", "test")),
    ]
    with (
        atomic_write(path, ["zip"]) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        mmwrite(text := io.BytesIO(), matrix, comment="documents by terms", symmetry="general")
        archive.writestr("counts.mtx", text.getbuffer())
        archive.writestr("vocabulary.txt", "".join(f"{name}\n" for name in dataset.counts.names(terms)))
        with archive.open("documents.csv", "w") as member:
            dump_csv(Table(documents, rows), member, progress)
