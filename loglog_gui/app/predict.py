"""The model that the Results page uses, and the documents it has labelled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..engine.analyses.classify.explanation import Explanation, Labelled, explain
from ..engine.analyses.classify.predictions import Predictions, classify
from ..engine.base.arrays import Ints
from ..engine.base.progress import Progress
from ..engine.base.wording import counted
from ..engine.corpus.settings import Source
from ..engine.corpus.shaping.targets import ShapedCorpus
from ..engine.evaluation.run import Run
from ..engine.features.dataset import Dataset
from ..engine.files.run_format import Batch, owner
from ..engine.files.source_paths import absolute
from ..engine.training.model import Model
from ..engine.workflow.encode import why_no_encoder
from ..engine.workflow.export import TABLE_FORMATS, export_predictions
from ..engine.workflow.predict import (
    are_the_unlabelled,
    classify_source,
    load_classifier,
    load_documents_for,
    prediction_warnings,
    unlabelled_rows,
)
from .derived import Derived, Wanted
from .jobs import Job
from .labelling import LabellingState
from .labelling_model import LabellingModel
from .models import ModelsState
from .saves import Output
from .session import Change
from .signals import Signal

CLASSIFY, FIND = "predict/classify", "predict/find"
Pick = tuple[Run, int] | Path | LabellingModel  # a result, a file that has been opened, or the Label page's
WITHOUT_DOCUMENTS = (
    "These are the labels as the project saved them. Their documents, in “{}”, are missing or have changed."
)
OUTDATED = (
    "Out of date: these were the unlabelled documents of “{}” before it changed, "
    "so their names and row numbers may no longer match it. Classify its unlabelled documents again."
)


def _explain(model: Model, text: str, dataset: Dataset | None, row: int, progress: Progress) -> Explanation:
    """`row` is the text's own in the open corpus, which is not listed as like itself."""
    others = None
    if dataset and model.encoder:
        targets = dataset.corpus.targets
        others = Labelled(dataset, targets, targets.train_rows[targets.train_rows != row])
    return explain(model, text, progress=progress, labelled=others)


class PredictState:
    def __init__(self, models: ModelsState, labelling: LabellingState) -> None:
        self.changed = Signal[[]]()  # the choices or the model
        self.predictions_changed = Signal[[]]()
        self.models, self.session, self.jobs = models, models.session, models.jobs
        self.files: dict[Path, Model] = {}
        self._of_project: Path | None = None  # among the `files`, the model that came with the project's predictions
        self.labelling_model = LabellingModel(labelling)
        self.pick: Pick | None = None
        self.model: Model | None = None
        self.batch: Batch | None = None  # last labelled, by whichever model
        self.kept: Batch | None = None  # last saved, as a table or in a project
        self.exported = False  # whether `batch` has been saved as a table
        self.outdated = False  # whether `batch` is of unlabelled documents that the open corpus no longer has just so
        self.is_open = False  # whether the documents of `batch` are the open corpus's, row for row
        self._of_open_corpus = False  # whether `batch` was asked for as its unlabelled documents
        self.typed = Derived[Explanation](self.jobs, "predict/typed", keeps_refusal=True)
        self.explained = Derived[Explanation](self.jobs, "predict/explain", keeps_refusal=True)  # one of the batch
        self.batch_wanted = Wanted()
        self._encoder_check = Derived[str](self.jobs, "predict/check encoder")
        self.requests = 0  # to classify, so far
        self._openings = 0
        self._follows_models = True
        self.session.opened.connect(self._forget_batch)
        self.session.on(Change.ANY, self._use_open_corpus)
        models.result_changed.connect(self._follow)
        models.trained.changed.connect(self._resolve)
        models.runs_changed.connect(self.changed.emit)
        self.labelling_model.changed.connect(self._follow_labelling)
        self._encoder_check.arrived.connect(self.changed.emit)
        for signal in (self.changed, self.batch_wanted.changed):
            signal.connect(lambda: self.catch_up() if self.batch_wanted else None)

    @property
    def missing_encoder(self) -> str:
        """Why the model cannot label anything here."""
        return self._encoder_check.value or ""

    @property
    def predictions(self) -> Predictions | None:
        """Those to show: not another model's, unless their documents have gone or changed, and so stay as labelled."""
        found = self.batch.predictions if self.batch else None
        return found if found and (found.model is self.model or found.corpus is None or self.outdated) else None

    @property
    def run_name(self) -> str:
        """What the user called the picked model's run, if anything."""
        return self.pick[0].name if isinstance(self.pick, tuple) else ""

    @property
    def batch_name(self) -> str:
        """Of the file or folder that the documents came from."""
        return Path(self.batch.source.path).name if self.batch else ""

    @property
    def batch_warnings(self) -> list[str]:
        if self.batch is None:
            return []
        found = self.batch.predictions
        if found.corpus is None:
            return [WITHOUT_DOCUMENTS.format(self.batch.source.path), *prediction_warnings(found)]
        if self.outdated:
            return [OUTDATED.format(self.batch_name), *prediction_warnings(found)]
        return prediction_warnings(found)

    def lost_by_classifying(self, unlabelled: bool = False) -> str:
        """Empty if a new batch would lose nothing. A saved project is no refuge, since it holds one batch only."""
        same_documents = unlabelled and self._of_open_corpus and not self.outdated
        if self.batch is None or self.exported or (same_documents and self.batch.predictions.corpus):
            return ""
        documents = counted(len(self.batch.predictions.rows), "document")
        return f"The labels for {documents} of “{self.batch_name}” will be replaced, and are not saved as a table."

    @property
    def unsaved(self) -> bool:
        return self.batch is not None and self.batch is not self.kept

    @property
    def outlives_corpus(self) -> bool:
        """A model file does, and so do its labels."""
        is_opened = isinstance(self.pick, Path) and self.pick != self._of_project
        return is_opened and (self.batch is None or bool(self.batch.model_file))

    @property
    def staleness(self) -> str:
        if isinstance(self.pick, tuple) and self.session.dataset and not self.models.is_current(self.pick[0]):
            return f"This model is out of date: {self.models.why_out_of_date(self.pick[0])}"
        if self.pick is self.labelling_model and self.labelling_model.staleness:
            return f"This model is out of date: {self.labelling_model.staleness}"
        return ""

    def choices(self) -> list[tuple[Pick, str]]:
        found: list[tuple[Pick, str]] = [(path, path.name) for path in self.files]
        for run in reversed(self.models.runs):
            results = run.comparison.results
            found += [
                ((run, results.index(r)), f"{r.classifier.caption}, {run.name or f'run {run.number}'}")
                for r in run.comparison.ranked
            ]
        if self.labelling_model.can_train or self.pick is self.labelling_model:
            found.append((self.labelling_model, "The Label page's model"))
        return found

    def _follow_labelling(self) -> None:
        if self.pick is self.labelling_model and not (self.labelling_model.model or self.labelling_model.can_train):
            self._drop_pick()
        else:
            self._resolve()

    def _drop_pick(self) -> None:
        self.pick = next(reversed(self.files), None)
        self._follows_models = True
        self._follow()

    def _follow(self) -> None:
        """Until the user picks a model here, it is the one chosen on the Models page."""
        if isinstance(self.pick, tuple) and self.pick[0] not in self.models.runs:
            self.pick, self._follows_models = next(reversed(self.files), None), True
        if self._follows_models and self.models.run:
            self.pick = self.models.run, self.models.index
            # A run that was stopped early may hold nothing but the baseline.
            if not self.models.run.comparison.reads_text:
                others = (run for run in reversed(self.models.runs) if run.comparison.reads_text)
                self.pick = next(((run, run.comparison.default) for run in others), self.pick)
        self._resolve()

    def choose(self, pick: Pick, follow: bool = False) -> None:
        self.pick, self._follows_models = pick, follow
        self._resolve()
        self.fetch()

    def fetch(self) -> None:
        """Train the picked result's final model if it is not there yet, or the Label page's if it is behind."""
        if self.pick is self.labelling_model:
            self.labelling_model.train()
        elif self.model is None and isinstance(self.pick, tuple):
            self.models.trained.model_of(*self.pick, lambda model: None)

    def _model_of(self, pick: Pick) -> Model | None:
        if isinstance(pick, LabellingModel):
            return pick.model
        return self.files[pick] if isinstance(pick, Path) else pick[0].models.get(pick[1])

    def _resolve(self) -> None:
        model = self._model_of(self.pick) if self.pick else None
        if model is not self.model:
            self.explained.clear()
            self.model = model
            self.check_encoder()
            self.predictions_changed.emit()
        self.changed.emit()

    def check_encoder(self) -> None:
        self._encoder_check.clear()
        if self.model and self.model.encoder:
            self._encoder_check.ask(lambda model, job: why_no_encoder(model), self.model)

    def classify_text(self, text: str) -> None:
        model = self.model if text.strip() and not self.missing_encoder else None
        self.typed.ask(_explain, model, text, self.session.dataset, -1)

    def explain_row(self, row: int) -> None:
        if (found := self.predictions) and (corpus := found.corpus):
            self.explained.ask(
                lambda model, of, row, dataset, own, job: _explain(model, of.text(row), dataset, own, job),
                found.model,
                corpus.documents,
                row,
                self.session.dataset,
                row if self.is_open else -1,
            )

    def _replace_batch(self, batch: Batch | None, of_open_corpus: bool = False, kept: bool = False) -> None:
        self.exported = False
        self._of_open_corpus = of_open_corpus
        self._show(batch, kept)

    def _is_outdated(self) -> bool:
        """Labels given since, perhaps from this very batch, leave it as good as it was."""
        loaded = self.session.loaded
        if self.batch is None or loaded is None or not self._of_open_corpus:
            return False
        found = self.batch.predictions
        if self._has_open_documents() and found.fingerprint == loaded.store.corpus.fingerprint:
            return False
        return not are_the_unlabelled(found, loaded.dataset.corpus)

    def _has_open_documents(self) -> bool:
        dataset = self.session.dataset
        if self.batch is None or self.batch.predictions.corpus is None or dataset is None:
            return False
        own = self.batch.predictions.corpus.documents
        opened = dataset.corpus.documents
        return own is opened or (own.digest == opened.digest and list(own.ids) == list(opened.ids))

    def accept(self, rows: Ints) -> None:
        """Record the predictions for these documents as the model's labels. A person's label stays."""
        if (found := self.predictions) and self.is_open:
            self.models.labels.accept({row: label for row in rows.tolist() if (label := found.label(row))})

    def leave_unsure(self, least_confidence: float) -> None:
        if self.batch and least_confidence != self.batch.predictions.least_confidence:
            batch = replace(self.batch, predictions=self.batch.predictions.leaving_unsure(least_confidence))
            self._show(batch, kept=not self.unsaved)  # every score is still in whatever was saved
            if self.session.source:
                self.session.edited.emit()

    def _show(self, batch: Batch | None, kept: bool) -> None:
        self.batch = batch
        self.kept = batch if kept else None
        self.outdated = self._is_outdated()
        self.is_open = self._has_open_documents()
        self.predictions_changed.emit()
        self.changed.emit()

    def _forget_batch(self) -> None:
        self._openings += 1
        if not self.outlives_corpus:
            self.jobs.cancel(CLASSIFY, FIND)
            self._replace_batch(None)
        elif self.batch:
            self._of_open_corpus = False
            self._show(self.batch, kept=not self.unsaved)
        if (own := self._of_project) is not None:
            self._of_project = None
            del self.files[own]
        if self.pick is self.labelling_model or (own and self.pick == own):
            self._drop_pick()
        self.labelling_model.forget()

    def restore(self, batch: Batch | None) -> None:
        """A project's labels appear at once; their documents follow, if they can be found."""
        self.jobs.cancel(CLASSIFY, FIND)
        self._replace_batch(batch, of_open_corpus=batch is not None and self._is_part_of_corpus(batch), kept=True)
        if batch is None:
            return
        pick: Pick | None = owner(self.models.runs, batch.predictions.model)
        if pick is None:
            pick = self._of_project = Path(batch.model_file or batch.predictions.model.title)
            self.files[pick] = batch.predictions.model
        self.choose(pick)
        if batch.source != self.session.source:
            find = partial(load_documents_for, batch.predictions.model, batch.source)
            self.jobs.run(FIND, find, self._attach, refused=lambda message: None)

    def _is_part_of_corpus(self, batch: Batch) -> bool:
        """A project does not record which way a batch was asked for, but no other way labels only some rows."""
        source, found = self.session.source, batch.predictions
        return source is not None and source.path == batch.source.path and len(found.rows) < len(found.ids)

    def _use_open_corpus(self) -> None:
        if loaded := self.session.loaded:
            self._attach(loaded.store.corpus)
        if (self.outdated, self.is_open) != (self._is_outdated(), self._has_open_documents()):
            self._show(self.batch, kept=not self.unsaved)

    def _attach(self, corpus: ShapedCorpus) -> None:
        batch = self.batch
        if batch and batch.predictions.corpus is None and (found := batch.predictions.with_documents(corpus)).corpus:
            self._show(replace(batch, predictions=found), kept=not self.unsaved)

    def catch_up(self) -> None:
        """Label the last documents again, if the model has changed since."""
        if self.batch is None or self.predictions or self.jobs.running(CLASSIFY):
            return
        dataset = self.session.dataset
        if self._of_open_corpus and dataset and len(unlabelled_rows(dataset.corpus)):
            self.classify_unlabelled()
        else:
            last = self.batch.predictions
            assert last.corpus
            self._label_rows(self.batch.source, last.corpus, last.rows, self._of_open_corpus)

    def open(self, path: Path) -> None:
        def done(model: Model) -> None:
            self.files[path] = model
            self._of_project = None if path == self._of_project else self._of_project
            self.choose(path)

        self.jobs.run("model file", lambda job: load_classifier(path), done, f"Opening {path.name}")

    def classify(self, source: Source) -> None:
        self._label(source, lambda model, job: classify_source(model, source, job, self.session.cluster))

    def classify_unlabelled(self) -> None:
        if loaded := self.session.loaded:
            # The corpus as read, since no label edit changes the fingerprint by which a project finds it again.
            rows = unlabelled_rows(loaded.dataset.corpus)
            self._label_rows(loaded.source, loaded.store.corpus, rows, of_open_corpus=True)

    def _label_rows(self, source: Source, corpus: ShapedCorpus, rows: Ints, of_open_corpus: bool = False) -> None:
        self._label(source, lambda model, job: classify(model, corpus, rows, job, self.session.cluster), of_open_corpus)

    def _label(
        self, source: Source, predict: Callable[[Model, Progress], Predictions], of_open_corpus: bool = False
    ) -> None:
        if (model := self.model) is None:
            return
        model_file = str(self.pick) if isinstance(self.pick, Path) and self.pick.suffix else ""
        openings = self._openings  # a model file carries on classifying while another corpus is opened

        def work(job: Job) -> Batch:
            return Batch(absolute(source), predict(model, job), model_file)

        def done(batch: Batch) -> None:
            self._replace_batch(batch, of_open_corpus and self._openings == openings)
            if self.session.source:
                self.session.edited.emit()

        self.requests += 1
        self.jobs.run(CLASSIFY, work, done, "Classifying")

    def table_output(self, rows: Ints | None = None) -> Output:
        """`rows` gives their order."""
        batch = self.batch
        assert batch
        found = batch.predictions

        def write(path: Path, progress: Progress) -> None:
            export_predictions(found, path, progress, rows)

        def written(path: Path) -> None:
            if batch is self.batch:
                self.kept = batch
                self.exported = True

        return Output("Save the predictions", "predictions", TABLE_FORMATS, write, written)
