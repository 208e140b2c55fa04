"""Cutting an ONNX graph down to what some of its tensors depend on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx


def pruned(path: Path, outputs: Sequence[str]) -> bytes:
    """The model with only these outputs. One that it does not compute raises KeyError."""
    model = onnx.load(str(path), load_external_data=False)
    graph: Any = model.graph
    needed, nodes = set(outputs), []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            nodes.append(node)
            needed.update(read_by(node))
    if hidden := set(outputs).difference(*(node.output for node in nodes)):
        raise KeyError(min(hidden))
    kept = {
        "node": nodes[::-1],
        "initializer": [tensor for tensor in graph.initializer if tensor.name in needed],
        "input": [given for given in graph.input if given.name in needed],
        "output": [],
        "value_info": [],
    }
    for field, items in kept.items():
        graph.ClearField(field)
        getattr(graph, field).extend(items)
    for name in dict.fromkeys(outputs):
        graph.output.add().name = name
    return bytes(model.SerializeToString())


def read_by(node: Any) -> list[str]:
    """The tensors that a node reads, those in the branches of an If or the body of a Loop too."""
    inner = (inside for attribute in node.attribute for inside in attribute.g.node)
    return [*node.input, *(name for inside in inner for name in read_by(inside))]
