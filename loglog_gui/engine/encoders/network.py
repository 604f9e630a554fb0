"""From a text to its vector, through the tokeniser and the network.

Each window goes through the network alone, on one thread. A quantised network scales its numbers by the whole batch,
so in a batch a text's vector would depend on its neighbours. With no padding to compute, this is no slower.
"""

import os
from collections.abc import Callable

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.damage import parsing
from ..base.errors import LogLogError
from .layout import TOKENISER, EncoderLayout, damaged
from .settings import Identity

MOST_WINDOWS = 16
POOLED = "sentence_embedding"  # the output of a network that does its own pooling
POOL: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda pieces: pieces.mean(axis=0),
    "first": lambda pieces: pieces[0],
    "last": lambda pieces: pieces[-1],
    "max": lambda pieces: pieces.max(axis=0),
}


def windows(pieces: Ints, room: int) -> list[Ints]:
    """Equal parts that cover the text; or, of a very long one, full windows spread from its start to its end."""
    if len(pieces) <= room * MOST_WINDOWS:
        return np.array_split(pieces, max(-(-len(pieces) // room), 1))
    return [pieces[start : start + room] for start in np.linspace(0, len(pieces) - room, MOST_WINDOWS).astype(int)]


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1)


class Network:
    """Any number of threads may use it at once."""

    def __init__(self, layout: EncoderLayout) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers
        from onnxruntime.capi.onnxruntime_pybind11_state import InvalidGraph, InvalidProtobuf

        self.layout = layout
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # its errors are raised too
        with parsing(damaged(layout.folder, TOKENISER), ValueError, OSError, compiled="tokenizers"):
            self._tokeniser = tokenizers.Tokenizer.from_file(layout.folder / TOKENISER).compile()
        with parsing(damaged(layout.folder, layout.network.name), InvalidProtobuf, InvalidGraph):
            self._session = onnxruntime.InferenceSession(layout.network, options, ["CPUExecutionProvider"])
        self._inputs = {
            each.name: np.int32 if "int32" in each.type else np.int64 for each in self._session.get_inputs()
        }
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = POOLED if POOLED in outputs else outputs[0]
        self._opening, self._closing = self._marks()
        self.dimensions = self._states(self._opening + self.pieces("a").tolist() + self._closing).shape[1]

    def _marks(self) -> tuple[list[int], list[int]]:
        """What the tokeniser puts before and after a text."""
        bare = self.pieces("a").tolist()
        marked = self._tokeniser.encode("a", padding=None, truncation=None).ids
        start = next((place for place in range(len(marked)) if marked[place : place + len(bare)] == bare), 0)
        return marked[:start], marked[start + len(bare) :]

    def pieces(self, text: str) -> Ints:
        """A mark such as [SEP] in the text is text like any other."""
        whole = text.encode("utf-8", "replace").decode()
        encoding = self._tokeniser.encode(
            whole, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        )
        return np.array(encoding.ids, np.int64)

    def spellings(self, pieces: Ints) -> list[str]:
        return self._tokeniser.decode_tokens(pieces.tolist())

    def _states(self, pieces: list[int]) -> Floats:
        """Pieces × dimensions, or one row if the network pools."""
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument

        ids = np.array([pieces])
        known = {"input_ids": ids, "attention_mask": ids >= 0, "token_type_ids": ids < 0}
        known["position_ids"] = np.arange(len(pieces))[None]
        refusal = LogLogError(f"The network in “{self.layout.folder}” does not run as a sentence encoder.")
        with parsing(refusal, KeyError, InvalidArgument, Fail):  # it wants an input that is not text
            [states] = self._session.run([self._output], {n: known[n].astype(kind) for n, kind in self._inputs.items()})
        if states.ndim not in (2, 3) or not np.isfinite(states).all():
            raise refusal
        rows: Floats = states.reshape(-1, states.shape[-1]).astype(np.float32)
        return rows

    def vector(self, text: str, identity: Identity, check: Callable[[], None]) -> Floats:
        """The mean of its windows' vectors, at unit length, and rounded as the cache keeps it."""
        opening = self._opening + self.pieces(identity.prefix.strip()).tolist()
        if (room := identity.window - len(opening) - len(self._closing)) < 1:
            raise LogLogError("The encoder's prefix is too long: it leaves no room for the text.")
        total = np.zeros(self.dimensions, np.float32)
        for window in windows(self.pieces(text), room):
            check()
            if pieces := opening + window.tolist() + self._closing:
                total += _unit(POOL[identity.pooling](self._states(pieces)))
        return _unit(total).astype(np.float16)
