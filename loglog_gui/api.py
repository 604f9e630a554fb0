"""The functions behind `loglog_gui.__all__`. docs/reference/python.md describes them."""

import os
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from .engine.analyses.active_learning.agreement import agreement_record
from .engine.analyses.active_learning.simulation import Finding, Learning, SimulationSettings
from .engine.analyses.authorship.tables import authorship_json
from .engine.analyses.authorship.use_case import AuthorshipSettings, authorship_warnings, find_authors
from .engine.analyses.codebook.reading import codebook_of, read_codebook
from .engine.analyses.dictionary.dictionary import Dictionary
from .engine.analyses.dictionary.use_case import count_categories, rate_records, rate_table
from .engine.analyses.shares.settings import ShareSettings
from .engine.analyses.themes.themes import ThemeSettings
from .engine.analyses.themes.use_case import themes_json
from .engine.analyses.trends.tables import trend_table
from .engine.analyses.trends.use_case import Grouping, TrendSettings, find_trends
from .engine.analyses.words.distribution_model import DistributionModel
from .engine.analyses.words.use_case import fit_distribution, fit_lexicon
from .engine.base.errors import LogLogError
from .engine.base.progress import Progress
from .engine.base.settings import Settings
from .engine.base.system import keep_blas_to_one_thread
from .engine.classifiers.registry import parse_classifier
from .engine.corpus.settings import PICKED, RANDOM, UNKNOWN, ImportSettings, ShapeSettings, Source
from .engine.encoders.settings import EncoderSettings
from .engine.evaluation.comparison import Result
from .engine.evaluation.final_models import train_model
from .engine.evaluation.leaderboard import result_records
from .engine.evaluation.plan import EvaluationSettings
from .engine.evaluation.use_case import compare_classifiers, comparison_warnings, result_places
from .engine.evaluation.validation_curve import SETTING, TrainingCurve, curve_of
from .engine.runtime.cluster import Cluster
from .engine.tasks.goal import Goal
from .engine.text.settings import TextSettings
from .engine.training.model import Model as EngineModel
from .engine.workflow import predict
from .engine.workflow.blind_pack import pack_saved
from .engine.workflow.encode import supply_encoder, usual_comparison
from .engine.workflow.export import MODEL_SUFFIX, export_model, protect, protecting
from .engine.workflow.load import import_warnings, load_second_dataset
from .engine.workflow.of_project import (
    agreement_of,
    export_labels_of,
    screening_of,
    shares_of,
    simulation_of,
    themes_of,
)
from .engine.workflow.pack import Pack
from .engine.workflow.predict import model_warnings, text_warnings
from .engine.workflow.report import report_on
from .engine.workflow.saved_projects import saved_project, settings_for
from .engine.workflow.work import Work, dictionary_for, load_work, source_for, with_codebook, with_its_encoder

PathLike = str | os.PathLike[str]
Definitions = PathLike | Mapping[str, str | Iterable[str]]  # a file, or each code's definition and then any examples


class Corpus:
    """Documents, read and counted. `load_corpus` makes one."""

    def __init__(self, work: Work, in_use: object = None) -> None:
        self._work = work
        self._in_use = in_use
        self._dataset = dataset = work.dataset
        corpus = dataset.corpus
        self.task: str = corpus.targets.task.kind
        self.classes: tuple[str, ...] = corpus.targets.scheme.outputs  # the codes, or a rating's steps in order
        self.ids: list[str] = list(corpus.documents.ids)
        self.labels: list[str | None] = [corpus.targets.label(row) or None for row in range(len(corpus))]
        self.skipped: list[tuple[str, str]] = [(remark.path, remark.reason) for remark in corpus.report.skipped]
        self.remarks: list[tuple[str, str]] = [(r.path, r.reason) for r in corpus.report.remarks if not r.skipped]
        self.warnings: list[str] = [*import_warnings(corpus), *dataset.encoder_warnings]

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
    recall: float | None = None  # this and the next, of the class to find
    precision: float | None = None
    micro_f1: float | None = None  # of several labels
    mean_error: float | None = None  # this and the next, of a rating
    weighted_kappa: float | None = None
    calibration_error: float | None = None  # of a model with probabilities
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict, compare=False)  # by the figure's name


def _score(spec: str, result: Result, record: Mapping[str, Any]) -> Score:
    """`record` is its row of the leaderboard."""
    intervals = {key: (low, record[f"{key}_high"]) for key in record if (low := record.get(f"{key}_low")) is not None}
    optional = "recall", "precision", "micro_f1", "mean_error", "weighted_kappa", "calibration_error"
    figures: dict[str, Any] = {key: record.get(key) for key in optional}
    usual = record["accuracy"], intervals["accuracy"], record["macro_f1"], result.seconds, result.converged
    return Score(spec, *usual, **figures, intervals=intervals)


class Scores(list[Score]):
    """Those of the models that could be trained, in the order asked for."""

    def __init__(self, scores: Iterable[Score] = (), warnings: Iterable[str] = ()) -> None:
        super().__init__(scores)
        self.warnings = list(warnings)


@dataclass(frozen=True)
class Shares:
    """The records are those that `loglog shares --json` prints."""

    shares: list[dict[str, Any]]
    means: list[dict[str, Any]]
    differences: list[dict[str, Any]]
    documents: int
    labels: int
    margin: float
    more_labels: int
    more_labels_by_group: int
    blank: int
    unmet: float
    predictions_accuracy: float | None
    predictions_accuracy_low: float | None
    predictions_accuracy_high: float | None
    predictions: list[dict[str, Any]]
    findings: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Themes:
    """The records are those that `loglog themes --json` prints."""

    themes: list[dict[str, Any]]
    documents: list[dict[str, Any]]
    warnings: list[str]


@dataclass(frozen=True)
class Trend:
    """The records are those that `loglog trend --json` prints."""

    points: list[dict[str, Any]]
    warnings: list[str]


@dataclass(frozen=True)
class Categories:
    """The records are those that `loglog dictionary --json` prints."""

    categories: list[dict[str, Any]]
    counts: dict[str, list[int]]  # of each category, in each document
    warnings: list[str]


@dataclass(frozen=True)
class Authors:
    """The records are those that `loglog authors --json` prints."""

    texts: list[dict[str, Any]]
    limit: float
    passage_words: int
    tree: dict[str, Any]
    warnings: list[str]


class Model:
    """A trained classifier. `train` and `load_model` make one."""

    def __init__(self, model: EngineModel) -> None:
        self._model = model
        self.classes: tuple[str, ...] = model.classes
        self.task: str = model.task.kind
        self.card: Mapping[str, Any] = model.card
        self.encoder: dict[str, Any] | None = asdict(model.encoder) if model.encoder else None
        self.warnings: list[str] = model_warnings(model)

    def __repr__(self) -> str:
        return repr(self._model)

    def predict(self, texts: Iterable[str]) -> list[str | None]:
        """The label of each text, or None where the model cannot say. Several are joined, as in “food; service”."""
        return self._model.predict(texts)

    def codes(self, texts: Iterable[str]) -> list[list[str] | None]:
        """The labels of each text, as a list."""
        return [None if label is None else list(self._model.task.parts(label)) for label in self.predict(texts)]

    def expected(self, texts: Iterable[str]) -> list[float]:
        """The expected rating of each text."""
        return self._model.expected(texts)

    def confidences(self, texts: Iterable[str]) -> list[float]:
        """In each text's label: a probability if the model has them, else a margin."""
        return self._model.confidences(texts)

    def scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """Each text's score for each class: a probability if the model has them, else a margin."""
        return self._model.scores(texts)

    def unlike(self, texts: Iterable[str]) -> list[bool]:
        """Whether each text is far from every class. Only `delta` can tell; any other model says False."""
        return self._model.unlike(texts)

    def warnings_for(self, texts: Iterable[str]) -> list[str]:
        """`warnings`, after one on how few of these texts' words the model knows, if they are few."""
        return text_warnings(self._model, texts)

    def save(self, path: PathLike) -> None:
        export_model(self._model, MODEL_SUFFIX, Path(path), Progress())


class Distribution:
    """A fitted term-frequency model. `fit` and `load_distribution` make one."""

    def __init__(self, model: DistributionModel) -> None:
        self._model = model
        self.card: Mapping[str, Any] = model.card
        self.a: float | None = model.a
        self.a_corrected: float | None = model.card.get("a_corrected")  # less its bias: the one to compare
        self.a_low: float | None = model.card.get("a_low")  # with `a_high`, the 95% interval of that
        self.a_high: float | None = model.card.get("a_high")
        self.warnings: list[str] = model.warnings

    def __repr__(self) -> str:
        return repr(self._model)

    def parameters(self) -> dict[str, float]:
        """Each word's own parameter: b, a rate per running word, or a mean per document."""
        return self._model.parameters()

    def save(self, path: PathLike) -> None:
        export_model(self._model, MODEL_SUFFIX, Path(path), Progress())


M = TypeVar("M", Model, Distribution)
S = TypeVar("S", bound=Settings)


def _made_from(corpus: Corpus, model: M) -> M:
    """The corpus's files stay in use while the model lives, so that it is never saved over one of them."""
    weakref.finalize(model, lambda in_use: None, corpus._in_use)
    return model


def _connected(address: str) -> AbstractContextManager[Cluster | None]:
    return closing(Cluster(address)) if address.strip() else nullcontext()


def _settings(group: type[S], corpus: Corpus, **values: Any) -> S:
    """What is None is as in the corpus's project, or else has its default."""
    return settings_for(group, {name: value for name, value in values.items() if value is not None}, corpus._work.saved)


def _work_with(corpus: Corpus, codebook: Definitions | None) -> Work:
    """What is None is as in the corpus's project."""
    if codebook is None:
        return corpus._work
    if isinstance(codebook, Mapping):
        texts = ((name, [said] if isinstance(said, str) else [*said] or [""]) for name, said in codebook.items())
        read = codebook_of((name, definition, examples) for name, (definition, *examples) in texts)
    else:
        read = read_codebook(Path(codebook), Progress())
    return with_codebook(corpus._work, read, Progress())


def _evaluation(corpus: Corpus, goal: Mapping[str, Any], **values: Any) -> EvaluationSettings:
    Goal(**goal)  # refuses whatever is no part of one
    return _settings(EvaluationSettings, corpus, **goal, **values)


def load_corpus(
    source: PathLike, *, test: PathLike | None = None, run: int | None = None, cluster: str = "", **settings: Any
) -> Corpus:
    """`settings` are the command line's flags with underscores, such as `ngrams=2` or `encoder="english"`.

    A project or a pack brings its own, and its labels: with `run`, those that this run had.
    """

    def take(group: type[Settings]) -> dict[str, Any]:
        return {each.name: settings.pop(each.name) for each in group.declared() if each.name in settings}

    reading, shape, text, encoder = map(take, (ImportSettings, ShapeSettings, TextSettings, EncoderSettings))
    if "encoder" in encoder:
        encoder["encoder"] = os.fspath(encoder["encoder"] or "")
    if settings:
        raise LogLogError(f"There is no setting “{next(iter(settings))}”.")
    with saved_project(os.fspath(source), Progress(), run) as saved, _connected(cluster) as there:
        whole = source_for(os.fspath(source), os.fspath(test or ""), reading, shape, saved)
        work = load_work(whole, settings_for(TextSettings, text, saved), saved, Progress())
        work = with_its_encoder(work, encoder, Progress(), cluster=there)
    return Corpus(work, protect(Source(os.fspath(source)), whole))


def fit(corpus: Corpus, model: str = "loglog") -> Distribution:
    """Fit a term-frequency model to the training documents."""
    return _made_from(corpus, Distribution(fit_distribution(corpus._dataset, model, Progress()).model))


def compare(
    corpus: Corpus,
    models: Iterable[str] | None = None,
    *,
    folds: int | None = None,
    seed: int | None = None,
    cluster: str = "",
    **goal: Any,
) -> Scores:
    """Score classifiers on the test documents if there are any, and by cross-validation otherwise.

    `goal` takes `goal`, `find`, `recall`, `precision` and `calibrate`, as the command line does.
    """
    if models is None:
        models = [each.spec for each in usual_comparison(corpus._dataset, corpus._work.saved)]
    specs = [models] if isinstance(models, str) else list(models)
    classifiers = [parse_classifier(spec) for spec in specs]
    settings = _evaluation(corpus, goal, folds=folds, seed=seed)
    with _connected(cluster) as there:
        done = compare_classifiers(corpus._dataset, classifiers, settings, Progress(), cluster=there)
    for failure in done.failures:  # a program that counts on one score for each model must not miss this
        warnings.warn(failure, stacklevel=2)
    named = [specs[place] for place in result_places(done, classifiers)]
    return Scores(map(_score, named, done.results, result_records(done)), comparison_warnings(done))


def train(
    corpus: Corpus, model: str = "svm", *, seed: int | None = None, name: str = "", cluster: str = "", **goal: Any
) -> Model:
    """Train a classifier, such as `"svm:C=10"`, on all labelled training documents. `goal` is as for `compare`."""
    classifier = parse_classifier(model)
    settings = _evaluation(corpus, goal, seed=seed)
    with _connected(cluster) as there:
        trained = train_model(corpus._dataset, classifier, settings.seed, Progress(), goal=settings.own, cluster=there)
    return _made_from(corpus, Model(trained.named(name)))


def training_curve(
    corpus: Corpus, model: str = "svm", *, by: str = SETTING, folds: int = 5, seed: int = 0
) -> TrainingCurve:
    """Training and held-out accuracy for a range of C or α or, with `by="pass"`, after each pass."""
    return curve_of(
        corpus._dataset, parse_classifier(model), by, EvaluationSettings(folds=folds, seed=seed), Progress()
    )


def shares(
    corpus: Corpus,
    by: str | None = None,
    model: str | None = None,
    *,
    over: str | None = None,
    period: str | None = None,
    random_labels: bool | None = None,
    predictions: str | None = None,
    margin: float | None = None,
    seed: int | None = None,
    codebook: Definitions | None = None,
) -> Shares:
    """Each class's share of a partly labelled corpus, corrected by the labels, which must be of a random sample."""
    said = {True: RANDOM, False: PICKED, None: None}[random_labels]
    settings = _settings(ShareSettings, corpus, by=by, over=over, period=period, model=model, margin=margin, seed=seed)
    return Shares(**shares_of(_work_with(corpus, codebook), settings, Progress(), said, predictions).to_json())


def themes(corpus: Corpus, count: int | None = None) -> Themes:
    """What the documents are about. No label plays a part."""
    found = themes_of(corpus._work, _settings(ThemeSettings, corpus, count=count), Progress())
    return Themes(**themes_json(corpus._dataset, found))


def trend(corpus: Corpus, by: str, words: Iterable[str], *, period: str = "auto") -> Trend:
    """Each word's rate per million across dates, numbers, a column or, with `by="class"`, the classes."""
    settings = TrendSettings(by, period, (words,) if isinstance(words, str) else tuple(words))
    found = find_trends(fit_lexicon(corpus._dataset, None, Progress()), settings, Progress())
    return Trend(list(trend_table(found).records()), found.warnings)


def dictionary(
    corpus: Corpus,
    categories: PathLike | Mapping[str, Iterable[str]] | None = None,
    *,
    by: str = "",
    period: str = "auto",
) -> Categories:
    """Counts each category's words, wildcards and phrases. They come from a file, a mapping, or else the project."""
    if isinstance(categories, Mapping):
        lists = ((name, [words] if isinstance(words, str) else words) for name, words in categories.items())
        read = Dictionary.of((name, word) for name, words in lists for word in words)
    else:
        read = dictionary_for(None if categories is None else Path(categories), corpus._work.saved, Progress())
    if not read.lines:
        raise LogLogError("The dictionary has no words.")
    found = count_categories(corpus._dataset, read, Progress())
    table, remarks = rate_table(found, Grouping(by, period), Progress())
    return Categories(
        rate_records(table), dict(zip(found.names, found.x.tolist(), strict=True)), found.warnings + remarks
    )


def authors(
    corpus: Corpus,
    unknown: PathLike | None = None,
    *,
    measure: str = "burrows",
    commonest: int = 300,
    vote_words: int = 0,
) -> Authors:
    """Which of the corpus's classes wrote the texts at `unknown`, or else its own unlabelled ones."""
    settings = AuthorshipSettings(measure, commonest, vote_words)
    dataset = corpus._dataset
    others = (
        None if unknown is None else load_second_dataset(os.fspath(unknown), corpus._work.source, dataset, Progress())
    )
    found = find_authors(dataset, others, settings, Progress())
    return Authors(**authorship_json(found), warnings=authorship_warnings(found))


def simulate(
    corpus: Corpus,
    *,
    find: str = "",
    budget: int = 0,
    batch: int = 10,
    seed: int = 0,
    recall: float = 0.95,
    codebook: Definitions | None = None,
) -> Learning | Finding:
    """Replay the Label page, answering from the known labels. With `find`, search for that class."""
    return simulation_of(
        _work_with(corpus, codebook), find, SimulationSettings(budget, batch, seed, recall), Progress()
    )


def labels(
    corpus: Corpus, output: PathLike, *, code_columns: bool = False, codebook: Definitions | None = None
) -> None:
    """Save every document with its label and who gave it, as the Label page does."""
    files = [Path(codebook)] if isinstance(codebook, str | os.PathLike) else []
    with protecting(files, (), ()):
        export_labels_of(_work_with(corpus, codebook), Path(output), Progress(), code_columns)


def screening(corpus: Corpus) -> dict[str, Any]:
    """PRISMA's counts and a methods paragraph. It has the keys of `screening` in `labels --json`."""
    if (counts := screening_of(corpus._work)) is None:
        raise LogLogError("Nothing has been screened. Search for one class on the Label page, and save the project.")
    return counts


def agreement(
    corpus: Corpus,
    coders: Iterable[PathLike] | Mapping[str, PathLike] = (),
    *,
    empty: str = UNKNOWN,
    output: PathLike | None = None,
) -> dict[str, Any]:
    """How far the project's coders agree, with those whose files are given. It has the keys of `agreement --json`."""
    coders = [coders] if isinstance(coders, str | os.PathLike) else coders
    named = coders.items() if isinstance(coders, Mapping) else (("", path) for path in coders)
    files = [(name, os.fspath(path)) for name, path in named]
    found, said = agreement_of(corpus._work, files, empty, Path(output) if output else None, Progress())
    return agreement_record(found) | {"warnings": said}


def report(project: Corpus | PathLike, output: PathLike, *, examples: bool = False) -> None:
    """Write the window's report on a project or a pack, named or already loaded."""
    corpus = project if isinstance(project, Corpus) else load_corpus(project)
    report_on(corpus._work, Path(output), examples, Progress())


def pack(project: PathLike, output: PathLike, *, blind: int | None = None, labelled_only: bool = False) -> Pack:
    """Zip a saved project with its data, for a colleague; or only `blind` random texts, for another coder."""
    return pack_saved(Path(project), Path(output), blind, labelled_only, Progress())


def load_model(path: PathLike, *, encoder: PathLike = "") -> Model:
    """Open a classifier saved as `.loglog`. `encoder` allows its encoder to be downloaded, or gives its folder."""
    model = predict.load_classifier(Path(path))
    supply_encoder(model, os.fspath(encoder), Progress())
    if model.stemmer_warning:
        warnings.warn(model.stemmer_warning, stacklevel=2)
    return Model(model)


def load_distribution(path: PathLike) -> Distribution:
    """Open a term-frequency model saved as `.loglog`."""
    return Distribution(predict.load_distribution(Path(path)))


keep_blas_to_one_thread()
