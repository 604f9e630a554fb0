"""The steps that make a text ready for the scanner, as the settings ask for them."""

from collections.abc import Iterator
from functools import lru_cache, partial

import regex

from ..corpus.formats.hyphens import LINE_END_HYPHEN, breaks_within_words
from . import web
from .characters import typesetting
from .chinese import chinese_words
from .rewriting import Edit, Step
from .scanner import CLOSE, OPEN
from .settings import TextSettings

_HAN_RUN = r"[\p{Han}&&\p{Lo}]{2,}"


def _broken_words(text: str) -> Iterator[Edit]:
    gaps = [match.span() for match in LINE_END_HYPHEN.finditer(text)]
    for gap, is_break in zip(gaps, breaks_within_words(text, gaps), strict=True):
        if is_break:
            yield *gap, ""


def elision_pattern(elided: str) -> regex.Pattern[str]:
    """It matches the apostrophe alone."""
    return regex.compile(rf"['’](?<=(?<![\p{{L}}\p{{M}}\d])(?i:{elided}).)(?=\p{{L}})")


def _elisions(pattern: regex.Pattern[str], text: str) -> Iterator[Edit]:
    for match in pattern.finditer(text):
        yield *match.span(), " "


def _whole_tokens(pattern: regex.Pattern[str], text: str) -> Iterator[Edit]:
    """Brackets tell the scanner to take what lies between them as one token."""
    for match in pattern.finditer(text):
        start = match.start()
        if match.lastgroup == "bracket":
            yield *match.span(), " "
            continue
        for token in chinese_words(match[0]) if match.lastgroup == "han" else [match[0]]:
            yield start, start + len(token), OPEN + token + CLOSE
            start += len(token)


def _whole_token_patterns(settings: TextSettings) -> list[str]:
    social = [web.HASHTAG_OR_MENTION, web.EMOJI] if settings.social_tokens else []
    chinese = [f"(?P<han>{_HAN_RUN})"] if settings.rules.segmented else []
    return social + chinese if settings.uses_scanner else []


def uses_brackets(settings: TextSettings) -> bool:
    return bool(_whole_token_patterns(settings))


@lru_cache(maxsize=8)
def steps_for(settings: TextSettings) -> tuple[Step, ...]:
    steps: list[Step] = []
    if settings.strip_html:
        steps += [web.entities, web.tags]  # in this order, since feeds spell their tags with entities
    if settings.cleans_up:
        steps.append(typesetting)
    if settings.strip_addresses:
        steps.append(web.addresses)
    if settings.join_broken_words:
        steps.append(_broken_words)
    if settings.rules.elided and settings.uses_scanner:
        steps.append(partial(_elisions, elision_pattern(settings.rules.elided)))
    if patterns := _whole_token_patterns(settings):
        either = "|".join([*patterns, f"(?P<bracket>[{OPEN}{CLOSE}])"])
        steps.append(partial(_whole_tokens, regex.compile(either, regex.V1)))
    return tuple(steps)


def segmenter_version(settings: TextSettings) -> str:
    """Empty if nothing is segmented."""
    if not (settings.rules.segmented and settings.uses_scanner):
        return ""
    from importlib import metadata

    return metadata.version("rjieba")
