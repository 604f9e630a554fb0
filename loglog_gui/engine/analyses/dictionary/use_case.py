"""How often each category occurs: in each document, in the whole corpus, and in each group."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Ints
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.table import Column, Table, coded
from ...base.wording import listed
from ...corpus.shaping.folds import unit_ids_of
from ...features.dataset import Dataset
from ...runtime.memory import require
from ...text.counts import FEWER_DOCUMENTS
from ..classify.tables import named_apart, own_columns
from ..trends.trends import Units, rates
from ..trends.use_case import Grouping, series_of
from ..words.patterns import Matcher
from ..words.tables import per_million_column
from .dictionary import Dictionary


@dataclass(frozen=True, eq=False)
class CategoryCounts:
    dataset: Dataset
    names: list[str]
    x: Ints  # categories × documents, test documents included
    warnings: list[str]


def count_categories(dataset: Dataset, dictionary: Dictionary, progress: Progress) -> CategoryCounts:
    categories, rows = dictionary.categories, np.arange(len(dataset.corpus))
    require(4 * len(categories) * len(rows), "Counting the categories", FEWER_DOCUMENTS)
    matcher = Matcher(dataset, [each for category in categories for each in category.patterns], progress.part(0, 0.5))
    x = np.zeros((len(categories), len(rows)), np.int32)
    for place, category in enumerate(progress.part(0.5, 1).each(categories)):
        x[place] = matcher.hits(category.patterns).per_document(rows)
    names, warnings = [each.text for each in categories], []
    if uncounted := [pattern for pattern, phrases in matcher.phrases.items() if not phrases]:
        warnings.append(f"Left out, as only words and numbers are counted: {listed(uncounted)}.")
    if absent := [name for name, own in zip(names, x, strict=True) if not own.any()]:
        warnings.append(f"No document has a word of {listed(absent)}.")
    return CategoryCounts(dataset, names, x, warnings)


def rate_table(counts: CategoryCounts, settings: Grouping, progress: Progress) -> tuple[Table, list[str]]:
    """Each category in the whole, where its group is blank, and then in each group. With any remarks on those."""
    corpus, lengths = counts.dataset.corpus, counts.dataset.counts.running_words
    if not lengths.any():
        raise LogLogError("The documents hold no words.")
    rows = np.arange(len(corpus))
    series = series_of(corpus, rows, lengths, settings, progress) if settings.by else None
    unit_ids = unit_ids_of(corpus.targets, rows)
    parts = [Units.of(members, lengths, unit_ids) for members in ([rows], *([series.members] if series else []))]
    found = [rates(x, units) for x in progress.each(list(counts.x)) for units in parts]
    count, per_million = (np.concatenate(each) for each in zip(*found, strict=True))
    names = series.names if series else ()
    categories, groups = np.divmod(np.arange(len(count)), 1 + len(names))
    sizes = np.concatenate([units.totals(units.length) for units in parts]).astype(np.int64)
    columns = [
        coded("category", "Category", categories, counts.names),
        coded("group", series.field if series else "Group", groups - 1, names),
        Column("count", "Count", count, ","),
        per_million_column(per_million[:, 0]),
        Column("low", "From", per_million[:, 1], ",.1f"),
        Column("high", "To", per_million[:, 2], ",.1f"),
        Column("running_words", "Running words", sizes[groups], ","),
    ]
    return Table(columns, np.arange(len(count))), list(series.remarks if series else ())


def rate_records(table: Table) -> list[dict[str, object]]:
    return [{**each, "group": each["group"] or None} for each in table.records()]


def document_table(counts: CategoryCounts) -> Table:
    """Every document with its own columns, its length and its count of each category."""
    corpus, lengths = counts.dataset.corpus, counts.dataset.counts.running_words
    own = own_columns(corpus)
    if corpus.targets.classes and not corpus.documents.table_columns:
        own[1:1] = named_apart([coded("class", "Class", corpus.targets.labels, corpus.targets.classes)], own)
    own += named_apart([Column("running_words", "Running words", lengths, ",")], own)
    added = [Column(name, name, x, ",") for name, x in zip(counts.names, counts.x, strict=True)]
    return Table([*own, *named_apart(added, own)], np.arange(len(corpus)))
