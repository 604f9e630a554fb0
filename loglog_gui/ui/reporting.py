"""Gathering what is on show into the HTML report."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt

from ..engine.lexicon.profile import Profile
from ..engine.storage.report import Figure, write_report
from . import theme
from .plots import export
from .plots.word_histogram import WordHistogram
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
    return Figure(drawing, profile.sentence)


def save_report(words: WordsState, lab: LabState, path: Path) -> None:
    """With the pinned words, or else the word on show, and the run on show."""
    session, run = words.session, lab.run and replace(lab.run)
    figures = [_figure(words, profile) for profile in words.pinned_profiles or filter(None, [words.profile])]
    corpus = (session.loaded.dataset, session.loaded.summary) if session.loaded else None
    title = corpus[0].corpus.name if corpus else Path(session.source.path if session.source else path).name
    words.jobs.save(path, lambda job: write_report(path, title, corpus, figures, run))
