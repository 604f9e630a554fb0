"""Hits shown in the text as it was written, and which of them to read in what order."""

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.table import MARK, Column, Table, coded
from ...features.dataset import Dataset
from ...text.excerpt import Highlight, Marked
from ...text.tokens import token_spans
from .hits import Hits, Span
from .query import Query, search_parts

CONTEXT_CHARACTERS = 90


def _located(dataset: Dataset, row: int, progress: Progress | None = None) -> tuple[str, Ints]:
    text = dataset.corpus.documents.text(row)
    return text, token_spans(text, dataset.settings, progress or Progress.enclosing())


def _span(hits: Hits, hit: int, spans: Ints) -> tuple[int, int]:
    start = hits.dataset.counts.stream.tokens.starts[hits.rows[hit]]
    return int(spans[hits.first[hit] - start, 0]), int(spans[hits.last[hit] - start, 1])


def marked(hits: Hits, row: int, focus: int | None, progress: Progress | None = None) -> Marked:
    """One document with its hits marked, the hit `focus` (or else the first) most strongly."""
    text, spans = _located(hits.dataset, row, progress)
    inside = np.flatnonzero(hits.rows == row).tolist()
    marks = [Highlight(*_span(hits, hit, spans), 1.0 if hit == focus else 0.45) for hit in inside]
    return Marked(text, marks, max(marks, key=lambda mark: mark.strength).start if marks else 0)


def _one_line(text: str) -> str:
    return " ".join(f".{text}.".split())[1:-1]


def concordance(hits: Hits) -> Table:
    """A row per hit. Its text is read and tokenised again only when a cell is asked for."""
    corpus = hits.dataset.corpus
    located = lru_cache(maxsize=8)(partial(_located, hits.dataset))

    def part(index: int, key: str, title: str, offsets: tuple[int, ...], help: str = "") -> Column:
        def cell(hit: int, mark: str = "") -> str:
            """The mark goes before and after each token that it could be sorted by."""
            text, spans = located(int(hits.rows[hit]))
            start, end = _span(hits, hit, spans)
            low, high = (max(start - CONTEXT_CHARACTERS, 0), start, end, end + CONTEXT_CHARACTERS)[index : index + 2]
            inside = spans[np.searchsorted(spans[:, 0], low) : np.searchsorted(spans[:, 1], high, "right")]
            marked = (inside[-TIES:], inside[:0], inside[:TIES])[index].ravel().tolist()
            return _one_line(mark.join(text[a:b].replace(MARK, "") for a, b in pairwise([low, *marked, high])))

        ranks = partial(hits.context_ranks, offsets)
        return Column(key, title, cell, help=help, ranks=ranks, shown=partial(cell, mark=MARK), slow=True)

    columns = [
        part(0, "left", "Before", (-1, -2, -3), "Sorts by the nearest words on the left."),
        part(1, "hit", "Match", (0, 1, 2)),
        part(2, "right", "After", (1, 2, 3), "Sorts by the nearest words on the right."),
        replace(
            coded("document", "Document", hits.rows, corpus.documents.ids),
            shown=lambda hit: corpus.documents.short_name(int(hits.rows[hit])),
        ),
    ]
    targets = corpus.targets
    if targets.classes:
        columns.append(coded("class", targets.task.words.label_heading, targets.labels[hits.rows], targets.classes))
    return Table(columns, np.arange(len(hits)))


WITHOUT = "-"
TIES = 3  # tokens that are sorted by, going outwards


@dataclass(frozen=True)
class Thinning:
    context: str = ""  # words that must all be within the span, and after WITHOUT, those that must not
    span: Span = field(default_factory=Span)
    sample: int = 0  # lines; 0 for all
    seed: int = 1
    position: int = 0  # to sort by: −1 is the word before the match. 0 keeps the corpus's order


class Thinned(NamedTuple):
    lines: Ints  # places among the hits
    matching: int  # before sampling


def _in_context(hits: Hits, thinning: Thinning, progress: Progress) -> Bools:
    kept = np.ones(len(hits), bool)
    for part in search_parts(thinning.context):
        if not (word := part.removeprefix(WITHOUT)):
            continue
        if not (places := Query(word).forms(hits.dataset, progress)):
            raise LogLogError(f"“{word}” is not counted, so it cannot be looked for.")
        kept &= np.all([hits.has_near(forms, thinning.span) for forms in places], axis=0) == (word == part)
    return kept


def thin(hits: Hits, thinning: Thinning, progress: Progress) -> Thinned:
    """With one seed, a larger sample holds every line of a smaller one."""
    lines: Ints = np.flatnonzero(_in_context(hits, thinning, progress))
    matching = len(lines)
    if thinning.sample:
        lines = np.sort(np.random.default_rng(thinning.seed).permutation(lines)[: thinning.sample])
    if thinning.position:
        offsets = (thinning.position + np.sign(thinning.position) * np.arange(TIES)).tolist()
        lines = lines[np.argsort(hits.take(lines).context_ranks(offsets))]
    return Thinned(lines, matching)
