"""From what the user named to a corpus."""

from pathlib import Path

from ..errors import LogLogError, reason_for
from ..progress import Progress
from ..resources import resource
from ..wording import counted
from .builder import Collection
from .corpus import Corpus
from .fields import name_parts
from .files import list_files
from .folders import add_files
from .formats import cache
from .settings import SAMPLE, ImportSettings, Source
from .shaping import shape
from .tables.grid import is_table
from .tables.labels import apply_labels
from .tables.rows import add_table


def load_corpus(source: Source, progress: Progress) -> Corpus:
    return shape(collect(source, progress.part(0, 0.9)), source.shape, progress.part(0.9, 1))


def collect(source: Source, progress: Progress) -> Collection:
    collection = Collection("State of the Union" if source.path == SAMPLE else Path(source.path).resolve().name)
    _add(collection, source.path, source.reading, False, progress.part(0, 0.6 if source.test else 1))
    if source.path == SAMPLE:
        speeches, presidents, _ = zip(*map(name_parts, collection.ids), strict=True)
        collection.fields = {"speech": list(speeches), "president": [name.replace("-", " ") for name in presidents]}
        collection.default_group = "speech"
    if source.test:
        _add(collection, source.test, source.reading, True, progress.part(0.6, 1))
    if source.reading.labels:
        apply_labels(collection, Path(source.reading.labels), source.reading, progress.part(1, 1))
    collection.store.finish()
    cache.trim()
    return collection


def _add(collection: Collection, name: str, settings: ImportSettings, is_test: bool, progress: Progress) -> None:
    if not name.strip():
        raise LogLogError("Name a folder, a table or a zip, or say sample.")
    path = resource("sample.zip") if name == SAMPLE else Path(name)
    documents, remarks = len(collection.ids), len(collection.remarks)
    try:
        if is_table(path, settings):
            add_table(collection, path, settings, is_test, progress)
        else:
            with list_files(path, progress) as files:
                add_files(collection, files, settings, is_test, progress)
    except OSError as error:
        raise LogLogError(f"“{name}” could not be opened: {reason_for(error)}.") from None
    if len(collection.ids) == documents:
        skipped = [remark for remark in collection.remarks[remarks:] if remark.skipped]
        why = ""
        if skipped:
            first = skipped[0]
            why = f" {counted(len(skipped), 'item')} skipped. {first.path}: {first.reason} {first.remedy}"
        raise LogLogError(f"“{path.name or name}” holds no documents.{why.rstrip()}")
