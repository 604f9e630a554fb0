"""Which spellings count as one word, and which do not count at all."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.resources import resource
from ..corpus.files import read_file
from ..corpus.formats.plain import read_text
from ..corpus.limits import TOKEN_CHARACTERS
from ..corpus.report import Unreadable
from .settings import TextSettings

SPACE = "␣"  # stands for white space within a token, since a plain space parts the words of a phrase
NUMBER = "#"
BATCH = 20_000
COMMONEST_WORDS = 500
LEAST_COVER = 0.15  # of the running words; a language's own list covers a third or more
_ACCENTS = re.compile("[\u0300-\u036f]")  # Latin, Greek and Cyrillic; the marks of Hindi or Thai are vowels


def _simplify(forms: Sequence[str], lowercase: bool, strip_accents: bool) -> list[str]:
    keys = []
    for first in range(0, len(forms), BATCH):
        # As one long string, because calls for each form would cost more than finding the tokens did.
        text = "\0".join(forms[first : first + BATCH]).replace("’", "'")
        if lowercase:
            text = text.lower().replace("ς", "σ")
        if strip_accents:
            text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
        keys += unicodedata.normalize("NFC", text).split("\0")
    return keys


def search_keys(forms: Sequence[str], settings: TextSettings) -> list[str]:
    """Each form without the differences that a search ignores."""
    return _simplify(forms, settings.lowercase, settings.strip_accents)


def read_stop_file(path: Path) -> tuple[str, ...]:
    """Words parted by lines, spaces, commas or semicolons. A comment runs from # or | to the end of its line."""
    try:
        text = read_text(read_file(str(path))).text
    except Unreadable as problem:
        raise LogLogError(f"“{path.name}” cannot be read. {problem.reason}") from None
    return tuple(re.findall(r'[^\s,;"]+', re.sub(r"[#|][^\r\n]*", "", text)))


@lru_cache(maxsize=4)
def stop_words(settings: TextSettings) -> frozenset[str]:
    words = list(settings.stop_words)
    if settings.stop_list != "none" and settings.unit == "words":
        words += resource(f"stop-lists/{settings.stop_list}.txt").read_text(encoding="utf-8").split()
    return frozenset(_simplify(words, True, settings.strip_accents))


def likeliest_stop_words(words: Sequence[str], uses: Ints) -> set[str]:
    """Those of these words that are on the stop list which covers most of the text. None if no list covers much."""
    keys = _simplify(words, True, True)
    commonest = np.argsort(-uses, kind="stable")[:COMMONEST_WORDS].tolist()
    lists = [
        set(_simplify(path.read_text(encoding="utf-8").split(), True, True))
        for path in sorted(resource("stop-lists").glob("*.txt"))
    ]
    covered = [sum(int(uses[word]) for word in commonest if keys[word] in listed) for listed in lists]
    best = lists[int(np.argmax(covered))] if max(covered) >= LEAST_COVER * uses.sum() else set()
    return {word for word, key in zip(words, keys, strict=True) if key in best}


def _stems(settings: TextSettings) -> bool:
    return settings.stem != "none" and settings.unit == "words"


def normalise_tokens(forms: Sequence[str], settings: TextSettings) -> list[str]:
    """The word that each form counts as; empty where it is not counted."""
    words = keys = search_keys(forms, settings)
    if _stems(settings):
        import Stemmer

        # The stemmers need the accents, which therefore go afterwards.
        stemmer = Stemmer.Stemmer(settings.stem, 0)
        accented = _simplify(forms, settings.lowercase, False)
        words = search_keys([stemmer.stemWord(word) or word for word in accented], settings)
    if settings.numbers != "keep":
        number = NUMBER if settings.numbers == "merge" else ""
        words = [number if key.isdecimal() else word for key, word in zip(keys, words, strict=True)]
    if stops := stop_words(settings):
        lowered = keys if settings.lowercase else _simplify(keys, True, False)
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
