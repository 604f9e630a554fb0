"""A trained classifier that stands on its own: raw text in, labels out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.progress import Progress
from ..classifiers.delta import Centres
from ..classifiers.fitted import Coverage, Fitted
from ..classifiers.predictors import Calibrated, Linear, Predictor
from ..corpus.documents import Texts
from ..encoders.encoding import encode
from ..encoders.settings import Identity
from ..encoders.store import find_encoder
from ..encoders.suitability import misfit_warning
from ..features.dataset import Dataset
from ..features.inputs import Inputs
from ..runtime.cluster import Cluster
from ..tasks.registry import task_of
from ..tasks.rules import Highest, Rule, expected_ratings, named
from ..tasks.task import Task
from ..text.counts import Counts, WordStream, count
from ..text.lemmas import lemmatiser_version
from ..text.normalising import stemmer_version
from ..text.preprocessing import segmenter_version
from ..text.settings import TextSettings
from ..text.tokens import SizedTexts, tokenise

LEAST_KNOWN = 0.1  # of a text's words: a name or a number in a foreign text is nothing to go by
AMPLE_TERMS = 500  # a model with fewer may know little of any text
BY_CHANCE = 6  # known words that a short text may lack


def listed_texts(texts: Iterable[str]) -> list[str]:
    listed = list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
        raise TypeError("Give a list of strings, such as ['some text'].")
    return listed


def knows_too_few(known: Ints, tokens: Ints, terms: int, usual: float = 0.0) -> Bools:
    """Of each text's tokens. `usual` is the share that it knows of a text like its training documents."""
    expected = usual * tokens
    is_unusual = known < np.minimum(expected / 2, expected - BY_CHANCE)
    is_few = (known <= LEAST_KNOWN * tokens * (terms >= AMPLE_TERMS)) | is_unusual
    return np.asarray(is_few & (terms > 0))


def cannot_judge(too_few: Bools, tokens: Ints, encoder: Identity | None, texts: Sequence[str] | Texts) -> Bools:
    """An encoder knows more words, of its own languages."""
    is_blind = too_few.copy()
    for place in np.flatnonzero(is_blind & (tokens > 0)).tolist() if encoder else ():
        is_blind[place] = bool(encoder and misfit_warning(find_encoder(encoder), [texts[place]], least_words=3))
    return is_blind


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A classifier with the text settings and vocabulary that it was trained with."""

    classes: tuple[str, ...]
    card: Mapping[str, Any]  # what it is and how it did; nothing that the scores need
    text_settings: TextSettings
    terms: list[str]
    predictor: Predictor
    rule: Rule = field(default_factory=Highest)
    encoder: Identity | None = None  # if the predictor uses one

    def __repr__(self) -> str:
        return f"<LogLog model: {len(self.classes)} classes, {len(self.terms):,} terms>"

    def predict(self, texts: Iterable[str]) -> list[str | None]:
        """The label of each text, or None where it cannot say. Several are joined, as in “food; service”."""
        listed = listed_texts(texts)
        counts = self.count(listed, Progress())
        raw = self.predictor.scores(self.inputs(listed, counts, Progress()))
        labels, names = self.labels(raw)
        is_open = self.cannot_say(listed, raw, self.known_tokens(counts), counts.words_in()).tolist()
        return [None if cannot else names[label] for label, cannot in zip(labels.tolist(), is_open, strict=True)]

    def cannot_say(self, texts: Sequence[str] | Texts, raw_scores: Floats, known: Ints, tokens: Ints) -> Bools:
        too_few = knows_too_few(known, tokens, len(self.terms), self.words_known)
        return cannot_judge(too_few, tokens, self.encoder, texts) | self.is_unlike(raw_scores)

    @property
    def words_known(self) -> float:
        """Of a text like its training documents. 0 if the card does not say."""
        share = self.card.get("words_known")
        return share if isinstance(share, float) and 0 < share <= 1 else 0.0

    def labels(self, raw_scores: Floats) -> tuple[Ints, tuple[str, ...]]:
        """Each document's index into some names: the classes, or the sets of codes that occur."""
        return named(self.rule.decide(raw_scores), self.classes)

    def is_unlike(self, raw_scores: Floats) -> Bools:
        """Whether each document is far from every class. Only Delta can tell."""
        predictor = self.predictor
        if isinstance(predictor, Calibrated):
            raw_scores = (raw_scores - predictor.intercepts) / predictor.slope
            predictor = predictor.predictor
        limit = predictor.limit if isinstance(predictor, Centres) else np.inf
        unlike: Bools = -raw_scores.max(axis=1) > limit
        return unlike

    def unlike(self, texts: Iterable[str]) -> list[bool]:
        unlike: list[bool] = self.is_unlike(self._raw_scores(texts)).tolist()
        return unlike

    def confidences(self, texts: Iterable[str]) -> list[float]:
        confidences: list[float] = self.confidence(self._raw_scores(texts)).tolist()
        return confidences

    def confidence(self, raw_scores: Floats) -> Floats:
        return self.rule.confidence(raw_scores, self.predictor.probabilistic)

    @property
    def confidence_is_probability(self) -> bool:
        return self.predictor.probabilistic and self.rule.sought is None

    def expected(self, texts: Iterable[str]) -> list[float]:
        if (expected := expected_ratings(self.rule, self.shown(self._raw_scores(texts)))) is None:
            raise LogLogError("Only a model of a rating gives an expected rating.")
        return list(expected.tolist())

    @property
    def task(self) -> Task:
        return task_of(self.rule.task)

    def strengths(self) -> Floats:
        """Terms × classes. A code's weights stand alone; a class's mean something only beside the others'."""
        if isinstance(self.predictor, Linear):
            return self.task.relative(self.predictor.weights)
        return self.predictor.strengths()

    def scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """Each text's score for each class: a probability if the model has them, else a margin."""
        return [dict(zip(self.classes, row, strict=True)) for row in self.shown(self._raw_scores(texts)).tolist()]

    def _raw_scores(self, texts: Iterable[str]) -> Floats:
        listed = listed_texts(texts)
        return self.predictor.scores(self.inputs(listed, self.count(listed, Progress()), Progress()))

    @property
    def name(self) -> str:
        """Its classifier's, as on the command line."""
        return str(self.card.get("model", "model")).partition(":")[0]

    @property
    def title(self) -> str:
        return str(self.card.get("title", "Model"))

    @property
    def given_name(self) -> str:
        return str(self.card.get("name") or "")

    def named(self, name: str) -> Model:
        return replace(self, card={**self.card, "name": name}) if name else self

    @lazy
    def coverage(self) -> tuple[Coverage, ...]:
        """Empty if it was never scored on held-out documents. A card from a file may hold anything."""
        with suppress(TypeError, ValueError, OverflowError):
            rows = tuple(Coverage(*map(float, row)) for row in self.card.get("sure") or ())
            return rows if np.isfinite(rows).all() else ()
        return ()

    @property
    def text_columns(self) -> tuple[str, ...]:
        """Of the table that it was trained on, if it was trained on one."""
        names = self.card.get("text_columns")
        return tuple(map(str, names)) if isinstance(names, list) else ()

    @property
    def stemmer_warning(self) -> str:
        """Snowball's rules and the dictionaries change between releases, though not between patches."""
        tools = {"stemmer": stemmer_version, "segmenter": segmenter_version, "lemmatiser": lemmatiser_version}
        for tool, version_for in tools.items():
            then = str(self.card.get(tool) or "")
            now = version_for(self.text_settings)
            if then and then.split(".")[:2] != now.split(".")[:2]:
                trained = f"The model was trained with version {then} of the {tool}."
                return f"{trained} This is {now}, which may cut words otherwise."
        return ""

    def shown(self, raw_scores: Floats) -> Floats:
        """Probabilities if the model has them, else the scores as they are."""
        return self.rule.shown(raw_scores, self.predictor.probabilistic)

    @lazy
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def count(self, texts: SizedTexts, progress: Progress) -> Counts:
        stream = WordStream.of(tokenise(texts, self.text_settings, progress.part(0, 0.7)), self.text_settings)
        return count(stream, self.text_settings.ngrams, progress.part(0.7, 1))

    def inputs(self, texts: Sequence[str] | Texts, counts: Counts, progress: Progress) -> Inputs:
        """`counts` are those of `texts`."""
        return Inputs(counts.arranged(self.columns), self.vectors(texts, progress))

    def vectors(self, texts: Sequence[str] | Texts, progress: Progress, cluster: Cluster | None = None) -> Floats:
        """Of no dimensions if it has no encoder."""
        if self.encoder is None:
            return np.empty((len(texts), 0), np.float32)
        return encode(find_encoder(self.encoder), texts.__getitem__, len(texts), progress, cluster)

    def misfit(self, texts: Sequence[str] | Texts) -> str:
        """A warning, if its encoder fits these texts badly."""
        return misfit_warning(find_encoder(self.encoder), texts) if self.encoder else ""

    def known_tokens(self, counts: Counts) -> Ints:
        """How many of each text's tokens are in the vocabulary."""
        return counts.words_in(np.flatnonzero([word in self.columns for word in counts.stream.words]))

    @classmethod
    def of(cls, fitted: Fitted, dataset: Dataset, card: Mapping[str, Any], progress: Progress) -> Model:
        """`dataset` gives names to the terms and classes."""
        classes = tuple(dataset.corpus.targets.scheme.outputs[label] for label in fitted.classes.tolist())
        terms = dataset.counts_for(fitted.limits.ngrams, progress.part(0, 0)).names(fitted.terms)
        settings = dataset.settings.replace(**asdict(fitted.limits))
        encoder = dataset.encoder if fitted.predictor.uses_encoder else None
        return cls(classes, card, settings, terms, fitted.predictor, fitted.rule, encoder)
