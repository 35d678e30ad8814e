"""Turns the large matrix products of a PP-OCR network into quicker ones of integers."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]

_LEVELS = 63  # on each side of zero. With more, processors without VNNI overflow their sums.
_DAMPING = 0.01  # of the mean variance of a layer's inputs
_CHANNELS_LAST, _CHANNELS_FIRST = [0, 2, 3, 1], [0, 3, 1, 2]


@dataclass
class _Layer:
    """One matrix product, with what was seen of its input."""

    node: onnx.NodeProto
    weights: Floats  # input, output
    bias: Floats
    products: Floats  # of each two inputs, summed
    peaks: Floats  # of each input


def quantized(source: Path, samples: Iterable[Floats]) -> onnx.ModelProto:
    model = _fused(source)
    graph = model.graph
    values = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    chains = [[_layer(node, values, graph) for node in chain] for chain in _chains(graph)]
    _observe(model, [layer for chain in chains for layer in chain], samples)
    nodes = list(graph.node)
    for chain in chains:
        start, end = nodes.index(chain[0].node), nodes.index(chain[-1].node)
        end += chain[0].node.op_type != "Conv"  # its bias is a node of its own
        nodes[start : end + 1] = _rewritten(chain, nodes[end].output[0], values)
    used = {name for node in nodes for name in node.input}
    weights = [
        numpy_helper.from_array(value, name) for name, value in values.items() if name and name in used
    ]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, weights))
    return model


def _fused(source: Path) -> onnx.ModelProto:
    """At this level nothing depends on the processor."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder) / source.name)
        onnxruntime.InferenceSession(source, options)
        return onnx.load(options.optimized_model_filepath)


def _chains(graph: onnx.GraphProto) -> Iterator[list[onnx.NodeProto]]:
    """The two convolutions around each GELU, and the recogniser's last layer."""
    nodes = list(graph.node)
    for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
        if node.op_type == "Gelu":
            yield [before, after]
        elif after is nodes[-1] and after.op_type == "Softmax":
            yield [before]


def _layer(node: onnx.NodeProto, values: dict[str, Floats], graph: onnx.GraphProto) -> _Layer:
    if node.op_type == "Conv":
        weights, bias = values[node.input[1]][:, :, 0, 0].T, values[node.input[2]]
    else:
        weights, bias = values[node.input[1]], values[graph.node[-2].input[1]]
    count = len(weights)
    return _Layer(node, weights, bias, np.zeros((count, count), np.float32), np.zeros(count, np.float32))


def _observe(model: onnx.ModelProto, layers: list[_Layer], samples: Iterable[Floats]) -> None:
    names, opened = [layer.node.input[0] for layer in layers], onnx.ModelProto()
    opened.CopyFrom(model)
    opened.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(opened.SerializeToString())
    for sample in samples:
        for layer, seen in zip(layers, session.run(names, {model.graph.input[0].name: sample}), strict=True):
            rows = seen.reshape(len(layer.weights), -1)
            layer.products += rows @ rows.T
            layer.peaks = np.maximum(layer.peaks, np.abs(rows).max(axis=1))


def _rewritten(chain: list[_Layer], result: str, values: dict[str, Floats]) -> list[onnx.NodeProto]:
    nodes: list[onnx.NodeProto] = []

    def then(operator: str, *constants: NDArray[np.generic] | None, **options: object) -> None:
        name = f"{result}.{len(nodes)}"
        own = {f"{name}.{index}" if value is not None else "": value for index, value in enumerate(constants)}
        values.update(own)  # type: ignore[arg-type]
        source = nodes[-1].output[0] if nodes else chain[0].node.input[0]
        nodes.append(helper.make_node(operator, [source, *own], [name], **options))

    is_picture = chain[0].node.op_type == "Conv"
    then("Transpose", perm=_CHANNELS_LAST if is_picture else [0, 2, 1])
    for layer in chain:
        if layer is not chain[0]:
            then("Gelu", domain="com.microsoft")
        # All inputs share one scale, so the loud ones hand part of their range to their weights.
        damping = np.sqrt((layer.peaks + 1e-3) / (np.abs(layer.weights).max(axis=1) + 1e-3))
        then("Mul", 1 / damping)
        whole, scales = _rounded(
            layer.weights * damping[:, None], layer.products / np.outer(damping, damping)
        )
        then("DynamicQuantizeMatMul", whole, scales, None, layer.bias, domain="com.microsoft")
    if is_picture:
        then("Transpose", perm=_CHANNELS_FIRST)
    nodes[-1].output[0] = result
    return nodes


def _rounded(weights: Floats, products: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Row by row, with each row's error made up for by those that follow, as in GPTQ."""
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-8) / _LEVELS
    damped = products.astype(float) + _DAMPING * products.diagonal().mean() * np.eye(len(products))
    spread = np.linalg.cholesky(np.linalg.inv(damped)).T
    left, whole = (weights / scales).astype(float), np.zeros(weights.shape, np.int8)
    for row in range(len(left)):
        whole[row] = left[row].round().clip(-_LEVELS, _LEVELS)
        left[row:] -= np.outer(spread[row, row:], (left[row] - whole[row]) / spread[row, row])
    return whole, scales
