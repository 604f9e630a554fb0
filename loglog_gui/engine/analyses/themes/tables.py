"""Themes, and lists of documents drawn from them, as tables."""

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.table import Column, Table, coded
from ...corpus.shaping.targets import ShapedCorpus
from ..summary import name_columns, opening_column
from .themes import Themes


def theme_table(themes: Themes) -> Table:
    sizes = np.array([theme.size for theme in themes.themes])
    columns = [
        Column("theme", "Theme", themes.names),
        Column("size", "Documents", sizes, ","),
        Column("share", "Share", sizes / len(themes.labels), ".0%"),
        Column("words", "Words", [", ".join(theme.words) for theme in themes.themes]),
    ]
    return Table(columns, np.arange(len(sizes)))


def theme_column(themes: Themes) -> Column:
    return coded("theme", "Theme", themes.labels, themes.names)


def typicality_column(themes: Themes) -> Column:
    return Column("typicality", "Typical", themes.typicality, ".2f", "How near it is to its theme's centre, up to 1.")


def similarity_column(similarities: Floats) -> Column:
    return Column("similarity", "Alike", similarities, ".2f", "How like the chosen document it is, up to 1.")


def theme_documents(corpus: ShapedCorpus, themes: Themes, rows: Ints | None = None) -> Table:
    columns = [*name_columns(corpus), theme_column(themes), typicality_column(themes), opening_column(corpus)]
    return Table(columns, np.arange(len(corpus)) if rows is None else rows)
