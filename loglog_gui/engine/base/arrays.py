"""Names for the array types, and helpers for compressed sparse layouts."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

    Sparse: TypeAlias = csr_array[Any, tuple[int, int]]
    SparseColumns: TypeAlias = csc_array[Any]
else:  # importing scipy.sparse here would slow every start
    Sparse = SparseColumns = Any

Sliceable = TypeVar("Sliceable", bound=Sequence[Any] | Array)

BLOCK_VALUES = 1 << 17


def batched(items: Sliceable, size: int) -> Iterator[Sliceable]:
    return (cast(Sliceable, items[first : first + size]) for first in range(0, len(items), size))


def starts_of(sizes: Ints) -> Ints:
    """Where each run begins, and last where the final one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def run_sums(values: Array, starts: Ints) -> Array:
    """The sum of each run. `reduceat` alone gives an empty run its neighbour's first value."""
    filled = np.flatnonzero(starts[:-1] < starts[1:])
    sums = np.zeros(len(starts) - 1, np.float64 if values.dtype.kind == "f" else np.int64)
    sums[filled] = np.add.reduceat(values, starts[filled], dtype=sums.dtype)
    return sums


def run_positions(begins: Ints, sizes: Ints) -> Ints:
    """The ranges begins[i] .. begins[i] + sizes[i], end to end."""
    starts = starts_of(sizes)
    return np.arange(starts[-1]) + np.repeat(begins - starts[:-1], sizes)


def blocks(starts: Ints, size: int = BLOCK_VALUES) -> Iterator[tuple[slice, slice, Ints]]:
    """Whole runs, about `size` values at a time: which runs, which values, and where each run starts in them.

    Working block by block keeps temporaries small, in memory and in the processor's cache.
    """
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], size)).tolist()
    for first, end in pairwise(sorted({0, *cuts, len(starts) - 1})):
        yield slice(first, end), slice(starts[first], starts[end]), starts[first : end + 1] - starts[first]


def first_positions(values: Iterable[Hashable]) -> Ints:
    """For each value, the position at which it first occurs."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(value, position) for position, value in enumerate(values)], np.int64)


def equal_parts(starts: Ints, size: int) -> tuple[Ints, Ints]:
    """Every run in equal parts of about that size: each part's run, and where the parts start and end."""
    lengths = np.diff(starts)
    parts = np.maximum(np.rint(lengths / size), 1).astype(np.int64)
    runs = np.repeat(np.arange(len(parts)), parts)
    places = np.arange(len(runs)) - starts_of(parts)[runs]
    return runs, np.append(starts[runs] + places * lengths[runs] // parts[runs], starts[-1])
