"""Texts as one stream of integers. Everything that counts words starts from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from ..base.arrays import Array, Bools, Ints, starts_of
from ..base.lazy import lazy
from ..base.progress import Progress
from ..corpus.builder import normalise_text
from ..corpus.documents import Texts
from ..runtime.mapped import Spool
from ..runtime.patterns import find_spans
from ..runtime.sparse import tally
from .normalising import SPACE
from .preprocessing import blank, steps_for, uses_brackets
from .rewriting import rewrite, spans_as_written
from .scanner import Scanner, pattern_for
from .sentences import openings, packed, stop_in
from .settings import TextSettings

BATCH_CHARACTERS = 1 << 20
FEW_CHARACTERS = 50_000  # for which the scanner's pattern is done before its compiled form has loaded
CHARACTER_PATTERN = r"\s+|\S"

SizedTexts = Sequence[str] | Texts


@dataclass(frozen=True, eq=False)
class TokenStream:
    forms: list[str]  # each spelling once, as written
    ids: Ints  # every token's form, document after document
    starts: Ints  # where each document begins in `ids`
    stops: Ints  # as `packed` gives them

    @lazy
    def opens_sentence(self) -> Bools:
        """For each token, and for the end of the stream."""
        return openings(self.forms, self.ids, self.starts, self.stops)

    @lazy
    def frequencies(self) -> Ints:
        """Of each form."""
        return tally(self.ids, len(self.forms))


class PatternTokeniser:
    """For the user's own pattern, for characters, and for a little text. It has the methods of `Scanner`."""

    def __init__(self, pattern: str, progress: Progress) -> None:
        self._pattern = pattern
        self._progress = progress
        self._numbers: dict[str, int] = {}

    def forms(self) -> list[str]:
        return [re.sub(r"[\s\0]+", SPACE, form) for form in self._numbers]

    def spans(self, text: str) -> Ints:
        return np.array(find_spans(self._pattern, text, self._progress), np.int64).reshape(-1, 2)

    def scan_each(self, batches: Iterable[Sequence[str]]) -> Iterator[tuple[Ints, Ints, Array]]:
        return map(self.scan, batches)

    def scan(self, texts: Sequence[str]) -> tuple[Ints, Ints, Array]:
        numbers = self._numbers
        found = [find_spans(self._pattern, text, self._progress) for text in texts]
        ids = [
            numbers.setdefault(text[start:end], len(numbers))
            for text, spans in zip(texts, found, strict=True)
            for start, end in spans
        ]
        stops = [
            stop_in(text[max(end - 1, 0) : start])  # the user's pattern may take the point into the token
            for text, spans in zip(texts, found, strict=True)
            for (_, end), (start, _) in pairwise([(0, 0), *spans])
        ]
        return np.array(ids, np.int32), np.array([len(spans) for spans in found], np.int64), np.array(stops, np.uint8)


def _tokeniser(settings: TextSettings, characters: int, progress: Progress) -> Scanner | PatternTokeniser:
    if settings.uses_scanner:
        rules = settings.cleans_up, uses_brackets(settings), settings.keeps_whole
        return PatternTokeniser(pattern_for(*rules), progress) if characters < FEW_CHARACTERS else Scanner(*rules)
    return PatternTokeniser(CHARACTER_PATTERN if settings.unit == "characters" else settings.token_pattern, progress)


def tokenise(texts: SizedTexts, settings: TextSettings, progress: Progress) -> TokenStream:
    batches = _batches(texts, settings, progress)
    first = next(batches, [])
    tokeniser = _tokeniser(settings, sum(map(len, first)) if len(first) == len(texts) else FEW_CHARACTERS, progress)
    ids, stops = Spool(np.int32), Spool(np.int64)
    lengths: list[Ints] = [np.empty(0, np.int64)]
    done = tokens = 0
    for batch_ids, batch_lengths, batch_stops in tokeniser.scan_each(chain([first], batches)):
        progress.report(done / max(len(texts), 1), "Finding words")
        ids.append(batch_ids)
        lengths.append(batch_lengths)
        stops.append(packed(batch_stops, tokens))
        done, tokens = done + len(batch_lengths), tokens + len(batch_ids)
    return TokenStream(tokeniser.forms(), ids.array(), starts_of(np.concatenate(lengths)), stops.array())


def token_spans(text: str, settings: TextSettings, progress: Progress | None = None) -> Ints:
    """Where the tokens of a composed (NFC) text start and end. The stream keeps no offsets."""
    progress = progress or Progress()
    tokeniser = _tokeniser(settings, len(text), progress)
    return spans_as_written(blank(text, settings, progress), steps_for(settings), tokeniser.spans)


def split_tokens(
    text: str, settings: TextSettings, stripping: bool = False, progress: Progress | None = None
) -> list[str]:
    """One text's tokens, as written."""
    progress = progress or Progress()
    tokeniser = _tokeniser(settings, len(text), progress)
    text = normalise_text(text)
    ids, *_ = tokeniser.scan([rewrite(blank(text, settings, progress) if stripping else text, steps_for(settings))])
    forms = tokeniser.forms()
    return [forms[form] for form in ids.tolist()]


def _batches(texts: SizedTexts, settings: TextSettings, progress: Progress) -> Iterator[list[str]]:
    steps = steps_for(settings)
    batch = []
    size = 0
    for text in texts:
        batch.append(rewrite(blank(normalise_text(text), settings, progress), steps))
        size += len(text) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch
