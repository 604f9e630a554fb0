"""From what the user named to a corpus, and to its counts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..analyses.summary import Summary, summarise
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.settings import Settings
from ..base.wording import counted
from ..corpus.builder import Collection
from ..corpus.columns import Columns
from ..corpus.file import suffix_of
from ..corpus.loading import collect
from ..corpus.report import UNDO, Fix, ImportReport, Remark
from ..corpus.settings import NONE, ImportSettings, ShapeSettings, Source
from ..corpus.shaping.shaping import labels_before_renaming, shape, with_task
from ..corpus.shaping.targets import ShapedCorpus
from ..corpus.tables.detection import is_table
from ..corpus.tables.following import Precedent
from ..features.dataset import Dataset
from ..files.inputs import stamp
from ..labels.log import LabelLog
from ..labels.overlay import labelled_corpus
from ..labels.store import LabelStore
from ..runtime import memory
from ..tasks.task import Task
from ..text.diagnostics import resolved
from ..text.settings import TextSettings
from .saved_projects import saved_project


def load_corpus(source: Source, progress: Progress, first: Precedent | None = None) -> ShapedCorpus:
    return shape(collect(source, progress.part(0, 0.9), first), source.shape, progress.part(0.9, 1))


def remembered_corpus(source: Source, progress: Progress) -> ShapedCorpus:
    """As the window would open it from a project."""
    return shape(collect(source, progress.part(0, 0.9)), source.shape, progress.part(0.9, 1), remembered=True)


def load_preferring(source: Source, text_columns: tuple[str, ...], progress: Progress) -> ShapedCorpus:
    """For a model that remembers its text columns. A text column in the source's own settings comes first."""
    collection = collect(source, progress.part(0, 0.9), Precedent(Columns(text=text_columns)))
    return shape(collection, source.shape, progress.part(0.9, 1), needs_labels=False)


def load_second_corpus(path: str, source: Source, columns: Columns, progress: Progress) -> ShapedCorpus:
    """All the documents at `path`, without labels, read and split as those of `source` were with these columns.

    A project's are read as it says.
    """
    with saved_project(path, progress.part(0, 0)) as saved:
        if saved:
            own = saved.source.shape.replace(passage_words=source.shape.passage_words)
            return remembered_corpus(replace(saved.source, shape=own), progress)
    reading = source.reading.replace(labels="", file_column="", label_column=NONE, add=())
    of_documents = ImportSettings(
        **{name: getattr(reading, name) for name in ("encoding", "one_per", "split_at", "reader")}
    )
    same_kind = columns.text and suffix_of(path) == suffix_of(source.path)
    if not same_kind and not is_table(Path(path), of_documents, progress):
        reading = of_documents  # or a text file would be taken for a table
    second = Source(path, "", reading, ShapeSettings(passage_words=source.shape.passage_words))
    corpus = load_corpus(second, progress, Precedent(columns, same_settings=True))
    if columns.text:
        return corpus
    # Its files are cut into documents as the first's were, so there is no doubt about that.
    remarks = (each for each in corpus.report.remarks if not any("one_per" in dict(fix.changes) for fix in each.fixes))
    return replace(corpus, report=replace(corpus.report, remarks=tuple(remarks)))


def load_dataset(source: Source, text: TextSettings, progress: Progress) -> Dataset:
    corpus = load_corpus(source, progress.part(0, 0.5))
    return Dataset.build(corpus, resolved(text, corpus.documents), progress.part(0.5, 1))


def load_second_dataset(path: str, source: Source, first: Dataset, progress: Progress) -> Dataset:
    """A corpus to set against `first`, which came from `source`: read, split and counted alike."""
    corpus = load_second_corpus(path, source, first.corpus.documents.columns, progress.part(0, 0.6))
    return Dataset.build(corpus, first.settings, progress.part(0.6, 1))


def class_sizes_by(collection: Collection, settings: ShapeSettings, progress: Progress) -> Counter[str]:
    """The classes, codes or steps that these settings would give, before any is renamed or left out."""
    settings = with_task(collection, settings, progress)
    return checked_sizes(settings.as_task, labels_before_renaming(collection, settings, progress)[0])


def checked_sizes(task: Task, labels: Iterable[str]) -> Counter[str]:
    sizes = task.name_sizes(labels)
    if past := task.past_the_limit(len(sizes)):
        raise LogLogError(f"That would make {past}.")
    return sizes


def import_warnings(corpus: ShapedCorpus) -> list[str]:
    """What the user should hear of without opening the import report."""
    warnings = [f"{remark.path}: {remark.reason}" for remark in corpus.report.remarks if remark.notable]
    warnings += [f"{each.path}: {each.reason} {each.remedy}" for each in corpus.report.remarks if each.asks]
    if skipped := corpus.report.skipped:
        number = counted(len(skipped), "item was", "items were")
        warnings.append(f"{number} skipped, starting with {skipped[0].path}: {skipped[0].reason}")
    return warnings


@dataclass(frozen=True, eq=False)
class Loaded:
    """A dataset with the steps that led to it, so that other settings need not repeat them all."""

    source: Source
    collection: Collection
    store: LabelStore  # which has the corpus with the file's labels alone
    dataset: Dataset  # with the user's labels too
    summary: Summary
    stamp: bytes  # of the files, taken before they were read


def load(
    source: Source,
    text: TextSettings,
    log: LabelLog,
    progress: Progress,
    earlier: Loaded | None = None,
    afresh: bool = False,
) -> Loaded:
    """Repeats only the steps whose inputs differ from those of `earlier`. `afresh` reads the files in any case."""
    earlier_counts = earlier.dataset if earlier else None
    if afresh or (earlier and replace(source, shape=earlier.source.shape) != earlier.source):
        earlier = None
    stamped = earlier.stamp if earlier else stamp(source, progress.part(0, 0))
    collection = earlier.collection if earlier else collect(source, progress.part(0, 0.55), afresh=afresh)
    if earlier and earlier.source == source:
        corpus = earlier.store.corpus
    else:
        source = replace(source, shape=with_task(collection, source.shape, progress.part(0.55, 0.55)))
        corpus = shape(collection, source.shape, progress.part(0.55, 0.58), remembered=True)
    memory.release()
    store = LabelStore(log, corpus, progress.part(0.58, 0.6))
    _ = store.snapshot.known_rows, store.snapshot.classes_known  # here, and not by the window that first asks
    text = resolved(text, corpus.documents)
    dataset = Dataset.build(labelled_corpus(store.snapshot), text, progress.part(0.6, 1), earlier_counts)
    return Loaded(source, collection, store, dataset, summarise(dataset), stamped)


S = TypeVar("S", bound=Settings)


def with_fix(fix: Fix, source: Source, text: TextSettings) -> tuple[Source, TextSettings]:
    def changed(settings: S) -> S:
        names = {declared.name for declared in settings.declared()}
        return settings.replace(**{name: value for name, value in fix.changes if name in names})

    return replace(source, reading=changed(source.reading), shape=changed(source.shape)), changed(text)


def import_notes(corpus: ShapedCorpus) -> list[str]:
    """What was done unasked."""
    return [f"Note on {remark.path}: {remark.reason}" for remark in corpus.report.remarks if remark.quiet]


class Headline(NamedTuple):
    text: str = ""
    fixes: tuple[Fix, ...] = ()


def _sentence(remark: Remark, corpus_name: str) -> str:
    return remark.reason if remark.path == corpus_name else f"{remark.path}: {remark.reason}"


def headlines(report: ImportReport, corpus_name: str) -> tuple[Headline, Headline]:
    """The one warning to show beside a corpus, and one quiet line. All that can be undone is undone together."""
    pressing = sorted(
        (each for each in report.remarks if each.asks or each.notable), key=lambda each: (not each.asks, not each.fixes)
    )
    skipped = [f"{counted(len(report.skipped), 'item was', 'items were')} skipped."] * bool(report.skipped)
    said = [*skipped, *(_sentence(each, corpus_name) for each in pressing[:1])]
    warning = Headline(" ".join(said), pressing[0].fixes if pressing else ())
    quiet = sorted((each for each in report.remarks if each.quiet), key=lambda each: not each.fixes)
    undone = [each for each in quiet if [fix.title for fix in each.fixes] == [UNDO]]
    if quiet and quiet[0] not in undone:
        return warning, Headline(_sentence(quiet[0], corpus_name), quiet[0].fixes)
    undo = Fix(UNDO, tuple(change for each in undone for change in each.fixes[0].changes))
    return warning, Headline(" ".join(each.reason for each in undone), (undo,) * bool(undone))
