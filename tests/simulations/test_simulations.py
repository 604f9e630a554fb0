"""Every interval and test errs as rarely as it claims."""

import pytest

from tests.benchmarks import coverage
from tests.simulations.case import Case, check
from tests.simulations.pages import PAGES


@pytest.mark.slow
@pytest.mark.parametrize("case", [case for cases in PAGES.values() for case in cases], ids=lambda case: case.situation)
def test_errors_are_as_rare_as_claimed(case):
    check(case)


def test_the_tables_have_a_row_for_each_case_and_no_other():
    """`python -m tests.benchmarks.coverage --new` mends them."""
    rows = coverage.read(coverage.FILE.read_text(encoding="utf-8"))
    assert list(rows) == [(heading, case.situation) for heading, cases in PAGES.items() for case in cases]
    assert coverage.NOT_RUN not in rows.values()


def test_only_the_rows_asked_for_are_run_again(monkeypatch):
    cases = [Case(name, lambda rng: {"figure": 0.25}, quick=1, full=4) for name in ("Old", "Older", "New")]
    monkeypatch.setattr(coverage, "PAGES", {"Table": cases})
    kept = {("Table", name): "9 | figure 1.0%" for name in ("Old", "Older", "Gone")}
    rows = coverage.read(coverage.written(kept))
    assert coverage.chosen(rows, ["Older"], only_new=False) == [("Table", "Older")]
    assert coverage.chosen(rows, [], only_new=False) == [("Table", case.situation) for case in cases]
    [new] = coverage.chosen(rows, [], only_new=True)
    assert coverage.written(rows | {new: coverage.simulated(new)}).endswith(
        "---|\n| Old | 9 | figure 1.0% |\n| Older | 9 | figure 1.0% |\n| New | 4 | figure **25.0%** |\n"
    )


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
