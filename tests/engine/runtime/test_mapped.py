"""Arrays in files, and the selections that make them, give what numpy and scipy give."""

import errno
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from loglog_gui.engine.base.errors import plain_message
from loglog_gui.engine.runtime import mapped, sparse
from tests.support import is_mapped


@pytest.fixture
def all_large(monkeypatch):
    monkeypatch.setattr(mapped, "LARGE_BYTES", 8)


def test_a_spool_moves_to_a_file_and_keeps_every_piece(monkeypatch):
    monkeypatch.setattr(mapped, "LARGE_BYTES", 100)
    for length, in_file in ((0, False), (24, False), (25, True), (333, True)):
        spool = mapped.Spool(np.int32)
        for piece in np.array_split(np.arange(length), 7):
            spool.append(piece)
        assert (found := spool.array()).tolist() == list(range(length))
        assert (found.dtype, is_mapped(found)) == (np.int32, in_file)


def test_releasing_pages_loses_nothing_that_was_written(all_large):
    array = mapped.scratch((3000, 7), np.float32)
    array[:] = np.arange(7)
    mapped.release_pages()
    assert is_mapped(array)
    assert array.sum() == 3000 * 21


def test_running_out_of_addresses_is_no_fault():
    assert "ran out of memory" in plain_message(OSError(errno.ENOMEM, "Cannot allocate memory"))


def test_a_full_disk_leaves_scratch_in_memory(all_large, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    assert not is_mapped(mapped.scratch((3000,), np.int32))


@given(st.integers(0, 10**6), st.sampled_from([0.0, 0.05, 0.5]), st.sampled_from([8, 1 << 26]))
def test_selections_equal_scipys(monkeypatch, seed, density, large):
    monkeypatch.setattr(mapped, "LARGE_BYTES", large)
    rng = np.random.default_rng(seed)
    dense = (rng.integers(1, 9, (12, 30)) * (rng.random((12, 30)) < density)).astype(np.int32)
    matrix = scipy.sparse.csr_array(dense)
    for rows in (np.arange(3, 9), np.arange(0), rng.permutation(12)[:5], np.array([4, 4, 5])):
        assert np.array_equal(sparse.take_rows(matrix, rows).toarray(), dense[rows])
    for terms in (np.flatnonzero(dense.any(axis=0)), np.flatnonzero(rng.random(30) < 0.6)):
        assert np.array_equal(sparse.keep_terms(matrix, terms).toarray(), dense[:, terms])
    ours, theirs = sparse.by_columns(matrix), matrix.tocsc()
    assert (ours.format, ours.shape) == ("csc", dense.shape)
    assert all(np.array_equal(getattr(ours, part), getattr(theirs, part)) for part in ("data", "indices", "indptr"))


def test_neighbouring_rows_are_a_view_however_few(dataset):
    matrix = dataset.counts.matrix
    view = sparse.take_rows(matrix, np.arange(5, 8))
    assert np.shares_memory(view.data, matrix.data)
    assert np.shares_memory(view.indices, matrix.indices)
