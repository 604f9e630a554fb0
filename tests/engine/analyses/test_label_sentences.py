"""What the Label page says of a score that tells little."""

import pytest

from loglog_gui.engine.analyses.active_learning.scoring import CvScore
from loglog_gui.engine.analyses.active_learning.sentences import trend
from loglog_gui.engine.base.uncertainty import Estimate
from loglog_gui.engine.tasks.multiclass import Multiclass
from loglog_gui.engine.tasks.ordinal import Ordinal
from loglog_gui.engine.tasks.task import Scheme


@pytest.mark.parametrize(("low", "verdict"), [(0.56, "not yet clearly better"), (0.64, "has levelled off")])
def test_a_curve_that_lies_on_the_baseline_has_not_levelled_off(low, verdict):
    scheme = Scheme(Multiclass(), ())
    cv_score = CvScore(
        scheme, None, 150, 0.63, [], {150: Estimate(0.68, low, 0.72)}, Estimate(0.01, -0.01, 0.03), 0, 0, 0, False
    )
    assert verdict in trend(cv_score)


@pytest.mark.parametrize(("high", "beats"), [(0.7, False), (0.59, True)])
def test_an_error_beats_the_baseline_by_being_smaller(high, beats):
    scheme = Scheme(Ordinal(), ())
    cv_score = CvScore(scheme, None, 150, 0.6, [], {150: Estimate(0.5, 0.4, high)}, None, 0, 0, 0, False)
    assert cv_score.beats_baseline is beats
