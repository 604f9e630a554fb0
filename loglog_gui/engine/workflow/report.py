"""Gathering the findings, and every warning about them, into the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..analyses.active_learning.agreement import agreement
from ..analyses.active_learning.decisions import including_class
from ..analyses.active_learning.flow import flow_of
from ..analyses.shares.use_case import Estimated, Lack, Unanswered, ask_for_shares
from ..analyses.summary import summarise
from ..analyses.words.profile import Profile
from ..analyses.words.use_case import word_figures
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.wording import without_flags
from ..corpus.settings import Source
from ..evaluation.run import Run, model_label_notes
from ..evaluation.use_case import comparison_warnings
from ..features.dataset import Dataset
from ..labels.snapshot import LabelSnapshot
from ..report.page import Findings, report_page
from .export import export_report
from .load import import_notes, import_warnings
from .saved_projects import at_present_place
from .work import Work

REPORT_FORMATS = {"html": "Web page"}
OUTDATED = "The classifiers' results date from before the corpus, its labels or its settings were last changed."


@dataclass(frozen=True, eq=False)
class Contents:
    title: str
    project: str  # the name of its file, or empty
    source: Source
    dataset: Dataset | None  # a project's results can be reported without its corpus
    words: Callable[[Progress], Sequence[Profile]] | None
    run: Run | None
    result: int | None  # of the run, whose classes are shown; by default its best
    shares: Callable[[Progress], Estimated | Unanswered] | None
    with_examples: bool
    snapshot: LabelSnapshot | None = None


def _why_no_shares(lacking: Unanswered, dataset: Dataset) -> list[str]:
    if not dataset.corpus.targets.classes:  # nobody has asked for any
        return []
    remedy = " Say whether they were on the Results page." if lacking.lack is Lack.ANSWER else ""
    return [f"No shares are given. {lacking.reason}{remedy}"]


def write_report(contents: Contents, path: Path, progress: Progress) -> None:
    dataset, run = contents.dataset, contents.run
    outcome = contents.shares(progress.part(0, 0.6)) if contents.shares else None
    warnings = []
    try:
        words = contents.words(progress.part(0.6, 0.9)) if contents.words else ()
    except LogLogError as refusal:
        words = ()
        warnings.append(f"No word is shown. {refusal}")
    if isinstance(outcome, Estimated):
        warnings += outcome.warnings
    elif outcome and dataset:
        warnings += _why_no_shares(outcome, dataset)
    if run:
        run = replace(run, source=at_present_place(run, contents.source))
        warnings += [OUTDATED] if dataset and dataset.fingerprint != run.comparison.fingerprint else []
        warnings += [*comparison_warnings(run.comparison), *model_label_notes(run.origins)]
    if dataset:
        warnings += [*import_warnings(dataset.corpus), *import_notes(dataset.corpus)]
    shares = outcome.shares if isinstance(outcome, Estimated) else None
    agreed = agreement(contents.snapshot) if contents.snapshot else None
    codebook = contents.snapshot.codebook if contents.snapshot else ()
    including = including_class(contents.snapshot) if contents.snapshot else ""
    findings = Findings(
        shares,
        contents.result,
        list(map(without_flags, warnings)),
        contents.with_examples,
        contents.project,
        agreed,
        codebook,
        flow_of(contents.snapshot, including) if contents.snapshot and including else None,
    )
    corpus = (dataset, summarise(dataset)) if dataset else None
    selection = contents.source.shape.selection if dataset else ""
    export_report(report_page(contents.title, corpus, words, run, selection, findings), path)


def report_on(work: Work, path: Path, with_examples: bool, progress: Progress) -> None:
    """What the window would report on opening the project."""
    if (saved := work.saved) is None:
        raise LogLogError("A report is of a project or a pack. Open the corpus in the window, and save one.")
    project = saved.project
    contents = Contents(
        title=Path(saved.name).stem,
        project=saved.name,
        source=work.source,
        dataset=work.dataset,
        words=partial(word_figures, work.dataset, project.pinned) if project.pinned else None,
        run=saved.run or next(reversed(project.runs), None),
        result=None,
        shares=partial(ask_for_shares, work.dataset, project.shares, snapshot=work.store.snapshot),
        with_examples=with_examples,
        snapshot=work.store.snapshot,
    )
    write_report(contents, path, progress)
