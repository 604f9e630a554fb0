"""Every accepted label can be reached, and no project shows another line's. LOGLOG_HISTORIES=0-499 tries more seeds."""

import os
import sys

import pytest

from tests.app.label_histories import live

pytestmark = pytest.mark.slow

FIRST, _, LAST = os.environ.get("LOGLOG_HISTORIES", "0-5").partition("-")


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_no_label_is_lost_or_swapped(seed, tmp_path, monkeypatch):
    faults = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: faults.append(error))
    live(tmp_path, seed)
    assert faults == []
