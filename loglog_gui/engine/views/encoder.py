"""What the user is told of the encoder."""

from ..encoders.encoding import Encoded

PURPOSE = (
    "A sentence encoder knows that “my card has not come” is like “still waiting for delivery”. With one, models learn "
    "more from few labels, above all on short texts. It runs on this computer, and no text leaves it."
)


def encoder_status(name: str, encoded: Encoded | None, is_encoding: bool, refusal: str) -> tuple[str, str]:
    """A few words, and a sentence. `name` is that of the project's encoder."""
    if is_encoding:
        return "Encoding…", "The documents are being encoded."
    if encoded and encoded.warning:
        return "Encoder: a poor fit", encoded.warning
    if encoded:
        return "Encoder: on", f"The documents have been encoded with {encoded.identity.title}."
    if refusal:
        return "Encoder: missing", refusal
    if name:
        return "Resume encoding…", "Not every document has been encoded yet, so the encoder is not in use."
    return "Add an encoder…", "No encoder is in use."
