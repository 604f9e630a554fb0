"""An encoder as it goes to a cluster's workers, which then need no download of their own."""

import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from .layout import EncoderLayout, files_in
from .network import Network
from .settings import Identity
from .store import Encoder

_unpacking = threading.Lock()


@dataclass(frozen=True)
class _Packed:
    identity: Identity
    files: Mapping[str, bytes] = field(compare=False)


@lru_cache(maxsize=1)
def _unpacked(packed: _Packed) -> Network:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in packed.files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(data)
        return Network(EncoderLayout.read(Path(folder)))


def _encode(packed: _Packed, texts: Sequence[str], progress: Progress) -> Floats:
    with _unpacking:
        network = _unpacked(packed)
    return np.array([network.vector(text, packed.identity, progress.check) for text in texts])


@lru_cache(maxsize=1)
def encoding_task(encoder: Encoder) -> partial[Floats]:
    """From some texts and a `Progress` to their vectors. Always the same object, and so sent once."""
    folder = encoder.network.layout.folder
    return partial(
        _encode, _Packed(encoder.identity, {name: (folder / name).read_bytes() for name in files_in(folder)})
    )
