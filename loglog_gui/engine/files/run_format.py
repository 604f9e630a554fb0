"""How a run and a batch of predictions are laid out in a project. See docs/reference/file-formats.md."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..analyses.classify.predictions import Predictions
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..classifiers.classifier import Classifier
from ..classifiers.registry import CLASSIFIERS, parse_classifier
from ..corpus.settings import Source
from ..evaluation.comparison import Comparison
from ..evaluation.plan import EvaluationSettings, Plan
from ..evaluation.run import Run
from ..evaluation.trials import Trial
from ..tasks.registry import TASKS, task_of
from ..tasks.task import Scheme
from ..text.settings import TextSettings
from ..training.model import Model
from .archive import Folder
from .model_files import read_classifier, write_classifier
from .records import (
    BatchRecord,
    ClassifierRecord,
    Damaged,
    DecisionRecord,
    PredictionsRecord,
    ResultRecord,
    RunRecord,
    TaskRecord,
    TrialRecord,
)
from .rule_format import checked_encoder, read_decision, rule_record
from .source_paths import read_source, source_record

_OF_EACH_DOCUMENT = ("labels", "scores", "confidence", "known", "tokens")


@dataclass(frozen=True, eq=False)
class Batch:
    """Documents that a model has labelled, and where they came from."""

    source: Source
    predictions: Predictions
    model_file: str = ""  # where the model was opened from, if it is not a run's


def classifier_from(saved: ClassifierRecord) -> Classifier:
    if saved.name not in CLASSIFIERS:
        raise Damaged("unknown classifier")
    return CLASSIFIERS[saved.name].from_json(saved.settings)


def _trial_record(trial: Trial) -> TrialRecord:
    decision = DecisionRecord(rule_record(trial.decision.rule), trial.decision.outputs)
    return TrialRecord(
        trial.converged, trial.seconds, trial.size, trial.losses, trial.recipe, trial.tuning, decision, trial.slope
    )


def _read_trial(saved: TrialRecord, scheme: Scheme) -> Trial:
    recipe = tuple((parse_classifier(spec).spec, weight) for spec, weight in saved.recipe)
    decision = read_decision(saved.decision, scheme.task.kind, len(scheme.outputs))
    return Trial(saved.converged, saved.seconds, saved.size, saved.losses, recipe, saved.tuning, decision, saved.slope)


def write_run(folder: Folder, run: Run, home: Path, progress: Progress) -> None:
    comparison = run.comparison
    plan = comparison.plan
    folder.put_json("ids", comparison.ids)
    folder.put_array("truth", comparison.y_true)
    folder.put_array("units", comparison.unit_ids)
    for number, (kept, held_out) in enumerate(plan.splits):
        folder.put_array(f"splits/{number}/kept", kept)
        folder.put_array(f"splits/{number}/held_out", held_out)
    results = []
    for index, result in enumerate(progress.each(comparison.results)):
        folder.put_array(f"results/{index}/scores", result.scores)
        if index in run.models:
            write_classifier(folder.below(f"results/{index}"), run.models[index])
        classifier = result.classifier.name, result.classifier.to_json()
        trials = list(map(_trial_record, result.trials))
        results.append(ResultRecord(*classifier, result.probabilistic, index in run.models, trials))
    record = RunRecord(
        number=run.number,
        name=run.name,
        task=TaskRecord(comparison.task.kind, comparison.task.scale),
        label_field=comparison.label_field,
        encoder=comparison.encoder,
        source=source_record(run.source, home),
        fingerprint=comparison.fingerprint,
        text=comparison.text_settings.to_json(),
        evaluation=comparison.settings.to_json(),
        splits=len(plan.splits),
        description=plan.description,
        notes=plan.notes,
        failures=comparison.failures,
        classes=comparison.classes,
        results=results,
        label_origins=run.origins,
    )
    folder.put_json("run", record)


def _checked_scheme(comparison: Comparison) -> Scheme:
    try:
        scheme = comparison.aim.scheme
        if (np.diff(scheme.values) > 0).all():
            return scheme
    except LogLogError as error:
        raise Damaged("a run's goal or scale does not agree with its classes") from error
    raise Damaged("a run's scale is out of order")


def _read_comparison(folder: Folder, saved: RunRecord) -> Comparison:
    """As yet without its results."""
    ids = folder.record("ids", list[str])
    splits = tuple(
        (folder.array(f"splits/{n}/kept", "i", (None,)), folder.array(f"splits/{n}/held_out", "i", (None,)))
        for n in range(saved.splits)
    )
    plan = Plan(splits, saved.description, saved.notes)
    y_true, unit_ids = (folder.array(name, "i", (len(ids),)) for name in ("truth", "units"))
    if not (ids and len(plan.rows) == len(ids) and saved.task.kind in TASKS):
        raise Damaged("the held-out documents or the task make no sense")
    if min(y_true.min(), unit_ids.min()) < 0 or y_true.max() >= len(saved.classes) or unit_ids.max() >= len(ids):
        raise Damaged("the held-out documents do not agree")
    return Comparison(
        saved.fingerprint,
        TextSettings.from_json(saved.text),
        EvaluationSettings.from_json(saved.evaluation),
        plan,
        saved.classes,
        ids,
        y_true,
        unit_ids,
        failures=saved.failures,
        task=task_of(saved.task.kind, saved.task.scale),
        label_field=saved.label_field,
        encoder=checked_encoder(saved.encoder),
    )


def read_run(folder: Folder, home: Path, progress: Progress) -> Run:
    saved = folder.record("run", RunRecord)
    comparison = _read_comparison(folder, saved)
    scheme = _checked_scheme(comparison)
    results = []
    models = {}
    for index, each in enumerate(progress.each(saved.results)):
        scores = folder.array(f"results/{index}/scores", "f", (len(comparison.ids), len(scheme.outputs)), finite=False)
        trials = [_read_trial(trial, scheme) for trial in each.trials]
        if not np.isfinite(scores.max(axis=1)).all() or len(trials) != saved.splits:
            raise Damaged("a result is incomplete")
        results.append(comparison.result(classifier_from(each), scores, each.probabilistic, trials))
        if each.has_model:
            models[index] = read_classifier(folder.below(f"results/{index}"))
    comparison = replace(comparison, results=tuple(results))
    return Run(saved.number, read_source(saved.source, home), comparison, models, saved.label_origins, saved.name)


def owner(runs: Iterable[Run], model: Model) -> tuple[Run, int] | None:
    """The run and the result whose final model this is."""
    return next(((run, index) for run in runs for index, each in run.models.items() if each is model), None)


def write_batch(folder: Folder, batch: Batch, runs: Sequence[Run], home: Path) -> None:
    found = batch.predictions
    if not (own := owner(runs, found.model)):
        write_classifier(folder, found.model)
    result = own and (runs.index(own[0]), own[1])
    folder.put_json("batch", BatchRecord(source_record(batch.source, home), result, batch.model_file))
    about = found.fingerprint, list(found.ids), found.names, found.least_confidence, sorted(found.unlike)
    folder.put_json("documents", PredictionsRecord(*about))
    for name in ("rows", *_OF_EACH_DOCUMENT):
        folder.put_array(name, getattr(found, name))


def _read_predictions(folder: Folder, model: Model) -> Predictions:
    saved = folder.record("documents", PredictionsRecord)
    size = len(saved.ids)
    rows = folder.array("rows", "i", (None,))
    labels, known, tokens = (folder.array(name, "i", (size,)) for name in ("labels", "known", "tokens"))
    scores = folder.array("scores", "f", (size, len(model.classes)), finite=False)
    confidence = folder.array("confidence", "f", (size,), finite=False)
    in_range = ((rows >= 0) & (rows < size)).all() and ((labels >= 0) & (labels < len(saved.names))).all()
    if not in_range or (saved.unlike and not set(saved.unlike) <= set(rows.tolist())):
        raise Damaged("the predictions do not agree with their documents")
    if not {part for name in saved.names for part in model.task.parts(name)} <= set(model.classes):
        raise Damaged("the predictions do not agree with their model")
    found = Predictions(
        model, None, saved.ids, saved.fingerprint, rows, labels, scores, known, tokens, saved.names, confidence
    )
    return replace(found, unlike=frozenset(saved.unlike)).leaving_unsure(saved.least_confidence)


def read_batch(folder: Folder, runs: Sequence[Run], home: Path) -> Batch:
    saved = folder.record("batch", BatchRecord)
    models = {(number, index): model for number, run in enumerate(runs) for index, model in run.models.items()}
    if (model := models.get(saved.result) if saved.result else read_classifier(folder)) is None:
        raise Damaged("the predictions' model is missing")
    return Batch(read_source(saved.source, home), _read_predictions(folder, model), saved.file)
