import pytest

from tests.simulations.case import check
from tests.simulations.fits_and_trends import CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.situation)
def test_errors_are_as_rare_as_claimed(case):
    check(case)
