"""Which labels may correct the shares, and the signs that they were not drawn at random after all."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from ...base.arrays import Bools, Floats, Ints
from ...base.lazy import lazy
from ...base.wording import counted
from ...corpus.breakdown import Breakdown
from ...corpus.series import members_of
from ...corpus.settings import PICKED
from ...corpus.shaping.targets import UNLABELLED
from ...evaluation.plan import LEAST_SAMPLE
from ...labels.sampling import crossed, read_in_order, strata_of
from ...labels.snapshot import LabelSnapshot
from .estimator import labels_without_a_model

SUSPICIOUS = 0.001  # the chance of each false alarm
LEAST_EXPECTED = 5  # labels of a group, for the chi-squared law to hold
STRAY = 0.02  # of the documents; a stratum that is no larger can go without labels, and only widens the intervals


def _drawn_by_part(snapshot: LabelSnapshot, parts: Ints) -> Bools:
    is_drawn = np.zeros(len(parts), bool)
    for places in members_of(parts, int(parts.max(initial=-1)) + 1):
        is_drawn[places[: snapshot.reach(places)]] = True
    return is_drawn


@dataclass(frozen=True, eq=False)
class Sample:
    """Arrays of rows are rising."""

    frame: Ints  # the rows that it was drawn from
    strata: Ints  # of those
    rows: Ints  # drawn and labelled
    skipped: Ints  # drawn, and with no label
    imported: int = 0  # of its labels, those from the source; 0 if LogLog itself drew them all
    left_out: int = 0  # labels that only train the model
    is_read: Bools | None = None  # `rows` × the snapshot's codes, if any was made late

    @classmethod
    def of(cls, snapshot: LabelSnapshot) -> Sample:
        targets, draws, parts = snapshot.corpus.targets, snapshot.draws, snapshot.parts
        is_known, in_file = snapshot.is_known[draws], targets.labels[draws] != UNLABELLED
        if targets.random_labels == PICKED:  # however they were picked, they are all that there is of their own stratum
            parts = crossed(parts, in_file)
        is_drawn = _drawn_by_part(snapshot, parts)
        is_trusted = np.isin(draws, targets.scorable(targets.train_rows)) & is_known & ~is_drawn
        is_drawn |= is_trusted
        # A late code is unread in a run of the earlier documents, which later ones would break up.
        is_apart = (np.bincount(parts, is_trusted) > 0) | (snapshot.unread is not None)
        strata = strata_of(parts, is_drawn, is_apart)
        is_sampled = is_drawn & is_known
        order = np.argsort(draws)
        is_read = None
        if snapshot.unread is not None:
            is_read = np.zeros((len(draws), len(snapshot.outputs)), bool)
            for places in members_of(strata, int(strata.max()) + 1):
                places = places[is_sampled[places]]  # noqa: PLW2901
                is_read[places] = read_in_order(snapshot.unread[draws[places]])
            is_read = is_read[order][is_sampled[order]]
        imported = int(np.count_nonzero(in_file & is_sampled)) if is_trusted.any() else 0
        rows, skipped = (np.sort(draws[each]) for each in (is_sampled, is_drawn & ~is_known))
        return cls(draws[order], strata[order], rows, skipped, imported, int(is_known.sum()) - len(rows), is_read)

    @property
    def documents(self) -> int:
        return len(self.frame)

    @property
    def is_census(self) -> bool:
        return len(self.rows) == self.documents and self.is_read is None

    @lazy
    def sizes(self) -> tuple[Ints, Ints]:
        """Each stratum's documents and labels."""
        documents = np.bincount(self.strata)
        return documents, np.bincount(self.strata[np.searchsorted(self.frame, self.rows)], minlength=len(documents))

    @property
    def counted(self) -> int:
        """Of its labels, those of a stratum that has them all, and so needed no draw."""
        documents, labels = self.sizes
        return int(labels[labels == documents].sum())

    @property
    def drawn(self) -> int:
        return len(self.rows) - self.counted

    def why_too_few(self, margin: float) -> str:
        """Empty if there are enough for any shares at all."""
        documents, labels = self.sizes
        least = np.minimum(documents, LEAST_SAMPLE)
        is_short = (labels < least) & (documents > STRAY * self.documents)
        if not self.documents:
            return "No document has any text."
        if not is_short.any():
            return ""
        size, have, needed = (int(each[is_short].sum()) for each in (documents, labels, least))
        wanted = min(max(labels_without_a_model(size, margin), needed) - have, self.unlabelled)
        points = f"±{margin * 100:.3g} points"
        if size + self.counted > (1 - STRAY) * self.documents:
            others = self.left_out + self.counted
            since = f" The {others:,} others are no random sample of today's documents." if others else ""
            return (
                f"Shares need at least {needed} labels drawn at random, and you have {have or 'none'}.{since} At most "
                f"{wanted:,} more from the Label page's Random queue would give a margin of {points}."
            )
        return (
            f"{counted(size, 'document')} came after the first draws, and {have or 'none'} of them "
            f"{'has' if have < 2 else 'have'} a random label. They need {needed} for any shares, and at most "
            f"{wanted:,} more for {points} of their own. The Random queue shows them first."
        )

    @property
    def unlabelled(self) -> int:
        return self.documents - len(self.rows) - self.left_out


def sampled_units(groups: Ints, places: Ints) -> Ints | None:
    """Each sampled document's group, if the sample is mostly of whole groups, as when passages share a label."""
    groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    own = groups[places]
    is_whole = (np.bincount(own, minlength=len(sizes)) == sizes) & (sizes > 1)
    return own if 2 * is_whole[own].sum() > len(places) else None


def is_one_block(places: Ints, documents: int) -> bool:
    """As the first rows of a shuffled table are too, so this alone proves nothing."""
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
        f"are spread unevenly over “{breakdown.field if breakdown else ''}”": _is_uneven(groups, places),
        "read differently from the rest": _reads_differently(probabilities, places),
    }
    if not (found := [sign for sign, is_there in signs.items() if is_there]):
        return ""
    return (
        f"The labelled documents {', and '.join(found)}, by more than chance. Say that they were not drawn at random "
        "(--random-labels no), and label a random few on the Label page."
    )
