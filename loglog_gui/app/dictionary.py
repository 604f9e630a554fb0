"""The project's dictionary, its counts, and further words for it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ..engine.analyses.dictionary.dictionary import Dictionary
from ..engine.analyses.dictionary.reading import read_dictionary
from ..engine.analyses.dictionary.suggestions import WordVectors, suggest
from ..engine.analyses.dictionary.use_case import CategoryCounts, count_categories, document_table
from ..engine.analyses.words.lexicon import Lexicon
from ..engine.analyses.words.query import Query
from ..engine.analyses.words.tables import per_million_column
from ..engine.base.progress import Progress
from ..engine.base.table import Column, Table
from ..engine.workflow.export import TABLE_FORMATS, export_table
from .derived import Derived
from .saves import Output
from .words import WordsState


def _totals(counts: CategoryCounts, lexicon: Lexicon | None, job: Progress) -> Table:
    """Of the documents that the word list is of."""
    assert lexicon
    count = counts.x[:, lexicon.rows].sum(axis=1)
    columns = [Column("category", "Category", counts.names), Column("count", "Count", count, ",")]
    return Table([*columns, per_million_column(count * 1e6 / lexicon.lengths.total)], np.arange(len(count)))


class DictionaryState:
    def __init__(self, words: WordsState) -> None:
        self.words, self.session, self.jobs = words, words.session, words.jobs
        self.settings = Dictionary()
        self.counts = Derived[CategoryCounts](self.jobs, "dictionary/counts", words.wanted)
        self.totals = Derived[Table](self.jobs, "dictionary/totals", words.wanted)
        self.vectors = Derived[WordVectors](self.jobs, "dictionary/vectors")
        self.suggested = Derived[list[str]](self.jobs, "dictionary/suggested", self.vectors.wanted)
        self._editing = Query("")
        self.session.keep(self)
        for signal in (words.lexicon_changed, self.counts.arrived, self.vectors.arrived):
            signal.connect(self._follow)

    def restore(self, settings: Dictionary) -> None:
        self.settings = settings
        if settings.lines and self.words.sought is None:
            self.words.sought = settings.categories[0]
        self._follow()

    def _follow(self) -> None:
        lexicon = self.words.lexicon
        dataset = lexicon.vocabulary.dataset if lexicon and self.settings.lines else None
        self.counts.follow(count_categories, dataset, self.settings)
        self.totals.follow(_totals, self.counts.value if self.counts.is_current else None, lexicon)
        self.vectors.follow(WordVectors.of, lexicon)
        self.suggested.follow(suggest, self.vectors.value if self._editing.patterns else None, self._editing)

    def use(self, dictionary: Dictionary) -> None:
        """The categories that are kept or on show follow the edit. Otherwise the first comes on show."""
        if dictionary != self.settings:
            self.restore(dictionary)
            self.words.follow_categories(dictionary.categories)
            self.session.edited.emit()

    def suggest_for(self, category: Query | None) -> None:
        self._editing = category or Query("")
        self._follow()

    def read(self, path: Path, then: Callable[[Dictionary], object], refused: Callable[[str], object]) -> None:
        self.jobs.run("dictionary/read", partial(read_dictionary, path), then, "Reading the dictionary", refused)

    def output(self) -> Output | None:
        if (dataset := self.session.dataset) is None or not (dictionary := self.settings).lines:
            return None

        def write(path: Path, job: Progress) -> None:
            export_table(
                document_table(count_categories(dataset, dictionary, job.part(0, 0.5))), path, job.part(0.5, 1)
            )

        return Output("Export documents by categories", "categories", TABLE_FORMATS, write)
