"""The vocabulary on show: its fits, its table, and the word being looked at."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from ..engine.analyses.words.exponents import both_exponents
from ..engine.analyses.words.goodness import LEVEL
from ..engine.analyses.words.lexicon import Lexicon
from ..engine.analyses.words.model_comparison import ModelComparison, judge
from ..engine.analyses.words.profile import Profile, profile
from ..engine.analyses.words.query import Query
from ..engine.analyses.words.tables import for_screen, keyword_table
from ..engine.analyses.words.use_case import (
    REST,
    Contrast,
    KeywordSettings,
    Reference,
    contrast_with,
    default_reference,
    fit_lexicon,
    fits_its_class,
    keywords_among,
    subject_of,
    word_figures,
)
from ..engine.base.progress import Progress
from ..engine.base.table import Table
from ..engine.corpus.settings import Source
from ..engine.corpus.shaping.targets import Targets
from ..engine.distributions.intervals import CorrectedExponent
from ..engine.distributions.registry import FAMILIES
from ..engine.features.dataset import Dataset
from ..engine.runtime import memory
from ..engine.workflow.load import import_warnings, load_second_dataset
from .derived import Wanted
from .jobs import Job
from .places import Place
from .session import ON_DOCUMENTS, Change, Session
from .signals import Signal

Sought = str | Query  # a word as the vocabulary keys it, or something typed
WORDS = ON_DOCUMENTS + "words/"
FIT, RIVALS = WORDS + "fit", WORDS + "rivals"
ON_LEXICON = WORDS + "lexicon/"
MOST_PINNED = 7
FITTED_AHEAD = 100_000  # counts; beyond this the fit would keep the user waiting, so it begins before it is wanted
RIVALS_UNASKED = 20_000_000  # beyond this the other models take minutes, and wait for the button


@dataclass(frozen=True)
class Filter:
    query: Query
    least_count: int = 0
    keywords: KeywordSettings = field(default_factory=partial(KeywordSettings, max_fdr=LEVEL))


def _same_class(label: int | None, before: Targets, after: Targets) -> int | None:
    """The number that a class has after a label edit, which may have renamed it. None if it is gone."""
    if label is None:
        return None
    if (name := before.scheme.outputs[label]) in after.scheme.outputs:
        return after.scheme.outputs.index(name)
    members = after.labelled(np.flatnonzero(before.scheme.has(before.labels, label)))
    now = np.flatnonzero(after.scheme.members[np.unique(after.labels[members])].all(axis=0))
    return int(now[0]) if len(members) and len(now) == 1 else None


def _relabelled(lexicon: Lexicon, dataset: Dataset) -> Lexicon:
    """No label changes the vocabulary."""
    label = _same_class(lexicon.label, lexicon.corpus.targets, dataset.corpus.targets)
    return replace(lexicon, vocabulary=replace(lexicon.vocabulary, dataset=dataset), label=label)


class WordsState:
    def __init__(self, session: Session) -> None:
        self.lexicon_changed = Signal[[]]()  # other documents or other words
        self.fits_changed = Signal[[]]()
        self.table_changed = Signal[[bool]]()  # true if it comes in an order of its own
        self.profile_changed = Signal[[]]()
        self.pins_changed = Signal[[]]()
        self.comparison_changed = Signal[[]]()
        self.query_refused = Signal[[str]]()
        self.session, self.jobs = session, session.jobs
        self.curves = ["loglog", "unigram"]
        self._checked = "loglog"
        self._forget_corpus()
        self._forget_dataset()
        session.opened.connect(self._forget_corpus)
        self.wanted = Wanted()
        self._catch_up_if_wanted = self.wanted.deferred(self._catch_up)
        self._revision = 0  # of the dataset that the lexicon is of
        session.on(Change.CORPUS, self._restart)
        session.on(Change.LABELS | Change.ENCODER, self._catch_up_if_wanted)
        for signal in (self.wanted.changed, self.lexicon_changed):
            signal.connect(self._want_rivals)

    def _forget_corpus(self) -> None:
        self.sought: Sought | None = None
        self.pinned: list[Sought] = []
        self.filter = Filter(Query(""))
        self._second: Source | None = None  # the corpus that it is set against, which outlasts a change of settings

    def _forget_dataset(self) -> None:
        self.lexicon: Lexicon | None = None
        self.model_comparison: ModelComparison | None = None
        self.judged = False
        self.reference: Reference = None
        self.second_corpus: Path | None = None  # the last that was opened as a reference
        self.overlaid: list[int] = []
        self.table: Table | None = None
        self.keywords: Table | None = None  # of those words, the ones that pass the filter of keywords
        self.profile: Profile | None = None
        self.pinned_profiles: list[Profile] = []
        self.refusal = ""
        self.contrast: Contrast | None = None
        self._exponents = ""
        self._whole_table: Table | None = None

    @property
    def comparison_note(self) -> str:
        """What there is to say about the two sides as wholes."""
        return " ".join(filter(None, [*self.contrast.warnings, self._exponents])) if self.contrast else ""

    @property
    def comparison_title(self) -> str:
        if (lexicon := self.lexicon) is None or self.reference is None:
            return ""
        names = lexicon.corpus.targets.scheme.outputs
        here = lexicon.corpus.documents.name if lexicon.label is None else names[lexicon.label]
        if isinstance(self.reference, Dataset):
            return f"“{here}” against “{self.reference_name}”"
        return f"“{here}” against {'the rest' if self.reference == REST else f'“{names[self.reference]}”'}"

    @property
    def checked(self) -> str:
        """The curve that gets the band and the verdict: the last that was turned on, while it is."""
        return self._checked if self._checked in self.curves else next(iter(self.curves), "")

    @property
    def reference_name(self) -> str | None:
        """Of the second corpus, if that is the reference."""
        return self.reference.corpus.documents.name if isinstance(self.reference, Dataset) else None

    def _restart(self) -> None:
        self.jobs.cancel(WORDS)
        self._forget_dataset()
        if (dataset := self.session.dataset) and dataset.counts.matrix.nnz > FITTED_AHEAD:
            self.fit()
        self._catch_up_if_wanted()
        for signal in (self.lexicon_changed, self.profile_changed, self.pins_changed, self.comparison_changed):
            signal.emit()

    def _catch_up(self) -> None:
        """With the corpus and its labels."""
        if self.lexicon:
            self._follow_labels()
        elif not (self.refusal or self.jobs.running(FIT)):
            self.fit()

    def figures_maker(self, with_word: bool) -> Callable[[Progress], list[Profile]] | None:
        """For a report: the pinned words or else, `with_word`, the word on show. The page need not have been seen."""
        wanted: list[Sought | None] = list(self.pinned) or [self.sought] * with_word
        if (dataset := self.session.dataset) is None or self.refusal or not wanted:
            return None
        known, curves = self.lexicon and _relabelled(self.lexicon, dataset), list(self.curves)
        labels = [] if self.pinned or self._revision != self.session.revision(Change.ANY) else self.overlaid
        return partial(word_figures, dataset, wanted, known=known, curves=curves, labels=labels)

    def _want_rivals(self) -> None:
        if self.wanted and self.lexicon and self.lexicon.columns.nnz <= RIVALS_UNASKED:
            self.fit_rivals()

    def fit(self, label: int | None = None) -> None:
        """Describe all training documents, or one of the classes of the lexicon on show."""
        dataset, known = self.session.dataset, self.lexicon
        if dataset is None:
            return
        if known:
            label = _same_class(label, known.corpus.targets, dataset.corpus.targets)
        self._fit(dataset, label, keep_place=False)

    def _fit(self, dataset: Dataset, label: int | None, keep_place: bool) -> None:
        known = self.lexicon and _relabelled(self.lexicon, dataset)
        revision = self.session.revision(Change.ANY)

        def work(job: Job) -> Lexicon:
            memory.release()  # the last corpus has just been let go
            return fit_lexicon(dataset, label, job, known)

        def done(lexicon: Lexicon) -> None:
            self.jobs.cancel(RIVALS, ON_LEXICON)
            self.model_comparison, self.judged, self._revision = None, False, revision
            self._adopt(lexicon, keep_place)
            self._follow_labels()  # which may have changed meanwhile

        def refused(message: str) -> None:
            self.refusal = message
            if known:
                self.jobs.problem.emit(message)

        self.jobs.run(FIT, work, done, "Fitting the log-log model", refused)

    def _follow_labels(self) -> None:
        """Only a class that has gained or lost documents is fitted again."""
        dataset, shown, revision = self.session.dataset, self.lexicon, self.session.revision(Change.ANY)
        if dataset is None or shown is None or self._revision == revision or self.jobs.running(FIT):
            return
        lexicon = _relabelled(shown, dataset)
        if fits_its_class(lexicon):
            self._revision = revision
            self._adopt(lexicon, keep_place=True)
        else:
            targets = dataset.corpus.targets
            has_documents = lexicon.label is not None and targets.has(targets.train_rows, lexicon.label).any()
            self._fit(dataset, lexicon.label if has_documents else None, keep_place=True)

    def _adopt(self, lexicon: Lexicon, keep_place: bool) -> None:
        before = self.lexicon or lexicon
        renumbered = partial(_same_class, before=before.corpus.targets, after=lexicon.corpus.targets)
        self.lexicon = lexicon
        overlaid = dict.fromkeys(map(renumbered, self.overlaid if keep_place else []))
        self.overlaid = [label for label in overlaid if label is not None]
        if not isinstance(self.reference, Dataset) and not (keep_place and self.reference is None):
            # A class is set against the rest unless the user chose something that still makes sense.
            other = None if self.reference == REST else renumbered(self.reference)
            makes_sense = lexicon.label is not None and other not in (None, lexicon.label)
            self.reference = other if makes_sense else default_reference(lexicon)
        if not keep_place:
            second = None if isinstance(self.reference, Dataset) else self._second
            self.compare_with(self.reference)
            if second:
                self.compare_with_corpus(second)
        elif lexicon.label is not None or lexicon.rows is not before.rows:
            self._contrast_with_reference(lexicon, reorder=False)
        self.lexicon_changed.emit()
        self._update_profile(or_opening=lexicon.label != before.label and not keep_place)
        self._update_pins()

    def fit_rivals(self) -> None:
        """The other models and the held-out comparison, which take longer and so wait until wanted."""
        if (lexicon := self.lexicon) is None or self.judged or self.jobs.running(RIVALS):
            return

        def work(job: Job) -> ModelComparison | None:
            fitted = lexicon.with_fits(FAMILIES, job.part(0, 0.5))
            job.send(lambda: arrived(fitted))
            return judge(fitted, job.part(0.5, 1))

        def arrived(fitted: Lexicon) -> None:
            assert self.lexicon
            self.lexicon = replace(self.lexicon, fits=fitted.fits, uncertainty=fitted.uncertainty)
            self.fits_changed.emit()
            if not set(self.curves) <= set(lexicon.fits):
                self._update_profiles()

        def done(model_comparison: ModelComparison | None) -> None:
            self.model_comparison, self.judged = model_comparison, True
            self.fits_changed.emit()
            if not self.jobs.running(ON_LEXICON + "keyness"):
                self._rebuild_table(reorder=False)

        self.jobs.run(RIVALS, work, done, "Comparing the word models")

    def compare_with(self, reference: Reference) -> None:
        if (lexicon := self.lexicon) is None:
            return
        self.reference = reference
        self._second = self._second if isinstance(reference, Dataset) else None
        self._whole_table = None
        self._contrast_with_reference(lexicon, reorder=True)

    def _contrast_with_reference(self, lexicon: Lexicon, reorder: bool) -> None:
        reference = self.reference

        def done(contrast: Contrast | None) -> None:
            self.contrast = contrast
            self._exponents = ""
            self._rebuild_table(reorder)
            self.comparison_changed.emit()
            if contrast:
                self._compare_exponents(lexicon, contrast)

        def refused(message: str) -> None:
            self.jobs.problem.emit(message)
            self.compare_with(None)

        self.jobs.cancel(ON_LEXICON + "table", ON_LEXICON + "exponents")
        self.jobs.run(ON_LEXICON + "keyness", lambda job: contrast_with(lexicon, reference), done, refused=refused)

    def compare_with_corpus(self, second: Source) -> None:
        """It is read as the first was, unless the user has chosen how."""
        if (loaded := self.session.loaded) is None:
            return
        self.second_corpus = Path(second.path)
        first = loaded.source if second == Source(second.path) else replace(loaded.source, reading=second.reading)

        def done(dataset: Dataset) -> None:
            self._second = second
            self.compare_with(dataset)
            if warnings := import_warnings(dataset.corpus):  # its report has no tab of its own
                self.jobs.problem.emit(" ".join([f"About “{dataset.corpus.documents.name}”:", *warnings]))

        work = partial(load_second_dataset, second.path, first, loaded.dataset)
        self.jobs.run(WORDS + "second corpus", work, done, "Opening the second corpus")

    def _compare_exponents(self, lexicon: Lexicon, contrast: Contrast) -> None:
        def done(a: CorrectedExponent) -> None:
            self._exponents = both_exponents(lexicon.uncertainty["loglog"].a, a)
            self.comparison_changed.emit()

        self.jobs.run(ON_LEXICON + "exponents", contrast.other_exponent, done)

    def _rebuild_table(self, reorder: bool) -> None:
        lexicon, model_comparison = self.lexicon, self.model_comparison
        key = self.contrast.keyness if self.contrast else None
        assert lexicon
        reorder |= self._whole_table is None

        def done(table: Table) -> None:
            self._whole_table = table
            self._apply_filter(reorder)

        self.jobs.run(ON_LEXICON + "table", lambda job: for_screen(lexicon, model_comparison, key), done)

    def set_filter(self, wanted: Filter) -> None:
        self.filter = wanted
        self._apply_filter(reorder=False)

    def _apply_filter(self, reorder: bool) -> None:
        lexicon, whole, wanted = self.lexicon, self._whole_table, self.filter
        contrast = self.contrast
        if lexicon is None or whole is None:
            return

        def work(job: Job) -> tuple[Table, Table | None]:
            kept = np.asarray(whole.column("count").values) >= wanted.least_count
            if wanted.query.text.strip():
                kept &= wanted.query.filter(lexicon.vocabulary, job, contrast.keyness.further if contrast else ())
            table = Table(whole.columns, whole.rows[kept[whole.rows]])
            if contrast is None:
                return table, None
            return table, keyword_table(
                lexicon, contrast.keyness, kept & keywords_among(lexicon, contrast, wanted.keywords)
            )

        def done(tables: tuple[Table, Table | None]) -> None:
            self.table, self.keywords = tables
            self.table_changed.emit(reorder)

        def refused(message: str) -> None:
            done((Table(whole.columns, whole.rows[:0]), None))
            self.query_refused.emit(message)

        self.jobs.run(ON_LEXICON + "filter", work, done, refused=refused)

    def look_at(self, sought: Sought | None) -> None:
        self.sought = sought
        self._update_profile()

    def look_at_word(self, word: int) -> None:
        if self.lexicon:
            self.look_at(self._sought_for(self.lexicon, word))

    def _sought_for(self, lexicon: Lexicon, word: int) -> Sought:
        """Past the vocabulary come the words that only a second corpus has."""
        keys = lexicon.vocabulary.keys
        return (
            Query(self.contrast.keyness.further[word - len(keys)])
            if word >= len(keys) and self.contrast
            else keys[word]
        )

    def follow_categories(self, categories: tuple[Query, ...]) -> None:
        named = {each.text: each for each in categories}

        def now(sought: Sought | None) -> Sought | None:
            return named.get(sought.text) if isinstance(sought, Query) and sought.patterns else sought

        self.pinned = list(filter(None, map(now, self.pinned)))
        self.sought = now(self.sought)
        if categories and self.sought not in categories:
            self.sought = categories[0]
        self._update_profiles()

    def jump_to(self, word: int) -> None:
        """As `look_at_word`, but Back returns from it."""
        if self.lexicon:
            self.session.jump.emit(Place("words", self._sought_for(self.lexicon, word)))

    def show_curve(self, name: str, shown: bool) -> None:
        self.curves = [curve for curve in self.curves if curve != name] + [name] * shown
        self._checked = name if shown else self._checked
        if shown and name in FAMILIES and self.lexicon and name not in self.lexicon.fits:
            self.fit_rivals()
        self._update_profiles()

    def overlay(self, labels: list[int]) -> None:
        self.overlaid = labels
        self._update_profile()

    def toggle_pin(self, sought: Sought) -> None:
        if sought not in self.pinned and len(self.pinned) == MOST_PINNED:
            self.jobs.problem.emit(f"Up to {MOST_PINNED} words can be kept beside the one on show. Remove one first.")
        else:
            self.pinned = [pin for pin in self.pinned if pin != sought] + [sought] * (sought not in self.pinned)
            self.session.edited.emit()
        self._update_pins()

    def keep(self, sought: Sought) -> None:
        if isinstance(sought, Query) and self.lexicon:
            word = sought.word_in(self.lexicon.vocabulary)
            sought = sought if word is None else self.lexicon.vocabulary.keys[word]
        if sought not in self.pinned:
            self.toggle_pin(sought)

    def _update_profiles(self) -> None:
        self._update_profile()
        self._update_pins()

    def _run_profiles(
        self,
        key: str,
        wanted: list[Sought | None],
        labels: list[int],
        done: Callable[[list[Profile]], None],
        or_opening: bool = False,
    ) -> None:
        if (lexicon := self.lexicon) is None:
            return
        curves = list(self.curves)

        def work(job: Job) -> list[Profile]:
            subjects = [subject_of(lexicon, sought, job) for sought in wanted]
            if or_opening and not subjects[0].x.any():
                subjects = [subject_of(lexicon, None, job)]
            return [profile(subject, curves, labels, job) for subject in subjects]

        self.jobs.run(ON_LEXICON + key, work, done, refused=self.query_refused.emit)

    def _update_profile(self, or_opening: bool = False) -> None:
        """`or_opening` gives up a word that the documents lack."""

        def done(profiles: list[Profile]) -> None:
            [self.profile] = profiles
            subject = self.profile.whole
            if subject.word is not None:
                self.sought = subject.lexicon.vocabulary.keys[subject.word]
            self.profile_changed.emit()

        self._run_profiles("profile", [self.sought], self.overlaid, done, or_opening)

    def _update_pins(self) -> None:
        def done(profiles: list[Profile]) -> None:
            self.pinned_profiles = profiles
            self.pins_changed.emit()

        self._run_profiles("pins", list(self.pinned), [], done)
