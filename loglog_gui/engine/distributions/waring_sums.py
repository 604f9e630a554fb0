"""The generalised Waring distribution's loops: its likelihood with derivatives, and its tail.

With S = α + β + r, and (z)ₓ for the rising factorial z·(z+1)···(z+x−1),

    −log P(0) = log Γ(α) + log Γ(S) − log Γ(α+r) − log Γ(α+β)
    log P(0) − log P(x) = log (S)ₓ + log x! − log (r)ₓ − log (β)ₓ

A word's zeros do not reduce to a function of one parameter, as they do in the other models, so they are summed here
over a few lengths that stand for all.
"""

import math

import numpy as np

from ..base.arrays import Floats, Ints
from ..runtime.compiled import kernel, kernel_helper

Triple = tuple[float, float, float]  # a value, and its first two derivatives

LARGE = 8.0  # from here on, five terms of Stirling's series are exact to 1e-12


@kernel_helper
def _short_rising(z: float, x: int) -> Triple:
    """(z)ₓ itself, and the derivatives of its logarithm."""
    product, first, second = 1.0, 0.0, 0.0
    for step in range(x):
        inverse = 1 / (z + step)
        product *= z + step
        first += inverse
        second -= inverse * inverse
    return product, first, second


@kernel_helper
def _log_gamma(z: float) -> Triple:
    shift = int(LARGE - z) + 1 if z < LARGE else 0
    product, first, second = _short_rising(z, shift)
    z += shift
    log = math.log(z)
    w = 1 / z
    v = w * w
    value = (z - 0.5) * log - z + w * (1 / 12 - v * (1 / 360 - v * (1 / 1260 - v * (1 / 1680 - v / 1188))))
    slope = log - w / 2 - v * (1 / 12 - v * (1 / 120 - v * (1 / 252 - v * (1 / 240 - v / 132))))
    curvature = w + v / 2 + w * v * (1 / 6 - v * (1 / 30 - v * (1 / 42 - v * (1 / 30 - v * 5 / 66))))
    return value + 0.9189385332046727 - math.log(product), slope - first, curvature - second


@kernel
def word_sums(
    logs: Floats,
    nodes: Floats,
    documents: Floats,
    starts: Ints,
    counts: Floats,
    log_lengths: Floats,
    sums: Floats,
) -> None:
    """Each word's −log likelihood less Σ log x!, with its derivatives.

    `logs` (words, 4) has log r, log(α−1) and log β at a log length of 0, and a slope k. In a document of log length ℓ,
    log r is k·ℓ higher, and log β (1−k)·ℓ. `sums` (words, 5, 5) is filled with the value at [0, 0], the
    gradient by those four in the rest of row 0, and the upper half of the Hessian below it.
    """
    for word in range(len(logs)):
        excess = math.exp(logs[word, 1])
        alpha = 1 + excess
        of_alpha = _log_gamma(alpha)
        by_length = logs[word, 3]
        total = sums[word]
        for cell in range(starts[word] - len(nodes), starts[word + 1]):
            node = starts[word] - 1 - cell  # the zeros come first
            length = nodes[node] if node >= 0 else log_lengths[cell]
            r = math.exp(logs[word, 0] + by_length * length)
            beta = math.exp(logs[word, 2] + (1 - by_length) * length)
            whole = alpha + beta + r
            if node >= 0:
                weight = documents[node]
                of_whole, of_r, of_beta = _log_gamma(whole), _log_gamma(alpha + r), _log_gamma(alpha + beta)
                value = of_alpha[0] + of_whole[0] - of_r[0] - of_beta[0]
                by_alpha = of_alpha[1] + of_whole[1] - of_r[1] - of_beta[1]
                alpha_r, alpha_beta = of_whole[2] - of_r[2], of_whole[2] - of_beta[2]
                alpha_alpha = of_alpha[2] + alpha_r - of_beta[2]
            else:
                weight = 1.0
                x = counts[cell]
                if x <= LARGE:
                    of_whole = _short_rising(whole, int(x))
                    of_r, of_beta = _short_rising(r, int(x)), _short_rising(beta, int(x))
                    value = math.log(of_whole[0] / of_r[0] / of_beta[0])
                else:
                    of_whole, of_r, of_beta = _long_rising(whole, x), _long_rising(r, x), _long_rising(beta, x)
                    value = of_whole[0] - of_r[0] - of_beta[0]
                by_alpha = of_whole[1]
                alpha_r = alpha_beta = alpha_alpha = of_whole[2]
            # From r, α and β to their logarithms.
            by_r = weight * r * (of_whole[1] - of_r[1])
            by_excess = weight * excess * by_alpha
            by_beta = weight * beta * (of_whole[1] - of_beta[1])
            r_r = weight * r * r * (of_whole[2] - of_r[2]) + by_r
            beta_beta = weight * beta * beta * (of_whole[2] - of_beta[2]) + by_beta
            r_beta = weight * r * beta * of_whole[2]
            r_excess = weight * r * excess * alpha_r
            excess_beta = weight * beta * excess * alpha_beta
            total[0, 0] += weight * value
            total[0, 1] += by_r
            total[0, 2] += by_excess
            total[0, 3] += by_beta
            total[0, 4] += length * (by_r - by_beta)
            total[1, 1] += r_r
            total[1, 2] += r_excess
            total[1, 3] += r_beta
            total[1, 4] += length * (r_r - r_beta)
            total[2, 2] += weight * excess * excess * alpha_alpha + by_excess
            total[2, 3] += excess_beta
            total[2, 4] += length * (r_excess - excess_beta)
            total[3, 3] += beta_beta
            total[3, 4] += length * (r_beta - beta_beta)
            total[4, 4] += length * length * (r_r - 2 * r_beta + beta_beta)


@kernel_helper
def _long_rising(z: float, x: float) -> Triple:
    """log (z)ₓ and its derivatives."""
    end, start = _log_gamma(z + x), _log_gamma(z)
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


@kernel
def share_below(r: Floats, alpha: Floats, beta: Floats, log_zero: Floats, x: Ints) -> Floats:
    """P(X < x), by the ratio of each probability to the last. In a long document P(0) alone would underflow."""
    shares = np.empty(len(x))
    for place in range(len(x)):
        log_scale, term, total = log_zero[place], 1.0, 0.0
        whole = alpha[place] + beta[place] + r[place]
        for count in range(x[place]):
            total += term
            term *= (r[place] + count) * (beta[place] + count) / ((whole + count) * (1 + count))
            if term > 1e100:
                log_scale += math.log(term)
                total /= term
                term = 1.0
        shares[place] = math.exp(log_scale + math.log(total))
    return shares
