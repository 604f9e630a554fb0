"""Every interval and test errs as rarely as it claims."""

import pytest

from tests.simulations.case import Case, check
from tests.simulations.pages import PAGES


@pytest.mark.slow
@pytest.mark.parametrize("case", [case for cases in PAGES.values() for case in cases], ids=lambda case: case.situation)
def test_errors_are_as_rare_as_claimed(case):
    check(case)


def passes(run, name="", **more):
    try:
        check(Case(name, run, quick=1, full=1, most_errors=0.12, **more))
    except AssertionError:
        return False
    return True


def test_the_check_passes_a_true_interval_and_fails_one_that_misses_one_time_in_five():
    def passed(rate):
        return sum(passes(lambda rng: {"figure": rng.random() < rate}, str(number)) for number in range(20))

    assert passed(0.05) == 20
    assert passed(0.2) <= 2


def test_the_check_fails_a_figure_that_is_never_judged_or_that_should_not_be():
    assert not passes(lambda rng: {"figure": None}, most_withheld=1)
    assert passes(lambda rng: {"figure": None}, never_judged=("figure",))
    assert not passes(lambda rng: {"figure": False}, never_judged=("figure",))
