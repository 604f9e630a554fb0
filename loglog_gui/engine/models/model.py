"""A trained classifier that stands on its own: raw text in, labels out."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints, Sparse
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.progress import Progress
from ..classifiers.predictors import Predictor, log_softmax
from ..classifiers.training import Trained
from ..io.archive import Damaged, Folder, checked_strings, reading, writing
from ..io.atomic import atomic_write
from ..io.predictor_format import read_predictor, write_predictor
from ..text.counts import Counts, WordStream, count
from ..text.normalising import stemmer_version, stop_words
from ..text.settings import TextSettings
from ..text.tokens import SizedTexts, tokenise

VERSION = 1
SUFFIX = "loglog"


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A classifier with the text settings and vocabulary that it was trained with."""

    classes: tuple[str, ...]
    card: Mapping[str, Any]  # what it is and how it did; nothing that prediction needs
    text_settings: TextSettings
    terms: list[str]
    predictor: Predictor

    def __repr__(self) -> str:
        return f"<LogLog model: {len(self.classes)} classes, {len(self.terms):,} terms>"

    def predict(self, texts: Iterable[str]) -> list[str]:
        """The label of each text."""
        return [self.classes[label] for label in self._raw_scores(texts).argmax(axis=1).tolist()]

    def scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """Each text's score for each class: a probability if the model has them, else a margin."""
        return [dict(zip(self.classes, row, strict=True)) for row in self.shown(self._raw_scores(texts)).tolist()]

    def save(self, path: str | os.PathLike[str]) -> None:
        """The file takes its place only once it has been read back and gives the same scores."""
        # Made of the model's own words, since an opened model comes with no documents.
        words = self.terms[:: len(self.terms) // 2000 + 1]
        texts = [" ".join(words[first::20] + words[first::40]) for first in range(20)]
        save_checked(Path(path), self.write, lambda folder: Model.read(folder).scores(texts), self.scores(texts))

    def _raw_scores(self, texts: Iterable[str]) -> Floats:
        listed = list(texts)
        if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
            raise TypeError("Give a list of strings, such as ['some text'].")
        return self.predictor.scores(self.own_counts(self.count(listed, Progress())))

    @property
    def name(self) -> str:
        """Its classifier's, as on the command line."""
        return str(self.card.get("model", "model")).partition(":")[0]

    @property
    def title(self) -> str:
        return str(self.card.get("title", "Model"))

    @property
    def text_column(self) -> str:
        """Of the table that it was trained on, if it was trained on one."""
        return str(self.card.get("text_column") or "")

    @property
    def stemmer_warning(self) -> str:
        """Snowball's rules change between releases, though not between patches."""
        then, now = str(self.card.get("stemmer") or ""), stemmer_version(self.text_settings)
        if not then or then.split(".")[:2] == now.split(".")[:2]:
            return ""
        return (
            f"The model was trained with version {then} of the stemmer. This is {now}, which may cut words otherwise."
        )

    def shown(self, raw_scores: Floats) -> Floats:
        return np.exp(log_softmax(raw_scores)) if self.predictor.probabilistic else raw_scores.astype(float)

    @lazy
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def count(self, texts: SizedTexts, progress: Progress) -> Counts:
        stream = WordStream.of(tokenise(texts, self.text_settings, progress.part(0, 0.7)), self.text_settings)
        return count(stream, self.text_settings.ngrams, progress.part(0.7, 1))

    def own_counts(self, counts: Counts) -> Sparse:
        return counts.arranged(self.columns)

    def known_tokens(self, counts: Counts) -> Ints:
        """How many of each text's tokens are in the vocabulary."""
        known = np.zeros(counts.matrix.shape[1], np.int64)
        known[: len(counts.stream.words)] = [word in self.columns for word in counts.stream.words]
        totals: Ints = counts.matrix @ known
        return totals

    @classmethod
    def of(cls, trained: Trained, card: Mapping[str, Any]) -> Model:
        dataset = trained.dataset
        classes = tuple(dataset.corpus.targets.classes[label] for label in trained.classes.tolist())
        return cls(classes, card, dataset.settings, dataset.counts.names(trained.terms), trained.predictor)

    def write(self, folder: Folder) -> None:
        header = {"classes": self.classes, **write_predictor(folder, self.predictor)}
        write_common(folder, header, self.text_settings, self.terms, self.card)

    @classmethod
    def read(cls, folder: Folder) -> Model:
        header, text_settings, terms = read_common(folder)
        classes = tuple(checked_strings(header["classes"]))
        if not classes or len(set(classes)) < len(classes):
            raise Damaged("the classes are missing or repeated")
        predictor = read_predictor(folder, header, len(terms), len(classes))
        return cls(classes, dict(header["card"]), text_settings, terms, predictor)


def save_checked(
    path: Path, write: Callable[[Folder], None], read_back: Callable[[Folder], object], expected: object
) -> None:
    def check(draft: Path) -> None:
        with reading(draft, "model") as folder:
            found = read_back(folder)
        if found != expected:
            raise LogLogError(f"“{path}” did not read back as it was written, and was not saved.")

    with atomic_write(path, [SUFFIX], check) as file, writing(file) as folder:
        write(folder)


def write_common(
    folder: Folder, header: Mapping[str, Any], text: TextSettings, terms: list[str], card: Mapping[str, Any]
) -> None:
    identity = {"format": "loglog-model", "version": VERSION}
    folder.put_json(
        "model",
        {**identity, **header, "text": text.to_json(), "stop_words": sorted(stop_words(text)), "card": card},
        indent=2,
    )
    folder.put_json("vocabulary", terms)


def read_common(folder: Folder) -> tuple[dict[str, Any], TextSettings, list[str]]:
    header, terms = folder.header("model", VERSION), folder.strings("vocabulary")
    if len(set(terms)) < len(terms):
        raise Damaged("the vocabulary repeats a term")
    return header, TextSettings.from_json(header["text"]), terms
