"""Which spellings count as one word, and which do not count at all."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ..base.arrays import Ints, batched
from ..base.errors import LogLogError, Unreadable
from ..base.resources import resource
from ..base.unicode import normalise
from ..corpus.files import read_file
from ..corpus.formats.plain import read_text
from ..corpus.limits import TOKEN_CHARACTERS
from .languages import STOP_LISTS
from .lemmas import lemmas_of
from .rewriting import rewrite, typesetting
from .settings import TextSettings

SPACE = "␣"  # stands for white space within a token, since a plain space parts the words of a phrase
NUMBER = "#"
BATCH = 20_000
COMMONEST_WORDS = 500
LEAST_COVER = 0.15  # of the running words; a language's own list covers a third or more
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ACCENTS = re.compile("[\u0300-\u036f]")  # Latin, Greek and Cyrillic; the marks of Hindi or Thai are vowels
# A letter of its own, such as й, keeps its mark.
_ACCENTS_ONLY = re.compile("[\u0300-\u036f](?<![иИуУ]\u0306)(?<![іІ]\u0308)")
# Hebrew points and cantillation, then Arabic vowel signs and Quranic marks; not the hamza, which is spelling.
OPTIONAL_MARKS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed]"
)
_JOINERS = re.compile("\u200c|\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])")  # but not those within an emoji
_FOR_STOP_LISTS = TextSettings(strip_accents=True)


def _simplified(text: str, settings: TextSettings) -> str:
    text = text.replace("’", "'")
    if settings.cleans_up:
        text = _JOINERS.sub("", rewrite(text, [typesetting])).replace("ʼ", "'")
    if settings.lowercase:
        if settings.rules.dotless_i:
            text = text.replace("I", "ı")
        if settings.rules.dotless_i or settings.cleans_up:
            text = text.replace("İ", "i")  # for which `lower` gives an i with a second dot
        text = text.lower().replace("ς", "σ")
    if settings.rules.optional_marks or (settings.strip_accents and settings.cleans_up):
        text = OPTIONAL_MARKS.sub("", text)
    if settings.strip_accents and settings.cleans_up:
        text = _ACCENTS_ONLY.sub("", normalise("NFD", text)).replace("ı", "i")
    elif settings.strip_accents:
        text = _ACCENTS.sub("", normalise("NFD", text))
    return normalise("NFC", text)


def search_keys(forms: Sequence[str], settings: TextSettings) -> list[str]:
    """Each form without the differences that a search ignores."""
    # As one long string, because calls for each form would cost more than finding the tokens did.
    return [key for some in batched(forms, BATCH) for key in _simplified("\0".join(some), settings).split("\0")]


def read_stop_file(path: Path) -> tuple[str, ...]:
    """Words parted by lines, spaces, commas or semicolons. A comment runs from # or | to the end of its line."""
    try:
        text = read_text(read_file(str(path))).text
    except Unreadable as problem:
        raise LogLogError(f"“{path.name}” cannot be read. {problem.reason}") from None
    return tuple(re.findall(r'[^\s,;"]+', re.sub(r"[#|][^\r\n]*", "", text)))


def _stop_list(language: str) -> list[str]:
    return resource(f"stop-lists/{language}.txt").read_text(encoding="utf-8").split()


@lru_cache(maxsize=4)
def stop_words(settings: TextSettings) -> frozenset[str]:
    words = list(settings.stop_words)
    if settings.stop_list != "none" and settings.unit == "words":
        words += _stop_list(settings.stop_list)
    return frozenset(search_keys(words, settings.replace(lowercase=True)))


@cache
def _plain_stop_lists() -> dict[str, set[str]]:
    return {language: set(search_keys(_stop_list(language), _FOR_STOP_LISTS)) for language in STOP_LISTS}


def likeliest_stop_words(words: Sequence[str], uses: Ints) -> set[str]:
    """Those of these words that are on the stop list which covers most of the text. None if no list covers much."""
    keys = search_keys(words, _FOR_STOP_LISTS)
    best = _plain_stop_lists().get(likeliest_language(words, uses), set())
    return {word for word, key in zip(words, keys, strict=True) if key in best}


def likeliest_language(words: Sequence[str], uses: Ints) -> str:
    """That whose stop list covers most of the text. Empty if none covers much."""
    commonest = np.argsort(-uses, kind="stable")[:COMMONEST_WORDS]
    keys = search_keys([words[word] for word in commonest.tolist()], _FOR_STOP_LISTS)
    covered = {
        language: int(uses[commonest] @ np.array([key in listed for key in keys], np.int64))
        for language, listed in _plain_stop_lists().items()
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] >= max(LEAST_COVER * uses.sum(), 1) else ""


def _stems(settings: TextSettings) -> bool:
    return settings.stem != "none" and settings.unit == "words"


def headwords(forms: Sequence[str], settings: TextSettings) -> Sequence[str]:
    """Each form's lemma, with its capitals and accents; without lemmas, the forms themselves."""
    if not settings.lemmatises:
        return forms
    return lemmas_of(search_keys(forms, settings.replace(lowercase=False, strip_accents=False)), settings)


def normalise_tokens(forms: Sequence[str], settings: TextSettings) -> list[str]:
    """The word that each form counts as; empty where it is not counted."""
    keys = search_keys(forms, settings)
    heads = headwords(forms, settings)
    words = head_keys = search_keys(heads, settings) if settings.lemmatises else keys
    if _stems(settings):
        import Stemmer

        # The stemmers need the accents, which therefore go afterwards.
        stemmer = Stemmer.Stemmer(settings.stem, 0)
        accented = search_keys(heads, settings.replace(strip_accents=False))
        as_typed = ("#", "@") if settings.social_tokens else ()
        stems = [word if word.startswith(as_typed) else stemmer.stemWord(word) or word for word in accented]
        words = search_keys(stems, settings)
    if settings.numbers != "keep":
        is_number = _NUMBER.fullmatch if settings.keeps_whole else str.isdecimal
        number = NUMBER if settings.numbers == "merge" else ""
        words = [number if is_number(key) else word for key, word in zip(keys, words, strict=True)]
    if stops := stop_words(settings):
        for listed in (keys, head_keys) if settings.lemmatises else (keys,):
            lowered = listed if settings.lowercase else search_keys(listed, settings.replace(lowercase=True))
            words = ["" if key in stops else word for key, word in zip(lowered, words, strict=True)]
    if max(map(len, forms), default=0) > TOKEN_CHARACTERS:
        words = ["" if len(form) > TOKEN_CHARACTERS else word for form, word in zip(forms, words, strict=True)]
    return words


def stemmer_version(settings: TextSettings) -> str:
    """Empty if nothing is stemmed."""
    if not _stems(settings):
        return ""
    import Stemmer

    return str(Stemmer.version())
