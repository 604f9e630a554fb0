"""Which of the pinned encoders suits a corpus, and roughly how long each would take. Nothing need be downloaded."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import regex

from ..base.progress import Progress
from ..corpus.documents import Documents
from ..encoders.network import MOST_WINDOWS
from ..encoders.settings import ENGLISH, ENGLISH_PLUS, MULTILINGUAL
from ..encoders.suitability import OPENING, SAMPLED
from ..runtime.executors import cores
from ..text.normalising import likeliest_language

LEAST_ENGLISH = 0.7  # of the texts; short English ones are sometimes taken for another language
LEAST_WORDS = 6  # for a text's language to be told
PATIENCE = 15 * 60  # seconds
BYTES_PER_PIECE = 4.3
# Each network's seconds for a text and for a piece, on a core of a modest computer, and the pieces in its window.
_SMALL, _E5, _MANY = (1e-3, 1.6e-4, 256), (2e-3, 3.6e-4, 512), (2e-3, 3.2e-4, 128)
COSTS = {ENGLISH_PLUS: (_SMALL, _E5), ENGLISH: (_SMALL,), MULTILINGUAL: (_MANY,)}


class Advice(NamedTuple):
    best: str
    reason: str
    seconds: Mapping[str, float]  # for each encoder


def _is_english(openings: list[str]) -> bool:
    """Text by text, so that a mixture is noticed. Headlines and the like can be told only all together."""
    texts = [regex.findall(r"[\p{L}\p{M}]+", opening) for opening in openings]
    long = [words for words in texts if len(words) >= LEAST_WORDS]
    told = long if 2 * len(long) > len(texts) else [[word for words in texts for word in words]]
    languages = [likeliest_language(words, np.ones(len(words), np.int64)) for words in told]
    return languages.count("english") >= LEAST_ENGLISH * len(languages)


def advise(documents: Documents, progress: Progress) -> Advice:
    openings, sizes = [], []
    for row in progress.each(range(0, len(documents), len(documents) // SAMPLED + 1)):
        text = documents.text(row)
        openings.append(text[:OPENING])
        sizes.append(len(text.encode("utf-8", "replace")))
    pieces = np.array(sizes) / BYTES_PER_PIECE

    def seconds_for(per_text: float, per_piece: float, window: int) -> float:
        return float(per_text + per_piece * pieces.clip(max=MOST_WINDOWS * window).mean()) * len(documents) / cores()

    seconds = {name: sum(seconds_for(*cost) for cost in costs) for name, costs in COSTS.items()}
    if not _is_english(openings):
        return Advice(MULTILINGUAL, "many of the documents do not seem to be in English", seconds)
    if seconds[ENGLISH_PLUS] > PATIENCE:
        return Advice(ENGLISH, "the documents are in English, and there is much to read", seconds)
    return Advice(ENGLISH_PLUS, "the documents are in English", seconds)
