"""Parts of a text that are not to be counted."""

import re

import regex

from ..base.patterns import find_spans
from ..base.progress import Progress
from .settings import TextSettings

_HEADERS = re.compile(r"\A(?:From .*\n)?(?:[A-Za-z][\w-]*:.*(?:\n|\Z)(?:[ \t]+\S.*\n)*+){2,}+")
_MAIL_HEADER = re.compile(r"^(?:from|subject|date|to|newsgroups):", re.IGNORECASE | re.MULTILINE)
_QUOTES = re.compile(r"^(?:[ \t]*+\w{0,3}[>|].*|In article .*|.*(?:writes|wrote):[ \t]*)$", re.MULTILINE)
_SIGNATURE = re.compile(r"^-- ?$", re.MULTILINE)


def stripped_spans(text: str, settings: TextSettings, progress: Progress) -> list[tuple[int, int]]:
    spans = []
    if settings.strip_headers and (headers := _HEADERS.match(text)) and _MAIL_HEADER.search(headers[0]):
        spans.append(headers.span())
    if settings.strip_quotes:
        spans += [quote.span() for quote in _QUOTES.finditer(text)]
    if settings.strip_signatures:
        spans += [(line.start(), len(text)) for line in _SIGNATURE.finditer(text)][-1:]
    if settings.strip_pattern:
        spans += find_spans(settings.strip_pattern, text, progress, regex.MULTILINE)
    return spans


def blank(text: str, settings: TextSettings, progress: Progress) -> str:
    """Spaces take the place of what is stripped, so that offsets still point into the original."""
    pieces = []
    done = 0
    for start, end in sorted(stripped_spans(text, settings, progress)):
        if end > done:
            pieces += [text[done:start], " " * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]]) if pieces else text
