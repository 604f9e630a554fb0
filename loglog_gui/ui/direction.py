"""Text that runs from right to left, in a window that runs from left to right."""

import re

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")
_QUOTED = re.compile("“([^”\u2068]*)”")
SAMPLE = 2000  # characters
LEFT_TO_RIGHT, ISOLATE, END = "\u200e", "\u2068", "\u2069"


def is_right_to_left(text: str) -> bool:
    """By most of its letters."""
    return 2 * len(_RIGHT_TO_LEFT.findall(text, 0, SAMPLE)) > len(_LETTER.findall(text, 0, SAMPLE))


def unscrambled(message: str) -> str:
    """A quoted Hebrew or Arabic word would otherwise turn the numbers, marks and words around it too."""
    if "“" not in message or not _RIGHT_TO_LEFT.search(message):
        return message
    return LEFT_TO_RIGHT + _QUOTED.sub(f"“{ISOLATE}\\1{END}”", message.removeprefix(LEFT_TO_RIGHT))
