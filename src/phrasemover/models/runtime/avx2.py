"""Products of 8-bit matrices for processors that have AVX2 and no dot-product instruction.

There, onnxruntime widens every sum of two products to 32 bits, and the widening takes as long as
the multiplying. This kernel adds eight products in 16 bits before it widens them. The weights are
scaled so that no such sum can overflow, and so the result is exactly that of onnxruntime.
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils, config, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from phrasemover.jit import leaf_kernel
from phrasemover.models.runtime.rows import ZERO, Array
from phrasemover.transport.lanes import call_llvm

PANEL = 16
"""The columns that are multiplied at once: two vectors of eight sums."""

_INT64 = ir.IntType(64)
_BYTES, _SHORTS, _SUMS = (ir.VectorType(ir.IntType(bits), 256 // bits) for bits in (8, 16, 32))
_FLOATS = ir.VectorType(ir.FloatType(), 8)


@cache
def is_fastest() -> bool:
    """Whether this kernel runs here, and onnxruntime has no wider instruction to beat it with."""
    if config.CPU_NAME or config.CPU_FEATURES or not config.ENABLE_AVX:
        return False
    has = binding.get_host_cpu_features().get
    return bool(has("avx2") and not has("avx512bw") and not has("avxvnni"))


def least_scales(matrix: Array) -> Array:
    """For each column, the scale at which eight rounded weights add up to at most 258 in size.

    An input is at most 127 from `ZERO`, and 127 * 258 fits in 16 bits.
    """
    sums = np.abs(matrix).reshape(-1, 4, 2, 2, matrix.shape[1]).sum(axis=(1, 3))
    return np.asarray(sums.max(axis=(0, 1)) / np.float32(254))


def packed(matrix: NDArray[np.int8]) -> NDArray[np.int8]:
    """(panels, steps, 10 * 32 bytes), where a step is 16 rows.

    A step has eight vectors of weights, and two of the 16-bit values from which the sums start.
    Those cancel what the inputs' `ZERO` adds, so a sum may wrap around on its way.
    """
    depth, width = matrix.shape
    weights = matrix.reshape(depth // 16, 4, 4, width // PANEL, PANEL).transpose(3, 0, 1, 4, 2)
    starts = -ZERO * weights.reshape(*weights.shape[:4], 2, 2).sum(axis=(2, 5))
    parts = weights, starts.astype("<i2", order="C").view(np.int8)
    return np.concatenate([part.reshape(*weights.shape[:2], -1) for part in parts], axis=2)


@leaf_kernel
def multiply(rows: NDArray[np.uint8], panels: NDArray[np.int8], scales: Array, out: Array) -> None:
    """out = (rows - ZERO) @ matrix * scales, for a matrix that was `packed` into `panels`."""
    for number in range(len(panels)):
        panel, columns = panels[number], slice(number * PANEL, None)
        for upper in range(0, len(rows), 2):
            lower = min(upper + 1, len(rows) - 1)
            targets = out[upper, columns], out[lower, columns]
            _tile(rows[upper], rows[lower], panel, scales[columns], targets[0], targets[1])


@intrinsic
def _tile(typing: Any, a: Any, b: Any, panel: Any, scales: Any, out_a: Any, out_b: Any) -> Any:
    """Write the scaled products of the rows `a` and `b` with one panel."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kinds = zip(signature.args, args, strict=True)
        *rows, weights, factors, first, second = (
            context.make_array(kind)(context, builder, value) for kind, value in kinds
        )

        def address(array: Any, kind: Any, count: int, step: Any, offset: int) -> Any:
            """Of value `offset` of a step, where each step has `count` values of a kind."""
            steps = builder.bitcast(array.data, ir.ArrayType(kind, count).as_pointer())
            return builder.gep(steps, [step, _INT64(offset)])

        def load(*place: Any) -> Any:
            return builder.load(address(*place), align=1)

        def call(name: str, kind: Any, *operands: Any) -> Any:
            return call_llvm(builder, f"llvm.x86.avx2.{name}", kind, list(operands))

        cells = list(product(range(2), range(2)))
        totals = {cell: cgutils.alloca_once_value(builder, _SUMS(None)) for cell in cells}
        with cgutils.for_range(builder, builder.extract_value(weights.shape, 0)) as loop:
            step = loop.index
            sums = {cell: load(weights, _SHORTS, 10, step, 8 + cell[1]) for cell in cells}
            for quarter, (row, half) in product(range(4), cells):
                four = load(rows[row], ir.VectorType(_SUMS.element, 1), 4, step, quarter)
                inputs = builder.bitcast(builder.shuffle_vector(four, four, _SUMS(0)), _BYTES)
                part = load(weights, _BYTES, 10, step, 2 * quarter + half)
                pairs = call("pmadd.ub.sw", _SHORTS, inputs, part)
                sums[row, half] = builder.add(sums[row, half], pairs)
            for cell, total in totals.items():
                widened = call("pmadd.wd", _SUMS, sums[cell], _SHORTS(1))
                builder.store(builder.add(builder.load(total), widened), total)
        for row, half in cells:
            place = _FLOATS, 2, _INT64(0), half
            values = builder.sitofp(builder.load(totals[row, half]), _FLOATS)
            values = builder.fmul(values, load(factors, *place))
            builder.store(values, address((first, second)[row], *place), align=4)

    return types.none(a, b, panel, scales, out_a, out_b), lower
