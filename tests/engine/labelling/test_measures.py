"""The running score's figures for codes and ratings, against scikit-learn and brute force."""

from itertools import product

import numpy as np
import pytest
from sklearn.metrics import f1_score, mean_absolute_error

from loglog_gui.engine.labelling import measures
from loglog_gui.engine.stats.sampling import Sampling
from loglog_gui.engine.tasks.task import Scheme, Task

SAMPLING = Sampling(np.arange(80))


def test_codes():
    scheme = Scheme(Task("several"), ("a; b; c; d",))
    truth, later, earlier = np.random.default_rng(0).random((3, 80, 4)) < [0.6, 0.4, 0.2, 0.05]

    def f1(said):
        return f1_score(truth, said, average="micro")

    assert measures.estimate(scheme, truth, later, SAMPLING).value == pytest.approx(f1(later))
    assert measures.gain(scheme, truth, later, earlier, SAMPLING).value == pytest.approx(f1(later) - f1(earlier))
    constants = (np.tile(each, (80, 1)) for each in product((False, True), repeat=4))
    assert measures.baseline(scheme, truth) == pytest.approx(max(map(f1, constants)))


def test_ratings():
    scheme = Scheme(Task("rating"), ("1", "2", "5", "9"))
    truth, later, earlier = np.random.default_rng(0).integers(4, size=(3, 80))

    def error(said):
        return mean_absolute_error(scheme.values[truth], scheme.values[said])

    assert measures.estimate(scheme, truth, later, SAMPLING).value == pytest.approx(error(later))
    gain = measures.gain(scheme, truth, later, earlier, SAMPLING).value
    assert gain == pytest.approx((error(earlier) - error(later)) / 8)
    assert measures.baseline(scheme, truth) == pytest.approx(min(error(np.full(80, step)) for step in range(4)))
