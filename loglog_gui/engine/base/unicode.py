"""Unicode normalisation in time that grows no faster than the text.

`unicodedata` puts each run of combining marks in order by insertion sort. A long run is therefore sorted beforehand,
which gives the same result.
"""

import unicodedata
from itertools import groupby
from typing import Literal

import regex

_LONG_RUN = regex.compile(r"\p{M}{32,}")


def _in_canonical_order(run: regex.Match[str]) -> str:
    marks = "".join(unicodedata.normalize("NFD", mark) for mark in run[0])
    stretches = groupby(marks, lambda mark: unicodedata.combining(mark) > 0)  # nothing moves past class 0
    return "".join("".join(sorted(stretch, key=unicodedata.combining)) for _, stretch in stretches)


def normalise(form: Literal["NFC", "NFD"], text: str) -> str:
    if unicodedata.is_normalized(form, text):  # it stops at the first marks that are out of order
        return text
    return unicodedata.normalize(form, _LONG_RUN.sub(_in_canonical_order, text))
