"""Why a model gave a text its label, as a sentence and as a table."""

import numpy as np

from ..base.table import Column, Table
from ..classifiers.predictors import Linear
from ..models.explanation import Explanation
from ..tasks.rules import expected_ratings


def answer_heading(explanation: Explanation) -> str:
    rule = explanation.model.rule
    if (expected := expected_ratings(rule, explanation.scores)) is not None:
        return f"{explanation.answer} (expected {expected:.2f})"
    if rule.sought is not None and explanation.answer == explanation.model.classes[rule.sought]:
        return f"{explanation.answer} (past the threshold for finding it)"
    return explanation.answer


def _parts(explanation: Explanation) -> dict[str, float]:
    words = {"words": float(explanation.contributions.sum())}
    return words if explanation.encoder_part is None else words | {"encoder": explanation.encoder_part}


def _listed(parts: dict[str, float]) -> str:
    return ", ".join(f"{name} {part:+z.2f}" for name, part in parts.items()).replace("-", "−")


def parts_of_lead(explanation: Explanation) -> str:
    return f"Its lead: {_listed(_parts(explanation))}"


def lead_sentence(explanation: Explanation) -> str:
    classes = explanation.model.classes
    lead = explanation.lead
    parts = _parts(explanation)
    remainder = round(lead, 2) - sum(round(part, 2) for part in parts.values())  # so that they add up as shown
    rest = "head start" if isinstance(explanation.model.predictor, Linear) else "head start and absent words"
    sums = f"{lead:.2f}: {_listed(parts | {rest: remainder})}".replace("-", "−")
    label, rival = classes[explanation.label], classes[explanation.rival]
    return explanation.model.task.words.lead.format(label=label, rival=rival, sums=sums)


def contribution_table(explanation: Explanation) -> Table:
    contributions = explanation.contributions
    columns = [
        Column("word", "Word", explanation.terms),
        Column("count", "Count", explanation.counts, ","),
        Column("contribution", "Adds", contributions, "+.3f", f"How far it speaks {explanation.sides[0]}."),
    ]
    return Table(columns, np.argsort(-np.abs(contributions), kind="stable"))
