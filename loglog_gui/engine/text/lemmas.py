"""Dictionary forms, from simplemma. Saved models rely on these rules, so a change needs a new tokeniser version.

simplemma trusts case: alone, it gives "hausen" for a typed "haus", and "Hat" for a sentence's first word.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import regex

from .languages import LEMMA_CODES
from .settings import TextSettings

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'-]{0,99}")  # so no number, hashtag or address
# Very common words that the dictionaries have wrong or lack. "us" would take the US with it.
_CORRECTIONS = {
    "en": {"gone": "go", "it's": "it", "worse": "bad", "us": "us", "opera": "opera", "americans": "American"},
    "de": {"arbeit": "Arbeit", "sich": "sich", "dass": "dass", "masse": "Masse", "maß": "Maß"},
    "fr": {"l": "le", "d": "de", "qu": "que", "j": "je", "n": "ne", "c": "ce", "s": "se"},
}
_AUXILIARIES = {"sein", "haben", "werden", "können", "müssen", "sollen", "wollen", "dürfen", "mögen"}
_ADJECTIVE_ENDINGS = {"e", "em", "en", "er", "es"}


@lru_cache(maxsize=2)
def _strategy(code: str) -> DefaultStrategy:
    """One for each language, whose dictionary is freed with it. That stays packed, to spare memory."""
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return DefaultStrategy(dictionary_factory=StreamDictionaryFactory())


def _in_todays_spelling(lemma: str, strategy: DefaultStrategy) -> str:
    """The dictionary has both Einfluß and Einfluss. An ß that still stands, as in Fuß, also stands before an ending."""
    is_old = lemma.endswith("ß") and not strategy.is_dictionary_member(lemma + "es", "de")
    return lemma[:-1] + "ss" if is_old and strategy.is_dictionary_member(lemma[:-1] + "sses", "de") else lemma


def _german(form: str, strategy: DefaultStrategy) -> str | None:
    """The capital decides only between a noun and a full verb that are spelt alike, as Fragen and fragen are."""
    if len(form) < 3:  # US and IS, say
        return None
    lower = form.lower()
    if form.isupper() and strategy.is_dictionary_member(lower.capitalize().replace("ss", "ß"), "de"):
        lower = lower.replace("ss", "ß")
    lemma = strategy.get_lemma(lower.capitalize(), "de")
    if strategy.is_dictionary_member(lower, "de"):
        other = strategy.get_lemma(lower, "de") or lower
        is_adjective = lower.removeprefix(other) in _ADJECTIVE_ENDINGS
        is_full_verb = other.endswith("n") and not is_adjective and other not in _AUXILIARIES
        is_bare_imperative = other == lower + "en"  # far rarer than its noun
        lemma = lemma if is_full_verb and (form[0].isupper() or is_bare_imperative) else other
    lemma = lemma or strategy.get_lemma(lower, "de")
    return lemma and _in_todays_spelling(lemma, strategy)


def _lemma(form: str, code: str, settings: TextSettings) -> str:
    lower = (form.replace("I", "ı") if code == "tr" else form).replace("İ", "i").lower()
    if not _WORD.fullmatch(form) or (code == "en" and lower.endswith("n't")):  # which would lose its negation
        return form
    strategy = _strategy(code)
    lemma = _CORRECTIONS.get(code, {}).get(lower) or (
        _german(form, strategy) if code == "de" else strategy.get_lemma(lower, code)
    )
    if not lemma or lemma.lower() == lower or not _WORD.fullmatch(lemma):
        return form
    if settings.lowercase:
        return lemma
    capitals = len(lemma) if form.isupper() and len(form) > 1 else int(form[0].isupper())
    start = lemma[:capitals].replace("i", "İ") if code == "tr" else lemma[:capitals]
    return start.upper() + lemma[capitals:].lower()


def lemmas_of(forms: Sequence[str], settings: TextSettings) -> list[str]:
    """Each depends on its form alone, so new text is treated as the corpus was. An unknown form is its own lemma."""
    return [_lemma(form, LEMMA_CODES[settings.lemmas], settings) for form in forms]


def lemmatiser_version(settings: TextSettings) -> str:
    """Empty without lemmas."""
    if not settings.lemmatises:
        return ""
    import simplemma

    return simplemma.__version__
