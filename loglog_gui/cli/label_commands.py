"""`labels` and `simulate`."""

from pathlib import Path
from typing import Any

import click

from ..engine.analyses.active_learning.simulation import Finding, Learning, SimulationSettings
from ..engine.base.wording import counted
from ..engine.stats.measures import MEASURES
from ..engine.workflow.load import import_notes, import_warnings
from ..engine.workflow.of_project import export_labels_of, screening_of, simulation_of
from .options import (
    codebook_flag,
    corpus_command,
    encoder_flags,
    flags_for,
    open_work,
    output_flag,
    settings_from,
    test_flag,
)
from .output import print_json, print_rows, print_saved, progress_bar, warn_of


def _learning_rows(done: Learning) -> list[list[str]]:
    measures = done.curve[0]._fields[1:]
    titles = [MEASURES[each].title for each in measures]
    titles[-1] += f" on {counted(done.tested_on, 'held-out document')}"
    styles = [MEASURES[each].format for each in measures]
    return [["Labels", *titles], *([f"{point.labels:,}", *map(format, point[1:], styles)] for point in done.curve)]


def _finding_rows(done: Finding) -> list[list[str]]:
    shares = {
        "Read for 95% of the hits": done.read_for_95,
        "Read when the rule said to stop": done.stopped_at,
        "Recall at that stop": done.recall_at_stop,
    }
    rows = [[name, "not within the budget" if share is None else f"{share:.1%}"] for name, share in shares.items()]
    return [["Hits", f"{done.hits:,} of {counted(done.documents, 'document')}"], *rows]


@corpus_command
@output_flag("As CSV, TSV, XLSX, JSON or RIS.", required=True)
@click.option("--code-columns", is_flag=True, help="Add a column of 0 and 1 for each class or code.")
@codebook_flag
@encoder_flags
def labels(output: Path, code_columns: bool, as_json: bool, **flags: Any) -> None:
    """Save every document with its label and who gave it, as the Label page does."""
    with progress_bar() as progress:
        work = open_work(flags, progress.part(0, 0.4))
        cautions = export_labels_of(work, output, progress.part(0.4, 1), code_columns)
    warn_of(import_notes(work.dataset.corpus), warnings := [*import_warnings(work.dataset.corpus), *cautions])
    counts = screening_of(work) if as_json else None
    print_saved(output, as_json, warnings=warnings, **({"screening": counts} if counts else {}))


@corpus_command
@test_flag
@click.option(
    "--find", default="", metavar="CLASS", help="Search for this class or code, from its definition or one hit."
)
@flags_for(SimulationSettings)
@codebook_flag
@encoder_flags
def simulate(find: str, as_json: bool, **flags: Any) -> None:
    """Replay the Label page, answering from the known labels."""
    settings = settings_from(SimulationSettings, flags)
    with progress_bar() as progress:
        work = open_work(flags, progress.part(0, 0.2))
        done = simulation_of(work, find, settings, progress.part(0.2, 1))
    warn_of(import_notes(work.dataset.corpus), import_warnings(work.dataset.corpus), done.warnings)
    if as_json:
        print_json(vars(done) | {"curve": [point._asdict() for point in done.curve]})
    else:
        print_rows(_finding_rows(done) if isinstance(done, Finding) else _learning_rows(done))
