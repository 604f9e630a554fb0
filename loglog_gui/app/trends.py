"""The trends on show, which follow the Words page's documents while they are looked at."""

from functools import partial

import numpy as np

from ..engine.analyses.trends.tables import change_table, halves_sentence
from ..engine.analyses.trends.trends import Trends, change_along
from ..engine.analyses.trends.use_case import CLASS, TrendSettings, follow_words, series_of
from ..engine.analyses.words.hits import Hits
from ..engine.analyses.words.lexicon import Lexicon
from ..engine.base.errors import LogLogError
from ..engine.base.progress import Progress
from ..engine.base.table import Table
from ..engine.base.wording import listed
from ..engine.corpus.dates import AUTO, DECADE, READABLE_GROUPS, YEAR
from ..engine.corpus.series import Series, offered_series
from .derived import Derived, Wanted
from .dictionary import DictionaryState
from .signals import Signal
from .word_tools import Concordance
from .words import Sought

MOST_CATEGORIES = 8  # in one figure


def _offered(lexicon: Lexicon, job: Progress) -> dict[str, str]:
    """Times first, since that is what most people want."""
    times, others = offered_series(lexicon.corpus.documents, job)
    has_classes = len(lexicon.corpus.targets.scheme.outputs) > 1 and lexicon.label is None
    if not (times or has_classes or others):
        raise LogLogError("These documents have no date, class or other value to follow a word across.")
    return times | ({CLASS: CLASS} if has_classes else {}) | others


def _series(lexicon: Lexicon, settings: TrendSettings, job: Progress) -> Series:
    """On the command line, bare years are numbers like any others. Too many to read are better shown by decade."""
    of = partial(series_of, lexicon.corpus, lexicon.rows, lexicon.lengths.each)
    series = of(settings, job)
    if settings.period == AUTO and series.is_time and not series.period:
        return of(settings.replace(period=DECADE if len(series.names) > READABLE_GROUPS else YEAR), job)
    return series


def _changes(lexicon: Lexicon, series: Series, every: bool, job: Progress) -> tuple[Table, str] | None:
    """Risers and fallers, and what is compared."""
    if not series.is_ordered:
        return None
    placed = np.flatnonzero(np.isfinite(series.places)).tolist()
    change = change_along(lexicon, [series.members[group] for group in placed])
    return change_table(lexicon, change, every), halves_sentence(series.names[placed[change.first_later]])


def _hits_in(trends: Trends, word: int, group: int, job: Progress) -> Hits:
    subject = trends.lines[word].subject
    return subject.hits.within(subject.lexicon.rows[trends.series.members[group]])


class TrendsState:
    def __init__(self, dictionary: DictionaryState) -> None:
        self.changed = Signal[[]]()  # the settings, what is on offer, or the refusal
        self.words = words = dictionary.words
        self._dictionary = dictionary
        self.lists_every_change = False  # and not only the significant
        self.jobs = jobs = words.jobs
        self.settings = TrendSettings()
        self.wanted = wanted = Wanted()
        self.offered = Derived[dict[str, str]](jobs, "trend/fields", wanted, keeps_refusal=True)
        self._series = Derived[Series](jobs, "trend/series", wanted, keeps_refusal=True)
        self.trends = Derived[Trends](jobs, "trend/rates", wanted, keeps_refusal=True)
        self.changes = Derived[tuple[Table, str]](jobs, "trend/changes", wanted)
        self.hits = Derived[Hits](jobs, "trend/hits")  # behind one point
        self.lines = Concordance(jobs)
        self._lexicon: Lexicon | None = None
        words.session.opened.connect(self._forget)
        words.lexicon_changed.connect(self._take_lexicon)
        self.trends.changed.connect(self.hits.clear)
        for signal in (
            words.profile_changed,
            words.pins_changed,
            self.offered.arrived,
            self._series.arrived,
            self.trends.arrived,
        ):
            signal.connect(self._follow)

    def _forget(self) -> None:
        self.settings = TrendSettings()

    def _take_lexicon(self) -> None:
        self._lexicon = self.words.lexicon
        self._follow()

    @property
    def by(self) -> str:
        """The field in use, which is the first on offer until the user chooses."""
        offered = self.offered.value or {}
        return self.settings.by if self.settings.by in offered else next(iter(offered), "")

    @property
    def refusal(self) -> str:
        return self.offered.refusal or self._series.refusal or self.trends.refusal

    @property
    def followed(self) -> tuple[Sought, ...]:
        """Those that are kept, and the word on show. A category that stands alone brings the others."""
        pinned, sought, categories = self.words.pinned, self.words.sought, self._dictionary.settings.categories
        if sought in categories and not pinned:
            first = categories.index(sought) // MOST_CATEGORIES * MOST_CATEGORIES
            return categories[first : first + MOST_CATEGORIES]
        return tuple(dict.fromkeys([*pinned, *filter(None, [sought])]))

    @property
    def warnings(self) -> list[str]:
        if (trends := self.trends.value) is None:
            return []
        series = trends.series
        warnings = list(trends.warnings)
        if series.is_ordered and (
            off := [name for name, place in zip(series.names, series.places, strict=True) if np.isnan(place)]
        ):
            warnings.append(f"Only under Figures, having no place on the axis: {listed(off, 3)}.")
        return warnings

    def choose(self, **changes: object) -> None:
        self.settings = self.settings.replace(**changes)
        self._follow()

    def list_every_change(self, every: bool) -> None:
        self.lists_every_change = every
        self._follow()

    def find_hits(self, word: int, group: int) -> None:
        self.hits.ask(_hits_in, self.trends.value, word, group)

    def _follow(self) -> None:
        lexicon = self._lexicon
        self.offered.follow(_offered, lexicon)
        self._series.follow(_series, lexicon if self.by else None, self.settings.replace(by=self.by, words=()))
        if (series := self._series.value) is None:
            self.trends.clear()
            self.changes.clear()
        elif self._series.is_current:
            self.trends.follow(follow_words, lexicon, series, self.followed)
            self.changes.follow(_changes, lexicon, series, self.lists_every_change)
        self.changed.emit()
