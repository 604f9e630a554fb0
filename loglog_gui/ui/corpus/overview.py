"""The corpus in a few figures."""

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from ...engine.base.table import Column, Table
from ...engine.base.wording import counted
from ...engine.workflow.state.session import Session
from .. import theme
from ..plots.bars import LengthPlot
from ..widgets.basics import ElidedLabel, label, tip
from ..widgets.layouts import column, panel, row
from ..widgets.table_view import TableView

FIGURES = ("Documents", "Tokens", "Distinct words", "Median length")


class Overview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.figures = {name: label(role="title") for name in FIGURES}
        self.captions = {name: ElidedLabel(name, "caption") for name in FIGURES}
        tiles = QGridLayout()
        tiles.setSpacing(6)
        for place, name in enumerate(FIGURES):
            tiles.addWidget(
                panel(column(self.figures[name], self.captions[name], margin=8, spacing=0), "tile"), *divmod(place, 2)
            )
            tiles.setColumnStretch(place % 2, 1)
        self.classes = TableView(session.jobs, "Classes", stretch=["class"])
        self.classes.colour("class", theme.series_colour)
        self.labels_note = label(role="muted", wrap=True)
        self.lengths = LengthPlot(session.jobs)
        self.lengths.setFixedHeight(150)
        heading = row(label("Document lengths", "section"), None, self.lengths.save_button())
        self.setLayout(
            column(tiles, self.labels_note, self.classes, heading, self.lengths, grow=self.classes, spacing=6)
        )
        session.dataset_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        dataset, summary = self._session.dataset, self._session.summary
        if dataset is None or summary is None:
            self.classes.clear()
            return
        corpus, tests = dataset.corpus, len(dataset.corpus.targets.test_rows)
        terms = "words and phrases" if dataset.settings.ngrams > 1 else "words"

        def kept(noun: str, after: int, before: int) -> tuple[float, str]:
            return after, noun if after == before else f"{noun} kept of {before:,}"

        shown = [
            (len(corpus), f"documents, {tests:,} to test" if tests else "documents"),
            kept("tokens", summary.tokens, summary.tokens_before),
            kept(
                f"distinct {terms}" if summary.vocabulary == summary.vocabulary_before else terms,
                summary.vocabulary,
                summary.vocabulary_before,
            ),
            (summary.median_length, "tokens, median length"),
        ]
        for name, (value, caption) in zip(FIGURES, shown, strict=True):
            self.figures[name].setText(f"{value:,.0f}")
            self.captions[name].setText(caption)
        self.figures["Tokens"].setToolTip(tip("Running words: every occurrence counts."))
        parts = (
            {"Train": corpus.targets.train_rows, "Test": corpus.targets.test_rows}
            if tests
            else {"Documents": corpus.targets.train_rows}
        )
        sizes = [Column(name.lower(), name, corpus.targets.class_sizes(rows), ",") for name, rows in parts.items()]
        self.classes.select(None)
        self.classes.set_table(
            Table([Column("class", "Class", corpus.targets.classes), *sizes], np.arange(len(corpus.targets.classes)))
        )
        unlabelled = len(corpus) - int(corpus.targets.class_sizes().sum())
        note = f"{counted(unlabelled, 'document has', 'documents have')} no class." if unlabelled else ""
        self.labels_note.setText(
            note if corpus.targets.classes else "No classes. To train a classifier, give each class a sub-folder."
        )
        self.classes.horizontalHeader().setVisible(bool(corpus.targets.classes))
        self.labels_note.setVisible(bool(unlabelled))
        self.lengths.set_bins(*summary.length_bins)
