"""What some text settings would make of a text."""

from ..base.progress import Progress
from .excerpt import Highlight, Marked
from .normalising import normalise_tokens
from .settings import TextSettings
from .tokens import split_tokens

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
