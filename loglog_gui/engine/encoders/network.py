"""From a text to its vector, through the tokeniser and the network.

Each window goes through the network alone, on one thread. A quantised network scales its numbers by the whole batch,
so in a batch a text's vector would depend on its neighbours. With no padding to compute, this is no slower.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.damage import parsing
from ..base.errors import LogLogError
from .catalogue import BEAR_ROUNDING
from .layout import (
    BERTS,
    CONFIG,
    LENGTH,
    TOKENISER,
    WEIGHTS,
    EncoderLayout,
    Unusable,
    damaged,
    first_position,
    read_config,
)
from .settings import Identity
from .weights import Weights

MOST_WINDOWS = 16
POOLED = "sentence_embedding"  # the output of a network that does its own pooling
POOL: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda pieces: pieces.mean(axis=0),
    "first": lambda pieces: pieces[0],
    "last": lambda pieces: pieces[-1],
    "max": lambda pieces: pieces.max(axis=0),
}

DENSE_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {"Tanh": np.tanh, "Identity": lambda vector: vector}
MOST_WEIGHTS = 4.5e8  # in the layers, to fit in ONNX's 2 GB
# Some networks have a few huge states, beside which the rest would be rounded away. These texts show whether one has.
PROBES = (
    "My card has not come yet.",
    "What a lovely flight, thank you all!",
    "The committee will vote on the budget next week.",
    "Otters eat fish and sleep in the river.",
    "It broke after two days, and nobody answers the phone.",
    "Der Zug hatte wieder eine Stunde Verspätung.",
    "¿Dónde puedo pagar la cuenta?",
    "今天的天气很好。",
)
LEAST_AGREEMENT = 0.97  # the mean cosine of their quantised and exact vectors, each less its mean


def windows(pieces: Ints, room: int) -> list[Ints]:
    """Equal parts that cover the text; or, of a very long one, full windows spread from its start to its end."""
    if len(pieces) <= room * MOST_WINDOWS:
        return np.array_split(pieces, max(-(-len(pieces) // room), 1))
    return [pieces[start : start + room] for start in np.linspace(0, len(pieces) - room, MOST_WINDOWS).astype(int)]


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1)


def _built(layout: EncoderLayout, is_quantised: bool) -> tuple[bytes, Callable[[list[int]], dict[str, Floats]]]:
    """A graph from the weights, and what gives it a window."""
    from .bert import ACTIVATIONS, EMBEDDED, Embeddings, bert_graph

    folder = layout.folder
    config = read_config(folder, CONFIG)
    shapes = {"model_type": BERTS, "position_embedding_type": ["absolute"], "hidden_act": list(ACTIVATIONS)}
    for key, allowed in shapes.items():
        if (value := config.get(key, "not stated" if key == "model_type" else allowed[0])) not in allowed:
            raise Unusable(folder, f"it is not shaped like BERT (its {key} is {value}), and has no ONNX form")
    weights = Weights(layout.weight_files(), damaged(folder, WEIGHTS))
    with parsing(damaged(folder, CONFIG), KeyError, IndexError, TypeError, ValueError, ZeroDivisionError):
        if 12 * config["hidden_size"] ** 2 * config["num_hidden_layers"] > MOST_WEIGHTS:
            raise Unusable(folder, "it is too large")
        embeddings = Embeddings.of(weights, first_position(config))
        return bert_graph(weights, config, is_quantised), lambda pieces: {EMBEDDED: embeddings.of_window(pieces)}


def _session(layout: EncoderLayout, graph: bytes | Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidGraph, InvalidProtobuf

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # its errors are raised too
    with parsing(damaged(layout.folder, layout.network.name), InvalidProtobuf, InvalidGraph, Fail):
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _dense_layer(folder: Path) -> Callable[[Floats], Floats]:
    name = str(read_config(folder, CONFIG).get("activation_function", "Tanh")).rpartition(".")[2]
    if name not in DENSE_ACTIVATIONS or not (folder / WEIGHTS).exists():
        raise Unusable(folder.parent, f"its Dense step needs a {WEIGHTS}, and Tanh or no activation")
    weights = Weights([folder / WEIGHTS], damaged(folder, WEIGHTS))
    matrix, bias = weights.read("linear.weight"), weights.read("linear.bias") if "linear.bias" in weights else 0
    return lambda vector: DENSE_ACTIVATIONS[name]((matrix * vector).sum(axis=1) + bias)


class Network:
    """Any number of threads may use it at once."""

    def __init__(self, layout: EncoderLayout) -> None:
        import tokenizers

        self.layout = layout
        with parsing(damaged(layout.folder, TOKENISER), ValueError, OSError, compiled="tokenizers"):
            self._tokeniser = tokenizers.Tokenizer.from_file(layout.folder / TOKENISER).compile()
        self._feed: Callable[[list[int]], dict[str, Array]]
        graph, self._feed = _built(layout, is_quantised=True) if layout.is_built else (layout.network, self._numbered)
        self._session = _session(layout, graph)
        self._inputs = {
            each.name: np.int32 if "int32" in each.type else np.int64 for each in self._session.get_inputs()
        }
        outputs = [each.name for each in self._session.get_outputs()]
        self.pools_itself = POOLED in outputs
        self._output = POOLED if self.pools_itself else outputs[0]
        self._lowers = layout.is_built and bool(read_config(layout.folder, LENGTH).get("do_lower_case"))
        self._dense = [_dense_layer(layout.folder / at) for at in layout.dense_folders()] if layout.is_built else []
        self._opening, self._closing = self._marks()
        if layout.is_built and layout.sha256 not in BEAR_ROUNDING:
            self._be_exact_if_need_be()
        self.second = Network(layout.second) if layout.second else None
        own = len(self._pooled(self._opening + self.pieces("a").tolist() + self._closing, layout.pooling))
        self.dimensions: int = own + (self.second.dimensions if self.second else 0)

    def _probed(self) -> Floats:
        room = self.layout.window - len(self._opening + self._closing)
        marked = (self._opening + self.pieces(text)[:room].tolist() + self._closing for text in PROBES)
        vectors = np.array([self._pooled(pieces, self.layout.pooling) for pieces in marked])
        return np.array([_unit(vector) for vector in vectors - vectors.mean(axis=0)])

    def _be_exact_if_need_be(self) -> None:
        quantised, rounded = self._session, self._probed()
        self._session = _session(self.layout, _built(self.layout, is_quantised=False)[0])
        if (rounded * self._probed()).sum(axis=1).mean() >= LEAST_AGREEMENT:
            self._session = quantised

    def _marks(self) -> tuple[list[int], list[int]]:
        """What the tokeniser puts before and after a text."""
        bare = self.pieces("a").tolist()
        marked = self._tokeniser.encode("a", padding=None, truncation=None).ids
        start = next((place for place in range(len(marked)) if marked[place : place + len(bare)] == bare), 0)
        return marked[:start], marked[start + len(bare) :]

    def pieces(self, text: str) -> Ints:
        """A mark such as [SEP] in the text is text like any other."""
        whole = (text.lower() if self._lowers else text).encode("utf-8", "replace").decode()
        encoding = self._tokeniser.encode(
            whole, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        )
        return np.array(encoding.ids, np.int64)

    def spellings(self, pieces: Ints) -> list[str]:
        return self._tokeniser.decode_tokens(pieces.tolist())

    def _numbered(self, pieces: list[int]) -> dict[str, Array]:
        ids = np.array([pieces])
        known = {"input_ids": ids, "attention_mask": ids >= 0, "token_type_ids": ids < 0}
        known["position_ids"] = np.arange(len(pieces))[None]
        return {name: known[name].astype(kind) for name, kind in self._inputs.items()}

    def _pooled(self, pieces: list[int], pooling: str) -> Floats:
        """One window's vector."""
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

        refusal = LogLogError(f"The network in “{self.layout.folder}” does not run as a sentence encoder.")
        # It may want more than text.
        with parsing(refusal, LookupError, ValueError, InvalidArgument, Fail, RuntimeException):
            [states] = self._session.run([self._output], self._feed(pieces))
            if states.ndim not in (2, 3) or not np.isfinite(states).all():
                raise refusal
            vector = POOL[pooling](states.reshape(-1, states.shape[-1]).astype(np.float32))
            for layer in self._dense:
                vector = layer(vector)
        return _unit(vector)

    def _own_vector(self, text: str, way: Identity | EncoderLayout, check: Callable[[], None]) -> Floats:
        """The mean of its windows' vectors, at unit length."""
        opening = self._opening + self.pieces(way.prefix.strip()).tolist()
        if (room := way.window - len(opening) - len(self._closing)) < 1:
            raise LogLogError("The encoder's prefix is too long: it leaves no room for the text.")
        total = np.zeros(self.dimensions - (self.second.dimensions if self.second else 0), np.float32)
        for window in windows(self.pieces(text), room):
            check()
            if pieces := opening + window.tolist() + self._closing:
                total += self._pooled(pieces, way.pooling)
        return _unit(total)

    def vector(self, text: str, identity: Identity, check: Callable[[], None]) -> Floats:
        """At unit length, of which two networks have equal parts, and rounded as the cache keeps it."""
        vector = self._own_vector(text, identity, check)
        if self.second:
            vector = _unit(np.concatenate([vector, self.second._own_vector(text, self.second.layout, check)]))
        return vector.astype(np.float16)
