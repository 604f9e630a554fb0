"""Says whether there is an encoder, and leads to the dialog."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from ...app.encoder import EncoderState
from ...engine.encoders.encoding import PURPOSE, encoder_status
from .basics import button, tip


def encoder_link(state: EncoderState) -> QPushButton:
    link = button("", lambda: state.session.encoder_wanted.emit(""), "link")
    link.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click must not take the keyboard from the page
    link.setAccessibleName("Sentence encoder")

    def show() -> None:
        text, sentence = encoder_status(state.settings.encoder, state.encoded, state.is_encoding, state.refusal)
        link.setText(text)
        link.setToolTip(tip(sentence if state.settings.encoder else PURPOSE))

    state.changed.connect(show)
    state.jobs.changed.connect(show)
    show()
    return link
