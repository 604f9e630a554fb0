"""Whether an encoder was made for such text. One that was not spells most words out of scraps, or cannot at all."""

from collections.abc import Sequence

import numpy as np
import regex

from ..corpus.documents import Texts
from .store import Encoder

SAMPLED = 200  # texts
OPENING = 600  # characters of each
LEAST_WORDS = 20
MOST_SPLIT = 0.35  # of the words. English has under 0.1 with the English encoder, and French 0.46.
LEAST_LETTERS = 3.15  # in a piece. Finnish is mostly split even by a multilingual encoder, but into pieces of 3.9.
MOST_UNKNOWN = 0.1  # of the pieces
LETTERS_IN_A_SIGN = 2.5  # where one sign is a syllable or a word
_WORD = r"(?<![@#/_.\p{L}\p{M}])[\p{L}\p{M}]+"  # not a handle, a hashtag or part of an address
_SIGN = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
UNKNOWN = ("[UNK]", "<unk>")


def misfit_warning(encoder: Encoder, texts: Sequence[str] | Texts, least_words: int = LEAST_WORDS) -> str:
    """Empty if it fits, or there is too little text to tell."""
    openings = (texts[place][:OPENING] for place in range(0, len(texts), len(texts) // SAMPLED + 1))
    words = regex.findall(_WORD, " ".join(openings))
    joined = "".join(words)
    letters = len(joined) + (LETTERS_IN_A_SIGN - 1) * len(regex.findall(_SIGN, joined))
    if letters < 5 * least_words:
        return ""
    pieces = [encoder.network.pieces(f" {word}") for word in words]
    spellings = encoder.network.spellings(np.concatenate(pieces))
    unknown = sum(spelling in UNKNOWN for spelling in spellings) / max(len(spellings), 1)
    split = sum(len(each) > 1 for each in pieces) / len(words)
    if unknown > MOST_UNKNOWN:
        symptom = f"it cannot read {unknown:.0%} of the text"
    elif split > MOST_SPLIT and letters < LEAST_LETTERS * len(spellings):
        symptom = f"it breaks {split:.0%} of the words into scraps"
    else:
        return ""
    return (
        f"The encoder {encoder.identity.title} fits this text badly: {symptom}. "
        "If the text is in another language, choose a multilingual encoder, or none."
    )
