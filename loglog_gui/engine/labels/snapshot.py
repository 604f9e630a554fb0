"""Every document's label as it now stands, the file's and the user's together, as arrays."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from ..base.arrays import Array, Bools, Ints, first_positions
from ..base.lazy import lazy
from ..base.values import key_of, loose_key
from ..corpus.shaping.targets import UNLABELLED, LabelSource, ShapedCorpus, renumbered
from ..corpus.tables.exported import MAYBE, REASONS
from ..tasks.codebook import Code, Codebook, combined
from ..tasks.names import NO_CODE, SEPARATOR, codes_in, label_for
from ..tasks.task import Scheme, Task
from .annotations import Annotation, Strategy
from .log import Names
from .sampling import crossed, in_frame, random_order, reach, read_in_order

SOURCES = tuple(LabelSource)
STRATEGIES = tuple(Strategy)
TAGGED = ("label", "sought", "first", "first_read", "unread")
_CELLS = np.dtype(
    [
        *((name, np.int32) for name in (*TAGGED, "coder", "reason", "pile", "turn")),
        *((name, np.int8) for name in ("by", "chosen")),
        *((name, bool) for name in ("reviewed", "corrected", "skipped", "maybe")),
    ]
)


@dataclass(frozen=True, eq=False)
class LabelSnapshot:
    """An edit makes a new one, so a worker can read it while the user goes on."""

    corpus: ShapedCorpus  # with the file's labels alone
    draws: Ints  # the training rows, in the order in which they are drawn at random
    frame: bytes  # of those
    parts: Ints  # for each of `draws`: equal for those that could be drawn at the same times
    names: Names
    tags: tuple[str, ...]  # the file's classes first
    cells: Array  # a record for each document: its annotation, with tags and kinds as numbers
    coders: tuple[str, ...] = ("",)  # the names that `cells` index
    opinions: Mapping[str, Ints] = field(default_factory=dict)  # of each other coder: documents × (label, read)
    tagged_codebook: Codebook = ()  # as the log has it
    reasons: tuple[str, ...] = ("",)  # for exclusion, which `cells` index

    @classmethod
    def of(cls, corpus: ShapedCorpus, seed: int = 0) -> LabelSnapshot:
        cells = np.zeros(len(corpus), _CELLS)
        for name in TAGGED:
            cells[name] = UNLABELLED
        draws, frame = random_order(corpus, seed)
        documents = corpus.documents
        wave = documents.fields.get(documents.columns.wave)
        parts = first_positions(wave[row] for row in draws.tolist()) if wave else np.zeros(len(draws), np.int64)
        return cls(corpus, draws, frame, parts, {}, corpus.targets.classes, cells)

    @property
    def pile(self) -> int:
        return zlib.crc32(self.frame) >> 1 or 1

    @lazy
    def is_of_this_pile(self) -> Bools:
        """Whether each was picked from the very documents that are here now. Of old labels, that is assumed."""
        is_unknown = (self.cells["pile"] == 0) & (not self.parts.any())
        return np.asarray((self.cells["pile"] == self.pile) | is_unknown)

    def with_frames(self, frames: Iterable[bytes]) -> LabelSnapshot:
        others = [in_frame(self.frame, frame) for frame in frames if frame != self.frame]
        return replace(self, parts=reduce(crossed, others, self.parts)) if others else self

    def with_annotations(self, annotations: Mapping[int, Annotation], names: Names) -> LabelSnapshot:
        numbers = {tag: number for number, tag in enumerate(self.tags)}
        coders = {name: number for number, name in enumerate(self.coders)}
        reasons = {reason: number for number, reason in enumerate(self.reasons)}

        def number(tag: str) -> int:
            return numbers.setdefault(tag, len(numbers)) if tag else UNLABELLED

        def record(annotation: Annotation) -> tuple[int, ...]:
            tags = (annotation.label, annotation.sought, annotation.first, annotation.first_read, annotation.unread)
            tagged = (*map(number, tags), coders.setdefault(annotation.coder, len(coders)))
            kinds = SOURCES.index(annotation.by), STRATEGIES.index(annotation.chosen)
            flags = annotation.reviewed, annotation.corrected, annotation.skipped, annotation.maybe
            reason = reasons.setdefault(annotation.reason, len(reasons))
            return *tagged, reason, annotation.pile, annotation.turn, *kinds, *flags

        cells = self.cells.view(np.uint8).copy().view(_CELLS)  # numpy copies records field by field
        cells[list(annotations)] = np.array([record(annotation) for annotation in annotations.values()], _CELLS)
        opinions = self._opinions_with(annotations, number)
        changed = replace(self, names=names, tags=tuple(numbers), cells=cells, opinions=opinions)
        return replace(changed, coders=tuple(coders), reasons=tuple(reasons))

    def _opinions_with(self, annotations: Mapping[int, Annotation], number: Callable[[str], int]) -> dict[str, Ints]:
        opinions = {coder: tags.copy() for coder, tags in self.opinions.items()}
        for tags in opinions.values():
            tags[list(annotations)] = UNLABELLED
        for row, annotation in annotations.items():
            for coder, label, read in annotation.others:
                if coder not in opinions:
                    opinions[coder] = np.full((len(self), 2), UNLABELLED, np.int32)
                opinions[coder][row] = number(label), number(read)
        return {coder: opinions[coder] for coder in sorted(opinions) if opinions[coder].max() != UNLABELLED}

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def task(self) -> Task:
        return self.corpus.targets.task

    def is_set(self, tag: str) -> bool:
        """Under `several` each code has a tag, and a label's tag is a set of those. It outlives a change of task."""
        return self.task.is_multilabel or (SEPARATOR in tag and tag not in self.names and tag not in self.file_tags)

    def name_of(self, tag: str) -> str:
        if self.is_set(tag):
            return label_for(code for part in codes_in(tag) for code in codes_in(self._own_name(part)))
        return self._own_name(tag)

    def _own_name(self, tag: str) -> str:
        """An annotation follows its class when the corpus's own settings rename that."""
        current = tag if tag in self.file_tags else self.corpus.renamed.get(key_of(tag), tag)
        given = self.names.get(current) or self.names.get(tag, tag)
        return current if given == tag else given

    def present_name(self, name: str, before: LabelSnapshot) -> str:
        """Of what was a class or code of `before`. Empty if it has been removed."""
        tags = (tag for tag in before.live_tags if before.name_of(tag) == name and tag in self.live_tags)
        return next((now for tag in tags if (now := self.name_of(tag)) in self.outputs), "")

    @lazy
    def file_tags(self) -> frozenset[str]:
        return frozenset(self.corpus.targets.scheme.outputs)

    def _tags_in(self, *columns: str) -> list[str]:
        """And in the other coders' labels."""
        every = [*(self.cells[column] for column in columns), *(tags[:, 0] for tags in self.opinions.values())]
        used = [tags[tags != UNLABELLED] for tags in every]
        return [self.tags[number] for number in np.unique(np.concatenate(used)).tolist()]

    @lazy
    def live_tags(self) -> list[str]:
        """Of the classes or codes: another model's, the file's, the user's in turn, and any that a document has."""
        guessed = self.corpus.guesses.common if self.corpus.guesses else ()
        tags = [*self.corpus.targets.scheme.outputs, *self.names, *self._tags_in("label")]
        tags = [part for tag in tags for part in self.task.parts(tag)]
        taken = {loose_key(name) for tag in tags for name in (tag, self._own_name(tag))} if guessed else set()
        tags = [*(name for name in guessed if name in tags or loose_key(name) not in taken), *tags]
        keys = set(map(key_of, tags)) if self.task.scale else set()
        return list(dict.fromkeys([*tags, *(step for step in self.task.scale if key_of(step) not in keys)]))

    @lazy
    def outputs(self) -> tuple[str, ...]:
        """The classes, codes or steps that the user chooses from. A new class or code goes last, so that keys stay."""
        return self.task.usable(map(self.name_of, self.live_tags))

    @lazy
    def codebook(self) -> Codebook:
        """Under the present names, in the order of `outputs`. Merged codes have both definitions."""
        codes = combined(code._replace(name=self.name_of(code.name)) for code in self.tagged_codebook)
        by_name = {code.name: code for code in codes}
        return tuple(by_name[name] for name in self.outputs if name in by_name)

    def code(self, name: str) -> Code:
        """With no definition, if the codebook lacks it."""
        return next((code for code in self.codebook if code.name == name), Code(name))

    @property
    def is_guided(self) -> bool:
        """Whether the codebook gives the model its start. A rating's steps differ in degree, which no cosine tells."""
        return bool(self.codebook) and not len(self.scheme.values) and len(self.outputs) + bool(self.task.nothing) > 1

    @lazy
    def classes(self) -> tuple[str, ...]:
        """What `labels` index. Under `several` these are sets of codes, and otherwise the `outputs`."""
        if not self.task.is_multilabel:
            return self.outputs
        tags = [NO_CODE, *self.corpus.targets.classes, *self._tags_in("label", "first")]
        return tuple(dict.fromkeys(map(self.name_of, tags)))

    @lazy
    def scheme(self) -> Scheme:
        return Scheme(self.task, self.classes, self.outputs)

    @lazy
    def _tag_names(self) -> list[str]:
        return list(map(self.name_of, self.tags))

    def _as_classes(self, tag_numbers: Ints) -> Ints:
        return renumbered(tag_numbers, self._tag_names, self.classes)

    def is_by(self, source: LabelSource) -> Bools:
        result: Bools = self.cells["by"] == SOURCES.index(source)
        return result

    def is_chosen(self, *choices: Strategy) -> Bools:
        return np.isin(self.cells["chosen"], [STRATEGIES.index(choice) for choice in choices])

    @lazy
    def labels(self) -> Ints:
        """Indexes into `classes`, with the model's accepted suggestions."""
        return self._as_classes(np.where(self.is_by(LabelSource.FILE), self.corpus.targets.labels, self.cells["label"]))

    @lazy
    def y_true(self) -> Ints:
        """Only those that a person gave."""
        return np.where(self.is_by(LabelSource.MODEL), UNLABELLED, self.labels)

    @lazy
    def is_known(self) -> Bools:
        result: Bools = self.y_true != UNLABELLED
        return result

    @lazy
    def is_draft(self) -> Bools:
        return self.is_by(LabelSource.MODEL) & self.is_chosen(Strategy.THEME)

    @lazy
    def wants_label(self) -> Bools:
        """It has text, and no label or only a draft."""
        result: Bools = ((self.labels == UNLABELLED) | self.is_draft) & ~self.corpus.targets.is_blank
        return result

    @lazy
    def known_rows(self) -> Ints:
        """The training documents that a person has labelled: the file's in random order, then the user's in turn."""
        rows = self.draws[self.is_known[self.draws]]
        turns = np.where(self.corpus.targets.labels == UNLABELLED, self.cells["turn"], 0)
        return rows[np.argsort(turns[rows], kind="stable")] if turns.any() else rows

    @lazy
    def classes_known(self) -> int:
        """How many the `known_rows` have."""
        return int(np.count_nonzero(np.bincount(self.y_true[self.draws[self.is_known[self.draws]]])))

    @lazy
    def others(self) -> dict[str, Ints]:
        """Each other coder's labels."""
        return {coder: self._as_classes(tags[:, 0]) for coder, tags in self.opinions.items()}

    def were_read(self, rows: Ints) -> list[Bools]:
        """For `first` and for each of `others`, these documents × `outputs`: whether the coder looked for that code."""
        own = self._codes_read(self.cells["first_read"][rows])
        if self.unread is not None:
            own &= ~self.unread[rows] | (self.cells["first_read"][rows, None] != UNLABELLED)
        return [own, *(self._codes_read(tags[rows, 1]) for tags in self.opinions.values())]

    def _codes_read(self, tag_numbers: Ints) -> Bools:
        numbers, places = np.unique(tag_numbers, return_inverse=True)
        is_open = (numbers == UNLABELLED) | (not self.task.is_multilabel)
        had = [
            self.outputs if every else codes_in(self._tag_names[n]) for n, every in zip(numbers, is_open, strict=True)
        ]
        return np.array([np.isin(self.outputs, codes) for codes in had], bool)[places]

    def coders_of(self, rows: Ints) -> list[str]:
        """The names that the user's labels of these documents carry."""
        return sorted(filter(None, (self.coders[number] for number in np.unique(self.cells["coder"][rows]))))

    def distinct_draws(self, labelled_first: bool = False) -> Ints:
        """One document for each text, in the random order."""
        draws = self.draws[np.argsort(~self.is_known[self.draws], kind="stable")] if labelled_first else self.draws
        return draws[np.sort(np.unique(self.corpus.targets.originals[draws], return_index=True)[1])]

    @lazy
    def first(self) -> Ints:
        """`y_true` as it was before any disagreement with another coder was settled."""
        return np.where(self.cells["first"] == UNLABELLED, self.y_true, self._as_classes(self.cells["first"]))

    @lazy
    def sought(self) -> Ints:
        """Indexes into `outputs`."""
        return renumbered(self.cells["sought"], self._tag_names, self.outputs)

    @property
    def is_reviewed(self) -> Bools:
        return self.cells["reviewed"]

    @property
    def is_corrected(self) -> Bools:
        return self.cells["corrected"]

    @property
    def is_skipped(self) -> Bools:
        return self.cells["skipped"]

    @lazy
    def is_maybe(self) -> Bools:
        """Marked so here, or in the export that the label came from."""
        is_maybe: Bools = self.cells["maybe"].copy()
        if cells := self.corpus.documents.fields.get(MAYBE):
            is_maybe |= self.is_by(LabelSource.FILE) & np.array([key_of(cell) == "yes" for cell in cells])
        return is_maybe & self.is_known

    @lazy
    def exclusion_reasons(self) -> dict[int, str]:
        """By row: the file's for its own labels, and then the user's in turn."""
        cells = self.corpus.documents.fields.get(REASONS, ())
        of_file = np.flatnonzero(self.is_by(LabelSource.FILE) & self.is_known).tolist() if cells else []
        own = np.flatnonzero((self.cells["reason"] > 0) & self.is_known)
        own = own[np.argsort(self.cells["turn"][own], kind="stable")].tolist()
        given = {row: self.reasons[self.cells["reason"][row]] for row in own}
        return {row: cells[row].strip() for row in of_file if cells[row].strip()} | given

    def reach(self, places: Ints | slice = slice(None)) -> int:
        """How many of `draws`, or of these places among them, count as drawn."""
        rows = self.draws[places]
        return reach((self.is_known | self.is_skipped)[rows], self.is_chosen(Strategy.RANDOM)[rows])

    @lazy
    def drawn(self) -> Ints:
        """One sample of the whole corpus, skipped draws and all. One that falls on a labelled document counts."""
        return self.draws[: self.reach()]

    @lazy
    def in_sample(self) -> Bools:
        """Those of them that have been read for every code."""
        in_sample = np.zeros(len(self), bool)
        in_sample[self.drawn] = self.is_known[self.drawn]
        if self.unread is not None:
            in_sample[self.drawn] &= read_in_order(np.asarray(self.unread[self.drawn].any(axis=1)))
        return in_sample

    @lazy
    def unread(self) -> Bools | None:
        """Documents × `outputs`: labelled before that code existed. None if there is no such document."""
        if not self.task.is_multilabel:
            return None
        later = [tag for tag in self.live_tags if tag in self.names and tag not in self.file_tags]
        tags_of = [{tag for tag in self.live_tags if self.name_of(tag) == code} for code in self.outputs]
        sets = [*map(codes_in, self.tags), later, ()]  # the last two are the file's, and none
        table = np.array([[tags.issubset(each) for tags in tags_of] for each in sets], bool).reshape(len(sets), -1)
        unread = table[np.where(self.is_by(LabelSource.FILE), -2, self.cells["unread"])] & self.is_known[:, None]
        unread[self.corpus.targets.is_blank] = False
        return unread if unread.any() else None

    @lazy
    def to_read_again(self) -> Ints:
        """In the random order."""
        return self.draws[:0] if self.unread is None else self.draws[self.unread[self.draws].any(axis=1)]

    @property
    def overruled(self) -> int:
        """How many of the file's labels have given way to another."""
        in_file = self._as_classes(self.corpus.targets.labels)
        return int(np.count_nonzero((in_file != UNLABELLED) & (in_file != self.y_true)))

    @property
    def off_scale(self) -> int:
        """How many of the user's labels are no step of the rating. They stay in the log, and count as none."""
        return int(
            np.count_nonzero(self.is_by(LabelSource.USER) & (self.cells["label"] != UNLABELLED) & ~self.is_known)
        )

    def label(self, row: int) -> str:
        return "" if self.labels[row] == UNLABELLED else self.classes[int(self.labels[row])]

    def shared_codes(self, rows: Ints | list[int]) -> list[str]:
        """Those that a person has given to every one of these documents."""
        if not (self.task.is_multilabel and self.is_known[rows].all()):
            return []
        members = self.scheme.members[np.unique(self.y_true[rows])]
        return [code for code, has in zip(self.outputs, members.T, strict=True) if has.all()]

    def class_sizes(self) -> Ints:
        """Of the labels that a person gave."""
        return np.bincount(self.y_true[self.is_known], minlength=len(self.classes))

    def output_sizes(self) -> Ints:
        return self.scheme.sizes(self.class_sizes())
