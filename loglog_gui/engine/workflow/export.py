"""Everything that a front writes to a file, and what such a file may be called."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..analyses.classify.predictions import Predictions
from ..analyses.classify.tables import full_prediction_table
from ..analyses.words.distribution_model import DistributionModel
from ..base.arrays import Ints
from ..base.progress import Progress
from ..base.table import Table
from ..corpus.settings import Source
from ..features.dataset import Dataset
from ..files import exports, guard, tables
from ..files.atomic import write_bytes
from ..files.inputs import InUse
from ..files.model_files import SUFFIX, open_model, save_model
from ..training.model import Model

AnyModel = Model | DistributionModel
MODEL_SUFFIX = SUFFIX
FOREIGN_FORMATS = exports.FORMATS
MODEL_FORMATS = {MODEL_SUFFIX: "LogLog model", **FOREIGN_FORMATS}
TABLE_FORMATS = tables.KINDS
TABLE_SUFFIXES = tables.SUFFIXES
REPORT_SUFFIXES = exports.REPORT_SUFFIXES
COUNTS_FORMATS = {"zip": "Zipped Matrix Market"}


def why_not_exportable(model: AnyModel, format: str) -> str:
    """Empty if the model has that form."""
    return "" if format == MODEL_SUFFIX else exports.why_not(model, format)


def export_model(model: AnyModel, format: str, path: Path, progress: Progress) -> None:
    if format == MODEL_SUFFIX:
        progress.check()
        save_model(model, path)
    else:
        exports.export(model, format, path, progress)


def convert_model(file: Path, format: str, path: Path, progress: Progress) -> None:
    export_model(open_model(file), format, path, progress)


def export_table(table: Table, path: Path, progress: Progress) -> None:
    tables.write_table(table, path, progress)


def export_predictions(found: Predictions, path: Path, progress: Progress, order: Ints | None = None) -> None:
    export_table(Table(full_prediction_table(found).columns, found.rows if order is None else order), path, progress)


def export_counts(dataset: Dataset, path: Path, progress: Progress) -> None:
    exports.export_counts(dataset, path, progress)


def export_report(page: str, path: Path) -> None:
    exports.write_report(page, path)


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
