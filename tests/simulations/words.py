"""The tests and intervals of the Words page."""

from functools import cache, partial

import numpy as np
from scipy import sparse

from loglog_gui.engine.lexicon.keyness import contrast
from loglog_gui.engine.lexicon.quasi_poisson import Sample
from tests.simulations.case import Case
from tests.support import open_dataset


@cache
def sample():
    return open_dataset("sample")


def passages(rng):
    counts = sample().counts
    return counts.matrix, np.arange(counts.matrix.shape[0])


def joined(sizes, rng):
    """Longer documents, each a run of passages from one period, so that they differ as books do."""
    matrix = sample().counts.matrix
    document = np.repeat(np.arange(len(sizes)), rng.permutation(sizes))
    rows = np.arange(len(document)) + rng.integers(matrix.shape[0] - len(document) + 1)
    joining = sparse.csr_array((np.ones(len(rows), np.int32), (document, rows)), (len(sizes), matrix.shape[0]))
    return joining @ matrix, np.arange(len(sizes))


def grouped(sizes, rng):
    return sample().counts.matrix[: sum(sizes)], np.repeat(np.arange(len(sizes)), rng.permutation(sizes))


def any_keyword(matrix, units, inside):
    sides = (
        Sample(matrix[rows], matrix[rows].sum(axis=1), np.unique(units[rows], return_inverse=True)[1])
        for rows in (inside, ~inside)
    )
    q = contrast(*sides).q
    return {"any keyword at q < 0.05": None if np.isnan(q).all() else (q < 0.05).any()}


def labelled_at_random(documents, number, rng):
    matrix, units = documents(rng)
    return any_keyword(matrix, units, np.isin(units, rng.choice(units.max() + 1, number, replace=False)))


def short_against_long(rng):
    """The same passages, alone on one side and ten to a document on the other."""
    matrix = sample().counts.matrix
    document = rng.permutation(np.append(np.arange(100), 100 + np.arange(matrix.shape[0] - 100) // 10))
    matrix = sparse.csr_array((np.ones(len(document), np.int32), (document, np.arange(len(document))))) @ matrix
    units = np.arange(matrix.shape[0])
    return any_keyword(matrix, units, units < 100)


UNEVEN = np.geomspace(3, 200, 24).astype(int)

KEYNESS = [
    *(
        Case(f"{number} of 1,500 passages labelled at random", partial(labelled_at_random, passages, number), 20, 400)
        for number in (3, 10, 30, 100, 300)
    ),
    Case("3 of 24 books of uneven length", partial(labelled_at_random, partial(joined, UNEVEN), 3), 20, 400),
    Case("8 of 24 uneven groups", partial(labelled_at_random, partial(grouped, UNEVEN), 8), 20, 400),
    Case("100 short documents against 140 long ones", short_against_long, 20, 400),
]

CASES = [*KEYNESS]
