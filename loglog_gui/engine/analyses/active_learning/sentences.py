"""The document being labelled, and how the labelling is going, in sentences."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ...base.errors import LogLogError
from ...base.uncertainty import Estimate
from ...base.values import key_of, normalise_value
from ...base.wording import counted, joined, listed
from ...corpus.documents import Documents
from ...corpus.shaping.targets import UNLABELLED, LabelSource, ShapedCorpus
from ...corpus.tables.exported import CAN_SCORE, CODE, CODER, FINAL_LABEL, GIVEN_BY, added_series, is_export
from ...corpus.tables.names import names_a_models_labels
from ...evaluation.advice import describe_missed
from ...evaluation.plan import LEAST_SAMPLE
from ...labels.annotations import Strategy
from ...labels.snapshot import SOURCES, LabelSnapshot
from ...labels.store import LabelStore
from ...stats.measures import Measure
from ...tasks.ratings import number_in
from ..shares.shares import Headway
from .agreement import Agreement
from .decisions import decision_keys
from .queues import Pick
from .ranking import RANDOM_START
from .scoring import CvScore
from .stopping import Screening

SMALL_GAIN = 0.02  # as a share of the measure's span, from doubling the labels
LEAST_TO_LEVEL = 50  # documents in the sample, before anyone is told that more labels may not help
WHOSE = {LabelSource.USER: "by you", LabelSource.FILE: "from the file", LabelSource.MODEL: "accepted from the model"}
SHORT_BYTES = 400  # of a document that is read at a glance
MOST_CELL_CHARACTERS = 600
EXPORTED = (FINAL_LABEL, GIVEN_BY, CAN_SCORE, "chosen", "model_label", "score", "first_label", "second_label")
COHENS = "Cohen's kappa"
KEYS = "1234567890"
ALL_ONE_GROUP = "The labelled documents are all of one group, so none can be held out to score the model."


def figure(value: float, measure: Measure | None = None) -> str:
    return f"{value:.2f}" if measure and measure.is_error else f"{value:.0%}"


def with_interval(estimate: Estimate, measure: Measure | None = None) -> str:
    return "{} ({} to {})".format(*(figure(each, measure) for each in estimate))


def blank_count(snapshot: LabelSnapshot) -> int:
    """Of those with no label either."""
    return int(np.count_nonzero(snapshot.corpus.targets.is_blank & (snapshot.labels == UNLABELLED)))


def tally(snapshot: LabelSnapshot) -> str:
    drafts = int(np.count_nonzero(snapshot.is_draft))
    others = {"a model's draft": drafts, "no text": blank_count(snapshot)}
    more = [f"{number:,} {'has' if number == 1 else 'have'} {what}." for what, number in others.items() if number]
    return " ".join([f"{_labelled(snapshot)}.", *more]) if more else _labelled(snapshot)


def _labelled(snapshot: LabelSnapshot) -> str:
    has_label = ~snapshot.wants_label & (snapshot.labels != UNLABELLED)
    given = {whose: int(np.count_nonzero(has_label & snapshot.is_by(source))) for source, whose in WHOSE.items()}
    parts = joined([f"{number:,} {whose}" for whose, number in given.items() if number])
    total = len(snapshot) - blank_count(snapshot)
    if len(sources := [whose for whose, number in given.items() if number]) == 1:
        return f"{given[sources[0]]:,} of {total:,} labelled, all {sources[0]}"
    return f"{sum(given.values()):,} of {total:,} labelled" + (f": {parts}" if parts else "")


def off_scale_warning(snapshot: LabelSnapshot) -> str:
    if not (number := snapshot.off_scale):
        return ""
    return f"{counted(number, 'label of yours is', 'labels of yours are')} not on the scale, and so kept but not used."


def too_few_to_score(snapshot: LabelSnapshot, sample: int) -> str:
    """Empty once there are enough labels. `sample` counts those drawn at random."""
    if (wanted := LEAST_SAMPLE - sample) > 0:
        again = ", read for every code" * (snapshot.unread is not None)
        first = "The suggestions come from the codebook alone. " * (snapshot.is_guided and not len(snapshot.known_rows))
        return f"{first}Only documents drawn at random can score the model. It needs {wanted} more of those{again}."
    if np.count_nonzero(snapshot.class_sizes()) < 2:
        return f"The model needs {snapshot.task.words.two_unlike}. Search hits may find a rare one sooner."
    return ""


def toward_margin(headway: Headway) -> str:
    margin = f"a margin of ±{headway.margin * 100:.3g} points{' in every group' if headway.in_groups else ''}"
    more = "more " * headway.is_further
    if headway.given >= headway.wanted:
        return f"That may be enough for {margin}."
    return f"{headway.given:,} of {'about' if more else 'at most'} {headway.wanted:,} {more}for {margin}."


def basis(cv_score: CvScore) -> str:
    which = counted(cv_score.sample, "document")
    which = f"all {which}" if cv_score.is_census else f"the {which} drawn at random"
    if cv_score.imported and not cv_score.is_census:
        which += f" ({cv_score.imported:,} from the file, which you said were random)"
    elif cv_score.reused and not cv_score.is_census:
        which += f" ({cv_score.reused:,} had a label when drawn)"
    baseline = cv_score.scheme.task.words.baseline.format(figure(cv_score.baseline, cv_score.measure))
    kappa = f" Weighted kappa is {_coefficient(each)}." if (each := cv_score.metrics.weighted_kappa) else ""
    return f"Scored on {which}, each by a model that had not seen it.{kappa} {baseline}"


def _change(cv_score: CvScore, gain: Estimate) -> str:
    if not cv_score.measure.is_error:
        value, low, high = (f"{100 * each:+.0f}".replace("-0", "+0").replace("-", "−") for each in gain)
        return f"{value} {'point' if value[1:] == '1' else 'points'} ({low} to {high})"
    span = cv_score.scheme.span
    value, high, low = (f"{round(-span * each, 2) + 0:+.2f}".replace("-", "−") for each in gain)
    return f"{value} ({low} to {high})"


def trend(cv_score: CvScore) -> str:
    """Whether more labels still help."""
    if (gain := cv_score.gain) is None:
        return ""
    later = cv_score.labels - cv_score.labels // 2
    fact = f"The last {later:,} labels changed {cv_score.measure.name} by {_change(cv_score, gain)}."
    if gain.low > 0:
        return f"{fact} More labels are still helping."
    if gain.value < SMALL_GAIN and cv_score.sample >= LEAST_TO_LEVEL:
        if not cv_score.beats_baseline:
            return f"{fact} The model is not yet clearly better than one answer for all."
        return f"{fact} The curve {'has levelled' if gain.high < 2 * SMALL_GAIN else 'may be levelling'} off."
    return f"{fact} It is too soon to say whether more would help."


def cv_score_warnings(cv_score: CvScore) -> list[str]:
    warnings = []
    if cv_score.missed:
        warnings.append(f"The model misses most of {describe_missed(cv_score.missed)}.")
    if cv_score.undrawn:
        warnings.append(f"The score says nothing of {listed(cv_score.undrawn, 3)}, which no random draw has met yet.")
    if cv_score.skipped:
        draws = counted(cv_score.skipped, "random draw has", "random draws have")
        warnings.append(f"{draws} no label, which widens the interval.")
    return warnings


def vouching(search: Screening) -> str:
    if not search.unread:
        return "Every document has been read."
    if not search.hits:
        return f"With 95% confidence there are at most {counted(search.most, 'hit')}."
    if not search.vouched_percent:
        return "It is too early to claim any share of the hits."
    return f"With 95% confidence you have at least {search.vouched_percent}% of the hits."


def stopping(search: Screening) -> str:
    """What it would take to claim more."""
    wanted, step = f"{100 * search.recall:g}%", search.next_step
    if search.may_stop:
        return f"You can stop: the {wanted} that you wanted has been reached." if search.hits else "You can stop."
    if search.to_go is None:
        aside = counted(search.set_aside, "document that was", "documents that were")
        return f"To reach {wanted}, go back to the {aside} skipped or read before this code existed: any may be a hit."
    ahead = max(search.to_go, 1)
    if step:
        sooner = f"{counted(step.misses, 'more miss', 'more misses')} in a row would make it {step.recall:.0%}"
        return f"{sooner}, and {ahead:,} would make it {wanted}."
    return f"{counted(ahead, 'more miss', 'more misses')} in a row would let you stop at {wanted}."


def claim(search: Screening) -> str:
    """For a methods paragraph."""
    if not search.unread:
        return "Every record was read."
    found = f"at least {search.vouched_percent}% of the relevant records were found" if search.hits else ""
    missed = f"at most {search.most - search.hits:,} of the {search.unread:,} unread records are relevant"
    return (
        f"With 95% confidence, {f'{found} ({missed})' if found else missed}, by a sequential test that holds whenever "
        "screening stops, and assumes only that the ranking is no worse than a random order."
    )


def _coefficient(estimate: Estimate) -> str:
    value, low, high = estimate
    ends = "too few documents for an interval" if np.isnan(low) else f"{low:z.2f} to {high:z.2f}"
    return f"{value:z.2f} ({ends})".replace("-", "−")


def agreeing(agreement: Agreement) -> str:
    coders, is_codes = agreement.coders, bool(agreement.scheme.task.nothing)
    who = "both" if len(coders) == 2 else "two or more"
    sentences = [
        f"{joined(coders)} {'gave the same codes to' if is_codes else 'agreed on'} {with_interval(agreement.same)} "
        f"of the {counted(agreement.documents, 'document')} that {who} labelled."
    ]
    if gap := agreement.mean_gap:
        sentences.append(f"They were {gap.value:.2f} apart on average.")
    if agreement.whole.alpha is None:
        return f"{sentences[0]} With only one answer ever given, there is no alpha or kappa."
    sentences.append(f"Krippendorff's alpha{' over all codes' * is_codes} is {_coefficient(agreement.whole.alpha)}.")
    if len(coders) == 2 and (kappa := agreement.whole.kappas[0]):
        sentences.append(f"{'Kappa with quadratic weights' if gap else COHENS} is {_coefficient(kappa)}.")
    return " ".join(sentences)


def document_name(documents: Documents, row: int) -> str:
    """Without its folder, which may be its class."""
    name, waves = documents.short_name(row), documents.fields.get(documents.columns.wave)
    return f"{waves[row]} {name}" if waves and name.startswith("row ") else name


def are_short(documents: Documents) -> bool:
    """Judged by a few from all through the corpus."""
    sizes = documents.locators[:: len(documents) // 50 + 1, 1]
    return bool(np.mean(sizes > SHORT_BYTES) < 0.25)


def other_columns(corpus: ShapedCorpus, row: int) -> str:
    """Without those that hold a label, which would sway the reader."""
    documents = corpus.documents
    labels = (*documents.columns.labels, corpus.targets.label_field, *(EXPORTED if is_export(documents.fields) else ()))
    hidden = {key_of(name) for name in documents.fields if names_a_models_labels(name) or name.startswith("score: ")}
    hidden.update(
        map(
            key_of,
            [*labels, *added_series(documents.fields, CODE, CODER), corpus.guesses.field if corpus.guesses else ""],
        )
    )
    cells = {
        name: " ".join(cells[row].split()) for name, cells in documents.fields.items() if key_of(name) not in hidden
    }
    return "   ·   ".join(
        f"{name}: {cell[:MOST_CELL_CHARACTERS]}{'…' if len(cell) > MOST_CELL_CHARACTERS else ''}"
        for name, cell in cells.items()
        if cell
    )


def quoted(snapshot: LabelSnapshot, label: str) -> str:
    return "no code" if label and label == snapshot.task.nothing else f"“{label}”"


def unread_codes(snapshot: LabelSnapshot, row: int) -> list[str]:
    return [] if snapshot.unread is None else list(compress(snapshot.outputs, snapshot.unread[row]))


def why_shown(snapshot: LabelSnapshot, pick: Pick, queue: Strategy, sought: str) -> str:
    row = pick.row
    to_be, is_, _, is_labelled = snapshot.task.words.verbs
    reasons = {
        Strategy.RANDOM: "Drawn at random, so there is no suggestion to sway you.",
        Strategy.USEFUL: "The model is least sure of this one.",
        Strategy.LIKELY: f"Of those unread, this is the most likely to {to_be} “{sought}”.",
        Strategy.SEARCH: "It has what you searched for.",
        Strategy.DOUBTED: "A model that had not seen it doubts its label.",
        Strategy.AGAIN: f"It was labelled before there was {listed(unread_codes(snapshot, row), 3)}.",
    }
    if snapshot.is_guided and len(snapshot.known_rows) < RANDOM_START:
        reasons[Strategy.USEFUL] = "One of a few on which to try the codebook."
    if sought:
        reasons[Strategy.USEFUL] = f"It is like the definition of “{sought}”, which has few examples."
    if queue is Strategy.LIKELY:
        reasons[Strategy.RANDOM] = f"Drawn at random, until one document {is_} “{sought}” and one {is_} not."
    sentences = [reasons.get(pick.chosen, "")]
    if pick.chosen is Strategy.RANDOM and not snapshot.is_known[row]:  # neither may sway a label that scores the model
        return sentences[0]
    if (name := snapshot.label(row)) and snapshot.is_draft[row]:
        sentences.append(f"Its draft label, from its theme, is {quoted(snapshot, name)}.")
    elif name:
        source = SOURCES[snapshot.cells["by"][row]]
        sentences.append(f"It {is_labelled} {quoted(snapshot, name)}, {WHOSE[source]}.")
    for coder, labels in snapshot.others.items():  # never before the user's own answer, which they would sway
        if snapshot.is_known[row] and pick.chosen is not Strategy.AGAIN and labels[row] != UNLABELLED:
            sentences.append(f"{coder} gave {quoted(snapshot, snapshot.classes[labels[row]])}.")
    return " ".join(filter(None, sentences)) or "It has no label yet."


def qualification(snapshot: LabelSnapshot, row: int) -> str:
    """What follows its label: that it is a maybe, or why it was excluded."""
    words = "maybe" if snapshot.is_maybe[row] else snapshot.exclusion_reasons.get(row)
    return f" ({words})" if words else ""


def last_change(store: LabelStore) -> str:
    """The one that Undo would take back."""
    if (edit := store.log.undoing()) is None:
        return ""
    if len(edit.annotations) == 1 and (rows := store.rows_of(edit)):
        name = document_name(store.corpus.documents, rows[0])
        if edit.what == "skip":
            return f"Skipped {name}"
        if edit.what.startswith("label"):
            given = quoted(store.snapshot, store.snapshot.label(rows[0]))
            return f"Gave {given}{qualification(store.snapshot, rows[0])} to {name}"
    return f"Last change: {edit.what}"


def chance_text(chance: float) -> str:
    """No model is certain."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def keys_of(snapshot: LabelSnapshot) -> list[str]:
    """The key for each class, code or step; empty where it has none.

    Names that are all digits are their own keys. So is a step that is a digit, unless another begins with it: typing
    10 must not give 1, and then 0.
    """
    if not snapshot.task.is_ordinal and set(snapshot.outputs) <= set(KEYS):
        return list(snapshot.outputs)
    numbers = [number_in(step) for step in snapshot.outputs] if snapshot.task.is_ordinal else []
    if numbers and all(numbers):
        firsts = [number[0] for number in numbers]
        return [number if firsts.count(number) == 1 else "" for number in numbers]
    decisions = decision_keys(snapshot)
    others = (key for key in KEYS if key not in decisions.values())
    return [decisions.get(name) or next(others, "") for name in snapshot.outputs]


def is_slip(key: str, snapshot: LabelSnapshot) -> bool:
    """Whether a key that gives nothing is a digit which could not begin a step either."""
    could_be_step = not snapshot.task.scale or any(number_in(step).startswith(key) for step in snapshot.outputs)
    return key in KEYS and bool(snapshot.outputs) and not (snapshot.task.is_ordinal and could_be_step)


def scale_from(typed: str) -> tuple[str, ...]:
    """Steps parted by semicolons or else commas, or a range of whole numbers such as 1-7."""
    if ends := re.fullmatch(r"\s*(-?\d{1,3})\s*(?:-|–|to|\.\.+)\s*(-?\d{1,3})\s*", typed.replace("−", "-")):
        steps = list(map(str, range(int(ends[1]), int(ends[2]) + 1)))
    else:
        steps = [step for part in typed.split(";" if ";" in typed else ",") if (step := normalise_value(part))]
    if len(steps) < 2:
        raise LogLogError("A scale needs two steps or more, lowest first, with commas between them.")
    return tuple(steps)


def scale_text(scale: Sequence[str]) -> str:
    return ("; " if any("," in step for step in scale) else ", ").join(scale)


def classes_matching(classes: Sequence[str], typed: str) -> list[int]:
    """Those that have every typed word: first the very name, then those whose own words begin so."""
    wanted = key_of(typed)
    keys = [key_of(name) for name in classes]
    found = [number for number, key in enumerate(keys) if all(word in key for word in wanted.split())]

    def distance(number: int) -> tuple[bool, bool, int]:
        spaced = " " + keys[number].replace("_", " ")
        within_words = sum(f" {word}" not in spaced for word in wanted.split())
        return keys[number] != wanted, not spaced.startswith(" " + wanted.replace("_", " ")), within_words

    return sorted(found, key=distance)


def is_new_class(classes: Sequence[str], typed: str) -> bool:
    return bool(key_of(typed)) and key_of(typed) not in map(key_of, classes)
