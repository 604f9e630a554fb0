"""What a command or a program works on: a corpus, or a project's with the labels that were given in LogLog."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..analyses.dictionary.dictionary import Dictionary
from ..analyses.dictionary.reading import read_dictionary
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.progress import Progress
from ..base.wording import counted, listed
from ..corpus.report import Remark
from ..corpus.settings import ImportSettings, ShapeSettings, Source
from ..corpus.shaping.targets import ShapedCorpus
from ..encoders.settings import EncoderSettings
from ..encoders.store import Encoder, NoEncoder, find_encoder, open_encoder
from ..evaluation.run import Run
from ..features.dataset import Dataset, fingerprint_of
from ..labels.log import Edit, LabelLog
from ..labels.overlay import labelled_corpus
from ..labels.store import LabelStore
from ..runtime.cluster import Cluster
from ..tasks.codebook import Codebook
from ..text.diagnostics import resolved
from ..text.settings import TextSettings
from .encode import Announce, encoded_by, with_encoder
from .load import load_dataset, remembered_corpus
from .saved_projects import SavedProject, is_project, settings_for


@dataclass(frozen=True, eq=False)
class Work:
    source: Source
    dataset: Dataset  # with the user's labels
    saved: SavedProject | None = None
    _store: LabelStore | None = None

    @lazy
    def store(self) -> LabelStore:
        return self._store or LabelStore(LabelLog(), self.dataset.corpus, Progress())


def source_for(
    path: str, test: str, of_reading: Mapping[str, Any], of_shape: Mapping[str, Any], saved: SavedProject | None
) -> Source:
    """From the import and shaping settings that are given by name."""
    if is_project(test):
        raise LogLogError("Test documents cannot be a project. Save its labels as a table, and name that.")
    reading = settings_for(ImportSettings, of_reading, saved)
    shaping = settings_for(ShapeSettings, of_shape, saved)
    if saved is None:
        return Source(path, test, reading, shaping)
    if missing := next((each for each in saved.source.paths if not each.exists()), None):
        raise LogLogError(
            f"The data of “{saved.name}” is missing: “{missing}”. Put it back, or find it in the window and save."
        )
    return Source(saved.source.path, test or saved.source.test, reading, shaping)


def store_of_run(run: Run, edits: Sequence[Edit], corpus: ShapedCorpus, progress: Progress) -> LabelStore | None:
    """The labels as they were when it was trained. None if `corpus` is no longer what it was then."""

    def is_the_runs(labelled: ShapedCorpus) -> bool:
        return fingerprint_of(labelled, run.comparison.text_settings) == run.comparison.fingerprint

    latest = LabelStore(LabelLog(edits), corpus, progress.part(0, 0.1))
    if is_the_runs(labelled_corpus(latest.snapshot)):
        return latest
    if is_the_runs(corpus):
        return LabelStore(LabelLog(), corpus, progress.part(1, 1))
    for length, snapshot in latest.stages(run.origins.from_user if run.origins else 0, progress.part(0.1, 0.9)):
        if is_the_runs(labelled_corpus(snapshot)):
            return LabelStore(LabelLog(edits[:length]), corpus, progress.part(0.9, 1))
    return None


def _store_of(saved: SavedProject, corpus: ShapedCorpus, progress: Progress) -> LabelStore:
    edits = saved.project.label_edits
    if saved.run is None:
        return LabelStore(LabelLog(edits), corpus, progress)
    if (store := store_of_run(saved.run, edits, corpus, progress)) is None:
        raise LogLogError(
            f"Run {saved.run.number} of “{saved.name}” cannot be repeated, "
            "since its documents, or the way that they are read, have changed."
        )
    return store


def _with_remarks(saved: SavedProject, store: LabelStore, is_as_saved: bool) -> ShapedCorpus:
    corpus = store.corpus
    reasons = []
    if is_as_saved and not saved.run and corpus.fingerprint != saved.project.fingerprint:
        reasons.append("Its corpus has changed since it was saved.")
    if store.unmatched:
        reasons.append(f"{counted(len(store.unmatched), 'label matches', 'labels match')} no document here.")
    remarks = (*corpus.report.remarks, *(Remark(saved.name, reason, notable=True) for reason in reasons))
    return replace(labelled_corpus(store.snapshot), report=replace(corpus.report, remarks=remarks))


def load_work(source: Source, text: TextSettings, saved: SavedProject | None, progress: Progress) -> Work:
    if saved is None:
        return Work(source, load_dataset(source, text, progress))
    store = _store_of(saved, remembered_corpus(source, progress.part(0, 0.45)), progress.part(0.45, 0.5))
    corpus = _with_remarks(saved, store, source == saved.source)
    return Work(source, Dataset.build(corpus, resolved(text, corpus.documents), progress.part(0.5, 1)), saved, store)


def _own_encoder(saved: SavedProject) -> Encoder | None:
    """Opening a project never downloads one."""
    try:
        if saved.run:
            return find_encoder(saved.run.comparison.encoder) if saved.run.comparison.encoder else None
        return open_encoder(saved.project.encoder) if saved.project.encoder.encoder else None
    except NoEncoder as refusal:
        remedy = 'Give its name or folder after --encoder, or do without it: --encoder "".'
        raise NoEncoder(f"“{saved.name}” uses an encoder. {refusal.reason}", remedy) from None


def with_its_encoder(
    work: Work,
    given: Mapping[str, Any],
    progress: Progress,
    announce: Announce = lambda sentence: None,
    cluster: Cluster | None = None,
) -> Work:
    """The one that the `given` settings name, or else the project's."""
    if work.saved and not given:
        encoder = _own_encoder(work.saved)
        dataset = encoded_by(encoder, work.dataset, progress, announce, cluster) if encoder else work.dataset
    else:
        own = work.saved.project.encoder if work.saved and given.get("encoder") else EncoderSettings()
        is_own = own.encoder == given.get("encoder")  # named only to allow its download
        settings = own.replace(**given) if is_own else EncoderSettings(**given)
        dataset = with_encoder(work.dataset, settings, progress, announce, cluster)
    return replace(work, dataset=dataset)


def with_codebook(work: Work, codebook: Codebook, progress: Progress) -> Work:
    """In place of any that its project has. `work` stays as it is."""
    store = LabelStore(LabelLog(work.store.log.edits), work.store.corpus, progress)
    before = store.snapshot.outputs
    store.apply(store.defining(codebook))
    remarks = []
    snapshot = store.snapshot
    if before and (new := [name for name in snapshot.outputs if name not in before]):
        remarks.append(f"No label so far is {listed(new)}.")
    if lacking := [name for name in before if snapshot.code(name) not in snapshot.codebook]:
        remarks.append(f"It lacks {listed(lacking)}, for which the name alone stands in.")
    if len(snapshot.scheme.values):
        remarks = ["A model of a rating does not start from definitions."]
    corpus = work.dataset.corpus
    notable = (Remark("The codebook", reason, notable=True) for reason in remarks)
    corpus = replace(corpus, report=replace(corpus.report, remarks=(*corpus.report.remarks, *notable)))
    return replace(work, dataset=replace(work.dataset, corpus=corpus), _store=store)


def dictionary_for(path: Path | None, saved: SavedProject | None, progress: Progress) -> Dictionary:
    """That in the file, or else the project's own."""
    if path:
        return read_dictionary(path, progress)
    if not (saved and saved.project.dictionary.lines):
        raise LogLogError("Name the dictionary: a table of category and word, or a LIWC .dic file.")
    return saved.project.dictionary
