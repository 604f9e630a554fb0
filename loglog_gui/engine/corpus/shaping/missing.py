"""What programs write into a cell that is no class's name: a mark for a missing value, or a list."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...base.values import key_of
from ...base.wording import counted, listed
from ...tasks.names import MISSING_MARKS
from ..report import Fix, Remark
from ..settings import ShapeSettings


def _named(settings: ShapeSettings) -> set[str]:
    """A label that the user includes, leaves out or renames is a class, whatever it looks like."""
    old_names = (pair.rpartition("=")[0] for pair in settings.rename)
    return set(map(key_of, (*settings.include, *settings.exclude, *old_names)))


def as_meant(cells: Sequence[str], settings: ShapeSettings) -> Sequence[str]:
    if settings.literal_labels:
        return cells
    named = _named(settings)
    task = settings.as_task
    meant = {cell: new for cell in set(cells) if (new := task.meant(cell)) != cell}
    meant = {cell: new for cell, new in meant.items() if key_of(cell) not in named}
    return [meant.get(cell, cell) for cell in cells] if meant else cells


def missing_remarks(name: str, cells: Sequence[str], settings: ShapeSettings) -> Iterator[Remark]:
    named = _named(settings)
    sizes = {cell: size for cell, size in Counter(cells).items() if key_of(cell) not in named}
    task = settings.as_task
    marks = [cell for cell in sizes if key_of(cell) in MISSING_MARKS and not task.meant(cell)]
    documents = counted(sum(sizes[cell] for cell in marks), "document")
    if marks and not settings.literal_labels:
        yield Remark(
            name,
            f"{listed(marks)} is taken to mean no label, in {documents}.",
            "If it is a class, take the labels as written (--literal-labels).",
            notable=True,
            fix=Fix("Make it a class", (("literal_labels", True),)),
        )
    elif marks:
        fix = Fix("Take it as no label", (("literal_labels", False),))
        yield Remark(name, f"{listed(marks)} is taken as a class, of {documents}.", "It may mean no label.", fix=fix)
    if doubtful := [cell for cell in sizes if key_of(cell) in task.doubtful_names]:
        remedy = "If it marks a missing label, empty those cells, or leave the class out (--exclude)."
        yield Remark(name, f"{listed(doubtful)} is taken as a class.", remedy)
