"""Writing an ONNX graph node by node, and matrix products in 8-bit integers."""

from itertools import count
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray

from phrasemover.models.prepared import WEIGHTS_FILE

FUSED = "com.microsoft"
"""The domain of onnxruntime's own operators."""

_ZERO = 128
_INLINE_BYTES = 1_024
_ALIGNMENT = 64


class Builder:
    """Collects nodes and constants. Large constants go straight to the file `weights`."""

    def __init__(self, weights: IO[bytes], opset: int = 17) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.opset = opset
        self._weights = weights
        self._numbers = count()
        self._quantised: dict[str, tuple[str, str, str]] = {}

    def constant(self, values: Any, name: str | None = None) -> str:
        array = np.asarray(values, order="C")
        tensor = onnx.numpy_helper.from_array(array, name or self._new_name())
        if array.nbytes > _INLINE_BYTES:
            self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
            place = {"location": WEIGHTS_FILE, "offset": self._weights.tell()}
            place["length"] = self._weights.write(tensor.raw_data)
            tensor = onnx.TensorProto(
                name=tensor.name,
                data_type=tensor.data_type,
                dims=tensor.dims,
                data_location=onnx.TensorProto.EXTERNAL,
                external_data=[{"key": key, "value": str(value)} for key, value in place.items()],
            )
        self.constants.append(tensor)
        return str(tensor.name)

    def add(self, operator: str, *inputs: Any, name: str | None = None, **attributes: Any) -> str:
        """Append a node and return the name of its output. An input is a name or a constant."""
        output = name or self._new_name()
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        self.nodes.append(onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def int8_product(self, rows: str, matrix: NDArray[np.float32]) -> str:
        """`rows @ matrix` in 8-bit integers, for a two-dimensional `rows`.

        Each column of the matrix and each row of the input has a scale of its own. So a token's
        result does not depend on the other tokens in the batch, and one outlier spoils no others.
        """
        scales = column_scales(matrix)
        weights = np.rint(matrix / scales).astype(np.int8)
        if rows not in self._quantised:
            self._quantised[rows] = self._quantise(rows)
        integers, row_scales, zero = self._quantised[rows]
        inputs = integers, weights, np.float32(1), scales, zero
        return self.add("Mul", self.add("MatMulIntegerToFloat", *inputs, domain=FUSED), row_scales)

    def _quantise(self, rows: str) -> tuple[str, str, str]:
        """The rows as unsigned bytes, the scale of each, and the byte that stands for zero."""
        lowest = self.add("Neg", self._of_each_row("ReduceMin", rows))
        largest = self.add("Max", self._of_each_row("ReduceMax", rows), lowest)
        scales = self.add("Mul", largest, np.float32(1 / (255 - _ZERO)))
        scales = self.add("Max", scales, np.float32(1e-20))
        zero_point = self.constant(np.uint8(_ZERO))
        zero_points = self.add("Expand", zero_point, self.add("Shape", scales))
        integers = self.add("QuantizeLinear", rows, scales, zero_points, axis=0, domain=FUSED)
        return integers, self.add("Reshape", scales, [-1, 1]), zero_point

    def _of_each_row(self, operator: str, rows: str) -> str:
        if self.opset < 18:
            return self.add(operator, rows, axes=[1], keepdims=0)
        return self.add(operator, rows, [1], keepdims=0)

    def _new_name(self) -> str:
        return f"phrasemover/{next(self._numbers)}"


def column_scales(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    """The finest scales at which no sum overflows.

    Processors without VNNI add the products of two neighbouring rows in 16 bits. An input can be
    255, so the sum of those two weights must fit in a byte, like each of them.
    """
    pair_sums = matrix[:-1:2] + matrix[1::2]
    largest = np.maximum(np.abs(matrix).max(axis=0), np.abs(pair_sums).max(axis=0, initial=1e-20))
    return np.asarray(largest / np.float32(127))
