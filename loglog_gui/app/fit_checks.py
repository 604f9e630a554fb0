"""The verdict on one curve of the word on show. It follows the histogram, so as never to hold that up."""

from ..engine.lexicon.examples import instructive_failure
from ..engine.lexicon.fit_check import FitCheck, check_fit
from .signals import Signal
from .words import ON_LEXICON, WordsState

CHECK = ON_LEXICON + "check"


class FitChecks:
    def __init__(self, words: WordsState) -> None:
        self.changed = Signal[[]]()
        self.words = words
        self._check: FitCheck | None = None
        words.profile_changed.connect(self._run)
        words.fits_changed.connect(self._run)
        self._run()

    @property
    def check(self) -> FitCheck | None:
        """None until that of the profile on show has come."""
        return self._check if self._check and self._check.profile is self.words.profile else None

    def _run(self) -> None:
        words = self.words
        profile, lexicon, name = words.profile, words.lexicon, words.checked

        def done(check: FitCheck | None) -> None:
            self._check = check
            self.changed.emit()

        if profile and lexicon and name in profile.curves:
            # The rivals may have been fitted since the profile was made.
            fitted = lexicon if lexicon.rows is profile.subject.lexicon.rows else profile.subject.lexicon
            words.jobs.run(CHECK, lambda job: check_fit(profile, name, fitted, job), done)
        else:
            words.jobs.cancel(CHECK)
            done(None)

    def show_failure(self) -> None:
        def done(word: int | None) -> None:
            if word is None:
                self.words.jobs.notice.emit("Log-log fits every word here that can be judged")
            else:
                self.words.session.leaving.emit()
                self.words.look_at_word(word)

        if lexicon := self.words.lexicon:
            self.words.jobs.run(ON_LEXICON + "failure", lambda job: instructive_failure(lexicon), done)
