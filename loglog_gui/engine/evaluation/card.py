"""A model's card in words, and what a run or a model predicts."""

from collections.abc import Sequence
from contextlib import suppress
from textwrap import shorten
from typing import Any

from ..base.errors import LogLogError
from ..base.wording import counted, with_capital
from ..classifiers.classifier import Classifier
from ..classifiers.registry import CLASSIFIERS, parse_classifier
from ..corpus.fields import describe_field
from ..stats.measures import MEASURES
from ..tasks.task import Task
from ..training.model import Model
from .advice import Missed, describe_missed
from .comparison import Comparison

MOST_DEFINED = 6  # codes on a card
MOST_DEFINITION = 120  # characters of each


def what_it_predicts(task: Task, outputs: Sequence[str], label_field: str = "") -> str:
    """Such as: one of “ham” and “spam” (column “kind”)."""
    answer = task.predicts(outputs)
    return f"{answer} ({describe_field(label_field)})" if label_field else answer


def purpose_of(comparison: Comparison) -> str:
    aim = comparison.aim
    predicts = f"Predicts {what_it_predicts(aim.task, comparison.outputs, comparison.label_field)}."
    return predicts if aim.is_plain else f"{predicts} Goal: {aim.description}."


ONLY_IF_ALIKE = "This holds for documents like the training ones; on others it may be much lower."


def _stated(evaluation: dict[Any, Any], measure: str, key: str = "") -> str:
    match evaluation.get(key or measure), evaluation.get(f"{key or measure}_interval"):
        case float(value), [float(low), float(high)]:
            return "{} ({} to {})".format(*(format(each, MEASURES[measure].format) for each in (value, low, high)))
    return ""


def _score_lines(model: Model) -> dict[str, str]:
    """The last says how they were measured."""
    match model.card.get("evaluation"):
        case {"method": str(method), **evaluation}:
            measures = "recall", "precision", "micro_f1", "mean_error", "weighted_kappa", "accuracy"
            names = {each: MEASURES[each].name for each in measures} | {"accuracy": model.task.words.accuracy[0]}
            stated = {names[each]: _stated(evaluation, each) for each in measures}
            lines = {with_capital(name): text for name, text in stated.items() if text}
            if (measure := evaluation.get("chosen_by")) in list(MEASURES):
                lines[f"{MEASURES[measure].title}, allowing for its choice"] = _stated(
                    evaluation, measure, "after_choice"
                )
            return lines | {last: f"{lines[last]}. {method}. {ONLY_IF_ALIKE}" for last in list(lines)[-1:]}
    return {}


def card_lines(model: Model) -> dict[str, str]:
    """A card from a file may lack anything."""
    card = model.card
    lines = {"Name": model.given_name} if model.given_name else {}
    predicts = str(card.get("predicts") or what_it_predicts(model.task, model.classes))
    lines |= {"Predicts": with_capital(predicts), "Kind": model.title}
    match card.get("goal"):
        case {"description": str(goal)} if goal:
            lines["Goal"] = with_capital(goal)
    if chosen := _chosen(model):
        lines["Chosen"] = ", ".join(each.caption for each in chosen)
    if isinstance(documents := card.get("documents"), int):
        lines["Trained on"] = counted(documents, "document")
    if isinstance(codebook := card.get("codebook"), list):
        codes = [code for code in codebook if isinstance(code, dict) and code.get("definition")]
        said = [
            shorten(f"{code.get('name')}: {code['definition']}", MOST_DEFINITION, placeholder="…") for code in codes
        ]
        more = [f"and {len(said) - MOST_DEFINED:,} more"] * (len(said) > MOST_DEFINED)
        lines["Codebook"] = "\n".join([*said[:MOST_DEFINED], *more]) or "The names alone"
    lines["Vocabulary"] = counted(len(model.terms), "term")
    if model.encoder:
        lines["Encoder"] = model.encoder.caption
    lines |= _score_lines(model)
    changes = [f"{declared.label}: {declared.format(value)[:80]}" for declared, value in model.text_settings.changes()]
    return lines | {
        "Text settings": "; ".join(changes) or "The defaults",
        "Made by": f"LogLog {card.get('loglog_version', '')}",
    }


def _chosen(model: Model) -> list[Classifier]:
    """What tuning or the automatic search settled on."""
    with suppress(LogLogError, TypeError):
        return [parse_classifier(str(spec)) for spec in model.card.get("chosen", ())]
    return []


def _settings_warning(model: Model) -> str:
    with suppress(LogLogError):
        return parse_classifier(str(model.card.get("model"))).warning
    return ""


def _against_baseline(model: Model) -> str:
    """Accuracy alone cannot condemn a model, which may have given some up to find a rare class."""
    match model.card.get("evaluation"):
        case {"accuracy_interval": [float(low), float(high)], "baseline": float(baseline), **more} if low <= baseline:
            largest = f"always choosing the largest class ({baseline:.1%})"
        case _:
            return ""
    condemned = f"Do not rely on these labels: when tested, this model was not clearly better than {largest}."
    match more:
        case {"weighted_kappa_interval": [float(least_kappa), _]}:
            return "" if least_kappa > 0 else condemned
        case {"kappa_interval": [float(least_kappa), _]}:
            return "" if least_kappa > 0 else condemned
        # An older card has no kappa. No way of guessing has a macro F1 above one in the number of classes.
        case {"macro_f1": float(macro_f1)} if high < baseline or macro_f1 - (high - low) > 1 / len(model.classes):
            return f"When tested, this model was no more accurate than {largest}: judge it class by class."
    return condemned


def _missed(model: Model) -> str:
    match model.card.get("evaluation"):
        case {"missed": [_, *_] as rows}:
            with suppress(TypeError, ValueError, OverflowError):
                missed = [Missed(str(name), int(found), int(documents)) for name, found, documents in rows]
                return f"When tested, this model missed most of {describe_missed(missed)}."
    return ""


def _is_calibrated(model: Model) -> bool:
    match model.card.get("goal"):
        case {"calibrate": True}:
            return True
    return model.task.is_calibrated


def _doubts(model: Model) -> list[str]:
    doubts = model.card.get("doubts")
    return [str(each) for each in doubts] if isinstance(doubts, list) else []


def caution(model: Model) -> str:
    """What a reader of this model's labels should know, if anything."""
    sentences = [_settings_warning(model), _against_baseline(model), _missed(model), *_doubts(model)]
    kinds = [CLASSIFIERS.get(model.name), *_chosen(model)]
    if (
        model.predictor.probabilistic
        and not _is_calibrated(model)
        and any(kind and kind.overconfident for kind in kinds)
    ):
        sentences.append("Naive Bayes is far too sure of itself: go by its test scores, not by these probabilities.")
    return " ".join(filter(None, sentences))
