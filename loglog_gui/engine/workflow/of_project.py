"""The analyses that take something from a project: its labels, and what the user chose or named."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..analyses.active_learning.agreement import Agreement, agreement, agreement_table
from ..analyses.active_learning.decisions import including_class, screened_ris
from ..analyses.active_learning.flow import flow_of
from ..analyses.active_learning.simulation import Finding, Learning, SimulationSettings
from ..analyses.active_learning.use_case import FIRST_PASS, exported_labels, simulate
from ..analyses.shares.settings import ShareSettings
from ..analyses.shares.use_case import Estimated, estimate_shares
from ..analyses.themes.themes import Themes, ThemeSettings
from ..analyses.themes.use_case import find_themes
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of
from ..corpus.settings import ShapeSettings, Source
from ..corpus.shaping.shaping import read_guesses
from ..corpus.shaping.targets import with_answer
from ..files.guard import suffix
from ..labels.snapshot import LabelSnapshot
from ..report.screening import screening_methods
from ..training.pool import Pool, PoolMaker
from .export import RIS, TABLE_SUFFIXES, export_ris, export_table, protecting
from .work import Work


def shares_of(
    work: Work,
    settings: ShareSettings,
    progress: Progress,
    random_labels: str | None = None,
    predictions: str | None = None,
) -> Estimated:
    """The last two stand in for the corpus's own settings."""
    snapshot = work.store.snapshot
    corpus = snapshot.corpus
    if random_labels:
        corpus = replace(corpus, targets=with_answer(corpus.targets, random_labels))
    if predictions:
        if key_of(predictions) == key_of(corpus.targets.label_field):
            raise LogLogError(f"“{predictions}” was read as the labels. Give predictions= when loading the corpus.")
        task = corpus.targets.task
        shape = work.source.shape.replace(predictions=predictions, task=task.kind, scale=task.scale)
        corpus = replace(corpus, guesses=read_guesses(corpus.documents, predictions, shape, progress))
    return estimate_shares(work.dataset, settings, progress, replace(snapshot, corpus=corpus))


def themes_of(work: Work, settings: ThemeSettings, progress: Progress) -> Themes:
    """Under the names that the user gave them."""
    if work.saved is None:
        return find_themes(work.dataset, settings, progress)
    project = work.saved.project
    dataset = replace(work.dataset, encoded=None) if project.themes.words_only else work.dataset
    return find_themes(dataset, settings, progress, method=project.themes.method).renamed(project.theme_names)


def export_labels(
    pool: PoolMaker | None,
    snapshot: LabelSnapshot,
    notes: Mapping[int, str],
    path: Path,
    progress: Progress,
    code_columns: bool = False,
) -> None:
    if suffix(path) == RIS:
        export_ris(screened_ris(snapshot, notes, progress), path)
        return
    table = exported_labels(pool, snapshot, notes, progress.part(0, 0.6), code_columns)
    export_table(table, path, progress.part(0.6, 1))


def export_labels_of(work: Work, path: Path, progress: Progress, code_columns: bool = False) -> list[str]:
    """Returns what its reader should know."""
    snapshot = work.store.snapshot
    export_labels(partial(Pool.for_labelling, work.dataset), snapshot, work.store.notes(), path, progress, code_columns)
    return [FIRST_PASS] if snapshot.is_guided and not len(snapshot.known_rows) and suffix(path) != RIS else []


def screening_of(work: Work) -> dict[str, Any] | None:
    """PRISMA's counts, with the paragraph for a paper. None if no class was sought."""
    if not (including := including_class(work.store.snapshot)):
        return None
    flow = flow_of(work.store.snapshot, including)
    return flow.as_record() | {"methods": screening_methods(flow)}


def simulation_of(work: Work, find: str, settings: SimulationSettings, progress: Progress) -> Learning | Finding:
    return simulate(work.dataset, find, settings, progress, work.store.snapshot.codebook)


def agreement_of(
    work: Work, files: Iterable[tuple[str, str]], empty: str, output: Path | None, progress: Progress
) -> tuple[Agreement, list[str]]:
    """Of the project's coders and those of `files`, each after its coder's name if that is given. With warnings."""
    from .coder_labels import with_coders  # which brings in the project's format, and so every analysis

    sources = [(name, Source(path, shape=ShapeSettings(empty=empty))) for name, path in files]
    with protecting([Path(source.path) for _, source in sources], filter(None, [output]), TABLE_SUFFIXES):
        snapshot, warnings = with_coders(work.store, sources, progress.part(0, 0.8))
        if (found := agreement(snapshot)) is None:
            raise LogLogError("No document has labels from two coders. Name a file of another coder's labels.")
        if output:
            export_table(agreement_table(found), output, progress.part(0.8, 1))
    return found, warnings
