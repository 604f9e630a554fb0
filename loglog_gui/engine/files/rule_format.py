"""A model's rule and its encoder's name, to and from their records."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..encoders.settings import OWN, POOLINGS, Identity
from ..tasks.rules import Decision, Highest, Rule, Scale, Thresholds
from .records import Damaged, DecisionRecord, HighestRecord, RuleRecord, ScaleRecord, ThresholdsRecord

MOST_PIECES = 8192


def rule_record(rule: Rule) -> RuleRecord:
    match rule:
        case Highest(offsets, sought):
            return HighestRecord(offsets, sought)
        case Thresholds(offsets, at_least_one, sought):
            return ThresholdsRecord(offsets, at_least_one, sought)
        case Scale(values, cuts):
            return ScaleRecord(values, cuts)


def _is_rising(numbers: Sequence[float]) -> bool:
    return all(lower < higher for lower, higher in pairwise(numbers))


def read_rule(saved: RuleRecord, outputs: int) -> Rule:
    match saved:
        case HighestRecord(offsets, sought) if len(offsets) in (0, outputs) and (sought or 0) < outputs:
            return Highest(offsets, sought)
        case ThresholdsRecord(offsets, at_least_one, sought) if len(offsets) == outputs > (sought or 0):
            return Thresholds(offsets, at_least_one, sought)
        case ScaleRecord(values, cuts) if len(values) == len(cuts) + 1 == outputs:
            if _is_rising(values) and sorted(cuts) == list(cuts):
                return Scale(values, cuts)
    raise Damaged("the rule does not agree with the classes")


def read_decision(saved: DecisionRecord, task: str, outputs: int) -> Decision:
    rule = read_rule(saved.rule, len(saved.outputs) or outputs)
    if rule.task != task or not _is_rising([*saved.outputs, outputs]):
        raise Damaged("a result's rule does not agree with its classes")
    return Decision(rule, saved.outputs)


def checked_encoder(identity: Identity | None) -> Identity | None:
    if identity and not (
        identity.pooling in POOLINGS.keys() - {OWN}
        and re.fullmatch("[0-9a-f]{64}", identity.sha256)
        and 0 < identity.window <= MOST_PIECES
        and identity.dimensions > identity.second >= 0
    ):
        raise Damaged("the encoder's pooling, hash or sizes are out of range")
    return identity
