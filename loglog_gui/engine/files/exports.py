"""Models, counts and the report in formats that other programs read."""

import io
import zipfile
from pathlib import Path

import numpy as np

from ..analyses.classify.model_tables import parameter_table, weight_table
from ..analyses.summary import label_table
from ..analyses.words.distribution_model import DistributionModel
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..classifiers.delta import Centres
from ..classifiers.loglog_nb import LogLogBayes
from ..classifiers.predictors import Calibrated, Linear
from ..features.dataset import Dataset
from ..training.model import Model
from .atomic import atomic_write, write_bytes
from .onnx_graph import onnx_bytes
from .tables import dump_csv, write_csv

REPORT_SUFFIXES = ("html", "htm")
FORMATS = {"onnx": "ONNX model", "csv": "CSV table"}


def why_not(model: Model | DistributionModel, format: str) -> str:
    """Empty if the model has that form."""
    if isinstance(model, DistributionModel):
        return "a model of word counts is not a classifier" if format == "onnx" else ""
    if model.encoder:
        return "it needs its sentence encoder as well as its weights"
    if isinstance(model.predictor, Calibrated):
        return "it is calibrated, and not linear"
    if isinstance(model.predictor, LogLogBayes):
        return "log-log naive Bayes is not linear" if format == "onnx" else ""
    if isinstance(model.predictor, Centres):
        return "Delta is not linear" if format == "onnx" else ""
    return "" if isinstance(model.predictor, Linear) else "an average of models has no single set of weights"


def export(model: Model | DistributionModel, format: str, path: Path, progress: Progress) -> None:
    if reason := why_not(model, format):
        raise LogLogError(f"This model cannot be exported as {format.upper()}: {reason}.")
    if format == "csv":
        write_csv(weight_table(model) if isinstance(model, Model) else parameter_table(model), path, progress)
    elif isinstance(model, Model) and isinstance(model.predictor, Linear):
        write_bytes(path, onnx_bytes(model, model.predictor), ["onnx"])


def export_counts(dataset: Dataset, path: Path, progress: Progress) -> None:
    """One zip, so that the matrix never gets parted from the names of its rows and columns."""
    from scipy.io import mmwrite

    terms, matrix = dataset.select(np.arange(len(dataset.corpus)))
    with (
        atomic_write(path, ["zip"]) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        mmwrite(text := io.BytesIO(), matrix, comment="documents by terms", symmetry="general")
        archive.writestr("counts.mtx", text.getbuffer())
        archive.writestr("vocabulary.txt", "".join(f"{name}\n" for name in dataset.counts.names(terms)))
        with archive.open("documents.csv", "w") as member:
            dump_csv(label_table(dataset.corpus), member, progress)


def write_report(page: str, path: Path) -> None:
    write_bytes(path, page.encode("utf-8", "replace"), REPORT_SUFFIXES)
