"""`agreement`."""

from pathlib import Path
from typing import Any

import click

from ..engine.analyses.active_learning.agreement import agreement_record, agreement_table
from ..engine.analyses.active_learning.sentences import agreeing
from ..engine.corpus.settings import NOT_YET, UNKNOWN
from ..engine.tasks.names import NO_CODE
from ..engine.workflow.load import import_notes, import_warnings
from ..engine.workflow.of_project import agreement_of
from .options import corpus_command, open_work, output_flag
from .output import echo, plain, print_json, print_saved, print_table, progress_bar, warn_of


def _named(given: str) -> tuple[str, str]:
    name, _, path = ("", "", given) if Path(given).exists() or "=" not in given else given.partition("=")
    return name, path


@corpus_command
@click.option("--coder", multiple=True, metavar="[NAME=]FILE", help="Another coder's project or table.")
@click.option("--coder-empty", type=click.Choice([NO_CODE, NOT_YET]), help="What an empty cell of codes means there.")
@output_flag("Save the table, as CSV, TSV, XLSX or JSON.")
def agreement(
    coder: tuple[str, ...], coder_empty: str | None, output: Path | None, as_json: bool, **flags: Any
) -> None:
    """Measure how far coders agree: alpha and kappa, by code."""
    with progress_bar() as progress:
        work = open_work(flags, progress.part(0, 0.5))
        found, more = agreement_of(work, map(_named, coder), coder_empty or UNKNOWN, output, progress.part(0.5, 1))
    warn_of(import_notes(work.dataset.corpus), warnings := [*import_warnings(work.dataset.corpus), *more])
    if as_json:
        print_json(agreement_record(found) | {"warnings": warnings})
        return
    echo(f"{plain(agreeing(found))}\n")
    print_table(agreement_table(found))
    if output:
        print_saved(output)
