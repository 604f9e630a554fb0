"""A linear model as an ONNX graph.

The graph takes counts, because ONNX's own text operators split words differently by locale.
"""

import json
from typing import Any

import numpy as np

from ..base.errors import LogLogError
from ..base.release import RELEASE
from ..classifiers.predictors import Linear
from ..models.model import Model
from ..text.normalising import stop_words

OPSET = 18
IR_VERSION = 8
MOST_WEIGHT_BYTES = 1.8e9


def onnx_bytes(model: Model, linear: Linear) -> bytes:
    from onnx import TensorProto, helper, numpy_helper

    if linear.weights.nbytes > MOST_WEIGHT_BYTES:
        raise LogLogError("This model is past ONNX's limit of 2 GB. Train it with fewer words.")
    nodes: list[Any] = []
    constants: list[TensorProto] = []

    def constant(value: Any, kind: Any = np.float32) -> str:
        constants.append(numpy_helper.from_array(np.asarray(value, kind), f"constant{len(constants)}"))
        return constants[-1].name

    def node(operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator.lower()}{len(nodes)}"
        nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    kind = linear.weighting.kind
    per_term = linear.weighting.per_term
    values = "counts"
    one = constant(1)
    if kind == "binary":
        values = node("Sign", values)
    elif kind == "tfidf":
        log_tf = node("Add", node("Log", node("Max", values, one)), node("Sign", values))
        values = node("Mul", log_tf, constant(per_term))
    elif kind == "loglog":
        values = node("Log", node("Add", node("Div", values, constant(per_term)), one))
    values = node("Cast", values, to=TensorProto.DOUBLE)
    if per_term is not None:
        norms = node("Sqrt", node("ReduceSumSquare", values, constant([1], np.int64)))
        values = node("Div", values, node("Max", norms, constant(1e-30, np.float64)))
    products = node("MatMul", values, node("Cast", constant(linear.weights), to=TensorProto.DOUBLE))
    raw = node("Add", products, constant(linear.intercepts, np.float64))
    node("Gather", constant(model.classes, object), node("ArgMax", raw, axis=1, keepdims=0), output="labels")
    node("Cast", node("Softmax", raw, axis=1) if linear.probabilistic else raw, to=TensorProto.FLOAT, output="scores")

    declare = helper.make_tensor_value_info
    inputs = [declare("counts", TensorProto.FLOAT, ["documents", len(model.terms)])]
    outputs = [
        declare("labels", TensorProto.STRING, ["documents"]),
        declare("scores", TensorProto.FLOAT, ["documents", len(model.classes)]),
    ]
    used = {name for each in nodes for name in each.input}
    graph = helper.make_graph(nodes, "loglog", inputs, outputs, [each for each in constants if each.name in used])
    built = helper.make_model(
        graph,
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="LogLog",
        producer_version=RELEASE,
    )
    metadata = {
        "vocabulary": model.terms,
        "classes": model.classes,
        "text_settings": model.text_settings.to_json(),
        "stop_words": sorted(stop_words(model.text_settings)),
        "card": model.card,
    }
    helper.set_model_props(built, {key: json.dumps(value) for key, value in metadata.items()})
    return bytes(built.SerializeToString())
