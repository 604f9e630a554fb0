"""What programs write into a cell that is no class's name: a mark for a missing value, or a list."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..base.tasks import CLASSES, RATING
from ..base.values import key_of
from ..base.wording import counted, listed
from ..corpus.report import Fix, Remark
from ..corpus.settings import ShapeSettings
from ..tasks.codes import list_items

MARKS = frozenset(
    ("na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "(null)", "\\n", "?", "#value!", "#ref!", "character(0)")
)
# These are as often real classes: none of the above, or minus as against plus.
DOUBTFUL = frozenset(("none", "-", ".", "nil", "missing", "undefined", "-99", "-999"))
_NUMBERS = re.compile(r"\[[\d\s,.-]*\]")


def _named(settings: ShapeSettings) -> set[str]:
    """A label that the user includes, leaves out or renames is a class, whatever it looks like."""
    old_names = (pair.rpartition("=")[0] for pair in settings.rename)
    return set(map(key_of, (*settings.include, *settings.exclude, *old_names)))


def _meant(cell: str, task: str) -> str:
    if key_of(cell) in MARKS:
        return ""
    is_list = _NUMBERS.fullmatch(cell.strip()) or "'" in cell or '"' in cell  # which [deleted] is not
    items = list_items(cell) if is_list and task == CLASSES else None
    return cell if items is None else "; ".join(sorted(filter(str.strip, items)))


def as_meant(cells: Sequence[str], settings: ShapeSettings) -> Sequence[str]:
    if settings.literal_labels:
        return cells
    named = _named(settings)
    meant = {cell: new for cell in set(cells) if (new := _meant(cell, settings.task)) != cell}
    meant = {cell: new for cell, new in meant.items() if key_of(cell) not in named}
    return [meant.get(cell, cell) for cell in cells] if meant else cells


def missing_remarks(name: str, cells: Sequence[str], settings: ShapeSettings) -> Iterator[Remark]:
    named = _named(settings)
    sizes = {cell: size for cell, size in Counter(cells).items() if key_of(cell) not in named}
    marks = [cell for cell in sizes if key_of(cell) in MARKS]
    documents = counted(sum(sizes[cell] for cell in marks), "document")
    if marks and settings.task != RATING and not settings.literal_labels:
        yield Remark(
            name,
            f"{listed(marks)} is taken to mean no label, in {documents}.",
            "If it is a class, take the labels as written (--literal-labels).",
            notable=True,
            fix=Fix("Make it a class", (("literal_labels", True),)),
        )
    elif marks and settings.task != RATING:
        fix = Fix("Take it as no label", (("literal_labels", False),))
        yield Remark(name, f"{listed(marks)} is taken as a class, of {documents}.", "It may mean no label.", fix=fix)
    if settings.task == CLASSES and (doubtful := [cell for cell in sizes if key_of(cell) in DOUBTFUL]):
        remedy = "If it marks a missing label, empty those cells, or leave the class out (--exclude)."
        yield Remark(name, f"{listed(doubtful)} is taken as a class.", remedy)
