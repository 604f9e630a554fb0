"""Where a run's labels came from, for its methods."""

from ..base.wording import counted
from ..evaluation.run import LabelOrigins


def origin_sentences(origins: LabelOrigins) -> list[str]:
    total = origins.from_source + origins.from_user
    scored = origins.scored_from_source + origins.scored_from_user
    if origins.from_user:
        sentences = [
            f"Of {counted(total, 'label')}, {origins.from_source:,} came with the source and "
            f"{counted(origins.from_user, 'was', 'were')} given or reviewed in LogLog.",
            f"The scores are on {scored:,} of them: {origins.scored_from_source:,} of the former and "
            f"{origins.scored_from_user:,} of the latter.",
            "A training document first labelled in LogLog was scored on only if it had been drawn at random.",
        ]
    else:
        sentences = [f"All {total:,} labels came with the source, and the scores are on {scored:,} of them."]
    return [*sentences, *model_label_notes(origins)]


def model_label_notes(origins: LabelOrigins | None) -> list[str]:
    if origins is None or not origins.from_model:
        return []
    accepted = counted(origins.from_model, "label that a model gave was", "labels that a model gave were")
    return [f"{accepted} used neither for training nor for scoring."]
