"""The shares in words: what was found, on what footing, and what more labels would buy."""

from dataclasses import replace
from math import comb

import numpy as np

from ...base.arrays import Bools
from ...base.uncertainty import Estimate
from ...base.wording import counted, joined, listed
from ...corpus.breakdown import BLANK, NO_DATE, Breakdown
from .checking import Check
from .sample import is_one_block
from .shares import WHOLE, Shares

MOST_SEARCHED = 30  # groups
MOST_NAMED = 5  # classes in a sentence
LEAST_FOR_TREND = 4  # periods
LEAST_TO_NAME = 30  # documents
FEW_LABELS = 10  # of a group
COUNTS_ARE_BIASED = "A count of predicted labels is biased, since a model's errors do not cancel."
CLEAR = "Each interval is for one pair. “Clear” allows for having compared them all, so it is stricter."


def is_mean(shares: Shares, column: int) -> bool:
    return column == shares.mean_column


def column_name(shares: Shares, column: int) -> str:
    return "mean rating" if is_mean(shares, column) else shares.scheme.outputs[column]


def usual_column(shares: Shares) -> int:
    """The one to show first: a rating's mean, the rarer of two classes, or the one that most surely differs by group.

    Failing that, the commonest.
    """
    if shares.mean_column is not None:
        return shares.mean_column
    whole = shares.figures.value[WHOLE]
    if shares.is_mirrored:
        return int(whole.argmin())
    if 2 <= (groups := len(shares.group_names)) <= MOST_SEARCHED:
        first, second = (each.ravel() for each in np.meshgrid(*[np.arange(1, groups + 1)] * 2))
        # Any class could have been the one, so all are allowed for.
        least_gaps = np.nan_to_num(shares.differences(first, second, comb(groups, 2) * len(whole)).low).max(axis=0)
        if least_gaps.max() > 0:
            return int(least_gaps.argmax())
    return int(np.nan_to_num(whole).argmax())


def stated(estimate: Estimate, as_share: bool = True, unit: str = "%") -> str:
    """Such as 63.1% (58.0 to 67.9). An exact figure stands alone."""
    value, low, high = (format(100 * each, "z.1f") if as_share else format(each, "z.2f") for each in estimate)
    interval = f" ({low} to {high})" if estimate.low < estimate.high else ""
    return f"{value}{unit * as_share}{interval}".replace("-", "−")


def whole_sentence(shares: Shares) -> str:
    documents = counted(len(shares.rows), "document") + " with text" * bool(shares.blank)
    if (mean := shares.mean_column) is not None:
        is_or_seems = "is estimated at" if shares.cross_fit else "is"
        return f"The mean rating of the {documents} {is_or_seems} {stated(shares.figures.at(WHOLE, mean), False)}."
    verb = shares.scheme.task.words.verbs[2]
    order = [
        each for each in np.argsort(-shares.figures.value[WHOLE], kind="stable").tolist() if not shares.is_unread[each]
    ]
    if not order:
        return f"No code's share of the {documents} can be given yet."
    named = len(order) if len(order) == MOST_NAMED + 1 else MOST_NAMED
    first, *others = (
        f"{stated(shares.figures.at(WHOLE, each))} {verb} “{shares.scheme.outputs[each]}”" for each in order[:named]
    )
    rest = f" The other {len(order) - named:,} are rarer." if len(order) > named else ""
    return f"Of the {documents}, {'an estimated ' if shares.cross_fit else ''}{joined([first, *others])}.{rest}"


def _pair_sentence(shares: Shares, column: int) -> str:
    """On the two groups that differ most surely. Any pair could have been those, so all are allowed for."""
    value = shares.figures.value[:, column]
    rows = np.flatnonzero(~np.isnan(value))[1:]
    if len(large := rows[shares.moments.documents[rows, 0] >= LEAST_TO_NAME]) > 1:
        rows = large  # a group of one, once labelled, would be surely the extreme
    if shares.breakdown is None or len(rows) < 2:
        return ""
    as_share = not is_mean(shares, column)
    subject = f"The share of “{column_name(shares, column)}”" if as_share else "The mean rating"
    pairs = comb(len(rows), 2)
    first, second = (each.ravel() for each in np.meshgrid(rows, rows))
    least_gaps = np.where(first == second, -np.inf, shares.differences(first, second, pairs).low[:, column])
    higher, lower = int(first[least_gaps.argmax()]), int(second[least_gaps.argmax()])
    allowing = f", allowing for {pairs:,} comparisons" if pairs > 1 and shares.cross_fit else ""
    if least_gaps.max() <= 0:
        least, most = (stated(Estimate(*[each] * 3), as_share) for each in (value[rows].min(), value[rows].max()))
        if shares.cross_fit is None:
            return f"{subject} is {least} whatever the “{shares.breakdown.field}”."
        return (
            f"{subject} runs from {least} to {most} by “{shares.breakdown.field}”, but no two clearly differ{allowing}."
        )
    gap = shares.differences(np.array([higher]), np.array([lower])).at(0, column)
    names = [f"“{shares.group_names[row - 1]}”" for row in (higher, lower)]
    values = [stated(Estimate(*[value[row]] * 3), as_share) for row in (higher, lower)]
    surely = f" That is beyond the margin of error for these documents{allowing}." if shares.cross_fit else ""
    return (
        f"{subject} is {values[0]} for {names[0]} and {values[1]} for {names[1]}: "
        f"a difference of {stated(gap, as_share, ' points')}.{surely}"
    )


def _trend_sentence(shares: Shares, column: int, periods: Breakdown, groups: Breakdown | None = None) -> str:
    """The later half against the earlier. That is one comparison, so it shows a drift that no two periods could.

    Of several groups, it names the one that has changed most surely, and allows for them all.
    """
    dates = [name for name in periods.names if name not in (BLANK, NO_DATE)]  # which come last
    if not (periods.period or groups) or len(dates) < (2 if groups else LEAST_FOR_TREND):
        return ""
    so_far = np.cumsum(np.bincount(periods.groups[shares.rows], minlength=len(dates))[: len(dates)])
    middle = int(np.abs(so_far[:-1] - so_far[-1] / 2).argmin()) + 1
    halves = np.searchsorted([middle, len(dates)], periods.groups, side="right") + 3 * (groups.groups if groups else 0)
    count = len(groups.names) if groups else 1
    halved = replace(shares, breakdown=Breakdown(periods.field, ("earlier", "later", "undated") * count, halves))
    earlier = 1 + 3 * np.arange(count)
    at_once = halved.differences(earlier + 1, earlier, count)
    sureness = np.maximum(at_once.low, -at_once.high)[:, column]
    if groups:
        sureness[halved.moments.documents[1:, 0].reshape(-1, 3)[:, :2].min(axis=1) < LEAST_TO_NAME] = np.nan
    if np.isnan(sureness).all():
        return ""
    group = int(np.nanargmax(sureness))
    change = halved.differences(earlier + 1, earlier).at(group, column)
    as_share = not is_mean(shares, column)
    before, after = (
        stated(Estimate(*[each] * 3), as_share) for each in halved.figures.value[earlier[group] :, column][:2]
    )
    verdict = f", which is {'beyond' if sureness[group] > 0 else 'within'} the margin of error"
    subject = f"It changes most for “{groups.names[group]}”, where it" if groups else "It"
    return (
        f"{subject} is {before} before {dates[middle]} and {after} from then on: a change of "
        f"{stated(change, as_share, ' points')}{verdict if shares.cross_fit else ''}."
    )


def groups_sentence(shares: Shares, column: int) -> str:
    if shares.breakdown is None:
        return ""
    groups, periods = shares.breakdown.parts or (None, shares.breakdown)
    pair = _pair_sentence(replace(shares, breakdown=groups) if groups else shares, column)
    return f"{pair} {_trend_sentence(shares, column, periods, groups)}".strip()


def findings(shares: Shares) -> list[str]:
    checked = check.sentence(shares) if (check := Check.of(shares)) else ""
    return list(filter(None, [whole_sentence(shares), groups_sentence(shares, usual_column(shares)), checked]))


def footing(shares: Shares) -> str:
    """What the shares rest on."""
    sample = shares.sample
    if shares.cross_fit is None:
        return "Every document is labelled, so these are exact counts of this corpus, with no margin of error."
    random = counted(sample.drawn, "label")
    sentences = [f"The model's predictions are corrected by {random} drawn at random. Intervals are at 95%."]
    if sample.counted:
        sentences.append(f"Another {sample.counted:,} count only for their own documents.")
    if len(shares.moments.strata) > 1 + bool(sample.counted):
        sentences.append(
            "Documents that could be drawn at different times are estimated apart, and weighted by their number."
        )
    sentences.append(f"Any class that none of them has would have at most {shares.unmet:.1%}.")
    if sample.imported:
        sentences.append(f"Those from the source ({sample.imported:,}) were stated to be random.")
    if sample.left_out:
        sentences.append(f"{counted(sample.left_out, 'other label trains', 'other labels train')} the model only.")
    return " ".join(sentences)


def counted_sentence(shares: Shares, column: int | None = None) -> str:
    """How wrong the plain count would have been, by default for the class where it is worst."""
    if shares.cross_fit is None:
        return ""
    gaps = np.nan_to_num(np.abs(shares.counted - shares.figures.value))[WHOLE, : len(shares.scheme.outputs)]
    worst = int(gaps.argmax()) if column is None or is_mean(shares, column) else column
    return (
        f"{COUNTS_ARE_BIASED} Uncorrected, the model behind these shares gives {shares.counted[WHOLE, worst]:.1%} for "
        f"“{shares.scheme.outputs[worst]}”, against {shares.figures.value[WHOLE, worst]:.1%}."
    )


def more_labels_sentence(shares: Shares) -> str:
    if shares.cross_fit is None:
        return ""
    whole, each = shares.more_labels
    wanted = f"±{shares.settings.margin * 100:.3g}"
    now = f"The shares' margin of error is ±{shares.margin * 100:.1f} points"
    widths = np.nan_to_num(shares.figures.high - shares.figures.low)[1:, : len(shares.scheme.outputs)]
    sentences = [f"{now} overall, and up to ±{50 * widths.max():.0f} in a group." if widths.size else f"{now}."]
    first = ["read the earlier documents again"] * (shares.sample.is_read is not None)
    first += ["label the skipped ones"] * bool(len(shares.sample.skipped))
    if first and shares.margin > shares.settings.margin:
        then = f", and then give about {counted(whole, 'more random label')}" if whole else ""
        sentences.append(f"For {wanted}, {joined(first)}{then}.")
    elif whole:
        sentences.append(f"About {counted(whole, 'more random label')} would make it {wanted}.")
    if each:
        sentences.append(f"For {wanted} in every group it takes about {each:,} more labels.")
    return " ".join(sentences)


def _thin_groups(shares: Shares) -> list[str]:
    labels = shares.moments.labels[1:].max(axis=1)
    is_open = labels < shares.moments.documents[1:, 0]
    sentences = []
    if shares.breakdown and shares.breakdown.parts:
        thin = np.count_nonzero(is_open & (labels < FEW_LABELS))
        few_in = f"Fewer than {FEW_LABELS} random labels fall in {thin} of the {len(labels)} points"
        return [f"{few_in}: go by the intervals, or choose a longer period."] if thin else []
    if none := [
        shares.group_names[each] for each in np.flatnonzero(is_open & np.isnan(shares.figures.value[1:]).all(axis=1))
    ]:
        sentences.append(f"Too few random labels fall in {listed(none, 3)}, so no share can be given there.")
    if few := [shares.group_names[each] for each in np.flatnonzero(is_open & (labels > 0) & (labels < FEW_LABELS))]:
        sentences.append(f"Fewer than {FEW_LABELS} random labels fall in {listed(few, 3)}: go by the intervals there.")
    return sentences


def _late_codes(shares: Shares, is_read: Bools) -> list[str]:
    """Of those that lack a tenth of the sample, or more."""
    read = is_read.sum(axis=0)
    names = [
        f"“{name}” in {read[code]:,} of {len(is_read):,}" + ", too few for a share" * bool(shares.is_unread[code])
        for code, name in enumerate(shares.scheme.outputs)
        if read[code] <= 0.9 * len(is_read) or shares.is_unread[code]
    ]
    late = joined(names[:MOST_NAMED]) if names else ""
    return [f"A code counts only in documents read since it was made: {late}. Read the rest again."] * bool(names)


def share_warnings(shares: Shares) -> list[str]:
    sample = shares.sample
    warnings = []
    if shares.cross_fit and sample.imported and is_one_block(shares.places, len(shares.rows)):
        warnings.append("The labelled documents lie together in one part of the source, which must have been shuffled.")
    if sample.is_read is not None:
        warnings += _late_codes(shares, sample.is_read)
    if shares.cross_fit and shares.unit_ids is not None:
        groups = counted(len(np.unique(shares.unit_ids)), "whole group")
        warnings.append(f"The labels cover {groups} by {shares.corpus.targets.group_name}, which widens the intervals.")
    if len(sample.skipped):
        skipped = counted(len(sample.skipped), "document drawn at random was", "documents drawn at random were")
        warnings.append(f"{skipped} skipped, and could be anything. Label them to narrow the intervals.")
    if tests := len(shares.corpus) - len(shares.rows) - shares.blank:
        warnings.append(f"{counted(tests, 'test document is', 'test documents are')} left out of the shares.")
    remarks = shares.breakdown.remarks if shares.breakdown else ()
    return [*filter(None, warnings), *_thin_groups(shares), *remarks]
