"""Gathering what is on show into the HTML report."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt

from ..engine.base.progress import Progress
from ..engine.lexicon.profile import Profile
from ..engine.views.report import Figure, report_page
from ..engine.views.word_sentence import word_sentence
from ..engine.workflow.export import export_report
from ..engine.workflow.state.lab import LabState
from ..engine.workflow.state.saves import Output
from ..engine.workflow.state.words import WordsState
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


def report(words: WordsState, lab: LabState, title: str) -> Output:
    """With the pinned words, or else the word on show, and the run on show."""
    loaded, run = words.session.loaded, lab.run and replace(lab.run)
    figures = [_figure(words, profile) for profile in words.pinned_profiles or filter(None, [words.profile])]
    corpus = (loaded.dataset, loaded.summary) if loaded else None
    selection = loaded.source.shape.selection if loaded else ""

    def write(path: Path, job: Progress) -> None:
        export_report(report_page(title, corpus, figures, run, selection), path)

    return Output("Export a report", f"{title} report", {"html": "Web page"}, write)
