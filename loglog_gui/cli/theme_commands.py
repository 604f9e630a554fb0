"""`themes`."""

from pathlib import Path
from typing import Any

from ..engine.analyses.themes.tables import theme_documents, theme_table
from ..engine.analyses.themes.themes import ThemeSettings
from ..engine.analyses.themes.use_case import themes_json, themes_warnings
from ..engine.base.table import Table
from ..engine.workflow.export import export_table
from ..engine.workflow.load import import_notes, import_warnings
from ..engine.workflow.of_project import themes_of
from .options import corpus_command, encoder_flags, flags_for, open_work, output_flag, settings_from
from .output import print_json, print_saved, print_table, progress_bar, warn_of


@corpus_command
@flags_for(ThemeSettings)
@output_flag("Save each document's theme, as CSV, TSV, XLSX or JSON.")
@encoder_flags
def themes(output: Path | None, as_json: bool, **flags: Any) -> None:
    """Find what the documents are about, without labels."""
    settings = settings_from(ThemeSettings, flags)
    with progress_bar() as progress:
        work = open_work(flags, progress.part(0, 0.5))
        dataset = work.dataset
        found = themes_of(work, settings, progress.part(0.5, 0.95))
        if output:
            export_table(theme_documents(dataset.corpus, found), output, progress.part(0.95, 1))
    warn_of(import_notes(dataset.corpus), import_warnings(dataset.corpus), themes_warnings(dataset, found))
    if as_json:
        print_json(themes_json(dataset, found))
        return
    table = theme_table(found)
    print_table(Table([table.column(key) for key in ("size", "share", "words")], table.rows))
    if output:
        print_saved(output)
