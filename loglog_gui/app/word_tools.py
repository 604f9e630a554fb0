"""What the tabs of the Words page work out from the lexicon and the word on show."""

from typing import NamedTuple

import numpy as np

from ..engine.analyses.words.collocates import collocates
from ..engine.analyses.words.concordance import Thinned, Thinning, concordance, thin
from ..engine.analyses.words.fit_check import FitCheck, check_fit
from ..engine.analyses.words.hits import Hits, Span, Spread, spread
from ..engine.analyses.words.lexicon import Lexicon
from ..engine.analyses.words.ngrams import Ngrams, find_ngrams
from ..engine.analyses.words.overview import Cloud, burstiness_map, instructive_failure, zipf_plot
from ..engine.analyses.words.profile import Profile, Subject
from ..engine.analyses.words.query import Query
from ..engine.analyses.words.tables import collocate_table, ngram_table
from ..engine.analyses.words.working import Surface, Values, Working, likelihood_surface, work_through
from ..engine.base.progress import Progress
from ..engine.base.table import Table
from .derived import Derived
from .jobs import JobRunner
from .signals import Signal
from .words import ON_LEXICON, WordsState

CLOUDS = {"map": burstiness_map, "zipf": zipf_plot}


class Counted(NamedTuple):
    ngrams: Ngrams
    table: Table


def _count(sought: tuple[Lexicon, int], progress: Progress) -> Counted:
    ngrams = find_ngrams(*sought, progress)
    return Counted(ngrams, ngram_table(ngrams))


def _containing(counted: Counted, query: Query, progress: Progress) -> Table:
    ngrams, whole = counted
    return (
        Table(whole.columns, whole.rows[ngrams.containing(query, progress)[whole.rows]])
        if query.text.strip()
        else whole
    )


def _collocates(subject: Subject, span: Span, progress: Progress) -> Table:
    return collocate_table(collocates(subject.hits, subject.lexicon, span))


def _spread(subject: Subject, progress: Progress) -> Spread:
    return spread(subject.hits, subject.lexicon.rows, subject.lexicon.label)


class Concordance(Derived[tuple[Table, Thinned]]):
    """Every line, and those of them that are kept."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "lines", keeps_refusal=True)

    def thin(self, hits: Hits | None, thinning: Thinning) -> None:
        whole = self.value[0] if self.value and self.of[0] is hits else None
        self.ask(lambda hits, thinning, job: (whole or concordance(hits), thin(hits, thinning, job)), hits, thinning)


class WordTools:
    def __init__(self, words: WordsState) -> None:
        self.words = words
        self.session = words.session
        self.jobs = jobs = words.jobs
        self.lexicon: Lexicon | None = None  # as it was announced: the rivals' fits do not make it another
        self.ngram_length = 3
        self.span = Span()
        self.subject: Subject | None = None  # the word on show; other curves leave it the same
        self.keeps_place = False  # since only its documents' labels have changed
        self.subject_changed = Signal[[]]()
        self.cloud_kind = "map"
        self.check = Derived[FitCheck](jobs, "check")  # apart from the histogram, so as never to hold that up
        self.spread = Derived[Spread](jobs, "spread")
        self.lines = Concordance(jobs)
        self.collocates = Derived[Table](jobs, "collocates")
        self.counted = Derived[Counted](jobs, "n-grams", title="Counting n-grams", keeps_refusal=True)
        self.ngrams = Derived[Table](jobs, "matching n-grams", self.counted.wanted, keeps_refusal=True)
        self.cloud = Derived[Cloud](jobs, "cloud")
        self.surface = Derived[Surface](jobs, "surface")
        self.working = Derived[Working](jobs, "working")
        words.lexicon_changed.connect(self._take_lexicon)
        words.profile_changed.connect(self._take_subject)
        words.table_changed.connect(lambda reordered: self._follow())
        for signal in (words.profile_changed, words.fits_changed, self.counted.arrived):
            signal.connect(self._follow)

    def _take_lexicon(self) -> None:
        self.lexicon = self.words.lexicon
        self._follow()

    def _take_subject(self) -> None:
        subject, before = self.words.profile.whole if self.words.profile else None, self.subject
        is_same = False
        if subject and before and (subject.name, subject.word) == (before.name, before.word):
            is_same = subject.lexicon.rows is before.lexicon.rows and np.array_equal(subject.x, before.x)
            if is_same and subject.lexicon.corpus is before.lexicon.corpus:
                return
        self.subject, self.keeps_place = subject, is_same
        if not is_same:
            self.collocates.follow(_collocates, subject, self.span)
        self.subject_changed.emit()

    def _follow(self) -> None:
        lexicon, profile, name = self.lexicon, self.words.profile, self.words.checked
        word = profile.whole.word if profile else None
        self.spread.follow(_spread, self.subject)
        self.counted.follow(_count, (lexicon, self.ngram_length) if lexicon else None)
        self.ngrams.follow(_containing, self.counted.value, self.words.filter.query)
        self.cloud.follow(lambda lexicon, kind, word, job: CLOUDS[kind](lexicon, word), lexicon, self.cloud_kind, word)
        self.surface.follow(lambda each, job: likelihood_surface(each), profile if profile and profile.curves else None)
        if profile and (latest := self.words.lexicon) and name in profile.curves:
            # The rivals may have been fitted since the profile was made.
            fitted = latest if latest.rows is profile.whole.lexicon.rows else profile.whole.lexicon
            self.check.follow(check_fit, profile, name, fitted)
        else:
            self.check.clear()

    def find_ngrams(self, length: int) -> None:
        self.ngram_length = length
        self._follow()

    def choose_cloud(self, kind: str) -> None:
        self.cloud_kind = kind
        self._follow()

    def set_span(self, span: Span) -> None:
        self.span = span
        self.collocates.follow(_collocates, self.subject, span)

    def work_through(self, profile: Profile | None, values: Values) -> None:
        self.working.ask(lambda profile, values, job: work_through(profile, values), profile, values)

    def show_failure(self) -> None:
        def done(word: int | None) -> None:
            if word is None:
                self.jobs.notice.emit("Log-log fits every word here that can be judged")
            else:
                self.session.leaving.emit()
                self.words.look_at_word(word)

        if lexicon := self.words.lexicon:
            self.jobs.run(ON_LEXICON + "failure", lambda job: instructive_failure(lexicon), done)
