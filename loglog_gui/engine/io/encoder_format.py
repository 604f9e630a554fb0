"""How a model or a run names its encoder. docs/file-formats.md is the specification."""

import re
from dataclasses import asdict
from typing import Any, get_type_hints

from ..encoders.settings import OWN, POOLINGS, Identity
from .archive import Damaged
from .schemas import conforms

MOST_PIECES = 8192


def identity_json(identity: Identity | None) -> dict[str, Any] | None:
    return asdict(identity) if identity else None


def read_identity(saved: Any) -> Identity | None:
    if saved is None:
        return None
    kinds = get_type_hints(Identity)
    if not conforms(saved, kinds | {"pooling": set(POOLINGS) - {OWN}}):
        raise Damaged("the encoder is not well named")
    identity = Identity(**{name: saved[name] for name in kinds})
    if not (
        re.fullmatch("[0-9a-f]{64}", identity.sha256) and 0 < identity.window <= MOST_PIECES and identity.dimensions > 0
    ):
        raise Damaged("the encoder's hash or sizes are out of range")
    return identity
