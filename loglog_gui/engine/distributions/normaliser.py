"""The log-log normaliser, exactly.

Rennie's Z(a, b) = Σ (x+b)^a is the Hurwitz zeta function ζ(s, b) with s = −a, which overflows or
underflows well inside the range that a fit visits. So everything here is in terms of

    f(x) = (1 + x/b)^−s,    Z̃ = Σ f(x) = b^s · Z,

whose first term is 1. A few terms are summed directly and the rest by Euler–Maclaurin.
"""

from typing import Any

import numpy as np
import scipy

from ..base.arrays import Array, Floats

HEAD = 10  # terms summed directly
# B₂ₖ / (2k)! for k = 1 … 6
_BERNOULLI = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160, -691 / 1307674368000)


def term(s: Any, b: Any, x: Any) -> Array:
    f: Array = np.exp(-s * np.log1p(x / b))
    return f


def _end_correction(s: Any, shifted: Array) -> Array:
    """Euler–Maclaurin's derivative terms at x + b = `shifted`, as a multiple of f(x)."""
    coefficients = []
    rising = s
    for k, bernoulli in enumerate(_BERNOULLI):
        coefficients.append(bernoulli * rising)
        rising = rising * (s + 2 * k + 1) * (s + 2 * k + 2)
    return np.polyval(coefficients[::-1], 1 / (shifted * shifted)) / shifted


def _tail(s: Any, b: Array) -> Array:
    """Σ f(x) from x = HEAD on, as a multiple of f(HEAD)."""
    tail: Array = (HEAD + b) / (s - 1) + 0.5 + _end_correction(s, HEAD + b)
    return tail


def excess(s: Any, b: Array) -> Array:
    """Z̃ − 1, which keeps its digits when a word is rare."""
    total: Array = sum(term(s, b, x) for x in range(1, HEAD)) + term(s, b, HEAD) * _tail(s, b)
    return total


def log_normaliser(s: float | Floats, b: Floats) -> Floats:
    """log Z̃. The paper's log Z is this minus s·log b."""
    return np.log1p(excess(s, b))


def log_finite_normaliser(s: float, b: Floats, last: Array) -> Floats:
    """log Σ f(x) for x = 0 … `last`. The sum is finite, so any s > 0 will do."""
    head = sum(np.where(last >= x, term(s, b, x), 0.0) for x in range(1, HEAD))
    end = np.maximum(last, HEAD)
    span = np.log1p((end - HEAD) / (HEAD + b))
    integral = (HEAD + b) * span * scipy.special.exprel((1 - s) * span)
    rest = term(s, b, HEAD) * (integral + 0.5 + _end_correction(s, HEAD + b))
    rest += term(s, b, end) * (0.5 - _end_correction(s, end + b))
    total: Floats = np.log1p(head + np.where(last >= HEAD, rest, 0.0))
    return total


def q_moments(s: float, b: Floats) -> tuple[Floats, Floats, Floats]:
    """log Z̃, and the model's means of q and q², where q = x / (x+b) = −∂ log(1 + x/b) / ∂β."""
    zeroth, first, second = np.zeros((3, *b.shape))
    for x in range(1, HEAD):
        f = term(s, b, x)
        q = x / (x + b)
        zeroth += f
        first += f * q
        second += f * q * q
    # f·(1−q) is f with s one higher, so the tails of the moments are differences of tails.
    f = term(s, b, HEAD)
    rest = b / (HEAD + b)
    tails = [f * rest**power * _tail(s + power, b) for power in range(3)]
    zeroth += tails[0]
    first += tails[0] - tails[1]
    second += tails[0] - 2 * tails[1] + tails[2]
    return np.log1p(zeroth), first / (1 + zeroth), second / (1 + zeroth)


def mean_log_term(s: float, b: Floats) -> Floats:
    """The model's mean of log(1 + x/b), which is −∂ log Z̃ / ∂s: a complex step gives it exactly."""
    step = 1e-20
    stepped = excess(s + step * 1j, b)
    mean: Floats = -stepped.imag / step / (1 + stepped.real)
    return mean


def mean_count(s: float, b: Floats) -> Floats:
    """The model's mean of x, for s > 2."""
    own = excess(s, b)
    mean: Floats = b * (excess(s - 1, b) - own) / (1 + own)
    return mean


def b_of_odds(s: float, odds: Floats) -> Floats:
    """The b at which P(1)/P(0) equals that of a geometric distribution with mean `odds`."""
    return 1 / np.expm1(np.log1p(1 / odds) / s)
