"""The columns that a corpus was really read from, whether they were given or guessed."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Columns:
    """All empty for a folder. `Columns(text=names)` is all that a saved model needs to remember."""

    text: tuple[str, ...] = ()  # several are joined, in this order
    label: str = ""  # of the table, or of the labels table
    sheet: str = ""
    names: tuple[str, ...] = ()  # of every column of the table
    has_header: bool = True  # if not, the names are "column 1" and so on
    label_keys: frozenset[str] = frozenset()  # some of the labels, by which to know their column under another name
    file: str = ""  # the labels table's column of file names
    labels_table_names: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()  # if the labels lie in several columns. `label` then only describes them.
    likely: tuple[str, ...] = ()  # columns that could serve as labels, where none plainly does
    wave: str = ""  # the field that says which addition a document came with

    @property
    def labels(self) -> tuple[str, ...]:
        """Every column that holds labels."""
        return self.codes or ((self.label,) if self.label else ())


def as_setting(names: Sequence[str], among: Sequence[str] = ()) -> str:
    """The column setting that chooses `names` in a table with the columns `among`."""
    plain = ",".join(names)
    is_a_name = plain.lower() in (name.lower() for name in among)
    if len(names) == 1 or not (is_a_name or any(set(name) & set(',"') for name in names)):
        return plain
    return ",".join('"' + name.replace('"', '""') + '"' for name in names)
