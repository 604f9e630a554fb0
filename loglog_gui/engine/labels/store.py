"""A label log joined to a corpus: what the user asks of rows becomes edits of keys."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.progress import Progress
from ..base.values import key_of, loose_key
from ..base.wording import counted, joined
from ..corpus.shaping.targets import UNLABELLED, LabelSource, ShapedCorpus
from ..tasks.codebook import Codebook, combined
from ..tasks.names import codes_in, label_for
from .annotations import BLANK, Annotation, Key, Opinion, Strategy, key_of_row, match_rows, opening_of_row
from .log import LABEL, Edit, LabelLog, Names
from .snapshot import LabelSnapshot
from .tagging import Tagger, checked_name

NOTE = "note"
AFRESH = "start afresh"
LOOKING_AGAIN = (Strategy.DOUBTED, Strategy.BY_HAND)  # where a model may have prompted a correction


class LabelStore:
    """Only `apply` changes anything. The other methods draw up an edit, which can be written to disk first."""

    def __init__(self, log: LabelLog, corpus: ShapedCorpus, progress: Progress, seed: int = 0) -> None:
        self.log = log
        self.corpus = corpus
        # Keys whose annotations are now blank are matched too, since Undo can bring them back.
        said = (
            (key, annotation)
            for edit in log.edits
            for key, annotation in edit.annotations.items()
            if key not in log.annotations
        )
        former = {key: annotation for key, annotation in said if annotation != BLANK}
        self._rows = match_rows([log.annotations, former], corpus, progress)
        self._keys = {row: key for key, row in self._rows.items()}
        snapshot = replace(LabelSnapshot.of(corpus, seed), tagged_codebook=log.codebook)
        self.snapshot = snapshot.with_frames(log.frames).with_annotations(self.annotations(), log.names)
        # The labels and notes whose documents are not in the corpus. They stay in the log.
        self.unmatched = self._lost(log.annotations)

    def apply(self, edit: Edit) -> None:
        changed = self.log.apply(edit)
        snapshot = replace(self.snapshot, tagged_codebook=self.log.codebook)
        self.snapshot = snapshot.with_frames(edit.frames).with_annotations(self._by_row(changed), self.log.names)
        kept = {key: annotation for key, annotation in self.unmatched.items() if key not in changed}
        self.unmatched = kept | self._lost(changed)

    def _by_row(self, annotations: Mapping[Key, Annotation]) -> dict[int, Annotation]:
        return {self._rows[key]: annotation for key, annotation in annotations.items() if key in self._rows}

    def _lost(self, annotations: Mapping[Key, Annotation]) -> dict[Key, Annotation]:
        return {
            key: annotation
            for key, annotation in annotations.items()
            if key not in self._rows and annotation.is_persons
        }

    def stages(self, n_labels: int, progress: Progress) -> Iterator[tuple[int, LabelSnapshot]]:
        """The snapshot as it was each time that the user had given so many labels, with the number of edits by then."""
        snapshot = LabelSnapshot.of(self.corpus)
        replayed = LabelLog()
        changed: dict[int, Annotation] = {}
        labelled: set[int] = set()
        most = n_labels + self.snapshot.off_scale
        for length, edit in enumerate(progress.each(self.log.edits), start=1):
            annotations = self._by_row(replayed.apply(edit))
            changed |= annotations
            labelled.difference_update(annotations)
            labelled |= {row for row, annotation in annotations.items() if annotation.has_users_label}
            if n_labels <= len(labelled) <= most:
                snapshot = snapshot.with_annotations(changed, replayed.names)
                changed = {}
                yield length, snapshot

    def rows_of(self, edit: Edit) -> list[int]:
        return [self._rows[key] for key in edit.annotations if key in self._rows]

    def annotation(self, row: int) -> Annotation:
        return self.log.annotation(self._keys[row]) if row in self._keys else Annotation()

    def annotations(self) -> dict[int, Annotation]:
        return self._by_row(self.log.annotations)

    def notes(self) -> dict[int, str]:
        return {row: annotation.note for row, annotation in self.annotations().items() if annotation.note}

    def _key(self, row: int) -> Key:
        if row not in self._keys:
            self._keys[row] = key_of_row(self.corpus, row)
            self._rows[self._keys[row]] = row
        return self._keys[row]

    def edit(self, what: str, annotations: Mapping[int, Annotation], names: Names) -> Edit:
        keyed = {self._key(row): self._recognisable(row, annotation) for row, annotation in annotations.items()}
        return Edit(what, keyed, None if names == self.log.names else names)

    def _recognisable(self, row: int, annotation: Annotation) -> Annotation:
        if (annotation := annotation.bare) == BLANK:
            return annotation
        copies = int(self._copies[self.corpus.targets.originals[row]])
        opening = opening_of_row(self.corpus, row) if annotation.is_persons else ""
        return replace(annotation, opening=opening, copies=copies if copies > 1 else 0)

    @lazy
    def _copies(self) -> Ints:
        return np.bincount(self.corpus.targets.originals)

    def _tags(self, wanted: Iterable[str]) -> tuple[dict[str, str], Names]:
        """The tag for each name as it was typed; and the names, with those that are new."""
        tagger = Tagger(self.snapshot)
        return {"": ""} | {typed: tagger.label_tag(typed) for typed in wanted if typed}, tagger.names

    def giving(self, labels: Mapping[int, str], chosen: Strategy, sought: str = "", coder: str = "") -> Edit:
        """A name that no class has makes a new one. An empty name takes the label away."""
        tags, names = self._tags([*dict.fromkeys(labels.values()), sought])
        turn = self.log.turn + 1
        annotations = {}
        for row, name in labels.items():
            if not name:
                annotations[row] = self._cleared(row)
            elif self.snapshot.is_known[row]:
                annotations[row] = replace(self._reviewed(row, tags[name], chosen), coder=coder)
            else:
                given = replace(self.annotation(row), label=tags[name], by=LabelSource.USER, skipped=False)
                given = replace(given, maybe=False, reason="")
                annotations[row] = replace(given, chosen=chosen, sought=tags[sought], turn=turn, coder=coder)
                if chosen in (Strategy.RANDOM, Strategy.LIKELY):
                    annotations[row] = replace(annotations[row], pile=self.snapshot.pile)
        what = LABEL if any(labels.values()) else "remove the label of"
        edit = self.edit(f"{what} {counted(len(annotations), 'document')}", annotations, names)
        return self.with_frames(edit, [self.snapshot.frame] * (chosen is Strategy.RANDOM))

    def qualified(self, giving: Edit, maybe: bool, reason: str) -> Edit:
        """The same labels, as a maybe or with a reason. One that was given before keeps its spelling."""
        known = {key_of(each): each for each in self.snapshot.exclusion_reasons.values()}
        reason = known.get(key_of(reason), " ".join(reason.split()))
        marks = {key: replace(each, maybe=maybe, reason=reason) for key, each in giving.annotations.items()}
        return replace(giving, annotations=marks)

    def with_frames(self, edit: Edit, frames: Iterable[bytes]) -> Edit:
        return replace(edit, frames=tuple(frame for frame in dict.fromkeys(frames) if frame not in self.log.frames))

    def toggling(self, rows: Sequence[int], code: str, coder: str = "") -> Edit:
        snapshot = self.snapshot
        code = checked_name(code, snapshot.task)
        had = {row: set(codes_in(snapshot.label(row)) if snapshot.is_known[row] else ()) for row in rows}
        lacking = {row: label_for(codes | {code}) for row, codes in had.items() if code not in codes}
        labels = lacking or {row: label_for(codes - {code}) for row, codes in had.items()}
        edit = self.giving(labels, Strategy.BY_HAND, coder=coder)
        if snapshot.unread is None:
            return edit

        def still_unread(row: int) -> str:
            """To tick one code is not to have looked for the others."""
            assert snapshot.unread is not None
            codes = set(compress(snapshot.outputs, snapshot.unread[row])) - {code}
            return label_for(tag for name in codes for tag in self._tags_named(name)) if codes else ""

        given = {key: replace(each, unread=still_unread(self._rows[key])) for key, each in edit.annotations.items()}
        return replace(edit, annotations=given)

    def _cleared(self, row: int) -> Annotation:
        in_file = self.corpus.targets.labels[row] != UNLABELLED
        by = LabelSource.USER if in_file else LabelSource.FILE
        return replace(self._with_first(row).without_label, by=by)

    def _with_first(self, row: int) -> Annotation:
        """Before a change that another coder's label may have prompted. Agreement goes by the label as it was."""
        snapshot, annotation = self.snapshot, self.annotation(row)
        if annotation.first or not (annotation.others and snapshot.is_known[row]):
            return annotation
        first = self.corpus.targets.label(row) if annotation.by is LabelSource.FILE else annotation.label
        read = compress(snapshot.outputs, snapshot.were_read(np.array([row]))[0][0])
        tags = snapshot.task.nothing and label_for(tag for name in read for tag in self._tags_named(name))
        return replace(annotation, first=first, first_read=tags)

    def _reviewed(self, row: int, tag: str, chosen: Strategy) -> Annotation:
        """A second look does not alter how the document was first chosen. Reading again shows no other's label."""
        annotation = self.annotation(row) if chosen is Strategy.AGAIN else self._with_first(row)
        is_same = self.snapshot.name_of(tag) == self.snapshot.label(row)
        return replace(
            annotation,
            label=tag,
            by=LabelSource.USER,
            chosen=annotation.chosen or chosen,
            reviewed=True,
            corrected=annotation.corrected or (chosen in LOOKING_AGAIN and not is_same),
            skipped=False,
            maybe=False,
            reason=self.snapshot.exclusion_reasons.get(row, "") if is_same else "",
            unread="",
        )

    def accepting(self, labels: Mapping[int, str]) -> Edit:
        """A model's suggestions, which never replace a person's label."""
        tags, names = self._tags(dict.fromkeys(labels.values()))
        unknown = {row: name for row, name in labels.items() if not self.snapshot.is_known[row]}
        annotations = {row: self._by_model(row, tags[name], Strategy.NONE) for row, name in unknown.items()}
        return self.edit(f"accept {counted(len(annotations), 'suggestion')}", annotations, names)

    def _by_model(self, row: int, tag: str, chosen: Strategy) -> Annotation:
        return replace(self.annotation(row), label=tag, by=LabelSource.MODEL, chosen=chosen)

    def drafting(self, labels: Mapping[int, str]) -> Edit:
        """Themes as classes, for the documents that want a label. Earlier drafts go, with their classes."""
        snapshot = self.snapshot
        wanted = {row: name for row, name in labels.items() if snapshot.wants_label[row]}
        tags, names = self._tags(dict.fromkeys(wanted.values()))
        earlier = {row: self.annotation(row) for row in snapshot.is_draft.nonzero()[0].tolist()}
        annotations = {
            row: replace(annotation.without_label, skipped=annotation.skipped) for row, annotation in earlier.items()
        }
        annotations |= {row: self._by_model(row, tags[name], Strategy.THEME) for row, name in wanted.items()}
        others = (annotation for annotation in self.log.annotations.values() if annotation.chosen is not Strategy.THEME)
        in_use = {part for annotation in others for tag in annotation.tags for part in (tag, *codes_in(tag))}
        unused = (
            {annotation.label for annotation in earlier.values()}
            - in_use
            - {*tags.values(), *self.corpus.targets.scheme.outputs}
        )
        kept = {tag: name for tag, name in names.items() if tag not in unused}
        return self.edit(f"draft labels for {counted(len(wanted), 'document')}", annotations, kept)

    def skipping(self, rows: Iterable[int]) -> Edit:
        return self.edit("skip", {row: replace(self.annotation(row), skipped=True) for row in rows}, self.log.names)

    def unskipping(self) -> Edit:
        annotations = {
            row: replace(self.annotation(row), skipped=False) for row in self.snapshot.is_skipped.nonzero()[0].tolist()
        }
        return self.edit("bring back skipped documents", annotations, self.log.names)

    def noting(self, row: int, note: str) -> Edit:
        return self.edit(NOTE, {row: replace(self.annotation(row), note=note.strip())}, self.log.names)

    def signing(self, coder: str) -> Edit | None:
        """Puts a name to those of the user's labels that have none."""
        unsigned = {row: each for row, each in self.annotations().items() if each.has_users_label and not each.coder}
        signed = {row: replace(each, coder=coder) for row, each in unsigned.items()}
        return self.edit("put your name to the labels", signed, self.log.names) if signed and coder else None

    def importing(self, coders: Mapping[str, Mapping[int, str]], read: Mapping[int, str] | None = None) -> Edit:
        """Each coder's labels, in place of any earlier ones of theirs. `read` has the codes that they looked for."""
        snapshot = self.snapshot
        every = label_for(snapshot.outputs) if snapshot.task.nothing else ""
        wanted = [name for labels in coders.values() for name in labels.values()]
        tags, names = self._tags(dict.fromkeys([*wanted, *(read or {}).values(), every]))
        new = label_for(tag for tag in names if tag not in self.log.names)
        unsaid = every and label_for(codes_in(f"{tags[every]};{new}"))
        replaced = set(map(key_of, coders))
        earlier = [row for row, annotation in self.annotations().items() if annotation.others]
        annotations = {}
        for row in dict.fromkeys([*earlier, *(row for labels in coders.values() for row in labels)]):
            before = self.annotation(row)
            had = tags[read[row]] if read and row in read else unsaid
            given = [Opinion(coder, tags[labels[row]], had) for coder, labels in coders.items() if row in labels]
            others = tuple(sorted([*(each for each in before.others if key_of(each.coder) not in replaced), *given]))
            # One that was settled stays settled, unless there is a new answer.
            is_news = not {each.label for each in given} <= set(before.tags[1:]) | {before.label}
            if others != before.others:
                annotations[row] = replace(before, others=others, reviewed=before.reviewed and not is_news)
        gone = {
            key: replace(each, others=kept)
            for key, each in self.unmatched.items()
            if (kept := tuple(one for one in each.others if key_of(one.coder) not in replaced)) != each.others
        }
        edit = self.edit(f"import the labels of {joined(list(coders))}", annotations, names)
        return replace(edit, annotations={**gone, **edit.annotations})

    def clearing(self) -> Edit:
        return Edit(AFRESH, dict.fromkeys(self.log.annotations, Annotation()), {}, codebook=())

    @property
    def _noun(self) -> str:
        return self.snapshot.task.words.one

    def adding_class(self, name: str) -> Edit:
        """Or code, or step; and so below."""
        tagger = Tagger(self.snapshot)
        tagger.tag(name)
        if tagger.names == self.log.names:
            raise LogLogError(f"There is already a {self._noun} “{name.strip()}”.")
        return Edit(f"new {self._noun}", names=tagger.names)

    def defining(self, codebook: Codebook) -> Edit:
        """In place of the codebook so far. Names that are new make classes, and none is removed."""
        snapshot = self.snapshot
        tagger = Tagger(snapshot)
        exact, loose = set(map(key_of, snapshot.outputs)), {loose_key(name): name for name in snapshot.outputs}

        def tag(name: str) -> str:
            return tagger.tag(name if key_of(name) in exact else loose.get(loose_key(name), name))

        codes = (code for code in codebook if key_of(code.name) != snapshot.task.nothing)
        tagged = combined(code._replace(name=tag(code.name)) for code in codes)
        if tagger.names == self.log.names:
            return Edit("edit the codebook", codebook=tagged)
        return Edit(f"new {snapshot.task.words.many}", names=tagger.names, codebook=tagged)

    def _tags_named(self, name: str) -> list[str]:
        return [tag for tag in self.snapshot.live_tags if self.snapshot.name_of(tag) == name]

    def renaming(self, old: str, new: str) -> Edit:
        """Into another class's name, this merges the two."""
        task = self.snapshot.task
        new = checked_name(new, task)
        others = {key_of(name): name for name in self.snapshot.outputs if name != old}
        other = others.get(key_of(new), "")
        what = f"merge {task.words.many}" if other else f"rename {self._noun}"
        return Edit(what, names={**self.log.names, **dict.fromkeys(self._tags_named(old), other or new)})

    def removing_class(self, name: str) -> Edit:
        """A code is taken off its documents, which keep their others. A class must have none, so none is unlabelled."""
        tags = self._tags_named(name)
        if nothing := self.snapshot.task.nothing:
            return Edit(f"remove {self._noun}", names={**self.log.names, **dict.fromkeys(tags, nothing)})
        if self.snapshot.task.scale:
            raise LogLogError(f"“{name}” is a step of the scale, which is set in the class settings.")
        in_use = {tag for annotation in self.log.annotations.values() for tag in annotation.tags}
        if {*in_use, *self.corpus.targets.classes}.intersection(tags):
            raise LogLogError(f"“{name}” is in use. Merge it into another {self._noun} instead.")
        kept = {tag: each for tag, each in self.log.names.items() if tag not in tags}
        codebook = tuple(code for code in self.log.codebook if code.name not in tags)
        return Edit(f"remove {self._noun}", names=kept, codebook=codebook if self.log.codebook else None)
