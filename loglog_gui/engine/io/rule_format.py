"""How a model's rule is written in JSON. docs/file-formats.md is the specification."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from ..classifiers.rules import Decision, Highest, Rule, Scale, Thresholds
from .archive import Damaged


def rule_json(rule: Rule) -> dict[str, Any]:
    return {"task": rule.task, **asdict(rule)}


def _numbers(saved: Any, count: int) -> tuple[float, ...]:
    if len(saved) != count or not all(type(each) in (int, float) and abs(each) < math.inf for each in saved):
        raise Damaged("the rule does not agree with the classes")
    return tuple(map(float, saved))


def read_rule(saved: Any, outputs: int) -> Rule:
    match saved:
        case {"task": Highest.task, "offsets": [*offsets]}:
            return Highest(_numbers(offsets, outputs if offsets else 0))
        case {"task": Thresholds.task, "offsets": [*offsets], "at_least_one": bool(at_least_one)}:
            return Thresholds(_numbers(offsets, outputs), at_least_one)
        case {"task": Scale.task, "values": [*values], "cuts": [*cuts]}:
            scale = Scale(_numbers(values, outputs), _numbers(cuts, outputs - 1))
            if sorted(cuts) == cuts:
                return scale
    raise Damaged("unknown kind of rule")


def decision_json(decision: Decision) -> dict[str, Any]:
    return {"rule": rule_json(decision.rule), "outputs": decision.outputs}


def read_decision(saved: Any, task: str, outputs: int) -> Decision:
    match saved:
        case {"rule": {"task": kind} as rule, "outputs": [*own]} if kind == task and all(
            type(each) is int and 0 <= each < outputs for each in own
        ):
            return Decision(read_rule(rule, len(own) or outputs), tuple(own))
        case None if task == Highest.task:  # before version 4
            return Decision()
    raise Damaged("a result's rule does not agree with its classes")
