"""Finding a corpus's themes."""

from dataclasses import replace
from typing import Any

from ..base.progress import Progress
from ..features.dataset import Dataset
from ..themes.space import Space
from ..themes.themes import Themes, ThemeSettings
from ..views.theme_tables import theme_records, theme_warnings
from .encode import encoder_warnings
from .work import Work


def find_themes(dataset: Dataset, settings: ThemeSettings, progress: Progress, space: Space | None = None) -> Themes:
    """`space` is that of earlier themes of this dataset."""
    spent = 0.0 if space else 0.7
    space = space or Space.of(dataset, progress.part(0, spent))
    return Themes.find(space, settings.count_for(len(dataset.corpus)), progress.part(spent, 1))


def themes_of(work: Work, settings: ThemeSettings, progress: Progress) -> Themes:
    """Under the names that the user gave them."""
    if work.saved is None:
        return find_themes(work.dataset, settings, progress)
    project = work.saved.project
    dataset = replace(work.dataset, encoded=None) if project.themes.words_only else work.dataset
    return find_themes(dataset, settings, progress).renamed(project.theme_names)


def themes_warnings(dataset: Dataset, themes: Themes) -> list[str]:
    return [*encoder_warnings(dataset), *theme_warnings(themes)]


def themes_json(dataset: Dataset, themes: Themes) -> dict[str, Any]:
    return {**theme_records(dataset.corpus, themes), "warnings": themes_warnings(dataset, themes)}
