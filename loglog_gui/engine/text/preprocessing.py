"""The steps that make a text ready for the scanner, as the settings ask for them."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

import regex

from ..base.progress import Progress
from ..corpus.formats.hyphens import LINE_END_HYPHEN, breaks_within_words
from ..runtime.patterns import find_spans
from . import web
from .rewriting import Edit, Step, as_spaces, typesetting
from .scanner import CLOSE, OPEN
from .settings import TextSettings

_HAN_RUN = r"[\p{Han}&&\p{Lo}]{2,}"
_SPACED_HAN = regex.compile(
    r"(?<!\p{Han})\p{Han}(?:[ \n][\p{Han}，、]){3,}(?!\p{Han})|\n(?<=[\p{Han}，、]{8}\n)(?=\p{Han})"
)
# A search for one character is many times as quick.
_PLAIN_HYPHEN = re.compile(LINE_END_HYPHEN.pattern.replace("[-‐]", "-"))
_HEADERS = re.compile(r"\A(?:From .*\n)?(?:[A-Za-z][\w-]*:.*(?:\n|\Z)(?:[ \t]+\S.*\n)*+){2,}+")
_MAIL_HEADER = re.compile(r"^(?:from|subject|date|to|newsgroups):", re.IGNORECASE | re.MULTILINE)
_QUOTES = re.compile(r"^(?:[ \t]*+\w{0,3}[>|].*|In article .*|.*(?:writes|wrote):[ \t]*)$", re.MULTILINE)
_SIGNATURE = re.compile(r"^-- ?$", re.MULTILINE)


def _broken_words(text: str) -> list[Edit]:
    gaps = breaks_within_words(text, LINE_END_HYPHEN if "‐" in text else _PLAIN_HYPHEN)
    return [(*gap, "") for gap in gaps]


def _spaced_out(text: str) -> Iterator[Edit]:
    """Justified Chinese comes out of a PDF with a space after each character, and a line may end within a word."""
    for match in _SPACED_HAN.finditer(text):
        yield *match.span(), "".join(match[0].split())


def elision_pattern(elided: str) -> regex.Pattern[str]:
    """It matches the apostrophe alone."""
    return regex.compile(rf"['’](?<=(?<![\p{{L}}\p{{M}}\d])(?i:{elided}).)(?=\p{{L}})")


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
        steps += [web.bare_spaces] * settings.keeps_whole
    if settings.cleans_up:
        steps.append(typesetting)
    if settings.strip_addresses:
        steps.append(web.addresses)
    if settings.join_broken_words:
        steps.append(_broken_words)
    if settings.rules.segmented and settings.keeps_whole:
        steps.append(_spaced_out)
    if settings.rules.elided and settings.uses_scanner:
        steps.append(partial(as_spaces, elision_pattern(settings.rules.elided)))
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


@lru_cache(1 << 16)
def _compound_parts(word: str) -> tuple[str, ...]:
    """A compound is parted if both parts are commoner than the whole, so that a search for 北京 finds 北京大学."""
    from rjieba import has_word, suggest_freq

    for cut in range(2, len(word)):
        if all(has_word(part) and suggest_freq(part) > suggest_freq(word) for part in (word[:cut], word[cut:])):
            return _compound_parts(word[:cut]) + _compound_parts(word[cut:])
    return (word,)


def chinese_words(run: str) -> list[str]:
    """By Jieba's dictionary. Saved models rely on that, so its version is held in pyproject.toml.

    Joined, they are `run`. What the dictionary lacks stays in single characters, and is not guessed at.
    """
    import rjieba

    return [part for word in rjieba.cut(run, False) for part in _compound_parts(word)]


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
