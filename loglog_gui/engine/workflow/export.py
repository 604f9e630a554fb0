"""Everything that a front writes to a file, and what such a file may be called."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..analyses.classify.model_tables import parameter_table, weight_table
from ..analyses.classify.predictions import Predictions
from ..analyses.classify.tables import full_prediction_table
from ..analyses.summary import label_table
from ..analyses.words.distribution_model import DistributionModel
from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.table import Table
from ..classifiers.delta import Centres
from ..classifiers.loglog_nb import LogLogBayes
from ..classifiers.predictors import Calibrated, Linear
from ..corpus.settings import Source
from ..features.dataset import Dataset
from ..files import guard
from ..files.atomic import atomic_write, write_bytes
from ..files.inputs import InUse
from ..files.model_files import SUFFIX, open_model, save_model
from ..files.tables import DELIMITERS, dump_csv, write_csv, write_json, write_xlsx
from ..training.model import Model

REPORT_SUFFIXES = ("html", "htm")
AnyModel = Model | DistributionModel
MODEL_SUFFIX = SUFFIX
FOREIGN_FORMATS = {"onnx": "ONNX model", "csv": "CSV table"}
MODEL_FORMATS = {MODEL_SUFFIX: "LogLog model", **FOREIGN_FORMATS}
TABLE_FORMATS = {"csv": "CSV table", "xlsx": "Excel workbook"}
TABLE_SUFFIXES = (*DELIMITERS, "xlsx", "json", "jsonl")
RIS = "ris"
RIS_FORMATS = {RIS: "References (RIS)"}
COUNTS_FORMATS = {"zip": "Zipped Matrix Market"}


def _unscaled(model: Model) -> Model:
    """With the same answers, and its own parameters."""
    predictor = model.predictor
    is_scaled = isinstance(predictor, Calibrated) and not (predictor.intercepts.any() or any(model.rule.offsets))
    return replace(model, predictor=predictor.predictor) if is_scaled and isinstance(predictor, Calibrated) else model


def why_not_exportable(model: AnyModel, format: str) -> str:
    """Empty if the model has that form."""
    if format == MODEL_SUFFIX:
        return ""
    if isinstance(model, DistributionModel):
        return "a model of word counts is not a classifier" if format == "onnx" else ""
    if model.encoder:
        return "it needs its sentence encoder as well as its weights"
    model = _unscaled(model)
    if isinstance(model.predictor, Calibrated):
        return "it is calibrated, and not linear"
    if isinstance(model.predictor, LogLogBayes):
        return "log-log naive Bayes is not linear" if format == "onnx" else ""
    if isinstance(model.predictor, Centres):
        return "Delta is not linear" if format == "onnx" else ""
    return "" if isinstance(model.predictor, Linear) else "an average of models has no single set of weights"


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


def export_model(model: AnyModel, format: str, path: Path, progress: Progress) -> None:
    if reason := why_not_exportable(model, format):
        raise LogLogError(f"This model cannot be exported as {format.upper()}: {reason}.")
    progress.check()
    if format == MODEL_SUFFIX:
        save_model(model, path)
    elif format == "csv":
        write_csv(
            weight_table(_unscaled(model)) if isinstance(model, Model) else parameter_table(model), path, progress
        )
    elif isinstance(model, Model) and isinstance(model.predictor, Linear):
        from ..files.onnx_graph import onnx_bytes  # the library is slow to import

        write_bytes(path, onnx_bytes(model, model.predictor), ["onnx"])


def convert_model(file: Path, format: str, path: Path, progress: Progress) -> None:
    export_model(open_model(file), format, path, progress)


def export_table(table: Table, path: Path, progress: Progress) -> None:
    """In the format that the name's ending asks for; as CSV if it asks for none."""
    guard.check_target(path, TABLE_SUFFIXES)
    writers = {"xlsx": write_xlsx, "json": write_json, "jsonl": write_json}
    writers.get(guard.suffix(path), write_csv)(table, path, progress)


def export_ris(records: Iterable[str], path: Path) -> None:
    with atomic_write(path, [RIS]) as file:
        file.writelines(record.replace("\n", "\r\n").encode("utf-8", "replace") for record in records)


def export_for_print(table: Table, path: Path, progress: Progress) -> None:
    export_table(table.for_print(), path, progress)


def export_predictions(found: Predictions, path: Path, progress: Progress, order: Ints | None = None) -> None:
    export_table(Table(full_prediction_table(found).columns, found.rows if order is None else order), path, progress)


def export_report(page: str, path: Path) -> None:
    write_bytes(path, page.encode("utf-8", "replace"), REPORT_SUFFIXES)


def with_suffix_if_lacking(path: Path, default: str) -> Path:
    """Not all that follows a dot is a suffix, as in "results v1.2". A longer name never replaces a file unasked."""
    if guard.suffix(path) in guard.FORMAT_SUFFIXES or os.path.lexists(path):
        return path
    return guard.free_name(path.with_name(f"{path.name}.{default}"))


def export_picture(picture: bytes, suffix: str, path: Path) -> None:
    write_bytes(path, picture, [suffix])


def protect(*sources: Source) -> InUse:
    """No save replaces one of the sources' files while the result is referred to."""
    return InUse.of(path for source in sources for path in source.paths)


@contextmanager
def protecting(inputs: Iterable[Path], outputs: Iterable[Path], suffixes: Sequence[str]) -> Iterator[None]:
    """Keeps saves off the inputs meanwhile. An output that would be refused is refused before the work, not after."""
    in_use = InUse.of(inputs)
    try:
        for path in outputs:
            guard.check_target(path, suffixes)
        yield
    finally:
        in_use.release()
