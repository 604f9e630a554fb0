"""Which terms a model may use. The limits are applied to training documents alone."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints, Sparse
from ..runtime.sparse import document_frequencies, keep_terms, take_rows, word_totals


@dataclass(frozen=True)
class Limits:
    ngrams: int  # the longest run of words
    min_df: int
    max_df: float  # a fraction of the documents
    max_words: int  # 0 for all

    @property
    def keep_all(self) -> bool:
        """Of the terms that occur."""
        return self.min_df <= 1 and self.max_df >= 1 and not self.max_words

    def choose(self, counts: Sparse) -> Ints:
        """The columns that these rows give reason to keep."""
        documents = document_frequencies(counts)
        terms = np.flatnonzero((documents >= self.min_df) & (documents <= self.max_df * counts.shape[0]))
        if 0 < self.max_words < len(terms):
            commonest = np.argsort(-word_totals(counts)[terms], kind="stable")
            terms = np.sort(terms[commonest[: self.max_words]])
        return terms

    def select(self, counts: Sparse, rows: Ints) -> tuple[Ints, Sparse]:
        """The terms that these rows support, and the rows' counts of them."""
        chosen = take_rows(counts, rows)
        terms = self.choose(chosen)
        return terms, keep_terms(chosen, terms)
