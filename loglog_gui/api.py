"""The functions behind `loglog_gui.__all__`. docs/python.md describes them."""

import os
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from .engine.base.errors import LogLogError
from .engine.base.progress import Progress
from .engine.base.settings import Settings
from .engine.classifiers.registry import DEFAULT_COMPARISON, parse_classifier
from .engine.corpus.settings import ImportSettings, ShapeSettings, Source
from .engine.distributions.registry import FAMILIES
from .engine.evaluation import comparing
from .engine.evaluation.plan import EvaluationSettings
from .engine.evaluation.schedule import trial_pool
from .engine.features.dataset import Dataset
from .engine.io.inputs import InUse, paths_of
from .engine.io.model_files import open_classifier, open_model, save_model
from .engine.models.distribution_model import DistributionModel
from .engine.models.model import Model as EngineModel
from .engine.text.settings import TextSettings
from .engine.workflow import load
from .engine.workflow.final_models import train_model

__all__ = [
    "Corpus",
    "Distribution",
    "Model",
    "Score",
    "compare",
    "fit",
    "load_corpus",
    "load_distribution",
    "load_model",
    "train",
]

PathLike = str | os.PathLike[str]


class Corpus:
    """Documents, read and counted. `load_corpus` makes one."""

    def __init__(self, dataset: Dataset, in_use: InUse | None = None) -> None:
        self._in_use = in_use
        self._dataset, corpus = dataset, dataset.corpus
        self.classes: tuple[str, ...] = corpus.targets.classes
        self.ids: list[str] = list(corpus.documents.ids)
        self.labels: list[str | None] = [corpus.targets.label(row) or None for row in range(len(corpus))]
        self.skipped: list[tuple[str, str]] = [(remark.path, remark.reason) for remark in corpus.report.skipped]
        self.remarks: list[tuple[str, str]] = [(r.path, r.reason) for r in corpus.report.remarks if not r.skipped]

    def __len__(self) -> int:
        return len(self.ids)

    def texts(self) -> Iterator[str]:
        return iter(self._dataset.corpus.documents.texts)


@dataclass(frozen=True)
class Score:
    """How one classifier did on held-out documents."""

    model: str
    accuracy: float
    accuracy_interval: tuple[float, float]
    macro_f1: float
    seconds: float
    converged: bool


class Model:
    """A trained classifier. `train` and `load_model` make one."""

    def __init__(self, model: EngineModel) -> None:
        self._model = model
        self.classes: tuple[str, ...] = model.classes
        self.card: Mapping[str, Any] = model.card

    def __repr__(self) -> str:
        return repr(self._model)

    def predict(self, texts: Iterable[str]) -> list[str]:
        """The label of each text."""
        return self._model.predict(texts)

    def scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """Each text's score for each class: a probability if the model has them, else a margin."""
        return self._model.scores(texts)

    def save(self, path: PathLike) -> None:
        save_model(self._model, Path(path))


class Distribution:
    """A fitted term-frequency model. `fit` and `load_distribution` make one."""

    def __init__(self, model: DistributionModel) -> None:
        self._model = model
        self.card: Mapping[str, Any] = model.card
        self.a: float | None = model.a
        self.a_corrected: float | None = model.a_corrected
        self.a_low: float | None = model.a_low
        self.a_high: float | None = model.a_high

    def __repr__(self) -> str:
        return repr(self._model)

    def parameters(self) -> dict[str, float]:
        """Each word's own parameter: b, a rate per running word, or a mean per document."""
        return self._model.parameters()

    def save(self, path: PathLike) -> None:
        save_model(self._model, Path(path))


M = TypeVar("M", Model, Distribution)


def _made_from(corpus: Corpus, model: M) -> M:
    """The corpus's files stay in use while the model lives, so that it is never saved over one of them."""
    weakref.finalize(model, lambda in_use: None, corpus._in_use)
    return model


def load_corpus(source: PathLike, *, test: PathLike | None = None, **settings: Any) -> Corpus:
    """`settings` are the command line's flags with underscores, such as `ngrams=2` or `text_column="body"`."""

    def take(group: type[Settings]) -> dict[str, Any]:
        return {each.name: settings.pop(each.name) for each in group.declared() if each.name in settings}

    reading, shape, text = take(ImportSettings), take(ShapeSettings), take(TextSettings)
    if settings:
        raise LogLogError(f"There is no setting “{next(iter(settings))}”.")
    whole = Source(os.fspath(source), os.fspath(test or ""), ImportSettings(**reading), ShapeSettings(**shape))
    counting = TextSettings(**text)
    return Corpus(Dataset.build(load.load_corpus(whole, Progress()), counting, Progress()), InUse.of(paths_of(whole)))


def fit(corpus: Corpus, model: str = "loglog") -> Distribution:
    """Fit a term-frequency model to the training documents."""
    if model not in FAMILIES:
        raise LogLogError(f"There is no distribution “{model}”. Choose from: {', '.join(FAMILIES)}.")
    return _made_from(corpus, Distribution(DistributionModel.fitted(corpus._dataset, FAMILIES[model], Progress())[0]))


def compare(
    corpus: Corpus, models: Iterable[str] = DEFAULT_COMPARISON, *, folds: int = 5, seed: int = 0
) -> list[Score]:
    """Score classifiers on the test documents if there are any, and by cross-validation otherwise."""
    specs = [models] if isinstance(models, str) else list(models)
    classifiers, settings = [parse_classifier(spec) for spec in specs], EvaluationSettings(folds=folds, seed=seed)
    with trial_pool(corpus._dataset, progress := Progress()) as executor:
        done = comparing.compare(corpus._dataset, classifiers, settings, progress, executor=executor)
    if done.failures:
        raise LogLogError(done.failures[0])
    return [
        Score(spec, r.metrics.accuracy.value, r.metrics.accuracy[1:], r.metrics.macro_f1.value, r.seconds, r.converged)
        for spec, r in zip(specs, done.results, strict=True)
    ]


def train(corpus: Corpus, model: str = "svm", *, seed: int = 0) -> Model:
    """Train a classifier, such as `"svm:C=10"`, on all labelled training documents."""
    classifier, seed = parse_classifier(model), EvaluationSettings(seed=seed).seed
    return _made_from(corpus, Model(train_model(corpus._dataset, classifier, seed, Progress())))


def load_model(path: PathLike) -> Model:
    """Open a classifier saved as `.loglog`."""
    model = open_classifier(Path(path))
    if model.stemmer_warning:
        warnings.warn(model.stemmer_warning, stacklevel=2)
    return Model(model)


def load_distribution(path: PathLike) -> Distribution:
    """Open a term-frequency model saved as `.loglog`."""
    model = open_model(Path(path))
    if not isinstance(model, DistributionModel):
        raise LogLogError(f"“{path}” holds a classifier. Open it with load_model.")
    return Distribution(model)
