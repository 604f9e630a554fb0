"""The corpus in a few figures."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QWidget

from ...app.labels import LabelsState
from ...app.places import Place
from ...app.session import Change
from ...engine.analyses.summary import class_table, label_sentences, labels_wanted, task_sentence
from .. import theme
from ..plots.bars import LengthPlot
from ..widgets.basics import ElidedLabel, button, label, say_or_hide, tip
from ..widgets.layouts import column, panel, row
from ..widgets.shown import when_shown
from ..widgets.table_view import TableView

FIGURES = ("Documents", "Tokens", "Distinct words", "Median length")
NO_CLASSES = "No classes yet. Label some documents, and a model learns to label the rest."


class Overview(QWidget):
    def __init__(self, labels: LabelsState, list_class: Callable[[str], object]) -> None:
        super().__init__()
        self._session = session = labels.session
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
        self.classes.colour("class", lambda label: theme.series_colour(session.series_of([self._name(label)], 0)))
        self.labels_note = label(role="muted", wrap=True)
        self.go_label = button("Label documents", lambda: session.jump.emit(Place("label")), "primary")
        self.lengths = LengthPlot(session.jobs)
        self.lengths.setFixedHeight(150)
        heading = row(label("Document lengths", "section"), None, self.lengths.save_button())
        self.setLayout(
            column(
                tiles,
                self.labels_note,
                self.go_label,
                self.classes,
                heading,
                self.lengths,
                grow=self.classes,
                spacing=6,
            )
        )
        self.classes.picked.connect(lambda label: list_class(self._name(label)))
        after_labels = when_shown(self, self._show_classes)
        session.on(Change.CORPUS, self._show)
        session.on(Change.LABELS, after_labels)
        labels.changed.connect(after_labels)
        self._show()

    def _show(self) -> None:
        dataset, summary = self._session.dataset, self._session.summary
        if dataset is None or summary is None:
            self.classes.forget()
            return
        corpus, tests = dataset.corpus, len(dataset.corpus.targets.test_rows)
        terms = "words and phrases" if dataset.settings.ngrams > 1 else "words"

        def kept(noun: str, after: int, before: int) -> tuple[float, str]:
            return after, noun if after == before else f"{noun} kept of {before:,}"

        noun = "document" if len(corpus) == 1 else "documents"
        shown = [
            (len(corpus), f"{noun}, {tests:,} to test" if tests else noun),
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
        self.lengths.set_bins(*summary.length_bins)
        self.classes.select(None)
        self._show_classes()

    def _name(self, label: int) -> str:
        return self.classes.cell_text("class", label)

    def _show_classes(self) -> None:
        if (loaded := self._session.loaded) is None:
            return
        corpus = loaded.dataset.corpus
        chosen = None if self.classes.chosen is None else self._name(self.classes.chosen)
        names = corpus.targets.scheme.outputs
        self.classes.chosen = names.index(chosen) if chosen in names else None
        self.classes.set_table(class_table(corpus.targets))
        snapshot = loaded.store.snapshot
        wanted = labels_wanted(corpus.targets)
        sentences = (
            [task_sentence(corpus.targets), *label_sentences(snapshot), wanted] if snapshot.outputs else [NO_CLASSES]
        )
        say_or_hide(self.labels_note, " ".join(filter(None, sentences)))
        self.go_label.setVisible(bool(wanted))
        self.classes.horizontalHeader().setVisible(bool(names))
