"""How text becomes words."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..base.settings import Settings, setting
from ..runtime.patterns import compile_pattern
from .languages import AUTO, LANGUAGES, LEMMA_CODES, NONE, RULES, STEMMERS, STOP_LISTS, Rules

FIRST_TOKENISER, TOKENISER = "1", "3"
_FIRST_DEFAULTS = {"tokeniser": FIRST_TOKENISER, "strip_html": False, "join_broken_words": False}
# Saved runs hold a hash of these, in this order. Never add to them.
_ALWAYS_SIGNED = (
    "lowercase strip_accents numbers stop_list stop_words stem unit token_pattern ngrams min_df max_df max_words "
    "strip_headers strip_quotes strip_signatures strip_pattern"
)


def _languages(names: Iterable[str], none: str = "None") -> dict[str, str]:
    return {NONE: none} | {name: name.title() for name in sorted(names)}


@dataclass(frozen=True)
class TextSettings(Settings):
    lowercase: bool = setting(True, "Ignore upper and lower case", "Count The and the as one word.")
    strip_accents: bool = setting(False, "Ignore accents", "Count café and cafe as one word.")
    numbers: str = setting(
        "keep",
        "Numbers",
        "What to do with tokens that are all digits.",
        choices={"keep": "Keep", "merge": "Count all as #", "drop": "Leave out"},
    )
    stop_list: str = setting(
        "none",
        "Stop list",
        "Leave out a language's commonest words. Keep them to study authorship.",
        choices=_languages(STOP_LISTS),
    )
    stop_words: tuple[str, ...] = setting((), "Own stop words", "More words to leave out.", zero="word, word, …")
    stem: str = setting(
        "none",
        "Stemming",
        "Count walks and walked as walk (Snowball).",
        choices=_languages(STEMMERS),
    )
    unit: str = setting(
        "words",
        "Tokens are",
        "With characters, phrases are character n-grams.",
        choices={"words": "Words", "characters": "Characters"},
    )
    token_pattern: str = setting(
        "", "Token pattern", "A regular expression that matches one token.", zero="Letters and digits"
    )
    ngrams: int = setting(
        1, "Longest phrase", "Also count n-grams: 2 adds two-word phrases, or word pairs (bigrams).", bounds=(1, 6)
    )
    min_df: int = setting(1, "Minimum documents", "Leave out words in fewer documents than this.", bounds=(1, 10**6))
    max_df: float = setting(
        1.0, "Maximum share", "Leave out words in more than this share of documents: 0.5 is half.", bounds=(0.001, 1)
    )
    max_words: int = setting(
        0, "Vocabulary size", "Keep only this many of the most frequent words.", bounds=(0, 10**8), zero="All"
    )
    strip_headers: bool = setting(False, "Ignore e-mail headers", "The From: and Subject: lines at the top.")
    strip_quotes: bool = setting(
        False, "Ignore quoted replies", "Lines that start with >, and the line that introduces them."
    )
    strip_signatures: bool = setting(False, "Ignore signatures", "Everything from the last line that is just --.")
    strip_pattern: str = setting(
        "", "Ignore pattern", "Text that matches this regular expression is not counted.", zero="None"
    )
    language: str = setting(
        AUTO,
        "Language",
        "Brings its rules of spelling. Automatic follows the stemmer, lemmas or stop list, and recognises Chinese.",
        choices={AUTO: "Automatic"} | _languages(LANGUAGES, "No special rules"),
    )
    strip_html: bool = setting(True, "Ignore HTML tags", "In cells and plain text. &eacute; then counts as é.")
    strip_addresses: bool = setting(False, "Ignore web and e-mail addresses", "Otherwise each is one token.")
    social_tokens: bool = setting(
        False, "Count hashtags, mentions and emoji", "#rain and @ann are then tokens of their own, as is each emoji."
    )
    join_broken_words: bool = setting(
        True, "Join words broken at line ends", "As in text copied from a printed page. A word's own hyphen stays."
    )
    tokeniser: str = setting(
        TOKENISER,
        "Tokeniser",
        "Version 2 cuts addresses and numbers such as 1,000 into pieces. Version 1 also takes soft hyphens and "
        "ligatures as they come. A saved file keeps its own.",
        choices={version: f"Version {version}" for version in "321"},
    )
    lemmas: str = setting(
        "none",
        "Lemmas",
        "Count went and goes as go, their dictionary form (simplemma). Any stemming comes afterwards.",
        choices=_languages(LEMMA_CODES),
    )

    def __post_init__(self) -> None:
        named = (name for name, code in LEMMA_CODES.items() if code == self.lemmas)
        object.__setattr__(self, "lemmas", next(named, self.lemmas))
        super().__post_init__()
        for pattern in filter(None, (self.token_pattern, self.strip_pattern)):
            compile_pattern(pattern)

    @property
    def lemmatises(self) -> bool:
        return self.lemmas != NONE and self.unit == "words"

    @property
    def cleans_up(self) -> bool:
        return self.tokeniser != FIRST_TOKENISER

    @property
    def keeps_whole(self) -> bool:
        """Addresses, and numbers with a point or a comma."""
        return self.tokeniser == TOKENISER

    @property
    def uses_scanner(self) -> bool:
        return self.unit == "words" and not self.token_pattern

    @property
    def language_in_force(self) -> str:
        if self.language != AUTO:
            return self.language
        implied = (self.stem, self.lemmas, self.stop_list) if self.cleans_up and self.unit == "words" else ()
        return next((language for language in implied if language != NONE), NONE)

    @property
    def rules(self) -> Rules:
        return RULES.get(self.language_in_force, Rules())

    @property
    def proposed(self) -> dict[str, str]:
        """The language's own stop list and stemmer, where it has them and none is chosen yet."""
        available = {"stop_list": STOP_LISTS, "stem": () if self.lemmatises else STEMMERS}
        return {
            name: self.language
            for name, languages in available.items()
            if self.language in languages and getattr(self, name) == NONE and name not in self.unused()
        }

    @property
    def signature(self) -> str:
        """For fingerprints. A newer setting counts only when it is changed, so adding one outdates no saved run."""
        unsigned = {declared.name: declared.default for declared in self.declared()} | _FIRST_DEFAULTS
        changed = {name for name, value in unsigned.items() if getattr(self, name) != value}
        names = dict.fromkeys([*_ALWAYS_SIGNED.split(), *sorted(changed)])
        return f"TextSettings({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    def _without(self, *names: str) -> "TextSettings":
        return self.replace(**{name: self.declaration(name).default for name in names})

    @property
    def for_words(self) -> "TextSettings":
        """Equal for settings that turn a text into the same words. A new setting counts unless it is listed."""
        return self._without("ngrams", "min_df", "max_df", "max_words")

    @property
    def for_tokens(self) -> "TextSettings":
        """Equal for settings that cut a text into the same tokens."""
        cuts_tokens = self.rules.elided or self.rules.segmented
        settings = self.for_words.replace(language=self.language_in_force if cuts_tokens else NONE)
        return settings._without("lowercase", "strip_accents", "numbers", "stop_list", "stop_words", "stem", "lemmas")

    def unused(self) -> set[str]:
        if self.unit == "characters":
            return {"token_pattern", "stop_list", "stem", "lemmas", "social_tokens"}
        return set() if self.uses_scanner else {"social_tokens"}
