"""How text becomes words."""

from dataclasses import dataclass

from ..base.patterns import compile_pattern
from ..base.settings import Settings, setting

_STOP_LISTS = (
    "danish dutch english finnish french german hungarian italian nepali norwegian portuguese russian "
    "spanish swedish turkish"
)
_MORE_STEMMERS = "arabic armenian basque catalan greek hindi indonesian irish lithuanian romanian serbian tamil yiddish"
# Saved runs hold a hash of these, in this order. Never add to them.
_ALWAYS_SIGNED = (
    "lowercase strip_accents numbers stop_list stop_words stem unit token_pattern ngrams min_df max_df max_words "
    "strip_headers strip_quotes strip_signatures strip_pattern"
)


def _languages(names: str) -> dict[str, str]:
    return {"none": "None"} | {name: name.capitalize() for name in sorted(names.split())}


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
        choices=_languages(_STOP_LISTS),
    )
    stop_words: tuple[str, ...] = setting((), "Own stop words", "More words to leave out.", zero="word, word, …")
    stem: str = setting(
        "none",
        "Stemming",
        "Count walks and walked as walk (Snowball).",
        choices=_languages(f"{_STOP_LISTS} {_MORE_STEMMERS}"),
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
    ngrams: int = setting(1, "Longest phrase", "Also count runs of up to this many tokens (n-grams).", bounds=(1, 6))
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

    def __post_init__(self) -> None:
        super().__post_init__()
        for pattern in filter(None, (self.token_pattern, self.strip_pattern)):
            compile_pattern(pattern)

    @property
    def signature(self) -> str:
        """For fingerprints. A newer setting counts only when it is changed, so adding one outdates no saved run."""
        names = dict.fromkeys([*_ALWAYS_SIGNED.split(), *sorted(declared.name for declared, _ in self.changes())])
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
        return self.for_words._without("lowercase", "strip_accents", "numbers", "stop_list", "stop_words", "stem")

    def unused(self) -> set[str]:
        return {"token_pattern", "stop_list", "stem"} if self.unit == "characters" else set()
