"""Opening a second corpus for keyness, read as the first was."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...engine.base.wording import counted
from ...engine.corpus.settings import Source
from ...engine.features.dataset import Dataset
from ...engine.workflow.load import load_second_corpus
from ..corpus.table_dialog import ask_for_source
from ..jobs import Job
from ..state.words import WORDS, WordsState


def _read(state: WordsState, second: Source, own_settings: bool) -> None:
    if (loaded := state.session.loaded) is None:
        return
    first = replace(loaded.source, reading=second.reading) if own_settings else loaded.source

    def work(job: Job) -> Dataset:
        corpus = load_second_corpus(second.path, first, loaded.dataset.corpus.documents.columns, job.part(0, 0.6))
        return Dataset.build(corpus, loaded.dataset.settings, job.part(0.6, 1))

    def done(dataset: Dataset) -> None:
        state.compare_with(dataset)
        report = dataset.corpus.report  # which has no tab of its own
        doubts = [remark.reason for remark in report.remarks if remark.notable]
        if skipped := report.skipped:
            number = counted(len(skipped), "item was", "items were")
            doubts.append(f"{number} skipped, starting with {skipped[0].path}: {skipped[0].reason}")
        if doubts:
            state.jobs.problem.emit(" ".join([f"About “{dataset.corpus.documents.name}”:", *doubts]))

    state.jobs.run(WORDS + "second corpus", work, done, "Opening the second corpus")


def open_second_corpus(parent: QWidget, state: WordsState, path: Path) -> None:
    def chosen(second: Source) -> None:
        _read(state, second, own_settings=second != Source(str(path)))

    if (dataset := state.session.dataset) and dataset.corpus.documents.columns.text:
        chosen(Source(str(path)))
    else:  # a folder has no columns for a table to follow
        ask_for_source(parent, state.jobs, path, chosen, labelled=False)
