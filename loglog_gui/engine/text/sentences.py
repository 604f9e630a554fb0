"""What stands between two tokens, and whether a sentence ends there."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..base.arrays import Array, Bools, Ints
from ..runtime.compiled import kernel

NO_STOP, POINT, SURE_STOP = range(3)  # a point may be that of an abbreviation
_TITLES = "mrs?|ms|messrs|mme|mlle|dr|prof|rev|hon|gen|col|capt|lt|sen|gov|st|sra?|jr|hr|fr|nr|vs|cf|bzw"
_ABBREVIATION = re.compile(rf"(?:(?i:{_TITLES})|[^\W\d_I])\.?")
_SURE = re.compile(r"[!?…。！？؟।]|\n[ \t\r]*\n")
_WIDE = 0xE280A6, 0xE38082, 0xEFBC81, 0xEFBC9F, 0xE0A5A4  # those of three bytes


@lru_cache(maxsize=4096)
def stop_in(gap: str) -> int:
    return SURE_STOP if _SURE.search(gap) else POINT if "." in gap[:-1] else NO_STOP


@kernel
def find_stops(data: Array, spans: Array, stops: Array) -> None:
    """`stop_in` of the UTF-8 before each token."""
    for token in range(1, len(spans)):
        start, end = spans[token - 1, 1], spans[token, 0]
        stop, recent, after_line = NO_STOP, 0, False
        for at in range(start, end):
            byte = data[at]
            recent = (recent << 8 | byte) & 0xFFFFFF
            is_wide = recent in _WIDE or recent & 0xFFFF == 0xD89F
            if is_wide or byte == 33 or byte == 63 or (byte == 10 and after_line):
                stop = SURE_STOP
            elif byte == 46 and at < end - 1:
                stop = max(stop, POINT)
            after_line = byte == 10 or (after_line and byte in (32, 9, 13))
        stops[token] = stop


def packed(stops: Array, first: int) -> Ints:
    """Twice the position of each token that follows a stop, and 1 more if that is a point."""
    at = np.flatnonzero(stops != NO_STOP)  # numpy is far quicker on booleans
    codes: Ints = 2 * (first + at) + (stops[at] == POINT)
    return codes


def openings(forms: Sequence[str], ids: Ints, starts: Ints, stops: Ints) -> Bools:
    opens = np.zeros(len(ids) + 1, bool)
    at, is_point = stops >> 1, stops & 1 > 0
    is_short = np.zeros(len(forms), bool)
    before = np.unique(ids[at[is_point] - 1])
    is_short[before] = [_ABBREVIATION.fullmatch(forms[form]) is not None for form in before.tolist()]
    opens[at[~(is_point & is_short[ids[at - 1]])]] = True
    opens[starts] = True
    return opens
