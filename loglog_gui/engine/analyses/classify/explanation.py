"""Why a model gives a text its label."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.progress import Progress
from ...base.table import Column, Table
from ...classifiers.predictors import Linear
from ...corpus.builder import normalise_text
from ...corpus.shaping.targets import Targets
from ...encoders.encoding import encode_uncached
from ...encoders.store import find_encoder
from ...features.dataset import Dataset
from ...features.inputs import Inputs, most_similar
from ...tasks.rules import expected_ratings
from ...text.counts import DROPPED, Counts
from ...text.excerpt import Highlight, Marked
from ...text.tokens import token_spans
from ...training.model import Model
from .predictions import why_no_label

MOST_MARKED_TOKENS = 50_000
SIMILAR = 3
OPENING_BYTES = 400


class Labelled(NamedTuple):
    """Where to look for similar documents, since a model holds none."""

    dataset: Dataset
    targets: Targets
    rows: Ints  # those without a label are passed over


class Similar(NamedTuple):
    row: int
    label: str
    similarity: float  # the cosine of the two vectors
    opening: str


@dataclass(frozen=True, eq=False)
class Explanation:
    """Adding one number to every class's score changes nothing, so what is explained is a difference."""

    model: Model
    scores: Floats  # as shown
    answer: str  # empty where it cannot say
    # Among classes, the winner and another. Under `several`, both are the one code that is explained. Of a rating, the
    # highest step and the lowest.
    label: int
    rival: int
    lead: float  # the label's score less the rival's, or a code's over its threshold
    terms: list[str]
    counts: Floats
    contributions: Floats  # of each term to the lead
    marked: Marked
    tokens: int
    known_tokens: int
    encoder_part: float | None = None  # of the lead
    similar: tuple[Similar, ...] = ()  # the nearest first
    misfit: str = ""  # that the encoder fits this text badly
    why_none: str = ""

    @property
    def sides(self) -> tuple[str, str]:
        """What a positive contribution speaks, and what a negative one does."""
        label, rival = (self.model.classes[each] for each in (self.label, self.rival))
        positive, negative = (side.format(label=label, rival=rival) for side in self.model.task.words.sides)
        return positive, negative

    @property
    def remainder(self) -> float:
        """The intercepts and any threshold, and for log-log naive Bayes and Delta the words that are absent."""
        return self.lead - float(self.contributions.sum()) - (self.encoder_part or 0)


def _marks(
    text: str, model: Model, counts: Counts, per_occurrence: dict[str, float], progress: Progress
) -> list[Highlight]:
    """A phrase's contribution is shared among its words."""
    stream = counts.stream
    ids = stream.word_of_form[stream.tokens.ids[:MOST_MARKED_TOKENS]]
    counted = np.flatnonzero(ids != DROPPED)
    words = [stream.words[word] for word in ids[counted].tolist()]
    values = np.zeros(len(counted))
    for length in range(1, model.text_settings.ngrams + 1):
        for start in range(len(words) - length + 1):
            if value := per_occurrence.get(" ".join(words[start : start + length])):
                values[start : start + length] += value / length
    strengths = values / (np.abs(values).max(initial=0) or 1)
    spans = token_spans(text, model.text_settings, progress)[counted].tolist()
    return [
        Highlight(start, end, strength)
        for (start, end), strength in zip(spans, strengths.tolist(), strict=True)
        if abs(strength) > 0.06
    ]


def _contest(model: Model, raw: Floats, against: str) -> tuple[int, int, Floats, float]:
    """The label, its rival, how each output's score counts towards the lead, and the lead."""
    label, rival = model.rule.contest(raw, model.classes, against)
    signs = np.zeros(raw.shape[1])
    signs[label] += 1
    if rival is not None:
        signs[rival] -= 1
    return label, label if rival is None else rival, signs, float(model.rule.shifted(raw)[0].astype(float) @ signs)


def _similar(model: Model, vector: Floats, labelled: Labelled) -> tuple[Similar, ...]:
    dataset, targets, rows = labelled
    if not (model.encoder and dataset.encoder and model.encoder.key == dataset.encoder.key):
        return ()
    similarities = dataset.vectors @ vector
    documents = dataset.corpus.documents
    return tuple(
        Similar(row, targets.label(row), float(similarities[row]), " ".join(documents.text(row, OPENING_BYTES).split()))
        for row in most_similar(similarities, targets.labelled(rows), SIMILAR).tolist()
    )


def explain(
    model: Model, text: str, against: str = "", progress: Progress | None = None, labelled: Labelled | None = None
) -> Explanation:
    """`against` is a label that the document was given, to which the answer is compared where the two differ."""
    text = normalise_text(text)
    progress = (progress or Progress()).part(1, 1).wordless()
    counts = model.count([text], progress)
    own = counts.arranged(model.columns)
    vectors = encode_uncached(find_encoder(model.encoder), [text], progress) if model.encoder else np.empty((1, 0))
    raw = model.predictor.scores(Inputs(own, vectors))
    label, rival, signs, lead = _contest(model, raw, against)
    [answer], names = model.labels(raw)
    contributions = model.predictor.contributions(own).astype(float) @ signs
    terms = [model.terms[column] for column in own.indices]
    known = model.known_tokens(counts)
    [cannot_say] = model.cannot_say([text], raw, known, counts.words_in())
    per_occurrence = dict(zip(terms, (contributions / own.data).tolist(), strict=True))
    marks = [] if cannot_say else _marks(text, model, counts, per_occurrence, progress)  # they would name a label
    return Explanation(
        model=model,
        scores=model.shown(raw)[0],
        answer="" if cannot_say else names[answer],
        label=label,
        rival=rival,
        lead=lead,
        terms=terms,
        counts=own.data,
        contributions=contributions,
        marked=Marked(text, marks),
        tokens=len(counts.stream.counted()[0]),
        known_tokens=int(known[0]),
        encoder_part=float(model.predictor.encoder_scores(vectors)[0] @ signs) if model.encoder else None,
        similar=_similar(model, vectors[0], labelled) if labelled else (),
        misfit=model.misfit([text]),
        why_none=why_no_label(model, int(known[0]), int(counts.words_in()[0])) if cannot_say else "",
    )


def answer_heading(explanation: Explanation) -> str:
    rule = explanation.model.rule
    if explanation.why_none:
        return "Cannot say"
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
    if explanation.why_none:
        return ""
    classes = explanation.model.classes
    lead = explanation.lead
    parts = _parts(explanation)
    remainder = round(lead, 2) - sum(round(part, 2) for part in parts.values())  # so that they add up as shown
    rest = "before any word" if isinstance(explanation.model.predictor, Linear) else "all else"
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
    order = np.argsort(-np.abs(contributions), kind="stable")
    return Table(columns, order[:0] if explanation.why_none else order)
