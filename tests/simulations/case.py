"""A seeded simulation of some intervals or tests, in one hard situation."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

CLAIMED, BROKEN = 0.05, 0.2  # rates of error
ODDS = 20  # so that a broken figure passes once in twenty times at most
MOST_RUNS = 600


class Outcome(NamedTuple):
    runs: int
    errors: float  # of the runs that were judged, the share with a miss or a false alarm
    withheld: float  # the share of runs that said "too few to judge"


@dataclass(frozen=True)
class Case:
    situation: str
    # One run. For each figure: True if its interval missed the truth or its test raised a false alarm,
    # or None if it was withheld as too few to judge. Where the chance of an error is known, that number.
    run: Callable[[np.random.Generator], Mapping[str, float | None]]
    quick: int  # the fewest runs in the tests
    full: int  # runs in the benchmark
    most_errors: float = 0.10  # what the tests allow
    most_withheld: float = 0.0  # so that never answering cannot pass
    never_judged: tuple[str, ...] = ()  # the figures that must always be withheld
    is_sharp: bool = True  # otherwise its runs are too slow to tell a claimed rate from a broken one

    def add_run(self, found, number):
        for figure, wrong in self.run(np.random.default_rng([zlib.crc32(self.situation.encode()), number])).items():
            found[figure].append(wrong)

    def simulate(self, runs):
        found = defaultdict(list)
        for number in range(runs):
            self.add_run(found, number)
        return {figure: _outcome(verdicts) for figure, verdicts in found.items()}


def _outcome(verdicts):
    judged = [float(wrong) for wrong in verdicts if wrong is not None]
    return Outcome(len(verdicts), sum(judged) / max(len(judged), 1), 1 - len(judged) / len(verdicts))


def _is_sound(verdicts):
    """Wald's sequential test of the claimed rate against a broken one. It takes 18 runs if none of them errs."""
    runs, errors, withheld = _outcome(verdicts)
    for_claimed = (1 - errors) * log((1 - CLAIMED) / (1 - BROKEN)) + errors * log(CLAIMED / BROKEN)
    return runs * (1 - withheld) * for_claimed >= log(ODDS)


def check(case):
    """Runs go on until every figure has shown that it is not broken."""
    found = defaultdict(list)
    shown = set(case.never_judged)
    for number in range(MOST_RUNS):
        case.add_run(found, number)
        if number + 1 >= case.quick:
            shown |= {figure for figure, verdicts in found.items() if _is_sound(verdicts) or not case.is_sharp}
            if shown >= found.keys():
                break
    assert found
    assert shown == found.keys(), {figure: _outcome(found[figure]) for figure in found.keys() - shown}
    for figure, verdicts in found.items():
        outcome = _outcome(verdicts)
        if figure in case.never_judged:
            assert outcome.withheld == 1, (figure, outcome)
        else:
            assert outcome.errors <= case.most_errors, (figure, outcome)
            assert outcome.withheld <= case.most_withheld, (figure, outcome)
