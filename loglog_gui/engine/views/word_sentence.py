"""A word's profile in one sentence."""

import numpy as np

from ..base.wording import counted, joined, superscript
from ..lexicon.profile import Elsewhere, Profile, Subject


def _rarity(share: float) -> str:
    if share < 1e-300:
        return "never"
    if share > 0.1:
        return f"in {share:.0%} of documents"
    if share > 1e-7:
        return f"once in {float(f'{1 / share:.2g}'):,.0f} documents"
    return f"once in 10{superscript(round(-np.log10(share)))} documents"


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
        return f"“{name}” is not counted: only {rule} are. To count it, change “Token pattern” on the Text tab."
    in_part = settings.strip_headers or settings.strip_quotes or settings.strip_signatures or settings.strip_pattern
    where = "the counted parts of these documents" if in_part else "these documents"
    absent = f"No word in {where} matches “{name}”" if subject.is_pattern else f"“{name}” does not occur in {where}"
    rest = _occurs(elsewhere) if elsewhere else ""
    return f"{absent}, so there is nothing to fit.{rest}"


def word_sentence(profile: Profile) -> str:
    subject = profile.subject
    burst = profile.burst
    if burst is None:
        return _absence(subject, profile.elsewhere)
    whole = "the corpus" if subject.lexicon.label is None else "this class"
    if len(subject.lexicon.corpus.targets.test_rows):
        whole = f"the training part of {whole}"
    by_loglog = _rarity(burst.loglog_share)
    by_unigram = _rarity(burst.unigram_share).removesuffix(" documents").removesuffix(" of")
    return (
        f"A document with {burst.count:,} or more of “{subject.name}” is expected {by_loglog} by log-log and "
        f"{by_unigram} by unigram; {whole} has {burst.documents:,} in {len(subject.x):,}."
    )
