"""Coding as a team: the user's name, a blind sample for others, and their labels when they come back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..engine.base.progress import Progress
from ..engine.base.values import key_of, normalise_value
from ..engine.base.wording import counted, joined
from ..engine.corpus.settings import Source
from ..engine.corpus.shaping.targets import UNLABELLED
from ..engine.labels.settings import CodingSettings
from ..engine.labels.store import LabelStore
from ..engine.workflow.blind_pack import blind_sample, pack_blind
from ..engine.workflow.coder_labels import CoderLabels, read_coder_labels
from ..engine.workflow.pack import PACK_FORMATS
from .labels import LabelsState, Then
from .saves import Output
from .session import ON_RESULTS
from .signals import Signal

IMPORTING = ON_RESULTS + "import labels"
Answer = Callable[[str, bool], None]  # takes the coder's name, and whether an empty cell means that no code applies


class CodersState:
    def __init__(self, labels: LabelsState) -> None:
        self.named = Signal[[str]]()  # the user has given a name that is to be remembered
        self.labels = labels
        self._session = session = labels.session
        self._jobs = session.jobs
        self._own_name = ""
        self.restore(CodingSettings())
        session.keep(self)

    def restore(self, settings: CodingSettings) -> None:
        """A blind sample may be lent with the computer, so there the name is that of its own labels."""
        self.settings = settings
        self.import_warnings: list[str] = []
        self.was_asked = False
        signed = (each.coder for each in reversed(self._session.log.annotations.values()) if each.coder)
        self.labels.coder = next(signed, "") if settings.blind else self._own_name

    def remember(self, name: str) -> None:
        """As it was given in an earlier sitting."""
        self._own_name = self.labels.coder = name

    def sign(self, name: str, then: Then | None = None) -> None:
        """Labels from now on carry it, and so do those of the open work that have no name yet."""
        if name := normalise_value(name):
            self.labels.coder = name
            if not (self.settings.blind and self._own_name):
                self._own_name = name
                self.named.emit(name)
        self.labels.make(lambda store: store.signing(name), len(self._session.log.annotations), then)

    def blind_output(self, size: int, labelled_only: bool) -> Output:
        snapshot = self.labels.snapshot
        assert snapshot
        left = list[int]()

        def write(path: Path, progress: Progress) -> None:
            pack_blind(snapshot, text, size, labelled_only, path, progress)
            left[:] = [int((~snapshot.is_known[blind_sample(snapshot, size, labelled_only)]).sum())]

        def written(path: Path) -> None:
            yours = f" You have {left[0]:,} of them still to label, in the Random queue." * bool(left[0])
            self._jobs.notice.emit(f"Saved “{path.name}”. Send it to each coder.{yours}")

        text = self._session.text
        return Output("Pack a blind sample", f"{snapshot.corpus.documents.name} to label", PACK_FORMATS, write, written)

    def import_labels(self, source: Source, ask: Callable[[CoderLabels, Answer], object]) -> None:
        """`ask` is for whatever the file leaves open, and may answer at once or never."""
        if (store := self.labels.store) is None:
            return
        snapshot = store.snapshot

        def answered(found: CoderLabels, name: str, blanks_are_none: bool) -> None:
            if store is self.labels.store:
                self._take(store, found, found.by_coder(normalise_value(name), blanks_are_none))
            else:  # the rows mean other documents now
                self.import_labels(source, lambda found, answer: answer(name, blanks_are_none))

        def done(found: CoderLabels) -> None:
            ask(found, partial(answered, found))

        self._jobs.run(IMPORTING, lambda job: read_coder_labels(snapshot, source, job), done, "Reading the labels")

    def _take(self, store: LabelStore, found: CoderLabels, coders: dict[str, dict[int, str]]) -> None:
        replaced = [
            f"These replace the {counted(int((labels != UNLABELLED).sum()), 'label')} that {name} gave before. "
            "Undo brings those back."
            for name, labels in store.snapshot.others.items()
            if key_of(name) in map(key_of, coders)
        ]
        self.import_warnings = [*replaced, *found.warnings]
        size = sum(map(len, coders.values()))
        tell = partial(self._jobs.notice.emit, f"Imported {counted(size, 'label')} by {joined(list(coders))}")
        self.labels.make(lambda store: store.importing(coders, found.read), len(store.log.annotations) + size, tell)
