"""What a sample of a corpus shows that its text settings do not provide for."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import regex

from ..base.progress import Progress
from ..base.settings import Value
from ..base.wording import opening
from ..corpus.documents import Documents
from ..corpus.formats.hyphens import AFTER_A_SUSPENDED_HYPHEN, LINE_END_HYPHEN
from ..corpus.report import NOTABLE_SHARE, UNDO, Fix, Remark
from . import web
from .counts import WordStream
from .excerpt import Highlight, Marked
from .languages import AUTO, CHINESE, NONE, RULES
from .normalising import OPTIONAL_MARKS, likeliest_language, normalise_tokens
from .preprocessing import elision_pattern
from .settings import TOKENISER, TextSettings
from .tokens import split_tokens

SAMPLE_DOCUMENTS = 1000
SAMPLE_BYTES = 400_000
_HAN = regex.compile(r"\p{Han}+")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]+")
_LETTERS = regex.compile(r"\p{L}+")
_EMOJI = regex.compile(r"[\p{Emoji_Presentation}❤☺♥]")
_HASHTAG = regex.compile(web.HASHTAG_OR_MENTION)
_HEBREW = regex.compile(r"\p{Hebrew}")

Search = Callable[[str], str]  # gives an example, or nothing


def _sample(documents: Documents, most_documents: int, most_bytes: int) -> list[str]:
    """Spread evenly. Of a long document it has the middle, which is clear of front matter and headers."""
    rows = np.unique(np.linspace(0, len(documents) - 1, most_documents).astype(int))
    each = most_bytes // len(rows)
    places = documents.locators[rows].tolist()
    return [documents.store.read(start + max(size - each, 0) // 2, min(size, each)) for start, size in places]


def resolved(settings: TextSettings, documents: Documents) -> TextSettings:
    """With Chinese as the language if the script shows it, so that a model treats new text as it did the corpus."""
    if not (settings.language == AUTO and settings.language_in_force == NONE):
        return settings
    if not (settings.cleans_up and settings.uses_scanner):
        return settings
    text = " ".join(_sample(documents, 100, 30_000))
    if text.isascii():
        return settings
    han, kana, letters = (sum(map(len, script.findall(text))) for script in (_HAN, _KANA, _LETTERS))
    return settings.replace(language=CHINESE) if 4 * han > letters and 20 * kana < han else settings


def _first(pattern: re.Pattern[str] | regex.Pattern[str], *signs: str) -> Search:
    """A text without any of the `signs` is not searched."""

    def search(text: str) -> str:
        match = pattern.search(text) if not signs or any(sign in text for sign in signs) else None
        return match[0] if match else ""

    return search


def _html(text: str) -> str:
    return _first(web.TAG)(text) or next((text[start:end] for start, end, _ in web.entities(text)), "")


def _broken_word(text: str) -> str:
    for gap in LINE_END_HYPHEN.finditer(text):
        if text[gap.start() - 1].islower() and text[gap.end()].islower():
            left = text[max(gap.start() - 30, 0) : gap.start()].split()[-1]
            if (right := text[gap.end() : gap.end() + 30].split()[0]) not in AFTER_A_SUSPENDED_HYPHEN:
                return f"{left}- {right}"
    return ""


def _emoji(text: str) -> str:
    return "" if text.isascii() else _first(_EMOJI)(text)


# What is done unasked, and the setting that does it.
_CLEAN_UPS: tuple[tuple[str, Value, Value, str, Search], ...] = (
    ("strip_html", True, False, "HTML markup is ignored", _html),
    ("join_broken_words", True, False, "Words broken at a line end are joined", _broken_word),
    ("tokeniser", TOKENISER, "2", "An address is one word", _first(web.ADDRESS, "/", "@", "www.")),
)
_SOCIAL = {
    "emoji, which are not counted": _emoji,
    "hashtags or mentions, which count as words": _first(_HASHTAG, "#", "@"),
}


def _web_remarks(name: str, texts: Sequence[str], settings: TextSettings) -> Iterator[Remark]:
    for setting, on, off, done, search in _CLEAN_UPS:
        is_on = getattr(settings, setting) == on and not (setting == "tokeniser" and settings.strip_addresses)
        if is_on and (examples := list(filter(None, map(search, texts)))):
            declared = settings.declaration(setting)
            flag = f"--no-{declared.key}" if on is True else f"--{declared.key} {off}"
            yield Remark(
                name,
                f"{done}.",
                f"One case is “{opening(examples[0], 40)}”. See “{declared.label}” in the text settings ({flag}).",
                quiet=len(examples) >= NOTABLE_SHARE * len(texts),
                fixes=(Fix(UNDO, ((setting, off),)),),
            )
    declared = settings.declaration("social_tokens")
    for effect, search in _SOCIAL.items() if not (settings.social_tokens or declared.name in settings.unused()) else ():
        if example := next(filter(None, map(search, texts)), ""):
            reason = f"It has {effect}, such as “{opening(example, 40)}”."
            remedy = f"Tick “{declared.label}” in the text settings (--{declared.key})."
            yield Remark(name, reason, remedy, fixes=(Fix(declared.label, ((declared.name, True),)),))


def _language_at_stake(text: str, stream: WordStream) -> str:
    """The language that the text seems to be in, if its rules would change the counts."""
    if text.isascii() and "'" not in text:
        return ""
    if marks := OPTIONAL_MARKS.findall(text):
        return "hebrew" if _HEBREW.match(marks[0]) else "arabic"
    language = likeliest_language(stream.tokens.forms, stream.tokens.frequencies)
    if rules := RULES.get(language):
        return language if (elision_pattern(rules.elided).search(text) if rules.elided else "I" in text) else ""
    return ""


def _proposed_tools(settings: TextSettings) -> str:
    return " and ".join({"stop_list": "stop list", "stem": "stemmer"}[setting] for setting in settings.proposed)


def proposal_title(settings: TextSettings) -> str:
    return f"Use its {_proposed_tools(settings)}"


def _language_remarks(name: str, texts: Sequence[str], stream: WordStream, settings: TextSettings) -> Iterator[Remark]:
    title = settings.language.capitalize()
    if settings.rules.segmented and settings.uses_scanner:
        remedy = "To count single characters, set “Language” to no special rules (--language none)."
        yield Remark(name, f"The text is taken as Chinese. {settings.rules.effect}", remedy)
    if proposed := settings.proposed:
        flags = " ".join(f"--{settings.declaration(setting).key} {value}" for setting, value in proposed.items())
        fix = Fix(proposal_title(settings), tuple(proposed.items()))
        yield Remark(
            name,
            f"{title} has a {_proposed_tools(settings)}, not yet in use.",
            f"Choose in the text settings ({flags}).",
            fixes=(fix,),
        )
    is_open = settings.language == AUTO and settings.language_in_force == NONE and settings.unit == "words"
    if is_open and (language := _language_at_stake(" ".join(texts), stream)):
        if RULES[language].optional_marks and settings.strip_accents and settings.cleans_up:
            return
        title = language.capitalize()
        yield Remark(
            name,
            f"The text looks like {title}, whose rules are not in use. With them: {RULES[language].effect}",
            f"Set “Language” in the text settings (--language {language}).",
            quiet=True,
            fixes=(Fix(f"Use the rules of {title}", (("language", language),)),),
        )


def text_remarks(documents: Documents, stream: WordStream, settings: TextSettings) -> list[Remark]:
    texts = _sample(documents, SAMPLE_DOCUMENTS, SAMPLE_BYTES)
    return [
        *_web_remarks(documents.name, texts, settings),
        *_language_remarks(documents.name, texts, stream, settings),
    ]


SHOWN = 400
SEPARATOR = " · "


def preview(text: str, settings: TextSettings, progress: Progress | None = None) -> Marked:
    """The words as they would be counted, with those left out marked negatively."""
    forms = split_tokens(text, settings, stripping=True, progress=progress)[:SHOWN]
    words = normalise_tokens(forms, settings)
    marks = []
    at = 0
    shown = [word or form for form, word in zip(forms, words, strict=True)]
    for form, word in zip(shown, words, strict=True):
        if not word:
            marks.append(Highlight(at, at + len(form), -0.6))
        at += len(form) + len(SEPARATOR)
    return Marked(SEPARATOR.join(shown), marks)
