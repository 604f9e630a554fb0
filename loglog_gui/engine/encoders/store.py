"""The encoders on this computer. Nothing here opens the network."""

import hashlib
import os
import re
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..base.errors import LogLogError
from ..base.folders import open_private
from ..base.progress import Progress
from ..runtime.cache import CHECKSUM, ENCODERS, is_intact, record_checksum
from .catalogue import PINNED
from .layout import EncoderLayout, damaged, files_in
from .network import Network
from .settings import OWN, EncoderSettings, Identity

HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_opening = threading.Lock()


class NoEncoder(LogLogError):
    """One is needed, and is missing or is another. `reason` is the message without its remedy for the command line."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(f"{reason} {remedy}".strip())
        self.reason = reason


class Encoder(NamedTuple):
    identity: Identity
    network: Network


def tidy_name(name: str) -> str:
    """As people type or paste it. A folder gets its whole path."""
    name = name.strip()
    if name.lower() in PINNED or not name:
        return name.lower()
    if os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112 - these never raise
        return os.path.realpath(folder)
    return name.removeprefix("https://").removeprefix("huggingface.co/").removesuffix("/")


def is_on_hub(name: str) -> bool:
    return name in PINNED or bool(HUB_NAME.fullmatch(name))


def folder_of(name: str) -> Path:
    """Where the encoder is, or would be once downloaded."""
    return ENCODERS.folder / name.lower().replace("/", "--") if is_on_hub(name) else Path(name)


def needs_download(name: str) -> bool:
    return is_on_hub(name) and not folder_of(name).is_dir()


def _require_unchanged(folder: Path) -> None:
    """A network with some wrong weights still loads, and gives wrong vectors."""
    if not (folder / CHECKSUM).exists():  # an earlier release downloaded it
        with suppress(OSError):
            record_checksum(folder, files_in(folder), Progress())
    elif not is_intact(folder, files_in(folder), Progress()):
        raise damaged(folder, "files")


@lru_cache(maxsize=2)
def _loaded(folder: Path, stamp: object) -> Network:
    if folder.parent == ENCODERS.folder:
        _require_unchanged(folder)
    return Network(EncoderLayout.read(folder))


def _network_in(folder: Path) -> Network:
    """Loaded again only if its files have changed."""
    files = [folder / name for name in files_in(folder)]
    with _opening:
        return _loaded(folder, tuple((path, path.stat().st_size, path.stat().st_mtime_ns) for path in files))


def _location_file(sha256: str) -> Path:
    """A file that says where this encoder was last seen, so that no model need hold a path."""
    return ENCODERS.folder / f"{hashlib.sha256(sha256.encode()).hexdigest()[:24]}.txt"


def open_network(name: str) -> Network:
    """By a tidy name. From now on, a model that was trained with it finds it."""
    if needs_download(name):
        raise NoEncoder(f"The encoder “{name}” has not been downloaded to this computer.")
    if not os.path.isdir(folder := folder_of(name)):  # noqa: PTH112
        raise NoEncoder(f"There is no encoder “{name}”. Give {', '.join(PINNED)}, owner/model or a folder.")
    network = _network_in(folder)
    layout = network.layout
    if name in PINNED and layout.sha256 != PINNED[name].sha256:
        raise damaged(folder, "network or tokeniser")
    with suppress(OSError):
        ENCODERS.prepare()
        with open_private(_location_file(layout.sha256)) as file:
            file.write(os.fsencode(folder))
    return network


def open_encoder(settings: EncoderSettings) -> Encoder:
    network = open_network(name := tidy_name(settings.encoder))
    layout = network.layout
    pooling = layout.pooling if settings.encoder_pooling == OWN else settings.encoder_pooling
    prefix = settings.encoder_prefix or layout.prefix
    if not network.pools_itself:
        layout.require_honoured(settings.encoder_pooling == OWN, prefix)
    if layout.second:
        layout.second.require_honoured(True, layout.second.prefix)
    shown = name if is_on_hub(name) else layout.folder.name
    sizes = layout.window, network.dimensions, network.second.dimensions if network.second else 0
    return Encoder(Identity(shown, layout.sha256, pooling, prefix, *sizes), network)


def require_same(wanted: Identity, network: Network) -> None:
    if (network.layout.sha256, network.dimensions) != (wanted.sha256, wanted.dimensions):
        raise NoEncoder(
            f"The model was trained with the encoder {wanted.caption}. The one in “{network.layout.folder}” is "
            f"different (hash {network.layout.sha256[:12]}), and would give wrong labels."
        )


def find_encoder(wanted: Identity) -> Encoder:
    """The very one that a model was trained with."""
    places = [folder_of(wanted.name)] if is_on_hub(wanted.name) else []
    with suppress(OSError):
        places.insert(0, Path(os.fsdecode(_location_file(wanted.sha256).read_bytes())))
    remedy = (
        f"--encoder {wanted.name} downloads it." if is_on_hub(wanted.name) else "--encoder FOLDER says where it is."
    )
    refusal = NoEncoder(f"The model needs the encoder “{wanted.title}”, which is not on this computer.", remedy)
    for folder in filter(os.path.isdir, places):
        try:
            require_same(wanted, network := _network_in(folder))
        except LogLogError as error:
            refusal = NoEncoder(str(error))
        else:
            return Encoder(wanted, network)
    raise refusal
