"""How the labelling is going, in sentences."""

import numpy as np

from ..base.uncertainty import Estimate
from ..base.wording import counted, joined
from ..evaluation.advice import describe_missed, missed_in
from ..evaluation.plan import LEAST_SAMPLE
from ..labelling.agreement import Agreement
from ..labelling.scoring import Standing
from ..labelling.stopping import Search
from ..targets.marks import Giver
from ..targets.sheet import LabelSheet
from ..targets.targets import UNLABELLED

SMALL_GAIN = 0.02  # in accuracy, from doubling the labels
LEAST_TO_LEVEL = 50  # documents in the sample, before anyone is told that more labels may not help
WHOSE = {Giver.USER: "by you", Giver.FILE: "from the file", Giver.MODEL: "accepted from the model"}


def with_interval(estimate: Estimate) -> str:
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})"


def tally(sheet: LabelSheet) -> str:
    has_label = sheet.labels != UNLABELLED
    given = {whose: int(np.count_nonzero(has_label & sheet.is_by(giver))) for giver, whose in WHOSE.items()}
    parts = joined([f"{number:,} {whose}" for whose, number in given.items() if number])
    return f"{sum(given.values()):,} of {len(sheet):,} labelled" + (f": {parts}" if parts else "")


def why_unscored(sheet: LabelSheet) -> str:
    if (wanted := LEAST_SAMPLE - int(np.count_nonzero(sheet.in_sample))) > 0:
        return f"Only documents drawn at random can score the model. It needs {wanted} more of those."
    if np.count_nonzero(sheet.class_sizes()) < 2:
        return "The model needs documents of two classes. Search hits may find a rare one sooner."
    return "The labelled documents are all of one group, so none can be held out to score the model."


def basis(standing: Standing) -> str:
    return (
        f"Scored on the {counted(standing.sample, 'document')} drawn at random, each by a model that had not seen it. "
        f"Always choosing the commonest class gives {standing.baseline:.0%}."
    )


def trend(standing: Standing) -> str:
    """Whether more labels still help."""
    if (gain := standing.gain) is None:
        return ""
    later = standing.labels - standing.labels // 2
    value, low, high = (f"{100 * each:+.0f}".replace("-0", "+0").replace("-", "−") for each in gain)
    fact = f"The last {later:,} labels changed accuracy by {value} points ({low} to {high})."
    if gain.low > 0:
        return f"{fact} More labels are still helping."
    if gain.value < SMALL_GAIN and standing.sample >= LEAST_TO_LEVEL:
        return f"{fact} The curve {'has levelled' if gain.high < 2 * SMALL_GAIN else 'may be levelling'} off."
    return f"{fact} It is too soon to say whether more would help."


def standing_warnings(standing: Standing) -> list[str]:
    warnings = []
    if missed := missed_in(standing.metrics.confusion, standing.classes):
        warnings.append(f"The model misses most of {describe_missed(missed)}.")
    if standing.skipped:
        draws = counted(standing.skipped, "random draw was", "random draws were")
        warnings.append(f"{draws} skipped, so the score says nothing of documents like that.")
    return warnings


def stopping(search: Search, recall: float) -> str:
    target = f"{100 * recall:g}% of the hits"
    if not search.unread:
        return "Every document has been read."
    if search.may_stop:
        return f"You can stop: with 95% confidence, at least {target} have been found."
    ahead = counted(search.to_go, "more document")
    return f"Keep reading. To be 95% sure of having {target}, it takes {ahead} in a row without one."


def agreeing(agreement: Agreement) -> str:
    kappa = "{:.2f} ({:.2f} to {:.2f})".format(*agreement.metrics.kappa).replace("-", "−")
    return (
        f"Of the {counted(agreement.documents, 'document')} that you both labelled, you agreed on "
        f"{with_interval(agreement.metrics.accuracy)}. Cohen's kappa is {kappa}."
    )
