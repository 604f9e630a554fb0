"""`shares`."""

from pathlib import Path
from typing import Any

import click

from ..engine.analyses.shares.sentences import footing, usual_column
from ..engine.analyses.shares.settings import ShareSettings
from ..engine.analyses.shares.tables import difference_table, share_table
from ..engine.classifiers.registry import parse_classifier
from ..engine.workflow.export import export_table
from ..engine.workflow.load import import_notes, import_warnings
from ..engine.workflow.of_project import shares_of
from .options import codebook_flag, corpus_command, encoder_flags, flags_for, open_work, output_flag, settings_from
from .output import print_json, print_rows, print_saved, print_table, progress_bar, warn_of


@corpus_command
@flags_for(ShareSettings)
@click.option("--differences", is_flag=True, help="Also list the differences between the groups.")
@output_flag("Save the shares, as CSV, TSV, XLSX or JSON.")
@codebook_flag
@encoder_flags
def shares(output: Path | None, differences: bool, as_json: bool, **flags: Any) -> None:
    """Estimate each class's share from a random few labels."""
    settings = settings_from(ShareSettings, flags)
    with progress_bar() as progress:
        work = open_work(flags, progress.part(0, 0.4), [parse_classifier(settings.model)] if settings.model else None)
        estimated = shares_of(work, settings, progress.part(0.4, 0.98))
        found = estimated.shares
        if output:
            export_table(share_table(found), output, progress.part(0.98, 1))
    if as_json:
        print_json(estimated.to_json())
    else:
        print_rows([sentence] for sentence in estimated.findings)
        if found.mean_column is not None:
            print_table(share_table(found, found.mean_column))
        print_table(share_table(found))
        if estimated.check:
            print_table(estimated.check.table(found))
        if differences and found.breakdown:
            print_table(difference_table(found, usual_column(found)))
        print_rows([each] for each in (footing(found), estimated.bias, estimated.outlook) if each)
        if output:
            print_saved(output)
    warn_of(import_notes(work.dataset.corpus), import_warnings(work.dataset.corpus), estimated.warnings)
