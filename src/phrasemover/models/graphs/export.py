"""A model's own ONNX export, with its inner tensors named "state.N" and "attention.N"."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.models.graphs.builder import FUSED, Builder

_PRODUCTS = ("MatMul", "Gemm", "MatMulInteger", "MatMulNBits", "DynamicQuantizeMatMul")
_PLAIN_GEMM = {"alpha": 1, "beta": 1, "transA": 0}
_FLOATS = (onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16)


class Export:
    """An ONNX file. `fetch` is given the files of external data that it refers to."""

    def __init__(self, path: Path, fetch: Callable[[Sequence[Path]], None]) -> None:
        self.path = path
        try:
            self.model = onnx.load(str(path), format="protobuf", load_external_data=False)
        except Exception as error:  # protobuf's errors share no base class with the system's
            raise PhrasemoverError(f"{path} is not a usable ONNX model: {error}") from error
        self.graph = self.model.graph
        if not self.graph.output:
            raise PhrasemoverError(f"{path} is not a usable ONNX model: it has no outputs")
        places = (_place(tensor) for tensor in self.tensors() if tensor.external_data)
        self.parts = sorted({path.parent / place["location"] for place in places})
        fetch(self.parts)

    def tensors(self) -> Iterator[Any]:
        """The initializers, and the constants inside nodes."""
        yield from self.graph.initializer
        attributes = (attribute for node in self.graph.node for attribute in node.attribute)
        yield from (attribute.t for attribute in attributes if attribute.HasField("t"))

    def values(self, tensor: Any) -> NDArray[Any]:
        """External data is read here, since onnx refuses the links that the hub's cache holds."""
        if not tensor.external_data:
            return np.asarray(onnx.numpy_helper.to_array(tensor))
        place, count = _place(tensor), int(np.prod(tensor.dims))
        path = self.path.parent / place["location"]
        kind = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type)
        values = np.fromfile(path, kind, count, offset=int(place.get("offset", 0)))
        if len(values) < count:
            raise PhrasemoverError(f"{path} is cut off: download or export the model again")
        return values.reshape(tuple(tensor.dims))

    def weights(self) -> dict[str, NDArray[Any]]:
        """The tensors under the names of the checkpoint. An export keeps all but the matrices'."""
        tensors = {tensor.name: self.values(tensor) for tensor in self.graph.initializer}
        matrices = {n.output[0]: n.input[1] for n in self.graph.node if n.op_type == "MatMul"}
        for node in self.graph.node:
            if node.op_type == "Add" and node.input[0].endswith(".bias"):
                name = node.input[0].removesuffix("bias") + "weight"
                tensors[name] = tensors.pop(matrices[node.input[1]]).T
        return tensors

    def adapted(self, file: IO[bytes], depth: int, int8: bool) -> Any:
        """The model with its weights moved to `file`, and with 8-bit products if asked for."""
        opsets = {opset.domain: opset.version for opset in self.model.opset_import}
        builder = Builder(file, opsets.get("", 17))
        stored = {tensor.name: tensor for tensor in self.graph.initializer}
        for tensor in self.tensors():
            if tensor.external_data and tensor.name not in stored:
                tensor.CopyFrom(onnx.numpy_helper.from_array(self.values(tensor), tensor.name))
        if int8:
            self._add_int8_nodes(builder, stored)
        else:
            builder.nodes += self.graph.node
        for name, tensor in self._named_tensors(depth).items():
            builder.add("Cast", tensor, to=onnx.TensorProto.FLOAT, name=name)
        used = {name for node in builder.nodes for name in _read_by(node)}
        for name in filter(used.__contains__, stored):
            builder.constant(self.values(stored[name]), name)
        inputs = [given for given in self.graph.input if given.name not in stored]
        graph = onnx.helper.make_graph(builder.nodes, "export", inputs, [], builder.constants)
        return onnx.helper.make_model(
            graph,
            opset_imports=[
                onnx.helper.make_opsetid(*item) for item in ({FUSED: 1} | opsets).items()
            ],
            ir_version=max(self.model.ir_version, 4),
            functions=self.model.functions,
        )

    def _add_int8_nodes(self, builder: Builder, stored: dict[str, Any]) -> None:
        """Add the graph's nodes, with 8-bit products in place of those with a matrix of weights."""
        matrices = {
            name: (tensor, False)
            for name, tensor in stored.items()
            if len(tensor.dims) == 2 and tensor.data_type in _FLOATS
        }  # each with whether it has been transposed
        flattened: dict[str, str] = {}
        for node in self.graph.node:
            options = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
            if node.op_type in ("Identity", "Transpose") and node.input[0] in matrices:
                tensor, turned = matrices[node.input[0]]
                turns = node.op_type == "Transpose" and options.get("perm") != [0, 1]
                matrices[node.output[0]] = tensor, turned != turns
            is_plain = all(options.get(key, usual) == usual for key, usual in _PLAIN_GEMM.items())
            if node.op_type in ("MatMul", "Gemm") and is_plain and node.input[1] in matrices:
                tensor, turned = matrices[node.input[1]]
                matrix = self.values(tensor).astype(np.float32)
                matrix = matrix.T if turned != bool(options.get("transB")) else matrix
                _int8_node(builder, node, matrix, tensor.data_type, flattened)
            else:
                builder.nodes.append(node)
        if not flattened:
            raise PhrasemoverError(f"{self.path} has no floating-point weights to turn into int8")

    def _named_tensors(self, depth: int) -> dict[str, str]:
        """The tensors that can be told apart. A fused graph shows none of its inner ones."""
        outputs = [output.name for output in self.graph.output]
        named = {}
        if "last_hidden_state" in outputs or outputs[0] != "logits":
            named[f"state.{depth}"] = (
                "last_hidden_state" if "last_hidden_state" in outputs else outputs[0]
            )
        softmaxes = [node.output[0] for node in self.graph.node if node.op_type == "Softmax"]
        for layer, softmax in enumerate(softmaxes if len(softmaxes) == depth else []):
            named[f"attention.{layer}"] = softmax
            if source := self._layer_input(softmax):
                named[f"state.{layer}"] = source
        return named

    def _layer_input(self, softmax: str) -> str | None:
        """Follow attention to where its result is added to the layer's input.

        That holds whether a layer normalises before its attention or after it.
        """
        varying = {given.name for given in self.graph.input}
        varying -= {tensor.name for tensor in self.graph.initializer}
        products = {softmax: 0}  # how many matrix products lie between the softmax and a tensor
        for node in self.graph.node:
            if varying.intersection(node.input):
                varying.update(node.output)
            passed = [products[name] for name in node.input if name in products]
            if not passed or node.op_type == "Shape":
                continue
            if max(passed) >= 2 and node.op_type in ("Add", "SkipLayerNormalization"):
                for name in node.input:
                    if name in varying and name not in products:
                        return str(name)
            products.update(dict.fromkeys(node.output, max(passed) + (node.op_type in _PRODUCTS)))
        return None


def pruned(path: Path, outputs: Sequence[str]) -> bytes:
    """The model with only these outputs. One that it does not compute raises KeyError."""
    model = onnx.load(str(path), load_external_data=False)
    graph: Any = model.graph
    needed, nodes = set(outputs), []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            nodes.append(node)
            needed.update(_read_by(node))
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


def _read_by(node: Any) -> list[str]:
    """The tensors that a node reads, those in the branches of an If or the body of a Loop too."""
    inner = (inside for attribute in node.attribute for inside in attribute.g.node)
    return [*node.input, *(name for inside in inner for name in _read_by(inside))]


def _place(tensor: Any) -> dict[str, str]:
    return {entry.key: entry.value for entry in tensor.external_data}


def _int8_node(
    builder: Builder, node: Any, matrix: NDArray[np.float32], kind: int, flattened: dict[str, str]
) -> None:
    """Replace a product. `flattened` lets the products of one input quantise it only once."""
    given, *bias = node.input[0], *filter(None, node.input[2:])
    if given not in flattened:
        rows = builder.add("Cast", given, to=onnx.TensorProto.FLOAT)
        flattened[given] = builder.add("Reshape", rows, [-1, len(matrix)])
    leading = builder.add("Slice", builder.add("Shape", given), [0], [-1])
    shape = builder.add("Concat", leading, matrix.shape[1:], axis=0)
    product = builder.add("Cast", builder.int8_product(flattened[given], matrix), to=kind)
    total = builder.add("Add", product, *bias) if bias else product
    builder.add("Reshape", total, shape, name=node.output[0])
