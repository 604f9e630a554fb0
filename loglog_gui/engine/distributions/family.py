"""The interface of every term-frequency model, and what fitting one gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ..base.arrays import Array, Floats, Ints, Sparse
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..runtime.mapped import release_pages
from .cells import Cells, Lengths, by_document
from .solver import Objective, Solution, solve, solve_words


class Family(ABC):
    """A distribution of a word's count in one document.

    Each word has one parameter of its `own`, or several along a last axis, on a scale without limits; the `shared` ones
    are the corpus's. Arguments broadcast, and lengths are at least 1.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    uses_length: ClassVar[bool] = True
    own_name: ClassVar[str] = "rate"
    further_names: ClassVar[tuple[str, ...]] = ()  # of a word's parameters after the first
    shared_start: tuple[float, ...] = ()
    shared_bounds: tuple[tuple[float, float], ...] = ()

    @abstractmethod
    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        """log P(X = x)."""

    @abstractmethod
    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        """P(X ≥ x), for x ≥ 1."""

    @abstractmethod
    def estimate(self, matrix: Sparse, lengths: Lengths, shared: Floats | None, progress: Progress) -> Solution: ...

    def surprise(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        """log P(0) − log P(x)."""
        zero, seen = self.log_pmf(shared, own, np.stack([np.zeros(len(x)), x]), lengths)
        surprise: Floats = zero - seen
        return surprise

    def natural(self, own: Floats) -> Floats:
        """The words' parameters as they are shown, under `own_name`."""
        return np.exp(own[..., 0] if self.further_names else own)

    def describe(self, shared: Floats) -> dict[str, float]:
        """The shared parameters as they are shown."""
        return {}

    def fit(self, matrix: Sparse, lengths: Lengths, progress: Progress, shared: Floats | None = None) -> Fit:
        """Fit columns that each hold a count somewhere. `shared` is learned unless given."""
        if not matrix.nnz:
            raise LogLogError("There are no words to fit: the documents are empty, or every word is left out.")
        progress.report(0, f"Fitting the {self.title.lower()} model")
        release_pages()
        return Fit(self, self.estimate(matrix, lengths, shared, progress))


class NewtonFamily(Family, Objective):
    """A family with no closed form. It supplies its derivatives, and `solver` does the rest."""

    def arrange(self, matrix: Sparse, lengths: Lengths) -> tuple[Cells, Ints]:
        return by_document(matrix, lengths)

    def own_start(self, shared: Floats, cells: Cells) -> Floats:
        return np.log(cells.totals / cells.lengths.total)

    def solve(self, cells: Cells, progress: Progress) -> Solution:
        return solve(self, cells, progress)

    def estimate(self, matrix: Sparse, lengths: Lengths, shared: Floats | None, progress: Progress) -> Solution:
        cells, column = self.arrange(matrix, lengths)
        found = self.solve(cells, progress) if shared is None else solve_words(self, shared, cells, progress)
        drift = None if found.drift is None else found.drift[:, column]
        return replace(found, own=found.own[column], nll=found.nll[column], drift=drift)


@dataclass(frozen=True, eq=False)
class Fit:
    family: Family
    solution: Solution  # with an entry per word

    @property
    def shared(self) -> Floats:
        return self.solution.shared

    @property
    def own(self) -> Floats:
        return self.solution.own

    @property
    def nll(self) -> float:
        return float(self.solution.nll.sum())

    @property
    def a(self) -> float | None:
        return self.family.describe(self.shared).get("a")

    @property
    def at_bound(self) -> bool:
        pairs = zip(self.shared, self.family.shared_bounds, strict=True)
        return any(min(value - low, high - value) < 1e-6 for value, (low, high) in pairs)

    @property
    def warnings(self) -> list[str]:
        warnings = [] if self.solution.converged else ["The fit did not converge, so its figures are approximate."]
        if self.at_bound:
            warnings.append(self._bound_warning())
        return warnings

    def _bound_warning(self) -> str:
        if self.a is None:
            return "The shape stopped at its limit, so this curve is only the nearest that the model allows."
        if self.a < -100:
            reasons = "Either the tail is no heavier than that, or the documents are too short or too few to show it."
            return f"The exponent ran to its limit, where log-log becomes a geometric curve. {reasons}"
        return "The exponent stopped at its limit: the counts have a heavier tail than the model allows."
