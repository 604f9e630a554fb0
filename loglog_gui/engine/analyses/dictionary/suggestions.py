"""Further words for a category: those that keep the same company in the corpus."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.progress import Progress
from ...features.lsa import MOST_DOCUMENTS, leading_singular
from ...features.weighting import Weighting
from ...runtime.sparse import keep_terms
from ...text.normalising import likeliest_stop_words
from ..themes.space import sample_of, unit_rows
from ..words.lexicon import Lexicon
from ..words.patterns import Matcher
from ..words.query import Query

FEWEST_DOCUMENTS = 3
MOST_WORDS, SUGGESTED = 20_000, 30


@dataclass(frozen=True, eq=False)
class WordVectors:
    """By latent semantic analysis."""

    lexicon: Lexicon
    words: Ints
    vectors: Floats  # at unit length

    @classmethod
    def of(cls, lexicon: Lexicon, progress: Progress) -> WordVectors:
        vocabulary, measured = lexicon.vocabulary, lexicon.measured
        documents = measured.statistics.documents
        stop_words = likeliest_stop_words(vocabulary.keys, lexicon.statistics.count)
        is_telling = np.array([key not in stop_words and key.isalpha() for key in vocabulary.keys], bool)
        words = np.flatnonzero(is_telling & (lexicon.statistics.documents >= FEWEST_DOCUMENTS))
        words = np.sort(words[np.argsort(-documents[words], kind="stable")[:MOST_WORDS]])
        counts = keep_terms(measured.columns.tocsr()[sample_of(np.arange(len(measured.rows)), MOST_DOCUMENTS)], words)
        X = Weighting.fit("tfidf", counts, progress).transform(counts)
        _, vectors = leading_singular(X, np.random.default_rng(0), progress)
        return cls(lexicon, words, unit_rows(vectors))


def suggest(space: WordVectors, category: Query, progress: Progress) -> list[str]:
    """The nearest first. A rare word's vector is unsure, so it must be nearer."""
    vocabulary = space.lexicon.vocabulary
    stream = vocabulary.dataset.counts.stream
    phrases = Matcher(vocabulary.dataset, category.patterns, progress).phrases.values()
    own = [stream.word_of_form[forms] for each in phrases for phrase in each for forms in phrase]
    is_own = np.isin(vocabulary.terms[space.words], np.concatenate([[], *own]))
    documents = space.lexicon.measured.statistics.documents[space.words]
    centre = np.log1p(documents[is_own]) @ space.vectors[is_own]
    nearness = np.where(is_own, 0, space.vectors @ centre * documents / (documents + 10))
    best = np.argsort(-nearness, kind="stable")[:SUGGESTED]
    return [vocabulary.names[word] for word in space.words[best[nearness[best] > 0]].tolist()]
