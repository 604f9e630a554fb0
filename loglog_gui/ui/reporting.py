"""Gathering what is on show into the HTML report."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt

from ..engine.io.exports import write_report
from ..engine.lexicon.profile import Profile
from ..engine.views.report import Figure, report_page
from ..engine.views.word_sentence import word_sentence
from . import theme
from .jobs import Job
from .plots import export
from .plots.word_histogram import WordHistogram
from .saves import Output
from .state.lab import LabState
from .state.words import WordsState


def _figure(words: WordsState, profile: Profile) -> Figure:
    plot = WordHistogram(words.jobs)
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

    def write(path: Path, job: Job) -> None:
        write_report(report_page(title, corpus, figures, run, selection), path)

    return Output("Export a report", f"{title} report", {"html": "Web page"}, write)
