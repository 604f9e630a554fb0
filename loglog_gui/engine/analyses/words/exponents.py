"""The exponents of two sets of documents side by side. Only corrected ones compare, as the bias depends on size."""

import numpy as np

from ...base.progress import Progress
from ...distributions.cells import Lengths
from ...distributions.intervals import CorrectedExponent, Withheld, estimate_of, shared_uncertainty
from ...distributions.loglog import LogLog
from ...runtime.sparse import keep_terms, word_totals
from .quasi_poisson import Subcorpus


def corrected_exponent(sample: Subcorpus, progress: Progress) -> CorrectedExponent:
    matrix = sample.matrix if sample.own_words is None else sample.own_words
    if not matrix.nnz:
        return Withheld.TOO_FEW
    matrix = keep_terms(matrix, np.flatnonzero(word_totals(matrix)))
    lengths = Lengths(sample.lengths)
    fit = LogLog().fit(matrix, lengths, progress.part(0, 0.4))
    return shared_uncertainty(fit, matrix, lengths, sample.unit_ids, progress.part(0.4, 1)).a


def exponent_fields(a: CorrectedExponent) -> dict[str, float | None]:
    """As named in JSON and in a model's card."""
    return dict(zip(("a_corrected", "a_low", "a_high"), estimate_of(a) or (None, None, None), strict=True))


def exponent_text(a: CorrectedExponent) -> str:
    if isinstance(a, Withheld):
        return a.value
    return f"{a.value:.2f} ({a.low:.2f} to {a.high:.2f})".replace("-", "−")


def both_exponents(here: CorrectedExponent, there: CorrectedExponent) -> str:
    return f"The log-log exponent a here: {exponent_text(here)}. In the others: {exponent_text(there)}."
