"""The open corpus with its settings, and the way that pages ask for a jump."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from ...engine.corpus.builder import Collection
from ...engine.corpus.loading import collect
from ...engine.corpus.settings import Source
from ...engine.corpus.shaping import shape
from ...engine.storage.project import absolute
from ...engine.text.dataset import Dataset
from ...engine.text.settings import TextSettings
from ...engine.text.summary import Summary, summarise
from ..jobs import Job, JobRunner

OPEN = "open"
ON_DATASET = "dataset/"  # jobs whose keys start so mean nothing once the dataset has changed
ON_RESULTS = "results/"  # and these, once other work is opened


@dataclass(frozen=True, eq=False)
class Loaded:
    source: Source
    collection: Collection
    dataset: Dataset
    summary: Summary


def load(source: Source, text: TextSettings, job: Job, earlier: Loaded | None = None) -> Loaded:
    """Repeats only the steps whose settings differ from those of `earlier`."""
    if earlier and replace(source, shape=earlier.source.shape) != earlier.source:
        earlier = None
    collection = earlier.collection if earlier else collect(source, job.part(0, 0.55))
    known = earlier.dataset if earlier and earlier.source == source else None
    corpus = known.corpus if known else shape(collection, source.shape, job.part(0.55, 0.6), remembered=True)
    if known and known.settings.replace(min_df=text.min_df, max_df=text.max_df, max_words=text.max_words) == text:
        dataset = known.under(text, job)
    else:
        dataset = Dataset.build(corpus, text, job.part(0.6, 1))
    return Loaded(source, collection, dataset, summarise(dataset))


class Session(QObject):
    opening = Signal()
    opened = Signal()  # other work altogether; `dataset_changed` follows
    dataset_changed = Signal()
    edited = Signal()  # something that a project file would hold
    jump = Signal(object)  # to a Place
    leaving = Signal()  # what is on show is about to change, and Back should return to it

    def __init__(self, jobs: JobRunner, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.source: Source | None = None  # known even while a project's corpus is missing
        self.text = TextSettings()
        self.loaded: Loaded | None = None

    @property
    def dataset(self) -> Dataset | None:
        return self.loaded.dataset if self.loaded else None

    @property
    def summary(self) -> Summary | None:
        return self.loaded.summary if self.loaded else None

    def series_of(self, classes: Sequence[str], label: int) -> int:
        """The colour of a model's class: the one it has in the corpus, if the model is of this corpus."""
        own = self.dataset.corpus.classes if self.dataset else ()
        return own.index(classes[label]) if set(classes) <= set(own) else label

    def begin(self, source: Source, text: TextSettings, loaded: Loaded | None) -> None:
        """Put away the work that is open."""
        self.jobs.cancel(ON_DATASET, ON_RESULTS)
        self.source, self.text, self.loaded = source, text, loaded
        self.opened.emit()
        self.dataset_changed.emit()

    def open(self, source: Source) -> None:
        """The corpus that is open stays open until the new one is ready."""
        text = TextSettings()
        self.opening.emit()
        self.jobs.run(
            OPEN,
            lambda job: load(absolute(source), text, job),
            lambda loaded: self.begin(loaded.source, text, loaded),
            "Opening the corpus",
        )

    def rework(
        self,
        source: Source | None = None,
        text: TextSettings | None = None,
        then: Callable[[], object] | None = None,
        refused: Callable[[str], object] | None = None,
    ) -> None:
        """The same work under other settings. Results stay, and are marked as out of date."""
        if (wanted := source or self.source) is None:
            return
        settings, earlier = text or self.text, self.loaded

        def done(loaded: Loaded) -> None:
            changed = (loaded.source, settings) != (self.source, self.text)
            self.jobs.cancel(ON_DATASET)
            self.source, self.text, self.loaded = loaded.source, settings, loaded
            self.dataset_changed.emit()
            if changed:
                self.edited.emit()
            if then:
                then()

        self.jobs.run(
            OPEN, lambda job: load(absolute(wanted), settings, job, earlier), done, "Reading the corpus", refused
        )
