"""Looking into a table before it is opened, to propose how it should be read."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import LogLogError, reason_for
from ..base.progress import Progress
from ..base.wording import counted, listed
from ..corpus.archives import TAR_SUFFIXES
from ..corpus.columns import Columns
from ..corpus.file import COMPRESSIONS
from ..corpus.formats.documents import BY_SUFFIX, SIGNED_SUFFIXES
from ..corpus.settings import ImportSettings, ShapeSettings, Source
from ..corpus.tables import grid as grids
from ..corpus.tables.detection import is_table
from ..corpus.tables.following import Precedent, following
from ..corpus.tables.grid import Grid, cell_at
from ..corpus.tables.layout import TableLayout, lay_out
from ..corpus.tables.multiple import first_grid
from ..corpus.tables.records import RECORD_SUFFIXES
from ..corpus.tables.roles import companions
from ..corpus.tables.rows import extra_rows_sentence
from ..corpus.tables.ticks import tick_columns
from ..files.lines_of_work import Resumed, last_commit
from .earlier_labels import as_labelled
from .labels_preview import LabelsPreview, preview_labels

TABLE_SUFFIXES = grids.TABLE_SUFFIXES
# Of the corpora that are one file.
_DOCUMENT_SUFFIXES = ("txt", *BY_SUFFIX, *SIGNED_SUFFIXES)
FILE_SUFFIXES = (*TABLE_SUFFIXES, *RECORD_SUFFIXES, *_DOCUMENT_SUFFIXES, "zip", *TAR_SUFFIXES, *COMPRESSIONS)


def holds_table(path: Path, progress: Progress) -> bool:
    try:
        return is_table(path, ImportSettings(), progress)
    except OSError as error:
        raise LogLogError(f"“{path}” could not be opened: {reason_for(error)}.") from None


@dataclass(frozen=True, eq=False)
class Proposal:
    grid: Grid
    layout: TableLayout
    rows: list[int]  # of data
    warnings: list[str]  # about the columns
    companions: list[int]  # columns that the user may want joined to the text
    labels: LabelsPreview
    ticks: list[int]  # columns of yes and no
    others: str  # a sentence on any further tables of the source

    @property
    def unread_rows(self) -> str:
        layout = self.layout
        rows = counted(len(layout.titles), "row above the table is", "rows above the table are")
        sentences = [f"{rows} taken as a title, and not read."] if layout.titles else []
        return " ".join(sentences + ([extra_rows_sentence(self.grid, layout)] if layout.extra else []))

    def cells(self, column: int, most_rows: int) -> list[str]:
        return [cell_at(self.grid.rows[row], column) for row in self.rows[:most_rows]]


def propose_reading(
    path: Path,
    settings: ImportSettings,
    model_columns: tuple[str, ...],
    earlier: Proposal | None,
    progress: Progress,
    schema: ShapeSettings | None = None,
) -> Proposal:
    """`earlier` lends its cells, so that the file is not read again. Without a `schema`, a task is proposed."""
    grid, others = (earlier.grid, earlier.others) if earlier else first_grid(path, settings, progress)
    warnings = []
    if model_columns:
        try:
            settings, remarks = following(Precedent(Columns(text=model_columns)), path.name, settings, grid)
            warnings = [remark.reason for remark in remarks]
        except LogLogError:  # the user is about to choose
            absent = f"a column {listed(model_columns)}, which is not here"
            if len(model_columns) > 1:
                absent = f"the columns {listed(model_columns)}, which are not all here"
            warnings = [f"The model was trained on {absent}. Choose the text column."]
    layout = lay_out(grid, settings)
    rows = [at for at in range(layout.first, len(grid.rows)) if any(map(str.strip, grid.rows[at]))]
    unused = [column for column in range(len(layout.names)) if column not in (*layout.text, *layout.labels)]
    offered = [] if model_columns else companions(layout, unused)  # a model's choice is already made
    labels = preview_labels(grid, layout, rows, schema, progress)
    ticks = tick_columns(layout, (column for column in range(len(layout.names)) if column not in layout.text))
    return Proposal(grid, layout, rows, warnings or list(layout.ties.values()), offered, labels, ticks, others)


def remembered_source(path: Path, journals: Path, progress: Progress) -> Source | None:
    """With the choices under which this table was last labelled, if it was and they still fit it."""
    if (commit := last_commit(journals, str(path.resolve()), progress.part(0, 0))) is None:
        return None
    source = as_labelled(Source(str(path)), commit)
    try:
        propose_reading(path, source.reading, (), None, progress)
    except LogLogError:
        return None
    return source


def as_last_labelled(source: Source, resumed: Resumed, progress: Progress) -> Source:
    """Read as it was for the labels that have come back, for a source that has no dialog in which to propose that."""
    if not resumed.line or source.shape != ShapeSettings():
        return source
    then = as_labelled(source, resumed.line.last)
    then = then if source.reading == ImportSettings() else replace(then, reading=source.reading)
    return source if then == source or holds_table(Path(source.path), progress) else then
