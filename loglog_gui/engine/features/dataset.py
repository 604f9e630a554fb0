"""A corpus together with its counts under some text settings."""

from __future__ import annotations

import hashlib
import os
import threading
from dataclasses import dataclass, field

from ..base.arrays import Ints, Sparse
from ..base.lazy import lazy
from ..base.memory import require
from ..base.progress import Progress
from ..targets.shaped import ShapedCorpus
from ..text.counts import FEWER_DOCUMENTS, Counts, WordStream, count
from ..text.normalising import normalise_tokens
from ..text.settings import TextSettings
from ..text.tokens import split, tokenise
from .vocabulary import Limits

SHARED_CELLS = 80_000_000  # counts and weights, over all the trials that run side by side


@dataclass(frozen=True, eq=False)
class Dataset:
    corpus: ShapedCorpus
    settings: TextSettings
    counts: Counts  # every term: frequency limits are learned later, from training rows alone
    _other_counts: dict[int, Counts] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def build(cls, corpus: ShapedCorpus, settings: TextSettings, progress: Progress) -> Dataset:
        per_byte = 20 if settings.unit == "characters" else 3
        require(per_byte * int(corpus.documents.locators[:, 1].sum()), "This corpus", FEWER_DOCUMENTS)
        tokens = tokenise(corpus.documents.texts, settings, progress.part(0, 0.6))
        return cls(corpus, settings, count(WordStream.of(tokens, settings), settings.ngrams, progress.part(0.6, 1)))

    @lazy
    def fingerprint(self) -> str:
        return hashlib.sha256(f"{self.corpus.fingerprint}{self.settings.signature}".encode()).hexdigest()

    @property
    def workers(self) -> int:
        """How many trials to run side by side. Each copies its rows, so a huge corpus gets one at a time."""
        weights = self.counts.matrix.shape[1] * len(self.corpus.targets.classes)
        return max(1, min(os.cpu_count() or 1, 8, SHARED_CELLS // (self.counts.matrix.nnz + weights // 2 + 1)))

    def under(self, settings: TextSettings, progress: Progress) -> Dataset:
        """The same words with other phrase lengths or frequency limits. Term numbers carry over."""
        with self._lock:
            if settings.ngrams != self.settings.ngrams and settings.ngrams not in self._other_counts:
                self._other_counts[settings.ngrams] = count(self.counts.stream, settings.ngrams, progress)
        return Dataset(self.corpus, settings, self._other_counts.get(settings.ngrams, self.counts))

    def select(self, rows: Ints) -> tuple[Ints, Sparse]:
        """The terms that these documents support, and their counts in them."""
        return self.limits.select(self.counts.matrix, rows)

    @property
    def limits(self) -> Limits:
        return Limits(self.settings.ngrams, self.settings.min_df, self.settings.max_df, self.settings.max_words)

    def find(self, typed: str) -> int | None:
        """The term that the user means by `typed`."""
        return self.counts.find([word for word in normalise_tokens(split(typed, self.settings), self.settings) if word])
