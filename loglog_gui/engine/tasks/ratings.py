"""Ratings as people type them: 4, 4.0, “4,0”, “4 stars”, “4/5” and “★★★★☆” are one step."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from ..base.errors import LogLogError
from ..base.values import MISSING, key_of

_NUMBER = r"[+-]?\d{1,9}(?:\.\d{1,20}|,\d{1,2})?(?:e[+-]0\d)?"  # 1,000 may be one or a thousand
_UNIT = r"(?:[ -]?(?:stars?|points?|pts?|sterne?|étoiles?|estrellas?|stell[ae]|[*★⭐%]))?"
_RATING = re.compile(
    rf"(?P<number>{_NUMBER}){_UNIT}(?: ?(?:/|out of|of|von|sur|de) ?(?P<top>\d{{1,3}})(?:[.,]0)?{_UNIT})?"
    r"(?: ?[-–=:.(] ?[^\W\d]\D*)?"  # “4 = agree”
)
_WORDED = re.compile(rf"\D+ \((?P<number>{_NUMBER})\)")  # “agree (4)”
_STARS = re.compile(r"([★⭐*]+)☆*")


def _match(cell: str) -> re.Match[str] | None:
    key = key_of(cell).replace("−", "-").replace("\N{VARIATION SELECTOR-16}", "")
    if stars := _STARS.fullmatch(key):
        key = str(len(stars[1]))
    return _RATING.fullmatch(key) or _WORDED.fullmatch(key)


def number_in(cell: str) -> str:
    """In one spelling. Empty if the cell is no rating."""
    if not (match := _match(cell)):
        return ""
    return unicodedata.normalize("NFKC", f"{Decimal(match['number'].replace(',', '.')).normalize() + 0:f}")


def _check_one_top(cells: Sequence[str]) -> None:
    by_top = {int(top): cell for cell in cells if (match := _match(cell)) and (top := match.groupdict().get("top"))}
    if len(by_top) > 1:
        first, second, *_ = by_top.values()
        raise LogLogError(f"“{first}” and “{second}” are on different scales. Put all the ratings on one.")


def read_ratings(cells: Sequence[str], scale: Sequence[str]) -> list[str]:
    """A cell that is no step stays as it is, since it may yet be renamed or left out."""
    distinct = list(dict.fromkeys(cells))
    steps = {number_in(step): step for step in scale if number_in(step)} | {key_of(step): step for step in scale}
    _check_one_top([cell for cell in distinct if key_of(cell) not in steps])

    def step_of(cell: str) -> str:
        number = number_in(cell)
        return steps.get(key_of(cell)) or steps.get(number) or number or ("" if key_of(cell) in MISSING else cell)

    read = {cell: step_of(cell) for cell in distinct}
    return [read[cell] for cell in cells]
