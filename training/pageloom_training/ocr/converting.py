"""Writes one of Tesseract's line recognisers as an ONNX network."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from pageloom_training.ocr.traineddata import Layer, Matrix, Recogniser

_GATES = (1, 3, 2, 0)  # Tesseract's input, output, forget and cell gates, in the order that ONNX wants
_OPSET, _FILE_VERSION = 17, 8


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], **options: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [name := f"n{len(self.nodes)}"], **options))
        return name

    def weights(self, matrices: list[Matrix], columns: slice, *shape: int) -> str:
        """They stay integers in the file, and are multiplied out when it is loaded."""
        whole = self.node(
            "Cast", np.vstack([each.whole[:, columns] for each in matrices]), to=TensorProto.FLOAT
        )
        scaled = self.node("Mul", whole, np.concatenate([each.scales for each in matrices])[:, None])
        return self.node("Reshape", scaled, np.array(shape))

    def _constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, name := f"c{len(self.constants)}"))
        return name


def converted(recogniser: Recogniser) -> onnx.ModelProto:
    """From a grey picture of one line, between -1 and 1, to each class's probability at each step."""
    layers, classes, _ = recogniser
    graph, height = _Graph(), layers.inner[0].numbers[1]
    result = _applied(graph, layers, "line")
    line = helper.make_tensor_value_info("line", TensorProto.FLOAT, [1, 1, height, "width"])
    scores = helper.make_tensor_value_info(result, TensorProto.FLOAT, [1, "steps", len(classes)])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "line", [line], [scores], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_FILE_VERSION,
    )
    helper.set_model_props(model, {"classes": "\n".join(classes)})
    return model


def _applied(graph: _Graph, layer: Layer, flow: str, direction: str = "forward") -> str:
    matrices = layer.matrices
    outputs = len(matrices[0].whole) if matrices else 0
    match layer.kind:
        case "Tanh":  # over the 3 by 3 pixels that the layer before it lists, column by column
            kernel = graph.node(
                "Transpose", graph.weights(matrices, np.s_[:-1], -1, 1, 3, 3), perm=[0, 1, 3, 2]
            )
            bias = graph.weights(matrices, np.s_[-1:], -1)
            return graph.node("Conv", flow, kernel, bias, pads=[1] * 4)
        case "Maxpool":  # tanh keeps the order of values, so it may wait until there are fewer
            window = layer.numbers[::-1]
            return graph.node("Tanh", graph.node("MaxPool", flow, kernel_shape=window, strides=window))
        case "SummLSTM":  # down each column, of which only the last state goes on
            columns = graph.node("Transpose", graph.node("Squeeze", flow, np.array([0])), perm=[1, 2, 0])
            last = graph.node("Gather", _lstm(graph, layer, columns, direction), np.array([-1]))
            return graph.node("Reshape", last, np.array([-1, 1, outputs]))
        case "LSTM":
            return graph.node("Squeeze", _lstm(graph, layer, flow, direction), np.array([1]))
        case "Softmax":
            steps = graph.node("Squeeze", flow, np.array([1]))
            weights, bias = (
                graph.weights(matrices, np.s_[:-1], outputs, -1),
                graph.weights(matrices, np.s_[-1:], -1),
            )
            scores = graph.node("Softmax", graph.node("Gemm", steps, weights, bias, transB=1))
            return graph.node("Unsqueeze", scores, np.array([0]))
    for inner in layer.inner:
        flow = _applied(graph, inner, flow, "reverse" if layer.kind == "RTLReversed" else direction)
    return flow


def _lstm(graph: _Graph, layer: Layer, flow: str, direction: str) -> str:
    gates = [layer.matrices[index] for index in _GATES]
    size = len(gates[0].whole)
    inputs = layer.numbers[0] - size
    weights = (graph.weights(gates, part, 1, 4 * size, -1) for part in (np.s_[:inputs], np.s_[inputs:-1]))
    bias = graph.node("Pad", graph.weights(gates, np.s_[-1:], 1, -1), np.array([0, 0, 0, 4 * size]))
    return graph.node("LSTM", flow, *weights, bias, hidden_size=size, direction=direction)
