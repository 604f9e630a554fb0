"""Gathering the findings, and every warning about them, into the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base.progress import Progress
from ..evaluation.run import Run
from ..views.label_origins import model_label_notes
from ..views.report import Figure, Findings, report_page
from .compare import comparison_warnings
from .export import export_report
from .load import Loaded, import_warnings
from .shares import Estimated, Lack, Unanswered

OUTDATED = "The classifiers' results date from before the corpus, its labels or its settings were last changed."


@dataclass(frozen=True, eq=False)
class Contents:
    title: str
    loaded: Loaded | None
    figures: Sequence[Figure]
    run: Run | None
    result: int  # of the run, whose classes are shown
    shares: Callable[[Progress], Estimated | Unanswered] | None
    with_examples: bool


def _why_no_shares(lacking: Unanswered, loaded: Loaded) -> list[str]:
    if not loaded.dataset.corpus.targets.classes:  # nobody has asked for any
        return []
    remedy = " Say whether they were on the Results page." if lacking.lack is Lack.ANSWER else ""
    return [f"No shares are given. {lacking.reason}{remedy}"]


def write_report(contents: Contents, path: Path, progress: Progress) -> None:
    loaded, run = contents.loaded, contents.run
    outcome = contents.shares(progress.part(0, 0.9)) if contents.shares else None
    warnings = []
    if isinstance(outcome, Estimated):
        warnings += outcome.warnings
    elif outcome and loaded:
        warnings += _why_no_shares(outcome, loaded)
    if run:
        warnings += [OUTDATED] if loaded and loaded.dataset.fingerprint != run.comparison.fingerprint else []
        warnings += [*comparison_warnings(run.comparison), *model_label_notes(run.origins)]
    if loaded:
        warnings += import_warnings(loaded.dataset.corpus)
    shares = outcome.shares if isinstance(outcome, Estimated) else None
    findings = Findings(shares, contents.result, warnings, contents.with_examples)
    corpus = (loaded.dataset, loaded.summary) if loaded else None
    selection = loaded.source.shape.selection if loaded else ""
    export_report(report_page(contents.title, corpus, contents.figures, run, selection, findings), path)
