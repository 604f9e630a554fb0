"""A model's card in words."""

from ..classifiers.registry import CLASSIFIERS
from ..wording import counted
from .model import Model


def card_lines(model: Model) -> dict[str, str]:
    """A card from a file may lack anything."""
    card, lines = model.card, {"Kind": model.title}
    if isinstance(chosen := card.get("chosen"), list) and chosen:
        lines["Chosen"] = ", ".join(map(str, chosen))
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


def caution(model: Model) -> str:
    """What a reader of this model's probabilities should know, if anything."""
    kind = CLASSIFIERS.get(model.name)
    if kind and kind.overconfident and model.predictor.probabilistic:
        return "Naive Bayes is far too sure of itself: trust its accuracy, not these probabilities."
    return ""
