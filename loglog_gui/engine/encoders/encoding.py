"""Many texts' vectors: from the cache, or else on all cores and into the cache, so that a stopped job resumes."""

from __future__ import annotations

import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from ..base.arrays import Floats, batched
from ..base.progress import Progress
from ..base.wording import counted, duration
from ..runtime.cluster import Cluster
from ..runtime.executors import cores, thread_pool
from ..runtime.mapped import scratch
from ..runtime.memory import require
from . import vector_cache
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
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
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


LOOKED_UP_AT_ONCE = 5000
QUEUED_PER_CORE = 128  # texts; their vectors are then written to the cache
SENT_AT_ONCE = 128  # texts, to a cluster
TRIAL_SECONDS = 0.7  # of work, from which the rest is foretold

TextOf = Callable[[int], str]


@dataclass(frozen=True, eq=False)
class Encoded:
    identity: Identity
    vectors: Floats  # documents × dimensions, float32, at unit length
    warning: str = ""  # that the encoder fits these texts badly


@dataclass(eq=False)
class Encoding:
    """A job that may be part done. Its texts are taken in random order, so that any part foretells the rest."""

    encoder: Encoder
    text_of: TextOf
    vectors: Floats
    waiting: list[tuple[bytes, list[int]]]  # each distinct text's key and places
    is_resumed: bool  # the cache had some of them
    seconds: float = 0.0  # spent so far,
    done: int = 0  # on this many

    @classmethod
    def begin(cls, encoder: Encoder, text_of: TextOf, count: int, progress: Progress) -> Encoding:
        """With whatever the cache has."""
        identity = encoder.identity
        require(4 * count * identity.dimensions, "Encoding", "Use fewer documents.")
        vectors = scratch((count, identity.dimensions), np.float32)
        waiting: dict[bytes, list[int]] = {}
        for places in progress.each(
            list(batched(range(count), LOOKED_UP_AT_ONCE)), "Looking for texts already encoded"
        ):
            keys = [vector_cache.key_of_text(identity, text_of(place)) for place in places]
            found = vector_cache.read(keys)
            for place, key in zip(places, keys, strict=True):
                if key in found:
                    vectors[place] = found[key]
                else:
                    waiting.setdefault(key, []).append(place)
        cached = count - sum(map(len, waiting.values()))
        return cls(encoder, text_of, vectors, sorted(waiting.items()), cached > 0)

    @property
    def seconds_left(self) -> float:
        return len(self.waiting) * self.seconds / max(self.done, 1)

    def forecast(self, cluster: Cluster | None = None) -> str:
        """After `try_some`."""
        if not (left := sum(len(places) for _, places in self.waiting)):
            return "Every document is encoded already."
        documents = counted(len(self.vectors), "document")
        which = f"the remaining {left:,} of {documents}" if self.is_resumed else documents
        if cluster:
            seconds = self.seconds_left * cores() / cluster.threads
            return f"Encoding {which} will take {duration(seconds)}, if the cluster's cores are like this computer's."
        return f"Encoding {which} will take {duration(self.seconds_left)}."

    def _work(self, most_seconds: float, per_core: int, progress: Progress) -> None:
        identity, network = self.encoder
        total = self.done + len(self.waiting)

        def vector(job: tuple[bytes, list[int]]) -> tuple[Floats, float]:
            started = time.perf_counter()
            return network.vector(self.text_of(job[1][0]), identity, progress.check), time.perf_counter() - started

        with thread_pool(cores(), progress) as pool:
            while self.waiting and self.seconds <= most_seconds:
                fresh = {}
                try:
                    for found, seconds in pool.map(vector, self.waiting[: -per_core * cores() - 1 : -1]):
                        key, places = self.waiting.pop()
                        self.vectors[places] = fresh[key] = found
                        self.done += 1
                        self.seconds += seconds / cores()
                        progress.report(self.done / total, f"Encoding: {duration(self.seconds_left)} left")
                finally:
                    vector_cache.write(fresh)

    def _work_on(self, cluster: Cluster, progress: Progress) -> None:
        batches = [self.waiting[max(end - SENT_AT_ONCE, 0) : end] for end in range(len(self.waiting), 0, -SENT_AT_ONCE)]
        calls = (([self.text_of(places[0]) for _, places in batch], Progress()) for batch in batches)
        began = time.perf_counter()
        for done, vectors in enumerate(cluster.map(encoding_task(self.encoder), calls, progress), start=1):
            batch = batches[done - 1]
            for (_, places), vector in zip(batch, vectors, strict=True):
                self.vectors[places] = vector
            vector_cache.write({key: vector for (key, _), vector in zip(batch, vectors, strict=True)})
            del self.waiting[-len(batch) :]
            left = (time.perf_counter() - began) * (len(batches) / done - 1)
            progress.report(done / len(batches), f"Encoding on the cluster: {duration(left)} left")

    def try_some(self, progress: Progress) -> None:
        """Enough to tell how long the rest will take."""
        self._work(TRIAL_SECONDS, 4, progress.wordless())

    def finish(self, progress: Progress, cluster: Cluster | None = None) -> Floats:
        if cluster:
            self._work_on(cluster, progress)
        else:
            self._work(np.inf, QUEUED_PER_CORE, progress)
        return self.vectors


def encode(encoder: Encoder, text_of: TextOf, count: int, progress: Progress, cluster: Cluster | None = None) -> Floats:
    return Encoding.begin(encoder, text_of, count, progress.part(0, 0.02)).finish(progress.part(0.02, 1), cluster)


def encode_uncached(encoder: Encoder, texts: Sequence[str], progress: Progress) -> Floats:
    """For a few texts that should leave no trace in the cache, such as one being typed."""
    vectors = [encoder.network.vector(text, encoder.identity, progress.check) for text in texts]
    return np.array(vectors, np.float32).reshape(len(texts), encoder.identity.dimensions)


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
