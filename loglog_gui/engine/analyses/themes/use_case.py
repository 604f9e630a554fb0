"""Finding a corpus's themes."""

from typing import Any

from ...base.progress import Progress
from ...features.dataset import Dataset
from .space import Space
from .tables import theme_records, theme_warnings
from .themes import Themes, ThemeSettings


def find_themes(dataset: Dataset, settings: ThemeSettings, progress: Progress, space: Space | None = None) -> Themes:
    """`space` is that of earlier themes of this dataset."""
    spent = 0.0 if space else 0.7
    space = space or Space.of(dataset, progress.part(0, spent))
    return Themes.find(space, settings.count_for(len(dataset.corpus)), progress.part(spent, 1))


def themes_warnings(dataset: Dataset, themes: Themes) -> list[str]:
    return [*dataset.encoder_warnings, *theme_warnings(themes)]


def themes_json(dataset: Dataset, themes: Themes) -> dict[str, Any]:
    return {**theme_records(dataset.corpus, themes), "warnings": themes_warnings(dataset, themes)}
