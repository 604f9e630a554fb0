"""Choosing a sentence encoder. It says what will be downloaded and how long encoding will take before either begins."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QLayout, QProgressBar, QRadioButton, QWidget

from ..app.encoder import PROPOSE, EncoderState
from ..engine.base.wording import duration
from ..engine.corpus.limits import size_text
from ..engine.encoders.catalogue import PINNED
from ..engine.encoders.encoding import PURPOSE, encoder_status
from ..engine.encoders.settings import ENGLISH, ENGLISH_PLUS, MULTILINGUAL, EncoderSettings
from ..engine.encoders.store import is_on_hub, needs_download, tidy_name
from ..engine.workflow.encode import download_sentence
from ..engine.workflow.encoder_advice import Advice
from . import dialogs
from .dialogs import Dialog
from .widgets.basics import button, label, line_edit, say_or_hide
from .widgets.form import SettingsForm
from .widgets.layouts import column, panel, row, rule
from .widgets.messages import Notice

WIDTH = 520
OFFERED = {
    ENGLISH_PLUS: "English: topics and tone",
    ENGLISH: "English, quicker: topics",
    MULTILINGUAL: "Fifty languages",
}
OTHER_HELP = "Any encoder shaped like BERT, or in ONNX form. Looking up a name asks Hugging Face for its size."


class EncoderDialog(Dialog):
    def __init__(self, parent: QWidget, state: EncoderState, name: str = "") -> None:
        """`name` is that of an encoder that a model needs."""
        super().__init__(parent, "Sentence encoder")
        self._state = state
        self._next: Callable[[], object] = self._propose
        settings = EncoderSettings(name) if name else state.settings
        self._is_for_corpus = not name
        self._agreed_seconds: float | None = None  # the user asked to download and to encode, and was told this
        self._kinds = QButtonGroup(self)
        self.offered = {each: QRadioButton(text) for each, text in OFFERED.items()}
        self.costs = {each: label(role="muted") for each in OFFERED}
        self.other = QRadioButton("Another")
        for kind in (*self.offered.values(), self.other):
            self._kinds.addButton(kind)
        self.reason = label(role="caption", wrap=True)
        self.name = line_edit("The encoder's name or folder", "owner/model on Hugging Face, or a folder")
        self.name.setText("" if settings.encoder in OFFERED else settings.encoder)
        self.form = SettingsForm(settings, state.withdraw, ["encoder_pooling", "encoder_prefix"])
        browse = button("Folder…", lambda: dialogs.choose_folder(self, "The encoder's folder", self._use_folder))
        self._details = panel(column(row(self.name, browse), self.form, label(OTHER_HELP, "caption", wrap=True)))
        self._details.setContentsMargins(23, 0, 0, 0)
        self.status = label(wrap=True)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName("Progress")
        self.warning, self.problem = Notice(), Notice("problem")
        self.go = button("", lambda: self._next(), "primary")
        self.go.setDefault(True)
        self.cancel = button("Cancel", self.reject)
        self.drop = button("Use no encoder", self._drop)
        purpose = label(PURPOSE, "muted", wrap=True)
        purpose.setFixedWidth(WIDTH)
        parts: tuple[QWidget | QLayout, ...] = (
            purpose,
            *(row(self.offered[each], None, self.costs[each]) for each in OFFERED),
            self.other,
            self._details,
            rule(),
            self.reason,
            self.status,
            self.bar,
            self.warning,
            self.problem,
        )
        body = column(*parts, row(self.drop, None, self.cancel, self.go), margin=18, spacing=10)
        body.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(body)
        self._kinds.buttonToggled.connect(lambda _, is_on: self._choose_kind() if is_on else None)
        self.name.textEdited.connect(lambda: state.withdraw())
        state.changed.connect(self._show)
        state.jobs.changed.connect(self._show)
        state.fetched.connect(self._go_on)
        self.finished.connect(lambda: self._let_go())
        state.advice.changed.connect(self._advise)
        if settings.encoder or not state.session.dataset:
            self.offered.get(settings.encoder or ENGLISH_PLUS, self.other).setChecked(True)
        state.advice.wanted.set(self._is_for_corpus, self)
        self._advise()

    @property
    def _advice(self) -> Advice | None:
        return self._state.advice.value if self._is_for_corpus else None

    def _advise(self) -> None:
        advice = self._advice
        for each, cost in self.costs.items():
            size = f"{size_text(PINNED[each].size)} to download" if needs_download(each) else "downloaded"
            cost.setText(f"{size} · {duration(advice.seconds[each])} to encode" if advice else size)
        if advice and not self._kinds.checkedButton():
            self.offered[advice.best].setChecked(True)
        say_or_hide(self.reason, f"“{OFFERED[advice.best]}” suits best: {advice.reason}." if advice else "")
        self._show()

    def _let_go(self) -> None:
        self._state.advice.wanted.set(False, self)
        self._state.advice.changed.disconnect(self._advise)
        self._state.fetched.disconnect(self._go_on)
        self._state.changed.disconnect(self._show)
        self._state.jobs.changed.disconnect(self._show)
        self._state.withdraw()

    @property
    def _settings(self) -> EncoderSettings:
        if self.other.isChecked():
            return self.form.value.replace(encoder=self.name.text())
        return EncoderSettings(next((each for each, kind in self.offered.items() if kind.isChecked()), ""))

    @property
    def _is_named(self) -> bool:
        name = tidy_name(self._settings.encoder)
        return name not in PINNED and is_on_hub(name)

    def _choose_kind(self) -> None:
        """Only a name has to be looked up on the network, and that waits for the button."""
        self._agreed_seconds = None
        if self._settings.encoder and not self._is_named:
            self._propose()
        else:
            self._state.withdraw()
            self.name.setFocus()

    def _download_and_encode(self, seconds: float) -> None:
        self._agreed_seconds = seconds
        self._state.download()

    def _go_on(self) -> None:
        agreed, self._agreed_seconds = self._agreed_seconds, None
        if agreed is not None and self._state.is_as_foretold(agreed):
            self._encode()
        else:
            self._advise()

    def _use_folder(self, folder: Path) -> None:
        self.name.setText(str(folder))
        self._propose()

    def _propose(self) -> None:
        self._state.propose(self._settings)

    def _encode(self) -> None:
        self._state.encode()
        self.accept()

    def _drop(self) -> None:
        self._state.drop()
        self.accept()

    def _step(self) -> tuple[str, str, Callable[[], object]]:
        """What to say, and the button's text and deed."""
        state = self._state
        if state.hub_model:
            sentence = f"This needs a download, once: {download_sentence(state.hub_model)}."
            if self._advice and (seconds := self._advice.seconds.get(state.hub_model.name)) is not None:
                return sentence, "Download and encode", lambda: self._download_and_encode(seconds)
            return sentence, "Download", state.download
        if not state.is_fetched:
            return "", "Look it up" if self._is_named else "Continue", self._propose
        if state.prepared is None:
            return "The encoder is on this computer, ready for use.", "Done", self.accept
        if state.proposed == state.settings and (state.encoded or state.is_encoding):
            return (
                encoder_status("", state.encoded, state.is_encoding, "")[1] if not state.prepared.warning else "",
                "Done",
                self.accept,
            )
        encoding = state.prepared.encoding
        more = " You can work meanwhile, and stop and resume it." if encoding.waiting else ""
        return encoding.forecast(state.session.cluster) + more, "Encode" if encoding.waiting else "Use it", self._encode

    def _show(self) -> None:
        state = self._state
        job = state.jobs.job(PROPOSE)
        sentence, text, self._next = self._step()
        self._details.setVisible(self.other.isChecked())
        say_or_hide(self.status, f"{job.message}…" if job else sentence)
        self.bar.setVisible(job is not None)
        self.bar.setValue(round(1000 * job.fraction) if job else 0)
        self.warning.say([state.prepared.warning if state.prepared else ""])
        self.problem.say([state.objection])
        self.go.setText(self.go.text() or "Continue" if job else text)
        self.go.setEnabled(job is None and bool(self._settings.encoder.strip()))
        self.cancel.setVisible(job is not None or text != "Done")
        self.drop.setVisible(bool(state.settings.encoder))
