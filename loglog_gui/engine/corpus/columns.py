"""The columns that a corpus was really read from, whether they were given or guessed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Columns:
    """All empty for a folder. `Columns(text=name)` is all that a saved model needs to remember."""

    text: str = ""
    label: str = ""  # of the table, or of the labels table
    sheet: str = ""
    names: tuple[str, ...] = ()  # of every column of the table
    has_header: bool = True  # if not, the names are "column 1" and so on
    label_keys: frozenset[str] = frozenset()  # some of the labels, by which to know their column under another name
    file: str = ""  # the labels table's column of file names
    labels_table_names: tuple[str, ...] = ()
