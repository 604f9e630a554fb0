"""How a model's rule is written in JSON. docs/file-formats.md is the specification."""

from __future__ import annotations

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from ..classifiers.rules import Decision, Highest, Rule, Scale, Thresholds
from .archive import Damaged

LARGEST = 1e30  # of any number in a rule, so that sums of them stay finite


def rule_json(rule: Rule) -> dict[str, Any]:
    return {"task": rule.task, **asdict(rule)}


def _numbers(saved: Any, count: int) -> tuple[float, ...]:
    if len(saved) != count or not all(type(each) in (int, float) and abs(each) < LARGEST for each in saved):
        raise Damaged("the rule does not agree with the classes")
    return tuple(map(float, saved))


def _sought(saved: Any, outputs: int) -> int | None:
    sought: int | None = saved.get("sought")
    if sought is not None and not (type(sought) is int and 0 <= sought < outputs):
        raise Damaged("the class sought is not one of the classes")
    return sought


def _is_rising(numbers: list[Any]) -> bool:
    return all(lower < higher for lower, higher in pairwise(numbers))


def read_rule(saved: Any, outputs: int) -> Rule:
    match saved:
        case {"task": Highest.task, "offsets": [*offsets]}:
            return Highest(_numbers(offsets, outputs if offsets else 0), _sought(saved, outputs))
        case {"task": Thresholds.task, "offsets": [*offsets], "at_least_one": bool(at_least_one)}:
            return Thresholds(_numbers(offsets, outputs), at_least_one, _sought(saved, outputs))
        case {"task": Scale.task, "values": [*values], "cuts": [*cuts]}:
            scale = Scale(_numbers(values, outputs), _numbers(cuts, outputs - 1))
            if sorted(cuts) == cuts and _is_rising(values):
                return scale
    raise Damaged("unknown kind of rule")


def decision_json(decision: Decision) -> dict[str, Any]:
    return {"rule": rule_json(decision.rule), "outputs": decision.outputs}


def read_decision(saved: Any, task: str, outputs: int) -> Decision:
    match saved:
        case {"rule": {"task": kind} as rule, "outputs": [*own]} if (
            kind == task and all(type(each) is int for each in own) and _is_rising([-1, *own, outputs])
        ):
            return Decision(read_rule(rule, len(own) or outputs), tuple(own))
        case None if task == Highest.task:  # before version 4
            return Decision()
    raise Damaged("a result's rule does not agree with its classes")
