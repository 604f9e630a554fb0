"""Labels as a reviewer's decisions, and the references with them as RIS.

A maybe goes on to full text. So it has the label of those included, and is a hit to the model and to the stopping rule.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.progress import Progress
from ...base.values import key_of
from ...corpus.documents import Documents
from ...corpus.shaping.targets import UNLABELLED
from ...corpus.tables import ris
from ...corpus.tables.exported import MAYBE, NOTE, added_column
from ...corpus.tables.ris import EXCLUDED, INCLUDED, NOT_READ
from ...labels.snapshot import LabelSnapshot
from ...tasks.task import Scheme

DECISIONS = (NOT_READ, EXCLUDED, INCLUDED, MAYBE)
INCLUDING = ("include", "included", "relevant")
EXCLUDING = ("exclude", "excluded", "irrelevant", "not relevant")
YES, NO = ("yes", "1"), ("no", "0")


def _named(snapshot: LabelSnapshot, keys: tuple[str, ...]) -> str:
    return next((name for name in snapshot.outputs if key_of(name) in keys), "")


def means_maybe(name: str) -> bool:
    return key_of(name) == MAYBE


def including_class(snapshot: LabelSnapshot, sought: str = "") -> str:
    """That of the records to keep: by its name, or as the one that is or was last sought. Empty if there is none."""
    are_references = len(snapshot.corpus.documents.entries) > 0
    rows = np.flatnonzero(snapshot.sought != UNLABELLED)
    if sought not in snapshot.outputs:
        sought = snapshot.outputs[snapshot.sought[rows[snapshot.cells["turn"][rows].argmax()]]] if len(rows) else ""
    if not are_references:
        return sought
    is_yes_or_no = set(map(key_of, snapshot.outputs)) <= {*YES, *NO, MAYBE}
    return _named(snapshot, INCLUDING) or sought or _named(snapshot, YES) * is_yes_or_no


def excluding_class(snapshot: LabelSnapshot, including: str) -> str:
    """By its name, or as the only other one; or else a new one."""
    others = [name for name in snapshot.outputs if name != including and not means_maybe(name)]
    named = [name for name in others if key_of(name) in EXCLUDING] or (others if len(others) == 1 else [])
    return next(iter(named), "other" if key_of(including) == EXCLUDING[0] else EXCLUDING[0])


def maybe_class(outputs: Sequence[str], including: str) -> str:
    """A file may have its maybes as a class of their own, as Rayyan's do. Empty if it has not."""
    return next(filter(means_maybe, outputs), "") if key_of(including) in INCLUDING else ""


def hits_among(labels: Ints, scheme: Scheme, sought: int) -> Bools:
    maybe = maybe_class(scheme.outputs, scheme.outputs[sought])
    return scheme.has(labels, sought) | (scheme.has(labels, scheme.outputs.index(maybe)) if maybe else False)


def worth_finding(snapshot: LabelSnapshot) -> str:
    """The class to keep, or else the rarest that is no other decision. Empty if there is none."""
    by_size = [snapshot.outputs[at] for at in np.argsort(snapshot.output_sizes(), kind="stable").tolist()]
    others = (name for name in by_size if key_of(name) not in (*EXCLUDING, MAYBE))
    return _named(snapshot, INCLUDING) or including_class(snapshot) or next(others, "")


def decision_keys(snapshot: LabelSnapshot) -> dict[str, str]:
    """Among references 1 includes and 2 excludes, in whatever order a file has them.

    The first class decides whether this holds, so that no later one moves a key.
    """
    including, excluding = _named(snapshot, (*INCLUDING, *YES)), _named(snapshot, (*EXCLUDING, *NO))
    is_screening = len(snapshot.corpus.documents.entries) and {including, excluding} & set(snapshot.outputs[:1])
    return {including: "1", excluding: "2"} if is_screening else {}


def decisions_of(snapshot: LabelSnapshot, including: str) -> Ints:
    """Indexes into DECISIONS. Only a person decides: a skipped record, or one with a model's label, is not read."""
    output = snapshot.outputs.index(including)
    is_hit = snapshot.scheme.has(snapshot.y_true, output)
    is_read = snapshot.is_known if snapshot.unread is None else snapshot.is_known & ~snapshot.unread[:, output]
    is_maybe = snapshot.is_maybe & is_hit
    if (own_class := _named(snapshot, (MAYBE,))) not in ("", including):  # as Rayyan has
        is_maybe |= snapshot.scheme.has(snapshot.y_true, snapshot.outputs.index(own_class))
    return np.select([~is_read, is_maybe, is_hit], list(map(DECISIONS.index, (NOT_READ, MAYBE, INCLUDED))), 1)


def title_length(documents: Documents, row: int) -> int:
    """How many characters at the start of a reference's text are its title."""
    titles = {key_of(" ".join(ris.values_of(ris.from_text(each), "TI"))) for each in documents.entries_of(row)}
    first = documents.text(row).partition("\n\n")[0] if titles else ""
    return len(first) if key_of(first) in titles else 0


def _entries(documents: Documents) -> Iterator[ris.Entry]:
    """A document that is no reference has its text as the abstract, under its name if it has no title."""
    tagger = ris.RowTagger(["abstract", *documents.fields])
    for row in range(len(documents)):
        if found := documents.entries_of(row):
            yield ris.merged(list(map(ris.from_text, found)))
        else:
            entry = tagger.entry([documents.text(row), *(cells[row] for cells in documents.fields.values())])
            has_title = any(ris.values_of(entry, "TI"))
            yield [("TY", "GEN"), *[("TI", documents.ids[row])] * (not has_title), *entry[1:]]


def screened_ris(snapshot: LabelSnapshot, notes: Mapping[int, str], progress: Progress) -> Iterator[str]:
    """Each record. Labels that are no decisions are written as labels alone."""
    documents = snapshot.corpus.documents
    including = including_class(snapshot)
    decisions = decisions_of(snapshot, including) if including else None
    earlier = documents.fields.get(ris.OWN_NOTE) or documents.fields.get(added_column(documents.fields, NOTE))
    for row, entry in zip(progress.each(range(len(documents))), _entries(documents), strict=True):
        label = snapshot.label(row) if snapshot.is_known[row] else ""
        decision = NOT_READ * (not label) if decisions is None else DECISIONS[decisions[row]]
        note = notes.get(row) or (earlier[row] if earlier else "")
        reason = snapshot.exclusion_reasons.get(row, "")
        yield ris.as_text(ris.marked(entry, decision, label, reason, note)) + "ER  - \n\n"
