"""The themes and the map, which are worked out while they are looked at, and the documents listed from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine.base.arrays import Floats, Ints
from ..engine.base.progress import Progress
from ..engine.base.table import Column
from ..engine.base.wording import counted
from ..engine.corpus.breakdown import break_down, offered_breakdowns
from ..engine.corpus.fields import key_of, normalise_value
from ..engine.features.dataset import Dataset
from ..engine.features.similarity import most_similar
from ..engine.themes.document_map import DocumentMap
from ..engine.themes.space import why_no_themes
from ..engine.themes.themes import Renaming, ThemeChoices, Themes
from ..engine.views import colourings
from ..engine.views.colourings import CLASS, CODE, ERROR, FIELD, THEME, Colouring
from ..engine.views.labelling import document_name
from ..engine.views.theme_tables import similarity_column, theme_column, typicality_column
from ..engine.workflow.themes import find_themes, themes_warnings
from .following import ON_DOCUMENTS, follow_dataset
from .lab import LabState
from .places import Place
from .signals import Signal

THEMES = ON_DOCUMENTS + "themes/"
FIND, MAP, LIST, COLOUR = (THEMES + name for name in ("find", "map", "list", "colour"))
ALIKE = 50  # documents listed
NAMES_SET_ASIDE = "Your names were for other themes. They come back with the earlier number and settings."


class Listing(NamedTuple):
    title: str
    rows: Ints
    figure: Column  # what is shown beside each
    theme: int | None = None  # if they are all of one
    origin: int | None = None  # the document that they are like
    is_asked_for: bool = True


class ThemesState:
    def __init__(self, lab: LabState) -> None:
        self.changed = Signal[[]]()  # the themes or the map
        self.listing_changed = Signal[[]]()
        self.colouring_changed = Signal[[]]()
        self.lab = lab
        self.labels = lab.labels
        self.session = lab.session
        self.jobs = lab.jobs
        self._is_active = False
        self._begin()
        self.session.opened.connect(self._begin)
        self.session.encoder_changed.connect(lambda: None if self.settings.words_only else self._start_again())
        follow_dataset(self.session, self._start_again, lambda: None)
        self.labels.changed.connect(self._recolour)
        lab.result_changed.connect(self._recolour)

    def _begin(self) -> None:
        self._forget_themes()  # now, since a page may be entered before the change of dataset is announced
        self.restore(ThemeChoices(), ())

    def restore(self, settings: ThemeChoices, renamings: Sequence[Renaming]) -> None:
        self.settings = settings
        self.renamings = tuple(renamings)
        self.colour_by = THEME

    def _forget_themes(self) -> None:
        self.jobs.cancel(THEMES)
        self._found: Themes | None = None  # before renaming
        self.themes: Themes | None = None
        self.map: DocumentMap | None = None
        self.listing: Listing | None = None
        self.colouring: Colouring | None = None
        self._fields: tuple[str, ...] = ()
        self._pending: int | None = None  # a document whose like are wanted once there are themes
        self.refusal = ""

    def _start_again(self) -> None:
        self._forget_themes()
        self.listing_changed.emit()
        self.changed.emit()
        self.jobs.host.post(self.work_out)  # later, since a newly opened corpus may take the user elsewhere

    def set_active(self, is_active: bool) -> None:
        self._is_active = is_active
        self.work_out()
        self._recolour()

    @property
    def count(self) -> int:
        return self.settings.count_for(len(self.labels.sheet or ()))

    @property
    def is_for_opening(self) -> bool:
        """Whether the corpus is a pile with no label, and large enough."""
        dataset, sheet = self.session.dataset, self.labels.sheet
        return bool(dataset and sheet and not sheet.is_known.any() and not why_no_themes(dataset))

    @property
    def warnings(self) -> list[str]:
        if (dataset := self._dataset) is None or self.themes is None:
            return []
        are_set_aside = self.renamings and self.themes.key not in {each.among for each in self.renamings}
        return [*([NAMES_SET_ASIDE] if are_set_aside else []), *themes_warnings(dataset, self.themes)]

    @property
    def _dataset(self) -> Dataset | None:
        dataset = self.session.dataset
        return replace(dataset, encoded=None) if dataset and self.settings.words_only else dataset

    def use_encoder(self, uses: bool) -> None:
        self.settings = self.settings.replace(words_only=not uses)
        self.session.edited.emit()
        self._start_again()

    def keep_named_themes(self, has_encoder: bool) -> None:
        """An encoder that is taken up for the models' sake must not undo the user's work here."""
        self.settings = self.settings.replace(words_only=has_encoder and bool(self.renamings))

    def work_out(self) -> None:
        """Whatever is missing."""
        if not self._is_active or self.refusal:
            return
        if not (self._found and self._found.count == self.count) and not self.jobs.running(FIND):
            self._find()
        elif self._found and self.map is None and not self.jobs.running(MAP):
            self._draw_map(self._found)

    def _refused(self, refusal: str) -> None:
        self.refusal = refusal
        self.changed.emit()

    def _find(self, keep: str = "") -> None:
        """`keep` is the name of the theme to list afterwards."""
        if (dataset := self._dataset) is None:
            return
        earlier, settings, renamings = self._found, self.settings, self.renamings
        space = earlier.space if earlier else None
        is_found = earlier and earlier.count == self.count

        def work(progress: Progress) -> tuple[Themes, Themes]:
            found = earlier if earlier and is_found else find_themes(dataset, settings, progress, space)
            return found, found.renamed(renamings)

        def done(outcome: tuple[Themes, Themes]) -> None:
            self._found, self.themes = outcome
            self._recolour()
            self.changed.emit()
            if self._pending is not None:
                self.list_like(self._pending)
            elif self.listing is None or self.listing.theme is not None:
                keys = list(map(key_of, self.themes.names))
                self.list_theme(keys.index(key_of(keep)) if key_of(keep) in keys else 0, bool(keep))
            self.work_out()

        self.jobs.run(FIND, work, done, "Finding themes", self._refused)

    def _draw_map(self, themes: Themes) -> None:
        assert self.session.dataset
        corpus = self.session.dataset.corpus
        of_labels = corpus.targets.label_field, *corpus.documents.columns.labels

        def work(progress: Progress) -> tuple[DocumentMap, tuple[str, ...]]:
            return DocumentMap.of(themes.space, progress), offered_breakdowns(corpus.documents, of_labels)

        def done(outcome: tuple[DocumentMap, tuple[str, ...]]) -> None:
            self.map, self._fields = outcome
            self._recolour()
            self.changed.emit()

        self.jobs.run(MAP, work, done, "Drawing the map", self._refused)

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
        if (sheet := self.labels.sheet) is None or self.themes is None:
            return "There are no themes yet."
        if sheet.scheme.is_rating:
            return "Themes cannot be steps of a rating."
        return "" if sheet.wants_label.any() else "Every document has a label already."

    def draft(self) -> None:
        """Make each theme a class, give it to its unlabelled documents as the model's, and go on to label."""
        if self.why_no_drafts or (themes := self.themes) is None:
            return

        def labels() -> dict[int, str]:
            return {row: name for theme, name in enumerate(themes.names) for row in themes.typical(theme).tolist()}

        self.labels.draft(labels, lambda: self.session.jump.emit(Place("label")))

    def _list(self, make: Callable[[], Listing]) -> None:
        def done(listing: Listing) -> None:
            self.listing = listing
            self.listing_changed.emit()

        self._pending = None
        self.jobs.run(LIST, lambda job: make(), done)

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
        if (sheet := self.labels.sheet) and not sheet.wants_label.all():
            choices |= (
                {CODE + code: f"Code: {code}" for code in sheet.outputs}
                if sheet.scheme.is_several
                else {CLASS: "Label"}
            )
        if self.lab.result and self.lab.dataset:
            choices[ERROR] = f"Errors: {self.lab.result.classifier.caption}"
        return choices | {FIELD + field: field for field in self._fields}

    def colour(self, by: str) -> None:
        self.colour_by = by
        self._recolour()

    def _recolour(self) -> None:
        themes, sheet, run, result = self.themes, self.labels.sheet, self.lab.run, self.lab.result
        if not (self._is_active and themes and sheet):
            return
        by = self.colour_by = self.colour_by if self.colour_by in self.colour_choices else THEME

        def work(progress: Progress) -> Colouring:
            if by == ERROR and run and result:
                return colourings.by_error(run.comparison, result, len(sheet))
            if by.startswith(CODE):
                return colourings.by_code(sheet, by.removeprefix(CODE))
            if by.startswith(FIELD):
                return colourings.by_field(
                    break_down(sheet.corpus.documents, by.removeprefix(FIELD), progress=progress)
                )
            return colourings.by_class(sheet) if by == CLASS else colourings.by_theme(themes)

        def done(colouring: Colouring) -> None:
            self.colouring = colouring
            self.colouring_changed.emit()

        self.jobs.run(COLOUR, work, done)
