"""Gathering what is on show into the HTML report."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from ..engine.lexicon.profile import Profile
from ..engine.views.report import Figure
from ..engine.views.word_sentence import word_sentence
from ..engine.workflow.report import Contents, write_report
from ..engine.workflow.state.saves import Output
from ..engine.workflow.state.words import WordsState
from ..engine.workflow.state.workspace import Workspace
from . import theme
from .plots import export
from .plots.word_histogram import WordHistogram


def _figure(words: WordsState, profile: Profile) -> Figure:
    plot = WordHistogram(words.session)
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.profile, plot.shown = profile, words.curves
    plot.resize(520, 340)
    with theme.on_paper():
        plot.show()
        drawing = export.capture(plot.view, "svg")()
    plot.hide()
    plot.deleteLater()
    return Figure(drawing, word_sentence(profile))


def report(workspace: Workspace, with_examples: bool, with_word: bool) -> Output:
    """With the shares, the run on show, and the pinned words or else, `with_word`, the word on show."""
    words, lab = workspace.words, workspace.lab
    figures = [
        _figure(words, profile) for profile in words.pinned_profiles or filter(None, [words.profile] * with_word)
    ]
    contents = Contents(
        title=workspace.project.path.stem if workspace.project.path else workspace.name,
        loaded=workspace.session.loaded,
        figures=figures,
        run=lab.run and replace(lab.run),
        result=lab.index,
        shares=workspace.shares.maker(),
        with_examples=with_examples,
    )
    return Output("Export a report", f"{contents.title} report", {"html": "Web page"}, partial(write_report, contents))
