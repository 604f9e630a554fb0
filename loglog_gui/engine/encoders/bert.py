"""A network of BERT's shape (Devlin et al. 2019), built from its weights as an ONNX graph, for one window.

With x the pieces' states, each layer is

    x ← LayerNorm(x + W_o · softmax(QKᵀ/√d) V),   where [Q, K, V] = W_qkv · x for each head
    x ← LayerNorm(x + W_2 · GELU(W_1 · x))

onnxruntime's fused product, norm and GELU are used. Its fused attention was a tenth slower than the plain steps.
The pieces' embeddings are looked up outside the graph: most of a multilingual network is that table, and loading it
into onnxruntime would stall the window. Saved models rest on these very numbers, so the rounding must not change.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.graph import FLOAT, Graph
from .weights import Weights

FUSED = "com.microsoft"
EMBEDDED = "embedded"  # the graph's input
LEVELS = 63  # of a weight, each way. With 127, sums overflow on processors that lack VNNI instructions.
ACTIVATIONS = {"gelu": "Gelu", "gelu_new": "FastGelu", "gelu_pytorch_tanh": "FastGelu"}


class Embeddings(NamedTuple):
    pieces: Floats  # half precision
    positions: Floats  # with the embedding of the first segment

    @classmethod
    def of(cls, weights: Weights, first_position: int) -> "Embeddings":
        positions = weights.read("embeddings.position_embeddings.weight")[first_position:]
        segment = weights.read("embeddings.token_type_embeddings.weight")[0]
        return cls(weights.read("embeddings.word_embeddings.weight", np.float16), positions + segment)

    def of_window(self, pieces: list[int]) -> Floats:
        return self.pieces[pieces] + self.positions[: len(pieces)]


def bert_graph(weights: Weights, config: Mapping[str, Any], is_quantised: bool) -> bytes:
    """From the embeddings of a window's pieces to their last states, both pieces × width."""
    graph = Graph("pieces")
    node, constant, fused = graph.node, graph.constant, partial(graph.node, domain=FUSED)
    width, heads = config["hidden_size"], config["num_attention_heads"]
    epsilon = float(config.get("layer_norm_eps", 1e-12))

    def linear(x: str, *names: str) -> str:
        """Several are joined into one product. Each output has its own scale."""
        matrix, bias = (np.concatenate([weights.read(f"{n}.{part}") for n in names]) for part in ("weight", "bias"))
        if not is_quantised:
            return node("Gemm", x, constant(matrix), constant(bias), transB=1)
        scales = np.abs(matrix).max(axis=1).clip(min=1e-12) / np.float32(LEVELS)
        rounded = constant(np.rint(matrix.T / scales), np.int8)
        return fused("DynamicQuantizeMatMul", x, rounded, constant(scales), "", constant(bias))

    def scale_and_shift(name: str) -> list[str]:
        parts = ("gamma", "beta") if f"{name}.LayerNorm.gamma" in weights else ("weight", "bias")
        return [constant(weights.read(f"{name}.LayerNorm.{part}")) for part in parts]

    def added(x: str, inner: str, name: str) -> str:
        change = linear(inner, f"{name}.dense")
        return fused("SkipLayerNormalization", change, x, *scale_and_shift(name), epsilon=epsilon)

    def attention(x: str, name: str) -> str:
        joined = linear(x, f"{name}.query", f"{name}.key", f"{name}.value")
        by_head = node("Reshape", joined, constant([-1, 3, heads, width // heads], np.int64))
        stacked = node("Transpose", by_head, perm=[1, 2, 0, 3])
        Q, K, V = (node("Gather", stacked, constant(place, np.int64)) for place in range(3))
        shares = node("Softmax", fused("FusedMatMul", Q, K, transB=1, alpha=(width // heads) ** -0.5))
        mixed = node("Transpose", node("MatMul", shares, V), perm=[1, 0, 2])
        return node("Reshape", mixed, constant([-1, width], np.int64))

    x = node("LayerNormalization", EMBEDDED, *scale_and_shift("embeddings"), epsilon=epsilon)
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        x = added(x, attention(x, f"{layer}.attention.self"), f"{layer}.attention.output")
        inner = fused(ACTIVATIONS[config.get("hidden_act", "gelu")], linear(x, f"{layer}.intermediate.dense"))
        x = added(x, inner, f"{layer}.output")
    graph.output("states", x, FLOAT, width)
    return bytes(graph.model(EMBEDDED, width).SerializeToString())
