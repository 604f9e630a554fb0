"""Every term-frequency model, by name."""

from .conditional import ConditionalLogLog
from .family import Family
from .loglog import LogLog
from .negative_binomial import NegativeBinomial
from .own_exponent import OwnExponent
from .poisson import Poisson
from .scaled import ScaledLogLog
from .unigram import Unigram
from .waring import Waring

FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (LogLog(), Unigram(), ConditionalLogLog(), ScaledLogLog(), NegativeBinomial(), Poisson(), Waring())
}
# What the held-out comparison scores, and the Words page draws.
RIVALS: dict[str, Family] = FAMILIES | {OwnExponent.name: OwnExponent()}
