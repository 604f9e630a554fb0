"""From what the user named to a corpus."""

from pathlib import Path

from ..base.progress import Progress
from ..corpus.columns import Columns
from ..corpus.following import Precedent
from ..corpus.formats.documents import suffix_of
from ..corpus.loading import collect
from ..corpus.settings import NONE, ImportSettings, ShapeSettings, Source
from ..corpus.tables.grid import is_table
from ..targets.shaped import ShapedCorpus
from ..targets.shaping import shape


def load_corpus(source: Source, progress: Progress, first: Precedent | None = None) -> ShapedCorpus:
    return shape(collect(source, progress.part(0, 0.9), first), source.shape, progress.part(0.9, 1))


def load_preferring(source: Source, text_column: str, progress: Progress) -> ShapedCorpus:
    """For a model that remembers its text column. A text column in the source's own settings comes first."""
    collection = collect(source, progress.part(0, 0.9), Precedent(Columns(text=text_column)))
    return shape(collection, source.shape, progress.part(0.9, 1), needs_labels=False)


def load_second_corpus(path: str, source: Source, columns: Columns, progress: Progress) -> ShapedCorpus:
    """All the documents at `path`, without labels, read and split as those of `source` were with these columns."""
    reading = source.reading.replace(labels="", file_column="", label_column=NONE)
    same_kind = columns.text and suffix_of(path) == suffix_of(source.path)
    if not same_kind and not is_table(Path(path), ImportSettings(encoding=reading.encoding)):
        reading = ImportSettings(encoding=reading.encoding)  # or a text file would be taken for a table
    second = Source(path, "", reading, ShapeSettings(passage_words=source.shape.passage_words))
    return load_corpus(second, progress, Precedent(columns, same_settings=True))
