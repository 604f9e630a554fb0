"""Which model to use, and why."""

from dataclasses import dataclass

from ..base.uncertainty import Estimate
from ..base.wording import joined
from ..stats.measures import MEASURES
from .comparison import CLOSE, Comparison, Result
from .significance import LEVEL, Verdict, baseline_unbeaten, paired_difference, verdicts

MOST_NAMED = 2  # rivals


@dataclass(frozen=True)
class Recommendation:
    index: int | None  # of the result; None if no model has shown itself to be of use
    title: str
    reason: str
    differences: list[Estimate | None]  # of each result from the leader

    @property
    def sentence(self) -> str:
        return f"{self.title}. {self.reason}"


def _shown(comparison: Comparison, value: float, sign: str = "") -> str:
    return format(value, sign + MEASURES[comparison.aim.measure].format).replace("-", "−")


def _figures(comparison: Comparison, chosen: Result) -> str:
    aim = comparison.aim
    if (expected := comparison.expected(chosen)) is None:
        return ""
    value, low, high = (_shown(comparison, each) for each in expected)
    reached = comparison.figure(chosen, aim.target) if aim.is_finding else None
    at = f" for “{aim.sought_name}”, at {reached.value:.1%} {aim.target}" if reached else ""
    own = comparison.figure(chosen)
    luck = " allowing for the luck of coming first," * bool(own and value != _shown(comparison, own.value))
    return f"On new documents like these,{luck} expect {MEASURES[aim.measure].name} of {value} ({low} to {high}){at}."


def _between_runs(comparison: Comparison) -> str:
    best = {each.run: each for each in reversed(comparison.ranked) if each.classifier.reads_text}
    if len(best) != 2:
        return ""
    later = best.pop(comparison.results[0].run)
    [earlier] = best.values()
    if (gap := paired_difference(comparison, later, earlier)) is None:
        return ""
    value, low, high = (_shown(comparison, each, "+").rstrip("%") for each in gap)
    points = " points" * MEASURES[comparison.aim.measure].format.endswith("%")
    verdict = "" if gap.low * gap.high > 0 else ", which could be chance"
    interval = f" ({low} to {high})" * (gap.low < gap.high)
    return f"From the best of {earlier.run} to the best of {later.run} is {value}{points}{interval}{verdict}."


def _why(comparison: Comparison, chosen: Result, differences: list[Estimate | None], pairs: list[Verdict]) -> str:
    leader, results = comparison.leader, comparison.results
    if chosen is not leader:
        quicker = leader.seconds / max(chosen.seconds, 0.01)
        return f"It is within {100 * CLOSE:g} points of the best, {leader.caption}, and {quicker:,.0f} times as quick."
    rivals = [results.index(each) for each in comparison.ranked if each.classifier.reads_text and each is not leader]
    if not rivals:
        return "It beats the baseline, and no other model was trained."
    beaten = {each.worse for each in pairs if results[each.better] is leader and each.p < LEVEL}
    if beaten.issuperset(rivals):
        return f"It is clearly better than {results[rivals[0]].caption if len(rivals) == 1 else 'all the others'}."
    gaps = ((results[index], differences[index]) for index in rivals if index not in beaten)
    level = [each for each, gap in gaps if gap and not gap.low * gap.high > 0 and not comparison.falls_short(each)]
    if not level:
        return "It did best here."
    names = joined([each.caption for each in level]) if len(level) <= MOST_NAMED else f"{len(level)} others"
    is_quickest = all(each.seconds > max(1.25 * leader.seconds, 0.5) for each in level)
    return f"It did best here{', and is quicker than' if is_quickest else ', though'} {names}" + (
        ", which may be as good." if is_quickest else " may be as good."
    )


def recommend(comparison: Comparison) -> Recommendation:
    pairs = verdicts(comparison)
    differences = [paired_difference(comparison, each, comparison.leader) for each in comparison.results]
    chosen = comparison.results[comparison.default]
    if not comparison.reads_text:
        return Recommendation(None, "Only the baseline was trained", "It never reads the text.", differences)
    if doubt := baseline_unbeaten(comparison, pairs):
        return Recommendation(None, "No model can be recommended yet", doubt, differences)
    why = _between_runs(comparison) or _why(comparison, chosen, differences, pairs)
    reason = f"{why} {_figures(comparison, chosen)}"
    return Recommendation(comparison.default, f"Use {chosen.caption}", reason.strip(), differences)
