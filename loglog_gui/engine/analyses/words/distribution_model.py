"""A fitted term-frequency model that stands on its own."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...base.arrays import Floats, Ints, Sparse
from ...base.progress import Progress
from ...base.release import RELEASE
from ...corpus.shaping.folds import unit_ids_of
from ...distributions.cells import Lengths
from ...distributions.family import Family, Fit
from ...distributions.intervals import CorrectedExponent, Withheld, shared_uncertainty
from ...distributions.registry import FAMILIES
from ...distributions.scoring import losses
from ...features.dataset import Dataset
from ...runtime.stopwatch import Stopwatch
from ...text.settings import TextSettings
from .exponents import exponent_fields
from .lexicon import Lexicon


def _corrected(fit: Fit, matrix: Sparse, lengths: Lengths, unit_ids: Ints, progress: Progress) -> CorrectedExponent:
    if fit.a is None:
        return Withheld.NO_EXPONENT
    if fit.solution.curvature is None:  # the paper's solver works from gradients alone
        fit = FAMILIES[fit.family.name].fit(matrix, lengths, progress.part(0, 0))
    return shared_uncertainty(fit, matrix, lengths, unit_ids, progress).a


@dataclass(frozen=True, eq=False, repr=False)
class DistributionModel:
    """How often each word occurs in a document, according to one fitted model."""

    card: Mapping[str, Any]
    text_settings: TextSettings
    terms: list[str]
    family: Family
    shared: Floats
    own: Floats

    def __repr__(self) -> str:
        return f"<LogLog distribution {self.family.name}: {len(self.terms):,} terms>"

    @property
    def a(self) -> float | None:
        """The exponent of a log-log model; None for its rivals."""
        return self.family.describe(self.shared).get("a")

    @property
    def warnings(self) -> list[str]:
        """Why the fit's figures should not be taken at their word, if there is a reason."""
        saved = self.card.get("doubts")
        return [str(each) for each in saved] if isinstance(saved, list) else []

    def parameters(self) -> dict[str, float]:
        """Each word's own parameter: b, a rate per running word, or a mean per document."""
        return dict(zip(self.terms, self.family.natural(self.own).tolist(), strict=True))

    @classmethod
    def of(cls, fit: Fit, settings: TextSettings, terms: list[str], lengths: Lengths, **more: Any) -> DistributionModel:
        card = {
            "model": fit.family.name,
            "loglog_version": RELEASE,
            "documents": len(lengths.each),
            "tokens": lengths.total,
            "running_words": lengths.total,
            "nll": fit.nll,
            "converged": fit.solution.converged,
            "doubts": fit.warnings,
            **fit.family.describe(fit.shared),
        }
        return cls(card | more, settings, terms, fit.family, fit.shared, fit.own)

    @classmethod
    def of_lexicon(cls, lexicon: Lexicon, name: str) -> DistributionModel:
        vocabulary = lexicon.vocabulary
        tokens = int(lexicon.statistics.count.sum())
        terms = [vocabulary.keys[word] for word in lexicon.present.tolist()]
        more = {"tokens": tokens, **exponent_fields(lexicon.uncertainty[name].a)}
        return cls.of(lexicon.fits[name], vocabulary.dataset.settings, terms, lexicon.lengths, **more)

    @classmethod
    def fitted(cls, dataset: Dataset, family: Family, progress: Progress) -> FitOutcome:
        """Fitted to the training documents and scored on any test documents."""
        rows = dataset.corpus.targets.train_rows
        test_rows = dataset.corpus.targets.test_rows
        terms, matrix = dataset.select(rows)
        stopwatch = Stopwatch()
        lengths = Lengths(dataset.counts.running_words[rows])
        fit = family.fit(matrix, lengths, progress.part(0, 0.5))
        seconds = stopwatch.seconds()
        held_out = None
        a = _corrected(fit, matrix, lengths, unit_ids_of(dataset.corpus.targets, rows), progress.part(0.5, 0.9))
        test = dataset.counts.matrix[test_rows][:, terms]
        if test.nnz:
            test_lengths = Lengths(dataset.counts.held_out_lengths(rows, test_rows))
            loss = losses(family, fit.shared, fit.own, test, test_lengths, progress.part(0.9, 1))[0]
            held_out = float(loss.sum() / test.sum())
        more = {"tokens": int(matrix.sum()), "test_nll_per_token": held_out, **exponent_fields(a)}
        return FitOutcome(cls.of(fit, dataset.settings, dataset.counts.names(terms), lengths, **more), seconds, a)


class FitOutcome(NamedTuple):
    """A model, with what its file does not keep."""

    model: DistributionModel
    seconds: float
    corrected: CorrectedExponent
