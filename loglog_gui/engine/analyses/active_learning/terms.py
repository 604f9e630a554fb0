"""The reviewer's own terms, found in the text as it is written."""

from functools import lru_cache

import regex

from ...labels.settings import Terms
from ...text.excerpt import PAGE_CHARACTERS, Highlight

# A letter of a script that parts its words, so that a term cannot begin or end beside it.
_LETTER = r"[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_SIGNS = {"*": r"\w*", "?": r"\w", " ": r"[\s\p{Pd}]+"}
MOST_CHARACTERS = 3 * PAGE_CHARACTERS  # since the window waits
STRENGTH = 0.7


@lru_cache(maxsize=2)
def _pattern(terms: tuple[str, ...]) -> regex.Pattern[str]:
    """The longest first. A hyphen and a space stand for each other."""
    plain = (regex.sub(r"\*+", "*", " ".join(term.replace("-", " ").split())) for term in terms)
    worded = sorted((term for term in plain if term.strip("*? ")), key=len, reverse=True)
    choices = "|".join("".join(_SIGNS.get(letter) or regex.escape(letter) for letter in term) for term in worded)
    edge = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return regex.compile(f"{edge}(?:{choices or '(?!)'}){edge}", regex.IGNORECASE)


def term_marks(text: str, terms: Terms) -> list[Highlight]:
    """Of two that overlap, as “randomised” and “non randomised” do, the one that begins first or else the longer."""
    sides = (terms.speak_for, STRENGTH), (terms.speak_against, -STRENGTH)
    found = (
        Highlight(*match.span(), strength)
        for side, strength in sides
        for match in _pattern(side).finditer(text[:MOST_CHARACTERS])
    )
    marks: list[Highlight] = []
    for mark in sorted(found, key=lambda mark: (mark.start, -mark.end)):
        if not marks or mark.start >= marks[-1].end:
            marks.append(mark)
    return marks
