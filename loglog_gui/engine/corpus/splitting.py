"""One text as several: by line, by paragraph, at a pattern or into passages; and the signs that it may be several."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex

from ..base.arrays import Ints
from ..base.progress import Progress
from ..runtime.patterns import find_spans
from .builder import normalise_text
from .report import Fix, Remark
from .settings import LINE, ImportSettings

FEWEST_LINES = 5  # of a lone file, to suggest that each is a document
MANY_LINES = 100  # and of one among a few
# The line that a newspaper archive puts before each article, or after it.
_OPENS = r"^\h*(?:\d+ of \d+ DOCUMENTS?|(?:Dokument \d+ von|Document \d+ (?:of|de|sur)) \d+)\h*$"
_CLOSES = r"^\h*(?:End of Document|Ende des Dokuments|Fin du document|Do[ck]ument [A-Za-z0-9]{20,30})\h*$"
_SIGN_OF_ARTICLES = re.compile(
    r"ument(?: \d+ \w+ \d| \w{20}|(?<=[fu] [Dd]ocument)[ \t\r]*\n|s[ \t\r]*\n(?<!cuments\n))"
)
# What may stand between documents, each with the fewest that are telling.
_MARKERS = {
    _OPENS: 2,
    _CLOSES: 2,
    r"</?DOC>|</?doc\b[^<>]*>": 4,
    r"^\*{4} ": 2,
    # One sign each, since the others may occur within the documents.
    **{rf"^\h*{sign}\h*$": 4 for sign in ("_{20,}", "={10,}", "-{10,}", "%{1,2}", "#{3,}", "~{3,}", r"\+{3,}")},
}
# A character of a script without spaces counts as a word.
WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]\p{P}*|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+")
_SENTENCE_END = regex.compile(r"(?:[.!?]['\"’”)]*\s+|[。！？]|\n\s*\n\s*)")


def split_text(path: str, text: str, settings: ImportSettings, progress: Progress) -> tuple[list[str], list[Remark]]:
    """The parts, without what stands between them and without the empty ones; and any doubt about the pattern."""
    text = normalise_text(text)
    if not settings.split_at:
        return _filled(text.split("\n") if settings.one_per == LINE else re.split(r"\n\s*\n", text)), []
    gaps = find_spans(settings.split_at, text, progress, regex.MULTILINE)
    starts = [0, *(end for _, end in gaps)]
    ends = [*(start for start, _ in gaps), len(text)]
    parts = _filled(text[start:end] for start, end in zip(starts, ends, strict=True))
    if parts == [text.strip()]:
        reason = "The pattern to split at was not found in it, so it is one document."
        return parts, [Remark(path, reason, "Check the pattern (--split-at).", notable=True)]
    return parts, list(_signs_of_a_loose_pattern(path, text, settings.split_at, len(gaps), progress))


def articles_in(text: str) -> list[str]:
    """Empty unless it is an archive's export. What comes before the first article is the cover page."""
    if "DOCUMENT" in text or _SIGN_OF_ARTICLES.search(text):
        for pattern in (_OPENS, _CLOSES):
            if len(parts := regex.split(pattern, normalise_text(text), flags=regex.MULTILINE)) > 2:
                return _filled(parts[1:] if pattern == _OPENS else parts[:-1] + parts[-1:] * (len(parts[-1]) > 1000))
    return []


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Most lines of prose that was cut to a width are nearly that wide, and end in mid-sentence."""
    widths = np.array([len(line) for line in lines])
    is_full = widths >= 0.75 * np.percentile(widths, 90)
    goes_on = sum(line[:1].islower() for line in lines)
    return bool(is_full.mean() > 0.5 and np.percentile(widths, 90) <= 130 and 0.3 < goes_on / len(lines) < 0.98)


def _filled(parts: Iterable[str]) -> list[str]:
    return list(filter(None, map(str.strip, parts)))


def _signs_of_a_loose_pattern(path: str, text: str, pattern: str, n_all: int, progress: Progress) -> Iterator[Remark]:
    """A sign that usually has a line to itself may also occur within the documents."""
    whole_line = rf"^\h*(?:{pattern})\h*$"
    n_lines = len(find_spans(whole_line, text, progress, regex.MULTILINE))
    if n_all / 2 < n_lines < n_all:
        yield Remark(
            path,
            f"It was split at {n_all:,} places, {n_all - n_lines:,} of them within a line.",
            f"If those are part of the text, split only at whole lines (--split-at {shlex.quote(whole_line)}).",
            notable=True,
            fixes=(Fix("Split only at whole lines", (("split_at", whole_line),)),),
        )


def one_per_remark(path: str, guess: str, unit: str) -> Remark:
    return Remark(
        path,
        f"It is read as one document, but may hold {guess}.",
        f"If so, set “One document per” (--one-per {unit}).",
        notable=True,
        fixes=(Fix(f"Read each {unit} as a document", (("one_per", unit),)),),
    )


def signs_of_several(path: str, text: str, fewest_lines: int | None) -> Iterator[Remark]:
    """`fewest_lines` is None where lines mean nothing, as in a PDF."""
    text = normalise_text(text[:2_000_000])
    for pattern, fewest in _MARKERS.items():
        if len(found := regex.findall(pattern, text, regex.MULTILINE)) >= fewest:
            yield Remark(
                path,
                f"It is read as one document, but seems to hold several, parted as by “{found[0].strip()[:30]}”.",
                f"If so, split it there (--split-at {shlex.quote(pattern)}).",
                notable=True,
                fixes=(Fix("Split into documents", (("split_at", pattern),)),),
            )
            return
    lines = text.strip().split("\n")
    n_filled = sum(bool(line.strip()) for line in lines)
    if fewest_lines and n_filled >= max(fewest_lines, 0.9 * len(lines)) and not _is_wrapped(lines):
        yield one_per_remark(path, "several, one on each line", LINE)


def split_passages(text: str, target_words: int) -> list[str]:
    """Cuts fall at the end of a sentence where one is near. The passages joined are the text."""
    starts: Ints = np.fromiter((match.start() for match in WORD.finditer(text)), np.int64)
    n_passages = round(len(starts) / target_words)
    if n_passages < 2:
        return [text]
    ends = np.searchsorted(starts, [match.end() for match in _SENTENCE_END.finditer(text)] or [0])
    cuts = {0, len(text)}
    for ideal in np.arange(1, n_passages) * len(starts) // n_passages:
        around = ends[max(np.searchsorted(ends, ideal) - 1, 0) :][:2]
        nearest = around[np.abs(around - ideal).argmin()]
        is_near = abs(nearest - ideal) <= target_words / 4 and 0 < nearest < len(starts)
        cuts.add(int(starts[nearest if is_near else ideal]))
    return [text[start:end] for start, end in pairwise(sorted(cuts))]
