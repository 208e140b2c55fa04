"""A checkpoint's weights in the form that the kernels read, written once into the cache.

Each large matrix becomes an ONNX graph of one product, or an array for the kernel in `avx2`.
All else goes into `ARRAYS_FILE`.
"""

import math
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np
import onnx
from safetensors.numpy import save_file
from scipy.linalg import hadamard

from phrasemover.errors import PhrasemoverError
from phrasemover.models.architectures import EncoderWeights
from phrasemover.models.checkpoint import release
from phrasemover.models.graphs.builder import FUSED, Builder, column_scales
from phrasemover.models.prepared import ARRAYS_FILE, WEIGHTS_FILE
from phrasemover.models.runtime import avx2
from phrasemover.models.runtime.rows import ZERO, Array
from phrasemover.models.runtime.simd import BLOCK


def write_layers(weights: EncoderWeights, folder: Path, int8: bool, with_embeddings: bool) -> None:
    """`with_embeddings` is for weights whose own file cannot be mapped into memory."""
    with (folder / WEIGHTS_FILE).open("wb") as file:
        writer = _Writer(weights, folder, file, int8)
        for layer in range(weights.config["num_hidden_layers"]):
            writer.attention(layer)
            writer.feed_forward(layer)
            release(weights.stored(f"encoder.layer.{layer}.output.dense.weight"))
    if with_embeddings:
        names = (name for name in weights.tensors if name.startswith("embeddings."))
        writer.arrays |= {name: weights[name] for name in names}
    arrays = {name: np.ascontiguousarray(a, np.float32) for name, a in writer.arrays.items()}
    save_file(arrays, folder / ARRAYS_FILE)


class _Writer:
    def __init__(self, weights: EncoderWeights, folder: Path, file: IO[bytes], int8: bool) -> None:
        self.weights, self.folder, self.file, self.int8 = weights, folder, file, int8
        self.arrays: dict[str, Array] = {}

    def attention(self, layer: int) -> None:
        weights, name = self.weights, f"encoder.layer.{layer}.attention.self"
        heads, width = weights.head_shape
        query, key, value = (weights.dense(f"{name}.{p}") for p in weights.architecture.projections)
        scale = np.float32((width * (1 + len(weights.relative_terms))) ** -0.5 / math.log(2))
        self._product(f"{layer}.inputs", np.hstack([query[0] * scale, key[0], value[0]]))
        biases = [query[1] * scale, key[1], value[1]]
        self.arrays[f"{layer}.inputs"] = np.reshape(biases, (3, heads, width))
        terms = weights.relative_terms if weights.config.get("relative_attention") else []
        tables = np.zeros((2, heads * width, 2 * weights.relative_span if terms else 0), np.float32)
        for term in terms:
            side = int(term == "p2c")
            matrix, bias = (key, query)[side]
            if not weights.config.get("share_att_key"):
                matrix, bias = weights.dense(f"{name}.pos_{('key', 'query')[side]}_proj")
            tables[side] = (self._relative_embeddings @ matrix + bias).T * (scale if side else 1)
        self.arrays[f"{layer}.positions"] = tables.reshape(2, heads, width, tables.shape[2])

    def feed_forward(self, layer: int) -> None:
        """The rest of a layer, from the projection of what attention mixed.

        The normalisation in the middle makes a few channels huge. So it gets a gain that suits
        8 bits, and its own gain and shift move into the weights that follow.
        """
        weights, name = self.weights, f"encoder.layer.{layer}"
        projection, bias = weights.dense(f"{name}.attention.output.dense")
        gain, shift = weights.norm(f"{name}.attention.output")
        expansion, inner_bias = weights.dense(f"{name}.intermediate.dense")
        contraction, outer_bias = weights.dense(f"{name}.output.dense")
        balance = np.maximum(np.mean(expansion**2, axis=1), 1e-12) ** 0.25
        padding = 0, -len(inner_bias) % BLOCK
        self._product(f"{layer}.attended", projection)
        self._product(
            f"{layer}.inner", np.pad(expansion * (gain / balance)[:, None], [(0, 0), padding])
        )
        self._product(f"{layer}.outer", np.pad(contraction, [padding, (0, 0)]))
        outer = outer_bias + shift, gain / balance, *weights.norm(f"{name}.output")
        self.arrays |= {
            f"{layer}.attended": np.array([bias, np.ones_like(gain), balance, np.zeros_like(gain)]),
            f"{layer}.inner": np.pad(inner_bias + shift @ expansion, padding),
            f"{layer}.outer": np.array(outer),
        }

    @cached_property
    def _relative_embeddings(self) -> Array:
        weights = self.weights
        table = weights["encoder.rel_embeddings.weight"][: 2 * weights.relative_span]
        is_normalised = "layer_norm" in weights.config.get("norm_rel_ebd", "none").lower()
        return weights.normalised(table, "encoder") if is_normalised else table

    def _product(self, name: str, matrix: Array) -> None:
        if not np.isfinite(matrix).all():
            raise PhrasemoverError(f"{self.weights.path} holds NaN or infinity: it is damaged")
        builder = Builder(self.file)
        if self.int8:
            blocks = np.pad(matrix, [(0, -len(matrix) % BLOCK), (0, 0)])
            undoing = hadamard(BLOCK, np.float32) / BLOCK
            matrix = np.vstack(undoing @ blocks.reshape(-1, BLOCK, matrix.shape[1]))
            scales = np.maximum(column_scales(matrix), avx2.least_scales(matrix))
            integers = np.rint(matrix / scales).astype(np.int8)
            if avx2.is_fastest() and matrix.shape[1] % avx2.PANEL == 0:
                self.arrays[f"{name}.scales"] = scales
                return np.save(self.folder / f"{name}.npy", avx2.packed(integers))
            inputs = integers, np.float32(1), scales, np.uint8(ZERO)
            builder.add("MatMulIntegerToFloat", "rows", *inputs, name="product", domain=FUSED)
        else:
            builder.add("MatMul", "rows", matrix, name="product")
        kind = onnx.TensorProto.UINT8 if self.int8 else onnx.TensorProto.FLOAT
        rows = onnx.helper.make_tensor_value_info("rows", kind, ["tokens", len(matrix)])
        shape = "tokens", matrix.shape[1]
        outputs = [onnx.helper.make_tensor_value_info("product", onnx.TensorProto.FLOAT, shape)]
        graph = onnx.helper.make_graph(builder.nodes, name, [rows], outputs, builder.constants)
        opsets = [onnx.helper.make_opsetid("", builder.opset), onnx.helper.make_opsetid(FUSED, 1)]
        model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)
        (self.folder / f"{name}.onnx").write_bytes(model.SerializeToString())
