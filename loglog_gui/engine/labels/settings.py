"""How a project's documents are to be labelled."""

from dataclasses import dataclass

from ..base.settings import Settings, setting


@dataclass(frozen=True)
class CodingSettings(Settings):
    blind: bool = setting(False, "Blind", "A sample for another coder, who gets no suggestion from any model.")


@dataclass(frozen=True)
class Terms(Settings):
    """The reviewer's own. They are highlighted, and no model sees them."""

    speak_for: tuple[str, ...] = setting((), "Speak for", "Words and phrases parted by commas, such as random*, trial.")
    speak_against: tuple[str, ...] = setting((), "Speak against", "Likewise, such as mice, case report.")
