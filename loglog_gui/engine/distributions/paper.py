"""The log-log model fitted the paper's way, to compare with the exact solver.

Infinite sums are estimated by regressing partial sums S_n on a quantity that vanishes as n grows,
and reading off the intercept. The optimiser sees only the objective (2) and gradients (7) and (9).
"""

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from .cells import Cells
from .loglog import ALPHA_BOUNDS, Expectations, LogLog, objective_and_gradient
from .solver import OWN_LIMIT, Solution

TERMS = 64
FITTED = 16  # how many of the last partial sums enter the regression
MOST_STEPS = 500


def _extrapolate(terms: Floats, vanishing: Floats) -> Floats:
    sums = np.cumsum(terms, axis=1)[:, -FITTED:]
    vanishing = vanishing[:, -FITTED:]
    centred = vanishing - vanishing.mean(axis=1, keepdims=True)
    spread = np.maximum((centred * centred).sum(axis=1), 1e-300)
    slope = (centred * (sums - sums[:, :1])).sum(axis=1) / spread
    intercept: Floats = sums.mean(axis=1) - slope * vanishing.mean(axis=1)
    return intercept


def extrapolated_expectations(s: float, b: Floats) -> Expectations:
    """The paper leaves the regression's form open. Each here is how that sum's remainder decays."""
    x = np.arange(1.0, TERMS + 1)
    b = b[:, None]
    log_term = np.log1p(x / b)
    log_next = np.log1p((x[-FITTED:] + 0.5) / b)
    f = np.exp(-s * log_term)
    decay = np.exp((1 - s) * log_next)
    excess = _extrapolate(f, decay)
    log_sum = _extrapolate(f * log_term, decay * (log_next + 1 / (s - 1)))
    q_sum = _extrapolate(f * x / (x + b), decay * (1 - (s - 1) / s * np.exp(-log_next)))
    return Expectations(np.log1p(excess), log_sum / (1 + excess), q_sum / (1 + excess))


class PaperLogLog(LogLog):
    def solve(self, cells: Cells, progress: Progress) -> Solution:
        from scipy.optimize import Bounds, minimize

        # In units of roughly one standard error each; unscaled, L-BFGS needs thousands of steps.
        seen = cells.multiplicity * np.add.reduceat(cells.detail, cells.starts[:-1])
        scale = np.sqrt(np.append(seen.sum(), seen))
        evaluations = 0

        def evaluate(scaled: Floats) -> tuple[Floats, float, Floats]:
            parameters = scaled / scale
            return objective_and_gradient(parameters[0], parameters[1:], cells, extrapolated_expectations)

        def objective(scaled: Floats) -> tuple[float, Floats]:
            nonlocal evaluations
            evaluations += 1
            progress.report(1 - 0.97**evaluations)
            parts, by_alpha, by_beta = evaluate(scaled)
            return float(cells.multiplicity @ parts), np.append(by_alpha, cells.multiplicity * by_beta) / scale

        shared = np.array(self.shared_start)
        limits = np.full(len(cells), OWN_LIMIT)
        low, high = np.append(ALPHA_BOUNDS[0], -limits), np.append(ALPHA_BOUNDS[1], limits)
        result = minimize(
            objective,
            np.append(shared, self.own_start(shared, cells)) * scale,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(low * scale, high * scale),
            options={"maxiter": MOST_STEPS, "ftol": 1e-10},
        )
        parameters = result.x / scale
        return Solution(parameters[:1], parameters[1:], evaluate(result.x)[0], bool(result.success))
