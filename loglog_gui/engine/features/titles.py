"""A document's title is its first paragraph, if that is short. A record with no abstract is all title."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Sparse, run_positions, starts_of
from ..base.progress import Progress
from ..corpus.documents import Documents
from ..runtime.sparse import of_arrays
from ..text.counts import Counts, count
from ..text.tokens import tokenise

LONGEST = 400  # bytes


def title_of(documents: Documents, row: int) -> str:
    """Empty if it has none."""
    title, gap, _ = documents.text(row, LONGEST).replace("\r", "").partition("\n\n")
    return title if gap or documents.locators[row, 1] <= LONGEST else ""


def title_counts(documents: Documents, counts: Counts, progress: Progress) -> Sparse:
    """The part of `counts`, which are of words and bigrams, that lies in the titles."""
    tokens = counts.stream.tokens
    titles = [title_of(documents, row) for row in progress.each(range(len(documents)))]
    sizes = np.diff(tokenise(titles, counts.stream.settings, progress.part(1, 1)).starts)
    sizes = np.minimum(sizes, np.diff(tokens.starts))
    openings = replace(tokens, ids=tokens.ids[run_positions(tokens.starts[:-1], sizes)], starts=starts_of(sizes))
    own = count(replace(counts.stream, tokens=openings), 2, progress.part(1, 1))
    words = len(counts.stream.words)
    ours, theirs = (each.prefixes.astype(np.int64) * words + each.endings for each in (own, counts))
    terms = np.append(np.arange(words), words + np.searchsorted(theirs, ours))
    return of_arrays(own.matrix.data, terms[own.matrix.indices], own.matrix.indptr, counts.matrix.shape[1])
