"""What a table's columns hold: as the user says, or else as guessed."""

from dataclasses import dataclass

from ...base.errors import LogLogError
from ...base.values import key_of
from ...base.wording import listed
from ..settings import NONE, ImportSettings
from .grid import Grid
from .header import Frame, frame_of
from .names import GROUP_NAMES, positions_of
from .roles import Guess, guess_label, guess_text, named


@dataclass(frozen=True)
class TableLayout(Frame):
    text: tuple[int, ...]  # several are joined, in this order
    labels: tuple[int, ...]  # several hold a code each
    label_guess: Guess | None  # if its name does not say that it holds labels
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
        f"To change that, set “{declared.label}” ({declared.key})."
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
    else:
        text = (take(guess_text(frame, labels), "The text is", "text_column"),)
    if both := [names[column] for column in labels if column in text]:
        raise LogLogError(f"The column “{both[0]}” cannot be both the text and the label.")
    label_guess = None
    stated = _stated_labels(grid, frame)
    if not wanted_label and stated is not None:
        labels = tuple(column for column in stated if column not in text)
    elif not wanted_label and (guess := guess_label(frame, grid.rows[frame.first :], text)):
        labels = (take(guess, "The labels are", "label_column"),)
        label_guess = None if guess.by_name else guess
        if label_guess and not guess.rivals and file_column is None:
            guessed.append(f"If the table has no labels yet, set “Label column” (label-column) to {NONE}.")
    groups = named(frame, GROUP_NAMES, (column for column in range(len(names)) if column not in (*text, *labels)))
    return TableLayout(
        **vars(frame),
        text=text,
        labels=labels,
        label_guess=label_guess,
        group=next(iter(groups), None),
        guessed=guessed,
        ties=ties,
    )
