"""Runs of words that recur within sentences, counted from the token stream when they are asked for."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Ints, run_positions
from ...base.progress import Progress
from ...runtime.memory import require
from ...text.counts import DROPPED, FEWER_DOCUMENTS, WordStream
from .lexicon import Lexicon
from .query import Query

LENGTHS = range(2, 7)
BYTES_PER_TOKEN = 70


@dataclass(frozen=True, eq=False)
class Ngrams:
    """An entry for each run that occurs twice or more."""

    lexicon: Lexicon
    length: int
    example: Ints  # where in the stream it first begins
    count: Ints
    documents: Ints

    def text(self, cluster: int) -> str:
        stream = self.lexicon.vocabulary.dataset.counts.stream
        forms = stream.tokens.ids[self.example[cluster] :][: self.length].tolist()
        words = stream.word_of_form[forms].tolist()
        return " ".join(
            stream.spellings[word] if word != DROPPED and stream.is_as_written else stream.tokens.forms[form]
            for form, word in zip(forms, words, strict=True)
        )

    def containing(self, query: Query, progress: Progress) -> Bools:
        """Whether each has the word or phrase anywhere in it."""
        dataset = self.lexicon.vocabulary.dataset
        places = query.forms(dataset, progress)
        ids = dataset.counts.stream.tokens.ids
        found = np.zeros(len(self.example), bool)
        for first in range(self.length - len(places) + 1 if places else 0):
            found |= np.all([forms[ids[self.example + at]] for at, forms in enumerate(places, first)], axis=0)
        return found


def _word_numbers(stream: WordStream) -> Ints:
    """For each form. Stop words get numbers too: a phrase without them is not what anyone wrote."""
    return np.where(stream.word_of_form == DROPPED, len(stream.words) + stream.form_ranks, stream.word_of_form)


def find_ngrams(lexicon: Lexicon, length: int, progress: Progress) -> Ngrams:
    """A run can recur only if its beginning does, so each further word looks at fewer places."""
    require(BYTES_PER_TOKEN * lexicon.lengths.total, "Counting n-grams", FEWER_DOCUMENTS)
    stream = lexicon.vocabulary.dataset.counts.stream
    numbers = _word_numbers(stream).astype(np.int64)
    sizes = np.maximum(lexicon.lengths.each - length + 1, 0)
    positions = run_positions(stream.tokens.starts[lexicon.rows], sizes)
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    runs = numbers[stream.tokens.ids[positions]]
    opens = stream.tokens.opens_sentence
    for offset in progress.each(range(1, length), "Counting n-grams"):
        goes_on = ~opens[positions + offset]
        positions, rows, runs = positions[goes_on], rows[goes_on], runs[goes_on]
        keys = runs * (numbers.max() + 1) + numbers[stream.tokens.ids[positions + offset]]
        _, runs, count = np.unique(keys, return_inverse=True, return_counts=True)
        recurs = count[runs] > 1
        positions, rows, runs = positions[recurs], rows[recurs], runs[recurs]
    _, first, runs, count = np.unique(runs, return_index=True, return_inverse=True, return_counts=True)
    in_documents = np.sort(runs * len(sizes) + rows)
    documents = np.bincount(in_documents[np.diff(in_documents, prepend=-1) > 0] // len(sizes), minlength=len(count))
    return Ngrams(lexicon, length, positions[first], count, documents)
