"""The themes and the map, which are worked out while they are looked at, and the documents listed from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine.analyses.active_learning.sentences import document_name
from ..engine.analyses.themes import colourings
from ..engine.analyses.themes.colourings import CLASS, CODE, ERROR, FIELD, THEME, Colouring
from ..engine.analyses.themes.document_map import DocumentMap
from ..engine.analyses.themes.space import Space
from ..engine.analyses.themes.tables import similarity_column, theme_column, typicality_column
from ..engine.analyses.themes.themes import Renaming, ThemeChoices, Themes
from ..engine.analyses.themes.use_case import SPLIT, are_books, find_themes, themes_warnings
from ..engine.base.arrays import Floats, Ints
from ..engine.base.progress import Progress
from ..engine.base.table import Column
from ..engine.base.values import key_of, normalise_value
from ..engine.base.wording import counted
from ..engine.corpus.breakdown import break_down, offered_breakdowns
from ..engine.evaluation.comparison import Result
from ..engine.evaluation.run import Run
from ..engine.features.dataset import Dataset
from ..engine.features.inputs import most_similar
from ..engine.labels.snapshot import LabelSnapshot
from ..engine.text.excerpt import Marked
from .corpus import Reading
from .derived import Derived, Wanted
from .models import ModelsState
from .places import Place
from .session import Change

ALIKE = 50  # documents listed
NAMES_SET_ASIDE = "Your names were for other themes. They come back with the earlier number and settings."
LEAST_FOR_OPENING = 40  # documents


class Listing(NamedTuple):
    title: str
    rows: Ints
    figure: Column  # what is shown beside each
    theme: int | None = None  # if they are all of one
    origin: int | None = None  # the document that they are like
    is_asked_for: bool = True


def _draw_map(dataset: Dataset, space: Space, progress: Progress) -> tuple[DocumentMap, tuple[str, ...]]:
    """With the fields that it can be coloured by."""
    corpus = dataset.corpus
    of_labels = corpus.targets.label_field, *corpus.documents.columns.labels
    return DocumentMap.of(space, progress), offered_breakdowns(corpus.documents, of_labels)


def _colour(
    space: Space,
    themes: Themes,
    by: str,
    snapshot: LabelSnapshot,
    run: Run | None,
    result: Result | None,
    progress: Progress,
) -> Colouring:
    if by == ERROR and run and result:
        return colourings.by_error(run.comparison, result, len(snapshot))
    if by.startswith(CODE):
        return colourings.by_code(snapshot, by.removeprefix(CODE))
    if by.startswith(FIELD):
        return colourings.by_field(break_down(snapshot.corpus.documents, by.removeprefix(FIELD), progress=progress))
    return colourings.by_class(snapshot) if by == CLASS else colourings.by_theme(themes)


def _read(dataset: Dataset, row: int, progress: Progress) -> Reading:
    documents = dataset.corpus.documents
    return Reading(document_name(documents, row), Marked(documents.text(row), []))


class ThemesState:
    def __init__(self, models: ModelsState) -> None:
        self.models = models
        self.labels = models.labels
        self.session = models.session
        self.jobs = jobs = models.jobs
        self.wanted = wanted = Wanted()
        # Before and after renaming.
        self.found = Derived[tuple[Themes, Themes]](jobs, "themes/find", wanted, "Finding themes", keeps_refusal=True)
        self.drawn = Derived[tuple[DocumentMap, tuple[str, ...]]](
            jobs, "themes/map", wanted, "Drawing the map", keeps_refusal=True
        )
        self.coloured = Derived[Colouring](jobs, "themes/colour")
        self.listing = Derived[Listing](jobs, "themes/list")
        self.reading = Derived[Reading](jobs, "themes/read")
        self._recolour = wanted.deferred(self._follow_colouring)
        self.settings = ThemeChoices()
        self._begin()
        self.found.arrived.connect(self._arrived)
        self.drawn.arrived.connect(self._recolour)
        self.listing.changed.connect(self.reading.clear)
        self.session.keep(self)
        self.session.opened.connect(self._begin)
        self.session.on(Change.CORPUS, self._start_again)
        self.session.on(Change.ENCODER, lambda: None if self.settings.words_only else self._start_again())
        self.labels.changed.connect(self._recolour)
        models.result_changed.connect(self._recolour)

    def _begin(self) -> None:
        self._forget_themes()  # now, since a page may be entered before the change of dataset is announced
        self.renamings: tuple[Renaming, ...] = ()
        self.colour_by = THEME

    def restore(self, settings: ThemeChoices) -> None:
        self.settings = settings

    def _forget_themes(self) -> None:
        self._dataset: Dataset | None = None  # as it was when the documents, their words or their vectors last changed
        self._pending: int | None = None  # a document whose like are wanted once there are themes
        self._keep = ""  # the name of the theme to list then
        for part in (self.listing, self.coloured, self.drawn, self.found):
            part.clear()

    def _start_again(self) -> None:
        self._forget_themes()
        dataset = self.session.dataset
        self._dataset = replace(dataset, encoded=None) if dataset and self.settings.words_only else dataset
        self._find()

    @property
    def themes(self) -> Themes | None:
        return self.found.value[1] if self.found.value else None

    @property
    def map(self) -> DocumentMap | None:
        return self.drawn.value[0] if self.drawn.value else None

    @property
    def colouring(self) -> Colouring | None:
        return self.coloured.value

    @property
    def refusal(self) -> str:
        return self.found.refusal or self.drawn.refusal

    @property
    def ways_on(self) -> dict[str, Callable[[], object]]:
        """From the refusal."""
        if not (self._dataset and are_books(self._dataset)):
            return {}
        return {SPLIT.title: lambda: self.session.apply_fix(SPLIT), "Group them anyway": self._insist}

    def _insist(self) -> None:
        self.settings = self.settings.replace(count=self.count)
        self.session.edited.emit()
        self.found.clear()
        self._find()

    @property
    def count(self) -> int:
        return self.settings.count_for(len(self.labels.snapshot or ()))

    @property
    def is_for_opening(self) -> bool:
        """Whether the corpus is a pile with no label, and large enough."""
        dataset, snapshot = self.session.dataset, self.labels.snapshot
        return bool(dataset and snapshot and not snapshot.is_known.any() and len(snapshot) >= LEAST_FOR_OPENING)

    @property
    def warnings(self) -> list[str]:
        if (dataset := self._dataset) is None or self.themes is None:
            return []
        are_set_aside = self.renamings and self.themes.key not in {each.among for each in self.renamings}
        return [*([NAMES_SET_ASIDE] if are_set_aside else []), *themes_warnings(dataset, self.themes)]

    def use_encoder(self, uses: bool) -> None:
        self.settings = self.settings.replace(words_only=not uses)
        self.session.edited.emit()
        self._start_again()

    def keep_named_themes(self, has_encoder: bool) -> None:
        """An encoder that is taken up for the models' sake must not undo the user's work here."""
        self.settings = self.settings.replace(words_only=has_encoder and bool(self.renamings))

    def work_out(self) -> None:
        """Whatever the user has cancelled."""
        self.found.start()
        self.drawn.start()

    def _find(self, keep: str = "") -> None:
        earlier, settings = self.found.value[0] if self.found.value else None, self.settings

        def work(dataset: Dataset, count: int, names: Sequence[Renaming], job: Progress) -> tuple[Themes, Themes]:
            space = earlier.space if earlier else None
            is_found = earlier and earlier.count == count
            found = earlier if earlier and is_found else find_themes(dataset, settings, job, space, settings.method)
            return found, found.renamed(names)

        self._keep = keep
        self.found.follow(work, self._dataset, self.count, self.renamings)

    def _arrived(self) -> None:
        if (themes := self.themes) is None:
            return
        self._recolour()
        if self._pending is not None:
            self.list_like(self._pending)
        elif self.listing.value is None or self.listing.value.theme is not None:
            keys, keep = list(map(key_of, themes.names)), key_of(self._keep)
            self.list_theme(keys.index(keep) if keep in keys else 0, bool(keep))
        self.drawn.follow(_draw_map, self._dataset, themes.space)

    def set_count(self, count: int) -> None:
        if count != self.count:
            self.settings = self.settings.replace(count=count)
            self.session.edited.emit()
            self._find()

    def _rename(self, parts: Sequence[str], name: str) -> None:
        """With no name, each part gets back its own."""
        assert self.themes
        among = self.themes.key
        kept = (each for each in self.renamings if not (each.among == among and each.found in parts))
        self.renamings = (*kept, *(Renaming(among, part, name) for part in parts if name))
        self.session.edited.emit()
        self._find(name or parts[0])

    def rename(self, theme: int, typed: str) -> None:
        """To another theme's name, this merges the two."""
        name = normalise_value(typed)
        if self.themes is None or name in ("", self.themes.names[theme]):
            return
        if key_of(name) in (key_of(other) for number, other in enumerate(self.themes.names) if number != theme):
            self.jobs.notice.emit(f"Merged with the other theme called “{name}”")
        self._rename(self.themes.themes[theme].parts, name)

    def merge(self, themes: Sequence[int]) -> None:
        """Under the name of the largest."""
        if self.themes and len(themes) > 1:
            chosen = [self.themes.themes[theme] for theme in themes]
            self._rename([part for each in chosen for part in each.parts], max(chosen, key=lambda each: each.size).name)

    def reset(self, theme: int) -> None:
        """Undoes its renaming and merging."""
        if self.themes:
            self._rename(self.themes.themes[theme].parts, "")

    @property
    def why_no_drafts(self) -> str:
        if (snapshot := self.labels.snapshot) is None or self.themes is None:
            return "There are no themes yet."
        if why_not := snapshot.task.words.cannot.get("drafts"):
            return why_not
        return "" if snapshot.wants_label.any() else "Every document has a label already."

    def draft(self) -> None:
        """Make each theme a class, give it to its unlabelled documents as the model's, and go on to label."""
        if self.why_no_drafts or (themes := self.themes) is None:
            return

        def labels() -> dict[int, str]:
            return {row: name for theme, name in enumerate(themes.names) for row in themes.typical(theme).tolist()}

        self.labels.draft(labels, lambda: self.session.jump.emit(Place("label")))

    def _list(self, make: Callable[[], Listing]) -> None:
        self._pending = None
        self.listing.ask(lambda dataset, make, job: make(), self._dataset, make)

    def read(self, row: int) -> None:
        self.reading.ask(_read, self._dataset, row)

    def list_theme(self, theme: int, is_asked_for: bool = True) -> None:
        if themes := self.themes:
            title = f"{themes.names[theme]}: the most typical first"
            self._list(
                lambda: Listing(title, themes.typical(theme), typicality_column(themes), theme, None, is_asked_for)
            )

    def list_within(self, outline: Floats) -> None:
        if (themes := self.themes) is None or (document_map := self.map) is None:
            return

        def make() -> Listing:
            rows = document_map.within(outline)
            return Listing(f"{counted(len(rows), 'document')} in the lasso", rows, theme_column(themes))

        self._list(make)

    def list_like(self, row: int) -> None:
        if (themes := self.themes) is None or (dataset := self.session.dataset) is None:
            self._pending = row
            return

        def make() -> Listing:
            similarities = themes.space.similarities(row)
            others = np.flatnonzero(similarities > 0)
            rows = most_similar(similarities, others[others != row], ALIKE)
            title = f"{'Like' if len(rows) else 'Nothing is like'} {document_name(dataset.corpus.documents, row)}"
            return Listing(title, rows, similarity_column(similarities), origin=row)

        self._list(make)

    @property
    def colour_choices(self) -> dict[str, str]:
        choices = {THEME: "Theme"}
        if (snapshot := self.labels.snapshot) and not snapshot.wants_label.all():
            choices |= (
                {CODE + code: f"Code: {code}" for code in snapshot.outputs}
                if snapshot.task.is_multilabel
                else {CLASS: "Label"}
            )
        if self.models.result and self.models.dataset:
            choices[ERROR] = f"Errors: {self.models.result.classifier.caption}"
        return choices | {FIELD + field: field for field in (self.drawn.value[1] if self.drawn.value else ())}

    def colour(self, by: str) -> None:
        self.colour_by = by
        self._recolour()

    def _follow_colouring(self) -> None:
        if (themes := self.themes) and (snapshot := self.labels.snapshot):
            self.colour_by = self.colour_by if self.colour_by in self.colour_choices else THEME
            self.coloured.ask(
                _colour, themes.space, themes, self.colour_by, snapshot, self.models.run, self.models.result
            )
