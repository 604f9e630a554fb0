"""A further table (test documents, a second corpus, a batch to classify) is read by the columns of the first.

Guessing afresh would let a model that was trained on titles be tested on abstracts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.values import key_of, mostly
from ...base.wording import listed
from ..columns import Columns, as_setting
from ..report import Remark
from ..settings import NONE, ImportSettings
from .grid import Grid
from .header import HEADER_WITHIN, Frame, frame_of
from .names import listed_columns, reference_columns
from .reading import TableFiles, read_grid
from .roles import could_be_labels, could_be_text
from .workbooks import Sheet

MAX_LISTED = 12


@dataclass(frozen=True)
class Precedent:
    """The choices to follow."""

    columns: Columns
    # Whether the import settings were given for the first source. If they were given for this one, they come first.
    same_settings: bool = False


def read_following(
    precedent: Precedent | None, table: TableFiles, settings: ImportSettings, progress: Progress
) -> tuple[Grid, ImportSettings, list[Remark]]:
    """A table, the settings to lay it out with, and remarks on where it has to differ from the first."""
    if precedent is None or not precedent.columns.text:
        return read_grid(table, settings, progress), settings, []
    grid = read_grid(table, settings, progress, partial(_sheet, precedent, table.name, settings))
    followed, remarks = following(precedent, table.name, settings, grid)
    wanted = precedent.columns.sheet
    was_given = bool(settings.sheet) and not wanted
    is_another_sheet = len(grid.sheets) > 1 and key_of(grid.sheet) != key_of(wanted)
    is_reported = any(remark.notable for remark in grid.remarks)
    if is_another_sheet and not was_given and not is_reported:
        remarks.append(Remark(table.name, f"Only its sheet “{grid.sheet}” was read.", notable=True))
    return grid, followed, remarks


def _sheet(precedent: Precedent, name: str, settings: ImportSettings, sheets: Mapping[str, Sheet]) -> str:
    """The sheet setting for the workbook called `name`. Empty leaves it to be guessed."""
    wanted = precedent.columns.sheet
    text = listed(precedent.columns.text)
    if settings.sheet and not (precedent.same_settings and wanted):
        return settings.sheet
    filled = [sheet for sheet, rows in sheets.items() if any(map(any, rows))]
    if namesakes := [sheet for sheet in filled if key_of(sheet) == key_of(wanted)]:
        return namesakes[0]
    if settings.sheet.strip().isdecimal() and 0 < int(settings.sheet) <= len(sheets):
        return settings.sheet
    candidates = [sheet for sheet in filled if _header_rows(sheets[sheet], precedent.columns)] or filled
    if len(candidates) == 1:
        return candidates[0]
    if wanted and candidates:
        raise LogLogError(
            f"“{name}” has no sheet “{wanted}”, and its {text} could be on {listed(candidates, MAX_LISTED)}. "
            f"Rename the right sheet to “{wanted}”."
        )
    return ""


def following(
    precedent: Precedent, name: str, settings: ImportSettings, grid: Grid
) -> tuple[ImportSettings, list[Remark]]:
    """The settings with which the table called `name` follows the first, and remarks on where it has to differ."""
    columns = precedent.columns
    remarks = []
    if settings.text_column and not precedent.same_settings:
        return settings, []
    if precedent.same_settings or not settings.header_row:
        settings = _at_own_header(grid, columns, settings)
    frame = frame_of(grid, settings)

    def stand_ins(role: str, wanted: Sequence[str], candidates: Sequence[int], needed: int = 1) -> Sequence[int]:
        if len(candidates) != needed:
            raise _refusal(precedent, name, role, wanted, frame)
        taken = listed([frame.names[column] for column in candidates])
        taken_as = f"is taken as the {role} column" if needed == 1 else f"are taken as the {role} columns"
        reason = f"It has no {_columns_called(wanted)}, so {taken} {taken_as}."
        remarks.append(
            Remark(name, reason, f"If that is wrong, {_how_to_choose(precedent, role, wanted)}", notable=True)
        )
        return candidates

    # A column that the first table had as well is known to be something else.
    known = set(map(key_of, columns.names)) if columns.has_header else set()
    new_columns = [column for column, column_name in enumerate(frame.names) if key_of(column_name) not in known]
    label = _same_column(columns.label, columns, frame)
    same = {wanted: _same_column(wanted, columns, frame) for wanted in columns.text}
    text: Sequence[int] = [column for column in same.values() if column is not None]
    missing = [wanted for wanted, column in same.items() if column is None]
    if text and frame.references and set(reference_columns(missing)) == {"abstract"} and precedent.same_settings:
        remarks.append(Remark(name, "It has no abstracts, so its titles stand alone.", quiet=True))
    elif missing:
        if numbered := _by_number(settings.text_column, columns, frame):
            text = stand_ins("text", missing, numbered, len(columns.text))
        elif text:  # a title without its abstract is another kind of document
            raise _refusal(precedent, name, "text", missing, frame)
        elif grid.roles:  # its format says where the text is
            text = stand_ins("text", missing, list(map(frame.names.index, grid.roles.text)), len(grid.roles.text))
        else:
            others = [column for column in new_columns if column != label]
            text = stand_ins("text", missing, could_be_text(frame, others))
    settings = settings.replace(text_column=as_setting([frame.names[column] for column in text], frame.names))
    if not precedent.same_settings:
        return settings, remarks
    unlabelled = settings.replace(label_column=NONE)
    if not columns.label or key_of(settings.label_column) == NONE:
        return unlabelled, remarks
    labels = {wanted: _same_column(wanted, columns, frame) for wanted in columns.labels}
    found: Sequence[int] = [column for column in labels.values() if column is not None]
    missing = [wanted for wanted, column in labels.items() if column is None]
    if found and missing:  # a code without its column would seem never to apply
        raise _refusal(precedent, name, "label", missing, frame)
    if missing and not columns.codes:
        others = [column for column in new_columns if column not in text]
        label_like = [at for at in others if mostly(key_of(cell) in columns.label_keys for cell in frame.cells(at))]
        numbered = _by_number(settings.label_column, columns, frame)
        if numbered or label_like or could_be_labels(frame, others):
            found = stand_ins("label", missing, numbered or label_like)
    if not found:
        reason = f"It has no {_columns_called(missing)}, so its documents have no labels."
        return unlabelled, [*remarks, Remark(name, reason, notable=True)]
    return settings.replace(label_column=as_setting([frame.names[column] for column in found], frame.names)), remarks


def _header_rows(rows: Sequence[Sequence[str]], first_columns: Columns) -> list[int]:
    """The rows near the top that name a text column; first those with most of the other names."""
    text = set(map(key_of, first_columns.text))
    known = text | set(map(key_of, first_columns.names))
    top = [index for index, row in enumerate(rows) if any(row)][:HEADER_WITHIN]
    keys = {index: set(map(key_of, rows[index])) for index in top}
    return sorted((index for index in top if text & keys[index]), key=lambda index: -len(keys[index] & known))


def _at_own_header(grid: Grid, first_columns: Columns, settings: ImportSettings) -> ImportSettings:
    """The two tables may have different numbers of title lines."""
    rows = [str(index + 1) for index in _header_rows(grid.rows, first_columns)] if first_columns.has_header else []
    header_row, first_row = settings.header_row.strip(), settings.first_row.strip()
    own = rows[0] if rows and header_row not in rows else settings.header_row
    if first_row.isdecimal() and own.isdecimal() and header_row.isdecimal():
        settings = settings.replace(first_row=str(int(first_row) + int(own) - int(header_row)))
    return settings.replace(header_row=own)


def _same_column(wanted: str, first_columns: Columns, frame: Frame) -> int | None:
    """By name; or, where a table has no names, by its place in a table just as wide."""
    if not wanted:
        return None
    keys = [key_of(name) for name in frame.names]
    if first_columns.has_header and frame.has_names:
        alike = (frame.references.get(role) for role in reference_columns([wanted]))
        return keys.index(key_of(wanted)) if key_of(wanted) in keys else next(alike, None)
    both_unnamed = not first_columns.has_header and not frame.has_names
    if both_unnamed and wanted in first_columns.names and len(first_columns.names) == len(keys):
        return first_columns.names.index(wanted)
    if not first_columns.names and key_of(wanted) in keys:  # a model's "column 2", from a table of unknown width
        return next(
            (column for column in could_be_text(frame, range(len(keys))) if keys[column] == key_of(wanted)), None
        )
    return None


def _by_number(given: str, first_columns: Columns, frame: Frame) -> list[int]:
    """The columns that the user chose by number, which holds for both tables."""
    names = set(map(key_of, first_columns.names))
    items = listed_columns(given, first_columns.names)
    numbers = [int(item) for item in items if item.strip().isdecimal() and key_of(item) not in names]
    columns = [number - 1 for number in numbers if 0 < number <= len(frame.names)]
    return columns if len(columns) == len(items) else []


def _columns_called(names: Sequence[str]) -> str:
    return f"{'column' if len(names) == 1 else 'columns'} {listed(names)}"


def _how_to_choose(precedent: Precedent, role: str, wanted: Sequence[str]) -> str:
    if not precedent.same_settings:
        return f"choose the {role} column (--{role}-column)."
    if not precedent.columns.has_header:
        return "give both tables a header row with the same names."
    return f"rename the right {'column' if len(wanted) == 1 else 'columns'} to {listed(wanted)}."


def _refusal(precedent: Precedent, name: str, role: str, wanted: Sequence[str], frame: Frame) -> LogLogError:
    origin = "the corpus" if precedent.same_settings else "the model"
    purpose = f"which is the {role} column of {origin}"
    if role == "text" and len(precedent.columns.text) > 1:
        purpose = f"and the text of {origin} joins {listed(precedent.columns.text)}"
    if role == "label" and precedent.columns.codes:
        purpose = f"and the labels of {origin} lie in {listed(precedent.columns.codes, MAX_LISTED)}"
    return LogLogError(
        f"“{name}” has no {_columns_called(wanted)}, {purpose}. "
        f"It has {listed(frame.names, MAX_LISTED)}. To go on, {_how_to_choose(precedent, role, wanted)}"
    )
