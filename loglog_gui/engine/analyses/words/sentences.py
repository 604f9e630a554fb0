"""A word's profile, and whether a curve fits it, in words."""

import numpy as np

from ...base.table import Column, Table
from ...base.wording import counted, joined, p_text, superscript, with_capital
from .fit_check import FitCheck
from .lexicon import PASSAGE
from .model_comparison import in_a_sentence
from .profile import Elsewhere, Profile, Subject


def _rarity(share: float, noun: str) -> str:
    if share < 1e-300:
        return "never"
    if share > 0.1:
        return f"in {share:.0%} of {noun}s"
    if share > 1e-7:
        return f"once in {float(f'{1 / share:.2g}'):,.0f} {noun}s"
    return f"once in 10{superscript(round(-np.log10(share)))} {noun}s"


def _occurs(elsewhere: Elsewhere) -> str:
    places = {
        "other classes": elsewhere.other_classes,
        "documents with no class": elsewhere.unlabelled,
        "the test documents": elsewhere.test,
    }
    parts = [f"{counted(uses, 'time')} in {place}" for place, uses in places.items() if uses]
    return f" It occurs {joined(parts)}." if parts else ""


def _absence(subject: Subject, elsewhere: Elsewhere | None) -> str:
    """“It does not occur” is only one of the reasons for finding nothing."""
    name = subject.name
    settings = subject.lexicon.vocabulary.dataset.settings
    if not subject.is_countable:
        rule = "matches of the token pattern" if settings.token_pattern else "words and numbers"
        return f"“{name}” is not counted: only {rule} are. To count it, change “Token pattern” in the text settings."
    in_part = settings.strip_headers or settings.strip_quotes or settings.strip_signatures or settings.strip_pattern
    where = "the counted parts of these documents" if in_part else "these documents"
    absent = f"No word in {where} matches “{name}”" if subject.is_pattern else f"“{name}” does not occur in {where}"
    rest = _occurs(elsewhere) if elsewhere else ""
    return f"{absent}, so there is nothing to fit.{rest}"


def where_found(profile: Profile) -> str:
    subject, lexicon = profile.subject, profile.subject.lexicon
    if not subject.is_countable:
        return "Not counted"
    within = f"{np.count_nonzero(subject.x):,} of {counted(len(subject.x), lexicon.noun)}"
    found = f"{counted(int(subject.x.sum()), 'time')} in {within}"
    why = f". The documents are few and long, so they are measured in passages of about {PASSAGE:,} words."
    return found + why * lexicon.is_cut


def word_sentence(profile: Profile) -> str:
    subject = profile.subject
    burst = profile.burst
    if burst is None:
        return _absence(subject, profile.elsewhere)
    whole = "the corpus" if subject.lexicon.label is None else "this class"
    if len(subject.lexicon.corpus.targets.test_rows):
        whole = f"the training part of {whole}"
    noun = subject.lexicon.noun
    by_loglog = _rarity(burst.loglog_share, noun)
    by_unigram = _rarity(burst.unigram_share, noun).removesuffix(f" {noun}s").removesuffix(" of")
    return (
        f"A {noun} with {burst.count:,} or more of “{subject.name}” is expected {by_loglog} by log-log and "
        f"{by_unigram} by unigram; {whole} has {burst.documents:,} in {len(subject.x):,}."
    )


def _span(low: int, high: int | None) -> str:
    return f"{low:,} or more" if high is None else f"{low:,}" if low == high else f"{low:,} to {high:,}"


def fit_verdict(check: FitCheck) -> str:
    found = check.goodness
    name, noun = in_a_sentence(check.name), check.profile.subject.lexicon.noun
    if not found.is_judged:
        return f"Too few {noun}s have it, or repeat it, to test whether {name} fits."
    if found.fits:
        return f"{with_capital(name)} fits: chance explains the gaps ({p_text(found.p, 'p')})."
    which = "without it" if found.high == 0 else f"with {_span(found.low, found.high)}"
    expected = counted(round(found.expected), noun) if found.expected >= 0.5 else f"no {noun}"
    gap = f"it expects {expected} {which}, and finds {found.observed:,}"
    sentence = f"{with_capital(name)} does not fit ({p_text(found.p, 'p')}): {gap}."
    if check.better is None:
        return sentence
    rival, its = check.better
    does = f"fits ({p_text(its.p, 'p')})" if its.fits else "comes nearest, though no curve passes"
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
