"""The trends on show, which follow the Words page's documents while they are looked at."""

import numpy as np

from ..engine.base.table import Table
from ..engine.base.wording import listed
from ..engine.corpus.dates import AUTO, DECADE, READABLE_GROUPS, YEAR
from ..engine.corpus.series import Series, offered_series
from ..engine.lexicon.lexicon import Lexicon
from ..engine.lexicon.trends import Trends, change_along
from ..engine.views.trend_tables import change_table, halves_sentence
from ..engine.workflow.trends import CLASS, TrendSettings, follow_words, series_of
from .jobs import Job
from .signals import Signal
from .words import ON_LEXICON, WordsState

TREND = ON_LEXICON + "trend/"
MOST_WORDS = 8


def _offered(lexicon: Lexicon, job: Job) -> dict[str, str]:
    """Times first, since that is what most people want."""
    times, others = offered_series(lexicon.corpus.documents, job)
    has_classes = len(lexicon.corpus.targets.scheme.outputs) > 1 and lexicon.label is None
    return times | ({CLASS: CLASS} if has_classes else {}) | others


def _series(lexicon: Lexicon, settings: TrendSettings, job: Job) -> Series:
    """On the command line, bare years are numbers like any others. Too many to read are better shown by decade."""
    series = series_of(lexicon, settings, job)
    if settings.period == AUTO and series.is_time and not series.period:
        return series_of(lexicon, settings.replace(period=DECADE if len(series.names) > READABLE_GROUPS else YEAR), job)
    return series


class TrendsState:
    def __init__(self, words: WordsState) -> None:
        self.changed = Signal[[]]()
        self.changes_found = Signal[[]]()
        self.words = words
        self.jobs = words.jobs
        self.settings = TrendSettings()
        self.offered: dict[str, str] = {}
        self.by = ""  # the field in use, which is the first on offer until the user chooses
        self.trends: Trends | None = None
        self.changes: tuple[Table, str] | None = None  # risers and fallers, and what is compared
        self.refusal = ""
        self._series: tuple[tuple[str, str], Series] | None = None  # after its field and period
        self._is_active = False
        words.session.opened.connect(self._forget)
        words.lexicon_changed.connect(self._outdate)
        words.profile_changed.connect(lambda: None if self.settings.words else self._work_out())

    def _forget(self) -> None:
        self.settings = TrendSettings()

    def _outdate(self) -> None:
        self.jobs.cancel(TREND)
        self.trends = self.changes = self._series = None
        self.offered = {}
        self.refusal = ""
        self.changes_found.emit()
        self._work_out()

    @property
    def followed(self) -> tuple[str, ...]:
        """Until some are typed, the word on show."""
        profile = self.words.profile
        return self.settings.words[:MOST_WORDS] or ((profile.subject.name,) if profile else ())

    @property
    def warnings(self) -> list[str]:
        if (trends := self.trends) is None:
            return []
        series = trends.series
        warnings = list(trends.warnings)
        if series.is_ordered and (
            off := [name for name, place in zip(series.names, series.places, strict=True) if np.isnan(place)]
        ):
            warnings.append(f"Only under Figures, having no place on the axis: {listed(off, 3)}.")
        if len(self.settings.words) > MOST_WORDS:
            warnings.append(f"Only the first {MOST_WORDS} words are followed.")
        return warnings

    def set_active(self, is_active: bool) -> None:
        self._is_active = is_active
        self._work_out()

    def choose(self, **changes: object) -> None:
        self.settings = self.settings.replace(**changes)
        self._work_out()

    def _work_out(self) -> None:
        if self._is_active and (lexicon := self.words.lexicon):
            if self.offered:
                self._follow(lexicon)
            else:
                self.jobs.run(
                    TREND + "rates", lambda job: _offered(lexicon, job), lambda found: self._offer(lexicon, found)
                )
        self.changed.emit()

    def _offer(self, lexicon: Lexicon, offered: dict[str, str]) -> None:
        self.offered = offered
        if offered:
            self._follow(lexicon)
        else:
            self._refused("These documents have no date, class or other value to follow a word across.")

    def _follow(self, lexicon: Lexicon) -> None:
        self.by = self.settings.by if self.settings.by in self.offered else next(iter(self.offered))
        settings, words = self.settings.replace(by=self.by), self.followed
        made_from = settings.by, settings.period
        known = self._series[1] if self._series and self._series[0] == made_from else None

        def work(job: Job) -> Trends:
            return follow_words(lexicon, known or _series(lexicon, settings, job), words, job)

        def done(trends: Trends) -> None:
            self.trends = trends
            self.refusal = ""
            if not known:
                self._series = made_from, trends.series
                self._find_changes(lexicon, trends.series)
            self.changed.emit()

        self.jobs.run(TREND + "rates", work, done, refused=self._refused)

    def _refused(self, message: str) -> None:
        self.trends = None
        self.refusal = message
        self.changed.emit()

    def _find_changes(self, lexicon: Lexicon, series: Series) -> None:
        def work(job: Job) -> tuple[Table, str] | None:
            if not series.is_ordered:
                return None
            placed = np.flatnonzero(np.isfinite(series.places)).tolist()
            change = change_along(lexicon, [series.members[group] for group in placed])
            return change_table(lexicon, change), halves_sentence(series.names[placed[change.first_later]])

        def done(changes: tuple[Table, str] | None) -> None:
            self.changes = changes
            self.changes_found.emit()

        self.jobs.run(TREND + "changes", work, done)
