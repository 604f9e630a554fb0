"""The documents × terms matrix. A term is a word or a run of words.

Terms are numbered in alphabetical order, shorter runs first. The order of any two therefore
does not depend on what else the corpus holds, and nor does a model trained on some of its rows.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from ..base.arrays import Array, Ints, Sparse, batched, blocks, run_sums, starts_of
from ..base.lazy import lazy
from ..base.progress import Progress
from ..runtime.compiled import overlapped
from ..runtime.mapped import Block, Spool
from ..runtime.memory import require
from ..runtime.sparse import document_lengths, of_arrays
from .languages import NONE
from .normalising import BATCH, NUMBER, headwords, normalise_tokens, search_keys
from .settings import TextSettings
from .tokens import TokenStream

BLOCK_TOKENS = 1 << 19
DROPPED = -1
FEWER_DOCUMENTS = "Leave out some classes or documents (exclude, where)."
WORDS_AT_ONCE = 50_000
_KEEP_FIRST = np.array([2**64 - 2 ** (64 - 8 * size) for size in range(9)], np.uint64)  # so many of eight bytes


@dataclass(frozen=True, eq=False)
class WordStream:
    """A token stream with its forms normalised into words."""

    tokens: TokenStream
    words: list[str]  # sorted
    word_of_form: Ints  # or DROPPED
    settings: TextSettings

    @classmethod
    def of(cls, tokens: TokenStream, settings: TextSettings, progress: Progress | None = None) -> WordStream:
        normalised = []
        for forms in batched(tokens.forms, BATCH):
            if progress:
                progress.check()
            normalised += normalise_tokens(forms, settings)
        words, places = alphabetical(normalised)
        if words[:1] == [""]:
            words, places = words[1:], places + DROPPED
        return cls(tokens, words, places, settings)

    def meant_by(self, typed: Sequence[str]) -> list[str]:
        """The word that a user means by each of these tokens; empty where it is not counted.

        In lower case, a listed lemma means itself, though it may be a form of another too, and a noun needs no capital.
        """
        words = normalise_tokens(typed, self.settings)
        if not self.settings.lemmatises:
            return words
        keys = search_keys(typed, self.settings)
        nouns = normalise_tokens([form.capitalize() for form in typed], self.settings)
        return [
            next((each for each in (key, word, noun) if self.find(each) is not None), word) if form.islower() else word
            for form, key, word, noun in zip(typed, keys, words, nouns, strict=True)
        ]

    def find(self, word: str) -> int | None:
        at = bisect_left(self.words, word)
        return at if self.words[at : at + 1] == [word] else None

    @lazy
    def spellings(self) -> list[str]:
        """Each word's commonest form, or the lemma of that; of equally common ones, the first met."""
        order = np.lexsort((-self.tokens.frequencies, self.word_of_form))
        best = order[np.searchsorted(self.word_of_form[order], np.arange(len(self.words)))]
        spelt = headwords([self.tokens.forms[form] for form in best.tolist()], self.settings)
        return [word if word == NUMBER else spelling for word, spelling in zip(self.words, spelt, strict=True)]

    @property
    def is_as_written(self) -> bool:
        """Whether a word's forms differ by no more than case and accents."""
        return self.settings.stem == NONE and not self.settings.lemmatises

    @lazy
    def form_ranks(self) -> Ints:
        """Each form's place in alphabetical order, uncounted ones included."""
        if self.is_as_written and DROPPED not in self.word_of_form:
            return self.word_of_form
        return alphabetical([form.casefold() for form in self.tokens.forms])[1]

    def counted(self) -> tuple[Ints, Ints]:
        """The word of every token that counts, and where each document begins."""
        return _counted(self.word_of_form[self.tokens.ids], self.tokens.starts)


def _counted(words: Ints, starts: Ints) -> tuple[Ints, Ints]:
    kept = words != DROPPED
    return (words, starts) if kept.all() else (words[kept], starts_of(run_sums(kept, starts)))


@dataclass(frozen=True, eq=False)
class Counts:
    matrix: Sparse  # CSR, int32, sorted
    stream: WordStream
    # Term (number of words + i) is the term prefixes[i] followed by the word endings[i].
    prefixes: Ints
    endings: Ints

    @lazy
    def running_words(self) -> Ints:
        """Each document's tokens, counted or not: the denominator of every rate."""
        return np.diff(self.stream.tokens.starts).astype(np.int64)

    def words_in(self, terms: Ints | None = None) -> Ints:
        """How many of each document's tokens are counted; or are among these terms."""
        is_word = np.zeros(self.matrix.shape[1], np.int32)
        is_word[slice(None) if terms is None else terms] = 1
        is_word[len(self.stream.words) :] = 0
        return document_lengths(self.matrix, is_word)

    def held_out_lengths(self, training_rows: Ints, rows: Ints) -> Ints:
        """The running words of `rows`, less the words that no training document has, which no model can expect."""
        is_training = np.zeros(self.matrix.shape[0], np.int32)
        is_training[training_rows] = 1
        unseen = is_training @ self.matrix == 0
        unseen[len(self.stream.words) :] = False
        lengths: Ints = (self.running_words - self.matrix @ unseen.astype(np.int32))[rows]
        return lengths

    def words_of(self, term: int) -> list[int]:
        run = term - len(self.stream.words)
        return [term] if run < 0 else [*self.words_of(int(self.prefixes[run])), int(self.endings[run])]

    def names(self, terms: Ints, words: Sequence[str] | None = None) -> list[str]:
        """Each term written out, its words parted by spaces."""
        words = self.stream.words if words is None else words
        is_run = terms >= len(words)
        if not is_run.any():
            return [words[term] for term in terms.tolist()]
        runs = terms[is_run] - len(words)
        parts = zip(self.names(self.prefixes[runs], words), self.endings[runs].tolist(), strict=True)
        run_names = (f"{prefix} {words[ending]}" for prefix, ending in parts)
        return [words[term] if term < len(words) else next(run_names) for term in terms.tolist()]

    def arranged(self, columns: Mapping[str, int]) -> Sparse:
        """The counts under another vocabulary's numbering. Terms it lacks are left out."""
        names = self.names(np.arange(self.matrix.shape[1]))
        column_of = np.array([columns.get(name, -1) for name in names], np.int32)
        known = np.flatnonzero(column_of >= 0)
        kept = self.matrix[:, known]
        matrix = scipy.sparse.csr_array(
            (kept.data, column_of[known][kept.indices], kept.indptr), (kept.shape[0], len(columns))
        )
        matrix.sort_indices()
        return matrix

    def find(self, words: Sequence[str]) -> int | None:
        """The term made of these normalised words."""
        term = self.stream.find(words[0]) if words else None
        for word in words[1:]:
            ending = self.stream.find(word)
            if term is None or ending is None:
                return None
            low, high = np.searchsorted(self.prefixes, [term, term + 1])
            at = low + np.flatnonzero(self.endings[low:high] == ending)
            term = len(self.stream.words) + int(at[0]) if len(at) else None
        return term


def count(stream: WordStream, ngrams: int, progress: Progress) -> Counts:
    size = len(stream.words)
    if ngrams > 1:
        require(len(stream.tokens.ids) * (30 + 22 * ngrams), "Counting", "Lower “Longest phrase” (ngrams).")
    matrices = [
        matrix_of(stream.tokens.ids, stream.tokens.starts, size, progress.part(0, 1 / ngrams), stream.word_of_form)
    ]
    if ngrams == 1:
        return Counts(matrices[0], stream, np.empty(0, np.int64), np.empty(0, np.int64))
    ids, starts = stream.counted()
    prefixes: list[Ints] = []
    endings: list[Ints] = []
    runs = ids
    run_starts = starts
    first_term = 0
    for length in range(2, ngrams + 1):
        # A run is a shorter run that is not its document's last, plus the word that follows it.
        keys = _without_ends(runs, run_starts, last=1).astype(np.int64)
        keys *= size
        keys += _without_ends(ids, starts, first=length - 1)
        progress.check()
        distinct, runs = np.unique(keys, return_inverse=True)
        run_starts = starts_of(np.maximum(np.diff(run_starts) - 1, 0))
        prefixes.append(first_term + distinct // max(size, 1))
        endings.append(distinct % max(size, 1))
        first_term += matrices[-1].shape[1]
        step = progress.part((length - 1) / ngrams, length / ngrams)
        matrices.append(matrix_of(runs, run_starts, len(distinct), step))
    matrix = scipy.sparse.hstack(matrices, format="csr")
    return Counts(matrix, stream, np.concatenate(prefixes), np.concatenate(endings))


def _without_ends(values: Ints, starts: Ints, first: int = 0, last: int = 0) -> Ints:
    """Drop the first or last few values of every document."""
    kept = np.ones(len(values), bool)
    sizes = np.diff(starts)
    for offset in range(first):
        kept[starts[:-1][sizes > offset] + offset] = False
    for offset in range(last):
        kept[starts[1:][sizes > offset] - offset - 1] = False
    return values[kept]


def matrix_of(ids: Ints, starts: Ints, size: int, progress: Progress, column_of: Ints | None = None) -> Sparse:
    """Each id counts in its own column, or in `column_of` it unless that is DROPPED."""

    def counted(block: Block) -> Sparse:
        _, tokens, bounds = block
        columns, offsets = (ids[tokens], bounds) if column_of is None else _counted(column_of.take(ids[tokens]), bounds)
        # Going through columns and back sorts in linear time.
        by_column = of_arrays(np.ones(len(columns), np.int32), columns, offsets, size).tocsc()
        del columns  # to keep the peak of memory down
        by_column.sum_duplicates()
        return by_column.tocsr()

    data, indices = Spool(np.int32), Spool(np.int32)
    sizes = np.zeros(len(starts) - 1, np.int64)
    pieces = list(blocks(starts, max(BLOCK_TOKENS, size)))
    for (rows, _, _), block in zip(
        pieces, overlapped(counted, progress.each(pieces, "Counting words"), 2), strict=True
    ):
        data.append(block.data)
        indices.append(block.indices)
        sizes[rows] = np.diff(block.indptr)
    return of_arrays(data.array(), indices.array(), starts_of(sizes), size)


def _end_to_end(words: Sequence[str]) -> Array:
    """Each is followed by a null, and the last by enough to read eight bytes from anywhere."""
    pieces = ("\0".join(some).encode("utf-8", "surrogatepass") for some in batched(words, WORDS_AT_ONCE))
    return np.frombuffer(b"\0".join([*pieces, bytes(8)]), np.uint8)


def alphabetical(words: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct words in order, and each word's place among them. None may hold a null.

    Python's sort and a dictionary take twice as long, and freeze the window. UTF-8 sorts as its characters do, so words
    are sorted as numbers, by their first eight bytes, and those that tie by the next eight.
    """
    data = _end_to_end(words)
    ends = np.flatnonzero(data == 0)[: len(words)]
    starts = np.append(0, ends + 1)[:-1]
    eight_bytes: Array = np.ndarray(len(data) - 7, ">u8", data, strides=1)
    order = np.arange(len(words))
    is_new = np.zeros(len(words), bool)  # by place in `order`: it differs from the word before
    tied = order.copy()  # the places that are not settled yet
    depth = 0
    while len(tied):
        at = starts[order[tied]] + depth
        left = ends[order[tied]] - at
        keys = eight_bytes[at] & _KEEP_FIRST[np.minimum(left, 8)]
        by_key = np.lexsort((keys, np.cumsum(is_new[tied]))) if depth else np.argsort(keys)
        order[tied] = order[tied[by_key]]
        is_new[tied] |= np.append(True, np.diff(keys[by_key]) != 0)
        is_alone = is_new[tied] & np.append(is_new[tied[1:]], True)
        tied = tied[~is_alone & (left[by_key] >= 8)]
        depth += 8
    places = np.empty(len(words), np.int32)
    places[order] = np.cumsum(is_new) - 1
    return [words[word] for word in order[is_new].tolist()], places
