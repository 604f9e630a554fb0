"""Which labels may correct the shares, and the signs that they were not drawn at random after all."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from ...base.arrays import Floats, Ints
from ...base.errors import LogLogError
from ...corpus.breakdown import Breakdown
from ...evaluation.plan import LEAST_SAMPLE
from ...labels.overlay import picked
from ...labels.snapshot import LabelSnapshot
from .estimator import labels_without_a_model
from .settings import PICKED, ShareSettings

SUSPICIOUS = 0.001  # the chance of each false alarm
LEAST_EXPECTED = 5  # labels of a group, for the chi-squared law to hold


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Ints  # of the corpus, rising
    documents: int  # that it was drawn from
    imported: int  # of its labels, those from the source; 0 if LogLog itself drew them all
    left_out: int  # labels that only teach the model
    skipped: int  # draws that were passed over

    @classmethod
    def of(cls, snapshot: LabelSnapshot, settings: ShareSettings) -> Sample:
        is_known = snapshot.is_known & ~snapshot.corpus.targets.is_test
        documents = len(snapshot.corpus.targets.train_rows)
        if (known := int(is_known.sum())) == documents:
            return cls(np.flatnonzero(is_known), documents, 0, 0, 0)
        is_fair = snapshot.in_sample if settings.random_labels == PICKED else is_known & ~picked(snapshot)
        rows = np.flatnonzero(is_fair)
        is_taken_on_trust = (is_fair & ~snapshot.in_sample).any()
        imported = len(snapshot.corpus.targets.labelled(rows)) if is_taken_on_trust else 0
        skipped = int(np.count_nonzero(~snapshot.is_known[snapshot.draws[: snapshot.drawn]]))
        return cls(rows, documents, imported, known - len(rows), skipped)

    @property
    def is_census(self) -> bool:
        return len(self.rows) == self.documents

    def why_too_few(self, margin: float) -> str:
        """Empty if there are enough for any shares at all."""
        have = len(self.rows)
        if have >= LEAST_SAMPLE or self.is_census:
            return ""
        least = min(LEAST_SAMPLE, self.documents)
        wanted = max(labels_without_a_model(self.documents, margin), least)
        return (
            f"Shares need at least {least} labels drawn at random, and you have {have or 'none'}. "
            f"At most {wanted - have:,} more from the Label page's Random queue would give a margin of "
            f"±{margin * 100:.3g} points."
        )

    def require_enough(self, margin: float) -> None:
        if reason := self.why_too_few(margin):
            raise LogLogError(reason)


def sampled_units(groups: Ints, places: Ints) -> Ints | None:
    """Each sampled document's group, if the sample is mostly of whole groups, as when passages share a label."""
    groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    own = groups[places]
    is_whole = (np.bincount(own, minlength=len(sizes)) == sizes) & (sizes > 1)
    return own if 2 * is_whole[own].sum() > len(places) else None


def _is_one_block(places: Ints, documents: int) -> bool:
    span = int(places[-1] - places[0]) + 1
    return bool(len(places) * np.log(span / documents) + np.log(len(places)) < 2 * np.log(SUSPICIOUS))


def _is_uneven(groups: Ints, places: Ints) -> bool:
    fraction = len(places) / len(groups)
    sizes = np.bincount(groups)
    groups = np.where(sizes[groups] * fraction < LEAST_EXPECTED, len(sizes), groups)  # the small ones as one
    expected = np.bincount(groups) * fraction
    observed = np.bincount(groups[places], minlength=len(expected))[expected >= 1]
    expected = expected[expected >= 1]
    statistic = ((observed - expected) ** 2 / expected).sum() / (1 - fraction)
    return len(expected) > 1 and bool(scipy.special.chdtrc(len(expected) - 1, statistic) < SUSPICIOUS)


def _reads_differently(probabilities: Floats, places: Ints) -> bool:
    """The predictions for a random sample are like those for everything. Rare ones would need a larger sample."""
    mean = probabilities.mean(axis=0, dtype=float)
    error = np.sqrt(probabilities.var(axis=0, dtype=float) * (1 / len(places) - 1 / len(probabilities)))
    is_common = (np.minimum(mean, 1 - mean) * len(places) >= 2 * LEAST_EXPECTED) & (error > 1e-6)
    gaps = np.abs(probabilities[places].mean(axis=0, dtype=float) - mean)[is_common] / error[is_common]
    return bool((2 * len(gaps) * scipy.special.ndtr(-gaps) < SUSPICIOUS).any())


def doubt_of_randomness(places: Ints, probabilities: Floats, groups: Ints, breakdown: Breakdown | None) -> str:
    """Empty unless the sample looks picked. `places` index `probabilities` and `groups`."""
    signs = {
        "lie together in one part of the source": _is_one_block(places, len(probabilities)),
        f"are spread unevenly over “{breakdown.field if breakdown else ''}”": _is_uneven(groups, places),
        "read differently from the rest": _reads_differently(probabilities, places),
    }
    if not (found := [sign for sign, is_there in signs.items() if is_there]):
        return ""
    return (
        f"The labelled documents {', and '.join(found)}. Unless they were drawn at random from all the documents, "
        "these shares may be wrong by more than their intervals say."
    )
