"""How the labelling is going."""

from functools import partial

from PySide6.QtWidgets import QProgressBar, QWidget

from ...app.encoder import EncoderState
from ...app.labelling import LabellingState
from ...app.places import Place
from ...app.shares import SharesState
from ...engine.analyses.active_learning import sentences as says
from ...engine.base.wording import counted
from ...engine.labels.annotations import Strategy
from ...engine.labels.snapshot import LabelSnapshot
from ..widgets.basics import button, label, say_or_hide
from ..widgets.encoder_link import encoder_link
from ..widgets.layouts import column, panel, row, rule, scrolling
from ..widgets.messages import QUIET, Notice
from ..widgets.shown import Disclosure
from .plots import ClaimPlot, HitsPlot, LearningCurve

PLOT_HEIGHT, SEARCH_PLOT_HEIGHT = 185, 150


class ProgressPanel(QWidget):
    def __init__(self, labelling: LabellingState, shares: SharesState, encoder: EncoderState) -> None:
        super().__init__()
        self._labelling = labelling
        self._shares = shares
        self.tally = label(wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Share labelled")
        self.skipped = button("", labelling.labels.bring_back_skipped, "link")
        self.skipped.setAccessibleName("Bring back the skipped documents")
        self.again = button("", partial(labelling.choose_queue, Strategy.AGAIN), "link")
        self.again.setAccessibleName("Read again for the new codes")
        self.headway = label(wrap=True)
        self.to_results = button("See the shares", lambda: labelling.session.jump.emit(Place("results")), "link")
        self._for_shares = panel(column(self.headway, row(self.to_results, None), rule(), spacing=4))
        self.warnings = Notice(QUIET)

        self.accuracy, self.interval = label(role="hero"), label(role="muted", wrap=True)
        self.curve = LearningCurve(labelling.jobs)
        self.trend, self.basis = label(wrap=True), label(role="caption", wrap=True)
        figure = row(self.accuracy, self.interval, self.curve.save_button(), grow=self.interval, spacing=10)
        self._scored = panel(column(figure, self.curve, self.trend, self.basis))
        self.unscored = label(role="muted", wrap=True)

        self.hits, self.read = label(role="hero"), label(role="muted", wrap=True)
        self.hits_plot = HitsPlot(labelling.jobs)
        self.claim_plot = ClaimPlot(labelling.jobs)
        self.vouching, self.stopping = label(wrap=True), label(role="muted", wrap=True)
        self.done = label(role="heading", wrap=True)  # on top, or someone at full speed would read on
        figure = row(self.hits, self.read, self.hits_plot.save_button(), grow=self.read, spacing=10)
        claim = row(self.vouching, self.claim_plot.save_button(), grow=self.vouching)
        self._hunted = panel(column(self.done, claim, self.claim_plot, self.stopping, rule(), figure, self.hits_plot))

        self.agreement = label(wrap=True)
        self.see_agreement = Disclosure("See the agreement")
        self.import_warnings = Notice()
        self._agreed = panel(column(label("Coders", "section"), self.agreement, self.see_agreement, rule()))
        self.curve.setFixedHeight(PLOT_HEIGHT)
        for plot in (self.claim_plot, self.hits_plot):
            plot.setFixedHeight(SEARCH_PLOT_HEIGHT)
        # The warnings come early, since the end of the panel may be scrolled out of sight.
        parts = (self.warnings, self.import_warnings, self._agreed, self._hunted, self._scored, self.unscored)
        below = scrolling(panel(column(self._for_shares, *parts, None)))
        self.encoder = encoder_link(encoder)
        heading = row(label("Progress", "section"), None, self.encoder)
        self.setLayout(
            column(
                heading, self.tally, self.bar, row(self.skipped, None), row(self.again, None), rule(), below, grow=below
            )
        )

    def show_progress(self) -> None:
        labelling = self._labelling
        if (snapshot := labelling.snapshot) is None:
            return
        self.encoder.setVisible(not labelling.is_blind)
        self.tally.setText(says.tally(snapshot))
        self.bar.setMaximum(max(len(snapshot) - says.blank_count(snapshot), 1))
        self.bar.setValue(int((~snapshot.wants_label).sum()) - says.blank_count(snapshot))
        skipped = int(snapshot.is_skipped.sum())
        self.skipped.setText(f"Bring back {skipped:,} skipped")
        self.skipped.setVisible(bool(skipped))
        again = len(snapshot.to_read_again) * (labelling.queue is not Strategy.AGAIN)
        say_or_hide(self.again, f"Read {again:,} again for new codes" * bool(again))
        headway = self._shares.headway if labelling.queue is Strategy.RANDOM and not labelling.is_blind else None
        self.headway.setText(says.toward_margin(headway) if headway else "")
        self._for_shares.setVisible(headway is not None)
        is_hunting = (
            labelling.queue is Strategy.LIKELY
            and labelling.hunt.value is not None
            and labelling.sought in snapshot.outputs
        )
        self._hunted.setVisible(is_hunting)
        self._scored.setVisible(not is_hunting and labelling.cv_score.value is not None)
        say_or_hide(self.unscored, "" if is_hunting or labelling.cv_score.value else self._why_unscored(snapshot))
        if is_hunting:
            self._show_hunt(snapshot)
        warnings = [] if is_hunting else self._show_cv_score()
        self._show_agreement()
        refusals = (part.refusal for part in (labelling.ranking, labelling.hunt, labelling.cv_score))
        self.warnings.say(dict.fromkeys([*refusals, says.off_scale_warning(snapshot), *warnings]))
        self.import_warnings.say(labelling.coders.import_warnings)

    def _why_unscored(self, snapshot: LabelSnapshot) -> str:
        if self._labelling.is_blind:
            return "This is a blind sample: it has nobody else's answers, and no model suggests any."
        if reason := says.too_few_to_score(snapshot, len(self._labelling.sample_of(snapshot))):
            return reason
        return says.ALL_ONE_GROUP if self._labelling.cv_score.snapshot is snapshot else "Scoring the model…"

    def _show_cv_score(self) -> list[str]:
        if (cv_score := self._labelling.cv_score.value) is None:
            return []
        value, low, high = (says.figure(each, cv_score.measure) for each in cv_score.score)
        self.accuracy.setText(value)
        self.interval.setText(f"{cv_score.measure.name}\n{low} to {high}")
        self.curve.set_curve(cv_score.curve, cv_score.measure)
        guesses = self._labelling.snapshot and self._labelling.snapshot.corpus.guesses
        whose = f"This is LogLog's own model. Results has the score of “{guesses.field}”. " if guesses else ""
        say_or_hide(self.trend, whose + says.trend(cv_score))
        self.basis.setText(says.basis(cv_score))
        return says.cv_score_warnings(cv_score)

    def _show_hunt(self, snapshot: LabelSnapshot) -> None:
        labelling = self._labelling
        assert labelling.hunt.value
        search = labelling.hunt.value.search
        self.hits.setText(f"{search.hits:,}")
        self.read.setText(f"found in {counted(len(search.found), 'document')}\n{search.unread:,} unread")
        self.hits_plot.set_found(search.found, snapshot.outputs.index(labelling.sought))
        self.claim_plot.set_search(search)
        self.vouching.setText(says.vouching(search))
        advice = says.stopping(search)
        say_or_hide(self.done, advice if search.may_stop else "")
        say_or_hide(self.stopping, "" if search.may_stop else advice)

    def _show_agreement(self) -> None:
        agreement = self._labelling.agreement.value
        self._agreed.setVisible(agreement is not None)
        if agreement:
            self.agreement.setText(says.agreeing(agreement))
