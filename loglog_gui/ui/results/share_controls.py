"""The left side of the Shares tab: what to break the shares down by, what they rest on, and how to narrow them."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QFrame

from ...app.models import ModelsState
from ...app.places import Place
from ...app.shares import SharesState
from ...engine.analyses.shares.sentences import column_name, footing, usual_column
from ...engine.analyses.shares.settings import ShareSettings
from ...engine.analyses.shares.use_case import Estimated, Lack, Unanswered
from ...engine.corpus.dates import AUTO
from ...engine.corpus.settings import PICKED, RANDOM, UNKNOWN, ShapeSettings
from ...engine.labels.annotations import Strategy
from ..widgets.basics import Check, Choice, button, label, tip
from ..widgets.layouts import column, panel, rule, scrolling
from ..widgets.shown import Disclosure

EVERY = -1
MOST_AT_ONCE = 6  # classes in a chart by group
MARGINS = (0.01, 0.02, 0.03, 0.05, 0.1)
ANSWERS = {RANDOM: "Random", PICKED: "Not random"}


class ShareControls(QFrame):
    def __init__(
        self,
        state: SharesState,
        models: ModelsState,
        column_chosen: Callable[[], object],
        report: Callable[[bool], object],
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state = state
        self._models = models
        self._columns: dict[int, str] = {}
        self.by = Choice("By", lambda: self._choose_groups())
        self.over = self._setting("over", "Over")
        self.period = self._setting("period", "Period")
        self.column = Choice("Show", column_chosen)
        self._has_chosen_column = False
        self.column.activated.connect(lambda: setattr(self, "_has_chosen_column", True))
        self.model = self._setting("model", "Model")
        self.random = Choice("Imported labels", lambda: state.session.answer(self.random.currentData()))
        self.random.setToolTip(tip(ShapeSettings.declaration("random_labels").help))
        self.margin = Choice("Wanted", lambda: state.choose(margin=float(self.margin.currentData())))
        self.by.setToolTip(tip(ShareSettings.declaration("by").help))
        self._forms = (
            _form(self.by, self.over, self.period, self.column),
            _form(self.margin),
            _form(self.model, self.random),
        )
        self.outlook, self.footing = label(wrap=True), label(role="caption", wrap=True)
        self.label_more = button("Label more at random", self.go_label, icon="tag-edit-outline")
        self._precision = panel(
            column(rule(), label("Margin of error", "section"), self._forms[1], self.outlook, self.label_more)
        )
        self._method = panel(column(self._forms[2], self.footing))
        self.method = Disclosure("Method", self._method)
        self.examples = Check("With example documents", lambda _: None, "The report then quotes a few of each class.")
        self.report = button(
            "Export report…", lambda: report(self.examples.isChecked()), "primary", "file-chart-outline"
        )
        self.report.setMinimumHeight(34)
        content = column(
            label("Shares", "section"), self._forms[0], self._precision, rule(), self.method, self._method, None
        )
        self.setLayout(column(scrolling(panel(content)), self.examples, self.report, margin=12))
        state.changed.connect(self._show)
        state.session.opened.connect(lambda: self.examples.setChecked(False))  # other texts may be private
        self._show()

    def _setting(self, name: str, title: str) -> Choice:
        choice = Choice(title, lambda: self._state.choose(**{name: choice.currentData()}))
        choice.setToolTip(tip(ShareSettings.declaration(name).help))
        return choice

    def _choose_groups(self) -> None:
        by, settings = self.by.currentData(), self._state.settings
        over = settings.over * (by not in ("", settings.over))
        self._state.choose(by=by, over=over, period=settings.period if over else AUTO)

    def go_label(self) -> None:
        self._state.session.jump.emit(Place("label", Strategy.RANDOM))

    def _on_offer(self) -> dict[str, str]:
        task = self._state.labelling.task
        able = {
            each.spec: each.caption for each in self._models.classifiers if each.reads_text and not each.why_not(task)
        }
        chosen = self._state.settings.model
        return {"": "The Label page's"} | ({chosen: chosen} if chosen else {}) | able

    def _show(self) -> None:
        state = self._state
        settings = state.settings
        found = state.outcome if isinstance(state.outcome, Estimated) else None
        shares = found.shares if found else None
        fields = filter(None, [*(offered := state.breakdowns.value or {}), settings.by])
        self.by.keep_offering({"": "The whole corpus"} | {name: name for name in fields}, settings.by)
        dates = [name for name, is_date in offered.items() if is_date and name != settings.by]
        self.over.keep_offering({"": "All times at once"} | {name: name for name in dates}, settings.over)
        self._forms[0].setRowVisible(self.over, bool(dates and settings.by and not offered.get(settings.by)))
        self.period.keep_offering(dict(ShareSettings.declaration("period").choices or {}), settings.period)
        self.model.keep_offering(self._on_offer(), settings.model)
        answer = state.session.source.shape.random_labels if state.session.source else UNKNOWN
        self.random.keep_offering(ANSWERS, answer)
        margins = {
            str(each): f"±{100 * each:g} point{'s' * (each != 0.01)}" for each in sorted({*MARGINS, settings.margin})
        }
        self.margin.keep_offering(margins, str(settings.margin))
        if shares:
            columns = {each: column_name(shares, each) for each in range(shares.figures.value.shape[1])}
            outputs = len(shares.scheme.outputs)
            every = shares.scheme.task.words.every if outputs <= MOST_AT_ONCE else f"The {MOST_AT_ONCE} commonest"
            if columns != self._columns or not self._has_chosen_column:
                is_one_enough = shares.is_mirrored or shares.mean_column is not None
                self.column.offer({EVERY: every} | columns, usual_column(shares) if is_one_enough else EVERY)
            self._columns = columns
        breakdown = shares.breakdown if shares else None
        is_refused = isinstance(state.outcome, Unanswered) and state.outcome.lack is Lack.OTHER  # as too many days are
        is_dated = bool(breakdown and breakdown.period) or bool(settings.over) or (bool(settings.by) and is_refused)
        self._forms[0].setRowVisible(self.period, is_dated or settings.period != AUTO)
        self._forms[0].setRowVisible(self.column, breakdown is not None)
        is_census = bool(shares and shares.cross_fit is None)
        self._forms[2].setRowVisible(self.model, not is_census)
        self._forms[2].setRowVisible(self.random, answer != UNKNOWN and not is_census)
        self._precision.setVisible(not is_census)
        self.outlook.setText(found.outlook if found else "")
        self.footing.setText(footing(shares) if shares else "")
        for part in (self.outlook, self.label_more, self.footing):
            part.setVisible(found is not None)
        self.setEnabled(state.session.dataset is not None)


def _form(*choices: Choice) -> QFormLayout:
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setVerticalSpacing(6)
    for choice in choices:
        form.addRow(label(choice.accessibleName(), "muted"), choice)
    return form
