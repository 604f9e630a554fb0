"""The comparisons run so far, and the result being looked at."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

from ..engine.analyses.classify.explanation import Explanation, Labelled, explain
from ..engine.classifiers.classifier import Classifier
from ..engine.corpus.shaping.targets import Targets
from ..engine.evaluation.advice import can_balance
from ..engine.evaluation.comparison import Comparison, Result
from ..engine.evaluation.curves import Curve, learning_curves
from ..engine.evaluation.goals import runnable_goal
from ..engine.evaluation.plan import EvaluationSettings, open_question
from ..engine.evaluation.run import LabelOrigins, Run, side_by_side
from ..engine.evaluation.use_case import compare_classifiers, fold_model
from ..engine.features.dataset import Dataset
from ..engine.files.project import Project
from ..engine.labels.overlay import labelled_corpus
from ..engine.labels.snapshot import LabelSnapshot
from ..engine.tasks.goal import Goal
from ..engine.tasks.multiclass import Multiclass
from ..engine.tasks.names import FIND
from ..engine.tasks.task import Task
from ..engine.training.model import Model
from ..engine.workflow.encode import WITH_ENCODER, is_used_by, needs_encoder, usual_comparison
from ..engine.workflow.load import Loaded
from .jobs import Job
from .labels import LabelsState
from .run_models import FINAL_MODEL, RunModels
from .session import ENCODE, ON_DOCUMENTS, ON_RESULTS, OPEN, Change
from .signals import Signal

TRAIN = ON_RESULTS + "train"  # new settings do not stop it: its run is then marked as out of date
QUICK = 3  # seconds
EXPLAIN = ON_DOCUMENTS + "explain"
LEARNING = ON_DOCUMENTS + "learning curves"
NOTHING_TICKED = "Tick at least one model to train."


def _has_encoder_of(run: Run, dataset: Dataset) -> bool:
    wanted = run.comparison.encoder
    return wanted is None or (dataset.encoder is not None and dataset.encoder.key == wanted.key)


class ModelsState:
    def __init__(self, labels: LabelsState) -> None:
        self.runs_changed = Signal[[]]()
        self.result_changed = Signal[[]]()
        self.losses_changed = Signal[[]]()
        self.curves_changed = Signal[[]]()
        self.setup_restored = Signal[[]]()
        self.goal_changed = Signal[[]]()
        self.labels = labels
        self.session = labels.session
        self.jobs = labels.session.jobs
        self.classifiers: tuple[Classifier, ...] = ()  # those ticked
        self._usual: tuple[Classifier, ...] = ()  # for the corpus; the ticks follow them until the user changes one
        self.evaluation = EvaluationSettings()
        self._targets: Targets | None = None  # that the goal was last checked against
        self.runs: list[Run] = []
        self.run: Run | None = None
        self.against: Run | None = None  # another on the same documents, whose results stand beside its own
        self.index = 0
        self.live: tuple[Classifier, tuple[float, ...]] | None = None  # the loss curve being drawn now
        self.learning_curves: WeakKeyDictionary[Result, Curve] = WeakKeyDictionary()
        self._datasets: WeakKeyDictionary[Run, Dataset] = WeakKeyDictionary()  # of the open documents
        self._revision = 0  # of those documents, since others hear of a change first
        self.trained = RunModels(self.session, self._datasets, lambda run: run in self.runs)
        self._started: list[Run] = []  # by the last press of Train, once a result has arrived
        self._follow_best = True
        self.trainings = 0  # begun so far
        self._fold_model: tuple[Result, int, Model] | None = None
        self.queued: Loaded | None = None  # Train was pressed while this was being replaced
        self.jobs.changed.connect(self._train_queued)
        self.session.opened.connect(self._forget)
        self.session.on(Change.CORPUS, self._documents_replaced)
        self.session.on(Change.ANY, self._dataset_changed)

    @property
    def result(self) -> Result | None:
        return self.run.comparison.results[self.index] if self.run else None

    @property
    def goal(self) -> Goal:
        """Always one that the open corpus can be trained for."""
        return self.evaluation.own

    @property
    def task(self) -> Task:
        return self.session.dataset.corpus.targets.task if self.session.dataset else Multiclass()

    @property
    def findable(self) -> tuple[str, ...]:
        """The classes that the goal can be to find."""
        scheme = self.session.dataset.corpus.targets.scheme if self.session.dataset else None
        return scheme.outputs if scheme and FIND in scheme.task.words.goals else ()

    @property
    def trainable(self) -> tuple[Classifier, ...]:
        """Those ticked that can do the task. The others keep their tick for when the task changes back."""
        return tuple(classifier for classifier in self.classifiers if not classifier.why_not(self.task))

    @property
    def is_training(self) -> bool:
        return self.jobs.running(TRAIN) or self.queued is not None

    @property
    def can_train(self) -> bool:
        return not self.is_training and bool(self.trainable and self.session.dataset)

    @property
    def dataset(self) -> Dataset | None:
        """The dataset that the run on show was made from, if its documents are open. Its labels are the run's."""
        return self._datasets.get(self.run) if self.run and self._revision == self.session.revision() else None

    @property
    def growing(self) -> Run | None:
        """The run whose other models are still being trained."""
        return self._started[0] if self._started and self.jobs.running(TRAIN) else None

    @property
    def has_model(self) -> bool:
        """Whether the chosen result's model is at hand or can be trained."""
        return self.run is not None and (self.index in self.run.models or self.dataset is not None)

    @property
    def explains_quickly(self) -> bool:
        """Whether a document's evidence, which may mean training its fold again, is worth showing unasked."""
        if self.result is None or self.dataset is None or self.jobs.running(TRAIN):
            return False
        return self.result.kept is not None or self.result.trials[0].seconds < QUICK

    def why_out_of_date(self, run: Run | None = None) -> str:
        dataset, run = self.session.dataset, run or self.run
        if dataset is None or run is None:
            return "the corpus is not open, so the documents behind these figures cannot be shown."
        if run.comparison.encoder and self.is_current(run):
            return f"it used the encoder {run.comparison.encoder.title}. Choose that under Analyse → Sentence encoder."
        changed = "text settings have" if dataset.settings != run.comparison.text_settings else "corpus has"
        if run in self._datasets:
            changed = "labels have"
        elif dataset.settings == run.comparison.text_settings and self.session.log.edits:
            changed = "corpus or its labels have"
        return f"the {changed} changed since this run. Train again to bring it up to date."

    def _forget(self) -> None:
        self._started = []
        self.runs, self.run, self._fold_model, self.queued = [], None, None, None
        self.classifiers = self._usual = ()
        self._tick_usual()
        self.evaluation = EvaluationSettings()
        self._targets = None
        self.setup_restored.emit()

    def _tick_usual(self) -> bool:
        """Whether that changed any."""
        if (dataset := self.session.dataset) is None:
            return False
        usual, before = usual_comparison(replace(dataset, encoded=None)), self._usual
        self._usual = usual
        if is_new := usual != before and set(self.classifiers) == set(before):
            self.classifiers = usual
        return is_new

    def _documents_replaced(self) -> None:
        self.jobs.cancel(FINAL_MODEL, EXPLAIN, LEARNING)
        self.trained.forget()
        self._datasets.clear()
        self._revision = self.session.revision()

    def _dataset_changed(self) -> None:
        self._mend_goal()
        if self._tick_usual():
            self.setup_restored.emit()
        self._find_datasets()
        self.select(self.run, self.index)

    def _mend_goal(self) -> None:
        if (dataset := self.session.dataset) is None:
            return
        before, self._targets = self._targets, dataset.corpus.targets
        goal = runnable_goal(self.goal, self._targets, before)
        if self.goal.find and not goal.find:
            self.jobs.notice.emit(f"There is no longer a class “{self.goal.find}” to find, so the goal has been reset")
        self.evaluation = self.evaluation.replace(**goal.to_json())

    def _find_datasets(self) -> None:
        """A run may be of the labels as they are now, or as the source has them."""
        if (loaded := self.session.loaded) is None:
            return
        as_read = replace(loaded.dataset, corpus=loaded.store.corpus)
        for run in self.runs:
            if self.is_current(run):
                self._remember(run, loaded.dataset, loaded.store.snapshot)
            elif run not in self._datasets and run.comparison.fingerprint == as_read.fingerprint:
                self._remember(run, as_read, LabelSnapshot.of(loaded.store.corpus))

    def _remember(self, run: Run, dataset: Dataset, snapshot: LabelSnapshot, is_open: bool = True) -> None:
        if is_open and _has_encoder_of(run, dataset):
            is_unwanted = dataset.encoded and not run.comparison.encoder
            # A search that had no encoder must not find one when it is run again for the final model.
            self._datasets[run] = replace(dataset, encoded=None) if is_unwanted else dataset
        run.origins = run.origins or LabelOrigins.of(snapshot, run.comparison.plan)

    def set_up(self, classifiers: tuple[Classifier, ...], evaluation: EvaluationSettings) -> None:
        changed = (set(classifiers), evaluation) != (set(self.classifiers), self.evaluation)
        is_new_goal = evaluation.own != self.goal
        self.classifiers, self.evaluation = classifiers, evaluation
        if is_new_goal:
            self.goal_changed.emit()
        if changed and self.session.source:
            self.session.edited.emit()

    def aim_for(self, goal: Goal) -> None:
        """Whether to calibrate stays as it is."""
        if dataset := self.session.dataset:
            goal = runnable_goal(goal.replace(calibrate=self.goal.calibrate), dataset.corpus.targets)
            self.set_up(self.classifiers, self.evaluation.replace(**goal.to_json()))

    def find(self, name: str, target: str, wanted: float) -> None:
        """`target` is "recall" or "precision"."""
        self.aim_for(Goal(goal=FIND, find=name).replace(**{target: wanted}))

    def calibrate(self, wanted: bool) -> None:
        self.set_up(self.classifiers, self.evaluation.replace(calibrate=wanted))

    def balance_classes(self) -> None:
        """In every ticked model that can."""
        balanced = tuple(each.replace(balance=True) if can_balance(each) else each for each in self.classifiers)
        self.set_up(balanced, self.evaluation)
        self.setup_restored.emit()

    def suit_encoder(self, has_encoder: bool) -> None:
        """Ticks a model that uses the encoder, or takes the tick from those that need it."""
        ticked = self.classifiers
        if not has_encoder:
            ticked = tuple(each for each in ticked if not needs_encoder(each))
        elif not is_used_by(ticked):
            ticked = (*ticked, WITH_ENCODER)
        self.set_up(ticked, self.evaluation)
        self.setup_restored.emit()

    def restore(self, project: Project) -> None:
        self.runs, self.classifiers, self.evaluation = (list(project.runs), project.classifiers, project.evaluation)
        self._mend_goal()
        self._find_datasets()
        self.setup_restored.emit()
        self.select(self.runs[-1] if self.runs else None)

    def rename_run(self, run: Run, name: str) -> None:
        """An empty name brings back its number."""
        if (name := " ".join(name.split())) != run.name:
            run.name = name
            self.select(self.run, self.index)
            self.session.edited.emit()

    def delete_run(self) -> None:
        self.runs = [run for run in self.runs if run is not self.run]
        self.select(self.runs[-1] if self.runs else None)
        self.session.edited.emit()

    def select(self, run: Run | None, index: int | None = None) -> None:
        """With no index, the run's default result."""
        if run is not self.run:
            self.against = self.run if run and run is self.against else None
        self.against = self.against if self.against in self.runs else None
        self.run = run
        self.index = run.comparison.default if run and index is None else index or 0
        self.runs_changed.emit()
        self.result_changed.emit()

    def set_against(self, run: Run, other: Run | None) -> None:
        """The result chosen is the one to use, of either."""
        self.run, self.against = run, other
        if other:
            both, owners = side_by_side(run, other)
            self.select(*owners[both.default])
        else:
            self.select(run)

    def pick(self, index: int) -> None:
        self.index, self._follow_best = index, False
        self.result_changed.emit()

    @property
    def _must_wait(self) -> bool:
        return self.jobs.running(OPEN) or (self.jobs.running(ENCODE) and is_used_by(self.trainable))

    def _train_queued(self) -> None:
        if self.queued and not self._must_wait:
            replaced, self.queued = self.queued is not self.session.loaded, None
            if replaced:
                self.train()

    @property
    def open_question(self) -> str:
        """That the user must answer before the source's labels may score a model."""
        snapshot = self.labels.snapshot
        return open_question(labelled_corpus(snapshot), self.evaluation) if snapshot else ""

    def train(self) -> None:
        """If new settings or vectors are on their way, training waits for them."""
        self.labels.publish()
        if (loaded := self.session.loaded) is None:
            return
        if self._must_wait:
            self.queued = loaded
            return
        dataset, classifiers, settings = loaded.dataset, self.trainable, self.evaluation
        if not classifiers:
            self.jobs.problem.emit(NOTHING_TICKED)
            return
        if dataset.encoded is None and any(map(needs_encoder, classifiers)):
            self.session.encoder_wanted.emit("")
            return
        snapshot, revision = loaded.store.snapshot, self.session.revision()
        started: list[Run] = []
        self._started = started

        def arrived(comparison: Comparison) -> None:
            if not started:
                started.append(Run(self.runs[-1].number + 1 if self.runs else 1, loaded.source, comparison))
                self.runs.append(started[0])
                self._remember(started[0], dataset, snapshot, revision == self.session.revision())
                self._find_datasets()
                self.run, self.against, self._follow_best = started[0], None, True
            started[0].comparison = comparison
            if self.run is started[0] and self._follow_best:
                self.select(self.run)
            else:
                self.runs_changed.emit()
            self.session.edited.emit()

        def lost(classifier: Classifier, losses: tuple[float, ...]) -> None:
            self.live = classifier, losses
            self.losses_changed.emit()

        def work(job: Job) -> None:
            def on_loss(classifier: Classifier, losses: tuple[float, ...]) -> None:
                if len(losses) % (len(losses) // 30 + 1) == 0:
                    job.send(lambda: lost(classifier, losses))

            def on_update(so_far: Comparison) -> None:
                job.send(lambda: arrived(so_far))

            compare_classifiers(
                dataset, classifiers, settings, job, on_update, on_loss, keep_models=True, cluster=cluster
            )

        cluster = self.session.cluster
        self.live = None
        self.trainings += 1
        self.jobs.run(TRAIN, work, lambda _: self.trained.complete(started[0]), "Training")

    def explain(self, result: Result, place: int, done: Callable[[Explanation], object]) -> None:
        """Why a held-out document got its label, according to the model of its own fold."""
        if (dataset := self.dataset) is None or self.run is None:
            return
        comparison, cached = self.run.comparison, self._fold_model
        fold, row = comparison.plan.locate(place)
        known = cached[2] if cached and cached[:2] == (result, fold) else None

        def work(job: Job) -> Explanation:
            model = known or fold_model(dataset, comparison, result, fold, job)
            targets = dataset.corpus.targets
            labelled = Labelled(dataset, targets, comparison.plan.splits[fold][0])
            return explain(model, dataset.corpus.documents.text(row), targets.label(row), job, labelled)

        def arrived(explanation: Explanation) -> None:
            self._fold_model = result, fold, explanation.model
            done(explanation)

        self.jobs.run(EXPLAIN, work, arrived, "" if known else "Weighing the document's words")

    def fit_learning_curves(self) -> None:
        """For those results of the run on show that have none yet."""
        if (dataset := self.dataset) is None or self.run is None:
            return
        comparison = self.run.comparison
        results = [result for result in comparison.results if result not in self.learning_curves]

        def done(curves: list[Curve]) -> None:
            self.learning_curves.update(zip(results, curves, strict=True))
            self.curves_changed.emit()

        self.jobs.run(
            LEARNING, lambda job: learning_curves(dataset, comparison, results, job), done, "Drawing learning curves"
        )

    def is_current(self, run: Run) -> bool:
        dataset = self.session.dataset
        return dataset is not None and dataset.fingerprint == run.comparison.fingerprint

    def with_model(self, then: Callable[[Model], object]) -> None:
        if self.run:
            self.trained.model_of(self.run, self.index, then)
