"""The left side of the Models page: which models, how to evaluate them, and Train."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFrame, QWidget

from ...app.encoder import EncoderState
from ...app.models import NOTHING_TICKED, ModelsState
from ...app.session import Change
from ...engine.classifiers.classifier import Classifier
from ...engine.classifiers.registry import CLASSIFIERS
from ...engine.corpus.fields import offered_groups
from ...engine.evaluation.plan import EvaluationSettings
from ...engine.tasks.task import Task
from ..corpus.grouping import GROUP_HELP, GROUP_TITLE, kept_together
from ..dialogs import ask
from ..widgets.basics import Check, Choice, button, label, tip, tool
from ..widgets.encoder_link import encoder_link
from ..widgets.form import SettingsForm
from ..widgets.layouts import clear, column, panel, row, rule, scrolling, tab_through
from ..widgets.sampling import QUESTION, RANDOM_MEANS, answers
from ..widgets.shown import OPENER, Disclosure
from .goal_section import GoalSection

ROW_HEIGHT = 24  # pixels


class Entry(QWidget):
    """One classifier: a tick, and its settings folded away."""

    def __init__(
        self, classifier: Classifier, ticked: bool, changed: Callable[[], object], copy: Callable[["Entry"], object]
    ) -> None:
        super().__init__()
        self._changed = changed
        self.is_wanted = ticked  # even while the task bars it
        self._why_not = ""
        self.tick = Check(classifier.title, self.want, classifier.summary)
        self.tick.setChecked(ticked)
        self.tick.setMinimumHeight(ROW_HEIGHT)
        self.form = SettingsForm(classifier, self.want)
        if "meaning" in self.form.editors:
            self.form.make_room_for("meaning")
        self.changes = label(role="caption", wrap=True)
        self.changes.setContentsMargins(23, 0, 0, 2)
        self.copy = button("Add again with other settings", lambda: copy(self), "link")
        self._folded = panel(
            column(label(classifier.summary, "caption", wrap=True), self.form, self.copy, margin=8, spacing=6), "tile"
        )
        self.unfold = tool("tune-variant", f"Settings of {classifier.title}", checkable=True)
        self.unfold.toggled.connect(self._fold)
        self._folded.setAccessibleName(classifier.title)
        self._folded.setProperty(OPENER, self.unfold)
        self.unfold.setFixedHeight(max(ROW_HEIGHT, self.tick.sizeHint().height()))
        self.setLayout(
            column(row(self.tick, self.unfold, grow=self.tick, spacing=0), self.changes, self._folded, spacing=0)
        )
        self._fold()

    def _fold(self) -> None:
        self._folded.setVisible(self.unfold.isChecked())
        self.changes.setText(self._why_not or self.form.value.changes_in_words)
        self.changes.setVisible(bool(self.changes.text()) and not self.unfold.isChecked())

    @property
    def at_rest(self) -> tuple[Classifier, bool] | None:
        """What would make a new one just like it. None while it is open or has a complaint."""
        return None if self.unfold.isChecked() or self.form.error.text() else (self.form.value, self.is_wanted)

    def want(self, wanted: bool = True) -> None:
        self.is_wanted = wanted
        self.tick.setChecked(wanted)
        self._changed()

    def show_task(self, task: Task) -> None:
        self._why_not = self.form.value.why_not(task)
        self.tick.setEnabled(not self._why_not)
        self.tick.setChecked(self.is_wanted and not self._why_not)
        self.unfold.setEnabled(bool(self.form.value.declared()) and not self._why_not)
        self.unfold.setChecked(self.unfold.isChecked() and not self._why_not)
        self._fold()


class Setup(QFrame):
    def __init__(self, state: ModelsState, encoder: EncoderState) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state = state
        self.entries: list[Entry] = []
        self.goal = GoalSection(state)
        self.encoder = encoder_link(encoder)
        self._list = column(spacing=0)
        self.plan = label(role="caption", wrap=True)
        self.group = Choice(GROUP_TITLE, self._regroup)
        self.group.setToolTip(tip(GROUP_HELP))
        self.evaluation = SettingsForm(
            EvaluationSettings(), self._update, ["method", self.group, "folds", "share", "seed"]
        )
        self.train_button = button("Train", self.train, "primary", "play")
        self.train_button.setMinimumHeight(34)
        evaluation = panel(
            column(rule(), label("Evaluation", "section"), self.evaluation, self.goal.calibrate, self.plan)
        )
        self.more = Disclosure("More models and settings", evaluation)
        self.more.toggled.connect(self._show_entries)
        content = column(
            self.goal,
            rule(),
            row(label("Models", "section"), None, self.encoder),
            self._list,
            self.more,
            evaluation,
            None,
        )
        content.setContentsMargins(0, 0, 2, 0)
        self.body = column(scrolling(panel(content)), self.train_button, margin=12)
        self.setLayout(self.body)
        self._restore()
        state.setup_restored.connect(self._restore)
        state.jobs.changed.connect(self._update_button)
        state.session.on(Change.ANY, self._list_groups)
        self._list_groups()

    def _restore(self) -> None:
        ticked, settings = self._state.classifiers, self._state.evaluation
        listed = [
            classifier
            for kind in CLASSIFIERS.values()
            for classifier in [each for each in ticked if type(each) is kind] or [kind()]
        ]
        wanted = [(classifier, classifier in ticked) for classifier in listed]
        if wanted != [entry.at_rest for entry in self.entries]:  # making the forms would hold up every opening
            clear(self._list)
            self.entries = []
            for classifier, is_ticked in wanted:
                self._add(len(self.entries), classifier, is_ticked)
        self.evaluation.set_value(settings)
        self._show_entries()
        self._order_controls()
        self._update()

    def _show_entries(self) -> None:
        """A model that is unticked stays on the short list until that is next made."""
        for entry in self.entries:
            entry.setVisible(self.more.isChecked() or entry.is_wanted)
            entry.unfold.setVisible(self.more.isChecked())
            entry.unfold.setChecked(entry.unfold.isChecked() and self.more.isChecked())

    def _add(self, place: int, classifier: Classifier, ticked: bool) -> Entry:
        entry = Entry(classifier, ticked, self._update, self._copy)
        self.more.answers_for(entry)
        self.more.answers_for(entry.unfold)
        self.entries.insert(place, entry)
        self._list.insertWidget(place, entry)
        return entry

    def _copy(self, entry: Entry) -> None:
        entry.want()
        entry.unfold.click()
        self._add(self.entries.index(entry) + 1, entry.form.value, True).unfold.click()
        self._order_controls()
        self._update()

    def _order_controls(self) -> None:
        entries = (each for e in self.entries for each in (e.tick, e.unfold, *e.form.controls, e.copy))
        tab_through(
            [
                *self.goal.controls,
                self.encoder,
                *entries,
                self.more,
                *self.evaluation.controls,
                self.goal.calibrate,
                self.train_button,
            ]
        )

    def _list_groups(self) -> None:
        if loaded := self._state.session.loaded:
            self.group.offer(offered_groups(loaded.collection, loaded.source.shape.group), loaded.source.shape.group)
        self._update()

    def _regroup(self) -> None:
        if source := self._state.session.source:
            self._state.session.rework(replace(source, shape=source.shape.replace(group=self.group.currentData())))

    def _update(self) -> None:
        for entry in self.entries:
            entry.show_task(self._state.task)
        ticked = (entry.form.value for entry in self.entries if entry.is_wanted)
        self._state.set_up(tuple(dict.fromkeys(ticked)), self.evaluation.value.replace(**self._state.goal.to_json()))
        dataset = self._state.session.dataset
        method = self.evaluation.value.method_for(dataset.corpus) if dataset else "folds"
        self.evaluation.hide_rows({"folds", "share"} - {method})
        group = dataset.corpus.targets.group_name if dataset else ""
        self.plan.setText(
            "Models learn from the training documents and are scored on the test ones."
            if method == "test"
            else kept_together(group)
        )
        self._update_button()

    def _update_button(self) -> None:
        state = self._state
        busy = state.is_training
        self.train_button.setText("Training…" if busy else "Train")
        if busy and self.train_button.hasFocus():
            self.setFocus()  # or Qt would hand it to whatever comes next
        self.train_button.setEnabled(state.can_train)

    def balance_and_train(self) -> None:
        self._state.balance_classes()
        self.train()

    def _train_after(self, answer: str) -> None:
        self._state.session.answer(answer)
        self._state.train()

    def train(self) -> None:
        forms: list[SettingsForm[Classifier] | SettingsForm[EvaluationSettings]] = [self.evaluation]
        forms += [entry.form for entry in self.entries if entry.tick.isChecked()]
        if complaints := [form.error.text() for form in forms if form.error.text()]:
            self._state.jobs.problem.emit(complaints[0])
        elif self.train_button.isEnabled() and (question := self._state.open_question):
            ask(self, QUESTION, f"{question} {RANDOM_MEANS}", answers(self._train_after))
        elif self.train_button.isEnabled():
            self._state.train()
            self._update_button()
        elif not self._state.trainable:
            self._state.jobs.problem.emit(NOTHING_TICKED)
