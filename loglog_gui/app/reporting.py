"""Gathering what is on show into the HTML report."""

from dataclasses import replace
from functools import partial

from ..engine.workflow.report import REPORT_FORMATS, Contents, write_report
from .saves import Output
from .workspace import Workspace


def report_output(workspace: Workspace, with_examples: bool, with_word: bool) -> Output:
    """With the shares, the run on show, and the pinned words or else, `with_word`, the word on show."""
    words, lab, session = workspace.words, workspace.lab, workspace.session
    assert session.source
    contents = Contents(
        title=workspace.project.path.stem if workspace.project.path else workspace.name,
        project=workspace.project.path.name if workspace.project.path else "",
        source=session.source,
        dataset=session.dataset,
        words=words.pinned_profiles or list(filter(None, [words.profile] * with_word)),
        run=lab.run and replace(lab.run),
        result=lab.index,
        shares=workspace.shares.estimate.maker(),
        with_examples=with_examples,
    )
    return Output("Export a report", f"{contents.title} report", REPORT_FORMATS, partial(write_report, contents))
