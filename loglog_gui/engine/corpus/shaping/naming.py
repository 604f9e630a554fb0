"""From the labels as written to the names that the user wants: one spelling each, renamed, merged or left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...base.errors import LogLogError
from ...base.values import key_of, loose_key, normalise_value
from ...base.wording import counted, listed
from ...tasks.names import MISSING_MARKS
from ..report import Fix, Remark
from ..settings import ShapeSettings

_AROUND_A_GUESS = re.compile(
    r"""\A[\s*"'`]*(?:(?:label|class|category|answer|sentiment|code)s? ?: *)?[\s*"'`]*|[\s*"'`.]+\Z""", re.IGNORECASE
)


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
            quiet=True,
            fixes=(Fix("Make it a class", (("literal_labels", True),)),),
        )
    elif marks:
        fix = Fix("Take it as no label", (("literal_labels", False),))
        yield Remark(
            name, f"{listed(marks)} is taken as a class, of {documents}.", "It may mean no label.", fixes=(fix,)
        )
    if doubtful := [cell for cell in sizes if key_of(cell) in task.doubtful_names]:
        remedy = "If it marks a missing label, empty those cells, or leave the class out (--exclude)."
        yield Remark(name, f"{listed(doubtful)} is taken as a class.", remedy)


def read_labels(cells: Sequence[str], settings: ShapeSettings) -> tuple[list[str], dict[str, list[str]]]:
    """Each cell's label, and the ways in which a class was spelled, where there were several."""
    task = settings.as_task
    if settings.empty == task.nothing:
        cells = [cell.strip() or task.nothing for cell in cells]
    return task.read(as_meant(cells, settings))


def without_stray_stops(
    labels: list[str], spellings: dict[str, list[str]], settings: ShapeSettings
) -> tuple[list[str], dict[str, list[str]]]:
    """“sea.” and “sea” under the commoner of the two names."""
    task, named = settings.as_task, _named(settings)
    sizes = task.name_sizes(labels)
    alike: dict[str, list[str]] = {}
    for name, _ in sorted(sizes.items(), key=lambda each: (-each[1], len(each[0]))):
        if (bare := key_of(name).rstrip(".,;: ")) and key_of(name) not in named - {bare}:
            alike.setdefault(bare, []).append(name)
    if not (merged := {names[0]: names for names in alike.values() if len(names) > 1}):
        return labels, spellings
    names = {name: name for name in ("", *sizes)} | {each: name for name, ways in merged.items() for each in ways}
    new = {label: task.renamed(label, names) or "" for label in set(labels)}
    kept = {name: ways for name, ways in spellings.items() if names.get(name, name) not in merged}
    ways = {name: [way for each in group for way in spellings.get(each, [each])] for name, group in merged.items()}
    return [new[label] for label in labels], kept | ways


def _cuts(pair: str, keys: set[str]) -> list[int]:
    """Where old=new may be parted. A name may itself hold an equals sign."""
    return [at for at, letter in enumerate(pair) if letter == "=" and key_of(pair[:at]) in keys]


def _renamings(names: Sequence[str], pairs: Sequence[str]) -> dict[str, str]:
    """From a class's key to its new name."""
    keys = set(map(key_of, names))
    renamed = {}
    for pair in pairs:
        cuts = _cuts(pair, keys)
        if not cuts or not (new := normalise_value(pair[cuts[-1] + 1 :])):
            raise LogLogError(
                f"“{pair}” should be a class, then =, then its new name. The classes are: {listed(names, 12)}."
            )
        renamed[key_of(pair[: cuts[-1]])] = new
    return renamed


def _new_names(names: Sequence[str], settings: ShapeSettings) -> dict[str, str | None]:
    """What each class becomes; None if it is left out. Either name of a renamed class will do."""
    renamed = _renamings(names, settings.rename)
    new = [renamed.get(key_of(name), name) for name in names]
    task = settings.as_task
    new = task.respelled(new)
    include, exclude = ({key_of(name) for name in given} for given in (settings.include, settings.exclude))
    if unknown := sorted((include | exclude) - {*map(key_of, names), *map(key_of, new)}):
        one, many = task.words.one, task.words.many
        raise LogLogError(f"There is no {one} {listed(unknown)}. The {many} are: {listed(names, 12) or 'none'}.")
    found: dict[str, str | None] = {"": None if include else ""}
    for old, name in zip(names, new, strict=True):
        keys = {key_of(old), key_of(name)}
        found[old] = None if keys & exclude or (include and not keys & include) else name
    return found


def new_labels(labels: Iterable[str], settings: ShapeSettings) -> dict[str, str | None]:
    """What each label becomes; None if its documents are left out."""
    distinct = set(labels)
    task = settings.as_task
    names = sorted(task.name_sizes(distinct))
    new = _new_names(names, settings)
    return {label: task.renamed(label, new) for label in (*names, *distinct)}


def without_absent(name: str, labels: Sequence[str], settings: ShapeSettings) -> tuple[ShapeSettings, list[Remark]]:
    """The settings without the exclusions and renamings of classes that are no longer there."""
    names = sorted(settings.as_task.name_sizes(labels))
    keys = set(map(key_of, names))
    rename = tuple(pair for pair in settings.rename if _cuts(pair, keys))
    keys |= {key_of(new) for new in _renamings(names, rename).values()}
    exclude = tuple(each for each in settings.exclude if key_of(each) in keys)
    gone = {pair.rpartition("=")[0]: "renamed" for pair in settings.rename if pair not in rename}
    gone |= {each: "left out" for each in settings.exclude if each not in exclude}
    remarks = [Remark(name, f"The class “{each}”, which was {how}, is no longer there.") for each, how in gone.items()]
    return settings.replace(rename=rename, exclude=exclude), remarks


def guessed_labels(cells: Sequence[str], settings: ShapeSettings) -> list[str]:
    """Another model's, under the names that the user gave. What is no step of a rating counts as no guess."""
    task = settings.as_task
    plain = [_AROUND_A_GUESS.sub("", cell) for cell in cells]
    labels, _ = task.read(as_meant(plain, settings))
    usable = set(task.usable(task.name_sizes(labels)))
    names = {name: name if name in usable else "" for name in ("", *task.name_sizes(labels))}
    commonest = {loose_key(name): name for name, _ in reversed(task.name_sizes(labels).most_common()) if name in usable}
    names |= {name: commonest[loose_key(name)] for name in usable}
    keys = set(map(key_of, usable))
    renamed = _renamings(sorted(usable), [pair for pair in settings.rename if _cuts(pair, keys)])
    names |= {name: renamed[key_of(names[name])] for name in usable if key_of(names[name]) in renamed}
    new = {label: task.renamed(label, names) or "" for label in set(labels)}
    return [new[label] for label in labels]
