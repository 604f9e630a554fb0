"""`authors`."""

from pathlib import Path
from typing import Any

import click

from ..engine.analyses.authorship.tables import attribution_table, authorship_json
from ..engine.analyses.authorship.use_case import AuthorshipSettings, authorship_warnings, find_authors
from ..engine.base.errors import LogLogError
from ..engine.workflow.export import export_table
from ..engine.workflow.load import import_notes, import_warnings, load_second_dataset
from .options import corpus_command, flags_for, open_dataset, output_flag, settings_from, source_from
from .output import print_json, print_saved, print_table, progress_bar, warn_of


@corpus_command
@click.argument("unknown", default="")
@flags_for(AuthorshipSettings)
@output_flag("Save the table, as CSV, TSV, XLSX or JSON.")
def authors(unknown: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Say which of SOURCE's authors wrote the UNKNOWN texts, or its own unlabelled ones."""
    settings = settings_from(AuthorshipSettings, flags)
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.6))
        others = load_second_dataset(unknown, source_from(flags), dataset, progress.part(0.6, 0.8)) if unknown else None
        found = find_authors(dataset, others, settings, progress.part(0.8, 1))
        if not (found.attributions or as_json):
            raise LogLogError("Every text has an author. Name a folder of unknown ones after the known.")
        if output:
            export_table(attribution_table(found), output, progress.part(1, 1))
    warnings = authorship_warnings(found)
    warn_of(
        import_notes(dataset.corpus),
        import_warnings(dataset.corpus),
        import_warnings(others.corpus) if others else [],
        warnings,
    )
    if as_json:
        print_json({**authorship_json(found), "warnings": warnings})
    elif output:
        print_saved(output)
    else:
        print_table(attribution_table(found))
