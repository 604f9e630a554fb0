"""`predict` and `export`, which take a saved model."""

from pathlib import Path
from typing import Any

import click

from ..engine.analyses.classify.tables import prediction_records, prediction_table, unsure_sentence
from ..engine.base.table import Table
from ..engine.corpus.settings import ImportSettings, ShapeSettings
from ..engine.workflow.encode import supply_encoder
from ..engine.workflow.export import FOREIGN_FORMATS, convert_model, export_predictions
from ..engine.workflow.predict import classify_source, load_classifier, prediction_warnings
from .options import cluster_flag, command, flags_for, output_flag, source_from
from .output import print_json, print_saved, print_table, progress_bar, warn, warn_of


@command
@click.argument("file", type=Path)
@click.argument("source")
@output_flag("Save the labels, as CSV, TSV, XLSX or JSON.")
@click.option("--sure", type=float, default=0.0, metavar="X", help="Leave those with less confidence unlabelled.")
@click.option(
    "--encoder", default="", metavar="NAME", help="Allow the model's encoder to be downloaded, or give its folder."
)
@cluster_flag
@flags_for(ImportSettings, ShapeSettings)
def predict(file: Path, output: Path | None, sure: float, encoder: str, as_json: bool, **flags: Any) -> None:
    """Label documents with a saved model."""
    model = load_classifier(file)
    with progress_bar() as progress:
        supply_encoder(model, encoder, progress.part(0, 0), warn)
        found = classify_source(model, source_from(flags), progress.part(0, 0.9), flags["cluster"]).leaving_unsure(sure)
        if output:
            export_predictions(found, output, progress.part(0.9, 1))
    warnings = [*prediction_warnings(found), *([unsure_sentence(found)] if sure else [])]
    warn_of(warnings)
    if as_json:
        print_json({"predictions": prediction_records(found), "warnings": warnings})
    elif output:
        print_saved(output)
    else:
        print_table(Table(prediction_table(found).columns[:-1], found.rows))  # without the texts' openings


@command
@click.argument("file", type=Path)
@click.option("--format", required=True, type=click.Choice(list(FOREIGN_FORMATS), case_sensitive=False))
@output_flag("Where to save it.", "FILE", required=True)
def export(file: Path, format: str, output: Path, as_json: bool) -> None:
    """Convert a saved model to ONNX, or its weights or parameters to CSV."""
    with progress_bar() as progress:
        convert_model(file, format, output, progress)
    print_saved(output, as_json)
