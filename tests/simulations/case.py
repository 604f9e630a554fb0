"""A seeded simulation of some intervals or tests, in one hard situation."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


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
    quick: int  # runs in the tests
    full: int  # runs in the benchmark
    most_errors: float = 0.10  # what the tests allow
    most_withheld: float = 0.0  # so that never answering cannot pass

    def simulate(self, runs):
        found = defaultdict(list)
        for number in range(runs):
            for figure, wrong in self.run(np.random.default_rng([zlib.crc32(self.situation.encode()), number])).items():
                found[figure].append(wrong)
        return {figure: _outcome(verdicts) for figure, verdicts in found.items()}


def _outcome(verdicts):
    judged = [float(wrong) for wrong in verdicts if wrong is not None]
    return Outcome(len(verdicts), sum(judged) / max(len(judged), 1), 1 - len(judged) / len(verdicts))


def check(case):
    outcomes = case.simulate(case.quick)
    assert outcomes
    for figure, outcome in outcomes.items():
        assert outcome.errors <= case.most_errors, (figure, outcome)
        assert outcome.withheld <= case.most_withheld, (figure, outcome)
