"""An ONNX graph, written a node at a time. Loading `onnx` is slow, so import this where it is used."""

from typing import Any

import numpy as np
from onnx import helper, numpy_helper

OPSET = 18
IR_VERSION = 8
FLOAT, INT64, STRING, BOOL, DOUBLE = 1, 7, 8, 9, 11  # ONNX's numbers for its types


class Graph:
    def __init__(self, rows: str) -> None:
        """`rows` names the first dimension of its input and outputs."""
        self._rows = rows
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._outputs: list[Any] = []

    def constant(self, value: Any, kind: Any = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, kind), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator.lower()}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def output(self, name: str, value: str, kind: int, *width: int) -> None:
        value = self.node("Cast", value, to=FLOAT) if kind == FLOAT else value
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, kind, [self._rows, *width]))

    def model(self, input_name: str, width: int, **about: str) -> Any:
        inputs = [helper.make_tensor_value_info(input_name, FLOAT, [self._rows, width])]
        used = {name for each in self._nodes for name in each.input}
        constants = [each for each in self._constants if each.name in used]
        others = sorted({each.domain for each in self._nodes} - {""})
        return helper.make_model(
            helper.make_graph(self._nodes, "loglog", inputs, self._outputs, constants),
            opset_imports=[helper.make_opsetid("", OPSET), *(helper.make_opsetid(domain, 1) for domain in others)],
            ir_version=IR_VERSION,
            **about,
        )
