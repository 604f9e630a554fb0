"""Numbers, lists and the user's own words as they read in a sentence."""

import math
import re
from collections.abc import Sequence

# What XML forbids even as a reference, and the other controls, which HTML does.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def listed(names: Sequence[str], most: int = 5) -> str:
    quoted = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        quoted.append(f"{len(names) - most:,} more")
    return joined(quoted)


def opening(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length].rstrip()}…"


def printable(text: str) -> str:
    """Fit for XML and HTML, with a replacement character for each one that is not."""
    return _UNPRINTABLE.sub("\ufffd", text)


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def with_capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the “F1” in “macro F1” alone."""
    return text[0].upper() + text[1:]


def percentage(share: float) -> str:
    return f"{share * 100:.4g}%"


def duration(seconds: float) -> str:
    """As roughly as an estimate deserves."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 55:
        return f"about {round(seconds / 10) * 10} seconds"
    unit, size = ("minute", 60) if seconds < 5400 else ("hour", 3600)
    return f"about {counted(round(seconds / size), unit)}"


def short(value: float) -> str:
    """About three digits."""
    return (f"{value:,.0f}" if 100 <= abs(value) < 1e6 else f"{value:#.3g}").replace("-", "−")


def p_text(p: float, name: str = "") -> str:
    """A p-value or a false-discovery rate, alone or as “p = 0.03”."""
    if math.isnan(p):
        return ""
    return f"{name} < 0.001".strip() if p < 0.001 else f"{name} = " * bool(name) + f"{p:.2g}"


_FLAG = re.compile(r"“[^”]*”|( \(--[a-zA-Z](?:'[^']*'|[^()])*\))")


def without_flags(message: str) -> str:
    """For the window and the report. A message has its flags in brackets, and the user's words in quotes."""
    return _FLAG.sub(lambda found: "" if found[1] else found[0], message)
