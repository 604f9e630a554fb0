"""What a table's columns hold: as the user says, or else as guessed."""

from dataclasses import dataclass, fields

from ...base.errors import LogLogError
from ...base.values import key_of
from ...base.wording import listed
from ..settings import NONE, ImportSettings
from .grid import Grid
from .header import Frame, frame_of
from .names import GROUP_NAMES, positions_of
from .references import TEXT
from .roles import Guess, guess_text, likely_labels, named, plain_labels


@dataclass(frozen=True)
class TableLayout(Frame):
    text: tuple[int, ...]  # several are joined, in this order
    labels: tuple[int, ...]  # several hold a code each
    likely: tuple[int, ...]  # columns that could serve as labels, if none does
    group: int | None  # only a proposal
    guessed: list[str]  # sentences on what had no telling name
    ties: dict[str, str]  # and, by setting, on what could as well have been another column

    @property
    def text_names(self) -> tuple[str, ...]:
        return tuple(self.names[column] for column in self.text)

    @property
    def label(self) -> int | None:
        """The label column, if there is just one."""
        return self.labels[0] if len(self.labels) == 1 else None

    @property
    def label_names(self) -> tuple[str, ...]:
        return tuple(self.names[column] for column in self.labels)

    @property
    def code_names(self) -> tuple[str, ...]:
        return self.label_names if len(self.labels) > 1 else ()


def tie_sentence(frame: Frame, guess: Guess, what: str, setting: str) -> str:
    rivals = listed([frame.names[column] for column in guess.rivals])
    declared = ImportSettings.declaration(setting)
    return (
        f"{what} taken from “{frame.names[guess.column]}”, but {rivals} could serve too. "
        f"To change that, set “{declared.label}” (--{declared.key})."
    )


def _stated_labels(grid: Grid, frame: Frame) -> tuple[int, ...] | None:
    """None where neither the format nor a row of the header says which column has the labels, or that none has."""
    if grid.roles:
        return (frame.names.index(grid.roles.label),) if grid.roles.label else ()
    return None if frame.marked_label is None else (frame.marked_label,)


def lay_out(grid: Grid, settings: ImportSettings, file_column: int | None = None) -> TableLayout:
    """`file_column` stands in for the text column, for a table whose main column is of file names."""
    frame = frame_of(grid, settings)
    names = frame.names
    guessed = []
    ties = {}
    if not frame.has_names and not settings.header_row:
        guessed.append("The table seems to have no header row.")

    def take(guess: Guess, what: str, setting: str) -> int:
        if guess.rivals:
            ties[setting] = tie_sentence(frame, guess, what, setting)
        elif not guess.by_name and len(names) > 1:
            guessed.append(f"{what} taken from “{names[guess.column]}”.")
        return guess.column

    wanted_label = key_of(settings.label_column)
    labels = () if wanted_label in ("", NONE) else positions_of(settings.label_column, names)
    text: tuple[int, ...]
    if file_column is not None:
        text = (file_column,)
    elif settings.text_column:
        text = positions_of(settings.text_column, names)
    elif grid.roles:
        text = tuple(map(names.index, grid.roles.text))
    elif frame.references:
        text = tuple(frame.references[role] for role in TEXT if role in frame.references)
    else:
        text = (take(guess_text(frame, labels), "The text is", "text_column"),)
    if both := [names[column] for column in labels if column in text]:
        raise LogLogError(f"The column “{both[0]}” cannot be both the text and the label.")

    others = [column for column in range(len(names)) if column not in text]
    likely = [] if labels else likely_labels(frame, grid.rows[frame.first :], others)
    if not wanted_label and (stated := _stated_labels(grid, frame)) is not None:
        labels = tuple(column for column in stated if column not in text)
    elif not wanted_label:
        labels = plain_labels(frame, text, likely)
    if not (wanted_label or labels) and file_column is not None:  # the user has said that it is a table of labels
        labels = tuple(take(Guess(column, likely[1:]), "The labels are", "label_column") for column in likely[:1])
    groups = named(frame, GROUP_NAMES, (column for column in others if column not in labels))
    return TableLayout(
        **{each.name: getattr(frame, each.name) for each in fields(frame)},
        text=text,
        labels=labels,
        likely=() if labels else tuple(column for column in likely if len(set(frame.cells(column))) > 1),
        group=next(iter(groups), None),
        guessed=guessed,
        ties=ties,
    )
