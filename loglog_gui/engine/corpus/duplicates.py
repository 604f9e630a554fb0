"""A record that was read twice becomes one document: a work that two databases found, or a text that two coders had."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..base.progress import Progress
from ..base.values import key_of
from ..base.wording import counted, listed
from ..tasks.codes import list_items
from ..tasks.names import SEPARATOR
from .builder import Collection, Identity
from .documents import DIGEST_BYTES
from .report import Fix, Remark

SHORTEST_TITLE = 20  # characters; many works of one year are called “Editorial”
FOUND = "times found"
_APART = "They can be parted again (--no-merge-duplicates)."


def _is_same(one: Identity, other: Identity) -> bool:
    """Of two with a DOI or a title in common. All the abstracts of a conference may have one DOI."""
    ours, theirs = set(one.title.split()), set(other.title.split())
    if one.key and other.key:
        return one.key == other.key and 2 * len(ours & theirs) >= min(len(ours), len(theirs))
    return True


def _sets(collection: Collection, progress: Progress) -> list[list[int]]:
    """Rows in order. Training and test documents stay apart."""
    sets: list[list[int]] = []
    seen: dict[tuple[bool, str], list[list[int]]] = defaultdict(list)
    in_file = Counter[tuple[str, str]]()
    for row, identity in progress.each(list(collection.identities.items()), "Looking for duplicates"):
        has_title = identity.year and len(identity.title) >= SHORTEST_TITLE
        names = [identity.key, f"{identity.year} {identity.title.replace(' ', '')}" if has_title else ""]
        if identity.abstract:  # only across files, since one database may hold two printings of a work
            words = f"{identity.abstract} {identity.title.replace(' ', '')}"
            in_file[identity.source, words] += 1
            names.append(f"{words} {in_file[identity.source, words]}")
        lists = [seen[collection.is_test[row], name] for name in names if name]
        candidates = (rows for each in lists for rows in each[-20:])
        own = next(
            (rows for rows in candidates if all(_is_same(identity, collection.identities[at]) for at in rows[:5])), []
        )
        sets += [] if own else [own]
        own.append(row)
        for each in lists:
            if not any(rows is own for rows in each[-20:]):
                each.append(own)
    return [rows for rows in sets if len(rows) > 1]


def _labels_of(collection: Collection, rows: Sequence[int]) -> list[str]:
    """The different ones."""
    given = (collection.labels[row] for row in rows)
    return list({key_of(label): label for label in given if label.strip() and list_items(label) != []}.values())


def _merged(collection: Collection, rows: Sequence[int]) -> Iterator[Remark]:
    """Into the first. A later wave never changes a text, which may have been labelled."""
    first, ids = rows[0], collection.ids
    wave = collection.fields.get(collection.columns.wave)
    fullest = max(
        (row for row in rows if not wave or wave[row] == wave[first]), key=lambda row: collection.locators[2 * row + 1]
    )
    cells = len(collection.cell_locators) // len(ids)
    for values, size in (collection.locators, 2), (collection.cell_locators, cells):
        values[size * first : size * (first + 1)] = values[size * fullest : size * (fullest + 1)]
    collection.digests[DIGEST_BYTES * first : DIGEST_BYTES * (first + 1)] = collection.digests[
        DIGEST_BYTES * fullest : DIGEST_BYTES * (fullest + 1)
    ]
    for column in collection.fields.values():
        column[first] = next(filter(str.strip, (column[row] for row in rows)), "")
    labels = _labels_of(collection, rows)
    adds_codes = collection.identities[first].adds_codes
    collection.labels[first] = SEPARATOR.join(labels) if adds_codes or len(labels) == 1 else ""
    if collection.label_field in collection.fields:
        collection.fields[collection.label_field][first] = collection.labels[first]
    for row in rows[1:]:
        yield Remark(ids[row], f"Merged into {ids[first]}.", _APART)
    if len(labels) > 1 and not adds_codes:
        yield Remark(ids[first], f"It was given {listed(labels)}, and so has no label.", "Settle it on the Label page.")


def _keep_firsts(collection: Collection, sets: Sequence[list[int]]) -> None:
    count = len(collection.ids)
    first = np.arange(count)
    for rows in sets:
        first[rows] = rows[0]
    kept = np.unique(first).tolist()
    entries = np.array(collection.entries, np.int64).reshape(-1, 3)
    entries[:, 0] = np.searchsorted(kept, first[entries[:, 0]])
    collection.entries = array("q", entries.tobytes())
    for name in ("locators", "cell_locators"):
        setattr(collection, name, array("q", np.array(getattr(collection, name)).reshape(count, -1)[kept].tobytes()))
    collection.digests = bytearray(np.frombuffer(collection.digests, np.uint8).reshape(count, -1)[kept].tobytes())
    collection.is_test = [collection.is_test[row] for row in kept]
    for values in (collection.ids, collection.labels, *collection.fields.values()):
        values[:] = [values[row] for row in kept]


def merge_duplicates(collection: Collection, is_wanted: bool, progress: Progress) -> None:
    if not (sets := _sets(collection, progress)):
        return
    if not is_wanted:
        reason = f"{counted(sum(map(len, sets)) - len(sets), 'duplicate is', 'duplicates are')} kept apart."
        merge = Fix("Merge them", (("merge_duplicates", True),))
        collection.remarks.append(Remark(collection.name, reason, quiet=True, fixes=(merge,)))
        return
    remarks = [remark for rows in sets for remark in _merged(collection, rows)]
    gone = {row for rows in sets for row in rows[1:]}
    times = Counter({rows[0]: len(rows) - 1 for rows in sets})
    if collection.identities[sets[0][0]].title and FOUND not in map(key_of, collection.fields):
        collection.fields[FOUND] = [str(1 + times[row]) for row in range(len(collection.ids))]
        collection.table_columns += [(FOUND, False)] * bool(collection.table_columns)
    changed = {collection.ids[row] for rows in sets for row in rows}
    collection.remarks = [each for each in collection.remarks if each.path not in changed or each.skipped]
    _keep_firsts(collection, sets)
    reason = f"{counted(len(gone), 'duplicate is', 'duplicates are')} merged."
    if disputed := len(remarks) - len(gone):
        reason += f" {counted(disputed, 'document was', 'documents were')} labelled in two ways, and left unlabelled."
    part = Fix("Part them again", (("merge_duplicates", False),))
    collection.remarks += [Remark(collection.name, reason, _APART, quiet=True, fixes=(part,)), *remarks]
