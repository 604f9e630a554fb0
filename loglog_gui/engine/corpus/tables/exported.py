"""LogLog's own table of labels. Opened again, it must not pass a model's labels off as a person's.

It may have been through a spreadsheet, so neither its names nor its cells need be spelled as they were written.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from ...base.values import key_of

FINAL_LABEL = "final_label"
GIVEN_BY = "given_by"
CAN_SCORE = "can_score"
MODEL_LABEL = "model_label"
NOTE = "note"
MAYBE, REASONS = "maybe", "exclusion reasons"
DOCUMENT = "document"
CODED_BY = "coded_by"
CODE, CODER = "has: ", "coder: "  # each begins a series of columns: 0 or 1 for a code, and another coder's label
NO = "no"

_FORMULA_GUARD = re.compile(r"\A'(?= *[-=+@\t\r\n])")


def _spelled_as(column_names: Collection[str], name: str) -> str:
    by_key = {key_of(each).replace(" ", "_"): each for each in column_names}
    # Where the table had a column of that name already, the added one has a prefix.
    return by_key.get(f"loglog_{name}") or by_key.get(name, "")


def is_export(column_names: Collection[str]) -> bool:
    """It is still one without its column of givers, which is how a user accepts a model's labels."""
    final, sources, can_score = (_spelled_as(column_names, name) for name in (FINAL_LABEL, GIVEN_BY, CAN_SCORE))
    return bool(final and (sources or can_score))


def added_column(column_names: Collection[str], name: str) -> str:
    """What this table calls a column that the export added. Empty if that is gone, or the table is no export."""
    return _spelled_as(column_names, name) if is_export(column_names) else ""


def added_series(column_names: Collection[str], *starts: str) -> list[str]:
    return [name for name in column_names if name.lower().startswith(starts)] if is_export(column_names) else []


def added_keys(fields: Mapping[str, Sequence[str]], name: str) -> list[str]:
    """The cells of such a column, in one spelling."""
    column = added_column(fields, name)
    return [key_of(unguarded(cell)) for cell in fields[column]] if column else []


def unguarded(cell: str) -> str:
    """Without the apostrophe that a saved CSV has before text that would pass for a formula."""
    return _FORMULA_GUARD.sub("", cell)
