"""Labelling new documents with a model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..analyses.classify.explanation import Explanation
from ..analyses.classify.predictions import Predictions, classify, coverage_warning, unknown_words_warning
from ..analyses.words.distribution_model import DistributionModel
from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..corpus.settings import Source
from ..corpus.shaping.targets import UNLABELLED, ShapedCorpus
from ..evaluation.card import caution
from ..files.model_files import open_model
from ..runtime.cluster import Cluster
from ..training.model import Model, listed_texts
from .load import import_warnings, load_preferring

NOT_CONVERGED = "Training did not converge; the model is usable but approximate."


def load_classifier(path: Path) -> Model:
    model = open_model(path)
    if isinstance(model, DistributionModel):
        raise LogLogError(f"“{path.name}” holds a model of word counts, not a classifier, so it cannot label text.")
    return model


def load_distribution(path: Path) -> DistributionModel:
    model = open_model(path)
    if not isinstance(model, DistributionModel):
        raise LogLogError(f"“{path}” holds a classifier. Open it with load_model.")
    return model


def load_documents_for(model: Model, source: Source, progress: Progress) -> ShapedCorpus:
    """A table is read by the column that the model was trained on, unless the source names another."""
    return load_preferring(source, model.text_columns, progress)


def unlabelled_rows(corpus: ShapedCorpus) -> Ints:
    return np.flatnonzero(corpus.targets.labels == UNLABELLED)


def are_the_unlabelled(found: Predictions, corpus: ShapedCorpus) -> bool:
    """Whether the predictions are of just this corpus's unlabelled documents, with the same texts, names and rows."""
    if found.corpus is None or found.corpus.documents.digest != corpus.documents.digest:
        return False
    same_names = found.ids is corpus.documents.ids or list(found.ids) == list(corpus.documents.ids)
    return same_names and np.array_equal(found.rows, unlabelled_rows(corpus))


def classify_source(model: Model, source: Source, progress: Progress, cluster: Cluster | None = None) -> Predictions:
    corpus = load_documents_for(model, source, progress.part(0, 0.5))
    return classify(model, corpus, np.arange(len(corpus)), progress.part(0.5, 1), cluster)


def model_warnings(model: Model) -> list[str]:
    """What holds whichever documents it labels."""
    return [*filter(None, [model.stemmer_warning]), *_training_warnings(model)]


def _training_warnings(model: Model) -> list[str]:
    not_converged = NOT_CONVERGED if model.card.get("converged") is False else ""
    return list(filter(None, [not_converged, caution(model)]))


def prediction_warnings(found: Predictions) -> list[str]:
    """Of the documents, of how many of their words the model knows, and of the model."""
    corpus = found.corpus
    # Part of a corpus is the open one's unlabelled documents, whose import has been reported already.
    reading = import_warnings(corpus) if corpus and len(found.rows) == len(corpus) else []
    return [*filter(None, [found.warning]), *reading, *_training_warnings(found.model)]


def text_warnings(model: Model, texts: Iterable[str]) -> list[str]:
    """Those of the predictions for these texts."""
    listed = listed_texts(texts)
    counts = model.count(listed, Progress())
    coverage = coverage_warning(model, model.known_tokens(counts), counts.words_in())
    return [*filter(None, [coverage, model.misfit(listed)]), *_training_warnings(model)]


def explanation_warnings(explanation: Explanation) -> list[str]:
    model = explanation.model
    unknown = unknown_words_warning(explanation.known_tokens, explanation.tokens) if model.terms else ""
    if model.encoder and explanation.tokens:
        unknown = explanation.misfit
    return [*filter(None, [unknown]), *model_warnings(model)]
