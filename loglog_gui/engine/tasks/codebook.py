"""What the user says that each class or code means."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Code(NamedTuple):
    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        """What a model reads. A name such as `card_arrival` is words too."""
        name = re.sub(r"[_\s]+", " ", self.name).strip()
        says_name = self.definition.casefold().startswith(name.casefold())
        return self.definition if says_name else f"{name}: {self.definition}" if self.definition else name

    @property
    def explanation(self) -> str:
        """What a person reads beside its name."""
        examples = ", ".join(f"“{example}”" for example in self.examples)
        return "\n".join(filter(None, [self.definition, examples and f"Such as {examples}"]))


Codebook = tuple[Code, ...]


def combined(codes: Iterable[Code]) -> Codebook:
    """One for each name, with all that is said under it."""
    found: dict[str, Code] = {}
    for code in codes:
        first = found.setdefault(code.name, code)
        more = "" if code.definition in first.definition else code.definition
        examples = tuple(dict.fromkeys([*first.examples, *code.examples]))
        found[code.name] = Code(code.name, " / ".join(filter(None, [first.definition, more])), examples)
    return tuple(found.values())
