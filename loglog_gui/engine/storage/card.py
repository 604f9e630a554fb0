"""A model's card in words."""

from contextlib import suppress

from ..classifiers.classifier import Classifier
from ..classifiers.registry import CLASSIFIERS, parse_classifier
from ..errors import LogLogError
from ..wording import counted
from .model import Model


def card_lines(model: Model) -> dict[str, str]:
    """A card from a file may lack anything."""
    card, lines = model.card, {"Kind": model.title}
    if chosen := _chosen(model):
        lines["Chosen"] = ", ".join(each.caption for each in chosen)
    if isinstance(documents := card.get("documents"), int):
        lines["Trained on"] = counted(documents, "document")
    lines["Vocabulary"] = counted(len(model.terms), "term")
    match card.get("evaluation"):
        case {"accuracy": float(accuracy), "accuracy_interval": [float(low), float(high)], "method": str(method)}:
            lines["Accuracy"] = f"{accuracy:.1%} ({low:.1%} to {high:.1%}). {method}."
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


def caution(model: Model) -> str:
    """What a reader of this model's labels should know, if anything."""
    match model.card.get("evaluation"):
        case {"accuracy_interval": [float(low), _], "baseline": float(baseline)} if low <= baseline:
            return (
                "Do not rely on these labels: when tested, this model was not clearly better than "
                f"always choosing the largest class ({baseline:.1%})."
            )
    kinds = [CLASSIFIERS.get(model.name), *_chosen(model)]
    if model.predictor.probabilistic and any(kind and kind.overconfident for kind in kinds):
        return "Naive Bayes is far too sure of itself: go by its accuracy, not by these probabilities."
    return ""
