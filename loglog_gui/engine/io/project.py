"""An afternoon's work in one file: where the corpus is, the settings, the runs and their models and labels."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any, get_type_hints

import numpy as np

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.release import RELEASE
from ..base.tasks import TASKS
from ..classifiers.classifier import Classifier
from ..classifiers.fitted import Tuning
from ..classifiers.registry import CLASSIFIERS, parse_classifier
from ..corpus.settings import SAMPLE, ImportSettings, ShapeSettings, Source
from ..encoders.settings import EncoderSettings
from ..evaluation.comparison import Comparison
from ..evaluation.plan import EvaluationSettings, Plan
from ..evaluation.run import LabelOrigins, Run
from ..evaluation.trials import Trial
from ..lexicon.query import Query
from ..models.model import Model
from ..models.predictions import Predictions
from ..shares.settings import ShareSettings
from ..targets.edits import Edit
from ..targets.task import Scheme, Task
from ..text.settings import TextSettings
from ..themes.themes import Renaming, ThemeChoices
from .archive import Damaged, Folder, checked_strings, reading, writing
from .atomic import atomic_write
from .encoder_format import identity_json, read_identity
from .labels_format import edit_from_json, edit_json
from .model_files import read_classifier, write_classifier
from .predictions_format import read_predictions, write_predictions
from .rule_format import decision_json, read_decision
from .schemas import conforms

VERSION = 7
SUFFIX = "llproj"


@dataclass(frozen=True, eq=False)
class Batch:
    """Documents that a model has labelled, and where they came from."""

    source: Source
    predictions: Predictions
    model_file: str = ""  # where the model was opened from, if it is not a run's


@dataclass(frozen=True, eq=False)
class Project:
    source: Source
    text: TextSettings
    fingerprint: str  # of the corpus when it was saved
    pinned: tuple[str | Query, ...]
    classifiers: tuple[Classifier, ...]  # those ticked
    evaluation: EvaluationSettings
    runs: tuple[Run, ...]
    origin: str = ""  # in an autosave, the project file that it stands in for
    origin_digest: str = ""  # of that file as it was last read or written
    batch: Batch | None = None
    label_log: str | None = None  # by which journals knew it until version 6; empty before version 3
    label_edits: tuple[Edit, ...] = ()
    shares: ShareSettings = field(default_factory=ShareSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    themes: ThemeChoices = field(default_factory=ThemeChoices)
    theme_names: tuple[Renaming, ...] = ()


def map_paths(source: Source, change: Callable[[str], str]) -> Source:
    path, test, labels = (
        name if name in ("", SAMPLE) else change(name) for name in (source.path, source.test, source.reading.labels)
    )
    return replace(source, path=path, test=test, reading=source.reading.replace(labels=labels))


def absolute(source: Source) -> Source:
    return map_paths(source, lambda name: str(Path(name).resolve()))


def moved(source: Source, path: Path) -> Source:
    """The source at its new place, with any test documents and labels table that moved along with it."""

    def follow(name: str) -> str:
        with suppress(ValueError):  # on another drive
            beside = Path(os.path.normpath(path / os.path.relpath(name, source.path)))
            return str(beside) if name == source.path or beside.exists() else name
        return name

    return replace(map_paths(source, follow), path=str(path))


def _source_json(source: Source, home: Path) -> dict[str, Any]:
    """With each path also from the project's folder, so that the two can be moved together."""
    relative = {}
    # A packed project's paths are from its folder already.
    for name in filter(os.path.isabs, (source.path, source.test, source.reading.labels)):
        with suppress(ValueError):  # on another drive
            relative[name] = Path(os.path.relpath(name, home)).as_posix()
    return asdict(source) | {"relative": relative}


def _read_source(saved: dict[str, Any], home: Path) -> Source:
    def found(name: str) -> str:
        places = home / saved["relative"].get(name, name), name, home / PureWindowsPath(name).name  # either slash
        return next((os.path.realpath(place) for place in places if os.path.exists(place)), name)  # noqa: PTH110 - never raises

    shape = {"literal_labels": True} | saved["shape"]  # as all were before version 6
    settings = ImportSettings.from_json(saved["reading"]), ShapeSettings.from_json(shape)
    path, test = checked_strings([saved["path"], saved["test"]])
    return map_paths(Source(path, test, *settings), found)


def _classifier_json(classifier: Classifier) -> dict[str, Any]:
    return {"name": classifier.name, "settings": classifier.to_json()}


def _classifier_from_json(saved: dict[str, Any]) -> Classifier:
    return CLASSIFIERS[saved["name"]].from_json(saved["settings"])


def _write_run(folder: Folder, run: Run, home: Path, progress: Progress) -> None:
    comparison = run.comparison
    plan = run.comparison.plan
    folder.put_json("ids", comparison.ids)
    folder.put_array("truth", comparison.y_true)
    folder.put_array("units", comparison.cluster_ids)
    for number, (kept, held_out) in enumerate(plan.splits):
        folder.put_array(f"splits/{number}/kept", kept)
        folder.put_array(f"splits/{number}/held_out", held_out)
    results = []
    for index, result in enumerate(progress.each(comparison.results)):
        folder.put_array(f"results/{index}/scores", result.scores)
        if index in run.models:
            write_classifier(folder.below(f"results/{index}"), run.models[index])
        details = {"probabilistic": result.probabilistic, "has_model": index in run.models}
        trials = [asdict(trial) | {"decision": decision_json(trial.decision)} for trial in result.trials]
        results.append(_classifier_json(result.classifier) | details | {"trials": trials})
    header = {
        "number": run.number,
        "name": run.name,
        "task": asdict(comparison.task),
        "label_field": comparison.label_field,
        "encoder": identity_json(comparison.encoder),
        "source": _source_json(run.source, home),
        "fingerprint": comparison.fingerprint,
        "text": comparison.text_settings.to_json(),
        "evaluation": comparison.settings.to_json(),
        "splits": len(plan.splits),
        "description": plan.description,
        "notes": plan.notes,
        "failures": comparison.failures,
        "classes": comparison.classes,
        "results": results,
        "label_origins": run.origins and asdict(run.origins),
    }
    folder.put_json("run", header)


def _read_trial(saved: dict[str, Any], scheme: Scheme) -> Trial:
    tuning = saved["tuning"] and Tuning(
        str(saved["tuning"]["setting"]), *(tuple(map(float, saved["tuning"][key])) for key in ("values", "accuracies"))
    )
    recipe = tuple((parse_classifier(spec).spec, float(weight)) for spec, weight in saved["recipe"])
    losses = tuple(map(float, saved["losses"]))
    decision = read_decision(saved.get("decision"), scheme.task.kind, len(scheme.outputs))
    return Trial(
        bool(saved["converged"]), float(saved["seconds"]), int(saved["size"]), losses, recipe, tuning, decision
    )


def _read_task(saved: dict[str, Any]) -> Task:
    if not conforms(task := saved.get("task", asdict(Task()) | {"scale": []}), {"kind": set(TASKS), "scale": [str]}):
        raise Damaged("a run's task is not well formed")
    return Task(task["kind"], tuple(task["scale"]))


def _checked_scheme(comparison: Comparison) -> Scheme:
    try:
        scheme = comparison.aim.scheme
        if (np.diff(scheme.values) > 0).all():
            return scheme
    except LogLogError as error:
        raise Damaged("a run's goal or scale does not agree with its classes") from error
    raise Damaged("a run's scale is out of order")


def _read_origins(saved: Any) -> LabelOrigins | None:
    kinds = get_type_hints(LabelOrigins)
    if saved is not None and not conforms(saved, kinds):
        raise Damaged("the labels' origins are not well formed")
    return saved and LabelOrigins(**{name: saved[name] for name in kinds})


def _read_run(folder: Folder, home: Path, progress: Progress) -> Run:
    saved = folder.json("run")
    ids = folder.strings("ids")
    splits = tuple(
        (folder.array(f"splits/{n}/kept", "i", (None,)), folder.array(f"splits/{n}/held_out", "i", (None,)))
        for n in range(saved["splits"])
    )
    plan = Plan(splits, str(saved["description"]), tuple(checked_strings(saved["notes"])))
    classes = tuple(checked_strings(saved["classes"]))
    y_true, cluster_ids = (folder.array(name, "i", (len(ids),)) for name in ("truth", "units"))
    in_range = (
        min(y_true.min(), cluster_ids.min()) >= 0 and y_true.max() < len(classes) and cluster_ids.max() < len(ids)
    )
    if not in_range or len(plan.rows) != len(ids) or not saved["results"]:
        raise Damaged("the held-out documents do not agree")
    settings = TextSettings.from_json(saved["text"]), EvaluationSettings.from_json(saved["evaluation"])
    comparison = Comparison(str(saved["fingerprint"]), *settings, plan, classes, ids, y_true, cluster_ids)
    comparison = replace(comparison, task=_read_task(saved), label_field=str(saved.get("label_field", "")))
    comparison = replace(comparison, encoder=read_identity(saved.get("encoder")))
    scheme = _checked_scheme(comparison)
    results = []
    models = {}
    for index, each in enumerate(progress.each(saved["results"])):
        scores = folder.array(f"results/{index}/scores", "f", (len(ids), len(scheme.outputs)), finite=False)
        trials = [_read_trial(trial, scheme) for trial in each["trials"]]
        if not np.isfinite(scores.max(axis=1)).all() or len(trials) != len(splits):
            raise Damaged("a result is incomplete")
        results.append(comparison.result(_classifier_from_json(each), scores, bool(each["probabilistic"]), trials))
        if each["has_model"]:
            models[index] = read_classifier(folder.below(f"results/{index}"))
    comparison = replace(comparison, results=tuple(results), failures=tuple(checked_strings(saved["failures"])))
    origins = _read_origins(saved.get("label_origins"))
    source = _read_source(saved["source"], home)
    return Run(int(saved["number"]), source, comparison, models, origins, str(saved.get("name", "")))


def owner(runs: Iterable[Run], model: Model) -> tuple[Run, int] | None:
    """The run and the result whose final model this is."""
    return next(((run, index) for run in runs for index, each in run.models.items() if each is model), None)


def _write_batch(folder: Folder, batch: Batch, runs: Sequence[Run], home: Path) -> None:
    if not (own := owner(runs, batch.predictions.model)):
        write_classifier(folder, batch.predictions.model)
    result = own and [runs.index(own[0]), own[1]]
    folder.put_json("batch", {"source": _source_json(batch.source, home), "result": result, "file": batch.model_file})
    write_predictions(folder, batch.predictions)


def _read_batch(folder: Folder, runs: Sequence[Run], home: Path) -> Batch:
    saved = folder.json("batch")
    models = {(number, index): model for number, run in enumerate(runs) for index, model in run.models.items()}
    if (model := models.get(tuple(saved["result"])) if saved["result"] else read_classifier(folder)) is None:
        raise Damaged("the predictions' model is missing")
    return Batch(_read_source(saved["source"], home), read_predictions(folder, model), str(saved["file"]))


def save_project(
    project: Project,
    path: Path,
    progress: Progress,
    check: Callable[[Path], None] = lambda draft: None,
    private: bool = False,
) -> None:
    """`check` and `private` are for `atomic_write`."""
    home = path.resolve().parent
    header = {
        "format": "loglog-project",
        "version": VERSION,
        "loglog_version": RELEASE,
        "source": _source_json(project.source, home),
        "text": project.text.to_json(),
        "fingerprint": project.fingerprint,
        "pinned": [pin if isinstance(pin, str) else asdict(pin) for pin in project.pinned],
        "classifiers": [_classifier_json(classifier) for classifier in project.classifiers],
        "evaluation": project.evaluation.to_json(),
        "runs": len(project.runs),
        "origin": project.origin,
        "origin_digest": project.origin_digest,
        "has_batch": project.batch is not None,
        "shares": project.shares.to_json(),
        "encoder": project.encoder.to_json(),
        "themes": project.themes.to_json(),
        "theme_names": project.theme_names,
    }

    def last_check(draft: Path) -> None:
        progress.check()
        check(draft)

    with atomic_write(path, [SUFFIX], last_check, private) as file, writing(file) as folder:
        folder.put_json("project", header, indent=2)
        folder.put_json("labels", [edit_json(edit) for edit in project.label_edits])
        for number, (run, step) in enumerate(zip(project.runs, progress.steps(len(project.runs)), strict=True)):
            _write_run(folder.below(f"runs/{number}"), run, home, step)
        if project.batch:
            _write_batch(folder.below("batch"), project.batch, project.runs, home)


def _migrated(header: dict[str, Any]) -> dict[str, Any]:
    """With what each later version added, as that version would have written it for the same work."""
    added = {"has_batch": False, "origin_digest": "", "label_log": "", "shares": {}}
    added |= {"encoder": {}, "themes": {}, "theme_names": []}
    return added | header


def _read_edits(folder: Folder) -> tuple[Edit, ...]:
    if not isinstance(saved := folder.json("labels"), list):
        raise Damaged("the labels are not a list")
    return tuple(map(edit_from_json, saved))


def _read_theme_names(saved: Any) -> tuple[Renaming, ...]:
    if not conforms(saved, [(str, str, str)]) or not all(name.strip() for *_, name in saved):
        raise Damaged("the themes' names are not well formed")
    return tuple(Renaming(*each) for each in saved)


def open_project(path: Path, progress: Progress) -> Project:
    home = path.resolve().parent
    with reading(path, "project") as folder:
        saved = _migrated(folder.header("project", VERSION))
        runs = tuple(
            _read_run(folder.below(f"runs/{n}"), home, progress.part(n / saved["runs"], (n + 1) / saved["runs"]))
            for n in range(saved["runs"])
        )
        return Project(
            source=_read_source(saved["source"], home),
            text=TextSettings.from_json(saved["text"]),
            fingerprint=str(saved["fingerprint"]),
            pinned=tuple(
                pin if isinstance(pin, str) else Query(str(pin["text"]), bool(pin["is_regex"]))
                for pin in saved["pinned"]
            ),
            classifiers=tuple(map(_classifier_from_json, saved["classifiers"])),
            evaluation=EvaluationSettings.from_json(saved["evaluation"]),
            runs=runs,
            origin=str(saved["origin"]),
            origin_digest=str(saved["origin_digest"]),
            batch=_read_batch(folder.below("batch"), runs, home) if saved["has_batch"] else None,
            label_log=str(saved["label_log"]) if saved["version"] < 7 else None,
            label_edits=_read_edits(folder) if saved["version"] >= 3 else (),
            shares=ShareSettings.from_json(saved["shares"]),
            encoder=EncoderSettings.from_json(saved["encoder"]),
            themes=ThemeChoices.from_json(saved["themes"]),
            theme_names=_read_theme_names(saved["theme_names"]),
        )
