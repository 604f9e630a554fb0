"""The folder of journals: which line of work continues what is being opened, and which others there are.

History decides, and no path or date stands in for it. A line is applied only if it continues this very saved state at
this very place, and no other line does. Whatever else may be meant is put to the user. No journal is ever deleted.
"""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..base.arrays import Array
from ..base.errors import LogLogError, reason_for
from ..base.progress import Progress
from ..corpus.settings import SAMPLE
from ..labels.log import Edit, LabelLog
from . import migrations
from .journal import SUFFIX, Base, Commit, Journal, JournalWriter, Stamp, read_journal, short_digest
from .project_file import file_digest
from .records import NewerFile

GLIMPSE_BYTES = 1 << 15  # from each end of a journal, to see whether it is worth reading
_TEXT = re.compile(rb'\["([0-9a-f]{16})[0-9a-f]{16}"')  # the start of an annotation


@dataclass(frozen=True, eq=False)
class Saved:
    """What is being opened."""

    base: Base
    edits: Sequence[Edit] = ()
    label_log: str | None = None  # of a migrated project
    is_autosave: bool = False

    @property
    def digests(self) -> set[str]:
        if self.label_log is None:
            return {self.base.digest}
        return {self.base.digest, migrations.digest_of_log(self.label_log, self.base.project)}


@dataclass(frozen=True, eq=False)
class Resumed:
    saved: Saved
    log: LabelLog
    line: Journal | None = None  # whose edits the log has
    damaged: int = 0  # records
    settled: Sequence[str] = ()  # journals that the next commit takes the place of

    @property
    def is_of_copy(self) -> bool:
        return self.line is not None and self.line.last.is_copy

    @property
    def restored(self) -> int:
        """The edits that came from a journal."""
        return len(self.line.ids - {edit.id for edit in self.saved.edits}) if self.line else 0

    def writer(self, folder: Path, saved_edits: int, is_copy: bool) -> JournalWriter:
        """A copy leaves the journals that it came from to the window that has them open."""
        is_whole = self.line and _can_continue(self.line) and len(self.line.edits) == len(self.log.edits)
        line = self.line if is_whole and not is_copy else None
        settled = () if is_copy else self.settled
        return JournalWriter(
            folder, self.saved.base, self.log.edits, saved_edits, line, settled, is_copy or self.is_of_copy
        )


@dataclass(frozen=True, eq=False)
class Others:
    """The other lines of work on a corpus."""

    lines: list[Journal] = field(default_factory=list)  # the latest first
    saved_in: str = ""  # a project that has labels for this corpus


def _can_continue(line: Journal) -> bool:
    return line.path.suffix == SUFFIX and not line.damaged


def _glimpse(path: Path, whole: bool) -> bytes:
    with path.open("rb") as file:
        if whole or os.fstat(file.fileno()).st_size <= 2 * GLIMPSE_BYTES:
            return file.read()
        start = file.read(GLIMPSE_BYTES)
        file.seek(-GLIMPSE_BYTES, os.SEEK_END)
        return start + file.read()


def _read(path: Path) -> Journal | None:
    try:
        return read_journal(path) if path.suffix == SUFFIX else migrations.read_old_journal(path)
    except NewerFile:
        raise LogLogError("A newer LogLog has kept labels for this corpus. Update LogLog to open it.") from None


def _journals(
    folder: Path,
    base: Base,
    progress: Progress,
    has_texts: Callable[[bytes], bool] = lambda glimpse: False,
    whole: bool = False,
) -> Iterator[Journal]:
    """Those that name this corpus or project, or are of its texts."""
    names = [json.dumps(name).encode() for name in base if name]
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix in (SUFFIX, migrations.OLD_JOURNAL_SUFFIX))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise LogLogError(f"Your earlier labels in “{folder}” could not be read: {reason_for(error)}.") from None
    for path in progress.each(paths):
        is_named = path.name.startswith(short_digest(base.source))
        try:
            glimpse = _glimpse(path, whole)
            is_related = is_named or any(name in glimpse for name in names) or has_texts(glimpse)
            journal = _read(path) if is_related else None
        except OSError:
            journal = Journal(path, Stamp(0, 0), (), (), [Commit(Base(""))], damaged=1) if is_named else None
        if journal:
            yield journal


def _commits_at(place: str, journals: Iterable[Journal]) -> list[Commit]:
    return [commit for journal in journals for commit in journal.commits if commit.base.place == place]


def _unsettled(place: str, journals: Sequence[Journal]) -> list[Journal]:
    settled = {tip for commit in _commits_at(place, journals) for tip in commit.settled}
    return [journal for journal in journals if journal.tip not in settled]


def _furthest(lines: Sequence[Journal]) -> list[Journal]:
    """Without those that another has gone on from. Of equal ones, a sound one stays."""
    kept: list[Journal] = []
    for line in sorted(lines, key=lambda line: (-len(line.ids), not _can_continue(line))):
        if not any(line.ids <= other.ids for other in kept):
            kept.append(line)
    return kept


def _continuation(line: Journal, saved: Saved) -> list[Edit] | None:
    """Its edits since the saved state, or None if it does not continue that."""
    if line.last.base.place != saved.base.place or line.last.base.digest not in saved.digests:
        return None
    ids = {edit.id for edit in saved.edits}
    new = [edit for edit in line.unsaved if edit.id not in ids]
    if saved.edits and saved.edits[-1].id in line.ids:
        earlier = line.edits[: [edit.id for edit in line.edits].index(saved.edits[-1].id)]
        return new if ids.issuperset(edit.id for edit in earlier) else None
    return new if not saved.edits or line.last.saved_edits == len(saved.edits) else None


def resume(folder: Path, saved: Saved, progress: Progress) -> Resumed:
    """The saved labels, with the unsaved ones if there is no doubt whose they are."""
    place = saved.base.place
    journals = _unsettled(place, list(_journals(folder, saved.base, progress)))
    continuations = {line: new for line in journals if (new := _continuation(line, saved)) is not None}
    rivals = [line for line, new in continuations.items() if new] or list(continuations)
    # What was done in a copy is the project's only if the user says so.
    own = _furthest([line for line in rivals if saved.is_autosave or not line.last.is_copy])
    line = (
        own[0] if len(own) == 1 and all(own[0].ids <= each.ids or each.ids <= own[0].ids for each in rivals) else None
    )
    log = LabelLog([*saved.edits, *(continuations[line] if line else ())])
    ids = {edit.id for edit in log.edits}
    # What is left of a damaged journal may end before it came to this place.
    taken_in = [each for each in journals if each.ids <= ids and not _can_continue(each)]
    damaged = sum(each.damaged for each in journals if each in taken_in or each.last.base.place in (place, ""))
    return Resumed(saved, log, line, damaged, [each.tip for each in taken_in])


def last_commit(folder: Path, source: str, progress: Progress) -> Commit | None:
    """From when the corpus at this path was last labelled: without a project, if such labels would come back."""
    journals = _unsettled(source, list(_journals(folder, Base(source), progress)))
    own = [each for each in journals if each.last.base.source == source]
    return max(own, key=lambda each: (not each.last.base.project, _latest(each))).last if own else None


def _latest(line: Journal) -> tuple[str, int]:
    """For showing and proposing only."""
    return line.last.time, line.stamp.changed


def _share_among(digests: Array) -> Callable[[bytes], float]:
    """How many of the annotations in part of a journal are of these texts."""
    known = np.sort(digests[:, :8].copy().view(">u8")[:, 0].astype(np.uint64))

    def share(glimpse: bytes) -> float:
        texts = np.array([int(text, 16) for text in set(_TEXT.findall(glimpse))], np.uint64)
        found = known[np.searchsorted(known, texts).clip(max=len(known) - 1)] == texts
        return float(found.mean()) if len(texts) else 0.0

    return share


def is_at_home(line: Journal) -> bool:
    """Whether what it continues is still where it was."""
    source, project, digest = line.last.base
    if project and not migrations.is_of_old_journal(line.last.base):
        return file_digest(Path(project)) == digest
    return (source == SAMPLE and not project) or os.path.exists(line.last.base.place)  # noqa: PTH110 - never raises


def unclaimed(folder: Path, saved: Saved, ids: Collection[str], digests: Array, progress: Progress) -> Others:
    """The lines that may be meant for the open work, whose edits have these `ids`, and that it lacks."""
    base = saved.base
    share = _share_among(digests)
    journals = list(_journals(folder, base, progress, lambda glimpse: share(glimpse) > 0.5))
    states = saved.digests | {commit.base.digest for commit in _commits_at(base.place, journals)}
    lacking = [line for line in _unsettled(base.place, journals) if not line.ids.issubset(ids)]
    at_home = [line for line in journals if line.last.base.place != base.place and is_at_home(line)]
    projects = [] if base.project else [line for line in at_home if line.last.base.project]

    def may_be_meant(line: Journal) -> bool:
        if line.last.base.place == base.place:
            return True
        if line in at_home or any(line.ids <= other.ids for other in projects):
            return False
        is_kin = not line.last.base.place or (bool(line.unsaved) and line.last.base.digest in states)
        return is_kin or not base.project

    lines = list(filter(may_be_meant, lacking))
    answered = {tip for line in lines for commit in line.commits for tip in commit.settled}
    lines = _furthest([line for line in lines if line.tip not in answered])
    own = [line for line in projects if line.last.base.source == base.source]
    return Others(sorted(lines, key=_latest, reverse=True), max(own, key=_latest).last.base.project if own else "")


def every_line(folder: Path, base: Base, digests: Array, progress: Progress) -> list[Journal]:
    """Each one that is of this corpus or project, or has any of its texts. The latest first."""
    share = _share_among(digests)
    journals = _journals(folder, base, progress, lambda glimpse: share(glimpse) > 0, whole=True)
    return sorted(journals, key=_latest, reverse=True)


def log_of(line: Journal, saved: Saved) -> LabelLog:
    """A journal of an earlier release lacks what its project had before it, and damage may have cost it that too."""
    is_partial = saved.edits and line.last.base.digest in saved.digests and saved.edits[-1].id not in line.ids
    if not is_partial or line.last.saved_edits != len(saved.edits):
        return LabelLog(line.edits)
    ids = {edit.id for edit in saved.edits}
    return LabelLog([*saved.edits, *(edit for edit in line.unsaved if edit.id not in ids)])
