"""Who wrote some texts, by Delta: the nearest author, a vote for each passage, and a tree of them all.

A text here is a whole file, even if the corpus is split into passages: Δ shrinks as texts grow, so the limit for
“unlike any of these” holds only between texts of a kind.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from ...base.arrays import Floats, Ints, Sparse, run_positions
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...classifiers.delta import COSINE, Centres, Delta, distances, fit_centres
from ...corpus.fields import without_passage_number
from ...features.dataset import Dataset
from ...features.inputs import Inputs
from ...text.counts import DROPPED

MOST_AUTHORS = 60
MOST_LEAVES = 300
PASSAGE_LIMITS = (500, 5000)
PASSAGES_OF_USUAL_TEXT = 4


@dataclass(frozen=True, eq=False)
class Wholes:
    """Some of a dataset's documents, with the passages of each file joined again."""

    dataset: Dataset
    names: list[str]
    rows: list[Ints]

    @classmethod
    def of(cls, dataset: Dataset, rows: Ints) -> Wholes:
        corpus = dataset.corpus
        parts: dict[tuple[str, int], list[int]] = {}
        for row in rows.tolist():
            key = without_passage_number(corpus.documents.ids[row]), int(corpus.targets.labels[row])
            parts.setdefault(key, []).append(row)
        return cls(dataset, [name for name, _ in parts], [np.array(each) for each in parts.values()])

    @property
    def firsts(self) -> Ints:
        return np.array([rows[0] for rows in self.rows])

    @property
    def lengths(self) -> Ints:
        return np.array([self.dataset.counts.running_words[rows].sum() for rows in self.rows])

    def counts(self) -> Sparse:
        """Of every single word."""
        counts = self.dataset.counts
        rows = np.concatenate(self.rows)
        texts = np.repeat(np.arange(len(self.rows)), [len(each) for each in self.rows])
        joining = scipy.sparse.csr_array((np.ones(len(rows), np.int32), (texts, np.arange(len(rows)))))
        return joining @ counts.matrix[rows][:, : len(counts.stream.words)]

    def positions(self, text: int) -> Ints:
        """Of its tokens, in the stream."""
        rows = self.rows[text]
        return run_positions(self.dataset.counts.stream.tokens.starts[rows], self.dataset.counts.running_words[rows])


@dataclass(frozen=True, eq=False)
class Attribution:
    name: str
    distances: Floats  # to each author
    is_unlike: bool
    votes: Ints  # each passage's nearest author
    starts: Ints  # where in the stream each passage begins
    z: Floats

    @property
    def author(self) -> int:
        return int(self.distances.argmin())

    @property
    def runner_up(self) -> int:
        return int(self.distances.argsort(kind="stable")[1])


@dataclass(frozen=True, eq=False)
class Tree:
    names: list[str]
    authors: Ints  # of each leaf; −1 for an unknown text
    joins: Floats  # scipy's linkage, by mean distance
    labels: list[str]  # the names as drawn: short, and with the author unless they say it already
    left_out: int  # texts, past MOST_LEAVES


@dataclass(frozen=True, eq=False)
class Authorship:
    authors: tuple[str, ...]
    words: int
    limit: float
    passage_words: int
    unknown: Wholes
    attributions: list[Attribution]
    tree: Tree
    usual_length: float  # of the known texts
    lone_authors: list[str]  # those with a single text


def _attribute(
    unknown: Wholes, words: list[str], centres: Centres, passage_words: int, progress: Progress
) -> list[Attribution]:
    stream = unknown.dataset.counts.stream
    column_of_word = np.full(len(stream.words) + 1, DROPPED)
    for column, word in enumerate(words):
        if (number := stream.find(word)) is not None:
            column_of_word[number] = column
    column_of_form = column_of_word[stream.word_of_form]
    found = []
    for text, name in enumerate(progress.each(unknown.names, "Comparing the texts")):
        positions = unknown.positions(text)
        passages = max(round(len(positions) / passage_words), 1)
        passage_of = np.arange(len(positions)) * passages // max(len(positions), 1)
        columns = column_of_form[stream.tokens.ids[positions]]
        kept = columns != DROPPED
        counts = np.bincount(passage_of[kept] * len(words) + columns[kept], minlength=passages * len(words))
        counts = counts.reshape(passages, -1)
        with_whole = scipy.sparse.csr_array(np.vstack([counts.sum(axis=0), counts]))
        whole, *parts = -centres.scores(Inputs.of_words(with_whole))
        votes = np.argmin(parts, axis=1) if len(positions) else np.empty(0, np.int64)
        starts = positions[np.searchsorted(passage_of, np.arange(len(votes)))]
        z = centres.z_scores(with_whole[:1])[0]
        found.append(Attribution(name, whole, bool(whole.min() > centres.limit), votes, starts, z))
    return found


def _label(name: str, author: str) -> str:
    short = name.rpartition("/")[2].removesuffix(".txt")
    return short if author.casefold() in short.casefold() else f"{author}: {short}"


def _evenly(authors: Ints, most: int) -> Ints:
    """Some texts, as many of one author as of another if they have them, and the same ones every time."""
    rng = np.random.default_rng(0)
    turns = np.empty(len(authors), np.int64)
    for author, size in enumerate(np.bincount(authors).tolist()):
        turns[authors == author] = rng.permutation(size)
    return np.sort(np.argsort(turns, kind="stable")[:most])


def _tree(
    centres: Centres,
    all_authors: tuple[str, ...],
    names: list[str],
    y: Ints,
    counts: Sparse,
    unknown: list[Attribution],
) -> Tree:
    """Of single texts only: an average is nearer to everything than a text is, so averages would join each other first.

    The distance is the cosine whatever the table's is: between single texts, Burrows's favours the author who has most.
    """
    from scipy.cluster.hierarchy import linkage

    texts = len(y) + len(unknown)
    unknown = unknown[: max(MOST_LEAVES - len(y), MOST_LEAVES // 2)]
    shown = _evenly(y, MOST_LEAVES - len(unknown))
    names = [names[text] for text in shown.tolist()]
    z = np.vstack([centres.z_scores(counts[shown]), *(each.z for each in unknown)])
    between = distances(COSINE, z, z)[np.triu_indices(len(z), 1)]
    authors = np.append(y[shown], np.full(len(unknown), -1))
    names = [*names, *(each.name for each in unknown)]
    labels = [
        _label(name, all_authors[author] if author >= 0 else "")
        for name, author in zip(names, authors.tolist(), strict=True)
    ]
    return Tree(names, authors, linkage(between.clip(min=0), "average"), labels, texts - len(names))


def attribute(known: Wholes, unknown: Wholes, delta: Delta, passage_words: int, progress: Progress) -> Authorship:
    """With `passage_words` 0, their length follows that of the known texts."""
    targets = known.dataset.corpus.targets
    classes, y = np.unique(targets.labels[known.firsts], return_inverse=True)
    if len(classes) > MOST_AUTHORS:
        raise LogLogError(
            f"There are {len(classes):,} classes, past the {MOST_AUTHORS} authors that can be compared here."
        )
    authors = tuple(targets.classes[label] for label in classes.tolist())
    terms, counts = delta.limits(known.dataset.limits).select(known.counts(), np.arange(len(y)))
    if not len(terms):
        raise LogLogError("The known texts have no words: they are empty, or every word is left out.")
    centres = fit_centres(delta.measure, counts, y, targets.groups[known.firsts], progress.part(0, 0.2))
    usual_length = float(np.median(known.lengths))
    passage_words = passage_words or int(np.clip(round(usual_length / PASSAGES_OF_USUAL_TEXT, -2), *PASSAGE_LIMITS))
    found = _attribute(unknown, known.dataset.counts.names(terms), centres, passage_words, progress.part(0.2, 1))
    tree = _tree(centres, authors, known.names, y, counts, found)
    lone = [name for name, size in zip(authors, np.bincount(y), strict=True) if size == 1]
    return Authorship(authors, len(terms), centres.limit, passage_words, unknown, found, tree, usual_length, lone)
