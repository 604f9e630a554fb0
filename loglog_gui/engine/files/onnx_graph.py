"""A linear model as an ONNX graph.

The graph takes counts, because ONNX's own text operators split words differently by locale.
"""

import json

import numpy as np
from onnx import helper

from ..base.errors import LogLogError
from ..base.graph import BOOL, DOUBLE, FLOAT, INT64, STRING, Graph
from ..base.release import RELEASE
from ..classifiers.predictors import Linear
from ..tasks.rules import Scale, Thresholds
from ..text.normalising import stop_words
from ..training.model import Model
from .records import as_json
from .rule_format import rule_record

MOST_WEIGHT_BYTES = 1.8e9


def _raw_scores(graph: Graph, linear: Linear) -> str:
    node, constant = graph.node, graph.constant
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
    values = node("Cast", values, to=DOUBLE)
    if per_term is not None:
        norms = node("Sqrt", node("ReduceSumSquare", values, constant([1], np.int64)))
        values = node("Div", values, node("Max", norms, constant(1e-30, np.float64)))
    products = node("MatMul", values, node("Cast", constant(linear.weights), to=DOUBLE))
    return node("Add", products, constant(linear.intercepts, np.float64))


def _add_outputs(graph: Graph, model: Model, raw: str) -> None:
    """The model's rule, step by step."""
    node, constant = graph.node, graph.constant
    rule = model.rule
    width = len(model.classes)
    last_axis = constant([1], np.int64)
    if isinstance(rule, Scale):
        shown = node("Softmax", raw, axis=1)
        expected = node("MatMul", shown, constant(np.array(rule.values)[:, None], np.float64))
        is_above = node("Cast", node("Greater", expected, constant([*rule.cuts, np.inf], np.float64)), to=INT64)
        step = node("ReduceSum", is_above, last_axis, keepdims=0)
        graph.output("labels", node("Gather", constant(model.classes, object), step), STRING)
        graph.output("scores", shown, FLOAT, width)
        graph.output("expected", node("Squeeze", expected, last_axis), FLOAT)
        return
    shifted = node("Add", raw, constant(rule.offsets, np.float64)) if rule.offsets else raw
    if isinstance(rule, Thresholds):
        chosen = node("Greater", shifted, constant(0, np.float64))
        if rule.at_least_one:
            nearest = node("Equal", node("ArgMax", shifted, axis=1), constant(np.arange(width), np.int64))
            chosen = node("Or", chosen, nearest)
        graph.output("chosen", chosen, BOOL, width)
        graph.output("scores", node("Sigmoid", raw), FLOAT, width)
        return
    winner = node("ArgMax", shifted, axis=1, keepdims=0)
    graph.output("labels", node("Gather", constant(model.classes, object), winner), STRING)
    graph.output("scores", node("Softmax", raw, axis=1) if model.predictor.probabilistic else raw, FLOAT, width)


def onnx_bytes(model: Model, linear: Linear) -> bytes:
    if linear.weights.nbytes > MOST_WEIGHT_BYTES:
        raise LogLogError("This model is past ONNX's limit of 2 GB. Train it with fewer words.")
    graph = Graph("documents")
    _add_outputs(graph, model, _raw_scores(graph, linear))
    built = graph.model("counts", len(model.terms), producer_name="LogLog", producer_version=RELEASE)
    metadata = {
        "vocabulary": model.terms,
        "classes": model.classes,
        "rule": as_json(rule_record(model.rule)),
        "text_settings": model.text_settings.to_json(),
        "stop_words": sorted(stop_words(model.text_settings)),
        "card": model.card,
    }
    helper.set_model_props(built, {key: json.dumps(value) for key, value in metadata.items()})
    return bytes(built.SerializeToString())
