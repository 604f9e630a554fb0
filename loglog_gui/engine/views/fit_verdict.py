"""Whether a curve fits a word, in words and as a table."""

import numpy as np

from ..base.table import Column, Table
from ..base.wording import counted, with_capital
from ..lexicon.fit_check import FitCheck
from ..lexicon.goodness import Goodness
from .rivalry import in_a_sentence


def _span(low: int, high: int | None) -> str:
    return f"{low:,} or more" if high is None else f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _p(found: Goodness) -> str:
    return "p < 0.001" if found.p < 0.001 else f"p = {found.p:.{3 if found.p < 0.1 else 2}f}"


def fit_verdict(check: FitCheck) -> str:
    found = check.goodness
    name = in_a_sentence(check.name)
    if not found.is_judged:
        return f"Too few documents have it, or repeat it, to test whether {name} fits."
    if found.fits:
        return f"{with_capital(name)} fits: chance explains the gaps ({_p(found)})."
    which = "without it" if found.high == 0 else f"with {_span(found.low, found.high)}"
    expected = counted(round(found.expected), "document") if found.expected >= 0.5 else "no document"
    gap = f"it expects {expected} {which}, and finds {found.observed:,}"
    sentence = f"{with_capital(name)} does not fit ({_p(found)}): {gap}."
    if check.better is None:
        return sentence
    rival, its = check.better
    does = f"fits ({_p(its)})" if its.fits else "comes nearest, though no curve passes"
    return f"{sentence} {with_capital(in_a_sentence(rival))} {does}."


def expectation_table(check: FitCheck) -> Table:
    """A row for each bar of the histogram."""
    seen = check.profile.observed
    low, high = check.low.documents, check.high.documents
    spans = [
        _span(first, end - 1) for first, end in zip(seen.edges[:-1].tolist(), seen.edges[1:].tolist(), strict=True)
    ]
    off = np.where(seen.documents < low, "too few", np.where(seen.documents > high, "too many", "")).tolist()
    chance = "Of 100 corpora drawn from the curve, 95 or more would have between From and To."
    columns = [
        Column("occurrences", "Occurrences", spans, help="In one document.", ranks=seen.edges[:-1]),
        Column("observed", "Observed", seen.documents.astype(np.int64), ",", "Documents with so many."),
        Column("expected", "Expected", check.profile.curves[check.name].expected.documents, ",.1f", "By the curve."),
        Column("low", "From", low.astype(np.int64), ",", chance),
        Column("high", "To", high.astype(np.int64), ",", chance),
        Column("outside", "Outside", off, help="Chance alone puts up to one bar in twenty outside."),
    ]
    return Table(columns, np.arange(len(spans)))
