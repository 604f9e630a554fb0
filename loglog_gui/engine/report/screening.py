"""A screening, as a paper's methods would describe it."""

from ..analyses.active_learning.flow import NO_REASON, Flow
from ..analyses.active_learning.sentences import claim
from ..base.release import RELEASE
from ..base.wording import counted, joined

PAGE = (
    "Page, M. J. et al. (2021). The PRISMA 2020 statement: an updated guideline for reporting systematic reviews. "
    "BMJ 372, n71."
)
MATCHING = "matched by DOI, or by title with the year or the opening of the abstract"
RANKER = "a linear support vector machine on the records' words, retrained as the decisions were made"


def _were(number: int, noun: str = "") -> str:
    return f"{counted(number, noun) if noun else f'{number:,}'} {'was' if number == 1 else 'were'}"


def _identification(flow: Flow) -> list[str]:
    sources = joined([f"{number:,} from “{name}”" for name, number in flow.sources.items()])
    others = {"left out by a filter": flow.filtered, "without text": flow.blank, "kept for testing": flow.held_out}
    further = joined([f"{_were(number)} {why}" for why, number in others.items() if number])
    duplicates = f"{_were(flow.duplicates, 'duplicate')} removed" + f" ({MATCHING})" * flow.are_references
    left = f"{flow.to_screen:,}{' passages' * bool(flow.split_off)}"
    return [
        f"{_were(flow.found, 'record')} imported into LogLog {RELEASE}: {sources}.",
        f"{duplicates if flow.duplicates else 'No duplicates were removed'}{'; ' * bool(further)}{further}.",
        f"That left {left} to screen.",
    ]


def screening_methods(flow: Flow) -> str:
    sentences = _identification(flow)
    if flow.imported:
        sentences.append(f"Of those, {_were(flow.imported)} imported with a decision already made.")
    if flow.ranked:
        start = " and started from written criteria" * flow.has_criteria
        sentences.append(f"The records were ranked by {RANKER}{start}; it picked {flow.ranked:,} of those read.")
    reasons = "; ".join(f"{why}: {number:,}" for why, number in flow.reasons.items() if why != NO_REASON)
    unexplained = f"; no reason given: {flow.reasons[NO_REASON]:,}" if NO_REASON in flow.reasons else ""
    kept = "for full-text review" if flow.are_references else f"as “{flow.including}”"
    sentences.append(
        f"Of the {counted(flow.screened, 'record')} read, {_were(flow.excluded)} excluded"
        f"{f' ({reasons}{unexplained})' * bool(reasons)} and {flow.kept:,} kept {kept}."
    )
    if flow.maybe:
        as_hits = ", which counted as relevant" * (flow.search.hits == flow.kept)  # a file's own class does not
        sentences.append(f"Those kept include {flow.maybe:,} marked maybe{as_hits}.")
    if flow.not_read:
        sentences += [f"The other {_were(flow.not_read)} not read.", claim(flow.search)]
    else:
        sentences.append("No record was left unread.")
    return " ".join(sentences)
