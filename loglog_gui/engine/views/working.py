"""The paper's equations with one word's numbers in them. The HTML holds none of the user's text."""

import math

from ..base.wording import short, superscript
from ..lexicon.working import Gradient, Working


def _from_logarithm(log: float) -> str:
    """Z can be far beyond what a float holds."""
    power, fraction = divmod(log / math.log(10), 1)
    return f"{math.exp(log):,.4g}" if -3 <= power < 4 else f"({10**fraction:.3f} × 10{superscript(int(power))})"


def _signed(value: float, format_spec: str) -> str:
    return format(value, format_spec).replace("-", "−")


def formula(working: Working) -> str:
    a, b = _signed(working.values.a, ".4g"), f"{working.values.b:.4g}"
    z = _from_logarithm(working.log_z)
    return (
        f"P(x) = (x + b)<sup>a</sup> / Z = <b>(x + {b})<sup>{a}</sup> / {z}</b><br>"
        f"Z = {b}<sup>{a}</sup> + (1 + {b})<sup>{a}</sup> + (2 + {b})<sup>{a}</sup> + …"
    )


def loss_line(working: Working, fitted_nll: float) -> str:
    return f"J = −Σ log P(x) = {working.nll:,.1f}, which is {_signed(working.nll - fitted_nll, '+z,.1f')} from the fit"


def gradients(working: Working) -> str:
    """Equations 7 and 9."""

    def lines(by: str, factor: str, of: str, gradient: Gradient) -> str:
        means = f"{_signed(gradient.empirical, '.5f')} {'+' if gradient.model < 0 else '−'} {abs(gradient.model):.5f}"
        return (
            f"∂J/∂{by} = n · {factor} · (data − model), in the mean of {of}<br>&nbsp;&nbsp;&nbsp;= "
            f"{working.documents:,} · {short(gradient.factor)} · ({means}) = <b>{_signed(gradient.value, 'z,.2f')}</b>"
        )

    by_alpha = lines("α", "e<sup>α</sup>", "log(x + b)", working.by_alpha)
    return f"{by_alpha}<br>{lines('β', '|a|', 'b / (x + b)', working.by_beta)}"
