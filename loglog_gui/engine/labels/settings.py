"""How a project's documents are to be labelled."""

from dataclasses import dataclass

from ..base.settings import Settings, setting


@dataclass(frozen=True)
class CodingSettings(Settings):
    blind: bool = setting(False, "Blind", "A sample for another coder, who gets no suggestion from any model.")
