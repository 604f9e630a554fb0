"""Finding a corpus's themes."""

from typing import Any

import numpy as np

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.wording import counted
from ...corpus.report import Fix
from ...features.dataset import Dataset
from .space import FIRST_METHOD, METHOD, Space
from .themes import NO_THEME, Themes, ThemeSettings

TYPICAL = 3
FEW, LONG = 100, 20_000  # documents, and the running words of the median one
SPLIT = Fix("Split into passages", (("passage_words", 1000),))


def are_books(dataset: Dataset) -> bool:
    """A few books share nearly all their vocabulary, and what is left to tell them apart is stray words."""
    return 0 < len(dataset.corpus) < FEW and bool(np.median(dataset.counts.running_words) >= LONG)


def find_themes(
    dataset: Dataset, settings: ThemeSettings, progress: Progress, space: Space | None = None, method: str = METHOD
) -> Themes:
    """`space` is that of earlier themes of this dataset. Books are parted only if a number of themes is asked for."""
    if are_books(dataset) and not settings.count and method != FIRST_METHOD:
        raise LogLogError(
            "These documents are few and long, so as wholes they have no themes worth showing. "
            "Split them into passages (--passage-words 1000)."
        )
    spent = 0.0 if space else 0.7
    space = space or Space.of(dataset, progress.part(0, spent), method)
    return Themes.find(space, settings.count_for(len(dataset.corpus)), progress.part(spent, 1))


def themes_warnings(dataset: Dataset, themes: Themes) -> list[str]:
    warnings = list(dataset.encoder_warnings)
    if (found := sum(len(theme.parts) for theme in themes.themes)) < themes.count:
        warnings.append(f"The documents are too few or too alike for more than {counted(found, 'theme')}.")
    if without := int(np.count_nonzero(themes.labels == NO_THEME)):
        documents = counted(without, "document shares", "documents share")
        warnings.append(
            f"{documents} no telling word with any other, and so {'has' if without == 1 else 'have'} no theme."
        )
    return warnings


def themes_json(dataset: Dataset, themes: Themes) -> dict[str, Any]:
    ids = dataset.corpus.documents.ids
    names = [*themes.names, None]
    return {
        "themes": [
            {
                "name": theme.name,
                "words": list(theme.words),
                "size": theme.size,
                "typical": [ids[row] for row in themes.typical(number)[:TYPICAL].tolist()],
            }
            for number, theme in enumerate(themes.themes)
        ],
        "documents": [
            {"document": id, "theme": names[label]} for id, label in zip(ids, themes.labels.tolist(), strict=True)
        ],
        "warnings": themes_warnings(dataset, themes),
    }
