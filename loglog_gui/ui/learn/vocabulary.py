"""The whole vocabulary at once, and how the word models compare on it."""

from PySide6.QtWidgets import QWidget

from ...app.word_tools import WordTools
from ...app.words import RIVALS, WordsState
from ...engine.analyses.words.distribution_model import DistributionModel
from ...engine.analyses.words.model_comparison import BANDS, model_comparison_table, verdict
from ...engine.distributions.registry import RIVALS as WORD_MODELS
from .. import theme
from ..plots.bars import Bar, BarPlot
from ..plots.vocabulary import CloudPlot
from ..widgets.basics import Choice, ElidedLabel, label
from ..widgets.exporter import Exporter, Offer
from ..widgets.layouts import card, column, row, splitter
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView

CLOUDS = {
    "map": ("Burstiness map", "Of two equally common words, the higher one comes in stronger bursts."),
    "zipf": ("Zipf plot", "Each word's count against its rank. In most text it falls about as 1 / rank."),
}


class VocabularyView(QWidget):
    def __init__(self, state: WordTools) -> None:
        super().__init__()
        self._state = state
        self.kind = Segments(CLOUDS, lambda: state.choose_cloud(self.kind.value))
        self.plot = CloudPlot(state.jobs, "Vocabulary")
        self.caption = label(role="muted", wrap=True)
        self.setLayout(
            column(card(row(self.kind, None, self.plot.save_button()), self.plot, self.caption, grow=self.plot))
        )
        self.plot.word_clicked.connect(state.words.jump_to)
        while_shown(self, state.cloud.wanted)
        state.cloud.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.caption.setText(f"{CLOUDS[self._state.cloud_kind][1]} Click a word to see its histogram.")
        self.plot.set_cloud(self._state.cloud.value)


class RivalsView(QWidget):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self._state = state
        self.band = Choice("Frequency band", self._show_band, letters=12)
        self.plot = BarPlot(state.jobs, "Word models against log-log")
        self.verdict = label(wrap=True)
        self.method = ElidedLabel(role="caption")
        self.view = TableView(state.jobs, "Held-out likelihood", stretch=["model"])
        self.view.colour("model", lambda row: theme.series_colour(theme.model_series(row)))
        self.export = Exporter(state.jobs, self._model, self._offer)
        title = ElidedLabel("Which model predicts unseen documents best?", "heading")
        chart = card(
            row(title, self.band, self.plot.save_button(), grow=title), self.plot, self.verdict, grow=self.plot
        )
        table = card(row(self.method, self.export, self.view.save_button(), grow=self.method), self.view, margin=8)
        self._stack = OrEmpty(splitter("rivals", {chart: 42, table: 58}, vertical=True), "scale-balance")
        self.setLayout(column(self._stack))
        self.view.select(0)
        state.fits_changed.connect(self._show)
        state.lexicon_changed.connect(self._show)
        state.jobs.changed.connect(self._show_wait)
        self._show()

    def _show_wait(self) -> None:
        state = self._state
        if state.model_comparison:
            self._stack.show_content()
        elif state.judged:
            self._stack.say(
                "Too few documents", "The models are compared on held-out documents, and none can be spared."
            )
        elif state.jobs.running(RIVALS):
            self._stack.say(
                "Comparing the word models…", "Each is fitted, then scored on documents they have not seen."
            )
        else:
            self._stack.say("The models have not been compared", actions={"Compare": state.fit_rivals})

    def _show(self) -> None:
        self._show_wait()
        if model_comparison := self._state.model_comparison:
            self.band.offer({band: band for band in BANDS if band in model_comparison.scores}, self.band.currentData())
            self.method.setText(f"Nats per token; lower is better. {model_comparison.description}.")
            self.view.set_table(model_comparison_table(model_comparison), ("all", False))
            self._show_band()

    def _show_band(self) -> None:
        if (model_comparison := self._state.model_comparison) is None:
            return
        scores = model_comparison.scores[self.band.currentData()]
        judged = scores["loglog"].has_intervals
        bars = [
            Bar(
                WORD_MODELS[name].title,
                value,
                f"{value:+z.3f}",
                theme.model_series(series),
                (low, high) if judged else None,
            )
            for series, (name, (value, low, high)) in enumerate(
                (name, score.against_loglog) for name, score in scores.items()
            )
            if name != "loglog"
        ]
        title = "Nats per token more than log-log" + (", with paired 95% intervals" if judged else "")
        self.plot.set_bars(sorted(bars, key=lambda bar: bar.value), title)
        self.verdict.setText(verdict(scores))

    def _model(self) -> DistributionModel | None:
        lexicon, name = self._state.lexicon, list(WORD_MODELS)[self.view.chosen or 0]
        return DistributionModel.of_lexicon(lexicon, name) if lexicon and name in lexicon.fits else None

    def _offer(self) -> Offer | None:
        model = self._model()
        return (model.family.name, lambda progress: model) if model else None
