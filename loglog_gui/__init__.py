"""LogLog's Python API. What `__all__` names is promised for good; everything else is internal."""

import importlib
from typing import TYPE_CHECKING, Any

from .engine.base.errors import LogLogError
from .engine.base.release import RELEASE as __version__

if TYPE_CHECKING:
    from .api import (
        Authors,
        Categories,
        Corpus,
        Distribution,
        Model,
        Score,
        Shares,
        Themes,
        Trend,
        agreement,
        authors,
        compare,
        dictionary,
        fit,
        labels,
        load_corpus,
        load_distribution,
        load_model,
        pack,
        report,
        screening,
        shares,
        simulate,
        themes,
        train,
        training_curve,
        trend,
    )
    from .engine.workflow.pack import Pack

__all__ = [
    "Authors",
    "Categories",
    "Corpus",
    "Distribution",
    "LogLogError",
    "Model",
    "Pack",
    "Score",
    "Shares",
    "Themes",
    "Trend",
    "__version__",
    "agreement",
    "authors",
    "compare",
    "dictionary",
    "fit",
    "labels",
    "load_corpus",
    "load_distribution",
    "load_model",
    "pack",
    "report",
    "screening",
    "shares",
    "simulate",
    "themes",
    "train",
    "training_curve",
    "trend",
]


def __getattr__(name: str) -> Any:
    # On demand, so that the window can appear before the numerical libraries have loaded.
    if name in __all__:
        return getattr(importlib.import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
