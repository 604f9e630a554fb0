"""Why a model gives a text its label."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from ..corpus.builder import normalise_text
from ..text.counts import DROPPED, Counts
from ..text.excerpt import Mark, Marked
from ..text.tokens import token_spans
from .model import Model

MOST_MARKED_TOKENS = 50_000


@dataclass(frozen=True, eq=False)
class Explanation:
    """Adding one number to every class's score changes nothing, so what is explained is a difference."""

    model: Model
    scores: Floats  # as shown
    label: int
    rival: int
    lead: float  # the label's score less the rival's
    terms: list[str]
    counts: Floats
    contributions: Floats  # of each term to the lead
    marked: Marked
    tokens: int
    known_tokens: int

    @property
    def remainder(self) -> float:
        """The intercepts, and for log-log naive Bayes the words that are absent."""
        return self.lead - float(self.contributions.sum())


def _marks(text: str, model: Model, counts: Counts, per_occurrence: dict[str, float], progress: Progress) -> list[Mark]:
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
        Mark(start, end, strength)
        for (start, end), strength in zip(spans, strengths.tolist(), strict=True)
        if abs(strength) > 0.06
    ]


def explain(model: Model, text: str, against: str = "", progress: Progress | None = None) -> Explanation:
    """The rival is the class `against` if that is not the winner, or else the runner-up."""
    text = normalise_text(text)
    progress = (progress or Progress()).part(1, 1).wordless()
    counts = model.count([text], progress)
    own = model.own_counts(counts)
    raw = model.predictor.scores(own)
    label, *others = np.argsort(-raw[0], kind="stable").tolist()
    rival = next((other for other in others if model.classes[other] == against), (others or [label])[0])
    parts = model.predictor.contributions(own).astype(float)
    contributions = parts[:, label] - parts[:, rival]
    terms = [model.terms[column] for column in own.indices]
    marks = _marks(text, model, counts, dict(zip(terms, (contributions / own.data).tolist(), strict=True)), progress)
    return Explanation(
        model=model,
        scores=model.shown(raw)[0],
        label=label,
        rival=rival,
        lead=float(raw[0, label]) - float(raw[0, rival]),
        terms=terms,
        counts=own.data,
        contributions=contributions,
        marked=Marked(text, marks),
        tokens=len(counts.stream.counted()[0]),
        known_tokens=int(model.known_tokens(counts)[0]),
    )
