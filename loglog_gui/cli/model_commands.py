"""`compare` and `train`."""

from pathlib import Path
from typing import Any

import click

from ..engine.base.errors import LogLogError
from ..engine.base.progress import Progress
from ..engine.base.settings import comma_list
from ..engine.classifiers.registry import parse_classifier
from ..engine.evaluation.card import purpose_of
from ..engine.evaluation.comparison import Comparison
from ..engine.evaluation.final_models import train_model
from ..engine.evaluation.leaderboard import leaderboard, result_records
from ..engine.evaluation.plan import EvaluationSettings
from ..engine.evaluation.recommendation import recommend
from ..engine.evaluation.significance import conclusions, verdicts
from ..engine.evaluation.tables import class_table
from ..engine.evaluation.use_case import compare_classifiers, comparison_warnings, goal_advice, result_places
from ..engine.tasks.goal import Goal
from ..engine.workflow.encode import usual_comparison
from ..engine.workflow.export import MODEL_SUFFIX, export_model
from ..engine.workflow.load import import_notes, import_warnings
from ..engine.workflow.predict import model_warnings
from .options import (
    corpus_command,
    encoder_flags,
    flags_for,
    open_dataset,
    output_flag,
    run_flag,
    settings_from,
    test_flag,
)
from .output import print_json, print_rows, print_saved, print_table, progress_bar, warn_of


def _results_json(done: Comparison, names: list[str]) -> dict[str, Any]:
    """The results in the order asked for, rather than the leaderboard's, and the tests between them."""
    results = []
    for name, record, result in zip(names, result_records(done), done.results, strict=True):
        chosen = [[spec for spec, _ in trial.recipe] for trial in result.trials]
        by_class = list(class_table(done, result).flat().records())
        results.append({**record, "model": name, "converged": result.converged, "chosen": chosen, "classes": by_class})
    pairs = [
        {"better": names[verdict.better], "worse": names[verdict.worse], "p": verdict.p, "sentence": verdict.sentence}
        for verdict in verdicts(done)
    ]
    after = done.after_choice
    best = after and {"model": names[done.best], "score": after.value, "low": after.low, "high": after.high}
    advice = recommend(done)
    recommended = {"model": None if advice.index is None else names[advice.index], "sentence": advice.sentence}
    return {
        "results": results,
        "best": best,
        "recommended": recommended,
        "pairs": pairs,
        "conclusions": conclusions(done),
    }


@corpus_command
@test_flag
@run_flag
@click.option("--models", help="Such as svm:C=10,logistic. Default: a few that suit the corpus.")
@flags_for(EvaluationSettings)
@encoder_flags
def compare(models: str | None, as_json: bool, **flags: Any) -> None:
    """Compare classifiers on held-out documents."""
    saved = flags["saved"]
    specs = [each.spec for each in saved.classifiers] if saved and models is None else comma_list(models or "")
    settings = settings_from(EvaluationSettings, flags)
    classifiers = [parse_classifier(spec) for spec in specs]
    if not classifiers and models is not None:
        raise LogLogError("Name at least one classifier after --models.")
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.2), classifiers or None)
        if not classifiers:
            classifiers = list(usual_comparison(dataset))
            specs = [each.spec for each in classifiers]
        done = compare_classifiers(dataset, classifiers, settings, progress.part(0.2, 1), cluster=flags["cluster"])
    warn_of(import_notes(dataset.corpus), import_warnings(dataset.corpus))
    notes = comparison_warnings(done)
    if as_json:
        typed = [specs[place] for place in result_places(done, classifiers)]
        about = {"task": done.aim.task.kind, "goal": done.aim.description, "measure": done.aim.measure}
        print_json({"evaluation": done.plan.description, **about, "notes": notes, **_results_json(done, typed)})
    else:
        print_rows([[purpose_of(done)], [f"{done.plan.description}. In brackets: 95% intervals."]])
        print_table(leaderboard(done))
        advice = recommend(done)
        print_rows([sentence] for sentence in (*conclusions(done), advice.sentence) if sentence != advice.reason)
    warn_of(notes, goal_advice(dataset, settings))


@corpus_command
@click.option("--model", required=True, metavar="NAME", help="A classifier with any settings, such as svm:C=10.")
@output_flag("Where to save it.", "FILE.loglog", required=True)
@click.option("--seed", metavar="N", help="The same seed gives the same model.")
@click.option("--name", default="", help="What to call the model on its card.")
@flags_for(Goal)
@encoder_flags
def train(model: str, output: Path, name: str, as_json: bool, **flags: Any) -> None:
    """Train a classifier on all training documents and save it."""
    classifier = parse_classifier(model)
    settings = settings_from(EvaluationSettings, flags)
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.5), [classifier])
        trained = train_model(
            dataset, classifier, settings.seed, progress.part(0.5, 1), goal=settings, cluster=flags["cluster"]
        ).named(name)
        export_model(trained, MODEL_SUFFIX, output, Progress())
    warnings = model_warnings(trained)
    warn_of(import_notes(dataset.corpus), import_warnings(dataset.corpus), warnings)
    print_saved(output, as_json, model=model, card=trained.card, warnings=warnings)
