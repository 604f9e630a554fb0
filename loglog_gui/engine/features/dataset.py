"""A corpus beside its counts. Each is a value of its own, so a change to one need not remake the other."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field

import numpy as np

from ..base.arrays import Floats, Ints, Sparse
from ..base.lazy import lazy
from ..base.progress import Progress
from ..corpus.documents import Documents
from ..corpus.shaping.targets import ShapedCorpus
from ..encoders.encoding import Encoded
from ..encoders.settings import Identity
from ..runtime.memory import require
from ..text.cache import counts_of, tokens_of
from ..text.counts import FEWER_DOCUMENTS, Counts, count
from ..text.settings import TextSettings
from ..text.tokens import TokenStream, split_tokens
from .vocabulary import Limits


def _tokens(documents: Documents, settings: TextSettings, progress: Progress) -> TokenStream:
    # The counts lie on disk, but a fit that had to wait for them at every pass would never end.
    bytes_per_byte = 4 if settings.unit == "characters" else 1
    require(bytes_per_byte * documents.text_bytes, "This corpus", FEWER_DOCUMENTS)
    return tokens_of(documents, settings, progress)


def fingerprint_of(corpus: ShapedCorpus, settings: TextSettings) -> str:
    return hashlib.sha256(f"{corpus.fingerprint}{settings.signature}".encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class Dataset:
    corpus: ShapedCorpus
    settings: TextSettings
    counts: Counts  # every term: frequency limits are learned later, from training rows alone
    encoded: Encoded | None = None  # each document's vector, if the user has allowed an encoder
    _by_ngrams: dict[int, Counts] = field(default_factory=dict)  # the same words, counted for other phrase lengths

    @classmethod
    def build(
        cls, corpus: ShapedCorpus, settings: TextSettings, progress: Progress, earlier: Dataset | None = None
    ) -> Dataset:
        """Takes from `earlier` each stage whose inputs are the same: the tokens, the words, the counts, the vectors."""
        if earlier and earlier.corpus.documents.digest != corpus.documents.digest:
            earlier = None
        encoded = earlier.encoded if earlier else None
        if earlier and earlier.settings.for_words == settings.for_words:
            return cls(corpus, settings, earlier.counts_for(settings.ngrams, progress), encoded)
        if earlier and earlier.settings.for_tokens == settings.for_tokens:
            tokens = earlier.counts.stream.tokens
        else:
            tokens = _tokens(corpus.documents, settings, progress.part(0, 0.6))
        return cls(corpus, settings, counts_of(corpus.documents, tokens, settings, progress.part(0.6, 1)), encoded)

    @lazy
    def fingerprint(self) -> str:
        return fingerprint_of(self.corpus, self.settings)

    @property
    def encoder_warnings(self) -> list[str]:
        return [self.encoded.warning] if self.encoded and self.encoded.warning else []

    @property
    def encoder(self) -> Identity | None:
        return self.encoded.identity if self.encoded else None

    @property
    def vectors(self) -> Floats:
        """Of no dimensions if there is no encoder."""
        return self.encoded.vectors if self.encoded else np.empty((len(self.corpus), 0), np.float32)

    @property
    def second(self) -> int:
        """How many of the vectors' dimensions, at the end, are a second network's."""
        return self.encoded.identity.second if self.encoded else 0

    @property
    def limits(self) -> Limits:
        return Limits(self.settings.ngrams, self.settings.min_df, self.settings.max_df, self.settings.max_words)

    def counts_for(self, ngrams: int, progress: Progress) -> Counts:
        """Term numbers carry over between phrase lengths."""
        if ngrams == self.settings.ngrams:
            return self.counts
        if ngrams not in self._by_ngrams:
            self._by_ngrams[ngrams] = count(self.counts.stream, ngrams, progress)
        return self._by_ngrams[ngrams]

    def select(self, rows: Ints) -> tuple[Ints, Sparse]:
        """The terms that these documents support, and their counts in them."""
        return self.limits.select(self.counts.matrix, rows)

    def find(self, typed: str) -> int | None:
        """The term that the user means by `typed`."""
        words = self.counts.stream.meant_by(split_tokens(typed, self.settings))
        return self.counts.find([word for word in words if word])
