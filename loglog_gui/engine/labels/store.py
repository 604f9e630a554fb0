"""A label log joined to a corpus: what the user asks of rows becomes edits of keys."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.progress import Progress
from ..base.values import key_of
from ..base.wording import counted
from ..corpus.shaping.targets import UNLABELLED, Giver, ShapedCorpus
from ..tasks.names import codes_in, label_for
from .annotations import BLANK, Choice, Key, Mark, key_of_row, opening_of_row
from .log import Edit, LabelLog, Names
from .matching import match_rows
from .snapshot import LabelSheet
from .tagging import Tagger, checked_name

NOTE = "note"
AFRESH = "start afresh"
LOOKING_AGAIN = (Choice.DOUBTED, Choice.BY_HAND)  # where a model may have prompted a correction


class LabelBook:
    """Only `apply` changes anything. The other methods draw up an edit, which can be written to disk first."""

    def __init__(self, log: LabelLog, corpus: ShapedCorpus, progress: Progress, seed: int = 0) -> None:
        self.log = log
        self.corpus = corpus
        # Keys whose marks are now blank are matched too, since Undo can bring them back.
        said = ((key, mark) for edit in log.edits for key, mark in edit.marks.items() if key not in log.marks)
        former = {key: mark for key, mark in said if mark != BLANK}
        self._rows = match_rows([log.marks, former], corpus, progress)
        self._keys = {row: key for key, row in self._rows.items()}
        self.sheet = LabelSheet.of(corpus, seed).with_marks(self.marks(), log.names)
        # The labels and notes whose documents are not in the corpus. They stay in the log.
        self.unmatched = self._lost(log.marks)

    def apply(self, edit: Edit) -> None:
        self.log.apply(edit)
        self.sheet = self.sheet.with_marks(
            {self._rows[key]: mark for key, mark in edit.marks.items() if key in self._rows}, self.log.names
        )
        kept = {key: mark for key, mark in self.unmatched.items() if key not in edit.marks}
        self.unmatched = kept | self._lost(edit.marks)

    def _lost(self, marks: Mapping[Key, Mark]) -> dict[Key, Mark]:
        return {key: mark for key, mark in marks.items() if key not in self._rows and mark.is_persons}

    def stages(self, n_labels: int, progress: Progress) -> Iterator[tuple[int, LabelSheet]]:
        """The sheet as it was each time that the user had given so many labels, with the number of edits by then."""
        sheet = LabelSheet.of(self.corpus)
        names: Names = {}
        changed: dict[int, Mark] = {}
        labelled: set[int] = set()
        most = n_labels + self.sheet.off_scale
        for length, edit in enumerate(progress.each(self.log.edits), start=1):
            names = names if edit.names is None else edit.names
            marks = {self._rows[key]: mark for key, mark in edit.marks.items() if key in self._rows}
            changed |= marks
            labelled.difference_update(marks)
            labelled |= {row for row, mark in marks.items() if mark.has_users_label}
            if n_labels <= len(labelled) <= most:
                sheet = sheet.with_marks(changed, names)
                changed = {}
                yield length, sheet

    def rows_of(self, edit: Edit) -> list[int]:
        return [self._rows[key] for key in edit.marks if key in self._rows]

    def mark(self, row: int) -> Mark:
        return self.log.mark(self._keys[row]) if row in self._keys else Mark()

    def marks(self) -> dict[int, Mark]:
        return {self._rows[key]: mark for key, mark in self.log.marks.items() if key in self._rows}

    def notes(self) -> dict[int, str]:
        return {row: mark.note for row, mark in self.marks().items() if mark.note}

    def _key(self, row: int) -> Key:
        if row not in self._keys:
            self._keys[row] = key_of_row(self.corpus, row)
            self._rows[self._keys[row]] = row
        return self._keys[row]

    def edit(self, what: str, marks: Mapping[int, Mark], names: Names) -> Edit:
        keyed = {self._key(row): self._recognisable(row, mark) for row, mark in marks.items()}
        return Edit(what, keyed, None if names == self.log.names else names)

    def _recognisable(self, row: int, mark: Mark) -> Mark:
        if (mark := mark.bare) == BLANK:
            return mark
        copies = int(self._copies[self.corpus.targets.originals[row]])
        opening = opening_of_row(self.corpus, row) if mark.is_persons else ""
        return replace(mark, opening=opening, copies=copies if copies > 1 else 0)

    @lazy
    def _copies(self) -> Ints:
        return np.bincount(self.corpus.targets.originals)

    def _tags(self, wanted: Iterable[str]) -> tuple[dict[str, str], Names]:
        """The tag for each name as it was typed; and the names, with those that are new."""
        tagger = Tagger(self.sheet)
        return {"": ""} | {typed: tagger.label_tag(typed) for typed in wanted if typed}, tagger.names

    def giving(self, labels: Mapping[int, str], chosen: Choice, sought: str = "") -> Edit:
        """A name that no class has makes a new one. An empty name takes the label away."""
        tags, names = self._tags([*dict.fromkeys(labels.values()), sought])
        turn = self.log.turn + 1
        marks = {}
        for row, name in labels.items():
            if not name:
                marks[row] = self._cleared(row)
            elif self.sheet.is_known[row]:
                marks[row] = self._reviewed(row, tags[name], chosen)
            else:
                given = replace(self.mark(row), label=tags[name], by=Giver.USER, skipped=False)
                marks[row] = replace(given, chosen=chosen, sought=tags[sought], turn=turn)
        what = "label" if any(labels.values()) else "remove the label of"
        return self.edit(f"{what} {counted(len(marks), 'document')}", marks, names)

    def toggling(self, rows: Sequence[int], code: str) -> Edit:
        sheet = self.sheet
        code = checked_name(code, sheet.task)
        had = {row: set(codes_in(sheet.label(row)) if sheet.is_known[row] else ()) for row in rows}
        lacking = {row: label_for(codes | {code}) for row, codes in had.items() if code not in codes}
        return self.giving(lacking or {row: label_for(codes - {code}) for row, codes in had.items()}, Choice.BY_HAND)

    def _cleared(self, row: int) -> Mark:
        mark = self.mark(row)
        in_file = self.corpus.targets.labels[row] != UNLABELLED
        return Mark(by=Giver.USER if in_file else Giver.FILE, note=mark.note, second=mark.second)

    def _reviewed(self, row: int, tag: str, chosen: Choice) -> Mark:
        """A second look does not alter how the document was first chosen."""
        mark = self.mark(row)
        earlier = self.corpus.targets.label(row) if mark.by is Giver.FILE else mark.label
        return replace(
            mark,
            label=tag,
            by=Giver.USER,
            chosen=mark.chosen or chosen,
            reviewed=True,
            corrected=mark.corrected or (chosen in LOOKING_AGAIN and self.sheet.name_of(tag) != self.sheet.label(row)),
            skipped=False,
            first=mark.second and (mark.first or earlier),
        )

    def accepting(self, labels: Mapping[int, str]) -> Edit:
        """A model's suggestions, which never replace a person's label."""
        tags, names = self._tags(dict.fromkeys(labels.values()))
        unknown = {row: name for row, name in labels.items() if not self.sheet.is_known[row]}
        marks = {row: self._by_model(row, tags[name], Choice.NONE) for row, name in unknown.items()}
        return self.edit(f"accept {counted(len(marks), 'suggestion')}", marks, names)

    def _by_model(self, row: int, tag: str, chosen: Choice) -> Mark:
        return replace(self.mark(row), label=tag, by=Giver.MODEL, chosen=chosen)

    def drafting(self, labels: Mapping[int, str]) -> Edit:
        """Themes as classes, for the documents that want a label. Earlier drafts go, with their classes."""
        sheet = self.sheet
        wanted = {row: name for row, name in labels.items() if sheet.wants_label[row]}
        tags, names = self._tags(dict.fromkeys(wanted.values()))
        earlier = {row: self.mark(row) for row in sheet.is_draft.nonzero()[0].tolist()}
        marks = {row: Mark(note=mark.note, second=mark.second, skipped=mark.skipped) for row, mark in earlier.items()}
        marks |= {row: self._by_model(row, tags[name], Choice.THEME) for row, name in wanted.items()}
        others = (mark for mark in self.log.marks.values() if mark.chosen is not Choice.THEME)
        in_use = {part for mark in others for tag in (mark.label, mark.second) for part in (tag, *codes_in(tag))}
        unused = (
            {mark.label for mark in earlier.values()} - in_use - {*tags.values(), *self.corpus.targets.scheme.outputs}
        )
        kept = {tag: name for tag, name in names.items() if tag not in unused}
        return self.edit(f"draft labels for {counted(len(wanted), 'document')}", marks, kept)

    def skipping(self, rows: Iterable[int]) -> Edit:
        return self.edit("skip", {row: replace(self.mark(row), skipped=True) for row in rows}, self.log.names)

    def unskipping(self) -> Edit:
        marks = {row: replace(self.mark(row), skipped=False) for row in self.sheet.is_skipped.nonzero()[0].tolist()}
        return self.edit("bring back skipped documents", marks, self.log.names)

    def noting(self, row: int, note: str) -> Edit:
        return self.edit(NOTE, {row: replace(self.mark(row), note=note.strip())}, self.log.names)

    def seconding(self, labels: Mapping[int, str]) -> Edit:
        """A second person's labels, in place of any earlier ones."""
        tags, names = self._tags(dict.fromkeys(labels.values()))
        earlier = dict.fromkeys((self.sheet.second != UNLABELLED).nonzero()[0].tolist(), "")
        marks = {
            row: replace(self.mark(row), second=tags[name], first="", reviewed=False)
            for row, name in {**earlier, **labels}.items()
            if tags[name] != self.mark(row).second  # one that was settled stays settled
        }
        return self.edit("import a second person's labels", marks, names)

    def clearing(self) -> Edit:
        return Edit(AFRESH, dict.fromkeys(self.log.marks, Mark()), {})

    @property
    def _noun(self) -> str:
        return self.sheet.task.words.one

    def adding_class(self, name: str) -> Edit:
        """Or code, or step; and so below."""
        tagger = Tagger(self.sheet)
        tagger.tag(name)
        if tagger.names == self.log.names:
            raise LogLogError(f"There is already a {self._noun} “{name.strip()}”.")
        return Edit(f"new {self._noun}", names=tagger.names)

    def _tags_named(self, name: str) -> list[str]:
        return [tag for tag in self.sheet.live_tags if self.sheet.name_of(tag) == name]

    def renaming(self, old: str, new: str) -> Edit:
        """Into another class's name, this merges the two."""
        task = self.sheet.task
        new = checked_name(new, task)
        others = {key_of(name): name for name in self.sheet.outputs if name != old}
        other = others.get(key_of(new), "")
        what = f"merge {task.words.many}" if other else f"rename {self._noun}"
        return Edit(what, names={**self.log.names, **dict.fromkeys(self._tags_named(old), other or new)})

    def removing_class(self, name: str) -> Edit:
        """A code is taken off its documents, which keep their others. A class must have none, so none is unlabelled."""
        tags = self._tags_named(name)
        if nothing := self.sheet.task.nothing:
            return Edit(f"remove {self._noun}", names={**self.log.names, **dict.fromkeys(tags, nothing)})
        if self.sheet.task.scale:
            raise LogLogError(f"“{name}” is a step of the scale, which is set on the Corpus page's Classes tab.")
        in_use = {tag for mark in self.log.marks.values() for tag in (mark.label, mark.second)}
        if {*in_use, *self.corpus.targets.classes}.intersection(tags):
            raise LogLogError(f"“{name}” is in use. Merge it into another {self._noun} instead.")
        kept = {tag: each for tag, each in self.log.names.items() if tag not in tags}
        return Edit(f"remove {self._noun}", names=kept)
